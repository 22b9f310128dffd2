use approx::assert_relative_eq;
use xparray::linalg::{self, Order};
use xparray::{self as xp, Complex, Result, array, f16};

use super::{message, reals};

const INF: f64 = f64::INFINITY;

#[test]
fn norms_neither_overflow_nor_underflow() -> Result<()> {
    let x = array![[[3e220, 0.0], [0.0, -4e220]], [[5e-220, 1.2e-219], [0.0, 0.0]]];
    let found = linalg::matrix_norm(&x, ..)?;
    assert_relative_eq!(found, array![5e220, 1.3e-219], epsilon = 0.0, max_relative = 1e-14);
    let z = array![Complex::new(3e30f32, 4e30)];
    assert_relative_eq!(linalg::vector_norm(z, ..)?.item()?, 5e30);
    let halves = array![f16::from_f32(3000.0), f16::from_f32(4000.0)];
    assert_eq!(linalg::vector_norm(halves, ..)?.item()?, f16::from_f32(5000.0));
    for scale in [1e-300, 1.0, 1e300] {
        for (ord, expected) in [(3.0, 91f64.cbrt()), (-2.0, 2.4), (-1.0, 12.0 / 7.0), (900.0, 4.0)]
        {
            let found = linalg::vector_norm(array![3.0, -4.0] * scale, xp::axis(0).ord(ord))?;
            assert_relative_eq!(found.item()? / scale, expected, max_relative = 1e-15);
        }
    }
    Ok(())
}

#[test]
fn a_short_vector_has_the_norm_of_the_same_row_of_a_matrix() -> Result<()> {
    for len in [1, 3, 100, 2048] {
        for scale in [0.0, 1e-200, 1.0, 1e200] {
            let x = reals(&[1, len], 1) * scale;
            let alone = linalg::vector_norm(x.slice(xp::s![0])?, ..)?;
            assert_eq!(alone, linalg::vector_norm(&x, ..)?);
        }
    }
    Ok(())
}

#[test]
fn zeros_infinities_and_nan_in_vector_norms() -> Result<()> {
    let x = array![[0.0, 0.0], [0.0, 2.0], [INF, 2.0], [INF, INF]];
    let norms = |ord: f64| linalg::vector_norm(&x, xp::axis(1).ord(ord));
    assert_eq!(norms(2.0)?, array![0.0, 2.0, INF, INF]);
    assert_eq!(norms(0.0)?, array![0.0, 1.0, 2.0, 2.0]);
    assert_eq!(norms(-2.0)?, array![0.0, 0.0, 2.0, INF]);
    for ord in [1.0, 2.0, 3.0, -1.0, INF, -INF] {
        assert!(linalg::vector_norm(array![1.0, f64::NAN], xp::axis(0).ord(ord))?.item()?.is_nan());
    }
    assert_eq!(linalg::vector_norm(reals(&[2, 0], 0), xp::axis(1).ord(INF))?, array![0.0, 0.0]);
    Ok(())
}

#[test]
fn every_order_of_matrix_norm() -> Result<()> {
    let x = array![[[1.0, -2.0, 2.0], [4.0, 4.0, 2.0]]];
    let cases = [(1.0, 6.0), (-1.0, 4.0), (INF, 10.0), (-INF, 5.0), (2.0, 6.0), (-2.0, 3.0)];
    for (ord, expected) in cases {
        assert_relative_eq!(linalg::matrix_norm(&x, ord)?, array![expected], max_relative = 1e-15);
    }
    assert_relative_eq!(
        linalg::matrix_norm(&x, Order::Nuclear)?,
        array![9.0],
        max_relative = 1e-15
    );
    assert_eq!(linalg::matrix_norm(reals(&[0, 3], 0), 2)?.item()?, 0.0);
    assert!(message(linalg::matrix_norm(&x, 3)).ends_with("not 3"));
    Ok(())
}

#[test]
fn diagonals_outside_the_matrix_are_empty() -> Result<()> {
    let x = array![[1i32, 2, 3], [4, 5, 6]];
    assert_eq!(linalg::diagonal(x.t()?, -1)?, array![2, 6]);
    for offset in [3, -2, i128::MAX, i128::MIN] {
        assert_eq!(linalg::diagonal(&x, offset)?.shape(), [0]);
        assert_eq!(linalg::trace(&x, offset)?.item()?, 0i64);
    }
    Ok(())
}

#[test]
fn cross_broadcasts_all_but_its_axis() -> Result<()> {
    let (a, b) = (array![[1, 0], [2, 1], [3, 0]], array![[4], [5], [6]]);
    assert_eq!(linalg::cross(&a, &b, -2)?, array![[-3, 6], [6, 0], [-3, -4]]);
    assert!(message(linalg::cross(&a, &a, -1)).contains("length 3, not 2"));
    Ok(())
}
