//! Calling an operator at once: promotion, broadcasting, and where the result goes.
#![allow(unsafe_code)]

use std::borrow::Cow;

use smallvec::SmallVec;

use crate::backend::cpu::map::direct;
use crate::dtype::{DType, Scalar};
use crate::error::{Result, Tuple, bail, named};
use crate::program::graph::Lazy;
use crate::program::kernel::MAX_OPERANDS;
use crate::program::operator::Operator;
use crate::program::steps::{Program, Value};
use crate::storage::{Dims, Raw, RawMut, layout};

/// An operand with its type erased.
pub enum Arg<'a> {
    Borrowed(&'a Raw),
    /// An array that may give its buffer to the result.
    Owned(Raw),
    Scalar(Scalar),
    Lazy(Lazy),
}

impl Arg<'_> {
    #[inline]
    pub(crate) fn raw(&self) -> Option<&Raw> {
        match self {
            Arg::Borrowed(raw) => Some(raw),
            Arg::Owned(raw) => Some(raw),
            Arg::Scalar(_) | Arg::Lazy(_) => None,
        }
    }

    /// The dtype and shape of anything but a scalar.
    #[inline]
    pub(crate) fn describe(&self) -> Result<Option<(DType, &[usize])>> {
        Ok(match self {
            Arg::Lazy(lazy) => Some(lazy.describe()?),
            other => other.raw().map(|raw| (raw.dtype(), raw.shape())),
        })
    }

    /// The operand as an array; a scalar takes its default dtype.
    pub(crate) fn into_raw(self) -> Result<Raw> {
        match self {
            Arg::Borrowed(raw) => Ok(raw.clone()),
            Arg::Owned(raw) => Ok(raw),
            Arg::Scalar(scalar) => Raw::from_scalar(scalar, scalar.default_dtype()),
            Arg::Lazy(lazy) => lazy.evaluate(),
        }
    }

    /// The operand as an array; a scalar takes `dtype`.
    pub(crate) fn to_raw(&self, dtype: DType) -> Result<Cow<'_, Raw>> {
        Ok(match self {
            Arg::Borrowed(raw) => Cow::Borrowed(raw),
            Arg::Owned(raw) => Cow::Borrowed(raw),
            Arg::Scalar(scalar) => Cow::Owned(Raw::from_scalar(*scalar, dtype)?),
            Arg::Lazy(lazy) => Cow::Owned(lazy.evaluate()?),
        })
    }

    /// The program that computes the operand; a scalar takes `dtype`.
    pub(crate) fn program(&self, dtype: DType) -> Result<Program<'_>> {
        if let Arg::Lazy(lazy) = self {
            return lazy.compile();
        }
        let mut program = Program::default();
        program.input(self.to_raw(dtype)?);
        Ok(program)
    }

    /// The program that computes the operand for storing in an array of this dtype and shape.
    fn program_for(&self, dtype: DType, shape: &[usize]) -> Result<Program<'_>> {
        if let Some((own_dtype, own_shape)) = self.describe()? {
            require_fit(own_dtype, own_shape, dtype, shape)?;
        }
        let mut program = self.program(dtype)?;
        program.then_cast(dtype)?;
        Ok(program)
    }
}

