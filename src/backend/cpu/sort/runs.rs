//! Finishing input that is in order already, or nearly, in a few passes.

use super::key::{Key, Order};
use crate::simd::Isa;

/// How many keys come before the first two neighbours between which the run `breaks`, with the
/// earlier of those.
#[inline(always)]
pub(super) fn run_len<K: Key>(keys: &[K], breaks: impl Fn(K, K) -> bool + Copy) -> usize {
    const GROUP: usize = 128;
    Isa::current().run(
        #[inline(always)]
        move |_| {
            let mut start = 0;
            while let Some(group) = keys[start..].first_chunk::<{ GROUP + 1 }>() {
                let mut any = false;
                for place in 0..GROUP {
                    any |= breaks(group[place], group[place + 1]);
                }
                if any {
                    break;
                }
                start += GROUP;
            }
            let end = keys[start..].windows(2).position(|pair| breaks(pair[0], pair[1]));
            end.map_or(keys.len(), |end| start + end + 1)
        },
    )
}

/// Sorts keys of which few are out of place, in either direction: those are taken out, given to
/// `sort`, and merged back. Otherwise says that it did not, and leaves them in some order.
pub(super) fn sort_if_nearly_sorted<K: Key>(keys: &mut [K], sort: &dyn Fn(&mut [K])) -> bool {
    const SAMPLES: usize = 16;
    let len = keys.len();
    let sample = |draw: usize| keys[draw * ((len - 1) / SAMPLES)];
    match (0..SAMPLES).filter(|&draw| sample(draw) > sample(draw + 1)).count() {
        ..=2 if keys[0] > keys[len - 1] && sample(1) >= sample(SAMPLES - 1) => keys.reverse(),
        ..=2 => {}
        14.. => keys.reverse(),
        _ => return false,
    }
    // `keys[..kept]` ascend, and the strays came from between them and `next`.
    let (mut strays, mut kept, mut next) = (Vec::new(), 0, 0);
    while next < len {
        if kept == 0 || keys[kept - 1] <= keys[next] {
            let run = run_len(&keys[next..], |a, b| a > b);
            if kept < next {
                keys.copy_within(next..next + run, kept);
            }
            (kept, next) = (kept + run, next + run);
        } else if strays.len() < len / 256 + next / 16 && strays.try_reserve(2).is_ok() {
            // One of the two is out of place, so at most twice too many go.
            strays.extend([keys[kept - 1], keys[next]]);
            (kept, next) = (kept - 1, next + 1);
        } else {
            keys[kept..next].copy_from_slice(&strays);
            return false;
        }
    }
    sort(&mut strays);
    for (before, &stray) in strays.iter().enumerate().rev() {
        // Strays are close to each other where they are many, so the search starts at the end.
        let mut reach = 1;
        while reach < kept && keys[kept - reach] > stray {
            reach *= 2;
        }
        let low = kept.saturating_sub(reach);
        let place = low + keys[low..kept].partition_point(|&key| key <= stray);
        keys.copy_within(place..kept, place + before + 1);
        (keys[place + before], kept) = (stray, place);
    }
    true
}

/// Writes the indices of a stable sort, if the elements are in order or in the opposite order. Says
/// whether they are.
pub(super) fn argsort_if_monotonic<K: Key>(bits: &[K], out: &mut [i64], order: Order<K>) -> bool {
    let len = bits.len();
    let falls = order.rank(bits[0]) > order.rank(bits[len - 1]);
    let along = if falls { order.reversed() } else { order };
    if run_len(bits, move |a, b| along.rank(a) > along.rank(b)) < len {
        return false;
    }
    let (first, step) = if falls { (len as i64 - 1, -1) } else { (0, 1) };
    let indices = &mut *out;
    Isa::current().run(
        #[inline(always)]
        move |_| {
            let mut next = first;
            for index in indices {
                (*index, next) = (next, next + step);
            }
        },
    );
    // Ties keep their own order.
    let mut start = 0;
    while falls && start + 1 < len {
        if order.rank(bits[start]) != order.rank(bits[start + 1]) {
            start += run_len(&bits[start..], move |a, b| order.rank(a) == order.rank(b)) - 1;
        }
        let tie = order.rank(bits[start]);
        let end = start + bits[start..].iter().take_while(|&&bits| order.rank(bits) == tie).count();
        out[len - end..len - start].reverse();
        start = end;
    }
    true
}
