//! The handle itself: making one, and reaching its memory.
#![allow(unsafe_code)]

use std::any::Any;
use std::marker::PhantomData;
use std::ops::{Deref, Range};
use std::ptr::NonNull;
use std::slice;
use std::sync::Arc;

use super::buffer::Buffer;
use super::layout::{self, Dims, Strides};
use super::memory::Contents;
use super::owner::Owner;
use crate::dtype::{DType, Element, Scalar, with_element};
use crate::error::{Result, Tuple, bail};

/// A strided array of any dtype.
///
/// Every index within `shape` names an aligned, valid element, and `shape` passes
/// [`layout::checked_size`]. A handle with no buffer borrows its elements from a view. It and its
/// clones must not outlive the call that was given the view, so whatever stores a handle (an
/// `Array`, an expression) first calls `into_owned`.
pub struct Raw {
    pub(super) first: NonNull<u8>,
    pub(super) dtype: DType,
    pub(super) shape: Dims,
    pub(super) strides: Strides,
    pub(super) buffer: Option<Arc<Buffer>>,
}

// SAFETY: elements are plain data, written only through the sole handle to their buffer or through
// an exclusive borrow.
unsafe impl Send for Raw {}
// SAFETY: as above.
unsafe impl Sync for Raw {}

impl Clone for Raw {
    #[inline]
    fn clone(&self) -> Raw {
        Raw { buffer: self.buffer.clone(), ..self.borrowed() }
    }
}

impl Raw {
    #[inline(always)]
    fn allocate(dtype: DType, shape: &[usize], contents: Contents) -> Result<Raw> {
        let size = layout::checked_size(shape, dtype)?;
        let (buffer, first) = Buffer::allocate(size * dtype.size(), contents)?;
        let strides = layout::row_major_strides(shape);
        Ok(Raw { first, dtype, shape: Dims::from_slice(shape), strides, buffer: Some(buffer) })
    }

    /// A row-major array of zeros.
    pub(crate) fn zeros(dtype: DType, shape: &[usize]) -> Result<Raw> {
        Raw::allocate(dtype, shape, Contents::Zeros)
    }

    /// A row-major array of valid but arbitrary values, for a caller that will write them all.
    pub(crate) fn unfilled(dtype: DType, shape: &[usize]) -> Result<Raw> {
        let contents = if dtype == DType::Bool { Contents::Zeros } else { Contents::Arbitrary };
        Raw::allocate(dtype, shape, contents)
    }

    /// A row-major array.
    ///
    /// # Safety
    /// Every element must be written before any is read.
    pub(crate) unsafe fn uninit(dtype: DType, shape: &[usize]) -> Result<Raw> {
        Raw::allocate(dtype, shape, Contents::Uninitialised)
    }

    /// An array with the shape of this one, which is contiguous and has elements at least as large.
    ///
    /// # Safety
    /// Every element must be written before any is read.
    #[inline(always)]
    pub(crate) unsafe fn uninit_like(&self, dtype: DType, size: usize) -> Result<Raw> {
        debug_assert!(
            self.is_contiguous() && size == self.size() && dtype.size() <= self.dtype.size()
        );
        let (buffer, first) = Buffer::allocate(size * dtype.size(), Contents::Uninitialised)?;
        let (shape, strides) = (layout::copied(&self.shape), layout::copied(&self.strides));
        Ok(Raw { first, dtype, shape, strides, buffer: Some(buffer) })
    }

