//! The registered operators, as functions and through Rust's operators.

use super::{Args, realise, scalar, value};
use crate::conformance::{Form, Scalar, Value};
use crate::registry::{self, Argument, Operator};
use crate::{DynArray, Result};

pub(super) fn call(args: &Args) -> Option<Result<Value>> {
    let operator = registry::find(args.call.function())?;
    let result = match args.call.form() {
        _ if operator.name() == "clip" => {
            let limit = |name| operand(args, args.call.get(name)?);
            crate::clip(args.array(0), limit("min"), limit("max"))
        }
        Form::Operator => through_operator(args, operator),
        Form::InPlace => in_place(args, operator),
        _ => operator.call(operands(args)),
    };
    Some(result.and_then(|array| value(&array)))
}

fn operand<'a>(args: &'a Args, given: &Value) -> Option<Argument<'a>> {
    match given {
        Value::Array(array) => Some(args.built(array).into()),
        other => other.as_scalar().map(|x| scalar(x).into()),
    }
}

fn operands<'a>(args: &'a Args) -> Vec<Argument<'a>> {
    args.call.args().iter().filter_map(|given| operand(args, given)).collect()
}

/// Rust's operator where there is one. The rest go through a lazy expression.
fn through_operator(args: &Args, operator: &'static Operator) -> Result<DynArray> {
    // Rust's operators panic on what the function refuses.
    let lazily = operator.call_lazy(operands(args)).eval()?;
    let symbol = args.call.operator().unwrap_or_default();
    macro_rules! apply {
        ($left:expr, $right:expr, $($op:tt)*) => {
            match symbol {
                $(stringify!($op) => $left $op $right,)*
                _ => lazily,
            }
        };
    }
    Ok(match (&args.call.args()[0], operands(args).into_iter().nth(1)) {
        (_, None) if symbol == "-" => -args.array(0),
        (_, None) if symbol == "~" => !args.array(0),
        // An operand that is given away may be overwritten by the result.
        (Value::Array(x), Some(right)) if x.size() % 2 == 1 => {
            apply!(realise(x)?, right, + - * / % & | ^ << >>)
        }
        (Value::Array(_), Some(right)) => apply!(args.array(0), right, + - * / % & | ^ << >>),
        (&Value::Scalar(left), Some(_)) => match (left, args.array(1)) {
            (Scalar::Bool(left), right) => apply!(left, right, & | ^),
            (Scalar::Int(left), right) if let Ok(left) = i64::try_from(left) => {
                apply!(left, right, + - * / % & | ^ << >>)
            }
            (Scalar::Real(left), right) => apply!(left, right, + - * / %),
            (Scalar::Complex(left), right) => apply!(left, right, + - * /),
            _ => lazily,
        },
        _ => lazily,
    })
}

fn in_place(args: &Args, operator: &'static Operator) -> Result<DynArray> {
    let right = || operands(args).swap_remove(1);
    // This target shares its buffer with the argument, so it is copied before it is written.
    let mut shared = args.array(0).clone();
    operator.call_in_place(&mut shared, [right()])?;
    let mut target = realise(args.call.array(0))?;
    match args.call.operator().unwrap_or_default() {
        "+" => target += right(),
        "-" => target -= right(),
        "*" => target *= right(),
        "/" => target /= right(),
        "%" => target %= right(),
        "&" => target &= right(),
        "|" => target |= right(),
        "^" => target ^= right(),
        "<<" => target <<= right(),
        ">>" => target >>= right(),
        _ => operator.call_in_place(&mut target, [right()])?,
    }
    Ok(target)
}
