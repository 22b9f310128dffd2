//! The array that owns, or shares, its elements.

use std::marker::PhantomData;

use super::operand::{Operand, Storable, or_panic};
use super::reading::to_vec;
use super::{View, ViewMut};
use crate::array::eval::Target;
use crate::backend;
use crate::dtype::{DType, Dyn, Element, ElementType};
use crate::error::{Error, Result, bail, named};
use crate::storage::{Device, Raw};

/// An n-dimensional array of `T`.
///
/// Arrays are values. Cloning, slicing and transposing share the elements in O(1), and a write
/// copies them first if anybody else can see them. An operand passed by value gives its buffer to
/// the result when nobody else holds it.
///
/// ```
/// use xparray::{Array, array};
///
/// let a = array![1i8, 2, 4];
/// let mut b: Array<i16> = &a | array![[8u8], [128]];
/// b += 1;
/// assert_eq!(b, array![[10, 11, 13], [130, 131, 133]]);
/// ```
///
/// # Panics
/// Operators panic where the function of the same meaning returns an error, with the same message.
#[derive(Clone)]
#[must_use = "functions and methods return a new array, and leave their operands as they are"]
#[repr(transparent)]
pub struct Array<T> {
    raw: Raw,
    element: PhantomData<T>,
}

/// An array whose dtype is known only at run time.
///
/// It goes through the same functions and operators, which then check dtypes when they are called.
///
/// ```
/// use xparray::{self as xp, Array, DType, array};
///
/// let x = array![1u8, 2].into_dyn();
/// assert_eq!((&x * 2).dtype(), DType::UInt8);
/// assert!(xp::sqrt(&x).is_err());
/// let typed: Array<u8> = x.try_into()?;
/// # Ok::<(), xp::Error>(())
/// ```
pub type DynArray = Array<Dyn>;

impl<T: ElementType> Array<T> {
    /// The only way from a handle to an array, so that borrowed elements cannot escape.
    #[inline]
    pub(crate) fn adopt(raw: Raw) -> Result<Self> {
        assert!(
            T::STATIC_DTYPE.is_none_or(|dtype| dtype == raw.dtype()),
            "the dtype rules disagree"
        );
        debug_assert!(raw.is_compact());
        Ok(Array { raw: raw.into_owned()?, element: PhantomData })
    }

    /// Runs the body of a public function that returns one array.
    #[inline]
    pub(crate) fn produce(
        function: &'static str,
        body: impl FnOnce() -> Result<Raw>,
    ) -> Result<Self> {
        named(function, || Array::adopt(body()?))
    }

    #[inline]
    pub(crate) fn raw(&self) -> &Raw {
        &self.raw
    }

    /// The caller keeps the dtype, and leaves no borrowed handle.
    #[inline]
    pub(crate) fn raw_mut(&mut self) -> &mut Raw {
        &mut self.raw
    }

    #[inline]
    pub(crate) fn into_raw(self) -> Raw {
        self.raw
    }

    /// The same array with its dtype as a run-time value, in O(1).
    ///
    /// ```
    /// use xparray::{DType, array};
    /// assert_eq!(array![true].into_dyn().dtype(), DType::Bool);
    /// ```
    pub fn into_dyn(self) -> DynArray {
        Array { raw: self.raw, element: PhantomData }
    }

    /// The transpose of a matrix, in O(1): the standard's `x.T`.
    ///
    /// ```
    /// use xparray::array;
    /// assert_eq!(array![[1, 2]].t()?, array![[1], [2]]);
    /// # Ok::<(), xparray::Error>(())
    /// ```
    ///
    /// # Errors
    /// The array must have two axes.
    pub fn t(&self) -> Result<Self> {
        Array::adopt(self.view().t()?.into_raw())
    }

    /// The transpose of each matrix in a stack, in O(1): the standard's `x.mT`.
    ///
    /// ```
    /// use xparray::array;
    /// assert_eq!(array![[[1, 2]]].mt()?, array![[[1], [2]]]);
    /// # Ok::<(), xparray::Error>(())
    /// ```
    ///
    /// # Errors
    /// The array must have at least two axes.
    pub fn mt(&self) -> Result<Self> {
        Array::adopt(self.view().mt()?.into_raw())
    }

    /// Overwrites every element with a scalar, an array or an expression.
    ///
    /// Nothing is allocated for the elements unless this array shares them.
    ///
    /// ```
    /// use xparray::array;
    /// let mut out = array![0, 0];
    /// out.assign(array![1, 2].lazy() | 4)?;
    /// assert_eq!(out, array![5, 6]);
    /// # Ok::<(), xparray::Error>(())
    /// ```
    ///
    /// # Errors
    /// The source must broadcast to this shape and promote to this dtype. On any error the array
    /// is left as it was.
    pub fn assign<S: Operand<Kind: Storable<T>>>(&mut self, source: S) -> Result<()> {
        named("assign", || Target::array(&mut self.raw).assign(&source.into_arg()))
    }

    /// Borrows the elements.
    ///
    /// ```
    /// let x = xparray::array![1, 2];
    /// assert_eq!(x.view() + 1, xparray::array![2, 3]);
    /// ```
    pub fn view(&self) -> View<'_, T> {
        View::new(self.raw.clone())
    }

    /// Borrows the elements for writing, after a copy if they are shared.
    ///
    /// ```
    /// let mut x = xparray::array![1, 2];
    /// x.view_mut()?.assign(7)?;
    /// assert_eq!(x.to_vec()?, [7, 7]);
    /// # Ok::<(), xparray::Error>(())
    /// ```
    pub fn view_mut(&mut self) -> Result<ViewMut<'_, T>> {
        named("view_mut", || self.raw.make_mut().map(ViewMut::new))
    }
}

impl<T: Element> Array<T> {
    /// The elements in row-major order. They are copied unless they came from a `Vec` or from
    /// `ndarray` in that order, and are not shared.
    ///
    /// ```
    /// assert_eq!(xparray::Array::from(vec![1, 2]).into_vec()?, [1, 2]);
    /// # Ok::<(), xparray::Error>(())
    /// ```
    pub fn into_vec(self) -> Result<Vec<T>> {
        named("into_vec", || self.raw.on_host())?;
        self.raw.try_into_vec().or_else(|raw| to_vec(&raw))
    }
}

/// A vector with no elements; for a [`DynArray`], of `float64`.
impl<T: ElementType> Default for Array<T> {
    fn default() -> Self {
        let dtype = T::STATIC_DTYPE.unwrap_or(DType::Float64);
        or_panic(backend::zeros(Device::HOST, dtype, &[0]).and_then(Array::adopt))
    }
}

impl<T: Element> From<Array<T>> for DynArray {
    fn from(array: Array<T>) -> DynArray {
        array.into_dyn()
    }
}

/// Succeeds if the dtype is `T`'s. To convert the elements, use [`Array::astype`].
impl<T: Element> TryFrom<DynArray> for Array<T> {
    type Error = Error;

    fn try_from(array: DynArray) -> Result<Self> {
        require_dtype(array.dtype(), T::DTYPE)?;
        Array::adopt(array.raw)
    }
}

pub(crate) fn require_dtype(found: DType, expected: DType) -> Result<()> {
    if found != expected {
        bail!(DType, "the array holds {found}, not {expected}; convert it with astype");
    }
    Ok(())
}
