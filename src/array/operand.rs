//! What functions and operators take, and the types of their results.

use std::marker::PhantomData;

use super::lent::Lent;
use super::{Array, Expr, View, ViewMut};
use crate::array::eval;
use crate::dtype::promote::{AnyScalar, WithScalar};
use crate::dtype::{Dyn, Element, ElementType, Promote, Scalar, Sealed};
use crate::error::Result;
use crate::program::graph::Lazy;
use crate::program::operand::Arg;
use crate::program::operator::{Operator, ResultRule};
use crate::storage::Raw;

/// An array, a view or an expression, owned or borrowed; or a scalar.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not an array or a scalar",
    note = "functions and methods return `Result`: is a `?` missing?",
    note = "make an array with `array![..]`, `Array::from` or `View::from_slice`"
)]
pub trait Operand {
    /// [`Arr`] for anything with a dtype, [`Weak`] for a scalar.
    type Kind;
    /// [`Fused`] for an expression, [`Eager`] for anything else.
    type Mode: Mode;
    #[doc(hidden)]
    fn into_arg<'a>(self) -> Arg<'a>
    where
        Self: 'a;
    #[doc(hidden)]
    fn as_lent(&self) -> Lent<'_>;
}

/// The elements of an operand. The handle may be borrowed, so it must not be stored as it is.
#[inline]
pub(crate) fn raw_of<T>(x: impl Operand<Kind = Arr<T>>) -> Result<Raw> {
    x.into_arg().into_raw()
}

/// The kind of an operand with elements of type `T`.
#[derive(Debug)]
pub struct Arr<T>(PhantomData<T>);

/// The kind of a scalar of type `S`, which takes the dtype of the array beside it.
#[derive(Debug)]
pub struct Weak<S>(PhantomData<S>);

macro_rules! array_operands {
    ($($mode:ident: $($type:ty),* => |$x:ident| $arg:expr, $lent:expr;)*) => {$(
        array_operands!(@each $mode, [$($type),*], $x, $arg, $lent);
    )*};
    (@each $mode:ident, [$($type:ty),*], $x:ident, $arg:expr, $lent:expr) => {$(
        impl<T: ElementType> Operand for $type {
            type Kind = Arr<T>;
            type Mode = $mode;
            #[inline]
            fn into_arg<'a>(self) -> Arg<'a> where Self: 'a {
                let $x = self;
                $arg
            }
            #[inline]
            fn as_lent(&self) -> Lent<'_> {
                let $x = self;
                $lent
            }
        }
    )*};
}

array_operands! {
    Eager: Array<T>, View<'_, T> => |x| Arg::Owned(x.into_raw()), Lent::Stored(x.raw());
    Eager: ViewMut<'_, T> => |x| Arg::Owned(x.raw().clone()), Lent::Stored(x.raw());
    Eager: &Array<T>, &mut Array<T>, &&Array<T>, &View<'_, T>, &ViewMut<'_, T> => |x| Arg::Borrowed(x.raw()), Lent::Stored(x.raw());
    Fused: Expr<T> => |x| Arg::Lazy(x.lazy), Lent::Pending(&x.lazy, Some(&x.kept));
    Fused: &Expr<T> => |x| Arg::Lazy(x.lazy.clone()), Lent::Pending(&x.lazy, Some(&x.kept));
}

#[diagnostic::do_not_recommend]
impl<S: AnyScalar> Operand for S {
    type Kind = Weak<S>;
    type Mode = Eager;
    #[inline]
    fn into_arg<'a>(self) -> Arg<'a> {
        Arg::Scalar(self.into())
    }
    fn as_lent(&self) -> Lent<'_> {
        Lent::Scalar((*self).into())
    }
}

/// Nothing implements it.
#[doc(hidden)]
pub trait Impossible: Sealed {}

// With a second impl to consider, the compiler stops taking a `Result` for some kind of scalar, and
// gives the note about `?`.
#[doc(hidden)]
#[diagnostic::do_not_recommend]
impl<A: Impossible> Operand for Result<A> {
    type Kind = ();
    type Mode = Eager;
    fn into_arg<'a>(self) -> Arg<'a> {
        unreachable!()
    }
    fn as_lent(&self) -> Lent<'_> {
        unreachable!()
    }
}

