//! Keeping one thread's write apart from other threads' calls on the same memory.
//!
//! A call that lets go of the GIL first joins a queue, with the addresses that it reads and writes.
//! It waits only for earlier calls that clash with it, so none starves or deadlocks. A call that
//! keeps the GIL need not join, since no other can join meanwhile. Addresses serve where a lock in
//! each array would not: views, and two imports of one buffer, share nothing else.
#![allow(unsafe_code)]

use std::ops::Range;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::{Acquire, Release};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};

use pyo3::prelude::*;
use smallvec::SmallVec;
use xparray::foreign::shared::overlap;

pub type Span = Range<usize>;

/// The last of so many spans covers all further ones, and what lies between them.
const SPANS_KEPT_APART: usize = 32;

type Spans = SmallVec<[Span; 4]>;

pub struct Claim {
    reads: Spans,
    writes: Spans,
}

fn bounded(spans: impl IntoIterator<Item = Span>) -> Spans {
    let mut kept = Spans::new();
    for span in spans.into_iter().filter(|span| !span.is_empty()) {
        match kept.get_mut(SPANS_KEPT_APART - 1) {
            Some(last) => *last = last.start.min(span.start)..last.end.max(span.end),
            None => kept.push(span),
        }
    }
    kept
}

impl Claim {
    pub fn new(
        reads: impl IntoIterator<Item = Span>,
        writes: impl IntoIterator<Item = Span>,
    ) -> Claim {
        Claim { reads: bounded(reads), writes: bounded(writes) }
    }

    fn touches(&self, spans: &[Span]) -> bool {
        let mut own = self.reads.iter().chain(&self.writes);
        own.any(|own| spans.iter().any(|span| overlap(own, span)))
    }

    fn clashes_with(&self, other: &Claim) -> bool {
        self.touches(&other.writes) || other.touches(&self.writes)
    }
}

struct Queue {
    /// Running and waiting calls with their tickets, in order of arrival.
    calls: Vec<(u64, Claim)>,
    tickets_issued: u64,
    /// The threads that wait for a call to leave. Waking none still takes a system call.
    sleepers: usize,
}

static QUEUE: Mutex<Queue> =
    Mutex::new(Queue { calls: Vec::new(), tickets_issued: 0, sleepers: 0 });
static A_CALL_LEFT: Condvar = Condvar::new();
/// The queue's length, which most calls find to be 0 and so skip the lock.
static LENGTH: AtomicUsize = AtomicUsize::new(0);

impl Queue {
    fn lock() -> MutexGuard<'static, Queue> {
        QUEUE.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn lock_unless(is_busy: impl Fn(&Queue) -> bool) -> MutexGuard<'static, Queue> {
        let mut queue = Queue::lock();
        while is_busy(&queue) {
            queue.sleepers += 1;
            queue = A_CALL_LEFT.wait(queue).unwrap_or_else(PoisonError::into_inner);
            queue.sleepers -= 1;
        }
        queue
    }

    fn retain(&mut self, keep: impl Fn(u64) -> bool) {
        self.calls.retain(|&(ticket, _)| keep(ticket));
        LENGTH.store(self.calls.len(), Release);
    }
}

/// A place in the queue, given up when dropped.
struct Ticket(u64);

impl Ticket {
    /// `None` for a call that can keep the GIL and go ahead.
    fn for_call(_: Python<'_>, claim: Claim, is_long: bool) -> Option<Ticket> {
        let mut queue = Queue::lock();
        if !is_long && !queue.calls.iter().any(|(_, other)| other.clashes_with(&claim)) {
            return None;
        }
        queue.tickets_issued += 1;
        let ticket = queue.tickets_issued;
        queue.calls.push((ticket, claim));
        LENGTH.store(queue.calls.len(), Release);
        Some(Ticket(ticket))
    }

    fn wait_for_turn(&self) {
        drop(Queue::lock_unless(|queue| {
            let place = queue.calls.partition_point(|&(ticket, _)| ticket < self.0);
            let (_, own) = &queue.calls[place];
            queue.calls[..place].iter().any(|(_, earlier)| earlier.clashes_with(own))
        }));
    }
}

impl Drop for Ticket {
    fn drop(&mut self) {
        let mut queue = Queue::lock();
        queue.retain(|ticket| ticket != self.0);
        if queue.sleepers > 0 {
            A_CALL_LEFT.notify_all();
        }
    }
}

/// Whether no other call is running, which holds until the GIL is let go.
#[inline]
pub fn is_idle(_: Python<'_>) -> bool {
    LENGTH.load(Acquire) == 0
}

/// Runs `body` once no other call clashes with its claim, and without the GIL if it is long or had
/// to wait. Unless the claim is empty, `body` must not use Python, as by freeing imported memory.
#[inline]
pub fn hold<T: Send>(
    py: Python<'_>,
    is_long: bool,
    claim: impl FnOnce() -> Claim,
    body: impl FnOnce() -> T + Send,
) -> T {
    let may_queue = is_long || !is_idle(py);
    match may_queue.then(|| Ticket::for_call(py, claim(), is_long)).flatten() {
        None => body(),
        Some(ticket) => py.detach(move || {
            ticket.wait_for_turn();
            body()
        }),
    }
}

/// Makes `fork` wait for the writes in the queue, so that the child finds none half done. The
/// child has none of the queue's threads, and starts with it empty.
#[cfg(unix)]
pub fn guard_forks() {
    use std::cell::Cell;

    thread_local! {
        static HELD: Cell<Option<MutexGuard<'static, Queue>>> = const { Cell::new(None) };
    }
    extern "C" fn before() {
        let is_writing =
            |queue: &Queue| queue.calls.iter().any(|(_, call)| !call.writes.is_empty());
        let _ = HELD.try_with(|held| held.set(Some(Queue::lock_unless(is_writing))));
    }
    extern "C" fn in_parent() {
        let _ = HELD.try_with(Cell::take);
    }
    extern "C" fn in_child() {
        if let Ok(Some(mut queue)) = HELD.try_with(Cell::take) {
            queue.retain(|_| false);
            queue.sleepers = 0;
        }
    }
    static REGISTERED: std::sync::Once = std::sync::Once::new();
    // SAFETY: the handlers do not unwind, and in the child only release the lock taken before.
    REGISTERED.call_once(|| unsafe {
        libc::pthread_atfork(Some(before), Some(in_parent), Some(in_child));
    });
}
