//! Views of a matrix product's operands that serve every back end.

use crate::error::Result;
use crate::storage::matrices::{last_two, stacked, transposed};
use crate::storage::{Dims, Raw, Strides};

/// A long sum with few results is cut into pieces of this length, which are added afterwards. That
/// bounds its rounding error, and gives threads something to share.
pub(super) const PIECE: usize = 8192;

/// Whether the sums of `(m, k)` times `(k, n)` are cut into pieces.
pub(super) fn is_cut(m: usize, k: usize, n: usize) -> bool {
    k >= 2 * PIECE && m.min(n) <= 64
}

/// Drops batch axes of length 1, and turns a stack times one matrix into one tall product.
pub(super) fn simplified(mut a: Raw, mut b: Raw, may_swap: bool) -> Result<(Raw, Raw)> {
    for axis in (0..a.ndim() - 2).rev() {
        if a.shape()[axis] == 1 {
            (a, b) = (a.indexed(axis, 0), b.indexed(axis, 0));
        }
    }
    while let Some(axis) = a.ndim().checked_sub(3) {
        let ([m, k], [_, n]) = (last_two(a.shape()), last_two(b.shape()));
        if may_swap && m * n == 1 && a.strides()[axis] == 0 && b.strides()[axis] != 0 {
            (a, b) = (transposed(b), transposed(a));
        }
        let taller = stacked(&a.shape()[..axis], &[a.shape()[axis] * m, k]);
        match a.reshaped_view(&taller)? {
            Some(taller) if b.strides()[axis] == 0 => (a, b) = (taller, b.indexed(axis, 0)),
            _ => break,
        }
    }
    Ok((a, b))
}

/// The pieces of `axis`, along a new first axis.
pub(super) fn whole_pieces(x: &Raw, axis: usize) -> Result<Raw> {
    let (mut shape, mut strides) = (Dims::from_slice(x.shape()), Strides::from_slice(x.strides()));
    shape[axis] = PIECE;
    shape.insert(0, x.shape()[axis] / PIECE);
    strides.insert(0, x.strides()[axis] * PIECE as isize);
    x.clone().restrided(0, &shape, &strides)
}
