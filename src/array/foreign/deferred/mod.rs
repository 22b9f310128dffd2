//! Arrays whose values are computed when something needs them, as the Python module's are.
//!
//! A binding calls everything here under one lock, such as Python's, but for [`Pass::run`] and the
//! use of a [`Graph::snapshot`]. Before it writes or exposes memory, it computes each [`reader`].

mod pass;
mod pending;

use std::fmt;
use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

pub use pass::Pass;
pub use pending::{Abandoned, excess, reader};

use crate::array::{Array, DynArray, eval};
use crate::dtype::DType;
use crate::error::Result;
use crate::program::graph::{Kind, Lazy, Node, Operands, Operation, Survey};
use crate::program::operand::Arg;
use crate::program::operator::Operator;
use crate::program::steps::require_castable;
use crate::storage::{Device, Dims, ReadLate, layout, memory};

/// From this size, a result that could never be stored is refused at its own line.
const PROBED_BYTES: usize = 64 << 20;
/// More outputs than this would crowd each other out of the cache.
const MOST_STACKED: usize = 16;

/// How the values of a deferred array come about.
#[derive(Clone)]
pub struct Graph(Arc<Node>);

impl Graph {
    #[inline]
    pub fn dtype(&self) -> DType {
        self.0.dtype
    }

    #[inline]
    pub fn shape(&self) -> &[usize] {
        &self.0.shape
    }

    #[inline]
    pub fn device(&self) -> Device {
        self.0.device
    }

    /// The values, if a pass has been planned that stores them.
    pub fn stored(&self) -> Option<DynArray> {
        self.0.stored().and_then(|raw| Array::adopt(raw).ok())
    }

    /// Whether a write to `target` might change its values.
    pub fn may_read(&self, target: &DynArray) -> bool {
        target.raw().late_readers() > 0 && self.0.any_leaf(|leaf| leaf.may_overlap(target.raw()))
    }

    /// The addresses that computing it reads.
    pub fn spans(&self) -> Vec<Range<usize>> {
        let parts = Survey::of([&self.0]).parts;
        Vec::from_iter(parts.iter().filter_map(|part| Some(part.node.stored()?.span())))
    }

    /// A copy that no pass changes, for use as an operand once [`Pass::beneath`] has no more to do.
    pub fn snapshot(&self) -> Graph {
        let (survey, mut copies) = (Survey::of([&self.0]), Vec::<Arc<Node>>::new());
        for part in &survey.parts {
            let copy = |x: &Arc<Node>| copies[survey.place_of(x).expect("it is a part")].clone();
            let kind = match &*part.node.kind() {
                Kind::Leaf(raw) => Kind::Leaf(ReadLate::new((**raw).clone())),
                Kind::Computed(operation, operands) => {
                    Kind::Computed(*operation, operands.iter().map(copy).collect())
                }
            };
            copies.push(part.node.with(kind).into());
        }
        Graph(copies.pop().expect("the root comes last"))
    }

    pub(crate) fn to_arg(&self) -> Arg<'static> {
        Arg::Lazy(Lazy(Ok(self.0.clone())))
    }
}

impl PartialEq for Graph {
    fn eq(&self, other: &Graph) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl fmt::Debug for Graph {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Graph({}, {:?})", self.dtype(), self.shape())
    }
}

/// A result that the user holds. Any pass that computes its values stores them.
pub struct Deferred {
    dtype: DType,
    shape: Dims,
    device: Device,
    graph: Mutex<Option<Graph>>,
    is_due: bool,
    was_streamed: AtomicBool,
}

