//! Elementwise functions and reductions on inputs where other array libraries have gone wrong.

use xparray::{self as xp, Array, Complex, DynArray, ErrorKind, Result, array, s};

const INF: f64 = f64::INFINITY;
const NAN: f64 = f64::NAN;

/// Equal text means that NaNs and the signs of zeros agree too.
#[track_caller]
fn assert_same(got: Array<f64>, expected: &[f64]) {
    assert_eq!(format!("{:?}", got.to_vec().unwrap()), format!("{expected:?}"));
}

#[track_caller]
fn assert_close<E: Into<Complex<f64>> + Copy>(got: impl Into<DynArray>, expected: &[E], rtol: f64) {
    let got = got.into().astype::<Complex<f64>>().unwrap().to_vec().unwrap();
    assert_eq!(got.len(), expected.len());
    for (got, expected) in got.into_iter().zip(expected.iter().map(|&value| value.into())) {
        assert!((got - expected).norm() <= rtol * expected.norm(), "{got:e} is not {expected:e}");
    }
}

fn c<T>(re: T, im: T) -> Complex<T> {
    Complex::new(re, im)
}

#[test]
fn shifts_by_the_width_or_more() {
    assert_eq!(array![3, 3, -3, 3] << array![29, 32, 33, 100], array![1610612736, 0, 0, 0]);
    let shifted = array![-300i16, 300, -32768, 32767] >> array![16i16, 16, 17, 999];
    assert_eq!(shifted, array![-1i16, 0, -1, 0]);
    let shifted = array![77i64, 77, -77, 77] >> array![64, 1 << 32, (1 << 32) + 1, i64::MAX];
    assert_eq!(shifted, array![0i64, 0, -1, 0]);
}

#[test]
fn integer_division_and_powers_at_their_limits() -> Result<()> {
    let quotient = xp::floor_divide(array![i64::MIN, 9, i64::MIN], array![-1i64, -1, 1])?;
    assert_eq!(quotient, array![i64::MIN, -9, i64::MIN]);
    assert_eq!(xp::floor_divide(array![41, -41, 0, 9], array![0, 0, 0, 2])?, array![0, 0, 0, 4]);
    assert_eq!(array![41u8, 255, 0] % 0, array![0u8, 0, 0]);
    assert_eq!(xp::pow(array![5i16, 3], array![2i16, -4]).unwrap_err().kind(), ErrorKind::Value);
    Ok(())
}

#[test]
fn float_division_with_zeros_infinities_and_near_integers() -> Result<()> {
    let remainder = array![-6.0, 6.0, -6.0, -0.0, 0.0] % array![1.5, -1.5, -1.5, 2.0, -2.0];
    assert_same(remainder, &[0.0, -0.0, -0.0, 0.0, -0.0]);
    let (x1, x2) = (array![INF, INF, -INF, 7.0, -7.0], array![2.0, -2.0, 2.0, -INF, INF]);
    assert_same(xp::floor_divide(x1, x2)?, &[INF, -INF, -INF, -0.0, -0.0]);
    let (x1, x2) = (array![2.0, 0.9, -3.0, 6.0], array![0.2, 0.1, 0.3, 0.1]);
    assert_same(xp::floor_divide(x1, x2)?, &[9.0, 8.0, -11.0, 59.0]);
    Ok(())
}

#[test]
fn scalars_keep_their_value_or_are_refused() -> Result<()> {
    let mut x = array![1u64, 1];
    x.set(s![0], (1u64 << 63) + 7)?;
    assert_eq!(x, array![(1u64 << 63) + 7, 1]);
    assert_eq!(xp::add(array![44u8, 200], 300).unwrap_err().kind(), ErrorKind::Overflow);
    assert_eq!(xp::clip(array![-7.5f32, 0.25, 9.5], -2, 3)?, array![-2.0f32, 0.25, 3.0]);
    Ok(())
}

#[test]
fn nan_and_infinity_are_not_lost() -> Result<()> {
    let x = array![-INF, 8.0, NAN, INF, NAN, -4.0].astype::<f32>()?;
    assert_eq!((xp::argmax(&x, ..)?.item()?, xp::argmin(&x, ..)?.item()?), (2, 2));
    let (min, max) = (array![NAN, 1.0, 1.0, 1.0], array![9.0, NAN, 9.0, 2.0]);
    assert_same(xp::clip(array![5.0, 5.0, NAN, 5.0], min, max)?, &[NAN, NAN, NAN, 2.0]);
    let sum = xp::logaddexp(array![INF, INF, -3.0, INF], array![INF, -INF, INF, NAN])?;
    assert_same(sum, &[INF, INF, INF, NAN]);
    Ok(())
}

#[test]
fn long_and_offset_sums_stay_accurate() -> Result<()> {
    let columns = Array::from_vec([3_000_000, 3], vec![0.7f32; 9_000_000])?;
    assert_close(xp::mean(columns, 0)?, &[0.7; 3], 1e-5);
    assert_close(xp::sum(Array::from(vec![0.3f32; 5_000_000]), ..)?, &[1.5e6], 1e-5);
    assert_close(xp::var(array![1.0f64, 3.0, 5.0, 7.0] + 3e12, ..)?, &[5.0], 1e-9);
    let x: Array<f32> = std::iter::once(16_777_216.0).chain([1.0; 4000]).collect();
    assert_close(xp::cumulative_sum(x, ..)?.slice(s![-1])?, &[16_781_216.0], 1e-6);
    Ok(())
}

