//! Comparing within a tolerance.

use std::ops::RangeFull;

use super::equality::EqualNan;
use crate as xp;
use crate::array::operand::Operands;
use crate::array::{Array, DynArray, Expr, Operand};
use crate::dtype::{Class, DType};
use crate::error::{Result, bail, named};
use crate::ops::fetching::holds;
use crate::program::operand::{Arg, common_device, common_dtype};

/// The options of [`isclose`] and [`allclose`]. Write `..`, or start with [`rtol`], [`atol`] or [`equal_nan`].
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct IscloseOptions {
    rtol: f64,
    atol: f64,
    equal_nan: bool,
}

impl From<RangeFull> for IscloseOptions {
    fn from(_: RangeFull) -> Self {
        IscloseOptions { rtol: 1e-5, atol: 1e-8, equal_nan: false }
    }
}

impl From<EqualNan> for IscloseOptions {
    fn from(EqualNan(equal_nan): EqualNan) -> Self {
        IscloseOptions::from(..).equal_nan(equal_nan)
    }
}

/// The difference allowed, as a share of the second operand's magnitude: by default 1e-5.
///
/// ```
/// # use xparray::{self as xp, array, extra::{self, isclose}};
/// assert!(isclose(array![99], 100, extra::rtol(0.02))?.item()?);
/// # Ok::<(), xp::Error>(())
/// ```
pub fn rtol(rtol: f64) -> IscloseOptions {
    IscloseOptions::from(..).rtol(rtol)
}

/// The difference allowed on top of the relative one: by default 1e-8.
///
/// ```
/// # use xparray::{self as xp, array, extra::{self, isclose}};
/// assert!(!isclose(array![1e-9], 0.0, extra::atol(0.0))?.item()?);
/// # Ok::<(), xp::Error>(())
/// ```
pub fn atol(atol: f64) -> IscloseOptions {
    IscloseOptions::from(..).atol(atol)
}

/// Whether NaN is close to NaN, or equal to it. By default it is not.
///
/// ```
/// # use xparray::{self as xp, array, extra::{self, isclose}};
/// assert!(isclose(array![xp::NAN], xp::NAN, extra::equal_nan(true))?.item()?);
/// # Ok::<(), xp::Error>(())
/// ```
pub fn equal_nan(equal_nan: bool) -> EqualNan {
    EqualNan(equal_nan)
}

impl EqualNan {
    /// Adds the keyword [`rtol`].
    ///
    /// ```
    /// # use xparray::{self as xp, array};
    /// assert!(xp::allclose(array![99], 100, xp::equal_nan(true).rtol(0.02))?);
    /// # Ok::<(), xp::Error>(())
    /// ```
    pub fn rtol(self, rtol: f64) -> IscloseOptions {
        IscloseOptions::from(self).rtol(rtol)
    }

    /// Adds the keyword [`atol`].
    ///
    /// ```
    /// # use xparray::{self as xp, array};
    /// assert!(xp::allclose(array![99], 100, xp::equal_nan(true).atol(1.0))?);
    /// # Ok::<(), xp::Error>(())
    /// ```
    pub fn atol(self, atol: f64) -> IscloseOptions {
        IscloseOptions::from(self).atol(atol)
    }
}

impl IscloseOptions {
    /// Adds the keyword [`rtol`].
    ///
    /// ```
    /// # use xparray::{self as xp, array, extra::{self, isclose}};
    /// assert!(isclose(array![98], 100, extra::atol(1.0).rtol(0.015))?.item()?);
    /// # Ok::<(), xp::Error>(())
    /// ```
    pub fn rtol(self, rtol: f64) -> Self {
        IscloseOptions { rtol, ..self }
    }

    /// Adds the keyword [`atol`].
    ///
    /// ```
    /// # use xparray::{self as xp, array, extra::{self, isclose}};
    /// assert!(isclose(array![98], 100, extra::rtol(0.0).atol(2.0))?.item()?);
    /// # Ok::<(), xp::Error>(())
    /// ```
    pub fn atol(self, atol: f64) -> Self {
        IscloseOptions { atol, ..self }
    }

    /// Adds the keyword [`equal_nan`].
    ///
    /// ```
    /// # use xparray::{self as xp, array, extra::{self, isclose}};
    /// assert!(isclose(array![xp::NAN], xp::NAN, extra::rtol(0.0).equal_nan(true))?.item()?);
    /// # Ok::<(), xp::Error>(())
    /// ```
    pub fn equal_nan(self, equal_nan: bool) -> Self {
        IscloseOptions { equal_nan, ..self }
    }
}

