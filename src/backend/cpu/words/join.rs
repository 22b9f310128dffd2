//! Joining arrays in one pass over the result, which repays most where their rows are short.

use super::{build, for_each_block, with_word, word};
use crate::backend::cpu::memory::bytes::copy_slice;
use crate::dtype::{DType, Element};
use crate::error::Result;
use crate::storage::memory::{try_collect, try_filled};
use crate::storage::{Raw, Rows};

/// From this size, and this length of its rows, a piece repays planning a loop for it alone.
const LARGE_BYTES: usize = 256 << 10;
const LONG_ROW_BYTES: usize = 512;
/// The most pieces that are made contiguous before they are joined.
const MOST_COPIES: usize = 256;

/// `None` if that would take large or many copies of the pieces.
pub(crate) fn join(
    pieces: &[Raw],
    dtype: DType,
    shape: &[usize],
    axis: usize,
) -> Result<Option<Raw>> {
    if let Some(joined) = end_to_end(pieces, dtype, shape, axis) {
        return joined.map(Some);
    }
    let pieces = || pieces.iter().filter(|piece| piece.size() > 0);
    let width = |piece: &Raw| piece.shape()[axis..].iter().product::<usize>();
    let as_matrix = |piece: &Raw| [piece.size() / width(piece), width(piece)];
    // The piece as a matrix with a row for each of the result's, if it can be read where it lies.
    let in_place = |piece: &Raw| {
        let matrix = piece.reshaped_view(&as_matrix(piece)).ok()??;
        (piece.dtype() == dtype && (matrix.strides()[1] == 1 || width(piece) == 1))
            .then_some(matrix)
    };
    let is_large = |piece: &Raw| {
        piece.size() >= LARGE_BYTES / dtype.size() && width(piece) >= LONG_ROW_BYTES / dtype.size()
    };
    let is_ready =
        |piece: &Raw| piece.dtype() == dtype && piece.is_contiguous() || in_place(piece).is_some();
    let mut unready = pieces().filter(|piece| !is_ready(piece)).enumerate();
    if unready.any(|(count, piece)| count >= MOST_COPIES || is_large(piece)) {
        return Ok(None);
    }
    let joined = build(dtype, shape, |out| {
        let matrices = try_collect(pieces().map(|piece| {
            let copy = || piece.copy_as(dtype)?.reshaped(&as_matrix(piece));
            in_place(piece).map_or_else(copy, Ok)?.bitcast(word(dtype))
        }))?;
        with_word!(out.dtype(), W => side_by_side::<W>(&matrices, out.elements_mut()))
    });
    joined.map(Some)
}

/// For short pieces whose bytes follow one another.
fn end_to_end(pieces: &[Raw], dtype: DType, shape: &[usize], axis: usize) -> Option<Result<Raw>> {
    const SHORT_BYTES: usize = 4096;
    let is_ready = |piece: &Raw| {
        piece.dtype() == dtype
            && piece.is_contiguous()
            && piece.size() * dtype.size() <= SHORT_BYTES
    };
    let suits = dtype != DType::Bool && shape[..axis].iter().all(|&len| len == 1);
    (suits && pieces.iter().all(is_ready)).then(|| {
        let mut joined = Raw::host_unfilled(dtype, shape)?;
        let mut out = joined.bytes_mut();
        for piece in pieces.iter().map(Raw::bytes) {
            out.split_off_mut(..piece.len()).expect("the pieces fill it").copy_from_slice(piece);
        }
        Ok(joined)
    })
}

fn side_by_side<W: Element>(matrices: &[Raw], out: &mut [W]) -> Result<()> {
    let column =
        |place: usize| matrices[place].as_slice().filter(|_| matrices[place].shape()[1] == 1);
    if matrices.len() <= 4
        && let Some(columns) = (0..matrices.len()).map(column).collect::<Option<Vec<&[W]>>>()
        && columns.len() > 1
    {
        match columns[..] {
            [a, b] => interleave([a, b], out),
            [a, b, c] => interleave([a, b, c], out),
            _ => interleave([columns[0], columns[1], columns[2], columns[3]], out),
        }
        return Ok(());
    }
    let parts: Vec<Rows<'_, W>> =
        try_collect(matrices.iter().map(|matrix| Ok(matrix.rows().expect("rows are adjacent"))))?;
    // The first column of each part, and then the length of a row.
    let mut starts = try_filled(parts.len() + 1, 0)?;
    (0..parts.len()).for_each(|place| starts[place + 1] = starts[place] + parts[place].width());
    let row_len = starts[parts.len()];
    // Narrow parts go down a block of rows one at a time, which needs no call for each row.
    const LEAST_ROWS: usize = 16;
    if row_len <= 16 * parts.len() && out.len() >= LEAST_ROWS * row_len {
        for_each_block(out, LEAST_ROWS * row_len, &|offset, block| {
            for (&part, &start) in parts.iter().zip(&starts) {
                copy_rows(part, offset / row_len, &mut block[start..], row_len);
            }
        });
        return Ok(());
    }
    for_each_block(out, 1, &|offset, mut block| {
        let (mut row, column) = (offset / row_len, offset % row_len);
        let mut place = starts.partition_point(|&start| start <= column) - 1;
        let mut skipped = column - starts[place];
        while !block.is_empty() {
            let len = block.len().min(parts[place].width() - skipped);
            let run = block.split_off_mut(..len).expect("the run is within the block");
            copy_slice(&parts[place].row(row)[skipped..][..len], run);
            (row, place) = if place + 1 == parts.len() { (row + 1, 0) } else { (row, place + 1) };
            skipped = 0;
        }
    });
    Ok(())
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

/// Copies rows from number `first` on to the start of each row of `out`.
fn copy_rows<W: Copy>(source: Rows<'_, W>, first: usize, out: &mut [W], out_row: usize) {
    // Two copies of a fixed length, which may overlap, cover any width up to twice that.
    #[inline(always)]
    fn ends<W: Copy, const N: usize>((out, source): (&mut [W], &[W])) {
        let width = source.len();
        out[..N].copy_from_slice(&source[..N]);
        out[width - N..width].copy_from_slice(&source[width - N..]);
    }
    if source.width() == 1 {
        let count = out.len().div_ceil(out_row);
        return (0..count).for_each(|row| out[row * out_row] = source.row(first + row)[0]);
    }
    let rows = out.chunks_mut(out_row).zip((first..).map(|row| source.row(row)));
    match source.width() {
        2..=4 => rows.for_each(ends::<W, 2>),
        5..=8 => rows.for_each(ends::<W, 4>),
        9..=16 => rows.for_each(ends::<W, 8>),
        width => rows.for_each(|(out, source)| out[..width].copy_from_slice(source)),
    }
}
