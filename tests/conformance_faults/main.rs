//! The suite catches each kind of planted fault, with default settings and any seed.

mod contrary;
mod plants;

use plants::{Fault, Planted};
use xparray::DType::{self, *};
use xparray::conformance::{
    Basis, Call, Native, Outcome, Report, Scalar, Status, Subject, Suite, Value,
};

const SEEDS: [u64; 3] = [0, 1, 0xfeed_f00d];

/// Few dtypes keep the test short, and give the suite fewer chances.
fn run(fault: Fault, dtypes: &[DType], seed: u64, functions: &[&str]) -> Report {
    run_with(Suite::new().seed(seed), fault, dtypes, functions)
}

fn run_with(suite: Suite, fault: Fault, dtypes: &[DType], functions: &[&str]) -> Report {
    let mut dtypes = dtypes.to_vec();
    dtypes.extend([Bool, Int64]);
    suite.only(functions.iter().copied()).run(&Planted { fault, dtypes })
}

#[track_caller]
fn caught(fault: Fault, dtypes: &[DType], functions: &[&str]) {
    let functions: Vec<&str> =
        functions.iter().copied().filter(|name| Native.claims(name)).collect();
    let clean = run(Fault::None, dtypes, SEEDS[0], &functions);
    assert!(clean.passed(), "accused without a fault: {clean}");
    for seed in SEEDS {
        let report = run_with(Suite::new().seed(seed).fail_fast(), fault, dtypes, &functions);
        for function in &functions {
            let is_caught = report.failures().any(|(result, _)| result.function == *function);
            assert!(is_caught, "{fault:?} in {function} went unnoticed with seed {seed}");
        }
    }
}

const VARIED: &[&str] =
    &["acos", "bitwise_xor", "less", "max", "cumulative_sum", "sort", "flip", "where", "fft.rfft"];

#[test]
fn a_wrong_vector_tail() {
    caught(Fault::Tail, &[Float32, Complex64], VARIED);
}

#[test]
fn a_fault_past_a_size_threshold() {
    caught(Fault::Past(300_000), &[Float32], &["exp", "add", "sum", "argmax", "sort", "where"]);
}

/// Input with a period that divides the distance would hide this.
#[test]
fn a_block_read_from_the_wrong_place() {
    let functions = ["exp", "add", "flip", "cumulative_sum", "where"];
    caught(Fault::MisplacedBlock(251 * 1021), &[Float32], &functions);
    caught(Fault::MisplacedBlock(16 * 7 * 251), &[Float64], &["linalg.det"]);
}

#[test]
fn a_fault_in_one_layout() {
    for fault in [Fault::Transposed, Fault::Reversed, Fault::Broadcast] {
        caught(fault, &[Float32], &["log", "subtract", "mean", "roll", "matmul", "linalg.det"]);
    }
}

#[test]
fn a_fault_in_one_promotion_pair() {
    let functions = ["add", "greater", "bitwise_or", "where", "concat"];
    caught(Fault::Promotion(Int8, UInt16), &[Int8, UInt16, Int32], &functions);
    caught(Fault::Promotion(Float32, Float64), &[Float32, Float64], &["atan2", "equal", "divide"]);
}

#[test]
fn wide_values_passed_through_a_narrower_type() {
    let functions = ["floor_divide", "equal", "abs", "round", "clip", "max", "sum", "sort"];
    caught(Fault::Narrowed(Int64, Float64), &[], &functions);
    caught(
        Fault::Narrowed(Float64, Float32),
        &[Float64],
        &["sin", "less", "floor", "mean", "matmul"],
    );
}

#[test]
fn a_relative_error_of_one_in_ten_thousand() {
    let functions = ["tanh", "pow", "logaddexp", "var", "prod", "vecdot", "linalg.inv", "fft.fft"];
    caught(Fault::RelativeError, &[Float32, Complex64], &functions);
}

#[test]
fn poor_argument_reduction() {
    caught(Fault::ArgumentReduction, &[Float64], &["sin", "cos", "tan"]);
}

#[test]
fn a_lost_sign_of_zero() {
    let functions = ["negative", "ceil", "expm1", "multiply", "remainder", "sqrt", "flip"];
    caught(Fault::LostSignOfZero, &[Float32], &functions);
}

#[test]
fn a_nan_dropped_at_some_position() {
    caught(Fault::DroppedNan, &[Float32], &["maximum", "clip", "exp", "max", "min", "sum", "mean"]);
}

#[test]
fn an_unstable_sort_or_the_wrong_tie() {
    caught(Fault::UnstableSort, &[Float32], &["argsort"]);
    caught(Fault::LastTie, &[Float32], &["argmax", "argmin"]);
}

#[test]
fn naive_summation_and_cancelling_variance() {
    for (fault, functions) in
        [(Fault::NaiveSum, ["sum", "mean"]), (Fault::CancellingVariance, ["var", "std"])]
    {
        for seed in SEEDS {
            let report = Suite::new()
                .seed(seed)
                .only(functions)
                .run(&Planted { fault, dtypes: vec![Float32] });
            for function in functions {
                let mut failures =
                    report.failures().filter(|(result, _)| result.function == function);
                assert!(
                    failures.any(|(_, failure)| failure.basis == Basis::Accuracy),
                    "{function}: {report}"
                );
            }
        }
    }
}

#[test]
fn a_mutated_input() {
    caught(Fault::MutatedInput, &[Float32], &["sqrt", "multiply", "sort", "take", "linalg.solve"]);
}

