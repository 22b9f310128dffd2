//! `clip` and `where_`, whose three operands do not all promote alike.

use std::ops::RangeFull;

use half::{bf16, f16};
use num_complex::Complex;

use crate::array::Operand;
use crate::array::operand::{Arr, Eager, Either, Mode, Pair, Returned, Weak};
use crate::dtype::promote::WithScalar;
use crate::dtype::{Class, DType, Element, ElementType, Promote, Scalar, Sealed, class};
use crate::math;
use crate::ops::ArrayLike;
use crate::program::graph::Lazy;
use crate::program::kernel::{Call, Filled, Kernel};
use crate::program::operand::Arg;
use crate::program::operator::{Arm, Operator, ResultRule, Text};

pub(crate) static CLIP: Operator =
    crate::__operator_definition!(clip(x, min, max): RealValued -> Same {
        integers => |x, low, high| x.min(high).max(low),
        floats => |x, low, high| {
            let capped = if (high < x) | high.is_nan() { high } else { x };
            if (low > capped) | low.is_nan() { low } else { capped }
        },
        integers | floats => cuda |x, low, high| "{
            T capped = high < x || high != high ? high : x;
            return low > capped || low != low ? low : capped;
        }",
    })
    .keeping_first_dtype();

/// A limit for [`clip`] on an array of `T`: a scalar, an array, `..` for none, or an `Option` of these.
#[diagnostic::on_unimplemented(message = "`{Self}` is not a limit for an array of `{T}`")]
pub trait Limit<T> {
    /// Whether the limit is an expression.
    type Mode: Mode;
    #[doc(hidden)]
    fn into_limit<'a>(self) -> Option<Arg<'a>>
    where
        Self: 'a;
}

impl<T, A: Operand> Limit<T> for A
where
    (Arr<T>, A::Kind): Pair,
{
    type Mode = A::Mode;
    fn into_limit<'a>(self) -> Option<Arg<'a>>
    where
        Self: 'a,
    {
        Some(self.into_arg())
    }
}

impl<T, L: Limit<T>> Limit<T> for Option<L> {
    type Mode = L::Mode;
    fn into_limit<'a>(self) -> Option<Arg<'a>>
    where
        Self: 'a,
    {
        self?.into_limit()
    }
}

impl<T> Limit<T> for RangeFull {
    type Mode = Eager;
    fn into_limit<'a>(self) -> Option<Arg<'a>> {
        None
    }
}

/// `x` held between `min` and `max`, in its own dtype; NaN if any of the three is.
///
/// Write `..` for a side with no limit. Where `min` is above `max`, the result is `min`.
///
/// ```
/// # use xparray::{self as xp, array};
/// assert_eq!(xp::clip(array![-5, 0, 5], -1, 1)?, array![-1, 0, 1]);
/// assert_eq!(xp::clip(array![-5, 0, 5], 0, ..)?, array![0, 0, 5]);
/// # Ok::<(), xp::Error>(())
/// ```
#[allow(clippy::type_complexity)]
pub fn clip<T: class::RealValued, X: ArrayLike<T>, Min: Limit<T>, Max: Limit<T>>(
    x: X,
    min: Min,
    max: Max,
) -> <Either<X::Mode, Either<Min::Mode, Max::Mode>> as Mode>::Fn<T> {
    let mut args = with_open_limits(x.into_arg(), min.into_limit(), max.into_limit());
    <Either<X::Mode, Either<Min::Mode, Max::Mode>>>::call(&CLIP, &mut args)
}

pub(crate) fn with_open_limits<'a>(
    x: Arg<'a>,
    min: Option<Arg<'a>>,
    max: Option<Arg<'a>>,
) -> [Arg<'a>; 3] {
    let (least, greatest) = match x.describe().ok().flatten().map(|(dtype, _)| dtype) {
        Some(dtype) if let Some((least, greatest)) = dtype.integer_range() => {
            (least.into(), greatest.into())
        }
        Some(DType::Bool) => (false.into(), true.into()),
        _ => (Scalar::Real(f64::NEG_INFINITY), Scalar::Real(f64::INFINITY)),
    };
    [x, min.unwrap_or(Arg::Scalar(least)), max.unwrap_or(Arg::Scalar(greatest))]
}

