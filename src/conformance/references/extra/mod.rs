//! The functions that xparray adds to the standard. No other library is asked for them.

mod activations;
mod bits;
mod closeness;
mod einsum;
mod equality;
mod missing;
mod padding;
mod quantiles;
mod random;
mod selections;
mod shapes;
mod statistics;
mod windows;
mod writes;

use super::elementwise::{self, formulas};
use super::prelude::*;

pub(super) fn definitions() -> Vec<Definition> {
    vec![
        elementwise::definition(
            formulas("extra.bitwise_count").ints(|[x]| x.unsigned_abs().count_ones()),
        ),
        activations::erf(),
        activations::softmax(),
        bits::packbits(),
        bits::unpackbits(),
        closeness::allclose(),
        closeness::isclose(),
        einsum::einsum(),
        equality::array_equal(),
        super::linalg::lstsq(),
        super::linalg::solve_triangular(),
        reduction::define("extra.logsumexp", samples::moderate, log_sum_exp)
            .float_cases("nan-positions", reduction::nan_positions(samples::moderate))
            .cases("peaks", |g| needles(g, samples::moderate, 2000.into(), reduction::calls))
            .cases("special-cases", log_sum_special_cases),
        writes::put(),
        writes::scatter(),
        windows::sliding_window_view(),
        random::choice(),
        random::integers(),
        random::normal(),
        random::permutation(),
        random::random(),
        random::standard_normal(),
        random::uniform(),
        padding::pad(),
        shapes::split("extra.split"),
        shapes::split("extra.array_split"),
        shapes::diag(),
        shapes::kron(),
        statistics::average(),
        statistics::covariance("extra.cov"),
        statistics::covariance("extra.corrcoef"),
        statistics::bincount(),
        statistics::histogram(),
        statistics::interp(),
        statistics::gradient(),
        statistics::convolve(),
    ]
    .into_iter()
    .chain(missing::definitions())
    .chain(quantiles::definitions())
    .chain(selections::definitions())
    .collect()
}

fn log_sum_exp(cx: &Context, dtype: DType, lane: Lane) -> Target {
    let values = lane.mapv(Scalar::real);
    let peak = values.fold(f64::NEG_INFINITY, |peak, &x| peak.max(x));
    if values.iter().any(|x| x.is_nan()) {
        return Target::Exact(f64::NAN.into());
    }
    if peak.is_infinite() {
        return Target::Exact(peak.into());
    }
    // The first peak's term, exactly 1, goes to `ln_1p`.
    let first = values.iter().position(|&x| x == peak);
    let others = values.indexed_iter().filter(|&(at, _)| Some(at) != first);
    let terms = others.map(|(_, x)| (peak - x, (x - peak).exp())).filter(|(_, term)| *term > 0.0);
    let terms: Vec<(f64, f64)> = terms.collect();
    let rest = RealSum::of(terms.iter().map(|(_, term)| *term));
    let value = peak + rest.ln_1p();

    let (working, roundings) =
        (reduction::working(dtype), reduction::roundings(cx, dtype, lane.len()));
    let in_terms: f64 = terms.iter().map(|(gap, term)| term * (gap + roundings + 2.0)).sum();
    let rounding = working.eps() * (in_terms / (1.0 + rest) + 2.0 * rest.ln_1p());
    let underflow = lane.len() as f64 * working.smallest_subnormal();
    Target::Near(value.into(), rounding + underflow + working.ulp(value) + dtype.ulp(value) / 2.0)
}

/// Terms that overflow or vanish unless they are shifted, ties, and terms far below the peak.
fn log_sum_special_cases(g: &mut Cases) {
    let cases = ArrayCases::new(samples::ties, reduction::calls);
    cases.short_and_long(g);
    for others in [[0, -30], [1000, 1000], [-1000, -1001]] {
        reduction::landmarks_among(g, others);
    }
    for fill in [Fill::Uniform(990.0, 1000.0), Fill::Uniform(-1000.0, -990.0)] {
        cases.on(g, &g.array(&[19, 37], fill));
    }
    cases.on(g, &g.array(&[67], Fill::Uniform(-60.0, -40.0)).with(31, 0));
    for infinity in [f64::INFINITY, f64::NEG_INFINITY] {
        let x = samples::constant(g.dtype, &[3, 19], infinity);
        cases.on(g, &x);
        cases.on(g, &x.with(5, 1).with(20, -infinity));
    }
}
