//! NumPy's methods that work element by element.

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use xparray::{self as xp, DType, DTypeKind};

use super::copies::in_dtype;
use super::{Answer, Made, Optional, This, deliver};
use crate::array::Array;
use crate::table::direct::run;

#[pymethods]
impl Array {
    /// Each element held between `min` and `max`.
    #[pyo3(signature = (min=None, max=None, out=None))]
    fn clip<'py>(
        this: &This<'py>,
        min: Optional<'_, 'py>,
        max: Optional<'_, 'py>,
        out: Optional<'_, 'py>,
    ) -> Answer<'py> {
        deliver(run!(clip(this, min, max))?, out)
    }

    /// The complex conjugate of each element.
    fn conj<'py>(this: &This<'py>) -> Made<'py> {
        run!(conj(this))
    }

    /// The same as `conj`.
    fn conjugate<'py>(this: &This<'py>) -> Made<'py> {
        run!(conj(this))
    }

    /// Writes `value` to every element.
    #[pyo3(signature = (value, /))]
    fn fill(&self, value: &Bound<'_, PyAny>) -> PyResult<()> {
        self.overwrite(value)
    }

    /// Each element rounded to `decimals` places, with halves going to the even neighbour.
    #[pyo3(signature = (decimals=0, out=None))]
    fn round<'py>(this: &This<'py>, decimals: i32, out: Optional<'_, 'py>) -> Answer<'py> {
        let is_integer = xp::isdtype(this.get().element_type(), DTypeKind::Integral);
        let rounded = match decimals {
            0 => run!(round(this))?,
            1.. if is_integer => run!(round(this))?,
            _ if is_integer => round_integers(this, decimals.unsigned_abs())?,
            _ => round_floats(this, decimals)?,
        };
        deliver(rounded, out)
    }
}

/// Scales as NumPy does, but in double precision, and keeps a value whose scaling overflows.
fn round_floats<'py>(x: &This<'py>, decimals: i32) -> Made<'py> {
    let wide = in_dtype(x, if x.get().is_complex() { DType::Complex128 } else { DType::Float64 })?;
    let power = decimals.unsigned_abs().min(f64::MAX_10_EXP as u32);
    let scale: f64 = format!("1e{power}").parse().expect("it is a number");
    let rounded = match decimals > 0 {
        true => run!(divide(run!(round(run!(multiply(wide, scale))?))?, scale))?,
        false => run!(multiply(run!(round(run!(divide(wide, scale))?))?, scale))?,
    };
    let kept = run!(where(run!(isfinite(rounded))?, rounded.as_any(), wide.as_any()))?;
    drop((wide, rounded));
    in_dtype(&kept, x.get().element_type())
}

/// To a multiple of `10^zeros`, without the floats that would lose digits.
fn round_integers<'py>(x: &This<'py>, zeros: u32) -> Made<'py> {
    let dtype = x.get().element_type();
    let fits = |unit: &i64| xp::iinfo(dtype).is_ok_and(|limits| i128::from(*unit) <= limits.max);
    let Some(unit) = 10i64.checked_pow(zeros).filter(fits) else {
        return Err(PyValueError::new_err(format!("round: {dtype} cannot hold 10**{zeros}")));
    };
    let (units, rest) = (run!(floor_divide(x, unit))?, run!(remainder(x, unit))?);
    // An odd count of units goes up from the half, and an even one from just above it.
    let rest = run!(add(rest, run!(bitwise_and(units, 1))?.as_any()))?;
    let carry = in_dtype(&run!(greater(rest, unit / 2))?, dtype)?;
    run!(multiply(run!(add(units, carry.as_any()))?, unit))
}
