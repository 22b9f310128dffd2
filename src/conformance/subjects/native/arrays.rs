//! The suite's arrays and scalars as the library's, and back.

use super::agreement::{Answer, Fault};
use super::device::usable_devices;
use crate::conformance::{Call, HostArray, Scalar, Slice, Step};
use crate::registry::Argument;
use crate::storage::Raw;
use crate::{DType, Device, DynArray, Index, Result, backend};

/// A call whose arrays have been built.
pub(super) struct Args<'a> {
    pub call: &'a Call,
    /// Where the result must be.
    pub device: Device,
    arrays: Vec<DynArray>,
}

impl<'a> Args<'a> {
    pub fn new(call: &'a Call, device: Device) -> Result<Self> {
        let [home, device] = match call.placement {
            Some(at) => [at.arguments, at.result].map(|place| usable_devices()[place]),
            None => [device; 2],
        };
        let given = call.arrays();
        let shared = given.iter().find(|x| x.is_shared()).map(|x| realise_on(&x.recipe().0, home));
        let shared = shared.transpose()?;
        let arrays = given.into_iter().map(|array| match &shared {
            Some(base) if array.is_shared() => viewed(base.clone(), &array.recipe().1),
            _ => realise_on(array, home),
        });
        Ok(Args { call, device, arrays: arrays.collect::<Result<_>>()? })
    }

    /// The elements of a result, which must be on the call's device.
    pub fn fetch(&self, result: &DynArray) -> Answer<HostArray> {
        let (found, device) = (result.device(), self.device);
        if found != device {
            return Err(Fault::Disagreement(format!("an array on {found}, not on {device}")));
        }
        Ok(host(result)?)
    }

    /// Every array, in the order of [`Call::arrays`].
    pub fn arrays(&self) -> &[DynArray] {
        &self.arrays
    }

    /// The positional argument that the function's cases always make an array.
    pub fn array(&self, position: usize) -> &DynArray {
        self.built(self.call.array(position))
    }

    /// The positional argument that they always make an array or a scalar.
    pub fn operand(&self, position: usize) -> Argument<'_> {
        match self.call.args()[position].as_scalar() {
            Some(weak) => library_scalar(weak).into(),
            None => self.array(position).into(),
        }
    }

    /// The library's array for one of the call's own.
    pub fn built(&self, array: &HostArray) -> &DynArray {
        let place = self.call.arrays().iter().position(|other| std::ptr::eq(*other, array));
        &self.arrays[place.expect("an array of this call")]
    }
}

pub(crate) fn realise(array: &HostArray) -> Result<DynArray> {
    realise_on(array, Device::HOST)
}

/// The library's array with these elements, laid out by the library's own views. They are taken on
/// the device, since a transfer gives a row-major copy.
pub(crate) fn realise_on(array: &HostArray, device: Device) -> Result<DynArray> {
    let (base, steps) = array.recipe();
    let mut raw = Raw::host_zeros(base.dtype(), base.shape())?;
    if base.dtype() == DType::Bool {
        raw.elements_mut().iter_mut().zip(base.bytes()).for_each(|(out, &byte)| *out = byte != 0);
    } else {
        raw.bytes_mut().copy_from_slice(base.bytes());
        swap_if_big_endian(base.dtype(), raw.bytes_mut());
    }
    viewed(DynArray::adopt(backend::transfer(raw, device)?)?, &steps)
}

pub(super) fn slice_index(&Slice { start, stop, step }: &Slice) -> Index {
    match (start, stop, step.unwrap_or(1)) {
        (Some(start), Some(stop), step) => Index::stepped(start..stop, step),
        (Some(start), None, step) => Index::stepped(start.., step),
        (None, Some(stop), step) => Index::stepped(..stop, step),
        (None, None, step) => Index::stepped(.., step),
    }
}

fn viewed(base: DynArray, steps: &[Step]) -> Result<DynArray> {
    steps.iter().try_fold(base, |x, step| match step {
        Step::Slice(slices) => x.slice(Vec::from_iter(slices.iter().map(slice_index))),
        Step::Permute(axes) => DynArray::adopt(x.into_raw().permuted(axes)),
        Step::Broadcast(shape) => DynArray::adopt(x.into_raw().broadcast_to(shape)?),
    })
}

pub(crate) fn host(array: &DynArray) -> Result<HostArray> {
    let mut bytes = backend::to_host(array.raw().clone())?.contiguous()?.bytes().to_vec();
    swap_if_big_endian(array.dtype(), &mut bytes);
    Ok(HostArray::from_bytes(array.dtype(), array.shape(), bytes).expect("a whole array"))
}

fn swap_if_big_endian(dtype: DType, bytes: &mut [u8]) {
    if cfg!(target_endian = "big") {
        bytes
            .chunks_exact_mut(crate::conformance::model::dtypes::Traits::part(dtype).size())
            .for_each(<[u8]>::reverse);
    }
}

pub(crate) fn library_scalar(scalar: Scalar) -> crate::Scalar {
    match scalar {
        Scalar::Bool(x) => x.into(),
        Scalar::Int(x) => x.into(),
        Scalar::Real(x) => x.into(),
        Scalar::Complex(z) => z.into(),
    }
}

pub(super) fn host_scalar(scalar: crate::Scalar) -> Scalar {
    match scalar {
        crate::Scalar::Bool(x) => x.into(),
        crate::Scalar::Int(x) => x.into(),
        crate::Scalar::Real(x) => x.into(),
        crate::Scalar::Complex(z) => z.into(),
    }
}
