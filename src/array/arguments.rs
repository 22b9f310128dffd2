//! Shapes and axes as callers write them.

use std::ops::{Deref, RangeFull};

use smallvec::{SmallVec, smallvec};

use crate::error::{Result, Tuple, bail};
use crate::storage::Dims;

/// An integer of any of the types in which axes, lengths and indices come.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not an integer",
    note = "functions and methods return `Result`: is a `?` missing?"
)]
pub trait Int: Copy {
    #[doc(hidden)]
    fn into_wide(self) -> WideInt;
}

/// Any [`Int`], without loss, so that an error can name the value as it was given.
pub struct WideInt(i128);

macro_rules! ints {
    ($($type:ty),*) => {$(
        impl Int for $type {
            #[inline]
            fn into_wide(self) -> WideInt {
                WideInt(self as i128)
            }
        }
    )*};
}
ints!(i32, i64, i128, isize, u32, u64, usize);

#[inline]
pub(crate) fn wide(int: impl Int) -> i128 {
    int.into_wide().0
}

/// One integer or several: `3`, `[2, 3]`, `(n, -1)`, `x.shape()`, a `Vec`, or `()` for none.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not an integer or a list of integers",
    note = "write `3`, `[2, 3]`, `(n, -1)` or `x.shape()`"
)]
pub trait Ints {
    #[doc(hidden)]
    fn into_ints(self) -> IntList;
}

const MOST_INTS: usize = 1024;

/// A list that is too long is cut one past the limit. As a shape or as distinct axes it is then
/// still refused; any other use must call `require_whole`.
#[derive(Clone, Debug, Default)]
pub struct IntList(SmallVec<[i128; 4]>);

impl<I: Int> Ints for I {
    fn into_ints(self) -> IntList {
        IntList(smallvec![wide(self)])
    }
}

macro_rules! lists {
    ($([$($generics:tt)*] $type:ty),*) => {$(
        impl<I: Int, $($generics)*> Ints for $type {
            fn into_ints(self) -> IntList {
                IntList(self.iter().take(MOST_INTS + 1).map(|&int| wide(int)).collect())
            }
        }
    )*};
}
lists!([const N: usize] [I; N], [const N: usize] &[I; N], [] &[I], [] Vec<I>, [] &Vec<I>);

macro_rules! tuples {
    ($(($($name:ident $place:tt),*))*) => {$(
        impl<$($name: Int),*> Ints for ($($name,)*) {
            fn into_ints(self) -> IntList {
                IntList(SmallVec::from_slice(&[$(wide(self.$place)),*]))
            }
        }
    )*};
}
tuples!(() (A 0) (A 0, B 1) (A 0, B 1, C 2) (A 0, B 1, C 2, D 3) (A 0, B 1, C 2, D 3, E 4));

impl Deref for IntList {
    type Target = [i128];

    fn deref(&self) -> &[i128] {
        &self.0
    }
}

impl IntList {
    pub(crate) fn require_whole(&self) -> Result<()> {
        if self.len() > MOST_INTS {
            bail!(Shape, "a list of lengths or axes has more than the limit of {MOST_INTS}");
        }
        Ok(())
    }

    /// The integers as lengths. The size of the shape is checked when an array gets it.
    pub(crate) fn to_shape(&self) -> Result<Dims> {
        self.require_whole()?;
        let length = |&len: &i128| match usize::try_from(len) {
            Ok(len) => Ok(len),
            Err(_) if len < 0 => bail!(Shape, "shape {} has a negative length", Tuple(self)),
            Err(_) => bail!(Shape, "the size of shape {} overflows", Tuple(self)),
        };
        self.iter().map(length).collect()
    }

    /// The integers as distinct axes of an array with `ndim` of them, in the order given.
    pub(crate) fn to_axes(&self, ndim: usize) -> Result<Dims> {
        let mut axes = Dims::new();
        for &axis in self.iter() {
            let axis = resolve_axis(axis, ndim)?;
            if axes.contains(&axis) {
                bail!(Axis, "axes {} name axis {axis} twice", Tuple(self));
            }
            axes.push(axis);
        }
        Ok(axes)
    }
}

/// A negative axis counts from the end.
pub(crate) fn resolve_axis(axis: i128, ndim: usize) -> Result<usize> {
    match usize::try_from(if axis < 0 { axis + ndim as i128 } else { axis }) {
        Ok(resolved) if resolved < ndim => Ok(resolved),
        _ => bail!(Axis, "axis {axis} is out of range for an array of rank {ndim}"),
    }
}

/// The standard's `axis` keyword: any [`Ints`], or `..` for the function's default.
///
/// Negative axes count from the end. [`axis`] starts a longer list of keywords.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not an axis, nor the options of this function",
    note = "write `..` for the defaults, `0` or `[0, 1]` for axes, or start with `xp::axis(..)`"
)]
pub trait Axes {
    #[doc(hidden)]
    fn into_axes(self) -> AxisList;
}

/// `None` is the function's default.
#[derive(Clone, Debug, Default)]
pub struct AxisList(pub(crate) Option<IntList>);

impl<L: Ints> Axes for L {
    fn into_axes(self) -> AxisList {
        AxisList(Some(self.into_ints()))
    }
}

impl Axes for RangeFull {
    fn into_axes(self) -> AxisList {
        AxisList(None)
    }
}

impl<L: Ints> Axes for Option<L> {
    fn into_axes(self) -> AxisList {
        AxisList(self.map(L::into_ints))
    }
}

impl Axes for Along {
    fn into_axes(self) -> AxisList {
        self.0
    }
}

impl AxisList {
    /// Distinct axes in the order given; by default all of them.
    pub(crate) fn or_all(&self, ndim: usize) -> Result<Dims> {
        self.0.as_ref().map_or_else(|| Ok((0..ndim).collect()), |axes| axes.to_axes(ndim))
    }

    /// The axis of a function that takes only one, unless it is left to the default.
    pub(crate) fn single(&self, ndim: usize) -> Result<Option<usize>> {
        match self.0.as_deref() {
            None => Ok(None),
            Some(&[axis]) => resolve_axis(axis, ndim).map(Some),
            Some(axes) => bail!(Axis, "takes one axis, not {}", Tuple(axes)),
        }
    }

    /// The axis of a function that takes only one.
    pub(crate) fn single_or(&self, default: i128, ndim: usize) -> Result<usize> {
        self.single(ndim)?.map_or_else(|| resolve_axis(default, ndim), Ok)
    }
}

/// Axes, to which more keywords can be added. See [`axis`].
#[derive(Clone, Debug)]
#[must_use]
pub struct Along(pub(crate) AxisList);

/// Starts the options of a function that takes `axis` and other keywords.
///
/// ```
/// use xparray::{self as xp, array};
///
/// let x = array![[1.0, 2.0], [3.0, 6.0]];
/// assert_eq!(xp::sum(&x, xp::axis(0).keepdims(true))?, array![[4.0, 8.0]]);
/// assert_eq!(xp::var(&x, xp::axis(-1).correction(1.0))?, array![0.5, 4.5]);
/// # Ok::<(), xp::Error>(())
/// ```
pub fn axis(axes: impl Axes) -> Along {
    Along(axes.into_axes())
}
