//! A conformance suite for any implementation of the Array API standard.
//!
//! Implement [`Subject`] for a library, for all of its functions or a few, and hand it to a
//! [`Suite`]. The suite checks dtypes, shapes and values against references that share no code
//! with this crate's kernels, and labels each failure with its [`Basis`].
//!
//! ```
//! use xparray::conformance::{Call, Outcome, Subject, Suite};
//!
//! struct Lazy;
//!
//! impl Subject for Lazy {
//!     fn name(&self) -> String {
//!         "returns its argument".into()
//!     }
//!     fn call(&self, call: &Call) -> Outcome {
//!         Outcome::returned(call.args()[0].clone())
//!     }
//! }
//!
//! let report = Suite::new().only(["sum"]).run(&Lazy);
//! assert!(!report.passed());
//! ```

pub mod kit;
mod model;
mod references;
pub mod report;
mod runner;
mod subjects;
mod suite;

pub use model::{
    ApiVersion, Basis, Call, CheckResult, Failure, Form, Function, HostArray, Outcome, Profile,
    Report, Scalar, Slice, Status, Step, Subject, Value, functions,
};
pub use subjects::{native::Native, python};
#[cfg(feature = "command")]
pub(crate) use suite::is_for;
pub use suite::{Progress, Suite};
