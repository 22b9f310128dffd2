//! Attributes, indexing and scalar conversions.

use super::agreement::{Answer, write_both_ways};
use super::arrays::{Args, host_scalar, slice_index};
use crate::conformance::{Scalar, Value};
use crate::{self as xp, Device, DynArray, Error, ErrorKind, Index, NewAxis, Result};

/// Nothing if an array has no such method or attribute.
pub(super) fn call(args: &Args) -> Answer<Option<Value>> {
    let x = || args.array(0);
    Ok(Some(match args.call.function() {
        "device" if x().device() == args.device => Value::Device,
        "device" => x().device().to_string().as_str().into(),
        "dtype" => x().dtype().into(),
        "ndim" => x().ndim().into(),
        "shape" => x().shape().into(),
        "size" => x().size().into(),
        "to_device" => args.fetch(&x().to_device(args.device)?)?.into(),
        "T" => args.fetch(&x().t()?)?.into(),
        "mT" => args.fetch(&x().mt()?)?.into(),
        "__getitem__" => args.fetch(&x().slice(index(args))?)?.into(),
        "__setitem__" => {
            let assign = |x: &mut DynArray| x.set(index(args), args.operand(2));
            write_both_ways(args, assign, assign)?
        }
        method @ ("__bool__" | "__int__" | "__index__" | "__float__" | "__complex__") => {
            converted(method, &x().to_device(Device::HOST)?)?.into()
        }
        _ => return Ok(None),
    }))
}

fn index(args: &Args) -> Vec<Index> {
    let item = |item: &Value| match item {
        Value::Scalar(at) => Index::from(at.int()),
        Value::Array(array) => Index::from(args.built(array)),
        Value::Ellipsis => Index::ELLIPSIS,
        Value::Slice(slice) => slice_index(slice),
        _ => Index::from(NewAxis),
    };
    args.call.args()[1].items().into_iter().map(item).collect()
}

/// The crate's one conversion is `item`. The rest is what Python's types make of its result.
fn converted(method: &str, x: &DynArray) -> Result<Scalar> {
    let item = host_scalar(x.item()?);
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
