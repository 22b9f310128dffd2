//! Exclusive access to several parts at once.
#![allow(unsafe_code)]

use std::ops::Range;

use super::{Raw, RawMut};

impl<'a> RawMut<'a> {
    /// The parts before `position` on an axis, and from it on.
    pub(crate) fn split_at(self, axis: usize, position: usize) -> [RawMut<'a>; 2] {
        // SAFETY: the ranges are apart, and the whole is given up.
        [0..position, position..self.shape()[axis]]
            .map(|range| unsafe { RawMut::new(Raw::clone(&self).narrowed(axis, range)) })
    }

    /// There must be an axis.
    pub(crate) fn into_rows(self) -> RowsMut<'a> {
        RowsMut { left: 0..self.shape()[0], whole: self }
    }
}

/// The parts along the first axis.
pub(crate) struct RowsMut<'a> {
    whole: RawMut<'a>,
    left: Range<usize>,
}

impl<'a> RowsMut<'a> {
    fn take(
        &mut self,
        pick: impl FnOnce(&mut Range<usize>) -> Option<usize>,
    ) -> Option<RawMut<'a>> {
        let row = Raw::clone(&self.whole).indexed(0, pick(&mut self.left)?);
        // SAFETY: the range gives each position once, and the whole is reached only here.
        Some(unsafe { RawMut::new(row) })
    }

    pub(crate) fn nth(&mut self, skipped: usize) -> Option<RawMut<'a>> {
        self.take(|left| left.nth(skipped))
    }

    pub(crate) fn next_back(&mut self) -> Option<RawMut<'a>> {
        self.take(Range::next_back)
    }

    pub(crate) fn size_hint(&self) -> (usize, Option<usize>) {
        self.left.size_hint()
    }
}
