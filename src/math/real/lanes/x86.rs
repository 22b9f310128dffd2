//! AVX2 and AVX-512 registers.
//!
//! Their operations are safe functions because only [`super::dispatch`] names these types, and
//! only with proof that the processor has the level.
#![allow(unsafe_code)]

use std::arch::x86_64::*;
use std::mem::{MaybeUninit, transmute as cast};

use super::{Lanes, Table};
use crate::simd::{run_avx2, run_avx512};

/// Defines operations as expressions of intrinsics.
macro_rules! operations {
    ($(fn $name:ident($($parameters:tt)*) -> $result:ty = $value:expr;)*) => {$(
        #[inline(always)]
        #[allow(unused_unsafe, clippy::missing_transmute_annotations)]
        fn $name($($parameters)*) -> $result {
            // SAFETY: the level is present (see the module's comment), no pointer is involved,
            // and casts are between types for which every bit pattern is valid.
            unsafe { $value }
        }
    )*};
}

/// Defines a register from the intrinsics that differ only in name, and its other operations.
macro_rules! register {
    (
        $name:ident($raw:ty) = [$element:ty; $lanes:literal], mask $mask:ty, run $run:ident;
        splat $splat:ident, sqrt $sqrt:ident, mul_add $mul_add:ident, compare $compare:ident;
        floats { $($float:ident $on_floats:ident),* }
        integers { $($integer:ident $on_integers:ident),* }
        shifts { $($shift:ident $by_count:ident),* }
        $($others:tt)*
    ) => {
        #[derive(Clone, Copy)]
        pub(crate) struct $name($raw);

        impl Lanes for $name {
            type Element = $element;
            type Mask = $mask;
            const LANES: usize = $lanes;
            const FUSED: bool = true;

            #[inline(always)]
            fn load(from: &[$element]) -> Self {
                // SAFETY: the slice is as long as a register.
                Self(unsafe { from[..$lanes].as_ptr().cast::<$raw>().read_unaligned() })
            }
            #[inline(always)]
            fn store(self, to: &mut [MaybeUninit<$element>]) {
                // SAFETY: the slice is as long as a register.
                unsafe { to[..$lanes].as_mut_ptr().cast::<$raw>().write_unaligned(self.0) }
            }
            #[inline(never)]
            fn call<R>(work: impl FnOnce() -> R) -> R {
                // SAFETY: the level is present (see the module's comment).
                unsafe { $run(#[inline(always)] |_| work()) }
            }
            operations! {
                fn splat(x: $element) -> Self = Self($splat(x));
                fn sqrt(self) -> Self = Self($sqrt(self.0));
                fn mul_add(self, b: Self, c: Self) -> Self = Self($mul_add(self.0, b.0, c.0));
                fn lt(self, b: Self) -> $mask = $compare::<_CMP_LT_OQ>(self.0, b.0);
                fn le(self, b: Self) -> $mask = $compare::<_CMP_LE_OQ>(self.0, b.0);
                fn eq(self, b: Self) -> $mask = $compare::<_CMP_EQ_OQ>(self.0, b.0);
                $(fn $float(self, b: Self) -> Self = Self($on_floats(self.0, b.0));)*
                $(fn $integer(self, b: Self) -> Self =
                    Self(cast($on_integers(cast(self.0), cast(b.0))));)*
                $(fn $shift(self, count: u32) -> Self =
                    Self(cast($by_count(cast(self.0), _mm_cvtsi32_si128(count as i32))));)*
                $($others)*
            }
        }
    };
}

register! {
    F32x16(__m512) = [f32; 16], mask u16, run run_avx512;
    splat _mm512_set1_ps, sqrt _mm512_sqrt_ps, mul_add _mm512_fmadd_ps, compare _mm512_cmp_ps_mask;
    floats {
        add _mm512_add_ps, sub _mm512_sub_ps, mul _mm512_mul_ps, div _mm512_div_ps,
        min _mm512_min_ps, max _mm512_max_ps, and _mm512_and_ps, or _mm512_or_ps, xor _mm512_xor_ps
    }
    integers { add_bits _mm512_add_epi32, sub_bits _mm512_sub_epi32 }
    shifts { shl _mm512_sll_epi32, shr _mm512_srl_epi32 }
    fn look_up(self, table: &Table<f32>) -> Self =
        Self(_mm512_permutexvar_ps(cast(self.0), Self::load(table).0));
    fn exponent_field(self) -> Self =
        Self(_mm512_cvtepi32_ps(_mm512_srai_epi32::<23>(cast(self.0))));
    fn scale(self, sixteenths: Self, _: Self) -> Self =
        Self(_mm512_scalef_ps(self.0, sixteenths.0));
    fn is_positive_normal(self) -> u16 = !_mm512_fpclass_ps_mask::<0xff>(self.0);
    fn select(mask: u16, yes: Self, no: Self) -> Self =
        Self(_mm512_mask_blend_ps(mask, no.0, yes.0));
    fn both(a: u16, b: u16) -> u16 = a & b;
    fn either(a: u16, b: u16) -> u16 = a | b;
    fn invert(mask: u16) -> u16 = !mask;
    fn mask_bits(mask: u16) -> u64 = mask.into();
}

register! {
    F64x8(__m512d) = [f64; 8], mask u8, run run_avx512;
    splat _mm512_set1_pd, sqrt _mm512_sqrt_pd, mul_add _mm512_fmadd_pd, compare _mm512_cmp_pd_mask;
    floats {
        add _mm512_add_pd, sub _mm512_sub_pd, mul _mm512_mul_pd, div _mm512_div_pd,
        min _mm512_min_pd, max _mm512_max_pd, and _mm512_and_pd, or _mm512_or_pd, xor _mm512_xor_pd
    }
    integers { add_bits _mm512_add_epi64, sub_bits _mm512_sub_epi64 }
    shifts { shl _mm512_sll_epi64, shr _mm512_srl_epi64 }
    fn look_up(self, table: &Table<f64>) -> Self =
        Self(_mm512_permutex2var_pd(Self::load(table).0, cast(self.0), Self::load(&table[8..]).0));
    fn exponent_field(self) -> Self =
        Self(_mm512_cvtepi64_pd(_mm512_srai_epi64::<52>(cast(self.0))));
    fn scale(self, sixteenths: Self, _: Self) -> Self =
        Self(_mm512_scalef_pd(self.0, sixteenths.0));
    fn is_positive_normal(self) -> u8 = !_mm512_fpclass_pd_mask::<0xff>(self.0);
    fn select(mask: u8, yes: Self, no: Self) -> Self =
        Self(_mm512_mask_blend_pd(mask, no.0, yes.0));
    fn both(a: u8, b: u8) -> u8 = a & b;
    fn either(a: u8, b: u8) -> u8 = a | b;
    fn invert(mask: u8) -> u8 = !mask;
    fn mask_bits(mask: u8) -> u64 = mask.into();
}

register! {
    F32x8(__m256) = [f32; 8], mask __m256, run run_avx2;
    splat _mm256_set1_ps, sqrt _mm256_sqrt_ps, mul_add _mm256_fmadd_ps, compare _mm256_cmp_ps;
    floats {
        add _mm256_add_ps, sub _mm256_sub_ps, mul _mm256_mul_ps, div _mm256_div_ps,
        min _mm256_min_ps, max _mm256_max_ps, and _mm256_and_ps, or _mm256_or_ps, xor _mm256_xor_ps
    }
    integers { add_bits _mm256_add_epi32, sub_bits _mm256_sub_epi32 }
    shifts { shl _mm256_sll_epi32, shr _mm256_srl_epi32 }
    fn look_up(self, table: &Table<f32>) -> Self = Self(_mm256_blendv_ps(
        _mm256_permutevar8x32_ps(Self::load(table).0, cast(self.0)),
        _mm256_permutevar8x32_ps(Self::load(&table[8..]).0, cast(self.0)),
        self.shl(28).0,
    ));
    fn exponent_field(self) -> Self =
        Self(_mm256_cvtepi32_ps(_mm256_srai_epi32::<23>(cast(self.0))));
    fn select(mask: __m256, yes: Self, no: Self) -> Self =
        Self(_mm256_blendv_ps(no.0, yes.0, mask));
    fn both(a: __m256, b: __m256) -> __m256 = _mm256_and_ps(a, b);
    fn either(a: __m256, b: __m256) -> __m256 = _mm256_or_ps(a, b);
    fn invert(mask: __m256) -> __m256 = _mm256_xor_ps(mask, cast([u32::MAX; 8]));
    fn mask_bits(mask: __m256) -> u64 = _mm256_movemask_ps(mask) as u64;
}

register! {
    F64x4(__m256d) = [f64; 4], mask __m256d, run run_avx2;
    splat _mm256_set1_pd, sqrt _mm256_sqrt_pd, mul_add _mm256_fmadd_pd, compare _mm256_cmp_pd;
    floats {
        add _mm256_add_pd, sub _mm256_sub_pd, mul _mm256_mul_pd, div _mm256_div_pd,
        min _mm256_min_pd, max _mm256_max_pd, and _mm256_and_pd, or _mm256_or_pd, xor _mm256_xor_pd
    }
    integers { add_bits _mm256_add_epi64, sub_bits _mm256_sub_epi64 }
    shifts { shl _mm256_sll_epi64, shr _mm256_srl_epi64 }
    // Four loads, because the gather instruction is slower on most processors.
    fn look_up(self, table: &Table<f64>) -> Self = {
        let [a, b, c, d]: [usize; 4] = cast(self.0);
        Self(_mm256_setr_pd(table[a % 16], table[b % 16], table[c % 16], table[d % 16]))
    };
    fn select(mask: __m256d, yes: Self, no: Self) -> Self =
        Self(_mm256_blendv_pd(no.0, yes.0, mask));
    fn both(a: __m256d, b: __m256d) -> __m256d = _mm256_and_pd(a, b);
    fn either(a: __m256d, b: __m256d) -> __m256d = _mm256_or_pd(a, b);
    fn invert(mask: __m256d) -> __m256d = _mm256_xor_pd(mask, cast([u64::MAX; 4]));
    fn mask_bits(mask: __m256d) -> u64 = _mm256_movemask_pd(mask) as u64;
}
