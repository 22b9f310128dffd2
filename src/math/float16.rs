//! `f16` through the processor's conversions, which the compiler does not use by itself.
#![allow(unsafe_code)]
#![cfg_attr(
    not(target_arch = "x86_64"),
    allow(unused_imports, unused_unsafe, clippy::match_single_binding)
)]

#[cfg(target_arch = "x86_64")]
use std::arch::x86_64::*;
use std::mem::{MaybeUninit, transmute};

use half::f16;

use crate::simd::{Isa, Level};

const LANES: usize = 16;

#[inline(always)]
fn widened(isa: Isa, x: [f16; LANES]) -> [f32; LANES] {
    // SAFETY: the level has these instructions, and any bits are valid for all of these types.
    unsafe {
        match isa.level() {
            #[cfg(target_arch = "x86_64")]
            Level::Avx512 => transmute::<__m512, [f32; LANES]>(_mm512_cvtph_ps(transmute::<
                [f16; LANES],
                __m256i,
            >(x))),
            #[cfg(target_arch = "x86_64")]
            Level::Avx2 => {
                let [low, high] = transmute::<[f16; LANES], [__m128i; 2]>(x);
                transmute::<[__m256; 2], [f32; LANES]>([
                    _mm256_cvtph_ps(low),
                    _mm256_cvtph_ps(high),
                ])
            }
            _ => x.map(f16::to_f32_const),
        }
    }
}

#[inline(always)]
fn narrowed(isa: Isa, x: [f32; LANES]) -> [f16; LANES] {
    // SAFETY: as in `widened`. Rounding mode 0 is to nearest, ties to even.
    unsafe {
        match isa.level() {
            #[cfg(target_arch = "x86_64")]
            Level::Avx512 => {
                transmute::<__m256i, [f16; LANES]>(_mm512_cvtps_ph::<0>(transmute::<
                    [f32; LANES],
                    __m512,
                >(x)))
            }
            #[cfg(target_arch = "x86_64")]
            Level::Avx2 => {
                let [low, high] = transmute::<[f32; LANES], [__m256; 2]>(x);
                transmute::<[__m128i; 2], [f16; LANES]>([
                    _mm256_cvtps_ph::<0>(low),
                    _mm256_cvtps_ph::<0>(high),
                ])
            }
            _ => x.map(f16::from_f32_const),
        }
    }
}

/// Applies `f` to whole groups of lanes of two operands, the last one padded.
#[inline(always)]
fn in_groups<T: Copy + Default, O: Copy>(
    isa: Isa,
    [a, b]: [&[T]; 2],
    out: &mut [MaybeUninit<O>],
    f: impl Fn(Isa, [T; LANES], [T; LANES]) -> [O; LANES],
) {
    assert!(a.len() == out.len() && b.len() == out.len());
    isa.run(
        #[inline(always)]
        |isa| {
            let ((a, a_rest), (b, b_rest)) = (a.as_chunks::<LANES>(), b.as_chunks::<LANES>());
            let (out, out_rest) = out.as_chunks_mut::<LANES>();
            for ((out, &a), &b) in out.iter_mut().zip(a).zip(b) {
                out.write_copy_of_slice(&f(isa, a, b));
            }
            if !out_rest.is_empty() {
                let padded = |rest: &[T]| {
                    std::array::from_fn(|lane| rest.get(lane).copied().unwrap_or_default())
                };
                out_rest
                    .write_copy_of_slice(&f(isa, padded(a_rest), padded(b_rest))[..a_rest.len()]);
            }
        },
    );
}

pub(crate) fn widen(isa: Isa, x: &[f16], out: &mut [MaybeUninit<f32>]) {
    in_groups(
        isa,
        [x, x],
        out,
        #[inline(always)]
        |isa, x, _| widened(isa, x),
    );
}

pub(crate) fn narrow(isa: Isa, x: &[f32], out: &mut [MaybeUninit<f16>]) {
    in_groups(
        isa,
        [x, x],
        out,
        #[inline(always)]
        |isa, x, _| narrowed(isa, x),
    );
}

/// Computes `f` in `f32` without leaving the registers, for operations so cheap that separate
/// passes to convert would take most of the time.
pub(crate) fn combine(
    isa: Isa,
    a: &[f16],
    b: &[f16],
    out: &mut [MaybeUninit<f16>],
    f: impl Fn(f32, f32) -> f32,
) {
    in_groups(
        isa,
        [a, b],
        out,
        #[inline(always)]
        |isa, a, b| {
            let (mut a, b) = (widened(isa, a), widened(isa, b));
            for lane in 0..LANES {
                a[lane] = f(a[lane], b[lane]);
            }
            narrowed(isa, a)
        },
    );
}
