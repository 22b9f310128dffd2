//! Turning calls on operands into programs, and having a back end run them.

mod call;
mod expression;
mod target;

pub(crate) use call::{apply, extreme};
#[cfg(feature = "linalg")]
pub(crate) use expression::evaluate_stacked;
pub(crate) use target::Target;
