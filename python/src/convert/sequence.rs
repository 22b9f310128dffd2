//! Arrays from nested sequences of numbers and arrays.
//!
//! Items go straight into the result, in the dtype that the first of them suggests. If a later one
//! needs a wider dtype, there is a second pass.

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::{PySequence, PyString};
use smallvec::SmallVec;
use xparray::{self as xp, DType, DTypeKind, DTypeOrScalar, Device, DynArray, Scalar, s};

use super::{Wanted, import_input, not_an_array, numbers, uniform};
use crate::array::Array;
use crate::buffer;
use crate::call::{self, LARGE, exception, run};
use crate::device::work_on;
use crate::input::Input;
use crate::number::Number;

/// How many numbers are converted at once, and how many items pass between looks for Ctrl-C.
const BATCH: usize = 4096;

pub fn is_sequence(object: &Bound<'_, PyAny>) -> bool {
    object.cast::<PySequence>().is_ok() && !object.is_instance_of::<PyString>()
}

pub fn to_array(sequence: &Bound<'_, PyAny>, wanted: Wanted) -> PyResult<Array> {
    if let Some(array) = uniform::to_array(sequence, wanted) {
        return Ok(array);
    }
    let (shape, first) = measure(sequence)?;
    let dtype = match wanted {
        Wanted::Exactly(dtype) => dtype,
        Wanted::Beside(beside) => {
            let guess = first.dtype(beside).unwrap_or(DType::Float64);
            let filler = Filler::fill(sequence, &shape, guess)?;
            match filler.kinds.dtype(beside).map_err(exception)? {
                dtype if dtype == guess => return filler.finish(),
                dtype => dtype,
            }
        }
    };
    Filler::fill(sequence, &shape, dtype)?.finish()
}

enum Item {
    /// A 0-d array on the CPU counts as a number, with a dtype of its own.
    Number(Number, Option<DType>),
    Array(Input),
    Sequence,
}

impl Item {
    #[inline]
    fn of(object: &Bound<'_, PyAny>) -> PyResult<Item> {
        if let Some(number) = Number::builtin(object) {
            return Ok(Item::Number(number, None));
        }
        let own = object.cast_exact::<Array>().ok().map(Bound::get);
        if let Some(single) = own.map_or_else(|| buffer::single(object), |x| x.single(object.py()))
        {
            return Ok(Item::Number(Number::Exact(single.to_scalar()), Some(single.dtype())));
        }
        let array = match own {
            Some(own) => Some(own.input(object.py())?),
            None => import_input(object)?,
        };
        match array {
            Some(x) if x.ndim() == 0 && x.device() == Device::Cpu => {
                Ok(Item::Number(Number::Exact(call::item(object.py(), &x)?), Some(x.dtype())))
            }
            Some(x) => Ok(Item::Array(x)),
            None if is_sequence(object) => Ok(Item::Sequence),
            None => Err(not_an_array(object)),
        }
    }
}

/// The kinds of item that have been met.
#[derive(Default)]
struct Kinds {
    of_arrays: SmallVec<[DType; 4]>,
    of_numbers: SmallVec<[DType; 4]>,
    /// The first number of the widest kind.
    widest: Option<Scalar>,
}

impl Kinds {
    #[inline]
    fn note(&mut self, item: &Item) {
        match *item {
            Item::Number(number, dtype) => {
                let scalar = match number {
                    Number::Exact(scalar) => scalar,
                    Number::Huge(_) => Scalar::Int(i128::MAX),
                };
                let kind = numbers::default_dtype(scalar);
                if !self.of_numbers.contains(&dtype.unwrap_or(kind)) {
                    self.of_numbers.push(dtype.unwrap_or(kind));
                    let wider = self.widest.filter(|&old| numbers::default_dtype(old) >= kind);
                    self.widest = wider.or(Some(scalar));
                }
            }
            // Its dtype counts as it would on the CPU.
            Item::Array(ref x) if x.ndim() == 0 => {
                self.note(&Item::Number(Number::Exact(zero_of(x.dtype())), Some(x.dtype())));
            }
            Item::Array(ref x) if !self.of_arrays.contains(&x.dtype()) => {
                self.of_arrays.push(x.dtype());
            }
            _ => {}
        }
    }

