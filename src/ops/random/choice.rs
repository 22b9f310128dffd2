//! Samples from a population, with and without weights and replacement.

use super::batch::{Batch, vector};
use super::generator::{Generator, Streams};
use super::parameters::{Size, bad_extreme};
use super::permutation::random_order;
use super::population::{Members, Population, PopulationOptions};
use crate::array::arguments::IntList;
use crate::array::{Array, Axes, DynArray, Operand, raw_of};
use crate::dtype::{Class, DType, class};
use crate::error::{Result, Tuple, bail};
use crate::ops::ArrayLike;
use crate::ops::fetching::only;
use crate::program::operand::Arg;
use crate::program::sequence::Draw;
use crate::storage::{Device, Raw};
use crate::{self as xp, Side, s};

/// The keywords of [`choice`](Generator::choice): `..`, an axis, a [`Device`], or a chain that
/// starts with [`replace`] or [`p`].
#[derive(Clone, Debug)]
#[must_use]
pub struct ChoiceOptions {
    population: PopulationOptions,
    replace: bool,
    p: Option<Result<DynArray>>,
}

impl<O: Into<PopulationOptions>> From<O> for ChoiceOptions {
    fn from(options: O) -> Self {
        ChoiceOptions { population: options.into(), replace: true, p: None }
    }
}

/// The keyword of [`choice`](Generator::choice) that says whether a member may be drawn again.
///
/// ```
/// # use xparray::random::{default_rng, replace};
/// assert!(default_rng(7).choice(3, 4, replace(false)).is_err());
/// ```
pub fn replace(replace: bool) -> ChoiceOptions {
    ChoiceOptions::from(..).replace(replace)
}

/// The keyword of [`choice`](Generator::choice) that gives each member's probability.
///
/// ```
/// # use xparray::{array, random::{default_rng, p}};
/// assert_eq!(default_rng(7).choice(3, 2, p(array![0.0, 1.0, 0.0]))?, array![1, 1]);
/// # Ok::<(), xparray::Error>(())
/// ```
pub fn p<T: class::RealValued>(p: impl ArrayLike<T>) -> ChoiceOptions {
    ChoiceOptions::from(..).p(p)
}

impl ChoiceOptions {
    /// Adds the keyword [`replace`].
    ///
    /// ```
    /// let options = xparray::random::p(xparray::array![0.5, 0.5]).replace(false);
    /// ```
    pub fn replace(self, replace: bool) -> Self {
        ChoiceOptions { replace, ..self }
    }

    /// Adds the keyword [`p`].
    ///
    /// ```
    /// let options = xparray::random::replace(false).p(xparray::array![0.5, 0.5]);
    /// ```
    pub fn p<T: class::RealValued>(self, p: impl ArrayLike<T>) -> Self {
        ChoiceOptions { p: Some(raw_of(p).and_then(Array::adopt)), ..self }
    }

    /// The axis along which the members lie.
    ///
    /// ```
    /// let options = xparray::random::replace(false).axis(-1);
    /// ```
    pub fn axis(mut self, axis: impl Axes) -> Self {
        self.population.axis = axis.into_axes();
        self
    }

    /// Where the result will live. By default that is with the population, or for a count with `p`.
    ///
    /// ```
    /// let options = xparray::random::replace(false).device(xparray::Device::Cpu);
    /// ```
    pub fn device(mut self, device: impl Into<Option<Device>>) -> Self {
        self.population.device = device.into();
        self
    }
}

impl Generator {
    /// A random sample of the slices of an array along an axis, by default the first; or for a
    /// count, of the integers below it. The axes of `size` take the place of that axis.
    ///
    /// Without replacement the sample is in a random order, and without [`p`] its cost does not
    /// grow with the population.
    ///
    /// ```
    /// # use xparray::{self as xp, array};
    /// use xp::random::{default_rng, p, replace};
    ///
    /// let mut rng = default_rng(7);
    /// assert_eq!(rng.choice(1u64 << 60, 6, replace(false))?.shape(), [6]);
    /// assert_eq!(rng.choice(array![[1, 2], [3, 4]], 5, ..)?.shape(), [5, 2]);
    /// assert!(rng.choice(array![10, 20], .., p(array![0.9, 0.1]))?.item()? <= 20);
    /// # Ok::<(), xp::Error>(())
    /// ```
    ///
    /// # Errors
    /// Too few members that can be drawn; or a `p` that is not one probability for each, with a sum
    /// of 1 to half the digits of its dtype.
    pub fn choice<P: Operand<Kind: Population>>(
        &mut self,
        a: P,
        size: impl Size,
        options: impl Into<ChoiceOptions>,
    ) -> Result<Array<<P::Kind as Population>::Element>> {
        let (streams, size) = (self.begin_call(), size.into_size().unwrap_or_default());
        Array::produce("choice", || chosen(streams, a.into_arg(), &size, options.into()))
    }
}

