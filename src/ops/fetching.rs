//! Reads values from any device, for a shape, a choice or an error that depends on them.

use crate::array::Array;
use crate::dtype::{Element, ElementType};
use crate::error::Result;
use crate::ops::ArrayLike;
use crate::storage::Raw;
use crate::{self as xp, backend};

/// The elements as `T`, where they can be read.
pub(super) fn fetched<T: Element>(x: Raw) -> Result<Array<T>> {
    Array::adopt(backend::to_host(x.contiguous_as(T::DTYPE)?)?)
}

/// The only element, as `T`.
pub(super) fn only<T: Element>(x: Array<impl ElementType>) -> Result<T> {
    fetched::<T>(x.into_raw())?.item()
}

/// Whether every element is true.
pub(super) fn holds(condition: impl ArrayLike<bool>) -> Result<bool> {
    only(xp::all(condition, ..)?)
}
