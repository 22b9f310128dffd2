use xparray::array;

fn main() {
    let _ = downstream::lerp(array![1i32], 2, 3);
}
