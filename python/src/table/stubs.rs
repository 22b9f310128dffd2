//! The type stubs of the table's functions, for `tools/write_stubs.py` to lay out.

use std::collections::BTreeMap;

use pyo3::prelude::*;
use xparray::dynamic::binding::{Kind, Parameter, Returns};
use xparray::dynamic::{self, Function};

use crate::namespace::module_of;

/// The definitions of each module, by its name.
#[pyfunction]
pub fn stubs() -> BTreeMap<String, Vec<String>> {
    let mut modules = BTreeMap::<_, Vec<_>>::new();
    for function in dynamic::functions() {
        if let Returns::Record(name, fields) = function.returns() {
            let field = |&(name, kind): &_| format!("\n    {name}: {}", result_annotation(kind));
            let class =
                format!("class {name}(NamedTuple):{}", String::from_iter(fields.iter().map(field)));
            let root = modules.entry("xparray".into()).or_default();
            if !root.contains(&class) {
                root.push(class);
            }
        }
        if super::is_also_at_top(function) {
            let alias = format!("{} = {}", function.short_name(), function.name());
            modules.entry("xparray".into()).or_default().push(alias);
        }
        modules.entry(module_of(function.name())).or_default().push(definition(function));
    }
    modules
}

fn definition(function: &Function) -> String {
    let signature =
        function.signature_with(&|Parameter { name, kind, choices, default_text, .. }| {
            let default = default_text.map(|text| format!(" = {text}")).unwrap_or_default();
            format!("{name}: {}{default}", annotation(*kind, choices))
        });
    let signature = super::out::added_to(signature, function, "out: Array | None = None");
    let result = match function.returns() {
        Returns::Array | Returns::View | Returns::ReadOnlyView | Returns::ViewOrCopy => "Array",
        Returns::Arrays | Returns::Views | Returns::ReadOnlyViews => "tuple[Array, ...]",
        Returns::OneOrMore => "Any",
        Returns::Bool => "_Bool",
        Returns::DType => "DType",
        Returns::Shape => "tuple[int, ...]",
        Returns::Record(name, _) => name,
    };
    let doc = function.doc().replace('\\', "\\\\").replace('\n', "\n    ");
    let end = if doc.contains('\n') || doc.ends_with('"') { "\n    " } else { "" };
    format!("def {}({signature}) -> {result}:\n    \"\"\"{doc}{end}\"\"\"", function.short_name())
}

fn result_annotation(kind: Kind) -> String {
    match kind {
        Kind::Array => "Array".into(),
        Kind::DType => "DType".into(),
        other => annotation(other, &[]),
    }
}

fn annotation(kind: Kind, choices: &[&str]) -> String {
    let of = |kind: &Kind| annotation(*kind, choices);
    match kind {
        Kind::Array | Kind::Like | Kind::Gathered | Kind::Terms => "_Operand".into(),
        Kind::Operand | Kind::Leading | Kind::Condition => "_Operand".into(),
        Kind::Widths => "_Operand | dict[int, int | tuple[int, int]]".into(),
        Kind::Object => "object".into(),
        Kind::Number | Kind::Inexact => "complex".into(),
        Kind::Bool => "_Bool".into(),
        Kind::Int | Kind::WideInt => "int".into(),
        Kind::Float => "float".into(),
        Kind::Ints => "_Ints".into(),
        Kind::Literal if choices.is_empty() => "str".into(),
        Kind::Literal => format!("Literal{choices:?}"),
        Kind::DType => "_DType".into(),
        Kind::HasDType => "_DType | _SupportsArray".into(),
        Kind::Device => "_Device".into(),
        Kind::Optional(kind) => format!("{} | None", of(kind)),
        Kind::Either(first, second) => format!("{} | {}", of(first), of(second)),
        Kind::Sequence(item) => format!("Sequence[{}]", of(item)),
        Kind::OneOrMore(item) => format!("{0} | tuple[{0}, ...]", of(item)),
        Kind::Pair(item) => format!("tuple[{0}, {0}]", of(item)),
        Kind::Variadic(item) => of(item),
    }
}
