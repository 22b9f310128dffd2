//! Functions that reduce any axes.

use num_complex::Complex;

use super::options::{ReduceOptions, SumOptions, SumType, VarianceOptions, sum_dtypes};
use crate::array::eval::call::{self, Arg};
use crate::array::{Array, ArrayLike};
use crate::backend::cpu::reduce::extrema::{Extreme, Place};
use crate::backend::cpu::reduce::moments::Variance;
use crate::backend::cpu::reduce::products::{FloatProduct, IntegerProduct};
use crate::backend::cpu::reduce::reduce;
use crate::backend::cpu::reduce::sums::{
    Compensated, ComplexSum, Count, Found, IntegerSum, RealSum,
};
use crate::dtype::{Class, DType, ElementType, Scalar, class, with_element};
use crate::error::{Result, Tuple, bail};
use crate::ops::elementwise::sqrt;
use crate::program::steps::Program;
use crate::storage::{Dims, Raw};

/// The sum over the given axes, by default all. Integers widen to 64 bits, and wrap there.
///
/// Floats are added in more precision than they have, so the error does not grow with the count.
///
/// ```
/// # use xparray::{self as xp, array};
/// let x = array![[1, 5], [4, 2]];
/// assert_eq!(xp::sum(&x, ..)?.item()?, 12i64);
/// assert_eq!(xp::sum(&x, 0)?, array![5i64, 7]);
/// # Ok::<(), xp::Error>(())
/// ```
pub fn sum<T: class::Numeric, D: SumType<T>>(
    x: impl ArrayLike<T>,
    options: impl Into<SumOptions<D>>,
) -> Result<Array<D::Output>> {
    Array::produce("sum", || {
        let SumOptions { reduce, dtype, .. } = options.into();
        Reduction::new(x.into_arg(), reduce)?.total(dtype, 0, summing)
    })
}

/// The product over the given axes, by default all. Integers widen to 64 bits, and wrap there.
///
/// ```
/// # use xparray::{self as xp, array};
/// let x = array![[1, 5], [4, 2]];
/// assert_eq!(xp::prod(&x, 1)?, array![5i64, 8]);
/// # Ok::<(), xp::Error>(())
/// ```
pub fn prod<T: class::Numeric, D: SumType<T>>(
    x: impl ArrayLike<T>,
    options: impl Into<SumOptions<D>>,
) -> Result<Array<D::Output>> {
    Array::produce("prod", || {
        let SumOptions { reduce, dtype, .. } = options.into();
        Reduction::new(x.into_arg(), reduce)?.total(dtype, 1, multiplying)
    })
}

/// The mean over the given axes, by default all; NaN of no elements.
///
/// ```
/// # use xparray::{self as xp, array};
/// let x = array![[1.0, 5.0], [3.0, 5.0]];
/// assert_eq!(xp::mean(&x, 0)?, array![2.0, 5.0]);
/// # Ok::<(), xp::Error>(())
/// ```
pub fn mean<T: class::Floating>(
    x: impl ArrayLike<T>,
    options: impl Into<ReduceOptions>,
) -> Result<Array<T>> {
    Array::produce("mean", || Reduction::new(x.into_arg(), options.into())?.mean())
}

/// The variance over the given axes, by default all; NaN unless the count exceeds the correction.
///
/// ```
/// # use xparray::{self as xp, array};
/// let x = array![[1.0, 5.0], [3.0, 5.0]];
/// assert_eq!(xp::var(&x, 0)?, array![1.0, 0.0]);
/// # Ok::<(), xp::Error>(())
/// ```
pub fn var<T: class::RealFloating>(
    x: impl ArrayLike<T>,
    options: impl Into<VarianceOptions>,
) -> Result<Array<T>> {
    Array::produce("var", || spread(x.into_arg(), options.into(), false))
}

/// The standard deviation: the square root of [`var`].
///
/// ```
/// # use xparray::{self as xp, array};
/// let x = array![[1.0, 5.0], [3.0, 5.0]];
/// assert_eq!(xp::std(&x, 1)?, array![2.0, 1.0]);
/// # Ok::<(), xp::Error>(())
/// ```
pub fn std<T: class::RealFloating>(
    x: impl ArrayLike<T>,
    options: impl Into<VarianceOptions>,
) -> Result<Array<T>> {
    Array::produce("std", || spread(x.into_arg(), options.into(), true))
}

/// The greatest element over the given axes, by default all; NaN if there is any.
///
/// ```
/// # use xparray::{self as xp, array};
/// let x = array![[1, 5], [4, 2]];
/// assert_eq!(xp::max(&x, 0)?, array![4, 5]);
/// # Ok::<(), xp::Error>(())
/// ```
///
/// # Errors
/// A reduced axis must not be empty.
pub fn max<T: class::RealValued>(
    x: impl ArrayLike<T>,
    options: impl Into<ReduceOptions>,
) -> Result<Array<T>> {
    Array::produce("max", || Reduction::new(x.into_arg(), options.into())?.extreme(true))
}

