//! The product of a matrix and its own transpose, of which half is enough.

use std::ops::Range;

use crate::backend::cpu::threads;
use crate::storage::Raw;
use crate::storage::matrices::transposed;

/// A shorter sum takes no longer than copying its result.
const SHALLOWEST: usize = 64;

pub(super) fn is_symmetric(a: &Raw, b: &Raw) -> bool {
    a.as_ptr() == b.as_ptr() && a.is_same_view(&transposed(b.clone()))
}

/// Strips of columns that cover the upper triangle, counted from the right.
#[derive(Clone, Copy)]
pub(super) struct Strips {
    n: usize,
    width: usize,
    pub(super) count: usize,
}

impl Strips {
    /// `None` if they would save no time.
    pub(super) fn new(n: usize, k: usize, cost: usize) -> Option<Strips> {
        let width = (n / 16).next_multiple_of(32).clamp(32, 128);
        // The last is over 64 wide, since `gemm` adds up smaller blocks in another order.
        let count = n.checked_sub(65)? / width + 1;
        (k >= SHALLOWEST && count >= 2 * threads::count(cost)).then_some(Strips { n, width, count })
    }

    /// A strip's rows and columns.
    pub(super) fn block(self, strip: usize) -> [Range<usize>; 2] {
        let end = self.n - strip * self.width;
        [0..end, if strip + 1 == self.count { 0 } else { end - self.width }..end]
    }
}

/// Copies the upper triangle of each `n` by `n` matrix to the lower.
pub(super) fn mirror<T: Copy>(matrices: &mut [T], n: usize) {
    /// So many rows, read down their columns, stay in the first cache.
    const BAND: usize = 8;
    for matrix in matrices.chunks_exact_mut(n * n) {
        for top in (0..n).step_by(BAND) {
            let (band, below) = matrix[top * n..].split_at_mut(BAND.min(n - top) * n);
            for i in 1..band.len() / n {
                (0..i).for_each(|j| band[i * n + top + j] = band[j * n + top + i]);
            }
            for (row, i) in below.chunks_exact_mut(n).zip(top + BAND..) {
                for (j, element) in row[top..top + BAND].iter_mut().enumerate() {
                    *element = band[j * n + i];
                }
            }
        }
    }
}
