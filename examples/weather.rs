//! From a CSV file with gaps to means by station, quartiles, a histogram and a trend.
//!
//! ```sh
//! cargo run --features csv,linalg,npz --example weather -- examples/weather.csv summary.npz
//! ```

use std::path::Path;

use xparray::io::Table;
use xparray::{self as xp, Array, Result, linalg, s};

fn summarise(source: &Path, target: &Path) -> Result<()> {
    let columns = Table::new().columns(["station", "day", "temperature"]).missing(["-999", "NA"]);
    let table: Array<f64> = columns.open(source)?.load()?.astype()?;
    let table = table.slice(s![!table.isnan()?.any(1)?])?;
    let [station, day, temperature] = [0, 1, 2].map(|column| table.slice(s![.., column]));
    let (station, day, temperature) = (station?, day?, temperature?);

    let groups = station.astype::<i64>()?.unique_all()?;
    let totals = xp::bincount(&groups.inverse_indices, xp::weights(&temperature))?;
    let means = totals / groups.counts.astype::<f64>()?;
    println!("stations {} average {means:.1}", groups.values);

    let quartiles = temperature.quantile([0.25, 0.5, 0.75], ..)?;
    let histogram = temperature.histogram(5)?;
    println!("quartiles {quartiles:.1}, counts {} within {:.1}", histogram.counts, histogram.edges);

    let line = linalg::lstsq(xp::stack([&day, &xp::ones_like(&day, ..)?], 1)?, &temperature, ..)?.x;
    println!("{:.2} degrees warmer each day", line[0]);

    let results = [
        ("stations", groups.values.into_dyn()),
        ("means", means.into_dyn()),
        ("quartiles", quartiles.into_dyn()),
        ("counts", histogram.counts.into_dyn()),
        ("edges", histogram.edges.into_dyn()),
        ("line", line.into_dyn()),
    ];
    xp::io::save_all(target, results)
}

fn main() -> Result<()> {
    match &Vec::from_iter(std::env::args_os().skip(1))[..] {
        [source, target] => summarise(source.as_ref(), target.as_ref()),
        _ => Err(xp::Error::new(xp::ErrorKind::Value, "usage: READINGS.csv SUMMARY.npz")),
    }
}

/// The values are NumPy's.
#[test]
fn the_saved_summary_is_right() -> Result<()> {
    let folder = tempfile::tempdir().unwrap();
    let target = folder.path().join("summary.npz");
    summarise(&Path::new(env!("CARGO_MANIFEST_DIR")).join("examples/weather.csv"), &target)?;
    for (name, expected) in [
        ("stations", xp::array![101.0, 205.0, 317.0]),
        ("means", xp::array![5.781818181818, 8.566666666667, 1.33]),
        ("quartiles", xp::array![2.15, 5.65, 6.975]),
        ("counts", xp::array![4.0, 6.0, 5.0, 9.0, 6.0]),
        ("edges", xp::array![-2.1, 0.48, 3.06, 5.64, 8.22, 10.8]),
        ("line", xp::array![0.2002663115846, -10.18703950289]),
    ] {
        let saved = xp::io::open(&target, name)?.load()?.astype::<f64>()?;
        approx::assert_relative_eq!(saved, expected, max_relative = 1e-11);
    }
    Ok(())
}
