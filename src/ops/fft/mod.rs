//! Discrete Fourier transforms of any length: the standard's `fft` extension.
//!
//! ```
//! use xparray::{self as xp, array, fft};
//!
//! let signal = array![1.0, 0.0, -1.0, 0.0];
//! let spectrum = fft::rfft(&signal, ..)?;
//! assert_eq!(xp::abs(&spectrum)?, array![0.0, 2.0, 0.0]);
//! assert_eq!(fft::irfft(&spectrum, xp::axis(-1).n(4))?, signal);
//! # Ok::<(), xp::Error>(())
//! ```
//!
//! Results have the precision of the input; `f16` and `bf16` give `Complex<f32>`. On a GPU the work
//! is cuFFT's. On the CPU it is done by `rustfft` and `realfft`, which choose their own SIMD level,
//! and the 32 most recent plans are kept, up to four million points in all, or else the newest alone.

mod frequencies;
mod options;
mod transform;

pub use frequencies::{FrequencyOptions, fftfreq, fftshift, ifftshift, rfftfreq};
pub use options::{FftOptions, Norm};

use self::transform::{Direction, Over, transform};
use crate::array::{Array, raw_of};
use crate::dtype::class;
use crate::error::Result;
use crate::ops::ArrayLike;
use crate::program::fourier::Kind;

