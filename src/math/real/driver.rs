//! Runs a kernel over slices.
#![allow(unsafe_code)]

use std::marker::PhantomData;
use std::mem::MaybeUninit;

use super::lanes::{Job, Lanes, MAX_LANES, Mask, Real, Vector, dispatch};
use crate::simd::Isa;

/// A function of `N` operands, in up to three tiers. The operands of an element alone decide which
/// tier answers, so neither its position nor its neighbours can change its result.
pub(super) trait Formula<const N: usize> {
    /// The result for ordinary operands, and NaN for any others.
    fn usual<L: Lanes>(x: [Vector<L>; N]) -> Vector<L>;

    /// The result where `usual` gave NaN, and the lanes that are left to `scalar`.
    #[inline(always)]
    fn unusual<L: Lanes>(_: [Vector<L>; N]) -> (Vector<L>, Mask<L>) {
        (f64::NAN.into(), Mask::none())
    }

    /// The last resort, which `f32` shares.
    fn scalar(_: [f64; N]) -> f64 {
        f64::NAN
    }
}

/// Initialises all of `out`. Every operand must be as long.
#[inline(always)]
pub(super) fn apply<K: Formula<N>, T: Real, const N: usize>(
    isa: Isa,
    x: [&[T]; N],
    out: &mut [MaybeUninit<T>],
) {
    in_whole_registers(whole_registers::<K, T, N>, isa, x, out);
}

type Loop<T, const N: usize> = fn(Isa, [&[T]; N], &mut [MaybeUninit<T>]);

/// Pads the end of the slices, so that no kernel needs a second copy for it.
#[inline(never)]
fn in_whole_registers<T: Real, const N: usize>(
    kernel: Loop<T, N>,
    isa: Isa,
    x: [&[T]; N],
    out: &mut [MaybeUninit<T>],
) {
    assert!(x.iter().all(|x| x.len() == out.len()), "operands and result differ in length");
    let (body, tail) = out.split_at_mut(out.len() / MAX_LANES * MAX_LANES);
    if !body.is_empty() {
        kernel(isa, x, body);
    }
    if !tail.is_empty() {
        // Repeating an operand keeps the padding out of tiers that the data does not need.
        let padded = x.map(|x| {
            let mut padded = [x[body.len()]; MAX_LANES];
            padded[..tail.len()].copy_from_slice(&x[body.len()..]);
            padded
        });
        let mut results = [MaybeUninit::uninit(); MAX_LANES];
        kernel(isa, padded.each_ref().map(|x| &x[..]), &mut results);
        tail.copy_from_slice(&results[..tail.len()]);
    }
}

fn whole_registers<K: Formula<N>, T: Real, const N: usize>(
    isa: Isa,
    x: [&[T]; N],
    out: &mut [MaybeUninit<T>],
) {
    dispatch(isa, Passes::<K, T, N> { x, out, kernel: PhantomData });
}

/// `out` is a multiple of [`MAX_LANES`] long, and no operand is shorter.
pub(super) struct Passes<'a, K, T, const N: usize> {
    pub x: [&'a [T]; N],
    pub out: &'a mut [MaybeUninit<T>],
    pub kernel: PhantomData<K>,
}

/// # Safety
/// Every operand has `L::LANES` elements from `start` on.
#[inline(always)]
unsafe fn load<L: Lanes, const N: usize>(x: [&[L::Element]; N], start: usize) -> [Vector<L>; N] {
    let mut operands = [Vector::from(0.0); N];
    for i in 0..N {
        // SAFETY: the caller's promise.
        operands[i] = Vector(L::load(unsafe { x[i].get_unchecked(start..start + L::LANES) }));
    }
    operands
}

/// Writes the usual results. True only if none is NaN.
///
/// # Safety
/// No operand is shorter than `out`.
#[inline(always)]
unsafe fn first_pass<K: Formula<N>, L: Lanes, const N: usize>(
    x: [&[L::Element]; N],
    out: &mut [MaybeUninit<L::Element>],
) -> bool {
    // A sum is the cheapest way to notice a NaN, but stops the compiler from vectorising.
    let (mut sum, mut declined) = (Vector::<L>::from(0.0), Mask::none());
    for (i, out) in out.chunks_exact_mut(L::LANES).enumerate() {
        // SAFETY: the caller's promise.
        let y = K::usual(unsafe { load::<L, N>(x, i * L::LANES) });
        if const { L::LANES == 1 } {
            declined = declined | !y.is_number();
        } else {
            sum = sum + y;
        }
        y.0.store(out);
    }
    !(declined | !sum.is_number()).any()
}

/// Only as a parameter is `out` known not to overlap the tables, which lets the loop vectorise.
///
/// # Safety
/// As for [`first_pass`].
#[inline(never)]
unsafe fn first_pass_apart<K: Formula<N>, L: Lanes, const N: usize>(
    x: [&[L::Element]; N],
    out: &mut [MaybeUninit<L::Element>],
) -> bool {
    // SAFETY: the caller's promise.
    unsafe { first_pass::<K, L, N>(x, out) }
}

impl<K: Formula<N>, T: Real, const N: usize> Job<T> for Passes<'_, K, T, N> {
    #[inline(always)]
    fn run<Wide: Lanes<Element = T>, Narrow: Lanes<Element = T>>(self) {
        let Passes { x, out, .. } = self;
        assert!(out.len().is_multiple_of(Wide::LANES) && x.iter().all(|x| x.len() >= out.len()));

        // SAFETY: no operand is shorter than `out`.
        let complete = unsafe {
            if const { Wide::LANES == 1 } {
                first_pass_apart::<K, Wide, N>(x, out)
            } else {
                first_pass::<K, Wide, N>(x, out)
            }
        };
        if complete {
            return;
        }

        for (i, out) in out.chunks_exact_mut(Narrow::LANES).enumerate() {
            // SAFETY: the first pass wrote every element.
            let first = Vector(Narrow::load(unsafe { out.assume_init_ref() }));
            let open = !first.is_number();
            if open.any() {
                let start = i * Narrow::LANES;
                // SAFETY: no operand is shorter than `out`.
                let mut operands = unsafe { load::<Narrow, N>(x, start) };
                // Lanes that have their answer must not draw the others into costly branches.
                for operand in &mut operands {
                    *operand = operand.only_where(open);
                }
                // Missing values need no second tier: a function of NaN alone is NaN.
                let (y, left) = if N == 1 && !operands[0].is_number().any() {
                    (f64::NAN.into(), Mask::none())
                } else {
                    K::unusual(operands)
                };
                // The sign and payload of a computed NaN depend on the choice of instructions.
                open.select(y.only_where(y.is_number()), first).0.store(out);
                if (open & left).any() {
                    finish_lanes(K::scalar, (open & left).bits(), x, start, out);
                }
            }
        }
    }
}

#[inline(never)]
fn finish_lanes<T: Real, const N: usize>(
    scalar: fn([f64; N]) -> f64,
    mut lanes: u64,
    x: [&[T]; N],
    start: usize,
    out: &mut [MaybeUninit<T>],
) {
    while lanes != 0 {
        let lane = lanes.trailing_zeros() as usize;
        out[lane].write(T::narrow(scalar(x.map(|x| x[start + lane].into()))));
        lanes &= lanes - 1;
    }
}
