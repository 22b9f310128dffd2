//! The singular values, in no order, of a real matrix with diagonal `d` and `e` above it.
//!
//! If `e` is as long as `d`, the matrix has one more column than rows, and the last right vector
//! spans its null space.

use faer::reborrow::ReborrowMut;
use faer::{MatMut, Par};

use super::dense::{list, peak};
use super::merge::{Basis, LARGEST_UNDIVIDED, both, deflate, gathered, normalise};
use super::rotation::Rotation;
use super::secular::{self, Poles};
use super::{UNDERFLOW, dqds};
use crate::backend::cpu::linalg::stack::{Failure, NO_CONVERGENCE, multiply};

/// Two are usual.
const MOST_SWEEPS_PER_VALUE: usize = 60;

/// Leaves the values in `d`. `u` and `v` are identities and become the vectors, or have no rows.
pub(super) fn solve(
    d: &mut [f64],
    e: &mut [f64],
    [mut u, mut v]: [MatMut<'_, f64>; 2],
    par: Par,
) -> Result<(), Failure> {
    let (n, middle) = (d.len(), d.len() / 2);
    if u.nrows() == 0 && n > LARGEST_UNDIVIDED && e.len() < n && dqds::solve(d, e)? {
        return Ok(());
    }
    if u.nrows() == 0 || n <= LARGEST_UNDIVIDED {
        fold_extra_column(d, e, v.rb_mut());
        return iterate(d, &mut e[..n - 1], [u, v]);
    }
    // Without its middle row, the matrix is two blocks.
    let split = middle + 1;
    let ((d1, d2), (e1, e2)) = (d.split_at_mut(split), e.split_at_mut(split));
    let (u1, _, _, u2) = u.rb_mut().split_at_mut(split, split);
    let (v1, _, _, v2) = v.rb_mut().split_at_mut(split, split);
    let u1 = u1.get_mut(..middle, ..middle);
    both(
        |par| solve(&mut d1[..middle], &mut e1[..middle], [u1, v1], par),
        |par| solve(d2, e2, [u2, v2], par),
        par,
    )?;
    let row = |j| if j < split { d[middle] * v[(middle, j)] } else { e[middle] * v[(split, j)] };
    let mut z = list(v.ncols(), (0..).map(row))?;
    d[middle] = 0.0;
    join(d, &mut z, middle, [Basis::new(u, split)?, Basis::new(v, split)?], par)
}

/// Decomposes `diag(d)` with `z` for its `middle` row.
fn join(
    d: &mut [f64],
    z: &mut [f64],
    middle: usize,
    mut bases: [Basis<'_>; 2],
    par: Par,
) -> Result<(), Failure> {
    let (n, scale, tolerance) = (d.len(), normalise([d, z]), 2.0 * f64::EPSILON);
    if peak(z) == 0.0 {
        multiply(d, scale);
        return Ok(());
    }
    let mut coupled = list(n, [])?;
    for j in (0..z.len()).filter(|&j| j != middle) {
        if j == n || d[j] <= tolerance && z[j].abs() > tolerance {
            // Like the middle column, this one has nothing but its element of `z`.
            let rotation;
            (rotation, z[middle]) = Rotation::along(z[middle], z[j]);
            bases[1].rotate(rotation, middle, j);
            d.get_mut(j).into_iter().for_each(|value| *value = 0.0);
        } else if z[j].abs() > tolerance {
            coupled.push(j);
        }
    }
    let mut kept = deflate(coupled, d, z, tolerance, &mut bases);
    kept.insert(0, middle);
    z[middle] = z[middle].abs().max(tolerance.powi(2)).copysign(z[middle]);
    let poles = gathered(d, &kept)?;
    let (roots, mut vectors) = secular::solve(Poles::SquaresOf(&poles), &gathered(z, &kept)?)?;
    kept.iter().zip(roots).for_each(|(&place, root)| d[place] = root);
    multiply(d, scale);
    bases[1].combine(&kept, &vectors, par)?;
    // The matrix takes a right vector to its left one.
    for j in 0..kept.len() {
        vectors.column_mut(j).iter_mut().zip(&poles).for_each(|(x, pole)| *x *= pole);
        vectors[(0, j)] = -1.0;
    }
    bases[0].combine(&kept, &vectors, par)
}

/// Rotates a last column that has no diagonal element into the others.
fn fold_extra_column(d: &mut [f64], e: &mut [f64], mut v: MatMut<'_, f64>) {
    let n = d.len();
    let Some(&(mut stray)) = e.get(n - 1) else { return };
    for i in (0..n).rev() {
        let rotation;
        (rotation, d[i]) = Rotation::along(d[i], stray);
        rotation.turn_columns(v.rb_mut(), i, n);
        if i > 0 {
            (e[i - 1], stray) = rotation.turn(e[i - 1], 0.0);
        }
    }
}

/// Implicit QR iteration after Demmel and Kahan, in which small values keep their own digits.
fn iterate(
    d: &mut [f64],
    e: &mut [f64],
    [mut u, mut v]: [MatMut<'_, f64>; 2],
) -> Result<(), Failure> {
    let mut sweeps_left = MOST_SWEEPS_PER_VALUE * d.len();
    let (mut end, mut previous, mut is_reversed, mut stalls) =
        (d.len(), d.len()..d.len(), false, 0);
    while end > 1 {
        let start = (1..end).rfind(|&i| e[i - 1].abs() <= UNDERFLOW).unwrap_or(0);
        if start + 1 == end {
            end = start;
            continue;
        }
        if end <= previous.start {
            is_reversed = d[start].abs() < d[end - 1].abs();
        }
        stalls = if previous == (start..end) { stalls + 1 } else { 0 };
        previous = start..end;
        sweeps_left = sweeps_left.checked_sub(1).ok_or(NO_CONVERGENCE)?;
        // A shift cannot tell apart values that differ only in their last bits.
        let tolerance = f64::EPSILON * f64::from(stalls.clamp(1, 16));
        let (d, e) = (&mut d[start..end], &mut e[start..end - 1]);
        let [u, v] = [u.rb_mut(), v.rb_mut()].map(|vectors| vectors.get_mut(.., start..end));
        if is_reversed {
            [&mut *d, &mut *e].into_iter().for_each(<[f64]>::reverse);
            split_or_sweep(d, e, [v.reverse_cols_mut(), u.reverse_cols_mut()], tolerance);
            [d, e].into_iter().for_each(<[f64]>::reverse);
        } else {
            split_or_sweep(d, e, [u, v], tolerance);
        }
    }
    for (j, value) in d.iter_mut().enumerate().filter(|(_, value)| value.is_sign_negative()) {
        *value = -*value;
        v.rb_mut().col_mut(j).iter_mut().for_each(|x| *x = -*x);
    }
    Ok(())
}

fn split_or_sweep(d: &mut [f64], e: &mut [f64], vectors: [MatMut<'_, f64>; 2], tolerance: f64) {
    let last = e.len();
    if e[last - 1].abs() <= tolerance * d[last].abs() {
        e[last - 1] = 0.0;
        return;
    }
    // `bound` estimates the least singular value of the rows so far.
    let (mut bound, mut least) = (d[0].abs(), d[0].abs());
    for (beside, diagonal) in e.iter_mut().zip(&d[1..]) {
        if beside.abs() <= tolerance * bound {
            *beside = 0.0;
            return;
        }
        bound = diagonal.abs() * (bound / (bound + beside.abs()));
        least = least.min(bound);
    }
    // The rounding errors of a shift would swamp a value that is far below the largest.
    if least * 100.0 * d.len() as f64 <= peak(d).max(peak(e)) {
        sweep_unshifted(d, e, vectors);
    } else {
        let shift = least_singular_value(d[last - 1].abs(), e[last - 1], d[last].abs());
        sweep(d, e, vectors, shift);
    }
}

/// Of the matrix `[[f, g], [0, h]]`.
fn least_singular_value(f: f64, g: f64, h: f64) -> f64 {
    let twice_largest = Rotation::along(f + h, g).1 + Rotation::along(f - h, g).1;
    2.0 * f / twice_largest * h
}

fn sweep(d: &mut [f64], e: &mut [f64], [mut u, mut v]: [MatMut<'_, f64>; 2], shift: f64) {
    let last = e.len();
    let (mut ahead, mut bulge) = ((d[0].abs() - shift) * (d[0].signum() + shift / d[0]), e[0]);
    for k in 0..last {
        let (right, length) = Rotation::along(ahead, bulge);
        if k > 0 {
            e[k - 1] = length;
        }
        let (diagonal, beside) = right.turn(d[k], e[k]);
        let left;
        (left, d[k]) = Rotation::along(diagonal, right.s * d[k + 1]);
        (ahead, d[k + 1]) = left.turn(beside, right.c * d[k + 1]);
        if k + 1 < last {
            (bulge, e[k + 1]) = (left.s * e[k + 1], left.c * e[k + 1]);
        }
        right.turn_columns(v.rb_mut(), k, k + 1);
        left.turn_columns(u.rb_mut(), k, k + 1);
    }
    e[last - 1] = ahead;
}

/// Subtracts nothing, so every element keeps its digits.
fn sweep_unshifted(d: &mut [f64], e: &mut [f64], [mut u, mut v]: [MatMut<'_, f64>; 2]) {
    let last = e.len();
    let [mut left, mut right] = [Rotation { c: 1.0, s: 0.0 }; 2];
    for k in 0..last {
        let length;
        (right, length) = Rotation::along(right.c * d[k], e[k]);
        if k > 0 {
            e[k - 1] = left.s * length;
        }
        (left, d[k]) = Rotation::along(left.c * length, right.s * d[k + 1]);
        right.turn_columns(v.rb_mut(), k, k + 1);
        left.turn_columns(u.rb_mut(), k, k + 1);
    }
    let corner = right.c * d[last];
    (d[last], e[last - 1]) = (left.c * corner, left.s * corner);
}
