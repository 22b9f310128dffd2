//! The keyword `out` of elementwise functions.
#![allow(unsafe_code)]

use pyo3::prelude::*;
use xparray::dynamic::binding::{Kind, Returns};
use xparray::dynamic::{Function, Value};
use xparray::foreign::shared;
use xparray::registry::Argument;

use super::arguments::Arguments;
use super::dispatch;
use crate::arguments::wrong_type;
use crate::array::Array;
use crate::claims::Claim;
use crate::convert::{self, sequence};
use crate::device::work_on;
use crate::number::Number;
use crate::{call, deferral};

/// It is the module's keyword, and no parameter of the function's row.
pub fn is_taken_by(function: &Function) -> bool {
    let has_one_operand = matches!(function.parameters(), [x] if x.kind == Kind::Operand);
    function.returns() == Returns::Array && (function.chapter() == "elementwise" || has_one_operand)
}

/// The parameters' text, and after it `out` in this spelling if the function takes it.
pub fn added_to(signature: String, function: &Function, out: &str) -> String {
    match is_taken_by(function) {
        true if signature.contains('*') => format!("{signature}, {out}"),
        true => format!("{signature}, *, {out}"),
        false => signature,
    }
}

/// An array of ours over the memory of `out`, which may be another library's.
pub fn target<'py>(out: &Bound<'py, PyAny>) -> PyResult<Bound<'py, Array>> {
    let is_own = out.is_exact_instance_of::<Array>();
    if !is_own && (Number::builtin(out).is_some() || sequence::is_sequence(out)) {
        return Err(wrong_type("an array as `out`", out));
    }
    convert::to_array(out, None, Some(false))
}

/// Does what `out[...] = function(...)` does, with no array in between.
pub(super) fn call(
    function: &Function,
    arguments: &mut Arguments<'_, '_>,
    out: &Bound<'_, PyAny>,
) -> PyResult<()> {
    let (py, out, values) = (out.py(), target(out)?, &mut arguments.values[..]);
    let is_stored = |value: &Value<'_>| matches!(value, Value::Array(_) | Value::Scalar(_));
    let is_direct = !arguments.has_exposed_bools && values.iter().all(is_stored);
    let Some(operator) = function.operator().filter(|_| is_direct) else {
        let result = dispatch::defer_or_compute(py, function, values, arguments.has_exposed_bools)?;
        return out.get().overwrite(&result.into_python(py)?);
    };
    let (target, values) = (out.get().target(py)?, &*values);
    deferral::compute_readers(py, target)?;
    let reads = values.iter().filter_map(Value::as_array).map(shared::span);
    let operands = values.iter().filter_map(|value| match value {
        Value::Scalar(scalar) => Some(Argument::from(*scalar)),
        other => other.as_array().map(Argument::from),
    });
    let claim = || Claim::new(reads, [shared::span(target)]);
    // SAFETY: the target is writable, and the call has claimed it.
    call::claimed(py, claim, work_on(target.device(), target.size()), || unsafe {
        shared::apply_into(target, operator, operands)
    })
}
