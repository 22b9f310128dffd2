//! Operands with their types erased, and the rules by which they promote and broadcast.

use smallvec::SmallVec;

use super::graph::Lazy;
use super::kernel::MAX_OPERANDS;
use super::operator::{Operator, Signature};
use crate::dtype::{DType, Scalar};
use crate::error::{Result, bail};
use crate::storage::{Device, Raw, layout};

/// An operand with its type erased.
pub enum Arg<'a> {
    Borrowed(&'a Raw),
    /// An array that may give its buffer to the result.
    Owned(Raw),
    Scalar(Scalar),
    Lazy(Lazy),
}

impl Arg<'_> {
    #[inline]
    pub(crate) fn raw(&self) -> Option<&Raw> {
        match self {
            Arg::Borrowed(raw) => Some(raw),
            Arg::Owned(raw) => Some(raw),
            Arg::Scalar(_) | Arg::Lazy(_) => None,
        }
    }

    /// The dtype and shape of anything but a scalar.
    #[inline]
    pub(crate) fn describe(&self) -> Result<Option<(DType, &[usize])>> {
        Ok(match self {
            Arg::Lazy(lazy) => Some(lazy.describe()?),
            other => other.raw().map(|raw| (raw.dtype(), raw.shape())),
        })
    }

    /// A scalar goes with any device, and has none.
    #[inline]
    pub(crate) fn device(&self) -> Option<Device> {
        match self {
            Arg::Lazy(lazy) => lazy.0.as_ref().ok().map(|node| node.device),
            other => other.raw().map(Raw::device),
        }
    }

    /// Refuses to be written to an array on another device.
    #[inline]
    pub(crate) fn require_device_of(&self, target: &Raw) -> Result<()> {
        self.device().map_or(Ok(()), |own| target.device().require_same(own))
    }
}

/// The dtype to which arrays and scalars promote. At least one must be an array.
#[inline]
pub(crate) fn common_dtype(args: &[Arg<'_>]) -> Result<DType> {
    let mut common: Option<DType> = None;
    for arg in args {
        if let Some((dtype, _)) = arg.describe()? {
            common = Some(common.map_or(Ok(dtype), |common| common.promote(dtype))?);
        }
    }
    let Some(mut common) = common else { bail!(DType, "at least one operand must be an array") };
    for arg in args {
        if let Arg::Scalar(scalar) = arg {
            common = common.promote_scalar(*scalar)?;
        }
    }
    Ok(common)
}

/// The device that all the arrays among the operands are on.
#[inline]
pub(crate) fn common_device(args: &[Arg<'_>]) -> Result<Device> {
    Device::common(args.iter().filter_map(Arg::device))
}

impl Signature {
    pub(crate) fn of(operator: &Operator, args: &[Arg<'_>]) -> Result<Signature> {
        if args.len() != operator.parameters().len() {
            bail!(Value, "takes {} operands, not {}", operator.parameters().len(), args.len());
        }
        let common = match (operator.has_condition, args) {
            (true, [_, Arg::Scalar(first), Arg::Scalar(second)]) => {
                let widen = |a: &Scalar, b: &Scalar| a.default_dtype().promote_scalar(*b);
                widen(first, second).or_else(|_| widen(second, first))?
            }
            (has_condition, _) => common_dtype(&args[usize::from(has_condition)..])?,
        };
        operator.class().require(common)?;
        let mut result = operator.result_dtype(common);
        if operator.has_condition || operator.keeps_first_dtype {
            let Some((first, _)) = args[0].describe()? else {
                bail!(DType, "{} must be an array, not a scalar", operator.parameters()[0]);
            };
            if operator.keeps_first_dtype {
                result = first;
            } else if first != DType::Bool {
                bail!(DType, "the condition must be a bool array, not {first}");
            }
        }
        let mut shapes: SmallVec<[&[usize]; MAX_OPERANDS]> = SmallVec::new();
        for arg in args {
            shapes.extend(arg.describe()?.map(|(_, shape)| shape));
        }
        let shape = layout::broadcast_shapes(shapes.iter().copied())?;
        layout::checked_size(&shape, result)?;
        Ok(Signature { common, result, shape, device: common_device(args)? })
    }
}
