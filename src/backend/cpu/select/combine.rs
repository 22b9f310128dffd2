//! The operators of a scatter that accumulates.
#![allow(unsafe_code)]

use super::tile::{Tile, TileLoop};
use crate::dtype::{Class, DType, with_element};
use crate::program::selection::Combine;

impl Combine {
    /// For a dtype of the operator's class.
    pub(super) fn tile_loop(self, dtype: DType) -> TileLoop {
        macro_rules! kernel {
            ($dtype:expr, $dtypes:tt, |$a:ident, $b:ident| $result:expr) => {
                with_element!($dtype, $dtypes, T => {
                    unsafe fn kernel(tile: &Tile) -> Option<()> {
                        let combine = |$a: T, $b: T| $result;
                        // SAFETY: a kernel gets writable elements and readable values of its dtype.
                        unsafe { tile.visit::<T>(|own, value| *own = combine(*own, *value)) }
                    }
                    kernel
                })
            };
        }
        macro_rules! floating {
            ($($operation:tt)*) => {
                kernel!(dtype, [Float16 BFloat16 Float32 Float64 Complex64 Complex128], $($operation)*)
            };
        }
        macro_rules! real_floating {
            ($($operation:tt)*) => {
                kernel!(dtype, [Float16 BFloat16 Float32 Float64], $($operation)*)
            };
        }
        // The sign of an integer makes no difference to the bits of these results.
        macro_rules! bits {
            ($($operation:tt)*) => {
                kernel!(dtype.signed_of_same_size(), [Int8 Int16 Int32 Int64], $($operation)*)
            };
        }

        let is_floating = Class::Floating.contains(dtype);
        match self {
            Combine::Add if is_floating => floating!(|a, b| a + b),
            Combine::Add => bits!(|a, b| a.wrapping_add(b)),
            Combine::Multiply if is_floating => floating!(|a, b| a * b),
            Combine::Multiply => bits!(|a, b| a.wrapping_mul(b)),
            Combine::Minimum if is_floating => real_floating!(|a, b| {
                if b.is_nan() || (b.total_cmp(&a).is_lt() && !a.is_nan()) { b } else { a }
            }),
            Combine::Minimum => kernel!(dtype, integers, |a, b| a.min(b)),
            Combine::Maximum if is_floating => real_floating!(|a, b| {
                if b.is_nan() || (b.total_cmp(&a).is_gt() && !a.is_nan()) { b } else { a }
            }),
            Combine::Maximum => kernel!(dtype, integers, |a, b| a.max(b)),
            Combine::BitwiseAnd => bits!(|a, b| a & b),
            Combine::BitwiseOr => bits!(|a, b| a | b),
            Combine::BitwiseXor => bits!(|a, b| a ^ b),
        }
    }
}
