//! Expressions that have not been computed yet.

use std::sync::atomic::AtomicBool;
use std::sync::{Arc, PoisonError, RwLock, RwLockReadGuard};

use smallvec::{SmallVec, smallvec};

use super::kernel::MAX_OPERANDS;
use super::operator::{Operator, Signature};
use crate::dtype::DType;
use crate::error::Result;
use crate::storage::{Device, Dims, Raw, ReadLate, Strides, layout};

/// A larger expression is computed at once, which bounds recursion and buffers.
const MOST_NODES: usize = 256;

/// An expression, or the first error met while building it.
#[derive(Clone)]
pub struct Lazy(pub(crate) Result<Arc<Node>>);

impl Lazy {
    pub(crate) fn node(&self) -> Result<&Arc<Node>> {
        self.0.as_ref().map_err(Clone::clone)
    }

    pub(crate) fn describe(&self) -> Result<(DType, &[usize])> {
        self.node().map(|node| (node.dtype, &node.shape[..]))
    }
}

pub(crate) struct Node {
    pub dtype: DType,
    pub shape: Dims,
    pub device: Device,
    /// Those that running each operation at once would give its values, unless they are row-major.
    /// A reduction's order follows them, and so its bits.
    strides: Option<Strides>,
    /// No fewer than there are from this node down.
    nodes: usize,
    /// Changes only in deferred arrays, and never so that the values do.
    kind: RwLock<Kind>,
    #[cfg_attr(not(feature = "dynamic"), expect(dead_code))]
    pub marks: Marks,
}

/// What deferred arrays note about a node.
#[derive(Default)]
#[cfg_attr(not(feature = "dynamic"), expect(dead_code))]
pub(crate) struct Marks {
    /// Whether one stands for it.
    pub is_held: AtomicBool,
    /// Whether it may read a large buffer that only graphs keep alive.
    pub may_keep_abandoned: AtomicBool,
}

pub(crate) type Operands = SmallVec<[Arc<Node>; MAX_OPERANDS]>;

pub(crate) enum Kind {
    Leaf(ReadLate),
    Computed(Operation, Operands),
}

#[derive(Clone, Copy)]
pub(crate) enum Operation {
    Cast,
    Apply {
        operator: &'static Operator,
        common: DType,
    },
    /// The operands along a new axis. It is a pass of its own, and never part of a longer program.
    #[cfg(feature = "dynamic")]
    Stack {
        axis: usize,
    },
}

impl Node {
    pub(crate) fn leaf(raw: Raw) -> Node {
        let (dtype, shape, device) = (raw.dtype(), Dims::from_slice(raw.shape()), raw.device());
        let strides = (!raw.is_contiguous()).then(|| Strides::from_slice(raw.strides()));
        let kind = Kind::Leaf(ReadLate::new(raw)).into();
        Node { dtype, shape, device, strides, nodes: 1, kind, marks: Marks::default() }
    }

    pub(crate) fn cast(operand: Arc<Node>, dtype: DType) -> Node {
        let (shape, device) = (operand.shape.clone(), operand.device);
        Node::computed(Operation::Cast, smallvec![operand], dtype, shape, device)
    }

    pub(crate) fn apply(
        operator: &'static Operator,
        Signature { common, result, shape, device }: Signature,
        operands: Operands,
    ) -> Node {
        Node::computed(Operation::Apply { operator, common }, operands, result, shape, device)
    }

    pub(crate) fn computed(
        operation: Operation,
        operands: Operands,
        dtype: DType,
        shape: Dims,
        device: Device,
    ) -> Node {
        let follows_operands = matches!(operation, Operation::Cast | Operation::Apply { .. })
            && operands.iter().any(|operand| operand.strides.is_some());
        let strides = follows_operands.then(|| {
            let each = operands.iter().map(|x| {
                let own = x.strides.clone().unwrap_or_else(|| layout::row_major_strides(&x.shape));
                layout::broadcast_strides(&x.shape, &own, shape.len())
            });
            layout::dense_strides(&shape, layout::common_order(&shape, each).into_iter())
        });
        let strides = strides.filter(|strides| !layout::is_row_major(&shape, strides));
        let mut nodes = 1 + operands.iter().map(|operand| operand.nodes).sum::<usize>();
        if nodes > MOST_NODES {
            nodes = 1 + Survey::of(&operands).parts.len();
        }
        let kind = Kind::Computed(operation, operands).into();
        Node { dtype, shape, device, strides, nodes, kind, marks: Marks::default() }
    }

    pub(crate) fn is_too_large(&self) -> bool {
        self.nodes > MOST_NODES
    }

    pub(crate) fn kind(&self) -> RwLockReadGuard<'_, Kind> {
        self.kind.read().unwrap_or_else(PoisonError::into_inner)
    }

    /// The values, if they need no computing.
    pub(crate) fn stored(&self) -> Option<Raw> {
        if let Kind::Leaf(raw) = &*self.kind() { Some(Raw::clone(raw)) } else { None }
    }

    /// The axes of its values, from the outermost in memory.
    pub(crate) fn order(&self) -> Dims {
        match &self.strides {
            Some(strides) => layout::memory_order(&self.shape, strides),
            None => (0..self.shape.len()).collect(),
        }
    }

    pub(crate) fn any_leaf(self: &Arc<Node>, mut test: impl FnMut(&Raw) -> bool) -> bool {
        let parts = Survey::of([self]).parts;
        parts.iter().any(|part| matches!(&*part.node.kind(), Kind::Leaf(raw) if test(raw)))
    }
}

#[cfg(feature = "dynamic")]
impl Node {
    /// `kind` must give the same values.
    pub(crate) fn replace(&self, kind: Kind) {
        *self.kind.write().unwrap_or_else(PoisonError::into_inner) = kind;
    }

    /// Another node like this one, which gets its values as `kind` says.
    pub(crate) fn with(&self, kind: Kind) -> Node {
        let Node { dtype, device, nodes, .. } = *self;
        let (shape, strides) = (self.shape.clone(), self.strides.clone());
        Node { dtype, shape, device, strides, nodes, kind: kind.into(), marks: Marks::default() }
    }
}

/// The distinct nodes from some roots down, each after its operands.
pub(crate) struct Survey {
    pub parts: SmallVec<[Part; 16]>,
}

pub(crate) struct Part {
    pub node: Arc<Node>,
    /// How often it is an operand of the other parts.
    pub uses: usize,
}

impl Survey {
    #[inline]
    pub(crate) fn of<'a>(roots: impl IntoIterator<Item = &'a Arc<Node>>) -> Survey {
        let mut survey = Survey { parts: SmallVec::new() };
        roots.into_iter().for_each(|root| _ = survey.visit(root));
        survey
    }

    pub(crate) fn place_of(&self, node: &Arc<Node>) -> Option<usize> {
        // A part has at least the survey's reference and the caller's.
        let mut parts = self.parts.iter();
        (Arc::strong_count(node) > 1).then(|| parts.position(|x| Arc::ptr_eq(&x.node, node)))?
    }

    fn visit(&mut self, node: &Arc<Node>) -> usize {
        if let Some(place) = self.place_of(node) {
            return place;
        }
        if let Kind::Computed(_, operands) = &*node.kind() {
            for operand in operands {
                let place = self.visit(operand);
                self.parts[place].uses += 1;
            }
        }
        self.parts.push(Part { node: node.clone(), uses: 0 });
        self.parts.len() - 1
    }
}
