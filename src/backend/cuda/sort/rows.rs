//! Sorting: short rows by a network in shared memory, and long ones by their digits.
#![allow(unsafe_code)]

use super::order::{ORDER, Order};
use crate::backend::cuda::fold::running_counts;
use crate::backend::cuda::launch::{BLOCK, Header, Launch, WARPS, header, word_name};
use crate::backend::cuda::memory::allocate;
use crate::dtype::DType;
use crate::error::Result;
use crate::storage::Raw;

const NETWORK: &[Header] = &[ORDER, header!("network.cuh")];
const RADIX: &[Header] = &[WARPS, ORDER, header!("radix.cuh")];

/// `TILE` in those two files.
const NETWORK_TILE: usize = 2048;
const RADIX_TILE: usize = 16 * BLOCK;
const DIGIT_BITS: usize = 8;

#[derive(Clone, Copy, PartialEq)]
enum Wanted {
    Values,
    Positions,
}

pub(crate) fn sort(x: &Raw, descending: bool) -> Result<Raw> {
    sort_rows(x, descending, Wanted::Values, 8 * x.dtype().size())
}

pub(crate) fn argsort(x: &Raw, descending: bool) -> Result<Raw> {
    sort_rows(x, descending, Wanted::Positions, 8 * x.dtype().size())
}

/// As [`argsort`], in fewer passes, for unsigned integers that are all below `limit`.
pub(in crate::backend::cuda) fn argsort_below(x: &Raw, limit: usize) -> Result<Raw> {
    sort_rows(x, false, Wanted::Positions, limit.max(1).ilog2() as usize + 1)
}

fn sort_rows(x: &Raw, descending: bool, wanted: Wanted, bits: usize) -> Result<Raw> {
    let dtype = if wanted == Wanted::Values { x.dtype() } else { DType::Int64 };
    let out = allocate(x.device(), dtype, x.shape())?;
    if x.size() == 0 {
        return Ok(out);
    }
    let length = x.shape().last().copied().unwrap_or(1);
    let (words, order) = (x.contiguous()?, Order { dtype: x.dtype(), descending });
    if length <= NETWORK_TILE {
        by_network(&words, length, order, wanted, &out).map(|()| out)
    } else {
        by_digits(words, length, order, wanted, out, bits)
    }
}

fn by_network(words: &Raw, length: usize, order: Order, wanted: Wanted, out: &Raw) -> Result<()> {
    let (word, rows, width) =
        (word_name(order.dtype), words.size() / length, length.next_power_of_two());
    let mut launch = Launch::new(words.device(), NETWORK);
    order.pass(&mut launch);
    launch
        .pointer(word, "words", Some(words))
        .pointer(word, "out", (wanted == Wanted::Values).then_some(out))
        .pointer("i64", "placed", (wanted == Wanted::Positions).then_some(out))
        .count("rows", rows)
        .count("length", length)
        .count("width", width);
    let body = "sort_short_rows(words, out, placed, order, rows, length, width)";
    // SAFETY: both arrays are contiguous and have these rows, and `out` is new.
    unsafe { launch.run(rows.div_ceil(NETWORK_TILE / width), body) }
}

/// `out` serves the first pass.
fn by_digits(
    mut words: Raw,
    length: usize,
    order: Order,
    wanted: Wanted,
    out: Raw,
    bits: usize,
) -> Result<Raw> {
    let (device, word) = (words.device(), word_name(order.dtype));
    let tiles = words.size() / length * length.div_ceil(RADIX_TILE);
    let counts = allocate(device, DType::UInt32, &[tiles << DIGIT_BITS])?;
    let (mut unused, mut positions) = (Some(out), None);
    for shift in (0..bits).step_by(DIGIT_BITS) {
        let launch = || {
            let mut launch = Launch::new(device, RADIX);
            order.pass(&mut launch);
            launch
                .pointer(word, "words", Some(&words))
                .count("length", length)
                .count("shift", shift);
            launch
        };
        let mut new = |dtype| {
            let unused = unused.take_if(|unused| unused.dtype() == dtype);
            unused.map_or_else(|| allocate(device, dtype, words.shape()), Ok)
        };
        let placed = (wanted == Wanted::Positions).then(|| new(DType::Int64)).transpose()?;
        let out = new(order.dtype)?;
        // SAFETY: there is a count for each digit of each tile, and their scan gives every word a
        // place of its own in the new arrays.
        unsafe {
            let body = "count_digits(words, counts, order, length, shift)";
            launch().array("counts", &counts).run(tiles, body)?;
            let ends = running_counts(&counts)?;
            launch()
                .pointer(word, "out", Some(&out))
                .pointer("i64", "positions", positions.as_ref())
                .pointer("i64", "placed", placed.as_ref())
                .array("ends", &ends)
                .run(
                    tiles,
                    "place_digits(words, out, positions, placed, ends, order, length, shift)",
                )?;
        }
        (words, positions) = (out, placed);
    }
    Ok(positions.unwrap_or(words))
}
