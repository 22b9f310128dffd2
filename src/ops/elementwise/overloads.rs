//! Rust's operators, each the same as one of the standard's functions.

use std::ops;

use num_complex::Complex;

use super::arithmetic::{add, divide, multiply, negative, remainder, subtract};
use super::bitwise::{
    bitwise_and, bitwise_invert, bitwise_left_shift, bitwise_or, bitwise_right_shift, bitwise_xor,
};
use crate::array::eval::Target;
use crate::array::operand::{Mode, Operands, Promoted, Same, Storable, or_panic};
use crate::array::{Array, Expr, Operand, Place, View, ViewMut};
use crate::dtype::{ElementType, class};
use crate::ops::declare::call;
use crate::program::operator::Operator;

/// An array, or an expression if any operand is one.
type Outcome<Ops> = <<Ops as Operands>::Mode as Mode>::Op<Promoted<Ops>>;

#[inline]
#[track_caller]
fn operate<Ops: Operands>(operator: &'static Operator, operands: Ops) -> Outcome<Ops> {
    Ops::Mode::or_panic(call::<Ops, Same>(operator, operands))
}

macro_rules! for_each_array {
    ($stamp:ident $arguments:tt) => {
        for_each_array!(@ $stamp $arguments, Array<T>, &'a Array<T>, View<'a, T>, &'a View<'b, T>, ViewMut<'a, T>, &'a ViewMut<'b, T>, Expr<T>, &'a Expr<T>);
    };
    (@ $stamp:ident $arguments:tt, $($array:ty),*) => { $($stamp!($array, $arguments);)* };
}

macro_rules! unary {
    ($array:ty, ($Trait:ident $method:ident $function:ident $class:ident)) => {
        #[allow(clippy::extra_unused_lifetimes, clippy::needless_lifetimes)]
        impl<'a, 'b, T: class::$class> ops::$Trait for $array {
            type Output = Outcome<($array,)>;
            #[track_caller]
            fn $method(self) -> Self::Output {
                operate(&$function::OPERATOR, (self,))
            }
        }
    };
}

for_each_array!(unary(Neg neg negative Numeric));
for_each_array!(unary(Not not bitwise_invert IntegerOrBool));

macro_rules! binary {
    (@ [$($generics:tt)*] $left:ty, $right:ty, $Trait:ident $method:ident $function:ident $class:ident) => {
        #[allow(clippy::extra_unused_lifetimes, clippy::needless_lifetimes)]
        impl<'a, 'b, T: ElementType, $($generics)*> ops::$Trait<$right> for $left
        where
            ($left, $right): Operands<Common: class::$class>,
        {
            type Output = Outcome<($left, $right)>;
            #[inline]
            #[track_caller]
            fn $method(self, right: $right) -> Self::Output {
                operate(&$function::OPERATOR, (self, right))
            }
        }
    };
    ($array:ty, ($Trait:ident $method:ident $function:ident $class:ident [$($scalar:ty),*])) => {
        binary!(@ [R: Operand] $array, R, $Trait $method $function $class);
        $(binary!(@ [] $scalar, $array, $Trait $method $function $class);)*
    };
}

macro_rules! in_place {
    ($array:ty, |$x:ident| $target:expr, $Trait:ident $method:ident $function:ident $class:ident) => {
        impl<T: class::$class, R: Operand<Kind: Storable<T>>> ops::$Trait<R> for $array {
            #[track_caller]
            fn $method(&mut self, right: R) {
                let $x = self;
                or_panic($target.update(&$function::OPERATOR, [right.into_arg()]));
            }
        }
    };
}

// Only one integer and one float type may stand on the left, or a literal there has no type.
macro_rules! operators {
    ($($function:ident: $class:ident, $Trait:ident $method:ident, $Assign:ident $assign:ident, $scalars:tt;)*) => {$(
        for_each_array!(binary($Trait $method $function $class $scalars));
        in_place!(Array<T>, |x| Target::array(x.raw_mut()), $Assign $assign $function $class);
        in_place!(ViewMut<'_, T>, |x| Target::View(x.raw_mut()), $Assign $assign $function $class);
        in_place!(Place<'_, T>, |x| Target::View(x.raw.reborrow()), $Assign $assign $function $class);
    )*};
}

operators! {
    add: Numeric, Add add, AddAssign add_assign, [i64, f64, Complex<f64>];
    subtract: Numeric, Sub sub, SubAssign sub_assign, [i64, f64, Complex<f64>];
    multiply: Numeric, Mul mul, MulAssign mul_assign, [i64, f64, Complex<f64>];
    divide: Floating, Div div, DivAssign div_assign, [i64, f64, Complex<f64>];
    remainder: RealValued, Rem rem, RemAssign rem_assign, [i64, f64];
    bitwise_and: IntegerOrBool, BitAnd bitand, BitAndAssign bitand_assign, [i64, bool];
    bitwise_or: IntegerOrBool, BitOr bitor, BitOrAssign bitor_assign, [i64, bool];
    bitwise_xor: IntegerOrBool, BitXor bitxor, BitXorAssign bitxor_assign, [i64, bool];
    bitwise_left_shift: Integer, Shl shl, ShlAssign shl_assign, [i64];
    bitwise_right_shift: Integer, Shr shr, ShrAssign shr_assign, [i64];
}
