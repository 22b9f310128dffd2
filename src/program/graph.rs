//! Expressions that have not been computed yet.

use std::sync::Arc;

use smallvec::SmallVec;

use super::kernel::MAX_OPERANDS;
use super::operator::{Operator, Signature};
use crate::dtype::DType;
use crate::error::Result;
use crate::storage::{Device, Dims, Raw};

/// An expression, or the first error met while building it.
#[derive(Clone)]
pub struct Lazy(pub(crate) Result<Arc<Node>>);

impl Lazy {
    pub(crate) fn node(&self) -> Result<&Node> {
        self.0.as_deref().map_err(Clone::clone)
    }

    pub(crate) fn describe(&self) -> Result<(DType, &[usize])> {
        self.node().map(|node| (node.dtype, &node.shape[..]))
    }
}

pub(crate) struct Node {
    pub dtype: DType,
    pub shape: Dims,
    pub device: Device,
    /// The size of the tree under this node.
    pub nodes: usize,
    pub kind: Kind,
}

pub(crate) type Operands = SmallVec<[Arc<Node>; MAX_OPERANDS]>;

pub(crate) enum Kind {
    Leaf(Raw),
    Cast(Arc<Node>),
    Apply { operator: &'static Operator, common: DType, operands: Operands },
}

impl Node {
    pub(crate) fn leaf(raw: Raw) -> Node {
        assert!(!raw.is_borrowed(), "an expression outlives the call that builds it");
        let (dtype, shape, device) = (raw.dtype(), Dims::from_slice(raw.shape()), raw.device());
        Node { dtype, shape, device, nodes: 1, kind: Kind::Leaf(raw) }
    }

    pub(crate) fn cast(operand: Arc<Node>, dtype: DType) -> Node {
        let (shape, device, nodes) = (operand.shape.clone(), operand.device, operand.nodes + 1);
        Node { dtype, shape, device, nodes, kind: Kind::Cast(operand) }
    }

    pub(crate) fn apply(
        operator: &'static Operator,
        Signature { common, result: dtype, shape, device }: Signature,
        operands: Operands,
    ) -> Node {
        let nodes = 1 + operands.iter().map(|operand| operand.nodes).sum::<usize>();
        Node { dtype, shape, device, nodes, kind: Kind::Apply { operator, common, operands } }
    }
}
