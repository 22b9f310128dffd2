//! Sharing work between the calling thread and rayon's.
//!
//! Waking a pool thread takes longer than many operations do. So the caller starts at once and
//! never waits for a helper that has not arrived, and a helper stays a moment for the next call.
#![allow(unsafe_code)]

use std::any::Any;
use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release, SeqCst};
use std::sync::atomic::{AtomicBool, AtomicPtr, AtomicU8, AtomicUsize};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};
use std::{mem, ptr, thread};

use memmap2::MmapMut;
use rayon::ThreadPoolBuilder;
use smallvec::SmallVec;

use crate::error::Result;
use crate::simd::{self, Level};
use crate::storage::memory::{self, Allowance};

/// The least cost worth sharing. A unit of cost is the time to move one byte through the cache.
pub(crate) const THRESHOLD: usize = 384 << 10;

/// How long an idle helper waits for another call.
const LINGER: Duration = Duration::from_micros(100);
/// How long a helper serves one caller before it lets the pool's other jobs run.
const TENURE: Duration = Duration::from_millis(10);

thread_local! {
    static TEAM: Arc<Team> = Arc::default();
    static INSIDE_TASK: Cell<bool> = const { Cell::new(false) };
}

/// The pool's threads do not survive `fork`.
static FORKED: AtomicBool = AtomicBool::new(false);

/// How many threads a job of this cost should use. Libraries that call rayon themselves must be
/// told to run serially when this is 1.
pub(crate) fn count(cost: usize) -> usize {
    if cost < THRESHOLD || INSIDE_TASK.get() || FORKED.load(Relaxed) {
        return 1;
    }
    #[cfg(unix)]
    {
        extern "C" fn in_child() {
            FORKED.store(true, Relaxed);
        }
        static WATCHING: AtomicBool = AtomicBool::new(false);
        if !WATCHING.load(Relaxed) && !WATCHING.swap(true, Relaxed) {
            // SAFETY: the handler only stores to an atomic.
            unsafe { libc::pthread_atfork(None, None, Some(in_child)) };
        }
    }
    start_pool();
    rayon::current_num_threads().min(2 * (cost / THRESHOLD))
}

/// Runs `work` with no other thread's help.
fn alone<R>(work: impl FnOnce() -> R) -> R {
    struct Restore(bool);
    impl Drop for Restore {
        fn drop(&mut self) {
            INSIDE_TASK.set(self.0);
        }
    }
    let _restore = Restore(INSIDE_TASK.replace(true));
    work()
}

/// Runs `work` with `each` bytes set aside for each of so many `threads`. If the memory is short of
/// that and a `margin`, this thread runs it alone.
pub(crate) fn with_allowance(
    each: usize,
    threads: usize,
    margin: usize,
    work: &mut dyn FnMut() -> Result<()>,
) -> Result<()> {
    let has_margin = || margin == 0 || memory::require_room(margin).is_ok();
    if threads > 1
        && let Ok(_held) = Allowance::set_aside(each * threads)
        && has_margin()
    {
        return work();
    }
    let _held = Allowance::set_aside(each)?;
    alone(work)
}

/// Starts rayon's global pool, which would otherwise start itself and panic if the system refused a
/// thread. In that case, makes the calling thread a pool of one.
fn start_pool() {
    const STARTED: u8 = 1;
    const REFUSED: u8 = 2;
    /// A thread aborts the process if it starts and then finds no memory beside its stack.
    const ROOM_FOR_A_THREAD: usize = 8 << 20;
    // Not a `Once`, which a forked child may find running for ever.
    static STATE: AtomicU8 = AtomicU8::new(0);
    if STATE.load(Relaxed) == STARTED || rayon::current_thread_index().is_some() {
        return;
    }
    if STATE.load(Relaxed) != REFUSED {
        let builder = ThreadPoolBuilder::new().spawn_handler(|thread| {
            let room = MmapMut::map_anon(ROOM_FOR_A_THREAD).map(drop);
            let started = room.and_then(|()| thread::Builder::new().spawn(|| thread.run()));
            // A caller that waits for this start learns only that one was tried, so tell it here.
            started.map(drop).inspect_err(|_| STATE.store(REFUSED, Relaxed))
        });
        // If the program tried to start the pool itself, only a panic tells that it failed.
        let is_running = builder.build_global().is_ok()
            || STATE.load(Relaxed) != REFUSED
                && panic::catch_unwind(rayon::current_num_threads).is_ok();
        STATE.store(if is_running { STARTED } else { REFUSED }, Relaxed);
        if is_running {
            return;
        }
    }
    mem::forget(ThreadPoolBuilder::new().num_threads(1).use_current_thread().build());
}

/// Calls `task` with each number below `tasks`, on several threads if their total `cost` is worth it.
pub(crate) fn for_each(tasks: usize, cost: usize, task: &(dyn Fn(usize) + Sync)) {
    let threads = if tasks > 1 { count(cost).min(tasks) } else { 1 };
    // A thread that is shutting down has no team.
    let team = if threads > 1 { TEAM.try_with(Arc::clone).ok() } else { None };
    match team {
        Some(team) => team.run(&Job::new(tasks, threads, task)),
        None => (0..tasks).for_each(task),
    }
}

/// Calls `task` with each item and its place.
pub(crate) fn for_each_item<I: Send>(
    items: impl IntoIterator<Item = I>,
    cost: usize,
    task: impl Fn(usize, I) + Sync,
) {
    share_items(&mut items.into_iter().fuse(), cost, &task);
}

