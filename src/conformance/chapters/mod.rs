//! Cases and references for the chapters other than elementwise, linear algebra and transforms.

mod attributes;
mod creation;
mod data;
mod data_type;
mod extremes;
mod joining;
mod places;
mod product;
mod ranges;
mod rearranging;
mod reduction;
mod scan;
mod searching;
mod set;
mod sorting;
mod subscripts;
mod sum;
mod survey;
mod take;
mod truth;
mod variance;

use super::prelude::*;

pub(super) fn definitions() -> Vec<Definition> {
    let chapters = [
        attributes::definitions,
        creation::definitions,
        data_type::definitions,
        extremes::definitions,
        joining::definitions,
        product::definitions,
        ranges::definitions,
        rearranging::definitions,
        scan::definitions,
        searching::definitions,
        set::definitions,
        sorting::definitions,
        subscripts::definitions,
        sum::definitions,
        take::definitions,
        truth::definitions,
        variance::definitions,
    ];
    chapters.iter().flat_map(|chapter| chapter()).collect()
}

/// What a call should give. `Err` is a verdict too, reached early from a bad argument.
type Verdict = Result<Expected, Expected>;

fn define(
    function: &str,
    reference: impl Fn(&Context, &Call) -> Verdict + Send + Sync + 'static,
) -> Definition {
    Definition::new(function, move |cx, call| reference(cx, call).unwrap_or_else(|early| early))
        .shrinks()
}

fn exactly(value: impl Into<Value>) -> Verdict {
    Ok(Expected::exactly(value))
}

/// An error that xparray promises and the standard does not require.
fn our_error() -> Expected {
    Expected::Refusal.decided()
}

fn decided_if(is_open: bool, expected: Expected) -> Expected {
    if is_open { expected.decided() } else { expected }
}

fn integer(call: &Call, name: &str) -> Option<i64> {
    call.scalar(name).map(|x| x.int() as i64)
}

fn lengths(shape: &Value) -> Vec<usize> {
    shape.ints().into_iter().map(|length| length as usize).collect()
}

/// The dtype that operands promote to, if the standard defines one and the subject has it.
fn common_dtype<'a>(
    cx: &Context,
    operands: impl IntoIterator<Item = &'a Value>,
) -> Result<DType, Expected> {
    let dtype = super::definition::promoted(operands).ok_or_else(our_error)?;
    if cx.profile.dtypes.contains(&dtype) { Ok(dtype) } else { Err(Expected::Open) }
}

/// What most files here need.
mod common {
    pub(super) use super::places::{cast, flat, reshaped};
    pub(super) use super::survey::{self, Survey};
    pub(super) use super::{
        Verdict, common_dtype, data, decided_if, define, exactly, integer, lengths, our_error,
        places,
    };
    pub(super) use crate::conformance::prelude::*;
}
