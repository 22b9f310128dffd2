//! Visiting the parts along the first axis.

use std::fmt;
use std::iter::FusedIterator;
use std::marker::PhantomData;
use std::ops::Range;

use super::arguments::resolve_axis;
use super::{View, ViewMut};
use crate::dtype::ElementType;
use crate::error::Result;
use crate::storage::RawMut;

/// The parts of an array along its first axis, from [`rows`](crate::Array::rows).
#[derive(Clone)]
pub struct Rows<'a, T> {
    whole: View<'a, T>,
    left: Range<usize>,
}

impl<'a, T: ElementType> Rows<'a, T> {
    pub(super) fn new(whole: View<'a, T>) -> Result<Self> {
        Ok(Rows { left: 0..whole.shape()[resolve_axis(0, whole.ndim())?], whole })
    }

    fn row(&self, position: usize) -> View<'a, T> {
        View::new(self.whole.raw().clone().indexed(0, position))
    }
}

/// The same for writing, from [`rows_mut`](crate::Array::rows_mut).
pub struct RowsMut<'a, T> {
    left: crate::storage::RowsMut<'a>,
    element: PhantomData<&'a mut [T]>,
}

impl<'a, T: ElementType> RowsMut<'a, T> {
    /// The elements must be of type `T`.
    pub(super) fn new(whole: RawMut<'a>) -> Result<Self> {
        resolve_axis(0, whole.ndim())?;
        Ok(RowsMut { left: whole.into_rows(), element: PhantomData })
    }

    fn row(&self, raw: RawMut<'a>) -> ViewMut<'a, T> {
        ViewMut::new(raw)
    }
}

macro_rules! iterators {
    ($($rows:ident of $view:ident),*) => {$(
        impl<'a, T: ElementType> Iterator for $rows<'a, T> {
            type Item = $view<'a, T>;

            fn next(&mut self) -> Option<Self::Item> {
                self.nth(0)
            }

            fn nth(&mut self, skipped: usize) -> Option<Self::Item> {
                self.left.nth(skipped).map(|row| self.row(row))
            }

            fn size_hint(&self) -> (usize, Option<usize>) {
                self.left.size_hint()
            }
        }

        impl<T: ElementType> DoubleEndedIterator for $rows<'_, T> {
            fn next_back(&mut self) -> Option<Self::Item> {
                self.left.next_back().map(|row| self.row(row))
            }
        }

        impl<T: ElementType> ExactSizeIterator for $rows<'_, T> {}
        impl<T: ElementType> FusedIterator for $rows<'_, T> {}

        impl<T: ElementType> fmt::Debug for $rows<'_, T> {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.debug_struct(stringify!($rows)).field("len", &self.len()).finish_non_exhaustive()
            }
        }
    )*};
}
iterators!(Rows of View, RowsMut of ViewMut);
