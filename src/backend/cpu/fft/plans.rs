//! The cache of plans. Planning costs more than a transform does.

use std::any::Any;
use std::sync::{Arc, Mutex};

use crate::dtype::DType;
use crate::error::Result;
use crate::storage::memory;

const MOST_PLANS: usize = 32;
/// The most points in all plans together. The newest plan is kept whatever its length.
const MOST_POINTS: usize = 1 << 22;
/// More than any plan takes: a prime length is padded up to fourfold, and has several tables.
const MOST_BYTES_PER_POINT: usize = 192;

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Key {
    pub(super) points: usize,
    pub(super) dtype: DType,
    pub(super) is_inverse: bool,
}

/// The least recently used first.
struct Cache(Vec<(Key, Box<dyn Any + Send>)>);

static CACHE: Mutex<Cache> = Mutex::new(Cache(Vec::new()));

impl Cache {
    fn find<P: Clone + 'static>(&mut self, key: Key) -> Option<P> {
        let found = self.0.iter().rposition(|(other, plan)| *other == key && plan.is::<P>())?;
        self.0[found..].rotate_left(1);
        self.0.last()?.1.downcast_ref().cloned()
    }

    fn keep(&mut self, key: Key, plan: Box<dyn Any + Send>) {
        self.0.push((key, plan));
        let points = |cache: &Cache| cache.0.iter().map(|(key, _)| key.points).sum::<usize>();
        while self.0.len() > MOST_PLANS || self.0.len() > 1 && points(self) > MOST_POINTS {
            self.0.remove(0);
        }
    }
}

/// `make` should use a planner of its own, since planners never forget a plan. This never waits
/// for the lock, which a forked child may find held for ever.
pub(super) fn cached<P: ?Sized + Send + Sync + 'static>(
    key: Key,
    make: impl FnOnce() -> Arc<P>,
) -> Result<Arc<P>> {
    if let Some(plan) = CACHE.try_lock().ok().and_then(|mut cache| cache.find(key)) {
        return Ok(plan);
    }
    // A planner aborts if it is refused memory, so set as much aside first.
    let bytes = if is_smooth(key.points) { 2 * key.dtype.size() } else { MOST_BYTES_PER_POINT };
    let plan =
        memory::Allowance::set_aside(key.points.saturating_mul(bytes)).map(|_held| make())?;
    if let Ok(mut cache) = CACHE.try_lock() {
        cache.keep(key, Box::new(Arc::clone(&plan)));
    }
    Ok(plan)
}

/// Whether the length has only the small prime factors that need no padding.
fn is_smooth(mut points: usize) -> bool {
    for prime in [2, 3, 5, 7, 11] {
        while points.is_multiple_of(prime) {
            points /= prime;
        }
    }
    points == 1
}

#[cfg(test)]
mod tests {
    use super::*;

    fn key(points: usize) -> Key {
        Key { points, dtype: DType::Float64, is_inverse: false }
    }

    #[test]
    fn the_least_recently_used_plans_give_way() {
        let mut cache = Cache(Vec::new());
        for points in 1..=100 {
            cache.keep(key(points), Box::new(points));
            assert_eq!(cache.find(key(1)), Some(1usize));
        }
        assert_eq!(cache.0.len(), MOST_PLANS);
        assert_eq!(cache.find::<usize>(key(2)), None);
        cache.keep(key(2 * MOST_POINTS), Box::new(0usize));
        assert_eq!(cache.0.len(), 1);
    }
}
