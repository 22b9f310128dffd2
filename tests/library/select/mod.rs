//! Advanced indexing, sorting, searching and sets, against plain loops and the standard library.

macro_rules! for_real_types {
    ($check:ident $arguments:tt) => {
        for_real_types!($check $arguments: i8 i16 i32 i64 u8 u16 u32 u64 f16 bf16 f32 f64)
    };
    ($check:ident $arguments:tt: $($type:ty)*) => {{ $($check::<$type> $arguments?;)* }};
}

mod indexing;
mod order;

use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};
use xparray::extra::{Combine, put, scatter};
use xparray::{
    self as xp, Array, Complex, Element, ErrorKind, NewAxis, RealValued, Result, Side, View,
    ViewMut, array, bf16, f16, s, simd,
};

const NAN: f64 = f64::NAN;

fn vector<T: Element>(elements: &[T]) -> Array<T> {
    elements.iter().copied().collect()
}

fn counting(shape: &[usize]) -> Array<i64> {
    let elements: Vec<i64> = (0..shape.iter().product::<usize>() as i64).collect();
    View::from_slice(shape, &elements).unwrap().to_array().unwrap()
}

fn same_bits<T: bytemuck::Pod>(a: &[T], b: &[T]) -> bool {
    bytemuck::cast_slice::<T, u8>(a) == bytemuck::cast_slice::<T, u8>(b)
}

fn message<T: std::fmt::Debug>(result: Result<T>) -> String {
    result.unwrap_err().to_string()
}

fn at_every_level(check: impl Fn() -> Result<()>) -> Result<()> {
    simd::levels().iter().try_for_each(|&level| simd::with_level(level, &check))
}
