//! What NumPy does with our arrays.

use pyo3::exceptions::PyTypeError;
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::{IntoPyDict, PyDict, PyList, PyMemoryView, PyTuple};

use crate::arguments::map_items;
use crate::array::Array;
use crate::buffer;

/// NumPy's function for each operator, and our method for when we are its right operand.
const REFLECTIONS: &[(&str, &str)] = &[
    ("add", "__radd__"),
    ("bitwise_and", "__rand__"),
    ("bitwise_or", "__ror__"),
    ("bitwise_xor", "__rxor__"),
    ("divide", "__rtruediv__"),
    ("equal", "__eq__"),
    ("floor_divide", "__rfloordiv__"),
    ("greater", "__lt__"),
    ("greater_equal", "__le__"),
    ("left_shift", "__rlshift__"),
    ("less", "__gt__"),
    ("less_equal", "__ge__"),
    ("matmul", "__rmatmul__"),
    ("multiply", "__rmul__"),
    ("not_equal", "__ne__"),
    ("power", "__rpow__"),
    ("remainder", "__rmod__"),
    ("right_shift", "__rrshift__"),
    ("subtract", "__rsub__"),
];

pub(super) fn to_ndarray<'py>(
    x: &Bound<'py, Array>,
    dtype: Option<Bound<'py, PyAny>>,
    copy: Option<Bound<'py, PyAny>>,
) -> PyResult<Bound<'py, PyAny>> {
    buffer::require_host(x.get(), PyTypeError::new_err)?;
    let keywords = [("dtype", dtype), ("copy", copy)].into_py_dict(x.py())?;
    let numpy = x.py().import(intern!(x.py(), "numpy"))?;
    numpy.call_method("asarray", (PyMemoryView::from(x.as_any())?,), Some(&keywords))
}

/// Whether it is one of NumPy's arrays or scalars.
pub(super) fn is_numpys(object: &Bound<'_, PyAny>) -> PyResult<bool> {
    object.hasattr(intern!(object.py(), "__array_struct__"))
}

/// Whether an ndarray would leave its operators to this object, which has more than elements, such
/// as a mask, labels or units.
pub(super) fn is_outranked_by(object: &Bound<'_, PyAny>) -> bool {
    let (py, attribute) = (object.py(), |name| object.getattr_opt(name).ok().flatten());
    attribute(intern!(py, "__array_priority__")).is_some_and(|rank| rank.gt(0).unwrap_or(false))
        && attribute(intern!(py, "__array_ufunc__")).is_some()
        && attribute(intern!(py, "__array__")).is_some()
}

/// Takes `a + x` as ours, and leaves the rest to NumPy, on our memory. A priority would be simpler,
/// but NumPy would then give up `a += x` too, and never write to `a`.
pub(super) fn call_ufunc<'py>(
    ufunc: &Bound<'py, PyAny>,
    method: &str,
    inputs: &Bound<'py, PyTuple>,
    keywords: Option<&Bound<'py, PyDict>>,
) -> PyResult<Bound<'py, PyAny>> {
    if method == "__call__"
        && keywords.is_none_or(|keywords| keywords.is_empty())
        && let Some(answer) = reflect(ufunc, inputs)?
    {
        return Ok(answer);
    }
    let (inputs, keywords) = all_with_ndarrays(inputs, keywords)?;
    ufunc.call_method(method, inputs, Some(&keywords))
}

