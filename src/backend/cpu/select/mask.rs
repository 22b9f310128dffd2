//! Reading and writing where a mask is true.
#![allow(unsafe_code)]

use std::slice;

use super::{pack, with_size};
use crate::backend::cpu::threads;
use crate::dtype::DType;
use crate::error::Result;
use crate::simd::Isa;
use crate::storage::memory::try_filled;
use crate::storage::{Raw, RawMut};

/// The elements in one task.
const BLOCK: usize = 1 << 15;

/// Counts each block of a contiguous mask, then has `fill` write that block's part of the result.
/// It gets the place of the block's first element, and must write valid elements.
fn pack_blocks(
    mask: &Raw,
    dtype: DType,
    fill: impl Fn(usize, &[bool], &mut [u8]) + Sync,
) -> Result<Raw> {
    let mask = mask.elements::<bool>();
    let mut counts = try_filled(mask.len().div_ceil(BLOCK), 0)?;
    threads::for_each_item(mask.chunks(BLOCK).zip(&mut counts), mask.len(), |_, (block, count)| {
        *count = pack::count(block);
    });
    let out = Raw::host_unfilled(dtype, &[counts.iter().sum()])?;
    // SAFETY: the array is new and initialised, and `fill` keeps a bool 0 or 1.
    let mut bytes = unsafe { slice::from_raw_parts_mut(out.as_ptr(), out.size() * dtype.size()) };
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
    let x = x.contiguous()?;
    pack_blocks(&mask.contiguous()?, x.dtype(), |first, block, out| {
        with_size!(x.dtype(), N => {
            pack::elements::<N>(block, &x.bytes().as_chunks().0[first..], out.as_chunks_mut().0)
        })
    })
}

/// The row-major places of the elements that are not zero.
pub(crate) fn flat_nonzero(x: &Raw) -> Result<Raw> {
    pack_blocks(&x.contiguous_as(DType::Bool)?, DType::Int64, |first, block, out| {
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
    let (mask, value) = (mask.contiguous()?, value.contiguous_as(target.dtype())?);
    let (mask, value) = (mask.elements::<bool>(), value.bytes());
    let size = target.dtype().size();
    // SAFETY: the elements are adjacent and ours alone, and are replaced only by a valid one.
    let bytes = unsafe { slice::from_raw_parts_mut(target.as_ptr(), mask.len() * size) };
    let blocks = bytes.chunks_mut(BLOCK * size).zip(mask.chunks(BLOCK));
    threads::for_each_item(blocks, mask.len() * (1 + 2 * size), |_, (bytes, mask)| match size {
        1 => blend::<u8, 1>(bytes, mask, value),
        2 => blend::<u16, 2>(bytes, mask, value),
        4 => blend::<u32, 4>(bytes, mask, value),
        8 => blend::<u64, 8>(bytes, mask, value),
        _ => blend::<u128, 16>(bytes, mask, value),
    });
    Ok(())
}

/// Goes through the integer `W`, of `N` bytes, because a choice between integers vectorises.
fn blend<W: bytemuck::Pod, const N: usize>(bytes: &mut [u8], mask: &[bool], value: &[u8]) {
    let value: W = bytemuck::pod_read_unaligned(value);
    Isa::current().run(
        #[inline(always)]
        move |_| {
            for (element, &replace) in bytes.as_chunks_mut::<N>().0.iter_mut().zip(mask) {
                let old: W = bytemuck::pod_read_unaligned(element);
                let new = std::hint::select_unpredictable(replace, value, old);
                element.copy_from_slice(bytemuck::bytes_of(&new));
            }
        },
    );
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
