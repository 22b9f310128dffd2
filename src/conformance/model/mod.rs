//! What the other layers speak of: calls, values, subjects, results, and the standard as data.

mod call;
pub(crate) mod dtypes;
pub(crate) mod host;
pub(crate) mod landmarks;
pub(crate) mod layout;
pub(crate) mod pattern;
pub(crate) mod pool;
pub(crate) mod recipe;
mod results;
mod scalar;
pub(crate) mod snippet;
pub(crate) mod spec;
mod subject;
mod value;

pub use call::{Call, Form};
pub use host::HostArray;
pub use recipe::Step;
pub use results::{Basis, CheckResult, Failure, Report, Status};
pub(crate) use results::{Worst, worse};
pub use scalar::Scalar;
pub use spec::{Function, functions};
pub use subject::{Outcome, Profile, Subject};
pub use value::{Slice, Value};
