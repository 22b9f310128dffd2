//! The elementwise functions that Python spells with an operator, through Rust's operators.

use super::agreement::{Answer, require_same, write_both_ways};
use super::arrays::{Args, realise_on};
use crate::conformance::{Form, Scalar, Value};
use crate::registry::Operator;
use crate::{DynArray, Result};

pub(super) fn call(args: &Args, operator: &'static Operator) -> Answer {
    if args.call.form() == Form::InPlace {
        let as_function = |x: &mut DynArray| operator.call_in_place(x, [args.operand(1)]);
        return write_both_ways(args, as_function, |x| update(args, operator, x));
    }
    // This goes first, since Rust's operators panic on what the function refuses.
    let operands = (0..args.call.args().len()).map(|position| args.operand(position));
    let lazily = args.fetch(&operator.call_lazy(operands).eval()?)?;
    if let Some(result) = through_operator(args)? {
        require_same("the lazy result and the operator's", &lazily, &args.fetch(&result)?)?;
    }
    Ok(lazily.into())
}

/// Nothing if Rust has no such operator.
fn through_operator(args: &Args) -> Result<Option<DynArray>> {
    let symbol = args.call.operator().unwrap_or_default();
    macro_rules! apply {
        ($left:expr, $right:expr, $($op:tt)*) => {
            match symbol {
                $(stringify!($op) => Some($left $op $right),)*
                _ => None,
            }
        };
    }
    Ok(match args.call.args() {
        [_] if symbol == "-" => Some(-args.array(0)),
        [_] if symbol == "~" => Some(!args.array(0)),
        // An operand that is given away may be overwritten by the result.
        [Value::Array(x), _] if x.shape().iter().all(|len| len % 2 == 1) => {
            apply!(realise_on(x, args.device)?, args.operand(1), + - * / % & | ^ << >>)
        }
        [Value::Array(_), _] => apply!(args.array(0), args.operand(1), + - * / % & | ^ << >>),
        &[Value::Scalar(left), _] => match (left, args.array(1)) {
            (Scalar::Bool(left), right) => apply!(left, right, & | ^),
            (Scalar::Int(left), right) if let Ok(left) = i64::try_from(left) => {
                apply!(left, right, + - * / % & | ^ << >>)
            }
            (Scalar::Real(left), right) => apply!(left, right, + - * / %),
            (Scalar::Complex(left), right) => apply!(left, right, + - * /),
            _ => None,
        },
        _ => None,
    })
}

/// Rust's assigning operator where there is one.
fn update(args: &Args, operator: &'static Operator, target: &mut DynArray) -> Result<()> {
    let right = args.operand(1);
    match args.call.operator().unwrap_or_default() {
        "+" => *target += right,
        "-" => *target -= right,
        "*" => *target *= right,
        "/" => *target /= right,
        "%" => *target %= right,
        "&" => *target &= right,
        "|" => *target |= right,
        "^" => *target ^= right,
        "<<" => *target <<= right,
        ">>" => *target >>= right,
        _ => operator.call_in_place(target, [right])?,
    }
    Ok(())
}
