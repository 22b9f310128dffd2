//! Calls in which two arguments lie in one array.

use super::{Case, Source};
use crate::conformance::model::{Call, HostArray, SMALL, Slice, Step, Traits, Value};

/// One array as two arguments.
pub(super) fn same_array(source: &Source) -> Vec<Case> {
    let large = source.large().iter().filter(|call| is_balanced(call)).take(2);
    let models = source.some(18, has_pair).into_iter().chain(large);
    cases(source, models, |first, second| {
        let arrays = bases(first, second).cloned().chain(spiced(first));
        arrays.map(|x| [(); 2].map(|()| x.shared_view(Vec::new()))).collect()
    })
}

/// Views of one array that have elements in common, in other places.
pub(super) fn overlap(source: &Source) -> Vec<Case> {
    overlaps(source).into_iter().filter(|case| !is_stepped(&case.call)).collect()
}

/// Those in which one view skips elements. A library that only chooses the direction of its loop
/// fails these, and that must not hide a fault in the others.
pub(super) fn stepped_overlap(source: &Source) -> Vec<Case> {
    overlaps(source).into_iter().filter(|case| is_stepped(&case.call)).collect()
}

fn is_stepped(call: &Call) -> bool {
    let skips = |slice: &Slice| slice.step.is_some_and(|step| step.unsigned_abs() > 1);
    call.leaves().any(|value| match value {
        Value::Slice(slice) => skips(slice),
        Value::Array(x) if x.is_shared() => {
            matches!(&x.recipe().1[..], [Step::Slice(slices)] if slices.iter().any(skips))
        }
        _ => false,
    })
}

fn overlaps(source: &Source) -> Vec<Case> {
    // The standard equates an in-place operator with an assignment to slices, but not to masks.
    let is_masked = |call: &Call| call.get("key").is_some_and(|key| key.as_array().is_some());
    let is_defined = |call: &Call| source.cx.profile.strict || !is_masked(call);
    let is_write = |call: &Call| call.writes() && has_pair(call) && is_defined(call);
    // A write may buffer a small source and not a large one.
    let large = source.large().iter().filter(|call| is_write(call)).take(2);
    let reads = source.some(4, |call| has_pair(call) && !call.writes());
    let writes = source.some(45, is_write);
    cases(source, writes.into_iter().chain(reads).chain(large), |first, second| {
        let alike = bases(first, second).take(1).flat_map(overlapping);
        alike.chain(windows(first, second.shape())).collect()
    })
}

fn cases<'a>(
    source: &Source,
    models: impl Iterator<Item = &'a Call>,
    views: fn(&HostArray, &HostArray) -> Vec<[HostArray; 2]>,
) -> Vec<Case> {
    let mut cases = Vec::new();
    for model in models.filter(|_| source.cx.profile.shows_memory) {
        let arrays = model.arrays();
        for [i, j] in pairs(model) {
            for [first, second] in views(arrays[i], arrays[j]) {
                let call = model.map_array(i, |_| first.clone()).map_array(j, |_| second.clone());
                cases.push(Case::beside_plain(call));
            }
        }
    }
    cases
}

/// The places of two arrays of one dtype, among the first three.
fn pairs(call: &Call) -> Vec<[usize; 2]> {
    let dtypes = Vec::from_iter(call.arrays().into_iter().map(HostArray::dtype));
    let are_alike = |&[i, j]: &[usize; 2]| j < dtypes.len() && dtypes[i] == dtypes[j];
    [[0, 1], [0, 2], [1, 2]].into_iter().filter(are_alike).collect()
}

fn has_pair(call: &Call) -> bool {
    !pairs(call).is_empty()
}

/// A product of a long array with itself may be far larger than one with its own partner.
fn is_balanced(call: &Call) -> bool {
    has_pair(call) && call.arrays().iter().all(|x| x.shape() == call.arrays()[0].shape())
}

/// The arrays that can stand for both. Later integers may be counts, which not every value suits.
fn bases<'a>(first: &'a HostArray, second: &'a HostArray) -> impl Iterator<Item = &'a HostArray> {
    let is_free = !first.dtype().is_int();
    [is_free.then_some(first), Some(second)].into_iter().flatten()
}

/// With the values for which `x == x`, `x - x` and `x / x` are not what a shortcut would give.
fn spiced(x: &HostArray) -> Option<HostArray> {
    let values = [f64::NAN, f64::INFINITY, 0.0].into_iter().enumerate();
    let has_room = x.dtype().is_float() && (3..SMALL).contains(&x.size());
    has_room.then(|| values.fold(x.clone(), |x, (at, value)| x.with(at, value)))
}

/// Pairs of views, of which the first has the shape of `x` and the second broadcasts to it.
fn overlapping(x: &HostArray) -> Vec<[HostArray; 2]> {
    let (ndim, Some(&length @ 2..)) = (x.ndim(), x.shape().first()) else { return Vec::new() };
    let along_first = |start, stop, step| {
        let mut slices = vec![Slice::default(); ndim];
        slices[0] = Slice { start, stop, step };
        vec![Step::Slice(slices)]
    };
    let grown = |length: usize| x.cycled(&[&[length], &x.shape()[1..]].concat());
    let [head, tail] = [(None, Some(length as i64)), (Some(1), None)]
        .map(|(start, stop)| along_first(start, stop, None));
    let mut recipes = vec![
        (grown(length + 1), tail.clone(), head.clone()),
        (grown(length + 1), head.clone(), tail),
        (x.clone(), Vec::new(), along_first(None, None, Some(-1))),
        (x.clone(), Vec::new(), along_first(None, Some(1), None)),
        // These two have one address and one shape.
        (grown(2 * length), along_first(None, None, Some(2)), head),
    ];
    if let [.., rows, columns] = x.shape()
        && rows == columns
    {
        let swapped = (0..ndim - 2).chain([ndim - 1, ndim - 2]).collect();
        recipes.push((x.clone(), Vec::new(), vec![Step::Permute(swapped)]));
    }
    recipes.into_iter().map(|(base, a, b)| [a, b].map(|steps| base.shared_view(steps))).collect()
}

/// `x`, beside a smaller part of it that has this shape, from either end.
fn windows(x: &HostArray, shape: &[usize]) -> Vec<[HostArray; 2]> {
    let lengths = || x.shape().iter().zip(shape).map(|(&whole, &part)| (whole as i64, part as i64));
    if shape.len() != x.ndim() || shape == x.shape() || lengths().any(|(whole, part)| part > whole)
    {
        return Vec::new();
    }
    let first = lengths().map(|(_, part)| Slice { stop: Some(part), ..Slice::default() });
    let last =
        lengths().map(|(whole, part)| Slice { start: Some(whole - part), ..Slice::default() });
    let beside = |slices| [Vec::new(), vec![Step::Slice(slices)]].map(|steps| x.shared_view(steps));
    vec![beside(first.collect()), beside(last.collect())]
}
