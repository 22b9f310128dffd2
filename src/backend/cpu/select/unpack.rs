//! Writing the elements that a mask picks, 64 at a time.

use std::hint::select_unpredictable;

use super::pack::{GROUP, bits_of, bits_of_rest, take_lowest};
use crate::simd::Isa;

/// Writes the `values`, of which there are just enough, in turn where the mask is true.
pub(super) fn place<const N: usize>(mask: &[bool], mut values: &[[u8; N]], out: &mut [[u8; N]]) {
    Isa::current().run(
        #[inline(always)]
        move |_| {
            let ((groups, rest), (outs, last)) = (mask.as_chunks(), out.as_chunks_mut::<GROUP>());
            for (group, out) in groups.iter().zip(outs) {
                let mut bits = bits_of(group);
                let own =
                    values.split_off(..bits.count_ones() as usize).expect("they were counted");
                match own.first_chunk() {
                    Some(all) => *out = *all,
                    None => own.iter().for_each(|&value| out[take_lowest(&mut bits)] = value),
                }
            }
            let mut bits = bits_of_rest(rest);
            values.iter().for_each(|&value| last[take_lowest(&mut bits)] = value);
        },
    );
}

/// Goes through the integer `W`, of `N` bytes, because a choice between integers vectorises.
pub(super) fn fill<W: bytemuck::Pod, const N: usize>(mask: &[bool], value: &[u8], out: &mut [u8]) {
    let bytes: [u8; N] = value.try_into().expect("the value is one element");
    Isa::current().run(
        #[inline(always)]
        move |_| {
            let (groups, rest) = mask.as_chunks();
            let (outs, last) = out.as_chunks_mut::<N>().0.as_chunks_mut::<GROUP>();
            let one_by_one = |mut bits: u64, out: &mut [[u8; N]]| {
                while bits != 0 {
                    out[take_lowest(&mut bits)] = bytes;
                }
            };
            for (group, out) in groups.iter().zip(outs) {
                let bits = bits_of(group);
                if bits == u64::MAX {
                    *out = [bytes; GROUP];
                } else if N > 8 || bits.count_ones() <= 2 {
                    one_by_one(bits, out);
                } else {
                    let value: W = bytemuck::pod_read_unaligned(&bytes);
                    for (element, &replace) in out.iter_mut().zip(group) {
                        let old: W = bytemuck::pod_read_unaligned(element);
                        let new = select_unpredictable(replace, value, old);
                        element.copy_from_slice(bytemuck::bytes_of(&new));
                    }
                }
            }
            one_by_one(bits_of_rest(rest), last);
        },
    );
}
