//! Evaluation.

pub(crate) mod call;
