//! What a choice or a permutation is made from.

use crate::array::arguments::AxisList;
use crate::array::operand::{Arr, Weak};
use crate::array::{Array, Axes};
use crate::backend;
use crate::dtype::{ElementType, Scalar, Sealed};
use crate::error::{Result, bail};
use crate::program::operand::Arg;
use crate::program::selection::{AxisIndex, Selection};
use crate::storage::{Device, Raw};

/// A kind of operand to draw from: an array, or a count, which stands for the integers below it.
pub trait Population: Sealed {
    /// The element type of what is drawn.
    type Element: ElementType;
}

impl<T: ElementType> Population for Arr<T> {
    type Element = T;
}

impl<S> Population for Weak<S> {
    type Element = i64;
}

/// The options of [`permutation`](super::Generator::permutation): `..`, an axis or a [`Device`].
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct PopulationOptions {
    pub(super) axis: AxisList,
    pub(super) device: Option<Device>,
}

impl<A: Axes> From<A> for PopulationOptions {
    fn from(axis: A) -> Self {
        PopulationOptions { axis: axis.into_axes(), device: None }
    }
}

impl From<Device> for PopulationOptions {
    fn from(device: Device) -> Self {
        PopulationOptions { device: Some(device), ..PopulationOptions::default() }
    }
}

/// The slices of an array along an axis, or the integers below a count.
pub(super) struct Members {
    /// An array without axes is a count.
    source: Raw,
    axis: usize,
    pub len: usize,
    /// Where the result will lie.
    pub device: Device,
}

impl Members {
    pub fn new(population: Arg<'_>, options: &PopulationOptions) -> Result<Members> {
        let source = population.into_raw()?;
        let axis = options.axis.single_or(0, source.ndim().max(1))?;
        let len = match source.shape().get(axis) {
            Some(&len) => len,
            None => count(backend::to_host(source.clone())?.get_scalar(&[]))?,
        };
        let device = options.device.unwrap_or(source.device());
        Ok(Members { source, axis, len, device })
    }

    /// The members at these positions, whose axes take the place of the population's.
    pub fn at(self, positions: Array<i64>) -> Result<Raw> {
        if self.source.ndim() == 0 {
            return positions.into_raw().cast(self.source.dtype());
        }
        let index = AxisIndex::new(positions.raw(), self.axis, self.axis)?;
        let source = backend::transfer(self.source, self.device)?;
        backend::gather(Selection::zipped(source, vec![index], self.axis)?)
    }
}

fn count(value: Scalar) -> Result<usize> {
    match value {
        Scalar::Int(count) if (0..=isize::MAX as i128).contains(&count) => Ok(count as usize),
        Scalar::Int(count) => bail!(Value, "a count must be from 0 to {}, not {count}", isize::MAX),
        other => bail!(DType, "takes an array with an axis or a count, not {other}"),
    }
}
