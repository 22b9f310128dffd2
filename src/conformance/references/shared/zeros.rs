//! Arrays with and without zeros, for the functions that ask which elements are zero.

use crate::conformance::references::prelude::*;

pub(crate) fn zero_with_odds(g: &Cases, shape: &[usize], odds: f64) -> HostArray {
    let zero = || g.pick(&[0.0, -0.0]);
    array_with(g.dtype, shape, || match samples::normal(g, g.draw(Fill::Awkward.of(g.dtype))) {
        _ if g.fraction() < odds => C64::new(zero(), zero()).into(),
        x if x.truth() => x,
        _ => Scalar::Int(1),
    })
}

pub(crate) fn zeros(g: &Cases, shape: &[usize]) -> HostArray {
    zero_with_odds(g, shape, 1.0)
}

pub(crate) fn nonzeros(g: &Cases, shape: &[usize]) -> HostArray {
    zero_with_odds(g, shape, 0.0)
}

pub(crate) fn mixed(g: &Cases, shape: &[usize]) -> HostArray {
    zero_with_odds(g, shape, 0.5)
}

/// Each landmark, and values that are zero in a narrower type, alone among `others`.
pub(crate) fn special_cases(g: &mut Cases, others: i128) {
    reduction::landmarks_among(g, [others; 2]);
    let (least, top_bit) =
        (g.dtype.smallest_normal(), Scalar::Int(1 << (8 * g.dtype.size().min(8) - 1)));
    let parts =
        [(0.5, 0.0), (-1.0, 0.0), (least, 0.0), (0.0, least), (f64::NAN, 0.0), (0.0, f64::NAN)];
    for value in parts.map(|(re, im)| C64::new(re, im).into()).into_iter().chain([top_bit]) {
        for (length, at) in [(1, 0), (67, 5), (67, 66)] {
            g.push(g.call().arg(samples::constant(g.dtype, &[length], others).with(at, value)));
        }
    }
    if g.dtype.is_float() {
        let plain = samples::constant(g.dtype, &[35], others);
        (0..35).for_each(|at| g.push(g.call().arg(plain.with(at, f64::NAN))));
    }
    // These cancel in a sum, and share no bit.
    g.push(g.call().arg(HostArray::vector(g.dtype, [1, 2, -3])));
}
