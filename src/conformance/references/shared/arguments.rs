//! Reads the arguments of a call for a reference.

use crate::conformance::model::spec;
use crate::conformance::references::prelude::*;

pub(crate) fn integer(call: &Call, name: &str) -> Option<i64> {
    call.scalar(name).map(|x| x.int() as i64)
}

pub(crate) fn lengths(shape: &Value) -> Vec<usize> {
    shape.ints().into_iter().map(|length| length as usize).collect()
}

/// The dtype that operands promote to, if the standard defines one and the subject has it.
pub(crate) fn common_dtype<'a>(
    cx: &Context,
    operands: impl IntoIterator<Item = &'a Value>,
) -> Result<DType, Expected> {
    let dtype = promoted(operands).ok_or_else(our_error)?;
    if cx.profile.dtypes.contains(&dtype) { Ok(dtype) } else { Err(Expected::Open) }
}

/// The dtype that arrays, dtypes and scalars promote to, where the standard defines one.
pub(crate) fn promoted<'a>(operands: impl IntoIterator<Item = &'a Value>) -> Option<DType> {
    let operands: Vec<&Value> = operands.into_iter().collect();
    let mut dtypes =
        operands.iter().filter_map(|x| x.as_array().map(HostArray::dtype).or(x.as_dtype()));
    let first = dtypes.next()?;
    let strong = dtypes.try_fold(first, spec::promote)?;
    operands.iter().filter_map(|x| x.as_scalar()).try_fold(strong, |dtype, scalar| match scalar {
        Scalar::Bool(_) => (dtype == DType::Bool).then_some(dtype),
        Scalar::Int(x) if dtype.is_int() => {
            let (least, greatest) = dtype.int_range();
            (least..=greatest).contains(&x).then_some(dtype)
        }
        Scalar::Int(_) | Scalar::Real(_) => dtype.is_float().then_some(dtype),
        Scalar::Complex(_) => dtype.is_float().then(|| dtype.complexified()),
    })
}

/// The call without the keyword, and with each of `values`.
pub(crate) fn with_each<T: Into<Value>>(
    call: Call,
    keyword: &'static str,
    values: impl IntoIterator<Item = T>,
) -> Vec<Call> {
    let given = values.into_iter().map(|value| call.clone().kw(keyword, value));
    [call.clone()].into_iter().chain(given).collect()
}
