//! A program with a kernel and a buffer chosen for each step.

use std::borrow::Cow;

use smallvec::{SmallVec, smallvec};

use super::casts;
use super::chain::Chain;
use crate::dtype::{DType, Scalar};
use crate::program::kernel::{Kernel, MAX_OPERANDS, Scalars};
use crate::program::operator::Arithmetic;
use crate::program::steps::Step;
use crate::program::{Action, Origin, Program, Term};
use crate::simd::Isa;
use crate::storage::Raw;
use crate::storage::layout::MAX_RANK;

/// The inputs have the first places, and the results of the steps have the next.
#[derive(Clone, Copy)]
pub(super) struct Source {
    pub place: usize,
    pub dtype: DType,
}

pub(in crate::backend::cpu) struct Instruction {
    pub(super) kernel: Kernel,
    pub(super) operands: SmallVec<[Source; MAX_OPERANDS]>,
    pub(super) dtype: DType,
    pub(super) scalars: Scalars,
    /// What it does, if a chain can do that.
    pub(super) arithmetic: Option<Arithmetic>,
    /// The buffer for its result.
    pub(super) slot: usize,
}

/// The last output is the result of the last step, or with no steps the only input.
pub(in crate::backend::cpu) struct Routine<'p> {
    pub inputs: &'p [Cow<'p, Raw>],
    pub steps: SmallVec<[Instruction; 2]>,
    /// The steps, none of them the last, whose results are the other outputs.
    pub(super) kept: Vec<usize>,
    pub(super) chains: Vec<Chain>,
    pub(super) slots: usize,
    /// The inputs that reach their kernels as one element. Those past its end do not.
    scalars: SmallVec<[bool; 16]>,
}

impl<'p> Routine<'p> {
    #[inline]
    pub(in crate::backend::cpu) fn of(program: &'p Program<'_>) -> Self {
        let (inputs, steps, scalars) = (&program.inputs[..], SmallVec::new(), SmallVec::new());
        let mut routine =
            Routine { inputs, steps, kept: vec![], chains: vec![], slots: 1, scalars };
        routine.translate(program);
        if routine.steps.len() > 1 {
            routine.schedule();
        }
        routine
    }

    fn translate(&mut self, program: &Program<'_>) {
        self.steps.reserve(program.steps.len());
        for step in &program.steps {
            let arithmetic = match step.action {
                Action::Apply { operator, working: DType::Float32 | DType::Float64 } => {
                    operator.arithmetic.filter(|&arithmetic| {
                        arithmetic != Arithmetic::Power || self.is_two(step.operands[1])
                    })
                }
                _ => None,
            };
            self.push(kernel_of(step), &step.operands, step.dtype, arithmetic);
        }
        let (last, others) = program.outputs.split_last().expect("a program has an output");
        for output in others {
            let step = match output.origin {
                Origin::Step(step) => step,
                // Another output may overwrite this input.
                Origin::Input(_) => self.push_copy(output),
            };
            self.kept.push(step);
        }
        let ends_with_it = match last.origin {
            Origin::Step(step) => step + 1 == self.steps.len() && !self.kept.contains(&step),
            Origin::Input(_) => self.steps.is_empty() && self.inputs.len() == 1,
        };
        if !ends_with_it {
            self.push_copy(last);
        }
    }

    fn is_two(&self, term: Term) -> bool {
        let Origin::Input(place) = term.origin else { return false };
        let input = &self.inputs[place];
        input.size() == 1 && input.get_scalar(&[0; MAX_RANK][..input.ndim()]) == Scalar::Real(2.0)
    }

    #[inline]
    fn push(
        &mut self,
        kernel: Kernel,
        terms: &[Term],
        dtype: DType,
        arithmetic: Option<Arithmetic>,
    ) -> usize {
        let mut operands = SmallVec::new();
        for &Term { origin, dtype } in terms {
            let place = match origin {
                Origin::Input(place) => place,
                Origin::Step(step) => self.inputs.len() + step,
            };
            operands.push(Source { place, dtype });
        }
        let scalars = Scalars::None;
        self.steps.push(Instruction { kernel, operands, dtype, scalars, arithmetic, slot: 0 });
        self.steps.len() - 1
    }

