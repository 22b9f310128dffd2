//! Which operations allocate element buffers, counted at the global allocator.
#![allow(unsafe_code)]

use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use xparray::{self as xp, Array, memory};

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
    assert_eq!(
        buffers(|| (a.clone(), a.bitcast::<f32>().unwrap(), a.slice(xp::s![..;2]).unwrap())),
        0
    );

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
