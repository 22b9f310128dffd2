//! The buffers through which a block passes.

use std::cell::Cell;
use std::mem::MaybeUninit;

#[repr(align(64))]
struct Line(#[allow(dead_code)] [MaybeUninit<u8>; 64]);

thread_local! {
    static SPARE: Cell<Vec<Line>> = const { Cell::new(Vec::new()) };
}

/// Equal, aligned, uninitialised buffers, in memory that the thread reuses.
pub(super) struct Scratch {
    lines: Vec<Line>,
    first: *mut Line,
    pitch: usize,
}

impl Scratch {
    pub(super) fn new(buffers: usize, bytes: usize) -> Scratch {
        // The padding keeps buffers from falling into the same cache sets.
        let pitch = bytes.div_ceil(size_of::<Line>()) + 5;
        let mut lines = SPARE.try_with(Cell::take).unwrap_or_default();
        lines.reserve(buffers * pitch);
        Scratch { first: lines.as_mut_ptr(), lines, pitch }
    }

    pub(super) fn buffer(&self, place: usize) -> *mut u8 {
        self.first.wrapping_add(place * self.pitch).cast()
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        // A thread that is shutting down just frees the memory.
        let _ = SPARE.try_with(|spare| spare.set(std::mem::take(&mut self.lines)));
    }
}
