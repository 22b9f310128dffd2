//! Moving elements whose values do not matter, as words: one type for each size.

use crate::backend::cpu::memory::bytes::copy_slice;
use crate::backend::cpu::threads;
use crate::dtype::{DType, Element};
use crate::error::Result;
use crate::storage::Raw;
use crate::storage::memory::{try_collect, try_filled};

/// A block of output and its sources fit in the cache together.
const BLOCK_BYTES: usize = 16 << 10;

/// Bool has a word of its own, since not every byte is one.
fn word(dtype: DType) -> DType {
    match dtype.size() {
        _ if dtype == DType::Bool => dtype,
        1 => DType::UInt8,
        2 => DType::UInt16,
        4 => DType::UInt32,
        8 => DType::UInt64,
        _ => dtype,
    }
}

/// Evaluates an expression with `$W` standing for the type of an array of words.
macro_rules! with_word {
    ($dtype:expr, $W:ident => $body:expr) => {
        $crate::dtype::with_element!($dtype, [Bool UInt8 UInt16 UInt32 UInt64 Complex128], $W => $body)
    };
}
pub(crate) use with_word;

/// The elements of `x`, cast to `dtype`, as contiguous words.
pub(crate) fn of(x: &Raw, dtype: DType) -> Result<Raw> {
    x.contiguous_as(dtype)?.bitcast(word(dtype))
}

/// A new array, all of whose words `write` sets. It is not called if there are none.
pub(crate) fn build(
    dtype: DType,
    shape: &[usize],
    write: impl FnOnce(&mut Raw) -> Result<()>,
) -> Result<Raw> {
    let out = Raw::unfilled(dtype, shape)?;
    if out.size() == 0 {
        return Ok(out);
    }
    let mut words = out.bitcast_view(word(dtype))?.expect("new arrays are aligned");
    write(&mut words)?;
    words.bitcast(dtype)
}

/// Calls `task` with blocks of `out`, each a multiple of `unit` long, and their offsets.
pub(crate) fn for_each_block<W: Element>(
    out: &mut [W],
    unit: usize,
    task: &(dyn Fn(usize, &mut [W]) + Sync),
) {
    const BLOCKS_PER_TASK: usize = 8;
    let block_len = (BLOCK_BYTES / size_of::<W>()).next_multiple_of(unit);
    let task_len = (BLOCKS_PER_TASK * BLOCK_BYTES / size_of::<W>()).next_multiple_of(block_len);
    let cost = 2 * size_of_val(out);
    threads::for_each_item(out.chunks_mut(task_len), cost, |place, part| {
        for (index, block) in part.chunks_mut(block_len).enumerate() {
            task(place * task_len + index * block_len, block);
        }
    });
}

/// Some columns of a row-major matrix of words.
pub(super) struct Columns<'a> {
    pub words: &'a Raw,
    pub row_len: usize,
    pub first: usize,
    pub width: usize,
}

/// Writes `parts`, none of them empty, side by side to `out`.
pub(super) fn side_by_side(parts: &[Columns<'_>], out: &mut Raw) -> Result<()> {
    let mut starts = try_filled(parts.len() + 1, 0)?;
    (0..parts.len()).for_each(|place| starts[place + 1] = starts[place] + parts[place].width);
    with_word!(out.dtype(), W => {
        let sources = parts.iter().map(|part| Ok(&part.words.elements()[part.first..]));
        side_by_side_as::<W>(parts, &try_collect(sources)?, &starts, out.elements_mut());
    });
    Ok(())
}

/// `starts` has the first column of each part, and then the length of a row.
fn side_by_side_as<W: Element>(
    parts: &[Columns<'_>],
    sources: &[&[W]],
    starts: &[usize],
    out: &mut [W],
) {
    let row_len = starts[parts.len()];
    if parts.iter().all(|part| part.row_len == 1) {
        match sources[..] {
            [a, b] => return interleave([a, b], out),
            [a, b, c] => return interleave([a, b, c], out),
            [a, b, c, d] => return interleave([a, b, c, d], out),
            _ => {}
        }
    }
    // Narrow parts go down a block of rows one at a time, which needs no call for each row.
    const LEAST_ROWS: usize = 16;
    if row_len <= 16 * parts.len() && out.len() >= LEAST_ROWS * row_len {
        return for_each_block(out, LEAST_ROWS * row_len, &|offset, block| {
            for ((part, source), &start) in parts.iter().zip(sources).zip(starts) {
                let source = &source[offset / row_len * part.row_len..];
                copy_rows(source, part.row_len, &mut block[start..], row_len, part.width);
            }
        });
    }
    for_each_block(out, 1, &|offset, mut block| {
        let (mut row, column) = (offset / row_len, offset % row_len);
        let mut place = starts.partition_point(|&start| start <= column) - 1;
        let mut skipped = column - starts[place];
        while !block.is_empty() {
            let len = block.len().min(parts[place].width - skipped);
            let run = block.split_off_mut(..len).expect("the run is within the block");
            copy_slice(&sources[place][row * parts[place].row_len + skipped..][..len], run);
            (row, place) = if place + 1 == parts.len() { (row + 1, 0) } else { (row, place + 1) };
            skipped = 0;
        }
    });
}

/// Writes a word of each column in turn.
fn interleave<W: Element, const N: usize>(columns: [&[W]; N], out: &mut [W]) {
    for_each_block(out, N, &|offset, block| {
        let rows = block.as_chunks_mut::<N>().0;
        let columns = columns.map(|column| &column[offset / N..][..rows.len()]);
        for (place, row) in rows.iter_mut().enumerate() {
            for column in 0..N {
                row[column] = columns[column][place];
            }
        }
    });
}

/// Copies the first `width` words of as many rows as `out` has.
fn copy_rows<W: Copy>(
    source: &[W],
    source_row: usize,
    out: &mut [W],
    out_row: usize,
    width: usize,
) {
    let count = out.len().div_ceil(out_row);
    let rows = out.chunks_mut(out_row).zip(source.chunks(source_row));
    // Two copies of a fixed length, which may overlap, cover any width up to twice that.
    #[inline(always)]
    fn ends<W: Copy, const N: usize>((out, source): (&mut [W], &[W]), width: usize) {
        let (out, source) = (&mut out[..width], &source[..width]);
        out[..N].copy_from_slice(&source[..N]);
        out[width - N..].copy_from_slice(&source[width - N..]);
    }
    match width {
        1 => (0..count).for_each(|row| out[row * out_row] = source[row * source_row]),
        2..=4 => rows.for_each(|row| ends::<W, 2>(row, width)),
        5..=8 => rows.for_each(|row| ends::<W, 4>(row, width)),
        9..=16 => rows.for_each(|row| ends::<W, 8>(row, width)),
        _ => rows.for_each(|(out, source)| out[..width].copy_from_slice(&source[..width])),
    }
}
