//! Calls of the table's functions by the module's own code.

use pyo3::prelude::*;
use xparray::DType;
use xparray::dynamic::{Function, Value};

use super::arguments::Arguments;
use super::dispatch;
use crate::array::Array;

/// The table's function of this name.
macro_rules! function {
    ($($name:ident).+) => {{
        static FOUND: std::sync::LazyLock<&xparray::dynamic::Function> =
            std::sync::LazyLock::new(|| {
                let name = [$(stringify!($name)),+].join(".");
                xparray::dynamic::find(&name).expect("it is in the table")
            });
        *FOUND
    }};
}
pub(crate) use function;

/// `run!(sum(x, axis))` calls the function with its first parameters, keywords too, in their order.
macro_rules! run {
    ($($name:ident).+ ($first:expr $(, $rest:expr)*)) => {
        $crate::table::direct::call(
            $crate::table::direct::function!($($name).+),
            $first.as_any(),
            [$($rest.into()),*],
        )
    };
}
pub(crate) use run;

/// Objects are borrowed, since one more reference would make a temporary look held.
pub enum Given<'a, 'py> {
    Default,
    Object(&'a Bound<'py, PyAny>),
    Value(Value<'static>),
}

impl<'a, 'py> From<&'a Bound<'py, PyAny>> for Given<'a, 'py> {
    fn from(object: &'a Bound<'py, PyAny>) -> Self {
        Given::Object(object)
    }
}

impl<'a, 'py, T: Into<Given<'a, 'py>>> From<Option<T>> for Given<'a, 'py> {
    fn from(given: Option<T>) -> Self {
        given.map_or(Given::Default, Into::into)
    }
}

impl From<Vec<i64>> for Given<'_, '_> {
    fn from(ints: Vec<i64>) -> Self {
        Given::Value(Value::Ints(ints.into()))
    }
}

macro_rules! plain_values {
    ($($type:ty),*) => {$(
        impl From<$type> for Given<'_, '_> {
            fn from(value: $type) -> Self {
                Given::Value(value.into())
            }
        }
    )*};
}
plain_values!(bool, i64, f64, DType);

pub fn call<'py, const N: usize>(
    function: &Function,
    first: &Bound<'py, PyAny>,
    rest: [Given<'_, 'py>; N],
) -> PyResult<Bound<'py, Array>> {
    let (py, first) = (first.py(), std::slice::from_ref(first));
    let (mut arguments, mut rest) = (Arguments::of(function), rest.into_iter());
    arguments.push(&function.parameters()[0], first)?;
    for parameter in &function.parameters()[1..] {
        match rest.next().unwrap_or(Given::Default) {
            Given::Default => arguments.push(parameter, &[])?,
            Given::Object(object) => arguments.push(parameter, std::slice::from_ref(object))?,
            Given::Value(value) => arguments.values.push(value),
        }
    }
    arguments.settle(py, function)?;
    Ok(dispatch::call(py, function, &mut arguments, first)?.into_python(py)?.cast_into_exact()?)
}
