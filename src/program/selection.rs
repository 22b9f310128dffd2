//! The elements that arrays of positions pick out of an array.

use std::ops::Range;

use crate::dtype::Class;
use crate::error::{Error, ErrorKind, Result, Tuple, bail};
use crate::storage::{Dims, Raw, Strides, layout};

/// Positions along one axis of an array. Negative ones count from its end.
pub(crate) struct AxisIndex {
    pub axis: usize,
    /// The axis as the user numbers it.
    pub shown_axis: usize,
    pub positions: Raw,
}

impl AxisIndex {
    pub(crate) fn new(positions: &Raw, axis: usize, shown_axis: usize) -> Result<AxisIndex> {
        if !Class::Integer.contains(positions.dtype()) {
            bail!(DType, "indices must be integers, not {}", positions.dtype());
        }
        Ok(AxisIndex { axis, shown_axis, positions: positions.clone() })
    }
}

pub(crate) fn out_of_bounds(position: i128, axis: usize, len: usize) -> Error {
    let message = format!("index {position} is out of bounds for axis {axis} of length {len}");
    Error::new(ErrorKind::Index, message)
}

/// Elements of `source`, arranged in a shape of their own.
///
/// The element at an index lies at that index times `strides`, plus, for each of `indices`, its
/// position there times the source's stride along its axis. Positions have not been checked.
pub(crate) struct Selection {
    pub source: Raw,
    pub shape: Dims,
    pub strides: Strides,
    pub indices: Vec<AxisIndex>,
    /// The axes of `shape` to which the positions broadcast.
    pub indexed_axes: Range<usize>,
}

impl Selection {
    /// The indices, for distinct axes, broadcast together. Their axes come after the first
    /// `place` of the other axes of `source`.
    pub(crate) fn zipped(source: Raw, indices: Vec<AxisIndex>, place: usize) -> Result<Selection> {
        let common = layout::broadcast_shapes(indices.iter().map(|index| index.positions.shape()))?;
        let is_kept = |axis: &usize| indices.iter().all(|index| index.axis != *axis);
        let kept = (0..source.ndim()).filter(is_kept);
        let mut shape: Dims = kept.clone().map(|axis| source.shape()[axis]).collect();
        let mut strides: Strides = kept.map(|axis| source.strides()[axis]).collect();
        shape.insert_from_slice(place, &common);
        strides.insert_many(place, common.iter().map(|_| 0));
        layout::checked_size(&shape, source.dtype())?;
        Ok(Selection { source, shape, strides, indices, indexed_axes: place..place + common.len() })
    }

    /// The elements of a vector at a vector of positions.
    pub(crate) fn of_vector(source: Raw, positions: &Raw) -> Result<Selection> {
        Selection::along(source, AxisIndex::new(positions, 0, 0)?)
    }

    /// Each lane of `source` along the axis, at the positions in the matching lane of the index.
    pub(crate) fn along(source: Raw, index: AxisIndex) -> Result<Selection> {
        let (mut lanes, index_shape) = (Dims::from_slice(source.shape()), index.positions.shape());
        lanes[index.axis] = 1;
        let common = layout::broadcast_shapes([&lanes[..], index_shape].into_iter());
        let Some(shape) = common.ok().filter(|_| lanes.len() == index_shape.len()) else {
            bail!(
                Shape,
                "indices of shape {} must have the rank of shape {}, and broadcast with it on \
                 every axis but {}",
                Tuple(index_shape),
                Tuple(source.shape()),
                index.axis
            );
        };
        let mut strides = source.broadcast_strides(shape.len());
        strides[index.axis] = 0;
        Ok(Selection { source, indexed_axes: 0..shape.len(), shape, strides, indices: vec![index] })
    }
}

/// How [`scatter`](crate::extra::scatter) combines an element with a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Combine {
    /// The sum. Integers wrap.
    Add,
    /// The product. Integers wrap.
    Multiply,
    /// The lesser, or NaN if either is NaN.
    Minimum,
    /// The greater, or NaN if either is NaN.
    Maximum,
    /// The bits that both have; for `bool`, whether both are true.
    BitwiseAnd,
    /// The bits that either has.
    BitwiseOr,
    /// The bits that only one has.
    BitwiseXor,
}

impl Combine {
    pub(crate) fn class(self) -> Class {
        match self {
            Combine::Add | Combine::Multiply => Class::Numeric,
            Combine::Minimum | Combine::Maximum => Class::RealValued,
            Combine::BitwiseAnd | Combine::BitwiseOr | Combine::BitwiseXor => Class::IntegerOrBool,
        }
    }
}