macro_rules! transforms {
    ($($(#[$doc:meta])* $name:ident($class:ident) -> $result:ty: $kind:ident, $direction:ident, $over:ident;)*) => {$(
        $(#[$doc])*
        ///
        /// # Errors
        /// Each axis must exist, be named once, and be transformed at one point or more.
        pub fn $name<T: class::$class>(
            x: impl ArrayLike<T>,
            options: impl Into<FftOptions>,
        ) -> Result<Array<$result>> {
            Array::produce(stringify!($name), || {
                transform(raw_of(x)?, options.into(), Kind::$kind, Direction::$direction, Over::$over)
            })
        }
    )*};
}

transforms! {
    /// The transform along one axis, by default the last. For real input, see [`rfft`].
    ///
    /// ```
    /// use xparray::{self as xp, Complex, array, fft};
    /// let x = array![1.0, 2.0].astype::<Complex<f64>>()?;
    /// assert_eq!(xp::real(fft::fft(&x, ..)?)?, array![3.0, -1.0]);
    /// # Ok::<(), xparray::Error>(())
    /// ```
    fft(ComplexFloating) -> T: Complex, Forward, OneAxis;

    /// The inverse of [`fft`].
    ///
    /// ```
    /// use xparray::{Complex, array, fft};
    /// let x = array![1.0, 2.0].astype::<Complex<f64>>()?;
    /// assert_eq!(fft::ifft(fft::fft(&x, ..)?, ..)?, x);
    /// # Ok::<(), xparray::Error>(())
    /// ```
    ifft(ComplexFloating) -> T: Complex, Inverse, OneAxis;

    /// The transform along several axes, by default all.
    ///
    /// ```
    /// use xparray::{self as xp, Complex, array, fft};
    /// let x = array![[1.0, 2.0], [3.0, 4.0]].astype::<Complex<f64>>()?;
    /// assert_eq!(xp::real(fft::fftn(&x, ..)?)?, array![[10.0, -2.0], [-4.0, 0.0]]);
    /// # Ok::<(), xparray::Error>(())
    /// ```
    fftn(ComplexFloating) -> T: Complex, Forward, ManyAxes;

    /// The inverse of [`fftn`].
    ///
    /// ```
    /// use xparray::{Complex, array, fft};
    /// let x = array![[1.0, 2.0], [3.0, 4.0]].astype::<Complex<f64>>()?;
    /// assert_eq!(fft::ifftn(fft::fftn(&x, ..)?, ..)?, x);
    /// # Ok::<(), xparray::Error>(())
    /// ```
    ifftn(ComplexFloating) -> T: Complex, Inverse, ManyAxes;

    /// The `n / 2 + 1` non-negative frequencies of a real signal of `n` points.
    ///
    /// ```
    /// use xparray::{self as xp, array, fft};
    /// let spectrum = fft::rfft(array![0.0, 1.0, 0.0, -1.0], ..)?;
    /// assert_eq!(xp::imag(spectrum)?, array![0.0, -2.0, 0.0]);
    /// # Ok::<(), xparray::Error>(())
    /// ```
    rfft(RealFloating) -> T::Complex: FromReal, Forward, OneAxis;

    /// The inverse of [`rfft`]. From `m` frequencies it makes `2 * (m - 1)` points, unless given `n`.
    ///
    /// ```
    /// use xparray::{self as xp, array, fft};
    /// let spectrum = fft::rfft(array![1.0, 1.0, 1.0], ..)?;
    /// let signal = fft::irfft(spectrum, xp::axis(0).n(3))?;
    /// approx::assert_relative_eq!(signal, array![1.0, 1.0, 1.0], epsilon = 1e-15);
    /// # Ok::<(), xparray::Error>(())
    /// ```
    irfft(ComplexFloating) -> T::Real: ToReal, Inverse, OneAxis;

    /// [`rfft`] along the last of the axes, and [`fft`] along the others.
    ///
    /// ```
    /// use xparray::{self as xp, array, fft};
    /// let spectrum = fft::rfftn(array![[1.0, 2.0], [3.0, 4.0]], ..)?;
    /// assert_eq!(xp::real(spectrum)?, array![[10.0, -2.0], [-4.0, 0.0]]);
    /// # Ok::<(), xparray::Error>(())
    /// ```
    rfftn(RealFloating) -> T::Complex: FromReal, Forward, ManyAxes;

    /// The inverse of [`rfftn`]. The last of the axes gets an even length, unless given `s`.
    ///
    /// ```
    /// use xparray::{array, fft};
    /// let x = array![[1.0, 2.0], [3.0, 4.0]];
    /// assert_eq!(fft::irfftn(fft::rfftn(&x, ..)?, ..)?, x);
    /// # Ok::<(), xparray::Error>(())
    /// ```
    irfftn(ComplexFloating) -> T::Real: ToReal, Inverse, ManyAxes;

    /// The real spectrum of a Hermitian signal, given its first half. `n` is as for [`irfft`].
    ///
    /// ```
    /// use xparray::{Complex, array, fft};
    /// let half = array![1.0, 2.0, 3.0].astype::<Complex<f64>>()?;
    /// assert_eq!(fft::hfft(&half, ..)?, array![8.0, -2.0, 0.0, -2.0]);
    /// # Ok::<(), xparray::Error>(())
    /// ```
    hfft(ComplexFloating) -> T::Real: ToReal, Forward, OneAxis;

    /// The inverse of [`hfft`].
    ///
    /// ```
    /// use xparray::{self as xp, array, fft};
    /// let half = fft::ihfft(array![8.0, -2.0, 0.0, -2.0], ..)?;
    /// assert_eq!(xp::real(half)?, array![1.0, 2.0, 3.0]);
    /// # Ok::<(), xparray::Error>(())
    /// ```
    ihfft(RealFloating) -> T::Complex: FromReal, Inverse, OneAxis;
}

crate::ops::signature::functions! {
    chapter fft;

    /// The discrete Fourier transform of complex values.
    #[work(heavy(x.size().max(n.product())))]
    fn fft.fft(
        x: Array, /, *, n: Option<i64> = None, axis: i64 = -1,
        norm: Literal["backward", "ortho", "forward"] = "backward",
    ) -> Array {
        let options = xp::axis(axis).norm(norm.parse()?);
        xp::fft::fft(x, n.into_iter().fold(options, xp::fft::FftOptions::n))
    }

    /// The inverse of fft.
    #[work(heavy(x.size().max(n.product())))]
    fn fft.ifft(
        x: Array, /, *, n: Option<i64> = None, axis: i64 = -1,
        norm: Literal["backward", "ortho", "forward"] = "backward",
    ) -> Array {
        let options = xp::axis(axis).norm(norm.parse()?);
        xp::fft::ifft(x, n.into_iter().fold(options, xp::fft::FftOptions::n))
    }

    /// The transform of real values, at the frequencies that are not negative.
    #[work(heavy(x.size().max(n.product())))]
    fn fft.rfft(
        x: Array, /, *, n: Option<i64> = None, axis: i64 = -1,
        norm: Literal["backward", "ortho", "forward"] = "backward",
    ) -> Array {
        let options = xp::axis(axis).norm(norm.parse()?);
        xp::fft::rfft(x, n.into_iter().fold(options, xp::fft::FftOptions::n))
    }

    /// The inverse of rfft.
    #[work(heavy(x.size().max(n.product())))]
    fn fft.irfft(
        x: Array, /, *, n: Option<i64> = None, axis: i64 = -1,
        norm: Literal["backward", "ortho", "forward"] = "backward",
    ) -> Array {
        let options = xp::axis(axis).norm(norm.parse()?);
        xp::fft::irfft(x, n.into_iter().fold(options, xp::fft::FftOptions::n))
    }

    /// The real transform of a Hermitian signal, given its first half.
    #[work(heavy(x.size().max(n.product())))]
    fn fft.hfft(
        x: Array, /, *, n: Option<i64> = None, axis: i64 = -1,
        norm: Literal["backward", "ortho", "forward"] = "backward",
    ) -> Array {
        let options = xp::axis(axis).norm(norm.parse()?);
        xp::fft::hfft(x, n.into_iter().fold(options, xp::fft::FftOptions::n))
    }

    /// The inverse of hfft.
    #[work(heavy(x.size().max(n.product())))]
    fn fft.ihfft(
        x: Array, /, *, n: Option<i64> = None, axis: i64 = -1,
        norm: Literal["backward", "ortho", "forward"] = "backward",
    ) -> Array {
        let options = xp::axis(axis).norm(norm.parse()?);
        xp::fft::ihfft(x, n.into_iter().fold(options, xp::fft::FftOptions::n))
    }

    /// The discrete Fourier transform of complex values over several axes.
    #[work(heavy(x.size().max(s.product())))]
    fn fft.fftn(
        x: Array, /, *, s: Option<Ints> = None, axes: Axes = None,
        norm: Literal["backward", "ortho", "forward"] = "backward",
    ) -> Array {
        let options = xp::axis(axes).norm(norm.parse()?);
        xp::fft::fftn(x, s.into_iter().fold(options, xp::fft::FftOptions::s))
    }

    /// The inverse of fftn.
    #[work(heavy(x.size().max(s.product())))]
    fn fft.ifftn(
        x: Array, /, *, s: Option<Ints> = None, axes: Axes = None,
        norm: Literal["backward", "ortho", "forward"] = "backward",
    ) -> Array {
        let options = xp::axis(axes).norm(norm.parse()?);
        xp::fft::ifftn(x, s.into_iter().fold(options, xp::fft::FftOptions::s))
    }

    /// The transform of real values over several axes, halved along the last of them.
    #[work(heavy(x.size().max(s.product())))]
    fn fft.rfftn(
        x: Array, /, *, s: Option<Ints> = None, axes: Axes = None,
        norm: Literal["backward", "ortho", "forward"] = "backward",
    ) -> Array {
        let options = xp::axis(axes).norm(norm.parse()?);
        xp::fft::rfftn(x, s.into_iter().fold(options, xp::fft::FftOptions::s))
    }

    /// The inverse of rfftn.
    #[work(heavy(x.size().max(s.product())))]
    fn fft.irfftn(
        x: Array, /, *, s: Option<Ints> = None, axes: Axes = None,
        norm: Literal["backward", "ortho", "forward"] = "backward",
    ) -> Array {
        let options = xp::axis(axes).norm(norm.parse()?);
        xp::fft::irfftn(x, s.into_iter().fold(options, xp::fft::FftOptions::s))
    }
}

super::signature::gather_rows!(self, frequencies);