    fn push_copy(&mut self, term: &Term) -> usize {
        self.push(casts::kernel(term.dtype, term.dtype), &[*term], term.dtype, None)
    }

    /// Finds the chains, and gives each step a buffer whose value is no longer needed.
    fn schedule(&mut self) {
        let mut last_use: SmallVec<[usize; 16]> = smallvec![usize::MAX; self.steps.len()];
        for (number, step) in self.steps.iter().enumerate() {
            let earlier = |operand: &Source| operand.place.checked_sub(self.inputs.len());
            step.operands.iter().filter_map(earlier).for_each(|step| last_use[step] = number);
        }
        self.kept.iter().for_each(|&step| last_use[step] = usize::MAX);
        self.chains = Chain::all(&self.steps, self.inputs.len(), &last_use);
        // A chain may go over some elements twice, so what it starts from must outlast it.
        for Chain { steps, .. } in &self.chains {
            let needed = last_use[..steps.start].iter_mut().filter(|last| steps.contains(last));
            needed.for_each(|last| *last = steps.end - 1);
        }
        let mut busy_until: SmallVec<[usize; 16]> = SmallVec::new();
        for (number, (step, &last)) in self.steps.iter_mut().zip(&last_use).enumerate() {
            step.slot = busy_until.iter().position(|&until| until < number).unwrap_or_else(|| {
                busy_until.push(0);
                busy_until.len() - 1
            });
            busy_until[step.slot] = last;
        }
        self.slots = busy_until.len();
    }

    /// Passes as one element those inputs that are constant within each block, if all their kernels
    /// take them so. The others are repeated in a buffer.
    pub(in crate::backend::cpu) fn take_scalars(
        &mut self,
        is_constant: impl Iterator<Item = bool>,
    ) {
        if self.steps.is_empty() {
            return;
        }
        self.scalars.extend(is_constant);
        let (isa, mut number) = (Isa::current(), 0);
        while let Some(step) = self.steps.get(number) {
            let flags = step.operands.iter().rev().map(|operand| self.is_scalar(operand.place));
            let pattern = flags.fold(0, |bits, is_scalar| bits << 1 | u8::from(is_scalar));
            match Scalars::of(pattern, step.operands.len()).filter(|&x| step.kernel.takes(x, isa)) {
                Some(scalars) => (self.steps[number].scalars, number) = (scalars, number + 1),
                None => {
                    for operand in &step.operands {
                        self.scalars.get_mut(operand.place).into_iter().for_each(|x| *x = false);
                    }
                    // Earlier steps may share these inputs.
                    number = 0;
                }
            }
        }
        for chain in &mut self.chains {
            chain.take_scalars(|place| self.scalars.get(place) == Some(&true));
        }
    }

    #[inline]
    pub(super) fn is_scalar(&self, place: usize) -> bool {
        self.scalars.get(place) == Some(&true)
    }

    /// That of the last output.
    pub(in crate::backend::cpu) fn dtype(&self) -> DType {
        self.steps.last().map_or(self.inputs[0].dtype(), |step| step.dtype)
    }

    /// Whether the result reaches `out` with no temporary, when every input is read where it lies.
    pub(super) fn writes_directly(&self, out: *const u8) -> bool {
        let is_out = |operand: &Source| self.inputs[operand.place].as_ptr().cast_const() == out;
        match self.steps.as_slice() {
            [] => true,
            [step] => !step.operands[step.first_kept_apart()..].iter().any(is_out),
            _ => false,
        }
    }

    fn element_sizes(&self) -> impl Iterator<Item = usize> {
        let inputs = self.inputs.iter().map(|input| input.dtype().size());
        inputs.chain(self.steps.iter().map(|step| step.dtype.size()))
    }

    /// The largest element that the program handles, in bytes.
    pub(in crate::backend::cpu) fn widest(&self) -> usize {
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

#[inline]
pub(super) fn kernel_of(step: &Step<'_>) -> Kernel {
    match step.action {
        Action::Cast => casts::kernel(step.operands[0].dtype, step.dtype),
        Action::Apply { operator, working } => operator.kernel(working),
    }
}

impl Instruction {
    /// The operands from this one on may not be the output.
    #[inline]
    pub(super) fn first_kept_apart(&self) -> usize {
        usize::from(self.kernel.in_place && self.operands.len() > 1)
    }
}
