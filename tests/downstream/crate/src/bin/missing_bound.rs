use xparray::Array;

fn total<T>(x: &Array<T>) {
    let _ = x.sum(0);
}

fn main() {
    total(&xparray::array![1]);
}
