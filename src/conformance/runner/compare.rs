//! Compares a result with what was expected.

use super::expect::{Expected, Target};
use super::mismatch::Mismatch;
use crate::DType;
use crate::conformance::model::{Basis, HostArray, Kind, Scalar, Traits, Value, Worst, worse};

impl Expected {
    pub fn compare(&self, actual: &Value) -> Result<Worst, Mismatch> {
        let unlike = || Mismatch::standard(format!("expected {self}, got {actual}"));
        match (self, actual) {
            (Expected::Open | Expected::Program, _) => Ok(None),
            (Expected::Refusal, _) => Err(Mismatch::standard("expected an error, got a result")),
            (Expected::Decided(expected) | Expected::OrRefusal(expected), _) => {
                expected.compare(actual)
            }
            (Expected::Judged(judge), _) => judge(actual).map(|()| None),
            (Expected::Array { dtype, shape, target, groups }, Value::Array(actual)) => {
                compare_array(
                    *dtype,
                    shape,
                    &**target,
                    groups.as_deref().map_or(&[], Vec::as_slice),
                    actual,
                )
            }
            (Expected::Tuple(items), Value::Tuple(_) | Value::List(_) | Value::Record(_))
                if items.len() == actual.items().len() =>
            {
                let places = (0..).map(|i| format!("item {i}"));
                compare_items(places.zip(items), actual)
            }
            (Expected::Record(fields), Value::Record(found))
                if fields.iter().map(|field| field.0).eq(found.iter().map(|field| &field.0)) =>
            {
                compare_items(fields.iter().map(|(name, item)| (name.to_string(), item)), actual)
            }
            (Expected::Value(expected), _) => match (expected, actual) {
                (Value::Array(a), Value::Array(b)) if a.same(b) => Ok(None),
                (Value::Array(a), Value::Array(b)) => {
                    compare_array(a.dtype(), a.shape(), &|at| Target::Exact(a.get(at)), &[], b)
                }
                (Value::Scalar(a), Value::Scalar(b)) if a.same(*b) => Ok(None),
                (Value::Tuple(items) | Value::List(items), _) => {
                    Expected::Tuple(items.iter().cloned().map(Expected::Value).collect())
                        .compare(actual)
                }
                _ if expected == actual && expected.as_scalar().is_none() => Ok(None),
                _ => Err(unlike()),
            },
            _ => Err(unlike()),
        }
    }
}

fn compare_items<'a>(
    expected: impl Iterator<Item = (String, &'a Expected)>,
    actual: &Value,
) -> Result<Worst, Mismatch> {
    expected.zip(actual.items()).try_fold(None, |worst, ((place, expected), actual)| {
        Ok(worse(worst, expected.compare(actual).map_err(|mismatch| mismatch.within(&place))?))
    })
}

fn compare_array(
    dtype: DType,
    shape: &[usize],
    target: &dyn Fn(usize) -> Target,
    groups: &[u32],
    actual: &HostArray,
) -> Result<Worst, Mismatch> {
    if actual.dtype() != dtype {
        return Err(Mismatch::standard(format!("expected dtype {dtype}, got {}", actual.dtype())));
    }
    if actual.shape() != shape {
        let [expected, actual] = [shape, actual.shape()].map(Value::from);
        return Err(Mismatch::standard(format!("expected shape {expected}, got {actual}")));
    }
    // The first element of each group, whose copies need not be judged again.
    let mut firsts = Vec::new();
    let is_new = |&position: &usize| {
        let Some(&group) = groups.get(position) else { return true };
        let bits = actual.bits_at(position);
        let first = firsts.get(group as usize).copied();
        if first.is_none() {
            firsts.push(bits);
        }
        first != Some(bits)
    };
    // A miss of accuracy must not hide a breach of the standard further on.
    let (mut worst, mut inaccurate) = (None, None);
    for position in (0..actual.size()).filter(is_new) {
        let (target, element) = (target(position), actual.get(position));
        let mismatch = |(basis, ulps): (Basis, Worst)| {
            let off = ulps.map(|ulps| format!(", off by {ulps:.3e} ULP")).unwrap_or_default();
            let message = format!("expected {target}, got {element}{off}");
            Mismatch { basis, message, ulps, is_gross: target.is_far_from(element) }
                .within(&format!("at {:?}", index(position, shape)))
        };
        match target.judge(dtype, element) {
            Ok(error) => worst = worse(worst, error),
            Err(miss @ (Basis::Standard, _)) => return Err(mismatch(miss)),
            Err(miss) => drop(inaccurate.get_or_insert_with(|| mismatch(miss))),
        }
    }
    inaccurate.map_or(Ok(worst), Err)
}