impl Deferred {
    /// `None` for a call that can fail on its values.
    pub(crate) fn apply(operator: &'static Operator, args: &mut [Arg<'_>]) -> Result<Option<Self>> {
        if let Some((dtype, _)) = args[args.len() - 1].describe()?
            && operator.checks_exponent(dtype)
        {
            return Ok(None);
        }
        Deferred::new(eval::node(operator, args)?).map(Some)
    }

    /// `None` if the dtype stays.
    pub(crate) fn cast(x: Arg<'_>, dtype: DType) -> Result<Option<Self>> {
        let Some(x) = node_of(x).filter(|x| x.dtype != dtype) else { return Ok(None) };
        require_castable(x.dtype, dtype)?;
        layout::checked_size(&x.shape, dtype)?;
        Deferred::new(Node::cast(x, dtype)).map(Some)
    }

    /// `None` unless they are a few arrays of one dtype and shape, of which some are pending.
    pub(crate) fn stack<'a>(
        arrays: impl ExactSizeIterator<Item = Arg<'a>>,
        axis: i64,
    ) -> Result<Option<Self>> {
        if arrays.len() > MOST_STACKED {
            return Ok(None);
        }
        let Some(operands) = arrays.map(node_of).collect::<Option<Operands>>() else {
            return Ok(None);
        };
        let Some(model) = operands.iter().find(|x| x.stored().is_none()) else { return Ok(None) };
        let (dtype, mut shape, device) = (model.dtype, model.shape.clone(), model.device);
        let rank = shape.len() as i64 + 1;
        if !(-rank..rank).contains(&axis)
            || operands.iter().any(|x| (x.dtype, &x.shape, x.device) != (dtype, &shape, device))
        {
            return Ok(None);
        }
        let axis = axis.rem_euclid(rank) as usize;
        shape.insert(axis, operands.len());
        layout::checked_size(&shape, dtype)?;
        let node = Node::computed(Operation::Stack { axis }, operands, dtype, shape, device);
        Deferred::new(node).map(Some)
    }

    fn new(node: Node) -> Result<Deferred> {
        let bytes = bytes_of(&node);
        // A GPU's pool would keep the probe's memory, for a result that may never be stored.
        if bytes >= PROBED_BYTES && node.device == Device::HOST {
            memory::require_room(bytes)?;
        }
        let any_operand = |test: fn(&Arc<Node>) -> bool| matches!(&*node.kind(), Kind::Computed(_, operands) if operands.iter().any(test));
        let is_due = node.is_too_large()
            || any_operand(|x| matches!(&*x.kind(), Kind::Leaf(raw) if raw.is_exposed()));
        let inherits = any_operand(|x| x.marks.may_keep_abandoned.load(Relaxed));
        node.marks.may_keep_abandoned.store(inherits, Relaxed);
        node.marks.is_held.store(true, Relaxed);
        let (dtype, shape, device, node) =
            (node.dtype, node.shape.clone(), node.device, node.into());
        pending::add(&node);
        let graph = Some(Graph(node)).into();
        Ok(Deferred { dtype, shape, device, graph, is_due, was_streamed: false.into() })
    }

    #[inline]
    pub fn dtype(&self) -> DType {
        self.dtype
    }

    #[inline]
    pub fn shape(&self) -> &[usize] {
        &self.shape
    }

    pub fn device(&self) -> Device {
        self.device
    }

    /// Whether it must be computed at once: it is too large, or reads what another library may write.
    pub fn is_due(&self) -> bool {
        self.is_due
    }

    fn lock(&self) -> MutexGuard<'_, Option<Graph>> {
        self.graph.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// `None` once the values have been taken.
    pub fn graph(&self) -> Option<Graph> {
        self.lock().clone()
    }

    /// Hands over the values, if they are stored.
    pub fn take(&self) -> Option<DynArray> {
        let mut graph = self.lock();
        let values = graph.as_ref()?.stored()?;
        graph.take()?.0.marks.is_held.store(false, Relaxed);
        Some(values)
    }

    /// Says yes only once, so that values which are used again after all are then stored.
    pub fn may_be_streamed(&self) -> bool {
        !self.was_streamed.swap(true, Relaxed)
    }
}

impl Drop for Deferred {
    fn drop(&mut self) {
        if let Ok(Some(graph)) = self.graph.get_mut() {
            graph.0.marks.is_held.store(false, Relaxed);
        }
    }
}

fn node_of(x: Arg<'_>) -> Option<Arc<Node>> {
    match x {
        Arg::Lazy(lazy) => lazy.0.ok(),
        other => Some(Node::leaf(other.raw()?.clone()).into()),
    }
}

fn bytes_of(node: &Node) -> usize {
    node.shape.iter().product::<usize>() * node.dtype.size()
}
