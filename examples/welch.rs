//! Welch's estimate of a power spectral density, for `f32` or `f64`.

use std::f64::consts::TAU;

use xparray::{self as xp, Array, FullPrecision, extra, fft, s};

/// The frequencies, and the density at each, from half-overlapping Hann windows of `n` samples.
fn welch<T: FullPrecision>(
    signal: &Array<T>,
    rate: f64,
    n: usize,
) -> xp::Result<(Array<T>, Array<T>)> {
    let window = 0.5 - 0.5 * xp::cos(xp::arange(0, n, 1, xp::dtype::<T>())? * TAU / n)?;
    let segments = extra::sliding_window_view(signal, n, 0)?.slice(s![..;n - n / 2])?;
    let detrended = &segments - xp::mean(&segments, xp::axis(1).keepdims(true))?;
    let power = xp::square(xp::abs(fft::rfft(detrended * &window, ..)?)?)?;
    let mut density = xp::mean(power, 0)? / (rate * xp::vecdot(&window, &window, ..)?);
    // These frequencies stand for their negatives too.
    let mut paired = density.slice_mut(s![1..n.div_ceil(2)])?;
    paired *= 2;
    Ok((fft::rfftfreq(n, xp::dtype::<T>().d(1.0 / rate))?, density))
}

fn main() -> xp::Result<()> {
    let seconds = xp::arange(0.0, 4.0, 0.001, ..)?;
    let (frequencies, density) = welch(&xp::sin(TAU * 50.0 * seconds)?, 1000.0, 200)?;
    println!("the peak is at {} Hz", frequencies.slice(s![xp::argmax(density, ..)?])?);
    Ok(())
}

/// `scipy.signal.welch(signal, fs=8, nperseg=n)`
#[test]
fn agrees_with_scipy() -> xp::Result<()> {
    use approx::assert_abs_diff_eq;
    use xparray::array;

    let sample = |i: f64| (0.9 * i).sin() + 0.5 * (0.013 * i * i).cos() + 2.0;
    let signal: Array<f64> = (0..200).map(f64::from).map(sample).collect();
    let expected = array![
        0.018465231393,
        0.056989177607,
        0.645240344755,
        0.383526390074,
        0.04237662897,
        0.039669840368,
        0.039121482922,
        0.036468582131,
        0.0193717731,
    ];
    let (frequencies, density) = welch(&signal, 8.0, 16)?;
    assert_eq!(frequencies, array![0.0, 0.5, 1.0, 1.5, 2.0, 2.5, 3.0, 3.5, 4.0]);
    assert_abs_diff_eq!(density, expected, epsilon = 1e-11);

    let (_, density) = welch(&signal.astype::<f32>()?, 8.0, 7)?;
    assert_abs_diff_eq!(
        density,
        array![0.0745842, 0.3246138, 0.0973509, 0.0354104],
        epsilon = 1e-6
    );
    Ok(())
}
