//! Runs a complex kernel over slices, on registers of real parts and of imaginary parts.
#![allow(unsafe_code)]

use std::marker::PhantomData;
use std::mem::MaybeUninit;

use super::C64;
use crate::dtype::Element;
use crate::dtype::convert::cast;
use crate::math::real::lanes::{Job, Lanes, MAX_LANES, Vector, dispatch};
use crate::simd::Isa;

/// The real parts and the imaginary parts.
pub(super) type Parts<L> = [Vector<L>; 2];

/// The vector form of a function of `N` operands.
pub(super) trait Formula<const N: usize> {
    /// The result for ordinary operands, and NaN in the real part for any others. An element's
    /// operands alone decide which they are.
    fn usual<L: Lanes>(z: [Parts<L>; N]) -> Parts<L>;
}

const GROUP: usize = 4 * MAX_LANES;

/// The parts of a group of elements.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Planes<T>([[T; GROUP]; 2]);

/// Initialises all of `out`, by `scalar` where the formula declines. An operand is as long, or one
/// element that stands for all.
pub(super) fn apply<K: Formula<N>, T: Element, const N: usize>(
    isa: Isa,
    z: [&[T]; N],
    out: &mut [MaybeUninit<T>],
    scalar: fn([T; N]) -> T,
) {
    in_groups(first_tier::<K, N>, scalar, isa, z, out);
}

type FirstTier<const N: usize> = fn(Isa, &[Planes<f64>; N], &mut Planes<MaybeUninit<f64>>, usize);

#[inline(never)]
fn in_groups<T: Element, const N: usize>(
    first_tier: FirstTier<N>,
    scalar: fn([T; N]) -> T,
    isa: Isa,
    z: [&[T]; N],
    out: &mut [MaybeUninit<T>],
) {
    // The first element also pads a short group to whole registers.
    let mut operands = z.map(|z| {
        let first = z.first().map_or(C64::ZERO, |&z| cast(z));
        Planes([[first.re; GROUP], [first.im; GROUP]])
    });
    let mut results = Planes([[MaybeUninit::uninit(); GROUP]; 2]);
    for (group, out) in out.chunks_mut(GROUP).enumerate() {
        let len = out.len();
        for (Planes([re, im]), z) in operands.iter_mut().zip(z).filter(|(_, z)| z.len() > 1) {
            split(isa, &z[group * GROUP..][..len], re, im);
        }
        first_tier(isa, &operands, &mut results, len);
        // SAFETY: the first tier has written `len` of each part.
        let [re, im] = results.0.each_ref().map(|part| unsafe { part[..len].assume_init_ref() });
        if !join(isa, re, im, out) {
            for i in (0..len).filter(|&i| re[i].is_nan()) {
                out[i].write(scalar(z.map(|z| z[(group * GROUP + i).min(z.len() - 1)])));
            }
        }
    }
}

fn split<T: Element>(isa: Isa, z: &[T], re: &mut [f64], im: &mut [f64]) {
    isa.run(
        #[inline(always)]
        move |_| {
            for ((re, im), &z) in re.iter_mut().zip(im).zip(z) {
                C64 { re: *re, im: *im } = cast(z);
            }
        },
    );
}

/// True only if no real part is NaN.
fn join<T: Element>(isa: Isa, re: &[f64], im: &[f64], out: &mut [MaybeUninit<T>]) -> bool {
    isa.run(
        #[inline(always)]
        move |_| {
            let mut declined = false;
            for ((out, &re), &im) in out.iter_mut().zip(re).zip(im) {
                out.write(cast(C64::new(re, im)));
                declined |= re.is_nan();
            }
            !declined
        },
    )
}

fn first_tier<K: Formula<N>, const N: usize>(
    isa: Isa,
    operands: &[Planes<f64>; N],
    results: &mut Planes<MaybeUninit<f64>>,
    len: usize,
) {
    dispatch(isa, Pass::<K, N> { operands, results, len, kernel: PhantomData });
}

struct Pass<'a, K, const N: usize> {
    operands: &'a [Planes<f64>; N],
    results: &'a mut Planes<MaybeUninit<f64>>,
    len: usize,
    kernel: PhantomData<K>,
}

impl<K: Formula<N>, const N: usize> Job<f64> for Pass<'_, K, N> {
    #[inline(always)]
    fn run<Wide: Lanes<Element = f64>, Narrow: Lanes<Element = f64>>(self) {
        for register in 0..self.len.min(GROUP).div_ceil(Wide::LANES) {
            let start = register * Wide::LANES;
            let mut z = [[Vector::from(0.0); 2]; N];
            for (z, Planes([re, im])) in z.iter_mut().zip(self.operands) {
                *z = [Vector(Wide::load(&re[start..])), Vector(Wide::load(&im[start..]))];
            }
            let [re, im] = K::usual(z);
            re.0.store(&mut self.results.0[0][start..]);
            im.0.store(&mut self.results.0[1][start..]);
        }
    }
}
