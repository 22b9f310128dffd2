//! From operands and expressions to the steps of a program.

use std::borrow::Cow;

use smallvec::SmallVec;

use super::graph::{Kind, Node, Operation};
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
    known: SmallVec<[(*const Node, Term); 4]>,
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
        Lowering { program, size: shape.iter().product(), known: SmallVec::new(), compute_now }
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

    pub(crate) fn node(&mut self, node: &Node) -> Result<Term> {
        let (address, kind) = (std::ptr::from_ref(node), node.kind());
        let (operation, operands) = match &*kind {
            Kind::Leaf(raw) => return Ok(self.program.input(Cow::Owned(Raw::clone(raw)))),
            _ if let Some(&(_, term)) = self.known.iter().find(|known| known.0 == address) => {
                return Ok(term);
            }
            Kind::Computed(operation, operands) => (*operation, operands),
        };
        let term = if self.is_repeated_often(node) {
            self.program.input(Cow::Owned((self.compute_now)(node)?))
        } else {
            let mut terms: SmallVec<[Term; MAX_OPERANDS]> = SmallVec::new();
            for operand in operands {
                terms.push(self.node(operand)?);
            }
            match operation {
                Operation::Cast => named("astype", || self.program.cast(terms[0], node.dtype))?,
                Operation::Apply { operator, common } => {
                    self.program.apply(operator, common, &terms)?
                }
                #[cfg(feature = "dynamic")]
                Operation::Stack { .. } => unreachable!("a stack is computed before it is used"),
            }
        };
        self.known.push((address, term));
        Ok(term)
    }

    fn is_repeated_often(&self, node: &Node) -> bool {
        self.size > 0 && node.shape.iter().product::<usize>() <= self.size / REPEATS_WORTH_STORING
    }
}
