use xparray::{self as xp, array};

fn main() {
    let _ = xp::sum(array![1.0f64].exp(), 0);
}
