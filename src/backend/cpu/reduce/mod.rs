//! Reductions over any axes.
//!
//! The order in which elements combine follows from the shape and the layout alone, so the bits do
//! not depend on the thread count or the vector width.

mod driver;
mod extrema;
mod moments;
mod numbers;
mod plan;
mod products;
mod reducer;
mod states;
mod sums;

use std::borrow::Cow;

use num_complex::Complex;

use self::extrema::{Extreme, Place};
use self::moments::{Variance, VarianceOfNumbers};
use self::numbers::ExtremeNumber;
use self::products::{FloatProduct, IntegerProduct};
use self::reducer::Reducer;
use self::states::Methods;
use self::sums::{Compensated, ComplexSum, Count, Found, IntegerSum, RealSum};
use crate::dtype::{Class, DType, with_element};
use crate::error::Result;
use crate::program::Program;
use crate::program::reduction::{End, Fold, Reduction};
use crate::storage::Raw;

pub(crate) fn reduce(reduction: Reduction<'_>) -> Result<Raw> {
    let Reduction { mut terms, shape, axes, fold, result } = reduction;
    let divisor = match fold {
        Fold::Sum { divisor } | Fold::Variance { divisor } => divisor,
        _ => 1.0,
    };
    if is_exact(fold, terms.dtype()) {
        go_with_memory(&mut terms, shape, axes);
    }
    let reduced = driver::drive(methods(fold, terms.dtype()), &mut terms, shape, axes, divisor)?;
    if reduced.dtype() == result { Ok(reduced) } else { reduced.cast(result) }
}

/// The least or greatest of the `f32` or `f64` elements that are not NaN, or NaN if there is none.
pub(crate) fn extreme_number(x: &Raw, axes: &[usize], end: End) -> Result<Raw> {
    let methods = with_element!(x.dtype(), [Float32 Float64], T => match end {
        End::Greatest => of::<ExtremeNumber<T, true>>(),
        End::Least => of::<ExtremeNumber<T, false>>(),
    });
    driver::drive(methods, &mut Program::reading(x, x.dtype())?, x.shape(), axes, 1.0)
}

/// The `f64` variance of the `f32` or `f64` elements that are not NaN.
pub(crate) fn variance_of_numbers(x: &Raw, axes: &[usize], correction: f64) -> Result<Raw> {
    let methods = with_element!(x.dtype(), [Float32 Float64], T => of::<VarianceOfNumbers<T>>());
    driver::drive(methods, &mut Program::reading(x, x.dtype())?, x.shape(), axes, correction)
}

/// Whether the order of the terms makes no difference.
fn is_exact(fold: Fold, terms: DType) -> bool {
    !matches!(fold, Fold::PlaceOf(_) | Fold::Variance { .. }) && !Class::Floating.contains(terms)
}

/// Turns round each reduced axis along which every input runs backwards, so that axes can merge.
fn go_with_memory(terms: &mut Program<'_>, shape: &[usize], axes: &[usize]) {
    let own = |x: &Raw, axis: usize| (axis + x.ndim()).checked_sub(shape.len());
    for &axis in axes {
        let stride = |x: &Raw| own(x, axis).map_or(0, |axis| x.strides()[axis]);
        if terms.inputs.iter().all(|x| stride(x) <= 0) {
            for x in terms.inputs.iter_mut().filter(|x| stride(x) < 0) {
                let axis = own(x, axis).expect("it has a stride");
                *x = Cow::Owned(Raw::clone(x).flipped(axis));
            }
        }
    }
}

fn of<R: Reducer>() -> &'static Methods {
    const { &Methods::of::<R>() }
}

fn methods(fold: Fold, terms: DType) -> &'static Methods {
    use DType::*;
    let terms = if terms.is_half() { Float32 } else { terms };
    macro_rules! comparing {
        ($reducer:ident, $end:expr) => {
            with_element!(terms, [Int8 Int16 Int32 Int64 UInt8 UInt16 UInt32 UInt64 Float32 Float64], T => match $end {
                End::Greatest => of::<$reducer<T, true>>(),
                End::Least => of::<$reducer<T, false>>(),
            })
        };
    }
    match (fold, terms) {
        (Fold::Sum { .. }, Float32) => of::<RealSum<f64>>(),
        (Fold::Sum { .. }, Float64) => of::<RealSum<Compensated>>(),
        (Fold::Sum { .. }, Complex64) => of::<ComplexSum<f64>>(),
        (Fold::Sum { .. }, Complex128) => of::<ComplexSum<Compensated>>(),
        (Fold::Sum { .. }, _) => with_element!(terms, integers, T => of::<IntegerSum<T>>()),
        (Fold::Product, Float32) => of::<FloatProduct<f32, f64>>(),
        (Fold::Product, Float64) => of::<FloatProduct<f64, f64>>(),
        (Fold::Product, Complex64 | Complex128) => of::<FloatProduct<Complex<f64>, Complex<f64>>>(),
        (Fold::Product, _) => of::<IntegerProduct>(),
        (Fold::Variance { .. }, Float64) => of::<Variance<f64>>(),
        (Fold::Variance { .. }, _) => of::<Variance<f32>>(),
        (Fold::Extreme(end), _) => comparing!(Extreme, end),
        (Fold::PlaceOf(end), _) => comparing!(Place, end),
        (Fold::Count, _) => of::<Count>(),
        (Fold::Any, _) => of::<Found<true>>(),
        (Fold::All, _) => of::<Found<false>>(),
    }
}
