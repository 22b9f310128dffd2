//! One request to a subject.

use super::{HostArray, Layout, Scalar, Value, spec};
use crate::DType;

/// How a function is invoked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Form {
    /// `xp.add(x1, x2)`. The name `__getitem__` means `x[key]`, and `__setitem__` means
    /// `x[key] = value` with `x` as the result. Other such names are methods of the first argument,
    /// and so is `to_device`.
    Function,
    /// `x1 + x2` or `-x`. A scalar on the left makes it the reflected operator.
    Operator,
    /// `x1 += x2`, with `x1` as the result.
    InPlace,
    /// `x.mT`: the attribute of this name.
    Attribute(&'static str),
    /// As a function, and then every element of the result is set to zero. The arguments must
    /// stay as they were, which shows that the result is a copy.
    Overwriting,
}

/// What happens around a call.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum History {
    Alone,
    /// It is also made before and after, and those two results are overwritten.
    Repeated,
    /// It is first made while the same arrays hold other values.
    ArgumentsRestored,
    /// Afterwards each argument is overwritten, except the target of a write.
    ArgumentsOverwritten,
}

/// Where a call's arrays are put, and where its result must be, among the listed devices.
/// [`Value::Device`] means the second.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Placement {
    pub arguments: usize,
    pub result: usize,
}

/// A function with its arguments, for a [`Subject`](super::Subject) to evaluate.
#[derive(Clone, Debug, PartialEq)]
pub struct Call {
    pub(crate) function: &'static str,
    pub(crate) form: Form,
    pub(crate) args: Vec<Value>,
    pub(crate) keywords: Vec<(&'static str, Value)>,
    pub(crate) variant: usize,
    pub(crate) history: History,
    pub(crate) placement: Option<Placement>,
    /// Python statements to run in place of the function. They fail by raising.
    pub(crate) program: Option<&'static str>,
}

impl Call {
    /// The standard's name for the function, such as `add` or `linalg.svd`.
    ///
    /// ```
    /// # use xparray::conformance::Call;
    /// let is_linalg = |call: &Call| call.function().starts_with("linalg.");
    /// ```
    pub fn function(&self) -> &'static str {
        self.function
    }

    /// How the function is invoked.
    ///
    /// ```
    /// # use xparray::conformance::{Call, Form};
    /// let is_plain = |call: &Call| call.form() == Form::Function;
    /// ```
    pub fn form(&self) -> Form {
        self.form
    }

    /// The positional arguments.
    ///
    /// ```
    /// # use xparray::conformance::Call;
    /// let is_reflected = |call: &Call| call.args()[0].as_scalar().is_some();
    /// ```
    pub fn args(&self) -> &[Value] {
        &self.args
    }

    /// The keyword arguments. Those left out take their defaults.
    ///
    /// ```
    /// # use xparray::conformance::Call;
    /// let uses_defaults = |call: &Call| call.keywords().is_empty();
    /// ```
    pub fn keywords(&self) -> &[(&'static str, Value)] {
        &self.keywords
    }

    /// The argument for the standard's parameter `name`, given by position or by keyword, unless
    /// it is left out or `None`.
    ///
    /// ```
    /// # use xparray::conformance::Call;
    /// let axis = |call: &Call| Some(call.get("axis")?.as_scalar()?.int());
    /// ```
    pub fn get(&self, name: &str) -> Option<&Value> {
        let by_keyword = self.keywords.iter().find(|(keyword, _)| *keyword == name);
        let by_position = || self.args.get(spec::entry(self.function)?.position(name)?);
        let value = by_keyword.map(|(_, value)| value).or_else(by_position);
        value.filter(|value| **value != Value::None)
    }

    /// Every array in the call, however nested: positional ones first, then keywords.
    ///
    /// ```
    /// # use xparray::conformance::Call;
    /// let has_0d = |call: &Call| call.arrays().iter().any(|x| x.shape().is_empty());
    /// ```
    pub fn arrays(&self) -> Vec<&HostArray> {
        self.leaves().filter_map(Value::as_array).collect()
    }

    /// Which of the subject's [`variants`](super::Profile::variants) to use; 0 if it has none.
    ///
    /// ```
    /// # use xparray::conformance::Call;
    /// let device = |call: &Call| ["cpu", "gpu"][call.variant()];
    /// ```
    pub fn variant(&self) -> usize {
        self.variant
    }

    /// The call without a keyword, for a subject that deals with it and passes the rest on.
    ///
    /// ```
    /// # use xparray::conformance::{Call, Native, Outcome, Subject};
    /// fn on_any_device(call: &Call) -> Outcome {
    ///     Native.call(&call.without("device"))
    /// }
    /// ```
    pub fn without(&self, keyword: &str) -> Call {
        let mut call = self.clone();
        call.keywords.retain(|(name, _)| *name != keyword);
        call
    }

    pub(crate) fn new(function: &'static str) -> Call {
        Call {
            function,
            form: Form::Function,
            args: Vec::new(),
            keywords: Vec::new(),
            variant: 0,
            history: History::Alone,
            placement: None,
            program: None,
        }
    }

    pub(crate) fn arg(mut self, value: impl Into<Value>) -> Call {
        self.args.push(value.into());
        self
    }

    pub(crate) fn kw(mut self, name: &'static str, value: impl Into<Value>) -> Call {
        self.keywords.push((name, value.into()));
        self
    }

    /// Passes the keyword only if there is a value for it.
    pub(crate) fn maybe(self, name: &'static str, value: Option<impl Into<Value>>) -> Call {
        match value {
            Some(value) => self.kw(name, value),
            None => self,
        }
    }

    pub(crate) fn in_form(self, form: Form) -> Call {
        Call { form, ..self }
    }

    /// The positional argument that the function's own cases always make an array.
    pub(crate) fn array(&self, position: usize) -> &HostArray {
        self.args[position].as_array().expect("the case passes an array here")
    }

    pub(crate) fn scalar(&self, name: &str) -> Option<Scalar> {
        self.get(name).and_then(Value::as_scalar)
    }

    pub(crate) fn flag(&self, name: &str) -> Option<bool> {
        self.scalar(name).map(Scalar::truth)
    }

    pub(crate) fn dtype(&self, name: &str) -> Option<DType> {
        self.get(name).and_then(Value::as_dtype)
    }

    /// The Python operator that spells the function, if there is one.
    pub(crate) fn operator(&self) -> Option<&'static str> {
        spec::entry(self.function)?.operator.as_deref()
    }

