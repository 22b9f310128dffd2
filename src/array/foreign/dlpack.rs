//! Making and consuming DLPack tensors.
#![allow(unsafe_code)]

use std::ffi::c_void;
use std::mem::ManuallyDrop;
use std::ptr::{self, NonNull};
use std::slice;

use super::abi::{self, DataType, Legacy, Tensor, Versioned};
use super::loans::{Lender, Lent, Waiter};
use super::parts;
use crate::array::operand::Arr;
use crate::array::{Operand, raw_of};
use crate::backend;
use crate::backend::exchange::{self, Stream};
use crate::dtype::DType;
use crate::error::{Result, Tuple, bail, named};
use crate::storage::{Device, Dims, Raw, Strides, layout};

/// An owned [DLPack](https://dmlc.github.io/dlpack/latest/) tensor, ours or another library's.
///
/// Dropping it calls its deleter. [`from_dlpack`](crate::from_dlpack) makes it an array.
///
/// A tensor on a GPU is ready for work on the legacy default stream. The deleter of one of ours
/// waits for every stream, and we wait for our own work before we call another library's.
#[derive(Debug)]
pub struct DLPack(Managed);

#[derive(Debug)]
enum Managed {
    Versioned(NonNull<Versioned>),
    Legacy(NonNull<Legacy>),
}

/// What the consumer of a tensor gets.
#[derive(Clone, Copy)]
pub enum Grant {
    /// The array's own elements, to read.
    Read,
    /// The same, to write too.
    Write,
    /// Row-major elements of its own, on this device.
    Copy(Device),
}

// SAFETY: the tensor is only read, and its deleter may be called on any thread.
unsafe impl Send for DLPack {}
// SAFETY: as above.
unsafe impl Sync for DLPack {}

impl DLPack {
    /// Exports `x` as a `DLManagedTensorVersioned`. It shares the elements and is flagged
    /// read-only, or with `copy` has row-major elements of its own that the consumer may write.
    ///
    /// ```
    /// let tensor = xparray::foreign::DLPack::versioned(xparray::array![1, 2], false)?;
    /// assert_eq!(xparray::from_dlpack(tensor, ..)?.shape(), [2]);
    /// # Ok::<(), xparray::Error>(())
    /// ```
    ///
    /// # Errors
    /// The system refuses memory for a copy. A view is always copied.
    pub fn versioned<T>(x: impl Operand<Kind = Arr<T>>, copy: bool) -> Result<DLPack> {
        DLPack::for_reading(raw_of(x), true, copy)
    }

    fn for_reading(raw: Result<Raw>, is_versioned: bool, copy: bool) -> Result<DLPack> {
        let raw = raw.map_err(|error| error.within("DLPack"))?;
        let grant = if copy { Grant::Copy(raw.device()) } else { Grant::Read };
        // SAFETY: it names no stream, and grants no write to shared elements.
        unsafe { DLPack::export(raw, is_versioned, grant, Stream::Unknown) }
    }

    /// # Safety
    /// As for [`shared::export`](super::shared::export).
    pub(super) unsafe fn export(
        raw: Raw,
        is_versioned: bool,
        grant: Grant,
        stream: Stream,
    ) -> Result<DLPack> {
        named("DLPack", || {
            let (elements, flags) = match grant {
                Grant::Read => (raw.into_owned()?, abi::READ_ONLY),
                Grant::Write => (raw.into_owned()?, 0),
                Grant::Copy(to) if to == raw.device() => {
                    (raw.copy_as(raw.dtype())?, abi::IS_COPIED)
                }
                Grant::Copy(to) => (backend::transfer(raw, to)?, abi::IS_COPIED),
            };
            // SAFETY: passed on.
            unsafe { stream.go_next(elements.sound_device()?) }?;
            let (version, context) = (abi::VERSION, ptr::null_mut());
            Ok(DLPack(if is_versioned {
                let deleter = Some(delete as _);
                let manage = |tensor| Versioned { version, context, deleter, flags, tensor };
                Managed::Versioned(leak(elements, stream, manage))
            } else {
                let deleter = Some(delete as _);
                Managed::Legacy(leak(elements, stream, |tensor| Legacy {
                    tensor,
                    context,
                    deleter,
                }))
            }))
        })
    }

