//! Indexing, transposes and scalar conversions.

use super::{Answer, one, operand};
use crate::conformance::subjects::native::{Args, realise, value};
use crate::conformance::{Scalar, Slice, Value};
use crate::{self as xp, DynArray, Error, ErrorKind, Index, NewAxis, Result};

pub(super) fn call(args: &Args) -> Answer {
    let x = || args.array(0);
    match args.call.function() {
        "T" => one(x().t()),
        "mT" => one(x().mt()),
        "__getitem__" => one(x().slice(index(args))),
        "__setitem__" => {
            // A target that shares its buffer is copied first, which changes its layout.
            let has_own_buffer = x().size() % 2 == 1 || x().ndim() > 1;
            let mut target =
                if has_own_buffer { realise(args.call.array(0))? } else { x().clone() };
            target.set(index(args), operand(args, 2))?;
            value(&target).map(Some)
        }
        method @ ("__bool__" | "__int__" | "__index__" | "__float__" | "__complex__") => {
            converted(method, x()).map(|scalar| Some(scalar.into()))
        }
        _ => Ok(None),
    }
}

fn index(args: &Args) -> Vec<Index> {
    let item = |item: &Value| match item {
        Value::Scalar(at) => Index::from(at.int()),
        Value::Array(array) => Index::from(args.built(array)),
        Value::Ellipsis => Index::ELLIPSIS,
        &Value::Slice(Slice { start, stop, step }) => match (start, stop, step.unwrap_or(1)) {
            (Some(start), Some(stop), step) => Index::stepped(start..stop, step),
            (Some(start), None, step) => Index::stepped(start.., step),
            (None, Some(stop), step) => Index::stepped(..stop, step),
            (None, None, step) => Index::stepped(.., step),
        },
        _ => Index::from(NewAxis),
    };
    args.call.args()[1].items().into_iter().map(item).collect()
}

/// The crate's one conversion is `item`. The rest is what Python's types make of its result.
fn converted(method: &str, x: &DynArray) -> Result<Scalar> {
    let item: Scalar = match x.item()? {
        xp::Scalar::Bool(x) => x.into(),
        xp::Scalar::Int(x) => x.into(),
        xp::Scalar::Real(x) => x.into(),
        xp::Scalar::Complex(z) => z.into(),
    };
    Ok(match (method, item) {
        ("__bool__", _) => x.astype::<bool>()?.item()?.into(),
        ("__complex__", Scalar::Real(nan)) if nan.is_nan() => xp::Complex::new(nan, nan).into(),
        ("__complex__", _) => x.astype::<xp::Complex<f64>>()?.item()?.into(),
        ("__float__", _) => x.astype::<f64>()?.item()?.into(),
        ("__int__" | "__index__", Scalar::Bool(_) | Scalar::Int(_)) => item.int().into(),
        ("__int__", Scalar::Real(real)) if real.is_finite() => item.int().into(),
        _ => return Err(Error::new(ErrorKind::Value, format!("{method}: {item} is no integer"))),
    })
}