/// The index of the first greatest element, or the first NaN, along one axis. By default it is the
/// index in the flattened array.
///
/// ```
/// # use xparray::{self as xp, array};
/// let x = array![[1, 5], [4, 2]];
/// assert_eq!(xp::argmax(&x, 0)?, array![1, 0]);
/// # Ok::<(), xp::Error>(())
/// ```
///
/// # Errors
/// A reduced axis must not be empty.
pub fn argmax<T: class::RealValued>(
    x: impl ArrayLike<T>,
    options: impl Into<ReduceOptions>,
) -> Result<Array<i64>> {
    Array::produce("argmax", || place(x.into_arg(), options.into(), true))
}

/// The least element over the given axes, by default all; NaN if there is any.
///
/// ```
/// # use xparray::{self as xp, array};
/// let x = array![[1, 5], [4, 2]];
/// assert_eq!(xp::min(&x, 0)?, array![1, 2]);
/// # Ok::<(), xp::Error>(())
/// ```
///
/// # Errors
/// A reduced axis must not be empty.
pub fn min<T: class::RealValued>(
    x: impl ArrayLike<T>,
    options: impl Into<ReduceOptions>,
) -> Result<Array<T>> {
    Array::produce("min", || Reduction::new(x.into_arg(), options.into())?.extreme(false))
}

/// The index of the first least element, or the first NaN, along one axis. By default it is the
/// index in the flattened array.
///
/// ```
/// # use xparray::{self as xp, array};
/// let x = array![[1, 5], [4, 2]];
/// assert_eq!(xp::argmin(&x, 0)?, array![0, 1]);
/// # Ok::<(), xp::Error>(())
/// ```
///
/// # Errors
/// A reduced axis must not be empty.
pub fn argmin<T: class::RealValued>(
    x: impl ArrayLike<T>,
    options: impl Into<ReduceOptions>,
) -> Result<Array<i64>> {
    Array::produce("argmin", || place(x.into_arg(), options.into(), false))
}

/// The number of elements that are true or not zero, over the given axes, by default all.
///
/// ```
/// # use xparray::{self as xp, array};
/// let x = array![[1, 0], [4, 2]];
/// assert_eq!(xp::count_nonzero(&x, ..)?.item()?, 3);
/// # Ok::<(), xp::Error>(())
/// ```
pub fn count_nonzero<T: ElementType>(
    x: impl ArrayLike<T>,
    options: impl Into<ReduceOptions>,
) -> Result<Array<i64>> {
    Array::produce("count_nonzero", || {
        Reduction::new(x.into_arg(), options.into())?.count_nonzero()
    })
}

/// Whether every element is true or not zero, over the given axes, by default all.
///
/// ```
/// # use xparray::{self as xp, array};
/// let x = array![[1, 0], [4, 2]];
/// assert_eq!(xp::all(&x, 1)?, array![false, true]);
/// # Ok::<(), xp::Error>(())
/// ```
pub fn all<T: ElementType>(
    x: impl ArrayLike<T>,
    options: impl Into<ReduceOptions>,
) -> Result<Array<bool>> {
    Array::produce("all", || Reduction::new(x.into_arg(), options.into())?.find(false))
}

/// Whether some element is true or not zero, over the given axes, by default all.
///
/// ```
/// # use xparray::{self as xp, array};
/// let x = array![[1, 0], [4, 2]];
/// assert!(xp::any(xp::greater(&x, 3)?, ..)?.item()?);
/// # Ok::<(), xp::Error>(())
/// ```
pub fn any<T: ElementType>(
    x: impl ArrayLike<T>,
    options: impl Into<ReduceOptions>,
) -> Result<Array<bool>> {
    Array::produce("any", || Reduction::new(x.into_arg(), options.into())?.find(true))
}

/// [`reduce`] for one reducer.
type Reducing = fn(Program<'_>, &[usize], &[usize], f64) -> Result<Raw>;

fn summing(dtype: DType) -> Reducing {
    match dtype {
        DType::Float16 | DType::BFloat16 | DType::Float32 => reduce::<RealSum<f64>>,
        DType::Float64 => reduce::<RealSum<Compensated>>,
        DType::Complex64 => reduce::<ComplexSum<f64>>,
        DType::Complex128 => reduce::<ComplexSum<Compensated>>,
        _ => with_element!(dtype, integers, T => reduce::<IntegerSum<T>>),
    }
}

fn multiplying(dtype: DType) -> Reducing {
    match dtype {
        DType::Float16 | DType::BFloat16 | DType::Float32 => reduce::<FloatProduct<f32, f64>>,
        DType::Float64 => reduce::<FloatProduct<f64, f64>>,
        DType::Complex64 | DType::Complex128 => reduce::<FloatProduct<Complex<f64>, Complex<f64>>>,
        _ => reduce::<IntegerProduct>,
    }
}

/// Picks a reducer by the type in which `dtype` is compared, and by direction.
macro_rules! comparing {
    ($reducer:ident, $dtype:expr, $greatest:expr) => {
        with_element!(
            if $dtype.is_half() { DType::Float32 } else { $dtype },
            [Int8 Int16 Int32 Int64 UInt8 UInt16 UInt32 UInt64 Float32 Float64],
            T => if $greatest { reduce::<$reducer<T, true>> as Reducing } else { reduce::<$reducer<T, false>> }
        )
    };
}

/// An operand, and the axes to reduce.
struct Reduction<'a> {
    x: Arg<'a>,
    dtype: DType,
    shape: Dims,
    axes: Dims,
    result_shape: Dims,
    /// Elements for each result.
    count: usize,
}

