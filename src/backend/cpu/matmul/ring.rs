//! The arithmetic that a matrix product needs.

use num_complex::Complex;

use crate::dtype::Element;
use crate::simd::Isa;

/// Signed integers go through the unsigned ones, which wrap to the same bits.
pub(super) trait Ring: Element {
    const ZERO: Self;
    /// The unit, for the types that `gemm` takes.
    const GEMM_ONE: Option<Self>;
    const IS_REAL_FLOAT: bool = false;

    #[inline(always)]
    fn conjugate_if(self, _: bool) -> Self {
        self
    }

    fn plus(self, other: Self) -> Self;

    /// `self + a * b`
    fn plus_product(self, a: Self, b: Self, isa: Isa) -> Self;
}

macro_rules! integers {
    ($($int:ty),*) => {$(
        impl Ring for $int {
            const ZERO: Self = 0;
            const GEMM_ONE: Option<Self> = None;

            #[inline(always)]
            fn plus(self, other: Self) -> Self {
                self.wrapping_add(other)
            }

            #[inline(always)]
            fn plus_product(self, a: Self, b: Self, _: Isa) -> Self {
                self.wrapping_add(a.wrapping_mul(b))
            }
        }
    )*};
}
integers!(u8, u16, u32, u64);

macro_rules! floats {
    ($($float:ty),*) => {$(
        impl Ring for $float {
            const ZERO: Self = 0.0;
            const GEMM_ONE: Option<Self> = Some(1.0);
            const IS_REAL_FLOAT: bool = true;

            #[inline(always)]
            fn plus(self, other: Self) -> Self {
                self + other
            }

            #[inline(always)]
            fn plus_product(self, a: Self, b: Self, isa: Isa) -> Self {
                if isa.has_fma() { a.mul_add(b, self) } else { self + a * b }
            }
        }

        impl Ring for Complex<$float> {
            const ZERO: Self = Complex::new(0.0, 0.0);
            const GEMM_ONE: Option<Self> = Some(Complex::new(1.0, 0.0));

            #[inline(always)]
            fn conjugate_if(self, conjugates: bool) -> Self {
                let sign: $float = if conjugates { -0.0 } else { 0.0 };
                Complex::new(self.re, <$float>::from_bits(self.im.to_bits() ^ sign.to_bits()))
            }

            #[inline(always)]
            fn plus(self, other: Self) -> Self {
                self + other
            }

            #[inline(always)]
            fn plus_product(self, a: Self, b: Self, isa: Isa) -> Self {
                Complex::new(
                    self.re.plus_product(a.re, b.re, isa).plus_product(-a.im, b.im, isa),
                    self.im.plus_product(a.re, b.im, isa).plus_product(a.im, b.re, isa),
                )
            }
        }
    )*};
}
floats!(f32, f64);
