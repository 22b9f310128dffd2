//! What operations allocate, and what they do when refused, as seen at the global allocator.
#![allow(unsafe_code)]

use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use xparray::{self as xp, Array, memory, s};

const LEN: usize = 1 << 20;

static BUFFERS: AtomicUsize = AtomicUsize::new(0);
static LIVE_BYTES: AtomicUsize = AtomicUsize::new(0);
static BUDGET: AtomicUsize = AtomicUsize::new(usize::MAX);

struct Counting;

// SAFETY: every request goes to `System` unchanged, or is refused.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        if LIVE_BYTES.load(Relaxed) + layout.size() > BUDGET.load(Relaxed) {
            return std::ptr::null_mut();
        }
        LIVE_BYTES.fetch_add(layout.size(), Relaxed);
        BUFFERS.fetch_add(usize::from(layout.size() >= LEN), Relaxed);
        // SAFETY: passed on.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        LIVE_BYTES.fetch_sub(layout.size(), Relaxed);
        // SAFETY: passed on.
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

fn buffers<R>(work: impl FnOnce() -> R) -> usize {
    let before = BUFFERS.load(Relaxed);
    work();
    BUFFERS.load(Relaxed) - before
}

// One test, since the counters and the cache belong to the process.
#[test]
fn memory_is_used_with_care() {
    the_cache_stays_near_the_peak_by_default();
    buffers_are_allocated_only_for_results();
    updating_rows_copies_the_whole_once_at_most();
    every_refusal_is_an_error();
    a_hopeless_result_is_refused_before_any_temporary();
}

fn the_cache_stays_near_the_peak_by_default() {
    let zeros = |mebibytes: usize| xp::zeros(mebibytes << 20, xp::dtype::<u8>()).unwrap();
    let start = LIVE_BYTES.load(Relaxed);
    for size in (8..=160).step_by(8) {
        let _held = zeros(size);
        let allowed = size + (size / 4).max(32) + 5;
        assert!(LIVE_BYTES.load(Relaxed) - start <= allowed << 20, "{size} MiB");
    }
    memory::empty_cache();
    // Buffers that were in use together are all kept, while any array is.
    let (three, held) = (|| drop([40, 50, 60].map(zeros)), zeros(8));
    three();
    assert_eq!(buffers(three), 0);
    // After that they are given back, unless that has proved a mistake.
    drop(held);
    assert!(LIVE_BYTES.load(Relaxed) - start < 1 << 20);
    assert_eq!([buffers(three), buffers(three), buffers(three)], [3, 0, 0]);
    let _another_job = zeros(3);
    assert!(LIVE_BYTES.load(Relaxed) - start < 4 << 20);
}

fn updating_rows_copies_the_whole_once_at_most() {
    memory::set_cache_limit(0);
    let copies = |update: fn(&mut Array<f64>, usize) -> xp::Result<()>| {
        let mut x = xp::ones::<f64>([512, 512], ..).unwrap();
        let count = buffers(|| (1..512).for_each(|t| update(&mut x, t).unwrap()));
        assert_eq!(x.slice(s![-1, 0]).unwrap().item().unwrap(), 0.5f64.powi(511));
        count
    };
    let held = copies(|x, t| {
        let previous = x.slice(s![t - 1])?;
        x.set(s![t], &previous * 0.5)
    });
    let lazy = copies(|x, t| {
        let row = x.slice(s![t - 1])?.lazy() * 0.5;
        x.set(s![t], row)
    });
    // Here the slice is a temporary, which lives through the write as a held one does.
    let inline = copies(|x, t| x.set(s![t], x.slice(s![t - 1])?.lazy() * 0.5));
    let borrowed = copies(|x, t| {
        let row = x.slice(s![t - 1])?.lazy() * 0.5;
        x.slice_mut(s![t])?.assign(row)
    });
    assert_eq!([held, lazy, inline, borrowed], [1, 0, 1, 1]);
}

/// Gives `work` more and more memory, until it is enough. An abort would end the test.
fn sweep<T>(name: &str, work: impl Fn() -> xp::Result<T>) {
    for refusals in 0.. {
        let spare = (1.2f64.powi(refusals) * LEN as f64) as usize;
        BUDGET.store(LIVE_BYTES.load(Relaxed) + spare, Relaxed);
        let outcome = work().map(drop);
        BUDGET.store(usize::MAX, Relaxed);
        match outcome {
            Ok(()) => return assert!(refusals > 0, "{name} needed no memory"),
            Err(error) => assert_eq!(error.kind(), xp::ErrorKind::Allocation, "{name}: {error}"),
        }
    }
}

