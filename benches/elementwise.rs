//! Operators beside plain `ndarray`. `beside_numpy.py` runs these and adds NumPy's times.

use std::hint::black_box;
use std::time::Duration;

use criterion::{Criterion, criterion_group, criterion_main};
use ndarray::{ArrayD, Zip};
use xparray::{Array, Element};

/// The same elements in both libraries, each in memory that it allocated.
fn both<T: Element>(len: usize, element: impl Fn(usize) -> T) -> (Array<T>, ArrayD<T>) {
    let ours = Array::from_fn(len, |at| element(at[0] % 100)).expect("the size is modest");
    (ours, ArrayD::from_shape_fn(&[len][..], |at| element(at[0] % 100)))
}

fn compare<A, B>(
    c: &mut Criterion,
    name: &str,
    len: usize,
    mut ours: impl FnMut() -> A,
    mut theirs: impl FnMut() -> B,
) {
    let mut group = c.benchmark_group(format!("{name}-{len}"));
    group.bench_function("xparray", |bencher| bencher.iter(&mut ours));
    group.bench_function("ndarray", |bencher| bencher.iter(&mut theirs));
}

fn operators(c: &mut Criterion) {
    let (a, x) = both(8, |i| i as f64);
    compare(c, "add-f64", 8, || black_box(&a) + &a, || black_box(&x) + &x);

    for len in [100_000, 10_000_000] {
        let (mut a, mut x) = both(len, |i| i as i8);
        compare(c, "or-in-place-i8", len, || a |= black_box(1), || x |= black_box(1));
        let (b, y) = both(len, |i| i as u8);
        let widened = || Zip::from(&x).and(&y).map_collect(|&x, &y| i16::from(x) | i16::from(y));
        compare(c, "or-i8-u8", len, || &a | &b, widened);

        let ((mut a, mut x), (b, y)) = (both(len, |i| i as i32), both(len, |i| 3 * i as i32));
        compare(c, "or-in-place-i32", len, || a |= black_box(1), || x |= black_box(1));
        compare(c, "or-i32", len, || &a | &b, || &x | &y);

        let ((a, x), (b, y)) = (both(len, |i| i as f32), both(len, |i| 0.5 * i as f32));
        compare(c, "add-f32", len, || &a + &b, || &x + &y);
    }

    let len = 10_000_000;
    let [(a, w), (b, x), (d, y), (e, z)] =
        [1.0, 2.0, 3.0, 4.0].map(|scale| both(len, |i| scale * i as f32));
    compare(c, "fused-f32", len, || (a.lazy() * &b + d.lazy() * &e).eval(), || &w * &x + &y * &z);
}

fn briefly() -> Criterion {
    Criterion::default()
        .sample_size(20)
        .warm_up_time(Duration::from_millis(200))
        .measurement_time(Duration::from_millis(600))
}

criterion_group!(name = benches; config = briefly(); targets = operators);
criterion_main!(benches);
