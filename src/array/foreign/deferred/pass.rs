//! Planning one pass over memory, which stores each value that will be needed again.
#![allow(unsafe_code)]

use std::ops::Range;
use std::sync::Arc;

use smallvec::{SmallVec, smallvec};

use super::{Graph, bytes_of};
use crate::array::{DynArray, eval};
use crate::backend;
use crate::error::Result;
use crate::program::Program;
use crate::program::graph::{Kind, Node, Operation, Part, Survey};
use crate::program::lowering::Lowering;
use crate::storage::{Device, Dims, Raw, ReadLate, layout};

/// The most graphs that one pass is asked for.
const MOST_ROOTS: usize = 8;

type Nodes = SmallVec<[Arc<Node>; 4]>;

/// Work whose results already count as stored.
///
/// Planning one is therefore unsafe: it must be run before anything else reads its `writes`, or
/// writes them or its `reads`.
#[must_use]
pub struct Pass {
    program: Program<'static>,
    outs: SmallVec<[Raw; 2]>,
    order: Dims,
    assigns: bool,
}

impl Pass {
    /// The next pass towards the values of all these graphs, unless they are stored.
    ///
    /// # Safety
    /// See [`Pass`].
    pub unsafe fn towards(graphs: &[Graph]) -> Result<Option<Pass>> {
        let mut pending = graphs.iter().map(|graph| &graph.0).filter(|node| is_pending(node));
        let Some(first) = pending.next() else { return Ok(None) };
        let joins = |x: &&Arc<Node>| x.shape == first.shape && !is_stack(x) && !is_stack(first);
        let others = pending.take(MOST_ROOTS - 1).filter(joins);
        plan(others.chain([first]).cloned().collect(), None).map(Some)
    }

    /// The next pass before a graph can run as part of another call: for a part that will be needed
    /// again, or that cannot join the others.
    ///
    /// # Safety
    /// See [`Pass`].
    pub unsafe fn beneath(Graph(root): &Graph) -> Result<Option<Pass>> {
        if is_stack(root) {
            return plan(smallvec![root.clone()], None).map(Some);
        }
        let needed: Nodes = {
            let survey = Survey::of([root]);
            let below = survey.parts.iter().filter(|part| !Arc::ptr_eq(&part.node, root));
            match misfit(&survey, root) {
                Some(misfit) => smallvec![misfit],
                None => below.filter(|part| is_needed_again(part)).map(node_of).collect(),
            }
        };
        if needed.is_empty() { Ok(None) } else { plan(needed, None).map(Some) }
    }

    /// The next pass towards `target[...] = source`, or `None` if that takes more than passes. After
    /// the one that [`assigns`](Self::assigns), the source is a pending copy of the target.
    ///
    /// # Safety
    /// See [`Pass`]. The target's elements must be distinct and writable, and have no other
    /// [`reader`](super::reader).
    pub unsafe fn assigning(source: &Graph, target: &DynArray) -> Result<Option<Pass>> {
        let (root, target) = (&source.0, target.raw());
        let fits = (root.dtype, &root.shape[..]) == (target.dtype(), target.shape())
            && root.device == target.device();
        if !fits || !is_pending(root) || is_stack(root) || target.is_exposed() {
            return Ok(None);
        }
        if root.any_leaf(|leaf| !leaf.is_same_view(target) && leaf.may_overlap(target)) {
            // SAFETY: passed on.
            return unsafe { Pass::beneath(source) };
        }
        plan(smallvec![root.clone()], Some(target)).map(Some)
    }

    pub fn assigns(&self) -> bool {
        self.assigns
    }

    pub fn reads(&self) -> impl Iterator<Item = Range<usize>> {
        self.program.inputs.iter().map(|input| input.span())
    }

    pub fn writes(&self) -> impl Iterator<Item = Range<usize>> {
        self.outs.iter().map(Raw::span)
    }

    pub fn device(&self) -> Device {
        self.program.device
    }

    /// About how many elements it computes.
    pub fn work(&self) -> usize {
        self.outs[0].size().saturating_mul(self.program.steps.len().max(1))
    }

    pub fn run(&self) -> Result<()> {
        let outs: SmallVec<[&Raw; 8]> = self.outs.iter().collect();
        // SAFETY: each output is new, or a dead input that is read as the very same view, or a target
        // that overlaps inputs only so. The planner's caller keeps others away from them.
        let outcome = unsafe { backend::map(&self.program, &outs, &self.order) };
        // They count as stored, and other threads may have them by now.
        outcome.inspect_err(|_| self.outs.iter().for_each(Raw::note_loss))
    }
}

fn node_of(part: &Part) -> Arc<Node> {
    part.node.clone()
}

fn is_pending(node: &Node) -> bool {
    matches!(*node.kind(), Kind::Computed(..))
}

fn is_stack(node: &Node) -> bool {
    matches!(*node.kind(), Kind::Computed(Operation::Stack { .. }, _))
}