fn every_refusal_is_an_error() {
    memory::set_cache_limit(0);
    let many = |x: &Array<f64>| vec![x.clone(); 20_000];
    let [flat, deep] = [1, 9].map(|rank| many(&Array::from_vec(vec![1; rank], vec![1.0]).unwrap()));
    let strided = many(&Array::from(vec![1.0; 9]).slice(s![..;2]).unwrap());
    for pieces in [&flat, &deep, &strided] {
        sweep("concat", || xp::concat(pieces, ..));
        sweep("concat, flat", || xp::concat(pieces, None));
        sweep("stack", || xp::stack(pieces, -1));
        sweep("broadcast_arrays", || xp::broadcast_arrays(pieces));
    }
    let stacked = xp::stack(&deep, ..).unwrap();
    sweep("unstack", || xp::unstack(&stacked, ..));
    sweep("broadcast_shapes", || xp::broadcast_shapes(deep.iter().map(|x| x.shape())));
    let narrow = Array::from_fn([4, 250_000], |at| (at[1] * 7919) as i16).unwrap();
    sweep("sort", || xp::sort(&narrow, ..));
    sweep("argsort", || xp::argsort(&narrow, ..));

    let square =
        Array::from_fn([130, 130], |at| ((at[0] * 131 + at[1]).pow(2) % 257) as f64).unwrap();
    sweep("matmul", || xp::matmul(&square, &square));
    #[cfg(feature = "linalg")]
    {
        sweep("inv", || xp::linalg::inv(&square));
        sweep("qr", || xp::linalg::qr(&square, ..));
        sweep("pinv", || xp::linalg::pinv(&square, ..));
        sweep("eigh", || xp::linalg::eigh(&square));
        sweep("eig", || xp::linalg::eig(&square));
    }
    #[cfg(feature = "fft")]
    {
        let prime = Array::from(vec![1.0; 30_011]);
        sweep("rfft", || xp::fft::rfft(&prime, ..));
    }
}

fn a_hopeless_result_is_refused_before_any_temporary() {
    let rows = xp::ones::<f64>([2, 1024], ..).unwrap();
    let square = xp::broadcast_to(xp::array![1u8], [LEN, LEN]).unwrap();
    BUDGET.store(LIVE_BYTES.load(Relaxed) + 64 * LEN, Relaxed);
    let spent = [
        buffers(|| xp::repeat(&rows, xp::array![LEN as i64, 0], 0).unwrap_err()),
        buffers(|| xp::tril(&square, ..).unwrap_err()),
    ];
    BUDGET.store(usize::MAX, Relaxed);
    assert_eq!(spent, [0, 0]);
}

fn buffers_are_allocated_only_for_results() {
    memory::set_cache_limit(0);
    let (mut a, b, narrow) =
        (Array::from(vec![1i32; LEN]), Array::from(vec![2i32; LEN]), Array::from(vec![3u8; LEN]));
    assert_eq!(buffers(|| &a + &b), 1);
    assert_eq!(buffers(|| &a + &narrow), 1);
    assert_eq!(buffers(|| 1 - (&a + &b) * &b), 1);
    assert_eq!(buffers(|| (a.lazy() * &b + narrow.lazy() * &b).eval().unwrap()), 1);
    assert_eq!(buffers(|| xp::sum(a.lazy() * &b, ..).unwrap()), 0);
    assert_eq!(buffers(|| a |= &b), 0);
    assert_eq!(buffers(|| a.assign(narrow.lazy() | &b).unwrap()), 0);
    assert_eq!(buffers(|| (a.clone(), a.bitcast::<f32>().unwrap(), a.slice(s![..;2]).unwrap())), 0);

    memory::set_cache_limit(64 << 20);
    assert_eq!(buffers(|| (0..5).for_each(|_| drop(&a + &b))), 1);
    assert!(memory::cached_bytes() >= 4 * LEN);

    // The cached buffer is the wrong size for this result, and must give way to it.
    BUDGET.store(LIVE_BYTES.load(Relaxed) + LEN / 2, Relaxed);
    let (fits, too_large) = (xp::add(&narrow, 1), a.astype::<xp::Complex<f64>>());
    BUDGET.store(usize::MAX, Relaxed);
    assert_eq!(fits.unwrap().size(), LEN);
    assert_eq!(too_large.unwrap_err().kind(), xp::ErrorKind::Allocation);
}
