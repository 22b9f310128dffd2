//! Loops over single elements by `[[i, j]]`, beside `ndarray`'s `Array2`.

use std::hint::black_box;
use std::ops::IndexMut;
use std::time::Instant;

use ndarray::Array2;
use xparray::Array;

const SIDE: usize = 300;

trait Matrix: IndexMut<[usize; 2], Output = f64> {}
impl<M: IndexMut<[usize; 2], Output = f64>> Matrix for M {}

type Loop<M> = fn(&mut M, &M, usize);
type Pair = (&'static str, Loop<Array<f64>>, Loop<Array2<f64>>);

/// Each step waits for the one before.
#[inline(never)]
fn warp<M: Matrix>(d: &mut M, cost: &M, side: usize) {
    for i in 1..side {
        for j in 1..side {
            d[[i, j]] = cost[[i, j]] + d[[i - 1, j]].min(d[[i, j - 1]]).min(d[[i - 1, j - 1]]);
        }
    }
}

#[inline(never)]
fn stencil<M: Matrix>(out: &mut M, x: &M, side: usize) {
    for i in 1..side - 1 {
        for j in 1..side - 1 {
            out[[i, j]] = 0.25 * (x[[i - 1, j]] + x[[i + 1, j]] + x[[i, j - 1]] + x[[i, j + 1]]);
        }
    }
}

#[inline(never)]
fn recurrence<M: Matrix>(d: &mut M, _: &M, side: usize) {
    for i in 1..side {
        for j in 0..side {
            d[[i, j]] = d[[i - 1, j]] + 1.0;
        }
    }
}

#[inline(never)]
fn fill<M: Matrix>(out: &mut M, _: &M, side: usize) {
    for i in 0..side {
        for j in 0..side {
            out[[i, j]] = 1.0;
        }
    }
}

#[inline(never)]
fn total<M: Matrix>(out: &mut M, x: &M, side: usize) {
    out[[0, 0]] = (0..side).map(|i| (0..side).map(|j| x[[i, j]]).sum::<f64>()).sum();
}

/// The least time for one element, in nanoseconds.
fn time<M: Clone>(work: Loop<M>, x: M) -> f64 {
    let mut out = x.clone();
    let once = |_| {
        let start = Instant::now();
        work(black_box(&mut out), black_box(&x), black_box(SIDE));
        start.elapsed().as_secs_f64()
    };
    (0..500).map(once).fold(f64::INFINITY, f64::min) * 1e9 / (SIDE * SIDE) as f64
}

fn main() {
    let loops: [Pair; _] = [
        ("warp", warp, warp),
        ("stencil", stencil, stencil),
        ("recurrence", recurrence, recurrence),
        ("fill", fill, fill),
        ("total", total, total),
    ];
    let x = Array2::from_shape_fn([SIDE, SIDE], |(i, j)| ((i * 7 + j) % 100) as f64);
    println!("{:12}{:>9}{:>9}{:>7}", "ns", "xparray", "ndarray", "ratio");
    for (name, ours, theirs) in loops {
        let (ours, theirs) = (time(ours, x.clone().into()), time(theirs, x.clone()));
        println!("{name:12}{ours:9.2}{theirs:9.2}{:7.1}", ours / theirs);
    }
}
