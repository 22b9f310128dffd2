//! The keywords of [`packbits`](super::packbits) and [`unpackbits`](super::unpackbits).

use std::ops::RangeFull;

use crate::array::arguments::{AxisList, wide};
use crate::array::{Along, Axes, Int};

/// Which bit of a byte stands for the first of its eight elements.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum BitOrder {
    /// The most significant, as when the number is written.
    #[default]
    Big,
    /// The least significant, as in Arrow's masks.
    Little,
}

/// The options of [`packbits`](super::packbits): `..`, an axis, a [`BitOrder`], or both as in
/// `xp::axis(0).bitorder(..)`.
#[derive(Clone, Debug)]
#[must_use]
pub struct PackbitsOptions {
    pub(super) axis: AxisList,
    pub(super) order: BitOrder,
}

impl From<Along> for PackbitsOptions {
    fn from(axis: Along) -> Self {
        axis.bitorder(BitOrder::default())
    }
}

impl From<RangeFull> for PackbitsOptions {
    fn from(_: RangeFull) -> Self {
        crate::axis(..).into()
    }
}

impl<I: Int> From<I> for PackbitsOptions {
    fn from(axis: I) -> Self {
        crate::axis(axis).into()
    }
}

impl From<BitOrder> for PackbitsOptions {
    fn from(order: BitOrder) -> Self {
        crate::axis(..).bitorder(order)
    }
}

/// The options of [`unpackbits`](super::unpackbits): any [`PackbitsOptions`], or a chain with
/// [`count`].
#[derive(Clone, Debug)]
#[must_use]
pub struct UnpackbitsOptions {
    pub(super) packing: PackbitsOptions,
    pub(super) count: Option<i128>,
}

impl<P: Into<PackbitsOptions>> From<P> for UnpackbitsOptions {
    fn from(packing: P) -> Self {
        UnpackbitsOptions { packing: packing.into(), count: None }
    }
}

/// How many bits [`unpackbits`](super::unpackbits) gives along its axis, with zeros beyond the last.
/// A negative count drops that many from the end.
///
/// ```
/// # use xparray::{self as xp, array};
/// assert_eq!(xp::unpackbits(array![0b1010_0000u8], xp::count(3))?, array![1, 0, 1]);
/// # Ok::<(), xp::Error>(())
/// ```
pub fn count(count: impl Int) -> UnpackbitsOptions {
    crate::axis(..).count(count)
}

impl Along {
    /// Adds the keyword `bitorder`.
    ///
    /// ```
    /// # use xparray::{self as xp, BitOrder::Little, array};
    /// assert_eq!(xp::packbits(array![[1, 0], [1, 1]], xp::axis(0).bitorder(Little))?, array![[3, 2]]);
    /// # Ok::<(), xp::Error>(())
    /// ```
    pub fn bitorder(self, order: BitOrder) -> PackbitsOptions {
        PackbitsOptions { axis: self.into_axes(), order }
    }

    /// Adds the keyword [`count`].
    ///
    /// ```
    /// # use xparray::{self as xp, array};
    /// assert_eq!(xp::unpackbits(array![[128u8], [64]], xp::axis(1).count(2))?, array![[1, 0], [0, 1]]);
    /// # Ok::<(), xp::Error>(())
    /// ```
    pub fn count(self, count: impl Int) -> UnpackbitsOptions {
        UnpackbitsOptions { packing: self.into(), count: Some(wide(count)) }
    }
}

impl UnpackbitsOptions {
    /// Adds the keyword `bitorder`.
    ///
    /// ```
    /// # use xparray::{self as xp, BitOrder::Little, array};
    /// assert_eq!(xp::unpackbits(array![6u8], xp::count(3).bitorder(Little))?, array![0, 1, 1]);
    /// # Ok::<(), xp::Error>(())
    /// ```
    pub fn bitorder(mut self, order: BitOrder) -> Self {
        self.packing.order = order;
        self
    }
}
