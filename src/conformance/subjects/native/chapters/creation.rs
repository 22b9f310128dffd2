//! The creation functions.

use super::{Answer, int, ints, one, several};
use crate::conformance::Value;
use crate::conformance::subjects::native::{Args, scalar};
use crate::{self as xp, DType, DynArray, Indexing, Result};

pub(super) fn call(args: &Args) -> Answer {
    let (call, x) = (args.call, || args.array(0));
    let device = call.get("device").map(|_| xp::info::default_device());
    let options = xp::dtype_of(call.dtype("dtype")).device(device);
    let shape = || ints(args, "shape").unwrap_or_default();
    let number = |name, default: i32| scalar(call.scalar(name).unwrap_or(default.into()));
    let k = int(args, "k").unwrap_or(0);
    one(match call.function() {
        "arange" if call.get("stop").is_none() => {
            xp::arange(xp::Scalar::Int(0), number("start", 0), number("step", 1), options)
        }
        "arange" => xp::arange(number("start", 0), number("stop", 0), number("step", 1), options),
        "asarray" => match &call.args()[0] {
            Value::Array(_) => xp::asarray(x(), options.copy(call.flag("copy"))),
            Value::Scalar(only) => xp::asarray(scalar(*only), options),
            nested => {
                sequence(nested, call.dtype("dtype").map_or_else(|| general_dtype(nested), Ok)?)
            }
        },
        "empty" => xp::empty(shape(), options),
        "empty_like" => xp::empty_like(x(), options),
        "eye" => {
            let size: Vec<i128> =
                ["n_rows", "n_cols"].iter().filter_map(|n| int(args, n)).collect();
            xp::eye(size, options.k(k))
        }
        "from_dlpack" => {
            let options = xp::copy(call.flag("copy")).device(device);
            xp::from_dlpack(xp::foreign::DLPack::versioned(x(), false)?, options)
        }
        "full" => xp::full(shape(), number("fill_value", 0), options),
        "full_like" => xp::full_like(x(), number("fill_value", 0), options),
        "linspace" => {
            let options = options.endpoint(call.flag("endpoint").unwrap_or(true));
            xp::linspace(
                number("start", 0),
                number("stop", 0),
                int(args, "num").unwrap_or(0),
                options,
            )
        }
        "meshgrid" => {
            let indexing = call.get("indexing").and_then(Value::as_str);
            let indexing = indexing.map_or(Ok(Indexing::from(..)), str::parse)?;
            return several(&xp::meshgrid(args.arrays(), indexing)?);
        }
        "ones" => xp::ones(shape(), options),
        "ones_like" => xp::ones_like(x(), options),
        "tril" => xp::tril(x(), k),
        "triu" => xp::triu(x(), k),
        "zeros" => xp::zeros(shape(), options),
        "zeros_like" => xp::zeros_like(x(), options),
        _ => return Ok(None),
    })
}

/// Rust has no list of mixed scalars, so each is converted alone and the results are stacked.
fn sequence(nested: &Value, dtype: DType) -> Result<DynArray> {
    match (nested.as_scalar(), nested.items()) {
        (Some(only), _) => xp::asarray(scalar(only), dtype),
        (None, items) if items.is_empty() => xp::empty(0, dtype),
        (None, items) => {
            let rows = items.into_iter().map(|item| sequence(item, dtype));
            xp::stack(rows.collect::<Result<Vec<_>>>()?, 0)
        }
    }
}

/// The most general of the dtypes that the scalars get alone.
fn general_dtype(nested: &Value) -> Result<DType> {
    let scalars = nested.leaves().into_iter().filter_map(Value::as_scalar);
    { scalars }
        .try_fold(DType::Bool, |dtype, each| Ok(dtype.max(xp::asarray(scalar(each), ..)?.dtype())))
}
