//! Products of stacks of matrices.
//!
//! Vectors and small matrices are sums of their own. Larger floating matrices go to cuBLAS, and
//! larger integer ones are multiplied in tiles.

mod blas;
mod dots;
mod tiles;

pub(super) use blas::Blas;

use super::launch::{Header, header, type_name};
use super::memory;
use crate::backend::products::{PIECE, is_cut, simplified, whole_pieces};
use crate::dtype::{Class, DType};
use crate::error::Result;
use crate::program::Program;
use crate::program::reduction::{Fold, Reduction};
use crate::storage::matrices::{batch_of, last_two, stacked};
use crate::storage::{Raw, layout};

const TERMS: Header = header!("terms.cuh");

/// A matrix with no more results than this would leave most of a tile idle.
const SMALL_MATRIX: usize = 64;

/// The product of `(..., m, k)` and `(..., k, n)` in the numeric `dtype`, with batches broadcast.
pub(crate) fn product(a: &Raw, b: &Raw, dtype: DType) -> Result<Raw> {
    let ([m, k], [_, n]) = (last_two(a.shape()), last_two(b.shape()));
    let batch = layout::broadcast_shapes([batch_of(a), batch_of(b)].into_iter())?;
    let shape = stacked(&batch, &[m, n]);
    if layout::checked_size(&shape, dtype)? == 0 || k == 0 {
        return memory::filled(a.device(), dtype, &shape, 0);
    }
    let working = if dtype.is_half() && a.dtype() != b.dtype() { DType::Float32 } else { dtype };
    let prepare = |x: &Raw, each| {
        let cast = if x.dtype() == working { x.clone() } else { x.copy_with_repeats(working)? };
        cast.broadcast_to(&stacked(&batch, each))
    };
    let (a, b) = simplified(prepare(a, &[m, k])?, prepare(b, &[k, n])?, true)?;
    multiply(a, b)?.cast(dtype)?.reshaped(&shape)
}

/// Both stacks have the same batch and dtype, and neither is empty.
fn multiply(a: Raw, b: Raw) -> Result<Raw> {
    let ([m, k], [_, n]) = (last_two(a.shape()), last_two(b.shape()));
    let shape = stacked(batch_of(&a), &[m, n]);
    let is_floating = Class::Floating.contains(a.dtype());
    let is_beyond_blas = is_floating && m.max(k).max(n) > blas::LONGEST_SIDE;
    if m == 1 || n == 1 || m * n <= SMALL_MATRIX || is_beyond_blas {
        return dots::multiply(&a, &b, &shape);
    }
    let into = if is_floating { blas::multiply } else { tiles::multiply };
    if !is_cut(m, k, n) {
        let mut out = memory::allocate(a.device(), a.dtype(), &shape)?;
        into(&a, &b, out.make_mut()?)?;
        return Ok(out);
    }
    let (a_axis, b_axis, whole) = (a.ndim() - 1, b.ndim() - 2, k / PIECE);
    let dtype = a.dtype();
    let wide = if dtype.is_half() { DType::Float32 } else { dtype };
    let mut pieces = memory::allocate(a.device(), wide, &stacked(&[k.div_ceil(PIECE)], &shape))?;
    let of_whole = pieces.make_mut()?.part(|all| Ok(all.narrowed(0, 0..whole)))?;
    into(&whole_pieces(&a, a_axis)?, &whole_pieces(&b, b_axis)?, of_whole)?;
    if whole * PIECE < k {
        let (rest, of_rest) =
            (whole * PIECE..k, pieces.make_mut()?.part(|all| Ok(all.indexed(0, whole)))?);
        into(&a.narrowed(a_axis, rest.clone()), &b.narrowed(b_axis, rest), of_rest)?;
    }
    add_pieces(&pieces, dtype)
}

/// The sum along the first axis.
fn add_pieces(pieces: &Raw, result: DType) -> Result<Raw> {
    let (terms, shape) = (Program::reading(pieces, pieces.dtype())?, pieces.shape());
    let fold = Fold::Sum { divisor: 1.0 };
    Ok(crate::backend::reduce(Reduction { terms, shape, axes: &[0], fold, result })?.indexed(0, 0))
}

/// The C++ type that an element is multiplied as. Only unsigned integers may wrap.
fn ring_name(dtype: DType) -> &'static str {
    type_name(match dtype {
        DType::Int8 => DType::UInt8,
        DType::Int16 => DType::UInt16,
        DType::Int32 => DType::UInt32,
        DType::Int64 => DType::UInt64,
        other => other,
    })
}
