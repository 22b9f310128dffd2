//! Arguments and results whose types are known only at run time.

use std::borrow::Cow;

use smallvec::SmallVec;

use crate::__private::try_collect;
use crate::foreign::deferred::Graph;
use crate::{Array, DType, Device, DynArray, ElementType, Result, Scalar};

/// An argument or a result of a [`Function`](crate::dynamic::Function).
///
/// ```
/// use xparray::{Scalar, array, dynamic::Value};
///
/// let x = array![1, 2].into_dyn();
/// assert_eq!(Value::from(&x).as_array(), Some(&x));
/// assert_eq!(Value::from(-1), Value::Scalar(Scalar::Int(-1)));
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Value<'a> {
    /// Python's `None`.
    None,
    /// A bool or a number.
    Scalar(Scalar),
    /// A name, such as that of a mode.
    Str(Cow<'a, str>),
    /// A dtype.
    DType(DType),
    /// A device.
    Device(Device),
    /// An array.
    Array(Cow<'a, DynArray>),
    /// A shape or a list of axes. As an argument, a tuple of integers does as well.
    Ints(SmallVec<[i64; 8]>),
    /// A tuple, a list, or the fields of a record in order.
    Tuple(Vec<Value<'a>>),
    /// An array that has yet to be computed.
    #[doc(hidden)]
    Graph(Graph),
}

impl<'a> Value<'a> {
    /// The array, if this is one.
    ///
    /// ```
    /// assert_eq!(xparray::dynamic::Value::None.as_array(), None);
    /// ```
    #[inline]
    pub fn as_array(&self) -> Option<&DynArray> {
        if let Value::Array(array) = self { Some(array) } else { None }
    }

    /// The items of a [`Value::Tuple`], and any other value as the only item.
    ///
    /// ```
    /// use xparray::dynamic::Value;
    ///
    /// assert_eq!(Value::Tuple(vec![1.into(), Value::None]).items().len(), 2);
    /// assert_eq!(Value::None.items(), [Value::None]);
    /// ```
    #[inline]
    pub fn items(&self) -> &[Value<'a>] {
        if let Value::Tuple(items) = self { items } else { std::slice::from_ref(self) }
    }

    /// The same value, borrowing nothing. No element is copied.
    ///
    /// ```
    /// let name = String::from("ortho");
    /// let value = xparray::dynamic::Value::from(name.as_str()).into_owned();
    /// drop(name);
    /// assert_eq!(value, "ortho".into());
    /// ```
    pub fn into_owned(self) -> Value<'static> {
        match self {
            Value::None => Value::None,
            Value::Scalar(scalar) => Value::Scalar(scalar),
            Value::Str(text) => Value::Str(text.into_owned().into()),
            Value::DType(dtype) => Value::DType(dtype),
            Value::Device(device) => Value::Device(device),
            Value::Array(array) => array.into_owned().into(),
            Value::Ints(ints) => Value::Ints(ints),
            Value::Graph(graph) => Value::Graph(graph),
            Value::Tuple(items) => Value::Tuple(items.into_iter().map(Value::into_owned).collect()),
        }
    }

    /// The dtype and shape of an array, computed or not.
    #[doc(hidden)]
    #[inline]
    pub fn outline(&self) -> Option<(DType, &[usize])> {
        match self {
            Value::Array(x) => Some((x.dtype(), x.shape())),
            Value::Graph(graph) => Some((graph.dtype(), graph.shape())),
            _ => None,
        }
    }

    /// The GPU that it names, or on which it or one of its items lies.
    #[doc(hidden)]
    #[inline]
    pub fn gpu(&self) -> Option<Device> {
        let own = |value: &Value<'_>| match value {
            Value::Array(x) => Some(x.device()),
            Value::Graph(graph) => Some(graph.device()),
            Value::Device(device) => Some(*device),
            _ => None,
        };
        self.items().iter().filter_map(own).find(|&device| device != Device::HOST)
    }

    pub(super) fn describe(&self) -> String {
        match self {
            Value::None => "None".into(),
            Value::Scalar(scalar) => scalar.to_string(),
            Value::Str(text) => format!("{text:?}"),
            Value::DType(dtype) => format!("the dtype {dtype}"),
            Value::Device(device) => format!("the device {device}"),
            Value::Array(_) | Value::Graph(_) => "an array".into(),
            Value::Ints(ints) => format!("a tuple of {} integers", ints.len()),
            Value::Tuple(items) => format!("this tuple of {}", items.len()),
        }
    }
}

impl<S: Into<Scalar>> From<S> for Value<'_> {
    #[inline]
    fn from(scalar: S) -> Self {
        Value::Scalar(scalar.into())
    }
}

impl<'a> From<&'a str> for Value<'a> {
    fn from(text: &'a str) -> Self {
        Value::Str(text.into())
    }
}

impl From<DType> for Value<'_> {
    fn from(dtype: DType) -> Self {
        Value::DType(dtype)
    }
}

impl<'a> From<&'a DynArray> for Value<'a> {
    #[inline]
    fn from(array: &'a DynArray) -> Self {
        Value::Array(Cow::Borrowed(array))
    }
}

impl<T: ElementType> From<Array<T>> for Value<'_> {
    #[inline]
    fn from(array: Array<T>) -> Self {
        Value::Array(Cow::Owned(array.into_dyn()))
    }
}

/// What the body of a row may give.
pub(crate) trait IntoValue {
    fn into_value(self) -> Result<Value<'static>>;
}

impl<T: Into<Value<'static>>> IntoValue for T {
    fn into_value(self) -> Result<Value<'static>> {
        Ok(self.into())
    }
}

impl<T: ElementType> IntoValue for Vec<Array<T>> {
    fn into_value(self) -> Result<Value<'static>> {
        try_collect(self.into_iter().map(IntoValue::into_value)).map(Value::Tuple)
    }
}

impl IntoValue for Vec<usize> {
    fn into_value(self) -> Result<Value<'static>> {
        Ok(Value::Ints(self.into_iter().map(|len| len as i64).collect()))
    }
}

macro_rules! records {
    ($(($($field:ident $place:tt),*))*) => {$(
        impl<$($field: Into<Value<'static>>),*> IntoValue for ($($field,)*) {
            fn into_value(self) -> Result<Value<'static>> {
                Ok(Value::Tuple(vec![$(self.$place.into()),*]))
            }
        }
    )*};
}
records! {
    (A 0, B 1)
    (A 0, B 1, C 2)
    (A 0, B 1, C 2, D 3)
    (A 0, B 1, C 2, D 3, E 4)
    (A 0, B 1, C 2, D 3, E 4, F 5)
}
