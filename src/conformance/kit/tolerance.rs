//! How close a result must be to the expected one.

use std::error::Error;

use super::arrays::Flat;
use crate::conformance::model::{HostArray, Scalar};
use crate::conformance::runner::expect::{Expected, Target};

/// Nothing, or what is wrong with one case.
pub(super) type Assessment = Result<(), Box<dyn Error>>;

pub(super) fn fail(message: String) -> Assessment {
    Err(message.into())
}

/// How close floating-point results must be. Integers and `bool` are always exact, and any NaN
/// matches a NaN.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Tolerance {
    /// The same value, and the same sign of zero.
    Exact,
    /// Within this many units in the last place of the expected value, or of its modulus.
    Ulps(f64),
    /// Within `absolute + relative * |expected|`.
    Close {
        /// The error allowed at any size.
        absolute: f64,
        /// The error allowed in proportion to the expected value.
        relative: f64,
    },
}

impl Tolerance {
    pub(super) fn target(self, value: Scalar) -> Target {
        match self {
            Tolerance::Exact => Target::Exact(value),
            Tolerance::Ulps(ulps) => Target::Ulps(value, ulps),
            Tolerance::Close { .. } if !value.is_finite() => Target::Equal(value),
            Tolerance::Close { absolute, relative } => {
                Target::Near(value, absolute + relative * value.complex().norm())
            }
        }
    }

    pub(super) fn expected(self, array: &HostArray) -> Expected {
        let values = array.clone();
        Expected::from_fn(array.dtype(), array.shape(), move |at| self.target(values.get(at)))
    }

    pub(super) fn compare(self, expected: &Flat, actual: &Flat) -> Assessment {
        let (wanted, found) = (expected.arrays.len(), actual.arrays.len());
        if wanted != found {
            return fail(format!("expected {wanted} outputs, got {found}"));
        }
        for (place, (expected, actual)) in expected.arrays.iter().zip(&actual.arrays).enumerate() {
            if expected != actual
                && let Err(mismatch) = self.expected(expected).compare(&actual.clone().into())
            {
                return fail(format!("output {place}: {}", mismatch.message));
            }
        }
        Ok(())
    }
}
