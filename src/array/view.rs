//! Arrays over borrowed elements.
#![allow(unsafe_code)]

use std::marker::PhantomData;

use super::attributes::contiguous;
use super::operand::{Operand, Storable};
use super::{Array, Ints};
use crate::array::eval::Target;
use crate::dtype::{Element, ElementType};
use crate::error::{Result, Tuple, bail, named};
use crate::storage::{Raw, RawMut, layout};

/// Borrowed elements, which any function takes in place of an [`Array`].
///
/// A result never borrows: where it would share an array's elements, it copies a view's.
///
/// ```
/// use xparray::{View, array};
///
/// let samples = [1.0, 2.0, 3.0, 4.0];
/// let matrix = View::from_slice([2, 2], &samples)?;
/// assert_eq!(&matrix * 2.0, array![[2.0, 4.0], [6.0, 8.0]]);
/// # Ok::<(), xparray::Error>(())
/// ```
#[derive(Clone)]
pub struct View<'a, T> {
    raw: Raw,
    borrow: PhantomData<&'a [T]>,
}

/// Mutably borrowed elements, to be written by [`assign`](Self::assign) or an operator like `+=`.
///
/// ```
/// use xparray::ViewMut;
///
/// let mut samples = [1, 2, 3];
/// let mut view = ViewMut::from_slice(3, &mut samples)?;
/// view *= 10;
/// assert_eq!(samples, [10, 20, 30]);
/// # Ok::<(), xparray::Error>(())
/// ```
pub struct ViewMut<'a, T> {
    raw: RawMut<'a>,
    borrow: PhantomData<&'a mut [T]>,
}

/// # Safety
/// `first` must be the start of `len` elements that outlive the handle.
unsafe fn over_slice<T: Element>(shape: impl Ints, first: *const T, len: usize) -> Result<Raw> {
    named("from_slice", || {
        let shape = shape.into_ints().to_shape()?;
        if layout::checked_size(&shape, T::DTYPE)? != len {
            bail!(Shape, "{len} elements do not fill shape {}", Tuple(&shape));
        }
        // SAFETY: the row-major indices of `shape` name exactly those elements.
        unsafe {
            Raw::from_parts(
                first.cast(),
                T::DTYPE,
                &shape,
                &layout::row_major_strides(&shape),
                None,
            )
        }
    })
}

impl<'a, T: ElementType> View<'a, T> {
    /// The elements must be of type `T`, and stay alive and unchanged during `'a`.
    pub(super) fn new(raw: Raw) -> Self {
        View { raw, borrow: PhantomData }
    }

    pub(crate) fn raw(&self) -> &Raw {
        &self.raw
    }

    pub(super) fn into_raw(self) -> Raw {
        self.raw
    }

    /// The elements as an array of their own.
    ///
    /// ```
    /// use xparray::{View, array};
    /// assert_eq!(View::from_slice(2, &[1, 2])?.to_array()?, array![1, 2]);
    /// # Ok::<(), xparray::Error>(())
    /// ```
    pub fn to_array(&self) -> Result<Array<T>> {
        Array::produce("to_array", || Ok(self.raw.clone()))
    }
}

impl<'a, T: Element> View<'a, T> {
    /// Borrows elements that are in row-major order.
    ///
    /// ```
    /// assert_eq!(xparray::View::from_slice([2, 1], &[1, 2])?.shape(), [2, 1]);
    /// # Ok::<(), xparray::Error>(())
    /// ```
    ///
    /// # Errors
    /// The elements must fill the shape exactly.
    pub fn from_slice(shape: impl Ints, elements: &'a [T]) -> Result<Self> {
        // SAFETY: the view holds the borrow.
        unsafe { over_slice(shape, elements.as_ptr(), elements.len()) }.map(View::new)
    }
}

impl<'a, T: ElementType> ViewMut<'a, T> {
    /// The elements must be of type `T`.
    pub(super) fn new(raw: RawMut<'a>) -> Self {
        ViewMut { raw, borrow: PhantomData }
    }

    pub(crate) fn raw(&self) -> &Raw {
        &self.raw
    }

    pub(crate) fn raw_mut(&mut self) -> RawMut<'_> {
        self.raw.reborrow()
    }

    /// Overwrites every element with a scalar, an array or an expression.
    ///
    /// ```
    /// let mut samples = [0, 0];
    /// xparray::ViewMut::from_slice(2, &mut samples)?.assign(xparray::array![1, 2])?;
    /// assert_eq!(samples, [1, 2]);
    /// # Ok::<(), xparray::Error>(())
    /// ```
    ///
    /// # Errors
    /// The source must broadcast to this shape and promote to this dtype. On any error the
    /// elements are left as they were.
    pub fn assign<S: Operand<Kind: Storable<T>>>(&mut self, source: S) -> Result<()> {
        named("assign", || Target::View(self.raw_mut()).assign(&source.into_arg()))
    }
}

impl<'a, T: Element> ViewMut<'a, T> {
    /// Borrows elements that are in row-major order.
    ///
    /// ```
    /// assert_eq!(xparray::ViewMut::from_slice([2, 1], &mut [1, 2])?.shape(), [2, 1]);
    /// # Ok::<(), xparray::Error>(())
    /// ```
    ///
    /// # Errors
    /// The elements must fill the shape exactly.
    pub fn from_slice(shape: impl Ints, elements: &'a mut [T]) -> Result<Self> {
        let (len, first) = (elements.len(), elements.as_mut_ptr());
        // SAFETY: the view holds the exclusive borrow, and row-major indices are all distinct.
        unsafe { Ok(ViewMut::new(RawMut::new(over_slice(shape, first, len)?))) }
    }

    /// The elements in row-major order, where they lie.
    ///
    /// ```
    /// let mut x = xparray::array![1, 2];
    /// x.view_mut()?.into_slice()?.reverse();
    /// assert_eq!(x.to_vec()?, [2, 1]);
    /// # Ok::<(), xparray::Error>(())
    /// ```
    ///
    /// # Errors
    /// They must lie in that order with no gaps.
    pub fn into_slice(self) -> Result<&'a mut [T]> {
        named("into_slice", || {
            self.raw.on_host()?;
            contiguous(self.raw.into_slice())
        })
    }
}
