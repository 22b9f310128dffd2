//! Accumulators: any split, merge order, thread count and SIMD level gives the in-memory result.

use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};

use proptest::prelude::*;
use xparray::stream::{self, Accumulator, RunningStats, Slab, Source, Stats};
use xparray::{self as xp, Array, DType, DynArray, Element, ErrorKind, Scalar, array, s, simd};

use crate::support::cases;

fn stats_of<T: Element>(slabs: &[&[T]]) -> Stats {
    let slabs: Vec<Array<T>> = slabs.iter().map(|slab| slab.iter().copied().collect()).collect();
    stream::reduce(&slabs, RunningStats::new()).unwrap().unwrap()
}

fn floats(x: &DynArray) -> Vec<f64> {
    x.astype::<f64>().unwrap().to_vec().unwrap()
}

/// The sum, minimum, maximum, mean and variance over all values.
fn five(stats: &Stats) -> [f64; 5] {
    let [sum, mean, var] = [&stats.sum, &stats.mean, &stats.var].map(|x| x.item().unwrap());
    [sum, floats(&stats.min)[0], floats(&stats.max)[0], mean, var]
}

/// Values in -1..1 with no period.
fn noise(shape: &[usize], mut state: u64) -> Array<f64> {
    let next = |_: &[usize]| {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (state as i64 >> 11) as f64 / 2f64.powi(52)
    };
    Array::from_fn(shape, next).unwrap()
}

#[track_caller]
fn assert_agrees(stats: &Stats, x: &DynArray, axis: Option<usize>) {
    let x = x.astype::<f64>().unwrap();
    let largest = xp::max(xp::abs(&x).unwrap(), ..).unwrap().item().unwrap();
    let count = axis.map_or(x.size(), |axis| x.shape()[axis]);
    assert!(stats.count.iter().unwrap().all(|n| n == count as i64));
    assert_eq!(stats.min.astype::<f64>().unwrap(), xp::min(&x, axis).unwrap());
    assert_eq!(stats.max.astype::<f64>().unwrap(), xp::max(&x, axis).unwrap());
    for (ours, theirs, scale) in [
        (&stats.sum, xp::sum(&x, axis), largest * count as f64),
        (&stats.mean, xp::mean(&x, axis), largest),
        (&stats.var, xp::var(&x, axis), 0.0),
        (&stats.std, xp::std(&x, axis), 0.0),
    ] {
        approx::assert_relative_eq!(
            ours,
            &theirs.unwrap(),
            epsilon = 1e-14 * scale,
            max_relative = 1e-12
        );
    }
}

fn real_dtype() -> impl Strategy<Value = DType> {
    let is_real = |dtype: &DType| !matches!(dtype, DType::Complex64 | DType::Complex128);
    prop::sample::select(DType::ALL.iter().copied().filter(is_real).collect::<Vec<_>>())
}

proptest! {
    #![proptest_config(cases(256))]

    #[test]
    fn any_split_and_merge_order_agrees_with_the_functions_in_memory(
        dtype in real_dtype(),
        rows in prop_oneof![1..70usize, 4000..4200usize],
        row in prop::collection::vec(1..4usize, 0..3),
        (seed, offset) in (any::<u64>(), prop::sample::select(vec![0.0, 60.0])),
        cuts in prop::collection::vec(any::<prop::sample::Index>(), 0..8),
        merges in prop::collection::vec(any::<[prop::sample::Index; 2]>(), 8),
        (is_per_column, is_reversed) in any::<(bool, bool)>(),
    ) {
        let values = xp::round(noise(&[&[rows], &row[..]].concat(), seed) * 400.0)? / 8.0 + offset;
        let x = xp::astype(values, dtype, ..)?;
        let x = if is_reversed { xp::flip(x, ..)? } else { x };
        let empty = if is_per_column { RunningStats::per_column() } else { RunningStats::new() };

        let mut edges: Vec<_> = cuts.iter().map(|cut| cut.index(rows + 1)).chain([0, rows]).collect();
        edges.sort();
        let mut forks = Vec::new();
        for edge in edges.windows(2) {
            let mut fork = empty.fork();
            fork.push(&x.slice(s![edge[0]..edge[1]])?.into())?;
            forks.push(RunningStats::from_bytes(&fork.to_bytes())?);
        }
        for [from, into] in &merges[..forks.len() - 1] {
            let fork = forks.remove(from.index(forks.len()));
            into.get_mut(&mut forks).merge(fork)?;
        }
        let stats = forks.remove(0).finish()?.unwrap();
        prop_assert_eq!(stats.min.dtype(), dtype);
        assert_agrees(&stats, &x, is_per_column.then_some(0));
    }

    #[test]
    fn damaged_bytes_are_refused_or_usable(place: prop::sample::Index, byte: u8, cut: bool) {
        let mut stats = RunningStats::per_column();
        stats.push(&array![[[1i64, 2], [3, 4]]].into())?;
        let mut bytes = stats.to_bytes();
        if cut {
            bytes.truncate(place.index(bytes.len()));
            prop_assert!(RunningStats::from_bytes(&bytes).is_err());
        } else {
            *place.get_mut(&mut bytes) = byte;
            if let Ok(read) = RunningStats::from_bytes(&bytes) {
                prop_assert_eq!(read.to_bytes(), bytes);
                if stats.merge(read).is_ok() {
                    prop_assert_eq!(stats.finish()?.unwrap().count.size(), 4);
                }
            }
        }
    }
}

