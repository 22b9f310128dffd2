//! Turning calls on operands into programs, and having a back end run them.

mod call;
mod expression;
mod target;

#[cfg(feature = "dynamic")]
pub(crate) use call::node;
pub(crate) use call::{apply, extreme};
#[cfg(feature = "dynamic")]
pub(crate) use expression::evaluate;
#[cfg(feature = "linalg")]
pub(crate) use expression::evaluate_stacked;
pub(crate) use target::Target;
