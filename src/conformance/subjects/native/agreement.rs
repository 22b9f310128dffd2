//! Rust has several ways to write most calls, and the suite judges one result. The others are
//! compared with it here.

use super::arrays::{Args, host, realise_on};
use crate::conformance::{HostArray, Scalar, Value};
use crate::{DynArray, Error, Result};

#[derive(Debug)]
pub(super) enum Fault {
    Refused(Error),
    /// Two ways of making the call differ, as described.
    Disagreement(String),
}

pub(super) type Answer<T = Value> = Result<T, Fault>;

impl From<Error> for Fault {
    fn from(error: Error) -> Fault {
        Fault::Refused(error)
    }
}

/// Requires the same dtype, shape and bits, except that any NaN is as good as another.
pub(super) fn require_same(both: &str, first: &HostArray, second: &HostArray) -> Answer<()> {
    difference(first, second)
        .map_or(Ok(()), |how| Err(Fault::Disagreement(format!("{both} differ: {how}"))))
}

fn difference(first: &HostArray, second: &HostArray) -> Option<String> {
    if first.dtype() != second.dtype() {
        return Some(format!("dtypes {} and {}", first.dtype(), second.dtype()));
    }
    if first.shape() != second.shape() {
        return Some(format!("shapes {:?} and {:?}", first.shape(), second.shape()));
    }
    if first.bytes() == second.bytes() {
        return None;
    }
    let pairs = first.to_ndarray(|x| x).into_iter().zip(second.to_ndarray(|x| x));
    let (place, (a, b)) = pairs.enumerate().find(|&(_, (a, b))| !is_same(a, b))?;
    Some(format!("{a} and {b} at element {place}"))
}

fn is_same(first: Scalar, second: Scalar) -> bool {
    let is_same_real = |a: f64, b: f64| a.to_bits() == b.to_bits() || a.is_nan() && b.is_nan();
    match (first, second) {
        (Scalar::Real(a), Scalar::Real(b)) => is_same_real(a, b),
        (Scalar::Complex(a), Scalar::Complex(b)) => {
            is_same_real(a.re, b.re) && is_same_real(a.im, b.im)
        }
        _ => first == second,
    }
}

/// Writes to the first argument twice: to a clone, which must copy the buffer that it shares, and
/// then, unless that is refused, to an array with a buffer of its own.
pub(super) fn write_both_ways(
    args: &Args,
    write_clone: impl FnOnce(&mut DynArray) -> Result<()>,
    write_in_place: impl FnOnce(&mut DynArray) -> Result<()>,
) -> Answer {
    let (given, original) = (args.call.array(0), args.array(0));
    let mut clone = original.clone();
    let written = write_clone(&mut clone);
    require_same("an array before and after a write to its clone", given, &host(original)?)?;
    written?;
    let mut target = realise_on(given, args.device)?;
    write_in_place(&mut target).map_err(|error| {
        Fault::Disagreement(format!("a write to a clone succeeds, but not in place: {error}"))
    })?;
    let result = args.fetch(&target)?;
    require_same("a write in place and one to a clone", &result, &args.fetch(&clone)?)?;
    Ok(result.into())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::conformance::Call;
    use crate::{Complex, DType, Device, s};

    fn reals(dtype: DType, values: &[f64]) -> HostArray {
        HostArray::new(dtype, &[values.len()], values.iter().copied())
    }

    fn complaint<T: std::fmt::Debug>(answer: Answer<T>) -> String {
        match answer {
            Err(Fault::Disagreement(message)) => message,
            other => panic!("no disagreement, but {other:?}"),
        }
    }

    #[test]
    fn any_difference_is_named() {
        let x = reals(DType::Float64, &[1.0, 0.0]);
        let next = 1.0f64.next_up();
        for (other, how) in [
            (reals(DType::Float32, &[1.0, 0.0]), "dtypes float64 and float32"),
            (reals(DType::Float64, &[1.0]), "shapes [2] and [1]"),
            (reals(DType::Float64, &[next, 0.0]), "at element 0"),
            (reals(DType::Float64, &[1.0, -0.0]), "at element 1"),
            (reals(DType::Float64, &[1.0, f64::NAN]), "at element 1"),
        ] {
            let message = complaint(require_same("two ways", &x, &other));
            assert!(message.starts_with("two ways differ") && message.ends_with(how), "{message}");
        }
        let int = |value: i64| HostArray::new(DType::Int64, &[], [value]);
        assert!(difference(&int(i64::MAX), &int(i64::MAX - 1)).is_some());
        let complex = |im| HostArray::new(DType::Complex128, &[], [Complex::new(f64::NAN, im)]);
        assert!(difference(&complex(1.0), &complex(2.0)).is_some());
    }

    #[test]
    fn the_payload_of_a_nan_is_no_difference() {
        let nan = |bits: u64| {
            HostArray::from_bytes(DType::Float64, &[], bits.to_le_bytes().into()).unwrap()
        };
        assert_eq!(difference(&nan(0x7ff8 << 48), &nan((0xfff8 << 48) + 1)), None);
    }

    #[test]
    fn a_write_must_be_the_same_both_ways_and_spare_the_original() {
        let call = Call::new("__setitem__").arg(reals(DType::Float64, &[1.0, 2.0]));
        let args = Args::new(&call, Device::Cpu).unwrap();
        let set = |value: f64| move |x: &mut DynArray| x.set(s![0], value);
        let written = write_both_ways(&args, set(5.0), set(5.0)).unwrap();
        assert_eq!(written, reals(DType::Float64, &[5.0, 2.0]).into());
        assert!(complaint(write_both_ways(&args, set(5.0), set(6.0))).contains("in place and"));

        #[allow(unsafe_code)]
        // SAFETY: the elements are distinct and writable, and no other thread has them.
        let without_copy =
            |x: &mut DynArray| unsafe { crate::foreign::shared::assign(x, &[], 5.0) };
        assert!(complaint(write_both_ways(&args, without_copy, set(5.0))).contains("before and"));
    }
}
