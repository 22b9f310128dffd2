//! Deals a function's shapes among its dtypes, for a library that compiles each shape.

use std::collections::HashSet;

use super::outline::{hash, outline};
use crate::conformance::model::{Call, HostArray};

/// How many calls of each check the main dtype gets, whatever they compile. The others get one.
const OPENING_CALLS: usize = 3;

/// What one dtype gets.
pub(super) struct Share {
    /// Which of how many dtypes this is.
    place: usize,
    among: usize,
    is_lead: bool,
    calls: HashSet<String>,
    shapes: HashSet<String>,
}

impl Share {
    pub fn new(place: usize, among: usize, is_lead: bool) -> Share {
        // With few dtypes, each would still get most shapes.
        let (among, (calls, shapes)) = (among.max(4), Default::default());
        Share { place, among, is_lead, calls, shapes }
    }

    /// Whether to make a call, after `earlier` ones of its check. The main dtype also gets every
    /// form of the other arguments, on the shapes that it has.
    pub fn admits(&mut self, call: &Call, earlier: usize, seed: u64) -> bool {
        let outline = outline(call, |x| format!("{:?}", x.shape()));
        let outline = format!("{outline} {:?}", call.placement);
        let shapes = Vec::from_iter(call.arrays().into_iter().map(HostArray::shape));
        let (has_arrays, shapes) = (!shapes.is_empty(), format!("{shapes:?}"));
        let is_admitted = self.calls.contains(&outline)
            || earlier < if self.is_lead { OPENING_CALLS } else { 1 }
            || self.is_lead && has_arrays && self.shapes.contains(&shapes)
            || hash(seed, &outline) % self.among == self.place;
        if is_admitted {
            self.calls.insert(outline);
            self.shapes.insert(shapes);
        }
        is_admitted
    }
}
