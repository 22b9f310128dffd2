//! Sharing a reduction between threads, and merging their parts in order.
#![allow(unsafe_code)]

use std::ops::ControlFlow::{Break, Continue};
use std::slice;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::plan::{Plan, Reader};
use super::states::{Methods, Room, States};
use crate::backend::cpu::map::routine::Routine;
use crate::backend::cpu::threads;
use crate::error::Result;
use crate::program::Program;
use crate::simd::Isa;
use crate::storage::Raw;

pub(super) fn drive(
    methods: &'static Methods,
    program: &mut Program<'_>,
    shape: &[usize],
    axes: &[usize],
    divisor: f64,
) -> Result<Raw> {
    program.then_cast(methods.terms)?;
    let mut routine = Routine::of(program);
    let plan =
        Plan::new(&mut routine, shape, axes, program.memory_order(shape), methods.uses_index);
    // Takes elements of one chunk into the states of the outputs from `first` on.
    let accumulate = |reader: &mut Reader, states: &mut States, first: usize, chunk: usize| {
        let isa = Isa::current();
        reader.read(first..first + states.len(), plan.chunk(chunk), &mut |piece| {
            // SAFETY: the reader lends elements of the program's dtype, which is `terms`.
            unsafe { states.take(isa, first, &piece) };
            if plan.outputs == 1 && states.is_settled() { Break(()) } else { Continue(()) }
        });
    };

    let (result, size) =
        (Raw::host_unfilled(methods.result, &[plan.outputs])?, methods.result.size());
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
        let first_settled = AtomicUsize::new(usize::MAX);
        threads::for_each_item(tasks, plan.cost, |task, mut states| {
            if task > first_settled.load(Relaxed) {
                return;
            }
            accumulate(&mut plan.reader(), &mut states, task % groups * plan.group, task / groups);
            if plan.outputs == 1 && states.is_settled() {
                first_settled.fetch_min(task, Relaxed);
            }
        });
        let mut chunks = partials.chunks(plan.outputs);
        let mut totals = chunks.next().expect("there are several chunks");
        chunks.for_each(|later| totals.merge(later));
        totals.finish(out, divisor);
    }
    plan.arrange(result)
}
