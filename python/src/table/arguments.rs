//! Python's objects as the values that a function's parameters take.

use pyo3::exceptions::{PyOverflowError, PyValueError};
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyString, PyTuple};
use smallvec::SmallVec;
use xparray::__private::try_push;
use xparray::dynamic::binding::{Kind, MOST_PARAMETERS, Parameter};
use xparray::dynamic::{Function, Value};
use xparray::{DType, Device};

use crate::arguments::{brief, collect, is_tuple_or_list, map_items, wrong_type};
use crate::array::Array;
use crate::call::exception;
use crate::convert::{self, sequence};
use crate::device::DeviceArg;
use crate::dtype::{self, DTypeArg};
use crate::input::Input;
use crate::number::Number;
use crate::operand::Operand;

#[derive(Default)]
pub struct Arguments<'a, 'py> {
    pub values: SmallVec<[Value<'a>; MOST_PARAMETERS]>,
    /// Whether an array among the operands may stay pending.
    takes_graphs: bool,
    /// Whether another library can write some array of bools among them.
    pub has_exposed_bools: bool,
    unsettled: Vec<Unsettled<'py>>,
    /// The parameter and item of each array made of a list or a number, which goes to the device of
    /// the other arguments.
    listed: Vec<(usize, usize)>,
    /// The array that was made of the first argument, if that was none of ours.
    pub first: Option<Bound<'py, Array>>,
    /// The place, within its parameter's tuple, of the item that is being converted.
    item: usize,
}

/// A list or a huge integer, whose dtype depends on the other arguments.
struct Unsettled<'py> {
    parameter: usize,
    item: usize,
    operand: Operand<'py>,
    /// Its dtype if they have none.
    fallback: Option<DType>,
}

impl<'a, 'py> Arguments<'a, 'py> {
    #[inline]
    pub fn of(function: &Function) -> Self {
        Arguments { takes_graphs: function.can_be_deferred(), ..Arguments::default() }
    }

