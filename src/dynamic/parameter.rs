//! A function's parameters, and their text in Python.

use crate::ops::signature::kind::Kind;
use crate::ops::signature::row::Declared;
use crate::ops::signature::value::Value;

/// How an argument may be given.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Passing {
    /// Only by position.
    Position,
    /// By position or by keyword.
    Either,
    /// As all the remaining positional arguments.
    Variadic,
    /// Only by keyword.
    Keyword,
}

/// One parameter of a function.
#[derive(Clone, Debug)]
pub struct Parameter {
    /// Its name.
    pub name: &'static str,
    /// What it takes.
    pub kind: Kind,
    /// The strings that a [`Kind::Literal`] stands for.
    pub choices: &'static [&'static str],
    /// How it is given.
    pub passing: Passing,
    /// Its value if it is left out.
    pub default: Option<Value<'static>>,
    /// That value as a Python literal.
    pub default_text: Option<&'static str>,
}

/// The parameters of a row, with `/` and `*` turned into the way in which each is passed.
pub(super) fn resolve(declared: &[Declared]) -> Vec<Parameter> {
    let has_slash = declared.iter().any(|item| item.name == "/");
    let mut passing = if has_slash { Passing::Position } else { Passing::Either };
    let mut parameters = Vec::new();
    for &Declared { name, kind, choices, default } in declared {
        let Some(kind) = kind else {
            passing = if name == "/" { Passing::Either } else { Passing::Keyword };
            continue;
        };
        let is_variadic = matches!(kind, Kind::Variadic(_));
        parameters.push(Parameter {
            name: name.trim_start_matches("r#"),
            kind,
            choices,
            passing: if is_variadic { Passing::Variadic } else { passing },
            default: default.map(literal),
            default_text: default,
        });
        if is_variadic {
            passing = Passing::Keyword;
        }
    }
    parameters
}

fn literal(text: &'static str) -> Value<'static> {
    match text {
        "None" => Value::None,
        "True" => true.into(),
        "False" => false.into(),
        _ if text.starts_with('"') => text.trim_matches('"').into(),
        _ if let Ok(int) = text.parse::<i128>() => int.into(),
        _ if let Ok(real) = text.parse::<f64>() => real.into(),
        _ => panic!("the default `{text}` is not None, True, False, a string or a number"),
    }
}

/// The parameters as Python lists them, with `/` and `*`. `text` gives each one's own.
pub(super) fn list(parameters: &[Parameter], text: &dyn Fn(&Parameter) -> String) -> String {
    let mut items = Vec::new();
    for group in parameters.chunk_by(|a, b| a.passing == b.passing) {
        let passing = group[0].passing;
        if passing == Passing::Keyword && parameters.iter().all(|p| p.passing != Passing::Variadic)
        {
            items.push("*".into());
        }
        let star = if passing == Passing::Variadic { "*" } else { "" };
        items.extend(group.iter().map(|parameter| format!("{star}{}", text(parameter))));
        if passing == Passing::Position {
            items.push("/".into());
        }
    }
    items.join(", ")
}