    /// Exports `x` as a `DLManagedTensor`, for consumers older than DLPack 1.0. That structure has
    /// no read-only flag, but without `copy` the consumer still must not write.
    ///
    /// ```
    /// let tensor = xparray::foreign::DLPack::legacy(xparray::array![1, 2], true)?;
    /// assert_eq!(xparray::from_dlpack(tensor, ..)?.shape(), [2]);
    /// # Ok::<(), xparray::Error>(())
    /// ```
    ///
    /// # Errors
    /// The system refuses memory for a copy. A view is always copied.
    pub fn legacy<T>(x: impl Operand<Kind = Arr<T>>, copy: bool) -> Result<DLPack> {
        DLPack::for_reading(raw_of(x), false, copy)
    }

    /// Gives up the pointer to the C structure. Whoever receives it must call its deleter.
    ///
    /// ```
    /// use xparray::{array, foreign::DLPack};
    ///
    /// let pointer = DLPack::versioned(array![1, 2], false)?.into_raw();
    /// // SAFETY: it was made as a versioned tensor, and nobody else has it.
    /// drop(unsafe { DLPack::from_versioned(pointer) });
    /// # Ok::<(), xparray::Error>(())
    /// ```
    #[must_use]
    pub fn into_raw(self) -> NonNull<c_void> {
        match ManuallyDrop::new(self).0 {
            Managed::Versioned(managed) => managed.cast(),
            Managed::Legacy(managed) => managed.cast(),
        }
    }

    /// Takes over a `DLManagedTensorVersioned`.
    ///
    /// ```
    /// use xparray::{self as xp, array, foreign::DLPack};
    ///
    /// let pointer = DLPack::versioned(array![1, 2], false)?.into_raw();
    /// // SAFETY: it was made as a versioned tensor, and nobody else has it.
    /// let tensor = unsafe { DLPack::from_versioned(pointer) };
    /// assert_eq!(xp::from_dlpack(tensor, ..)?, array![1, 2].into_dyn());
    /// # Ok::<(), xp::Error>(())
    /// ```
    ///
    /// # Safety
    /// The structure must be valid and the caller's to give away, with a deleter that any thread
    /// may call. Its elements must keep the rules of [`from_raw_parts`](super::from_raw_parts).
    pub unsafe fn from_versioned(managed: NonNull<c_void>) -> DLPack {
        DLPack(Managed::Versioned(managed.cast()))
    }

    /// Takes over a `DLManagedTensor`.
    ///
    /// ```
    /// use xparray::{array, foreign::DLPack};
    ///
    /// let pointer = DLPack::legacy(array![1, 2], false)?.into_raw();
    /// // SAFETY: it was made as a legacy tensor, and nobody else has it.
    /// drop(unsafe { DLPack::from_legacy(pointer) });
    /// # Ok::<(), xparray::Error>(())
    /// ```
    ///
    /// # Safety
    /// As for [`from_versioned`](Self::from_versioned).
    pub unsafe fn from_legacy(managed: NonNull<c_void>) -> DLPack {
        DLPack(Managed::Legacy(managed.cast()))
    }

    fn tensor(&self) -> Result<&Tensor> {
        // SAFETY: the structure is valid while we own it, and past `version` it is read only if
        // it has the layout that we know.
        unsafe {
            match self.0 {
                Managed::Legacy(managed) => Ok(&managed.as_ref().tensor),
                Managed::Versioned(managed) => match (*managed.as_ptr()).version {
                    [major, _] if major == abi::VERSION[0] => Ok(&managed.as_ref().tensor),
                    [major, minor] => bail!(Value, "DLPack {major}.{minor} is not supported"),
                },
            }
        }
    }

    pub(super) fn is_read_only(&self) -> bool {
        match self.0 {
            Managed::Legacy(_) => false,
            Managed::Versioned(managed) => {
                // SAFETY: it has a tensor only if it has the layout that we know.
                self.tensor().is_err() || unsafe { managed.as_ref() }.flags & abi::READ_ONLY != 0
            }
        }
    }

    pub(crate) fn device(&self) -> Result<Device> {
        let &Tensor { device_type, device_id, data, .. } = self.tensor()?;
        match abi::device_of_dlpack((device_type, device_id)) {
            _ if device_type == abi::CUDA_MANAGED && !data.is_null() => {
                exchange::gpu_at(data.addr())
            }
            Some(device) => Ok(device),
            None => {
                bail!(Value, "the tensor is on DLPack device {device_type}, not the CPU or CUDA")
            }
        }
    }