/// Compiled for each type of item, of which there are far fewer than callers.
fn share_items<I: Send>(
    items: &mut dyn Iterator<Item = I>,
    cost: usize,
    task: &(dyn Fn(usize, I) + Sync),
) {
    let mut slots = Vec::new();
    if count(cost) > 1 {
        while slots.try_reserve(1).is_ok()
            && let Some(item) = items.next()
        {
            slots.push(Mutex::new(Some(item)));
        }
        for_each(slots.len(), cost, &|place| {
            let item = slots[place].lock().unwrap_or_else(PoisonError::into_inner).take();
            task(place, item.expect("each task runs once"));
        });
    }
    // This thread takes any items that there was no memory to list.
    for (place, item) in (mem::take(&mut slots).len()..).zip(items) {
        task(place, item);
    }
}

/// Like [`for_each_item`], and returns the error of the earliest item that has one.
pub(crate) fn try_for_each_item<I: Send>(
    items: impl IntoIterator<Item = I>,
    cost: usize,
    task: impl Fn(usize, I) -> Result<()> + Sync,
) -> Result<()> {
    let earliest = Mutex::new((usize::MAX, Ok(())));
    let lock = || earliest.lock().unwrap_or_else(PoisonError::into_inner);
    for_each_item(items, cost, |place, item| {
        let is_needed = place < lock().0;
        if is_needed && let Err(error) = task(place, item) {
            let mut earliest = lock();
            if place < earliest.0 {
                *earliest = (place, Err(error));
            }
        }
    });
    lock().1.clone()
}

/// The tasks that one thread starts with. It gets the same ones from call to call, which keeps
/// their data in its cache.
#[repr(align(128))]
struct Share {
    next: AtomicUsize,
    end: usize,
}

struct Job<'a> {
    task: &'a (dyn Fn(usize) + Sync),
    shares: SmallVec<[Share; 4]>,
    level: Level,
    /// All are kept until the job is over, since dropping one may panic again.
    panics: Mutex<Vec<Box<dyn Any + Send>>>,
}

impl<'a> Job<'a> {
    fn new(tasks: usize, threads: usize, task: &'a (dyn Fn(usize) + Sync)) -> Self {
        let edge = |seat: usize| tasks / threads * seat + (tasks % threads).min(seat);
        let share = |seat| Share { next: edge(seat).into(), end: edge(seat + 1) };
        let shares = (0..threads).map(share).collect();
        Job { task, shares, level: simd::level(), panics: Mutex::default() }
    }

    /// Finishes this seat's share, then whatever is left of the others. Never unwinds.
    fn work(&self, seat: usize) {
        let (before, from_own) = self.shares.split_at(seat % self.shares.len());
        let finish = |share: &Share| {
            let claim = || Some(share.next.fetch_add(1, Relaxed)).filter(|&task| task < share.end);
            std::iter::from_fn(claim).for_each(self.task);
        };
        let all =
            || simd::with_level(self.level, || from_own.iter().chain(before).for_each(finish));
        if let Err(payload) = panic::catch_unwind(AssertUnwindSafe(|| alone(all))) {
            self.panics.lock().unwrap_or_else(PoisonError::into_inner).push(payload);
        }
    }
}

/// The helpers of one calling thread.
#[derive(Default)]
struct Team {
    job: AtomicPtr<Job<'static>>,
    jobs_posted: AtomicUsize,
    /// Helpers that may be looking at `job`.
    working: AtomicUsize,
    /// Helpers that are queued in the pool or running.
    recruited: AtomicUsize,
}

impl Team {
    fn run(self: &Arc<Self>, job: &Job<'_>) {
        for seat in self.recruited.load(Relaxed) + 1..job.shares.len() {
            self.recruited.fetch_add(1, Relaxed);
            let team = Arc::clone(self);
            rayon::spawn(move || team.help(seat));
        }
        self.job.store(ptr::from_ref(job).cast_mut().cast(), SeqCst);
        self.jobs_posted.fetch_add(1, Release);
        job.work(0);
        self.job.store(ptr::null_mut(), SeqCst);
        let mut spins = 0u32;
        while self.working.load(SeqCst) != 0 {
            spins = spins.saturating_add(1);
            match spins {
                ..2000 => std::hint::spin_loop(),
                2000..4000 => thread::yield_now(),
                _ => thread::sleep(Duration::from_micros(50)),
            }
        }
        let panics = mem::take(&mut *job.panics.lock().unwrap_or_else(PoisonError::into_inner));
        let first = panics.into_iter().next();
        if let Some(payload) = first {
            panic::resume_unwind(payload);
        }
    }

    fn help(self: Arc<Self>, seat: usize) {
        // A caller that is itself in the pool may come across its own request, with nothing to do.
        let is_own = TEAM.try_with(|own| Arc::ptr_eq(own, &self)).unwrap_or(true);
        let arrived = Instant::now();
        let (mut seen, mut idle_since) = (0, arrived);
        while !is_own && idle_since.elapsed() < LINGER && idle_since - arrived < TENURE {
            let posted = self.jobs_posted.load(Acquire);
            if posted == seen {
                std::hint::spin_loop();
                continue;
            }
            seen = posted;
            self.working.fetch_add(1, SeqCst);
            // SAFETY: the caller clears `job` and then waits for `working` to be 0, and we raised
            // it before this load. So a job that we see lives until we lower it again.
            if let Some(job) = unsafe { self.job.load(SeqCst).as_ref() } {
                job.work(seat);
            }
            self.working.fetch_sub(1, Release);
            idle_since = Instant::now();
        }
        // A caller that counted on us may have posted just now: stay in the queue for it.
        self.recruited.fetch_sub(1, SeqCst);
        if !is_own && self.jobs_posted.load(SeqCst) != seen {
            self.recruited.fetch_add(1, Relaxed);
            rayon::spawn(move || self.help(seat));
        }
    }
}
