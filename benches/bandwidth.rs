//! Memory-bound operations beside plain copy and read loops on as many threads.

use std::hint::black_box;
use std::time::{Duration, Instant};

use rayon::prelude::*;
use xparray::{self as xp, Array};

/// Gigabytes a second in the fastest of the calls that fit in half a second.
fn speed<R>(bytes: usize, mut work: impl FnMut() -> R) -> f64 {
    let (started, mut best, mut calls) = (Instant::now(), Duration::MAX, 0);
    while calls < 5 || started.elapsed() < Duration::from_millis(500) {
        let start = Instant::now();
        black_box(work());
        (best, calls) = (best.min(start.elapsed()), calls + 1);
    }
    bytes as f64 / best.as_nanos() as f64
}

fn main() -> xp::Result<()> {
    let threads = rayon::current_num_threads();
    println!("{threads} thread(s); GB/s read and written, and as a share of the plain loop");
    for len in [10_000_000usize, 100_000_000] {
        let [a, b] =
            [1.0, 2.0].map(|scale| Array::from_fn(len, |at| scale * (at[0] % 1000) as f32));
        let (a, b) = (a?, b?);
        let (source, share, bytes) = (a.as_slice()?, len.div_ceil(threads), 4 * len);

        let mut target = &a + 1;
        let slots = target.view_mut()?.into_slice()?;
        let copy = speed(2 * bytes, || {
            slots
                .par_chunks_mut(share)
                .zip(source.par_chunks(share))
                .for_each(|(to, from)| to.copy_from_slice(from));
        });
        drop(target);
        let read = speed(bytes, || {
            let bits = |chunk: &[f32]| chunk.iter().fold(0, |all, x| all | x.to_bits());
            source.par_chunks(share).map(bits).reduce(|| 0, |a, b| a | b)
        });

        println!("{len} f32: copy loop {copy:.1}, read loop {read:.1}");
        for (name, ours, plain) in [
            ("a + b", speed(3 * bytes, || &a + &b), copy),
            ("a * 2", speed(2 * bytes, || &a * 2), copy),
            ("sum", speed(bytes, || xp::sum(&a, ..)), read),
            ("max", speed(bytes, || xp::max(&a, ..)), read),
        ] {
            println!("  {name:6} {ours:6.1} {:4.0}%", 100.0 * ours / plain);
        }
    }
    Ok(())
}
