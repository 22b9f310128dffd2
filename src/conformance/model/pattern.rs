//! Finds the few values that a long array is made of, so that a snippet can be short.

use super::HostArray;
use super::pool::{self, POOL, SMALL};

/// The longest cycle that is looked for. It is a prime, so it shows most misplaced blocks.
pub(crate) const CYCLE: usize = 251;

const MOST_EXCEPTIONS: usize = 16;

/// How an array's positions map to those of a short list.
#[derive(Clone, Copy)]
pub(super) enum Order {
    Cycle(usize),
    /// By [`pool::choice`] among `count` items of `width` elements.
    Pool {
        count: usize,
        width: usize,
    },
}

pub(crate) struct Pattern {
    pub(super) order: Order,
    /// Where in the array each value of the list can be found.
    pub(super) sources: Vec<usize>,
    /// The positions that hold something else.
    pub(super) exceptions: Vec<usize>,
}

impl Pattern {
    pub fn of(array: &HostArray) -> Option<Pattern> {
        let size = array.size();
        let matrix: usize = array.shape().iter().rev().take(2).product();
        let cycles = (1..=CYCLE).filter(|period| size > 32.max(3 * period)).map(Order::Cycle);
        let pools = (2..=POOL).map(|count| (count, 1)).chain((2..=16).map(|count| (count, matrix)));
        let pools = pools.filter(|(count, width)| size > SMALL.max(count * width));
        let pools = pools.map(|(count, width)| Order::Pool { count, width });
        cycles.chain(pools).find_map(|order| Pattern::in_order(array, order))
    }

    /// How many values must be written down.
    pub fn len(&self) -> usize {
        self.sources.len() + self.exceptions.len()
    }

    fn in_order(array: &HostArray, order: Order) -> Option<Pattern> {
        let length = match order {
            Order::Cycle(period) => period,
            Order::Pool { count, width } => count * width,
        };
        let (mut sources, mut exceptions) = (vec![None; length], Vec::new());
        // Planted values tend to lie at the ends and the middle, so the list comes from elsewhere.
        let start = array.size() / 7;
        for at in (start..array.size()).chain(0..start) {
            let slot = match order {
                Order::Cycle(period) => at % period,
                Order::Pool { count, width } => {
                    pool::choice(at / width, count) * width + at % width
                }
            };
            if array.bits_at(at) != array.bits_at(*sources[slot].get_or_insert(at)) {
                exceptions.push(at);
                if exceptions.len() > MOST_EXCEPTIONS {
                    return None;
                }
            }
        }
        let sources = sources.into_iter().map(Option::unwrap_or_default).collect();
        Some(Pattern { order, sources, exceptions })
    }
}
