//! Reductions, running totals and differences.

use pyo3::prelude::*;
use xparray as xp;

use super::add_functions;
use crate::arguments::{Ints, axes};
use crate::array::Array;
use crate::call;
use crate::dtype::{DTypeArg, optional};
use crate::input::Input;

macro_rules! reductions {
    ($($name:ident: $doc:literal;)*) => {$(
        #[doc = $doc]
        #[pyfunction]
        #[pyo3(signature = (x, /, *, axis=None, keepdims=false))]
        fn $name(py: Python<'_>, x: Input, axis: Option<Ints>, keepdims: bool) -> PyResult<Array> {
            call::array(py, [&x], x.size(), || xp::$name(&*x, axes(axis).keepdims(keepdims)))
        }
    )*};
}

reductions! {
    all: "Whether no element is zero or false.";
    any: "Whether some element is not zero or false.";
    argmax: "The index of the first greatest element, or of the first NaN.";
    argmin: "The index of the first least element, or of the first NaN.";
    count_nonzero: "How many elements are not zero or false.";
    max: "The greatest element, or NaN if there is one.";
    mean: "The arithmetic mean.";
    min: "The least element, or NaN if there is one.";
}

macro_rules! totals {
    ($($name:ident $running:ident: $what:literal;)*) => {$(
        #[doc = concat!("The ", $what, " of the elements. Narrow integers are widened to 64 bits.")]
        #[pyfunction]
        #[pyo3(signature = (x, /, *, axis=None, dtype=None, keepdims=false))]
        fn $name(
            py: Python<'_>,
            x: Input,
            axis: Option<Ints>,
            dtype: Option<DTypeArg>,
            keepdims: bool,
        ) -> PyResult<Array> {
            let options = axes(axis).keepdims(keepdims).dtype_of(optional(dtype));
            call::array(py, [&x], x.size(), || xp::$name::<_, xp::Dyn>(&*x, options))
        }

        #[doc = concat!("The running ", $what, " along an axis.")]
        #[pyfunction]
        #[pyo3(signature = (x, /, *, axis=None, dtype=None, include_initial=false))]
        fn $running(
            py: Python<'_>,
            x: Input,
            axis: Option<i64>,
            dtype: Option<DTypeArg>,
            include_initial: bool,
        ) -> PyResult<Array> {
            let options = xp::axis(axis).dtype_of(optional(dtype)).include_initial(include_initial);
            call::array(py, [&x], x.size(), || xp::$running::<_, xp::Dyn>(&*x, options))
        }
    )*};
}

totals! {
    prod cumulative_prod: "product";
    sum cumulative_sum: "sum";
}

macro_rules! spreads {
    ($($name:ident = $python:literal, $function:ident: $doc:literal;)*) => {$(
        #[doc = $doc]
        #[pyfunction]
        #[pyo3(name = $python, signature = (x, /, *, axis=None, correction=0.0, keepdims=false))]
        fn $name(
            py: Python<'_>,
            x: Input,
            axis: Option<Ints>,
            correction: f64,
            keepdims: bool,
        ) -> PyResult<Array> {
            let options = axes(axis).keepdims(keepdims).correction(correction);
            call::array(py, [&x], x.size(), || xp::$function(&*x, options))
        }
    )*};
}

spreads! {
    deviation = "std", std: "The standard deviation, dividing by the count less correction.";
    variance = "var", var: "The variance, dividing by the count less correction.";
}

/// The differences between neighbours along an axis, taken n times over.
#[pyfunction]
#[pyo3(
    signature = (x, /, *, axis=-1, n=1, prepend=None, append=None),
    text_signature = "(x, /, *, axis=-1, n=1, prepend=None, append=None)"
)]
fn diff(
    py: Python<'_>,
    x: Input,
    axis: i64,
    n: i64,
    prepend: Option<Input>,
    append: Option<Input>,
) -> PyResult<Array> {
    call::array(py, [&x].into_iter().chain(&prepend).chain(&append), x.size(), || {
        let mut options = xp::axis(axis).n(n);
        if let Some(values) = &prepend {
            options = options.prepend(&**values);
        }
        if let Some(values) = &append {
            options = options.append(&**values);
        }
        xp::diff(&*x, options)
    })
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    add_functions!(module:
        all, any, argmax, argmin, count_nonzero, cumulative_prod, cumulative_sum, deviation, diff,
        max, mean, min, prod, sum, variance,
    )
}
