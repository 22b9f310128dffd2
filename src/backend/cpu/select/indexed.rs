//! Reading and writing the elements of a selection.
#![allow(unsafe_code)]

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use smallvec::smallvec;

use super::tile::{self, Axis, Route, Scale, Start, TileLoop};
use super::with_size;
use crate::backend::cpu::threads;
use crate::dtype::DType;
use crate::error::Result;
use crate::program::selection::{AxisIndex, Combine, Selection, out_of_bounds};
use crate::simd::Isa;
use crate::storage::{Raw, Strides};

/// The elements in one task.
const BLOCK: usize = 1 << 13;
/// The cost of following one position.
const LOOKUP_COST: usize = 24;

pub(crate) fn gather(selection: Selection) -> Result<Raw> {
    let (lookup, dtype) = (Lookup::of(&selection)?, selection.source.dtype());
    // SAFETY: it is returned only if it is empty or the route has filled it.
    let out = unsafe { Raw::host_uninit(dtype, &selection.shape) }?;
    let size = out.size();
    if size == 0 {
        return lookup.check().map(|()| out);
    }
    let (route, failed) = (lookup.route(&selection, &out), AtomicBool::new(false));
    let read: TileLoop = with_size!(dtype, N => tile::read::<N>);
    let cost = size.saturating_mul(2 * dtype.size());
    let cost = cost.saturating_add(lookup.positions.size().saturating_mul(LOOKUP_COST));
    threads::for_each(size.div_ceil(BLOCK), cost, &|task| {
        // SAFETY: each task writes its own part of the new array.
        if unsafe { route.run(task * BLOCK..size.min((task + 1) * BLOCK), read) }.is_none() {
            failed.store(true, Relaxed);
        }
    });
    if failed.into_inner() {
        return Err(lookup.check().expect_err("a position was out of bounds"));
    }
    Ok(out)
}

/// # Safety
/// The selection's source must be ours to write.
pub(crate) unsafe fn scatter(
    selection: Selection,
    values: &Raw,
    combine: Option<Combine>,
) -> Result<()> {
    let (lookup, dtype) = (Lookup::of(&selection)?, selection.source.dtype());
    lookup.check()?;
    let write: TileLoop = match combine {
        Some(combine) => combine.tile_loop(dtype),
        None => with_size!(dtype, N => tile::write::<N>),
    };
    let values = values.cast(dtype)?.broadcast_to(&selection.shape)?;
    if values.size() > 0 {
        // SAFETY: the caller's promise.
        unsafe { lookup.route(&selection, &values).run(0..values.size(), write) }
            .expect("the positions were checked");
    }
    Ok(())
}

/// All of a selection's indices as one. Positions are checked against `scale` as they are used.
struct Lookup {
    /// Contiguous `i64`.
    positions: Raw,
    is_signed: bool,
    shown_axis: usize,
    scale: Scale,
    /// The offset in the source of position 0.
    origin: isize,
}

impl Lookup {
    fn of(Selection { source, shape, indices, indexed_axes, .. }: &Selection) -> Result<Lookup> {
        match &indices[..] {
            [only] => Lookup::along(source, only),
            several => Lookup::merged(source, several, &shape[indexed_axes.clone()]),
        }
    }

    fn along(source: &Raw, index: &AxisIndex) -> Result<Lookup> {
        let is_signed = index.positions.dtype().is_signed_integer();
        let (len, stride) = (source.shape()[index.axis], source.strides()[index.axis]);
        let scale = Scale { len, wrap: if is_signed { len as i64 } else { 0 }, stride };
        let positions = index.positions.contiguous_as(DType::Int64)?;
        Ok(Lookup { positions, is_signed, shown_axis: index.shown_axis, scale, origin: 0 })
    }

    /// Checks the indices, and makes them offsets from the lowest address that they can reach.
    fn merged(source: &Raw, indices: &[AxisIndex], shape: &[usize]) -> Result<Lookup> {
        let mut offsets = Raw::host_zeros(DType::Int64, shape)?;
        let (size, mut origin, mut len) = (offsets.size(), 0, 1);
        for index in indices.iter().filter(|_| size > 0) {
            let own = Lookup::along(source, index)?;
            own.check()?;
            let scale = own.scale;
            if source.size() == 0 {
                continue;
            }
            let span = (scale.len as isize - 1) * scale.stride;
            (origin, len) = (origin + span.min(0), len + span.unsigned_abs());
            let positions = own.positions.broadcast_to(shape)?.contiguous()?;
            let blocks = offsets.elements_mut::<i64>().chunks_mut(BLOCK);
            let blocks = blocks.zip(positions.elements::<i64>().chunks(BLOCK));
            threads::for_each_item(blocks, 24 * size, |_, (offsets, positions)| {
                for (offset, &position) in offsets.iter_mut().zip(positions) {
                    *offset += (scale.place(position) as isize * scale.stride - span.min(0)) as i64;
                }
            });
        }
        let scale = Scale { len, wrap: 0, stride: 1 };
        Ok(Lookup { positions: offsets, is_signed: true, shown_axis: 0, scale, origin })
    }

    fn check(&self) -> Result<()> {
        let scale = self.scale;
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
                return Err(out_of_bounds(bad, self.shown_axis, scale.len));
            }
            Ok(())
        })
    }

    /// `other` has the selection's shape and dtype, and is not empty.
    fn route(&self, selection: &Selection, other: &Raw) -> Route {
        let Selection { source, shape, strides, indexed_axes, .. } = selection;
        let mut position_strides: Strides = smallvec![0; shape.len()];
        position_strides[indexed_axes.clone()]
            .copy_from_slice(&self.positions.broadcast_strides(indexed_axes.len()));
        let size = other.dtype().size();
        let start = Start {
            selected: source.as_ptr().wrapping_offset(self.origin * size as isize),
            positions: self.positions.as_ptr().cast(),
            other: other.as_ptr(),
        };
        let axes = (0..shape.len()).map(|axis| Axis {
            len: shape[axis],
            selected: strides[axis],
            positions: position_strides[axis],
            other: other.strides()[axis],
        });
        Route::new(start, axes, self.scale, size)
    }
}
