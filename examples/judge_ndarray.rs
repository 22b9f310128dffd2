//! Judges plain `ndarray` on a handful of the standard's functions.
//!
//! `cargo run --release --features conformance --example judge_ndarray`
//!
//! The failures that it prints are real. `signum` is 1 at zero, `round` takes ties away from zero,
//! and `sum` is naive along long axes: all fine for Rust, and not what the standard asks.

use ndarray::{ArrayD, Axis, Slice, arr0};
use xparray::DType;
use xparray::conformance::{
    Call, Form, HostArray, Outcome, Profile, Scalar, Step, Subject, Suite, Value,
};

const FUNCTIONS: [&str; 7] = ["abs", "add", "exp", "round", "sign", "sqrt", "sum"];

struct Ndarray;

impl Subject for Ndarray {
    fn name(&self) -> String {
        "ndarray".into()
    }

    fn claims(&self, function: &str) -> bool {
        FUNCTIONS.contains(&function)
    }

    fn profile(&self) -> Profile {
        let mut profile = Profile::default();
        profile.dtypes = vec![DType::Float64];
        profile
    }

    fn call(&self, call: &Call) -> Outcome {
        match evaluate(call) {
            Some(result) => Outcome::returned(HostArray::from_ndarray(DType::Float64, &result)),
            None => Outcome::Skipped("ndarray has no such form".into()),
        }
    }
}

fn evaluate(call: &Call) -> Option<ArrayD<f64>> {
    let operands: Vec<ArrayD<f64>> = call.args().iter().map(operand).collect::<Option<_>>()?;
    Some(match (call.function(), &operands[..]) {
        _ if call.form() == Form::InPlace => return None,
        ("abs", [x]) => x.abs(),
        ("exp", [x]) => x.exp(),
        ("round", [x]) => x.round(),
        ("sign", [x]) => x.signum(),
        ("sqrt", [x]) => x.sqrt(),
        ("add", [a, b]) if b.broadcast(a.shape()).is_some() => a + b,
        ("sum", [x]) if call.get("keepdims").is_none() => match call.get("axis") {
            None => arr0(x.sum()).into_dyn(),
            Some(axis) => {
                let axis = usize::try_from(axis.as_scalar()?.int()).ok();
                x.sum_axis(Axis(axis.filter(|&axis| axis < x.ndim())?))
            }
        },
        _ => return None,
    })
}

/// Follows the array's recipe, so that `ndarray` is judged on strided input too.
fn operand(value: &Value) -> Option<ArrayD<f64>> {
    if let Some(Scalar::Real(x)) = value.as_scalar() {
        return Some(arr0(x).into_dyn());
    }
    let (base, steps) = value.as_array()?.recipe();
    steps.iter().try_fold(base.to_ndarray(Scalar::real), |mut x, step| match step {
        Step::Slice(slices) => {
            for (axis, slice) in slices.iter().enumerate() {
                let (start, step) = (slice.start.unwrap_or(0), slice.step.unwrap_or(1));
                x.slice_axis_inplace(Axis(axis), Slice::new(start as isize, None, step as isize));
            }
            Some(x)
        }
        Step::Permute(axes) => Some(x.permuted_axes(&axes[..])),
        Step::Broadcast(shape) => Some(x.broadcast(&shape[..])?.to_owned()),
        _ => None,
    })
}

fn main() {
    println!("{}", Suite::new().only(FUNCTIONS).run(&Ndarray));
}

#[test]
fn only_the_known_differences_are_found() {
    let report = Suite::new().run(&Ndarray);
    let mut failing: Vec<&str> = report.failures().map(|(result, _)| result.function).collect();
    failing.dedup();
    assert_eq!(failing, ["round", "sign", "sum"], "{report}");
}
