//! Writing out a sequence.

use num_complex::Complex;

use super::threads;
use crate::dtype::convert::cast;
use crate::dtype::{Class, DType, Element, with_element};
use crate::error::Result;
use crate::program::sequence::Sequence;
use crate::simd::Isa;
use crate::storage::Raw;

pub(crate) fn tabulate(sequence: Sequence, len: usize, dtype: DType) -> Result<Raw> {
    let values = match sequence {
        Sequence::Integers { start, step } if Class::Integer.contains(dtype) => {
            let (start, step) = (start as i64, step as i64);
            let computed = if dtype.size() < 8 { DType::Int32 } else { DType::Int64 };
            with_element!(computed, [Int32 Int64], T => {
                each(len, move |i, _| cast::<i64, T>(start.wrapping_add(step.wrapping_mul(i))))
            })
        }
        Sequence::Integers { start, step } => {
            each(len, move |i, _| start.wrapping_add(step.wrapping_mul(i128::from(i))) as f64)
        }
        Sequence::Steps { start, step, scale } => {
            let computed = if dtype == DType::Float32 { dtype } else { DType::Float64 };
            with_element!(computed, [Float32 Float64], T => {
                each(len, move |_, i| cast::<f64, T>((start + i * step) * scale))
            })
        }
        Sequence::Lines { re, im } => match dtype {
            DType::Complex64 | DType::Complex128 => each(
                len,
                #[inline(always)]
                move |_, i| Complex::new(re.at(i), im.at(i)),
            ),
            DType::Float32 => each(
                len,
                #[inline(always)]
                move |_, i| re.at(i) as f32,
            ),
            _ => each(
                len,
                #[inline(always)]
                move |_, i| re.at(i),
            ),
        },
        #[cfg(feature = "random")]
        Sequence::Random { stream, draw } => super::random::tabulate(stream, draw, len, dtype),
    };
    values?.cast(dtype)
}

/// Elements in one task.
const CHUNK: usize = 1 << 14;

/// Element `i` is `value(i, i as f64)`, which is inlined at every SIMD level.
fn each<T: Element>(len: usize, value: impl Fn(i64, f64) -> T + Sync + Copy) -> Result<Raw> {
    let mut out = Raw::host_unfilled(T::DTYPE, &[len])?;
    let chunks = out.elements_mut::<T>().chunks_mut(CHUNK);
    threads::for_each_item(chunks, len.saturating_mul(8), |place, chunk| {
        let first = (place * CHUNK) as i64;
        Isa::current().run(
            #[inline(always)]
            move |_| {
                // Most SIMD levels convert only 32-bit integers to floats.
                for (offset, out) in chunk.iter_mut().enumerate() {
                    *out = value(first + offset as i64, first as f64 + f64::from(offset as i32));
                }
            },
        );
    });
    Ok(out)
}
