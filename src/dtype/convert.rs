//! Casting one element to another type, with one rounding and no branch that stops vectorising.
#![allow(unsafe_code)]

use half::{bf16, f16};
use num_complex::Complex;

/// An element of any type, without loss. Once inlined, the variant is a constant.
#[derive(Clone, Copy)]
pub enum Wide {
    Signed(i64),
    Unsigned(u64),
    Single(f32),
    Double(f64),
    Complex(Complex<f64>),
}

pub trait Convert: Copy {
    #[doc(hidden)]
    fn widen(self) -> Wide;
    /// Integers wrap; floats truncate and saturate, and NaN gives 0; a real type drops the
    /// imaginary part.
    #[doc(hidden)]
    fn narrow(wide: Wide) -> Self;
}

#[inline(always)]
pub(crate) fn cast<From: Convert, To: Convert>(value: From) -> To {
    To::narrow(value.widen())
}

/// Replaces any NaN with the same one. Which of two NaNs a sum keeps depends on the order of its
/// operands, and the compiler picks that afresh for each copy of a loop.
#[inline(always)]
pub(crate) fn with_standard_nan<T: Convert>(value: T) -> T {
    let standard = |part: f64| if part.is_nan() { f64::NAN } else { part };
    match value.widen() {
        Wide::Single(x) if x.is_nan() => T::narrow(Wide::Single(f32::NAN)),
        Wide::Double(x) if x.is_nan() => T::narrow(Wide::Double(f64::NAN)),
        Wide::Complex(z) if z.is_nan() => {
            T::narrow(Wide::Complex(Complex::new(standard(z.re), standard(z.im))))
        }
        _ => value,
    }
}

/// The same as `$x as $int`, which the compiler does not vectorise.
macro_rules! saturate {
    ($x:expr, $float:ty, $int:ty) => {{
        let (x, low, limit) = ($x, <$int>::MIN as $float, (<$int>::MAX as i128 + 1) as $float);
        let inside = if x < limit { x } else { 0.0 };
        let inside = if inside > low { inside } else { low };
        // SAFETY: `inside` is in `low..limit`, whose integer parts all fit; NaN became 0.
        let truncated: $int = unsafe { inside.to_int_unchecked() };
        if x >= limit { <$int>::MAX } else { truncated }
    }};
}

macro_rules! integers {
    ($variant:ident: $($int:ty),*) => {$(
        impl Convert for $int {
            #[inline(always)]
            fn widen(self) -> Wide {
                Wide::$variant(self.into())
            }

            #[inline(always)]
            fn narrow(wide: Wide) -> $int {
                match wide {
                    Wide::Signed(x) => x as $int,
                    Wide::Unsigned(x) => x as $int,
                    Wide::Single(x) => saturate!(x, f32, $int),
                    Wide::Double(x) => saturate!(x, f64, $int),
                    Wide::Complex(z) => z.re as $int,
                }
            }
        }
    )*};
}
integers!(Signed: i8, i16, i32, i64);
integers!(Unsigned: u8, u16, u32, u64);

macro_rules! floats {
    ($($variant:ident: $float:ty),*) => {$(
        impl Convert for $float {
            #[inline(always)]
            fn widen(self) -> Wide {
                Wide::$variant(self)
            }

            #[inline(always)]
            fn narrow(wide: Wide) -> $float {
                match wide {
                    Wide::Signed(x) => x as $float,
                    Wide::Unsigned(x) => x as $float,
                    Wide::Single(x) => x as $float,
                    Wide::Double(x) => x as $float,
                    Wide::Complex(z) => z.re as $float,
                }
            }
        }

        impl Convert for Complex<$float> {
            #[inline(always)]
            fn widen(self) -> Wide {
                Wide::Complex(Complex::new(self.re.into(), self.im.into()))
            }

            #[inline(always)]
            fn narrow(wide: Wide) -> Self {
                let imaginary = if let Wide::Complex(z) = wide { z.im as $float } else { 0.0 };
                Complex::new(<$float>::narrow(wide), imaginary)
            }
        }
    )*};
}
floats!(Single: f32, Double: f64);

impl Convert for bool {
    #[inline(always)]
    fn widen(self) -> Wide {
        Wide::Unsigned(self.into())
    }

    #[inline(always)]
    fn narrow(wide: Wide) -> bool {
        match wide {
            Wide::Signed(x) => x != 0,
            Wide::Unsigned(x) => x != 0,
            Wide::Single(x) => x != 0.0,
            Wide::Double(x) => x != 0.0,
            Wide::Complex(z) => (z.re != 0.0) | (z.im != 0.0),
        }
    }
}

impl Convert for f16 {
    #[inline(always)]
    fn widen(self) -> Wide {
        Wide::Single(self.to_f32_const())
    }

    #[inline(always)]
    fn narrow(wide: Wide) -> f16 {
        f16::from_f32_const(rounded_to_odd(wide))
    }
}

impl Convert for bf16 {
    #[inline(always)]
    fn widen(self) -> Wide {
        Wide::Single(f32::from_bits(u32::from(self.to_bits()) << 16))
    }

    #[inline(always)]
    fn narrow(wide: Wide) -> bf16 {
        let single = rounded_to_odd(wide);
        let bits = single.to_bits();
        let nearest_even = bits.wrapping_add(0x7fff + (bits >> 16 & 1));
        let quiet_nan = bits | 0x0040_0000;
        bf16::from_bits((if single.is_nan() { quiet_nan } else { nearest_even } >> 16) as u16)
    }
}

/// An `f32` whose last bit is set if any was lost, so that rounding it again to 16 bits gives what
/// a single rounding would.
#[inline(always)]
fn rounded_to_odd(wide: Wide) -> f32 {
    let sticky =
        |x: u64| if x >> 53 == 0 { x } else { x & !0x7ff | u64::from(x & 0x7ff != 0) << 11 };
    let double = match wide {
        Wide::Single(x) => return x,
        Wide::Signed(x) => (sticky(x.unsigned_abs()) as f64).copysign(x as f64),
        Wide::Unsigned(x) => sticky(x) as f64,
        Wide::Double(x) => x,
        Wide::Complex(z) => z.re,
    };
    let nearest = double as f32;
    let (have, want) = (f64::from(nearest).abs(), double.abs());
    let toward_zero = nearest.to_bits().wrapping_sub(u32::from(have > want));
    f32::from_bits(toward_zero | u32::from(have != want))
}
