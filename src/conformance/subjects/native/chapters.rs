//! The chapters other than elementwise, linear algebra and transforms.

mod array_object;
mod creation;
mod data_type;

use super::{Args, scalar, value};
use crate::conformance::Value;
use crate::registry::Argument;
use crate::{self as xp, DynArray, Result, Side};

pub(super) fn call(args: &Args) -> Option<Result<Value>> {
    let chapters =
        [array_object::call, creation::call, data_type::call, manipulate, reduce, select];
    chapters.iter().find_map(|chapter| chapter(args).transpose())
}

/// Nothing if the function is not in this chapter.
type Answer = Result<Option<Value>>;

fn one(array: Result<DynArray>) -> Answer {
    value(&array?).map(Some)
}

fn several(arrays: &[DynArray]) -> Answer {
    Ok(Some(Value::Tuple(arrays.iter().map(value).collect::<Result<_>>()?)))
}

fn record<const N: usize>(fields: [(&str, DynArray); N]) -> Answer {
    let fields = fields.iter().map(|(name, array)| Ok((name.to_string(), value(array)?)));
    Ok(Some(Value::Record(fields.collect::<Result<_>>()?)))
}

/// An integer or a tuple of them, unless it is left out.
fn ints(args: &Args, parameter: &str) -> Option<Vec<i64>> {
    args.call.get(parameter).map(Value::ints)
}

fn int(args: &Args, parameter: &str) -> Option<i128> {
    args.call.scalar(parameter).map(|x| x.int())
}

/// An array or a scalar.
fn operand<'a>(args: &'a Args, position: usize) -> Argument<'a> {
    match args.call.args()[position].as_scalar() {
        Some(weak) => scalar(weak).into(),
        None => args.array(position).into(),
    }
}

fn manipulate(args: &Args) -> Answer {
    let (x, axis) = (|| args.array(0), ints(args, "axis"));
    let list = |parameter| ints(args, parameter).unwrap_or_default();
    one(match args.call.function() {
        "broadcast_arrays" => return several(&xp::broadcast_arrays(args.arrays())?),
        "broadcast_shapes" => {
            return Ok(Some(
                xp::broadcast_shapes(args.call.args().iter().map(Value::ints))?.into(),
            ));
        }
        "broadcast_to" => xp::broadcast_to(x(), list("shape")),
        "concat" if args.call.keywords().is_empty() => xp::concat(args.arrays(), ..),
        "concat" => xp::concat(args.arrays(), axis.map(|axis| axis[0])),
        "expand_dims" => xp::expand_dims(x(), list("axis")),
        "flip" => xp::flip(x(), axis),
        "moveaxis" => xp::moveaxis(x(), list("source"), list("destination")),
        "permute_dims" => xp::permute_dims(x(), list("axes")),
        "repeat" => match int(args, "repeats") {
            Some(count) => xp::repeat(x(), count, axis),
            None => xp::repeat(x(), args.array(1), axis),
        },
        "reshape" => xp::reshape(x(), list("shape"), xp::copy(args.call.flag("copy"))),
        "roll" => match int(args, "shift") {
            Some(shift) => xp::roll(x(), shift, axis),
            None => xp::roll(x(), list("shift"), axis),
        },
        "squeeze" => xp::squeeze(x(), list("axis")),
        "stack" => xp::stack(args.arrays(), axis),
        "tile" => xp::tile(x(), list("repetitions")),
        "unstack" => return several(&xp::unstack(x(), axis)?),
        _ => return Ok(None),
    })
}

fn reduce(args: &Args) -> Answer {
    let (call, x) = (args.call, || args.array(0));
    let flag = |name| call.flag(name).unwrap_or(false);
    let along = xp::axis(ints(args, "axis"));
    let options = along.clone().keepdims(flag("keepdims"));
    let correction = call.scalar("correction").map_or(0.0, |x| x.real());
    let running =
        along.clone().dtype_of(call.dtype("dtype")).include_initial(flag("include_initial"));
    one(match call.function() {
        "all" => Ok(xp::all(x(), options)?.into_dyn()),
        "any" => Ok(xp::any(x(), options)?.into_dyn()),
        "argmax" => Ok(xp::argmax(x(), options)?.into_dyn()),
        "argmin" => Ok(xp::argmin(x(), options)?.into_dyn()),
        "count_nonzero" => Ok(xp::count_nonzero(x(), options)?.into_dyn()),
        "cumulative_prod" => xp::cumulative_prod(x(), running),
        "cumulative_sum" => xp::cumulative_sum(x(), running),
        "diff" => {
            let mut options = along.n(int(args, "n").unwrap_or(1));
            if let Some(values) = args.named("prepend") {
                options = options.prepend(values);
            }
            if let Some(values) = args.named("append") {
                options = options.append(values);
            }
            xp::diff(x(), options)
        }
        "max" => xp::max(x(), options),
        "mean" => xp::mean(x(), options),
        "min" => xp::min(x(), options),
        "prod" => xp::prod(x(), options.dtype_of(call.dtype("dtype"))),
        "std" => xp::std(x(), options.correction(correction)),
        "sum" => xp::sum(x(), options.dtype_of(call.dtype("dtype"))),
        "var" => xp::var(x(), options.correction(correction)),
        _ => return Ok(None),
    })
}

fn select(args: &Args) -> Answer {
    let (call, x, axis) = (args.call, || args.array(0), ints(args, "axis"));
    let mut order = xp::SortOptions::from(axis.clone());
    if let Some(descending) = call.flag("descending") {
        order = order.descending(descending);
    }
    if let Some(stable) = call.flag("stable") {
        order = order.stable(stable);
    }
    one(match call.function() {
        "argsort" => Ok(xp::argsort(x(), order)?.into_dyn()),
        "isin" => {
            let invert = call.flag("invert").unwrap_or(false);
            Ok(xp::isin(operand(args, 0), operand(args, 1), xp::invert(invert))?.into_dyn())
        }
        "nonzero" => {
            return several(&Vec::from_iter(xp::nonzero(x())?.into_iter().map(|x| x.into_dyn())));
        }
        "searchsorted" => {
            let is_right = call.get("side").and_then(Value::as_str) == Some("right");
            let side = if is_right { Side::Right } else { Side::Left };
            let options = args.named("sorter").map_or(side.into(), |sorter| side.sorter(sorter));
            Ok(xp::searchsorted(x(), operand(args, 1), options)?.into_dyn())
        }
        "sort" => xp::sort(x(), order),
        "take" => xp::take(x(), args.array(1), axis),
        "take_along_axis" => xp::take_along_axis(x(), args.array(1), axis),
        "unique_all" => {
            let found = xp::unique_all(x())?;
            return record([
                ("values", found.values),
                ("indices", found.indices.into_dyn()),
                ("inverse_indices", found.inverse_indices.into_dyn()),
                ("counts", found.counts.into_dyn()),
            ]);
        }
        "unique_counts" => {
            let found = xp::unique_counts(x())?;
            return record([("values", found.values), ("counts", found.counts.into_dyn())]);
        }
        "unique_inverse" => {
            let found = xp::unique_inverse(x())?;
            let inverse = found.inverse_indices.into_dyn();
            return record([("values", found.values), ("inverse_indices", inverse)]);
        }
        "unique_values" => xp::unique_values(x()),
        "where" => xp::where_(x(), operand(args, 1), operand(args, 2)),
        _ => return Ok(None),
    })
}
