//! Structured matrices whose answers are known, and those too extreme to ask of other libraries.

use std::f64::consts::PI;

use approx::assert_relative_eq;
use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};
use xparray::linalg::{self, Eig, Eigh, Svd};
use xparray::{self as xp, Array, NewAxis, Result, array, s};

use super::{C64, assert_close, complexes, on_threads, reals};

fn matrix<T: Into<f64>>(n: usize, element: impl Fn(usize, usize) -> T) -> Array<f64> {
    Array::from_fn([n, n], |at| element(at[0], at[1]).into()).unwrap()
}

fn complex(x: &Array<f64>) -> Array<C64> {
    x.astype().unwrap()
}

/// The columns have length 1, and each is an eigenvector to within rounding.
#[track_caller]
fn assert_eigenpairs(a: &Array<C64>, Eig { eigenvalues, eigenvectors, .. }: Eig<C64>, what: &str) {
    let check = || -> Result<()> {
        let size = xp::max(linalg::matrix_norm(a, ..)?, ..)?.item()?;
        let scaled = &eigenvectors * eigenvalues.slice(s![..., NewAxis, ..])?;
        assert_close(&xp::matmul(a, &eigenvectors)?, &scaled, 32.0 * f64::EPSILON * size, what);
        let lengths = linalg::vector_norm(&eigenvectors, -2)?;
        assert!(lengths.iter()?.all(|length| (length - 1.0).abs() < 1e-14), "{what}");
        Ok(())
    };
    check().unwrap();
}

/// As a real matrix and as a complex one, which take different ways.
#[track_caller]
fn assert_eig_holds(a: &Array<f64>, what: &str) {
    let real = linalg::eig(a).unwrap();
    let mut result = linalg::eig(complex(a)).unwrap();
    assert_eigenpairs(&complex(a), result.clone(), what);
    (result.eigenvalues, result.eigenvectors) = (real.eigenvalues, real.eigenvectors);
    assert_eigenpairs(&complex(a), result, what);
}

#[test]
fn a_pairing_matrix_has_singular_values_of_two_and_zero() -> Result<()> {
    for n in [24, 26, 50, 128, 130, 260] {
        let partner = |i: usize| i * 7 % n / 2;
        let a = matrix(n, |i, j| partner(i) == partner(j));
        let expected = Array::from_fn(n, |at| if 2 * at[0] < n { 2.0 } else { 0.0 })?;
        assert_relative_eq!(linalg::svdvals(&a)?, expected, epsilon = 1e-13);
        let Svd { u, s, vh, .. } = linalg::svd(&a, ..)?;
        assert_relative_eq!(s, expected, epsilon = 1e-13);
        assert_relative_eq!(xp::matmul(u * s, vh)?, a, epsilon = 1e-13);
        assert_eq!(linalg::matrix_rank(&a, ..)?.item()?, n as i64 / 2);
        assert_relative_eq!(linalg::pinv(&a, ..)?, &a / 4.0, epsilon = 1e-13);
    }
    Ok(())
}

#[test]
fn a_ring_has_the_cosines_twice_and_a_cycle_the_roots_of_unity() -> Result<()> {
    for (n, threads) in [(24, 1), (25, 1), (74, 1), (75, 1), (200, 3)] {
        let cycle = matrix(n, |i, j| (i + 1) % n == j);
        let cosines = Array::from_fn(n, |at| (2.0 * PI * at[0] as f64 / n as f64).cos())?;
        let (cosines, ring) = (xp::sort(cosines, ..)?, (&cycle + cycle.t()?) / 2.0);
        let Eigh { eigenvalues, eigenvectors: q, .. } =
            on_threads(threads, || linalg::eigh(&ring))?;
        assert_relative_eq!(eigenvalues, cosines, epsilon = 1e-14);
        assert_relative_eq!(xp::matmul(&q * eigenvalues, q.t()?)?, ring, epsilon = 1e-14);
        let roots = on_threads(threads, || linalg::eig(&cycle))?.eigenvalues;
        assert_relative_eq!(xp::sort(xp::real(roots)?, ..)?, cosines, epsilon = 1e-13);
    }
    Ok(())
}

#[test]
fn repeated_eigenvalues_of_real_matrices_have_eigenvectors() -> Result<()> {
    let small = array![[-1, -1, -1, 1], [1, 1, 1, -1], [0, 0, 1, 1], [0, 0, -1, -1]];
    assert_eig_holds(&small.astype()?, "4 by 4");
    let mut rng = StdRng::seed_from_u64(0);
    let graphs = Array::from_fn([2000, 12, 12], |_| f64::from(rng.random_bool(0.125)))?;
    assert_eig_holds(&graphs, "directed graphs");
    Ok(())
}

