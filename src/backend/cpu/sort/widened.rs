//! Real values of any dtype, read as the bits of `f64` or of 64-bit integers.
#![allow(unsafe_code)]

use crate::dtype::convert::cast;
use crate::dtype::{Class, Element, with_element};
use crate::storage::Raw;

pub(super) struct Widened<'a> {
    vector: &'a Raw,
    len: usize,
    stride: isize,
    read: unsafe fn(*const u8) -> i64,
}

impl<'a> Widened<'a> {
    /// Of a vector, or of a contiguous array as if it were one.
    pub(super) fn of(vector: &'a Raw) -> Self {
        /// # Safety
        /// The address must be that of a `T`.
        unsafe fn read<T: Element>(element: *const u8) -> i64 {
            // SAFETY: the caller's promise.
            let element = unsafe { element.cast::<T>().read() };
            let is_float = Class::Floating.contains(T::DTYPE);
            if is_float { cast::<T, f64>(element).to_bits() as i64 } else { cast(element) }
        }
        assert!(vector.ndim() == 1 || vector.is_contiguous());
        let (len, stride) =
            (vector.size(), if let &[stride] = vector.strides() { stride } else { 1 });
        let read = with_element!(vector.dtype(), T => read::<T> as unsafe fn(_) -> _);
        Widened { vector, len, stride: stride * vector.dtype().size() as isize, read }
    }

    #[inline(always)]
    pub(super) fn get(&self, index: usize) -> Option<i64> {
        // SAFETY: the index is in bounds, and `read` is for the vector's dtype.
        (index < self.len).then(|| unsafe {
            (self.read)(self.vector.as_ptr().offset(index as isize * self.stride))
        })
    }

    #[inline(always)]
    pub(super) fn at(&self, index: usize) -> i64 {
        self.get(index).expect("the index is in bounds")
    }
}
