//! Products of single-precision complex numbers. In double precision their parts neither overflow
//! nor cancel.
#![allow(unsafe_code)]

use std::mem::MaybeUninit;

use super::{C32, C64};
use crate::simd::Isa;

/// A NaN is always the same one.
#[inline(always)]
fn product(a: C32, b: C32) -> C32 {
    let wide = |z: C32| C64::new(z.re.into(), z.im.into());
    let narrow = |x: f64| if x.is_nan() { f32::NAN } else { x as f32 };
    let product = wide(a) * wide(b);
    C32::new(narrow(product.re), narrow(product.im))
}

/// Initialises all of `out`. Each operand must be as long.
pub(crate) fn products(isa: Isa, a: &[C32], b: &[C32], out: &mut [MaybeUninit<C32>]) {
    assert!(a.len() == out.len() && b.len() == out.len());
    isa.run(
        #[inline(always)]
        move |isa| {
            for place in in_vectors(isa, a, b, out)..out.len() {
                out[place].write(product(a[place], b[place]));
            }
        },
    );
}

/// Returns how many it wrote. The compiler would take the parts apart and put them together again,
/// which takes twice as long as leaving them side by side.
#[inline(always)]
#[cfg_attr(not(target_arch = "x86_64"), expect(unused_variables))]
fn in_vectors(isa: Isa, a: &[C32], b: &[C32], out: &mut [MaybeUninit<C32>]) -> usize {
    #[cfg(target_arch = "x86_64")]
    if isa.has_fma() {
        use std::arch::x86_64::*;

        macro_rules! parts {
            ($a:expr, $b:expr, $widen:ident $swap:ident $mul:ident $fma:ident $narrow:ident, $all:literal) => {{
                let (a, b) = ($widen($a), $widen($b));
                let crossed = $mul($swap::<$all>(a), $swap::<{ $all & 0x55 }>(b));
                $narrow($fma($swap::<0>(a), b, crossed))
            }};
        }
        let (a, b, out) = (a.as_chunks::<4>().0, b.as_chunks::<4>().0, out.as_chunks_mut::<4>().0);
        for ((a, b), out) in a.iter().zip(b).zip(&mut *out) {
            let (a, b) = (a.as_ptr().cast::<f32>(), b.as_ptr().cast::<f32>());
            // SAFETY: the level has these instructions, and each chunk is eight floats.
            unsafe {
                let parts = if isa.level() == crate::simd::Level::Avx512 {
                    parts!(_mm256_loadu_ps(a), _mm256_loadu_ps(b), _mm512_cvtps_pd _mm512_permute_pd
                        _mm512_mul_pd _mm512_fmaddsub_pd _mm512_cvtpd_ps, 0xff)
                } else {
                    let low = parts!(_mm_loadu_ps(a), _mm_loadu_ps(b), _mm256_cvtps_pd
                        _mm256_permute_pd _mm256_mul_pd _mm256_fmaddsub_pd _mm256_cvtpd_ps, 0xf);
                    let high = parts!(_mm_loadu_ps(a.add(4)), _mm_loadu_ps(b.add(4)), _mm256_cvtps_pd
                        _mm256_permute_pd _mm256_mul_pd _mm256_fmaddsub_pd _mm256_cvtpd_ps, 0xf);
                    _mm256_set_m128(high, low)
                };
                let is_nan = _mm256_cmp_ps::<_CMP_UNORD_Q>(parts, parts);
                let parts = _mm256_blendv_ps(parts, _mm256_set1_ps(f32::NAN), is_nan);
                _mm256_storeu_ps(out.as_mut_ptr().cast(), parts);
            }
        }
        return 4 * out.len();
    }
    0
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_part_is_the_exact_one_rounded_even_where_terms_cancel_or_overflow() {
        let near_one = 1.0 + f32::EPSILON;
        let cases = [
            ([near_one, 1.0], [near_one, 1.0 + 2.0 * f32::EPSILON], [2f32.powi(-46), 2.000_000_5]),
            ([2f32.powi(100); 2], [2f32.powi(100); 2], [0.0, f32::INFINITY]),
            ([1.0, 2.0], [3.0, -4.0], [11.0, 2.0]),
            ([-0.0, 0.0], [1.0, 0.0], [-0.0, 0.0]),
            ([f32::INFINITY, 0.0], [2.0, 0.0], [f32::INFINITY, f32::NAN]),
        ];
        let cases = cases.repeat(5);
        let complex = |[re, im]: [f32; 2]| C32::new(re, im);
        let (a, b): (Vec<_>, Vec<_>) = cases.iter().map(|x| (complex(x.0), complex(x.1))).unzip();
        for &level in crate::simd::levels() {
            let mut out = vec![MaybeUninit::new(C32::ZERO); cases.len()];
            crate::simd::with_level(level, || products(Isa::current(), &a, &b, &mut out));
            for (found, (.., expected)) in out.iter().zip(&cases) {
                // SAFETY: every element started with a value.
                let found = unsafe { found.assume_init() };
                assert_eq!([found.re, found.im].map(f32::to_bits), expected.map(f32::to_bits));
            }
        }
    }
}
