//! A function's largest calls, on strided arrays.

use super::{Case, Source};
use crate::conformance::model::Layout::{self, *};

/// Each layout, with the number of axes at which it says most and the fewest that it needs.
const PLAN: [(Layout, usize, usize); 7] = [
    (Transposed, 2, 2),
    (Rotated, 3, 3),
    (Reversed, 1, 1),
    (Reversed, 2, 2),
    (BroadcastFirst, 2, 1),
    (BroadcastLast, 3, 2),
    (Tangled, 3, 2),
];

/// Decompositions are slow, and a matrix with a broadcast axis is singular.
const PLAN_FOR_MATRICES: [(Layout, usize, usize); 3] =
    [(Transposed, 2, 2), (Reversed, 3, 1), (BroadcastFirst, 3, 1)];

pub(super) fn large(source: &Source) -> Vec<Case> {
    let case = |(turn, (layout, best, least)): (usize, (Layout, usize, usize))| {
        let ranks = source.large().iter().map(|call| call.ndim()).filter(|&ndim| ndim >= least);
        let ndim = ranks.min_by_key(|ndim| ndim.abs_diff(best))?;
        // Models of one rank differ in their keywords, and take turns.
        let models = source.large().iter().filter(|call| call.ndim() == ndim);
        let model = models.cycle().nth(turn)?;
        Some(Case::beside_plain(model.map_arrays(|place, x| {
            let strided = x.laid_out(layout);
            let is_read_only = place == 0 && model.writes() && strided.is_broadcast();
            if is_read_only { x.clone() } else { strided }
        })))
    };
    let plan = if source.cx.spec.chapter == "linalg" { &PLAN_FOR_MATRICES[..] } else { &PLAN };
    plan.iter().copied().enumerate().filter_map(case).collect()
}
