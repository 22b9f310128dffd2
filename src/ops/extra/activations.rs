//! The functions that the layers of a model end in.

use crate::array::{Array, DynArray, raw_of};
use crate::dtype::{Class, DType, ElementType};
use crate::error::{Result, bail};
use crate::math::real;
use crate::ops::ArrayLike;
use crate::ops::declare::builtins;
use crate::storage::Raw;
use crate::{self as xp, Axes, ReduceOptions};

builtins! {
    /// The error function: `2 / √π` times the integral of `exp(-t²)` from 0 to `x`, within 1 ULP.
    ///
    /// ```
    /// # use xparray::{self as xp, array};
    /// let x = array![-1.0f64, 0.0, 1.0].lazy();
    /// let gelu = (&x * 0.5 * (xp::erf(&x / 2f64.sqrt()) + 1.0)).eval()?;
    /// approx::assert_relative_eq!(gelu, array![-0.1587, 0.0, 0.8413], epsilon = 1e-4);
    /// # Ok::<(), xp::Error>(())
    /// ```
    pub fn erf(x): RealFloating -> Same {
        floats => slices |isa, [x], out| real::erf(isa, x, out),
        floats => cuda |x| "real_erf(x)",
    }
}

/// `exp(x) / sum(exp(x))` along some axes, by default all, with no overflow on the way.
///
/// Negative infinity masks an element, whose share is then 0. A lane that holds NaN or positive
/// infinity, or is all masked, gives NaN throughout. Integers and `bool` give `f64`.
///
/// ```
/// # use xparray::{self as xp, array};
/// let scores = array![[1000.0, 1000.0], [0.0, -xp::INF]];
/// assert_eq!(xp::softmax(&scores, -1)?, array![[0.5, 0.5], [1.0, 0.0]]);
/// # Ok::<(), xp::Error>(())
/// ```
///
/// # Errors
/// The axes must exist and be distinct, and the elements must not be complex.
pub fn softmax<T: ElementType>(x: impl ArrayLike<T>, axis: impl Axes) -> Result<Array<T::Inexact>> {
    Array::produce("softmax", || shares(raw_of(x)?, xp::axis(axis).keepdims(true)))
}

fn shares(x: Raw, along: ReduceOptions) -> Result<Raw> {
    let dtype = x.dtype().inexact();
    if Class::ComplexFloating.contains(dtype) {
        bail!(DType, "takes real numbers, not {dtype}");
    }
    along.resolve(x.shape())?;
    if x.size() == 0 {
        return x.copy_as(dtype);
    }
    let terms = if Class::Integer.contains(x.dtype()) {
        // Large integers would lose their differences as floats. Those may wrap as signed numbers,
        // but are right as unsigned ones.
        let x = DynArray::adopt(x.cast(x.dtype().sum())?)?;
        let gaps = (xp::max(&x, along.clone())? - x.lazy()).astype::<u64>();
        xp::exp(-gaps.astype::<f64>()).eval()?.into_dyn()
    } else {
        let x = DynArray::adopt(x.cast(dtype.promote(DType::Float32)?)?)?;
        xp::exp(x.lazy() - xp::max(&x, along.clone())?).eval()?
    };
    let total = xp::sum(&terms, along)?;
    xp::divide(terms, total)?.into_raw().cast(dtype)
}

crate::ops::signature::functions! {
    chapter extra;

    /// The error function of each element, within 1 ULP.
    fn extra.erf(x: Operand, /) -> Array { xp::erf(x) }

    /// exp(x) / sum(exp(x)) along an axis or a tuple of them, by default all, without overflow.
    /// An element of -inf gets 0. A lane with NaN or +inf, or with only -inf, is NaN throughout.
    fn extra.softmax(x: Array, axis: Axes = None) -> Array { xp::softmax(x, axis) }
}