impl<'a> Reduction<'a> {
    fn new(x: Arg<'a>, options: ReduceOptions) -> Result<Self> {
        let Some((dtype, shape)) = x.describe()? else {
            bail!(DType, "takes an array, not a scalar")
        };
        let (shape, axes) = (Dims::from_slice(shape), options.axes.or_all(shape.len())?);
        let remaining = |axis| {
            if axes.contains(&axis) { options.keepdims.then_some(1) } else { Some(shape[axis]) }
        };
        let result_shape = (0..shape.len()).filter_map(remaining).collect();
        let count = axes.iter().map(|&axis| shape[axis]).product();
        Ok(Reduction { x, dtype, shape, axes, result_shape, count })
    }

    /// Reduces the elements as `terms` to a `result`, which is `empty` where there are none.
    fn run(
        &self,
        reducing: Reducing,
        [terms, result]: [DType; 2],
        divisor: f64,
        empty: Scalar,
    ) -> Result<Raw> {
        let mut program = self.x.program(self.dtype)?;
        program.then_cast(terms)?;
        if self.shape.contains(&0) {
            return Raw::from_scalar(empty, result)?
                .broadcast_to(&self.result_shape)?
                .copy_as(result);
        }
        reducing(program, &self.shape, &self.axes, divisor)?
            .reshaped(&self.result_shape)?
            .cast(result)
    }

    fn total(
        &self,
        requested: Option<DType>,
        empty: i128,
        reducing: fn(DType) -> Reducing,
    ) -> Result<Raw> {
        let (result, terms) = sum_dtypes(self.dtype, requested)?;
        self.run(reducing(terms), [terms, result], 1.0, Scalar::Int(empty))
    }

    fn mean(&self) -> Result<Raw> {
        Class::Floating.require(self.dtype)?;
        let is_complex = Class::ComplexFloating.contains(self.dtype);
        let nan =
            if is_complex { Complex::new(f64::NAN, f64::NAN).into() } else { f64::NAN.into() };
        self.run(summing(self.dtype), [self.dtype; 2], self.count as f64, nan)
    }

    fn require_comparable(&self) -> Result<()> {
        Class::RealValued.require(self.dtype)?;
        if self.count == 0 {
            bail!(
                Shape,
                "shape {} has no elements along axes {}",
                Tuple(&self.shape),
                Tuple(&self.axes)
            );
        }
        Ok(())
    }

    fn extreme(&self, greatest: bool) -> Result<Raw> {
        self.require_comparable()?;
        self.run(comparing!(Extreme, self.dtype, greatest), [self.dtype; 2], 1.0, Scalar::Int(0))
    }

    fn count_nonzero(&self) -> Result<Raw> {
        self.run(reduce::<Count>, [DType::Bool, DType::Int64], 1.0, Scalar::Int(0))
    }

    fn find(&self, sought: bool) -> Result<Raw> {
        let reducing: Reducing =
            if sought { reduce::<Found<true>> } else { reduce::<Found<false>> };
        self.run(reducing, [DType::Bool; 2], 1.0, Scalar::Bool(!sought))
    }
}

fn place(x: Arg<'_>, options: ReduceOptions, greatest: bool) -> Result<Raw> {
    let axes = options.axes.clone();
    let reduction = Reduction::new(x, options)?;
    axes.single(reduction.shape.len())?;
    reduction.require_comparable()?;
    let dtype = reduction.dtype;
    reduction.run(comparing!(Place, dtype, greatest), [dtype, DType::Int64], 1.0, Scalar::Int(0))
}

fn spread(x: Arg<'_>, options: VarianceOptions, root: bool) -> Result<Raw> {
    let reduction = Reduction::new(x, options.reduce)?;
    let dtype = reduction.dtype;
    Class::RealFloating.require(dtype)?;
    let reducing: Reducing =
        if dtype == DType::Float64 { reduce::<Variance<f64>> } else { reduce::<Variance<f32>> };
    let divisor = reduction.count as f64 - options.correction;
    // The root is taken in double precision, where the square of a narrower type cannot overflow.
    let variance = reduction.run(reducing, [dtype, DType::Float64], divisor, f64::NAN.into())?;
    if root { call::apply(&sqrt::OPERATOR, &mut [Arg::Owned(variance)])? } else { variance }
        .cast(dtype)
}
