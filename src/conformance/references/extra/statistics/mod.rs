//! Averages, counts, covariances, and functions of sampled signals.

mod counts;
mod interpolation;
mod moments;
mod rules;
mod signals;

use crate::conformance::model::spec;
use crate::conformance::references::prelude::*;

pub(super) use counts::{bincount, histogram};
pub(super) use interpolation::interp;
pub(super) use moments::{average, covariance};
pub(super) use signals::{convolve, gradient};

/// `float64` for integers and bools.
fn inexact(dtype: DType) -> DType {
    if dtype.is_float() { dtype } else { DType::Float64 }
}

/// The dtype in which arrays of any two kinds meet as floats.
fn joint(a: DType, b: DType) -> DType {
    spec::promote(inexact(a), inexact(b)).expect("floating dtypes promote")
}

fn in_double(dtype: DType) -> DType {
    if dtype.kind() == Kind::Complex { DType::Complex128 } else { DType::Float64 }
}

fn array_named<'a>(call: &'a Call, name: &str) -> Option<&'a HostArray> {
    call.get(name).and_then(Value::as_array)
}

fn reals(x: &HostArray) -> Vec<f64> {
    x.iter().map(Scalar::real).collect()
}

fn refuse_if(is_bad: bool) -> Result<(), Expected> {
    if is_bad { Err(Expected::Refusal) } else { Ok(()) }
}

/// The array as it is if it has one axis, so that it keeps its layout.
fn as_vector(x: &HostArray) -> HostArray {
    if x.ndim() == 1 { x.clone() } else { flat(x) }
}

/// `a * b`, with no NaN from the imaginary parts of real numbers.
fn product(a: C64, b: C64) -> C64 {
    if a.im == 0.0 && b.im == 0.0 { (a.re * b.re).into() } else { a * b }
}

/// An accurate sum, and that of the magnitudes of its finite terms.
struct Total {
    value: C64,
    magnitude: f64,
    count: usize,
}

impl Total {
    fn of(terms: impl Iterator<Item = C64> + Clone) -> Total {
        let value = RealSum::of_each_part(terms.clone());
        let finite = terms.filter(|z| z.is_finite());
        let (magnitude, count) =
            finite.fold((0.0, 0), |(sum, count), z| (sum + z.l1_norm(), count + 1));
        Total { value, magnitude, count }
    }

    /// The sum over a divisor, computed in `working` and rounded to `dtype`.
    fn target(&self, cx: &Context, [working, dtype]: [DType; 2], divisor: f64) -> Target {
        let value = self.value / divisor;
        let is_complex = dtype.kind() == Kind::Complex;
        if self.magnitude > working.largest() / 4.0 || is_complex && !value.is_finite() {
            return Target::Any;
        }
        let underflow = self.count as f64 * working.smallest_subnormal();
        let error = bounds::allowance(cx, working, self.count) * self.magnitude + underflow;
        bounds::near(dtype, value, error / divisor.abs() + dtype.ulp(value.l1_norm()))
    }
}
