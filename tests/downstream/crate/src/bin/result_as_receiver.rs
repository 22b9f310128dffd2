use xparray::{self as xp, Array, array};

fn main() -> xp::Result<()> {
    let _: Array<f64> = array![1.0f64].exp().sqrt()?;
    Ok(())
}
