//! The standard's elementwise functions.

pub(crate) mod arithmetic;
pub(crate) mod bitwise;
pub(crate) mod choice;
pub(crate) mod comparison;
pub(crate) mod exponential;
mod overloads;
pub(crate) mod parts;
pub(crate) mod trigonometric;

pub use arithmetic::*;
pub use bitwise::*;
pub use choice::{clip, where_};
pub use comparison::*;
pub use exponential::*;
pub use parts::*;
pub use trigonometric::*;

use crate::program::operator::Operator;

pub(crate) const CHAPTERS: &[&[&Operator]] = &[
    arithmetic::OPERATORS,
    bitwise::OPERATORS,
    &[&choice::CLIP],
    comparison::OPERATORS,
    exponential::OPERATORS,
    parts::OPERATORS,
    trigonometric::OPERATORS,
];

super::signature::gather_rows!(choice, parts);