/// Two kinds of operand that have a common element type.
#[diagnostic::on_unimplemented(
    message = "at least one operand must be an array",
    note = "make one with `Array::from(value)`"
)]
pub trait Pair: Sealed {
    /// The common element type.
    type Output: ElementType;
}

impl<A, B> Sealed for (A, B) {}

impl<T: Promote<U>, U> Pair for (Arr<T>, Arr<U>) {
    type Output = T::Output;
}

impl<T: WithScalar<S>, S> Pair for (Arr<T>, Weak<S>) {
    type Output = T::Output;
}

impl<T: WithScalar<S>, S> Pair for (Weak<S>, Arr<T>) {
    type Output = T::Output;
}

/// Three kinds of operand that have a common element type.
#[diagnostic::on_unimplemented(
    message = "at least one operand must be an array",
    note = "make one with `Array::from(value)`"
)]
pub trait Triple: Sealed {
    /// The common element type.
    type Output: ElementType;
}

impl<A, B, C> Sealed for (A, B, C) {}

macro_rules! triples {
    ($([$($parameter:ident)*] $triple:ty = $first:ty, then $last:ty;)*) => {$(
        impl<$($parameter),*> Triple for $triple
        where
            $first: Pair,
            (Arr<<$first as Pair>::Output>, $last): Pair,
        {
            type Output = <(Arr<<$first as Pair>::Output>, $last) as Pair>::Output;
        }
    )*};
}

triples! {
    [T B C] (Arr<T>, B, C) = (Arr<T>, B), then C;
    [S T C] (Weak<S>, Arr<T>, C) = (Weak<S>, Arr<T>), then C;
    [S R T] (Weak<S>, Weak<R>, Arr<T>) = (Weak<R>, Arr<T>), then Weak<S>;
}

/// A kind of operand whose values an array of `T` holds without loss.
#[diagnostic::on_unimplemented(
    message = "an array of `{T}` cannot hold these values",
    note = "cast them first, with `.astype::<{T}>()?`"
)]
pub trait Storable<T>: Sealed {}

impl<T> Sealed for Arr<T> {}
impl<S> Sealed for Weak<S> {}
impl<T: Promote<U, Output = T>, U> Storable<T> for Arr<U> {}
impl<T: WithScalar<S, Output = T>, S> Storable<T> for Weak<S> {}

