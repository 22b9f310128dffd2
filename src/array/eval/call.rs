//! Calling an operator: at once, or as a new node of an expression.
#![allow(unsafe_code)]

use std::sync::Arc;

use smallvec::SmallVec;

use super::expression::evaluate;
use crate::backend;
use crate::dtype::{DType, Scalar};
use crate::error::{Result, bail, named};
use crate::program::graph::{Lazy, Node};
use crate::program::kernel::MAX_OPERANDS;
use crate::program::lowering::Lowering;
use crate::program::operand::Arg;
use crate::program::operator::{Operator, Signature};
use crate::program::reduction::{End, Fold, Reduction};
use crate::program::{Program, Term};
use crate::storage::layout::MAX_RANK;
use crate::storage::{Dims, Raw, RawMut};

/// The operator's result, in the buffer of an owned operand if one will do.
pub(crate) fn apply(operator: &Operator, args: &mut [Arg<'_>]) -> Result<Raw> {
    if let Some(result) = backend::shortcut::apply(operator, args) {
        return Ok(result);
    }
    named(operator.name(), || {
        let signature = Signature::of(operator, args)?;
        check_values(operator, &signature, args)?;
        let donor = args.iter_mut().position(|arg| match arg {
            Arg::Owned(raw) => {
                (raw.dtype(), raw.shape()) == (signature.result, &signature.shape[..])
                    && raw.is_contiguous()
                    && raw.is_writable()
            }
            _ => false,
        });
        let program = record(operator, &signature, args)?;
        let Some(out) = donor.and_then(|donor| args[donor].raw()) else {
            return backend::evaluate(&program, &signature.shape);
        };
        // SAFETY: the donor was writable, and is read only as the very same view.
        backend::write(&program, &unsafe { RawMut::new(out.clone()) })?;
        Ok(out.clone())
    })
}

/// The program for one call.
pub(super) fn record<'a>(
    operator: &'a Operator,
    signature: &Signature,
    args: &'a [Arg<'_>],
) -> Result<Program<'a>> {
    let mut program = Program::new(signature.device);
    let mut lowering = Lowering::new(&mut program, &signature.shape, evaluate);
    let mut terms: SmallVec<[Term; MAX_OPERANDS]> = SmallVec::new();
    for arg in args {
        terms.push(lowering.operand(arg, signature.common)?);
    }
    let output = program.apply(operator, signature.common, &terms)?;
    program.outputs.push(output);
    Ok(program)
}

/// Refuses a negative exponent before anything is written. One that is an expression is therefore
/// computed, and replaced with its values.
#[inline]
pub(super) fn check_values(
    operator: &Operator,
    signature: &Signature,
    args: &mut [Arg<'_>],
) -> Result<()> {
    if !operator.checks_exponent(signature.common) || signature.shape.contains(&0) {
        return Ok(());
    }
    let exponent = args.last_mut().expect("an operator has operands");
    if exponent.describe()?.is_some_and(|(dtype, _)| !dtype.is_signed_integer()) {
        return Ok(());
    }
    if let Arg::Lazy(lazy) = exponent {
        *exponent = Arg::Owned(lazy.evaluate()?);
    }
    let exponents = exponent.to_raw(signature.common)?;
    if let Scalar::Int(least @ ..0) = extreme(&exponents, End::Least)? {
        bail!(
            Value,
            "an integer cannot be raised to the negative power {least}; cast to a float first"
        );
    }
    Ok(())
}

/// The least or greatest element of a real-valued array that is not empty.
pub(crate) fn extreme(x: &Raw, end: End) -> Result<Scalar> {
    let (once, axes) = (x.without_repeats(), Dims::from_iter(0..x.ndim()));
    let found = if once.size() == 1 {
        once
    } else {
        backend::reduce(Reduction {
            terms: Program::reading(&once, x.dtype())?,
            shape: once.shape(),
            axes: &axes,
            fold: Fold::Extreme(end),
            result: x.dtype(),
        })?
    };
    Ok(backend::to_host(found)?.get_scalar(&[0; MAX_RANK][..x.ndim()]))
}

impl Lazy {
    pub(crate) fn of(operand: Arg<'_>) -> Lazy {
        match operand {
            Arg::Lazy(lazy) => lazy,
            other => Lazy(other.into_raw().and_then(leaf)),
        }
    }

    pub(crate) fn cast(&self, dtype: DType) -> Lazy {
        Lazy(self.0.clone().and_then(|node| bounded(Node::cast(node, dtype))))
    }

    pub(crate) fn apply(operator: &'static Operator, args: &mut [Arg<'_>]) -> Lazy {
        // An operand's own error already names its operator.
        let earlier = args.iter().try_for_each(|arg| arg.describe().map(drop));
        Lazy(
            earlier
                .and_then(|()| named(operator.name(), || node(operator, args).and_then(bounded))),
        )
    }
}

pub(crate) fn node(operator: &'static Operator, args: &mut [Arg<'_>]) -> Result<Node> {
    let signature = Signature::of(operator, args)?;
    check_values(operator, &signature, args)?;
    let operands = args.iter().map(|arg| match arg {
        Arg::Lazy(lazy) => lazy.0.clone(),
        other => leaf(other.to_raw(signature.common)?.into_owned()),
    });
    let operands = operands.collect::<Result<_>>()?;
    Ok(Node::apply(operator, signature, operands))
}

fn leaf(raw: Raw) -> Result<Arc<Node>> {
    Ok(Arc::new(Node::leaf(raw.into_owned()?)))
}

fn bounded(node: Node) -> Result<Arc<Node>> {
    if node.is_too_large() { leaf(evaluate(&node)?) } else { Ok(Arc::new(node)) }
}
