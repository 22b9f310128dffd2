//! Lloyd's k-means algorithm, for any float type.

use xparray::{self as xp, Array, NewAxis, RealFloating, array, s};

/// Moves `centres` (k × d) among `points` (n × d) until they settle.
fn kmeans<T: RealFloating>(points: &Array<T>, mut centres: Array<T>) -> xp::Result<Array<T>> {
    let clusters = xp::arange(0, centres.shape()[0], 1, ..)?.slice(s![.., NewAxis])?;
    for _ in 0..300 {
        let members = nearest(points, &centres)?.equal(&clusters)?.astype::<T>()?;
        let counts = members.sum(xp::axis(1).keepdims(true))?;
        let means = members.matmul(points)? / &counts;
        let moved = xp::where_(counts.greater(0)?, means, &centres)?;
        if moved == centres {
            break;
        }
        centres = moved;
    }
    Ok(centres)
}

/// The index of the centre that is nearest to each point.
fn nearest<T: RealFloating>(points: &Array<T>, centres: &Array<T>) -> xp::Result<Array<i64>> {
    let offsets = points.slice(s![.., NewAxis])? - centres;
    offsets.vecdot(&offsets, ..)?.argmin(1)
}

fn main() -> xp::Result<()> {
    let points = array![[0.0, 0.0], [0.0, 1.0], [9.0, 9.0], [1.0, 0.5], [8.0, 9.0]];
    let centres = kmeans(&points, points.slice(s![..2])?)?;
    println!("centres:\n{centres}\nlabels: {}", nearest(&points, &centres)?);
    Ok(())
}

/// `KMeans(3, init=points[[0, 3, 6]], n_init=1, tol=0).fit(points)`
#[test]
fn agrees_with_scikit_learn() -> xp::Result<()> {
    let points = Array::from_fn([60, 2], |at| {
        let (i, j) = (at[0] as f64, at[1] as f64);
        2.0 * (i * i * (j + 1.0)).sin() + i % 3.0 * (3.0 - 4.0 * j)
    })?;
    let expected = array![
        [1.766211399826, -0.761240186224],
        [5.555624396076, -1.472737247653],
        [-1.155606751972, -0.036400851623],
    ];
    let centres = kmeans(&points, points.slice(s![..7;3])?)?;
    approx::assert_abs_diff_eq!(centres, expected, epsilon = 1e-11);
    let labels = nearest(&points, &centres)?;
    assert_eq!(labels.slice(s![..12])?, array![2, 1, 1, 0, 0, 1, 2, 0, 1, 2, 0, 1]);

    let points = points.astype::<f32>()?;
    let centres = kmeans(&points, points.slice(s![..7;3])?)?;
    approx::assert_abs_diff_eq!(centres, expected.astype()?, epsilon = 1e-5);
    Ok(())
}
