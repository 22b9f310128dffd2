//! The array that owns, or shares, its elements.

use std::marker::PhantomData;

use super::operand::{Operand, Storable};
use super::{Expr, View, ViewMut};
use crate::array::eval::Target;
use crate::backend;
use crate::dtype::{DType, Dyn, Element, ElementType};
use crate::error::{Error, Result, Tuple, bail, named};
use crate::program::graph::Lazy;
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

    /// The elements cast to `U`.
    ///
    /// Integers wrap. Floats truncate and saturate on the way to an integer, and NaN gives 0.
    /// Anything but zero is `true`.
    ///
    /// ```
    /// use xparray::array;
    /// assert_eq!(array![-1.5, 300.0].astype::<u8>()?, array![0, 255]);
    /// # Ok::<(), xparray::Error>(())
    /// ```
    ///
    /// # Errors
    /// A complex array does not cast to a real type other than `bool`.
    pub fn astype<U: Element>(&self) -> Result<Array<U>> {
        Array::produce("astype", || self.raw.cast(U::DTYPE))
    }

    /// The same bits read as `U`, in O(1).
    ///
    /// ```
    /// use xparray::array;
    /// assert_eq!(array![1.0f32].bitcast::<u32>()?, array![0x3f80_0000]);
    /// # Ok::<(), xparray::Error>(())
    /// ```
    ///
    /// # Errors
    /// `U` must have the size of the elements, and must not be `bool`.
    pub fn bitcast<U: Element>(&self) -> Result<Array<U>> {
        Array::produce("bitcast", || self.raw.bitcast(U::DTYPE))
    }

    /// The same array on `device`.
    ///
    /// ```
    /// use xparray::{Device, array};
    /// assert_eq!(array![1].to_device(Device::Cpu)?.device(), Device::Cpu);
    /// # Ok::<(), xparray::Error>(())
    /// ```
    pub fn to_device(&self, device: Device) -> Result<Self> {
        Array::produce("to_device", || backend::transfer(self.raw.clone(), device))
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
        Array::produce("t", || {
            if self.ndim() != 2 {
                bail!(Shape, "needs two axes, not shape {}; use permute_dims", Tuple(self.shape()));
            }
            Ok(self.raw.clone().swapped(0, 1))
        })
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
        Array::produce("mt", || match self.ndim() {
            0 | 1 => bail!(Shape, "needs at least two axes, not shape {}", Tuple(self.shape())),
            ndim => Ok(self.raw.clone().swapped(ndim - 2, ndim - 1)),
        })
    }

    /// Starts an expression, which runs in one pass when it is evaluated. See [`Expr`].
    ///
    /// ```
    /// use xparray::array;
    /// let x = array![1.0, 2.0];
    /// assert_eq!((x.lazy() * &x + 1.0).eval()?, array![2.0, 5.0]);
    /// # Ok::<(), xparray::Error>(())
    /// ```
    pub fn lazy(&self) -> Expr<T> {
        Expr::new(Lazy::leaf(self.raw.clone()))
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
