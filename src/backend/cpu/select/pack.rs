//! Packing the items that a mask keeps, 64 at a time.
#![allow(unsafe_code)]

use std::array;

use crate::simd::Isa;

pub(crate) const GROUP: usize = 64;

#[inline(always)]
pub(crate) fn bits_of(group: &[bool; GROUP]) -> u64 {
    cfg_select! {
        target_arch = "x86_64" => {
            use std::arch::x86_64::*;
            let mut bits = 0;
            for (place, part) in group.as_chunks::<16>().0.iter().enumerate() {
                // SAFETY: every x86-64 has SSE2, and the part is 16 bytes.
                let signs = unsafe {
                    _mm_movemask_epi8(_mm_slli_epi16(_mm_loadu_si128(part.as_ptr().cast()), 7))
                };
                bits |= (signs as u64) << (16 * place);
            }
            bits
        }
        _ => {
            // The product gathers the low bit of each byte in its top byte.
            let byte = |part: &[bool; 8]| {
                u64::from_le_bytes(part.map(u8::from)).wrapping_mul(0x0102_0408_1020_4080) >> 56
            };
            group.as_chunks().0.iter().rev().fold(0, |bits, part| bits << 8 | byte(part))
        }
    }
}

/// The bits of a group that is cut short.
#[inline(always)]
pub(super) fn bits_of_rest(rest: &[bool]) -> u64 {
    rest.iter().rev().fold(0, |bits, &keep| bits << 1 | u64::from(keep))
}

/// Takes the lowest bit that is set, and gives its place.
#[inline(always)]
pub(super) fn take_lowest(bits: &mut u64) -> usize {
    let place = bits.trailing_zeros() as usize % GROUP;
    *bits &= bits.wrapping_sub(1);
    place
}

pub(super) fn count(mask: &[bool]) -> usize {
    Isa::current().run(
        #[inline(always)]
        |_| {
            let (groups, rest) = mask.as_chunks();
            let mut count = rest.iter().filter(|&&keep| keep).count();
            for group in groups {
                count += bits_of(group).count_ones() as usize;
            }
            count
        },
    )
}

/// Fills `out`, which has just the room, with the elements where the mask is true.
pub(super) fn elements<const N: usize>(mask: &[bool], elements: &[[u8; N]], out: &mut [[u8; N]]) {
    let groups = elements.as_chunks::<GROUP>().0;
    pack(mask, out, |place| elements[place], |group| &groups[group]);
}

/// Fills `out`, which has just the room, with the places where the mask is true, plus `first`.
pub(super) fn places(mask: &[bool], first: usize, out: &mut [[u8; 8]]) {
    let item = |place: usize| ((first + place) as i64).to_ne_bytes();
    pack(
        mask,
        out,
        item,
        #[inline(always)]
        |group| array::from_fn(|place| item(group * GROUP + place)),
    );
}

#[inline(always)]
fn pack<const N: usize, G: std::borrow::Borrow<[[u8; N]; GROUP]>>(
    mask: &[bool],
    mut out: &mut [[u8; N]],
    item: impl Fn(usize) -> [u8; N],
    items: impl Fn(usize) -> G,
) {
    Isa::current().run(
        #[inline(always)]
        move |isa| {
            let (groups, rest) = mask.as_chunks();
            for (place, group) in groups.iter().enumerate() {
                let mut bits = bits_of(group);
                let count = bits.count_ones() as usize;
                match out.first_chunk_mut() {
                    Some(room) if count == GROUP => *room = *items(place).borrow(),
                    Some(room) if count > 2 && has_vectors(isa, N) => {
                        pack_group(isa, bits, items(place).borrow(), room);
                    }
                    _ => {
                        for slot in &mut out[..count] {
                            *slot = item(place * GROUP + take_lowest(&mut bits));
                        }
                    }
                }
                out = &mut out[count..];
            }
            let (first, mut bits) = (mask.len() - rest.len(), bits_of_rest(rest));
            out.iter_mut().for_each(|slot| *slot = item(first + take_lowest(&mut bits)));
        },
    );
}

#[inline(always)]
fn has_vectors(isa: Isa, size: usize) -> bool {
    use crate::simd::Level::{Avx2, Avx512};
    matches!((isa.level(), size), (Avx512, ..=8) | (Avx2, 4 | 8))
}

/// Puts the items whose bits are set at the start of `out`, and anything after them.
#[inline(always)]
#[cfg_attr(not(target_arch = "x86_64"), expect(unused_variables))]
fn pack_group<const N: usize>(
    isa: Isa,
    bits: u64,
    items: &[[u8; N]; GROUP],
    out: &mut [[u8; N]; GROUP],
) {
    assert!(has_vectors(isa, N));
    #[cfg(target_arch = "x86_64")]
    {
        use std::arch::x86_64::*;

        use crate::backend::cpu::sort::x86::move_set_lanes_first;
        let is_wide = isa.level() == crate::simd::Level::Avx512;
        let lanes = if is_wide { 64 } else { 32 } / N.max(4);
        let mut filled = 0;
        for step in 0..GROUP / lanes {
            let keep = (bits >> (step * lanes)) as u32 & ((1 << lanes) - 1);
            // SAFETY: the level has these instructions. Each step moves `lanes` items from within
            // `items` to a place in `out` that is no further on.
            unsafe {
                let (from, to) = (items.as_ptr().add(step * lanes), out.as_mut_ptr().add(filled));
                match (is_wide, N) {
                    (true, 1) => {
                        let wide = _mm512_cvtepu8_epi32(_mm_loadu_si128(from.cast()));
                        let kept = _mm512_mask_compress_epi32(wide, keep as u16, wide);
                        _mm_storeu_si128(to.cast(), _mm512_cvtepi32_epi8(kept));
                    }
                    (true, 2) => {
                        let wide = _mm512_cvtepu16_epi32(_mm256_loadu_si256(from.cast()));
                        let kept = _mm512_mask_compress_epi32(wide, keep as u16, wide);
                        _mm256_storeu_si256(to.cast(), _mm512_cvtepi32_epi16(kept));
                    }
                    (true, 4) => {
                        let all = _mm512_loadu_si512(from.cast());
                        let kept = _mm512_mask_compress_epi32(all, keep as u16, all);
                        _mm512_storeu_si512(to.cast(), kept);
                    }
                    (true, _) => {
                        let all = _mm512_loadu_si512(from.cast());
                        let kept = _mm512_mask_compress_epi64(all, keep as u8, all);
                        _mm512_storeu_si512(to.cast(), kept);
                    }
                    (false, _) => {
                        let all = _mm256_loadu_si256(from.cast());
                        _mm256_storeu_si256(to.cast(), move_set_lanes_first(all, N, keep as u8));
                    }
                }
            }
            filled += keep.count_ones() as usize;
        }
    }
}
