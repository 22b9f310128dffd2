//! Computing expressions, and the operands that may be one.

use std::borrow::Cow;

use crate::backend;
use crate::dtype::DType;
use crate::error::Result;
use crate::program::Program;
use crate::program::graph::{Lazy, Node};
use crate::program::lowering::Lowering;
use crate::program::operand::Arg;
use crate::storage::{Device, Raw};

pub(crate) fn evaluate(node: &Node) -> Result<Raw> {
    if let Some(raw) = node.stored() {
        return Ok(raw);
    }
    let mut program = Program::new(node.device);
    let output = Lowering::new(&mut program, &node.shape, evaluate).node(node)?;
    program.outputs.push(output);
    program.order = Some(node.order());
    backend::evaluate(&program, &node.shape)
}

/// Operands of one dtype, broadcast to `shape`, along a new first axis. One pass computes them all.
#[cfg(feature = "linalg")]
pub(crate) fn evaluate_stacked(parts: &[Arg<'_>], dtype: DType, shape: &[usize]) -> Result<Raw> {
    let mut program = Program::new(parts.iter().find_map(Arg::device).unwrap_or_default());
    let mut lowering = Lowering::new(&mut program, shape, evaluate);
    let outputs = parts.iter().map(|part| lowering.operand(part, dtype)).collect::<Result<_>>()?;
    program.outputs = outputs;
    backend::evaluate_stacked(&program, shape)
}

impl Lazy {
    pub(crate) fn evaluate(&self) -> Result<Raw> {
        evaluate(self.node()?)
    }
}

impl Arg<'_> {
    /// The operand as an array; a scalar takes its default dtype.
    pub(crate) fn into_raw(self) -> Result<Raw> {
        match self {
            Arg::Borrowed(raw) => Ok(raw.clone()),
            Arg::Owned(raw) => Ok(raw),
            Arg::Scalar(scalar) => Raw::from_scalar(scalar, scalar.default_dtype()),
            Arg::Lazy(lazy) => lazy.evaluate(),
        }
    }

    /// The operand as an array; a scalar takes `dtype`.
    pub(crate) fn to_raw(&self, dtype: DType) -> Result<Cow<'_, Raw>> {
        Ok(match self {
            Arg::Borrowed(raw) => Cow::Borrowed(raw),
            Arg::Owned(raw) => Cow::Borrowed(raw),
            Arg::Scalar(scalar) => Cow::Owned(Raw::from_scalar(*scalar, dtype)?),
            Arg::Lazy(lazy) => Cow::Owned(lazy.evaluate()?),
        })
    }

    /// The operand as an array of `dtype`; a scalar is put on `device`.
    pub(crate) fn cast_on(&self, dtype: DType, device: Device) -> Result<Raw> {
        backend::transfer(self.to_raw(dtype)?.cast(dtype)?, device)
    }

    /// The program that computes the operand; a scalar takes `dtype`.
    pub(crate) fn program(&self, dtype: DType) -> Result<Program<'_>> {
        let mut program = Program::new(self.device().unwrap_or_default());
        let shape = self.describe()?.map_or(&[][..], |(_, shape)| shape);
        let output = Lowering::new(&mut program, shape, evaluate).operand(self, dtype)?;
        program.outputs.push(output);
        if let Arg::Lazy(lazy) = self
            && !program.steps.is_empty()
        {
            program.order = Some(lazy.node()?.order());
        }
        Ok(program)
    }
}
