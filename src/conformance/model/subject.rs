//! The interface between the suite and a library under test.

use super::{Call, HostArray, Profile, Value};

/// An array library that the suite can judge. `examples/judge_ndarray.rs` has a whole one.
///
/// Different functions are checked on different threads at once. A panic counts as a crash.
pub trait Subject: Sync {
    /// The name that reports give the library.
    fn name(&self) -> String;

    /// Evaluates one call.
    fn call(&self, call: &Call) -> Outcome;

    /// Whether to check `function` at all. A library that claims only some says no to the rest,
    /// which are then reported as skipped.
    fn claims(&self, function: &str) -> bool {
        let _ = function;
        true
    }

    /// The library's dtypes, defaults and promises.
    fn profile(&self) -> Profile {
        Profile::default()
    }

    /// Says that the checks of `function` are over. If `is_spoilt`, one of them wrote to a result
    /// that the library keeps, which could fail the next function too.
    fn finish(&self, function: &str, is_spoilt: bool) {
        let _ = (function, is_spoilt);
    }
}

/// What became of a [`Call`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Outcome {
    /// The call returned.
    Returned {
        /// The result.
        value: Value,
        /// What each of [`Call::arrays`] holds afterwards, so that a changed argument is noticed.
        /// Empty if the subject does not read them back.
        inputs: Vec<HostArray>,
    },
    /// The library reported an error, with this message.
    Refused(String),
    /// The call returned something that no [`Value`] describes, such as an array of an unknown
    /// dtype. This is a failure.
    Malformed(String),
    /// The subject makes no claim about this call, for this reason. This is not a failure.
    Skipped(String),
    /// The library lacks the function. This is reported as one failure.
    MissingFunction,
    /// The function lacks this keyword. This is reported as one failure, and calls without the
    /// keyword go on.
    MissingKeyword(String),
    /// The library crashed, as described.
    Crashed(String),
    /// The library did not answer in time.
    TimedOut,
}

impl Outcome {
    /// A result, with no arguments read back.
    ///
    /// ```
    /// use xparray::conformance::Outcome;
    /// assert!(matches!(Outcome::returned(true), Outcome::Returned { .. }));
    /// ```
    pub fn returned(value: impl Into<Value>) -> Outcome {
        Outcome::Returned { value: value.into(), inputs: Vec::new() }
    }
}