#[test]
fn a_repeated_eigenvalue_that_is_not_defective_has_independent_vectors() -> Result<()> {
    for n in [6, 17, 80] {
        let (basis, rows) = (linalg::qr(reals(&[n, n], 1), ..)?.q, reals(&[n, n], 2));
        let spectrum = Array::from_fn(n, |at| (at[0] % 3) as f64)?;
        let thirds = xp::take(rows, Array::from_fn(n, |at| at[0] as i64 / 3)?, 0)?;
        for a in [xp::matmul(&basis * spectrum, basis.t()?)?, thirds, matrix(n, |_, _| 1)] {
            assert_eig_holds(&a, "repeated");
            let least = linalg::matrix_norm(linalg::eig(&a)?.eigenvectors, -2)?.item()?;
            assert!(least > 1e-6, "{n}: {least:e}");
        }
    }
    Ok(())
}

#[test]
fn the_poles_of_a_filter_come_back_from_its_companion_matrix() -> Result<()> {
    // Butterworth's polynomial of degree five, for a cut-off of 10,000.
    let (outer, inner) = (1.0 + 5f64.sqrt(), 3.0 + 5f64.sqrt());
    let coefficient = |j: usize| [outer, inner, inner, outer, 1.0][j] * 1e4f64.powi(j as i32 + 1);
    let a = matrix(5, |i, j| if i == 0 { -coefficient(j) } else { f64::from(i == j + 1) });
    let expected = Array::from_fn(5, |at| 1e4 * (0.2 * PI * (at[0] as f64 - 2.0)).sin())?;
    for poles in [linalg::eigvals(&a)?, linalg::eig(&a)?.eigenvalues, linalg::eigvals(complex(&a))?]
    {
        assert_relative_eq!(xp::sort(xp::imag(&poles)?, ..)?, expected, epsilon = 1e-10);
        assert!(poles.iter()?.all(|pole| (pole.norm() - 1e4).abs() < 1e-10));
    }
    assert_eig_holds(&a, "companion");
    Ok(())
}

#[test]
fn a_change_of_units_leaves_the_eigenvalues_alone() -> Result<()> {
    let base = array![[2.0, 1.0, 1.0], [1.0, 3.0, 1.0], [1.0, 1.0, 4.0]];
    let expected = array![1.3248691294333534, 2.4608111271891113, 5.214319743377535];
    for ratio in [1e2, 1e8, 1e100, 1e-150] {
        let units: Array<f64> = array![1.0, ratio, ratio * ratio];
        let a = &base * units.slice(s![.., NewAxis])? / &units;
        let found = xp::sort(xp::real(linalg::eigvals(&a)?)?, ..)?;
        assert_relative_eq!(found, expected, max_relative = 1e-14);
        assert_eig_holds(&a, "other units");
    }
    Ok(())
}

/// Balancing magnifies the errors of these matrices' vectors, and their iterations can underflow.
#[test]
fn gradings_across_the_whole_range() -> Result<()> {
    for (n, decades) in [(4, 40.0), (7, 310.0), (17, 150.0), (40, 12.0), (40, 310.0), (80, 12.0)] {
        let down = Array::from_fn(n, |at| 10f64.powf(-decades * at[0] as f64 / (n - 1) as f64))?;
        let (up, band) = (xp::flip(&down, ..)?, matrix(n, |i, j| i.abs_diff(j) < 2));
        let wild = reals(&[n, n], 1) * xp::pow(10.0, reals(&[n, n], 2) * 100.0)?;
        for a in [reals(&[n, n], 3) * &down, reals(&[n, n], 4) * &up, &band * &up, wild] {
            let a = &a / xp::max(xp::abs(&a)?, ..)?;
            assert_eig_holds(&a, &format!("{n}, {decades} decades"));
            let Svd { u, s, vh, .. } = linalg::svd(&a, ..)?;
            assert_relative_eq!(xp::matmul(u * s, vh)?, a, epsilon = 1e-14);
            let a = &a + a.t()?;
            let Eigh { eigenvalues, eigenvectors: q, .. } = linalg::eigh(&a)?;
            assert_relative_eq!(xp::matmul(&q * eigenvalues, q.t()?)?, a, epsilon = 2e-14);
        }
        let a = complexes(&[n, n], 5) * &down;
        assert_eigenpairs(&a, linalg::eig(&a)?, "complex");
    }
    Ok(())
}

#[test]
fn a_subnormal_gap_and_a_long_chain_overflow_nothing() -> Result<()> {
    assert_eig_holds(&array![[0.0, 0.0, 1.0], [1.0, 1e-310, 0.0], [0.0, 1.0, 0.0]], "gap");
    // The only eigenvector is the first unit vector.
    let chain = matrix(700, |i, j| i + 1 == j) * C64::new(1.99, 1.99);
    let tops = xp::abs(linalg::eig(chain)?.eigenvectors.slice(s![0])?)?;
    assert_relative_eq!(tops, Array::from(vec![1.0; 700]), epsilon = 1e-15);
    Ok(())
}

