//! Vectors of 32- and 64-bit keys on AVX2 and AVX-512.
#![allow(unsafe_code)]

use std::arch::x86_64::*;
use std::marker::PhantomData;

use super::key::Key;
use super::quick::Quicksort;
use super::{network, partition};
use crate::simd::{Isa, Level};

/// A register of keys.
///
/// # Safety
/// Every method needs the processor to have the type's instructions, and its pointers to reach
/// as many keys as it says.
pub(super) trait Vector: Copy {
    type Key: Key;
    const LANES: usize = size_of::<Self>() / size_of::<Self::Key>();

    /// Runs `work`, which is marked `#[inline(always)]`, with the instructions enabled.
    unsafe fn enabled<R>(work: impl FnOnce() -> R) -> R;
    unsafe fn splat(key: Self::Key) -> Self;
    /// Reads `count` keys, at most all the lanes, and fills the rest with the greatest key.
    unsafe fn load_first(from: *const Self::Key, count: usize) -> Self;
    unsafe fn store_first(self, to: *mut Self::Key, count: usize);
    unsafe fn min_max(self, other: Self) -> (Self, Self);
    /// Lane `i` gets lane `i ^ bits`.
    unsafe fn swap_lanes(self, bits: usize) -> Self;
    /// Lane `i` comes from `other` if `i & bit` is set.
    unsafe fn blend(self, other: Self, bit: usize) -> Self;
    /// The lanes of both, alternating.
    unsafe fn zip(self, other: Self) -> (Self, Self);
    /// Of the lanes from `first` on, writes those below the pivot from `low` up and the others
    /// just below `high`, and counts the former. It may overwrite a whole vector at each, so the
    /// two must coincide or not overlap.
    unsafe fn split(
        self,
        pivot: Self,
        first: usize,
        low: *mut Self::Key,
        high: *mut Self::Key,
    ) -> usize;
}

/// For each mask of `8 / words` lanes, the 32-bit words of its set lanes and then of the others.
const fn set_lanes_first<const MASKS: usize>(words: usize) -> [[u8; 8]; MASKS] {
    let mut table = [[0; 8]; MASKS];
    let mut mask = 0;
    while mask < MASKS {
        let (mut low, mut high, mut word) = (0, mask.count_ones() as usize * words, 0);
        while word < 8 {
            let place = if mask >> (word / words) & 1 == 1 { &mut low } else { &mut high };
            table[mask][*place] = word as u8;
            *place += 1;
            word += 1;
        }
        mask += 1;
    }
    table
}

static EIGHT_LANES: [[u8; 8]; 256] = set_lanes_first(1);
static FOUR_LANES: [[u8; 8]; 16] = set_lanes_first(2);

/// # Safety
/// The processor must have AVX2.
#[inline(always)]
unsafe fn permute_words(words: __m256i, order: &[u8; 8]) -> __m256i {
    // SAFETY: the caller's promise; the load is of eight bytes.
    unsafe {
        let order = _mm256_cvtepu8_epi32(_mm_loadl_epi64(order.as_ptr().cast()));
        _mm256_permutevar8x32_epi32(words, order)
    }
}

/// The `size`-byte lanes whose bits are set, and then the others, each in order.
///
/// # Safety
/// The processor must have AVX2.
#[inline(always)]
pub(in crate::backend::cpu) unsafe fn move_set_lanes_first(
    all: __m256i,
    size: usize,
    bits: u8,
) -> __m256i {
    let bits = usize::from(bits);
    // SAFETY: the caller's promise.
    unsafe {
        permute_words(all, if size == 4 { &EIGHT_LANES[bits] } else { &FOUR_LANES[bits & 15] })
    }
}

/// Chooses between the code for 32-bit keys and the code for 64-bit keys.
macro_rules! by_width {
    ($narrow:expr, $wide:expr) => {
        // SAFETY: the caller of a `Vector` method promises the instructions and the memory.
        unsafe { if K::BITS == 32 { $narrow } else { $wide } }
    };
}

#[derive(Clone, Copy)]
#[repr(transparent)]
struct Avx512<K>(__m512i, PhantomData<K>);

impl<K: Key> Avx512<K> {
    #[inline(always)]
    fn new(keys: __m512i) -> Self {
        Avx512(keys, PhantomData)
    }

    /// Lane `i` holds `value(i)`, which is not negative.
    #[inline(always)]
    fn constant(value: impl Fn(i64) -> i64) -> __m512i {
        let word = |i| if K::BITS == 32 { value(2 * i) | value(2 * i + 1) << 32 } else { value(i) };
        let words = [word(0), word(1), word(2), word(3), word(4), word(5), word(6), word(7)];
        // SAFETY: both are 64 bytes of plain data.
        unsafe { std::mem::transmute::<[i64; 8], __m512i>(words) }
    }
}

/// A mask of the first `count` lanes, of at most 16.
#[inline(always)]
fn first_lanes(count: usize) -> u16 {
    ((1u32 << count) - 1) as u16
}

impl<K: Key> Vector for Avx512<K> {
    type Key = K;

