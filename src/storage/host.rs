//! Reading and writing elements that are in host memory.
#![allow(unsafe_code)]

use std::marker::PhantomData;
use std::slice;

use super::device::DeviceCode;
use super::{Raw, RawMut};
use crate::dtype::{DType, Element, Scalar, with_element};
use crate::error::Result;

impl Raw {
    /// This array, for a caller that lends or reads its elements where they lie.
    #[inline]
    pub(crate) fn on_host(&self) -> Result<&Raw> {
        self.device().require_host().map(|()| self)
    }

    /// Every accessor below starts here, so none can follow another device's address.
    #[inline]
    fn host_address(&self) -> *mut u8 {
        assert!(self.device == DeviceCode::HOST, "the elements are not on the host");
        self.as_ptr()
    }

    /// The elements, if they are contiguous and of type `T`.
    pub(crate) fn as_slice<T: Element>(&self) -> Option<&[T]> {
        // SAFETY: these are `size` adjacent, valid elements, and writing needs `&mut self`.
        (self.dtype == T::DTYPE && self.is_contiguous())
            .then(|| unsafe { slice::from_raw_parts(self.host_address().cast(), self.size()) })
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
        unsafe { slice::from_raw_parts_mut(self.host_address().cast(), self.size()) }
    }

    /// The bytes of an array that is known to be contiguous.
    #[track_caller]
    pub(crate) fn bytes(&self) -> &[u8] {
        assert!(self.is_contiguous());
        // SAFETY: the elements are adjacent, and no element type has padding.
        unsafe { slice::from_raw_parts(self.host_address(), self.size() * self.dtype.size()) }
    }

    /// The bytes of an array that is known to be writable and contiguous, and not of bool: fill
    /// one of `UInt8` instead, and cast it.
    #[track_caller]
    pub(crate) fn bytes_mut(&mut self) -> &mut [u8] {
        assert!(self.dtype != DType::Bool && self.is_contiguous() && self.is_writable());
        // SAFETY: only this handle can reach the elements, and any bytes make a valid number.
        unsafe { slice::from_raw_parts_mut(self.host_address(), self.size() * self.dtype.size()) }
    }

    /// The element at `index`.
    #[track_caller]
    pub(crate) fn get<T: Element>(&self, index: &[usize]) -> T {
        assert!(self.dtype == T::DTYPE && index.len() == self.ndim());
        assert!(index.iter().zip(self.shape()).all(|(i, len)| i < len));
        let offset =
            index.iter().zip(self.strides()).map(|(&i, &stride)| i as isize * stride).sum();
        // SAFETY: the index is in bounds and the type is right.
        unsafe { self.host_address().cast::<T>().offset(offset).read() }
    }

    /// The element at `index`, whatever its type.
    pub(crate) fn get_scalar(&self, index: &[usize]) -> Scalar {
        with_element!(self.dtype, T => self.get::<T>(index).into())
    }

    /// The rows of a matrix of `T` that is not empty, if the elements of each are adjacent.
    pub(crate) fn rows<T: Element>(&self) -> Option<Rows<'_, T>> {
        let (&[count, width], &[pitch, step]) = (self.shape(), self.strides()) else { return None };
        let first = self.host_address().cast();
        (self.dtype == T::DTYPE && self.size() > 0 && (step == 1 || width == 1)).then_some(Rows {
            first,
            count,
            width,
            pitch,
            elements: PhantomData,
        })
    }
}

impl<'a> RawMut<'a> {
    /// The elements, if they are contiguous and of type `T`.
    pub(crate) fn into_slice<T: Element>(self) -> Option<&'a mut [T]> {
        let len = self.as_slice::<T>()?.len();
        // SAFETY: these are `len` adjacent elements of type `T`, ours alone during `'a`.
        Some(unsafe { slice::from_raw_parts_mut(self.host_address().cast(), len) })
    }
}

/// Evenly spaced rows. What lies between them may be someone else's, so they are not one slice.
#[derive(Clone, Copy)]
pub(crate) struct Rows<'a, T> {
    first: *const T,
    count: usize,
    width: usize,
    pitch: isize,
    elements: PhantomData<&'a [T]>,
}

// SAFETY: this stands for shared slices of `T`.
unsafe impl<T: Sync> Sync for Rows<'_, T> {}

impl<'a, T> Rows<'a, T> {
    #[inline(always)]
    pub(crate) fn width(self) -> usize {
        self.width
    }

    #[inline(always)]
    pub(crate) fn row(self, row: usize) -> &'a [T] {
        assert!(row < self.count);
        // SAFETY: this is a row of the array, which stays borrowed during `'a`.
        unsafe { slice::from_raw_parts(self.first.offset(row as isize * self.pitch), self.width) }
    }
}
