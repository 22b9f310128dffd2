//! The interface between the suite and a library under test.

use super::dtypes::Traits;
use super::{Call, HostArray, Value};
use crate::DType;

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

/// The choices that the standard leaves to a library. Start from the default and change fields.
///
/// ```
/// use xparray::{DType, conformance::Profile};
///
/// let mut profile = Profile::default();
/// profile.dtypes = vec![DType::Float64];
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Profile {
    /// The dtypes to check: by default the standard's thirteen. No call uses any other.
    pub dtypes: Vec<DType>,
    /// The default integer dtype: `int64` unless changed.
    pub default_int: DType,
    /// The default real floating dtype: `float64` unless changed.
    pub default_real: DType,
    /// The default complex dtype: `complex128` unless changed.
    pub default_complex: DType,
    /// The dtype of indices: `int64` unless changed.
    pub default_index: DType,
    /// Whether the library promises xparray's tight error bounds, and xparray's behaviour where
    /// the standard leaves it open. Off by default.
    pub strict: bool,
    /// Names for ways of running that must all pass, such as SIMD levels. Each call is made once
    /// for each.
    pub variants: Vec<String>,
    /// The Python module that snippets import as `xp`.
    pub module: String,
    /// The device being judged, if one was chosen. Calls that have no array to follow then get
    /// the keyword `device`.
    pub device: Option<String>,
    /// A Python expression for that device, if its name in quotes will not do.
    pub(crate) device_source: Option<String>,
    /// Whether a broadcast array is a read-only view. In Rust it is a value like any other.
    pub(crate) has_read_only_broadcasts: bool,
}

impl Default for Profile {
    fn default() -> Profile {
        Profile {
            dtypes: DType::ALL.iter().copied().filter(|dtype| dtype.is_standard()).collect(),
            default_int: DType::Int64,
            default_real: DType::Float64,
            default_complex: DType::Complex128,
            default_index: DType::Int64,
            strict: false,
            variants: Vec::new(),
            module: "xparray".into(),
            device: None,
            device_source: None,
            has_read_only_broadcasts: false,
        }
    }
}
