//! One lane, in portable arithmetic.

use std::mem::MaybeUninit;

use num_traits::{WrappingAdd, WrappingSub};

use super::{Lanes, Real, Table};

#[derive(Clone, Copy)]
pub(crate) struct Scalar<T, const FUSED: bool>(pub T);

/// `a b + c` with the error of the product kept, by Dekker's splitting. Factors above 2⁹⁹⁶ give NaN.
#[inline(always)]
fn emulate_fused(a: f64, b: f64, c: f64) -> f64 {
    #[inline(always)]
    fn halves(x: f64) -> (f64, f64) {
        let spread = x * 134_217_729.0;
        let high = spread - (spread - x);
        (high, x - high)
    }
    let ((a1, a0), (b1, b0)) = (halves(a), halves(b));
    let product = a * b;
    let product_error = (a1 * b1 - product) + a1 * b0 + a0 * b1 + a0 * b0;
    let sum = product + c;
    let taken = sum - product;
    sum + ((product - (sum - taken)) + (c - taken) + product_error)
}

macro_rules! binary {
    ($($name:ident($a:ident, $b:ident) = $value:expr;)*) => {$(
        #[inline(always)]
        fn $name(self, other: Self) -> Self {
            let ($a, $b) = (self.0, other.0);
            Self($value)
        }
    )*};
}

impl<T: Real, const FUSED: bool> Lanes for Scalar<T, FUSED> {
    type Element = T;
    type Mask = bool;
    const LANES: usize = 1;
    const FUSED: bool = FUSED;

    binary! {
        add(a, b) = a + b;
        sub(a, b) = a - b;
        mul(a, b) = a * b;
        div(a, b) = a / b;
        min(a, b) = if a < b { a } else { b };
        max(a, b) = if a > b { a } else { b };
        and(a, b) = T::from_word(a.to_word() & b.to_word());
        or(a, b) = T::from_word(a.to_word() | b.to_word());
        xor(a, b) = T::from_word(a.to_word() ^ b.to_word());
        add_bits(a, b) = T::from_word(a.to_word().wrapping_add(&b.to_word()));
        sub_bits(a, b) = T::from_word(a.to_word().wrapping_sub(&b.to_word()));
    }

    #[inline(always)]
    fn splat(x: T) -> Self {
        Self(x)
    }
    #[inline(always)]
    fn load(from: &[T]) -> Self {
        Self(from[0])
    }
    #[inline(always)]
    fn store(self, to: &mut [MaybeUninit<T>]) {
        to[0].write(self.0);
    }
    #[inline(always)]
    fn look_up(self, table: &Table<T>) -> Self {
        Self(table[self.0.table_index()])
    }
    #[inline(always)]
    fn sqrt(self) -> Self {
        Self(self.0.sqrt())
    }
    #[inline(always)]
    fn mul_add(self, factor: Self, addend: Self) -> Self {
        Self(if FUSED { self.0.mul_add(factor.0, addend.0) } else { self.0 * factor.0 + addend.0 })
    }
    #[inline(always)]
    fn fused(self, factor: Self, addend: Self) -> Self {
        if FUSED {
            return self.mul_add(factor, addend);
        }
        let (a, b, c): (f64, f64, f64) = (self.0.into(), factor.0.into(), addend.0.into());
        Self(T::narrow(if size_of::<T>() == 4 { a * b + c } else { emulate_fused(a, b, c) }))
    }
    #[inline(always)]
    fn shl(self, count: u32) -> Self {
        Self(T::from_word(self.0.to_word() << count as usize))
    }
    #[inline(always)]
    fn shr(self, count: u32) -> Self {
        Self(T::from_word(self.0.to_word() >> count as usize))
    }
    #[inline(always)]
    fn lt(self, other: Self) -> bool {
        self.0 < other.0
    }
    #[inline(always)]
    fn le(self, other: Self) -> bool {
        self.0 <= other.0
    }
    #[inline(always)]
    fn eq(self, other: Self) -> bool {
        self.0 == other.0
    }
    #[inline(always)]
    fn select(mask: bool, yes: Self, no: Self) -> Self {
        if mask { yes } else { no }
    }
    #[inline(always)]
    fn both(a: bool, b: bool) -> bool {
        a & b
    }
    #[inline(always)]
    fn either(a: bool, b: bool) -> bool {
        a | b
    }
    #[inline(always)]
    fn invert(mask: bool) -> bool {
        !mask
    }
    #[inline(always)]
    fn mask_bits(mask: bool) -> u64 {
        mask.into()
    }
}
