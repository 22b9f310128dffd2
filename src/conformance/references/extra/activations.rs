//! `extra.erf` and `extra.softmax`.

use crate::conformance::references::elementwise::{self, formulas};
use crate::conformance::references::prelude::*;

pub(super) fn erf() -> Definition {
    elementwise::definition(formulas("extra.erf").reals(|[x]| pxfm::f_erf(x)))
}

pub(super) fn softmax() -> Definition {
    let cases = ArrayCases::new(samples::moderate, reduction::calls);
    cases
        .checks(define("extra.softmax", shares))
        .cases("precision", move |g| cases.precision(g))
        .float_cases("special-cases", super::log_sum_special_cases)
        .once("arguments", arguments)
}

fn shares(cx: &Context, call: &Call) -> Expectation {
    let x = call.array(0);
    if x.dtype().kind() == Kind::Complex {
        return Err(Expected::Refusal);
    }
    let dtype = if x.dtype().is_float() { x.dtype() } else { DType::Float64 };
    let axes = axes::several(call.get("axis"), x.ndim())?;
    let places = ArrayD::from_shape_vec(x.shape(), (0..x.size()).collect()).expect("one for each");
    let mut targets = vec![Target::Any; x.size()];
    for places in arrays::merged_last(places, &axes).rows() {
        let lane = Vec::from_iter(places.iter().map(|&at| x.get(at)));
        places
            .iter()
            .zip(lane_shares(cx, dtype, &lane))
            .for_each(|(&at, share)| targets[at] = share);
    }
    Ok(Expected::from_fn(dtype, x.shape(), move |at| targets[at].clone()))
}

/// How far each element is below the greatest.
fn gaps(lane: &[Scalar]) -> Vec<f64> {
    if let Some(Scalar::Int(_)) = lane.first() {
        let peak = lane.iter().map(|x| x.int()).fold(i128::MIN, i128::max);
        return lane.iter().map(|x| (peak - x.int()) as f64).collect();
    }
    let peak = lane.iter().map(|x| x.real()).fold(f64::NEG_INFINITY, f64::max);
    lane.iter().map(|x| peak - x.real()).collect()
}

fn lane_shares(cx: &Context, dtype: DType, lane: &[Scalar]) -> Vec<Target> {
    let gaps = gaps(lane);
    if gaps.iter().any(|gap| gap.is_nan()) {
        return vec![Target::Exact(f64::NAN.into()); lane.len()];
    }
    let (working, total) =
        (reduction::working(dtype), RealSum::of(gaps.iter().map(|d| (-d).exp())));
    let mean_gap: f64 = gaps.iter().filter(|d| d.is_finite()).map(|d| d * (-d).exp() / total).sum();
    let in_total = mean_gap + 2.0 + reduction::roundings(cx, dtype, lane.len());
    let share = |&gap: &f64| match (-gap).exp() / total {
        _ if gap.is_infinite() => Target::Exact(0.0.into()),
        share => {
            let error = share * working.eps() * (gap + 2.0 + in_total);
            let rounding = 2.0 * working.smallest_subnormal() + dtype.ulp(share) / 2.0;
            Target::Near(share.into(), error + rounding)
        }
    };
    gaps.iter().map(share).collect()
}

fn arguments(g: &mut Cases) {
    let call = g.call().arg(samples::moderate(g, &[2, 3, 4]));
    axes::every_axis(g, &call);
    g.extend(with_each(call.clone(), "axis", [vec![], vec![0, 2], vec![-1, 1], vec![0, -3]]));
    g.push(call.arg(1));
    for dtype in [DType::Bool, DType::Complex64] {
        g.push(g.call().arg(g.array_of(dtype, &[5], Fill::Moderate)));
    }
}
