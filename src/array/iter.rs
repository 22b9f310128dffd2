//! Visiting elements one at a time.

use std::iter::FusedIterator;
use std::slice;

use smallvec::smallvec;

use crate::dtype::Element;
use crate::storage::{Dims, Raw, layout};

/// The elements of an array in row-major order, from [`iter`](crate::Array::iter).
#[derive(Clone)]
pub struct Iter<'a, T>(Source<'a, T>);

#[derive(Clone)]
enum Source<'a, T> {
    Adjacent(slice::Iter<'a, T>),
    Strided { raw: &'a Raw, index: Dims, left: usize },
}

impl<'a, T: Element> Iter<'a, T> {
    pub(crate) fn new(raw: &'a Raw) -> Self {
        Iter(match raw.as_slice() {
            Some(elements) => Source::Adjacent(elements.iter()),
            None => Source::Strided { raw, index: smallvec![0; raw.ndim()], left: raw.size() },
        })
    }
}

impl<T: Element> Iterator for Iter<'_, T> {
    type Item = T;

    #[inline]
    fn next(&mut self) -> Option<T> {
        match &mut self.0 {
            Source::Adjacent(elements) => elements.next().copied(),
            Source::Strided { raw, index, left } => {
                *left = left.checked_sub(1)?;
                let element = raw.get(index);
                layout::advance(index, raw.shape());
                Some(element)
            }
        }
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        match &self.0 {
            Source::Adjacent(elements) => elements.size_hint(),
            Source::Strided { left, .. } => (*left, Some(*left)),
        }
    }
}

impl<T: Element> ExactSizeIterator for Iter<'_, T> {}
impl<T: Element> FusedIterator for Iter<'_, T> {}

impl<T: Element> std::fmt::Debug for Iter<'_, T> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Iter").field("len", &self.len()).finish_non_exhaustive()
    }
}
