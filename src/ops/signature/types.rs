//! The types of a row's parameters. Each names a [`Kind`], and says what the body gets for it.

use std::marker::PhantomData;
use std::{iter, slice};

use super::kind::Kind;
use super::value::Value;
use crate::array::arguments::IntList;
use crate::registry::Argument;
use crate::{DType, Device, DynArray, Scalar};

pub(crate) trait Type {
    const KIND: Kind;
    /// What the body gets.
    type Taken<'a>;
    /// Nothing if the value is of another type.
    fn take<'a>(value: &'a Value<'a>) -> Option<Self::Taken<'a>>;
}

/// Each line reads `type: kind -> what the body gets { from which values }`. With no kind, it
/// declares a type of the kind's name.
macro_rules! types {
    ($($name:ident $(: $kind:ident)? -> $taken:ty { $($arms:tt)+ })*) => {
        $(types!(@ $name $($kind)? -> $taken { $($arms)+ });)*
    };
    (@ $name:ident -> $($rest:tt)+) => {
        pub(crate) enum $name {}
        types!(@ $name $name -> $($rest)+);
    };
    (@ $type:ident $kind:ident -> $taken:ty { $($pattern:pat => $result:expr),+ $(,)? }) => {
        impl Type for $type {
            const KIND: Kind = Kind::$kind;
            type Taken<'a> = $taken;

            #[inline]
            fn take<'a>(value: &'a Value<'a>) -> Option<$taken> {
                #[allow(unreachable_patterns)]
                match value {
                    $($pattern => $result.into(),)+
                    _ => None,
                }
            }
        }
    };
}

types! {
    Array -> &'a DynArray { Value::Array(x) => &**x }
    Like -> &'a DynArray { Value::Array(x) => &**x }
    Gathered -> &'a DynArray { Value::Array(x) => &**x }
    Terms -> Argument<'a> {
        Value::Array(x) => Argument::from(&**x),
        Value::Graph(graph) => Argument::from(graph),
    }
    Operand -> Argument<'a> {
        Value::Array(x) => Argument::from(&**x),
        Value::Graph(graph) => Argument::from(graph),
        &Value::Scalar(x) => Argument::from(x),
    }
    Leading -> Argument<'a> { value => Operand::take(value) }
    Condition -> Argument<'a> { value => Operand::take(value) }
    Widths -> Argument<'a> { value => Operand::take(value) }
    Object -> &'a Value<'a> { value => value }
    Number -> Scalar { &Value::Scalar(x) => x }
    Inexact -> Scalar { &Value::Scalar(x) => x }
    Ints -> Integers<'a> { value => Integers::of(value) }
    Literal -> &'a str { Value::Str(text) => &**text }
    HasDType -> DType { &Value::DType(dtype) => dtype, Value::Array(x) => x.dtype() }

    bool: Bool -> bool { &Value::Scalar(Scalar::Bool(x)) => x }
    i64: Int -> i64 { &Value::Scalar(Scalar::Int(x)) => i64::try_from(x).ok() }
    i128: WideInt -> i128 { &Value::Scalar(Scalar::Int(x)) => x }
    f64: Float -> f64 {
        &Value::Scalar(Scalar::Real(x)) => x,
        &Value::Scalar(Scalar::Int(x)) => x as f64,
    }
    DType: DType -> DType { &Value::DType(dtype) => dtype }
    Device: Device -> Device { &Value::Device(device) => device }
}

/// Axes, where `None` is the function's default.
pub(crate) type Axes = Option<Ints>;

/// An integer or a tuple of them, which any function takes as a shape or as axes.
#[derive(Clone, Copy)]
pub(crate) struct Integers<'a>(&'a Value<'a>);

impl<'a> Integers<'a> {
    fn of(value: &'a Value<'a>) -> Option<Self> {
        let is_int = |item| i128::take(item).is_some();
        (matches!(value, Value::Ints(_)) || value.items().iter().all(is_int))
            .then_some(Integers(value))
    }
}

impl crate::Ints for Integers<'_> {
    fn into_ints(self) -> IntList {
        match self.0 {
            &Value::Scalar(Scalar::Int(only)) => only.into_ints(),
            Value::Ints(ints) => ints.as_slice().into_ints(),
            tuple => Vec::from_iter(tuple.items().iter().filter_map(i128::take)).into_ints(),
        }
    }
}

impl<T: Type> Type for Option<T> {
    const KIND: Kind = Kind::Optional(&T::KIND);
    type Taken<'a> = Option<T::Taken<'a>>;

    #[inline]
    fn take<'a>(value: &'a Value<'a>) -> Option<Self::Taken<'a>> {
        if let Value::None = value { Some(None) } else { T::take(value).map(Some) }
    }
}

pub(crate) enum Either<A, B> {
    First(A),
    Second(B),
}

impl<A: Type, B: Type> Type for Either<A, B> {
    const KIND: Kind = Kind::Either(&A::KIND, &B::KIND);
    type Taken<'a> = Either<A::Taken<'a>, B::Taken<'a>>;

    fn take<'a>(value: &'a Value<'a>) -> Option<Self::Taken<'a>> {
        A::take(value).map(Either::First).or_else(|| B::take(value).map(Either::Second))
    }
}

/// The body gets an iterator.
pub(crate) struct Sequence<T>(PhantomData<T>);

impl<T: Type> Type for Sequence<T> {
    const KIND: Kind = Kind::Sequence(&T::KIND);
    type Taken<'a> = iter::Map<slice::Iter<'a, Value<'a>>, fn(&'a Value<'a>) -> T::Taken<'a>>;

    fn take<'a>(value: &'a Value<'a>) -> Option<Self::Taken<'a>> {
        OneOrMore::<T>::take(value).filter(|_| matches!(value, Value::Tuple(_)))
    }
}

/// Python's `*name`. The body gets an iterator.
pub(crate) struct Variadic<T>(PhantomData<T>);

impl<T: Type> Type for Variadic<T> {
    const KIND: Kind = Kind::Variadic(&T::KIND);
    type Taken<'a> = <Sequence<T> as Type>::Taken<'a>;

    fn take<'a>(value: &'a Value<'a>) -> Option<Self::Taken<'a>> {
        Sequence::<T>::take(value)
    }
}

/// One, or a tuple of them. The body gets an iterator.
pub(crate) struct OneOrMore<T>(PhantomData<T>);

impl<T: Type> Type for OneOrMore<T> {
    const KIND: Kind = Kind::OneOrMore(&T::KIND);
    type Taken<'a> = <Sequence<T> as Type>::Taken<'a>;

    fn take<'a>(value: &'a Value<'a>) -> Option<Self::Taken<'a>> {
        let items = value.items();
        let take: fn(_) -> _ = |item| T::take(item).expect("every item has been checked");
        items.iter().all(|item| T::take(item).is_some()).then(|| items.iter().map(take))
    }
}

/// The body gets a tuple.
pub(crate) struct Pair<T>(PhantomData<T>);

impl<T: Type> Type for Pair<T> {
    const KIND: Kind = Kind::Pair(&T::KIND);
    type Taken<'a> = (T::Taken<'a>, T::Taken<'a>);

    fn take<'a>(value: &'a Value<'a>) -> Option<Self::Taken<'a>> {
        let [first, second] = value.items() else { return None };
        T::take(first).zip(T::take(second))
    }
}
