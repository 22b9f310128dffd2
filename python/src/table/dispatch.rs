//! Runs a function of the table by the module's rules for views, claims and exposed bools.

use pyo3::prelude::*;
use xparray::__private::try_collect;
use xparray::dynamic::binding::{Kind, Returns};
use xparray::dynamic::{Function, Value};
use xparray::foreign::shared;
use xparray::{self as xp, DType, ErrorKind};

use super::arguments::Arguments;
pub use super::output::Output;
use crate::array::{Access, Array};
use crate::call::{self, exception};
use crate::claims::Claim;
use crate::deferral;
use crate::device::work_on;

/// `viewed` starts with the objects that were given for the first parameter.
#[inline]
pub(super) fn call(
    py: Python<'_>,
    function: &Function,
    arguments: &mut Arguments<'_, '_>,
    viewed: &[Bound<'_, PyAny>],
) -> PyResult<Output> {
    let values = &mut arguments.values[..];
    let view = |values: &[Value<'_>]| call::run(py, [], 0, || Ok(function.run(values)));
    let (parts, access) = match function.returns() {
        Returns::View | Returns::Views => (view(values)?, Access::Inherited),
        Returns::ReadOnlyView | Returns::ReadOnlyViews => (view(values)?, Access::ReadOnly),
        Returns::ViewOrCopy => {
            let place = function.place_of("copy").map_err(exception)?;
            let copy = std::mem::replace(&mut values[place], false.into());
            let attempt = (copy != true.into()).then(|| view(values)).transpose()?;
            let may_copy =
                |error: &xp::Error| copy == Value::None && error.kind() == ErrorKind::Layout;
            match attempt.filter(|attempt| !attempt.as_ref().is_err_and(may_copy)) {
                Some(parts) => (parts, Access::Inherited),
                None => {
                    values[place] = true.into();
                    return compute(py, function, values, arguments.has_exposed_bools);
                }
            }
        }
        _ if function.can_be_deferred() => {
            return defer_or_compute(py, function, values, arguments.has_exposed_bools);
        }
        _ => {
            if let Some(Value::Graph(graph)) = values.first_mut() {
                let is_temporary = deferral::is_temporary(viewed[0].cast_exact()?);
                match is_temporary.then(|| deferral::stream(py, graph, None)).transpose()? {
                    Some(Some(snapshot)) => *graph = snapshot,
                    _ => deferral::compute_values(py, values)?,
                }
            }
            return compute(py, function, values, arguments.has_exposed_bools);
        }
    };
    // Only read-only views are of other arguments than the first.
    let whole = arguments.first.as_ref().map(Bound::get);
    let whole = whole.or_else(|| Some(viewed.first()?.cast_exact::<Array>().ok()?.get()));
    let mut wrap = |part| Ok(whole.expect("a view is of an array").view(part, access));
    parts.and_then(|parts| Output::new(parts, &mut wrap)).map_err(exception)
}

/// Records a call that can wait, and otherwise runs it. Any array among the values may be pending.
#[inline]
pub fn defer_or_compute(
    py: Python<'_>,
    function: &Function,
    values: &mut [Value<'_>],
    has_exposed_bools: bool,
) -> PyResult<Output> {
    if function.can_be_deferred()
        && !has_exposed_bools
        && deferral::defers_call(function, values)
        && let Some(result) = deferral::record(py, function, values)?
    {
        return Ok(Output::Array(result));
    }
    deferral::compute_values(py, values)?;
    compute(py, function, values, has_exposed_bools)
}

/// Runs a function whose results are independent of its arguments. Every function and operator
/// that computes a new array comes through here.
#[inline]
fn compute(
    py: Python<'_>,
    function: &Function,
    values: &[Value<'_>],
    has_exposed_bools: bool,
) -> PyResult<Output> {
    let claim = || {
        let read = kinds(function).zip(values).filter(|(kind, _)| *kind != Kind::Like);
        let arrays = read.flat_map(|(_, value)| value.items()).filter_map(Value::as_array);
        let streamed = if let Some(Value::Graph(x)) = values.first() { x.spans() } else { vec![] };
        Claim::new(arrays.map(shared::span).chain(streamed), [])
    };
    let device = values.iter().find_map(Value::gpu).unwrap_or_default();
    call::claimed(py, claim, work_on(device, function.work(values)), || match has_exposed_bools {
        true => run_on_mended_bools(function, values),
        false => Output::new(function.run(values)?, &mut Array::fresh),
    })
}

fn kinds(function: &Function) -> impl Iterator<Item = Kind> {
    function.parameters().iter().map(|parameter| parameter.kind)
}

/// No kernel may meet a bool that is neither 0 nor 1. Those that are only gathered go as bytes,
/// which spares looking at the rest.
#[cold]
fn run_on_mended_bools(function: &Function, values: &[Value<'_>]) -> xp::Result<Output> {
    let mut gathers_bytes = false;
    let fit = try_collect(kinds(function).zip(values).map(|(kind, value)| match (kind, value) {
        (Kind::Like, _) => Ok(value.clone()),
        (Kind::Gathered, Value::Array(x)) if x.dtype() == DType::Bool => {
            gathers_bytes = true;
            x.bitcast::<u8>().map(Value::from)
        }
        _ => mended(value),
    }))?;
    Output::new(function.run(&fit)?, &mut |result| match gathers_bytes {
        true => Array::fresh(xp::astype(result, DType::Bool, ..)?),
        false => Array::fresh(result),
    })
}

fn mended<'a>(value: &'a Value<'a>) -> xp::Result<Value<'a>> {
    Ok(match value {
        Value::Array(x) => shared::mended_bools(x)?.map_or((&**x).into(), Value::from),
        Value::Tuple(items) => Value::Tuple(try_collect(items.iter().map(mended))?),
        other => other.clone(),
    })
}
