//! One element in the host's memory, with no buffer.
#![allow(unsafe_code)]

use num_complex::Complex;

use super::Raw;
use super::device::DeviceCode;
use crate::dtype::{DType, Element, Scalar, with_element};
use crate::error::Result;

/// What a 0-d array holds. Its first bytes are a valid element of its dtype.
#[derive(Clone, Copy)]
pub struct Single {
    words: [u64; 2],
    dtype: DType,
}

impl Single {
    #[inline]
    pub(crate) fn zero(dtype: DType) -> Single {
        Single { words: [0; 2], dtype }
    }

    #[inline(always)]
    pub(crate) fn of<T: Element>(element: T) -> Single {
        const { assert!(size_of::<T>() <= 16 && align_of::<T>() <= align_of::<u64>()) };
        let mut single = Single::zero(T::DTYPE);
        // SAFETY: the words are large and aligned enough.
        unsafe { single.as_mut_ptr().cast::<T>().write(element) };
        single
    }

    /// The scalar, if it goes with `dtype` and is in its range.
    #[inline(always)]
    pub fn from_scalar(scalar: Scalar, dtype: DType) -> Result<Single> {
        match (scalar, dtype) {
            (Scalar::Real(value), DType::Float64) => Ok(Single::of(value)),
            _ => Single::converted(scalar, dtype),
        }
    }

    fn converted(scalar: Scalar, dtype: DType) -> Result<Single> {
        with_element!(dtype, T => scalar.to_element::<T>().map(Single::of))
    }

    /// That of the element.
    #[inline]
    pub fn dtype(&self) -> DType {
        self.dtype
    }

    #[inline]
    pub(crate) fn as_ptr(&self) -> *const u8 {
        self.words.as_ptr().cast()
    }

    /// For writing a valid element.
    #[inline]
    pub(crate) fn as_mut_ptr(&mut self) -> *mut u8 {
        self.words.as_mut_ptr().cast()
    }

    /// The element, whatever its type.
    #[inline]
    pub fn to_scalar(self) -> Scalar {
        // SAFETY: the type's invariant.
        with_element!(self.dtype, T => unsafe { self.as_ptr().cast::<T>().read() }.into())
    }

    #[inline]
    pub(crate) fn to_raw(self) -> Raw {
        // SAFETY: the one element is written at once.
        unsafe {
            let raw = Raw::host_uninit(self.dtype, &[]).expect("one element is stored inline");
            copy_element(self.as_ptr(), raw.as_ptr(), self.dtype);
            raw
        }
    }

    /// Any byte but 0 is a true bool, as in memory that another library writes.
    ///
    /// # Safety
    /// `address` must reach an element of `dtype`, aligned or not.
    #[inline(always)]
    pub unsafe fn read(address: *const u8, dtype: DType) -> Single {
        // SAFETY: passed on. By way of a type, the words stay in registers.
        let Single { words, .. } = unsafe {
            match dtype.size() {
                8 => Single::of(address.cast::<u64>().read_unaligned()),
                4 => Single::of(address.cast::<u32>().read_unaligned()),
                2 => Single::of(address.cast::<u16>().read_unaligned()),
                1 if dtype == DType::Bool => Single::of(address.read() != 0),
                1 => Single::of(address.read()),
                _ => Single::of(address.cast::<Complex<f64>>().read_unaligned()),
            }
        };
        Single { words, dtype }
    }
}

impl Raw {
    /// That of an element on the host, given a position for each axis, negative from its end.
    #[inline(always)]
    fn address_of(&self, positions: &[i64]) -> Option<*mut u8> {
        if self.device != DeviceCode::HOST || positions.len() != self.ndim() {
            return None;
        }
        let mut offset = 0isize;
        for ((&position, &len), &stride) in positions.iter().zip(self.shape()).zip(self.strides()) {
            let place = position + if position < 0 { len as i64 } else { 0 };
            if place as u64 >= len as u64 {
                return None;
            }
            offset = offset.wrapping_add(stride.wrapping_mul(place as isize));
        }
        Some(self.as_ptr().wrapping_offset(offset * self.dtype.size() as isize))
    }

    #[inline(always)]
    pub(crate) fn single_at(&self, positions: &[i64]) -> Option<Single> {
        // SAFETY: it is the address of an element.
        self.address_of(positions).map(|address| unsafe { Single::read(address, self.dtype) })
    }

    /// Says whether there is such an element, with the value's dtype.
    ///
    /// # Safety
    /// As for [`RawMut::new`](super::RawMut::new), for that element.
    #[inline]
    pub(crate) unsafe fn set_single_at(&self, positions: &[i64], value: Single) -> bool {
        let address = self.address_of(positions).filter(|_| value.dtype == self.dtype);
        // SAFETY: it is the address of an element of this dtype, which is ours to write.
        address
            .map(|address| unsafe { copy_element(value.as_ptr(), address, self.dtype) })
            .is_some()
    }
}

/// # Safety
/// Both must reach an element of `dtype`.
#[inline(always)]
unsafe fn copy_element(from: *const u8, to: *mut u8, dtype: DType) {
    // SAFETY: passed on. A fixed length is one move, where any other is a call.
    unsafe {
        match dtype.size() {
            8 => to.copy_from_nonoverlapping(from, 8),
            4 => to.copy_from_nonoverlapping(from, 4),
            size => to.copy_from_nonoverlapping(from, size),
        }
    }
}
