//! Reading and writing where a mask is true.
#![allow(unsafe_code)]

use std::borrow::Cow;
use std::slice;

use super::{pack, unpack, with_size};
use crate::backend::cpu::threads;
use crate::dtype::DType;
use crate::error::Result;
use crate::simd::Isa;
use crate::storage::memory::try_filled;
use crate::storage::{Raw, RawMut};

/// The elements in one task.
const BLOCK: usize = 1 << 15;

/// As `x.contiguous_as(dtype)`, without the cost of a new handle.
#[inline]
fn packed(x: &Raw, dtype: DType) -> Result<Cow<'_, Raw>> {
    let is_ready = x.dtype() == dtype && x.is_contiguous();
    Ok(if is_ready { Cow::Borrowed(x) } else { Cow::Owned(x.copy_as(dtype)?) })
}

/// How often the mask is true; and how often in each block, if it has more than one.
#[inline]
fn count_blocks(mask: &[bool]) -> Result<(usize, Vec<usize>)> {
    if mask.len() <= BLOCK {
        return Ok((pack::count(mask), Vec::new()));
    }
    let mut counts = try_filled(mask.len().div_ceil(BLOCK), 0)?;
    threads::for_each_item(mask.chunks(BLOCK).zip(&mut counts), mask.len(), |_, (block, count)| {
        *count = pack::count(block);
    });
    Ok((counts.iter().sum(), counts))
}

/// Counts each block of a contiguous mask, then has `fill` write that block's part of the result.
/// It gets the place of the block's first element, and must write valid elements.
fn pack_blocks(
    mask: &Raw,
    dtype: DType,
    fill: impl Fn(usize, &[bool], &mut [u8]) + Sync,
) -> Result<Raw> {
    let mask = mask.elements::<bool>();
    let (total, counts) = count_blocks(mask)?;
    let out = Raw::host_unfilled(dtype, &[total])?;
    // SAFETY: the array is new and initialised, and `fill` keeps a bool 0 or 1.
    let mut bytes = unsafe { slice::from_raw_parts_mut(out.as_ptr(), total * dtype.size()) };
    if counts.is_empty() {
        fill(0, mask, bytes);
        return Ok(out);
    }
    let parts = counts.iter().map_while(|count| bytes.split_off_mut(..count * dtype.size()));
    let cost = mask.len().saturating_mul(1 + dtype.size());
    threads::for_each_item(mask.chunks(BLOCK).zip(parts), cost, |place, (block, part)| {
        if !part.is_empty() {
            fill(place * BLOCK, block, part);
        }
    });
    Ok(out)
}

/// The elements where a bool array of the same shape is true, in row-major order.
pub(crate) fn compress(x: &Raw, mask: &Raw) -> Result<Raw> {
    assert_eq!(x.shape(), mask.shape());
    let x = packed(x, x.dtype())?;
    pack_blocks(&*packed(mask, DType::Bool)?, x.dtype(), |first, block, out| {
        with_size!(x.dtype(), N => {
            pack::elements::<N>(block, &x.bytes().as_chunks().0[first..], out.as_chunks_mut().0)
        })
    })
}

/// The row-major places of the elements that are not zero.
pub(crate) fn flat_nonzero(x: &Raw) -> Result<Raw> {
    pack_blocks(&*packed(x, DType::Bool)?, DType::Int64, |first, block, out| {
        pack::places(block, first, out.as_chunks_mut().0)
    })
}

/// The indices of the elements that are not zero, one array for each axis. There must be an axis.
pub(crate) fn nonzero(x: &Raw) -> Result<Vec<Raw>> {
    let mut outer = flat_nonzero(x)?;
    let (count, mut indices) = (outer.size(), Vec::new());
    for &len in x.shape()[1..].iter().rev() {
        let mut inner = Raw::host_unfilled(DType::Int64, &[count])?;
        let blocks = outer.elements_mut().chunks_mut(BLOCK);
        let blocks = blocks.zip(inner.elements_mut().chunks_mut(BLOCK));
        threads::for_each_item(blocks, 32 * count, |_, (outer, inner)| {
            split_places(outer, len, inner);
        });
        indices.push(inner);
    }
    indices.push(outer);
    indices.reverse();
    Ok(indices)
}

