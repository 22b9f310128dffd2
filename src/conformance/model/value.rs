//! Arguments and results, in the forms that the standard's signatures use.

use std::fmt;

use super::{HostArray, Scalar};
use crate::DType;

/// An argument or a result. It prints as Python would write it, with arrays abbreviated.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Value {
    /// Python's `None`; a new axis in an index.
    None,
    /// A `bool`, `int`, `float` or `complex`.
    Scalar(Scalar),
    /// A string.
    Str(String),
    /// A dtype.
    DType(DType),
    /// The device being judged, which is the subject's default unless its profile names one.
    Device,
    /// An array.
    Array(HostArray),
    /// A tuple.
    Tuple(Vec<Value>),
    /// A list.
    List(Vec<Value>),
    /// A named tuple, or an object with attributes, as its fields in order.
    Record(Vec<(String, Value)>),
    /// A slice in an index.
    Slice(Slice),
    /// `...` in an index.
    Ellipsis,
}

/// `start:stop:step`, with Python's meaning.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Slice {
    /// The first index taken.
    pub start: Option<i64>,
    /// The index before which the slice stops.
    pub stop: Option<i64>,
    /// The distance between indices.
    pub step: Option<i64>,
}

impl Value {
    /// The array, if this is one.
    ///
    /// ```
    /// assert!(xparray::conformance::Value::None.as_array().is_none());
    /// ```
    pub fn as_array(&self) -> Option<&HostArray> {
        if let Value::Array(array) = self { Some(array) } else { None }
    }

    /// The scalar, if this is one.
    ///
    /// ```
    /// use xparray::conformance::{Scalar, Value};
    /// assert_eq!(Value::from(-1).as_scalar(), Some(Scalar::Int(-1)));
    /// ```
    pub fn as_scalar(&self) -> Option<Scalar> {
        if let Value::Scalar(scalar) = self { Some(*scalar) } else { None }
    }

    pub(crate) fn as_dtype(&self) -> Option<DType> {
        if let Value::DType(dtype) = self { Some(*dtype) } else { None }
    }

    pub(crate) fn as_str(&self) -> Option<&str> {
        if let Value::Str(text) = self { Some(text) } else { None }
    }

    /// The items of a tuple, list or record; any other value as the only item.
    pub(crate) fn items(&self) -> Vec<&Value> {
        match self {
            Value::Tuple(items) | Value::List(items) => items.iter().collect(),
            Value::Record(fields) => fields.iter().map(|(_, value)| value).collect(),
            other => vec![other],
        }
    }

    /// An integer, or a tuple of integers.
    pub(crate) fn ints(&self) -> Vec<i64> {
        self.items().into_iter().filter_map(Value::as_scalar).map(|x| x.int() as i64).collect()
    }

    /// Every value inside that is not itself a tuple, list or record.
    pub(crate) fn leaves(&self) -> Vec<&Value> {
        match self {
            Value::Tuple(_) | Value::List(_) | Value::Record(_) => {
                self.items().into_iter().flat_map(Value::leaves).collect()
            }
            leaf => vec![leaf],
        }
    }

    pub(crate) fn for_each_array(&mut self, change: &mut impl FnMut(&mut HostArray)) {
        match self {
            Value::Array(array) => change(array),
            Value::Tuple(items) | Value::List(items) => {
                items.iter_mut().for_each(|item| item.for_each_array(change));
            }
            Value::Record(fields) => {
                fields.iter_mut().for_each(|(_, value)| value.for_each_array(change));
            }
            _ => {}
        }
    }

    /// Python source for the value, with `array` giving the text for each array.
    pub(crate) fn source(&self, array: &mut dyn FnMut(&HostArray) -> String) -> String {
        let mut joined = |items: &[Value]| {
            items.iter().map(|item| item.source(array)).collect::<Vec<_>>().join(", ")
        };
        match self {
            Value::None => "None".into(),
            Value::Scalar(scalar) => scalar.to_string(),
            Value::Str(text) => format!("{text:?}"),
            Value::DType(dtype) => format!("xp.{dtype}"),
            Value::Device => "device".into(),
            Value::Tuple(items) if items.len() == 1 => format!("({},)", joined(items)),
            Value::Tuple(items) => format!("({})", joined(items)),
            Value::List(items) => format!("[{}]", joined(items)),
            Value::Array(values) => array(values),
            Value::Record(fields) => {
                let fields = fields.iter().map(|(name, x)| format!("{name}={}", x.source(array)));
                format!("({})", fields.collect::<Vec<_>>().join(", "))
            }
            Value::Slice(Slice { start, stop, step }) => {
                format!("slice({})", joined(&[*start, *stop, *step].map(Value::from)))
            }
            Value::Ellipsis => "...".into(),
        }
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.source(&mut HostArray::to_string))
    }
}

impl fmt::Display for Slice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let text = |bound: Option<i64>| bound.map(|x| x.to_string()).unwrap_or_default();
        write!(f, "{}:{}", text(self.start), text(self.stop))?;
        self.step.map_or(Ok(()), |step| write!(f, ":{step}"))
    }
}

impl<S: Into<Scalar>> From<S> for Value {
    fn from(scalar: S) -> Value {
        Value::Scalar(scalar.into())
    }
}

impl From<HostArray> for Value {
    fn from(array: HostArray) -> Value {
        Value::Array(array)
    }
}

impl From<DType> for Value {
    fn from(dtype: DType) -> Value {
        Value::DType(dtype)
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Value {
        Value::Str(text.into())
    }
}

impl<T: Into<Value>> From<Option<T>> for Value {
    fn from(value: Option<T>) -> Value {
        value.map_or(Value::None, Into::into)
    }
}

/// A tuple.
impl<T: Into<Value>> From<Vec<T>> for Value {
    fn from(items: Vec<T>) -> Value {
        Value::Tuple(items.into_iter().map(Into::into).collect())
    }
}

/// A tuple.
impl<T: Into<Value> + Clone> From<&[T]> for Value {
    fn from(items: &[T]) -> Value {
        items.to_vec().into()
    }
}