#[test]
fn an_ignored_keyword() {
    let keywords: [(&str, &[&str]); 8] = [
        ("max", &["clip"]),
        ("keepdims", &["sum", "argmin", "any"]),
        ("correction", &["std", "var"]),
        ("descending", &["sort", "argsort"]),
        ("side", &["searchsorted"]),
        ("endpoint", &["linspace"]),
        ("upper", &["linalg.cholesky"]),
        ("norm", &["fft.ifft", "fft.rfftn"]),
    ];
    for (keyword, functions) in keywords {
        caught(Fault::Ignored(keyword), &[Float64, Complex128], functions);
    }
}

#[test]
fn a_transposed_conjugated_or_wrongly_signed_result() {
    let functions =
        ["matmul", "linalg.inv", "linalg.cholesky", "linalg.qr", "linalg.eigh", "fft.fftn"];
    for fault in [Fault::ResultTransposed, Fault::ResultConjugated] {
        caught(fault, &[Float32, Complex64], &functions);
    }
    caught(
        Fault::ResultNegated,
        &[Float32, Complex64],
        &["linalg.det", "linalg.cross", "fft.ifft"],
    );
}

#[test]
fn a_crash_is_a_failure_and_the_run_goes_on() {
    let report = run(Fault::Panic, &[Float32], 0, &["exp", "sqrt"]);
    for function in ["exp", "sqrt"] {
        let mut failures = report.failures().filter(|(result, _)| result.function == function);
        assert!(
            failures.any(|(_, failure)| failure.message.contains("a planted crash")),
            "{report}"
        );
    }
}

#[test]
fn a_failure_is_shrunk_and_the_same_for_the_same_seed() {
    let report = run(Fault::RelativeError, &[Float64], 7, &["exp"]);
    assert_eq!(report, run(Fault::RelativeError, &[Float64], 7, &["exp"]));
    let (_, failure) = report.failures().find(|(result, _)| result.check == "large").unwrap();
    assert_eq!(failure.basis, Basis::Accuracy);
    let program = "import xparray as xp\nx1 = xp.asarray([1.0], dtype=xp.float64)\nresult = xp.exp(x1)\nprint(result)\n";
    assert_eq!(failure.example, program);
}

#[test]
fn the_snippet_of_a_long_input_is_short() {
    let example = |distance| {
        let report = run(Fault::MisplacedBlock(distance), &[Float64], 0, &["flip"]);
        report.failures().next().unwrap().1.example.clone()
    };
    assert!(example(251 * 1021).len() < 400);
    // No short cycle of values shows this one.
    let example = example(3 * 13 * 251 * 26);
    assert!(example.contains("pool = [") && example.len() < 40_000);
}

#[test]
fn a_failure_is_saved_and_tried_first_under_any_seed() {
    for (check, cases) in [("random", 20), ("values", 0)] {
        let directory = tempfile::tempdir().unwrap();
        let subject = Planted { fault: Fault::RelativeError, dtypes: vec![Float64] };
        let failure = |seed, cases| {
            let suite = Suite::new().seed(seed).cases(cases).regressions(directory.path());
            let results = suite.only(["exp"]).run(&subject).results;
            results.into_iter().find(|result| result.check == check).unwrap().status
        };
        let first = failure(1, cases);
        assert!(matches!(first, Status::Fail(_)));
        assert_eq!(failure(2, 0), first);
        assert!(directory.path().join(format!("exp/{check}.txt")).exists());
        assert!(!directory.path().join("exp/special-cases.txt").exists(), "it draws nothing");
    }
}

#[test]
fn a_missing_function_or_keyword_is_reported_once() {
    struct Partial;
    impl Subject for Partial {
        fn name(&self) -> String {
            "partial".into()
        }
        fn call(&self, call: &Call) -> Outcome {
            match call.function() {
                "exp" => Outcome::MissingFunction,
                _ if call.without("min") != *call => Outcome::MissingKeyword("min".into()),
                _ => Native.call(call),
            }
        }
    }
    let report = Suite::new().only(["exp", "clip"]).run(&Partial);
    let failures: Vec<_> = report.failures().map(|(x, _)| (x.function, &x.check[..])).collect();
    assert_eq!(failures, [("clip", "keyword-min"), ("exp", "exists")]);
    assert!(report.results.iter().any(|x| x.check == "keywords" && x.status == Status::Pass));
}

/// Refuses crossed limits and integer overflow, as the standard allows.
struct Cautious;

impl Subject for Cautious {
    fn name(&self) -> String {
        "cautious".into()
    }

    fn call(&self, call: &Call) -> Outcome {
        let values = |name| match call.get(name)? {
            Value::Array(x) => Some(x.to_ndarray(Scalar::real)),
            other => Some(ndarray::arr0(other.as_scalar()?.real()).into_dyn()),
        };
        let outcome = Native.call(call);
        let is_open = match (&outcome, call.function(), values("min"), values("max")) {
            (Outcome::Returned { .. }, "clip", Some(min), Some(max)) => {
                (&min - &max).iter().any(|&gap| gap > 0.0)
            }
            (_, "negative", ..) => {
                call.arrays()[0].dtype() == Int8
                    && values("x").unwrap().iter().any(|&x| x == -128.0)
            }
            _ => false,
        };
        if is_open { Outcome::Refused("unspecified".into()) } else { outcome }
    }
}

#[test]
fn refusing_what_is_unspecified_is_no_failure() {
    for seed in SEEDS {
        let report = Suite::new().only(["clip", "negative"]).seed(seed).run(&Cautious);
        assert!(report.passed(), "{report}");
    }
}
