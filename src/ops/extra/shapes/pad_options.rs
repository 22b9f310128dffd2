//! The widths, modes and keywords of `pad`.

use std::ops::RangeFull;

use crate::dtype::Scalar;
use crate::error::{Result, bail};
use crate::storage::layout::MAX_RANK;

/// A number for each side of each axis: one for all, as in `1`; a pair for before and after every
/// axis, as in `(1, 2)`; or a pair for each axis, as in `[(0, 0), (1, 2)]`.
#[derive(Clone, Debug)]
pub struct Sides(Vec<[Scalar; 2]>);

impl<S: Into<Scalar>> From<S> for Sides {
    fn from(both: S) -> Self {
        Sides(vec![[both.into(); 2]])
    }
}

impl<B: Into<Scalar>, A: Into<Scalar>> From<(B, A)> for Sides {
    fn from((before, after): (B, A)) -> Self {
        Sides(vec![[before.into(), after.into()]])
    }
}

macro_rules! lists {
    ($([$($generics:tt)*] $type:ty),*) => {$(
        impl<B: Into<Scalar> + Copy, A: Into<Scalar> + Copy, $($generics)*> From<$type> for Sides {
            fn from(pairs: $type) -> Self {
                // A list that is cut here is still too long for any array.
                let pairs = pairs.iter().take(MAX_RANK + 1);
                Sides(pairs.map(|&(before, after)| [before.into(), after.into()]).collect())
            }
        }
    )*};
}
lists!([const N: usize] [(B, A); N], [] &[(B, A)], [] Vec<(B, A)>);

impl Sides {
    /// A number, or an array that broadcasts to a pair for each axis.
    #[cfg(feature = "dynamic")]
    pub(super) fn read(name: &str, given: impl crate::Operand, ndim: usize) -> Result<Sides> {
        let array = match given.into_arg() {
            crate::program::operand::Arg::Scalar(both) => return Ok(both.into()),
            array => array.into_raw()?,
        };
        let shape = crate::error::Tuple(array.shape());
        let Ok(pairs) = array.clone().broadcast_to(&[ndim.max(1), 2]) else {
            bail!(Shape, "{name} of shape {shape} does not give a pair for each of {ndim} axes");
        };
        let pairs = crate::backend::to_host(pairs)?;
        let pair = |axis| [0, 1].map(|side| pairs.get_scalar(&[axis, side]));
        Ok(Sides((0..ndim).map(pair).collect()))
    }

    /// The pair of each axis, converted.
    pub(super) fn each<T>(
        &self,
        name: &str,
        ndim: usize,
        convert: impl Fn(Scalar) -> Result<T>,
    ) -> Result<Vec<[T; 2]>> {
        if ![1, ndim].contains(&self.0.len()) {
            bail!(Shape, "{name} must have one pair, or one for each of {ndim} axes");
        }
        let pairs = self.0.iter().cycle().take(ndim);
        pairs.map(|&[before, after]| Ok([convert(before)?, convert(after)?])).collect()
    }

    /// The pair of each axis, as lengths of `least` or more.
    pub(super) fn lengths(&self, name: &str, ndim: usize, least: i128) -> Result<Vec<[usize; 2]>> {
        self.each(name, ndim, |len| match len {
            Scalar::Int(len) if len >= least => Ok(usize::try_from(len).unwrap_or(usize::MAX)),
            _ => bail!(Value, "{name} takes integers of {least} or more, not {len}"),
        })
    }
}

/// What [`pad`](crate::pad) puts beside the elements `1 2 3`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum PadMode {
    /// Zeros, or the [`constant_values`]: `0 0 | 1 2 3 | 0 0`.
    #[default]
    Constant,
    /// The nearest element: `1 1 | 1 2 3 | 3 3`.
    Edge,
    /// A mirror image in the nearest element: `3 2 | 1 2 3 | 2 1`.
    Reflect,
    /// A mirror image that repeats the nearest element: `2 1 | 1 2 3 | 3 2`.
    Symmetric,
    /// The elements from the other end: `2 3 | 1 2 3 | 1 2`.
    Wrap,
    /// A straight line from the nearest element to 0, or to the `end_values`. Integers round down.
    LinearRamp,
    /// The greatest element along the axis.
    Maximum,
    /// The least element along the axis.
    Minimum,
    /// The mean along the axis. Integers round to the nearest.
    Mean,
    /// The median along the axis. Integers round to the nearest.
    Median,
    /// Any values.
    Empty,
}

