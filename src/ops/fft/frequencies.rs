//! The frequency of each bin, and the order of the bins.

use std::marker::PhantomData;

use crate::array::arguments::{AxisList, wide};
use crate::array::{Array, Axes, Int, raw_of};
use crate::dtype::{Class, DType, ElementType, class};
use crate::error::{Result, bail};
use crate::ops::ArrayLike;
use crate::ops::creation::options::{Choice, Creation, CreationOptions, Keywords, keywords};
use crate::ops::elementwise::divide;
use crate::ops::manipulation::roll::rolled;
use crate::program::sequence::Sequence;
use crate::storage::{Device, Dims, Raw};
use crate::{backend, s};

/// The keywords of [`fftfreq`] and [`rfftfreq`]: `..`, the spacing of the samples, or a list that
/// starts with [`dtype`](crate::dtype()) and goes on with `d`. `T` is the result's element type.
#[derive(Clone, Debug)]
#[must_use]
pub struct FrequencyOptions<T = f64> {
    spacing: f64,
    dtype: DType,
    device: Device,
    result: PhantomData<T>,
}

impl<O: Creation<f64>> From<O> for FrequencyOptions<O::Element> {
    fn from(options: O) -> Self {
        let Keywords { dtype, device, .. } = keywords(options);
        let (dtype, device) = (dtype.unwrap_or(DType::Float64), device.unwrap_or_default());
        FrequencyOptions { spacing: 1.0, dtype, device, result: PhantomData }
    }
}

impl From<f64> for FrequencyOptions {
    fn from(spacing: f64) -> Self {
        FrequencyOptions { spacing, ..(..).into() }
    }
}

impl<T: Choice<f64>> CreationOptions<T> {
    /// The spacing of the samples, for [`fftfreq`] and [`rfftfreq`].
    ///
    /// ```
    /// use xparray::{self as xp, array, fft};
    /// assert_eq!(fft::rfftfreq(4, xp::dtype::<f32>().d(0.5))?, array![0.0f32, 0.5, 1.0]);
    /// # Ok::<(), xp::Error>(())
    /// ```
    pub fn d(self, spacing: f64) -> FrequencyOptions<T::Element> {
        FrequencyOptions { spacing, ..self.into() }
    }
}

/// The frequency of each bin of [`fft`](super::fft) over `n` samples: zero, the positive ones, and
/// then the negative ones.
///
/// ```
/// use xparray::{array, fft};
/// assert_eq!(fft::fftfreq(4, ..)?, array![0.0, 0.25, -0.5, -0.25]);
/// assert_eq!(fft::fftfreq(5, 0.1)?, array![0.0, 2.0, 4.0, -4.0, -2.0]);
/// # Ok::<(), xparray::Error>(())
/// ```
///
/// # Errors
/// `n` must be positive, and the spacing must not be zero.
pub fn fftfreq<T: class::RealFloating>(
    n: impl Int,
    options: impl Into<FrequencyOptions<T>>,
) -> Result<Array<T>> {
    let FrequencyOptions { spacing, dtype, device, .. } = options.into();
    Array::produce("fftfreq", || frequencies(wide(n), spacing, dtype, device, true))
}

/// The frequency of each of the `n / 2 + 1` bins of [`rfft`](super::rfft) over `n` samples.
///
/// ```
/// use xparray::{array, fft};
/// assert_eq!(fft::rfftfreq(4, 0.125)?, array![0.0, 2.0, 4.0]);
/// # Ok::<(), xparray::Error>(())
/// ```
///
/// # Errors
/// `n` must be positive, and the spacing must not be zero.
pub fn rfftfreq<T: class::RealFloating>(
    n: impl Int,
    options: impl Into<FrequencyOptions<T>>,
) -> Result<Array<T>> {
    let FrequencyOptions { spacing, dtype, device, .. } = options.into();
    Array::produce("rfftfreq", || frequencies(wide(n), spacing, dtype, device, false))
}

