//! NumPy's methods that reduce or accumulate.
#![allow(unsafe_code)]
// What `#[pymethods]` generates is linted as ours when a macro of ours expands it.
#![allow(unsafe_op_in_unsafe_fn)]

use pyo3::prelude::*;

use super::copies::in_dtype;
use super::shapes::along;
use super::{Answer, Made, Optional, This, deliver};
use crate::array::Array;
use crate::dtype::DTypeArg;
use crate::table::direct::run;

/// One group for each of NumPy's signatures. A method calls the function of its name.
macro_rules! reductions {
    (
        plain { $($(#[$plain_doc:meta])* $plain:ident)* }
        totals { $($(#[$total_doc:meta])* $total:ident)* }
        spreads { $($(#[$spread_doc:meta])* $spread:ident)* }
        running { $($(#[$running_doc:meta])* $running:ident = $function:ident)* }
    ) => {
        #[pymethods]
        impl Array {
            $(
                $(#[$plain_doc])*
                #[pyo3(signature = (axis=None, out=None, keepdims=false))]
                fn $plain<'py>(
                    this: &Bound<'py, Self>,
                    axis: Option<&Bound<'py, PyAny>>,
                    out: Option<&Bound<'py, PyAny>>,
                    keepdims: bool,
                ) -> Answer<'py> {
                    deliver(run!($plain(this, axis, keepdims))?, out)
                }
            )*
            $(
                $(#[$total_doc])*
                #[pyo3(signature = (axis=None, dtype=None, out=None, keepdims=false))]
                fn $total<'py>(
                    this: &Bound<'py, Self>,
                    axis: Option<&Bound<'py, PyAny>>,
                    dtype: Option<&Bound<'py, PyAny>>,
                    out: Option<&Bound<'py, PyAny>>,
                    keepdims: bool,
                ) -> Answer<'py> {
                    deliver(run!($total(this, axis, dtype, keepdims))?, out)
                }
            )*
            $(
                $(#[$spread_doc])*
                #[pyo3(signature = (axis=None, dtype=None, out=None, ddof=0.0, keepdims=false))]
                fn $spread<'py>(
                    this: &Bound<'py, Self>,
                    axis: Option<&Bound<'py, PyAny>>,
                    dtype: Option<DTypeArg>,
                    out: Option<&Bound<'py, PyAny>>,
                    ddof: f64,
                    keepdims: bool,
                ) -> Answer<'py> {
                    let reduce = |x: &This<'py>| run!($spread(x, axis, ddof, keepdims));
                    deliver(working_in(dtype, this, reduce)?, out)
                }
            )*
            $(
                $(#[$running_doc])*
                #[pyo3(signature = (axis=None, dtype=None, out=None))]
                fn $running<'py>(
                    this: &Bound<'py, Self>,
                    axis: Option<i64>,
                    dtype: Option<&Bound<'py, PyAny>>,
                    out: Option<&Bound<'py, PyAny>>,
                ) -> Answer<'py> {
                    let (x, axis) = along(this, axis)?;
                    deliver(run!($function(x, axis, dtype))?, out)
                }
            )*
        }
    };
}

reductions! {
    plain {
        /// Whether every element is true, along some axes or all.
        all
        /// Whether some element is true, along some axes or all.
        any
        /// Where the greatest element first comes, along an axis or in row-major order.
        argmax
        /// Where the least element first comes, along an axis or in row-major order.
        argmin
        /// The greatest element, along some axes or all.
        max
        /// The least element, along some axes or all.
        min
    }
    totals {
        /// The product, along some axes or all.
        prod
        /// The sum, along some axes or all. That of bools counts the true ones.
        sum
    }
    spreads {
        /// The standard deviation, along some axes or all, with `ddof` taken from the count.
        std
        /// The variance, along some axes or all, with `ddof` taken from the count.
        var
    }
    running {
        /// The running product, along an axis or in row-major order.
        cumprod = cumulative_prod
        /// The running sum, along an axis or in row-major order.
        cumsum = cumulative_sum
    }
}

#[pymethods]
impl Array {
    /// The arithmetic mean, along some axes or all. That of bools or integers is a `float64`.
    #[pyo3(signature = (axis=None, dtype=None, out=None, keepdims=false))]
    fn mean<'py>(
        this: &This<'py>,
        axis: Optional<'_, 'py>,
        dtype: Option<DTypeArg>,
        out: Optional<'_, 'py>,
        keepdims: bool,
    ) -> Answer<'py> {
        deliver(working_in(dtype, this, |x| run!(mean(x, axis, keepdims)))?, out)
    }

    /// The sum along a diagonal of two axes.
    #[pyo3(signature = (offset=0, axis1=0, axis2=1, dtype=None, out=None))]
    fn trace<'py>(
        this: &This<'py>,
        offset: i64,
        axis1: i64,
        axis2: i64,
        dtype: Optional<'_, 'py>,
        out: Optional<'_, 'py>,
    ) -> Answer<'py> {
        deliver(run!(sum(Array::diagonal(this, offset, axis1, axis2)?, -1, dtype))?, out)
    }

    /// The sum of products over the last axis of this array and the last but one of `b`, or its only
    /// one. With a number it is the plain product.
    #[pyo3(signature = (b, /, out=None))]
    fn dot<'py>(this: &This<'py>, b: &Bound<'py, PyAny>, out: Optional<'_, 'py>) -> Answer<'py> {
        let b_rank = crate::convert::to_array(b, None, None)?.get().lengths().len();
        let product = match (this.get().lengths().len(), b_rank) {
            (0, _) | (_, 0) => run!(multiply(this, b))?,
            (_, 1 | 2) => this.matmul(b)?.cast_into()?,
            _ => run!(tensordot(this, run!(moveaxis(b, -2, 0))?.as_any(), 1))?,
        };
        deliver(product, out)
    }
}

/// A statistic whose terms and result have `dtype`, if there is one.
fn working_in<'py>(
    dtype: Option<DTypeArg>,
    x: &This<'py>,
    reduce: impl FnOnce(&This<'py>) -> Made<'py>,
) -> Made<'py> {
    match dtype.map(|dtype| dtype.0) {
        None => reduce(x),
        Some(dtype) => in_dtype(&reduce(&in_dtype(x, dtype)?)?, dtype),
    }
}
