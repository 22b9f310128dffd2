//! Cuts down the failing input of a check, whatever strategy drew it, and writes it briefly.

use std::fmt;

use super::arrays::{Arrays, Flat};
use crate::conformance::model::{Call, Layout};
use crate::conformance::runner::shrink::{self, Elements};

/// What is wrong with one case.
pub(super) enum Complaint {
    Mismatch(String),
    /// An error or a panic.
    Breakdown(String),
}

impl Complaint {
    /// A part of an input may be invalid, so a breakdown must be the same but for its numbers.
    fn is_like(&self, other: &Complaint) -> bool {
        let words = |text: &str| text.replace(|c: char| !c.is_alphabetic(), "");
        match (self, other) {
            (Complaint::Mismatch(_), Complaint::Mismatch(_)) => true,
            (Complaint::Breakdown(a), Complaint::Breakdown(b)) => words(a) == words(b),
            _ => false,
        }
    }
}

impl fmt::Display for Complaint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (Complaint::Mismatch(text) | Complaint::Breakdown(text)) = self;
        f.write_str(text)
    }
}

/// The least part of the input found that fails likewise. No element changes, so ranges and orders
/// that the strategy promised still hold.
pub(super) fn least_part<I: Arrays>(
    input: Flat,
    complaint: Complaint,
    attempts: usize,
    test: impl Fn(&I) -> Option<Complaint>,
) -> (Flat, Complaint) {
    let whole = input.arrays.iter().cloned().fold(Call::new("function"), Call::arg);
    let flat = |call: &Call| Flat {
        arrays: call.arrays().into_iter().cloned().collect(),
        ..input.clone()
    };
    let fails = |call: &Call| {
        test(&flat(call).build().ok()?).filter(|new| new.is_like(&complaint)).map(Some)
    };
    let (part, last) = shrink::minimise(whole, None, attempts, Elements::MustStay, fails);
    (flat(&part), last.unwrap_or(complaint))
}

/// A line for each array, with the middle of a long one left out.
impl fmt::Display for Flat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for x in &self.arrays {
            write!(f, "\n    {x}")?;
            if x.layout != Layout::Contiguous {
                write!(f, " in the layout {:?}", x.layout)?;
            }
        }
        if !self.lengths.is_empty() {
            write!(f, "\n    with these lengths of each Vec and Option: {:?}", self.lengths)?;
        }
        Ok(())
    }
}
