//! The convolution of two vectors, as a direct sum.

use std::ops::{Range, RangeFull};

use crate::array::{Array, DynArray, raw_of};
use crate::dtype::{Class, DType, ElementType, Promote};
use crate::error::{Result, Tuple, bail};
use crate::ops::ArrayLike;
use crate::ops::extra::composing::lazy_as;
use crate::storage::Raw;
use crate::{self as xp, backend};

/// Which part of a convolution [`convolve`] gives, for lengths `n` and `m` of which `n` is greater.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ConvolveMode {
    /// All `n + m - 1` elements.
    #[default]
    Full,
    /// The middle `n`.
    Same,
    /// The `n - m + 1` for which the vectors overlap completely.
    Valid,
}

impl From<RangeFull> for ConvolveMode {
    fn from(_: RangeFull) -> Self {
        ConvolveMode::default()
    }
}

/// The convolution of two vectors: element `i` of the whole is the sum of `a[i - k] * v[k]`.
///
/// The terms are summed directly, so integers are exact until they wrap, and a NaN spoils only the
/// results that it is a term of.
///
/// ```
/// # use xparray::{self as xp, ConvolveMode, array};
/// assert_eq!(xp::convolve(array![1, 2, 3], array![1, 10], ..)?, array![1, 12, 23, 30]);
/// let smooth = xp::convolve(array![1.0, 3.0, 7.0], array![0.5, 0.5], ConvolveMode::Valid)?;
/// assert_eq!(smooth, array![2.0, 5.0]);
/// # Ok::<(), xp::Error>(())
/// ```
///
/// # Errors
/// Neither may be empty, or have more than one axis.
pub fn convolve<T: Promote<U>, U: ElementType>(
    a: impl ArrayLike<T>,
    v: impl ArrayLike<U>,
    mode: impl Into<ConvolveMode>,
) -> Result<Array<T::Output>> {
    Array::produce("convolve", || convolved(raw_of(a)?, raw_of(v)?, mode.into()))
}

fn convolved(a: Raw, v: Raw, mode: ConvolveMode) -> Result<Raw> {
    a.device().require_same(v.device())?;
    if let Some(odd) = [&a, &v].into_iter().find(|x| x.ndim() > 1 || x.size() == 0) {
        bail!(Shape, "takes vectors that are not empty, not shape {}", Tuple(odd.shape()));
    }
    // One of the two is a set of weights, so their kinds may differ.
    let mixed = |_| a.dtype().inexact().promote(v.dtype().inexact());
    let dtype = a.dtype().promote(v.dtype()).or_else(mixed)?;
    let is_float = Class::Floating.contains(dtype);
    let working = if is_float { dtype.promote(DType::Float32)? } else { DType::Int64 };

    let (signal, taps) = if a.size() < v.size() { (v, a) } else { (a, v) };
    let (n, m) = (signal.size(), taps.size());
    let wanted = match mode {
        ConvolveMode::Full => 0..n + m - 1,
        ConvolveMode::Same => (m - 1) / 2..(m - 1) / 2 + n,
        ConvolveMode::Valid => m - 1..n,
    };
    let vector = |x: Raw| x.contiguous_as(working)?.reshaped(&[x.size()]);
    let (signal, taps) = (vector(signal)?, vector(taps)?);
    match backend::shortcut::convolve(&signal, &taps, wanted.clone())? {
        Some(sums) => sums.cast(dtype),
        None => sum_of_windows(signal, taps, wanted)?.cast(dtype),
    }
}

fn sum_of_windows(signal: Raw, taps: Raw, wanted: Range<usize>) -> Result<Raw> {
    let (n, m, dtype) = (signal.size(), taps.size(), signal.dtype());
    let overhang = [m - 1 - wanted.start, wanted.end - n];
    let windows = |x: Raw| -> Result<_> {
        let x = DynArray::adopt(x)?;
        let padded =
            if overhang == [0, 0] { x } else { xp::pad(x, (overhang[0], overhang[1]), ..)? };
        Ok(xp::sliding_window_view(padded, m, ..)?.lazy())
    };
    let device = signal.device();
    let mut terms = windows(signal)? * lazy_as(taps.flipped(0), dtype)?;
    if overhang != [0, 0] {
        // The padding times an infinite tap would be NaN.
        let is_term = windows(backend::full(device, &Raw::from_element(true), &[n])?)?;
        terms = xp::where_(is_term, terms, 0);
    }
    Ok(xp::sum(terms, 1)?.into_raw())
}

crate::ops::signature::functions! {
    chapter extra;

    /// The convolution of two vectors: element i of the whole is the sum of a[i - k] * v[k].
    ///
    /// mode is "full" for the whole, "same" for as much of its middle as the longer vector has
    /// elements, or "valid" for the part where the vectors overlap completely.
    #[work(a.size().saturating_mul(v.size()))]
    fn extra.convolve(a: Array, v: Array, mode: Literal["full", "same", "valid"] = "full") -> Array {
        let mode = match mode {
            "full" => ConvolveMode::Full,
            "same" => ConvolveMode::Same,
            "valid" => ConvolveMode::Valid,
            _ => bail!(Value, "mode is \"full\", \"same\" or \"valid\", not {mode:?}"),
        };
        xp::convolve(a, v, mode)
    }
}
