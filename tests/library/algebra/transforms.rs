use std::f64::consts::TAU;

use xparray::fft::{self, FftOptions, Norm};
use xparray::{self as xp, Array, ErrorKind, Result, array, s};

use super::{C64, assert_close, complexes, message, on_threads, reals};

/// The definition, over `n` points along `axis`.
fn direct(x: &Array<C64>, axis: usize, n: usize, sign: f64) -> Result<Array<C64>> {
    let terms = Array::from_fn([x.shape()[axis], n], |at| {
        let turn = (at[0] * at[1] % n) as f64 / n as f64;
        if at[0] < n { C64::cis(sign * TAU * turn) } else { C64::ZERO }
    })?;
    xp::moveaxis(xp::tensordot(x, terms, (axis, 0))?, -1, axis)
}

#[test]
fn every_axis_length_and_layout_agrees_with_the_definition() -> Result<()> {
    let z = complexes(&[13, 20, 11], 1);
    for z in [z.clone(), xp::permute_dims(&z, [2, 0, 1])?, z.slice(s![..;-1, ..;2])?] {
        for (axis, n) in (0..3).flat_map(|axis| [1, 2, 3, 11, 16, 97, 300].map(|n| (axis, n))) {
            let (what, at) = (format!("axis {axis}, n {n}"), || FftOptions::from(axis).n(n));
            let check = |found: Array<C64>, expected: &Array<C64>| {
                assert_close(&found, expected, 1e-12, &what)
            };
            let half = |x: Array<C64>| xp::take(x, xp::arange(0, n / 2 + 1, 1, ..)?, axis);
            check(fft::fft(&z, at())?, &direct(&z, axis, n, -1.0)?);
            check(fft::ifft(&z, at())?, &(direct(&z, axis, n, 1.0)? / n));
            check(
                fft::fft(&z, at().norm(Norm::Ortho))?,
                &(direct(&z, axis, n, -1.0)? / (n as f64).sqrt()),
            );

            let x = xp::real(&z)?;
            let (forward, backward) =
                (direct(&x.astype()?, axis, n, -1.0)?, direct(&x.astype()?, axis, n, 1.0)?);
            let signal = direct(&forward, axis, n, 1.0)? / n;
            check(fft::rfft(&x, at())?, &half(forward.clone())?);
            check(fft::ihfft(&x, at())?, &half(&backward / n)?);
            check(fft::irfft(&forward, at())?.astype()?, &signal);
            check(fft::hfft(&backward, at().norm(Norm::Forward))?.astype()?, &signal);
        }
    }
    Ok(())
}

#[test]
fn many_axes_invert_and_do_not_depend_on_threads() -> Result<()> {
    let x = reals(&[37, 50, 45], 1);
    let [one, three] = [1, 3].map(|n| on_threads(n, || fft::rfftn(&x, [2, 0, 1]).unwrap()));
    assert!(one == three);
    let whole = fft::fftn(x.astype::<C64>()?, ..)?;
    assert_close(&one, &whole.slice(s![.., ..26])?, 1e-11, "rfftn");
    assert_close(&fft::irfftn(one, [2, 0, 1])?.astype()?, &x.astype()?, 1e-14, "irfftn");
    assert_close(&fft::ifftn(whole, ..)?, &x.astype()?, 1e-14, "ifftn");
    Ok(())
}

#[test]
fn lengths_follow_the_order_of_the_axes() -> Result<()> {
    let x = array![[1.0, 7.0, 2.0], [4.0, -3.0, 9.0], [5.0, 8.0, -6.0], [2.0, 2.0, 11.0]];
    let found = fft::rfftn(x, xp::axis([1, 0]).s([4, 3]))?;
    let re = array![[27.0, 5.0, 3.0, 5.0], [1.5, 5.526279441628825, -7.5, -13.526279441628825]];
    approx::assert_relative_eq!(xp::real(found)?, re, max_relative = 1e-13);
    Ok(())
}

#[test]
fn a_real_signal_of_one_point() -> Result<()> {
    let z = array![C64::new(6.0, 4.0), C64::new(2.0, -1.0)];
    assert_eq!(fft::hfft(&z, xp::axis(0).n(1))?, array![6.0]);
    assert_eq!(fft::irfft(&z, xp::axis(0).n(1))?, array![6.0]);
    Ok(())
}

#[test]
fn empty_arrays_transform_if_they_have_points() -> Result<()> {
    assert_eq!(fft::rfft(reals(&[0, 6], 0), ..)?.shape(), [0, 4]);
    assert_eq!(fft::rfft(reals(&[0], 0), xp::axis(0).n(2))?, array![C64::ZERO; 2]);
    assert_eq!(fft::fftshift(reals(&[0, 3], 0), ..)?.shape(), [0, 3]);
    Ok(())
}

#[test]
fn bad_lengths_are_errors() {
    let z = complexes(&[3, 1], 0);
    assert_eq!(
        message(fft::irfft(&z, ..)),
        "irfft: cannot transform 0 points along axis 1 of shape (3, 1)"
    );
    assert!(message(fft::fft(&z, xp::axis(0).n(-1))).contains("-1 points"));
    assert!(message(fft::fftn(&z, xp::axis(..).s([2, 2]))).contains("need their axes"));
    assert!(message(fft::fftn(&z, xp::axis(0).s([2, 2]))).contains("differ in number"));
    assert!(message(fft::fftfreq(0, ..)).contains("0 samples"));
    assert_eq!(fft::fft(&z, xp::axis(0).n(1i64 << 55)).unwrap_err().kind(), ErrorKind::Allocation);
    assert_eq!(fft::fft(&z, xp::axis(0).n(u64::MAX)).unwrap_err().kind(), ErrorKind::Shape);
}
