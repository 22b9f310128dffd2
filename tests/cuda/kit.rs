//! The suite and the kit on a GPU.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Mutex;

use xparray::class::Class::Bool;
use xparray::conformance::kit::proptest::prelude::*;
use xparray::conformance::kit::{self, Check, Conformance, Fill, Tolerance};
use xparray::conformance::{Native, Suite};
use xparray::{self as xp, Array, DType, Device, ErrorKind, Result};

use crate::support::GPU;

xp::operator! {
    fn halve(x): RealFloating -> Same {
        floats => |x| x / 2.0,
        floats => cuda |x| "x / 2",
    }
    fn halve_on_cpu(x): RealFloating -> Same { floats => |x| x / 2.0 }
    fn halve_roughly(x): RealFloating -> Same {
        floats => |x| x / 2.0,
        floats => cuda |x| "nextafter(x / 2, (T)0)",
    }
    fn flip_on_cpu(x): Bool -> Same { bool => |x| !x }
    fn flip_wrongly(x): Bool -> Same {
        bool => |x| !x,
        bool => cuda |x| "true",
    }
}

type Matrix = Array<f32>;

fn check<'a>(
    function: impl Fn(&Matrix) -> Result<Matrix> + Sync + 'a,
) -> Check<'a, Matrix, Matrix> {
    Check::new(kit::arrays(Just([3, 5]), Fill::Moderate), function).cases(3).regressions(None)
}

#[track_caller]
fn fails(test: impl FnOnce(), words: &str) {
    let cause = catch_unwind(AssertUnwindSafe(test)).expect_err("the check passed");
    let message = cause.downcast::<String>().unwrap();
    assert!(message.contains(words), "{message}");
}

#[test]
fn a_difference_between_devices_is_caught_unasked() {
    check(|x| halve(x)).consistency(Tolerance::Exact);
    fails(|| check(|x| halve_roughly(x)).consistency(Tolerance::Exact), "on cuda:0");
    check(|x| halve_roughly(x)).devices([GPU]).consistency(Tolerance::Ulps(1.0));
    check(|x| halve_roughly(x)).devices([]).consistency(Tolerance::Exact);
}

#[test]
fn what_cannot_run_on_a_gpu_fails_only_if_one_is_named() {
    let functions: [fn(&Matrix) -> Result<Matrix>; 3] = [
        |x| halve_on_cpu(x),
        |x| Array::from_vec([15], x.as_ndarray().unwrap().iter().copied().collect()),
        |x| Ok(x + xp::ones::<f32>(5, ..)?),
    ];
    for function in functions {
        check(function).consistency(Tolerance::Exact);
        fails(|| check(function).devices([GPU]).consistency(Tolerance::Exact), "cuda:0");
    }
    let absent = check(|x| halve(x)).devices([Device::Cuda(99)]);
    fails(|| absent.consistency(Tolerance::Exact), "there is no device cuda:99");
    let numbers = Check::new(any::<i8>(), |&x| Ok(x)).regressions(None).devices([GPU]);
    fails(|| numbers.consistency(Tolerance::Exact), "no input is an array");
}

#[test]
fn arrays_reach_the_gpu_in_every_layout_and_numbers_stay_numbers() {
    let seen = Mutex::new(Vec::new());
    let inputs = (kit::arrays::<f32>(Just([3, 5]), Fill::Moderate), 1.0..2.0f32);
    let scale = |(x, factor): &(Matrix, f32)| {
        seen.lock().unwrap().push((x.device(), xp::foreign::byte_strides(x)));
        xp::multiply(x, *factor)
    };
    Check::new(inputs, scale)
        .cases(1)
        .regressions(None)
        .devices([GPU])
        .consistency(Tolerance::Exact);
    for strides in [[20, 4], [4, 12], [-20, -4], [80, 8], [24, 4]] {
        assert!(seen.lock().unwrap().contains(&(GPU, strides.to_vec())), "{strides:?}");
    }
}

#[test]
fn an_operator_meets_its_formula_on_the_gpu_too() {
    let formula = |[x]: [xp::conformance::Scalar; 1]| x.int() == 0;
    let wrong = Conformance::operator(Bool, |[x]| flip_wrongly(x), Tolerance::Exact, formula);
    fails(|| wrong.regressions(None).run(), "on cuda:0");
    let absent = Conformance::operator(Bool, |[x]| flip_on_cpu(x), Tolerance::Exact, formula);
    let absent = absent.regressions(None);
    absent.run();
    fails(|| absent.devices([GPU]).run(), "an error of the device");
}

#[test]
fn the_suite_judges_the_device_that_it_is_given() {
    let suite = Suite::new().only(["linspace", "negative", "zeros"]).dtypes([DType::Float32]);
    let report = suite.quick().run(&Native::on(GPU).unwrap());
    assert!(report.passed() && report.results.len() > 6, "{report}");
    assert!(report.to_string().contains(" on cuda:0, seed 0"));
    assert_eq!(Native::on(Device::Cuda(99)).err().unwrap().kind(), ErrorKind::Device);
}
