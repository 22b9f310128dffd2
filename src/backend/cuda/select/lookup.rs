//! A selection as a kernel follows it: `Lookup` in `lookup.cuh`.
#![allow(unsafe_code)]

use smallvec::smallvec;

use crate::backend::cuda::launch::{BLOCK, Header, Launch, header};
use crate::backend::cuda::memory::{self, address};
use crate::backend::cuda::walk::{WALK, Walk};
use crate::dtype::DType;
use crate::error::Result;
use crate::program::selection::{AxisIndex, Selection, out_of_bounds};
use crate::storage::{Raw, Strides};

pub(super) const LOOKUP: Header = header!("lookup.cuh");

pub(super) struct Lookup<'a> {
    selection: &'a Selection,
    /// Those of each index, as contiguous `i64`.
    positions: Vec<Raw>,
}

impl<'a> Lookup<'a> {
    pub(super) fn of(selection: &'a Selection) -> Result<Self> {
        let each =
            selection.indices.iter().map(|index| index.positions.contiguous_as(DType::Int64));
        Ok(Lookup { selection, positions: each.collect::<Result<_>>()? })
    }

    fn indices(&self) -> impl Iterator<Item = (&AxisIndex, &Raw)> {
        self.selection.indices.iter().zip(&self.positions)
    }

    /// `Positions` in `lookup.cuh`.
    fn words(&self, (index, positions): (&AxisIndex, &Raw)) -> [u64; 4] {
        let source = &self.selection.source;
        let (len, stride) = (source.shape()[index.axis] as u64, source.strides()[index.axis]);
        let wrap = if index.positions.dtype().is_signed_integer() { len } else { 0 };
        [address(positions), len, wrap, stride as u64]
    }

    /// Adds the parameter `lookup`, which must be the first. It walks the axes in `order` alone, and
    /// `other` is the strides of an array of the selection's shape, which is not empty.
    pub(super) fn pass(&self, launch: &mut Launch<'_>, order: &[usize], other: &[isize]) {
        let Selection { shape, strides, indexed_axes, .. } = self.selection;
        let mut arrays = vec![strides.clone(), Strides::from_slice(other)];
        for positions in &self.positions {
            let mut strides: Strides = smallvec![0; shape.len()];
            strides[indexed_axes.clone()]
                .copy_from_slice(&positions.broadcast_strides(indexed_axes.len()));
            arrays.push(strides);
        }
        let walk = Walk::new(shape, order, &arrays);
        let mut words = walk.words();
        words.extend(self.indices().flat_map(|index| self.words(index)));
        // An array in C++ cannot be empty.
        words.extend(self.positions.is_empty().then_some([0; 4]).into_iter().flatten());
        let (axes, indices) = (walk.most_axes(), self.positions.len());
        launch.words(format_args!("Lookup<{axes}, {indices}> lookup"), &words);
    }

    /// Waits to learn whether a position is out of bounds, and names the first.
    pub(super) fn check(&self) -> Result<()> {
        let Selection { source, shape, indexed_axes, .. } = self.selection;
        // As in NumPy, indices that broadcast to nothing are not looked at.
        if self.positions.len() > 1 && shape[indexed_axes.clone()].contains(&0) {
            return Ok(());
        }
        for (index, positions) in self.indices().filter(|(_, positions)| positions.size() > 0) {
            let first = memory::filled(source.device(), DType::UInt64, &[], u8::MAX)?;
            let mut launch = Launch::new(source.device(), &[WALK, LOOKUP]);
            launch.words("Positions positions", &self.words((index, positions)));
            launch.count("count", positions.size()).array("first", &first);
            let body = "find_first_outside(positions, count, first)";
            // SAFETY: there are so many positions, and only the new element is written.
            unsafe { launch.run(positions.size().div_ceil(BLOCK), body) }?;
            let first = memory::read::<u64>(&first, 0)?;
            if first != u64::MAX {
                let bad = memory::read::<i64>(positions, first as usize)?;
                let is_signed = index.positions.dtype().is_signed_integer();
                let bad = if is_signed { i128::from(bad) } else { i128::from(bad as u64) };
                return Err(out_of_bounds(bad, index.shown_axis, source.shape()[index.axis]));
            }
        }
        Ok(())
    }
}
