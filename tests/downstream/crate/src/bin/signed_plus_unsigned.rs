use xparray::array;

fn main() {
    let _ = array![1i64] + array![1u64];
}
