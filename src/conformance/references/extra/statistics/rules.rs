//! The rules that choose the number of a histogram's bins.

use std::f64::consts::PI;
use std::ops::RangeInclusive;

use super::reals;
use crate::conformance::references::prelude::*;

const RULES: [&str; 8] = ["auto", "fd", "doane", "scott", "stone", "rice", "sturges", "sqrt"];

/// The numbers of bins that rounding allows.
pub(super) fn bin_counts(
    rule: &str,
    a: &HostArray,
    [first, last]: [f64; 2],
) -> Result<RangeInclusive<i64>, Expected> {
    super::refuse_if(!RULES.contains(&rule))?;
    let mut x = Vec::from_iter(reals(a).into_iter().filter(|x| (first..=last).contains(x)));
    x.sort_by(f64::total_cmp);
    if x.first() == x.last() {
        return Ok(1..=1);
    }
    let spread = x[x.len() - 1] - x[0];
    let shares = |start: f64, span: f64| Vec::from_iter(x.iter().map(|x| (x - start) / span));
    let width = match rule {
        "stone" => 1.0 / least_risky(&shares(first, last - first)) as f64,
        _ => width(rule, &shares(x[0], spread)),
    };
    let bins = match width * spread {
        0.0 => 1.0,
        width => (last - first) / if a.dtype().is_float() { width } else { width.max(1.0) },
    };
    let [least, most] = [1.0 - 1e-9, 1.0 + 1e-9].map(|slack| (slack * bins).ceil() as i64);
    Ok(least..=most)
}

/// For sorted values.
fn width(rule: &str, x: &[f64]) -> f64 {
    let (n, spread) = (x.len() as f64, x[x.len() - 1] - x[0]);
    let mean = RealSum::of(x.iter().copied()) / n;
    let moment = |power| RealSum::of(x.iter().map(|x| (x - mean).powi(power))) / n;
    let quantile = |q: f64| {
        let place = q * (n - 1.0);
        let (below, above) = (x[place.floor() as usize], x[place.ceil() as usize]);
        below + (above - below) * (place - place.floor())
    };
    match rule {
        "sqrt" => spread / n.sqrt(),
        "sturges" => spread / (2.0 * n).log2(),
        "rice" => spread / (8.0 * n).cbrt(),
        "scott" => (24.0 * PI.sqrt() * moment(2).powf(1.5) / n).cbrt(),
        "fd" => 2.0 * (quantile(0.75) - quantile(0.25)) / n.cbrt(),
        "auto" => width("sturges", x).min(width("fd", x).max(spread / (4.0 * n).sqrt())),
        "doane" if n <= 2.0 => 0.0,
        _ => {
            let expected = (6.0 * (n - 2.0) / (n + 1.0) / (n + 3.0)).sqrt();
            spread / (2.0 * n * (1.0 + moment(3).abs() / moment(2).powf(1.5) / expected)).log2()
        }
    }
}

/// The number of bins from 0 to 1 that cross-validation prefers.
fn least_risky(x: &[f64]) -> usize {
    let n = x.len() as f64;
    let risk = |bins: usize| {
        let mut counts = vec![0.0; bins];
        x.iter().for_each(|x| counts[((x * bins as f64) as usize).min(bins - 1)] += 1.0);
        let squares: f64 = counts.iter().map(|count| count * count).sum();
        // Times the square of `n`, so that risks which tie are equal whole numbers.
        (2.0 * n * n - (n + 1.0) * squares) * bins as f64
    };
    (1..=x.len().isqrt().max(100)).min_by(|&a, &b| risk(a).total_cmp(&risk(b))).unwrap_or(1)
}

/// Even, skewed, tied, tiny and huge samples.
pub(super) fn cases(g: &mut Cases) {
    let even = samples::moderate(g, &[1031]);
    let scaled =
        |change: fn(f64) -> f64| HostArray::vector(g.dtype, even.iter().map(|x| change(x.real())));
    let mut data =
        vec![even.clone(), scaled(|x| x * x), samples::constant(g.dtype, &[67], 1).with(9, 0)];
    data.extend([0, 1, 2, 3].map(|len| samples::moderate(g, &[len])));
    if g.dtype == DType::Float64 {
        data.extend([scaled(|x| x * 1e200), scaled(|x| x * 1e-200)]);
    }
    // Which bins the tied values of other dtypes are in, as "stone" tries them, depends on rounding.
    let rules = RULES.into_iter().filter(|&rule| rule != "stone" || g.dtype == DType::Float64);
    for (x, rule) in Vec::from_iter(rules.flat_map(|rule| data.iter().map(move |x| (x, rule)))) {
        g.extend(with_each(g.call().arg(x.clone()).arg(rule), "range", [vec![-1.0, 6.125]]));
    }
}
