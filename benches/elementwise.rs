//! Operators beside plain `ndarray`. `beside_numpy.py` runs these and adds NumPy's times.

use std::hint::black_box;
use std::time::Duration;

use criterion::{Criterion, criterion_group, criterion_main};
use ndarray::{Array2, ArrayD, Zip};
use xparray::{self as xp, Array, Element, s};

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

/// Work that a loop written by hand does with no temporary, or with no call at all.
fn loops(c: &mut Criterion) {
    const SIDE: usize = 512;
    let element = |row: usize, column: usize| ((row * 7 + column) % 100) as f64;
    let mut ours = Array::from_fn([SIDE, SIDE], |at| element(at[0], at[1])).expect("it is modest");
    let mut theirs = Array2::from_shape_fn([SIDE, SIDE], |(row, column)| element(row, column));

    let mut out = xp::zeros::<f64>([SIDE - 2, SIDE - 2], ..).expect("it is modest");
    let fused = || {
        let at = |row: usize, column: usize| {
            ours.slice(s![row..row + SIDE - 2, column..column + SIDE - 2])
        };
        out.assign(at(0, 1)?.lazy() + at(2, 1)? + at(1, 0)? + at(1, 2)? - 4.0 * at(1, 1)?.lazy())
    };
    let mut zipped_out = Array2::<f64>::zeros([SIDE - 2, SIDE - 2]);
    let zipped = || {
        let at = |row: usize, column: usize| {
            theirs.slice(ndarray::s![row..row + SIDE - 2, column..column + SIDE - 2])
        };
        let sides =
            Zip::from(&mut zipped_out).and(at(0, 1)).and(at(2, 1)).and(at(1, 0)).and(at(1, 2));
        sides.and(at(1, 1)).for_each(|out, a, b, c, d, centre| *out = a + b + c + d - 4.0 * centre);
    };
    compare(c, "stencil-f64", SIDE * SIDE, fused, zipped);

    let mut row_by_row = || {
        for t in 1..SIDE {
            let row = &theirs.row(t - 1) * -1.0;
            theirs.row_mut(t).assign(&row);
        }
    };
    let with_slice_held = || {
        (1..SIDE).try_for_each(|t| {
            let previous = ours.slice(s![t - 1])?;
            ours.set(s![t], &previous * -1.0)
        })
    };
    compare(c, "rows-held-f64", SIDE * SIDE, with_slice_held, &mut row_by_row);
    let mut ours = Array::from_fn([SIDE, SIDE], |at| element(at[0], at[1])).expect("it is modest");
    let eager = || (1..SIDE).try_for_each(|t| ours.set(s![t], ours.slice(s![t - 1])? * -1.0));
    compare(c, "rows-eager-f64", SIDE * SIDE, eager, &mut row_by_row);
    let lazy = || (1..SIDE).try_for_each(|t| ours.set(s![t], ours.slice(s![t - 1])?.lazy() * -1.0));
    compare(c, "rows-lazy-f64", SIDE * SIDE, lazy, &mut row_by_row);

    let (a, x) = (xp::array![1.0, 2.0, 3.0], ndarray::array![1.0, 2.0, 3.0]);
    compare(c, "dot-f64", 3, || xp::matmul(black_box(&a), &a), || black_box(&x).dot(&x));
}

fn briefly() -> Criterion {
    Criterion::default()
        .sample_size(20)
        .warm_up_time(Duration::from_millis(200))
        .measurement_time(Duration::from_millis(600))
}

criterion_group!(name = benches; config = briefly(); targets = operators, loops);
criterion_main!(benches);
