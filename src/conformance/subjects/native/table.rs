//! Any function, through the library's table.

use super::agreement::{Answer, require_same};
use super::arrays::{Args, host_scalar, library_scalar};
use crate::conformance::model::History;
use crate::conformance::{Form, Value};
use crate::dynamic::binding::Returns;
use crate::dynamic::{self, Function};
use crate::{self as xp, DType, DynArray, Result, registry};

pub(super) fn call(args: &Args, function: &Function) -> Answer {
    let call = args.call;
    let positional = Vec::from_iter(call.args().iter().map(|given| argument(args, given)));
    let keywords = call.keywords().iter().map(|(name, given)| (*name, argument(args, given)));
    let keywords = Vec::from_iter(keywords);
    let spoil_another = || match call.history {
        History::Repeated => overwrite(&mut function.call(&positional, &keywords)?, xp::ones),
        _ => Ok(()),
    };
    spoil_another()?;
    let mut result = function.call(&positional, &keywords)?;
    spoil_another()?;
    if call.form() == Form::Overwriting {
        overwrite(&mut result, xp::zeros)?;
    }
    if call.history == History::ArgumentsOverwritten {
        args.arrays().iter().try_for_each(|x| overwrite(&mut x.clone().into(), xp::ones))?;
    }
    Ok(match (function.returns(), described(args, &result)?) {
        (Returns::Record(_, fields), Value::Tuple(items)) => {
            Value::Record(fields.iter().map(|(name, _)| name.to_string()).zip(items).collect())
        }
        // The table gives a view where Rust's function of that name is an operator.
        (Returns::View, Value::Array(view))
            if call.form() == Form::Function
                && let Some(operator) = registry::find(function.name()) =>
        {
            let computed = args.fetch(&operator.call([args.operand(0)])?)?;
            require_same("the operator's result and the view", &computed, &view)?;
            computed.into()
        }
        (_, value) => value,
    })
}

fn argument<'a>(args: &'a Args, given: &'a Value) -> dynamic::Value<'a> {
    match given {
        Value::None => dynamic::Value::None,
        Value::Scalar(weak) => library_scalar(*weak).into(),
        Value::Str(text) => text.as_str().into(),
        Value::DType(dtype) => (*dtype).into(),
        Value::Device => dynamic::Value::Device(args.device),
        Value::Array(array) => args.built(array).into(),
        Value::Tuple(items) | Value::List(items) => {
            dynamic::Value::Tuple(items.iter().map(|item| argument(args, item)).collect())
        }
        other => unreachable!("no function takes {other}"),
    }
}

/// Sets every element to one value, which no other array must show.
fn overwrite(
    result: &mut dynamic::Value<'_>,
    fill: fn((), DType) -> Result<DynArray>,
) -> Result<()> {
    match result {
        dynamic::Value::Array(array) => {
            let value = fill((), array.dtype())?.to_device(array.device())?;
            array.to_mut().set([xp::Index::ELLIPSIS], value)
        }
        dynamic::Value::Tuple(items) => items.iter_mut().try_for_each(|item| overwrite(item, fill)),
        _ => Ok(()),
    }
}

fn described(args: &Args, result: &dynamic::Value<'_>) -> Answer {
    Ok(match result {
        dynamic::Value::None => Value::None,
        dynamic::Value::Scalar(scalar) => host_scalar(*scalar).into(),
        dynamic::Value::Str(text) => Value::Str(text.to_string()),
        dynamic::Value::DType(dtype) => (*dtype).into(),
        dynamic::Value::Device(_) => Value::Device,
        dynamic::Value::Array(array) => args.fetch(array)?.into(),
        dynamic::Value::Graph(_) => unreachable!("a function's result has been computed"),
        dynamic::Value::Ints(ints) => ints.as_slice().into(),
        dynamic::Value::Tuple(items) => {
            Value::Tuple(items.iter().map(|item| described(args, item)).collect::<Answer<_>>()?)
        }
    })
}
