//! How small the kit makes the case that it reports, for simple bugs of several kinds.

use xparray::class::Class;
use xparray::conformance::Scalar;
use xparray::conformance::kit::Tolerance::Exact;
use xparray::conformance::kit::proptest::prelude::*;
use xparray::conformance::kit::{self, Check, Conformance, Fill};
use xparray::registry::Argument;
use xparray::{self as xp, Array, DynArray, ErrorKind, Result};

use crate::kit::fails_with;

/// The report of a failing check, which must be short.
#[track_caller]
fn report(check: impl FnOnce()) -> String {
    let report = fails_with("failed", check);
    assert!(report.lines().count() <= 20 && report.len() <= 1200, "{report}");
    report
}

/// Requires a short report, in which the largest array has this many elements at most.
#[track_caller]
fn shrinks_to(most: usize, check: impl FnOnce()) -> String {
    let report = report(check);
    // An array is shown as `float32 (2, 3) [...]`.
    let shapes =
        report.match_indices(") [").filter_map(|(end, _)| report[..end].rsplit('(').next());
    let size = |shape: &str| shape.split(',').flat_map(|n| n.trim().parse::<usize>()).product();
    let largest: Option<usize> = shapes.map(size).max();
    assert!(largest.is_some_and(|largest| largest <= most), "{report}");
    report
}

xp::operator! {
    fn halved_in_a_range(a, b): RealFloating -> Same {
        floats => |a, b| if a > 300.0 && a < 320.0 && b < 0.0 { a / 2.0 } else { a.max(b) },
    }
}

xp::operator! {
    fn median_but_for_one_order(a, b, c): Integer -> Same {
        integers => |a, b, c| match a > 100 && b > a && c == 7 {
            true => b,
            false => a.min(b).max(a.max(b).min(c)),
        },
    }
}

xp::operator! {
    fn fussy(x): Integer -> Same {
        integers => |x| if x == 77 { panic!("not {x}") } else { x },
    }
}

fn larger([a, b]: [Scalar; 2]) -> f64 {
    a.real().max(b.real())
}

fn median(mut x: [Scalar; 3]) -> Scalar {
    x.sort_by_key(|x| x.int());
    x[1]
}

/// Leaves zeros in the last, partial block of 8 of a result with more than `least` elements.
fn without_tail(least: usize, x: DynArray) -> Result<DynArray> {
    let (size, mut flat) = (x.size(), xp::reshape(&x, -1, ..)?);
    if size > least {
        flat.set(xp::s![size / 8 * 8..], 0)?;
    }
    xp::reshape(flat, x.shape(), ..)
}

/// Takes the rows of a column-major matrix backwards.
fn misread(x: &DynArray) -> Result<DynArray> {
    let is_column_major = x.ndim() == 2
        && xp::reshape(x, -1, xp::copy(false)).is_err()
        && xp::reshape(x.t()?, -1, xp::copy(false)).is_ok();
    if is_column_major { xp::flip(x, 0) } else { Ok(x.clone()) }
}

fn checking<const N: usize>(
    class: Class,
    function: fn(&[DynArray; N]) -> Result<DynArray>,
) -> Check<'static, [DynArray; N], DynArray> {
    Check::new(kit::operands(class, Fill::Finite), function).regressions(None).cases(2000)
}

fn sum_of(x: &[DynArray; 2]) -> Result<xp::conformance::HostArray> {
    kit::elementwise(x, |[a, b]| a.int() + b.int())
}

#[test]
fn a_check_finds_the_one_element_that_is_wrong() {
    shrinks_to(1, || {
        checking(Class::RealFloating, |[a, b]| halved_in_a_range(a, b))
            .reference(xp::conformance::kit::Tolerance::Ulps(0.0), |x| kit::elementwise(x, larger))
    });
    shrinks_to(1, || {
        checking(Class::Integer, |[a, b, c]| median_but_for_one_order(a, b, c))
            .reference(Exact, |x| kit::elementwise(x, median))
    });
    let report = shrinks_to(1, || {
        checking(Class::Integer, |[x]| fussy(x)).reference(Exact, |x| Ok(x.clone()))
    });
    assert!(report.contains("[77]"), "{report}");
}

