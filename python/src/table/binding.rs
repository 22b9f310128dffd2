//! One function of the table, called with Python's objects.

use pyo3::exceptions::PyTypeError;
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::{IntoPyDict, PyString, PyTuple};
use xparray as xp;
use xparray::dynamic::Function;
use xparray::dynamic::binding::{Kind, Returns, Source};

use super::arguments::Arguments;
use super::{dispatch, objects, out};
use crate::quick;

pub struct Binding {
    pub function: &'static Function,
    /// The parameters' names, interned as the keywords in a program's text are.
    names: Vec<Py<PyString>>,
    /// The named tuple that the function returns.
    record: Option<Py<PyAny>>,
    on_object: Option<objects::Handler>,
    takes_out: bool,
}

impl Binding {
    pub fn new(root: &Bound<'_, PyModule>, function: &'static Function) -> PyResult<Binding> {
        let (parameters, on_object) = (function.parameters(), objects::handler(function.name()));
        let takes_object = parameters.iter().any(|parameter| parameter.kind == Kind::Object);
        assert!(on_object.is_some() || !takes_object, "{} needs a handler", function.name());
        let names = parameters.iter().map(|p| PyString::intern(root.py(), p.name).unbind());
        let record = match function.returns() {
            Returns::Record(name, fields) => Some(record_class(root, name, fields)?.unbind()),
            _ => None,
        };
        let takes_out = out::is_taken_by(function);
        Ok(Binding { function, names: names.collect(), record, on_object, takes_out })
    }

    /// `objects` has the positional arguments, and then the value for each of the `keywords`.
    #[inline]
    pub fn call<'py>(
        &self,
        py: Python<'py>,
        objects: &[Bound<'py, PyAny>],
        keywords: Option<&Bound<'py, PyTuple>>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let function = self.function;
        if keywords.is_none()
            && let Some(result) = quick::call(function, objects)
        {
            return result;
        }
        let (positional, named) = objects.split_at(objects.len() - keywords.map_or(0, |k| k.len()));
        let names = || keywords.into_iter().flat_map(|names| names.iter_borrowed());
        let out_at = self.takes_out.then(|| names().position(|name| is_out(&name))).flatten();
        let others = names().enumerate().filter(|&(at, _)| Some(at) != out_at);
        let sources = function.bind(positional.len(), others.map(|(_, name)| self.place_of(&name)));
        let sources = sources.map_err(|error| PyTypeError::new_err(error.to_string()))?;

        let mut arguments = Arguments::of(function);
        for (place, (parameter, source)) in function.parameters().iter().zip(sources).enumerate() {
            arguments.push(
                parameter,
                match source {
                    Source::Default => &[],
                    Source::Position => &positional[place..=place],
                    Source::Remainder => &positional[place..],
                    Source::Keyword(number) => {
                        let at = usize::from(number);
                        let at = at + usize::from(out_at.is_some_and(|out_at| out_at <= at));
                        &named[at..=at]
                    }
                },
            )?;
        }
        arguments.settle(py, function)?;

        if let Some(out) = out_at.map(|at| &named[at]).filter(|out| !out.is_none()) {
            return out::call(function, &mut arguments, out).map(|()| out.clone());
        }
        if let Some(handler) = self.on_object
            && let Some(array) = handler(&positional[0], &arguments.values)?
        {
            return Ok(array.into_any());
        }
        let first =
            if let Source::Keyword(at) = sources[0] { &named[at.into()..] } else { positional };
        let result = dispatch::call(py, function, &mut arguments, first)?.into_python(py)?;
        match &self.record {
            // This is what the class does with its fields, but without running Python code.
            Some(class) => {
                py.get_type::<PyTuple>().call_method1(intern!(py, "__new__"), (class, result))
            }
            None => Ok(result),
        }
    }

    #[inline]
    fn place_of(&self, keyword: &Bound<'_, PyAny>) -> xp::Result<usize> {
        match self.names.iter().position(|name| name.is(keyword)) {
            Some(place) => Ok(place),
            None => self.function.place_of(&keyword.to_string()),
        }
    }
}

fn is_out(keyword: &Bound<'_, PyAny>) -> bool {
    let out = intern!(keyword.py(), "out");
    keyword.is(out) || keyword.eq(out).unwrap_or(false)
}

/// The class of this name in the root module, where the first call puts it.
fn record_class<'py>(
    root: &Bound<'py, PyModule>,
    name: &str,
    fields: &[(&str, Kind)],
) -> PyResult<Bound<'py, PyAny>> {
    if !root.hasattr(name)? {
        let fields = Vec::from_iter(fields.iter().map(|(field, _)| field));
        let keywords = [("module", "xparray")].into_py_dict(root.py())?;
        let collections = root.py().import("collections")?;
        root.add(name, collections.call_method("namedtuple", (name, fields), Some(&keywords))?)?;
    }
    root.getattr(name)
}