    /// Whether the call is meant to change its first argument.
    pub(crate) fn writes(&self) -> bool {
        self.form == Form::InPlace || self.function == "__setitem__"
    }

    pub(crate) fn leaves(&self) -> impl Iterator<Item = &Value> {
        let keywords = self.keywords.iter().map(|(_, value)| value);
        self.args.iter().chain(keywords).flat_map(Value::leaves)
    }

    /// Each argument with the name of its parameter, which is empty for a variadic one.
    pub(crate) fn named(&self) -> impl Iterator<Item = (&'static str, &Value)> {
        let names = spec::entry(self.function).into_iter().flat_map(|entry| entry.positional());
        let positional = names.chain(std::iter::repeat("")).zip(&self.args);
        positional.chain(self.keywords.iter().map(|(name, value)| (*name, value)))
    }

    /// The call with each argument replaced, given the name of its parameter.
    pub(crate) fn map_named(&self, map: impl Fn(&str, &Value) -> Value) -> Call {
        let mut call = self.clone();
        let values = call.args.iter_mut().chain(call.keywords.iter_mut().map(|(_, value)| value));
        values.zip(self.named()).for_each(|(value, (name, old))| *value = map(name, old));
        call
    }

    /// The number of elements in its largest array.
    pub(crate) fn size(&self) -> usize {
        self.arrays().into_iter().map(HostArray::size).max().unwrap_or(0)
    }

    /// The number of axes of the array that has most.
    pub(crate) fn ndim(&self) -> usize {
        self.arrays().into_iter().map(HostArray::ndim).max().unwrap_or(0)
    }

    /// The same call on arrays that are contiguous and share nothing.
    pub(crate) fn plain(&self) -> Call {
        self.map_arrays(|_, x| x.laid_out(Layout::Contiguous))
    }

    /// The call with the array at one place in [`Call::arrays`] replaced.
    pub(crate) fn map_array(&self, place: usize, map: impl Fn(&HostArray) -> HostArray) -> Call {
        self.map_arrays(|at, array| if at == place { map(array) } else { array.clone() })
    }

    /// The call with each array replaced, given its place in [`Call::arrays`].
    ///
    /// ```
    /// # use xparray::conformance::Call;
    /// fn contiguous(call: &Call) -> Call {
    ///     use xparray::conformance::HostArray;
    ///     call.map_arrays(|_, x| HostArray::from_ndarray(x.dtype(), &x.to_ndarray(|x| x)))
    /// }
    /// ```
    pub fn map_arrays(&self, mut map: impl FnMut(usize, &HostArray) -> HostArray) -> Call {
        let (mut call, mut place) = (self.clone(), 0);
        for value in call.args.iter_mut().chain(call.keywords.iter_mut().map(|(_, value)| value)) {
            value.for_each_array(&mut |array| {
                *array = map(place, array);
                place += 1;
            });
        }
        call
    }
}
