//! Holds a subject's answer against what was expected.

use super::expect::Expected;
use super::mismatch::Mismatch;
use crate::conformance::model::{Call, Form, History, HostArray, Outcome, Value, Worst, snippet};

pub(super) fn assess(
    call: &Call,
    expected: &Expected,
    outcome: &Outcome,
) -> Result<Worst, Mismatch> {
    let first_line = |text: &str| text.lines().next().unwrap_or_default().to_string();
    let complaint = match outcome {
        Outcome::Returned { .. } if call.program.is_some() => return Ok(None),
        Outcome::Refused(text) if call.program.is_some() => {
            first_line(text.trim_start_matches("AssertionError: "))
        }
        Outcome::Returned { value, inputs } => {
            let worst = match call.form == Form::Overwriting && is_zeroed(expected, value) {
                true => None,
                false => expected.compare(value)?,
            };
            if call.history != History::ArgumentsOverwritten {
                assess_arguments(call, value, inputs)?;
            }
            return Ok(worst);
        }
        Outcome::Refused(_)
            if matches!(expected, Expected::Refusal | Expected::OrRefusal(_) | Expected::Open) =>
        {
            return Ok(None);
        }
        Outcome::Refused(text) => format!("refused a valid call: {}", first_line(text)),
        Outcome::Malformed(text) => format!("returned something else: {}", first_line(text)),
        Outcome::Crashed(text) => format!("crashed: {}", first_line(text)),
        _ => "did not answer in time".into(),
    };
    Err(Mismatch::standard(complaint))
}

/// Whether the value is the expected array with every element set to zero.
fn is_zeroed(expected: &Expected, value: &Value) -> bool {
    match (expected, value) {
        (Expected::OrRefusal(inner), _) => is_zeroed(inner, value),
        (Expected::Value(Value::Array(x)), Value::Array(found)) => {
            found.same(&HostArray::vector(x.dtype(), [0]).cycled(x.shape()))
        }
        _ => false,
    }
}

/// Each argument must be as it was, except that the target of a write may hold the result, and a
/// view of the target may show it.
fn assess_arguments(call: &Call, result: &Value, inputs: &[HostArray]) -> Result<(), Mismatch> {
    let given = call.arrays();
    if !inputs.is_empty() && inputs.len() != given.len() {
        let (read, all) = (inputs.len(), given.len());
        return Err(Mismatch::standard(format!("read back {read} arguments of {all}")));
    }
    for (place, (before, after)) in given.into_iter().zip(inputs).enumerate() {
        if place == 0 && call.writes() && result.as_array().is_some_and(|x| x.same(after)) {
            continue;
        }
        if place > 0 && call.writes() && before.is_shared() {
            continue;
        }
        if let Err(change) = Expected::exactly(before.clone()).compare(&after.clone().into()) {
            let (name, how) = (snippet::variable(place), change.message);
            return Err(Mismatch::standard(format!("the argument {name} was changed: {how}")));
        }
    }
    Ok(())
}
