//! Rotations of two rows or columns.

use std::ops::Range;

use faer::MatMut;

use super::dense::{Dense, column_of};
use crate::backend::cpu::linalg::field::Field;
use crate::simd::Isa;

/// The unitary matrix whose first column is `(c, s)`, and whose determinant is 1.
#[derive(Clone, Copy)]
pub(super) struct Rotation<T> {
    pub(super) c: T,
    pub(super) s: T,
}

impl<T: Field> Rotation<T> {
    /// The rotation whose first column points along `(f, g)`, and the length of that.
    #[inline(always)]
    pub(super) fn along(f: T, g: T) -> (Self, f64) {
        let squares = f.squared_magnitude() + g.squared_magnitude();
        if !(1e-290..1e290).contains(&squares) {
            return Self::along_extreme(f, g);
        }
        let length = squares.sqrt();
        (Rotation { c: f.divided_by(length), s: g.divided_by(length) }, length)
    }

    #[cold]
    fn along_extreme(f: T, g: T) -> (Self, f64) {
        let scale = f.rough_magnitude().max(g.rough_magnitude());
        if scale == 0.0 {
            return (Rotation { c: T::of(1.0), s: T::of(0.0) }, 0.0);
        }
        let (f, g) = (f.divided_by(scale), g.divided_by(scale));
        let length = (f.squared_magnitude() + g.squared_magnitude()).sqrt();
        (Rotation { c: f.divided_by(length), s: g.divided_by(length) }, length * scale)
    }

    /// The row `(x, y)` times the rotation.
    #[inline(always)]
    pub(super) fn turn(self, x: T, y: T) -> (T, T) {
        (self.c * x + self.s * y, self.c.conjugate() * y - self.s.conjugate() * x)
    }

    /// Turns a column as the rotation's adjoint does from the left.
    #[inline(always)]
    pub(super) fn conjugate(self) -> Self {
        Rotation { c: self.c.conjugate(), s: self.s.conjugate() }
    }

    pub(super) fn turn_all(self, [x, y]: [&mut [T]; 2]) {
        Isa::current().run(
            #[inline(always)]
            |_| x.iter_mut().zip(y).for_each(|(x, y)| (*x, *y) = self.turn(*x, *y)),
        );
    }

    /// Multiplies columns `i` and `j` by the rotation. A matrix with no rows stands for vectors that
    /// are not wanted.
    #[inline(always)]
    pub(super) fn turn_columns(self, matrix: MatMut<'_, T>, i: usize, j: usize) {
        if matrix.nrows() > 0 {
            let (x, y) = matrix.two_cols_mut(i, j);
            self.turn_all([column_of(x.as_mat_mut(), 0), column_of(y.as_mat_mut(), 0)]);
        }
    }

    /// Multiplies some `rows` of columns `k` and `k + 1` by the rotation.
    pub(super) fn apply_right(self, matrix: &mut Dense<T>, rows: Range<usize>, k: usize) {
        if !rows.is_empty() {
            self.turn_all(matrix.strip(rows, k));
        }
    }

    /// Multiplies some `columns` of rows `k` and `k + 1` by the rotation's adjoint.
    pub(super) fn apply_left(self, matrix: &mut Dense<T>, k: usize, columns: Range<usize>) {
        for column in matrix.columns_mut(columns) {
            (column[k], column[k + 1]) = self.conjugate().turn(column[k], column[k + 1]);
        }
    }
}
