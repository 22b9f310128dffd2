//! No check passes whatever the answer is.

use std::collections::BTreeSet;

use xparray::DType::*;
use xparray::conformance::{
    Call, Form, HostArray, Native, Outcome, Profile, Scalar, Status, Subject, Suite, Value,
};

/// This crate, with each outcome changed.
struct Changed(fn(&Call, Outcome) -> Outcome);

impl Subject for Changed {
    fn name(&self) -> String {
        "changed".into()
    }

    fn profile(&self) -> Profile {
        let mut profile = Native.profile();
        profile.dtypes = vec![Bool, Int8, Int64, Float16, Float64, Complex128];
        profile.variants.clear();
        profile
    }

    fn call(&self, call: &Call) -> Outcome {
        self.0(call, Native.call(call))
    }
}

fn other(x: Scalar) -> Scalar {
    match x {
        Scalar::Bool(x) => (!x).into(),
        Scalar::Int(x) => (x ^ 1).into(),
        _ if x.complex().is_finite() => (x.complex() * -2.0 + 7.0).into(),
        _ => 7.0.into(),
    }
}

/// An array keeps its dtype and shape if it has elements to be wrong in.
fn wrong(value: &Value) -> Value {
    match value {
        Value::Array(x) if x.bytes().is_empty() => Value::None,
        Value::Array(x) => HostArray::from_ndarray(x.dtype(), &x.to_ndarray(other)).into(),
        Value::Tuple(items) | Value::List(items) => Value::Tuple(items.iter().map(wrong).collect()),
        Value::Record(fields) => {
            Value::Record(fields.iter().map(|(name, x)| (name.clone(), wrong(x))).collect())
        }
        _ => Value::None,
    }
}

/// In some dtypes every call of these checks is left open, so they ask only for no crash or hang.
const OPEN: [(&str, &str); 10] = [
    ("__index__", "values"),
    ("nextafter", "promotion"),
    ("nextafter", "promotion-0d"),
    ("linalg.cholesky", "badly-scaled"),
    ("linalg.det", "badly-scaled"),
    ("linalg.slogdet", "badly-scaled"),
    ("linalg.inv", "badly-scaled"),
    ("linalg.solve", "badly-scaled"),
    ("linalg.inv", "low-rank"),
    ("linalg.solve", "low-rank"),
];

/// These start from calls that have passed, which here are only those that may give anything.
/// `planted_python` has a fault for each.
const DERIVED: [&str; 4] = ["added-axes", "devices", "independence", "scales"];

#[test]
fn every_check_fails_a_library_that_is_always_wrong() {
    let report = Suite::new().run(&Changed(|call, outcome| match outcome {
        // Their elements may be anything.
        Outcome::Returned { .. } if call.function().starts_with("empty") => Outcome::returned(0),
        Outcome::Returned { value, .. } => Outcome::returned(wrong(&value)),
        _ => Outcome::returned(0),
    }));
    let passed = report.results.iter().filter(|result| result.status == Status::Pass);
    let passed = passed.filter(|x| !OPEN.contains(&(x.function, &x.check)));
    let passed = passed.filter(|x| !DERIVED.contains(&&*x.check));
    let passed: BTreeSet<_> =
        passed.map(|x| format!("{} {} {:?}", x.function, x.check, x.dtype)).collect();
    assert!(passed.is_empty(), "{passed:#?}");
}

#[track_caller]
fn assert_fails(function: &str, text: &str, change: fn(&Call, Outcome) -> Outcome) {
    let report = Suite::new().cases(0).only([function]).run(&Changed(change));
    assert!(report.failures().any(|(_, failure)| failure.message.contains(text)), "{report}");
}

#[test]
fn a_write_that_leaves_something_else_in_its_target() {
    for function in ["bitwise_or", "__setitem__"] {
        assert_fails(function, "x1 was changed", |call, mut outcome| {
            if let Outcome::Returned { inputs, .. } = &mut outcome
                && (call.form() == Form::InPlace || call.function() == "__setitem__")
            {
                inputs[0] =
                    HostArray::from_ndarray(inputs[0].dtype(), &inputs[0].to_ndarray(other));
            }
            outcome
        });
    }
}

#[test]
fn a_wrong_copy_that_is_then_overwritten() {
    assert_fails("reshape", "expected", |call, outcome| match call.form() {
        Form::Overwriting => Outcome::returned(HostArray::new(Int8, &[], [0])),
        _ => outcome,
    });
}

#[test]
fn an_argument_that_is_not_read_back() {
    assert_fails("logical_or", "read back 1 arguments of 2", |_, mut outcome| {
        if let Outcome::Returned { inputs, .. } = &mut outcome {
            inputs.truncate(1);
        }
        outcome
    });
}