    /// Arrays must promote. Numbers of any kinds mix, as Python's do, and with any array that
    /// would take them as operands.
    fn dtype(&self, beside: Option<DType>) -> xp::Result<DType> {
        let arrays = self.of_arrays.iter().copied();
        let beside_numbers = |dtype: DType| {
            xp::result_type([dtype.into()].into_iter().chain(self.widest.map(DTypeOrScalar::from)))
        };
        let among_arrays = || match beside {
            Some(dtype) if self.of_arrays.is_empty() => Ok(dtype),
            _ => xp::result_type(arrays.clone()),
        };
        if beside.is_some() {
            return beside_numbers(among_arrays()?);
        }
        xp::result_type(arrays.clone().chain(self.of_numbers.iter().copied())).or_else(|_| {
            if self.of_arrays.is_empty() {
                return Ok(self.widest.map_or(DType::Float64, numbers::default_dtype));
            }
            // Integers need double precision beside floating arrays.
            let dtype = beside_numbers(among_arrays()?)?;
            Ok(xp::result_type([dtype, DType::Float64]).unwrap_or(dtype))
        })
    }
}

fn zero_of(dtype: DType) -> Scalar {
    match dtype {
        DType::Bool => Scalar::Bool(false),
        _ if xp::isdtype(dtype, DTypeKind::Integral) => Scalar::Int(0),
        _ if xp::isdtype(dtype, DTypeKind::RealFloating) => Scalar::Real(0.0),
        _ => Scalar::Complex(0.0.into()),
    }
}

/// The lengths of a sequence, of its first item and so on down, and the kind of the last of them.
fn measure(sequence: &Bound<'_, PyAny>) -> PyResult<(Vec<usize>, Kinds)> {
    let limit = xp::info::capabilities().max_dimensions;
    let (mut shape, mut level) = (vec![sequence.len()?], sequence.clone());
    let mut first = Kinds::default();
    while !shape.contains(&0) {
        level = level.get_item(0)?;
        let item = Item::of(&level)?;
        first.note(&item);
        match item {
            Item::Sequence if shape.len() < limit => shape.push(level.len()?),
            Item::Sequence => {
                let message = format!("asarray: the sequences are nested more than {limit} deep");
                return Err(PyValueError::new_err(message));
            }
            Item::Array(x) => return Ok(([&shape, x.shape()].concat(), first)),
            Item::Number(..) => break,
        }
    }
    Ok((shape, first))
}

fn ragged(expected: &[usize], found: &str) -> PyErr {
    let message =
        format!("asarray: the sequences are ragged: {found} where shape {expected:?} fits");
    PyValueError::new_err(message)
}

/// One pass over the items, in row-major order.
struct Filler<'a, 'py> {
    py: Python<'py>,
    shape: &'a [usize],
    dtype: DType,
    /// That of the arrays among the items, once one has been met.
    device: Option<Device>,
    /// Flat. Numbers that fit in one batch never need it.
    elements: Option<DynArray>,
    filled: usize,
    batch: Vec<Scalar>,
    visited: usize,
    kinds: Kinds,
    /// An item that the dtype cannot hold. That is an error only if no later item widens it.
    misfit: Option<PyErr>,
}

impl<'a, 'py> Filler<'a, 'py> {
    fn fill(sequence: &Bound<'py, PyAny>, shape: &'a [usize], dtype: DType) -> PyResult<Self> {
        let mut filler = Filler {
            py: sequence.py(),
            shape,
            dtype,
            device: None,
            elements: None,
            filled: 0,
            batch: Vec::new(),
            visited: 0,
            kinds: Kinds::default(),
            misfit: None,
        };
        filler.visit_sequence(sequence, shape).map(|()| filler)
    }

