//! The functions about dtypes.

use super::{Answer, one};
use crate::conformance::Value;
use crate::conformance::subjects::native::{Args, scalar};
use crate::{self as xp, DType, DTypeKind, DTypeOrScalar, Result};

pub(super) fn call(args: &Args) -> Answer {
    let given = args.call.args();
    let dtype = |at: usize| given[at].as_dtype().unwrap_or_else(|| args.array(at).dtype());
    let record = |fields: &[(&str, Value)]| {
        Value::Record(fields.iter().map(|(name, x)| (name.to_string(), x.clone())).collect())
    };
    Ok(Some(match args.call.function() {
        "astype" => {
            let device = args.call.get("device").map(|_| xp::info::default_device());
            return one(xp::astype(
                args.array(0),
                dtype(1),
                xp::copy(args.call.flag("copy")).device(device),
            ));
        }
        "can_cast" => xp::can_cast(dtype(0), dtype(1)).into(),
        "finfo" => {
            let info = xp::finfo(dtype(0))?;
            record(&[
                ("bits", info.bits.into()),
                ("eps", info.eps.into()),
                ("max", info.max.into()),
                ("min", info.min.into()),
                ("smallest_normal", info.smallest_normal.into()),
                ("dtype", info.dtype.into()),
            ])
        }
        "iinfo" => {
            let info = xp::iinfo(dtype(0))?;
            record(&[
                ("bits", info.bits.into()),
                ("max", info.max.into()),
                ("min", info.min.into()),
                ("dtype", info.dtype.into()),
            ])
        }
        "isdtype" => {
            let items = given[1].items();
            let names = items.iter().filter_map(|item| item.as_str());
            let kinds: Vec<DTypeKind> = names.map(str::parse).collect::<Result<_>>()?;
            let dtypes: Vec<DType> = items.iter().filter_map(|item| item.as_dtype()).collect();
            xp::isdtype(dtype(0), (kinds, dtypes)).into()
        }
        "result_type" => {
            let entry = |(at, given): (usize, &Value)| -> DTypeOrScalar {
                given.as_scalar().map_or_else(|| dtype(at).into(), |weak| scalar(weak).into())
            };
            xp::result_type(given.iter().enumerate().map(entry))?.into()
        }
        _ => return Ok(None),
    }))
}
