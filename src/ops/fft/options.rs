//! The keywords of the transforms.

use std::str::FromStr;

use crate::array::arguments::{AxisList, IntList};
use crate::array::{Along, Axes, Int, Ints};
use crate::error::{Error, Result, bail};
use crate::ops::statistical::DiffOptions;

/// Which direction of a transform of `n` points is scaled.
///
/// ```
/// use xparray::fft::Norm;
/// assert_eq!("ortho".parse::<Norm>()?, Norm::Ortho);
/// # Ok::<(), xparray::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Norm {
    /// The inverse is divided by `n`.
    #[default]
    Backward,
    /// Both directions are divided by `√n`.
    Ortho,
    /// The forward transform is divided by `n`.
    Forward,
}

impl FromStr for Norm {
    type Err = Error;

    fn from_str(name: &str) -> Result<Norm> {
        Ok(match name {
            "backward" => Norm::Backward,
            "ortho" => Norm::Ortho,
            "forward" => Norm::Forward,
            _ => bail!(Value, "norm is \"backward\", \"ortho\" or \"forward\", not {name:?}"),
        })
    }
}

/// The keywords of a transform: `..`, its axes, a [`Norm`], or a list that starts with
/// [`axis`](crate::axis) and goes on with `n` (or `s`, for several axes) and `norm`.
#[derive(Clone, Debug)]
#[must_use]
pub struct FftOptions {
    pub(super) axes: AxisList,
    pub(super) lengths: Option<IntList>,
    pub(super) norm: Norm,
    pub(super) has_keywords_of_diff: bool,
}

impl<A: Axes> From<A> for FftOptions {
    fn from(axes: A) -> Self {
        let (axes, norm) = (axes.into_axes(), Norm::Backward);
        FftOptions { axes, lengths: None, norm, has_keywords_of_diff: false }
    }
}

impl From<Norm> for FftOptions {
    fn from(norm: Norm) -> Self {
        FftOptions::from(..).norm(norm)
    }
}

/// `diff` has a keyword `n` too, and `xp::axis(..).n(8)` makes its options.
impl From<DiffOptions> for FftOptions {
    fn from(options: DiffOptions) -> Self {
        let has_keywords_of_diff = options.prepend.is_some() || options.append.is_some();
        FftOptions { has_keywords_of_diff, ..Along(options.axis).s(options.n) }
    }
}

impl FftOptions {
    /// The number of points: the input is cut short, or padded with zeros, to suit.
    ///
    /// ```
    /// use xparray::{self as xp, array, fft::{self, Norm}};
    /// let options = xp::axis(0).norm(Norm::Ortho).n(8);
    /// assert_eq!(fft::rfft(array![1.0, 2.0], options)?.shape(), [5]);
    /// # Ok::<(), xp::Error>(())
    /// ```
    pub fn n(self, n: impl Int) -> FftOptions {
        self.s(n)
    }
}

macro_rules! keywords {
    (norm for $($with_norm:ty),*; s for $($with_s:ty),*) => {
        $(impl $with_norm {
            /// Which direction of a Fourier transform is scaled.
            ///
            /// ```
            /// use xparray::{self as xp, array, fft::{self, Norm}};
            /// let spectrum = fft::rfft(array![1.0, 3.0], xp::axis(0).norm(Norm::Forward))?;
            /// assert_eq!(xp::real(spectrum)?, array![2.0, -1.0]);
            /// # Ok::<(), xp::Error>(())
            /// ```
            pub fn norm(self, norm: Norm) -> FftOptions {
                FftOptions { norm, ..FftOptions::from(self) }
            }
        })*
        $(impl $with_s {
            /// The number of points of a Fourier transform along each of the axes, which must be
            /// given. The input is cut short, or padded with zeros, to suit; -1 keeps its length.
            ///
            /// ```
            /// use xparray::{self as xp, array, fft};
            /// let spectrum = fft::rfftn(array![[1.0, 2.0]], xp::axis([0, 1]).s([3, -1]))?;
            /// assert_eq!(spectrum.shape(), [3, 2]);
            /// # Ok::<(), xp::Error>(())
            /// ```
            pub fn s(self, s: impl Ints) -> FftOptions {
                FftOptions { lengths: Some(s.into_ints()), ..FftOptions::from(self) }
            }
        })*
    };
}
keywords!(norm for Along, DiffOptions, FftOptions; s for Along, FftOptions);
