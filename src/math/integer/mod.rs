//! Integer functions that take more than one instruction, on slices.

mod division;
mod power;

pub(crate) use division::{quotients, remainders};
pub(crate) use power::powers;
