//! Runs a complex kernel over slices, on registers of real parts and of imaginary parts.
#![allow(unsafe_code)]

use std::marker::PhantomData;
use std::mem::MaybeUninit;

use super::C64;
use super::parts::{Parts, select};
use crate::dtype::Element;
use crate::dtype::convert::cast;
use crate::math::real::lanes::{Job, Lanes, MAX_LANES, Vector, dispatch};
use crate::simd::Isa;

/// The vector form of a function of `N` operands.
pub(super) trait Formula<const N: usize> {
    /// The result for ordinary operands, and NaN in the real part for any others. An element's
    /// operands alone decide which they are.
    fn usual<L: Lanes>(z: [Parts<L>; N]) -> Parts<L>;

    /// The result for any operands, if the function has a second form in registers.
    #[inline(always)]
    fn unusual<L: Lanes>(_: [Parts<L>; N]) -> Option<Parts<L>> {
        None
    }
}

const GROUP: usize = 4 * MAX_LANES;

/// The parts of a group of elements.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Planes<T>([[T; GROUP]; 2]);

impl Planes<MaybeUninit<f64>> {
    /// # Safety
    /// The first `len` of each part must have been written.
    #[inline(always)]
    unsafe fn written(&self, len: usize) -> [&[f64]; 2] {
        // SAFETY: the caller's promise.
        unsafe { [self.0[0][..len].assume_init_ref(), self.0[1][..len].assume_init_ref()] }
    }
}

type Scalar<'a, T, const N: usize> = Option<&'a dyn Fn([T; N]) -> T>;

/// Initialises all of `out`. `scalar` serves in place of [`Formula::unusual`]. An operand is as
/// long, or one element that stands for all.
pub(super) fn apply<K: Formula<N>, T: Element, const N: usize>(
    isa: Isa,
    z: [&[T]; N],
    out: &mut [MaybeUninit<T>],
    scalar: Scalar<'_, T, N>,
) {
    in_groups([tier::<K, N, true>, tier::<K, N, false>], scalar, isa, z, out);
}

type Tier<const N: usize> = fn(Isa, &[Planes<f64>; N], &mut Planes<MaybeUninit<f64>>, usize);

#[inline(never)]
fn in_groups<T: Element, const N: usize>(
    [first_tier, second_tier]: [Tier<N>; 2],
    scalar: Scalar<'_, T, N>,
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
        let [re, im] = unsafe { results.written(len) };
        if join(isa, re, im, out) {
            continue;
        }
        if let Some(scalar) = scalar {
            for i in (0..len).filter(|&i| re[i].is_nan()) {
                out[i].write(scalar(z.map(|z| z[(group * GROUP + i).min(z.len() - 1)])));
            }
        } else {
            second_tier(isa, &operands, &mut results, len);
            // SAFETY: as above.
            let [re, im] = unsafe { results.written(len) };
            join(isa, re, im, out);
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

/// The second tier follows the first, on the same `results` and `len`.
fn tier<K: Formula<N>, const N: usize, const IS_FIRST: bool>(
    isa: Isa,
    operands: &[Planes<f64>; N],
    results: &mut Planes<MaybeUninit<f64>>,
    len: usize,
) {
    dispatch(isa, Pass::<K, N, IS_FIRST> { operands, results, len, kernel: PhantomData });
}

struct Pass<'a, K, const N: usize, const IS_FIRST: bool> {
    operands: &'a [Planes<f64>; N],
    results: &'a mut Planes<MaybeUninit<f64>>,
    len: usize,
    kernel: PhantomData<K>,
}

impl<K: Formula<N>, const N: usize, const IS_FIRST: bool> Job<f64> for Pass<'_, K, N, IS_FIRST> {
    #[inline(always)]
    fn run<Wide: Lanes<Element = f64>, Narrow: Lanes<Element = f64>>(self) {
        for register in 0..self.len.min(GROUP).div_ceil(Wide::LANES) {
            let start = register * Wide::LANES;
            let mut z = [[Vector::from(0.0); 2]; N];
            for (z, Planes([re, im])) in z.iter_mut().zip(self.operands) {
                *z = [Vector(Wide::load(&re[start..])), Vector(Wide::load(&im[start..]))];
            }
            let [re, im] = if const { IS_FIRST } {
                K::usual(z)
            } else {
                // SAFETY: the first tier has written these registers whole.
                let [re, im] = unsafe { self.results.written(start + Wide::LANES) };
                let first = [Vector(Wide::load(&re[start..])), Vector(Wide::load(&im[start..]))];
                let is_done = first[0].is_number();
                if is_done.all() {
                    continue;
                }
                let Some(second) = K::unusual(z) else { return };
                select(is_done, first, second)
            };
            re.0.store(&mut self.results.0[0][start..]);
            im.0.store(&mut self.results.0[1][start..]);
        }
    }
}

/// [`Formula::usual`] of one element.
pub(super) fn of_one<K: Formula<N>, const N: usize>(isa: Isa, z: [C64; N]) -> C64 {
    let mut result = C64::ZERO;
    dispatch(isa, One::<K, N> { z, result: &mut result, kernel: PhantomData });
    result
}

struct One<'a, K, const N: usize> {
    z: [C64; N],
    result: &'a mut C64,
    kernel: PhantomData<K>,
}

impl<K: Formula<N>, const N: usize> Job<f64> for One<'_, K, N> {
    #[inline(always)]
    fn run<Wide: Lanes<Element = f64>, Narrow: Lanes<Element = f64>>(self) {
        let mut z = [[Vector::<Wide>::from(0.0); 2]; N];
        for (parts, z) in z.iter_mut().zip(self.z) {
            *parts = [z.re.into(), z.im.into()];
        }
        let [re, im] = K::usual(z);
        *self.result = C64::new(re.first_lane(), im.first_lane());
    }
}
