//! Plants faults in the results of linear algebra and transforms, and requires the suite to find
//! each one in each function.

use ndarray::ArrayD;
use num_complex::Complex64;
use xparray::DType::{self, Complex64 as C64, Float32, Float64};
use xparray::conformance::{
    Basis, Call, HostArray, Native, Outcome, Profile, Scalar, Subject, Suite, Value, functions,
};

type Values = ArrayD<Complex64>;

/// xparray as another library would be judged, with one array of its result changed.
struct Planted<F> {
    dtypes: Vec<DType>,
    /// Which field of a named tuple is changed.
    field: usize,
    fault: F,
}

impl<F: Fn(&Call, &mut Values) + Sync> Subject for Planted<F> {
    fn name(&self) -> String {
        "planted".into()
    }

    fn profile(&self) -> Profile {
        let mut profile = Profile::default();
        profile.dtypes = [&self.dtypes[..], &[DType::Int64]].concat();
        profile
    }

    fn call(&self, call: &Call) -> Outcome {
        let mut outcome = Native.call(call);
        if let Outcome::Returned { value, .. } = &mut outcome {
            let value = match value {
                Value::Record(fields) => &mut fields[self.field].1,
                value => value,
            };
            let array = value.as_array().expect("these functions return arrays");
            let mut values = array.to_ndarray(Scalar::complex);
            if array.dtype() != DType::Int64 {
                (self.fault)(call, &mut values);
                *value = HostArray::from_ndarray(array.dtype(), &values).into();
            }
        }
        outcome
    }
}

/// The functions of the three chapters that this build has, and whose result is floating.
fn floating() -> impl Iterator<Item = &'static str> {
    let chapters = ["linear_algebra", "linalg", "fft"];
    let names = functions().filter(move |x| chapters.contains(&x.chapter)).map(|x| x.name);
    names.filter(|name| Native.claims(name) && *name != "linalg.matrix_rank")
}

fn fields(function: &str) -> std::ops::Range<usize> {
    match function {
        "linalg.svd" => 0..3,
        "linalg.eig" | "linalg.eigh" | "linalg.qr" | "linalg.slogdet" => 0..2,
        _ => 0..1,
    }
}

/// The bases of the failures that enumerated cases alone find.
fn findings(
    (function, field): (&str, usize),
    dtypes: &[DType],
    fault: impl Fn(&Call, &mut Values) + Sync,
) -> Vec<Basis> {
    let subject = Planted { dtypes: dtypes.to_vec(), field, fault };
    let report = Suite::new().cases(0).only([function]).run(&subject);
    report.failures().map(|(_, failure)| failure.basis).collect()
}

fn is_caught(
    (function, field): (&str, usize),
    dtypes: &[DType],
    fault: impl Fn(&Call, &mut Values) + Sync,
) -> bool {
    let subject = Planted { dtypes: dtypes.to_vec(), field, fault };
    !Suite::new().cases(0).fail_fast().only([function]).run(&subject).passed()
}

/// Plants a fault in each field of each function, except those that it leaves valid.
fn assert_caught(
    dtypes: &[DType],
    is_harmless: impl Fn(&str, usize) -> bool,
    fault: impl Fn(&Call, &mut Values) + Sync,
) {
    let places = floating().flat_map(|name| fields(name).map(move |field| (name, field)));
    let missed: Vec<_> = places
        .filter(|&(name, field)| !is_harmless(name, field))
        .filter(|&place| !is_caught(place, dtypes, &fault))
        .collect();
    assert_eq!(missed, []);
}

fn transpose(x: &mut Values) {
    let last = x.ndim() - 1;
    x.swap_axes(last - 1, last);
}

fn is_eigenvectors(function: &str, field: usize) -> bool {
    (function, field) == ("linalg.eig", 1)
}

fn takes_no_array(function: &str) -> bool {
    function.ends_with("fftfreq")
}

#[test]
fn no_fault_means_no_failure() {
    for function in floating() {
        assert_eq!(findings((function, 0), &[Float32, C64], |_, _| {}), [], "{function}");
    }
}

#[test]
fn a_relative_error_of_1e_4_in_single_precision() {
    assert_caught(&[Float32, C64], is_eigenvectors, |_, x| *x *= Complex64::from(1.0001));
}

