//! The elements that arrays of positions pick out of an array.
#![allow(unsafe_code)]

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use smallvec::smallvec;

use super::tile::{self, Axis, Route, Scale, Start, TileLoop};
use super::{Combine, with_size};
use crate::backend::cpu::threads;
use crate::dtype::{Class, DType};
use crate::error::{Result, Tuple, bail};
use crate::simd::Isa;
use crate::storage::{Dims, Raw, RawMut, Strides, layout};

/// The elements in one task.
const BLOCK: usize = 1 << 13;
/// The cost of following one position.
const LOOKUP_COST: usize = 24;

/// Positions along one axis of an array.
pub(crate) struct AxisIndex {
    axis: usize,
    /// The axis as the user numbers it.
    shown_axis: usize,
    /// Contiguous `i64`.
    positions: Raw,
    is_signed: bool,
}

impl AxisIndex {
    pub(crate) fn new(positions: &Raw, axis: usize, shown_axis: usize) -> Result<AxisIndex> {
        let dtype = positions.dtype();
        if !Class::Integer.contains(dtype) {
            bail!(DType, "indices must be integers, not {dtype}");
        }
        let positions = positions.contiguous_as(DType::Int64)?;
        Ok(AxisIndex { axis, shown_axis, positions, is_signed: dtype.is_signed_integer() })
    }

    fn scale(&self, source: &Raw) -> Scale {
        let len = source.shape()[self.axis];
        let wrap = if self.is_signed { len as i64 } else { 0 };
        Scale { len, wrap, stride: source.strides()[self.axis] }
    }

    fn check(&self, scale: Scale) -> Result<()> {
        let is_outside = |position: i64| scale.place(position) >= scale.len as u64;
        let positions = self.positions.elements::<i64>();
        threads::try_for_each_item(positions.chunks(BLOCK), 8 * positions.len(), |_, block| {
            let any_outside = Isa::current().run(
                #[inline(always)]
                |_| block.iter().fold(false, |any, &position| any | is_outside(position)),
            );
            if any_outside && let Some(&bad) = block.iter().find(|&&position| is_outside(position))
            {
                let bad = if self.is_signed { i128::from(bad) } else { i128::from(bad as u64) };
                let (axis, len) = (self.shown_axis, scale.len);
                bail!(Index, "index {bad} is out of bounds for axis {axis} of length {len}");
            }
            Ok(())
        })
    }
}

/// Elements of `source`, arranged in a shape of their own.
///
/// The element at an index lies at `origin`, plus the index times `strides`, plus the offset of
/// the position at that index. Positions are checked against `scale` as they are used.
pub(crate) struct Selection {
    source: Raw,
    origin: isize,
    shape: Dims,
    strides: Strides,
    index: AxisIndex,
    index_strides: Strides,
    scale: Scale,
}

impl Selection {
    /// The indices, for distinct axes, broadcast together. Their axes come after the first
    /// `place` of the other axes of `source`.
    pub(crate) fn zipped(
        source: Raw,
        mut indices: Vec<AxisIndex>,
        place: usize,
    ) -> Result<Selection> {
        let shapes = indices.iter().map(|index| index.positions.shape());
        let common = layout::broadcast_shapes(shapes)?;
        let is_kept = |axis: &usize| indices.iter().all(|index| index.axis != *axis);
        let kept = (0..source.ndim()).filter(is_kept);
        let mut shape: Dims = kept.clone().map(|axis| source.shape()[axis]).collect();
        let mut strides: Strides = kept.map(|axis| source.strides()[axis]).collect();
        let mut index_strides: Strides = smallvec![0; shape.len()];
        shape.insert_from_slice(place, &common);
        strides.insert_many(place, common.iter().map(|_| 0));
        layout::checked_size(&shape, source.dtype())?;

        let (index, scale, origin) = if let [only] = &indices[..] {
            let scale = only.scale(&source);
            (indices.remove(0), scale, 0)
        } else {
            merge(&source, &indices, &common)?
        };
        index_strides.insert_from_slice(place, &index.positions.broadcast_strides(common.len()));
        Ok(Selection { source, origin, shape, strides, index, index_strides, scale })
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
        let index_strides = index.positions.broadcast_strides(shape.len());
        let scale = index.scale(&source);
        Ok(Selection { source, origin: 0, shape, strides, index, index_strides, scale })
    }

