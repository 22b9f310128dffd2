//! How a result falls short.

use crate::conformance::model::Basis;

#[derive(Clone, Debug)]
pub(crate) struct Mismatch {
    pub basis: Basis,
    pub message: String,
    /// The error of the element at fault, if it was measured in ULP.
    pub ulps: Option<f64>,
    /// Whether the error is far more than rounding could make of ordinary arguments.
    pub is_gross: bool,
}

impl Mismatch {
    pub fn standard(message: impl Into<String>) -> Mismatch {
        Mismatch { basis: Basis::Standard, message: message.into(), ulps: None, is_gross: false }
    }

    pub fn accuracy(message: impl Into<String>) -> Mismatch {
        Mismatch { basis: Basis::Accuracy, ..Mismatch::standard(message) }
    }

    /// Fails on accuracy unless `error` is at most `bound`. A NaN fails, and so does an
    /// infinity, since a bound that scales with the result can overflow with it.
    pub fn unless_within(what: &str, error: f64, bound: f64) -> Result<(), Mismatch> {
        if error <= bound && error.is_finite() {
            return Ok(());
        }
        Err(Mismatch::accuracy(format!("{what} is {error:.3e}, above the bound of {bound:.3e}")))
    }

    pub fn within(self, place: &str) -> Mismatch {
        Mismatch { message: format!("{place}: {}", self.message), ..self }
    }
}
