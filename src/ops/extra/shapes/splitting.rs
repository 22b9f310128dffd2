//! Cutting an array into parts along an axis.

use crate::array::arguments::{AxisList, wide};
use crate::array::{Array, Axes, Int, raw_of};
use crate::dtype::{ElementType, Integer};
use crate::error::{Result, bail, named};
use crate::ops::ArrayLike;
use crate::ops::fetching::fetched;
use crate::storage::Raw;
use crate::storage::memory::try_collect;

/// Where to cut: a number of parts, such as `3`, or the indices at which the second and later parts
/// start, such as `[2, 5]`, a `Vec` or an array.
#[derive(Clone, Debug)]
pub struct Sections(Result<Cuts>);

#[derive(Clone, Debug)]
enum Cuts {
    Parts(i128),
    At(Vec<i128>),
}

impl Sections {
    fn at(indices: impl Iterator<Item = i128>) -> Sections {
        Sections(try_collect(indices.map(Ok)).map(Cuts::At))
    }
}

impl<I: Int> From<I> for Sections {
    fn from(parts: I) -> Self {
        Sections(Ok(Cuts::Parts(wide(parts))))
    }
}

macro_rules! lists {
    ($([$($generics:tt)*] $type:ty),*) => {$(
        impl<I: Int, $($generics)*> From<$type> for Sections {
            fn from(indices: $type) -> Self {
                Sections::at(indices.iter().map(|&index| wide(index)))
            }
        }
    )*};
}
lists!([const N: usize] [I; N], [] &[I], [] Vec<I>, [] &Vec<I>);

impl<I: Integer> From<&Array<I>> for Sections {
    fn from(indices: &Array<I>) -> Self {
        let read = || {
            let indices = fetched::<I>(indices.raw().clone())?;
            Sections::at(indices.iter()?.filter_map(|index| index.to_i128())).0
        };
        Sections(read())
    }
}

/// Equal parts of an array along an axis, by default the first, or the parts between some indices.
/// They share the array's elements.
///
/// ```
/// # use xparray::{self as xp, array};
/// let x = array![1, 2, 3, 4];
/// assert_eq!(xp::split(&x, 2, ..)?, [array![1, 2], array![3, 4]]);
/// assert_eq!(xp::split(&x, [1, -1], ..)?, [array![1], array![2, 3], array![4]]);
/// # Ok::<(), xp::Error>(())
/// ```
///
/// # Errors
/// A number of parts must be positive, and divide the length. [`array_split`] takes any.
pub fn split<T: ElementType>(
    x: impl ArrayLike<T>,
    sections: impl Into<Sections>,
    axis: impl Axes,
) -> Result<Vec<Array<T>>> {
    named("split", || parts(raw_of(x)?, sections.into(), &axis.into_axes(), true))
}

/// As [`split`], but where the parts cannot be equal the first ones are longer by one.
///
/// ```
/// # use xparray::{self as xp, array};
/// assert_eq!(xp::array_split(array![1, 2, 3], 2, ..)?, [array![1, 2], array![3]]);
/// # Ok::<(), xp::Error>(())
/// ```
///
/// # Errors
/// A number of parts must be positive.
pub fn array_split<T: ElementType>(
    x: impl ArrayLike<T>,
    sections: impl Into<Sections>,
    axis: impl Axes,
) -> Result<Vec<Array<T>>> {
    named("array_split", || parts(raw_of(x)?, sections.into(), &axis.into_axes(), false))
}

fn parts<T: ElementType>(
    x: Raw,
    Sections(cuts): Sections,
    axis: &AxisList,
    must_be_equal: bool,
) -> Result<Vec<Array<T>>> {
    let (axis, cuts, x) = (axis.single_or(0, x.ndim())?, cuts?, x.into_owned()?);
    let len = x.shape()[axis] as i128;
    let count = match cuts {
        Cuts::Parts(count @ ..1) => bail!(Value, "needs at least one part, not {count}"),
        Cuts::Parts(count) if must_be_equal && len % count != 0 => {
            bail!(Shape, "a length of {len} does not make {count} equal parts; use array_split")
        }
        Cuts::Parts(count) => usize::try_from(count).unwrap_or(usize::MAX),
        Cuts::At(ref indices) => indices.len() + 1,
    };
    let start = |part: usize| match cuts {
        _ if part == 0 => 0,
        _ if part == count => len as usize,
        Cuts::Parts(count) => {
            (len / count * part as i128 + (len % count).min(part as i128)) as usize
        }
        Cuts::At(ref indices) => match indices[part - 1] {
            from_end @ ..0 => (from_end + len).max(0) as usize,
            index => index.min(len) as usize,
        },
    };
    let part = |part| Array::adopt(x.clone().narrowed(axis, start(part)..start(part + 1)));
    try_collect((0..count).map(part))
}

#[cfg(feature = "dynamic")]
fn sections(
    given: crate::ops::signature::types::Either<i64, impl Iterator<Item = i64>>,
) -> Sections {
    use crate::ops::signature::types::Either;

    match given {
        Either::First(parts) => parts.into(),
        Either::Second(indices) => Sections::at(indices.map(i128::from)),
    }
}

crate::ops::signature::functions! {
    chapter extra;

    /// Views of the parts of an array along an axis.
    ///
    /// indices_or_sections is a number of equal parts, or the indices at which the second and later
    /// parts start.
    fn extra.split(ary: Array, indices_or_sections: Either<i64, Sequence<i64>>, axis: i64 = 0) -> Views {
        xp::split(ary, sections(indices_or_sections), axis)
    }

    /// As split, but where the parts cannot be equal the first ones are longer by one.
    fn extra.array_split(
        ary: Array, indices_or_sections: Either<i64, Sequence<i64>>, axis: i64 = 0,
    ) -> Views {
        xp::array_split(ary, sections(indices_or_sections), axis)
    }
}