/// Leaves a function to NumPy, on our memory. Without this hook `np.sum(x)` would call `x.sum`, with
/// keywords that it lacks, and give an array of ours.
pub(super) fn call_function<'py>(
    function: &Bound<'py, PyAny>,
    types: &Bound<'py, PyAny>,
    args: &Bound<'py, PyTuple>,
    keywords: &Bound<'py, PyDict>,
) -> PyResult<Bound<'py, PyAny>> {
    let py = function.py();
    let hook = intern!(py, "__array_function__");
    let numpys_hook = py.import(intern!(py, "numpy"))?.getattr("ndarray")?.getattr(hook)?;
    let mut is_numpys_alone = true;
    for class in types.try_iter()? {
        let class = class?;
        is_numpys_alone &=
            class.is(py.get_type::<Array>()) || class.getattr(hook)?.is(&numpys_hook);
    }
    let declined = || Ok(py.NotImplemented().into_bound(py));
    if !is_numpys_alone {
        // Dask and others decline a call that has a type unknown to them, so they are asked anew.
        let mut has_changed = false;
        let args = with_nested_ndarrays(args, 3, &mut has_changed)?.cast_into::<PyTuple>()?;
        let keywords = all_with_ndarrays(&PyTuple::empty(py), Some(keywords))?.1;
        return if has_changed { function.call(args, Some(&keywords)) } else { declined() };
    }
    let Some(body) = function.getattr_opt(intern!(py, "_implementation"))? else {
        return declined();
    };
    // These need no elements, and sharing them would end the fusion of calls on the array.
    let name = function.getattr(intern!(py, "__name__"))?;
    if matches!(name.extract()?, "ndim" | "shape" | "size") {
        return body.call(args, Some(keywords));
    }
    let (args, keywords) = all_with_ndarrays(args, Some(keywords))?;
    body.call(args, Some(&keywords))
}

/// As [`with_ndarrays`], down to `depth` levels of lists and tuples.
fn with_nested_ndarrays<'py>(
    object: &Bound<'py, PyAny>,
    depth: usize,
    has_changed: &mut bool,
) -> PyResult<Bound<'py, PyAny>> {
    if let Ok(x) = object.cast_exact() {
        *has_changed = true;
        return to_ndarray(x, None, None);
    }
    let is_plain =
        object.is_exact_instance_of::<PyTuple>() || object.is_exact_instance_of::<PyList>();
    if depth == 0 || !is_plain {
        return Ok(object.clone());
    }
    let items = map_items(object, |_, item| with_nested_ndarrays(item, depth - 1, has_changed))?;
    object.get_type().call1((items,))
}

fn all_with_ndarrays<'py>(
    args: &Bound<'py, PyTuple>,
    keywords: Option<&Bound<'py, PyDict>>,
) -> PyResult<(Bound<'py, PyTuple>, Bound<'py, PyDict>)> {
    let converted = PyDict::new(args.py());
    for (name, value) in keywords.into_iter().flatten() {
        converted.set_item(name, with_ndarrays(value)?)?;
    }
    Ok((with_ndarrays(args.clone().into_any())?.cast_into()?, converted))
}

/// Our answer, if this is an operator with NumPy's array or scalar on the left and ours on the right.
fn reflect<'py>(
    ufunc: &Bound<'py, PyAny>,
    inputs: &Bound<'py, PyTuple>,
) -> PyResult<Option<Bound<'py, PyAny>>> {
    let Ok((left, right)) = inputs.extract::<(Bound<'_, PyAny>, Bound<'_, Array>)>() else {
        return Ok(None);
    };
    let name = ufunc.getattr(intern!(ufunc.py(), "__name__"))?;
    let name: &str = name.extract()?;
    let Some((_, reflected)) = REFLECTIONS.iter().find(|(known, _)| *known == name) else {
        return Ok(None);
    };
    if !is_numpys(&left)? || is_outranked_by(&left) {
        return Ok(None);
    }
    let answer = right.call_method1(reflected, (left,))?;
    Ok(answer.is_exact_instance_of::<Array>().then_some(answer))
}

/// The object with NumPy's views in place of our arrays, which may be items of a tuple.
fn with_ndarrays(object: Bound<'_, PyAny>) -> PyResult<Bound<'_, PyAny>> {
    fn convert(item: Bound<'_, PyAny>) -> PyResult<Bound<'_, PyAny>> {
        item.cast_exact().map_or_else(|_| Ok(item.clone()), |x| to_ndarray(x, None, None))
    }
    let Ok(items) = object.cast::<PyTuple>() else { return convert(object) };
    let items = items.iter().map(convert).collect::<PyResult<Vec<_>>>()?;
    PyTuple::new(object.py(), items).map(Bound::into_any)
}
