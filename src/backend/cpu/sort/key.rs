//! The bits of real numbers as signed integers in the same order.

use std::sync::Mutex;

use num_traits::{AsPrimitive, PrimInt, WrappingAdd, WrappingSub};

use super::BLOCK;
use crate::backend::cpu::threads;
use crate::dtype::{DType, Element, with_element};
use crate::error::Result;
use crate::simd::Isa;
use crate::storage::Raw;

/// A signed integer.
pub(super) trait Key:
    Element + PrimInt + WrappingAdd + WrappingSub + AsPrimitive<i64>
{
    const BITS: usize = 8 * size_of::<Self>();

    fn truncate(wide: i64) -> Self;

    /// How far above `low` this is, if it is not below; otherwise further than any key above.
    #[inline(always)]
    fn above(self, low: Self) -> u64 {
        self.wrapping_sub(&low).as_() as u64 & (u64::MAX >> (64 - Self::BITS))
    }
}

macro_rules! keys {
    ($($type:ty),*) => {$(
        impl Key for $type {
            #[inline(always)]
            fn truncate(wide: i64) -> Self {
                wide as $type
            }
        }
    )*};
}
keys!(i8, i16, i32, i64);

/// Evaluates an expression with `$K` standing for the key type of a dtype that is not complex.
macro_rules! with_key {
    ($dtype:expr, $K:ident => $body:expr) => {
        $crate::dtype::with_element!($dtype.signed_of_same_size(), [Int8 Int16 Int32 Int64], $K => $body)
    };
}
pub(super) use with_key;

/// The bits of the elements, as a contiguous array of their key type.
pub(super) fn bits_of(x: &Raw) -> Result<Raw> {
    x.contiguous()?.bitcast(x.dtype().signed_of_same_size())
}

/// The order of one dtype. Each step is there for every dtype, and does nothing where it is 0.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Order<K> {
    /// The bits of a float other than its sign.
    magnitude: K,
    infinity: K,
    negative_zero: K,
    /// Subtracting this moves the least value to the least key. What was below it wraps round to
    /// the top: the negative NaNs, or the upper half of an unsigned type.
    shift: K,
    /// All ones for a descending order.
    reversal: K,
}

impl<K: Key> Order<K> {
    pub(super) fn new(dtype: DType, descending: bool) -> Self {
        let reversal = K::truncate(-i64::from(descending));
        let plain = Order { reversal, ..Order::default() };
        match dtype {
            DType::Float16 | DType::BFloat16 | DType::Float32 | DType::Float64 => {
                let digits = with_element!(dtype, [Float16 BFloat16 Float32 Float64], T => T::MANTISSA_DIGITS);
                let fraction = K::truncate((1 << (digits - 1)) - 1);
                Order {
                    magnitude: K::max_value(),
                    infinity: K::max_value() ^ fraction,
                    negative_zero: K::min_value(),
                    shift: fraction,
                    reversal,
                }
            }
            _ if dtype.is_signed_integer() => plain,
            _ => Order { shift: K::min_value(), ..plain },
        }
    }

    /// A key from which `decode` gets the bits back, so -0 is below 0 and NaNs differ.
    #[inline(always)]
    pub(super) fn encode(self, bits: K) -> K {
        self.mirror_negative(bits).wrapping_sub(&self.shift) ^ self.reversal
    }

    #[inline(always)]
    pub(super) fn decode(self, key: K) -> K {
        self.mirror_negative((key ^ self.reversal).wrapping_add(&self.shift))
    }

    #[inline(always)]
    fn mirror_negative(self, bits: K) -> K {
        bits ^ (bits >> (K::BITS - 1) & self.magnitude)
    }

    /// A key that is the same for both zeros, and for all NaNs.
    #[inline(always)]
    pub(super) fn rank(self, bits: K) -> K {
        let bits = if bits == self.negative_zero { K::zero() } else { bits };
        self.encode(if self.is_nan(bits) { self.magnitude } else { bits })
    }

    #[inline(always)]
    pub(super) fn is_nan(self, bits: K) -> bool {
        bits & self.magnitude > self.infinity
    }

    /// The bits of 0 and of -0.
    pub(super) fn zeros(self) -> [K; 2] {
        [K::zero(), self.negative_zero]
    }

    pub(super) fn reversed(self) -> Self {
        Order { reversal: !self.reversal, ..self }
    }

    /// Whether `encode` may separate this from a value that ties with it.
    #[inline(always)]
    pub(super) fn has_twin(self, bits: K) -> bool {
        self.is_nan(bits) | ((bits == self.negative_zero) & (bits != K::zero()))
    }

    /// The least and the greatest rank.
    pub(super) fn bounds(self, bits: &[K]) -> (K, K) {
        let widest = |a: (K, K), b: (K, K)| (a.0.min(b.0), a.1.max(b.1));
        let none = (K::max_value(), K::min_value());
        let bounds = Mutex::new(none);
        threads::for_each_item(bits.chunks(4 * BLOCK), size_of_val(bits), |_, block| {
            let own = Isa::current().run(
                #[inline(always)]
                move |_| {
                    let mut own = none;
                    for &bits in block {
                        own = widest(own, (self.rank(bits), self.rank(bits)));
                    }
                    own
                },
            );
            let mut bounds = bounds.lock().expect("no task panics");
            *bounds = widest(*bounds, own);
        });
        bounds.into_inner().expect("no task panics")
    }
}

/// Writes `convert` of each item, with SIMD and threads.
#[inline(always)]
pub(super) fn map_into<A: Copy + Sync, B: Send>(
    from: &[A],
    to: &mut [B],
    convert: impl Fn(A) -> B + Copy + Sync,
) {
    let cost = size_of_val(from) + size_of_val(to);
    threads::for_each_item(from.chunks(BLOCK).zip(to.chunks_mut(BLOCK)), cost, |_, (from, to)| {
        Isa::current().run(
            #[inline(always)]
            move |_| {
                for (&from, to) in from.iter().zip(to) {
                    *to = convert(from);
                }
            },
        );
    });
}

/// Like [`map_into`], in place.
#[inline(always)]
pub(super) fn update<K: Key>(keys: &mut [K], convert: impl Fn(K) -> K + Copy + Sync) {
    let cost = 2 * size_of_val(keys);
    threads::for_each_item(keys.chunks_mut(BLOCK), cost, |_, keys| {
        Isa::current().run(
            #[inline(always)]
            move |_| {
                for key in keys {
                    *key = convert(*key);
                }
            },
        );
    });
}