#[test]
fn reductions_of_empty_arrays_and_over_no_axes() -> Result<()> {
    let empty = Array::<i8>::from_vec([0, 2], Vec::new())?;
    assert_eq!(xp::cumulative_sum(empty.t()?, 1)?.shape(), [2, 0]);
    assert_eq!(xp::cumulative_prod(&empty, xp::axis(0).include_initial(true))?, array![[1i64, 1]]);
    assert_eq!(xp::max(&empty, 1)?.shape(), [0]);
    assert!(xp::max(&empty, 0).is_err());
    assert_eq!(xp::sum(array![[4i16, -5], [6, 7]], ())?, array![[4i64, -5], [6, 7]]);
    Ok(())
}

#[test]
fn argmax_along_a_middle_axis() -> Result<()> {
    let x = array![
        [[0, 7, 5, 17], [0, 17, 2, 1], [17, 21, 16, 2]],
        [[19, 10, 15, 11], [1, 2, 17, 0], [0, 11, 13, 6]]
    ];
    assert_eq!(xp::argmax(x, 1)?, array![[2i64, 2, 2, 0], [0, 2, 1, 0]]);
    Ok(())
}

#[test]
fn writes_from_an_overlapping_source() -> Result<()> {
    let mut x = array![[0, 1, 4], [9, 16, 25], [36, 49, 64]];
    x -= x.t()?;
    assert_eq!(x, array![[0, -8, -32], [8, 0, -24], [32, 24, 0]]);
    let mut x: Array<i16> = (0..21).collect();
    x.assign(x.slice(s![..;-1])?)?;
    assert_eq!(x, (0..21i16).rev().collect::<Array<i16>>());
    Ok(())
}

#[test]
fn results_do_not_depend_on_length_or_position() -> Result<()> {
    let signs = |len| {
        xp::signbit(xp::maximum(Array::from(vec![-0.0f32; len]), Array::from(vec![0.0f32; len]))?)
    };
    let alone = signs(1)?.item()?;
    for len in 2..70 {
        assert_eq!(signs(len)?.to_vec()?, vec![alone; len]);
    }
    let z = Array::from([c(-INF, NAN), c(NAN, INF)].repeat(19)).astype::<Complex<f32>>()?;
    assert_eq!(xp::abs(z)?.to_vec()?, [f32::INFINITY; 38]);
    Ok(())
}

#[test]
fn huge_real_arguments() -> Result<()> {
    let sines = xp::sin(array![3e7f32, 5e9, -7e13, 2e25, 3e38])?;
    assert_close(sines, &[0.96413028, 0.25187334, 0.73809206, -0.74185747, 0.87490487], 1e-6);
    let cosines = xp::cos(array![4e9, 1.152921504606847e18, -3e100, f64::MAX])?;
    let expected =
        [-0.6733904463238786, -0.5567960822766417, -0.04185382119698615, -0.9999876894265599];
    assert_close(cosines, &expected, 2e-15);
    let (x, expected) = (array![1.5e308f64, 1.2e308], [710.2948209308341, 710.07167737952]);
    assert_close(-xp::asinh(-&x)?, &expected, 2e-15);
    assert_close(xp::acosh(&x)?, &expected, 2e-15);
    Ok(())
}

#[test]
fn complex_arguments_of_extreme_size() -> Result<()> {
    let quotient =
        array![c(0.0f32, 0.0), c(3e-30, 4e-30)] / array![c(2e-33f32, 0.0), c(1e-30, -2e-30)];
    assert_close(quotient, &[c(0.0, 0.0), c(-1.0, 2.0)], 1e-6);
    let z = array![c(3e30f32, -4e30), c(-5e-28, 1.2e-27), c(2e38, 2e38)];
    assert_close(xp::abs(z)?, &[5e30, 1.3e-27, 2.828427e38], 1e-6);
    let z = array![c(3e30f32, -4e30), c(-5e-28, 1.2e-27), c(3e38, 3e38)];
    let roots = [c(2e15, -1e15), c(2e-14, 3e-14), c(1.9029767e19, 7.882388e18)];
    assert_close(xp::sqrt(&z)?, &roots, 1e-6);
    let eighth_turn = std::f64::consts::FRAC_PI_4;
    let logs = [c(70.686989, -0.9272953), c(-61.907433, 1.9655875), c(88.94342, eighth_turn)];
    assert_close(xp::log(&z)?, &logs, 1e-6);
    let z = array![c(800.0f64, 2.0), c(-4000.0, -0.5), c(360.0, 0.0)];
    assert_close(xp::tanh(z)?, &[1.0, -1.0, 1.0], 2e-15);
    let logs = [c(3e-20, -2e-20), c(-5.000000000001249e-13, 1.0000000000005e-14)];
    assert_close(xp::log1p(array![c(3e-20f64, -2e-20), c(-5e-13, 1e-14)])?, &logs, 1e-14);
    Ok(())
}

#[test]
fn rounding_is_to_even_and_leaves_integers_alone() -> Result<()> {
    let x = array![0.5, 3.5, 6.5, -6.5, -7.5, 0.49999999999999994, 4503599627370497.0];
    assert_same(xp::round(x)?, &[0.0, 4.0, 6.0, -6.0, -8.0, 0.0, 4503599627370497.0]);
    let x = array![i64::MAX, (1 << 53) + 1, -i64::MAX];
    for rounded in [xp::round(&x)?, xp::floor(&x)?, xp::ceil(&x)?, xp::trunc(&x)?] {
        assert_eq!(rounded, x);
    }
    Ok(())
}
