//! The order in which a long array takes its elements from a pool of values.
//!
//! A pool keeps references cheap and snippets short. The order has no period, so a library that
//! reads the wrong block, however far away, gets other values.

/// An array of at most this many elements has a value of its own for each.
pub(crate) const SMALL: usize = 1024;

/// The most values in a pool.
pub(crate) const POOL: usize = 1021;

const MULTIPLIER: u32 = 2_654_435_761;

/// Which of `count` values is at a position.
#[inline]
pub(crate) fn choice(position: usize, count: usize) -> usize {
    let hash = (position as u32).wrapping_pow(2).wrapping_mul(MULTIPLIER);
    ((u64::from(hash) * count as u64) >> 32) as usize
}

/// [`choice`] in Python, for the position `i`.
pub(crate) fn python_choice(count: usize) -> String {
    format!("i * i * {MULTIPLIER} % 2**32 * {count} >> 32")
}
