//! A tiny GPT-2 with random weights, against plain loops that keep no cache.

use std::collections::BTreeMap;

use super::*;

const WIDTH: usize = 128;
const DEPTH: usize = 2;
const VOCABULARY: usize = 50;
const CONTEXT: usize = 8;

type Weights = BTreeMap<String, Array<f32>>;

fn random_weights() -> Result<Weights> {
    let mut shapes =
        vec![("wte".to_string(), vec![VOCABULARY, WIDTH]), ("wpe".into(), vec![CONTEXT, WIDTH])];
    shapes.push(("ln_f".into(), vec![WIDTH]));
    for number in 0..DEPTH {
        let layers = [
            ("ln_1", vec![WIDTH]),
            ("attn.c_attn", vec![WIDTH, 3 * WIDTH]),
            ("attn.c_proj", vec![WIDTH, WIDTH]),
            ("ln_2", vec![WIDTH]),
            ("mlp.c_fc", vec![WIDTH, 4 * WIDTH]),
            ("mlp.c_proj", vec![4 * WIDTH, WIDTH]),
        ];
        shapes.extend(layers.map(|(name, shape)| (format!("h.{number}.{name}"), shape)));
    }
    let (mut rng, mut weights) = (xp::random::default_rng(2), Weights::new());
    for (name, shape) in shapes {
        let (mean, single) = (if shape.len() == 1 { 1.0 } else { 0.0 }, xp::dtype::<f32>());
        weights.insert(format!("{name}.weight"), rng.normal(mean, 0.1, &shape, single)?);
        weights
            .insert(format!("{name}.bias"), rng.normal(0.0, 0.1, shape[shape.len() - 1], single)?);
    }
    Ok(weights)
}

fn saved_and_loaded(weights: &Weights, prefix: &str) -> Result<Model> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("model.safetensors");
    xp::io::save_all(&path, weights.iter().map(|(name, x)| (format!("{prefix}{name}"), x)))?;
    Model::load(&path, Device::Cpu)
}

fn plain_logits(weights: &Weights, ids: &[i64]) -> Vec<f64> {
    let get = |name: &str| Vec::from_iter(weights[name].iter().unwrap().map(f64::from));
    let layer = |name: &str| (get(&format!("{name}.weight")), get(&format!("{name}.bias")));
    let dot = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>();
    let linear = |name: &str, x: &[f64]| {
        let (weight, mut out) = layer(name);
        for (at, weight) in weight.iter().enumerate() {
            let (row, column) = (at / out.len(), at % out.len());
            out[column] += x[row] * weight;
        }
        out
    };
    let norm = |name: &str, x: &[f64]| {
        let ((gain, bias), mean) = (layer(name), x.iter().sum::<f64>() / WIDTH as f64);
        let variance = x.iter().map(|x| (x - mean).powi(2)).sum::<f64>() / WIDTH as f64;
        Vec::from_iter(
            (0..WIDTH).map(|i| (x[i] - mean) / (variance + 1e-5).sqrt() * gain[i] + bias[i]),
        )
    };
    let add = |x: &mut [f64], y: &[f64]| x.iter_mut().zip(y).for_each(|(x, y)| *x += y);

    let (tokens, positions) = (get("wte.weight"), get("wpe.weight"));
    let mut rows =
        Vec::from_iter(ids.iter().map(|&id| tokens[id as usize * WIDTH..][..WIDTH].to_vec()));
    rows.iter_mut().zip(positions.chunks(WIDTH)).for_each(|(row, position)| add(row, position));
    for number in 0..DEPTH {
        let name = |part| format!("h.{number}.{part}");
        let project = |row: &Vec<f64>| linear(&name("attn.c_attn"), &norm(&name("ln_1"), row));
        let projected = Vec::from_iter(rows.iter().map(project));
        for (now, row) in rows.iter_mut().enumerate() {
            let mut mixed = Vec::new();
            for head in (0..WIDTH).step_by(64) {
                let part =
                    |time: usize, which: usize| &projected[time][which * WIDTH + head..][..64];
                let shares = Vec::from_iter(
                    (0..=now).map(|then| (dot(part(now, 0), part(then, 1)) / 8.0).exp()),
                );
                let sum =
                    |i: usize| (0..=now).map(|then| shares[then] * part(then, 2)[i]).sum::<f64>();
                mixed.extend((0..64).map(|i| sum(i) / shares.iter().sum::<f64>()));
            }
            add(row, &linear(&name("attn.c_proj"), &mixed));
            let mut hidden = linear(&name("mlp.c_fc"), &norm(&name("ln_2"), row));
            for x in &mut hidden {
                *x /= 1.0 + (-1.595_769_121_6 * *x - 0.071_354_816_3 * x.powi(3)).exp();
            }
            add(row, &linear(&name("mlp.c_proj"), &hidden));
        }
    }
    let last = norm("ln_f", &rows[ids.len() - 1]);
    tokens.chunks(WIDTH).map(|token| dot(token, &last)).collect()
}