    /// A dense array whose axes lie in memory in `order`, a permutation of them.
    ///
    /// # Safety
    /// Every element must be written before any is read.
    pub(crate) unsafe fn uninit_in_order(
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
        let mut raw = Raw::unfilled(T::DTYPE, &[]).expect("one element is stored inline");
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
            dtype: T::DTYPE,
            shape: Dims::from_slice(shape),
            strides: layout::row_major_strides(shape),
            buffer: Some(Arc::new(Buffer::Vec(Box::new(vec)))),
        })
    }

    /// Gives back the vector that `from_vec` took, if this is still all of it and nobody shares it.
    pub(crate) fn try_into_vec<T: Element>(mut self) -> Result<Vec<T>, Raw> {
        let elements = self.as_slice::<T>().map(<[T]>::as_ptr_range);
        if let Some(Buffer::Vec(vec)) = self.buffer.as_mut().and_then(Arc::get_mut)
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
            return Raw::zeros(dtype, shape);
        };
        // The stride of an axis of length 1 means nothing, and may be anything.
        let strides =
            shape.iter().zip(strides).map(|(&len, &s)| if len > 1 { s } else { 0 }).collect();
        let buffer = owner.map(|owner| Arc::new(Buffer::Foreign { _owner: Owner::new(owner) }));
        Ok(Raw { first, dtype, shape: Dims::from_slice(shape), strides, buffer })
    }

    #[inline]
    pub(crate) fn dtype(&self) -> DType {
        self.dtype
    }

    #[inline]
    pub(crate) fn shape(&self) -> &[usize] {
        &self.shape
    }

    /// In elements.
    #[inline]
    pub(crate) fn strides(&self) -> &[isize] {
        &self.strides
    }

    #[inline]
    pub(crate) fn ndim(&self) -> usize {
        self.shape.len()
    }

    #[inline]
    pub(crate) fn size(&self) -> usize {
        self.shape.iter().product()
    }

    /// The address of the element whose indices are all 0.
    #[inline]
    pub(crate) fn as_ptr(&self) -> *mut u8 {
        self.first.as_ptr()
    }

    pub(crate) fn is_borrowed(&self) -> bool {
        self.buffer.is_none()
    }

    pub(crate) fn is_foreign(&self) -> bool {
        matches!(self.buffer.as_deref(), Some(Buffer::Foreign { .. }))
    }

    /// Whether the elements lie in row-major order with no gaps.
    #[inline]
    pub(crate) fn is_contiguous(&self) -> bool {
        let (mut expected, mut packed) = (1, true);
        for (&len, &stride) in self.shape.iter().zip(self.strides.iter()).rev() {
            packed &= len == 1 || stride == expected;
            expected *= len as isize;
        }
        packed || expected == 0
    }

    /// Whether a write to one element would be seen through this handle alone, at that index alone.
    #[inline]
    pub(crate) fn is_writable(&mut self) -> bool {
        let sole = self.buffer.as_mut().and_then(Arc::get_mut);
        sole.is_some_and(|buffer| !matches!(buffer, Buffer::Foreign { .. }))
            && (self.is_contiguous() || layout::is_injective(&self.shape, &self.strides))
    }

    /// Whether both handles name the same elements at the same indices.
    pub(crate) fn is_same_view(&self, other: &Raw) -> bool {
        (self.first, self.dtype) == (other.first, other.dtype)
            && (self.shape(), self.strides()) == (other.shape(), other.strides())
    }

    /// The addresses from the first byte of the lowest element to the last of the highest.
    pub(crate) fn span(&self) -> Range<usize> {
        if self.size() == 0 {
            return 0..0;
        }
        let (low, high) = layout::extent(&self.shape, &self.strides);
        let size = self.dtype.size() as isize;
        let address = |offset| self.first.addr().get().wrapping_add_signed(offset as isize * size);
        address(low)..address(high + 1)
    }

    /// The elements, if they are contiguous and of type `T`.
    pub(crate) fn as_slice<T: Element>(&self) -> Option<&[T]> {
        // SAFETY: these are `size` adjacent, valid elements, and writing needs `&mut self`.
        (self.dtype == T::DTYPE && self.is_contiguous())
            .then(|| unsafe { slice::from_raw_parts(self.as_ptr().cast(), self.size()) })
    }

    /// The elements of an array that is known to be contiguous and of type `T`.
    #[track_caller]
    pub(crate) fn elements<T: Element>(&self) -> &[T] {
        self.as_slice().expect("the array is contiguous and of this type")
    }

    /// The elements of an array that is known to be writable, contiguous and of type `T`.
    #[track_caller]
    pub(crate) fn elements_mut<T: Element>(&mut self) -> &mut [T] {
        assert!(self.dtype == T::DTYPE && self.is_contiguous() && self.is_writable());
        // SAFETY: these are `size` adjacent, valid elements that only this handle can reach.
        unsafe { slice::from_raw_parts_mut(self.as_ptr().cast(), self.size()) }
    }

    /// The bytes of an array that is known to be contiguous.
    #[track_caller]
    pub(crate) fn bytes(&self) -> &[u8] {
        assert!(self.is_contiguous());
        // SAFETY: the elements are adjacent, and no element type has padding.
        unsafe { slice::from_raw_parts(self.as_ptr(), self.size() * self.dtype.size()) }
    }

    /// The bytes of an array that is known to be writable and contiguous, and not of bool: fill
    /// one of `UInt8` instead, and cast it.
    #[track_caller]
    pub(crate) fn bytes_mut(&mut self) -> &mut [u8] {
        assert!(self.dtype != DType::Bool && self.is_contiguous() && self.is_writable());
        // SAFETY: only this handle can reach the elements, and any bytes make a valid number.
        unsafe { slice::from_raw_parts_mut(self.as_ptr(), self.size() * self.dtype.size()) }
    }

    /// The element at `index`.
    #[track_caller]
    pub(crate) fn get<T: Element>(&self, index: &[usize]) -> T {
        assert!(self.dtype == T::DTYPE && index.len() == self.ndim());
        assert!(index.iter().zip(self.shape()).all(|(i, len)| i < len));
        let offset =
            index.iter().zip(self.strides()).map(|(&i, &stride)| i as isize * stride).sum();
        // SAFETY: the index is in bounds and the type is right.
        unsafe { self.first.cast::<T>().offset(offset).read() }
    }

    /// The element at `index`, whatever its type.
    pub(crate) fn get_scalar(&self, index: &[usize]) -> Scalar {
        with_element!(self.dtype, T => self.get::<T>(index).into())
    }

    /// Exclusive access, if `is_writable`.
    pub(crate) fn try_mut(&mut self) -> Option<RawMut<'_>> {
        // SAFETY: only this handle reaches the elements, and it is borrowed for the result's life.
        self.is_writable().then(|| unsafe { self.assume_exclusive() })
    }

    /// # Safety
    /// As for [`RawMut::new`].
    pub(crate) unsafe fn assume_exclusive(&self) -> RawMut<'_> {
        // SAFETY: passed on.
        unsafe { RawMut::new(self.borrowed()) }
    }

    #[inline]
    fn borrowed(&self) -> Raw {
        let Raw { first, dtype, .. } = *self;
        Raw {
            first,
            dtype,
            shape: layout::copied(&self.shape),
            strides: layout::copied(&self.strides),
            buffer: None,
        }
    }
}

