//! The secular equation `1 + Σ z[j]² / (p[j] - x) = 0`, whose roots are the eigenvalues of
//! `diag(p) + z zᵀ`.
//!
//! A root is kept as its offset from the nearest pole, so that its distance from every pole has
//! all its digits. The vectors are those of the `z` for which the computed roots are exact, which
//! makes them orthogonal however close the roots are (Gu and Eisenstat).

use super::dense::{Dense, filled};
use crate::backend::cpu::linalg::stack::{Failure, NO_CONVERGENCE};
use crate::simd::Isa;

/// Interpolation takes about five steps. After this many, bisection takes over.
const MOST_INTERPOLATIONS: usize = 30;
/// Enough to bisect down to neighbouring floats.
const MOST_STEPS: usize = MOST_INTERPOLATIONS + 66;

/// The poles, in strictly ascending order.
#[derive(Clone, Copy)]
pub(super) enum Poles<'a> {
    Values(&'a [f64]),
    /// The squares of these, which are not negative.
    SquaresOf(&'a [f64]),
}

impl Poles<'_> {
    /// Each pole less the one at `origin`.
    #[inline(always)]
    fn write_offsets(self, origin: usize, out: &mut [f64]) {
        match self {
            Poles::Values(d) => out.iter_mut().zip(d).for_each(|(out, x)| *out = x - d[origin]),
            Poles::SquaresOf(d) => {
                let base = d[origin];
                out.iter_mut().zip(d).for_each(|(out, x)| *out = (x - base) * (x + base));
            }
        }
    }

    fn root(self, origin: usize, offset: f64) -> f64 {
        match self {
            Poles::Values(d) => d[origin] + offset,
            Poles::SquaresOf(d) => {
                d[origin] + offset / (d[origin] + (d[origin] * d[origin] + offset).sqrt())
            }
        }
    }
}

/// The roots, or their square roots if the poles are squares, and for each a column that points
/// along its eigenvector. No element of `z` is zero.
pub(super) fn solve(poles: Poles<'_>, z: &[f64]) -> Result<(Vec<f64>, Dense<f64>), Failure> {
    let n = z.len();
    let (mut roots, mut vectors) = (filled(n, 0.0)?, Dense::zeros(n, n)?);
    let (mut exact_z, mut gaps) = (filled(n, 1.0)?, filled(n, 0.0)?);
    Isa::current().run(
        #[inline(always)]
        |_| {
            for i in 0..n {
                let distances = vectors.column_mut(i);
                let (origin, offset) = find_root(poles, z, i, distances).ok_or(NO_CONVERGENCE)?;
                roots[i] = poles.root(origin, offset);
                distances.iter_mut().for_each(|distance| *distance -= offset);
                poles.write_offsets(i, &mut gaps);
                gaps[i] = -1.0;
                for ((square, distance), gap) in exact_z.iter_mut().zip(&*distances).zip(&gaps) {
                    *square *= distance / gap;
                }
            }
            exact_z.iter_mut().zip(z).for_each(|(square, z)| *square = square.sqrt().copysign(*z));
            for i in 0..n {
                vectors.column_mut(i).iter_mut().zip(&exact_z).for_each(|(x, z)| *x = z / *x);
            }
            Ok(())
        },
    )?;
    Ok((roots, vectors))
}

/// Some of the terms, added up.
#[derive(Clone, Copy)]
struct Terms {
    value: f64,
    slope: f64,
}