/// The operands of one call, as a tuple of one, two or three.
pub trait Operands {
    /// Their common element type.
    type Common: ElementType;
    /// [`Fused`] if any of them is an expression.
    type Mode: Mode;
    #[doc(hidden)]
    fn with_args<R>(self, call: impl FnOnce(&mut [Arg<'_>]) -> R) -> R;
}

impl<T: ElementType, A: Operand<Kind = Arr<T>>> Operands for (A,) {
    type Common = T;
    type Mode = A::Mode;
    #[inline]
    fn with_args<R>(self, call: impl FnOnce(&mut [Arg<'_>]) -> R) -> R {
        call(&mut [self.0.into_arg()])
    }
}

impl<A: Operand, B: Operand> Operands for (A, B)
where
    (A::Kind, B::Kind): Pair,
{
    type Common = <(A::Kind, B::Kind) as Pair>::Output;
    type Mode = Either<A::Mode, B::Mode>;
    #[inline]
    fn with_args<R>(self, call: impl FnOnce(&mut [Arg<'_>]) -> R) -> R {
        call(&mut [self.0.into_arg(), self.1.into_arg()])
    }
}

impl<A: Operand, B: Operand, C: Operand> Operands for (A, B, C)
where
    (A::Kind, B::Kind, C::Kind): Triple,
{
    type Common = <(A::Kind, B::Kind, C::Kind) as Triple>::Output;
    type Mode = Either<A::Mode, Either<B::Mode, C::Mode>>;
    #[inline]
    fn with_args<R>(self, call: impl FnOnce(&mut [Arg<'_>]) -> R) -> R {
        call(&mut [self.0.into_arg(), self.1.into_arg(), self.2.into_arg()])
    }
}

/// The element type to which a tuple of operands promotes.
pub type Promoted<Ops> = <Ops as Operands>::Common;

/// What an elementwise function returns: `Result<Array<T>>`, or `Expr<T>` if any operand is an
/// expression. `T` follows from the operands by the [`Rule`].
pub type Output<Ops, R = Same> =
    <<Ops as Operands>::Mode as Mode>::Fn<<R as Rule>::Of<Promoted<Ops>>>;

/// `Result<Array<T>>` in the mode [`Eager`], and `Expr<T>` in the mode [`Fused`].
pub type Returned<M, T> = <M as Mode>::Fn<T>;

/// The mode of a call with operands of modes `A` and `B`.
pub type Either<A, B> = <A as Mode>::Or<B>;

/// Whether a call is computed at once or joins an expression.
pub trait Mode: Sized {
    /// What a function returns.
    type Fn<T>;
    /// What an operator returns.
    type Op<T>;
    /// The mode once an operand of mode `M` joins.
    type Or<M: Mode>: Mode;
    #[doc(hidden)]
    fn call<T: ElementType>(operator: &'static Operator, args: &mut [Arg<'_>]) -> Self::Fn<T>;
    #[doc(hidden)]
    #[track_caller]
    fn or_panic<T>(result: Self::Fn<T>) -> Self::Op<T>;
}

/// The mode in which a result is computed at once.
#[derive(Debug)]
pub enum Eager {}

/// The mode in which a result is an [`Expr`].
#[derive(Debug)]
pub enum Fused {}

impl Mode for Eager {
    type Fn<T> = Result<Array<T>>;
    type Op<T> = Array<T>;
    type Or<M: Mode> = M;

    #[inline]
    fn call<T: ElementType>(operator: &'static Operator, args: &mut [Arg<'_>]) -> Result<Array<T>> {
        Array::adopt(eval::apply(operator, args)?)
    }

    #[inline]
    fn or_panic<T>(result: Result<Array<T>>) -> Array<T> {
        or_panic(result)
    }
}

impl Mode for Fused {
    type Fn<T> = Expr<T>;
    type Op<T> = Expr<T>;
    type Or<M: Mode> = Fused;

    fn call<T: ElementType>(operator: &'static Operator, args: &mut [Arg<'_>]) -> Expr<T> {
        Expr::new(Lazy::apply(operator, args))
    }

    fn or_panic<T>(expr: Expr<T>) -> Expr<T> {
        expr
    }
}

#[inline]
#[track_caller]
pub(crate) fn or_panic<T>(result: Result<T>) -> T {
    match result {
        Ok(value) => value,
        Err(error) => panic!("{error}"),
    }
}

/// How the element type of a result follows from the operands' common one.
pub trait Rule: Sealed {
    /// The element type of the result.
    type Of<T: ElementType>: ElementType;
    #[doc(hidden)]
    const AT_RUN_TIME: ResultRule;
}

macro_rules! rules {
    ($($(#[$doc:meta])* $name:ident: $of:ty;)*) => {$(
        $(#[$doc])*
        #[derive(Debug)]
        pub enum $name {}
        impl Sealed for $name {}
        impl Rule for $name {
            type Of<T: ElementType> = $of;
            const AT_RUN_TIME: ResultRule = ResultRule::$name;
        }
    )*};
}

rules! {
    /// The result has the common element type.
    Same: T;
    /// The result is `bool`, even for a [`DynArray`](crate::DynArray).
    Bool: bool;
    /// The result has the type of the real part.
    Real: T::Real;
}

/// An element type whose values can be read one at a time.
pub trait Item: ElementType {
    /// The type itself, or [`Scalar`] for [`Dyn`].
    type Value;
    #[doc(hidden)]
    fn read(raw: &Raw, index: &[usize]) -> Self::Value;
}

impl<T: Element> Item for T {
    type Value = T;
    fn read(raw: &Raw, index: &[usize]) -> T {
        raw.get(index)
    }
}

impl Item for Dyn {
    type Value = Scalar;
    fn read(raw: &Raw, index: &[usize]) -> Scalar {
        raw.get_scalar(index)
    }
}
