//! The complex functions that have vector forms. Each initialises all of `out`.

use std::mem::MaybeUninit;

use num_complex::Complex;

use super::arithmetic::{self, quick_divide, quick_sqrt};
use super::driver::apply;
use super::widening::{in_two_tiers, widened};
use super::{C32, C64, NAN, formulas, power, products};
use crate::dtype::Element;
use crate::dtype::convert::cast;
use crate::math::real::Real;
use crate::simd::Isa;

macro_rules! functions {
    ($($name:ident = $kernel:ident;)*) => {$(
        pub(crate) fn $name<T: Element>(isa: Isa, z: &[T], out: &mut [MaybeUninit<T>]) {
            apply::<formulas::$kernel, T, 1>(isa, [z], out, None);
        }
    )*};
}
formulas::for_all!(functions);

pub(crate) fn abs<T: Real>(isa: Isa, z: &[Complex<T>], out: &mut [MaybeUninit<T>]) {
    const LANES: usize = 128;
    isa.run(
        #[inline(always)]
        move |_| {
            for (z, out) in z.chunks(LANES).zip(out.chunks_mut(LANES)) {
                let mut declined = 0u64;
                for (&z, out) in z.iter().zip(&mut *out) {
                    let (modulus, is_right) = arithmetic::quick_abs(z);
                    out.write(modulus);
                    declined |= u64::from(!is_right);
                }
                if declined != 0 {
                    for (&z, out) in z.iter().zip(out) {
                        out.write(arithmetic::abs(z));
                    }
                }
            }
        },
    );
}

pub(crate) fn divide<T: Element>(isa: Isa, z: &[T], w: &[T], out: &mut [MaybeUninit<T>]) {
    in_two_tiers(isa, [z, w], out, |[z, w]| quick_divide(z, w), &|[z, w]| arithmetic::divide(z, w));
}

pub(crate) fn reciprocal<T: Element>(isa: Isa, z: &[T], out: &mut [MaybeUninit<T>]) {
    inverses(isa, z, out, &|[z]| arithmetic::reciprocal(z));
}

pub(crate) fn sqrt<T: Element>(isa: Isa, z: &[T], out: &mut [MaybeUninit<T>]) {
    roots(isa, z, out, &|[z]| arithmetic::sqrt(z));
}

/// `w` may be one element that stands for all.
pub(crate) fn pow<T: Real>(
    isa: Isa,
    z: &[Complex<T>],
    w: &[Complex<T>],
    out: &mut [MaybeUninit<Complex<T>>],
) where
    Complex<T>: Element,
{
    let exponent: C64 = if let [w] = *w { cast(w) } else { NAN };
    match (exponent.re, exponent.im) {
        (2.0, 0.0) => isa.run(
            #[inline(always)]
            move |_| {
                for (out, &z) in out.iter_mut().zip(z) {
                    out.write(square(z));
                }
            },
        ),
        (3.0, 0.0) => in_two_tiers(isa, [z], out, |[z]| power::quick_cube(z), &|[z]| {
            power::pow(isa, z, exponent)
        }),
        (-1.0, 0.0) => inverses(isa, z, out, &|[z]| power::pow(isa, z, exponent)),
        (0.5, 0.0) => roots(isa, z, out, &|[z]| power::pow(isa, z, exponent)),
        _ => apply::<power::Pow, _, 2>(
            isa,
            [z, w],
            out,
            Some(&|[z, w]| {
                let is_square = cast::<_, C64>(w) == C64::from(2.0);
                if is_square { square(z) } else { widened([z, w], |[z, w]| power::pow(isa, z, w)) }
            }),
        ),
    }
}

/// As [`pow`].
pub(crate) fn single_pow(isa: Isa, z: &[C32], w: &[C32], out: &mut [MaybeUninit<C32>]) {
    if *w == [C32::from(2.0)] { products(isa, z, z, out) } else { pow(isa, z, w, out) }
}

/// `z * z`, with the same NaN in each copy of the code.
#[inline(always)]
fn square<T: Element>(z: T) -> T {
    if T::DTYPE == C32::DTYPE {
        return cast(super::product::product(cast(z), cast(z)));
    }
    let standard = |x: f64| if x.is_nan() { f64::NAN } else { x };
    let square = cast::<T, C64>(z) * cast::<T, C64>(z);
    cast(C64::new(standard(square.re), standard(square.im)))
}

type Careful<'a> = &'a dyn Fn([C64; 1]) -> C64;

fn inverses<T: Element>(isa: Isa, z: &[T], out: &mut [MaybeUninit<T>], careful: Careful<'_>) {
    in_two_tiers(isa, [z], out, |[z]| arithmetic::quick_reciprocal(z), careful);
}

fn roots<T: Element>(isa: Isa, z: &[T], out: &mut [MaybeUninit<T>], careful: Careful<'_>) {
    in_two_tiers(isa, [z], out, |[z]| quick_sqrt(z), careful);
}