fn index(position: usize, shape: &[usize]) -> Vec<usize> {
    let along = |axis: usize| position / shape[axis + 1..].iter().product::<usize>() % shape[axis];
    (0..shape.len()).map(along).collect()
}

impl Target {
    /// Whether an element is wrong in its first two digits, and far outside the bound.
    fn is_far_from(&self, actual: Scalar) -> bool {
        let (value, bound) = match *self {
            Target::Near(value, bound) => (value.complex(), bound),
            Target::Ulps(value, _) => (value.complex(), 0.0),
            _ => return false,
        };
        let error = (value - actual.complex()).norm();
        error.is_finite() && error > (0.01 * value.norm().max(1.0)).max(100.0 * bound)
    }

    /// Whether an element of `dtype` meets the target, and either way its error in ULP.
    pub fn judge(&self, dtype: DType, actual: Scalar) -> Result<Worst, (Basis, Worst)> {
        let required = |met: bool| if met { Ok(None) } else { Err((Basis::Standard, None)) };
        match self {
            Target::Any => Ok(None),
            Target::Exact(value) => required(value.cast(dtype).same(actual)),
            Target::Equal(value) => required(equal(value.cast(dtype), actual)),
            Target::SignedNan(negative) => {
                required(actual.is_nan() && actual.real().is_sign_negative() == *negative)
            }
            Target::Near(value, _) | Target::Ulps(value, _) if !dtype.is_float() => {
                required(value.cast(dtype) == actual)
            }
            Target::Near(value, _) | Target::Ulps(value, _) if value.is_nan() => {
                required(actual.is_nan())
            }

            // A NaN in place of a number is no matter of rounding.
            Target::Near(..) | Target::Ulps(..) if actual.is_nan() => required(false),
            Target::Near(value, bound) => {
                let met = distance(dtype, *value, actual) <= *bound;
                if met || equal(value.cast(dtype), actual) {
                    Ok(None)
                } else {
                    Err((Basis::Accuracy, None))
                }
            }
            Target::Ulps(value, bound) => {
                let z = value.complex();
                let modulus = if dtype.kind() == Kind::Complex { z.norm() } else { z.re };
                let ulps = distance(dtype, *value, actual) / dtype.ulp(modulus);
                let measured = ulps.is_finite().then_some(ulps);
                if ulps <= *bound { Ok(measured) } else { Err((Basis::Accuracy, measured)) }
            }
            Target::Parts(parts) => {
                let z = actual.complex();
                let re = parts[0].judge(dtype.part(), z.re.into())?;
                Ok(worse(re, parts[1].judge(dtype.part(), z.im.into())?))
            }
            Target::OneOf(targets) => {
                let mut attempts = targets.iter().map(|target| target.judge(dtype, actual));
                let first = attempts.next().unwrap_or(Err((Basis::Standard, None)));
                first.or_else(|miss| attempts.find(Result::is_ok).map_or(Err(miss), |_| Ok(None)))
            }
        }
    }
}

fn equal(a: Scalar, b: Scalar) -> bool {
    let part = |a: f64, b: f64| a == b || a.is_nan() && b.is_nan();
    match (a, b) {
        (Scalar::Int(a), Scalar::Int(b)) => a == b,
        _ => part(a.complex().re, b.complex().re) && part(a.complex().im, b.complex().im),
    }
}

/// The modulus of the difference. Infinity counts as the step after the largest float, so a
/// result may overflow within its bound.
fn distance(dtype: DType, expected: Scalar, actual: Scalar) -> f64 {
    let part = |expected: f64, actual: f64| {
        if expected.is_nan() || actual.is_nan() {
            return f64::NAN;
        }
        let overflows = |x: f64| dtype.round(x).is_infinite();
        if !overflows(expected) && actual.is_finite() {
            return (expected - actual).abs();
        }
        let clamped = |x: f64| x.clamp(-dtype.largest(), dtype.largest());
        let step = if overflows(expected) == overflows(actual) { 0.0 } else { dtype.ulp(f64::MAX) };
        (clamped(expected) - clamped(actual)).abs() + step
    };
    let (a, b) = (expected.complex(), actual.complex());
    match dtype.kind() {
        Kind::Complex => part(a.re, b.re).hypot(part(a.im, b.im)),
        _ => part(a.re, b.re),
    }
}
