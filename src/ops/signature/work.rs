//! Estimates of how many elements a call touches, by which a binding tells long calls from short.
//!
//! The usual estimate is [`broadcast_size`] for a function of operands, and otherwise
//! [`largest_size`]. In a row's own `#[work]`, each parameter is its [`Value`], not yet checked.

use super::value::Value;
use crate::Scalar;

impl Value<'_> {
    /// The number of elements in an array, or in a tuple of them. Anything else counts as one.
    #[inline]
    pub(crate) fn size(&self) -> usize {
        let size = |item: &Value<'_>| item.outline().map_or(1, |(_, shape)| shape.iter().product());
        self.items().iter().map(size).fold(0, usize::saturating_add)
    }

    /// The number of elements in an array of this length or shape.
    pub(crate) fn product(&self) -> usize {
        match self {
            Value::Ints(ints) => product(ints.iter().map(|len| len.unsigned_abs() as usize)),
            _ => product(self.items().iter().map(|len| len.roughly().abs() as usize)),
        }
    }

    /// A real number. Anything else counts as one.
    pub(crate) fn roughly(&self) -> f64 {
        match *self {
            Value::Scalar(Scalar::Int(int)) => int as f64,
            Value::Scalar(Scalar::Real(real)) => real,
            _ => 1.0,
        }
    }
}

pub(crate) fn product(factors: impl IntoIterator<Item = usize>) -> usize {
    factors.into_iter().fold(1, usize::saturating_mul)
}

/// The work of a product, decomposition, transform or sort, which meets each element many times.
pub(crate) fn heavy(size: usize) -> usize {
    size.saturating_mul(16)
}

#[inline]
pub(crate) fn largest_size<'a>(values: impl IntoIterator<Item = &'a Value<'a>>) -> usize {
    values.into_iter().map(Value::size).max().unwrap_or(0)
}

/// The number of elements that the arrays among these broadcast to, if they do.
#[inline]
pub(crate) fn broadcast_size<'a>(
    values: impl IntoIterator<Item = &'a Value<'a>, IntoIter: Clone>,
) -> usize {
    let shapes = values.into_iter().filter_map(Value::outline).map(|(_, shape)| shape);
    let rank = shapes.clone().map(<[usize]>::len).max().unwrap_or(0);
    let longest = |back| shapes.clone().filter_map(|shape| shape.iter().nth_back(back)).max();
    product((0..rank).filter_map(longest).copied())
}
