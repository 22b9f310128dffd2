use approx::assert_relative_eq;
use xparray::linalg::{self, Eig, Eigh, Qr, QrMode, Svd};
use xparray::{self as xp, Array, DynArray, NewAxis, Result, array, s};

use super::{assert_close, complexes, message, on_threads, reals};

fn adjoint(x: &DynArray) -> Result<DynArray> {
    xp::conj(x.mt()?)
}

/// Both agree to within a few rounding errors of a number of this `size`.
#[track_caller]
fn check(found: DynArray, expected: &DynArray, size: f64, what: &str) {
    let tolerance = 16.0 * f64::EPSILON * size;
    assert_close(&found.astype().unwrap(), &expected.astype().unwrap(), tolerance, what);
}

fn check_orthonormal(q: &DynArray, what: &str) -> Result<()> {
    let gram = xp::matmul(adjoint(q)?, q)?;
    let n = q.shape()[q.ndim() - 1];
    let identity = xp::broadcast_to(xp::eye(n, q.dtype())?, gram.shape())?;
    check(gram, &identity, 4.0 + (q.size() as f64).sqrt(), &format!("{what}, orthonormal"));
    Ok(())
}

/// Random matrices, and the structured ones on which iterations are known to stall or divide by 0.
fn matrices(m: usize, n: usize) -> Result<Vec<(String, DynArray, f64)>> {
    let by =
        |element: &dyn Fn(usize, usize) -> f64| Array::from_fn([m, n], |at| element(at[0], at[1]));
    let real = [
        ("random", reals(&[2, m, n], 1)),
        ("huge", reals(&[m, n], 2) * 1e300),
        ("tiny", reals(&[m, n], 3) * 1e-300),
        ("zero", by(&|_, _| 0.0)?),
        ("ones", by(&|_, _| 1.0)?),
        ("identity", by(&|i, j| f64::from(i == j))?),
        ("cyclic", by(&|i, j| f64::from((i + 1) % n.max(1) == j))?),
        ("nilpotent", by(&|i, j| f64::from(i + 1 == j))?),
        ("Jordan", by(&|i, j| f64::from(i == j || i + 1 == j))?),
        ("Hilbert", by(&|i, j| 1.0 / (i + j + 1) as f64)?),
        (
            "Wilkinson",
            by(&|i, j| {
                if i == j { i.abs_diff(n / 2) as f64 } else { f64::from(i.abs_diff(j) == 1) }
            })?,
        ),
        ("checkered", by(&|i, j| ((i + j) % 2) as f64)?),
        ("graded", reals(&[m, n], 4) * by(&|i, j| 0.1f64.powi((i + j) as i32))?),
        ("rank 2", xp::matmul(reals(&[m, 2], 5), reals(&[2, n], 6))?),
    ];
    let mut all = vec![("complex random".to_string(), complexes(&[m, n], 7).into_dyn())];
    for (name, x) in real {
        all.push((format!("complex {name}"), (&x * xp::Complex::new(0.6, 0.8)).into_dyn()));
        all.push((name.to_string(), x.into_dyn()));
    }
    let described = |(name, x): (String, DynArray)| {
        let norm = linalg::vector_norm(&x, ..)?.astype::<f64>()?.item()?;
        Ok((format!("{name} {m}x{n}"), x, norm * (1.0 + (m.max(n) as f64).sqrt())))
    };
    all.into_iter().map(described).collect()
}

const RECTANGLES: [(usize, usize); 12] = [
    (0, 0),
    (0, 3),
    (3, 0),
    (1, 1),
    (1, 4),
    (2, 2),
    (5, 3),
    (4, 9),
    (20, 20),
    (90, 35),
    (50, 70),
    (140, 135),
];
const ORDERS: [usize; 10] = [0, 1, 2, 3, 4, 7, 16, 17, 40, 135];

#[test]
fn qr_factors() -> Result<()> {
    for (what, x, size) in RECTANGLES.into_iter().flat_map(|(m, n)| matrices(m, n).unwrap()) {
        for mode in [QrMode::Reduced, QrMode::Complete] {
            let Qr { q, r, .. } = linalg::qr(&x, mode)?;
            check(xp::matmul(&q, &r)?, &x, size, &what);
            check_orthonormal(&q, &what)?;
            assert!(xp::triu(&r, 0)? == r, "{what}");
            let diagonal = linalg::diagonal(r, ..)?;
            check(xp::abs(&diagonal)?, &diagonal, 0.0, &what);
        }
    }
    Ok(())
}

