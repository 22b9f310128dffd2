//! Arrays over borrowed elements.
#![allow(unsafe_code)]

use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};

use super::Ints;
use super::operand::{Operand, Storable};
use super::reading::contiguous;
use crate::array::eval::Target;
use crate::dtype::{Element, ElementType};
use crate::error::{Result, Tuple, bail, named};
use crate::storage::matrices::transposed;
use crate::storage::{Raw, RawMut, layout};

/// Borrowed elements, which any function takes in place of an [`Array`](crate::Array).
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
    pub(super) place: Place<'a, T>,
}

/// What `*` makes of a [`ViewMut`], so that one without a name can stand on the left of `+=`.
///
/// ```
/// use xparray::{array, s};
///
/// let mut x = array![1, 2, 3];
/// *x.slice_mut(s![1..])? *= 10;
/// assert_eq!(x, array![1, 20, 30]);
/// # Ok::<(), xparray::Error>(())
/// ```
pub struct Place<'a, T> {
    pub(crate) raw: RawMut<'a>,
    borrow: PhantomData<&'a mut [T]>,
}

impl<'a, T> Deref for ViewMut<'a, T> {
    type Target = Place<'a, T>;

    fn deref(&self) -> &Place<'a, T> {
        &self.place
    }
}

impl<T> DerefMut for ViewMut<'_, T> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.place
    }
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
    /// The elements must stay alive and unchanged during `'a`.
    pub(super) fn new(raw: Raw) -> Self {
        assert!(T::STATIC_DTYPE.is_none_or(|own| own == raw.dtype()), "the dtype rules disagree");
        View { raw, borrow: PhantomData }
    }

    #[inline]
    pub(crate) fn raw(&self) -> &Raw {
        &self.raw
    }

    pub(super) fn into_raw(self) -> Raw {
        self.raw
    }

    /// See [`Array::t`](crate::Array::t).
    pub fn t(&self) -> Result<Self> {
        named("t", || match self.ndim() {
            2 => self.mt(),
            _ => {
                bail!(Shape, "needs two axes, not shape {}; use permute_dims", Tuple(self.shape()))
            }
        })
    }

    /// See [`Array::mt`](crate::Array::mt).
    pub fn mt(&self) -> Result<Self> {
        named("mt", || match self.ndim() {
            0 | 1 => bail!(Shape, "needs at least two axes, not shape {}", Tuple(self.shape())),
            _ => Ok(View::new(transposed(self.raw.clone()))),
        })
    }

    /// The same view.
    pub fn view(&self) -> Self {
        self.clone()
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
        ViewMut { place: Place { raw, borrow: PhantomData } }
    }

    #[inline]
    pub(crate) fn raw(&self) -> &Raw {
        &self.place.raw
    }

    pub(crate) fn raw_mut(&mut self) -> RawMut<'_> {
        self.place.raw.reborrow()
    }

    /// Borrows the elements for reading.
    pub fn view(&self) -> View<'_, T> {
        View::new(self.raw().clone())
    }

    /// Borrows the elements for a shorter time, to pass them on and use them again.
    pub fn view_mut(&mut self) -> ViewMut<'_, T> {
        ViewMut::new(self.raw_mut())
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
            self.raw().on_host()?;
            contiguous(self.place.raw.into_slice())
        })
    }
}
