//! Products of single-precision complex numbers. Each part is a sum of two products, to which the
//! rounding errors of all three operations are added back. That is faster than double precision.
#![allow(unsafe_code)]

use std::mem::MaybeUninit;

use super::C32;
use crate::simd::Isa;

/// `a * b + c * d`. A NaN is always the same one.
#[inline(always)]
fn part([a, b, c, d]: [f32; 4]) -> f32 {
    let (left, right) = (f64::from(a) * f64::from(b), f64::from(c) * f64::from(d));
    let (p, q) = (a * b, c * d);
    let sum = p + q;
    let taken = sum - p;
    // Excesses are subtracted, since adding a zero could change a zero's sign.
    let excess = (f64::from(p) - left) as f32 + (f64::from(q) - right) as f32;
    let part = sum - (excess + (((sum - taken) - p) + (taken - q)));
    // In double precision the terms cannot overflow.
    let wide = if (left + right).is_nan() { f32::NAN } else { (left + right) as f32 };
    if part.is_finite() { part } else { wide }
}

#[inline(always)]
pub(super) fn product(z: C32, w: C32) -> C32 {
    C32::new(part([z.re, w.re, z.im, -w.im]), part([z.re, w.im, z.im, w.re]))
}

/// Initialises all of `out`. Each operand must be as long.
pub(crate) fn products(isa: Isa, z: &[C32], w: &[C32], out: &mut [MaybeUninit<C32>]) {
    const GROUP: usize = 2048;
    assert!(z.len() == out.len() && w.len() == out.len());
    isa.run(
        #[inline(always)]
        move |isa| {
            for ((z, w), out) in z.chunks(GROUP).zip(w.chunks(GROUP)).zip(out.chunks_mut(GROUP)) {
                let done = in_vectors(isa, z, w, out);
                for ((&z, &w), out) in z[done..].iter().zip(&w[done..]).zip(&mut out[done..]) {
                    out.write(product(z, w));
                }
            }
        },
    );
}

/// The steps of [`part`], with the parts left side by side. Returns how many products it wrote, or 0
/// if any is not finite.
#[inline(always)]
#[cfg_attr(not(target_arch = "x86_64"), expect(unused_variables))]
fn in_vectors(isa: Isa, z: &[C32], w: &[C32], out: &mut [MaybeUninit<C32>]) -> usize {
    #[cfg(target_arch = "x86_64")]
    if isa.has_fma() {
        use std::arch::x86_64::*;

        macro_rules! vectors {
            ($count:literal: $load:ident $store:ident $evens:ident $odds:ident $swap:ident $xor:ident
                $add:ident $sub:ident $mul:ident $excess:ident) => {{
                let (z, w) = (z.as_chunks::<$count>().0, w.as_chunks::<$count>().0);
                let (out, mut check) = (out.as_chunks_mut::<$count>().0, [C32::ZERO; $count]);
                // SAFETY: the level has these instructions, and each array fills one register.
                unsafe {
                    let zeros = $load(check.as_ptr().cast());
                    let real_signs = $load([C32::new(-0.0, 0.0); $count].as_ptr().cast());
                    // Zero times every part, which stays zero while they are finite.
                    let mut nothing = zeros;
                    for ((z, w), out) in z.iter().zip(w).zip(&mut *out) {
                        let (z, b) = ($load(z.as_ptr().cast()), $load(w.as_ptr().cast()));
                        let (a, c, d) = ($evens(z), $odds(z), $xor($swap::<0xb1>(b), real_signs));
                        let (p, q) = ($mul(a, b), $mul(c, d));
                        let sum = $add(p, q);
                        let taken = $sub(sum, p);
                        let excess = $add($excess(a, b, p), $excess(c, d, q));
                        let of_sum = $add($sub($sub(sum, taken), p), $sub(taken, q));
                        let parts = $sub(sum, $add(excess, of_sum));
                        nothing = $excess(parts, zeros, nothing);
                        $store(out.as_mut_ptr().cast(), parts);
                    }
                    $store(check.as_mut_ptr().cast(), nothing);
                }
                let has_nan =
                    check.iter().fold(false, |found, z| found | z.re.is_nan() | z.im.is_nan());
                if has_nan { 0 } else { $count * out.len() }
            }};
        }
        return if isa.level() == crate::simd::Level::Avx512 {
            vectors!(8: _mm512_loadu_ps _mm512_storeu_ps _mm512_moveldup_ps _mm512_movehdup_ps
                _mm512_permute_ps _mm512_xor_ps _mm512_add_ps _mm512_sub_ps _mm512_mul_ps
                _mm512_fnmadd_ps)
        } else {
            vectors!(4: _mm256_loadu_ps _mm256_storeu_ps _mm256_moveldup_ps _mm256_movehdup_ps
                _mm256_permute_ps _mm256_xor_ps _mm256_add_ps _mm256_sub_ps _mm256_mul_ps
                _mm256_fnmadd_ps)
        };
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

    #[test]
    fn each_part_is_within_one_ulp_and_the_same_at_every_level() {
        let number = |seed: u32| {
            let bits = seed.wrapping_mul(0x9e37_79b9).rotate_left(13).wrapping_mul(0x85eb_ca6b);
            (bits as i32 >> 8) as f32 * 2f32.powi(bits as i32 % 8 - 22)
        };
        let z = Vec::from_iter((0..40_003).map(|i| C32::new(number(2 * i), number(2 * i + 1))));
        // With the nearby conjugates, the imaginary parts cancel.
        let other = |(i, &x): (usize, &C32)| [z[i / 2], x.conj() * number(i as u32)][i % 2];
        let w = Vec::from_iter(z.iter().enumerate().map(other));
        for &level in crate::simd::levels() {
            let mut out = vec![MaybeUninit::new(C32::ZERO); z.len()];
            crate::simd::with_level(level, || products(Isa::current(), &z, &w, &mut out));
            for ((&z, &w), found) in z.iter().zip(&w).zip(out) {
                // SAFETY: every element started with a value.
                let found = unsafe { found.assume_init() };
                assert_eq!(found, product(z, w));
                let wide = |z: C32| super::super::C64::new(z.re.into(), z.im.into());
                let exact = wide(z) * wide(w);
                for (found, exact) in [(found.re, exact.re), (found.im, exact.im)] {
                    assert!((found.next_down().into()..=found.next_up().into()).contains(&exact));
                }
            }
        }
    }
}
