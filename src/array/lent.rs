//! An operand that a method has only borrowed.

use std::marker::PhantomData;
use std::sync::OnceLock;

use super::operand::{Arr, Eager, Operand, or_panic};
use crate::dtype::{DType, Scalar};
use crate::error::{Result, bail};
use crate::program::graph::Lazy;
use crate::program::operand::Arg;
use crate::storage::{Device, Raw};

#[derive(Clone, Copy)]
pub enum Lent<'a> {
    Stored(&'a Raw),
    /// An expression, and where it keeps its elements once somebody borrows them.
    Pending(&'a Lazy, Option<&'a OnceLock<Raw>>),
    Scalar(Scalar),
}

impl<'a> Lent<'a> {
    #[inline]
    pub(crate) fn arg(self) -> Arg<'a> {
        match self {
            Lent::Stored(raw) => Arg::Borrowed(raw),
            Lent::Pending(lazy, kept) => match kept.and_then(OnceLock::get) {
                Some(raw) => Arg::Borrowed(raw),
                None => Arg::Lazy(lazy.clone()),
            },
            Lent::Scalar(scalar) => Arg::Scalar(scalar),
        }
    }

    /// The elements, which an expression computes once.
    #[inline]
    pub(super) fn raw(self) -> Result<&'a Raw> {
        match self {
            Lent::Stored(raw) => Ok(raw),
            Lent::Pending(_, Some(kept)) if let Some(raw) = kept.get() => Ok(raw),
            Lent::Pending(lazy, Some(kept)) => lazy.evaluate().map(|raw| kept.get_or_init(|| raw)),
            _ => bail!(Value, "this operand has no elements to lend"),
        }
    }

    /// Panics with an expression's error, as its operators would have on arrays.
    #[inline]
    #[track_caller]
    pub(super) fn outline(self) -> (DType, &'a [usize], Device) {
        match self {
            Lent::Stored(raw) => (raw.dtype(), raw.shape(), raw.device()),
            Lent::Pending(lazy, _) => {
                let (dtype, shape) = or_panic(lazy.describe());
                (dtype, shape, or_panic(lazy.node()).device)
            }
            Lent::Scalar(scalar) => (scalar.default_dtype(), &[], Device::HOST),
        }
    }
}

/// What a method hands to the function of its name. Even for an expression, that runs at once.
pub(crate) struct Receiver<'a, T>(Lent<'a>, PhantomData<T>);

impl<'a, T> Receiver<'a, T> {
    #[inline]
    pub(crate) fn of(x: &'a (impl Operand<Kind = Arr<T>> + ?Sized)) -> Self {
        Receiver(x.as_lent(), PhantomData)
    }
}

#[diagnostic::do_not_recommend]
impl<T> Operand for Receiver<'_, T> {
    type Kind = Arr<T>;
    type Mode = Eager;

    #[inline]
    fn into_arg<'a>(self) -> Arg<'a>
    where
        Self: 'a,
    {
        self.0.arg()
    }

    fn as_lent(&self) -> Lent<'_> {
        self.0
    }
}