fn chosen(
    mut streams: Streams,
    a: Arg<'_>,
    size: &IntList,
    ChoiceOptions { mut population, replace, p }: ChoiceOptions,
) -> Result<Raw> {
    let p = p.transpose()?;
    let home = Device::common(a.device().into_iter().chain(p.as_ref().map(Array::device)))?;
    population.device.get_or_insert(home);
    let members = Members::new(a, &population)?;
    let (streams, len, device) = (&mut streams, members.len, members.device);
    let Batch { shape, len: count, .. } = Batch::new(size.to_shape()?, DType::Int64, device)?;
    let p = p.map(|p| probabilities(&p, len)?.to_device(device)).transpose()?;
    if count > len && (len == 0 || !replace) {
        let how = if replace { "" } else { " without replacement" };
        bail!(Value, "cannot draw {count} from a population of {len}{how}");
    }
    let positions = match (p, replace) {
        _ if count == 0 => xp::zeros(0, device)?,
        (None, true) => below(streams, len as u64, count, device)?,
        (None, false) => distinct(streams, len, count, device)?,
        (Some(p), true) => weighted(streams, &p, count)?,
        (Some(p), false) => weighted_distinct(streams, &p, count)?,
    };
    members.at(xp::reshape(positions, &shape[..], ..)?)
}

fn probabilities(p: &DynArray, len: usize) -> Result<Array<f64>> {
    Class::RealValued.require(p.dtype())?;
    if p.shape() != [len] {
        bail!(Shape, "p must have shape ({len},), like the population, not {}", Tuple(p.shape()));
    }
    let tolerance = xp::finfo(p.dtype()).map_or(0.0, |info| info.eps.sqrt());
    let p = p.astype::<f64>()?;
    if let Some(bad) = bad_extreme(&p.clone().into_dyn(), |p| p < 0.0 || p.is_nan())? {
        bail!(Value, "p must be 0 or more, not {bad}");
    }
    let sum: f64 = only(xp::sum(&p, ..)?)?;
    if (sum - 1.0).abs() > tolerance {
        bail!(Value, "p must have a sum of 1, not {sum}; divide it by its sum");
    }
    Ok(p)
}

fn below(streams: &mut Streams, limit: u64, count: usize, device: Device) -> Result<Array<i64>> {
    vector(device, streams.fresh(), Draw::integer(0, limit - 1), count)
}

fn distinct(streams: &mut Streams, len: usize, count: usize, device: Device) -> Result<Array<i64>> {
    if count > len / 8 {
        return xp::asarray(
            random_order(streams, len, device)?.slice(s![..count])?,
            xp::copy(true),
        );
    }
    // This allows for twice the expected repeats. Starting again favours no member and no order.
    let draws = count + (count as u128 * count as u128 / len as u128) as usize;
    loop {
        let drawn = below(streams, len as u64, draws, device)?;
        let firsts = xp::unique_all(&drawn)?.indices;
        if firsts.size() >= count {
            return xp::take(&drawn, xp::sort(firsts, ..)?.slice(s![..count])?, ..);
        }
    }
}

fn weighted(streams: &mut Streams, p: &Array<f64>, count: usize) -> Result<Array<i64>> {
    // Running sums of floats would depend on the device's order of adding.
    let ends = xp::cumulative_sum((p.lazy() * (1u64 << 62) as f64).astype::<i64>(), ..)?;
    let total: i64 = only(ends.slice(s![-1])?)?;
    xp::searchsorted(&ends, below(streams, total as u64, count, p.device())?, Side::Right)
}

/// Each member arrives after an exponential time with its probability as the rate. The order of
/// arrival is that of drawing one after another (Efraimidis and Spirakis).
fn weighted_distinct(streams: &mut Streams, p: &Array<f64>, count: usize) -> Result<Array<i64>> {
    // In this unit the time of any positive probability is finite.
    const UNIT: f64 = 1.0 / (1u128 << 64) as f64;
    let fraction = Draw::Fraction { digits: f64::MANTISSA_DIGITS };
    let fractions = vector::<f64>(p.device(), streams.fresh(), fraction, p.size())?;
    let times = (xp::log(1.0 - fractions.lazy()) * -UNIT / xp::abs(p.lazy())).eval()?;
    // About one member arrives in each unit, unless a few have most of the probability.
    let mut found = 0;
    for deadline in [2.0 * count as f64 * UNIT, f64::INFINITY] {
        let arrived = xp::nonzero(xp::less(&times, deadline)?)?.remove(0);
        found = arrived.size();
        if found >= count {
            let order = xp::argsort(xp::take(&times, &arrived, ..)?, ..)?;
            return xp::take(&arrived, order.slice(s![..count])?, ..);
        }
    }
    bail!(Value, "cannot draw {count} without replacement, since p is positive for only {found}")
}

crate::ops::signature::functions! {
    chapter extra;

    /// A random sample of the slices of a along an axis. For an integer, of the integers below it.
    ///
    /// The axes of size take the place of that axis. With replace, a member may be drawn again. p
    /// has each member's probability. The order is random whatever shuffle says. The result is that
    /// of Generator(seed, call).choice.
    #[work(heavy(size.product().max(a.size()).max(p.size())))]
    fn random.choice(
        a: Condition, size: Option<Ints> = None, replace: bool = True, p: Option<Array> = None,
        axis: i64 = 0, shuffle: bool = True, *,
        device: Option<Device> = None, seed: i128, call: i128 = 0,
    ) -> Array {
        let _ = shuffle;
        let options = ChoiceOptions { replace, p: p.cloned().map(Ok), ..axis.into() };
        Generator::of_row(seed, call)?.choice(a, size, options.device(device))
    }
}