#[test]
fn a_wrong_sign() {
    let is_free = |function: &str, field| field == 1 && function.starts_with("linalg.eig");
    assert_caught(&[Float32, C64], is_free, |_, x| x.mapv_inplace(|z| -z));
}

/// Some bounds scale with the result, and overflow along with its error.
#[test]
fn a_vast_result() {
    for function in ["linalg.inv", "linalg.solve"] {
        assert_ne!(findings((function, 0), &[Float64], |_, x| *x *= Complex64::from(1e200)), []);
    }
}

#[test]
fn a_conjugated_result() {
    let is_real = |function: &str, field| {
        let real = ["norm", "eigvalsh", "svdvals", "freq", ".irfft", ".irfftn", ".hfft"];
        let real_fields = [("linalg.eigh", 0), ("linalg.svd", 1), ("linalg.slogdet", 1)];
        real.iter().any(|end| function.ends_with(end)) || real_fields.contains(&(function, field))
    };
    assert_caught(&[Float32, C64], is_real, |_, x| x.mapv_inplace(|z| z.conj()));
}

#[test]
fn a_transposed_square_result() {
    let is_never_square = |function: &str, _| {
        let ends = ["freq", "det", "trace", "matrix_norm", "vector_norm"];
        ends.iter().any(|end| function.ends_with(end))
    };
    assert_caught(&[Float32, C64], is_never_square, |_, x| {
        if matches!(x.shape(), [.., rows, columns] if rows == columns) {
            transpose(x);
        }
    });
}

fn spoil_last(x: &mut Values) {
    if let Some(last) = x.last_mut() {
        *last += 0.01 * last.norm().max(1.0);
    }
}

#[test]
fn one_wrong_element_past_a_size_threshold() {
    assert_caught(
        &[Float64, DType::Complex128],
        |_, _| false,
        |call, x| {
            let sizes = call.arrays().into_iter().map(|x| x.shape().iter().product());
            if sizes.chain([x.len()]).any(|size: usize| size > 250_000) {
                spoil_last(x);
            }
        },
    );
}

#[test]
fn one_wrong_element_for_strided_input() {
    assert_caught(
        &[Float32, C64],
        |function, _| takes_no_array(function),
        |call, x| {
            if call.arrays().iter().any(|x| !x.recipe().1.is_empty()) {
                spoil_last(x);
            }
        },
    );
}

/// A keyword that is never passed, or whose result is never looked at, could be ignored unseen.
#[test]
fn a_fault_behind_any_keyword() {
    for function in functions().filter(|function| floating().any(|name| name == function.name)) {
        let parameters = function.parameters.split(", ");
        for (keyword, _) in parameters.filter_map(|parameter| parameter.split_once('=')) {
            let dtypes: &[DType] = if keyword == "device" { &[Float64] } else { &[Float32, C64] };
            let found = is_caught((function.name, 0), dtypes, |call, x| {
                call.get(keyword).into_iter().for_each(|_| spoil_last(x));
            });
            assert!(found, "{} {keyword}", function.name);
        }
    }
}

#[test]
fn an_ignored_keyword_that_keeps_the_shape() {
    let lower = |call: &Call, x: &mut Values| {
        if call.get("upper") == Some(&true.into()) {
            transpose(x);
        }
    };
    let unit_spacing = |call: &Call, x: &mut Values| {
        *x *= call.get("d").and_then(Value::as_scalar).map_or(Complex64::ONE, Scalar::complex);
    };
    if Native.claims("linalg.cholesky") {
        assert!(findings(("linalg.cholesky", 0), &[Float32], lower).contains(&Basis::Standard));
    }
    if Native.claims("fft.fftfreq") {
        assert!(!findings(("fft.fftfreq", 0), &[Float32], unit_spacing).is_empty());
    }
}

/// The standard leaves the order of eigenvalues and the sign of eigenvectors open.
#[cfg(feature = "linalg")]
#[test]
fn another_valid_answer_is_no_failure() {
    let reversed = |_: &Call, x: &mut Values| {
        let last = ndarray::Axis(x.ndim() - 1);
        x.invert_axis(last);
    };
    for function in ["linalg.eigvals", "linalg.eigvalsh"] {
        assert_eq!(findings((function, 0), &[Float32, C64], reversed), []);
    }
    for function in ["linalg.eig", "linalg.eigh"] {
        assert_eq!(findings((function, 1), &[Float32, C64], |_, x| x.mapv_inplace(|z| -z)), []);
    }
}
