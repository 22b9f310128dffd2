//! Plain dense linear algebra in complex `f64`, for references.

use ndarray::{Array1, Array2, s};

use crate::conformance::references::prelude::{C64, RealSum};

pub(super) type Matrix = Array2<C64>;

pub(super) fn adjoint(a: &Matrix) -> Matrix {
    Matrix::from_shape_fn((a.ncols(), a.nrows()), |(i, j)| a[[j, i]].conj())
}

pub(super) fn inner<'a>(a: &[C64], b: impl IntoIterator<Item = &'a C64, IntoIter: Clone>) -> C64 {
    RealSum::of_each_part(a.iter().zip(b).map(|(a, b)| a.conj() * b))
}

/// The Frobenius norm.
pub(super) fn norm<'a>(elements: impl IntoIterator<Item = &'a C64>) -> f64 {
    RealSum::of(elements.into_iter().map(C64::norm_sqr)).sqrt()
}

pub(super) fn distance(a: &Matrix, b: &Matrix) -> f64 {
    norm(&(a - b))
}

/// `a` with each column multiplied by its element of the column vector `factors`.
pub(super) fn scaled_columns(a: &Matrix, factors: &Matrix) -> Matrix {
    a * &factors.t()
}

pub(super) fn is_hermitian(a: &Matrix) -> bool {
    *a == adjoint(a)
}

/// In descending order, by Householder bidiagonalisation and bisection.
pub(super) fn singular_values(a: &Matrix) -> Vec<f64> {
    let mut rest = if a.nrows() < a.ncols() { adjoint(a) } else { a.clone() };
    let count = rest.ncols();
    // The diagonal and superdiagonal in turn are the off-diagonal of a symmetric tridiagonal
    // matrix, whose eigenvalues are plus and minus the singular values.
    let mut band = Vec::new();
    while !rest.is_empty() {
        band.push(norm(rest.column(0)));
        rest = eliminated(&rest);
    }
    let count_below = |x: f64| {
        let pivots = band.iter().scan(-x, |pivot, entry| {
            *pivot = -x - entry * (entry / *pivot);
            *pivot = if *pivot == 0.0 { -f64::MIN_POSITIVE } else { *pivot };
            Some(*pivot)
        });
        1 + pivots.filter(|pivot| *pivot < 0.0).count()
    };
    let ceiling = 2.0 * band.iter().copied().fold(0.0, f64::max);
    let bisect = |place: usize| {
        let halve = |(low, high): (f64, f64), _| match f64::midpoint(low, high) {
            middle if count_below(middle) >= 2 * count - place => (low, middle),
            middle => (middle, high),
        };
        (0..60).fold((0.0, ceiling), halve).0
    };
    (0..count).map(bisect).collect()
}

/// The transpose of the other columns, after the reflection that leaves one element in the first.
fn eliminated(a: &Matrix) -> Matrix {
    let mut normal = a.column(0).to_vec();
    let mut rest = a.slice(s![.., 1..]).t().as_standard_layout().into_owned();
    let length = norm(&normal);
    // Anything shorter is a remnant of rounding, whose square would underflow.
    if length > 1e-150 {
        let shift = phase(normal[0]) * length;
        normal[0] += shift;
        let scale = 2.0 / norm(&normal).powi(2);
        let columns = rest.as_slice_mut().expect("a standard layout is one slice");
        for column in columns.chunks_exact_mut(normal.len()) {
            let overlap = inner(&normal, &*column) * scale;
            column.iter_mut().zip(&normal).for_each(|(x, n)| *x -= n * overlap);
        }
    }
    rest
}

fn phase(z: C64) -> C64 {
    if z == C64::ZERO { C64::ONE } else { z / z.norm() }
}

/// Of a Hermitian matrix, in descending order.
pub(super) fn eigenvalues(a: &Matrix) -> Vec<f64> {
    // The shifted matrix has no negative eigenvalue, so its singular values are its eigenvalues.
    let shift = singular_values(a).first().copied().unwrap_or(0.0);
    let shifted = a + Matrix::eye(a.nrows()) * shift;
    singular_values(&shifted).into_iter().map(|value| value - shift).collect()
}

