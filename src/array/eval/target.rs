//! Storing a result in an array that exists.

use smallvec::SmallVec;

use super::call::{check_values, record};
use crate::backend;
use crate::dtype::DType;
use crate::error::{Result, Tuple, bail, named};
use crate::program::Program;
use crate::program::kernel::MAX_OPERANDS;
use crate::program::operand::Arg;
use crate::program::operator::{Operator, Signature};
use crate::storage::{Raw, RawMut, layout};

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
            Target::View(view) => backend::write(program, view).map(|()| None),
            Target::Replaced(raw) => backend::evaluate(program, raw.shape()).map(Some),
        }
    }

    fn finish(self, replacement: Option<Raw>) {
        if let (Target::Replaced(raw), Some(replacement)) = (self, replacement) {
            *raw = replacement;
        }
    }

    /// Overwrites every element with `source`, which must broadcast and promote to the target.
    pub(crate) fn assign(self, source: &Arg<'_>) -> Result<()> {
        if let (Target::View(view), Some(source)) = (&self, source.raw())
            && backend::shortcut::copy(view, source)
        {
            return Ok(());
        }
        let current = self.current();
        if let Some((dtype, shape)) = source.describe()? {
            require_fit(dtype, shape, current)?;
        }
        source.require_device_of(current)?;
        let mut program = source.program(current.dtype())?;
        program.device = current.device();
        program.then_cast(current.dtype())?;
        let replacement = self.write(&program)?;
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
                && backend::shortcut::update(operator, view, &args)
            {
                return Ok(None);
            }
            self.write_call(operator, &mut args)
        })?;
        self.finish(replacement);
        Ok(())
    }

    /// Stores the operator's result, which must broadcast and promote to the target.
    pub(crate) fn apply(self, operator: &Operator, args: &mut [Arg<'_>]) -> Result<()> {
        let replacement = named(operator.name(), || self.write_call(operator, args))?;
        self.finish(replacement);
        Ok(())
    }

    fn write_call(&self, operator: &Operator, args: &mut [Arg<'_>]) -> Result<Option<Raw>> {
        let (current, mut signature) = (self.current(), Signature::of(operator, args)?);
        require_fit(signature.result, &signature.shape, current)?;
        current.device().require_same(signature.device)?;
        signature.shape = current.shape().into();
        check_values(operator, &signature, args)?;
        let mut program = record(operator, &signature, args)?;
        program.then_cast(current.dtype())?;
        self.write(&program)
    }
}

/// A result may be stored only where it loses nothing and changes no shape.
fn require_fit(dtype: DType, shape: &[usize], target: &Raw) -> Result<()> {
    target.dtype().require_holding(dtype)?;
    if layout::require_broadcast(shape, target.shape()).is_err() {
        let (own, given) = (Tuple(target.shape()), Tuple(shape));
        bail!(Shape, "an array of shape {own} cannot hold values of shape {given}");
    }
    Ok(())
}
