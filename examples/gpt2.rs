//! Runs GPT-2 from a safetensors file, and continues a prompt with the likeliest tokens.
//!
//! ```sh
//! cargo run --release --features safetensors --example gpt2 -- model.safetensors 20 "Arrays are"
//! ```
//!
//! The prompt is token ids, or text if the model's `vocab.json` lies beside the file.

mod common;
#[cfg(test)]
#[path = "gpt2/tests.rs"]
mod tests;
#[path = "gpt2/vocabulary.rs"]
mod vocabulary;

use std::path::Path;

use vocabulary::Vocabulary;
use xparray::{self as xp, Array, Device, Error, ErrorKind, Result, s};

/// The width of one head. No shape in the file shows it, and every size of GPT-2 has the same.
const HEAD: usize = 64;

struct Model {
    /// (vocabulary, width)
    tokens: Array<f32>,
    /// (context, width)
    positions: Array<f32>,
    blocks: Vec<Block>,
    last_norm: Layer,
}

struct Block {
    attention_norm: Layer,
    query_key_value: Layer,
    attention_out: Layer,
    mlp_norm: Layer,
    mlp_in: Layer,
    mlp_out: Layer,
}

struct Layer {
    weight: Array<f32>,
    bias: Array<f32>,
}

/// What one block remembers of the tokens so far, each (heads, tokens, HEAD).
#[derive(Clone)]
struct Cache {
    keys: Array<f32>,
    values: Array<f32>,
}

impl Layer {
    fn linear(&self, x: &Array<f32>) -> Result<Array<f32>> {
        Ok(x.matmul(&self.weight)? + &self.bias)
    }

    fn normalise(&self, x: &Array<f32>) -> Result<Array<f32>> {
        let mean = x.mean(xp::axis(-1).keepdims(true))?;
        let deviation = (x.var(xp::axis(-1).keepdims(true))? + 1e-5).sqrt()?;
        ((x.lazy() - mean) / deviation * &self.weight + &self.bias).eval()
    }
}

fn gelu(x: &Array<f32>) -> Result<Array<f32>> {
    let (x, slope) = (&x.lazy(), (2.0 / xp::PI).sqrt());
    (0.5 * x * (1.0 + (slope * (x + 0.044715 * x * x * x)).tanh())).eval()
}

impl Block {
    /// `x` is (new tokens, width), and so is the result.
    fn forward(&self, mut x: Array<f32>, cache: &mut Cache) -> Result<Array<f32>> {
        x += self.attend(&self.attention_norm.normalise(&x)?, cache)?;
        let hidden = gelu(&self.mlp_in.linear(&self.mlp_norm.normalise(&x)?)?)?;
        Ok(x + self.mlp_out.linear(&hidden)?)
    }

    fn attend(&self, x: &Array<f32>, cache: &mut Cache) -> Result<Array<f32>> {
        let (old, new) = (cache.keys.shape()[1], x.shape()[0]);
        let heads = self.query_key_value.linear(x)?.reshape((new, 3, -1, HEAD))?;
        let [queries, keys, values] =
            [0, 1, 2].map(|part| heads.slice(s![.., part])?.moveaxis(1, 0));
        cache.keys = xp::concat([&cache.keys, &keys?], 1)?;
        cache.values = xp::concat([&cache.values, &values?], 1)?;

        let scores = queries?.matmul(cache.keys.mt()?)? / (HEAD as f32).sqrt();
        let future = xp::full([new, old + new], f32::NEG_INFINITY, x.device())?.triu(old + 1)?;
        let mixed = xp::softmax(scores + future, -1)?.matmul(&cache.values)?;
        self.attention_out.linear(&mixed.moveaxis(0, 1)?.reshape((new, -1))?)
    }
}

impl Model {
    fn empty_caches(&self) -> Result<Vec<Cache>> {
        let nothing = xp::zeros([self.tokens.shape()[1] / HEAD, 0, HEAD], self.tokens.device())?;
        Ok(vec![Cache { keys: nothing.clone(), values: nothing }; self.blocks.len()])
    }

