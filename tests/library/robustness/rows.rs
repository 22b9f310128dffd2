//! One call of each row of the table, with arguments drawn from its signature.

use xparray::Device;
use xparray::dynamic::binding::{Kind, Passing};
use xparray::dynamic::{self, Value};

use super::draw::Draw;
use super::functions::Function;

/// For a parameter that lists no choices, such as the subscripts of `einsum`.
const FREE_TEXTS: [&str; 8] =
    ["...", "...,...", "...i,...i", "...ii->i...", "i...,...j,...->j...", "T", "é..", "unheard of"];

pub fn all() -> Vec<Function> {
    let each = |row: &'static dynamic::Function| Function {
        name: row.name(),
        call: Box::new(move |d| {
            let (mut positional, mut keywords) = (Vec::new(), Vec::new());
            let is_variadic = row.parameters().iter().any(|p| p.passing == Passing::Variadic);
            for parameter in row.parameters() {
                let value = argument(d, parameter.kind, parameter.choices);
                match parameter.passing {
                    Passing::Variadic => positional.extend_from_slice(value.items()),
                    Passing::Position => positional.push(value),
                    Passing::Either if is_variadic => positional.push(value),
                    _ if parameter.default.is_some() && d.flag() => {}
                    _ => keywords.push((parameter.name, value)),
                }
            }
            row.call(&positional, &keywords).map(drop)
        }),
    };
    dynamic::functions().map(each).collect()
}

fn argument(d: &mut Draw, kind: Kind, choices: &[&'static str]) -> Value<'static> {
    let of = |d: &mut Draw, kind: Kind| argument(d, kind, choices);
    let either = |d: &mut Draw, kinds: [Kind; 2]| {
        let kind = d.pick(&kinds);
        of(d, kind)
    };
    match kind {
        Kind::Array | Kind::Like | Kind::Gathered | Kind::Terms if d.pick(&[0, 1, 2]) > 0 => {
            d.array().into()
        }
        Kind::Array | Kind::Like | Kind::Gathered | Kind::Terms => d.indices().into(),
        Kind::Operand | Kind::Leading | Kind::Condition | Kind::Widths => {
            either(d, [Kind::Array, Kind::Number])
        }
        Kind::Object => either(d, [Kind::Operand, Kind::Sequence(&Kind::Operand)]),
        Kind::Number | Kind::Inexact => d.scalar().into(),
        Kind::Bool => d.flag().into(),
        Kind::Int | Kind::WideInt => d.int().into(),
        Kind::Float => d.float().into(),
        Kind::Ints => of(d, Kind::OneOrMore(&Kind::Int)),
        Kind::Literal if choices.is_empty() => d.pick(&FREE_TEXTS).into(),
        Kind::Literal => d.pick(&[choices, &["unheard of"]].concat()).into(),
        Kind::DType => d.dtype().into(),
        Kind::HasDType => either(d, [Kind::DType, Kind::Like]),
        Kind::Device => Value::Device(Device::Cpu),
        Kind::Optional(&kind) => d.maybe(|d| of(d, kind)).unwrap_or(Value::None),
        Kind::Either(&first, &second) => either(d, [first, second]),
        Kind::OneOrMore(item) => either(d, [*item, Kind::Sequence(item)]),
        Kind::Pair(&item) => Value::Tuple(vec![of(d, item), of(d, item)]),
        Kind::Sequence(&item) | Kind::Variadic(&item) => Value::Tuple(d.several(|d| of(d, item))),
    }
}
