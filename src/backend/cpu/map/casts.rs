//! The kernels that change dtype.

use half::f16;

use crate::dtype::convert::cast;
use crate::dtype::{DType, Element, with_element};
use crate::math::float16;
use crate::program::kernel::{Call, Filled, Kernel, Run};

/// The kernel for a cast that a program may have, or for a copy.
pub(super) fn kernel(from: DType, to: DType) -> Kernel {
    use DType::*;
    let run: Run = match (from, to) {
        _ if from == to => with_element!(from, T => copy::<T>),
        (Float16, _) => widen_f16,
        (Float32, Float16) => narrow_to_f16,
        (BFloat16, _) => convert::<half::bf16, f32>,
        (_, Float16) => {
            with_element!(from, [Int32 Int64 UInt32 UInt64 Float64], F => narrow_twice::<F>)
        }
        (_, BFloat16) => {
            with_element!(from, [Int32 Int64 UInt32 UInt64 Float32 Float64], F => convert::<F, half::bf16>)
        }
        (Complex64 | Complex128, _) => with_element!(from, [Complex64 Complex128], F => {
            with_element!(to, [Bool Complex64 Complex128], T => convert::<F, T>)
        }),
        _ => {
            with_element!(from, [Bool Int8 Int16 Int32 Int64 UInt8 UInt16 UInt32 UInt64 Float32 Float64], F => {
                with_element!(to, [Bool Int8 Int16 Int32 Int64 UInt8 UInt16 UInt32 UInt64 Float32 Float64
                    Complex64 Complex128], T => convert::<F, T>)
            })
        }
    };
    Kernel { dtype: from, run, in_place: false, takes_short_slices: false, weight: 1 }
}

fn copy<T: Element>(call: Call<'_>) -> Filled<'_> {
    let (_, [from], to) = call.slices::<T, T, 1>();
    to.write_copy_of_slice(from);
    Filled::BY_KERNEL
}

fn convert<F: Element, T: Element>(call: Call<'_>) -> Filled<'_> {
    call.map(
        #[inline(always)]
        |[x]: [F; 1]| cast::<F, T>(x),
    )
}

fn widen_f16(call: Call<'_>) -> Filled<'_> {
    let (isa, [from], to) = call.slices::<f16, f32, 1>();
    float16::widen(isa, from, to);
    Filled::BY_KERNEL
}

/// By way of `f32`, from which the processor converts.
fn narrow_twice<F: Element>(call: Call<'_>) -> Filled<'_> {
    const LANES: usize = 512;
    let (isa, [from], to) = call.slices::<F, f16, 1>();
    let mut singles = [0.0; LANES];
    for (from, to) in from.chunks(LANES).zip(to.chunks_mut(LANES)) {
        isa.run(
            #[inline(always)]
            |_| {
                for (single, x) in singles.iter_mut().zip(from) {
                    *single = on_the_way_to_f16(*x);
                }
            },
        );
        float16::narrow(isa, &singles[..from.len()], to);
    }
    Filled::BY_KERNEL
}

/// An `f32` that rounds to the same `f16` as `x`. Only the range of `f16` matters, in which integers
/// are exact, and an `f64` need only have its lost bits noted in the last one that is kept.
#[inline(always)]
fn on_the_way_to_f16<F: Element>(x: F) -> f32 {
    const LOST: u64 = (1 << (f64::MANTISSA_DIGITS - f32::MANTISSA_DIGITS)) - 1;
    if F::DTYPE != DType::Float64 {
        return cast(x);
    }
    let bits = cast::<F, f64>(x).to_bits();
    f64::from_bits((bits | ((bits & LOST) + LOST)) & !LOST) as f32
}

fn narrow_to_f16(call: Call<'_>) -> Filled<'_> {
    let (isa, [from], to) = call.slices::<f32, f16, 1>();
    float16::narrow(isa, from, to);
    Filled::BY_KERNEL
}
