//! The functions whose calls can be recorded, to be computed later with others.

use smallvec::SmallVec;

use super::Function;
use crate::Operand as _;
use crate::dtype::Scalar;
use crate::error::{Result, named};
use crate::foreign::deferred::Deferred;
use crate::ops::elementwise::choice::{CLIP, WHERE, with_open_limits};
use crate::ops::extra::activations;
use crate::ops::signature::types::{Operand, Type};
use crate::ops::signature::value::Value;
use crate::program::kernel::MAX_OPERANDS;
use crate::program::operand::Arg;
use crate::registry::Operator;

#[derive(Clone, Copy, Debug)]
pub(super) enum Deferral {
    Operator(&'static Operator),
    Clip,
    Cast,
    Stack,
}

impl Deferral {
    pub(super) fn of_row(name: &str) -> Option<Deferral> {
        Some(match name {
            "astype" => Deferral::Cast,
            "clip" => Deferral::Clip,
            "stack" => Deferral::Stack,
            "where" => Deferral::Operator(&WHERE),
            _ => {
                let name = name.strip_prefix("extra.")?;
                Deferral::Operator(activations::OPERATORS.iter().find(|own| own.name() == name)?)
            }
        })
    }
}

#[doc(hidden)]
impl Function {
    /// Whether [`Function::defer`] may accept a call. Only then, and for `Terms`, may an argument be
    /// a graph.
    #[inline]
    pub fn can_be_deferred(&self) -> bool {
        self.deferral.is_some()
    }

    /// Checks a call and records it, or gives `None` for one that must run at once.
    pub fn defer(&self, values: &[Value<'_>]) -> Result<Option<Deferred>> {
        fn arg<'a>(value: &'a Value<'a>) -> Option<Arg<'a>> {
            Operand::take(value).map(|operand| operand.into_arg())
        }
        named(self.short_name, || match (self.deferral, values) {
            (Some(Deferral::Operator(operator)), _) => {
                let args: Option<SmallVec<[_; MAX_OPERANDS]>> = values.iter().map(arg).collect();
                args.map_or(Ok(None), |mut args| Deferred::apply(operator, &mut args))
            }
            (Some(Deferral::Clip), [x, min, max]) if let Some(x) = arg(x) => {
                Deferred::apply(&CLIP, &mut with_open_limits(x, arg(min), arg(max)))
            }
            (Some(Deferral::Cast), [x, Value::DType(dtype), _, Value::None]) => {
                arg(x).map_or(Ok(None), |x| Deferred::cast(x, *dtype))
            }
            (Some(Deferral::Stack), [Value::Tuple(arrays), Value::Scalar(Scalar::Int(axis))])
                if arrays.iter().all(|x| x.outline().is_some()) =>
            {
                let each = arrays.iter().map(|x| arg(x).expect("it is an array"));
                Deferred::stack(each, i64::try_from(*axis).unwrap_or(i64::MAX))
            }
            _ => Ok(None),
        })
    }
}