    /// The score of each token to come next, when `ids` follow those in the caches.
    fn logits(&self, ids: &[i64], caches: &mut [Cache]) -> Result<Array<f32>> {
        let start = caches[0].keys.shape()[1];
        let mut x =
            self.tokens.slice(s![ids])? + self.positions.slice(s![start..start + ids.len()])?;
        for (block, cache) in self.blocks.iter().zip(caches) {
            x = block.forward(x, cache)?;
        }
        self.tokens.matmul(self.last_norm.normalise(&x)?.slice(s![-1])?)
    }

    /// The prompt, and then `count` more tokens.
    fn generate(&self, prompt: &[i64], count: usize) -> Result<Vec<i64>> {
        let (context, total) = (self.positions.shape()[0], prompt.len().saturating_add(count));
        if prompt.is_empty() || total > context {
            return invalid(format!("needs a prompt, and at most {context} tokens in all"));
        }
        let (mut ids, mut caches, mut seen) = (prompt.to_vec(), self.empty_caches()?, 0);
        while ids.len() < total {
            let logits = self.logits(&ids[seen..], &mut caches)?;
            seen = ids.len();
            ids.push(common::read(logits.argmax(..)?)?);
        }
        Ok(ids)
    }

    fn load(path: &Path, device: Device) -> Result<Model> {
        let names = xp::io::names(path)?;
        let has_prefix = names.iter().any(|name| name.starts_with("transformer."));
        let prefix = if has_prefix { "transformer." } else { "" };
        let open = |name: &str| xp::io::open(path, format!("{prefix}{name}").as_str());

        let depth = names.iter().filter(|name| name.ends_with(".ln_1.weight")).count();
        let (vocabulary, context, width) =
            match (open("wte.weight")?.shape(), open("wpe.weight")?.shape()) {
                (&[vocabulary, width], &[context, _]) if depth > 0 && width % HEAD == 0 => {
                    (vocabulary, context, width)
                }
                _ => return invalid(format!("needs a GPT-2 with heads of width {HEAD}")),
            };

        let tensor = |name: &str, shape: &[usize]| match open(name)? {
            stored if stored.shape() == shape => stored.load()?.to_device(device)?.astype(),
            stored => invalid(format!("{name} has shape {:?}, not {shape:?}", stored.shape())),
        };
        let layer = |name: &str, shape: &[usize]| -> Result<Layer> {
            let weight = tensor(&format!("{name}.weight"), shape)?;
            Ok(Layer { weight, bias: tensor(&format!("{name}.bias"), &shape[shape.len() - 1..])? })
        };
        let block = |number| {
            let layer = |name, shape: &[usize]| layer(&format!("h.{number}.{name}"), shape);
            Ok(Block {
                attention_norm: layer("ln_1", &[width])?,
                query_key_value: layer("attn.c_attn", &[width, 3 * width])?,
                attention_out: layer("attn.c_proj", &[width, width])?,
                mlp_norm: layer("ln_2", &[width])?,
                mlp_in: layer("mlp.c_fc", &[width, 4 * width])?,
                mlp_out: layer("mlp.c_proj", &[4 * width, width])?,
            })
        };
        Ok(Model {
            tokens: tensor("wte.weight", &[vocabulary, width])?,
            positions: tensor("wpe.weight", &[context, width])?,
            blocks: (0..depth).map(block).collect::<Result<_>>()?,
            last_norm: layer("ln_f", &[width])?,
        })
    }
}

fn invalid<T>(message: String) -> Result<T> {
    Err(Error::new(ErrorKind::Value, message))
}

fn main() -> Result<()> {
    const USAGE: &str = "FILE NEW_TOKENS (ID... | TEXT)";
    let (device, arguments) = common::arguments()?;
    let [file, count, prompt @ ..] = &arguments[..] else { return common::usage(USAGE) };
    let (file, Ok(count)) = (Path::new(file), count.parse()) else { return common::usage(USAGE) };
    let model = Model::load(file, device)?;

    match prompt
        .iter()
        .map(|word| word.parse::<u32>().map(i64::from))
        .collect::<Result<Vec<_>, _>>()
    {
        Ok(ids) => println!("{:?}", model.generate(&ids, count)?),
        Err(_) => {
            let vocabulary = Vocabulary::load(&file.with_file_name("vocab.json"))?;
            let ids = model.generate(&vocabulary.encode(&prompt.join(" ")), count)?;
            println!("{}", vocabulary.decode(&ids));
        }
    }
    Ok(())
}