/// Whether `|x1 - x2| <= atol + rtol * |x2|`. An infinity is close only to itself.
///
/// ```
/// # use xparray::{self as xp, array};
/// assert_eq!(xp::extra::isclose(array![0.1 + 0.2, 0.31], 0.3, ..)?, array![true, false]);
/// # Ok::<(), xp::Error>(())
/// ```
///
/// # Errors
/// The operands must promote and broadcast, and no tolerance may be negative or NaN.
pub fn isclose<A: Operand, B: Operand>(
    x1: A,
    x2: B,
    options: impl Into<IscloseOptions>,
) -> Result<Array<bool>>
where
    (A, B): Operands,
{
    named("isclose", || compare(&[x1.into_arg(), x2.into_arg()], options.into())?.eval())
}

/// Whether [`isclose`] holds for all the elements, in one pass.
///
/// ```
/// # use xparray::{self as xp, array};
/// assert!(xp::allclose(array![0.1 + 0.2, 0.3], 0.3, ..)?);
/// assert!(!xp::allclose(array![0.1 + 0.2, 0.3], 0.3, xp::rtol(0.0).atol(0.0))?);
/// # Ok::<(), xp::Error>(())
/// ```
///
/// # Errors
/// As for [`isclose`].
pub fn allclose<A: Operand, B: Operand>(
    a: A,
    b: B,
    options: impl Into<IscloseOptions>,
) -> Result<bool>
where
    (A, B): Operands,
{
    named("allclose", || holds(compare(&[a.into_arg(), b.into_arg()], options.into())?))
}

fn compare(
    args: &[Arg<'_>; 2],
    IscloseOptions { rtol, atol, equal_nan }: IscloseOptions,
) -> Result<Expr<bool>> {
    if !(rtol >= 0.0 && atol >= 0.0) {
        bail!(Value, "rtol {rtol:?} and atol {atol:?} must both be 0 or more");
    }
    let common = match args {
        [Arg::Scalar(a), Arg::Scalar(b)] => {
            DType::Float64.promote_scalar(*a)?.promote_scalar(*b)?
        }
        _ => common_dtype(args)?,
    };
    let device = common_device(args)?;
    let operand =
        |place: usize, dtype| DynArray::adopt(args[place].cast_on(common, device)?.cast(dtype)?);
    if !Class::Floating.contains(common) {
        let (a, b) = (operand(0, common.sum())?, operand(1, common.sum())?);
        // The difference may wrap as a signed number, but is right as an unsigned one.
        let gap = (xp::maximum(a.lazy(), &b) - xp::minimum(a.lazy(), &b)).astype::<u64>();
        let allowed = xp::abs(b.lazy().astype::<f64>()) * rtol + atol;
        return Ok(xp::equal(&gap, 0) | xp::less_equal(gap.astype::<f64>(), allowed));
    }
    let working = common.promote(DType::Float32)?;
    let (a, b) = (operand(0, working)?.lazy(), operand(1, working)?.lazy());
    let within = xp::less_equal(xp::abs(&a - &b), xp::abs(&b) * rtol + atol);
    let close = xp::equal(&a, &b) | (within & xp::isfinite(&a) & xp::isfinite(&b));
    Ok(if equal_nan { close | (xp::isnan(a) & xp::isnan(b)) } else { close })
}

crate::ops::signature::functions! {
    chapter extra;

    /// Whether abs(a - b) <= atol + rtol * abs(b), for each element. An infinity is close only to
    /// itself, and NaN to NaN only with equal_nan.
    fn extra.isclose(
        a: Operand, b: Operand, rtol: f64 = 1e-05, atol: f64 = 1e-08, equal_nan: bool = False,
    ) -> Array {
        xp::isclose(a, b, xp::rtol(rtol).atol(atol).equal_nan(equal_nan))
    }

    /// Whether abs(a - b) <= atol + rtol * abs(b) for all the elements, as in isclose.
    fn extra.allclose(
        a: Operand, b: Operand, rtol: f64 = 1e-05, atol: f64 = 1e-08, equal_nan: bool = False,
    ) -> Bool {
        xp::allclose(a, b, xp::rtol(rtol).atol(atol).equal_nan(equal_nan))
    }
}