#[test]
fn large_arrays_agree_in_every_layout() {
    let x = noise(&[3, 70_000], 1).into_dyn();
    for x in [x.t().unwrap(), x.slice(s![.., ..;-2]).unwrap(), x] {
        assert_agrees(&stream::reduce(&x, RunningStats::new()).unwrap().unwrap(), &x, None);
        let mut columns = RunningStats::per_column();
        columns.push(&Slab::from(&x)).unwrap();
        assert_agrees(&columns.finish().unwrap().unwrap(), &x, Some(0));
    }
}

#[test]
fn the_bits_are_the_same_at_any_thread_count_and_level() {
    let x = xp::exp(noise(&[100_003, 5], 2) * 2.0).unwrap().astype::<f32>().unwrap();
    let run = || {
        let both = (RunningStats::new(), RunningStats::per_column());
        let (all, columns) = stream::reduce(&x, both).unwrap();
        [all.unwrap(), columns.unwrap()].map(|s| [s.sum, s.mean, s.var])
    };
    let expected = run();
    for threads in [1, 2, 7] {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        assert_eq!(pool.install(run), expected);
    }
    for &level in &simd::levels()[1..] {
        assert_eq!(simd::with_level(level, run), expected);
    }
    let baseline =
        simd::with_level(simd::Level::Baseline, || stream::reduce(&x, RunningStats::new()));
    assert_agrees(&baseline.unwrap().unwrap(), &x.into_dyn(), None);
}

#[test]
fn no_values_give_no_statistics() {
    for empty in [RunningStats::new(), RunningStats::per_column()] {
        assert!(empty.fork().finish().unwrap().is_none());
        assert!(stream::reduce(&vec![noise(&[0, 3], 0)], empty.fork()).unwrap().is_none());
        assert!(stream::reduce(&noise(&[3, 0], 0), empty).unwrap().is_none());
    }
}

#[test]
fn nan_spreads_from_any_place() {
    for place in [0, 1, 17, 48, 49] {
        let mut values = [1.0f32; 50];
        values[place] = f32::NAN;
        for slabs in [[&values[..], &[2.0]], [&[2.0], &values[..]]] {
            assert!(five(&stats_of(&slabs)).iter().all(|value| value.is_nan()), "{place}");
        }
    }
}

#[test]
fn infinities_give_what_arithmetic_gives() {
    const INF: f64 = f64::INFINITY;
    let text = |slabs: &[&[f64]]| format!("{:?}", five(&stats_of(slabs)));
    for slabs in [&[&[1.0, INF][..]][..], &[&[1.0], &[INF]], &[&[INF], &[1.0], &[INF]]] {
        assert_eq!(text(slabs), "[inf, 1.0, inf, inf, NaN]");
    }
    assert_eq!(text(&[&[-INF, INF]]), "[NaN, -inf, inf, NaN, NaN]");
    assert_eq!(text(&[&[-INF], &[INF]]), "[NaN, -inf, inf, NaN, NaN]");
    assert_eq!(text(&[&[1e308, 1e308], &[1e308]]), "[inf, 1e308, 1e308, 1e308, 0.0]");
    assert_eq!(text(&[&[1e308], &[-1e308]]), "[0.0, -1e308, 1e308, 0.0, inf]");
}

#[test]
fn a_small_spread_survives_a_large_mean() {
    let far = |steps: &[f64]| steps.iter().map(|step| 2f64.powi(52) + step).collect::<Vec<_>>();
    let stats = stats_of(&[&far(&[0.0, 1.0])[..], &far(&[2.0, 3.0, 5.0, 7.0])]);
    approx::assert_relative_eq!(stats.var.item().unwrap(), 34.0 / 6.0, max_relative = 1e-15);
    assert_eq!(five(&stats_of(&[&[0.1; 1000], &[0.1; 3]]))[1..], [0.1, 0.1, 0.1, 0.0]);
}

#[test]
fn an_outlier_in_first_place_costs_no_accuracy() {
    let mut x = noise(&[4096], 4).astype::<f32>().unwrap().to_vec().unwrap();
    x[0] = 1e9;
    let exact = Array::from_vec(4096, x.clone()).unwrap().astype::<f64>().unwrap();
    let stats = stats_of(&[&x[..]]);
    approx::assert_relative_eq!(stats.var, xp::var(&exact, ..).unwrap(), max_relative = 1e-14);
    approx::assert_relative_eq!(stats.sum, xp::sum(&exact, ..).unwrap(), max_relative = 1e-14);
}

