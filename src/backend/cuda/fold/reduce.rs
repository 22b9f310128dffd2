//! Reductions over any axes, in one kernel and at most one more to merge its parts.
#![allow(unsafe_code)]

use super::{FOLDS, room_for_states, widen_halves};
use crate::backend::cuda::launch::{BLOCK, Header, Launch, WARP, header, type_name};
use crate::backend::cuda::memory::{address, allocate_in_order};
use crate::backend::cuda::source::Source;
use crate::backend::cuda::walk::WALK;
use crate::dtype::DType;
use crate::error::Result;
use crate::program::reduction::{End, Fold, Reduction};
use crate::storage::{Dims, Raw};

const HEADERS: &[Header] = &[WALK, FOLDS, header!("reduce.cuh")];

/// About twice as many blocks as the largest GPUs run at once.
const ENOUGH_BLOCKS: usize = 2048;
/// The loads that a thread should have before a result is shared among more threads, or blocks.
const LOADS_PER_THREAD: usize = 4;
const LOADS_PER_PART: usize = 8;

pub(crate) fn reduce(reduction: Reduction<'_>) -> Result<Raw> {
    let Reduction { mut terms, shape, axes, fold, result } = reduction;
    widen_halves(&mut terms)?;
    let (device, in_memory) = (terms.device, terms.memory_order(shape));
    let (mut reduced, kept): (Dims, Dims) =
        in_memory.iter().copied().partition(|axis| axes.contains(axis));
    if let Fold::PlaceOf(_) = fold {
        reduced.sort_unstable();
    }
    let [length, results] = [&reduced, &kept].map(|axes| axes.iter().map(|&a| shape[a]).product());
    let innermost = in_memory.iter().rfind(|&&axis| shape[axis] > 1);
    let by_columns = length > 1 && innermost.is_some_and(|axis| kept.contains(axis));
    let (outer, inner) = if by_columns { (&reduced, &kept) } else { (&kept, &reduced) };
    let order: Dims = outer.iter().chain(inner).copied().collect();

    let mut result_shape = Dims::from_slice(shape);
    axes.iter().for_each(|&axis| result_shape[axis] = 1);
    let out = allocate_in_order(device, result, &result_shape, &order)?;
    let source = Source::new(&terms, &[], shape, &order);
    let source = source.packed(if by_columns { results } else { length });
    let cut = Cut::new(by_columns, results, length, source.width, ENOUGH_BLOCKS);
    let states =
        (cut.parts > 1).then(|| room_for_states(device, results * cut.parts)).transpose()?;

    let (name, divisor) = (fold_name(fold, terms.dtype()), divisor(fold));
    let sink = format!("Sink<{name}, {}> sink", type_name(result));
    let mut first = Launch::new(device, HEADERS);
    source.pass(&mut first);
    first.words(&sink, &[address(&out), states.as_ref().map_or(0, address), divisor.to_bits()]);
    // SAFETY: the source has the cut's terms, and the sink room for its results and parts.
    unsafe { cut.run(&mut first, &name) }?;
    if let Some(states) = states {
        let mut second = Launch::new(device, HEADERS);
        second.words(format_args!("States<{name}::State> source"), &[address(&states)]);
        second.words(&sink, &[address(&out), 0, divisor.to_bits()]);
        let cut = Cut::new(by_columns, results, cut.parts, 1, 1);
        // SAFETY: as above, for the states that the first pass left.
        unsafe { cut.run(&mut second, &format!("Merging<{name}>")) }?;
    }
    Ok(out)
}

fn divisor(fold: Fold) -> f64 {
    match fold {
        Fold::Sum { divisor } | Fold::Variance { divisor } => divisor,
        _ => 1.0,
    }
}

/// Its type in `folds.cuh`.
pub(super) fn fold_name(fold: Fold, terms: DType) -> String {
    use DType::*;
    let comparing = |name, end| format!("{name}<{}, {}>", type_name(terms), end == End::Greatest);
    match (fold, terms) {
        (Fold::Sum { .. }, Float32) => "PlainSum".into(),
        (Fold::Sum { .. }, Float64) => "CompensatedSum".into(),
        (Fold::Sum { .. }, Complex64) => "EachPart<PlainSum>".into(),
        (Fold::Sum { .. }, Complex128) => "EachPart<CompensatedSum>".into(),
        (Fold::Sum { .. } | Fold::Count, _) => "Wrapping<false>".into(),
        (Fold::Product, Float32 | Float64) => "ScaledProduct<f64>".into(),
        (Fold::Product, Complex64 | Complex128) => "ScaledProduct<c128>".into(),
        (Fold::Product, _) => "Wrapping<true>".into(),
        (Fold::Variance { .. }, _) => "Variance".into(),
        (Fold::Extreme(end), _) => comparing("Extreme", end),
        (Fold::PlaceOf(end), _) => comparing("PlaceOf", end),
        (Fold::Any, _) => comparing("Extreme", End::Greatest),
        (Fold::All, _) => comparing("Extreme", End::Least),
    }
}

/// How the work is shared out: `Cut` in `reduce.cuh`.
struct Cut {
    by_columns: bool,
    width: usize,
    results: usize,
    length: usize,
    parts: usize,
    part_length: usize,
    group: usize,
    blocks: usize,
}

impl Cut {
    /// There are parts only if there would be fewer than `enough_blocks` without.
    fn new(
        by_columns: bool,
        results: usize,
        length: usize,
        width: usize,
        enough_blocks: usize,
    ) -> Cut {
        let (lanes, step) = if by_columns { (results / width, 1) } else { (results, width) };
        // A warp's loads should be neighbours.
        let across = if by_columns { lanes.next_power_of_two().min(WARP) } else { 1 };
        let loads = length.div_ceil(step);
        let group = loads.div_ceil(LOADS_PER_THREAD).next_power_of_two().min(BLOCK / across);
        let strips = lanes.div_ceil(BLOCK / group);
        let parts = enough_blocks.div_ceil(strips).min(loads.div_ceil(group * LOADS_PER_PART));
        let part_length = loads.div_ceil(parts).next_multiple_of(group) * step;
        let parts = length.div_ceil(part_length);
        Cut {
            by_columns,
            width,
            results,
            length,
            parts,
            part_length,
            group,
            blocks: strips * parts,
        }
    }

    /// # Safety
    /// The launch must have a `source` and a `sink` that fit.
    unsafe fn run(&self, launch: &mut Launch<'_>, fold: &str) -> Result<()> {
        let Cut { width, results, length, parts, part_length, group, .. } = *self;
        launch.words("Cut cut", &[results, length, parts, part_length, group].map(|n| n as u64));
        let way = if self.by_columns { "columns" } else { "rows" };
        let body = format_args!("reduce_{way}<{fold}, {width}>(source, sink, cut)");
        // SAFETY: passed on.
        unsafe { launch.run(self.blocks, body) }
    }
}