/// Whether the user or another graph has the node too. The survey itself has it once.
fn is_shared(part: &Part) -> bool {
    Arc::strong_count(&part.node) > part.uses + 1
}

fn is_needed_again(part: &Part) -> bool {
    is_pending(&part.node) && is_shared(part)
}

/// The shape of the pass that computes a node.
fn shape_of_pass(node: &Node) -> Dims {
    match &*node.kind() {
        Kind::Computed(Operation::Stack { .. }, operands) => operands[0].shape.clone(),
        _ => node.shape.clone(),
    }
}

/// The highest part that needs a pass of its own: a stack, or one that would be broadcast.
fn misfit(survey: &Survey, root: &Arc<Node>) -> Option<Arc<Node>> {
    let shape = shape_of_pass(root);
    let is_misfit = |Part { node, .. }: &&Part| {
        !Arc::ptr_eq(node, root) && is_pending(node) && (node.shape != shape || is_stack(node))
    };
    survey.parts.iter().rfind(is_misfit).map(node_of)
}

/// The pending `roots` have one shape. With a `target`, the only root is written there.
fn plan(roots: Nodes, target: Option<&Raw>) -> Result<Pass> {
    let (survey, last) = (Survey::of(&roots), &roots[roots.len() - 1]);
    if let Some(misfit) = misfit(&survey, last) {
        drop(survey);
        return plan(smallvec![misfit], None);
    }
    // The roots are among them, since this function has those too.
    let kept: Nodes =
        survey.parts.iter().filter(|part| is_needed_again(part)).map(node_of).collect();
    let mut homes: SmallVec<[Raw; 2]> = SmallVec::new();
    // The last has the first claim on a dead buffer.
    for node in kept.iter().rev() {
        let home = match target.filter(|_| Arc::ptr_eq(node, last)) {
            Some(target) => target.clone(),
            None => match dead_buffer(&survey, node).filter(|_| !is_stack(node)) {
                Some(buffer) => buffer,
                None => {
                    let Node { device, dtype, ref shape, .. } = **node;
                    // SAFETY: the pass writes every element, and is run before any is read.
                    unsafe { backend::uninit(device, dtype, shape, &node.order()) }?
                }
            },
        };
        homes.insert(0, home);
    }

    let (shape, mut program) = (shape_of_pass(last), Program::new(last.device));
    let mut lowering = Lowering::new(&mut program, &shape, eval::evaluate);
    let (mut outputs, mut outs) = (SmallVec::new(), SmallVec::<[Raw; 2]>::new());
    for (node, home) in kept.iter().zip(&homes) {
        let stacked = match &*node.kind() {
            Kind::Computed(Operation::Stack { axis }, operands) => Some((*axis, operands.clone())),
            _ => None,
        };
        let Some((axis, operands)) = stacked else {
            outputs.push(lowering.node(node)?);
            outs.push(home.clone());
            continue;
        };
        for (place, operand) in operands.iter().enumerate() {
            outputs.push(lowering.node(operand)?);
            outs.push(home.clone().indexed(axis, place));
        }
    }
    program.outputs = outputs;

    for (node, home) in kept.iter().zip(homes) {
        node.replace(match target.is_some() && Arc::ptr_eq(node, last) {
            true => Kind::Computed(Operation::Cast, smallvec![Node::leaf(home).into()]),
            false => Kind::Leaf(ReadLate::new(home)),
        });
    }
    let out = &outs[outs.len() - 1];
    let order = layout::memory_order(out.shape(), out.strides());
    Ok(Pass { program, outs, order, assigns: target.is_some() })
}

/// An input that nothing needs after this pass, and that is laid out as the node's values would be.
/// Once taken, it has another sharer, and so is not found again.
fn dead_buffer(survey: &Survey, node: &Node) -> Option<Raw> {
    let is_fit = |raw: &Raw| {
        (raw.dtype(), raw.shape(), raw.device()) == (node.dtype, &node.shape[..], node.device)
            && raw.sharers() == raw.late_readers()
            && !raw.is_exposed()
            && raw.buffer_bytes() <= bytes_of(node) + bytes_of(node) / 4
            && raw.strides() == &layout::dense_strides(&node.shape, node.order().into_iter())[..]
    };
    let dying_views = |raw: &Raw| {
        let is_view = |x: &Node| matches!(&*x.kind(), Kind::Leaf(own) if own.is_same_view(raw));
        survey.parts.iter().filter(|part| !is_shared(part) && is_view(&part.node)).count()
    };
    let candidates = survey.parts.iter().filter_map(|part| match &*part.node.kind() {
        Kind::Leaf(raw) if is_fit(raw) => Some((Raw::clone(raw), raw.late_readers())),
        _ => None,
    });
    { candidates }.find(|(raw, readers)| dying_views(raw) == *readers).map(|(raw, _)| raw)
}
