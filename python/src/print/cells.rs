//! The text of each element. Those of one array share a notation and a width.

use pyo3::prelude::*;
use xparray::foreign::small::Single;
use xparray::{Complex, DType, Scalar};

use super::options::Options;
use crate::number;

/// A number by itself, as Python writes it, with the digits that its dtype needs.
pub fn alone(py: Python<'_>, value: Scalar, dtype: DType) -> PyResult<String> {
    let value = match value {
        Scalar::Real(x) => Scalar::Real(shortest(x, dtype)),
        Scalar::Complex(z) => Complex::new(shortest(z.re, dtype), shortest(z.im, dtype)).into(),
        other => other,
    };
    Ok(number::to_python(py, value)?.str()?.to_string())
}

pub fn aligned(values: &[Scalar], dtype: DType, rank: usize, options: Options) -> Vec<String> {
    let parts = |part: fn(Complex<f64>) -> f64, has_sign| {
        let of = |value: &Scalar| match *value {
            Scalar::Complex(z) => part(z),
            Scalar::Real(x) => x,
            _ => unreachable!("the elements have one dtype"),
        };
        floats(&Vec::from_iter(values.iter().map(of)), dtype, has_sign, options)
    };
    match values.first() {
        Some(Scalar::Real(_)) => parts(|z| z.re, false),
        Some(Scalar::Complex(_)) => {
            let pairs = parts(|z| z.re, false).into_iter().zip(parts(|z| z.im, true));
            let with_unit =
                |im: &str| format!("{:1$}", format!("{}j", im.trim_end()), im.len() + 1);
            pairs.map(|(re, im)| re + &with_unit(&im)).collect()
        }
        Some(Scalar::Bool(_)) => {
            let yes = if rank == 0 { "True" } else { " True" };
            values.iter().map(|&x| if x == true.into() { yes } else { "False" }.into()).collect()
        }
        _ => {
            let width = values.iter().map(|x| x.to_string().len()).max().unwrap_or(0);
            values.iter().map(|x| format!("{:>width$}", x.to_string())).collect()
        }
    }
}

/// The number of fewest digits that rounds to `x` in the dtype.
fn shortest(x: f64, dtype: DType) -> f64 {
    let dtype = match dtype {
        DType::Float64 | DType::Complex128 => return x,
        DType::Complex64 => DType::Float32,
        narrow => narrow,
    };
    let rounds_back = |near: &f64| {
        Single::from_scalar((*near).into(), dtype).is_ok_and(|near| near.to_scalar() == x.into())
    };
    (0..9).filter_map(|digits| format!("{x:.digits$e}").parse().ok()).find(rounds_back).unwrap_or(x)
}

/// Whether the magnitudes are too large, too small or too far apart to go without an exponent.
fn needs_exponent(values: &[f64], dtype: DType, suppress: bool) -> bool {
    let sizes = values.iter().filter(|x| x.is_finite() && **x != 0.0).map(|x| x.abs());
    let (least, most) = (sizes.clone().fold(f64::MAX, f64::min), sizes.fold(0.0, f64::max));
    let large = match dtype {
        DType::Float64 | DType::Complex128 => 1e8,
        DType::Float32 | DType::Complex64 => 1e6,
        _ => 1e3,
    };
    most >= large || !suppress && (shortest(least, dtype) < 1e-4 || most / least > 1e3)
}

/// A finite number's text before the point, its digits after it, and its exponent.
#[derive(Default)]
struct Digits {
    whole: String,
    fraction: String,
    exponent: i32,
}

impl Digits {
    fn of(text: &str) -> Digits {
        let (mantissa, exponent) = text.split_once('e').unwrap_or((text, "0"));
        let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
        let (whole, fraction) = (whole.into(), fraction.trim_end_matches('0').into());
        Digits { whole, fraction, exponent: exponent.parse().unwrap_or(0) }
    }
}

fn floats(values: &[f64], dtype: DType, has_sign: bool, options: Options) -> Vec<String> {
    let is_scientific = needs_exponent(values, dtype, options.suppress);
    let digits_of = |x: f64, places: Option<usize>| {
        let sign = if has_sign && x.is_sign_positive() { "+" } else { "" };
        Digits::of(&match (places, is_scientific) {
            (None, false) => format!("{sign}{}", shortest(x, dtype)),
            (None, true) => format!("{sign}{:e}", shortest(x, dtype)),
            (Some(places), false) => format!("{sign}{x:.places$}"),
            (Some(places), true) => format!("{sign}{x:.places$e}"),
        })
    };
    let limited = |&x: &f64| match x.is_finite().then(|| digits_of(x, None)) {
        Some(all) if all.fraction.len() > options.precision => {
            digits_of(x, Some(options.precision))
        }
        all => all.unwrap_or_default(),
    };
    let all = Vec::from_iter(values.iter().map(limited));
    let widest = |len: fn(&Digits) -> usize| all.iter().map(len).max().unwrap_or(0);
    let (before, places) = (widest(|x| x.whole.len()), widest(|x| x.fraction.len()));
    let exponent_width = widest(|x| x.exponent.abs().to_string().len()).max(2) + "+".len();
    let cell = |(&x, digits): (&f64, &Digits)| match x {
        _ if x.is_nan() => if has_sign { "+nan" } else { "nan" }.into(),
        f64::INFINITY => if has_sign { "+inf" } else { "inf" }.into(),
        f64::NEG_INFINITY => "-inf".into(),
        _ if is_scientific => {
            // A narrow float goes on with its true digits, and not with zeros.
            let Digits { whole, fraction, exponent } = match digits.fraction.len() < places {
                true => &digits_of(x, Some(places)),
                false => digits,
            };
            format!("{whole:>before$}.{fraction:0<places$}e{exponent:+0exponent_width$}")
        }
        _ => format!("{:>before$}.{:places$}", digits.whole, digits.fraction),
    };
    let cells: Vec<String> = values.iter().zip(&all).map(cell).collect();
    let width = cells.iter().map(String::len).max().unwrap_or(0);
    cells.into_iter().map(|cell| format!("{cell:>width$}")).collect()
}
