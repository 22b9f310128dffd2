//! Inputs and observations that the tests share.

use ndarray::{ArrayD, Axis, IxDyn, Slice};
use proptest::prelude::*;
use proptest::test_runner::FileFailurePersistence;
use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};
use xparray::simd::{self, Level};
use xparray::{Array, Element};

/// Draws this many cases, and keeps the seeds of failures with those of the suite.
pub fn cases(count: u32) -> ProptestConfig {
    let file = FileFailurePersistence::Direct("proptest-regressions/library.txt");
    ProptestConfig { cases: count, ..ProptestConfig::with_failure_persistence(file) }
}

/// How an array lies in memory: the order of its axes, and a step along each.
#[derive(Clone, Debug)]
pub struct Layout {
    order: Vec<usize>,
    steps: Vec<isize>,
}

pub fn layouts(rank: usize) -> impl Strategy<Value = Layout> + Clone {
    let order =
        prop_oneof![Just(Vec::from_iter(0..rank)), Just(Vec::from_iter(0..rank)).prop_shuffle()];
    let step = prop_oneof![6 => Just(1), 1 => Just(-1), 1 => Just(2), 1 => Just(-3)];
    (order, prop::collection::vec(step, rank)).prop_map(|(order, steps)| Layout { order, steps })
}

/// Shapes on both sides of the block, tile and thread thresholds, and ones with many short axes.
pub fn shapes() -> impl Strategy<Value = Vec<usize>> {
    let len =
        prop_oneof![4 => 1..6usize, 2 => 14..70usize, 2 => 120..600usize, 1 => 1000..70_000usize];
    let short = prop_oneof![6 => 2..5usize, 2 => 5..18usize, 1 => 100..400usize];
    prop_oneof![3 => prop::collection::vec(len, 0..4), 1 => prop::collection::vec(short, 3..7)]
        .prop_map(|mut shape| {
            while shape.iter().product::<usize>() > 150_000 {
                *shape.iter_mut().max().unwrap() /= 2;
            }
            shape
        })
}

pub fn laid_out<T: Element>(
    shape: &[usize],
    layout: &Layout,
    seed: u64,
    element: impl Fn(u32) -> T,
) -> ArrayD<T> {
    let stored: Vec<usize> =
        layout.order.iter().map(|&axis| shape[axis] * layout.steps[axis].unsigned_abs()).collect();
    let mut rng = StdRng::seed_from_u64(seed);
    let place = |axis| layout.order.iter().position(|&other| other == axis).unwrap();
    let mut array = ArrayD::from_shape_simple_fn(IxDyn(&stored), || element(rng.random()))
        .permuted_axes(Vec::from_iter((0..shape.len()).map(place)));
    for (axis, &step) in layout.steps.iter().enumerate() {
        array.slice_axis_inplace(Axis(axis), Slice::new(0, None, step));
    }
    array
}

/// Both signs and a wide range of magnitudes, so that any other order of additions shows.
pub fn scattered(bits: u32) -> f64 {
    f64::from(bits as i32 >> 8) * 1.37f64.powi(bits as i32 % 32 - 60)
}

pub fn bits(x: &Array<f64>) -> Vec<u64> {
    x.iter()
        .unwrap()
        .map(|value| if value.is_nan() { 0x7ff8 << 48 } else { value.to_bits() })
        .collect()
}

/// The results on 1, 2 and 5 threads, and on each SIMD level with FMA.
pub fn in_every_setting<R: Send>(work: impl Fn() -> R + Sync) -> Vec<R> {
    let on_threads = [1, 2, 5].map(|threads| {
        rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(&work)
    });
    let levels = simd::levels().iter().filter(|&&level| level != Level::Baseline);
    on_threads.into_iter().chain(levels.map(|&level| simd::with_level(level, &work))).collect()
}
