//! What a reference returns.

use crate::conformance::model::spec;
use crate::conformance::references::prelude::*;

/// What a call should give. `Err` says so too, early, for a bad argument.
pub(crate) type Expectation = Result<Expected, Expected>;

pub(crate) fn define(
    function: &str,
    reference: impl Fn(&Context, &Call) -> Expectation + Send + Sync + 'static,
) -> Definition {
    Definition::new(spec::required(function), move |cx, call| {
        reference(cx, call).unwrap_or_else(|early| early)
    })
}

pub(crate) fn exactly(value: impl Into<Value>) -> Expectation {
    Ok(Expected::exactly(value))
}

/// An error that xparray promises and the standard does not require.
pub(crate) fn our_error() -> Expected {
    Expected::Refusal.decided()
}

pub(crate) fn decided_if(is_open: bool, expected: Expected) -> Expected {
    if is_open { expected.decided() } else { expected }
}

pub(crate) fn require(holds: bool, complaint: &str) -> Result<(), Mismatch> {
    if holds { Ok(()) } else { Err(Mismatch::standard(complaint)) }
}
