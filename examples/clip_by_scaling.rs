//! Gradient clipping: an operator of three operands behind a function that checks its arguments.

use xparray::{self as xp, Array, Error, ErrorKind, RealFloating, array};

xp::operator! {
    /// `x` times `limit / norm` where `norm` exceeds `limit`.
    fn scale_down(x, norm, limit): RealFloating -> Same {
        floats => |x, norm, limit| if norm > limit { x * (limit / norm) } else { x },
    }
}

/// Scales `x` down when `norm` exceeds the product of the thresholds.
///
/// This works in place if `x` is given away, and leaves it alone if a clone is.
fn clip_by_scaling<T: RealFloating>(
    x: Array<T>,
    norm: T,
    threshold: T,
    extra_threshold: Option<T>,
) -> xp::Result<Array<T>> {
    let thresholds = [threshold, extra_threshold.unwrap_or(T::one())];
    if let Some(bad) = thresholds.into_iter().find(|&t| t <= T::zero() || t.is_nan()) {
        let message = format!("clip_by_scaling: the threshold {bad} is not positive");
        return Err(Error::new(ErrorKind::Value, message));
    }
    scale_down(x, norm, thresholds[0] * thresholds[1])
}

fn main() -> xp::Result<()> {
    println!("{}", clip_by_scaling(array![3.0, 4.0], 5.0, 1.0, Some(2.0))?);
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use xp::conformance::kit::proptest::{option, prelude::*};
    use xp::conformance::kit::{self, Check, Fill, Tolerance};

    type Input = (Array<f32>, f32, f32, Option<f32>);

    fn check(
        thresholds: impl Strategy<Value = (f32, Option<f32>)> + 'static,
    ) -> Check<'static, Input, Array<f32>> {
        let inputs = (kit::arrays(kit::shapes(), Fill::Awkward), 0.0..8f32, thresholds);
        Check::new(
            inputs.prop_map(|(x, norm, (t, extra))| (x, norm, t, extra)),
            |(x, norm, t, extra)| clip_by_scaling(x.clone(), *norm, *t, *extra),
        )
    }

    #[test]
    fn matches_its_reference_in_and_out_of_place() {
        let check = check((0.1..4f32, option::of(0.1..4f32))).cases(64);
        // Three roundings: the product, the quotient and the scaling.
        check.reference(Tolerance::Ulps(3.0), |(x, norm, t, extra)| {
            let limit = f64::from(*t) * f64::from(extra.unwrap_or(1.0));
            let scale = (limit / f64::from(*norm)).min(1.0);
            Ok(x.as_ndarray()?.mapv(|x| (f64::from(x) * scale) as f32))
        });
        check.consistency(Tolerance::Exact);
        check.in_place(Tolerance::Exact, |(x, norm, t, extra)| clip_by_scaling(x, norm, t, extra));
    }

    #[test]
    fn an_array_that_is_given_away_keeps_its_buffer() -> xp::Result<()> {
        let x = Array::from(vec![1.0; 10_000]);
        let address = x.as_slice()?.as_ptr();
        assert_eq!(clip_by_scaling(x, 4.0, 2.0, None)?.as_slice()?.as_ptr(), address);
        Ok(())
    }

    #[test]
    fn a_threshold_must_be_positive() {
        let bad = || prop_oneof![-4.0..0f32, Just(0.0), Just(f32::NAN)];
        check((bad(), option::of(-4.0..4f32))).cases(32).rejection(ErrorKind::Value);
        check((0.1..4f32, bad().prop_map(Some))).cases(32).rejection(ErrorKind::Value);
    }
}
