//! The keywords of reductions and scans.

use std::marker::PhantomData;

use crate::array::arguments::AxisList;
use crate::array::{Along, Axes};
use crate::dtype::{Class, DType, Dyn, Element, ElementType, Sealed, class};
use crate::error::Result;

/// `axis` and `keepdims`. Write `..`, an axis, several axes, or start with [`axis`](crate::axis).
#[derive(Clone, Debug)]
#[must_use]
pub struct ReduceOptions {
    pub(crate) axes: AxisList,
    pub(crate) keepdims: bool,
}

/// [`ReduceOptions`] and `correction`, for [`var`](crate::var) and [`std`](fn@crate::std).
#[derive(Clone, Debug)]
#[must_use]
pub struct VarianceOptions {
    pub(crate) reduce: ReduceOptions,
    pub(crate) correction: f64,
}

/// [`ReduceOptions`] and `dtype`, for [`sum`](crate::sum) and [`prod`](crate::prod).
#[derive(Clone, Debug)]
#[must_use]
pub struct SumOptions<D = Widened> {
    pub(crate) reduce: ReduceOptions,
    pub(crate) dtype: Option<DType>,
    result: PhantomData<D>,
}

/// `axis`, `dtype` and `include_initial`, for [`cumulative_sum`](crate::cumulative_sum) and
/// [`cumulative_prod`](crate::cumulative_prod).
#[derive(Clone, Debug)]
#[must_use]
pub struct CumulativeOptions<D = Widened> {
    pub(super) sum: SumOptions<D>,
    pub(super) include_initial: bool,
}

/// The default dtype of a sum or a product: that of the input, with integers widened to 64 bits.
#[derive(Clone, Copy, Debug)]
pub enum Widened {}

/// What a `dtype` keyword asks of a sum of `T`s: [`Widened`], or an element type.
pub trait SumType<T>: Sealed {
    /// The element type of the result.
    type Output: ElementType;
}

impl Sealed for Widened {}

impl<T: ElementType> SumType<T> for Widened {
    type Output = T::Sum;
}

impl<T, D: ElementType> SumType<T> for D {
    type Output = D;
}

/// The dtype of a sum or a product of `input`, and the one that its terms are cast to first.
pub(super) fn sum_dtypes(input: DType, requested: Option<DType>) -> Result<(DType, DType)> {
    Class::Numeric.require(input)?;
    let result = requested.unwrap_or(input.sum());
    Class::Numeric.require(result)?;
    Ok((result, if result == input.sum() { input } else { result }))
}

impl<A: Axes> From<A> for ReduceOptions {
    fn from(axes: A) -> Self {
        ReduceOptions { axes: axes.into_axes(), keepdims: false }
    }
}

impl<R: Into<ReduceOptions>> From<R> for VarianceOptions {
    fn from(reduce: R) -> Self {
        VarianceOptions { reduce: reduce.into(), correction: 0.0 }
    }
}

impl<R: Into<ReduceOptions>> From<R> for SumOptions {
    fn from(reduce: R) -> Self {
        SumOptions { reduce: reduce.into(), dtype: None, result: PhantomData }
    }
}

impl<A: Axes> From<A> for CumulativeOptions {
    fn from(axis: A) -> Self {
        SumOptions::from(axis).into()
    }
}

impl<D> From<SumOptions<D>> for CumulativeOptions<D> {
    fn from(sum: SumOptions<D>) -> Self {
        CumulativeOptions { sum, include_initial: false }
    }
}

impl<D> SumOptions<D> {
    fn with_dtype<U>(self, dtype: Option<DType>) -> SumOptions<U> {
        SumOptions { reduce: self.reduce, dtype, result: PhantomData }
    }
}

