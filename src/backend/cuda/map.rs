//! Elementwise programs, each as one kernel.
#![allow(unsafe_code)]

use super::launch::{BLOCK, Launch, header};
use super::source::Source;
use super::walk::{WALK, Walk};
use crate::error::Result;
use crate::program::Program;
use crate::storage::Raw;

/// A longer program keeps a thread busy with one pack, and would be slow to compile unrolled.
const MOST_STEPS_REPEATED: usize = 8;

/// The side of the patches in `map_singles`.
const PATCH: usize = 32;

/// # Safety
/// As for [`map`](crate::backend::map), and the outputs are not empty.
pub(crate) unsafe fn map(program: &Program<'_>, outs: &[&Raw], order: &[usize]) -> Result<()> {
    let count = outs[0].size();
    let mut source = Source::new(program, outs, outs[0].shape(), order).packed(count);
    let is_short = program.steps.len() + outs.len() <= MOST_STEPS_REPEATED;
    let columns = if source.width == 1 { turn(&mut source.walk) } else { None };
    let mut launch = Launch::new(program.device, &[WALK, header!("map.cuh")]);
    source.pass(&mut launch);
    launch.count("count", count);
    // SAFETY: the walk keeps within the arrays, and the outputs are the caller's to write.
    unsafe {
        if let width @ 2.. = source.width {
            let repeats = if is_short { 2 } else { 1 };
            let blocks = count.div_ceil(width * repeats * BLOCK);
            return launch
                .run(blocks, format_args!("map_packs<{width}, {repeats}>(source, count)"));
        }
        let repeats = if is_short { 4 } else { 1 };
        let blocks = match columns {
            Some(columns) => (count / columns).div_ceil(PATCH) * columns.div_ceil(8 * repeats),
            None => count.div_ceil(repeats * BLOCK),
        };
        launch.count("columns", columns.unwrap_or(0));
        launch.run(blocks, format_args!("map_singles<{repeats}>(source, count, columns)"))
    }
}

/// If an array's neighbours lie along an outer axis, makes that the second, and gives the length of
/// the first.
fn turn(walk: &mut Walk) -> Option<usize> {
    let inner = &walk.axes[0];
    let is_turned = |axis: &super::walk::Axis| {
        let mut pairs = axis.strides.iter().zip(&inner.strides);
        pairs.any(|(own, inner)| own.unsigned_abs() == 1 && inner.unsigned_abs() > 1)
    };
    let turned = walk.axes.iter().position(is_turned).filter(|_| inner.len >= PATCH)?;
    walk.axes.swap(1, turned);
    Some(walk.axes[0].len).filter(|columns| walk.size() / columns >= PATCH)
}
