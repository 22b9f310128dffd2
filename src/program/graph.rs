//! Expressions that have not been computed yet, and their translation to programs.

use std::borrow::Cow;
use std::sync::Arc;

use smallvec::SmallVec;

use crate::array::eval::call::{Arg, Signature};
use crate::dtype::DType;
use crate::error::{Result, named};
use crate::program::kernel::MAX_OPERANDS;
use crate::program::operator::Operator;
use crate::program::steps::{Program, Value};
use crate::storage::{Dims, Raw};

/// A larger expression is computed at once and becomes a leaf, which bounds recursion and buffers.
const MOST_NODES: usize = 256;
/// A part that broadcasting would repeat this often is computed once, beforehand.
const REPEATS_WORTH_STORING: usize = 8;

/// An expression, or the first error met while building it.
#[derive(Clone)]
pub struct Lazy(Result<Arc<Node>>);

struct Node {
    dtype: DType,
    shape: Dims,
    /// The size of the tree under this node.
    nodes: usize,
    kind: Kind,
}

enum Kind {
    Leaf(Raw),
    Cast(Arc<Node>),
    Apply {
        operator: &'static Operator,
        common: DType,
        operands: SmallVec<[Arc<Node>; MAX_OPERANDS]>,
    },
}

impl Lazy {
    pub(crate) fn leaf(raw: Raw) -> Lazy {
        Lazy(Node::leaf(raw))
    }

    pub(crate) fn apply(operator: &'static Operator, args: &[Arg<'_>]) -> Lazy {
        Lazy(
            args.iter()
                .try_for_each(|arg| arg.describe().map(drop))
                .and_then(|()| named(operator.name(), || Node::apply(operator, args))),
        )
    }

    pub(crate) fn cast(&self, dtype: DType) -> Lazy {
        Lazy(self.0.clone().and_then(|node| {
            Node { dtype, shape: node.shape.clone(), nodes: node.nodes + 1, kind: Kind::Cast(node) }
                .bounded()
        }))
    }

    fn node(&self) -> Result<&Node> {
        self.0.as_deref().map_err(Clone::clone)
    }

    pub(crate) fn describe(&self) -> Result<(DType, &[usize])> {
        self.node().map(|node| (node.dtype, &node.shape[..]))
    }

    pub(crate) fn evaluate(&self) -> Result<Raw> {
        self.node()?.evaluate()
    }

    pub(crate) fn compile(&self) -> Result<Program<'_>> {
        self.node()?.compile()
    }

    /// Adds the expression to a program whose result has `shape`.
    pub(crate) fn compile_into<'a>(
        &'a self,
        program: &mut Program<'a>,
        shape: &[usize],
    ) -> Result<Value> {
        Compiler { program, size: shape.iter().product(), known: Vec::new() }.value(self.node()?)
    }
}

impl Node {
    fn leaf(raw: Raw) -> Result<Arc<Node>> {
        let (dtype, shape) = (raw.dtype(), Dims::from_slice(raw.shape()));
        Ok(Arc::new(Node { dtype, shape, nodes: 1, kind: Kind::Leaf(raw.into_owned()?) }))
    }

    fn apply(operator: &'static Operator, args: &[Arg<'_>]) -> Result<Arc<Node>> {
        let signature = Signature::of(operator, args)?;
        let mut operands: SmallVec<[Arc<Node>; MAX_OPERANDS]> = SmallVec::new();
        for (place, arg) in args.iter().enumerate() {
            // Values that must be checked before anything is written have to exist first.
            let is_checked = place + 1 == args.len() && signature.is_guarded(operator);
            operands.push(match arg {
                Arg::Lazy(lazy) if !is_checked => lazy.0.clone()?,
                _ => {
                    let raw = arg.to_raw(signature.common)?;
                    if is_checked {
                        signature.check_guard(operator, &raw)?;
                    }
                    Node::leaf(raw.into_owned())?
                }
            });
        }
        let nodes = 1 + operands.iter().map(|operand| operand.nodes).sum::<usize>();
        let Signature { common, result: dtype, shape } = signature;
        Node { dtype, shape, nodes, kind: Kind::Apply { operator, common, operands } }.bounded()
    }

    fn bounded(self) -> Result<Arc<Node>> {
        if self.nodes > MOST_NODES { Node::leaf(self.evaluate()?) } else { Ok(Arc::new(self)) }
    }

    fn evaluate(&self) -> Result<Raw> {
        match &self.kind {
            Kind::Leaf(raw) => Ok(raw.clone()),
            _ => self.compile()?.evaluate(&self.shape),
        }
    }

    fn compile(&self) -> Result<Program<'_>> {
        let mut program = Program::default();
        Compiler { program: &mut program, size: self.shape.iter().product(), known: Vec::new() }
            .value(self)?;
        Ok(program)
    }
}

struct Compiler<'p, 'a> {
    program: &'p mut Program<'a>,
    size: usize,
    /// Parts that are used twice are computed once.
    known: Vec<(*const Node, Value)>,
}

impl<'a> Compiler<'_, 'a> {
    fn value(&mut self, node: &'a Node) -> Result<Value> {
        if let Some(&(_, value)) = self.known.iter().find(|(known, _)| std::ptr::eq(*known, node)) {
            return Ok(value);
        }
        let value = match &node.kind {
            Kind::Leaf(raw) => self.program.input(Cow::Borrowed(raw)),
            _ if self.size > 0
                && node.shape.iter().product::<usize>() <= self.size / REPEATS_WORTH_STORING =>
            {
                self.program.input(Cow::Owned(node.evaluate()?))
            }
            Kind::Cast(operand) => {
                let operand = self.value(operand)?;
                named("astype", || self.program.cast(operand, node.dtype))?
            }
            Kind::Apply { operator, common, operands } => {
                let values = operands.iter().map(|operand| self.value(operand));
                let values = values.collect::<Result<SmallVec<[Value; MAX_OPERANDS]>>>()?;
                self.program.apply(operator, *common, &values)?
            }
        };
        self.known.push((node, value));
        Ok(value)
    }
}
