//! Running an accumulator over a source on several threads.

use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};

use super::{Accumulator, Source};
use crate::backend::host::threads;
use crate::error::Result;

/// How far, in slabs for each thread, the others may run ahead of a slow one.
const LEAD: usize = 8;

/// Runs `accumulator` over every slab of `source`, in parallel, and finishes it.
///
/// Each slab goes to a fork of its own, and the forks are merged in the order of their slabs. So
/// the result has the same bits at any thread count. A thread holds one slab at a time.
///
/// ```
/// use xparray::array;
/// use xparray::stream::{self, RunningStats};
///
/// let stats = stream::reduce(&vec![array![1, 2], array![6]], RunningStats::new())?;
/// assert_eq!(stats.unwrap().mean.item()?, 3.0);
/// # Ok::<(), xparray::Error>(())
/// ```
///
/// # Errors
/// The error of the earliest slab that cannot be read, pushed or merged.
pub fn reduce<A: Accumulator>(
    source: &(impl Source + ?Sized),
    mut accumulator: A,
) -> Result<A::Output> {
    push_all(source, &mut accumulator)?;
    accumulator.finish()
}

pub(super) fn push_all<A: Accumulator>(
    source: &(impl Source + ?Sized),
    total: &mut A,
) -> Result<()> {
    let count = source.slab_count();
    let cost = count.saturating_mul(threads::THRESHOLD);
    let threads = threads::count(cost).min(source.max_concurrency()).clamp(1, count.max(1));
    let queue = Mutex::new(Queue {
        total,
        claimed: 0,
        merged: 0,
        waiting: BTreeMap::new(),
        is_draining: false,
        outcome: Ok(()),
    });
    let lock = || queue.lock().unwrap_or_else(PoisonError::into_inner);
    let claim = || lock().claim(count, LEAD * threads);
    let work = |_| {
        while let Some((index, mut fork)) = claim() {
            // The slab is freed last, so that this thread gets the same buffer for its next one.
            let slab = source.slab(index);
            let pushed = slab.as_ref().map_err(Clone::clone).and_then(|slab| fork.push(slab));
            lock().hand_in(index, pushed.map(|()| fork));
        }
    };
    // Nobody blocks on a slow thread, which could deadlock under a reader that uses the pool
    // itself. The round ends instead, and another starts.
    loop {
        threads::for_each(threads, cost, &work);
        let mut queue = lock();
        if queue.merged == count || queue.outcome.is_err() {
            return queue.outcome.clone();
        }
        queue.is_draining = false;
    }
}

/// Hands out slab numbers in order, and merges the forks that come back in the same order.
struct Queue<'a, A> {
    total: &'a mut A,
    claimed: usize,
    merged: usize,
    /// Forks that came back before an earlier one.
    waiting: BTreeMap<usize, Result<A>>,
    is_draining: bool,
    outcome: Result<()>,
}

impl<A: Accumulator> Queue<'_, A> {
    fn claim(&mut self, count: usize, most_waiting: usize) -> Option<(usize, A)> {
        self.is_draining |= self.waiting.len() >= most_waiting || self.outcome.is_err();
        if self.is_draining || self.claimed == count {
            return None;
        }
        self.claimed += 1;
        Some((self.claimed - 1, self.total.fork()))
    }

    fn hand_in(&mut self, index: usize, fork: Result<A>) {
        self.waiting.insert(index, fork);
        while self.outcome.is_ok()
            && let Some(fork) = self.waiting.remove(&self.merged)
        {
            self.outcome = fork.and_then(|fork| self.total.merge(fork));
            self.merged += 1;
        }
    }
}
