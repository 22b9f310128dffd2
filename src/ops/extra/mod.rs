//! What real programs need beyond the standard.

// Only `dynamic` looks these operators up by name.
#[cfg_attr(not(feature = "dynamic"), allow(dead_code))]
pub(crate) mod activations;
mod along;
mod bits;
mod closeness;
mod composing;
mod einsum;
mod equality;
mod log_sum;
mod missing;
mod order;
mod shapes;
pub(crate) mod statistics;
mod windows;

pub use activations::{erf, softmax};
pub use along::{apply_along_axis, reduce_with};
pub use bits::{BitOrder, PackbitsOptions, UnpackbitsOptions, count, packbits, unpackbits};
pub use closeness::{IscloseOptions, allclose, atol, equal_nan, isclose, rtol};
pub use einsum::einsum;
pub use equality::{EqualNan, array_equal};
pub use log_sum::logsumexp;
pub use missing::{extremes::*, moments::*, replace::*};
pub use order::{lexsort::*, method::*, partition::*, quantile::*, top_k::*};
pub use shapes::*;
pub use statistics::*;
pub use windows::sliding_window_view;

pub use super::indexing::scatter::{Combine, put, scatter};

crate::operator! {
    /// The number of 1 bits in the absolute value, in the dtype of `x`.
    ///
    /// To count the bits of a negative number as it is stored, [`bitcast`](crate::Array::bitcast)
    /// it to an unsigned type first.
    ///
    /// ```
    /// # use xparray::{self as xp, array};
    /// assert_eq!(xp::extra::bitwise_count(array![0b1011, -1])?, array![3, 1]);
    /// # Ok::<(), xp::Error>(())
    /// ```
    pub fn bitwise_count(x): Integer -> Same {
        signed => |x| x.unsigned_abs().count_ones() as T,
        unsigned => |x| x.count_ones() as T,
        signed => cuda |x| "__popcll(x < 0 ? negated(x) : wrapping(x))",
        unsigned => cuda |x| "__popcll(x)",
    }
}

crate::ops::signature::functions! {
    chapter extra;

    /// The number of 1 bits in the absolute value of each element, in the dtype of x.
    fn extra.bitwise_count(x: Operand, /) -> Array { xp::extra::bitwise_count(x) }
}

super::signature::gather_rows! {
    self,
    activations,
    bits,
    closeness,
    einsum,
    equality,
    log_sum,
    missing::extremes,
    missing::moments,
    missing::replace,
    order::lexsort,
    order::partition,
    order::quantile,
    order::top_k,
    shapes::blocks,
    shapes::padding,
    shapes::splitting,
    statistics::averages,
    statistics::convolution,
    statistics::covariance,
    statistics::gradients,
    statistics::histograms,
    statistics::interpolation,
    statistics::tallies,
    windows,
}