    #[inline]
    #[target_feature(enable = "avx512f,avx512bw,avx512dq,avx512vl,bmi1,bmi2,popcnt")]
    unsafe fn enabled<R>(work: impl FnOnce() -> R) -> R {
        work()
    }

    #[inline(always)]
    unsafe fn splat(key: K) -> Self {
        Self::new(by_width!(_mm512_set1_epi32(key.as_() as i32), _mm512_set1_epi64(key.as_())))
    }

    #[inline(always)]
    unsafe fn load_first(from: *const K, count: usize) -> Self {
        let lanes = first_lanes(count);
        Self::new(by_width!(
            _mm512_mask_loadu_epi32(_mm512_set1_epi32(i32::MAX), lanes, from.cast()),
            _mm512_mask_loadu_epi64(_mm512_set1_epi64(i64::MAX), lanes as u8, from.cast())
        ))
    }

    #[inline(always)]
    unsafe fn store_first(self, to: *mut K, count: usize) {
        let lanes = first_lanes(count);
        by_width!(
            _mm512_mask_storeu_epi32(to.cast(), lanes, self.0),
            _mm512_mask_storeu_epi64(to.cast(), lanes as u8, self.0)
        );
    }

    #[inline(always)]
    unsafe fn min_max(self, other: Self) -> (Self, Self) {
        let (a, b) = (self.0, other.0);
        let (low, high) = by_width!(
            (_mm512_min_epi32(a, b), _mm512_max_epi32(a, b)),
            (_mm512_min_epi64(a, b), _mm512_max_epi64(a, b))
        );
        (Self::new(low), Self::new(high))
    }

    #[inline(always)]
    unsafe fn swap_lanes(self, bits: usize) -> Self {
        let order = Self::constant(|lane| lane ^ bits as i64);
        Self::new(by_width!(
            _mm512_permutexvar_epi32(order, self.0),
            _mm512_permutexvar_epi64(order, self.0)
        ))
    }

    #[inline(always)]
    unsafe fn blend(self, other: Self, bit: usize) -> Self {
        let lanes = !(u16::MAX / ((1 << bit) + 1));
        Self::new(by_width!(
            _mm512_mask_blend_epi32(lanes, self.0, other.0),
            _mm512_mask_blend_epi64(lanes as u8, self.0, other.0)
        ))
    }

    #[inline(always)]
    unsafe fn zip(self, other: Self) -> (Self, Self) {
        let (a, b, lanes) = (self.0, other.0, Self::LANES as i64);
        let low = Self::constant(|lane| lane / 2 + lane % 2 * lanes);
        let high = Self::constant(|lane| lane / 2 + lane % 2 * lanes + lanes / 2);
        let (low, high) = by_width!(
            (_mm512_permutex2var_epi32(a, low, b), _mm512_permutex2var_epi32(a, high, b)),
            (_mm512_permutex2var_epi64(a, low, b), _mm512_permutex2var_epi64(a, high, b))
        );
        (Self::new(low), Self::new(high))
    }

    // Compressing straight to memory is microcoded, and very slow, on some processors.
    #[inline(always)]
    unsafe fn split(self, pivot: Self, first: usize, low: *mut K, high: *mut K) -> usize {
        let (keys, wanted) = (self.0, !first_lanes(first));
        by_width!(
            {
                let below = _mm512_mask_cmplt_epi32_mask(wanted, keys, pivot.0);
                let others = _mm512_mask_compress_epi32(keys, wanted & !below, keys);
                let at_the_top = Self::new(others).swap_lanes(15).0;
                let keys = _mm512_mask_compress_epi32(at_the_top, below, keys);
                _mm512_storeu_si512(low.cast(), keys);
                _mm512_storeu_si512(high.sub(16).cast(), keys);
                below.count_ones() as usize
            },
            {
                let below = _mm512_mask_cmplt_epi64_mask(wanted as u8, keys, pivot.0);
                let order = _mm_loadl_epi64(EIGHT_LANES[usize::from(below)].as_ptr().cast());
                let keys = _mm512_permutexvar_epi64(_mm512_cvtepu8_epi64(order), keys);
                _mm512_storeu_si512(low.cast(), keys);
                _mm512_storeu_si512(high.sub(8).cast(), keys);
                below.count_ones() as usize
            }
        )
    }
}

#[derive(Clone, Copy)]
#[repr(transparent)]
struct Avx2<K>(__m256i, PhantomData<K>);

impl<K: Key> Avx2<K> {
    /// The 32-bit words in a key.
    const WORDS: usize = K::BITS / 32;

    #[inline(always)]
    fn new(keys: __m256i) -> Self {
        Avx2(keys, PhantomData)
    }

    /// The 32-bit word `i` holds `value(i)`.
    #[inline(always)]
    fn words(value: impl Fn(usize) -> i32) -> __m256i {
        let words =
            [value(0), value(1), value(2), value(3), value(4), value(5), value(6), value(7)];
        // SAFETY: both are 32 bytes of plain data.
        unsafe { std::mem::transmute::<[i32; 8], __m256i>(words) }
    }

