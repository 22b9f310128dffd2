//! The conformance suite on this crate, with one test for each function of the standard.
#![cfg(feature = "conformance")]

use xparray::conformance::{Native, Status, Subject, Suite, functions};
use xparray::registry;

const REGRESSIONS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/proptest-regressions/conformance");

/// `XPARRAY_SEED` chooses other random cases.
fn check(function: &str) {
    let seed =
        std::env::var("XPARRAY_SEED").map_or(0, |seed| seed.parse().expect("a whole number"));
    let report = Suite::new().seed(seed).only([function]).regressions(REGRESSIONS).run(&Native);
    assert!(report.passed(), "{report}");
    assert!(report.results.iter().any(|result| result.status == Status::Pass), "{report}");
}

macro_rules! named_tests {
    ($module:ident if $feature:literal, $prefix:literal: $($name:ident)*) => {
        mod $module {
            pub const NAMES: &[&str] = &[$(concat!($prefix, stringify!($name))),*];

            paste::paste! {$(
                #[cfg(feature = $feature)]
                #[test]
                fn [<$name _conforms>]() {
                    super::check(concat!($prefix, stringify!($name)));
                }
            )*}
        }
    };
}

named_tests! { namespace if "conformance", "":
    arange asarray empty empty_like eye from_dlpack full full_like linspace meshgrid ones ones_like
    tril triu zeros zeros_like astype can_cast finfo iinfo isdtype result_type abs acos acosh add
    asin asinh atan atan2 atanh bitwise_and bitwise_left_shift bitwise_invert bitwise_or
    bitwise_right_shift bitwise_xor ceil clip conj copysign cos cosh divide equal exp expm1 floor
    floor_divide greater greater_equal hypot imag isfinite isinf isnan less less_equal log log1p
    log2 log10 logaddexp logical_and logical_not logical_or logical_xor maximum minimum multiply
    negative nextafter not_equal positive pow real reciprocal remainder round sign signbit sin sinh
    square sqrt subtract tan tanh trunc take take_along_axis matmul matrix_transpose tensordot
    vecdot broadcast_arrays broadcast_shapes broadcast_to concat expand_dims flip moveaxis
    permute_dims repeat reshape roll squeeze stack tile unstack argmax argmin count_nonzero nonzero
    searchsorted where isin unique_all unique_counts unique_inverse unique_values argsort sort
    cumulative_prod cumulative_sum max mean min prod std sum var all any diff
}

named_tests! { linalg if "linalg", "linalg.":
    cholesky cross det diagonal eig eigh eigvalsh eigvals inv matmul matrix_norm matrix_power
    matrix_rank matrix_transpose outer pinv qr slogdet solve svd svdvals tensordot trace vecdot
    vector_norm
}

named_tests! { fft if "fft", "fft.":
    fft ifft fftn ifftn rfft irfft rfftn irfftn hfft ihfft fftfreq rfftfreq fftshift ifftshift
}

const ATTRIBUTES: [&str; 6] = ["device", "dtype", "ndim", "shape", "size", "to_device"];

/// Indexing, the array's own methods, and the functions beyond the standard. It fails if a row in
/// `spec/` has no reference.
#[test]
fn the_functions_without_a_named_test_conform() {
    let named = [namespace::NAMES, linalg::NAMES, fft::NAMES].concat();
    functions()
        .filter(|function| !named.contains(&function.name) && Native.claims(function.name))
        // The others of this chapter are Python's alone.
        .filter(|function| function.chapter != "namespace" || ATTRIBUTES.contains(&function.name))
        .for_each(|rest| check(rest.name));
}

#[test]
fn every_registered_operator_has_a_reference_and_a_spec_entry() {
    for operator in registry::operators() {
        let name = operator.name();
        let Some(function) = functions().find(|function| function.name == name) else {
            panic!("`{name}` needs an entry in spec/ and a reference in src/conformance/references")
        };
        let parameters = function.parameters.split(", ").filter(|parameter| *parameter != "/");
        let names: Vec<&str> = parameters.filter_map(|text| text.split('=').next()).collect();
        assert_eq!(names, operator.parameters(), "the parameters of `{name}`");
    }
}
