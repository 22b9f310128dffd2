//! Uniform and normal floats.

use super::batch::{Batch, real_dtype};
use super::generator::Generator;
use super::parameters::{Size, bad_extreme, together};
use crate as xp;
use crate::array::arguments::IntList;
use crate::array::{Array, DynArray, Operand};
use crate::dtype::{DType, class};
use crate::error::{Result, bail};
use crate::math::philox::Stream;
use crate::ops::creation::options::{Creation, Keywords, keywords};
use crate::program::operand::Arg;
use crate::storage::Raw;

impl Generator {
    /// Floats spread evenly from 0 up to but not including 1, as `f64` unless a dtype is given.
    ///
    /// ```
    /// # use xparray as xp;
    /// let x = xp::random::default_rng(7).random([2, 3], xp::dtype::<f32>())?;
    /// assert!(x.iter()?.all(|x| (0.0..1.0).contains(&x)));
    /// # Ok::<(), xp::Error>(())
    /// ```
    ///
    /// # Errors
    /// No length may be negative, and the dtype must be real floating.
    pub fn random<O: Creation<f64, Element: class::RealFloating>>(
        &mut self,
        size: impl Size,
        options: O,
    ) -> Result<Array<O::Element>> {
        let (stream, shape) = (self.begin_call().fresh(), size.into_size().unwrap_or_default());
        Array::produce("random", || Batch::floats(&shape, keywords(options))?.fractions(stream))
    }

    /// Floats spread evenly from `low` up to but not including `high`.
    ///
    /// The bounds are numbers or arrays, which are rounded to the result's dtype and broadcast to
    /// its size. Where they are equal, the result is `low`.
    ///
    /// ```
    /// # use xparray::{self as xp, array};
    /// let points = xp::random::default_rng(7).uniform(0.0, array![640, 480], [100, 2], ..)?;
    /// assert!(xp::max(&points, ..)?.item()? < 640.0);
    /// # Ok::<(), xp::Error>(())
    /// ```
    ///
    /// # Errors
    /// `high - low` must be finite and not negative, and the bounds must broadcast to the size.
    pub fn uniform<O: Creation<f64, Element: class::RealFloating>>(
        &mut self,
        low: impl Operand,
        high: impl Operand,
        size: impl Size,
        options: O,
    ) -> Result<Array<O::Element>> {
        let (stream, bounds) = (self.begin_call().fresh(), [low.into_arg(), high.into_arg()]);
        Array::produce("uniform", || uniform(stream, &bounds, size.into_size(), keywords(options)))
    }

    /// Floats from the normal distribution with mean 0 and variance 1.
    ///
    /// They come from the Box-Muller transform, as those of [`normal`](super::normal) do.
    ///
    /// ```
    /// # use xparray as xp;
    /// assert_eq!(xp::random::default_rng(7).standard_normal([2, 3], ..)?.shape(), [2, 3]);
    /// # Ok::<(), xp::Error>(())
    /// ```
    ///
    /// # Errors
    /// No length may be negative, and the dtype must be real floating.
    pub fn standard_normal<O: Creation<f64, Element: class::RealFloating>>(
        &mut self,
        size: impl Size,
        options: O,
    ) -> Result<Array<O::Element>> {
        let (stream, shape) = (self.begin_call().fresh(), size.into_size().unwrap_or_default());
        Array::produce("standard_normal", || {
            Batch::floats(&shape, keywords(options))?.normals(stream)
        })
    }

    /// Floats from the normal distribution with mean `loc` and standard deviation `scale`.
    ///
    /// These are numbers or arrays, which are rounded to the result's dtype and broadcast to its
    /// size.
    ///
    /// ```
    /// # use xparray::{self as xp, array};
    /// let mut rng = xp::random::default_rng(7);
    /// assert_eq!(rng.normal(0.0, 0.02, [2, 3], xp::dtype::<f32>())?.shape(), [2, 3]);
    /// assert_eq!(rng.normal(array![1.0, 50.0], 0.0, .., ..)?, array![1.0, 50.0]);
    /// # Ok::<(), xp::Error>(())
    /// ```
    ///
    /// # Errors
    /// `scale` must not be negative or NaN, and the parameters must broadcast to the size.
    pub fn normal<O: Creation<f64, Element: class::RealFloating>>(
        &mut self,
        loc: impl Operand,
        scale: impl Operand,
        size: impl Size,
        options: O,
    ) -> Result<Array<O::Element>> {
        let (stream, moments) = (self.begin_call().fresh(), [loc.into_arg(), scale.into_arg()]);
        Array::produce("normal", || normal(stream, &moments, size.into_size(), keywords(options)))
    }
}

