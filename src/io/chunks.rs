//! What the formats with chunks share.

use crate::dtype::DType;
use crate::error::{Result, Tuple, bail};
use crate::storage::{Dims, layout};
use crate::stream::grid::Grid;

/// The largest chunk that is decoded.
pub(super) const MOST_CHUNK_BYTES: usize = 1 << 30;

/// A shape from a file, if an array may have it.
pub(super) fn checked_shape(lengths: &[u64], dtype: DType) -> Result<Dims> {
    let Ok(shape) = lengths.iter().map(|&len| usize::try_from(len)).collect::<Result<Dims, _>>()
    else {
        bail!(Shape, "the size of shape {} overflows", Tuple(lengths));
    };
    layout::checked_size(&shape, dtype)?;
    Ok(shape)
}

/// The shape of a chunk, which is never empty.
pub(super) fn checked_chunk(lengths: &[u64], dtype: DType) -> Result<Dims> {
    if lengths.contains(&0) {
        bail!(Format, "chunks of shape {} are empty", Tuple(lengths));
    }
    checked_shape(lengths, dtype)
}

/// Slabs of whole chunks, as many as fit in `elements`.
pub(super) fn grid(shape: &[u64], chunk: &[u64], dtype: DType, elements: usize) -> Result<Grid> {
    let (shape, chunk) = (checked_shape(shape, dtype)?, checked_chunk(chunk, dtype)?);
    if chunk.len() != shape.len() {
        bail!(Format, "chunks of shape {} do not fit shape {}", Tuple(&chunk), Tuple(&shape));
    }
    let bytes = chunk.iter().product::<usize>() * dtype.size();
    if bytes > MOST_CHUNK_BYTES {
        bail!(Format, "a chunk of {bytes} bytes is over the limit of {MOST_CHUNK_BYTES}");
    }
    Ok(Grid::of_chunks(&shape, &chunk, (0..shape.len()).collect(), elements))
}
