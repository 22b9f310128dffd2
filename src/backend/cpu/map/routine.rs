//! A program with a kernel chosen for each step.

use std::borrow::Cow;

use smallvec::{SmallVec, smallvec};

use super::casts;
use crate::dtype::DType;
use crate::program::kernel::{Kernel, MAX_OPERANDS};
use crate::program::{Action, Origin, Program, Term};
use crate::storage::Raw;

pub(in crate::backend::cpu) struct Instruction {
    pub kernel: Kernel,
    pub operands: SmallVec<[Term; MAX_OPERANDS]>,
    pub dtype: DType,
}

/// The last output is the result of the last step, or with no steps the only input.
pub(in crate::backend::cpu) struct Routine<'p> {
    pub inputs: &'p [Cow<'p, Raw>],
    pub steps: SmallVec<[Instruction; 4]>,
    /// The steps, none of them the last, whose results are the other outputs.
    pub kept: Vec<usize>,
}

impl<'p> Routine<'p> {
    pub(in crate::backend::cpu) fn of(program: &'p Program<'_>) -> Self {
        let mut routine = Routine { inputs: &program.inputs, steps: SmallVec::new(), kept: vec![] };
        for step in &program.steps {
            let kernel = match step.action {
                Action::Cast => casts::kernel(step.operands[0].dtype, step.dtype),
                Action::Apply { operator, working } => operator.kernel(working),
            };
            let operands = SmallVec::from_slice(&step.operands);
            routine.steps.push(Instruction { kernel, operands, dtype: step.dtype });
        }
        let (last, others) = program.outputs.split_last().expect("a program has an output");
        for output in others {
            let step = match output.origin {
                Origin::Step(step) => step,
                // Another output may overwrite this input.
                Origin::Input(_) => routine.push_copy(output),
            };
            routine.kept.push(step);
        }
        let ends_with_it = match last.origin {
            Origin::Step(step) => step + 1 == routine.steps.len() && !routine.kept.contains(&step),
            Origin::Input(_) => routine.steps.is_empty() && routine.inputs.len() == 1,
        };
        if !ends_with_it {
            routine.push_copy(last);
        }
        routine
    }

    fn push_copy(&mut self, term: &Term) -> usize {
        let (operands, dtype) = (smallvec![*term], term.dtype);
        self.steps.push(Instruction { kernel: casts::kernel(dtype, dtype), operands, dtype });
        self.steps.len() - 1
    }

    /// That of the last output.
    pub(in crate::backend::cpu) fn dtype(&self) -> DType {
        self.steps.last().map_or(self.inputs[0].dtype(), |step| step.dtype)
    }

    /// Whether the result reaches `out` with no temporary, when every input is read where it lies.
    pub(super) fn writes_directly(&self, out: *const u8) -> bool {
        let is_out = |origin| matches!(origin, Origin::Input(place) if self.inputs[place].as_ptr().cast_const() == out);
        match self.steps.as_slice() {
            [] => true,
            [step] => {
                let shared_with_first =
                    usize::from(step.kernel.in_place && step.operands.len() > 1);
                !step.operands[shared_with_first..].iter().any(|operand| is_out(operand.origin))
            }
            _ => false,
        }
    }

    fn element_sizes(&self) -> impl Iterator<Item = usize> {
        let inputs = self.inputs.iter().map(|input| input.dtype().size());
        inputs.chain(self.steps.iter().map(|step| step.dtype.size()))
    }

    /// The largest element that the program handles, in bytes.
    pub(super) fn widest(&self) -> usize {
        self.element_sizes().max().unwrap_or(1)
    }

    /// The smallest element that the program handles, in bytes.
    pub(super) fn narrowest(&self) -> usize {
        self.element_sizes().min().unwrap_or(1)
    }

    /// The cost of one element, in the units of [`crate::backend::cpu::threads::THRESHOLD`].
    pub(in crate::backend::cpu) fn cost(&self) -> usize {
        let read: usize = self
            .inputs
            .iter()
            .filter(|input| input.size() > 1)
            .map(|input| input.dtype().size())
            .sum();
        let computed: usize = self
            .steps
            .iter()
            .map(|step| usize::from(step.kernel.weight) * step.kernel.dtype.size())
            .sum();
        read + computed.max(self.dtype().size())
    }

    /// Whether computing takes less time than moving the elements.
    pub(super) fn is_memory_bound(&self) -> bool {
        self.steps.iter().all(|step| step.kernel.weight == 1)
    }
}
