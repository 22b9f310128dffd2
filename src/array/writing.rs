//! The methods that lend elements for writing.

use ndarray::{ArrayViewMutD, IxDyn};

use super::arguments::wide;
use super::reading::{contiguous, cut};
use super::{Array, Int, RowsMut, ViewMut, interop};
use crate::dtype::{Element, ElementType};
use crate::error::{Result, named};
use crate::storage::RawMut;

impl<T: ElementType> Array<T> {
    fn exclusive(&mut self) -> Result<RawMut<'_>> {
        self.raw_mut().make_mut()
    }

    fn exclusive_slice(&mut self) -> Result<RawMut<'_>> {
        if !self.raw().is_contiguous() {
            *self.raw_mut() = self.raw().contiguous()?;
        }
        self.exclusive()
    }
}

impl<T: ElementType> ViewMut<'_, T> {
    fn exclusive(&mut self) -> Result<RawMut<'_>> {
        Ok(self.raw_mut())
    }

    fn exclusive_slice(&mut self) -> Result<RawMut<'_>> {
        self.exclusive()
    }
}

macro_rules! writing {
    ($($type:ty),*) => {$(
        /// An [`Array`] first copies its elements if they are shared.
        impl<T: ElementType> $type {
            /// Each part along the first axis, for writing: the rows of a matrix.
            ///
            /// ```
            /// let mut x = xparray::array![[1.0, 3.0], [4.0, 4.0]];
            /// for mut row in x.rows_mut()? {
            ///     row /= row.sum(..)?;
            /// }
            /// assert_eq!(x.to_vec()?, [0.25, 0.75, 0.5, 0.5]);
            /// # Ok::<(), xparray::Error>(())
            /// ```
            ///
            /// # Errors
            /// There must be an axis.
            pub fn rows_mut(&mut self) -> Result<RowsMut<'_, T>> {
                named("rows_mut", || RowsMut::new(self.exclusive()?))
            }

            /// Both parts of [`split_at`](Self::split_at), for writing.
            ///
            /// ```
            /// let mut x = xparray::array![1, 2, 10, 20];
            /// let (mut first, second) = x.split_at_mut(0, 2)?;
            /// first += &second;
            /// assert_eq!(x.to_vec()?, [11, 22, 10, 20]);
            /// # Ok::<(), xparray::Error>(())
            /// ```
            pub fn split_at_mut(
                &mut self,
                axis: impl Int,
                position: impl Int,
            ) -> Result<(ViewMut<'_, T>, ViewMut<'_, T>)> {
                named("split_at_mut", || {
                    let (axis, at) = cut(self.raw(), wide(axis), wide(position))?;
                    Ok(self.exclusive()?.split_at(axis, at).map(ViewMut::new).into())
                })
            }
        }

        /// An [`Array`] first copies its elements if they are shared. They must be on the CPU.
        impl<T: Element> $type {
            /// Replaces each element with what `f` makes of it, in row-major order and on this
            /// thread.
            ///
            /// ```
            /// let mut x = xparray::array![1.0, 2.0];
            /// x.map_inplace(|v| v * 2.0)?;
            /// assert_eq!(x.to_vec()?, [2.0, 4.0]);
            /// # Ok::<(), xparray::Error>(())
            /// ```
            pub fn map_inplace(&mut self, mut f: impl FnMut(T) -> T) -> Result<()> {
                let elements: ArrayViewMutD<T> = named("map_inplace", || interop::lend_mut(self.exclusive()?))?;
                elements.into_iter().for_each(|element| *element = f(*element));
                Ok(())
            }

            /// The elements in row-major order, for writing.
            ///
            /// ```
            /// let mut x = xparray::array![[0, 0], [0, 0]];
            /// x.iter_mut()?.zip(1..).for_each(|(element, count)| *element = count);
            /// assert_eq!(x[[1, 0]], 3);
            /// # Ok::<(), xparray::Error>(())
            /// ```
            pub fn iter_mut(&mut self) -> Result<impl ExactSizeIterator<Item = &mut T>> {
                named("iter_mut", || Ok(interop::lend_mut::<T, IxDyn>(self.exclusive()?)?.into_iter()))
            }

            /// The elements in row-major order, as a slice to write.
            ///
            /// ```
            /// let mut x = xparray::array![[1, 2], [3, 4]];
            /// x.as_slice_mut()?.reverse();
            /// assert_eq!(x[[0, 0]], 4);
            /// # Ok::<(), xparray::Error>(())
            /// ```
            ///
            /// # Errors
            /// Those of a [`ViewMut`] must lie in that order with no gaps. An `Array` moves them.
            pub fn as_slice_mut(&mut self) -> Result<&mut [T]> {
                named("as_slice_mut", || {
                    self.raw().on_host()?;
                    contiguous(self.exclusive_slice()?.into_slice())
                })
            }

            /// Lends the elements to `ndarray` for writing, in any layout.
            ///
            /// ```
            /// let mut x = xparray::array![[1, 2], [3, 4]];
            /// x.as_ndarray_mut()?.swap([0, 0], [1, 1]);
            /// assert_eq!(x[[0, 0]], 4);
            /// # Ok::<(), xparray::Error>(())
            /// ```
            pub fn as_ndarray_mut(&mut self) -> Result<ArrayViewMutD<'_, T>> {
                named("as_ndarray_mut", || interop::lend_mut(self.exclusive()?))
            }
        }
    )*};
}
writing!(Array<T>, ViewMut<'_, T>);