#[test]
fn singular_value_decompositions() -> Result<()> {
    for (what, x, size) in RECTANGLES.into_iter().flat_map(|(m, n)| matrices(m, n).unwrap()) {
        for is_full in [false, true] {
            let Svd { u, s, vh, .. } = linalg::svd(&x, linalg::full_matrices(is_full))?;
            let k = s.shape()[s.ndim() - 1];
            let scaled = u.slice(s![..., ..k])? * s.slice(s![..., NewAxis, ..])?;
            check(xp::matmul(scaled, vh.slice(s![..., ..k, ..])?)?, &x, size, &what);
            check_orthonormal(&u, &what)?;
            check_orthonormal(&adjoint(&vh)?, &what)?;
            assert!(xp::sort(xp::abs(&s)?, xp::axis(-1).descending(true))? == s, "{what}");
            check(linalg::svdvals(&x)?, &s, size, &what);
        }
    }
    Ok(())
}

#[test]
fn hermitian_eigenproblems() -> Result<()> {
    for (what, x, size) in ORDERS.into_iter().flat_map(|n| matrices(n, n).unwrap()) {
        let x = (&x + adjoint(&x)?) / 2;
        let Eigh { eigenvalues, eigenvectors, .. } = linalg::eigh(xp::tril(&x, 0)?)?;
        let scaled = &eigenvectors * eigenvalues.slice(s![..., NewAxis, ..])?;
        check(xp::matmul(&x, &eigenvectors)?, &scaled, size, &what);
        check_orthonormal(&eigenvectors, &what)?;
        assert!(xp::sort(&eigenvalues, ..)? == eigenvalues, "{what}");
        check(linalg::eigvalsh(&x)?, &eigenvalues, size, &what);
    }
    Ok(())
}

#[test]
fn general_eigenproblems() -> Result<()> {
    for (what, x, size) in ORDERS.into_iter().flat_map(|n| matrices(n, n).unwrap()) {
        let Eig { eigenvalues, eigenvectors, .. } = linalg::eig(&x).expect(&what);
        let scaled = &eigenvectors * eigenvalues.slice(s![..., NewAxis, ..])?;
        check(xp::matmul(&x, &eigenvectors)?, &scaled, size, &what);
        let lengths = linalg::vector_norm(eigenvectors, -2)?;
        check(xp::ones_like(&lengths, ..)?, &lengths, 1.0, &what);
        check(xp::sum(linalg::eigvals(&x)?, -1)?, &linalg::trace(&x, ..)?, size, &what);
    }
    Ok(())
}

#[test]
fn a_much_repeated_eigenvalue_keeps_independent_eigenvectors() -> Result<()> {
    let x = Array::from_fn([40, 40], |at| ((at[0] + at[1]) % 2) as f64)?;
    assert_eq!(linalg::matrix_rank(linalg::eig(x)?.eigenvectors, ..)?.item()?, 40);
    Ok(())
}

#[test]
fn solvers_and_determinants() -> Result<()> {
    for n in ORDERS {
        for a in [reals(&[3, n, n], 1).into_dyn(), complexes(&[n, n], 2).into_dyn()] {
            let (what, size) = (format!("{} {n}", a.dtype()), (n * n + 4) as f64);
            let b = reals(&[2, 1, n, 5], 3).into_dyn();
            let x = linalg::solve(&a, &b)?;
            check(xp::matmul(&a, &x)?, &xp::broadcast_to(&b, x.shape())?, 10.0 * size, &what);
            check(linalg::matrix_power(&a, -1)?, &linalg::pinv(&a, ..)?, 1e3 * size, &what);
            let unit = xp::ones(&a.shape()[..a.ndim() - 2], a.dtype())?;
            check(
                linalg::det(&a)? / xp::prod(linalg::eigvals(&a)?, -1)?,
                &unit,
                100.0 * size,
                &what,
            );
            let split = linalg::slogdet(&a)?;
            check(split.sign * xp::exp(split.logabsdet)? / linalg::det(&a)?, &unit, size, &what);

            let gram = xp::matmul(&a, adjoint(&a)?)?;
            let lower = linalg::cholesky(xp::tril(&gram, 0)?, ..)?;
            check(xp::matmul(&lower, adjoint(&lower)?)?, &gram, size, &what);
            check(
                linalg::cholesky(xp::triu(&gram, 0)?, linalg::upper(true))?,
                &adjoint(&lower)?,
                1e3 * size,
                &what,
            );
            assert!(xp::tril(&lower, 0)? == lower, "{what}");
        }
    }
    Ok(())
}

#[test]
fn threads_share_one_large_matrix_or_a_stack() -> Result<()> {
    for shape in [&[300, 300][..], &[3000, 3, 3]] {
        let a = reals(shape, 1);
        let [one, three] = [1, 3].map(|n| on_threads(n, || linalg::svd(&a, ..).unwrap().s));
        assert_relative_eq!(one, three, epsilon = 1e-12);
        let [one, three] = [1, 3].map(|n| on_threads(n, || linalg::inv(&a).unwrap()));
        assert_relative_eq!(one, three, epsilon = 1e-10);
    }
    Ok(())
}

