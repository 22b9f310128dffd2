//! `x[[i, j]]` and `v[i]`: one element, as a slice gives it.
#![allow(unsafe_code)]

use std::ops::{Index, IndexMut};

use crate::array::{Array, View, ViewMut};
use crate::dtype::Element;
use crate::storage::Raw;

macro_rules! reading {
    ($($type:ty),*) => {$(
        /// The element at a position on each axis. [`get`](Self::get) returns an error instead.
        ///
        /// # Panics
        /// If the index is out of bounds or of another rank, or the elements are on a GPU.
        impl<T: Element, const N: usize> Index<[usize; N]> for $type {
            type Output = T;

            #[inline(always)]
            #[track_caller]
            fn index(&self, index: [usize; N]) -> &T {
                // SAFETY: the elements are of type `T`.
                unsafe { self.raw().element(index) }
            }
        }

        /// An element of a vector.
        impl<T: Element> Index<usize> for $type {
            type Output = T;

            #[inline(always)]
            #[track_caller]
            fn index(&self, position: usize) -> &T {
                &self[[position]]
            }
        }
    )*};
}
reading!(Array<T>, View<'_, T>, ViewMut<'_, T>);

/// The first write copies the elements if they are shared.
///
/// ```
/// let mut pascal = xparray::ones::<i64>([4, 4], ..)?;
/// for i in 1..4 {
///     for j in 1..4 {
///         pascal[[i, j]] = pascal[[i - 1, j]] + pascal[[i, j - 1]];
///     }
/// }
/// assert_eq!(pascal[[3, 3]], 20);
/// # Ok::<(), xparray::Error>(())
/// ```
impl<T: Element, const N: usize> IndexMut<[usize; N]> for Array<T> {
    #[inline(always)]
    #[track_caller]
    fn index_mut(&mut self, index: [usize; N]) -> &mut T {
        // SAFETY: the elements are of type `T`.
        unsafe { self.raw_mut().element_mut(index, Raw::copy_for_writing) }
    }
}

impl<T: Element, const N: usize> IndexMut<[usize; N]> for ViewMut<'_, T> {
    #[inline(always)]
    #[track_caller]
    fn index_mut(&mut self, index: [usize; N]) -> &mut T {
        // SAFETY: the elements are of type `T`.
        unsafe { self.place.raw.element_mut(index) }
    }
}

macro_rules! writing_vectors {
    ($($type:ty),*) => {$(
        impl<T: Element> IndexMut<usize> for $type {
            #[inline(always)]
            #[track_caller]
            fn index_mut(&mut self, position: usize) -> &mut T {
                &mut self[[position]]
            }
        }
    )*};
}
writing_vectors!(Array<T>, ViewMut<'_, T>);
