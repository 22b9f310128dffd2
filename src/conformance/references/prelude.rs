//! What a file of cases and references needs.

pub(crate) use ndarray::{ArrayD, Axis};
pub(crate) use proptest::prelude::{BoxedStrategy, Just, Strategy, any};

pub(crate) use super::shared::arguments::{common_dtype, integer, lengths, promoted, with_each};
pub(crate) use super::shared::array_cases::{ArrayCases, Calls, alone, needles};
pub(crate) use super::shared::arrays::{self, cast, flat, reshaped};
pub(crate) use super::shared::expectation::{
    Expectation, decided_if, define, exactly, our_error, require,
};
pub(crate) use super::shared::real_sum::RealSum;
pub(crate) use super::shared::reduction::Lane;
pub(crate) use super::shared::samples::{self, Sampler};
pub(crate) use super::shared::sizes::LARGE;
pub(crate) use super::shared::{axes, bounds, order, reduction, scan, sizes};
pub(crate) use crate::DType;
pub(crate) use crate::conformance::model::{
    Call, Form, HostArray, Kind, Layout, Scalar, Traits, Value, broadcast_shapes, landmarks,
};
pub(crate) use crate::conformance::runner::cases::{Cases, array_with};
pub(crate) use crate::conformance::runner::context::Context;
pub(crate) use crate::conformance::runner::definition::Definition;
pub(crate) use crate::conformance::runner::expect::{Expected, Target};
pub(crate) use crate::conformance::runner::fill::Fill;
pub(crate) use crate::conformance::runner::mismatch::Mismatch;
pub(crate) use crate::conformance::runner::strategies::{self, TAILS};

pub(crate) type C64 = num_complex::Complex<f64>;
