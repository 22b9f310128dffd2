//! Writing to the elements of a selection.
//!
//! A position may come twice, and the result is as if the writes were made in order. So positions
//! are sorted by where they lead, and one thread makes all the writes to one element.
#![allow(unsafe_code)]

use super::lookup::{LOOKUP, Lookup};
use crate::backend::cuda::launch::{BLOCK, Header, Launch, header, stored_name, word_name};
use crate::backend::cuda::memory::{address, allocate};
use crate::backend::cuda::sort::argsort_below;
use crate::backend::cuda::walk::WALK;
use crate::dtype::{Class, DType};
use crate::error::Result;
use crate::program::selection::{Combine, Selection};
use crate::storage::{Dims, Raw, layout};

const HEADERS: &[Header] = &[WALK, LOOKUP, header!("scatter.cuh")];

/// # Safety
/// The selection's source must be ours to write.
pub(crate) unsafe fn scatter(
    selection: Selection,
    values: &Raw,
    combine: Option<Combine>,
) -> Result<()> {
    let (lookup, target) = (Lookup::of(&selection)?, &selection.source);
    let (device, dtype) = (target.device(), target.dtype());
    lookup.check()?;
    let values = super::stored(values, dtype, device)?.broadcast_to(&selection.shape)?;
    if values.size() == 0 {
        return Ok(());
    }
    let indexed = Dims::from_iter(selection.indexed_axes.clone());
    let others = (0..values.ndim()).filter(|axis| !indexed.contains(axis));
    let free_write = match combine {
        None if indexed.iter().all(|&axis| values.strides()[axis] == 0) => Some("*to = value"),
        Some(Combine::Add) if Class::Integer.contains(dtype) && dtype.size() >= 4 => {
            Some("atomicAdd(to, value)")
        }
        _ => None,
    };
    let is_word = free_write.is_some() || combine.is_none();
    let kind = if is_word { word_name(dtype) } else { stored_name(dtype) };
    let launch = |order: &[usize]| {
        let mut launch = Launch::new(device, HEADERS);
        lookup.pass(&mut launch, order, values.strides());
        launch.pointer(kind, "target", Some(target)).pointer(kind, "values", Some(&values));
        launch
    };
    let blocks = values.size().div_ceil(BLOCK);
    if let Some(write) = free_write {
        let body = format_args!(
            "scatter_freely(lookup, target, values, count, [](auto* to, auto value) {{ {write}; }})"
        );
        let mut launch = launch(&Dims::from_iter(0..values.ndim()));
        // SAFETY: the caller's promise, and the kernel follows only positions that are in bounds.
        return unsafe { launch.count("count", values.size()).run(blocks, body) };
    }
    let (keys, sorted) = sorted_by_element(&selection, &lookup, &indexed)?;
    let (count, each) = (keys.size() as u64, (values.size() / keys.size()) as u64);
    let mut launch = launch(&indexed.iter().copied().chain(others).collect::<Dims>());
    launch.words("Runs runs", &[address(&keys), address(&sorted), count, each]);
    let body = match combine.map(|combine| expression(combine, dtype)) {
        None => "scatter_last(lookup, target, values, runs)".into(),
        Some(result) => format!(
            "scatter_in_turn(lookup, target, values, runs, [](auto a, auto b) {{ return {result}; }})"
        ),
    };
    // SAFETY: as above, and the runs are those of these positions.
    unsafe { launch.run(blocks, body) }
}

/// A key for the element that each position leads to, and the positions in the order of their keys.
fn sorted_by_element(
    selection: &Selection,
    lookup: &Lookup<'_>,
    indexed: &[usize],
) -> Result<(Raw, Raw)> {
    let Selection { source, shape, strides, .. } = selection;
    let count = indexed.iter().map(|&axis| shape[axis]).product();
    let keys = allocate(source.device(), DType::UInt64, &[count])?;
    let (lowest, highest) = layout::extent(source.shape(), source.strides());
    let mut launch = Launch::new(source.device(), HEADERS);
    lookup.pass(&mut launch, indexed, strides);
    launch.array("keys", &keys).count("count", count).count("below", -lowest as usize);
    // SAFETY: only the new array is written, which has a key for each position.
    unsafe { launch.run(count.div_ceil(BLOCK), "write_keys(lookup, keys, count, below)") }?;
    let sorted = argsort_below(&keys, (highest - lowest) as usize + 1)?;
    Ok((keys, sorted))
}

fn expression(combine: Combine, dtype: DType) -> &'static str {
    // Another library's bool may be any byte.
    let is_bool = dtype == DType::Bool;
    match combine {
        Combine::Add => "plus(a, b)",
        Combine::Multiply => "times(a, b)",
        Combine::Minimum => "lesser(a, b)",
        Combine::Maximum => "greater(a, b)",
        Combine::BitwiseAnd if is_bool => "a && b",
        Combine::BitwiseXor if is_bool => "!a != !b",
        Combine::BitwiseAnd => "a & b",
        Combine::BitwiseOr => "a | b",
        Combine::BitwiseXor => "a ^ b",
    }
}
