//! The nodes that wait to be computed, and which of them may wait no longer.

use std::collections::BTreeSet;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

use super::{Graph, bytes_of};
use crate::array::DynArray;
use crate::program::graph::{Kind, Node, Survey};

/// Bounds the search that a write makes.
const MOST_PENDING: usize = 512;
/// What a pending array may keep alive beyond the size of its own values.
const SLACK_BYTES: usize = 256 << 10;
/// A smaller buffer is not worth a search when it is abandoned.
const LEAST_WATCHED_BYTES: usize = 32 << 10;

/// Oldest first, and so each after its operands. Some have been computed or dropped since.
static PENDING: Mutex<Vec<Weak<Node>>> = Mutex::new(Vec::new());

fn lock() -> MutexGuard<'static, Vec<Weak<Node>>> {
    PENDING.lock().unwrap_or_else(PoisonError::into_inner)
}

fn is_pending(node: &Weak<Node>) -> bool {
    node.upgrade().is_some_and(|node| matches!(*node.kind(), Kind::Computed(..)))
}

pub(super) fn add(node: &Arc<Node>) {
    let mut pending = lock();
    while pending.pop_if(|last| last.strong_count() == 0).is_some() {}
    pending.push(Arc::downgrade(node));
}

/// The graphs to compute in turn so that not too many are pending. The newest comes first, and the
/// others are not held meanwhile, or its pass would store them all.
pub fn excess() -> impl Iterator<Item = Graph> {
    let (mut pending, mut oldest) = (lock(), Vec::new());
    if pending.len() > MOST_PENDING {
        pending.retain(is_pending);
        oldest.extend_from_slice(&pending[..pending.len().saturating_sub(MOST_PENDING / 4 * 3)]);
    }
    oldest.into_iter().rev().filter_map(|node| node.upgrade()).map(Graph)
}

/// The pending nodes that read a buffer, at first or second hand, oldest first.
fn readers(buffer: Option<usize>) -> Vec<Arc<Node>> {
    let (mut readers, mut known) = (Vec::new(), BTreeSet::new());
    lock().retain(|node| {
        let Some(node) = node.upgrade() else { return false };
        let reads = |x: &Arc<Node>| match &*x.kind() {
            Kind::Leaf(raw) => raw.buffer_id() == buffer,
            Kind::Computed(..) => known.contains(&Arc::as_ptr(x)),
        };
        let is_reader = match &*node.kind() {
            Kind::Leaf(_) => return false,
            Kind::Computed(_, operands) => operands.iter().any(reads),
        };
        if is_reader {
            known.insert(Arc::as_ptr(&node));
            readers.push(node);
        }
        true
    });
    readers
}

/// A graph to compute before the buffer of `target` is written, unless only `source` has yet to read
/// it. It is the newest, which is part of no other, so its parts need not be stored.
#[inline]
pub fn reader(target: &DynArray, source: Option<&Graph>) -> Option<Graph> {
    if target.raw().late_readers() == 0 {
        return None;
    }
    let spared = source.map(|source| Survey::of([&source.0]));
    let mut all = readers(target.raw().buffer_id()).into_iter();
    all.rfind(|node| spared.as_ref().is_none_or(|spared| spared.place_of(node).is_none()))
        .map(Graph)
}

/// A buffer that only graphs keep alive.
pub struct Abandoned(Option<usize>);

impl Abandoned {
    /// The buffer of an array that is about to be dropped, if it will then be one.
    #[inline]
    pub fn by(leaving: &DynArray) -> Option<Abandoned> {
        let (raw, readers) = (leaving.raw(), leaving.raw().late_readers());
        (readers > 0 && raw.sharers() == readers + 1 && raw.buffer_bytes() >= LEAST_WATCHED_BYTES)
            .then(|| Abandoned(raw.buffer_id()))
    }

    /// One that a pending array keeps alive, if it is about to be dropped while other graphs use it.
    pub fn beneath(Graph(leaving): Graph) -> Option<Abandoned> {
        // The array and this function have it once each.
        let matters =
            leaving.marks.may_keep_abandoned.load(Relaxed) && Arc::strong_count(&leaving) > 2;
        let largest = matters.then(|| abandoned(&leaving))?.into_iter().max_by_key(|x| x.1)?;
        Some(Abandoned(largest.0))
    }

    /// One of its readers that keeps more memory alive than its values would take.
    pub fn burden(&self) -> Option<Graph> {
        let is_burden = |node: &Arc<Node>| {
            node.marks.may_keep_abandoned.store(true, Relaxed);
            let kept = || abandoned(node).iter().map(|(_, bytes)| bytes).sum::<usize>();
            node.marks.is_held.load(Relaxed) && kept() > bytes_of(node) + SLACK_BYTES
        };
        readers(self.0).into_iter().rfind(is_burden).map(Graph)
    }
}

/// The abandoned buffers that a graph reads, with their sizes.
fn abandoned(root: &Arc<Node>) -> Vec<(Option<usize>, usize)> {
    let mut buffers = Vec::new();
    for part in Survey::of([root]).parts {
        if let Kind::Leaf(raw) = &*part.node.kind()
            && raw.sharers() == raw.late_readers()
            && raw.buffer_bytes() >= LEAST_WATCHED_BYTES
            && !part.node.marks.is_held.load(Relaxed)
        {
            buffers.push((raw.buffer_id(), raw.buffer_bytes()));
        }
    }
    buffers.sort_unstable();
    buffers.dedup();
    buffers
}
