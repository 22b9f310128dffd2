//! Choosing the kernel for a product. Every path asks here, so all give the same bits.

use super::kernels::Method;
use crate::dtype::{Class, DType};
use crate::storage::Raw;
use crate::storage::matrices::last_two;

/// An `m` by `k` matrix times a `k` by `n` matrix, with the strides of each.
#[derive(Clone, Copy)]
pub(super) struct Form {
    pub(super) m: usize,
    pub(super) k: usize,
    pub(super) n: usize,
    pub(super) a: [isize; 2],
    pub(super) b: [isize; 2],
}

impl Form {
    pub(super) fn of(a: &Raw, b: &Raw) -> Form {
        let ([m, k], [_, n]) = (last_two(a.shape()), last_two(b.shape()));
        Form { m, k, n, a: last_two(a.strides()), b: last_two(b.strides()) }
    }

    #[inline]
    pub(super) fn transposed(self) -> Form {
        let Form { m, k, n, a, b } = self;
        Form { m: n, k, n: m, a: [b[1], b[0]], b: [a[1], a[0]] }
    }

    /// Whether the rows of `a` are contiguous, and whether the columns of `b` are.
    #[inline]
    pub(super) fn has_contiguous_terms(self) -> [bool; 2] {
        [self.a[1], self.b[0]].map(|stride| self.k == 1 || stride == 1)
    }

    /// A column and its transpose are the same in memory, so the operands may change places.
    #[inline]
    pub(super) fn is_better_transposed(self) -> bool {
        let Form { m, k, n, a, b } = self;
        n == 1 && m > 1 && (k == 1 || a[1] != 1 && a[0] == 1)
            || m == 1 && n > 1 && k > 1 && b[1] != 1 && b[0] == 1
    }

    #[inline]
    pub(super) fn method(self, dtype: DType) -> Method {
        let Form { m, k, n, .. } = self;
        let stays_in_cache = k * n <= if dtype == dtype.real() { 32 * 32 } else { 12 * 12 };
        if m > 1 && n > 1 && !stays_in_cache && Class::Floating.contains(dtype) {
            return Method::Gemm;
        }
        // Copying a vector is cheap beside its product with a matrix.
        let [rows, columns] = self.has_contiguous_terms();
        let suits = (rows || m == 1 && n > 1) && (columns || n == 1 && m > 1);
        // Short rows do not repay the sum across a vector, least of all where four fill a tile.
        let is_long = k >= if m < 4 { 16 } else { 64 };
        if suits && (n == 1 || is_long && m.min(n) < 4) {
            Method::Dots { conjugates: false }
        } else if m < 4 && n > 64 {
            Method::ScaledRows
        } else {
            Method::Tiles
        }
    }
}
