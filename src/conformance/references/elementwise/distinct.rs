//! Finds the distinct elements of a call, so that a slow formula meets each once.

use std::collections::HashMap;
use std::hash::{BuildHasherDefault, Hasher};

use crate::conformance::references::prelude::*;

/// For each position of the broadcast result, which of the distinct elements is there; and the
/// operands of each of those, cast to `dtype`.
pub(super) fn distinct(dtype: DType, operands: &[HostArray]) -> (Vec<u32>, Vec<Vec<Scalar>>) {
    let shape = broadcast_shapes(operands.iter().map(HostArray::shape)).expect("checked before");
    let operands: Vec<HostArray> = operands.iter().map(|x| x.broadcast(&shape)).collect();
    let (mut known, mut elements) = (HashMap::<_, _, BuildHasherDefault<Mixer>>::default(), vec![]);
    let group = |position| {
        let bits = |place: usize| operands.get(place).map_or(0, |x| x.bits_at(position));
        *known.entry((bits(0), bits(1), bits(2))).or_insert_with(|| {
            elements.push(operands.iter().map(|x| x.get(position).cast(dtype)).collect());
            elements.len() as u32 - 1
        })
    };
    ((0..operands[0].size()).map(group).collect(), elements)
}

/// The default hasher would take longer than the rest of a large check.
#[derive(Default)]
struct Mixer(u64);

impl Hasher for Mixer {
    #[inline]
    fn write_u128(&mut self, bits: u128) {
        let halves = bits as u64 ^ ((bits >> 64) as u64).rotate_left(29);
        let product = u128::from(self.0 ^ halves).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        self.0 = product as u64 ^ (product >> 64) as u64;
    }

    fn write(&mut self, bytes: &[u8]) {
        bytes.iter().for_each(|&byte| self.write_u128(byte.into()));
    }

    fn finish(&self) -> u64 {
        self.0
    }
}
