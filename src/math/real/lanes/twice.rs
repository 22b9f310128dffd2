//! Two registers that take every step together.

use std::mem::MaybeUninit;

use super::{Lanes, Table};

#[derive(Clone, Copy)]
pub(super) struct Twice<L>(L, L);

macro_rules! on_both {
    ($($name:ident($($operand:ident: $kind:ty),*) -> $result:ty;)*) => {$(
        #[inline(always)]
        fn $name($($operand: $kind),*) -> $result {
            Twice(L::$name($($operand.0),*), L::$name($($operand.1),*))
        }
    )*};
    ($result:ty: $($name:ident)*) => {$(
        #[inline(always)]
        fn $name(self, other: Self) -> $result {
            Twice(self.0.$name(other.0), self.1.$name(other.1))
        }
    )*};
}

impl<L: Lanes> Lanes for Twice<L> {
    type Element = L::Element;
    type Mask = Twice<L::Mask>;
    const LANES: usize = 2 * L::LANES;
    const FUSED: bool = L::FUSED;

    on_both!(Self: add sub mul div min max and or xor add_bits sub_bits);
    on_both!(Self::Mask: lt le eq);
    on_both! {
        select(mask: Self::Mask, yes: Self, no: Self) -> Self;
        both(a: Self::Mask, b: Self::Mask) -> Self::Mask;
        either(a: Self::Mask, b: Self::Mask) -> Self::Mask;
        invert(mask: Self::Mask) -> Self::Mask;
    }

    #[inline(always)]
    fn splat(x: L::Element) -> Self {
        Twice(L::splat(x), L::splat(x))
    }
    #[inline(always)]
    fn load(from: &[L::Element]) -> Self {
        Twice(L::load(from), L::load(&from[L::LANES..]))
    }
    #[inline(always)]
    fn store(self, to: &mut [MaybeUninit<L::Element>]) {
        self.0.store(to);
        self.1.store(&mut to[L::LANES..]);
    }
    #[inline(always)]
    fn look_up(self, table: &Table<L::Element>) -> Self {
        Twice(self.0.look_up(table), self.1.look_up(table))
    }
    #[inline(always)]
    fn exponent_field(self) -> Self {
        Twice(self.0.exponent_field(), self.1.exponent_field())
    }
    #[inline(always)]
    fn scale(self, sixteenths: Self, pattern: Self) -> Self {
        Twice(self.0.scale(sixteenths.0, pattern.0), self.1.scale(sixteenths.1, pattern.1))
    }
    #[inline(always)]
    fn is_positive_normal(self) -> Self::Mask {
        Twice(self.0.is_positive_normal(), self.1.is_positive_normal())
    }
    #[inline(always)]
    fn sqrt(self) -> Self {
        Twice(self.0.sqrt(), self.1.sqrt())
    }
    #[inline(always)]
    fn mul_add(self, factor: Self, addend: Self) -> Self {
        const { assert!(L::FUSED, "`fused` is not forwarded") };
        Twice(self.0.mul_add(factor.0, addend.0), self.1.mul_add(factor.1, addend.1))
    }
    #[inline(always)]
    fn shl(self, count: u32) -> Self {
        Twice(self.0.shl(count), self.1.shl(count))
    }
    #[inline(always)]
    fn shr(self, count: u32) -> Self {
        Twice(self.0.shr(count), self.1.shr(count))
    }
    #[inline(always)]
    fn mask_bits(mask: Self::Mask) -> u64 {
        L::mask_bits(mask.0) | L::mask_bits(mask.1) << L::LANES
    }
    #[inline(always)]
    fn call<R>(work: impl FnOnce() -> R) -> R {
        L::call(work)
    }
}