    /// # Safety
    /// The processor must have AVX2.
    #[inline(always)]
    unsafe fn first_lanes(count: usize) -> __m256i {
        let places = Self::words(|word| (word / Self::WORDS) as i32);
        // SAFETY: the caller's promise.
        unsafe { _mm256_cmpgt_epi32(_mm256_set1_epi32(count as i32), places) }
    }
}

impl<K: Key> Vector for Avx2<K> {
    type Key = K;

    #[inline]
    #[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
    unsafe fn enabled<R>(work: impl FnOnce() -> R) -> R {
        work()
    }

    #[inline(always)]
    unsafe fn splat(key: K) -> Self {
        Self::new(by_width!(_mm256_set1_epi32(key.as_() as i32), _mm256_set1_epi64x(key.as_())))
    }

    #[inline(always)]
    unsafe fn load_first(from: *const K, count: usize) -> Self {
        // SAFETY: the caller's promise.
        Self::new(unsafe {
            let lanes = Self::first_lanes(count);
            let keys = _mm256_maskload_epi32(from.cast(), lanes);
            _mm256_or_si256(keys, _mm256_andnot_si256(lanes, Self::splat(K::max_value()).0))
        })
    }

    #[inline(always)]
    unsafe fn store_first(self, to: *mut K, count: usize) {
        // SAFETY: the caller's promise.
        unsafe { _mm256_maskstore_epi32(to.cast(), Self::first_lanes(count), self.0) }
    }

    #[inline(always)]
    unsafe fn min_max(self, other: Self) -> (Self, Self) {
        let (a, b) = (self.0, other.0);
        let (low, high) = by_width!((_mm256_min_epi32(a, b), _mm256_max_epi32(a, b)), {
            let change = _mm256_and_si256(_mm256_cmpgt_epi64(a, b), _mm256_xor_si256(a, b));
            (_mm256_xor_si256(a, change), _mm256_xor_si256(b, change))
        });
        (Self::new(low), Self::new(high))
    }

    #[inline(always)]
    unsafe fn swap_lanes(self, bits: usize) -> Self {
        let order = Self::words(|word| (word ^ (bits * Self::WORDS)) as i32);
        // SAFETY: the caller's promise.
        Self::new(unsafe { _mm256_permutevar8x32_epi32(self.0, order) })
    }

    #[inline(always)]
    unsafe fn blend(self, other: Self, bit: usize) -> Self {
        // SAFETY: the caller's promise.
        Self::new(unsafe {
            match bit * Self::WORDS {
                1 => _mm256_blend_epi32(self.0, other.0, 0b1010_1010),
                2 => _mm256_blend_epi32(self.0, other.0, 0b1100_1100),
                _ => _mm256_blend_epi32(self.0, other.0, 0b1111_0000),
            }
        })
    }

    #[inline(always)]
    unsafe fn zip(self, other: Self) -> (Self, Self) {
        let (a, b) = (self.0, other.0);
        let (low, high) = by_width!(
            (_mm256_unpacklo_epi32(a, b), _mm256_unpackhi_epi32(a, b)),
            (_mm256_unpacklo_epi64(a, b), _mm256_unpackhi_epi64(a, b))
        );
        // SAFETY: the caller's promise.
        unsafe {
            let first = Self::new(_mm256_permute2x128_si256(low, high, 0x20));
            (first, Self::new(_mm256_permute2x128_si256(low, high, 0x31)))
        }
    }

    #[inline(always)]
    unsafe fn split(self, pivot: Self, first: usize, low: *mut K, high: *mut K) -> usize {
        let below = by_width!(
            _mm256_movemask_ps(_mm256_castsi256_ps(_mm256_cmpgt_epi32(pivot.0, self.0))),
            _mm256_movemask_pd(_mm256_castsi256_pd(_mm256_cmpgt_epi64(pivot.0, self.0)))
        ) & -1 << first;
        // SAFETY: the caller's promise.
        unsafe {
            let keys = move_set_lanes_first(self.0, size_of::<K>(), below as u8);
            _mm256_storeu_si256(low.cast(), keys);
            _mm256_storeu_si256(high.sub(Self::LANES).cast(), keys);
        }
        below.count_ones() as usize
    }
}

/// The kernels for the current level, if it has any. The keys have 32 or 64 bits.
pub(super) fn kernels<K: Key>() -> Option<Quicksort<K>> {
    assert!(K::BITS >= 32);
    // SAFETY: the level was detected.
    unsafe {
        match Isa::current().level() {
            Level::Avx512 => Some(kernels_on::<Avx512<K>>()),
            Level::Avx2 => Some(kernels_on::<Avx2<K>>()),
            _ => None,
        }
    }
}

/// # Safety
/// The processor must have the vector's instructions.
unsafe fn kernels_on<V: Vector>() -> Quicksort<V::Key> {
    // SAFETY: the caller's promise.
    unsafe {
        Quicksort {
            small: network::MOST_ROWS * V::LANES,
            sort_small: |keys| {
                V::enabled(
                    #[inline(always)]
                    move || network::sort::<V>(keys),
                )
            },
            partition: |keys, pivot| {
                V::enabled(
                    #[inline(always)]
                    move || partition::partition::<V>(keys, pivot),
                )
            },
        }
    }
}
