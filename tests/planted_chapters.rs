//! A fault of each general kind is caught in every function that it can affect, outside the
//! elementwise chapter and linear algebra.

#[expect(dead_code, reason = "the other faults belong to other chapters")]
#[path = "conformance_faults/plants.rs"]
mod plants;

use plants::{Fault, Planted};
use xparray::DType::{self, *};
use xparray::conformance::{Call, Function, Outcome, Profile, Subject, Suite, functions};

const MOVERS: &str = "T mT __getitem__ __setitem__ asarray astype from_dlpack meshgrid tril triu \
    take take_along_axis broadcast_arrays broadcast_to concat expand_dims flip moveaxis \
    permute_dims repeat reshape roll squeeze stack tile unstack where sort";
const FILLERS: &str = "full_like ones_like zeros_like";
const MAKERS: &str = "arange eye full linspace ones zeros";
const ARITHMETIC: &str = "cumulative_prod cumulative_sum diff max mean min prod std sum var";
const FINDERS: &str = "argmax argmin argsort searchsorted isin unique_all unique_counts \
    unique_inverse unique_values";
const TESTERS: &str = "all any count_nonzero nonzero";

/// Declines long arrays unless the fault needs them, which saves time and leaves fewer chances.
struct Brief {
    planted: Planted,
    /// Only a strict subject is asked for the extra functions.
    strict: bool,
}

impl Subject for Brief {
    fn name(&self) -> String {
        self.planted.name()
    }

    fn profile(&self) -> Profile {
        let mut profile = self.planted.profile();
        profile.strict = self.strict;
        profile
    }

    fn call(&self, call: &Call) -> Outcome {
        let is_long = call.arrays().iter().any(|x| x.shape().iter().product::<usize>() > 5000);
        if is_long && !matches!(self.planted.fault, Fault::Past(_)) {
            return Outcome::Skipped("too long".into());
        }
        self.planted.call(call)
    }
}

/// Without random cases, so that what is caught is caught by enumeration.
fn missed<'a>(fault: Fault, dtypes: &[DType], names: &[&'a str], seed: u64) -> Vec<&'a str> {
    let planted = Planted { fault, dtypes: [dtypes, &[Bool, Int64]].concat() };
    let subject = Brief { planted, strict: names.iter().all(|name| name.starts_with("extra.")) };
    let report =
        Suite::new().seed(seed).cases(0).fail_fast().only(names.iter().copied()).run(&subject);
    let is_missed = |name: &&str| report.failures().all(|(result, _)| result.function != *name);
    names.iter().copied().filter(is_missed).collect()
}

fn names<'a>(groups: &[&'a str]) -> Vec<&'a str> {
    groups.iter().flat_map(|group| group.split_whitespace()).collect()
}

#[track_caller]
fn caught(fault: Fault, dtypes: &[DType], groups: &[&str]) {
    // Each fault gets a seed of its own.
    let seed = format!("{fault:?}").bytes().map(u64::from).sum();
    let missed = missed(fault, dtypes, &names(groups), seed);
    assert!(missed.is_empty(), "{fault:?} went unnoticed in {missed:?} with seed {seed}");
}

#[test]
fn nothing_is_accused_without_a_fault() {
    let all = names(&[MOVERS, FILLERS, MAKERS, ARITHMETIC, FINDERS, TESTERS]);
    let dtypes = vec![Bool, Int8, UInt8, Int16, Int64, UInt64, Float32, Float64];
    let report = Suite::new().seed(5).only(all).run(&Planted { fault: Fault::None, dtypes });
    assert!(report.passed(), "{report}");
}

#[test]
fn a_wrong_tail_or_large_result() {
    for fault in [Fault::Tail, Fault::Past(400_000)] {
        caught(fault, &[Float64], &[MOVERS, FILLERS, MAKERS, ARITHMETIC, FINDERS, TESTERS]);
    }
}

