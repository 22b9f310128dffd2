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

mod algebra;
mod call;
mod chapters;
mod compare;
mod definition;
mod dtypes;
mod elementwise;
mod expect;
mod fill;
mod host;
pub mod kit;
mod layout;
pub mod report;
mod results;
mod scalar;
mod shrink;
mod snippet;
mod spec;
mod strategies;
mod subject;
mod subjects;
mod suite;
mod trial;
mod value;

pub use call::{Call, Form};
pub use host::HostArray;
pub use layout::Step;
pub use results::{Basis, CheckResult, Failure, Report, Status};
pub use scalar::Scalar;
pub use subject::{Outcome, Profile, Subject};
pub use subjects::{native::Native, python};
pub use suite::{Function, Progress, Suite, functions};
pub use value::{Slice, Value};

/// What a file of cases and references needs.
mod prelude {
    pub(crate) use ndarray::ArrayD;
    pub(crate) use proptest::prelude::{BoxedStrategy, Just, Strategy, any};

    pub(crate) use super::compare::Mismatch;
    pub(crate) use super::definition::{Cases, Context, Definition};
    pub(crate) use super::dtypes::{Kind, Traits};
    pub(crate) use super::expect::{Expected, Target};
    pub(crate) use super::fill::{Fill, LARGE, TAILS};
    pub(crate) use super::layout::Layout;
    pub(crate) use super::{Call, Form, HostArray, Scalar, Value};
    pub(crate) use crate::DType;

    pub(crate) mod draw {
        pub(crate) use crate::conformance::strategies::*;
    }

    pub(crate) type C64 = num_complex::Complex<f64>;
}
