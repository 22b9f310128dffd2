//! Makes a failing call smaller, one step at a time.

use crate::conformance::model::host::{PERIOD, SMALL};
use crate::conformance::model::layout::Layout;
use crate::conformance::model::{Call, HostArray, Scalar};

/// The smallest call found that still fails, with its failure.
///
/// Layouts always simplify; shapes and elements only if `freely`. At most `attempts` small calls
/// are tried, and fewer large ones.
pub(crate) fn minimise<F>(
    mut call: Call,
    mut failure: F,
    freely: bool,
    attempts: usize,
    mut fails: impl FnMut(&Call) -> Option<F>,
) -> (Call, F) {
    let mut spent = 0;
    loop {
        let smaller = candidates(&call, freely).map_while(|candidate| {
            spent += 1 + candidate.arrays().iter().map(|x| x.size()).sum::<usize>() / 50_000;
            (spent <= attempts).then_some(candidate)
        });
        let found = { smaller }.find_map(|candidate| Some((fails(&candidate)?, candidate)));
        match found {
            Some(next) => (failure, call) = next,
            None => return (call, failure),
        }
    }
}

fn candidates(call: &Call, freely: bool) -> impl Iterator<Item = Call> + '_ {
    let arrays = call.arrays();
    let replace = move |place: usize, change: &dyn Fn(&HostArray) -> HostArray| {
        call.map_arrays(|at, array| if at == place { change(array) } else { array.clone() })
    };
    let rank = arrays.iter().map(|array| array.ndim()).max().filter(|_| freely).unwrap_or(0);
    let shorter = (1..=rank).rev().flat_map(move |from_end| shortened(call, from_end));
    let contiguous = (0..arrays.len())
        .map(move |place| replace(place, &|array| array.laid_out(Layout::Contiguous)));
    let periodic = (0..arrays.len()).filter(move |_| freely).map(move |place| {
        replace(place, &|x| match x.size() > SMALL {
            true => x.gather(&[PERIOD], 0..PERIOD).cycled(x.shape()).laid_out(x.layout),
            false => x.clone(),
        })
    });
    let few = |array: &HostArray| if freely && array.size() <= 16 { array.size() } else { 0 };
    let elements: Vec<(usize, usize)> = (arrays.iter().enumerate())
        .flat_map(|(place, array)| (0..few(array)).map(move |position| (place, position)))
        .collect();
    let plainer = elements.into_iter().map(move |(place, position)| {
        replace(place, &|array| array.with(position, Scalar::Int(1)).laid_out(array.layout))
    });
    let all = shorter.chain(contiguous).chain(periodic).chain(plainer);
    all.filter(move |candidate| candidate != call)
}

/// The call with parts of its longest axis at one place from the end.
fn shortened(call: &Call, from_end: usize) -> impl Iterator<Item = Call> + '_ {
    let axis = move |array: &HostArray| array.ndim().checked_sub(from_end);
    let length = move |array: &HostArray| axis(array).map_or(0, |axis| array.shape()[axis]);
    let n = call.arrays().into_iter().map(length).max().unwrap_or(0);
    let trimmed = n.div_ceil(8);
    let ranges = [0..n / 2, n / 2..n, 0..n - trimmed, trimmed..n];
    ranges.into_iter().filter(move |_| n > 1).map(move |range| {
        call.map_arrays(|_, array| match axis(array) {
            Some(axis) if length(array) == n => {
                array.narrowed(axis, range.clone()).laid_out(array.layout)
            }
            _ => array.clone(),
        })
    })
}
