//! Makes a failing call smaller, one step at a time.

use crate::conformance::model::{CYCLE, Call, HostArray, Layout, Pattern, SMALL, Scalar};

/// The smallest call found that still fails, with its failure.
///
/// At most `attempts` small calls are tried, and fewer large ones.
pub(crate) fn minimise<F>(
    mut call: Call,
    mut failure: F,
    attempts: usize,
    mut fails: impl FnMut(&Call) -> Option<F>,
) -> (Call, F) {
    let mut spent = 0;
    loop {
        // Part of a long array may take far more to write down than the whole.
        let was_brief = is_brief(&call);
        let brief = candidates(&call).filter(|candidate| !was_brief || is_brief(candidate));
        let smaller = brief.map_while(|candidate| {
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

fn is_brief(call: &Call) -> bool {
    call.arrays().into_iter().all(|x| x.size() <= SMALL || Pattern::of(x).is_some())
}

fn candidates(call: &Call) -> impl Iterator<Item = Call> + '_ {
    let arrays = call.arrays();
    let rank = arrays.iter().map(|array| array.ndim()).max().unwrap_or(0);
    let shorter = (1..=rank).rev().flat_map(move |from_end| shortened(call, from_end));
    let contiguous =
        (0..arrays.len()).map(|place| call.map_array(place, |x| x.laid_out(Layout::Contiguous)));
    let periodic = (0..arrays.len()).map(|place| {
        call.map_array(place, |x| match x.size() > SMALL {
            true => x.gather(&[CYCLE], 0..CYCLE).cycled(x.shape()).laid_out(x.layout),
            false => x.clone(),
        })
    });
    let few = arrays.into_iter().enumerate().filter(|(_, x)| x.size() <= 16);
    let plainer = few.flat_map(move |(place, x)| {
        let values = (0..x.size()).flat_map(|at| [(at, Scalar::Int(1)), (at, x.get(at).whole())]);
        values
            .map(move |(at, value)| call.map_array(place, |x| x.with(at, value).laid_out(x.layout)))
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
    let end = (n > SMALL).then(|| n - 64..n);
    let ranges = [0..n / 2, n / 2..n, 0..n - trimmed, trimmed..n];
    end.into_iter().chain(ranges).filter(move |_| n > 1).map(move |range| {
        call.map_arrays(|_, array| match axis(array) {
            Some(axis) if length(array) == n => {
                array.narrowed(axis, range.clone()).laid_out(array.layout)
            }
            _ => array.clone(),
        })
    })
}
