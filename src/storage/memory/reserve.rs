//! Allocating so that a refusal is an error, where Rust would abort.
//!
//! Whatever grows with a caller's arguments comes through here. Small allocations of a bounded size
//! do not, so a large one counts as refused unless it leaves room for those that follow.

use std::hint::black_box;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::cache::{SMALLEST_CACHED, empty_cache};
use crate::error::{Result, bail};

const HEADROOM: usize = 768 << 10;
/// The headroom covers what this many items of a list allocate for themselves, even at rank 64.
const ITEMS_BETWEEN_CHECKS: usize = 256;

/// The bytes of all the allowances that exist.
static SET_ASIDE: AtomicUsize = AtomicUsize::new(0);

/// Whether so many bytes can be had, beyond those that must stay free.
fn has_room(bytes: usize) -> bool {
    let mut probe = Vec::<u8>::new();
    let is_granted =
        probe.try_reserve_exact(bytes.saturating_add(HEADROOM + SET_ASIDE.load(Relaxed))).is_ok();
    // The compiler may otherwise drop an allocation that is never used.
    black_box(&mut probe);
    is_granted
}

/// What `allocate` makes of about so many `bytes`, with the cache emptied if need be.
#[inline]
pub(crate) fn obtain<T>(bytes: u128, mut allocate: impl FnMut() -> Option<T>) -> Result<T> {
    let is_small = bytes < SMALLEST_CACHED as u128;
    for is_retry in [false, true] {
        if is_retry {
            empty_cache();
        }
        if let Some(made) = allocate().filter(|_| is_small || has_room(0)) {
            return Ok(made);
        }
    }
    bail!(Allocation, "the system refused to allocate {bytes} bytes")
}

/// Checks that so many bytes can be had, just before code that would abort without them.
pub fn require_room(bytes: usize) -> Result<()> {
    if !has_room(bytes) {
        obtain((bytes as u128) + HEADROOM as u128, || has_room(bytes).then_some(()))?;
    }
    Ok(())
}

/// Bytes that our own large allocations leave free, on any thread, while a library runs that would
/// abort without them.
pub(crate) struct Allowance(usize);

impl Allowance {
    pub(crate) fn set_aside(bytes: usize) -> Result<Allowance> {
        require_room(bytes)?;
        SET_ASIDE.fetch_add(bytes, Relaxed);
        Ok(Allowance(bytes))
    }
}

impl Drop for Allowance {
    fn drop(&mut self) {
        SET_ASIDE.fetch_sub(self.0, Relaxed);
    }
}

/// An empty vector with room for `capacity` items.
pub fn try_vec<T>(capacity: usize) -> Result<Vec<T>> {
    obtain(capacity as u128 * size_of::<T>() as u128, || {
        let mut vec = Vec::new();
        vec.try_reserve_exact(capacity).ok().map(|()| vec)
    })
}

pub(crate) fn try_filled<T: Clone>(len: usize, value: T) -> Result<Vec<T>> {
    let mut vec = try_vec(len)?;
    vec.resize(len, value);
    Ok(vec)
}

/// Appends an item, which may own small allocations.
pub fn try_push<T>(vec: &mut Vec<T>, item: T) -> Result<()> {
    if vec.len() == vec.capacity() {
        obtain(2 * size_of_val(&vec[..]) as u128, || vec.try_reserve(1).ok())?;
    }
    vec.push(item);
    if vec.len().is_multiple_of(ITEMS_BETWEEN_CHECKS) { require_room(0) } else { Ok(()) }
}

/// The items, or the first error among them.
pub fn try_collect<T>(items: impl IntoIterator<Item = Result<T>>) -> Result<Vec<T>> {
    let mut items = items.into_iter();
    let mut vec = try_vec(items.size_hint().0)?;
    items.try_for_each(|item| try_push(&mut vec, item?))?;
    Ok(vec)
}
