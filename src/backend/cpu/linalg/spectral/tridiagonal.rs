//! The eigenvalues, in no order, of a real symmetric matrix with diagonal `d` and `e` beside it.

use faer::reborrow::ReborrowMut;
use faer::{MatMut, Par};

use super::UNDERFLOW;
use super::dense::list;
use super::merge::{Basis, LARGEST_UNDIVIDED, both, deflate, gathered, normalise};
use super::rotation::Rotation;
use super::secular::{self, Poles};
use crate::backend::cpu::linalg::stack::{Failure, NO_CONVERGENCE, multiply};

/// Two are usual.
const MOST_SWEEPS_PER_VALUE: usize = 40;

/// Leaves the eigenvalues in `d`. `q` is the identity and becomes the eigenvectors, or has no rows.
pub(super) fn solve(
    d: &mut [f64],
    e: &mut [f64],
    mut q: MatMut<'_, f64>,
    par: Par,
) -> Result<(), Failure> {
    let (n, split) = (d.len(), d.len() / 2);
    if q.nrows() == 0 || n <= LARGEST_UNDIVIDED {
        return iterate(d, e, q);
    }
    // The matrix is two blocks, plus a matrix of rank one that spans the corner where they meet.
    let coupling = e[split - 1];
    d[split - 1] -= coupling.abs();
    d[split] -= coupling.abs();
    let ((d1, d2), (e1, e2)) = (d.split_at_mut(split), e.split_at_mut(split));
    let (q1, _, _, q2) = q.rb_mut().split_at_mut(split, split);
    both(|par| solve(d1, &mut e1[..split - 1], q1, par), |par| solve(d2, e2, q2, par), par)?;

    let corner = |j| if j < split { q[(split - 1, j)] } else { q[(split, j)] * coupling.signum() };
    let mut z = list(n, (0..).map(corner))?;
    let mut weight = [coupling.abs()];
    let scale = normalise([d, &mut weight]);
    let [weight] = weight;
    let tolerance = 2.0 * f64::EPSILON;
    let coupled = list(n, (0..n).filter(|&j| weight * z[j].abs() > tolerance))?;
    let mut bases = [Basis::new(q, split)?];
    let kept = deflate(coupled, d, &mut z, tolerance, &mut bases);
    multiply(&mut z, weight.sqrt());
    let (roots, vectors) =
        secular::solve(Poles::Values(&gathered(d, &kept)?), &gathered(&z, &kept)?)?;
    kept.iter().zip(roots).for_each(|(&place, root)| d[place] = root);
    multiply(d, scale);
    bases[0].combine(&kept, &vectors, par)
}

/// Implicit QR iteration, with Wilkinson's shift.
fn iterate(d: &mut [f64], e: &mut [f64], mut q: MatMut<'_, f64>) -> Result<(), Failure> {
    let mut sweeps_left = MOST_SWEEPS_PER_VALUE * d.len();
    let (mut end, mut previous_start, mut is_reversed) = (d.len(), d.len(), false);
    while end > 1 {
        let is_split = |&i: &usize| {
            e[i - 1].powi(2) <= (f64::EPSILON / 2.0).powi(2) * (d[i - 1] * d[i]).abs() + UNDERFLOW
        };
        let start = (1..end).rfind(is_split).unwrap_or(0);
        if start > 0 {
            e[start - 1] = 0.0;
        }
        if start + 1 == end {
            end = start;
            continue;
        }
        // Sweeping from the large end of a graded block keeps the digits of its small values.
        if end <= previous_start {
            is_reversed = d[start].abs() < d[end - 1].abs();
        }
        previous_start = start;
        sweeps_left = sweeps_left.checked_sub(1).ok_or(NO_CONVERGENCE)?;
        let (d, e) = (&mut d[start..end], &mut e[start..end - 1]);
        let q = q.rb_mut().get_mut(.., start..end);
        if is_reversed {
            [&mut *d, &mut *e].into_iter().for_each(<[f64]>::reverse);
            sweep(d, e, q.reverse_cols_mut());
            [d, e].into_iter().for_each(<[f64]>::reverse);
        } else {
            sweep(d, e, q);
        }
    }
    Ok(())
}

fn sweep(d: &mut [f64], e: &mut [f64], mut q: MatMut<'_, f64>) {
    let last = e.len();
    let (half_gap, beside) = ((d[last - 1] - d[last]) / 2.0, e[last - 1]);
    let root = Rotation::along(half_gap, beside).1.copysign(half_gap);
    let shift = d[last] - beside / (half_gap + root) * beside;
    // `ahead` and `bulge` are to become one element. `moved` has left `d[k]`, for the one before.
    let (mut ahead, mut moved) = (d[0] - shift, 0.0);
    let mut rotation = Rotation { c: 1.0, s: 1.0 };
    for k in 0..last {
        let (bulge, beside, length);
        (bulge, beside) = (rotation.s * e[k], rotation.c * e[k]);
        (rotation, length) = Rotation::along(ahead, bulge);
        if k > 0 {
            e[k - 1] = length;
        }
        let diagonal = d[k] - moved;
        let mixed = (d[k + 1] - diagonal) * rotation.s + 2.0 * rotation.c * beside;
        moved = rotation.s * mixed;
        (d[k], ahead) = (diagonal + moved, rotation.c * mixed - beside);
        rotation.turn_columns(q.rb_mut(), k, k + 1);
    }
    (d[last], e[last - 1]) = (d[last] - moved, ahead);
}