#[test]
fn logits_are_those_of_plain_loops_however_the_tokens_arrive() -> Result<()> {
    let (weights, ids) = (random_weights()?, [7, 0, 49, 7, 21, 3]);
    let model = saved_and_loaded(&weights, "transformer.")?;
    let mut caches = model.empty_caches()?;
    for part in [0..3, 3..4, 4..6] {
        let expected = Array::from(plain_logits(&weights, &ids[..part.end]));
        let found = model.logits(&ids[part], &mut caches)?.astype::<f64>()?;
        approx::assert_abs_diff_eq!(found, expected, epsilon = 2e-5);
    }
    Ok(())
}

#[test]
fn generation_takes_the_likeliest_token_up_to_the_context() -> Result<()> {
    let weights = random_weights()?;
    let (model, mut ids) = (saved_and_loaded(&weights, "")?, vec![7, 0, 49]);
    while ids.len() < CONTEXT {
        let logits = plain_logits(&weights, &ids);
        ids.extend(
            (0..VOCABULARY as i64)
                .max_by(|&a, &b| logits[a as usize].total_cmp(&logits[b as usize])),
        );
    }
    assert_eq!(model.generate(&ids[..3], CONTEXT - 3)?, ids);
    assert!(model.generate(&ids[..3], CONTEXT - 2).is_err());
    assert!(model.generate(&[], 1).is_err());
    assert!(model.generate(&[VOCABULARY as i64], 1).is_err());
    Ok(())
}

#[test]
fn a_tensor_of_the_wrong_shape_is_named() -> Result<()> {
    let mut weights = random_weights()?;
    weights.insert("h.1.mlp.c_fc.bias".into(), xp::zeros(3, ..)?);
    let error = saved_and_loaded(&weights, "").err().unwrap();
    assert_eq!(error.to_string(), "h.1.mlp.c_fc.bias has shape [3], not [512]");
    Ok(())
}

#[test]
fn text_is_merged_by_rank_within_words() -> Result<()> {
    let visible = ('!'..='~').chain('¡'..='¬').chain('®'..='ÿ');
    let letters = visible.chain('\u{100}'..='\u{143}').map(String::from);
    let ids: BTreeMap<_, _> =
        letters.chain(["bc", "ab", "Ġa", "cĠ"].map(String::from)).zip(0..).collect();
    let file = tempfile::NamedTempFile::new().unwrap();
    serde_json::to_writer(&file, &ids).unwrap();
    let vocabulary = Vocabulary::load(file.path())?;
    assert_eq!(vocabulary.encode("abc ac a"), ["a", "bc", "Ġa", "c", "Ġa"].map(|token| ids[token]));
    assert_eq!(vocabulary.decode(&vocabulary.encode("déjà vu\n")), "déjà vu\n");
    Ok(())
}