macro_rules! selections {
    ($($type:ty),*) => {
        &[&[&[$(
            Arm::Host(Kernel { weight: 1, ..Kernel::blocks::<$type>(select::<$type>) }),
            Arm::text::<$type>(&Text { parameters: &["condition", "a", "b"], body: "condition ? a : b" }),
        )*]]]
    };
}

pub(crate) static WHERE: Operator = Operator::new(
    "where",
    &["condition", "x1", "x2"],
    Class::Any,
    ResultRule::Same,
    selections![
        bool,
        i8,
        i16,
        i32,
        i64,
        u8,
        u16,
        u32,
        u64,
        f16,
        bf16,
        f32,
        f64,
        Complex<f32>,
        Complex<f64>
    ],
)
.with_condition();

fn select<T: Element>(call: Call<'_>) -> Filled<'_> {
    let (isa, conditions, choices) = (call.isa(), call.slice(0), [call.slice(1), call.slice(2)]);
    math::select::<T>(isa, conditions, choices, call.into_out());
    Filled::BY_KERNEL
}

/// The kinds of the two choices of [`where_`], which unlike a [`Pair`] may both be scalars.
#[diagnostic::on_unimplemented(
    message = "these two choices have no common dtype",
    note = "two scalars must have the same element type, as `1.0` and `0.0` do"
)]
pub trait Choices: Sealed {
    /// The element type of the result.
    type Output: ElementType;
}

impl<T: Promote<U>, U> Choices for (Arr<T>, Arr<U>) {
    type Output = T::Output;
}

impl<T: WithScalar<S>, S> Choices for (Arr<T>, Weak<S>) {
    type Output = T::Output;
}

impl<T: WithScalar<S>, S> Choices for (Weak<S>, Arr<T>) {
    type Output = T::Output;
}

impl<S: ElementType> Choices for (Weak<S>, Weak<S>) {
    type Output = S;
}

/// `x1` where the condition is true, and `x2` elsewhere: the standard's `where`.
///
/// All three broadcast. `x1` and `x2` may be scalars; if both are, their type is the result's.
///
/// ```
/// # use xparray::{self as xp, array};
/// let x = array![-2.0, 3.0];
/// assert_eq!(xp::where_(xp::less(&x, 0)?, 0.0, &x)?, array![0.0, 3.0]);
/// assert_eq!(xp::where_(x.less(0)?, -1i8, 1)?, array![-1, 1]);
/// # Ok::<(), xp::Error>(())
/// ```
#[allow(clippy::type_complexity)]
#[doc(alias = "where")]
pub fn where_<M: class::Bool, C: ArrayLike<M>, A: Operand, B: Operand>(
    condition: C,
    x1: A,
    x2: B,
) -> Returned<Either<C::Mode, Either<A::Mode, B::Mode>>, <(A::Kind, B::Kind) as Choices>::Output>
where
    (A::Kind, B::Kind): Choices,
{
    let mut args = [condition.into_arg(), x1.into_arg(), x2.into_arg()];
    settle_scalars(&mut args, <(A::Kind, B::Kind) as Choices>::Output::STATIC_DTYPE);
    <Either<C::Mode, Either<A::Mode, B::Mode>>>::call(&WHERE, &mut args)
}

/// Left to themselves, two scalars would take a default dtype.
fn settle_scalars(args: &mut [Arg<'_>; 3], dtype: Option<DType>) {
    if let ([condition, first @ Arg::Scalar(_), Arg::Scalar(_)], Some(dtype)) = (args, dtype) {
        let typed = first.cast_on(dtype, condition.device().unwrap_or_default());
        *first = typed.map_or_else(|error| Arg::Lazy(Lazy(Err(error))), Arg::Owned);
    }
}

crate::ops::signature::functions! {
    chapter elementwise;

    /// Limits each element of x to the range from min to max.
    fn clip(x: Leading, /, min: Option<Operand> = None, max: Option<Operand> = None) -> Array {
        xp::clip(x, min, max)
    }

    chapter searching;

    /// Takes x1 where the condition is true, and x2 elsewhere.
    fn where(condition: Condition, x1: Operand, x2: Operand, /) -> Array {
        xp::where_(condition, x1, x2)
    }
}
