//! The two element types in which decompositions are computed. `faer` is slow to compile, so it is
//! instantiated for these alone.

use faer::traits::ComplexField;
use num_complex::Complex;

use crate::math;

pub(super) type C64 = Complex<f64>;

pub(super) trait Field: ComplexField<Real = f64> + bytemuck::Pod {
    fn of(real: f64) -> Self;
    fn real_part(self) -> f64;
    fn conjugate(self) -> Self;
    fn magnitude(self) -> f64;
    /// Within a factor of two of the magnitude, and cheaper.
    fn rough_magnitude(self) -> f64;
    /// Division that neither overflows nor underflows needlessly.
    fn over(self, divisor: Self) -> Self;
    fn map_parts(self, map: impl Fn(f64) -> f64) -> Self;
    fn squared_magnitude(self) -> f64;
    fn complex(self) -> C64;
    /// The real field drops the imaginary part.
    fn of_complex(z: C64) -> Self;

    #[inline(always)]
    fn times(self, factor: f64) -> Self {
        self.map_parts(|part| part * factor)
    }

    #[inline(always)]
    fn divided_by(self, divisor: f64) -> Self {
        self.map_parts(|part| part / divisor)
    }

    /// Multiplies by a power of two, which itself may be out of range.
    fn shifted(self, exponent: i32) -> Self {
        self.map_parts(|part| libm::scalbn(part, exponent))
    }

    /// Of magnitude 1, even for zero.
    fn phase(self) -> Self {
        if self == Self::of(0.0) {
            return Self::of(1.0);
        }
        // The magnitude of a subnormal number would have too few digits.
        let scaled = self.divided_by(self.rough_magnitude());
        scaled.divided_by(scaled.squared_magnitude().sqrt())
    }
}

impl Field for f64 {
    fn of(real: f64) -> f64 {
        real
    }

    fn real_part(self) -> f64 {
        self
    }

    fn conjugate(self) -> f64 {
        self
    }

    fn magnitude(self) -> f64 {
        self.abs()
    }

    fn rough_magnitude(self) -> f64 {
        self.abs()
    }

    fn over(self, divisor: f64) -> f64 {
        self / divisor
    }

    fn map_parts(self, map: impl Fn(f64) -> f64) -> f64 {
        map(self)
    }

    fn squared_magnitude(self) -> f64 {
        self * self
    }

    fn complex(self) -> C64 {
        self.into()
    }

    fn of_complex(z: C64) -> f64 {
        z.re
    }
}

impl Field for C64 {
    fn of(real: f64) -> C64 {
        C64::new(real, 0.0)
    }

    fn real_part(self) -> f64 {
        self.re
    }

    fn conjugate(self) -> C64 {
        self.conj()
    }

    fn magnitude(self) -> f64 {
        math::complex::abs(self)
    }

    fn rough_magnitude(self) -> f64 {
        self.re.abs().max(self.im.abs())
    }

    fn over(self, divisor: C64) -> C64 {
        math::complex::divide(self, divisor)
    }

    fn map_parts(self, map: impl Fn(f64) -> f64) -> C64 {
        C64::new(map(self.re), map(self.im))
    }

    fn squared_magnitude(self) -> f64 {
        self.norm_sqr()
    }

    fn complex(self) -> C64 {
        self
    }

    fn of_complex(z: C64) -> C64 {
        z
    }
}

/// Picks the instance of a generic function for an array of `f64` or of `Complex<f64>`.
macro_rules! for_field {
    ($array:expr, $function:ident) => {
        if $array.dtype() == $crate::DType::Float64 {
            $function::<f64>
        } else {
            $function::<$crate::Complex<f64>>
        }
    };
}
pub(super) use for_field;