#[test]
fn a_check_finds_two_elements_that_lie_far_apart() {
    let vectors = kit::arrays::<i32>(Just([5000]), Fill::Whole(0, 999));
    let has = |x: &Array<i32>, value| Ok(x.iter()?.any(|x| x == value));
    shrinks_to(2, || {
        Check::new(vectors, |x| Ok(has(x, 5)? && has(x, 7)?))
            .regressions(None)
            .reference(Exact, |_| Ok(false))
    });
}

#[test]
fn a_check_cuts_the_axes_of_a_product_together() {
    let matrix = |shape: [usize; 2]| kit::arrays::<i64>(Just(shape), Fill::Whole(1, 99));
    let clipped = |(a, b): &(Array<i64>, Array<i64>)| xp::matmul(xp::minimum(a, 98)?, b);
    shrinks_to(1, || {
        Check::new((matrix([30, 40]), matrix([40, 50])), clipped)
            .regressions(None)
            .reference(Exact, |(a, b)| xp::matmul(a, b))
    });
}

#[test]
fn a_check_finds_the_length_at_which_a_tail_is_lost() {
    shrinks_to(60, || {
        checking(Class::Integer, |[a, b]| without_tail(40, xp::add(a, b)?)).reference(Exact, sum_of)
    });
    let vectors = kit::arrays::<i32>(Just([100_003]), Fill::Whole(1, 99));
    shrinks_to(20_007, || {
        Check::new(vectors, |x| without_tail(20_000, x.clone().into_dyn()))
            .regressions(None)
            .reference(Exact, |x| Ok(x.clone()))
    });
}

#[test]
fn a_check_keeps_the_layout_that_matters() {
    let wrong = || checking(Class::Integer, |[a, b]| xp::add(a, misread(b)?));
    let report = shrinks_to(4, || wrong().reference(Exact, sum_of));
    assert_eq!(report.matches("layout").count(), 1, "{report}");
    shrinks_to(4, || wrong().consistency(Exact));
}

#[test]
fn an_input_that_must_be_refused_is_not_cut_into_a_valid_one() {
    let vector = |length| kit::arrays::<u8>(Just([length]), Fill::Awkward);
    let report = report(|| {
        Check::new((vector(900), vector(901)), |(a, _)| Ok(a.clone()))
            .regressions(None)
            .rejection(ErrorKind::Shape)
    });
    assert!(report.contains("(900,)") && report.contains("(901,)"), "{report}");
}

fn conforming<const N: usize>(
    operator: fn([Argument<'_>; N]) -> Result<DynArray>,
    formula: fn([Scalar; N]) -> Scalar,
) {
    Conformance::operator(Class::Integer, operator, Exact, formula).regressions(None).run();
}

#[test]
fn the_checks_of_a_built_in_find_the_one_element_that_is_wrong() {
    shrinks_to(1, || conforming(|[a, b, c]| median_but_for_one_order(a, b, c), median));
    let report = report(|| conforming(|[x]| fussy(x), |[x]| x));
    assert!(report.contains("asarray([77]"), "{report}");
}

#[test]
fn the_checks_of_a_built_in_report_a_long_array_briefly() {
    let sum = |[a, b]: [Scalar; 2]| (a.int() + b.int()).into();
    shrinks_to(207, || conforming(|[a, b]| without_tail(200, xp::add(a, b)?), sum));
    shrinks_to(66_007, || conforming(|[a, b]| without_tail(66_000, xp::add(a, b)?), sum));
}

#[test]
fn the_checks_of_a_function_keep_only_what_matters() {
    let check = |function: fn(&DynArray) -> Result<DynArray>| {
        Conformance::function(Class::RealFloating, function, Exact, |x| Ok(x.clone()))
            .regressions(None)
            .run()
    };
    shrinks_to(4, || check(misread));
    // This needs both a long array and a NaN in its second half.
    shrinks_to(2001, || {
        check(|x| {
            let mut x = x.clone();
            if x.ndim() == 1 && x.size() > 2000 {
                let late = x.slice(xp::s![1000..-1])?;
                x.set(xp::s![1000..-1], xp::where_(xp::isnan(&late)?, 0.0, &late)?)?;
            }
            Ok(x)
        })
    });
}
