use xparray::array;

fn main() {
    let _ = array![1.0f64] + array![1.0f64].exp();
}
