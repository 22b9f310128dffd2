//! What the other layers speak of: calls, values, subjects, results, and the standard as data.

mod call;
pub(crate) mod dtypes;
mod host;
mod landmarks;
mod layout;
mod pattern;
mod pool;
mod profile;
mod recipe;
mod results;
mod scalar;
pub(crate) mod snippet;
pub(crate) mod spec;
mod subject;
mod value;
mod version;

pub use call::{Call, Form};
pub(crate) use call::{History, Placement};
pub(crate) use dtypes::{Kind, Traits, power_of_two};
pub use host::HostArray;
pub(crate) use host::abbreviated;
pub(crate) use landmarks::landmarks;
pub(crate) use layout::Layout;
pub(crate) use pattern::{CYCLE, Pattern};
pub(crate) use pool::{POOL, SMALL};
pub use profile::Profile;
pub use recipe::Step;
pub(crate) use recipe::broadcast_shapes;
pub use results::{Basis, CheckResult, Failure, Report, Status};
pub(crate) use results::{Worst, worse};
pub use scalar::Scalar;
pub use spec::{Function, functions};
pub use subject::{Outcome, Subject};
pub use value::{Slice, Value};
pub use version::ApiVersion;
