//! The rows of `ops::linear_algebra`.

// src/ops/linear_algebra/mod.rs
crate::ops::signature::functions! {
    chapter linear_algebra;

    /// The matrix product, over stacks of matrices that broadcast.
    #[work(heavy(largest_size([x1, x2])))]
    fn matmul(x1: Array, x2: Array, /) -> Array { xp::matmul(x1, x2) }

    /// x with its last two axes swapped.
    fn matrix_transpose(x: Array, /) -> View { xp::matrix_transpose(x) }

    /// The dot product along an axis, with x1 conjugated.
    #[work(broadcast_size([x1, x2]))]
    fn vecdot(x1: Array, x2: Array, /, *, axis: i64 = -1) -> Array { xp::vecdot(x1, x2, axis) }
}

// src/ops/linear_algebra/tensor.rs
pub(crate) mod tensor {
    crate::ops::signature::functions! {
        chapter linear_algebra;

        /// Sums products over so many last axes of x1 and first ones of x2, or over two lists of axes.
        #[work(heavy(largest_size([x1, x2])))]
        fn tensordot(x1: Array, x2: Array, /, *, axes: Either<Pair<Ints>, i64> = 2) -> Array {
            match axes {
                Either::First(lists) => xp::tensordot(x1, x2, lists),
                Either::Second(count) => xp::tensordot(x1, x2, count),
            }
        }
    }
}
