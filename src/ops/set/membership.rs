//! Whether elements belong to a set.

use std::ops::RangeFull;

use crate::array::operand::Pair;
use crate::array::{Array, Operand};
use crate::backend;
use crate::dtype::{Class, class};
use crate::error::Result;
use crate::program::operand::{Arg, common_device, common_dtype};
use crate::storage::Raw;

/// The keyword of [`isin`]: `..`, or [`invert`].
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct IsinOptions {
    invert: bool,
}

/// The keyword of [`isin`] that asks which elements are not in the set. NumPy's function of this
/// name is [`bitwise_invert`](fn@crate::bitwise_invert).
///
/// ```
/// use xparray::{self as xp, array};
/// assert_eq!(xp::isin(array![3, 4], 4, xp::invert(true))?, array![true, false]);
/// # Ok::<(), xp::Error>(())
/// ```
pub fn invert(invert: bool) -> IsinOptions {
    IsinOptions { invert }
}

impl From<RangeFull> for IsinOptions {
    fn from(_: RangeFull) -> Self {
        invert(false)
    }
}

/// Whether each element of `x1` equals any element of `x2`; or none, with [`invert`].
///
/// One of the two may be a scalar. NaN equals nothing.
///
/// ```
/// use xparray::{self as xp, array};
///
/// let (x, primes) = (array![1, 2, 3, 4], array![2, 3, 5]);
/// assert_eq!(xp::isin(&x, &primes, ..)?, array![false, true, true, false]);
/// # Ok::<(), xp::Error>(())
/// ```
///
/// # Errors
/// Dtypes with no common one, or a scalar outside the range of an integer dtype.
pub fn isin<A: Operand, B: Operand>(
    x1: A,
    x2: B,
    options: impl Into<IsinOptions>,
) -> Result<Array<bool>>
where
    (A::Kind, B::Kind): Pair<Output: class::RealValued>,
{
    Array::produce("isin", || isin_raw([x1.into_arg(), x2.into_arg()], options.into().invert))
}

fn isin_raw(args: [Arg<'_>; 2], invert: bool) -> Result<Raw> {
    let dtype = common_dtype(&args)?;
    Class::RealValued.require(dtype)?;
    let device = common_device(&args)?;
    let (values, set) = (args[0].cast_on(dtype, device)?, args[1].cast_on(dtype, device)?);
    backend::contains(&set.reshaped(&[set.size()])?, &values, invert)
}

crate::ops::signature::functions! {
    chapter set;

    /// Whether each element of x1 is among those of x2.
    #[work(heavy(largest_size([x1, x2])))]
    fn isin(x1: Operand, x2: Operand, /, *, invert: bool = False) -> Array {
        xp::isin(x1, x2, xp::invert(invert))
    }
}
