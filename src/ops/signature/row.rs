//! What [`functions!`](super::functions) expands to.

use super::kind::{Kind, Returns};
use super::types::Type;
use super::value::Value;
use crate::error::{Error, ErrorKind, Result};

/// From a value for each parameter, about how many elements the call touches.
pub(crate) type Work = fn(&[Value<'_>]) -> usize;

pub(crate) type Body = fn(&mut Arguments<'_>) -> Result<Value<'static>>;

/// One function, as it is written.
pub(crate) struct Row {
    pub name: &'static str,
    pub chapter: &'static str,
    pub doc: &'static str,
    pub parameters: &'static [Declared],
    pub returns: Returns,
    pub work: Option<Work>,
    pub body: Body,
}

/// A parameter as it is written, or with no kind `/` or `*`.
#[derive(Clone, Copy)]
pub(crate) struct Declared {
    pub name: &'static str,
    pub kind: Option<Kind>,
    pub choices: &'static [&'static str],
    /// A Python literal.
    pub default: Option<&'static str>,
}

impl Declared {
    pub const fn new(name: &'static str) -> Declared {
        Declared { name, kind: None, choices: &[], default: None }
    }

    pub const fn of(self, kind: Kind) -> Declared {
        Declared { kind: Some(kind), ..self }
    }

    pub const fn among(self, choices: &'static [&'static str]) -> Declared {
        Declared { choices, ..self }
    }

    pub const fn or(self, default: &'static str) -> Declared {
        Declared { default: Some(default), ..self }
    }
}

/// A value for each parameter of a function, in order.
pub(crate) struct Arguments<'a>(std::slice::Iter<'a, Value<'a>>);

impl<'a> Arguments<'a> {
    pub fn new(values: &'a [Value<'a>]) -> Self {
        Arguments(values.iter())
    }

    /// The next value, as the type of its parameter gives it to a body.
    pub fn take<T: Type>(&mut self, parameter: &str) -> Result<T::Taken<'a>> {
        let value = self.0.next().expect("a value for each parameter");
        T::take(value).ok_or_else(|| mismatch(parameter, T::KIND, value))
    }
}

#[cold]
fn mismatch(parameter: &str, kind: Kind, value: &Value<'_>) -> Error {
    let parameter = parameter.trim_start_matches("r#");
    Error::new(ErrorKind::Value, format!("'{parameter}' must be {kind}, not {}", value.describe()))
}