#[test]
fn a_fault_in_one_layout() {
    caught(Fault::Reversed, &[Float32], &["meshgrid"]);
    for fault in [Fault::Transposed, Fault::Reversed, Fault::Broadcast] {
        // A vector is its own transpose.
        let movers = MOVERS.replace("meshgrid", "");
        caught(fault, &[Float32], &[&movers, FILLERS, ARITHMETIC, FINDERS, TESTERS]);
    }
}

#[test]
fn a_mutated_input() {
    caught(Fault::MutatedInput, &[Float32], &[MOVERS, FILLERS, ARITHMETIC, FINDERS, TESTERS]);
}

#[test]
fn wide_values_passed_through_a_narrower_type() {
    let summed = "cumulative_prod cumulative_sum diff max min prod sum __int__ __index__";
    caught(Fault::Narrowed(Int64, Float64), &[], &[MOVERS, FINDERS, summed]);
    caught(Fault::Narrowed(Int64, Int32), &[], &[MOVERS, FINDERS, TESTERS, summed]);
    let finders = FINDERS.replace("isin", "__float__");
    caught(Fault::Narrowed(Float64, Float32), &[Float64], &[MOVERS, ARITHMETIC, &finders, TESTERS]);
}

#[test]
fn a_fault_in_one_promotion_pair() {
    let joiners = "concat stack searchsorted";
    caught(Fault::Promotion(Int8, UInt16), &[Int8, UInt16, Int32], &[joiners, "isin"]);
    caught(Fault::Promotion(Float32, Float64), &[Float32, Float64], &[joiners]);
}

#[test]
fn a_relative_error_of_one_in_ten_thousand() {
    caught(Fault::RelativeError, &[Float32], &[MOVERS, ARITHMETIC, "arange linspace full"]);
}

#[test]
fn a_lost_sign_of_zero() {
    let others = "full full_like max min prod cumulative_prod diff";
    caught(Fault::LostSignOfZero, &[Float32], &[MOVERS, others]);
}

#[test]
fn a_nan_dropped_at_some_position() {
    let others = "all any count_nonzero nonzero unique_all unique_values";
    caught(Fault::DroppedNan, &[Float32], &[MOVERS, ARITHMETIC, others]);
}

#[test]
fn faults_in_the_extra_functions() {
    let floating = "extra.logsumexp extra.put extra.scatter extra.sliding_window_view";
    for fault in [Fault::Tail, Fault::Past(400_000), Fault::Transposed, Fault::MutatedInput] {
        caught(fault, &[Float64], &[floating, "extra.bitwise_count extra.isclose"]);
    }
    caught(Fault::RelativeError, &[Float32], &[floating]);
    for keyword in ["rtol", "atol", "equal_nan"] {
        caught(Fault::Ignored(keyword), &[Float32], &["extra.isclose"]);
    }
    caught(Fault::Ignored("combine"), &[], &["extra.scatter"]);
}

/// The parameters that have defaults, from the function's signature.
fn keywords(function: &Function) -> impl Iterator<Item = &'static str> + use<> {
    function.parameters.split(", ").filter_map(|parameter| Some(parameter.split_once('=')?.0))
}

#[test]
fn every_ignored_keyword() {
    // A library may have one device, and may always be stable. xparray's copies cannot be told
    // from its views, and the rest are given by position.
    let harmless = ["device", "stable", "copy", "n_cols"];
    let ours = |function: &Function| {
        !["elementwise", "linear_algebra", "linalg", "fft", "extra", "namespace"]
            .contains(&function.chapter)
    };
    let mut all: Vec<&str> = functions().filter(ours).flat_map(|f| keywords(&f)).collect();
    all.sort();
    all.dedup();
    for keyword in all.into_iter().filter(|keyword| !harmless.contains(keyword)) {
        let takes_it = |function: &Function| keywords(function).any(|name| name == keyword);
        let mut names: Vec<&str> =
            functions().filter(ours).filter(takes_it).map(|f| f.name).collect();
        // Without an axis these refuse a matrix, and have no choice for a vector.
        names
            .retain(|name| keyword != "axis" || *name != "take" && !name.starts_with("cumulative"));
        caught(Fault::Ignored(keyword), &[Float32, Float64], &names);
    }
}
