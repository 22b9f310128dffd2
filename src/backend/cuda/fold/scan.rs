//! Running sums and products along one axis.
#![allow(unsafe_code)]

use super::reduce::fold_name;
use super::{FOLDS, room_for_states, widen_halves};
use crate::backend::cuda::launch::{BLOCK, Header, Launch, WARPS, header, type_name};
use crate::backend::cuda::memory::allocate;
use crate::backend::cuda::source::Source;
use crate::backend::cuda::walk::WALK;
use crate::dtype::{Class, DType, Scalar};
use crate::error::Result;
use crate::program::reduction::{Fold, Running, Scan};
use crate::storage::{Dims, Raw};

const HEADERS: &[Header] = &[WALK, WARPS, FOLDS, header!("scan.cuh")];

/// As in `scan.cuh`.
const ITEMS: usize = 4;
const TILE: usize = ITEMS * BLOCK;
/// Each block merges the totals of all parts before its own.
const MOST_PARTS: usize = 1024;
const FEWEST_TILES_IN_PART: usize = 4;
/// A thread takes a whole line if it is this short, or if so many lie side by side.
const SHORT_LINE: usize = 32;
const MANY_LINES: usize = 1 << 15;

pub(crate) fn scan(scan: Scan<'_>) -> Result<Raw> {
    let Scan { mut terms, shape, axis, running, include_initial, result } = scan;
    widen_halves(&mut terms)?;
    let (device, length) = (terms.device, shape[axis]);
    let stored = length + usize::from(include_initial);
    let mut result_shape = Dims::from_slice(shape);
    result_shape[axis] = stored;
    let mut out = allocate(device, result, &result_shape)?;
    if include_initial {
        let initial = Raw::from_scalar(Scalar::Int((running == Running::Product).into()), result)?;
        out.make_mut()?.part(|out| Ok(out.narrowed(axis, 0..1)))?.copy_from(&initial)?;
    }
    if shape.contains(&0) {
        return Ok(out);
    }
    let totals = out.clone().narrowed(axis, stored - length..stored);
    let (count, inner) = (totals.size() / length, shape[axis + 1..].iter().product::<usize>());
    let is_alone = length <= SHORT_LINE || inner > 1 && count >= MANY_LINES;
    let tiles = length.div_ceil(TILE).div_ceil(MOST_PARTS.div_ceil(count));
    let part_length = if is_alone { length } else { tiles.max(FEWEST_TILES_IN_PART) * TILE };
    let parts = length.div_ceil(part_length);

    let order: Dims = (0..shape.len()).filter(|&other| other != axis).chain([axis]).collect();
    let source = Source::new(&terms, &[], shape, &order);
    let source = if is_alone { source } else { source.packed(length) };
    let fold = running_name(running, terms.dtype());
    let launch = |out: Option<&Raw>| {
        let mut launch = Launch::new(device, HEADERS);
        source.pass(&mut launch);
        let lines = [count, length, stored, inner, parts, part_length].map(|n| n as u64);
        launch.pointer(type_name(result), "out", out).words("Lines lines", &lines);
        launch
    };
    if is_alone {
        let body = format_args!("scan_alone<{fold}>(source, out, lines)");
        // SAFETY: the source and the new array both have these lines.
        unsafe { launch(Some(&totals)).run(count.div_ceil(BLOCK), body) }?;
        return Ok(out);
    }
    let states = (parts > 1).then(|| room_for_states(device, count * parts)).transpose()?;
    let body =
        format!("scan_parts<{fold}, {}>(source, out, totals, lines)", source.width.min(ITEMS));
    for out in states.iter().map(|_| None).chain([Some(&totals)]) {
        let mut launch = launch(out);
        launch.pointer(format_args!("{fold}::State"), "totals", states.as_ref());
        // SAFETY: as above, and there is a state for each part if there are several.
        unsafe { launch.run(count * parts, &body) }?;
    }
    Ok(out)
}

fn running_name(running: Running, terms: DType) -> String {
    match running {
        Running::Product => fold_name(Fold::Product, terms),
        // Totals that carried their errors could decrease.
        Running::Sum if Class::RealFloating.contains(terms) => "PlainSum".into(),
        Running::Sum if Class::ComplexFloating.contains(terms) => "EachPart<PlainSum>".into(),
        Running::Sum => fold_name(Fold::Count, terms),
    }
}