#[inline(always)]
fn terms(offsets: &[f64], z: &[f64], x: f64) -> Terms {
    const LANES: usize = 4;
    let (mut values, mut slopes) = ([0.0; LANES], [0.0; LANES]);
    let ((offsets, last_offsets), (z, last_z)) =
        (offsets.as_chunks::<LANES>(), z.as_chunks::<LANES>());
    for (offsets, z) in offsets.iter().zip(z) {
        for lane in 0..LANES {
            let ratio = z[lane] / (offsets[lane] - x);
            values[lane] += z[lane] * ratio;
            slopes[lane] += ratio * ratio;
        }
    }
    let mut sum = Terms { value: values.iter().sum(), slope: slopes.iter().sum() };
    for (offset, z) in last_offsets.iter().zip(last_z) {
        let ratio = z / (offset - x);
        sum = Terms { value: sum.value + z * ratio, slope: sum.slope + ratio * ratio };
    }
    sum
}

/// The root above pole `i`, as the nearest pole and the offset from it. Leaves the poles' own
/// offsets in `offsets`.
#[inline(always)]
fn find_root(poles: Poles<'_>, z: &[f64], i: usize, offsets: &mut [f64]) -> Option<(usize, f64)> {
    poles.write_offsets(i, offsets);
    if z.len() == 1 {
        return Some((0, z[0] * z[0]));
    }
    // The root lies between `low` and `high`. The pole `other` is the second nearest.
    let (origin, other, mut low, mut high, mut x);
    if i + 1 == z.len() {
        x = z.iter().map(|z| z * z).sum::<f64>();
        (origin, other, low, high) = (i, i - 1, 0.0, 2.0 * x);
    } else {
        let gap = offsets[i + 1];
        if 1.0 + terms(offsets, z, gap / 2.0).value > 0.0 {
            (origin, other, low, high, x) = (i, i + 1, 0.0, gap, gap / 2.0);
        } else {
            (origin, other, low, high, x) = (i + 1, i, -gap, 0.0, -gap / 2.0);
            poles.write_offsets(origin, offsets);
        }
    }
    let (weight, gap) = (z[origin] * z[origin], offsets[other]);
    let (mut previous, mut keeps_weight) = (0.0f64, true);
    for step in 0..MOST_STEPS {
        let below = terms(&offsets[..origin], &z[..origin], x);
        let above = terms(&offsets[origin + 1..], &z[origin + 1..], x);
        let (rest, own) = (1.0 + below.value + above.value, -weight / x);
        let value = rest + own;
        if value.abs() <= f64::EPSILON * (1.0 - below.value + above.value + own.abs()) {
            return Some((origin, x));
        }
        *(if value < 0.0 { &mut low } else { &mut high }) = x;

        // The model has the two nearest poles, and the function's value and slope. The terms behind
        // the origin lend their slope to either pole, whichever makes progress.
        keeps_weight ^= value * previous > 0.0 && value.abs() > 0.1 * previous.abs();
        previous = value;
        let behind = if other > origin { below.slope } else { above.slope };
        let ahead = if other > origin { above.slope } else { below.slope };
        let (near, far) = if keeps_weight { (0.0, ahead + behind) } else { (behind, ahead) };
        let constant = rest + near * x - far * (gap - x);
        let roots = model_roots(constant, weight + near * x * x, far * (gap - x).powi(2), gap);
        if roots.iter().any(|root| (root - x).abs() <= f64::EPSILON * x.abs()) {
            return Some((origin, x));
        }
        let next = if step < MOST_INTERPOLATIONS {
            roots.into_iter().find(|&root| low < root && root < high).unwrap_or(low.midpoint(high))
        } else {
            f64::from_bits(low.abs().to_bits().midpoint(high.abs().to_bits())).copysign(x)
        };
        if next == low || next == high {
            return Some((origin, x));
        }
        x = next;
    }
    None
}

/// The roots of `constant - near / x + far / (gap - x)`.
#[inline(always)]
fn model_roots(constant: f64, near: f64, far: f64, gap: f64) -> [f64; 2] {
    let linear = constant * gap + near + far;
    let discriminant = (constant * gap - near + far).powi(2) + 4.0 * near * far;
    let half_sum = (linear + discriminant.sqrt().copysign(linear)) / 2.0;
    [near * gap / half_sum, half_sum / constant]
}
