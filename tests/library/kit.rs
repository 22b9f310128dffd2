//! The testing kit: our own operators pass its checks, and each check fails a wrong operator.

use std::panic::{AssertUnwindSafe, catch_unwind};

use xparray::class::Class;
use xparray::conformance::Scalar;
use xparray::conformance::kit::proptest::prelude::*;
use xparray::conformance::kit::{self, Check, Conformance, Fill, Tolerance};
use xparray::registry::{self, Operator};
use xparray::{self as xp, Array, DynArray, Error, ErrorKind, Result, simd};

const CLOSE: Tolerance = Tolerance::Close { absolute: 1e-8, relative: 1e-6 };

fn is_consistent<const N: usize>(operator: &'static Operator) {
    // Each result is within 1 ULP of the truth if real, and 6 if complex.
    let fill = if operator.name() == "pow" { Fill::Uniform(0.0, 9.0) } else { Fill::Moderate };
    let call = |x: &[DynArray; N]| operator.call(x.iter().map(Into::into));
    Check::new(kit::operands(operator.class(), fill), call)
        .cases(30)
        .consistency(Tolerance::Ulps(12.0));
}

#[test]
fn every_operator_is_consistent_across_levels_threads_and_layouts() {
    for operator in registry::operators() {
        println!("{}", operator.name());
        match operator.parameters().len() {
            1 => is_consistent::<1>(operator),
            2 => is_consistent::<2>(operator),
            _ => is_consistent::<3>(operator),
        }
    }
}

#[test]
fn bitwise_or_matches_its_formula_and_works_in_place() {
    Check::new(kit::operands(Class::IntegerOrBool, Fill::Awkward), |[a, b]| xp::bitwise_or(a, b))
        .reference(Tolerance::Exact, |x| kit::elementwise(x, |[a, b]| a.int() | b.int()));
    Check::new((kit::arrays::<i8>(kit::shapes(), Fill::Awkward), any::<i8>()), |(x, mask)| {
        xp::bitwise_or(x, *mask)
    })
    .cases(60)
    .in_place(Tolerance::Exact, |(mut x, mask)| {
        x |= mask;
        Ok(x)
    });
}

#[test]
fn a_formula_that_returns_bool_makes_a_bool_reference() {
    Check::new(kit::operands(Class::RealFloating, Fill::Awkward), |[a, b]| xp::less(a, b))
        .cases(60)
        .reference(Tolerance::Exact, |x| kit::elementwise(x, |[a, b]| a.real() < b.real()));
}

fn matrices() -> BoxedStrategy<Array<f64>> {
    kit::arrays((1..5usize, 1..5usize).prop_map(|(rows, columns)| [rows, columns]), Fill::Moderate)
}

/// A check whose failures are meant, and so are not saved.
fn trying<'a>(
    function: impl Fn(&Array<f64>) -> Result<Array<f64>> + Sync + 'a,
) -> Check<'a, Array<f64>, Array<f64>> {
    Check::new(matrices(), function).regressions(None)
}

#[track_caller]
pub fn fails_with(text: &str, check: impl FnOnce()) -> String {
    let cause = catch_unwind(AssertUnwindSafe(check)).expect_err("the check passed");
    let message = cause.downcast_ref::<String>().cloned();
    let message = message.unwrap_or_else(|| cause.downcast_ref::<&str>().unwrap().to_string());
    assert!(message.contains(text), "{message}");
    message
}

#[test]
fn the_reference_check_fails_a_wrong_value_dtype_or_shape() {
    let exact = |x: &Array<f64>| Ok(x.as_ndarray()?.mapv(f64::exp));
    trying(|x| xp::exp(x)).reference(Tolerance::Ulps(2.0), exact);
    fails_with("ULP", || {
        trying(|x| Ok(xp::exp(x)? * 1.000_001)).reference(Tolerance::Ulps(2.0), exact)
    });
    fails_with("expected shape", || {
        trying(|x| xp::exp(x)?.t())
            .reference(CLOSE, |x| Ok(ndarray::ArrayD::<f64>::zeros(&x.shape()[..1])))
    });
    fails_with("expected dtype float32", || {
        trying(|x| xp::exp(x)).reference(CLOSE, |x| Ok(exact(x)?.mapv(|x| x as f32)));
    });
}

#[test]
fn a_failure_shrinks_and_its_seed_is_replayed() {
    let directory = tempfile::tempdir().unwrap();
    let file = directory.path().join("seeds.txt");
    let check = |cases| {
        let wrong = trying(|x| xp::add(x, 1.0)).regressions(Some(file.clone())).cases(cases);
        wrong.reference(Tolerance::Exact, |x| Ok(x.clone()));
    };
    check(0);
    let message = fails_with("smallest failing input", || check(256));
    let input = message.split_once("smallest failing input").unwrap().1;
    assert_eq!(input.matches('.').count(), 1, "more than one element: {message}");
    fails_with("smallest failing input", || check(0));
}