/// Exclusive access to elements, no two of which share an address.
pub(crate) struct RawMut<'a>(Raw, PhantomData<&'a mut [u8]>);

impl<'a> RawMut<'a> {
    /// # Safety
    /// The elements must be distinct and writable, and nothing else may reach them during `'a`.
    pub(crate) unsafe fn new(raw: Raw) -> Self {
        RawMut(raw, PhantomData)
    }

    pub(crate) fn reborrow(&mut self) -> RawMut<'_> {
        RawMut(self.0.clone(), PhantomData)
    }

    /// The part that `select` picks with the view methods of [`Raw`], none of it twice.
    pub(crate) fn part(self, select: impl FnOnce(Raw) -> Result<Raw>) -> Result<RawMut<'a>> {
        let part = select(self.0)?;
        assert!(
            part.size() == 0
                || part.is_borrowed() && layout::is_injective(&part.shape, &part.strides)
        );
        Ok(RawMut(part, PhantomData))
    }

    /// The elements, if they are contiguous and of type `T`.
    pub(crate) fn into_slice<T: Element>(self) -> Option<&'a mut [T]> {
        let len = self.as_slice::<T>()?.len();
        // SAFETY: these are `len` adjacent elements of type `T`, ours alone during `'a`.
        Some(unsafe { slice::from_raw_parts_mut(self.as_ptr().cast(), len) })
    }
}

impl Deref for RawMut<'_> {
    type Target = Raw;

    fn deref(&self) -> &Raw {
        &self.0
    }
}
