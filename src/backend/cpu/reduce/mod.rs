//! Reductions over any axes.
//!
//! The order in which elements combine follows from the shape and the layout alone, so the bits do
//! not depend on the thread count or the vector width.
#![allow(unsafe_code)]

pub(crate) mod extrema;
pub(crate) mod moments;
mod plan;
pub(crate) mod products;
mod states;
pub(crate) mod sums;

use std::slice;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use plan::{Plan, Reader};
use states::{Methods, Room, States};

use crate::backend::cpu::threads;
use crate::dtype::Element;
use crate::error::Result;
use crate::program::steps::Program;
use crate::simd::Isa;
use crate::storage::Raw;

/// Rows are combined this many at a time before they meet the running state.
const ROW_GROUP: usize = 8;

/// The running state of a reduction. Every method that loops use must be `#[inline(always)]`.
pub(crate) trait Reducer: Copy + Send + Sync {
    type In: Element;
    type Out: Element;
    const EMPTY: Self;
    /// Whether `index` is used, so that the reduced axes must be taken in row-major order.
    const USES_INDEX: bool = false;
    /// Whether groups of four and two rows repay loops of their own.
    const MERGES_SLOWLY: bool = false;
    /// Whether `fold` spends its time converting `f32` to `f64`.
    const WIDENS_F32: bool = false;

    /// The state of the single element that is number `index` of those reduced.
    fn of(element: Self::In, index: usize) -> Self;

    fn merge(self, later: Self) -> Self;

    /// The state of 2, 4 or 8 elements.
    #[inline(always)]
    fn of_group<const N: usize>(elements: [Self::In; N], index: usize) -> Self {
        let mut state = Self::of(elements[0], index);
        for (place, &element) in elements.iter().enumerate().skip(1) {
            state = state.merge(Self::of(element, index + place));
        }
        state
    }

    /// Takes in up to [`plan::RUN_BYTES`] of elements, and at least one.
    #[inline(always)]
    fn fold(mut self, _: Isa, elements: &[Self::In], index: usize) -> Self {
        for (place, &element) in elements.iter().enumerate() {
            self = self.merge(Self::of(element, index + place));
        }
        self
    }

    /// Takes each column into its state.
    #[inline(always)]
    fn fold_rows(states: &mut [Self], rows: Rows<'_, Self::In>) {
        let mut done = fold_groups::<Self, ROW_GROUP>(states, rows, 0);
        if Self::MERGES_SLOWLY {
            done = fold_groups::<Self, 4>(states, rows, done);
            done = fold_groups::<Self, 2>(states, rows, done);
        }
        for row in done..rows.count {
            for (state, &element) in states.iter_mut().zip(&rows.elements[row * rows.pitch..]) {
                *state = state.merge(Self::of(element, rows.index + row));
            }
        }
    }

    /// Whether no further element can change the result.
    fn is_settled(self) -> bool {
        false
    }

    /// `divisor` turns a sum into a mean, and a sum of squares into a variance.
    fn finish(self, divisor: f64) -> Self::Out;
}

/// Merges the upper half of `LANES` lanes into the lower, again and again, until `LEFT` remain.
#[inline(always)]
fn halve_lanes<const LANES: usize, const LEFT: usize>(mut merge: impl FnMut(usize, usize)) {
    let mut half = LANES / 2;
    while half >= LEFT {
        for lane in 0..half {
            merge(lane, half + lane);
        }
        half /= 2;
    }
}

/// Rows with one element for each of several outputs.
#[derive(Clone, Copy)]
pub(crate) struct Rows<'a, T> {
    elements: &'a [T],
    count: usize,
    pitch: usize,
    /// The number of the first row among those reduced.
    index: usize,
}

/// Reduces the result of `program`, which has `shape` and is not empty, over distinct `axes`.
/// They stay in the result, with length 1.
pub(crate) fn reduce<R: Reducer>(
    program: Program<'_>,
    shape: &[usize],
    axes: &[usize],
    divisor: f64,
) -> Result<Raw> {
    drive(const { &Methods::of::<R>() }, program, shape, axes, divisor)
}

fn drive(
    methods: &'static Methods,
    mut program: Program<'_>,
    shape: &[usize],
    axes: &[usize],
    divisor: f64,
) -> Result<Raw> {
    program.then_cast(methods.terms)?;
    let plan = Plan::new(&program, shape, axes, methods.uses_index);
    // Takes elements of one chunk into the states of the outputs from `first` on.
    let accumulate = |reader: &mut Reader, states: &mut States, first: usize, chunk: usize| {
        let isa = Isa::current();
        // SAFETY: the reader lends elements of the program's dtype, which is `terms`.
        reader.read(first..first + states.len(), plan.chunk(chunk), &mut |piece| unsafe {
            states.take(isa, first, &piece)
        });
    };

    let (result, size) = (Raw::unfilled(methods.result, &[plan.outputs])?, methods.result.size());
    // SAFETY: the array is new and initialised, and `finish` writes only elements of its dtype.
    let out = unsafe { slice::from_raw_parts_mut(result.as_ptr(), plan.outputs * size) };
    if plan.chunks == 1 {
        threads::for_each_item(out.chunks_mut(plan.task_outputs * size), plan.cost, |task, out| {
            let mut reader = plan.reader();
            let mut room = Room::new(methods, plan.group.min(out.len() / size));
            for (group, out) in out.chunks_mut(plan.group * size).enumerate() {
                let mut states = room.empty_states(out.len() / size);
                let first = task * plan.task_outputs + group * plan.group;
                accumulate(&mut reader, &mut states, first, 0);
                states.finish(out, divisor);
            }
        });
    } else {
        let mut room = Room::new(methods, plan.chunks * plan.outputs);
        let mut partials = room.empty_states(plan.chunks * plan.outputs);
        let groups = plan.outputs.div_ceil(plan.group);
        let chunks = partials.reborrow().chunks(plan.outputs);
        let tasks = chunks.flat_map(|chunk| chunk.chunks(plan.group));
        let is_settled = AtomicBool::new(false);
        threads::for_each_item(tasks, plan.cost, |task, mut states| {
            if is_settled.load(Relaxed) {
                return;
            }
            accumulate(&mut plan.reader(), &mut states, task % groups * plan.group, task / groups);
            if plan.outputs == 1 && states.is_settled() {
                is_settled.store(true, Relaxed);
            }
        });
        let mut chunks = partials.chunks(plan.outputs);
        let mut totals = chunks.next().expect("there are several chunks");
        chunks.for_each(|later| totals.merge(later));
        totals.finish(out, divisor);
    }
    plan.arrange(result)
}

/// Takes in whole groups of `N` rows from row `first` on, and returns the first row that is left.
#[inline(always)]
fn fold_groups<R: Reducer, const N: usize>(
    states: &mut [R],
    Rows { elements, count, pitch, index }: Rows<'_, R::In>,
    mut first: usize,
) -> usize {
    assert!(elements.len() >= (count - 1) * pitch + states.len());
    while first + N <= count {
        for (column, state) in states.iter_mut().enumerate() {
            let mut group = [R::In::default(); N];
            for (place, element) in group.iter_mut().enumerate() {
                // SAFETY: within the length asserted above.
                *element = unsafe { *elements.get_unchecked((first + place) * pitch + column) };
            }
            *state = state.merge(R::of_group(group, index + first));
        }
        first += N;
    }
    first
}
