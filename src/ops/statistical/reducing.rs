//! From an operand and a reduction's keywords to the reduction that a back end runs.

use num_complex::Complex;

use super::options::{ReduceOptions, VarianceOptions, sum_dtypes};
use super::reduced::Reduced;
use crate::array::eval;
use crate::backend;
use crate::dtype::{Class, DType, Scalar};
use crate::error::{Result, Tuple, bail};
use crate::ops::elementwise::sqrt;
use crate::program::operand::Arg;
use crate::program::reduction::{End, Fold, Reduction};
use crate::storage::{Dims, Raw};

/// An operand, and the axes to reduce.
pub(super) struct Reducing<'a> {
    x: Arg<'a>,
    dtype: DType,
    shape: Dims,
    reduced: Reduced,
}

impl<'a> Reducing<'a> {
    pub(super) fn new(x: Arg<'a>, options: ReduceOptions) -> Result<Self> {
        let Some((dtype, shape)) = x.describe()? else {
            bail!(DType, "takes an array, not a scalar")
        };
        let (shape, reduced) = (Dims::from_slice(shape), options.resolve(shape)?);
        Ok(Reducing { x, dtype, shape, reduced })
    }

    /// Reduces the elements as `terms` to a `result`.
    fn run(&self, fold: Fold, [terms, result]: [DType; 2]) -> Result<Raw> {
        let mut program = self.x.program(self.dtype)?;
        program.then_cast(terms)?;
        if self.shape.contains(&0) {
            let each = Raw::from_scalar(self.of_nothing(fold), result)?;
            return backend::full(program.device, &each, self.reduced.shape());
        }
        let (shape, axes) = (&self.shape, self.reduced.axes());
        backend::reduce(Reduction { terms: program, shape, axes, fold, result })?
            .reshaped(self.reduced.shape())
    }

    fn of_nothing(&self, fold: Fold) -> Scalar {
        match fold {
            Fold::Sum { divisor: 0.0 } if Class::ComplexFloating.contains(self.dtype) => {
                Complex::new(f64::NAN, f64::NAN).into()
            }
            Fold::Sum { divisor: 0.0 } | Fold::Variance { .. } => f64::NAN.into(),
            Fold::Sum { .. } | Fold::Count | Fold::Extreme(_) | Fold::PlaceOf(_) => Scalar::Int(0),
            Fold::Product => Scalar::Int(1),
            Fold::Any => false.into(),
            Fold::All => true.into(),
        }
    }

    pub(super) fn total(&self, fold: Fold, requested: Option<DType>) -> Result<Raw> {
        let (result, terms) = sum_dtypes(self.dtype, requested)?;
        self.run(fold, [terms, result])
    }

    pub(super) fn mean(&self) -> Result<Raw> {
        Class::Floating.require(self.dtype)?;
        self.run(Fold::Sum { divisor: self.reduced.count() as f64 }, [self.dtype; 2])
    }

    fn require_comparable(&self) -> Result<()> {
        Class::RealValued.require(self.dtype)?;
        if self.reduced.count() == 0 {
            bail!(
                Shape,
                "shape {} has no elements along axes {}",
                Tuple(&self.shape),
                Tuple(self.reduced.axes())
            );
        }
        Ok(())
    }

    pub(super) fn extreme(&self, end: End) -> Result<Raw> {
        self.require_comparable()?;
        self.run(Fold::Extreme(end), [self.dtype; 2])
    }

    pub(super) fn count_nonzero(&self) -> Result<Raw> {
        self.run(Fold::Count, [DType::Bool, DType::Int64])
    }

    pub(super) fn truth(&self, fold: Fold) -> Result<Raw> {
        self.run(fold, [DType::Bool; 2])
    }
}

pub(super) fn place(x: Arg<'_>, options: ReduceOptions, end: End) -> Result<Raw> {
    let axes = options.axes.clone();
    let reducing = Reducing::new(x, options)?;
    axes.single(reducing.shape.len())?;
    reducing.require_comparable()?;
    reducing.run(Fold::PlaceOf(end), [reducing.dtype, DType::Int64])
}

pub(super) fn spread(x: Arg<'_>, options: VarianceOptions, root: bool) -> Result<Raw> {
    let reducing = Reducing::new(x, options.reduce)?;
    let dtype = reducing.dtype;
    Class::RealFloating.require(dtype)?;
    let divisor = reducing.reduced.count() as f64 - options.correction;
    // The root is taken in double precision, where the square of a narrower type cannot overflow.
    let variance = reducing.run(Fold::Variance { divisor }, [dtype, DType::Float64])?;
    if root { eval::apply(&sqrt::OPERATOR, &mut [Arg::Owned(variance)])? } else { variance }
        .cast(dtype)
}
