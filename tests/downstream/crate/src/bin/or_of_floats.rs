use xparray::array;

fn main() {
    let _ = array![1.0f32] | array![1.0f32];
}