#[test]
fn large_integers_stay_exact() {
    let stats = stats_of(&[&[u64::MAX, u64::MAX - 2], &[u64::MAX - 4, u64::MAX - 6]]);
    assert_eq!(stats.integer_sum, Some(4 * i128::from(u64::MAX) - 12));
    assert_eq!(stats.min.item().unwrap(), Scalar::from(u64::MAX - 6));
    assert_eq!(stats.max.item().unwrap(), Scalar::from(u64::MAX));
    assert_eq!(stats.var.item().unwrap(), 5.0);

    let stats = stats_of(&[&[i64::MIN + 1, i64::MAX], &[3]]);
    assert_eq!(stats.integer_sum, Some(3));
    assert_eq!(stats.min.item().unwrap(), Scalar::from(i64::MIN + 1));
    assert_eq!(stats.mean.item().unwrap(), 1.0);
    assert_eq!(stats_of(&[&[1.0]]).integer_sum, None);
}

#[test]
fn a_refused_slab_or_fork_changes_nothing() {
    let mut stats = RunningStats::per_column();
    stats.push(&array![[1.0, 2.0]].into()).unwrap();
    let before = stats.to_bytes();
    for (slab, cause) in [
        (Slab::from(array![[1.0]]), "rows of shape (1,)"),
        (noise(&[40_000, 3], 0).into(), "rows of shape (3,)"),
        (array![[1u8, 2]].into(), "uint8"),
        (noise(&[], 0).into(), "axis of rows"),
        (array![[xp::Complex::new(1.0, 2.0)]].into(), "real values"),
    ] {
        let message = stats.push(&slab).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
    assert_eq!(stats.merge(RunningStats::new()).unwrap_err().kind(), ErrorKind::Value);
    assert_eq!(stats.to_bytes(), before);
}

#[test]
fn the_first_version_of_the_bytes_stays_readable() {
    let words =
        |words: &[u64]| words.iter().flat_map(|word| word.to_le_bytes()).collect::<Vec<_>>();
    let moments = [4.0, 0.0, 1.0, 0.0, 3.0, 0.0, 2.0, 0.0, 2.0].map(f64::to_bits);
    let name = b"float32\0\0\0\0\0\0\0\0\0";
    let mut bytes =
        [&b"xp-stats"[..], &words(&[1, 0, 1]), name, &words(&[0, 2]), &words(&moments)].concat();
    let stats = RunningStats::from_bytes(&bytes).unwrap();
    assert_eq!(stats.to_bytes(), bytes);
    assert_eq!(five(&stats.finish().unwrap().unwrap()), [4.0, 1.0, 3.0, 2.0, 1.0]);
    bytes[8] = 2;
    assert!(RunningStats::from_bytes(&bytes).unwrap_err().to_string().contains("version 2"));
}

#[test]
fn forks_share_a_transform_that_keeps_each_slab_in_its_place() {
    // Not `Clone`, so it cannot have been copied.
    let calls = AtomicUsize::new(0);
    let x = noise(&[70_000, 2], 3).t().unwrap();
    let doubled = RunningStats::per_column().behind(|slab| {
        calls.fetch_add(1, SeqCst);
        xp::multiply(slab, 2)
    });
    let stats = stream::reduce(&x, doubled).unwrap().unwrap();
    assert_agrees(&stats, &(&x * 2).into_dyn(), Some(0));
    assert_eq!(calls.load(SeqCst), x.slab_count());
}

/// Slab `i` holds `i`. Some are slow, and those from `first_bad` on fail.
struct Numbered {
    first_bad: usize,
}

impl Source for Numbered {
    fn slab_count(&self) -> usize {
        500
    }

    fn slab(&self, index: usize) -> xp::Result<Slab> {
        if index % 100 == 3 {
            std::thread::sleep(std::time::Duration::from_millis(20));
        }
        if index >= self.first_bad {
            return Err(xp::Error::new(ErrorKind::Io, format!("slab {index}")));
        }
        Ok(array![index as f64].into())
    }
}

struct Collect(Vec<f64>);

impl Accumulator for Collect {
    type Output = Vec<f64>;

    fn fork(&self) -> Self {
        Collect(Vec::new())
    }

    fn push(&mut self, slab: &Slab) -> xp::Result<()> {
        self.merge(Collect(floats(slab.values())))
    }

    fn merge(&mut self, fork: Self) -> xp::Result<()> {
        self.0.extend(fork.0);
        Ok(())
    }

    fn finish(self) -> xp::Result<Vec<f64>> {
        Ok(self.0)
    }
}

#[test]
fn the_driver_joins_in_order_and_reports_the_earliest_error() {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(4).build().unwrap();
    let run =
        |first_bad| pool.install(|| stream::reduce(&Numbered { first_bad }, Collect(vec![-1.0])));
    assert_eq!(run(500).unwrap(), (-1..500).map(f64::from).collect::<Vec<_>>());
    assert_eq!(run(203).unwrap_err().to_string(), "slab 203");
}
