//! The parameters of a distribution, and the size that they broadcast to.

use std::ops::RangeFull;

use super::batch::Batch;
use crate::array::arguments::IntList;
use crate::array::eval::extreme;
use crate::array::{DynArray, Ints};
use crate::backend;
use crate::dtype::{DType, Scalar};
use crate::error::{Result, Tuple, bail};
use crate::program::operand::{Arg, common_device};
use crate::program::reduction::End;
use crate::registry::Argument;
use crate::storage::{Device, Dims, Raw, layout};

/// The shape of a random array: any [`Ints`], or `..` for the shape of the parameters.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a size",
    note = "write `3` or `[2, 3]`, or `..` for the shape of the parameters"
)]
pub trait Size {
    #[doc(hidden)]
    fn into_size(self) -> Option<IntList>;
}

impl<L: Ints> Size for L {
    fn into_size(self) -> Option<IntList> {
        Some(self.into_ints())
    }
}

impl<L: Ints> Size for Option<L> {
    fn into_size(self) -> Option<IntList> {
        self.map(L::into_ints)
    }
}

impl Size for RangeFull {
    fn into_size(self) -> Option<IntList> {
        None
    }
}

impl Batch {
    /// By default it has the parameters' shape and device.
    pub(super) fn for_parameters(
        parameters: &[Arg<'_>; 2],
        size: Option<IntList>,
        dtype: DType,
        device: Option<Device>,
    ) -> Result<Batch> {
        let described = [parameters[0].describe()?, parameters[1].describe()?];
        let own = layout::broadcast_shapes(described.iter().flatten().map(|(_, shape)| *shape))?;
        let shape = size.map_or_else(|| Ok(Dims::clone(&own)), |size| size.to_shape())?;
        if layout::require_broadcast(&own, &shape).is_err() {
            let (own, shape) = (Tuple(&own), Tuple(&shape));
            bail!(Shape, "parameters of shape {own} do not broadcast to the size {shape}");
        }
        let home = common_device(parameters)?;
        Batch::new(shape, dtype, device.unwrap_or(home))
    }

    /// A parameter as an operand beside the batch. A number is not sent to a GPU as an array.
    pub(super) fn beside(&self, parameter: &DynArray) -> Result<Argument<'static>> {
        match parameter.ndim() == 0 && parameter.device() == Device::HOST {
            true => parameter.item().map(Argument::from),
            false => parameter.to_device(self.device).map(Argument::from),
        }
    }
}

/// Both parameters as the arrays that `convert` makes, given each one's place. Numbers join an
/// array on its device, and otherwise stay on the host, where checking them waits for no GPU.
pub(super) fn together(
    parameters: &[Arg<'_>; 2],
    convert: impl Fn(usize, &Arg<'_>) -> Result<Raw>,
) -> Result<[DynArray; 2]> {
    let home = common_device(parameters)?;
    let each = |at| DynArray::adopt(backend::transfer(convert(at, &parameters[at])?, home)?);
    Ok([each(0)?, each(1)?])
}

/// The least and the greatest element, which are NaN if any is. Nothing if there is none.
pub(super) fn extremes(x: &Raw) -> Result<Vec<Scalar>> {
    let ends = [End::Least, End::Greatest].into_iter().filter(|_| x.size() > 0);
    ends.map(|end| extreme(x, end)).collect()
}

/// The least or the greatest element of a real floating array, if `is_bad` holds for it.
pub(super) fn bad_extreme(x: &DynArray, is_bad: fn(f64) -> bool) -> Result<Option<Scalar>> {
    Ok(extremes(x.raw())?.into_iter().find(|end| matches!(*end, Scalar::Real(x) if is_bad(x))))
}