/// Replaces row-major places with their rows, and writes their columns.
///
/// It divides in `f64`, which vectorises. Half a step past a place, the quotient is further from
/// any integer than rounding can move it, for places below 2⁴⁸: more than a mask in memory has.
fn split_places(places: &mut [i64], row_len: usize, columns: &mut [i64]) {
    // Beside this number, an integer is the low bits of a float.
    const ANCHOR: f64 = (3u64 << 51) as f64;
    let to_float = |int: i64| f64::from_bits(ANCHOR.to_bits() + int as u64) - ANCHOR;
    let to_int = |anchored: f64| (anchored.to_bits() - ANCHOR.to_bits()) as i64;
    let (row_len, inverse) = (row_len as f64, 1.0 / row_len as f64);
    Isa::current().run(
        #[inline(always)]
        move |_| {
            for (place, column) in places.iter_mut().zip(columns) {
                let flat = to_float(*place);
                let row = (flat + 0.5) * inverse - 0.5 + ANCHOR;
                (*place, *column) = (to_int(row), to_int(flat - (row - ANCHOR) * row_len + ANCHOR));
            }
        },
    );
}

/// Writes one value wherever a bool array of the same shape is true. The target is contiguous.
pub(crate) fn fill_where(target: RawMut<'_>, mask: &Raw, value: &Raw) -> Result<()> {
    assert!(target.is_contiguous() && target.shape() == mask.shape());
    let (mask, value) = (packed(mask, DType::Bool)?, packed(value, target.dtype())?);
    let (mask, value) = (mask.elements::<bool>(), value.bytes());
    let size = target.dtype().size();
    // SAFETY: the elements are adjacent and ours alone, and are replaced only by a valid one.
    let bytes = unsafe { slice::from_raw_parts_mut(target.as_ptr(), mask.len() * size) };
    let blocks = bytes.chunks_mut(BLOCK * size).zip(mask.chunks(BLOCK));
    threads::for_each_item(blocks, mask.len() * (1 + 2 * size), |_, (bytes, mask)| match size {
        1 => unpack::fill::<u8, 1>(mask, value, bytes),
        2 => unpack::fill::<u16, 2>(mask, value, bytes),
        4 => unpack::fill::<u32, 4>(mask, value, bytes),
        8 => unpack::fill::<u64, 8>(mask, value, bytes),
        _ => unpack::fill::<u128, 16>(mask, value, bytes),
    });
    Ok(())
}

/// As [`fill_where`], with the elements of a vector in turn. Does nothing, and says so, unless there
/// is one for each true.
pub(crate) fn place_where(target: RawMut<'_>, mask: &Raw, values: &Raw) -> Result<bool> {
    assert!(target.is_contiguous() && target.shape() == mask.shape());
    let (dtype, mask) = (target.dtype(), packed(mask, DType::Bool)?);
    let (mask, size) = (mask.elements::<bool>(), dtype.size());
    let (total, counts) = count_blocks(mask)?;
    if values.shape() != [total] {
        return Ok(false);
    }
    let values = packed(values, dtype)?;
    let mut values = values.bytes();
    // SAFETY: the elements are adjacent and ours alone, and are replaced only by valid ones.
    let bytes = unsafe { slice::from_raw_parts_mut(target.as_ptr(), mask.len() * size) };
    let place = |mask: &[bool], values: &[u8], out: &mut [u8]| with_size!(dtype, N => unpack::place::<N>(mask, values.as_chunks().0, out.as_chunks_mut().0));
    if counts.is_empty() {
        place(mask, values, bytes);
        return Ok(true);
    }
    let parts = counts.iter().map_while(|count| values.split_off(..count * size));
    let blocks = mask.chunks(BLOCK).zip(parts).zip(bytes.chunks_mut(BLOCK * size));
    threads::for_each_item(blocks, mask.len() + 3 * total * size, |_, ((mask, values), out)| {
        place(mask, values, out);
    });
    Ok(true)
}

#[cfg(test)]
mod tests {
    #[test]
    fn places_split_exactly_at_the_ends_of_rows() {
        for len in [1, 3, 7, 49, 1000, 999_983, (1 << 40) - 1] {
            let last_start = (1i64 << 48) / len * len;
            let places = [0, len - 1, len, last_start - len, last_start - 1];
            let (mut rows, mut columns) = (places, [0; 5]);
            super::split_places(&mut rows, len as usize, &mut columns);
            assert_eq!((rows, columns), (places.map(|p| p / len), places.map(|p| p % len)));
        }
    }
}
