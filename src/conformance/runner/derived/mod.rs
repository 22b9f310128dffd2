//! The checks that every function gets without writing any.
//!
//! Each takes calls that the subject has passed, changes one thing about them, and leaves the answer
//! to the function's reference. So a failure is about that one thing.

mod batches;
mod devices;
mod histories;
mod integers;
mod layouts;
mod models;
mod sharing;

pub(super) use models::Models;

use super::context::Context;
use crate::DType;
use crate::conformance::model::Call;

pub(super) struct Case {
    pub call: Call,
    pub control: Control,
}

/// How to tell that a failure has a cause other than what its check is about.
pub(super) enum Control {
    /// The call fails on plain arrays too, and the function has a failure already.
    Plain,
    /// One of these does not pass.
    All(Vec<Call>),
}

impl Case {
    fn alone(call: Call) -> Case {
        Case { call, control: Control::All(Vec::new()) }
    }

    fn beside_plain(call: Call) -> Case {
        Case { call, control: Control::Plain }
    }
}

/// What cases are derived from.
struct Source<'a> {
    cx: &'a Context,
    models: &'a Models,
    /// Whether this is the dtype that gets the costly cases.
    is_lead: bool,
}

pub(super) struct Derivation {
    pub name: &'static str,
    derive: fn(&Source) -> Vec<Case>,
}

/// It comes last, since a library that fails it is left with spoilt caches.
pub(super) const INDEPENDENCE: &str = "independence";

pub(super) const CHECKS: [Derivation; 10] = [
    Derivation { name: "added-axes", derive: batches::added_axes },
    Derivation { name: "large-layouts", derive: layouts::large },
    Derivation { name: "scales", derive: batches::scales },
    Derivation { name: "big-integers", derive: integers::big },
    Derivation { name: "devices", derive: devices::each },
    Derivation { name: "same-array", derive: sharing::same_array },
    Derivation { name: "overlap", derive: sharing::overlap },
    Derivation { name: "stepped-overlap", derive: sharing::stepped_overlap },
    Derivation { name: "true-copies", derive: histories::true_copies },
    Derivation { name: INDEPENDENCE, derive: histories::independence },
];

impl Derivation {
    pub fn cases(&self, cx: &Context, models: &Models, is_lead: bool) -> Vec<Case> {
        let is_chosen = is_lead || cx.is_principal() || cx.dtype == DType::UInt64;
        if is_chosen { (self.derive)(&Source { cx, models, is_lead }) } else { Vec::new() }
    }
}

impl Source<'_> {
    /// Some of the small models that `suits` accepts: `most` for the lead dtype, and else a third.
    fn some(&self, most: usize, suits: impl Fn(&Call) -> bool) -> Vec<&Call> {
        self.models.small(if self.is_lead { most } else { most.div_ceil(3) }, suits)
    }

    fn large(&self) -> &[Call] {
        if self.is_lead { self.models.large() } else { &[] }
    }
}