#[test]
fn the_consistency_check_fails_a_dependence_on_layout_threads_or_level() {
    let consistency = |offset: fn(&Array<f64>) -> f64| {
        trying(|x| xp::add(x, offset(x))).consistency(Tolerance::Ulps(1.0));
    };
    consistency(|_| 1.0);
    fails_with("inputs", || consistency(|x| x.as_slice().is_ok().into()));
    fails_with("threads", || consistency(|_| rayon::current_num_threads() as f64));
    if simd::levels().len() > 1 {
        fails_with("baseline", || consistency(|_| (simd::level() == simd::Level::Baseline).into()));
    }
    fails_with("every input was refused", || {
        trying(|_| Err(Error::new(ErrorKind::Value, "no"))).consistency(Tolerance::Exact);
    });
    fails_with("every input was refused", || {
        trying(|x| xp::sum(x, 2)).in_place(Tolerance::Exact, |x| xp::sum(&x, 2));
    });
    fails_with("in place", || {
        trying(|x| xp::square(x)).in_place(Tolerance::Exact, |x| Ok(x * 2.0))
    });
}

#[test]
fn the_gradient_check_fails_a_wrong_gradient() {
    let pairs = || matrices().prop_flat_map(|x| (kit::layouts(&x), 1.0..2.0));
    let check = Check::new(pairs(), |(x, scale): &(Array<f64>, f64)| xp::tanh(x * *scale))
        .regressions(None);
    let inner = |x: &Array<f64>, scale: f64, weights: &Array<f64>| -> Result<Array<f64>> {
        Ok((1.0 - xp::square(xp::tanh(x * scale)?)?) * weights)
    };
    check.gradient(&[0, 1], CLOSE, |(x, scale), weights| {
        let inner = inner(x, *scale, weights)?;
        Ok((&inner * *scale, xp::sum(&inner * x, ..)?))
    });
    fails_with("central differences", || {
        check.gradient(&[0], CLOSE, |(x, scale), weights| {
            Ok(inner(x, *scale, weights)? * (scale * 1.0001))
        });
    });
    fails_with("central differences", || {
        trying(|x| xp::sin(x)).gradient(&[0], CLOSE, |x, _| xp::cos(x))
    });
    fails_with("no input is chosen", || {
        trying(|x| xp::sin(x)).gradient(&[], CLOSE, |_, _| Ok(Vec::<f64>::new()))
    });
    // The difference overflows, and so does the allowance for its rounding.
    fails_with("central differences", || {
        let edge = Just(xp::array![f64::MAX.ln()]);
        Check::new(edge, |x| xp::exp(x))
            .regressions(None)
            .gradient(&[0], CLOSE, |x, _| Ok(x.clone()))
    });
}

#[test]
fn the_rejection_check_fails_a_result_or_another_error() {
    trying(|x| xp::sum(x, 2)).rejection(ErrorKind::Axis);
    fails_with("got a result", || trying(|x| xp::sum(x, 1)).rejection(ErrorKind::Axis));
    fails_with("got Axis", || trying(|x| xp::sum(x, 2)).rejection(ErrorKind::Shape));
}

#[test]
fn the_recorded_check_fails_a_changed_output_and_rewrites_nothing() {
    let directory = tempfile::tempdir().unwrap();
    let (old, new) = (trying(|x| xp::sin(x)), trying(|x| xp::cos(x)));
    fails_with("nothing is recorded", || old.recorded(Tolerance::Exact, &directory));
    old.record(&directory).unwrap();
    fails_with("case-0", || new.recorded(Tolerance::Exact, &directory));
    let refusing = trying(|x| xp::sum(x, 2));
    assert!(refusing.record(&directory).is_err());
    old.recorded(Tolerance::Exact, &directory);
    new.record(&directory).unwrap();
    new.recorded(Tolerance::Exact, &directory);
}

#[test]
fn the_first_layout_of_a_recording_stays_readable() -> Result<()> {
    let directory = tempfile::tempdir().unwrap();
    let case = directory.path().join("case-0");
    std::fs::create_dir(&case).unwrap();
    xp::io::save(case.join("lengths.npy"), xp::array![2i64])?;
    for (name, values) in
        [("input-0", [1.0, 2.0]), ("input-1", [0.5, 4.0]), ("output-0", [0.5, -2.0])]
    {
        xp::io::save(case.join(format!("{name}.npy")), Array::from_iter(values))?;
    }
    Check::new(Just(Vec::<Array<f64>>::new()), |terms| xp::subtract(&terms[0], &terms[1]))
        .recorded(Tolerance::Exact, &directory);
    Ok(())
}

#[test]
fn a_recording_keeps_the_structure_of_its_inputs() {
    let directory = tempfile::tempdir().unwrap();
    let function = |(terms, offset): &(Vec<Array<f64>>, Option<f64>)| {
        terms.iter().map(|term| xp::add(term, offset.unwrap_or(0.0))).collect::<Result<Vec<_>>>()
    };
    let varied = (prop::collection::vec(matrices(), 0..4), prop::option::of(0.0..1.0));
    Check::new(varied, function).record(&directory).unwrap();
    Check::new(Just((Vec::new(), None)), function).recorded(Tolerance::Exact, &directory);
}