#[test]
fn small_singular_values_of_a_graded_bidiagonal_keep_their_digits() -> Result<()> {
    let a = matrix(12, |i, j| f64::from(i == j || i + 1 == j) * 1e-5f64.powi(i as i32));
    // Their product is the determinant.
    let logarithm = xp::sum(xp::log10(linalg::svdvals(&a)?)?, ..)?.item()?;
    assert_relative_eq!(logarithm, -330.0, epsilon = 1e-12);
    Ok(())
}

#[test]
fn singular_values_alone_keep_their_digits_at_larger_orders() -> Result<()> {
    for n in [25, 60, 150] {
        let band = |i: usize, j: usize| f64::from(i == j || i + 1 == j);
        let angle = |k: usize| PI / 2.0 * (2 * (n - k) - 1) as f64 / (2 * n + 1) as f64;
        let sines = Array::from_fn(n, |at| 2.0 * angle(at[0]).sin())?;
        let found = linalg::svdvals(matrix(n, band))?;
        assert_relative_eq!(found, sines, epsilon = 0.0, max_relative = 4e-15);
        // The squares of the last would underflow.
        for decades in [-60.0, 60.0, -250.0] {
            let scale = |i: usize| 10f64.powf(decades * i as f64 / n as f64);
            let values = linalg::svdvals(matrix(n, |i, j| band(i, j) * scale(i)))?;
            let mut scales = Vec::from_iter((0..n).map(scale));
            scales.sort_by(|a, b| b.total_cmp(a));
            let ratio: f64 =
                values.iter()?.zip(scales).map(|(value, scale)| value / scale).product();
            assert_relative_eq!(ratio, 1.0, max_relative = 1e-13);
        }
        let [u, v] = [1, 2].map(|seed| linalg::qr(reals(&[n, n], seed), ..).unwrap().q);
        for gap in [0.0, 1e-14, 1e-9, 1.0] {
            let clusters = Array::from_fn(n, |at| 1.0 + gap * ((n - at[0]) / 9) as f64)?;
            let found = linalg::svdvals(xp::matmul(&u * &clusters, &v)?)?;
            assert_relative_eq!(found, clusters, max_relative = 2e-14);
        }
    }
    Ok(())
}

#[test]
fn a_triangular_matrix_has_its_diagonal_for_eigenvalues() -> Result<()> {
    let upper = xp::triu(reals(&[40, 40], 1), ..)?;
    assert_eig_holds(&upper, "upper");
    assert_eig_holds(&upper.t()?, "lower");
    let values = xp::real(linalg::eig(&upper)?.eigenvalues)?;
    assert_eq!(xp::sort(values, ..)?, xp::sort(linalg::diagonal(&upper, ..)?, ..)?);
    Ok(())
}

#[test]
fn solvers_and_ranks_at_the_ends_of_the_range() -> Result<()> {
    for n in [2, 20] {
        // Blocks of [[1, 1], [-1, 1]], each with a determinant of 2.
        let a = matrix(n, |i, j| f64::from(i / 2 == j / 2) * if i > j { -1.0 } else { 1.0 });
        let x = Array::from_fn(n, |at| (at[0] % 2) as f64)?;
        for scale in [1.5e308, 1e-310] {
            let scaled = &a * scale;
            assert_eq!(linalg::matrix_rank(&scaled, ..)?.item()?, n as i64);
            assert_relative_eq!(
                linalg::solve(&scaled, xp::matmul(&scaled, &x)?)?,
                x,
                epsilon = 1e-15
            );
            let expected = n as f64 * (f64::ln(scale) + 2f64.ln() / 2.0);
            let found = linalg::slogdet(&scaled)?.logabsdet.item()?;
            assert_relative_eq!(found, expected, max_relative = 1e-14);
        }
        let one_tiny = matrix(n, |i, j| f64::from(i == j) * if i == 0 { 1e-310 } else { 1.0 });
        assert_eq!(linalg::det(one_tiny)?.item()?, 1e-310);
        let both_ends = matrix(n, |i, j| f64::from(i == j) * [1e305, 1e-305, 1.0][i.min(2)]);
        assert_relative_eq!(linalg::det(both_ends)?.item()?, 1.0, epsilon = 1e-15);
        let tiny_row =
            matrix(n, |i, j| f64::from(i == j || i == 0) * if i == 1 { 1e-290 } else { 1.0 });
        let corner = linalg::inv(tiny_row)?.slice(s![0, 1])?.item()?;
        assert_relative_eq!(corner, -1e290, max_relative = 1e-15);
    }
    let vast = array![[1.5e308, 1.5e308, 0.0], [0.0, 0.0, 1e300]];
    let inverse = linalg::pinv(vast, ..)?;
    assert_relative_eq!(inverse.slice(s![2, 1])?.item()? * 1e300, 1.0, epsilon = 1e-15);
    Ok(())
}