    /// A copy of the elements.
    pub(crate) fn gather(&self) -> Result<Raw> {
        let dtype = self.source.dtype();
        // SAFETY: it is returned only if it is empty or the route has filled it.
        let out = unsafe { Raw::uninit(dtype, &self.shape) }?;
        let size = out.size();
        if size == 0 {
            return self.index.check(self.scale).map(|()| out);
        }
        let (route, failed) = (self.route(&out), AtomicBool::new(false));
        let kernel: TileLoop = with_size!(dtype, N => tile::read::<N>);
        let cost = size.saturating_mul(2 * dtype.size());
        let cost = cost.saturating_add(self.index.positions.size().saturating_mul(LOOKUP_COST));
        threads::for_each(size.div_ceil(BLOCK), cost, &|task| {
            // SAFETY: each task writes its own part of the new array.
            if unsafe { route.run(task * BLOCK..size.min((task + 1) * BLOCK), kernel) }.is_none() {
                failed.store(true, Relaxed);
            }
        });
        if failed.into_inner() {
            return Err(self.index.check(self.scale).expect_err("a position was out of bounds"));
        }
        Ok(out)
    }

    /// Writes `values`, broadcast, to the elements of `target` that `select` picks, one after
    /// another in row-major order. Nothing is written on an error.
    pub(crate) fn scatter(
        target: RawMut<'_>,
        select: impl FnOnce(Raw) -> Result<Selection>,
        values: &Raw,
        combine: Option<Combine>,
    ) -> Result<()> {
        let dtype = target.dtype();
        let kernel: TileLoop = match combine {
            Some(combine) => combine.kernel(dtype)?,
            None => with_size!(dtype, N => tile::write::<N>),
        };
        let selection = select(Raw::clone(&target))?;
        let source = &selection.source;
        assert!(source.dtype() == dtype && (source.is_borrowed() || source.size() == 0));
        selection.index.check(selection.scale)?;
        let values = values.cast(dtype)?.broadcast_to(&selection.shape)?;
        if values.size() > 0 {
            // SAFETY: the selection is a part of the target, which is ours alone.
            unsafe { selection.route(&values).run(0..values.size(), kernel) }
                .expect("the positions were checked");
        }
        Ok(())
    }

    /// `other` has the selection's shape and dtype, and is not empty.
    fn route(&self, other: &Raw) -> Route {
        let size = other.dtype().size();
        let start = Start {
            selected: self.source.as_ptr().wrapping_offset(self.origin * size as isize),
            positions: self.index.positions.as_ptr().cast(),
            other: other.as_ptr(),
        };
        let axes = (0..self.shape.len()).map(|axis| Axis {
            len: self.shape[axis],
            selected: self.strides[axis],
            positions: self.index_strides[axis],
            other: other.strides()[axis],
        });
        Route::new(start, axes, self.scale, size)
    }
}

/// Checks several indices, and makes them one: offsets from the lowest address that they can
/// reach, whose own offset comes last in the result.
fn merge(
    source: &Raw,
    indices: &[AxisIndex],
    shape: &[usize],
) -> Result<(AxisIndex, Scale, isize)> {
    let mut offsets = Raw::zeros(DType::Int64, shape)?;
    let (size, mut origin, mut len) = (offsets.size(), 0, 1);
    for index in indices.iter().filter(|_| size > 0) {
        let scale = index.scale(source);
        index.check(scale)?;
        if source.size() == 0 {
            continue;
        }
        let span = (scale.len as isize - 1) * scale.stride;
        (origin, len) = (origin + span.min(0), len + span.unsigned_abs());
        let positions = index.positions.clone().broadcast_to(shape)?.contiguous()?;
        let blocks = offsets.elements_mut::<i64>().chunks_mut(BLOCK);
        let blocks = blocks.zip(positions.elements::<i64>().chunks(BLOCK));
        threads::for_each_item(blocks, 24 * size, |_, (offsets, positions)| {
            for (offset, &position) in offsets.iter_mut().zip(positions) {
                *offset += (scale.place(position) as isize * scale.stride - span.min(0)) as i64;
            }
        });
    }
    Ok((AxisIndex::new(&offsets, 0, 0)?, Scale { len, wrap: 0, stride: 1 }, origin))
}
