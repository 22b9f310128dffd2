//! Arrays as a pointer, a shape and strides in bytes.
#![allow(unsafe_code)]

use std::any::Any;

use super::bools;
use super::loans::Lender;
use crate::array::{Array, DynArray};
use crate::backend::{self, exchange};
use crate::dtype::{DType, ElementType};
use crate::error::{Result, Tuple, bail, named};
use crate::storage::{Device, Raw, RawMut, Strides, layout};

/// The address of the element whose indices are all 0.
///
/// The elements may be read through it until `x` is written or dropped. A clone of `x` keeps them
/// alive and unchanged for longer.
///
/// ```
/// let x = xparray::array![1u8, 2];
/// assert_eq!(xparray::foreign::as_ptr(&x)?, x.as_slice()?.as_ptr());
/// # Ok::<(), xparray::Error>(())
/// ```
///
/// # Errors
/// The array is not in main memory.
pub fn as_ptr<T: ElementType>(x: &Array<T>) -> Result<*const u8> {
    Ok(named("as_ptr", || x.raw().on_host())?.as_ptr())
}

/// As [`as_ptr`], on any device. An empty array has no address on a GPU.
pub(super) fn first_on_device(x: &Raw) -> *mut u8 {
    if x.size() == 0 && x.device() != Device::HOST { std::ptr::null_mut() } else { x.as_ptr() }
}

/// The distance in bytes between neighbours along each axis, which may be zero or negative.
///
/// ```
/// let x = xparray::array![[1i16, 2, 3], [4, 5, 6]];
/// assert_eq!(xparray::foreign::byte_strides(&x), [6, 2]);
/// ```
pub fn byte_strides<T: ElementType>(x: &Array<T>) -> Vec<isize> {
    x.raw().strides().iter().map(|stride| stride.wrapping_mul(x.dtype().size() as isize)).collect()
}

/// Whether the elements of `x` are in memory that came from [`from_raw_parts`], a DLPack tensor or
/// a mapped file. The first write to `x` then copies them, and may drop their owner.
///
/// ```
/// assert!(!xparray::foreign::is_imported(&xparray::array![1, 2]));
/// ```
pub fn is_imported<T: ElementType>(x: &Array<T>) -> bool {
    x.raw().is_foreign()
}

/// An array over memory that `owner` keeps alive, and which this crate never writes.
///
/// With `copy` as `None`, the elements are copied only if they are misaligned, or are bools with a
/// byte other than 0 and 1 (which means true). `Some(true)` always copies and `Some(false)` never.
///
/// ```
/// use xparray::{DType, array, foreign};
///
/// let owner = vec![1u16, 2, 3, 4];
/// let first = owner.as_ptr().cast();
/// // SAFETY: both elements lie in the vector, which nobody else can reach.
/// let x = unsafe { foreign::from_raw_parts(first, DType::UInt16, &[2], &[4], owner, None)? };
/// assert_eq!(x, array![1u16, 3].into_dyn());
/// # Ok::<(), xparray::Error>(())
/// ```
///
/// # Safety
/// Until `owner` is dropped, every index must name readable, initialised bytes of one allocation.
/// Nobody may write them during a call that reads the array, nor give a bool another byte than
/// 0 or 1 at any time.
///
/// # Errors
/// The shape is too large or does not go with the strides, `first` is null though there are
/// elements, or a copy is needed and forbidden.
pub unsafe fn from_raw_parts(
    first: *const u8,
    dtype: DType,
    shape: &[usize],
    byte_strides: &[isize],
    owner: impl Any + Send + Sync,
    copy: Option<bool>,
) -> Result<DynArray> {
    let (lender, may_copy) = (Lender::on_host(Box::new(owner)), copy != Some(false));
    // SAFETY: the caller's promise is the same, and `admit` sees to the bools.
    let shared = unsafe { share(first, dtype, shape, byte_strides, lender, may_copy) }?;
    Array::adopt(admit(shared, copy)?)
}

/// Makes what [`share`] gave fit to be read, and copies it if that is wanted.
pub(super) fn admit(shared: Raw, copy: Option<bool>) -> Result<Raw> {
    match (bools::mended(&shared)?, copy) {
        (Some(_), Some(false)) => {
            bail!(Layout, "bools with bytes other than 0 and 1 cannot be shared without a copy")
        }
        (Some(mended), _) => Ok(mended),
        (None, Some(true)) if shared.is_foreign() => shared.copy_as(shared.dtype()),
        (None, _) => Ok(shared),
    }
}

/// A handle on the elements, or a copy if they are misaligned.
///
/// # Safety
/// As for [`from_raw_parts`], on the lender's device. Bools may have any byte, and must be read as [`bools`] says.
pub(super) unsafe fn share(
    first: *const u8,
    dtype: DType,
    shape: &[usize],
    byte_strides: &[isize],
    lender: Lender,
    may_copy: bool,
) -> Result<Raw> {
    let device = lender.device;
    // This refuses a device that does not exist.
    let owner = exchange::with_current(device, || lender.into_owner())?;
    if shape.len() != byte_strides.len() {
        bail!(Shape, "strides {} do not go with shape {}", Tuple(byte_strides), Tuple(shape));
    }
    if layout::checked_size(shape, dtype)? == 0 {
        return backend::zeros(device, dtype, shape);
    }
    if first.is_null() {
        bail!(Value, "the address of the elements is null");
    }
    let (low, high) = layout::extent(shape, byte_strides);
    if high - low >= isize::MAX as i128 {
        bail!(Shape, "strides {} overflow for shape {}", Tuple(byte_strides), Tuple(shape));
    }

    let size = dtype.size() as isize;
    let is_aligned = first.addr().is_multiple_of(dtype.real().size())
        && shape.iter().zip(byte_strides).all(|(&len, stride)| len == 1 || stride % size == 0);
    if !is_aligned {
        if !may_copy {
            bail!(Layout, "misaligned elements of {dtype} cannot be shared without a copy");
        }
        // SAFETY: the owner lives until this function returns.
        return unsafe { realign(device, first, dtype, shape, byte_strides) };
    }
    let strides: Strides = byte_strides.iter().map(|stride| stride / size).collect();
    // SAFETY: the elements are on that device, aligned, and kept alive by the owner.
    unsafe { Ok(Raw::from_parts(first, dtype, shape, &strides, Some(owner))?.lying_on(device)) }
}

/// # Safety
/// Every index must name a readable element, of a dtype other than bool.
unsafe fn realign(
    device: Device,
    first: *const u8,
    dtype: DType,
    shape: &[usize],
    steps: &[isize],
) -> Result<Raw> {
    let (byte_shape, steps) = ([shape, &[dtype.size()]].concat(), [steps, &[1]].concat());
    let aligned = backend::unfilled(device, dtype, shape)?;
    // SAFETY: these are the bytes of both arrays' elements, the new ones are ours alone, and the
    // handles do not outlive this call.
    unsafe {
        let bytes = |first, steps: &[isize]| {
            Raw::from_parts(first, DType::UInt8, &byte_shape, steps, None)
                .map(|x| x.lying_on(device))
        };
        let mut target =
            RawMut::new(bytes(aligned.as_ptr(), &layout::row_major_strides(&byte_shape))?);
        target.copy_from(&bytes(first.cast_mut(), &steps)?)?;
    }
    Ok(aligned)
}