fn prepare(
    parameters: &[Arg<'_>; 2],
    size: Option<IntList>,
    Keywords { dtype, device, .. }: Keywords,
) -> Result<(Batch, [DynArray; 2])> {
    let batch = Batch::for_parameters(parameters, size, real_dtype(dtype)?, device)?;
    let values = together(parameters, |_, x| x.to_raw(DType::Float64)?.cast(batch.dtype))?;
    Ok((batch, values))
}

fn uniform(
    stream: Stream,
    bounds: &[Arg<'_>; 2],
    size: Option<IntList>,
    keywords: Keywords,
) -> Result<Raw> {
    let (batch, [low, high]) = prepare(bounds, size, keywords)?;
    let width = xp::subtract(&high, &low)?;
    if let Some(bad) = bad_extreme(&width, |width| !(0.0..f64::INFINITY).contains(&width))? {
        bail!(Value, "high - low must be finite and not negative in {}, but is {bad}", batch.dtype);
    }
    let fractions = DynArray::adopt(batch.fractions(stream)?)?;
    let scaled = xp::multiply(fractions.lazy(), batch.beside(&width)?);
    let values = xp::add(scaled, batch.beside(&low)?);
    // Rounding could otherwise reach `high`.
    let last = xp::nextafter(high, low)?;
    Ok(xp::minimum(values, batch.beside(&last)?).eval()?.into_raw())
}

fn normal(
    stream: Stream,
    moments: &[Arg<'_>; 2],
    size: Option<IntList>,
    keywords: Keywords,
) -> Result<Raw> {
    let (batch, [loc, scale]) = prepare(moments, size, keywords)?;
    if let Some(bad) = bad_extreme(&scale, |scale| scale < 0.0 || scale.is_nan())? {
        bail!(Value, "scale must be 0 or more, not {bad}");
    }
    let normals = DynArray::adopt(batch.normals(stream)?)?;
    let scaled = xp::multiply(normals.lazy(), batch.beside(&scale)?);
    Ok(xp::add(scaled, batch.beside(&loc)?).eval()?.into_raw())
}

crate::ops::signature::functions! {
    chapter extra;

    /// Floats spread evenly from 0 up to but not including 1.
    ///
    /// size is the result's shape, and dtype is by default float64. The result is that of
    /// Generator(seed, call).random.
    #[work(size.product())]
    fn random.random(
        size: Option<Ints> = None, dtype: Option<DType> = None, *,
        device: Option<Device> = None, seed: i128, call: i128 = 0,
    ) -> Array {
        Generator::of_row(seed, call)?.random(size, xp::dtype_of(dtype).device(device))
    }

    /// Floats spread evenly from low up to but not including high.
    ///
    /// The bounds broadcast to size, which is by default their own shape. dtype is by default
    /// float64. The result is that of Generator(seed, call).uniform.
    #[work(size.product().max(broadcast_size([low, high])))]
    fn random.uniform(
        low: Condition = 0.0, high: Condition = 1.0, size: Option<Ints> = None, *,
        dtype: Option<DType> = None, device: Option<Device> = None, seed: i128, call: i128 = 0,
    ) -> Array {
        Generator::of_row(seed, call)?.uniform(low, high, size, xp::dtype_of(dtype).device(device))
    }

    /// Floats from the normal distribution with mean 0 and variance 1.
    ///
    /// size is the result's shape, and dtype is by default float64. The result is that of
    /// Generator(seed, call).standard_normal.
    #[work(size.product())]
    fn random.standard_normal(
        size: Option<Ints> = None, dtype: Option<DType> = None, *,
        device: Option<Device> = None, seed: i128, call: i128 = 0,
    ) -> Array {
        Generator::of_row(seed, call)?.standard_normal(size, xp::dtype_of(dtype).device(device))
    }

    /// Floats from the normal distribution with mean loc and standard deviation scale.
    ///
    /// These broadcast to size, which is by default their own shape. dtype is by default float64.
    /// The result is that of Generator(seed, call).normal.
    #[work(size.product().max(broadcast_size([loc, scale])))]
    fn random.normal(
        loc: Condition = 0.0, scale: Condition = 1.0, size: Option<Ints> = None, *,
        dtype: Option<DType> = None, device: Option<Device> = None, seed: i128, call: i128 = 0,
    ) -> Array {
        Generator::of_row(seed, call)?.normal(loc, scale, size, xp::dtype_of(dtype).device(device))
    }
}