fn frequencies(
    n: i128,
    spacing: f64,
    dtype: DType,
    device: Device,
    has_negatives: bool,
) -> Result<Raw> {
    Class::RealFloating.require(dtype)?;
    let Ok(n @ 1..) = usize::try_from(n) else {
        bail!(Value, "a window cannot have {n} samples");
    };
    if spacing == 0.0 {
        bail!(Value, "the sample spacing d must not be {spacing}");
    }
    let bins = if has_negatives { n } else { n / 2 + 1 };
    let counting = Sequence::Steps { start: 0.0, step: 1.0, scale: 1.0 };
    let mut cycles =
        Array::<f64>::adopt(backend::tabulate(device, counting, bins, DType::Float64)?)?;
    if has_negatives {
        let mut negatives = cycles.slice_mut(s![n.div_ceil(2)..])?;
        negatives -= n as f64;
    }
    let duration = n as f64 * spacing;
    let frequencies = match duration.is_finite() {
        true => divide(cycles, duration)?,
        false => divide(divide(cycles, n as f64)?, spacing)?,
    };
    frequencies.into_raw().cast(dtype)
}

/// Rolls the zero frequency to the middle of each of `axes`, by default all.
///
/// ```
/// use xparray::{array, fft};
/// assert_eq!(fft::fftshift(array![0.0, 1.0, -1.0], ..)?, array![-1.0, 0.0, 1.0]);
/// # Ok::<(), xparray::Error>(())
/// ```
///
/// # Errors
/// The axes must exist and be distinct.
pub fn fftshift<T: ElementType>(x: impl ArrayLike<T>, axes: impl Axes) -> Result<Array<T>> {
    Array::produce("fftshift", || shifted(raw_of(x)?, &axes.into_axes(), |len| len / 2))
}

/// Undoes [`fftshift`], from which it differs for odd lengths.
///
/// ```
/// use xparray::{array, fft};
/// assert_eq!(fft::ifftshift(array![-1.0, 0.0, 1.0], ..)?, array![0.0, 1.0, -1.0]);
/// # Ok::<(), xparray::Error>(())
/// ```
///
/// # Errors
/// The axes must exist and be distinct.
pub fn ifftshift<T: ElementType>(x: impl ArrayLike<T>, axes: impl Axes) -> Result<Array<T>> {
    Array::produce("ifftshift", || shifted(raw_of(x)?, &axes.into_axes(), |len| len.div_ceil(2)))
}

/// `shift` gives, for a length, how many places its elements move.
fn shifted(x: Raw, axes: &AxisList, shift: fn(usize) -> usize) -> Result<Raw> {
    let mut shifts = Dims::from_elem(0, x.ndim());
    for axis in axes.or_all(x.ndim())? {
        shifts[axis] = shift(x.shape()[axis]) % x.shape()[axis].max(1);
    }
    rolled(x, &shifts)
}

crate::ops::signature::functions! {
    chapter fft;

    /// The frequencies of the fft of n samples that are d apart.
    #[work(n.product())]
    fn fft.fftfreq(
        n: i64, /, *, d: f64 = 1.0, dtype: Option<DType> = None, device: Option<Device> = None,
    ) -> Array {
        xp::fft::fftfreq(n, xp::dtype_of(dtype).device(device).d(d))
    }

    /// The frequencies of the rfft of n samples that are d apart.
    #[work(n.product())]
    fn fft.rfftfreq(
        n: i64, /, *, d: f64 = 1.0, dtype: Option<DType> = None, device: Option<Device> = None,
    ) -> Array {
        xp::fft::rfftfreq(n, xp::dtype_of(dtype).device(device).d(d))
    }

    /// Moves the zero frequency to the middle.
    fn fft.fftshift(x: Array, /, *, axes: Axes = None) -> Array { xp::fft::fftshift(x, axes) }

    /// The inverse of fftshift.
    fn fft.ifftshift(x: Array, /, *, axes: Axes = None) -> Array { xp::fft::ifftshift(x, axes) }
}