    /// Adds the value of the next parameter, from the objects that the caller gave for it.
    #[inline]
    pub fn push(&mut self, parameter: &Parameter, given: &'a [Bound<'py, PyAny>]) -> PyResult<()> {
        let value = match (parameter.kind, given) {
            (Kind::Variadic(kind), _) => {
                let items = given.iter().enumerate().map(|(at, x)| self.convert_item(at, *kind, x));
                collect(given.len(), items).map(Value::Tuple)
            }
            (kind, [object, ..]) => self.convert(kind, object),
            (_, []) => {
                self.values.push(parameter.default.clone().unwrap_or(Value::None));
                return Ok(());
            }
        };
        self.values.push(value.map_err(|error| noted(error, parameter.name, given))?);
        Ok(())
    }

    #[inline]
    fn convert<'o>(&mut self, kind: Kind, object: &'o Bound<'py, PyAny>) -> PyResult<Value<'o>> {
        use Kind::{Condition, Gathered, Leading, Like, Terms};

        if let Kind::Array | Like | Gathered | Terms | Kind::Operand | Leading | Condition = kind
            && let Ok(array) = object.cast_exact::<Array>()
        {
            let (py, array) = (object.py(), array.get());
            self.has_exposed_bools |= array.has_exposed_bools();
            let may_be_pending = self.takes_graphs || kind == Terms;
            return if may_be_pending {
                array.value(py)
            } else {
                array.handle(py).map(Value::from)
            };
        }
        self.convert_other(kind, object)
    }

    fn convert_other<'o>(
        &mut self,
        kind: Kind,
        object: &'o Bound<'py, PyAny>,
    ) -> PyResult<Value<'o>> {
        Ok(match kind {
            Kind::Array | Kind::Like | Kind::Gathered | Kind::Terms => self.adopt(object)?,
            Kind::Operand => self.defer(object.extract()?, None)?,
            Kind::Leading | Kind::Condition => {
                let operand = object.extract()?;
                if let Operand::Sequence(_) = operand {
                    self.note_listed()?;
                }
                self.settled(operand, None, Device::Cpu)?
            }
            Kind::Widths => match object.cast::<PyDict>() {
                Ok(by_axis) => {
                    let first = self.values.first().and_then(Value::outline);
                    widths(by_axis, first.map_or(0, |(_, shape)| shape.len()))?
                }
                Err(_) => self.convert(Kind::Condition, object)?,
            },
            Kind::Number => self.defer(Operand::Number(object.extract()?), None)?,
            Kind::Inexact => {
                self.defer(Operand::Number(object.extract()?), Some(DType::Float64))?
            }
            // The function's handler takes the object itself.
            Kind::Object => Value::None,
            Kind::Bool => object.extract::<bool>()?.into(),
            Kind::Int => object.extract::<i64>()?.into(),
            Kind::WideInt => object.extract::<i128>()?.into(),
            Kind::Float => object.extract::<f64>()?.into(),
            Kind::Ints => ints(object)?,
            Kind::Literal => object.cast::<PyString>()?.to_str()?.into(),
            Kind::DType => object.extract::<DTypeArg>()?.0.into(),
            Kind::HasDType => match dtype::of_dtype_or_array(object) {
                Some(dtype) => dtype.into(),
                None => return Err(wrong_type("a dtype or an array", object)),
            },
            Kind::Device => Value::Device(object.extract::<DeviceArg>()?.0),
            Kind::Optional(_) if object.is_none() => Value::None,
            Kind::OneOrMore(kind) if !object.is_instance_of::<PyTuple>() => {
                self.convert(*kind, object)?
            }
            Kind::Optional(kind) => self.convert(*kind, object)?,
            Kind::Either(first, second) => {
                let is_first = is_of_kind(*first, object)
                    || is_array_kind(*first) && !is_of_kind(*second, object);
                self.convert(*if is_first { first } else { second }, object)?
            }
            Kind::Sequence(kind)
            | Kind::OneOrMore(kind)
            | Kind::Pair(kind)
            | Kind::Variadic(kind) => {
                // Another thread may take an item out of a list, so nothing is borrowed from it.
                let owned =
                    |at, item: &_| self.convert_item(at, *kind, item).map(Value::into_owned);
                Value::Tuple(map_items(object, owned)?)
            }
        })
    }

    /// What `asarray` makes of an object that is no array of ours.
    fn adopt(&mut self, object: &Bound<'py, PyAny>) -> PyResult<Value<'static>> {
        let array = convert::to_array(object, None, None)?;
        let is_number = array.get().lengths().is_empty() && array.get().location() == Device::Cpu;
        if is_number || sequence::is_sequence(object) {
            self.note_listed()?;
        }
        self.has_exposed_bools |= array.get().has_exposed_bools();
        let handle = array.get().handle(object.py())?.clone();
        if self.values.is_empty() && self.item == 0 {
            self.first = Some(array);
        }
        Ok(handle.into())
    }

    fn note_listed(&mut self) -> PyResult<()> {
        try_push(&mut self.listed, (self.values.len(), self.item)).map_err(exception)
    }

    fn convert_item<'o>(
        &mut self,
        place: usize,
        kind: Kind,
        object: &'o Bound<'py, PyAny>,
    ) -> PyResult<Value<'o>> {
        self.item = place;
        self.convert(kind, object)
    }

    /// The operand's value, or a stand-in until [`Arguments::settle`].
    #[inline]
    fn defer(
        &mut self,
        operand: Operand<'py>,
        fallback: Option<DType>,
    ) -> PyResult<Value<'static>> {
        if let Operand::Array(_) | Operand::Number(Number::Exact(_)) = operand {
            return self.settled(operand, None, Device::Cpu);
        }
        let (parameter, item) = (self.values.len(), self.item);
        try_push(&mut self.unsettled, Unsettled { parameter, item, operand, fallback })
            .map_err(exception)?;
        Ok(Value::None)
    }

    #[inline]
    fn settled(
        &mut self,
        operand: Operand<'py>,
        dtype: Option<DType>,
        device: Device,
    ) -> PyResult<Value<'static>> {
        let settled = operand.beside(dtype, device)?;
        self.has_exposed_bools |= settled.has_exposed_bools();
        Ok(settled.into_value())
    }

    /// Gives lists and huge integers their dtype and device, once every parameter has its value.
    #[inline]
    pub fn settle(&mut self, py: Python<'_>, function: &Function) -> PyResult<()> {
        if self.unsettled.is_empty() && self.listed.is_empty() {
            return Ok(());
        }
        let device = self.values.iter().find_map(Value::gpu).unwrap_or_default();
        let listed = std::mem::take(&mut self.listed);
        for (parameter, item) in listed.into_iter().filter(|_| device != Device::Cpu) {
            if let Value::Array(x) = self.value_at(parameter, item) {
                *x.to_mut() =
                    Input::new((**x).clone(), false).brought_to(py, device)?.into_handle();
            }
        }
        let dtype = self.prevailing_dtype(function.parameters());
        for Unsettled { parameter, item, operand, fallback } in std::mem::take(&mut self.unsettled)
        {
            *self.value_at(parameter, item) = self.settled(operand, dtype.or(fallback), device)?;
        }
        Ok(())
    }

    fn value_at(&mut self, parameter: usize, item: usize) -> &mut Value<'a> {
        match &mut self.values[parameter] {
            Value::Tuple(items) => &mut items[item],
            only => only,
        }
    }

    /// The dtype that the call names, or else the one that [`Kind`] describes.
    fn prevailing_dtype(&self, parameters: &[Parameter]) -> Option<DType> {
        let dtype = |value: &Value<'_>| match value {
            Value::DType(dtype) => Some(*dtype),
            other => other.outline().map(|(dtype, _)| dtype),
        };
        let dtypes = |is_wanted: fn(Kind) -> bool| {
            let pairs = parameters.iter().zip(&self.values).filter(move |(p, _)| is_wanted(p.kind));
            pairs.flat_map(|(_, value)| value.items()).filter_map(dtype)
        };
        let named = dtypes(|kind| matches!(kind, Kind::DType | Kind::Optional(Kind::DType)));
        let operands = dtypes(|kind| matches!(kind, Kind::Operand | Kind::Optional(Kind::Operand)));
        named.chain(dtypes(Kind::lends_dtype)).chain(operands.rev()).next()
    }
}