    pub(crate) fn import(self, copy: Option<bool>) -> Result<Raw> {
        parts::admit(self.share(copy != Some(false), |wait| wait())?, copy)
    }

    /// See [`parts::share`].
    pub(super) fn share(self, may_copy: bool, waiter: Waiter) -> Result<Raw> {
        let (tensor, device) = (self.tensor()?, self.device()?);
        let Some(&dtype) = DType::ALL.iter().find(|&&dtype| tensor.dtype == dtype.into()) else {
            let DataType { code, bits, lanes } = tensor.dtype;
            bail!(DType, "no dtype has DLPack code {code}, {bits} bits and {lanes} lanes");
        };
        let Ok(ndim @ ..=layout::MAX_RANK) = usize::try_from(tensor.ndim) else {
            bail!(Shape, "the tensor has {} axes; the limit is {}", tensor.ndim, layout::MAX_RANK);
        };
        // SAFETY: each list of a valid tensor is null or has `ndim` entries.
        let list =
            |at: *const i64| (!at.is_null()).then(|| unsafe { slice::from_raw_parts(at, ndim) });
        let lengths = list(tensor.shape).unwrap_or_default();
        let shape: Dims = lengths.iter().filter_map(|&len| len.try_into().ok()).collect();
        if shape.len() != ndim {
            bail!(Shape, "{} is not a shape with {ndim} axes", Tuple(lengths));
        }
        layout::checked_size(&shape, dtype)?;
        let mut strides: Strides = match list(tensor.strides) {
            Some(strides) => strides.iter().map(|&stride| stride as isize).collect(),
            None => layout::row_major_strides(&shape),
        };
        strides
            .iter_mut()
            .for_each(|stride| *stride = stride.saturating_mul(dtype.size() as isize));
        let first = tensor.data.cast::<u8>().wrapping_add(tensor.byte_offset as usize);
        let lender = Lender { device, owner: Box::new(self), waiter };
        // SAFETY: the tensor describes its elements truly, and keeps them alive until it is dropped.
        unsafe { parts::share(first, dtype, &shape, &strides, lender, may_copy) }
    }
}

impl Drop for DLPack {
    fn drop(&mut self) {
        // SAFETY: we own the structure, and this is its last use.
        unsafe {
            match self.0 {
                Managed::Versioned(managed) => {
                    if let Some(deleter) = (*managed.as_ptr()).deleter {
                        deleter(managed.as_ptr());
                    }
                }
                Managed::Legacy(managed) => {
                    if let Some(deleter) = (*managed.as_ptr()).deleter {
                        deleter(managed.as_ptr());
                    }
                }
            }
        }
    }
}

/// A C structure, first so that its address is this one's, and all that it points to.
#[repr(C)]
struct Export<M> {
    managed: M,
    shape_and_strides: Vec<i64>,
    /// Before the elements, so that it is dropped first.
    lent: Option<Lent>,
    elements: Raw,
}

fn leak<M>(elements: Raw, stream: Stream, manage: impl FnOnce(Tensor) -> M) -> NonNull<M> {
    let shape = elements.shape().iter().map(|&len| len as i64);
    // Some consumers abort on a negative stride, even one that is never taken.
    let strides = elements.shape().iter().zip(elements.strides()).map(|(&len, &stride)| {
        if len > 1 && elements.size() > 0 { stride as i64 } else { stride.abs() as i64 }
    });
    let shape_and_strides: Vec<i64> = shape.chain(strides).collect();
    let (device_type, device_id) = abi::dlpack_device(elements.device());
    let managed = manage(Tensor {
        data: parts::first_on_device(&elements).cast(),
        device_type,
        device_id,
        ndim: elements.ndim() as i32,
        dtype: elements.dtype().into(),
        shape: shape_and_strides.as_ptr(),
        strides: shape_and_strides[elements.ndim()..].as_ptr(),
        byte_offset: 0,
    });
    let lent = (stream != Stream::Default).then(|| Lent(elements.device()));
    NonNull::from(Box::leak(Box::new(Export { managed, shape_and_strides, lent, elements }))).cast()
}

/// # Safety
/// `managed` must come from [`leak`], and not be used again.
unsafe extern "C" fn delete<M>(managed: *mut M) {
    // SAFETY: it is the address of a leaked box.
    drop(unsafe { Box::from_raw(managed.cast::<Export<M>>()) });
}
