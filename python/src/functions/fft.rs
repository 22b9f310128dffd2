//! `xparray.fft`.

use pyo3::prelude::*;
use xparray::fft::{self as transforms, FftOptions};

use super::add_functions;
use crate::arguments::{self, Ints, choice};
use crate::array::Array;
use crate::call::{self, heavy};
use crate::dtype::{DTypeArg, DeviceArg, options};
use crate::input::Input;

fn keywords(axes: Option<Ints>, lengths: Option<Ints>, norm: &str) -> PyResult<FftOptions> {
    let options = arguments::axes(axes).norm(choice(norm)?);
    Ok(match lengths {
        Some(lengths) => options.s(lengths.0),
        None => options,
    })
}

macro_rules! over_one_axis {
    ($($name:ident: $doc:literal;)*) => {$(
        #[doc = $doc]
        #[pyfunction]
        #[pyo3(
            signature = (x, /, *, n=None, axis=-1, norm="backward"),
            text_signature = "(x, /, *, n=None, axis=-1, norm='backward')"
        )]
        fn $name(
            py: Python<'_>,
            x: Input,
            n: Option<i64>,
            axis: i64,
            norm: &str,
        ) -> PyResult<Array> {
            let work = heavy(x.size().max(n.unwrap_or(0) as usize));
            let options = keywords(Some(Ints(vec![axis])), n.map(|n| Ints(vec![n])), norm)?;
            call::array(py, [&x], work, || transforms::$name(&*x, options))
        }
    )*};
}

over_one_axis! {
    fft: "The discrete Fourier transform of complex values.";
    ifft: "The inverse of fft.";
    rfft: "The transform of real values, at the frequencies that are not negative.";
    irfft: "The inverse of rfft.";
    hfft: "The real transform of a Hermitian signal, given its first half.";
    ihfft: "The inverse of hfft.";
}

macro_rules! over_many_axes {
    ($($name:ident: $doc:literal;)*) => {$(
        #[doc = $doc]
        #[pyfunction]
        #[pyo3(signature = (x, /, *, s=None, axes=None, norm="backward"))]
        fn $name(
            py: Python<'_>,
            x: Input,
            s: Option<Ints>,
            axes: Option<Ints>,
            norm: &str,
        ) -> PyResult<Array> {
            let work = heavy(x.size().max(s.as_ref().map_or(0, Ints::size)));
            let options = keywords(axes, s, norm)?;
            call::array(py, [&x], work, || transforms::$name(&*x, options))
        }
    )*};
}

over_many_axes! {
    fftn: "The discrete Fourier transform of complex values over several axes.";
    ifftn: "The inverse of fftn.";
    rfftn: "The transform of real values over several axes, halved along the last of them.";
    irfftn: "The inverse of rfftn.";
}

macro_rules! frequencies {
    ($($name:ident: $of:literal;)*) => {$(
        #[doc = concat!("The frequencies of the ", $of, " of n samples that are d apart.")]
        #[pyfunction]
        #[pyo3(signature = (n, /, *, d=1.0, dtype=None, device=None))]
        fn $name(
            py: Python<'_>,
            n: i64,
            d: f64,
            dtype: Option<DTypeArg>,
            device: Option<DeviceArg>,
        ) -> PyResult<Array> {
            let options = options(dtype, device).d(d);
            call::array(py, [], n as usize, || transforms::$name::<xparray::Dyn>(n, options))
        }
    )*};
}

frequencies! {
    fftfreq: "fft";
    rfftfreq: "rfft";
}

/// Moves the zero frequency to the middle.
#[pyfunction]
#[pyo3(signature = (x, /, *, axes=None))]
fn fftshift(py: Python<'_>, x: Input, axes: Option<Ints>) -> PyResult<Array> {
    call::array(py, [&x], x.size(), || transforms::fftshift(&*x, arguments::axes(axes)))
}

/// The inverse of fftshift.
#[pyfunction]
#[pyo3(signature = (x, /, *, axes=None))]
fn ifftshift(py: Python<'_>, x: Input, axes: Option<Ints>) -> PyResult<Array> {
    call::array(py, [&x], x.size(), || transforms::ifftshift(&*x, arguments::axes(axes)))
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    add_functions!(module:
        fft, fftfreq, fftn, fftshift, hfft, ifft, ifftn, ifftshift, ihfft, irfft, irfftn, rfft,
        rfftfreq, rfftn,
    )
}