#[test]
fn a_long_array_has_no_period() {
    let long = kit::arrays::<f64>(Just([100_000]), Fill::Uniform(0.0, 1.0));
    let long = long.prop_filter("broadcast", |x| x.as_slice().is_ok());
    let tree = long.new_tree(&mut prop::test_runner::TestRunner::deterministic()).unwrap();
    let x = prop::strategy::ValueTree::current(&tree);
    let distinct: std::collections::HashSet<u64> =
        x.as_slice().unwrap().iter().map(|x| x.to_bits()).collect();
    assert_eq!(distinct.len(), 100_000);
}

xp::operator! {
    fn midrange(a, b, c): Integer -> Same {
        integers => |a, b, c| a.min(b).min(c) / 2 + a.max(b).max(c) / 2,
    }
}

#[test]
fn operators_of_every_arity_and_result_pass_the_checks_of_a_built_in() {
    let formula = |x: [Scalar; 3]| {
        let x = x.map(Scalar::int);
        x.iter().min().unwrap() / 2 + x.iter().max().unwrap() / 2
    };
    Conformance::operator(Class::Integer, |[a, b, c]| midrange(a, b, c), Tolerance::Exact, formula)
        .run();
    let less = |[a, b]: [Scalar; 2]| a.real() < b.real();
    Conformance::operator(Class::RealFloating, |[a, b]| xp::less(a, b), Tolerance::Exact, less)
        .run();
    let real = |[z]: [Scalar; 1]| z.real();
    Conformance::operator(Class::Floating, |[z]| xp::real(z), Tolerance::Exact, real).run();
}

xp::operator! {
    fn leaky(x, slope): RealFloating -> Same {
        floats => |x, slope| if x > 0.0 { x } else { x * slope },
    }
}

xp::operator! {
    fn leaky_but_for_zeros(x, slope): RealFloating -> Same {
        floats => |x, slope| if x >= 0.0 { x } else { x * slope },
    }
}

type Leaky = fn([registry::Argument<'_>; 2]) -> Result<DynArray>;

fn check_leaky(operator: Leaky) {
    let formula = |[x, slope]: [Scalar; 2]| match x.real() {
        x if x > 0.0 => x,
        x => x * slope.real(),
    };
    Conformance::operator(Class::RealFloating, operator, Tolerance::Exact, formula)
        .regressions(None)
        .run();
}

fn doubled_if(is_faulty: fn(&DynArray) -> bool, x: DynArray) -> Result<DynArray> {
    if is_faulty(&x) { xp::multiply(x, 2) } else { Ok(x) }
}

#[test]
fn the_checks_of_a_built_in_catch_faults_in_an_operator() {
    check_leaky(|[x, slope]| leaky(x, slope));
    let plants: [(&str, Leaky); 7] = [
        ("special-cases float32", |[x, slope]| leaky_but_for_zeros(x, slope)),
        ("tails float32", |[x, slope]| doubled_if(|y| y.shape() == [129], leaky(x, slope)?)),
        ("large float32", |[x, slope]| doubled_if(|y| y.size() > 500_000, leaky(x, slope)?)),
        ("promotion float32", |[x, slope]| {
            let x = xp::positive(x)?;
            xp::astype(leaky(&x, slope)?, x.dtype(), ..)
        }),
        ("scalars float32", |[x, slope]| leaky(x, xp::positive(slope)?)),
        ("on 3 threads", |[x, slope]| {
            let in_pool_of_three = |_: &DynArray| {
                rayon::current_thread_index().is_some() && rayon::current_num_threads() == 3
            };
            doubled_if(in_pool_of_three, leaky(x, slope)?)
        }),
        ("at SIMD level baseline", |[x, slope]| {
            doubled_if(|_| simd::level() == simd::Level::Baseline, leaky(x, slope)?)
        }),
    ];
    for (text, plant) in plants {
        fails_with(text, || check_leaky(plant));
    }
}

#[test]
fn the_checks_of_a_built_in_catch_faults_in_a_function() {
    type Count = fn(&DynArray) -> Result<i64>;
    fn count(x: &DynArray) -> Result<i64> {
        xp::count_nonzero(x, ..)?.item()
    }
    let check = |function: Count, reference: Count| {
        Conformance::function(Class::Bool, function, Tolerance::Exact, reference)
            .regressions(None)
            .run();
    };
    let plain: Count = |x| Ok(x.astype::<i64>()?.as_ndarray()?.sum());
    check(count, plain);
    fails_with("large bool", || check(|x| Ok(count(x)? % 65_536), plain));
    fails_with("layouts bool", || {
        check(
            |x| Ok(count(x)? + i64::from(Array::<bool>::try_from(x.clone())?.as_slice().is_err())),
            plain,
        )
    });
    let refusing: Count = |_| Err(Error::new(ErrorKind::Value, "no"));
    fails_with("expected an error", || check(count, refusing));
    fails_with("every input was refused", || check(refusing, refusing));
}
