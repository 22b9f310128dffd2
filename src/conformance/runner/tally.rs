//! What the cases of one check have come to so far.

use super::judge::{Fault, Judgement};
use crate::conformance::model::{Basis, Call, Worst, worse};

#[derive(Default)]
pub(super) struct Tally {
    pub cases: usize,
    pub worst: Worst,
    pub skipped: Option<String>,
    pub fault: Option<(Call, Box<Fault>)>,
}

impl Tally {
    /// Counts a case, and hands back its fault.
    pub fn count(&mut self, judgement: Option<Judgement>) -> Option<Box<Fault>> {
        let (error, fault) = match judgement? {
            Judgement::Pass { worst, .. } => (worst, None),
            Judgement::Fail(fault) => (fault.mismatch.ulps, Some(fault)),
            Judgement::Skip(reason) => {
                self.skipped.get_or_insert(reason);
                return None;
            }
        };
        self.cases += 1;
        self.worst = worse(self.worst, error);
        fault
    }

    /// Counts a case, and keeps its fault if that is the first or the first to break the standard.
    pub fn add(&mut self, call: Call, judgement: Option<Judgement>) {
        if let Some(fault) = self.count(judgement)
            && (self.fault.is_none() || fault.mismatch.basis == Basis::Standard)
        {
            self.fault = Some((call, fault));
        }
    }

    /// A miss of accuracy does not end a check, since it may be only advisory.
    pub fn is_settled(&self) -> bool {
        self.fault.as_ref().is_some_and(|(_, fault)| fault.mismatch.basis == Basis::Standard)
    }
}
