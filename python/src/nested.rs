//! Arrays from numbers, nested sequences and other libraries' objects.

use pyo3::exceptions::{PyMemoryError, PyValueError};
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::{PySequence, PyString};
use xparray::__private::{try_collect, try_vec};
use xparray::{self as xp, Complex, DType, DTypeKind, DynArray, Element, Scalar};

use crate::arguments::{collect, is_tuple_or_list, wrong_type};
use crate::array::Array;
use crate::call::run;
use crate::operand::Number;
use crate::{buffer, dlpack};

/// What `asarray` does.
pub fn to_array(
    object: &Bound<'_, PyAny>,
    dtype: Option<DType>,
    copy: Option<bool>,
) -> PyResult<DynArray> {
    convert(object, dtype, copy, 0)
}

fn convert(
    object: &Bound<'_, PyAny>,
    dtype: Option<DType>,
    copy: Option<bool>,
    depth: usize,
) -> PyResult<DynArray> {
    let py = object.py();
    let options = xp::dtype_of(dtype).copy(copy);
    if let Some(number) = Number::builtin(object) {
        let scalar = number.for_dtype(dtype)?;
        return run(py, 0, || xp::asarray(scalar, options));
    }
    if let Some(x) = share(object, copy.filter(|copy| !copy))? {
        let copies = copy == Some(true) || dtype.is_some_and(|dtype| dtype != x.dtype());
        return run(py, if copies { x.size() } else { 0 }, || xp::asarray(x, options));
    }
    if !is_sequence(object) {
        return Err(wrong_type("an array, a number, a sequence or a buffer", object));
    }
    if copy == Some(false) {
        return Err(PyValueError::new_err(
            "asarray: a sequence cannot become an array without a copy",
        ));
    }
    let shape = measure(object, depth)?;
    let size = shape.iter().fold(1usize, |size, &len| size.saturating_mul(len));
    let Ok(mut scalars) = try_vec(size) else {
        return Err(PyMemoryError::new_err(format!("asarray: no memory for shape {shape:?}")));
    };
    if flatten(object, &shape, dtype, &mut scalars)? {
        return run(py, size, || xp::reshape(gather(&scalars, dtype)?, shape, ..));
    }
    let items = object.try_iter()?.map(|item| convert(&item?, dtype, None, depth + 1));
    let items = collect(object.len()?, items)?;
    run(py, size, || {
        if xp::result_type(&items).is_ok() || items.iter().any(|item| item.ndim() > 0) {
            return xp::stack(items, 0);
        }
        // NumPy's scalars of different kinds mix as Python's do.
        gather(&try_collect(items.iter().map(DynArray::item))?, None)
    })
}

/// The array over an object's own memory, if it has any to offer.
fn share(object: &Bound<'_, PyAny>, copy: Option<bool>) -> PyResult<Option<DynArray>> {
    if let Ok(array) = object.cast_exact::<Array>() {
        Ok(Some(array.get().value(object.py())))
    } else if is_tuple_or_list(object) {
        Ok(None)
    } else if let Some(x) = buffer::import(object, copy)? {
        Ok(Some(x))
    } else if object.hasattr(intern!(object.py(), "__dlpack__"))? {
        dlpack::import(object, false, copy).map(Some)
    } else {
        Ok(None)
    }
}

fn is_sequence(object: &Bound<'_, PyAny>) -> bool {
    object.cast::<PySequence>().is_ok() && !object.is_instance_of::<PyString>()
}

/// The lengths of a sequence, of its first item, and so on down.
fn measure(object: &Bound<'_, PyAny>, depth: usize) -> PyResult<Vec<usize>> {
    let limit = xp::info::capabilities().max_dimensions;
    let (mut shape, mut level) = (Vec::new(), object.clone());
    while is_sequence(&level) {
        if depth + shape.len() >= limit {
            let message = format!("asarray: the sequences are nested more than {limit} deep");
            return Err(PyValueError::new_err(message));
        }
        shape.push(level.len()?);
        if shape.contains(&0) {
            break;
        }
        level = level.get_item(0)?;
    }
    Ok(shape)
}

/// Appends the numbers, and says whether there was nothing else.
fn flatten(
    object: &Bound<'_, PyAny>,
    shape: &[usize],
    dtype: Option<DType>,
    out: &mut Vec<Scalar>,
) -> PyResult<bool> {
    let Some((&len, inner)) = shape.split_first() else {
        let Some(number) = Number::builtin(object) else { return Ok(false) };
        out.push(number.for_dtype(dtype)?);
        return Ok(true);
    };
    if !is_sequence(object) {
        return Ok(false);
    }
    let found = object.len()?;
    if found != len {
        let message = format!("asarray: the sequences are ragged: lengths {len} and {found}");
        return Err(PyValueError::new_err(message));
    }
    for item in object.try_iter()?.take(len) {
        if !flatten(&item?, inner, dtype, out)? {
            return Ok(false);
        }
    }
    Ok(true)
}

/// The default dtype for the widest kind of number among these.
fn default_dtype(scalars: &[Scalar]) -> DType {
    let own = |scalar: &Scalar| match scalar {
        Scalar::Bool(_) => DType::Bool,
        Scalar::Int(_) => DType::Int64,
        Scalar::Real(_) => DType::Float64,
        _ => DType::Complex128,
    };
    scalars.iter().map(own).max().unwrap_or(DType::Float64)
}

/// A one-dimensional array in which each number is converted as it would be alone.
fn gather(scalars: &[Scalar], dtype: Option<DType>) -> xp::Result<DynArray> {
    let dtype = dtype.unwrap_or_else(|| default_dtype(scalars));
    // An array of a type that holds them all exactly is cast as a whole.
    let staged = if let Ok(limits) = xp::iinfo(dtype) {
        let in_range =
            |scalar| integer(scalar).filter(|int| (limits.min..=limits.max).contains(int));
        // The cast wraps the upper half of `uint64` back.
        stage(scalars, |scalar| in_range(scalar).map(|int| int as i64))?
    } else if xp::isdtype(dtype, DTypeKind::ComplexFloating) {
        stage(scalars, |scalar| match scalar {
            Scalar::Complex(z) => Some(z),
            other => real(other).map(Complex::from),
        })?
    } else {
        stage(scalars, real)?
    };
    if let Some(staged) = staged {
        return xp::astype(staged, dtype, xp::copy(false));
    }
    let each = scalars.iter().map(|&scalar| xp::asarray(scalar, dtype));
    xp::stack(try_collect::<DynArray>(each)?, 0)
}

fn stage<T: Element>(
    scalars: &[Scalar],
    exact: impl Fn(Scalar) -> Option<T>,
) -> xp::Result<Option<DynArray>> {
    let mut is_exact = true;
    let staged = xp::Array::from_fn(scalars.len(), |at| {
        exact(scalars[at[0]]).unwrap_or_else(|| {
            is_exact = false;
            T::default()
        })
    })?;
    Ok(is_exact.then(|| staged.into_dyn()))
}

fn integer(scalar: Scalar) -> Option<i128> {
    match scalar {
        Scalar::Bool(value) => Some(value.into()),
        Scalar::Int(value) => Some(value),
        _ => None,
    }
}

fn real(scalar: Scalar) -> Option<f64> {
    match scalar {
        Scalar::Real(value) => Some(value),
        other => integer(other)
            .filter(|int| int.unsigned_abs() <= 1 << f64::MANTISSA_DIGITS)
            .map(|int| int as f64),
    }
}
