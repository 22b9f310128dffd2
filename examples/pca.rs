//! Principal component analysis, for any float type.

use xparray::linalg::{self, Svd};
use xparray::{self as xp, Array, RealFloating, array, s};

struct Pca<T> {
    /// One unit vector in each row.
    components: Array<T>,
    variances: Array<T>,
    /// The samples in the basis of the components.
    scores: Array<T>,
}

/// The `k` directions in which the rows of `samples` vary most.
fn pca<T: RealFloating>(samples: &Array<T>, k: usize) -> xp::Result<Pca<T>> {
    let centred = samples - samples.mean(0)?;
    let Svd { s, vh, .. } = linalg::svd(&centred, linalg::full_matrices(false))?;
    let directions = vh.slice(s![..k])?;
    // The sign of a direction is arbitrary: make its largest element positive.
    let largest = directions.abs()?.argmax(xp::axis(1).keepdims(true))?;
    let components = directions.take_along_axis(largest, 1)?.sign()? * directions;
    let variances = s.slice(s![..k])?.square()? / (samples.shape()[0] - 1);
    Ok(Pca { scores: centred.matmul(components.t()?)?, components, variances })
}

fn main() -> xp::Result<()> {
    let samples = array![[1.0, 2.1], [2.0, 3.9], [3.0, 6.2], [4.0, 7.8]];
    let Pca { components, variances, scores } = pca(&samples, 1)?;
    println!("components: {components}\nvariances: {variances}\nscores:\n{scores}");
    Ok(())
}

/// `PCA(2, svd_solver="full").fit_transform(samples)`
#[test]
fn agrees_with_scikit_learn() -> xp::Result<()> {
    use approx::assert_abs_diff_eq;

    let samples = Array::from_fn([40, 4], |at| {
        let (i, j) = (at[0] as f64, at[1] as f64);
        (i * (j + 1.0)).sin() + (0.3 * i).cos() * (j - 1.0) + j
    })?;
    let components = array![
        [-0.385464980525, 0.027417133264, 0.42025078609, 0.821008115906],
        [-0.272754829493, -0.473084855053, 0.69485869956, -0.467939003027],
    ];
    let scores = array![[2.576619984953, 0.049394858423], [1.605833215715, -0.159516807383]];
    let found = pca(&samples, 2)?;
    assert_abs_diff_eq!(found.components, components, epsilon = 1e-11);
    assert_abs_diff_eq!(found.variances, array![3.375886051081, 0.537171585027], epsilon = 1e-11);
    assert_abs_diff_eq!(found.scores.slice(s![..2])?, scores, epsilon = 1e-11);

    let found = pca(&samples.astype::<f32>()?, 2)?;
    assert_abs_diff_eq!(found.components, components.astype()?, epsilon = 1e-5);
    Ok(())
}
