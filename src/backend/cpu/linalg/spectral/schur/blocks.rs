//! The blocks on the diagonal of a Schur form: their eigenvalues, and exchanging them.

use super::Schur;
use crate::backend::cpu::linalg::field::{C64, Field};
use crate::backend::cpu::linalg::spectral::dense::peak;
use crate::backend::cpu::linalg::spectral::rotation::Rotation;
use crate::math;

/// A block of order 2.
pub(super) struct Pair {
    /// If they are real, the second is the nearer to the last element. If they are conjugate, the
    /// first has the positive imaginary part.
    pub(super) values: [C64; 2],
    /// The eigenvector of the first.
    vector: [C64; 2],
}

impl<T: Field> Schur<T> {
    pub(in crate::backend::cpu::linalg::spectral) fn starts_pair(&self, k: usize) -> bool {
        k + 1 < self.t.rows && self.t[(k + 1, k)] != T::of(0.0)
    }

    /// The block at `k`, whose element below the diagonal is not zero.
    pub(super) fn pair(&self, k: usize) -> Pair {
        let [a, b, c, d] = [(k, k), (k, k + 1), (k + 1, k), (k + 1, k + 1)].map(|at| self.t[at]);
        let half_gap = (a - d).times(0.5);
        let coupling = b.rough_magnitude().sqrt() * c.rough_magnitude().sqrt();
        if coupling == 0.0 {
            return Pair { values: [a, d].map(T::complex), vector: [a - d, c].map(T::complex) };
        }
        let scale = half_gap.rough_magnitude().max(coupling);
        let [p, scaled_b, scaled_c] = [half_gap, b, c].map(|x| x.divided_by(scale));
        let (p, product) = (p.complex(), (scaled_b * scaled_c).complex());
        let square = p * p + product;
        let root = match square {
            C64 { re, im: 0.0 } if re < 0.0 => C64::new(0.0, (-re).sqrt()),
            C64 { re, im: 0.0 } => re.sqrt().into(),
            _ => math::complex::sqrt(square),
        };
        let lead = if (p.conj() * root).re < 0.0 { p - root } else { p + root };
        let values = if p.im == 0.0 && product.im == 0.0 && root.im > 0.0 {
            let mean = (a + d).times(0.5).complex();
            [mean + root * scale, mean - root * scale]
        } else {
            let change = product.over(lead) * scale;
            [a.complex() + change, d.complex() - change]
        };
        Pair { values, vector: [lead, scaled_c.complex()] }
    }

    /// Makes the block at `k` triangular, unless that takes complex numbers and `T` is real.
    pub(in crate::backend::cpu::linalg::spectral) fn triangulate_pair(&mut self, k: usize) {
        let Pair { values, vector } = self.pair(k);
        if T::IS_REAL && vector[0].im != 0.0 {
            return;
        }
        let [f, g] = vector.map(T::of_complex);
        self.rotate(Rotation::along(f, g).0, k, k..k + 2);
        let [first, second] = values.map(T::of_complex);
        (self.t[(k, k)], self.t[(k + 1, k)], self.t[(k + 1, k + 1)]) = (first, T::of(0.0), second);
    }

    /// A similarity in rows `k` and `k + 1`, which are in the diagonal `block`.
    fn rotate(&mut self, rotation: Rotation<T>, k: usize, block: std::ops::Range<usize>) {
        let (extent, z_rows) = (self.extent(&block), 0..self.z.rows);
        rotation.apply_left(&mut self.t, k, block.start..extent.end);
        rotation.apply_right(&mut self.t, extent.start..block.end, k);
        rotation.apply_right(&mut self.z, z_rows, k);
    }

    /// Exchanges the block of order `upper` at `k` with the next, of order `lower`. Refuses if their
    /// eigenvalues are so close that it would cost more than rounding.
    pub(super) fn exchange(&mut self, k: usize, upper: usize, lower: usize) -> bool {
        let (order, zero) = (upper + lower, T::of(0.0));
        if order == 2 {
            let (first, second) = (self.t[(k, k)], self.t[(k + 1, k + 1)]);
            self.rotate(Rotation::along(self.t[(k, k + 1)], second - first).0, k, k..k + 2);
            (self.t[(k, k)], self.t[(k + 1, k)], self.t[(k + 1, k + 1)]) = (second, zero, first);
            return true;
        }
        let mut trial = [[zero; 4]; 4];
        (0..order)
            .for_each(|j| trial[j][..order].copy_from_slice(&self.t.column(k + j)[k..k + order]));
        let scale = peak(trial.as_flattened());
        trial.as_flattened_mut().iter_mut().for_each(|x| *x = x.divided_by(scale));

        // The rotations bring the lower block's invariant subspace to the front.
        let mut subspace = invariant_subspace(&trial, upper, lower);
        let mut rotations = smallvec::SmallVec::<[_; 4]>::new();
        for j in 0..lower {
            for i in (j..j + upper).rev() {
                let rotation = Rotation::along(subspace[j][i], subspace[j][i + 1]).0;
                for column in subspace.iter_mut().chain(&mut trial) {
                    (column[i], column[i + 1]) =
                        rotation.conjugate().turn(column[i], column[i + 1]);
                }
                let (left, right) = trial.split_at_mut(i + 1);
                rotation.turn_all([&mut left[i], &mut right[0]]);
                rotations.push((rotation, k + i));
            }
        }
        let is_rounding = |x: &T| x.rough_magnitude() <= 4.0 * f64::EPSILON;
        if !trial[..lower].iter().all(|column| column[lower..].iter().all(is_rounding)) {
            return false;
        }
        rotations.into_iter().for_each(|(rotation, at)| self.rotate(rotation, at, k..k + order));
        (k..k + lower).for_each(|j| self.t.column_mut(j)[k + lower..k + order].fill(zero));
        true
    }
}

/// For the `columns` of `[[A, B], [0, D]]`, those of `[[X], [I]]`, where `A X - X D = -B`.
fn invariant_subspace<T: Field>(columns: &[[T; 4]; 4], upper: usize, lower: usize) -> [[T; 4]; 2] {
    let (count, zero) = (upper * lower, T::of(0.0));
    // An equation and an unknown for each element of `X`. The last column is the right-hand side.
    let mut system = [[zero; 5]; 4];
    for (at, equation) in system[..count].iter_mut().enumerate() {
        let (i, j) = (at % upper, at / upper);
        (0..upper).for_each(|l| equation[j * upper + l] += columns[l][i]);
        (0..lower).for_each(|l| equation[l * upper + i] -= columns[upper + j][upper + l]);
        equation[4] = -columns[upper + j][i];
    }
    for k in 0..count {
        let size = |i: usize| system[i][k].rough_magnitude();
        let largest = (k..count).max_by(|&i, &j| size(i).total_cmp(&size(j))).unwrap_or(k);
        system.swap(k, largest);
        if system[k][k].rough_magnitude() < f64::EPSILON {
            system[k][k] = T::of(f64::EPSILON);
        }
        let pivot = system[k];
        for equation in &mut system[k + 1..count] {
            let factor = equation[k].over(pivot[k]);
            equation.iter_mut().zip(pivot).for_each(|(x, p)| *x -= factor * p);
        }
    }
    let mut subspace = [[zero; 4]; 2];
    (0..lower).for_each(|j| subspace[j][upper + j] = T::of(1.0));
    for k in (0..count).rev() {
        let known = system[k][4].over(system[k][k]);
        system[..k].iter_mut().for_each(|equation| equation[4] -= equation[k] * known);
        subspace[k / upper][k % upper] = known;
    }
    subspace
}
