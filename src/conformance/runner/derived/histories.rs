//! Results that must stay as they are, whatever else is written to.

use super::{Case, Control, Source};
use crate::conformance::model::{Call, Form, History, Layout};

/// A result must not depend on what became of earlier ones, nor change with later ones. What was
/// assigned must not change with its source.
pub(super) fn independence(source: &Source) -> Vec<Case> {
    if !source.cx.profile.shows_memory {
        return Vec::new();
    }
    let has_source = |call: &Call| !call.writes() || call.arrays().len() > 1;
    // Buffers are worth keeping for reuse only from some size on. Decompositions are too slow there.
    let large =
        source.large().iter().filter(|call| has_source(call)).min_by_key(|call| call.size());
    let large = large.filter(|_| source.cx.spec.chapter != "linalg");
    let case = |model: &Call| {
        let history =
            if model.writes() { History::ArgumentsOverwritten } else { History::Repeated };
        Case::alone(Call { history, ..model.clone() })
    };
    // A cache may go by the identity of an argument.
    let restored = source.some(9, |call| !call.writes() && call.size() > 1).into_iter();
    let restored =
        restored.map(|model| Call { history: History::ArgumentsRestored, ..model.clone() });
    let repeated = source.some(24, has_source).into_iter().chain(large).map(case);
    restored.map(Case::alone).chain(repeated).collect()
}

/// With `copy=True`, writes to the result and to the source are not seen in the other.
pub(super) fn true_copies(source: &Source) -> Vec<Case> {
    if !source.cx.spec.has_option("copy") || source.cx.spec.chapter == "extra" {
        return Vec::new();
    }
    let small = source.some(12, |call| call.arrays().len() == 1).into_iter();
    let large = source.large().iter().filter(|call| call.arrays().len() == 1).take(2);
    let cases = small.map(|call| (call, &Layout::ALL[..]));
    let cases = cases.chain(large.map(|call| (call, &Layout::ALL[..2])));
    let mut all = Vec::new();
    for (model, layouts) in cases {
        // A cast copies anyway, so the dtype stays.
        let dtype = model.arrays()[0].dtype();
        let model =
            model.map_named(|_, x| x.as_dtype().map_or_else(|| x.clone(), |_| dtype.into()));
        for &layout in layouts {
            let call = model.without("copy").kw("copy", true).map_array(0, |x| x.laid_out(layout));
            let mut add = |changed: Call| {
                all.push(Case { call: changed, control: Control::All(vec![call.clone()]) });
            };
            add(call.clone().in_form(Form::Overwriting));
            if source.cx.profile.shows_memory {
                add(Call { history: History::ArgumentsOverwritten, ..call.clone() });
            }
        }
    }
    all
}