/// A similar matrix, by a diagonal, whose rows are about as long as its columns.
pub(super) fn balanced(a: &Matrix) -> Matrix {
    let mut b = a.clone();
    for i in (0..a.nrows()).cycle().take(8 * a.nrows()) {
        let ratio = norm(b.row(i)) / norm(b.column(i));
        if ratio.is_normal() {
            // A power of two rounds nothing.
            let factor = (ratio.log2() / 2.0).round().exp2();
            b.row_mut(i).mapv_inplace(|z| z / factor);
            b.column_mut(i).mapv_inplace(|z| z * factor);
        }
    }
    b
}

/// The determinant's sign and the logarithm of its modulus, by elimination with partial pivoting.
pub(super) fn log_determinant(a: &Matrix) -> (C64, f64) {
    let mut rows: Vec<Array1<C64>> = a.outer_iter().map(|row| row.to_owned()).collect();
    let (mut sign, mut logarithm) = (C64::ONE, 0.0);
    for k in 0..rows.len() {
        let larger = |&i: &usize, &j: &usize| rows[i][k].norm().total_cmp(&rows[j][k].norm());
        let place = (0..rows.len()).max_by(larger).expect("a row for each column");
        let pivot = rows.remove(place);
        if pivot[k] == C64::ZERO {
            return (C64::ZERO, f64::NEG_INFINITY);
        }
        sign *= phase(pivot[k]) * if place % 2 == 0 { 1.0 } else { -1.0 };
        logarithm += pivot[k].norm().ln();
        for row in &mut rows {
            let factor = row[k] / pivot[k];
            row.scaled_add(-factor, &pivot);
        }
    }
    (sign, logarithm)
}

/// The columns made orthonormal by modified Gram-Schmidt.
pub(super) fn orthonormalised(a: &Matrix) -> Matrix {
    let mut rows = adjoint(a);
    for k in 0..rows.nrows() {
        let unit = &rows.row(k) / norm(rows.row(k));
        let conjugate = unit.mapv(|z| z.conj());
        rows.row_mut(k).assign(&unit);
        for mut row in rows.outer_iter_mut().skip(k + 1) {
            let overlap = row.dot(&conjugate);
            row.scaled_add(-overlap, &unit);
        }
    }
    adjoint(&rows)
}

#[cfg(test)]
mod tests {
    use ndarray::array;

    use super::*;

    fn assert_close(found: &[f64], expected: &[f64]) {
        assert_eq!(found.len(), expected.len());
        assert!(found.iter().zip(expected).all(|(a, b)| (a - b).abs() < 1e-14), "{found:?}");
    }

    #[test]
    fn textbook_matrices_have_their_known_values() {
        let wide = array![[3.0, 2.0, 2.0], [2.0, 3.0, -2.0]].mapv(C64::from);
        assert_close(&singular_values(&wide), &[5.0, 3.0]);
        assert_close(&singular_values(&Matrix::ones((3, 3))), &[3.0, 0.0, 0.0]);
        assert_close(&singular_values(&Matrix::zeros((2, 2))), &[0.0, 0.0]);

        let hermitian = array![[C64::ONE, C64::I * 2.0], [C64::I * -2.0, C64::ONE]];
        assert_close(&eigenvalues(&hermitian), &[3.0, -1.0]);
        let (sign, logarithm) = log_determinant(&hermitian);
        assert_close(&[sign.re, sign.im, logarithm], &[-1.0, 0.0, 3f64.ln()]);

        let lopsided = array![[0.0, 1024.0], [1.0 / 64.0, 0.0]].mapv(C64::from);
        assert_eq!(balanced(&lopsided), array![[0.0, 4.0], [4.0, 0.0]].mapv(C64::from));
    }

    #[test]
    fn many_like_rows_have_one_singular_value() {
        let (rows, row) = (21_440, [C64::new(-1.7, 0.7), C64::new(1.9, 2.3)]);
        let values = singular_values(&Matrix::from_shape_fn((rows, 2), |(_, j)| row[j]));
        let largest = (rows as f64 * 12.28).sqrt();
        assert_close(&[values[0] / largest, values[1] / largest], &[1.0, 0.0]);
    }
}
