//! From operands and expressions to the steps of a program.

use std::borrow::Cow;

use smallvec::SmallVec;

use super::graph::{Kind, Node};
use super::kernel::MAX_OPERANDS;
use super::operand::Arg;
use super::{Program, Term};
use crate::dtype::DType;
use crate::error::{Result, named};
use crate::storage::Raw;

/// A part that broadcasting would repeat this often is computed once, beforehand.
const REPEATS_WORTH_STORING: usize = 8;

/// Adds expressions to a program. A part that they share is computed once.
pub(crate) struct Lowering<'p, 'a> {
    program: &'p mut Program<'a>,
    /// The elements of each output.
    size: usize,
    known: Vec<(*const Node, Term)>,
    compute_now: fn(&Node) -> Result<Raw>,
}

impl<'p, 'a> Lowering<'p, 'a> {
    /// For a program whose outputs have `shape`.
    #[inline]
    pub(crate) fn new(
        program: &'p mut Program<'a>,
        shape: &[usize],
        compute_now: fn(&Node) -> Result<Raw>,
    ) -> Self {
        Lowering { program, size: shape.iter().product(), known: Vec::new(), compute_now }
    }

    /// A scalar takes `dtype`.
    pub(crate) fn operand(&mut self, arg: &'a Arg<'_>, dtype: DType) -> Result<Term> {
        Ok(match arg {
            Arg::Borrowed(raw) => self.program.input(Cow::Borrowed(raw)),
            Arg::Owned(raw) => self.program.input(Cow::Borrowed(raw)),
            Arg::Scalar(x) => self.program.input(Cow::Owned(Raw::from_scalar(*x, dtype)?)),
            Arg::Lazy(lazy) => self.node(lazy.node()?)?,
        })
    }

    pub(crate) fn node(&mut self, node: &'a Node) -> Result<Term> {
        if let Some(&(_, term)) = self.known.iter().find(|(known, _)| std::ptr::eq(*known, node)) {
            return Ok(term);
        }
        let term = match &node.kind {
            Kind::Leaf(raw) => self.program.input(Cow::Borrowed(raw)),
            _ if self.is_repeated_often(node) => {
                self.program.input(Cow::Owned((self.compute_now)(node)?))
            }
            Kind::Cast(operand) => {
                let operand = self.node(operand)?;
                named("astype", || self.program.cast(operand, node.dtype))?
            }
            Kind::Apply { operator, common, operands } => {
                let terms = operands.iter().map(|operand| self.node(operand));
                let terms = terms.collect::<Result<SmallVec<[Term; MAX_OPERANDS]>>>()?;
                self.program.apply(operator, *common, &terms)?
            }
        };
        self.known.push((node, term));
        Ok(term)
    }

    fn is_repeated_often(&self, node: &Node) -> bool {
        self.size > 0 && node.shape.iter().product::<usize>() <= self.size / REPEATS_WORTH_STORING
    }
}
