//! The steps of programs as device functions, which give the bits of a CPU with FMA.

mod library;
mod tape;
mod trace;

use library::Library;

use super::launch::type_name;
use crate::dtype::{Class, DType};
use crate::error::{Result, bail};
use crate::program::steps::{Action, Step};

/// The functions for some steps, and only what those need.
#[derive(Default)]
pub(super) struct Definitions {
    library: Library,
    /// The name of each step's function, and the function with that left out.
    steps: Vec<(String, String)>,
}

impl Definitions {
    /// The name of a device function that computes the step from its operands. Defines it, once.
    pub(super) fn step(&mut self, step: &Step<'_>) -> Result<String> {
        let (label, working, names, body) = match step.action {
            Action::Cast => {
                ("cast", step.dtype, &["x"][..], cast(step.operands[0].dtype, step.dtype))
            }
            Action::Apply { operator, working } => {
                let name = operator.name();
                let Some(text) = operator.texts[working as usize] else {
                    bail!(
                        Device,
                        "{name} has no form for {working} on a GPU; add an arm such as \
                         `{} => cuda |{}| \"...\"` to its `operator!`, or move the operands to the CPU",
                        group(working),
                        operator.parameters().join(", ")
                    );
                };
                (name, working, text.parameters, text.body.trim())
            }
        };
        self.library.provide_for(body, working);

        let parameters = step.operands.iter().zip(names).map(|(operand, &name)| {
            format!("{} {}", type_name(operand.dtype), if name == "_" { "" } else { name })
        });
        // A comment would swallow the semicolon.
        let end = if body.contains("//") { "\n  ;" } else { ";" };
        let statements = if body.starts_with('{') { body } else { &format!("return {body}{end}") };
        let function = format!(
            "({}) -> {} {{\n  typedef {} T [[maybe_unused]];\n  {statements}\n}}\n",
            Vec::from_iter(parameters).join(", "),
            type_name(step.dtype),
            type_name(working),
        );
        let place = self.steps.iter().position(|(_, known)| *known == function);
        let place = place.unwrap_or_else(|| {
            let label = label.replace(|c: char| !c.is_ascii_alphanumeric(), "_");
            self.steps.push((format!("step{}_{label}", self.steps.len()), function));
            self.steps.len() - 1
        });
        Ok(format!("operators::{}", self.steps[place].0))
    }

    /// Everything defined so far, in an order that compiles.
    pub(super) fn text(&self) -> String {
        let steps = self.steps.iter().map(|(name, rest)| format!("DEVICE auto {name}{rest}"));
        format!("namespace operators {{\n{}{}}}\n", self.library.text(), String::from_iter(steps))
    }
}

/// The expression that casts `x` to `T`.
fn cast(from: DType, to: DType) -> &'static str {
    let is_complex = |dtype| Class::ComplexFloating.contains(dtype);
    match to {
        _ if from.is_half() => "widen(x)",
        _ if to.is_half() => "rounded_to<T>(rounded_to_odd(x))",
        DType::Bool if is_complex(from) => "x.re != 0 || x.im != 0",
        DType::Bool => "x != 0",
        _ if is_complex(from) => "with_parts<decltype(T::re)>(x)",
        _ if is_complex(to) => "T{decltype(T::re)(x), 0}",
        _ if Class::Integer.contains(to) && Class::RealFloating.contains(from) => "saturate<T>(x)",
        _ => "T(x)",
    }
}

/// How `operator!` spells the arm for a working dtype.
fn group(working: DType) -> &'static str {
    match working {
        DType::Float32 | DType::Float64 => "floats",
        _ if Class::Integer.contains(working) => "integers",
        _ if Class::ComplexFloating.contains(working) => "complex",
        _ => type_name(working),
    }
}