/// The dtype to which arrays and scalars promote. At least one must be an array.
#[inline]
pub(crate) fn common_dtype(args: &[Arg<'_>]) -> Result<DType> {
    let mut common: Option<DType> = None;
    for arg in args {
        if let Some((dtype, _)) = arg.describe()? {
            common = Some(common.map_or(Ok(dtype), |common| common.promote(dtype))?);
        }
    }
    let Some(mut common) = common else { bail!(DType, "at least one operand must be an array") };
    for arg in args {
        if let Arg::Scalar(scalar) = arg {
            common = common.promote_scalar(*scalar)?;
        }
    }
    Ok(common)
}

/// A result may be stored only where it loses nothing and changes no shape.
fn require_fit(
    dtype: DType,
    shape: &[usize],
    target_dtype: DType,
    target_shape: &[usize],
) -> Result<()> {
    target_dtype.require_holding(dtype)?;
    if layout::require_broadcast(shape, target_shape).is_err() {
        bail!(
            Shape,
            "an array of shape {} cannot hold values of shape {}",
            Tuple(target_shape),
            Tuple(shape)
        );
    }
    Ok(())
}

/// The dtypes and shape of one use of an operator.
pub(crate) struct Signature {
    pub common: DType,
    pub result: DType,
    pub shape: Dims,
}

impl Signature {
    pub(crate) fn of(operator: &Operator, args: &[Arg<'_>]) -> Result<Signature> {
        if args.len() != operator.parameters().len() {
            bail!(Value, "takes {} operands, not {}", operator.parameters().len(), args.len());
        }
        let common = common_dtype(&args[usize::from(operator.has_condition)..])?;
        operator.class().require(common)?;
        let mut result = operator.result_dtype(common);
        if operator.has_condition || operator.keeps_first_dtype {
            let Some((first, _)) = args[0].describe()? else {
                bail!(DType, "{} must be an array, not a scalar", operator.parameters()[0]);
            };
            if operator.keeps_first_dtype {
                result = first;
            } else if first != DType::Bool {
                bail!(DType, "the condition must be a bool array, not {first}");
            }
        }
        let mut shapes: SmallVec<[&[usize]; MAX_OPERANDS]> = SmallVec::new();
        for arg in args {
            shapes.extend(arg.describe()?.map(|(_, shape)| shape));
        }
        let shape = layout::broadcast_shapes(shapes.iter().copied())?;
        layout::checked_size(&shape, result)?;
        Ok(Signature { common, result, shape })
    }

    fn program<'a>(&self, operator: &Operator, args: &'a [Arg<'_>]) -> Result<Program<'a>> {
        let mut program = Program::default();
        let mut operands: SmallVec<[Value; MAX_OPERANDS]> = SmallVec::new();
        for (place, arg) in args.iter().enumerate() {
            let is_checked = place + 1 == args.len() && self.is_guarded(operator);
            operands.push(match arg {
                Arg::Lazy(lazy) if !is_checked => lazy.compile_into(&mut program, &self.shape)?,
                _ => {
                    let raw = arg.to_raw(self.common)?;
                    if is_checked {
                        self.check_guard(operator, &raw)?;
                    }
                    program.input(raw)
                }
            });
        }
        program.apply(operator, self.common, &operands)?;
        Ok(program)
    }

    pub(crate) fn is_guarded(&self, operator: &Operator) -> bool {
        operator.guard.is_some_and(|guard| (guard.applies_to)(self.common))
            && !self.shape.contains(&0)
    }

    pub(crate) fn check_guard(&self, operator: &Operator, last: &Raw) -> Result<()> {
        operator
            .guard
            .filter(|_| self.is_guarded(operator))
            .map_or(Ok(()), |guard| (guard.check)(last))
    }
}

/// The operator's result, in the buffer of an owned operand if one will do.
pub(crate) fn apply(operator: &Operator, args: &mut [Arg<'_>]) -> Result<Raw> {
    if let Some(result) = direct::apply(operator, args) {
        return Ok(result);
    }
    named(operator.name(), || {
        let signature = Signature::of(operator, args)?;
        let donor = args.iter_mut().position(|arg| match arg {
            Arg::Owned(raw) => {
                (raw.dtype(), raw.shape()) == (signature.result, &signature.shape[..])
                    && raw.is_contiguous()
                    && raw.is_writable()
            }
            _ => false,
        });
        let program = signature.program(operator, args)?;
        let Some(out) = donor.and_then(|donor| args[donor].raw()) else {
            return program.evaluate(&signature.shape);
        };
        // SAFETY: the donor was writable, and is read only as the very same view.
        program.write_to(&unsafe { RawMut::new(out.clone()) });
        Ok(out.clone())
    })
}

/// Where a result is stored. Nothing is written unless all checks pass.
pub(crate) enum Target<'a> {
    View(RawMut<'a>),
    /// An array that cannot be written where it is, and so takes a new buffer.
    Replaced(&'a mut Raw),
}

impl<'a> Target<'a> {
    pub(crate) fn array(raw: &'a mut Raw) -> Self {
        if raw.is_writable() {
            Target::View(raw.try_mut().expect("just checked"))
        } else {
            Target::Replaced(raw)
        }
    }

    fn current(&self) -> &Raw {
        match self {
            Target::View(view) => view,
            Target::Replaced(raw) => raw,
        }
    }

    /// Runs the program, and returns the replacement if one is needed.
    fn write(&self, program: &Program<'_>) -> Result<Option<Raw>> {
        match self {
            Target::View(view) => program.write_to(view),
            Target::Replaced(raw) => return program.evaluate(raw.shape()).map(Some),
        }
        Ok(None)
    }

    fn finish(self, replacement: Option<Raw>) {
        if let (Target::Replaced(raw), Some(replacement)) = (self, replacement) {
            *raw = replacement;
        }
    }

    /// Overwrites every element with `source`, which must broadcast and promote to the target.
    pub(crate) fn assign(self, source: &Arg<'_>) -> Result<()> {
        let replacement =
            self.write(&source.program_for(self.current().dtype(), self.current().shape())?)?;
        self.finish(replacement);
        Ok(())
    }

    /// Applies the operator with the target as its first operand and as its result.
    pub(crate) fn update<'b>(
        self,
        operator: &Operator,
        others: impl IntoIterator<Item = Arg<'b>>,
    ) -> Result<()> {
        let replacement = named(operator.name(), || {
            let current = self.current();
            let mut args: SmallVec<[Arg<'_>; MAX_OPERANDS]> = SmallVec::new();
            args.push(Arg::Borrowed(current));
            others.into_iter().for_each(|other| args.push(other));
            if let Target::View(view) = &self
                && direct::update(operator, view, &args).is_some()
            {
                return Ok(None);
            }
            let signature = Signature::of(operator, &args)?;
            require_fit(signature.result, &signature.shape, current.dtype(), current.shape())?;
            let mut program = signature.program(operator, &args)?;
            program.then_cast(current.dtype())?;
            self.write(&program)
        })?;
        self.finish(replacement);
        Ok(())
    }
}
