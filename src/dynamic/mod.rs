//! Every function by name, with its signature, on values whose types are known only at run time.
//!
//! This one table serves the Python module, `xparray list` and the conformance suite. It needs the
//! feature `dynamic`.
//!
//! ```
//! use xparray::{array, dynamic};
//!
//! let x = array![[1.0, 2.0], [3.0, 6.0]].into_dyn();
//! let mean = dynamic::find("mean").unwrap();
//! assert_eq!(mean.signature(), "x, /, *, axis=None, keepdims=False");
//! assert_eq!(mean.call(&[(&x).into()], &[("axis", 0.into())])?, array![2.0, 4.0].into());
//! # Ok::<(), xparray::Error>(())
//! ```

mod bind;
mod deferral;
mod function;
mod parameter;
mod table;

pub use function::Function;
pub use table::{find, functions};

pub use crate::ops::signature::value::Value;

/// What a binding to another language needs. Not part of the API.
#[doc(hidden)]
pub mod binding {
    pub use super::bind::{MOST_PARAMETERS, Source};
    pub use super::parameter::{Parameter, Passing};
    pub use crate::ops::signature::kind::{Kind, Returns};
}
