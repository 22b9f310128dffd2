//! Functions as methods of their first argument, so that calls chain.

mod functions;
mod operators;

use self::functions::function_methods;
use self::operators::operator_methods;
use crate::array::lent::Receiver;
use crate::array::operand::{Arr, Eager, Either, Fused, Pair, Returned, Rule};
use crate::array::{Array, Expr, Operand, Readable, View, ViewMut};
use crate::class::{Floating, Integer, Numeric, RealFloating, RealValued};
use crate::ops::elementwise::choice::Limit;
use crate::ops::elementwise::{arithmetic, bitwise, comparison, exponential, parts, trigonometric};
use crate::ops::extra::activations;
use crate::ops::extra::statistics::averages::AverageType;
use crate::ops::manipulation::repeat::Repeats;
use crate::ops::statistical::options::SumType;
use crate::*;

/// Any [`Operand`] with elements of type `T`: an array, a view or an expression, owned or borrowed.
///
/// Generic code has the methods of [`Array`] that only read, here and in [`Readable`]. They run at
/// once, even on an expression.
///
/// ```
/// use xparray::{self as xp, Array, ArrayLike, View, array};
///
/// fn spread(x: impl ArrayLike<f64>) -> xp::Result<Array<f64>> {
///     Ok((x.max(0)? - x.min(0)?) / x.shape()[0])
/// }
/// assert_eq!(spread(array![1.0, 5.0])?.item()?, 2.0);
/// assert_eq!(spread(View::from_slice(2, &[1.0, 5.0])?)?.item()?, 2.0);
/// assert_eq!(spread(array![1.0, 5.0].lazy() * 2)?.item()?, 4.0);
/// # Ok::<(), xp::Error>(())
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not an array",
    note = "functions and methods return `Result`: is a `?` missing?",
    note = "make an array with `array![..]`, `Array::from` or `View::from_slice`"
)]
pub trait ArrayLike<T>: Operand<Kind = Arr<T>> + Readable<T> {
    operator_methods!([] Eager, Receiver::of);
    function_methods!([]);
}

#[diagnostic::do_not_recommend]
impl<T, A: Operand<Kind = Arr<T>>> ArrayLike<T> for A {}

// The types have them too, so that callers need no import.
macro_rules! inherent {
    ($($type:ty: $mode:ty, $receiver:expr;)*) => {$(
        /// Elementwise functions, as methods.
        impl<T: ElementType> $type {
            operator_methods!([pub] $mode, $receiver);
        }

        /// Other functions, as methods.
        impl<T: ElementType> $type {
            function_methods!([pub]);
        }
    )*};
}

inherent! {
    Array<T>: Eager, Receiver::of;
    View<'_, T>: Eager, Receiver::of;
    ViewMut<'_, T>: Eager, Receiver::of;
    Expr<T>: Fused, std::convert::identity;
}
