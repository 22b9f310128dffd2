//! Differences between neighbours.

use crate::array::arguments::{AxisList, wide};
use crate::array::eval;
use crate::array::{Along, Array, Axes, DynArray, Int, raw_of};
use crate::dtype::{Class, ElementType, class};
use crate::error::{Result, bail};
use crate::ops::ArrayLike;
use crate::ops::elementwise::subtract;
use crate::ops::manipulation::concat;
use crate::program::operand::Arg;
use crate::storage::Raw;

/// The keywords of [`diff`]. Write `..`, an axis, or start with [`axis`](crate::axis).
#[derive(Clone, Debug)]
#[must_use]
pub struct DiffOptions {
    pub(crate) axis: AxisList,
    pub(crate) n: i128,
    pub(crate) prepend: Option<Result<DynArray>>,
    pub(crate) append: Option<Result<DynArray>>,
}

impl<A: Axes> From<A> for DiffOptions {
    fn from(axis: A) -> Self {
        DiffOptions { axis: axis.into_axes(), n: 1, prepend: None, append: None }
    }
}

macro_rules! keywords {
    ($($type:ty),*) => {$(
        #[allow(clippy::useless_conversion)]
        impl $type {
            /// Takes differences `n` times over.
            ///
            /// ```
            /// # use xparray::{self as xp, array};
            /// assert_eq!(xp::diff(array![1, 4, 9, 16], xp::axis(..).n(2))?, array![2, 2]);
            /// # Ok::<(), xp::Error>(())
            /// ```
            pub fn n(self, n: impl Int) -> DiffOptions {
                DiffOptions { n: wide(n), ..self.into() }
            }

            /// Puts values before the array along the axis, ahead of taking differences.
            ///
            /// ```
            /// # use xparray::{self as xp, array};
            /// assert_eq!(xp::diff(array![1, 4], xp::axis(..).prepend(array![0]))?, array![1, 3]);
            /// # Ok::<(), xp::Error>(())
            /// ```
            pub fn prepend<T: ElementType>(self, values: impl ArrayLike<T>) -> DiffOptions {
                DiffOptions { prepend: Some(raw_of(values).and_then(Array::adopt)), ..self.into() }
            }

            /// Puts values after the array along the axis, ahead of taking differences.
            ///
            /// ```
            /// # use xparray::{self as xp, array};
            /// assert_eq!(xp::diff(array![1, 4], xp::axis(..).append(array![4]))?, array![3, 0]);
            /// # Ok::<(), xp::Error>(())
            /// ```
            pub fn append<T: ElementType>(self, values: impl ArrayLike<T>) -> DiffOptions {
                DiffOptions { append: Some(raw_of(values).and_then(Array::adopt)), ..self.into() }
            }
        }
    )*};
}
keywords!(Along, DiffOptions);

/// Each element less the one before it, along one axis: by default the last.
///
/// ```
/// # use xparray::{self as xp, array};
/// assert_eq!(xp::diff(array![1, 4, 9], ..)?, array![3, 5]);
/// # Ok::<(), xp::Error>(())
/// ```
///
/// # Errors
/// `n` must not be negative. Prepended and appended values must promote to the array's dtype, and
/// have its shape on the other axes.
pub fn diff<T: class::Numeric>(
    x: impl ArrayLike<T>,
    options: impl Into<DiffOptions>,
) -> Result<Array<T>> {
    Array::produce("diff", || differences(raw_of(x)?, options.into()))
}

fn differences(mut x: Raw, options: DiffOptions) -> Result<Raw> {
    let dtype = x.dtype();
    Class::Numeric.require(dtype)?;
    let axis = options.axis.single_or(-1, x.ndim())?;
    if options.n < 0 {
        bail!(Value, "n must not be negative, and is {}", options.n);
    }
    if options.prepend.is_some() || options.append.is_some() {
        let parts = [options.prepend, Some(Array::adopt(x)), options.append];
        let parts: Vec<DynArray> = parts.into_iter().flatten().collect::<Result<_>>()?;
        x = concat(&parts, axis)?.into_raw();
        if x.dtype() != dtype {
            bail!(DType, "prepend and append would turn {dtype} into {}", x.dtype());
        }
    }
    let left = (x.shape()[axis] as i128 - options.n).max(0) as usize;
    if left == 0 || x.size() == 0 {
        return Ok(x.narrowed(axis, 0..left));
    }
    while x.shape()[axis] > left {
        let len = x.shape()[axis];
        let (later, earlier) = (x.clone().narrowed(axis, 1..len), x.narrowed(axis, 0..len - 1));
        x = eval::apply(
            &subtract::OPERATOR,
            &mut [Arg::Borrowed(&later), Arg::Borrowed(&earlier)],
        )?;
    }
    Ok(x)
}

crate::ops::signature::functions! {
    chapter utility;

    /// The differences between neighbours along an axis, taken n times over.
    fn diff(
        x: Array, /, *,
        axis: i64 = -1, n: i64 = 1, prepend: Option<Array> = None, append: Option<Array> = None,
    ) -> Array {
        let options = prepend.into_iter().fold(xp::axis(axis).n(n), xp::DiffOptions::prepend);
        xp::diff(x, append.into_iter().fold(options, xp::DiffOptions::append))
    }
}
