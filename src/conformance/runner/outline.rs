//! Calls without their elements, to tell which are alike.

use crate::conformance::model::{Call, HostArray, Scalar, Value};

/// The parameters whose scalars are elements. Any other number is an axis, a length or the like.
const OPERANDS: [&str; 9] =
    ["x1", "x2", "min", "max", "fill_value", "value", "obj", "start", "stop"];

pub(super) fn is_operand(parameter: &str) -> bool {
    OPERANDS.contains(&parameter)
}

/// The arguments as text, with each array as `describe` gives it and each operand as its type.
pub(super) fn outline(call: &Call, describe: fn(&HostArray) -> String) -> String {
    let argument = |(name, value): (&str, &Value)| match value {
        Value::Scalar(Scalar::Bool(_)) if is_operand(name) => format!("{name}: bool"),
        Value::Scalar(Scalar::Int(_)) if is_operand(name) => format!("{name}: int"),
        Value::Scalar(Scalar::Real(_)) if is_operand(name) => format!("{name}: float"),
        Value::Scalar(_) if is_operand(name) => format!("{name}: complex"),
        Value::DType(_) => format!("{name}: dtype"),
        Value::List(items) if is_operand(name) => format!("{name}: {} items", items.len()),
        _ => format!("{name}={}", value.source(&mut |x| describe(x))),
    };
    Vec::from_iter(call.named().map(argument)).join(", ")
}

/// A number that follows from the seed and the text.
pub(super) fn hash(seed: u64, text: &str) -> usize {
    let mix = |hash: u64, byte| (hash ^ u64::from(byte)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    (text.bytes().fold(seed, mix) >> 32) as usize
}
