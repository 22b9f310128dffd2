//! An array as a stack of matrices, which its last two axes hold.

use super::{Dims, Raw};

/// The lengths, or the strides, of the matrices in a stack.
pub(crate) fn last_two<T: Copy>(items: &[T]) -> [T; 2] {
    *items.last_chunk().expect("a stack of matrices has two axes or more")
}

/// The shape of a stack, without that of its matrices.
pub(crate) fn batch_of(x: &Raw) -> &[usize] {
    &x.shape()[..x.ndim() - 2]
}

pub(crate) fn stacked(batch: &[usize], each: &[usize]) -> Dims {
    batch.iter().chain(each).copied().collect()
}

pub(crate) fn transposed(x: Raw) -> Raw {
    let ndim = x.ndim();
    x.swapped(ndim - 2, ndim - 1)
}
