//! Normal numbers from random bits, by operators that give the same bits on every device.
#![allow(unsafe_code)]

use std::borrow::Cow;
use std::f64::consts::TAU;

use crate::backend;
use crate::dtype::DType;
use crate::error::Result;
use crate::math::philox::Stream;
use crate::ops::elementwise::{add, cos, log, multiply, sin, sqrt};
use crate::program::Program;
use crate::program::sequence::{Draw, Sequence};
use crate::storage::{Device, Raw};

/// `len` values of `f32` or `f64`.
pub(super) fn normals(device: Device, stream: Stream, len: usize, dtype: DType) -> Result<Raw> {
    let (unsigned, signed, count) = match dtype {
        DType::Float32 => (DType::UInt32, DType::Int32, 32),
        _ => (DType::UInt64, DType::Int64, 64),
    };
    // The first half gives radii and the second angles. Both are aligned for a GPU's wide loads.
    let pairs = len.div_ceil(2).next_multiple_of(4);
    let sequence = Sequence::Random { stream, draw: Draw::Bits { low: 0, count } };
    let bits = backend::tabulate(device, sequence, 2 * pairs, unsigned)?;
    let halves = [0..pairs, pairs..2 * pairs].map(|half| bits.clone().narrowed(0, half));

    let mut program = Program::new(device);
    let radial = program.input(Cow::Borrowed(&halves[0]));
    let angular = program.input(Cow::Owned(halves[1].bitcast(signed)?));
    let (radial, angular) = (program.cast(radial, dtype)?, program.cast(angular, dtype)?);
    let unit = 1.0 / (1u128 << count) as f64;
    let mut constant =
        |x: f64| Raw::from_scalar(x.into(), dtype).map(|x| program.input(Cow::Owned(x)));
    let [half, unit, minus_two, arc] =
        [constant(0.5)?, constant(unit)?, constant(-2.0)?, constant(TAU * unit)?];
    let mut apply = |operator, terms: &[_]| program.apply(operator, dtype, terms);
    // Adding a half keeps the logarithm finite.
    let positive = apply(&add::OPERATOR, &[radial, half])?;
    let fraction = apply(&multiply::OPERATOR, &[positive, unit])?;
    let logarithm = apply(&log::OPERATOR, &[fraction])?;
    let square = apply(&multiply::OPERATOR, &[logarithm, minus_two])?;
    let radius = apply(&sqrt::OPERATOR, &[square])?;
    let angle = apply(&multiply::OPERATOR, &[angular, arc])?;
    let (across, up) = (apply(&cos::OPERATOR, &[angle])?, apply(&sin::OPERATOR, &[angle])?);
    let x = apply(&multiply::OPERATOR, &[radius, across])?;
    let y = apply(&multiply::OPERATOR, &[radius, up])?;
    program.outputs.extend([x, y]);

    let outs = [halves[0].bitcast(dtype)?, halves[1].bitcast(dtype)?];
    // SAFETY: the buffer is new, and each output takes the place of one input, element for element.
    unsafe { backend::map(&program, &outs.each_ref(), &[0])? };
    Ok(bits.bitcast(dtype)?.narrowed(0, 0..len))
}
