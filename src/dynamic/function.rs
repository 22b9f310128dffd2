//! One function of the table.

use super::deferral::Deferral;
use super::parameter::{self, Parameter};
use crate::error::{Result, named};
use crate::ops::signature::kind::{Kind, Returns};
use crate::ops::signature::row::{Arguments, Body, Declared, Row, Work};
use crate::ops::signature::types::{Operand, Type};
use crate::ops::signature::value::Value;
use crate::ops::signature::work::{broadcast_size, largest_size};
use crate::registry::Operator;

/// A function of the library, as [`find`](super::find) gives it.
///
/// ```
/// use xparray::{array, dynamic};
///
/// let arange = dynamic::find("arange").unwrap();
/// assert_eq!(arange.call(&[3.into()], &[])?, array![0i64, 1, 2].into());
/// # Ok::<(), xparray::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Function {
    name: String,
    pub(super) short_name: &'static str,
    chapter: &'static str,
    doc: String,
    parameters: Vec<Parameter>,
    returns: Returns,
    work: Work,
    code: Code,
    pub(super) deferral: Option<Deferral>,
}

#[derive(Clone, Copy, Debug)]
enum Code {
    Row(Body),
    Operator(&'static Operator),
}

impl Function {
    pub(super) fn of_row(row: &Row) -> Function {
        let parameters = parameter::resolve(row.parameters);
        let usual_work: Work = match parameters.first().map(|first| first.kind) {
            Some(Kind::Operand | Kind::Leading | Kind::Condition) => |all| broadcast_size(all),
            _ => |all| largest_size(all),
        };
        Function {
            name: row.name.into(),
            short_name: row.name.rsplit_once('.').map_or(row.name, |(_, name)| name),
            chapter: row.chapter,
            doc: Vec::from_iter(row.doc.lines().map(str::trim)).join("\n"),
            parameters,
            returns: row.returns,
            work: row.work.unwrap_or(usual_work),
            code: Code::Row(row.body),
            deferral: Deferral::of_row(row.name),
        }
    }

    pub(super) fn of_operator(operator: &'static Operator) -> Function {
        let operands =
            operator.parameters().iter().map(|name| Declared::new(name).of(Kind::Operand));
        Function {
            name: operator.name().into(),
            short_name: operator.name(),
            chapter: "elementwise",
            doc: format!("{operator:?}, for each element."),
            parameters: parameter::resolve(&Vec::from_iter(operands.chain([Declared::new("/")]))),
            returns: Returns::Array,
            work: |all| broadcast_size(all),
            code: Code::Operator(operator),
            deferral: Some(Deferral::Operator(operator)),
        }
    }

    /// The same function, in the namespace and chapter of an extension.
    pub(super) fn repeated_in(&self, extension: &'static str) -> Function {
        Function { name: format!("{extension}.{}", self.name), chapter: extension, ..self.clone() }
    }

    /// The name in Python, such as `sum`, `linalg.svd` or `extra.isclose`.
    ///
    /// ```
    /// assert!(xparray::dynamic::functions().any(|function| function.name() == "where"));
    /// ```
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The chapter of the standard, or `extra`.
    ///
    /// ```
    /// assert_eq!(xparray::dynamic::find("argmax").unwrap().chapter(), "searching");
    /// ```
    pub fn chapter(&self) -> &'static str {
        self.chapter
    }

    /// What it does, in a line or a few.
    ///
    /// ```
    /// assert_eq!(xparray::dynamic::find("mean").unwrap().doc(), "The arithmetic mean.");
    /// ```
    pub fn doc(&self) -> &str {
        &self.doc
    }

    /// The parameters, as in a Python signature.
    ///
    /// ```
    /// let meshgrid = xparray::dynamic::find("meshgrid").unwrap();
    /// assert_eq!(meshgrid.signature(), "*arrays, indexing='xy'");
    /// ```
    pub fn signature(&self) -> String {
        self.signature_with(&|Parameter { name, default_text, .. }| match default_text {
            Some(default) => format!("{name}={}", default.replace('"', "'")),
            None => name.to_string(),
        })
    }
}

/// For a binding to another language.
#[doc(hidden)]
impl Function {
    /// The name without its namespace.
    pub fn short_name(&self) -> &str {
        self.short_name
    }

    #[inline]
    pub fn parameters(&self) -> &[Parameter] {
        &self.parameters
    }

    /// The signature, with `text` giving each parameter's.
    pub fn signature_with(&self, text: &dyn Fn(&Parameter) -> String) -> String {
        parameter::list(&self.parameters, text)
    }

    #[inline]
    pub fn returns(&self) -> Returns {
        self.returns
    }

    /// The elementwise operator, if the function is no more than a call of one.
    #[inline]
    pub fn operator(&self) -> Option<&'static Operator> {
        if let Code::Operator(operator) = self.code { Some(operator) } else { None }
    }

    /// About how many elements [`Function::run`] would touch.
    #[inline]
    pub fn work(&self, values: &[Value<'_>]) -> usize {
        (self.work)(values)
    }

    /// Calls the function with a value for each parameter, in order.
    #[inline]
    pub fn run(&self, values: &[Value<'_>]) -> Result<Value<'static>> {
        let mut arguments = Arguments::new(values);
        named(self.short_name, || match self.code {
            Code::Row(body) => body(&mut arguments),
            Code::Operator(operator) => {
                if !values.iter().all(|value| matches!(value, Value::Array(_) | Value::Scalar(_))) {
                    for name in operator.parameters() {
                        arguments.take::<Operand>(name)?;
                    }
                }
                operator.call(values.iter().filter_map(Operand::take)).map(Value::from)
            }
        })
    }
}
