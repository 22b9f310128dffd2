//! Copying where the innermost axes are so short that a loop over each would be mostly overhead.
#![allow(unsafe_code)]

use std::ptr;

/// The most pieces that a pattern lists.
pub(super) const MOST_PIECES: usize = 128;
/// A piece is at most two moves of half this size.
pub(super) const LARGEST_PIECE_BYTES: usize = 128;

/// The pieces of memory that the innermost axes name. It repeats along the other axes.
pub(super) struct Pattern {
    /// In bytes, from the first piece.
    /// It goes on for as many repeats as there is room for, which makes the inner loop long.
    offsets: Vec<isize>,
    /// The pieces of one repeat.
    pub len: usize,
    piece_bytes: usize,
    /// From one repeat to the next.
    step: isize,
}

/// Pieces at `offsets`, so many times and `step` bytes apart, and a buffer that packs them.
#[derive(Clone, Copy)]
struct Repeats<'a> {
    first: *mut u8,
    offsets: &'a [isize],
    count: usize,
    step: isize,
    packed: *mut u8,
}

impl Pattern {
    /// `axes` gives a length and a stride for each, from the innermost, and `step` is the next's.
    pub(super) fn new(
        axes: impl Iterator<Item = (usize, isize)>,
        step: isize,
        piece_bytes: usize,
    ) -> Pattern {
        let mut offsets = Vec::with_capacity(MOST_PIECES);
        offsets.push(0);
        let mut repeat = |count: usize, stride: isize| {
            let inner = offsets.len();
            for place in inner..inner * count {
                offsets.push(stride.wrapping_add(offsets[place - inner]));
            }
            offsets.len()
        };
        let len = axes.fold(1, |_, (count, stride)| repeat(count, stride));
        repeat(MOST_PIECES / len, step);
        Pattern { offsets, len, piece_bytes, step }
    }

    /// Copies `count` pieces, from number `skipped` of the repeat at `first` on: to the buffer if
    /// `PACKS`, and otherwise from it.
    ///
    /// # Safety
    /// The pieces and the buffer must exist and lie apart, and the side that is written be ours.
    #[inline]
    pub(super) unsafe fn copy<const PACKS: bool>(
        &self,
        mut first: *mut u8,
        mut skipped: usize,
        mut count: usize,
        mut packed: *mut u8,
    ) {
        let copy = match self.piece_bytes {
            1 => copy::<1, false, PACKS>,
            2 => copy::<2, false, PACKS>,
            3 => copy::<2, true, PACKS>,
            4 => copy::<4, false, PACKS>,
            5..8 => copy::<4, true, PACKS>,
            8 => copy::<8, false, PACKS>,
            9..16 => copy::<8, true, PACKS>,
            16 => copy::<16, false, PACKS>,
            17..=32 => copy::<16, true, PACKS>,
            33..=64 => copy::<32, true, PACKS>,
            _ => copy::<64, true, PACKS>,
        };
        let all = &self.offsets[..];
        let step = self.step.wrapping_mul((all.len() / self.len) as isize);
        while count > 0 {
            let (offsets, times) = match skipped == 0 && count >= all.len() {
                true => (all, count / all.len()),
                false => (&all[skipped..all.len().min(skipped + count)], 1),
            };
            // SAFETY: passed on, and each piece is as long as its moves need.
            unsafe {
                copy(Repeats { first, offsets, count: times, step, packed }, self.piece_bytes)
            };
            first = first.wrapping_offset(step.wrapping_mul(times as isize));
            packed = packed.wrapping_add(times * offsets.len() * self.piece_bytes);
            (skipped, count) = (0, count - times * offsets.len());
        }
    }
}

/// A piece is `N` bytes, or if `TWICE` from `N` to `2 * N`, which two moves cover.
///
/// # Safety
/// As for [`Pattern::copy`].
unsafe fn copy<const N: usize, const TWICE: bool, const PACKS: bool>(
    Repeats { first, offsets, count, step, packed }: Repeats<'_>,
    bytes: usize,
) {
    let bytes = if TWICE { bytes } else { N };
    for repeat in 0..count {
        let first = first.wrapping_offset(repeat as isize * step);
        let packed = packed.wrapping_add(repeat * offsets.len() * bytes);
        for (piece, &offset) in offsets.iter().enumerate() {
            let (own, packed) = (first.wrapping_offset(offset), packed.wrapping_add(piece * bytes));
            let (from, to) = if PACKS { (own, packed) } else { (packed, own) };
            // SAFETY: both moves are within the piece.
            unsafe {
                ptr::copy_nonoverlapping(from, to, N);
                if TWICE {
                    ptr::copy_nonoverlapping(from.add(bytes - N), to.add(bytes - N), N);
                }
            }
        }
    }
}
