use xparray::array;

fn main() {
    let _ = array![1i8] * 2.5;
}
