//! `xparray stats`: the statistics of an array in a file of any size.

use std::io::{self, IsTerminal};
use std::path::PathBuf;
use std::time::Duration;

use crate::io::Dataset;
use crate::stream::{self, RunningStats, Slab, Source, Stats};
use crate::{self as xp, Scalar};
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressFinish, ProgressStyle};

use super::{note, print};

/// Enough freed buffers for every thread to reuse its own.
const CACHE_BYTES: usize = 32 << 20;
/// A shorter run shows no progress bar.
const PATIENCE: Duration = Duration::from_millis(500);

/// Print the statistics of an array in a file, which may be larger than memory
#[derive(clap::Args, Debug)]
pub struct Args {
    /// A .npy, .npz, safetensors, HDF5, netCDF, CSV or text file, or a Zarr store
    file: PathBuf,
    /// The array to read, if the file holds several, or one column of a text file
    #[arg(long)]
    name: Option<String>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[cfg(feature = "csv")]
    #[command(flatten)]
    text: super::table::Args,
}

/// Runs the subcommand, and prints its result or its error.
pub fn run(args: Args) -> u8 {
    xp::memory::set_cache_limit(CACHE_BYTES);
    // The options for text are flags here.
    let text = report(&args).map_err(|error| error.to_string().replace("option `", "option `--"));
    if let Err(problem) = text.and_then(|text| print(&format!("{text}\n"))) {
        note(&format!("error: {problem}"));
        return 1;
    }
    0
}

fn report(args: &Args) -> xp::Result<String> {
    #[cfg(feature = "csv")]
    let dataset = args.text.table().open_column(&args.file, args.name.as_deref())?;
    #[cfg(not(feature = "csv"))]
    let dataset = xp::io::open(&args.file, args.name.as_deref())?;
    let (shape, dtype) = (dataset.shape(), dataset.dtype());
    if matches!(dtype, xp::DType::Complex64 | xp::DType::Complex128) {
        let message = format!("{}: statistics need real values, not {dtype}", args.file.display());
        return Err(xp::Error::new(xp::ErrorKind::DType, message));
    }
    let stats = stream::reduce(&WithProgress::new(&dataset), RunningStats::new())?;

    let dtype = if args.json { format!("\"{dtype}\"") } else { dtype.to_string() };
    let count = stats.as_ref().map_or(Ok(0), |stats| stats.count.item())?;
    let mut fields =
        vec![("shape", format!("{shape:?}")), ("dtype", dtype), ("count", count.to_string())];
    let values = stats.as_ref().map(Stats::scalars).transpose()?;
    for (place, key) in Stats::SCALARS.into_iter().enumerate() {
        fields.push((key, number(values.map(|values| values[place]), args.json)));
    }
    Ok(if args.json {
        let members: Vec<_> =
            fields.iter().map(|(key, text)| format!("\"{key}\": {text}")).collect();
        format!("{{{}}}", members.join(", "))
    } else {
        let lines: Vec<_> = fields.iter().map(|(key, text)| format!("{key:<6} {text}")).collect();
        lines.join("\n")
    })
}

/// Integers keep every digit. JSON has no NaN or infinity and `null` means no values, so those
/// become strings, spelled so that Python's `float` and JavaScript's `Number` read them.
fn number(value: Option<Scalar>, is_json: bool) -> String {
    let word = |word: &str| if is_json { format!("\"{word}\"") } else { word.to_owned() };
    match value {
        Some(Scalar::Bool(value)) => u8::from(value).to_string(),
        Some(Scalar::Int(value)) => value.to_string(),
        Some(Scalar::Real(value)) if value.is_finite() => format!("{value:?}"),
        Some(Scalar::Real(f64::INFINITY)) => word("Infinity"),
        Some(Scalar::Real(f64::NEG_INFINITY)) => word("-Infinity"),
        Some(_) => word("NaN"),
        None => if is_json { "null" } else { "-" }.to_owned(),
    }
}

/// A dataset that counts its slabs on standard error, if that is a terminal.
struct WithProgress<'a> {
    dataset: &'a Dataset,
    bar: ProgressBar,
}

impl<'a> WithProgress<'a> {
    fn new(dataset: &'a Dataset) -> Self {
        let style = ProgressStyle::with_template("{wide_bar} {percent:>3}% {eta} left");
        let slabs = Some(dataset.slab_count() as u64);
        let bar = ProgressBar::with_draw_target(slabs, ProgressDrawTarget::hidden())
            .with_style(style.expect("the template is valid"))
            .with_finish(ProgressFinish::AndClear);
        WithProgress { dataset, bar }
    }
}

impl Source for WithProgress<'_> {
    fn slab_count(&self) -> usize {
        self.dataset.slab_count()
    }

    fn slab(&self, index: usize) -> xp::Result<Slab> {
        if self.bar.is_hidden() && self.bar.elapsed() > PATIENCE && io::stderr().is_terminal() {
            self.bar.set_draw_target(ProgressDrawTarget::stderr());
        }
        self.dataset.slab(index).inspect(|_| self.bar.inc(1))
    }

    fn max_concurrency(&self) -> usize {
        self.dataset.max_concurrency()
    }
}