#[test]
fn a_nearly_dependent_column_of_a_tall_matrix_is_kept() -> Result<()> {
    let m = 1 << 16;
    let x = Array::<f64>::from_fn([m, 2], |at| 1.0 + 1e-10 * (at[1] * (at[0] % 2)) as f64)?;
    assert_relative_eq!(
        linalg::qr(&x, ..)?.r.slice(s![1, 1])?.item()?,
        128e-10,
        max_relative = 1e-4
    );
    let smallest = linalg::svdvals(&x)?.slice(s![1])?.item()?;
    assert_relative_eq!(smallest, 128e-10 / 2f64.sqrt(), max_relative = 1e-4);
    Ok(())
}

#[test]
fn determinants_of_singular_empty_and_badly_scaled_matrices() -> Result<()> {
    let x = array![[[0.0, 0.0], [0.0, 0.0]], [[0.0, 2.0], [3.0, 1.0]], [[0.0, 5.0], [0.0, 1.0]]];
    assert_eq!(linalg::det(&x)?, array![0.0, -6.0, 0.0]);
    assert_eq!(linalg::slogdet(&x)?.sign, array![0.0, -1.0, 0.0]);
    assert_eq!(linalg::slogdet(&x)?.logabsdet.slice(s![0])?.item()?, f64::NEG_INFINITY);
    assert_eq!(linalg::det(xp::ones([30, 30], xp::dtype::<f64>())?)?.item()?, 0.0);
    assert_eq!(linalg::det(xp::zeros([3, 0, 0], xp::dtype::<f32>())?)?, array![1.0; 3]);
    let scaled = xp::eye(4, xp::dtype::<f64>())? * array![1e300f64, 1e300, 1e-300, 1e-300];
    assert_relative_eq!(linalg::det(scaled)?.item()?, 1.0, max_relative = 1e-15);
    Ok(())
}

#[test]
fn the_power_of_no_matrices_takes_no_memory() -> Result<()> {
    let none = xp::zeros::<f64>([0, 1 << 25, 1 << 25], ..)?;
    for exponent in [0, 3, -1] {
        assert_eq!(linalg::matrix_power(&none, exponent)?.shape(), none.shape());
    }
    Ok(())
}

#[test]
fn errors_name_the_first_bad_matrix() -> Result<()> {
    for n in [2, 20] {
        let mut a = xp::eye(n, xp::dtype::<f64>())? * xp::ones([3, 400, 1, 1], xp::dtype::<f64>())?;
        a.slice_mut(s![1.., 7, 1])?.assign(0)?;
        assert_eq!(
            message(linalg::solve(&a, xp::ones(n, xp::dtype::<f64>())?)),
            "solve: the matrix at index (1, 7) is singular"
        );
        assert!(message(linalg::matrix_power(&a, -2)).ends_with("(1, 7) is singular"));
        assert!(message(linalg::cholesky(&a, ..)).ends_with("(1, 7) is not positive definite"));
    }
    assert_eq!(
        message(linalg::det(reals(&[2, 3], 0))),
        "det: needs square matrices, not shape (2, 3)"
    );
    Ok(())
}

#[test]
fn a_matrix_that_is_not_finite_gives_nan_and_spares_the_others() -> Result<()> {
    for (n, bad) in [(4, f64::INFINITY), (3, f64::NAN), (40, f64::NAN)] {
        let mut x = xp::eye(n, xp::dtype::<f64>())? * xp::ones([2, 1, 1], xp::dtype::<f64>())?;
        x.slice_mut(s![0, 1, 1])?.assign(bad)?;
        let results = [
            linalg::svd(&x, ..)?.u,
            xp::real(linalg::eigvals(&x)?)?,
            linalg::eigh(&x)?.eigenvalues,
            linalg::qr(&x, ..)?.r,
            linalg::inv(&x)?,
            linalg::pinv(&x, ..)?,
            linalg::det(&x)?,
            linalg::cholesky(&x, ..)?,
        ];
        for result in results {
            assert!(result.slice(s![0])?.iter()?.all(f64::is_nan));
            assert!(result.slice(s![1])?.iter()?.all(f64::is_finite));
        }
        assert!(message(linalg::matrix_rank(&x, ..)).contains("at index (0,)"));
    }
    Ok(())
}

#[test]
fn rank_takes_a_tolerance_for_each_matrix() -> Result<()> {
    let x = array![[[1.0, 0.0], [0.0, 1e-9]]; 2];
    assert_eq!(linalg::matrix_rank(&x, array![1e-12, 1e-3])?, array![2, 1]);
    assert_eq!(linalg::matrix_rank(x.astype::<f32>()?, ..)?, array![1, 1]);
    assert_eq!(linalg::matrix_rank(reals(&[2, 0, 3], 0), ..)?, array![0, 0]);
    assert!(message(linalg::pinv(&x, array![0.1; 3])).contains("rtol of shape (3,)"));
    Ok(())
}
