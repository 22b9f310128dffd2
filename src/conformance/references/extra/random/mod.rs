//! The methods of the random generator, each as a function of the seed and the number of the call.

mod numbers;
mod philox;
mod samples;

pub(super) use numbers::{integers, normal, random, standard_normal, uniform};
pub(super) use samples::{choice, permutation};

use crate::conformance::references::prelude::*;

/// The call with a seed and a number that use all of their bits.
fn seeded(g: &Cases, call: Call) -> Call {
    call.kw("seed", g.draw(any::<u64>())).kw("call", g.draw(any::<u64>()))
}

/// Adds the call with the least and greatest seeds and numbers, and with some beyond them.
fn seeds(g: &mut Cases, call: Call) {
    for value in [0, u64::MAX.into(), -1, 1i128 << 64] {
        g.push(call.clone().kw("seed", value));
        g.push(call.clone().kw("seed", 7).kw("call", value));
    }
}

/// The argument `size`, if there is one.
fn size(call: &Call) -> Result<Option<Vec<usize>>, Expected> {
    let length = |length: i64| usize::try_from(length).map_err(|_| Expected::Refusal);
    call.get("size").map(|size| size.ints().into_iter().map(length).collect()).transpose()
}

fn refuse_unless(holds: bool) -> Result<(), Expected> {
    if holds { Ok(()) } else { Err(Expected::Refusal) }
}