    fn visit_sequence(&mut self, sequence: &Bound<'_, PyAny>, shape: &[usize]) -> PyResult<()> {
        let found = sequence.len()?;
        let Some((_, inner)) = shape.split_first().filter(|&(&len, _)| len == found) else {
            return Err(ragged(shape, &format!("length {found}")));
        };
        let mut items = sequence.try_iter()?;
        for count in 0..found {
            let item = items.next().ok_or_else(|| ragged(shape, &format!("length {count}")))?;
            self.visit(&item?, inner)?;
        }
        Ok(())
    }

    #[inline]
    fn visit(&mut self, object: &Bound<'_, PyAny>, shape: &[usize]) -> PyResult<()> {
        self.visited += 1;
        if self.visited.is_multiple_of(BATCH) {
            self.py.check_signals()?;
        }
        let item = Item::of(object)?;
        self.kinds.note(&item);
        match item {
            Item::Sequence => self.visit_sequence(object, shape),
            Item::Number(..) if !shape.is_empty() => Err(ragged(shape, "a number")),
            Item::Number(number, _) => {
                match number.for_dtype(Some(self.dtype)) {
                    Ok(scalar) => self.batch.push(scalar),
                    Err(error) => _ = self.misfit.get_or_insert(error),
                }
                if self.batch.len() == BATCH { self.store_batch() } else { Ok(()) }
            }
            Item::Array(x) if x.shape() != shape => {
                Err(ragged(shape, &format!("shape {:?}", x.shape())))
            }
            Item::Array(x) => {
                self.follow(x.device())?;
                self.store_batch()?;
                self.py.check_signals()?;
                self.store(Some(&x), x.size(), |dtype| xp::asarray(&*x, dtype))
            }
        }
    }

    /// The result lies where the arrays among its items do.
    fn follow(&mut self, device: Device) -> PyResult<()> {
        match (self.device.replace(device), &mut self.elements) {
            (Some(earlier), _) if earlier != device => Err(PyValueError::new_err(format!(
                "asarray: the items are on {earlier} and {device}; move them with `to_device`"
            ))),
            (None, Some(numbers)) if device != Device::Cpu => {
                run(self.py, [], LARGE, || numbers.to_device(device)).map(|moved| *numbers = moved)
            }
            _ => Ok(()),
        }
    }

    fn store_batch(&mut self) -> PyResult<()> {
        let mut batch = std::mem::take(&mut self.batch);
        self.store(None, batch.len(), |dtype| numbers::gather(&batch, dtype))?;
        batch.clear();
        self.batch = batch;
        Ok(())
    }

    /// Appends the `size` elements that `convert` gives.
    fn store(
        &mut self,
        source: Option<&Input>,
        size: usize,
        convert: impl FnOnce(DType) -> xp::Result<DynArray> + Send,
    ) -> PyResult<()> {
        if size == 0 {
            return Ok(());
        }
        let (py, shape, dtype, start) = (self.py, self.shape, self.dtype, self.filled);
        let device = self.device.unwrap_or_default();
        let allocate =
            || xp::reshape(xp::empty(shape, xp::dtype_of(dtype).device(device))?, -1, ..);
        let elements = match &mut self.elements {
            Some(elements) => elements,
            none => none.insert(run(py, [], work_on(device, 0), allocate)?),
        };
        self.filled += size;
        if self.misfit.is_none() {
            let write = || {
                let items = xp::reshape(convert(dtype)?, -1, xp::copy(None).device(device))?;
                elements.set(s![start..start + size], items)
            };
            self.misfit = run(py, source, work_on(device, size), write).err();
        }
        Ok(())
    }

    fn finish(mut self) -> PyResult<Array> {
        if self.elements.is_some() {
            self.store_batch()?;
        }
        let Filler { py, shape, dtype, device, elements, batch, misfit, .. } = self;
        misfit.map_or(Ok(()), Err)?;
        call::array(py, [], work_on(device.unwrap_or_default(), 0), || {
            let elements = elements.map_or_else(|| numbers::gather(&batch, dtype), Ok)?;
            xp::reshape(elements, shape, xp::copy(None).device(device))
        })
    }
}
