//! A computation as a list of kernel calls, to be run on one small block after another.
//!
//! An eager operator is a program with one step and perhaps some casts; a fused expression is a
//! longer one; a copy has no steps.

use std::borrow::Cow;

use smallvec::{SmallVec, smallvec};

use crate::backend::cpu::map::casts;
use crate::dtype::{Class, DType};
use crate::error::{Result, bail};
use crate::program::kernel::{Kernel, MAX_OPERANDS};
use crate::program::operator::Operator;
use crate::storage::{Dims, Raw, layout};

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Origin {
    Input(usize),
    Step(usize),
}

/// An input, or the result of a step.
#[derive(Clone, Copy)]
pub(crate) struct Value {
    pub(crate) origin: Origin,
    pub(crate) dtype: DType,
}

pub(crate) struct Step {
    pub kernel: Kernel,
    pub operands: SmallVec<[Value; MAX_OPERANDS]>,
    pub dtype: DType,
}

/// The result is that of the last step, or with no steps the only input.
#[derive(Default)]
pub(crate) struct Program<'a> {
    pub(crate) inputs: SmallVec<[Cow<'a, Raw>; MAX_OPERANDS]>,
    pub(crate) steps: SmallVec<[Step; 4]>,
}

impl<'a> Program<'a> {
    /// The program that reads one array as `dtype`.
    pub(crate) fn reading(raw: &'a Raw, dtype: DType) -> Result<Self> {
        let mut program = Program::default();
        program.input(Cow::Borrowed(raw));
        program.then_cast(dtype)?;
        Ok(program)
    }

    pub(crate) fn input(&mut self, raw: Cow<'a, Raw>) -> Value {
        let dtype = raw.dtype();
        let place =
            self.inputs.iter().position(|known| known.is_same_view(&raw)).unwrap_or_else(|| {
                self.inputs.push(raw);
                self.inputs.len() - 1
            });
        Value { origin: Origin::Input(place), dtype }
    }

    fn step(
        &mut self,
        kernel: Kernel,
        operands: SmallVec<[Value; MAX_OPERANDS]>,
        dtype: DType,
    ) -> Value {
        self.steps.push(Step { kernel, operands, dtype });
        self.result()
    }

    pub(crate) fn cast(&mut self, value: Value, to: DType) -> Result<Value> {
        let from = value.dtype;
        if from == to {
            return Ok(value);
        }
        if Class::ComplexFloating.contains(from) && Class::RealValued.contains(to) {
            bail!(
                DType,
                "a cast from {from} to {to} would drop the imaginary part; take `real` first"
            );
        }
        let value = match casts::stopover(from, to) {
            Some(stopover) => self.cast(value, stopover)?,
            None => value,
        };
        Ok(self.step(casts::kernel(value.dtype, to), smallvec![value], to))
    }

    /// Casts the result.
    pub(crate) fn then_cast(&mut self, to: DType) -> Result<()> {
        self.cast(self.result(), to).map(drop)
    }

    /// Applies an operator to values that promote to `common`.
    pub(crate) fn apply(
        &mut self,
        operator: &Operator,
        common: DType,
        operands: &[Value],
    ) -> Result<Value> {
        let kernel = operator.kernel(common)?;
        let mut cast_operands = SmallVec::new();
        for (place, &operand) in operands.iter().enumerate() {
            let is_condition = place == 0 && operator.has_condition;
            cast_operands.push(if is_condition {
                operand
            } else {
                self.cast(operand, kernel.dtype)?
            });
        }
        let computed = self.step(kernel, cast_operands, operator.result_dtype(kernel.dtype));
        let dtype = if operator.keeps_first_dtype {
            operands[0].dtype
        } else {
            operator.result_dtype(common)
        };
        self.cast(computed, dtype)
    }

    pub(crate) fn result(&self) -> Value {
        match self.steps.last() {
            Some(step) => Value { origin: Origin::Step(self.steps.len() - 1), dtype: step.dtype },
            None => Value { origin: Origin::Input(0), dtype: self.inputs[0].dtype() },
        }
    }

    pub(crate) fn dtype(&self) -> DType {
        self.result().dtype
    }

    fn element_sizes(&self) -> impl Iterator<Item = usize> {
        let inputs = self.inputs.iter().map(|input| input.dtype().size());
        inputs.chain(self.steps.iter().map(|step| step.dtype.size()))
    }

    /// The largest element that the program handles, in bytes.
    pub(crate) fn widest(&self) -> usize {
        self.element_sizes().max().unwrap_or(1)
    }

    /// The smallest element that the program handles, in bytes.
    pub(crate) fn narrowest(&self) -> usize {
        self.element_sizes().min().unwrap_or(1)
    }

    /// The cost of one element, in the units of [`crate::backend::cpu::threads::THRESHOLD`].
    pub(crate) fn cost(&self) -> usize {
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
    pub(crate) fn is_memory_bound(&self) -> bool {
        self.steps.iter().all(|step| step.kernel.weight == 1)
    }

    /// The order of axes in memory on which all inputs that fill `shape` agree, or else row-major.
    pub(crate) fn memory_order(&self, shape: &[usize]) -> Dims {
        let row_major = || (0..shape.len()).collect();
        if self.inputs.iter().all(|input| input.is_contiguous()) {
            return row_major();
        }
        let fills = |strides: &[isize]| {
            shape.iter().zip(strides).all(|(&len, &stride)| len == 1 || stride != 0)
        };
        let strides = self.inputs.iter().map(|input| input.broadcast_strides(shape.len()));
        let mut orders = strides
            .filter(|strides| fills(strides))
            .map(|strides| layout::memory_order(shape, &strides));
        orders.next().filter(|first| orders.all(|order| order == *first)).unwrap_or_else(row_major)
    }
}