fn is_array_kind(kind: Kind) -> bool {
    matches!(kind, Kind::Array | Kind::Like | Kind::Gathered | Kind::Terms)
}

/// Whether the object is plainly of this kind of an `Either`.
fn is_of_kind(kind: Kind, object: &Bound<'_, PyAny>) -> bool {
    match kind {
        _ if is_array_kind(kind) => object.is_exact_instance_of::<Array>(),
        Kind::Literal => object.is_instance_of::<PyString>(),
        Kind::Sequence(_) | Kind::Pair(_) => is_tuple_or_list(object),
        Kind::Number | Kind::Inexact => {
            !object.is_exact_instance_of::<Array>() && object.extract::<Number>().is_ok()
        }
        // Trying is slow, since a failure makes an exception.
        _ => Arguments::default().convert(kind, object).is_ok(),
    }
}

/// A pair for each axis, from a dict that has an integer or a pair for some of them.
fn widths(by_axis: &Bound<'_, PyDict>, ndim: usize) -> PyResult<Value<'static>> {
    let mut pairs = vec![[0i64; 2]; ndim.max(1)];
    for item in by_axis.items() {
        let (axis, width): (i64, Bound<'_, PyAny>) = item.extract()?;
        let along =
            xparray::axis(axis).keepdims(false).resolve(&vec![1; ndim]).map_err(exception)?;
        let both = width.extract().map(|both| [both; 2]);
        pairs[along.axes()[0]] = both.or_else(|_| width.extract())?;
    }
    let table = xparray::Array::from_vec((pairs.len(), 2), pairs.concat());
    table.map(Value::from).map_err(exception)
}

/// An integer, or a tuple or list of them.
fn ints(object: &Bound<'_, PyAny>) -> PyResult<Value<'static>> {
    let ints = match object.cast::<PyTuple>() {
        Ok(few) if few.len() <= 8 => {
            few.iter_borrowed().map(|int| int.extract()).collect::<PyResult<_>>().map(Value::Ints)
        }
        _ if is_tuple_or_list(object) => {
            map_items(object, |_, int| int.extract()).map(|ints| Value::Ints(ints.into()))
        }
        _ => object.extract::<i64>().map(Value::from),
    };
    match ints {
        Err(error) if error.is_instance_of::<PyOverflowError>(object.py()) => {
            let message = format!("{} is too large for a shape or an axis", brief(object)?);
            Err(PyValueError::new_err(message))
        }
        other => other,
    }
}

/// Names the parameter as pyo3 does for the module's other functions.
#[cold]
fn noted(error: PyErr, parameter: &str, given: &[Bound<'_, PyAny>]) -> PyErr {
    let Some(py) = given.first().map(Bound::py) else { return error };
    let note = format!("while processing '{parameter}'");
    // The error is worth more than its note.
    let _ = error.value(py).call_method1(intern!(py, "add_note"), (note,));
    error
}
