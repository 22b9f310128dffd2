//! Which inputs of a routine reach its kernels as one element, with no buffer that repeats it.

use smallvec::SmallVec;

use super::routine::{Instruction, Routine};
use crate::program::Origin;
use crate::program::kernel::Scalars;
use crate::simd::Isa;

/// The default has no such input.
#[derive(Default)]
pub(super) struct ScalarInputs {
    inputs: SmallVec<[bool; 16]>,
    steps: SmallVec<[Scalars; 16]>,
}

impl ScalarInputs {
    /// Those of the inputs that are constant within each block, and that all their kernels take.
    pub(super) fn plan(routine: &Routine<'_>, is_constant: impl Iterator<Item = bool>) -> Self {
        let mut plan = ScalarInputs { inputs: is_constant.collect(), steps: SmallVec::new() };
        if routine.steps.is_empty() || !plan.inputs.contains(&true) {
            return ScalarInputs::default();
        }
        while let Some(step) = routine.steps.get(plan.steps.len()) {
            match plan.pattern(step).filter(|&found| step.kernel.takes(found, Isa::current())) {
                Some(scalars) => plan.steps.push(scalars),
                None => {
                    // Earlier steps may share these inputs.
                    plan.steps.clear();
                    for operand in &step.operands {
                        if let Origin::Input(place) = operand.origin {
                            plan.inputs[place] = false;
                        }
                    }
                }
            }
        }
        plan
    }

    fn pattern(&self, step: &Instruction) -> Option<Scalars> {
        let is_scalar = |origin| matches!(origin, Origin::Input(place) if self.inputs[place]);
        let operands = step.operands.iter().map(|operand| is_scalar(operand.origin));
        match SmallVec::<[bool; 4]>::from_iter(operands)[..] {
            [true, false] => Some(Scalars::First),
            [false, true] | [false, true, true] => Some(Scalars::Rest),
            ref operands => (!operands.contains(&true)).then_some(Scalars::None),
        }
    }

    #[inline]
    pub(super) fn has(&self, input: usize) -> bool {
        self.inputs.get(input).is_some_and(|&is_scalar| is_scalar)
    }

    #[inline]
    pub(super) fn of_step(&self, step: usize) -> Scalars {
        self.steps.get(step).copied().unwrap_or(Scalars::None)
    }
}
