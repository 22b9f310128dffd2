//! The overlap of two masks: `cargo run --example jaccard [FIRST.npy SECOND.npy]`.
//!
//! A second form, `FILE NAME NAME`, takes both masks from one file. For a GPU, add
//! `--features cuda -- --device cuda`.

mod common;

use rand::SeedableRng;
use rand::rngs::StdRng;
use xparray::{self as xp, Device, DynArray, Error, ErrorKind};

/// The share of the places set in either mask that are set in both; NaN if there are none.
fn jaccard(a: &DynArray, b: &DynArray) -> xp::Result<f64> {
    if a.shape() != b.shape() {
        let message = format!("jaccard: shapes {:?} and {:?} differ", a.shape(), b.shape());
        return Err(Error::new(ErrorKind::Shape, message));
    }
    let (a, b) = (a.astype::<bool>()?, b.astype::<bool>()?);
    let both = common::read(xp::count_nonzero(&a & &b, ..)?)?;
    let either = common::read(xp::count_nonzero(a | b, ..)?)?;
    Ok(both as f64 / either as f64)
}

fn coin_flips(seed: u64, device: Device) -> xp::Result<DynArray> {
    let chances =
        xp::random::uniform::<f32>(&mut StdRng::seed_from_u64(seed), [1000, 1000], device)?;
    Ok(xp::less(chances, 0.5)?.into_dyn())
}

fn main() -> xp::Result<()> {
    let named = |file, name: &str| xp::io::open(file, name)?.load();
    let (device, arguments) = common::arguments()?;
    let (a, b) = match &arguments[..] {
        [] => (coin_flips(1, device)?, coin_flips(2, device)?),
        [first, second] => (xp::io::load(first)?, xp::io::load(second)?),
        [file, first, second] => (named(file, first)?, named(file, second)?),
        _ => return common::usage("[FIRST SECOND | FILE NAME NAME]"),
    };
    println!("Jaccard index: {:.6}", jaccard(&a.to_device(device)?, &b.to_device(device)?)?);
    Ok(())
}

#[test]
fn counts_overlap_whatever_the_dtypes() -> xp::Result<()> {
    let a = xp::array![0.5, 0.0, -2.0, 0.0, 1.0].into_dyn();
    assert_eq!(jaccard(&a, &xp::array![9u8, 1, 0, 0, 2].into_dyn())?, 0.5);
    for device in xp::info::devices() {
        let overlap = jaccard(&coin_flips(1, device)?, &coin_flips(2, device)?)?;
        approx::assert_abs_diff_eq!(overlap, 1.0 / 3.0, epsilon = 0.003);
    }
    let broadcastable = xp::array![true].into_dyn();
    assert_eq!(jaccard(&a, &broadcastable).unwrap_err().kind(), ErrorKind::Shape);
    Ok(())
}
