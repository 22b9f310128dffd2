//! Handles on host memory: new, taken over from a `Vec`, or someone else's.
#![allow(unsafe_code)]

use std::any::Any;
use std::ptr::NonNull;
use std::sync::Arc;

use super::Raw;
use super::buffer::{Buffer, Memory};
use super::device::DeviceCode;
use super::layout::{self, Dims};
use super::memory::Contents;
use super::owner::Owner;
use crate::dtype::{DType, Element, Scalar, with_element};
use crate::error::{Result, Tuple, bail};

impl Raw {
    #[inline(always)]
    fn allocate(dtype: DType, shape: &[usize], contents: Contents) -> Result<Raw> {
        let size = layout::checked_size(shape, dtype)?;
        let (buffer, first) = Buffer::allocate(size * dtype.size(), contents)?;
        let strides = layout::row_major_strides(shape);
        Ok(Raw {
            first,
            device: DeviceCode::HOST,
            dtype,
            shape: Dims::from_slice(shape),
            strides,
            buffer: Some(buffer),
        })
    }

    /// A row-major array of zeros.
    pub(crate) fn host_zeros(dtype: DType, shape: &[usize]) -> Result<Raw> {
        Raw::allocate(dtype, shape, Contents::Zeros)
    }

    /// A row-major array of valid but arbitrary values, for a caller that will write them all.
    pub(crate) fn host_unfilled(dtype: DType, shape: &[usize]) -> Result<Raw> {
        let contents = if dtype == DType::Bool { Contents::Zeros } else { Contents::Arbitrary };
        Raw::allocate(dtype, shape, contents)
    }

    /// A row-major array.
    ///
    /// # Safety
    /// Every element must be written before any is read.
    pub(crate) unsafe fn host_uninit(dtype: DType, shape: &[usize]) -> Result<Raw> {
        Raw::allocate(dtype, shape, Contents::Uninitialised)
    }

    /// An array with the shape of this one, which is contiguous and has elements at least as large.
    ///
    /// # Safety
    /// Every element must be written before any is read.
    #[inline(always)]
    pub(crate) unsafe fn host_uninit_like(&self, dtype: DType, size: usize) -> Result<Raw> {
        debug_assert!(
            self.is_contiguous() && size == self.size() && dtype.size() <= self.dtype.size()
        );
        let (buffer, first) = Buffer::allocate(size * dtype.size(), Contents::Uninitialised)?;
        let (shape, strides) = (layout::copied(&self.shape), layout::copied(&self.strides));
        Ok(Raw { first, device: DeviceCode::HOST, dtype, shape, strides, buffer: Some(buffer) })
    }

    /// A dense array whose axes lie in memory in `order`, a permutation of them.
    ///
    /// # Safety
    /// Every element must be written before any is read.
    pub(crate) unsafe fn host_uninit_in_order(
        dtype: DType,
        shape: &[usize],
        order: &[usize],
    ) -> Result<Raw> {
        let mut raw = Raw::allocate(dtype, shape, Contents::Uninitialised)?;
        raw.strides = layout::dense_strides(shape, order.iter().copied());
        Ok(raw)
    }

    /// A zero-dimensional array.
    pub(crate) fn from_element<T: Element>(value: T) -> Raw {
        let mut raw = Raw::host_unfilled(T::DTYPE, &[]).expect("one element is stored inline");
        raw.elements_mut()[0] = value;
        raw
    }

    /// A zero-dimensional array, if the scalar goes with `dtype` and is in its range.
    pub(crate) fn from_scalar(scalar: Scalar, dtype: DType) -> Result<Raw> {
        with_element!(dtype, T => Ok(Raw::from_element(scalar.to_element::<T>()?)))
    }

    /// Takes over a vector of elements in row-major order.
    pub(crate) fn from_vec<T: Element>(mut vec: Vec<T>, shape: &[usize]) -> Result<Raw> {
        if layout::checked_size(shape, T::DTYPE)? != vec.len() {
            bail!(Shape, "{} elements do not fill shape {}", vec.len(), Tuple(shape));
        }
        Ok(Raw {
            first: NonNull::new(vec.as_mut_ptr().cast()).expect("a vector's pointer is not null"),
            device: DeviceCode::HOST,
            dtype: T::DTYPE,
            shape: Dims::from_slice(shape),
            strides: layout::row_major_strides(shape),
            buffer: Some(Buffer::new(Memory::Vec {
                bytes: size_of_val(&vec[..]),
                elements: Box::new(vec),
            })),
        })
    }

    /// Gives back the vector that `from_vec` took, if this is still all of it and nobody shares it.
    pub(crate) fn try_into_vec<T: Element>(mut self) -> Result<Vec<T>, Raw> {
        let elements = self.as_slice::<T>().map(<[T]>::as_ptr_range);
        if let Some(buffer) = self.buffer.as_mut().and_then(Arc::get_mut)
            && let Memory::Vec { elements: vec, .. } = &mut buffer.memory
            && let Some(vec) = vec.downcast_mut::<Vec<T>>()
            && elements == Some(vec.as_ptr()..vec.as_ptr().wrapping_add(vec.len()))
        {
            return Ok(std::mem::take(vec));
        }
        Err(self)
    }

    /// A handle on memory that `owner` keeps alive, or, with no owner, that is borrowed. Foreign
    /// memory is copied before any write.
    ///
    /// # Safety
    /// Every index must name an aligned, valid element (a bool is 0 or 1), which nobody writes
    /// during a call into this crate, for as long as the owner or the borrow lasts.
    pub(crate) unsafe fn from_parts(
        first: *const u8,
        dtype: DType,
        shape: &[usize],
        strides: &[isize],
        owner: Option<Box<dyn Any + Send + Sync>>,
    ) -> Result<Raw> {
        assert_eq!(shape.len(), strides.len());
        let size = layout::checked_size(shape, dtype)?;
        let Some(first) = NonNull::new(first.cast_mut()).filter(|_| size > 0) else {
            return Raw::host_zeros(dtype, shape);
        };
        // The stride of an axis of length 1 means nothing, and may be anything.
        let strides =
            shape.iter().zip(strides).map(|(&len, &s)| if len > 1 { s } else { 0 }).collect();
        let buffer = owner.map(|owner| Buffer::new(Memory::Foreign { _owner: Owner::new(owner) }));
        Ok(Raw {
            first,
            device: DeviceCode::HOST,
            dtype,
            shape: Dims::from_slice(shape),
            strides,
            buffer,
        })
    }
}