/// How [`PadMode::Reflect`] and [`PadMode::Symmetric`] mirror an array.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ReflectType {
    /// As it is.
    #[default]
    Even,
    /// Upside down as well, so that a slope goes on: `-1 0 | 1 2 3 | 4 5`.
    Odd,
}

/// The keywords of [`pad`](crate::pad). Write `..` for zeros, [`constant_values`], or a [`PadMode`]
/// and perhaps its keyword.
#[derive(Clone, Debug)]
#[must_use]
pub struct PadOptions {
    pub(super) mode: PadMode,
    pub(super) keyword: Option<Keyword>,
}

/// Each mode takes one at most.
#[derive(Clone, Debug)]
pub(super) enum Keyword {
    ConstantValues(Sides),
    EndValues(Sides),
    StatLength(Sides),
    ReflectType(ReflectType),
}

impl Keyword {
    pub(super) fn require_fit(&self, mode: PadMode) -> Result<()> {
        use PadMode::*;

        let (name, modes): (_, &[_]) = match self {
            Keyword::ConstantValues(_) => ("constant_values", &[Constant]),
            Keyword::EndValues(_) => ("end_values", &[LinearRamp]),
            Keyword::StatLength(_) => ("stat_length", &[Maximum, Minimum, Mean, Median]),
            Keyword::ReflectType(_) => ("reflect_type", &[Reflect, Symmetric]),
        };
        if !modes.contains(&mode) {
            bail!(Value, "the mode {mode:?} does not take {name}");
        }
        Ok(())
    }
}

impl From<PadMode> for PadOptions {
    fn from(mode: PadMode) -> Self {
        PadOptions { mode, keyword: None }
    }
}

impl From<RangeFull> for PadOptions {
    fn from(_: RangeFull) -> Self {
        PadMode::default().into()
    }
}

/// Makes [`pad`](crate::pad) fill with these values, and not with zeros.
///
/// ```
/// # use xparray::{self as xp, array};
/// assert_eq!(xp::pad(array![1], 1, xp::constant_values((7, 9)))?, array![7, 1, 9]);
/// # Ok::<(), xp::Error>(())
/// ```
pub fn constant_values(values: impl Into<Sides>) -> PadOptions {
    PadMode::Constant.with(Keyword::ConstantValues(values.into()))
}

impl PadMode {
    fn with(self, keyword: Keyword) -> PadOptions {
        PadOptions { mode: self, keyword: Some(keyword) }
    }

    /// Adds the values at which a linear ramp ends.
    ///
    /// ```
    /// # use xparray::{self as xp, PadMode, array};
    /// assert_eq!(xp::pad(array![1], (0, 2), PadMode::LinearRamp.end_values(9))?, array![1, 5, 9]);
    /// # Ok::<(), xp::Error>(())
    /// ```
    pub fn end_values(self, values: impl Into<Sides>) -> PadOptions {
        self.with(Keyword::EndValues(values.into()))
    }

    /// Takes the maximum, minimum, mean or median of only so many elements at each end.
    ///
    /// ```
    /// # use xparray::{self as xp, PadMode, array};
    /// assert_eq!(xp::pad(array![1, 3, 9], 1, PadMode::Mean.stat_length(2))?, array![2, 1, 3, 9, 6]);
    /// # Ok::<(), xp::Error>(())
    /// ```
    pub fn stat_length(self, lengths: impl Into<Sides>) -> PadOptions {
        self.with(Keyword::StatLength(lengths.into()))
    }

    /// Chooses the kind of mirror image.
    ///
    /// ```
    /// # use xparray::{self as xp, PadMode, ReflectType, array};
    /// let odd = PadMode::Reflect.reflect_type(ReflectType::Odd);
    /// assert_eq!(xp::pad(array![1, 2], 2, odd)?, array![-1, 0, 1, 2, 3, 4]);
    /// # Ok::<(), xp::Error>(())
    /// ```
    pub fn reflect_type(self, reflect_type: ReflectType) -> PadOptions {
        self.with(Keyword::ReflectType(reflect_type))
    }
}
