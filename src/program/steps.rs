//! An elementwise computation as a list of steps.
//!
//! An eager operator is a program with one step and perhaps some casts; a fused expression is a
//! longer one; a copy has no steps.

use std::borrow::Cow;

use smallvec::{SmallVec, smallvec};

use super::kernel::MAX_OPERANDS;
use super::operator::Operator;
use crate::dtype::{Class, DType};
use crate::error::{Result, bail};
use crate::storage::{Device, Dims, Raw, layout};

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Origin {
    Input(usize),
    Step(usize),
}

/// An input, or the result of a step.
#[derive(Clone, Copy)]
pub(crate) struct Term {
    pub origin: Origin,
    pub dtype: DType,
}

#[derive(Clone, Copy)]
pub(crate) enum Action<'a> {
    /// Never from complex to real, and `f16` and `bf16` are cast only to `f32`.
    Cast,
    /// Every operand but a condition has the `working` dtype.
    Apply { operator: &'a Operator, working: DType },
}

pub(crate) struct Step<'a> {
    pub action: Action<'a>,
    pub operands: SmallVec<[Term; MAX_OPERANDS]>,
    pub dtype: DType,
}

/// Each step reads inputs and earlier steps. The inputs broadcast to the shape of the outputs.
pub(crate) struct Program<'a> {
    /// Where it runs. A scalar is an input of one element on the host.
    pub device: Device,
    pub inputs: SmallVec<[Cow<'a, Raw>; MAX_OPERANDS]>,
    pub steps: SmallVec<[Step<'a>; 4]>,
    pub outputs: SmallVec<[Term; 1]>,
    /// The order of the output's axes in memory, where that does not follow from the inputs.
    pub order: Option<Dims>,
}

impl<'a> Program<'a> {
    #[inline]
    pub(crate) fn new(device: Device) -> Self {
        Program {
            device,
            inputs: smallvec![],
            steps: smallvec![],
            outputs: smallvec![],
            order: None,
        }
    }

    /// The program that reads one array as `dtype`.
    pub(crate) fn reading(raw: &'a Raw, dtype: DType) -> Result<Self> {
        let mut program = Program::new(raw.device());
        let input = program.input(Cow::Borrowed(raw));
        let output = program.cast(input, dtype)?;
        program.outputs.push(output);
        Ok(program)
    }

    pub(crate) fn input(&mut self, raw: Cow<'a, Raw>) -> Term {
        let dtype = raw.dtype();
        let place =
            self.inputs.iter().position(|known| known.is_same_view(&raw)).unwrap_or_else(|| {
                self.inputs.push(raw);
                self.inputs.len() - 1
            });
        Term { origin: Origin::Input(place), dtype }
    }

    fn push(&mut self, step: Step<'a>) -> Term {
        let term = Term { origin: Origin::Step(self.steps.len()), dtype: step.dtype };
        self.steps.push(step);
        term
    }

    pub(crate) fn cast(&mut self, term: Term, to: DType) -> Result<Term> {
        let from = term.dtype;
        if from == to {
            return Ok(term);
        }
        require_castable(from, to)?;
        let term = match stopover(from, to) {
            Some(stopover) => self.cast(term, stopover)?,
            None => term,
        };
        Ok(self.push(Step { action: Action::Cast, operands: smallvec![term], dtype: to }))
    }

    /// Applies an operator to terms that promote to `common`.
    pub(crate) fn apply(
        &mut self,
        operator: &'a Operator,
        common: DType,
        terms: &[Term],
    ) -> Result<Term> {
        let working = operator.working_dtype(common)?;
        let mut operands = SmallVec::new();
        for (place, &term) in terms.iter().enumerate() {
            let is_condition = place == 0 && operator.has_condition;
            operands.push(if is_condition { term } else { self.cast(term, working)? });
        }
        let action = Action::Apply { operator, working };
        let computed = self.push(Step { action, operands, dtype: operator.result_dtype(working) });
        let dtype =
            if operator.keeps_first_dtype { terms[0].dtype } else { operator.result_dtype(common) };
        self.cast(computed, dtype)
    }

    /// Casts every output.
    pub(crate) fn then_cast(&mut self, to: DType) -> Result<()> {
        for place in 0..self.outputs.len() {
            self.outputs[place] = self.cast(self.outputs[place], to)?;
        }
        Ok(())
    }

    /// That of the first output.
    pub(crate) fn dtype(&self) -> DType {
        self.outputs[0].dtype
    }

    /// The order of the axes in memory for an output of `shape`.
    pub(crate) fn memory_order(&self, shape: &[usize]) -> Dims {
        match &self.order {
            Some(order) if order.len() == shape.len() => order.clone(),
            _ if self.inputs.iter().all(|input| input.is_contiguous()) => {
                (0..shape.len()).collect()
            }
            _ => {
                let each = self.inputs.iter().map(|input| input.broadcast_strides(shape.len()));
                layout::common_order(shape, each)
            }
        }
    }
}

pub(crate) fn require_castable(from: DType, to: DType) -> Result<()> {
    if Class::ComplexFloating.contains(from) && Class::RealValued.contains(to) {
        bail!(DType, "a cast from {from} to {to} would drop the imaginary part; take `real` first");
    }
    Ok(())
}

/// The dtype that a cast passes through on its way, which spares a kernel and loses nothing.
fn stopover(from: DType, to: DType) -> Option<DType> {
    let exact_in_single = from.is_half() || (from.size() <= 2 && to.is_half());
    (exact_in_single && to != DType::Float32).then_some(DType::Float32)
}