/// Stamps one keyword's method, with its docs, on each options type that has it.
macro_rules! keyword {
    ($docs:tt $(impl$(<$D:ident>)? for $type:ty { $method:item })*) => {$(
        keyword!(@ $docs [$($D)?] $type, $method);
    )*};
    (@ [$(#[$doc:meta])*] [$($D:ident)?] $type:ty, $method:item) => {
        impl$(<$D>)? $type {
            $(#[$doc])*
            $method
        }
    };
}

keyword! {
    [
        /// Keeps the reduced axes, with length 1, so that the result broadcasts against the input.
        ///
        /// ```
        /// # use xparray::{self as xp, array};
        /// assert_eq!(xp::max(array![[1, 2]], xp::axis(1).keepdims(true))?, array![[2]]);
        /// # Ok::<(), xp::Error>(())
        /// ```
    ]
    impl for Along {
        pub fn keepdims(self, keepdims: bool) -> ReduceOptions {
            ReduceOptions { axes: self.0, keepdims }
        }
    }
    impl for ReduceOptions {
        pub fn keepdims(self, keepdims: bool) -> Self {
            ReduceOptions { keepdims, ..self }
        }
    }
    impl for VarianceOptions {
        pub fn keepdims(mut self, keepdims: bool) -> Self {
            self.reduce.keepdims = keepdims;
            self
        }
    }
    impl<D> for SumOptions<D> {
        pub fn keepdims(mut self, keepdims: bool) -> Self {
            self.reduce.keepdims = keepdims;
            self
        }
    }
}

keyword! {
    [
        /// Divides by the count less `correction`: 1 gives the sample variance.
        ///
        /// ```
        /// # use xparray::{self as xp, array};
        /// assert_eq!(xp::var(array![1.0, 3.0], xp::axis(..).correction(1.0))?.item()?, 2.0);
        /// # Ok::<(), xp::Error>(())
        /// ```
    ]
    impl for Along {
        pub fn correction(self, correction: f64) -> VarianceOptions {
            VarianceOptions { reduce: self.into(), correction }
        }
    }
    impl for ReduceOptions {
        pub fn correction(self, correction: f64) -> VarianceOptions {
            VarianceOptions { reduce: self, correction }
        }
    }
}

keyword! {
    [
        /// Casts the elements to `U` first, and gives a result of that type.
        ///
        /// ```
        /// # use xparray::{self as xp, array};
        /// assert_eq!(xp::sum(array![1u8, 2], xp::axis(..).dtype::<f32>())?.item()?, 3.0);
        /// # Ok::<(), xp::Error>(())
        /// ```
    ]
    impl for Along {
        pub fn dtype<U: Element + class::Numeric>(self) -> SumOptions<U> {
            SumOptions::from(self).with_dtype(Some(U::DTYPE))
        }
    }
    impl for ReduceOptions {
        pub fn dtype<U: Element + class::Numeric>(self) -> SumOptions<U> {
            SumOptions::from(self).with_dtype(Some(U::DTYPE))
        }
    }
    impl for CumulativeOptions {
        pub fn dtype<U: Element + class::Numeric>(self) -> CumulativeOptions<U> {
            self.sum.with_dtype(Some(U::DTYPE)).include_initial(self.include_initial)
        }
    }
}

keyword! {
    [
        /// `dtype` as a run-time value, or `None` for the default. The result is a `DynArray`.
        ///
        /// ```
        /// # use xparray::{self as xp, DType, array};
        /// let total = xp::sum(array![1u8, 2], xp::axis(..).dtype_of(DType::Int16))?;
        /// assert_eq!(total.dtype(), DType::Int16);
        /// # Ok::<(), xp::Error>(())
        /// ```
    ]
    impl for Along {
        pub fn dtype_of(self, dtype: impl Into<Option<DType>>) -> SumOptions<Dyn> {
            SumOptions::from(self).with_dtype(dtype.into())
        }
    }
    impl for ReduceOptions {
        pub fn dtype_of(self, dtype: impl Into<Option<DType>>) -> SumOptions<Dyn> {
            SumOptions::from(self).with_dtype(dtype.into())
        }
    }
    impl for CumulativeOptions {
        pub fn dtype_of(self, dtype: impl Into<Option<DType>>) -> CumulativeOptions<Dyn> {
            self.sum.with_dtype(dtype.into()).include_initial(self.include_initial)
        }
    }
}

keyword! {
    [
        /// Starts with the result for no elements, which makes the axis one longer.
        ///
        /// ```
        /// # use xparray::{self as xp, array};
        /// let offsets = xp::cumulative_sum(array![2, 3], xp::axis(..).include_initial(true))?;
        /// assert_eq!(offsets, array![0i64, 2, 5]);
        /// # Ok::<(), xp::Error>(())
        /// ```
    ]
    impl for Along {
        pub fn include_initial(self, include_initial: bool) -> CumulativeOptions {
            SumOptions::from(self).include_initial(include_initial)
        }
    }
    impl<D> for SumOptions<D> {
        pub fn include_initial(self, include_initial: bool) -> CumulativeOptions<D> {
            CumulativeOptions { sum: self, include_initial }
        }
    }
}
