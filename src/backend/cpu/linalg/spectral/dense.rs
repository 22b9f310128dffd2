//! Temporary vectors and matrices, whose allocation may fail.

use std::ops::{Index, IndexMut, Range};

use faer::linalg::matmul::matmul;
use faer::{Accum, MatMut, MatRef, Par};

use crate::backend::cpu::linalg::field::Field;
use crate::backend::cpu::linalg::stack::{Failure, normalise};
use crate::storage::memory::{CACHE_LINE, try_vec};

/// The first `capacity` items at most, with room for that many.
pub(super) fn list<T>(
    capacity: usize,
    items: impl IntoIterator<Item = T>,
) -> Result<Vec<T>, Failure> {
    let refused = |_| Failure::OutOfMemory(capacity.saturating_mul(size_of::<T>()));
    let mut list = try_vec(capacity).map_err(refused)?;
    list.extend(items.into_iter().take(capacity));
    Ok(list)
}

pub(in crate::backend::cpu::linalg) fn filled<T: Clone>(
    len: usize,
    value: T,
) -> Result<Vec<T>, Failure> {
    list(len, std::iter::repeat_n(value, len))
}

/// A matrix in column-major order.
pub(super) struct Dense<T> {
    elements: Vec<T>,
    start: usize,
    stride: usize,
    pub(super) rows: usize,
    pub(super) columns: usize,
}

impl<T: Field> Dense<T> {
    pub(super) fn zeros(rows: usize, columns: usize) -> Result<Self, Failure> {
        // Long columns start at an odd number of cache lines, so that a row spreads over the cache.
        let line = CACHE_LINE / size_of::<T>();
        let (stride, slack) = if rows < 4 * line {
            (rows.max(1), 0)
        } else {
            ((rows.div_ceil(line) | 1) * line, line)
        };
        let elements = filled(stride * columns + slack, T::of(0.0))?;
        let start = elements.as_ptr().align_offset(CACHE_LINE).min(slack);
        Ok(Dense { elements, start, stride, rows, columns })
    }

    pub(super) fn identity(n: usize) -> Result<Self, Failure> {
        let mut out = Self::zeros(n, n)?;
        (0..n).for_each(|i| out[(i, i)] = T::of(1.0));
        Ok(out)
    }

    pub(super) fn from_fn(
        rows: usize,
        columns: usize,
        element: impl Fn(usize, usize) -> T,
    ) -> Result<Self, Failure> {
        let mut out = Self::zeros(rows, columns)?;
        for j in 0..columns {
            out.column_mut(j).iter_mut().enumerate().for_each(|(i, to)| *to = element(i, j));
        }
        Ok(out)
    }

    pub(super) fn copy_of(source: MatRef<'_, T>) -> Result<Self, Failure> {
        let mut out = Self::zeros(source.nrows(), source.ncols())?;
        out.view_mut().copy_from(source);
        Ok(out)
    }

    pub(super) fn product(
        left: MatRef<'_, impl faer::traits::Conjugate<Canonical = T>>,
        right: MatRef<'_, T>,
        par: Par,
    ) -> Result<Self, Failure> {
        let mut out = Self::zeros(left.nrows(), right.ncols())?;
        matmul(out.view_mut(), Accum::Replace, left, right, T::of(1.0), par);
        Ok(out)
    }

    pub(super) fn map<U: Field>(&self, map: impl Fn(T) -> U) -> Result<Dense<U>, Failure> {
        Dense::from_fn(self.rows, self.columns, |i, j| map(self[(i, j)]))
    }

    pub(super) fn view(&self) -> MatRef<'_, T> {
        let padded = &self.elements[self.start..][..self.stride * self.columns];
        MatRef::from_column_major_slice(padded, self.stride, self.columns).subrows(0, self.rows)
    }

    pub(super) fn view_mut(&mut self) -> MatMut<'_, T> {
        let padded = &mut self.elements[self.start..][..self.stride * self.columns];
        MatMut::from_column_major_slice_mut(padded, self.stride, self.columns)
            .subrows_mut(0, self.rows)
    }

    #[inline(always)]
    pub(super) fn column(&self, j: usize) -> &[T] {
        &self.elements[self.start + j * self.stride..][..self.rows]
    }

    #[inline(always)]
    pub(super) fn column_mut(&mut self, j: usize) -> &mut [T] {
        &mut self.elements[self.start + j * self.stride..][..self.rows]
    }

    /// Each of the `columns`, followed by its padding.
    #[inline(always)]
    pub(super) fn columns_mut(&mut self, columns: Range<usize>) -> impl Iterator<Item = &mut [T]> {
        let all = &mut self.elements[self.start..];
        all[columns.start * self.stride..columns.end * self.stride].chunks_mut(self.stride)
    }

    /// Some `rows` of `N` adjacent columns.
    #[inline(always)]
    pub(super) fn strip<const N: usize>(
        &mut self,
        rows: Range<usize>,
        first: usize,
    ) -> [&mut [T]; N] {
        let mut columns = self.columns_mut(first..first + N);
        std::array::from_fn(|_| &mut columns.next().expect("there are N columns")[rows.clone()])
    }

    /// The greatest of the rough magnitudes.
    pub(super) fn peak(&self) -> f64 {
        peak(&self.elements)
    }

    /// Divides by the power of two that brings the peak near 1, and returns its exponent.
    pub(super) fn normalise(&mut self) -> i32 {
        let peak = self.peak();
        libm::ilogb(normalise(bytemuck::cast_slice_mut(&mut self.elements), peak))
    }
}

pub(super) fn peak<T: Field>(elements: &[T]) -> f64 {
    elements.iter().fold(0.0, |peak, element| element.rough_magnitude().max(peak))
}

impl<T> Index<(usize, usize)> for Dense<T> {
    type Output = T;

    #[inline(always)]
    fn index(&self, (i, j): (usize, usize)) -> &T {
        &self.elements[self.start + j * self.stride + i]
    }
}

impl<T> IndexMut<(usize, usize)> for Dense<T> {
    #[inline(always)]
    fn index_mut(&mut self, (i, j): (usize, usize)) -> &mut T {
        &mut self.elements[self.start + j * self.stride + i]
    }
}

/// A column of a column-major matrix.
#[inline]
pub(super) fn column_of<T>(matrix: MatMut<'_, T>, j: usize) -> &mut [T] {
    matrix.col_mut(j).try_as_col_major_mut().expect("columns are contiguous").as_slice_mut()
}
