//! `xparray.linalg`.

use pyo3::prelude::*;
use pyo3::types::PyString;
use xparray::linalg::{self as la, Order, QrMode, Rtol};
use xparray::{DynArray, ElementType, Result};

use super::{add_functions, products};
use crate::arguments::{Ints, Whole, axes, choice};
use crate::array::{Access, Array};
use crate::call::{self, LinAlgError, heavy, run};
use crate::dtype::{DTypeArg, optional};
use crate::input::Input;
use crate::records;

macro_rules! plain {
    ($($name:ident: $doc:literal;)*) => {$(
        #[doc = $doc]
        #[pyfunction]
        #[pyo3(signature = (x, /))]
        fn $name(py: Python<'_>, x: Input) -> PyResult<Array> {
            call::array(py, [&x], heavy(x.size()), || la::$name(&*x))
        }
    )*};
}

plain! {
    det: "The determinant of each matrix.";
    eigvals: "The complex eigenvalues of each matrix.";
    eigvalsh: "The eigenvalues of each Hermitian matrix, in ascending order.";
    inv: "The inverse of each matrix. A singular one raises LinAlgError.";
    svdvals: "The singular values of each matrix, in descending order.";
}

macro_rules! pairs {
    ($($name:ident -> $record:ident($first:ident, $second:ident): $doc:literal;)*) => {$(
        #[doc = $doc]
        #[pyfunction]
        #[pyo3(signature = (x, /))]
        fn $name(py: Python<'_>, x: Input) -> PyResult<Py<PyAny>> {
            let fields = run(py, [&x], heavy(x.size()), || {
                let pair = la::$name(&*x)?;
                Ok((Array::fresh(pair.$first)?, Array::fresh(pair.$second)?))
            });
            records::$record.of(py, fields?)
        }
    )*};
}

pairs! {
    eig -> EIG(eigenvalues, eigenvectors):
        "The complex eigenvalues and eigenvectors of each matrix.";
    eigh -> EIG(eigenvalues, eigenvectors):
        "The eigenvalues and eigenvectors of each Hermitian matrix.";
    slogdet -> SLOGDET(sign, logabsdet):
        "The sign of each determinant, and the log of its magnitude.";
}

/// The triangular factor of each Hermitian, positive definite matrix.
#[pyfunction]
#[pyo3(signature = (x, /, *, upper=false))]
fn cholesky(py: Python<'_>, x: Input, upper: bool) -> PyResult<Array> {
    call::array(py, [&x], heavy(x.size()), || la::cholesky(&*x, la::upper(upper)))
}

/// The cross product of vectors of length 3.
#[pyfunction]
#[pyo3(signature = (x1, x2, /, *, axis=-1), text_signature = "(x1, x2, /, *, axis=-1)")]
fn cross(py: Python<'_>, x1: Input, x2: Input, axis: i64) -> PyResult<Array> {
    let work = call::broadcast_size([x1.shape(), x2.shape()].into_iter());
    call::array(py, [&x1, &x2], work, || la::cross(&*x1, &*x2, axis))
}

/// A read-only view of a diagonal of each matrix. A positive offset is above the main one.
#[pyfunction]
#[pyo3(signature = (x, /, *, offset=0))]
fn diagonal(x: Whole<'_>, offset: i128) -> PyResult<Array> {
    call::view(&x.0, Access::ReadOnly, |x| la::diagonal(x, offset))
}

struct OrderArg(Order);

impl FromPyObject<'_, '_> for OrderArg {
    type Error = PyErr;

    fn extract(object: Borrowed<'_, '_, PyAny>) -> PyResult<OrderArg> {
        Ok(OrderArg(match object.cast::<PyString>() {
            Ok(name) => choice(&name.to_cow()?)?,
            Err(_) => object.extract::<Option<f64>>()?.map_or(Order::Frobenius, Order::from),
        }))
    }
}

/// A norm of each matrix: "fro", "nuc", or 1, 2 or inf with either sign.
#[pyfunction]
#[pyo3(
    signature = (x, /, *, keepdims=false, ord=OrderArg(Order::Frobenius)),
    text_signature = "(x, /, *, keepdims=False, ord='fro')"
)]
fn matrix_norm(py: Python<'_>, x: Input, keepdims: bool, ord: OrderArg) -> PyResult<Array> {
    call::array(py, [&x], heavy(x.size()), || {
        la::matrix_norm(&*x, la::ord(ord.0).keepdims(keepdims))
    })
}

/// Each matrix to the integer power n.
#[pyfunction]
#[pyo3(signature = (x, n, /))]
fn matrix_power(py: Python<'_>, x: Input, n: i128) -> PyResult<Array> {
    call::array(py, [&x], heavy(x.size()), || la::matrix_power(&*x, n))
}

/// Calls a function of a matrix and a tolerance: an array, a float, or by default none.
fn with_tolerance<T: ElementType>(
    py: Python<'_>,
    x: &Input,
    rtol: Option<&Bound<'_, PyAny>>,
    function: impl FnOnce(&DynArray, Rtol) -> Result<xparray::Array<T>> + Send,
) -> PyResult<Array> {
    let each: Option<Input> = rtol.and_then(|rtol| rtol.extract().ok());
    let all = rtol.filter(|_| each.is_none()).map(|rtol| rtol.extract::<f64>()).transpose()?;
    call::array(py, [x].into_iter().chain(&each), heavy(x.size()), || {
        let rtol = each.as_deref().map(Rtol::from).or(all.map(Rtol::from));
        function(x, rtol.unwrap_or_else(|| (..).into()))
    })
}

/// How many singular values of each matrix exceed rtol times the greatest.
#[pyfunction]
#[pyo3(signature = (x, /, *, rtol=None))]
fn matrix_rank(py: Python<'_>, x: Input, rtol: Option<&Bound<'_, PyAny>>) -> PyResult<Array> {
    with_tolerance(py, &x, rtol, |x, rtol| la::matrix_rank(x, rtol))
}

/// The product of each element of the vector x1 with each of x2.
#[pyfunction]
#[pyo3(signature = (x1, x2, /))]
fn outer(py: Python<'_>, x1: Input, x2: Input) -> PyResult<Array> {
    call::array(py, [&x1, &x2], x1.size().saturating_mul(x2.size()), || la::outer(&*x1, &*x2))
}

/// The pseudo-inverse of each matrix, without singular values up to rtol times the greatest.
#[pyfunction]
#[pyo3(signature = (x, /, *, rtol=None))]
fn pinv(py: Python<'_>, x: Input, rtol: Option<&Bound<'_, PyAny>>) -> PyResult<Array> {
    with_tolerance(py, &x, rtol, |x, rtol| la::pinv(x, rtol))
}

/// Each matrix as Q @ R, with orthonormal columns in Q and R upper triangular.
#[pyfunction]
#[pyo3(signature = (x, /, *, mode="reduced"))]
fn qr(py: Python<'_>, x: Input, mode: &str) -> PyResult<Py<PyAny>> {
    let mode: QrMode = choice(mode)?;
    let fields = run(py, [&x], heavy(x.size()), || {
        let la::Qr { q, r, .. } = la::qr(&*x, mode)?;
        Ok((Array::fresh(q)?, Array::fresh(r)?))
    });
    records::QR.of(py, fields?)
}

/// The x for which x1 @ x is x2. A singular matrix raises LinAlgError.
#[pyfunction]
#[pyo3(signature = (x1, x2, /))]
fn solve(py: Python<'_>, x1: Input, x2: Input) -> PyResult<Array> {
    call::array(py, [&x1, &x2], products::work(&x1, &x2), || la::solve(&*x1, &*x2))
}

/// The singular value decomposition of each matrix.
#[pyfunction]
#[pyo3(signature = (x, /, *, full_matrices=true))]
fn svd(py: Python<'_>, x: Input, full_matrices: bool) -> PyResult<Py<PyAny>> {
    let fields = run(py, [&x], heavy(x.size()), || {
        let la::Svd { u, s, vh, .. } = la::svd(&*x, la::full_matrices(full_matrices))?;
        Ok((Array::fresh(u)?, Array::fresh(s)?, Array::fresh(vh)?))
    });
    records::SVD.of(py, fields?)
}

/// The sum of a diagonal of each matrix.
#[pyfunction]
#[pyo3(signature = (x, /, *, offset=0, dtype=None))]
fn trace(py: Python<'_>, x: Input, offset: i128, dtype: Option<DTypeArg>) -> PyResult<Array> {
    let options = la::offset(offset).dtype_of(optional(dtype));
    call::array(py, [&x], x.size(), || la::trace::<_, xparray::Dyn>(&*x, options))
}

/// The norm of order ord over some axes, by default all.
#[pyfunction]
#[pyo3(
    signature = (x, /, *, axis=None, keepdims=false, ord=2.0),
    text_signature = "(x, /, *, axis=None, keepdims=False, ord=2)"
)]
fn vector_norm(
    py: Python<'_>,
    x: Input,
    axis: Option<Ints>,
    keepdims: bool,
    ord: f64,
) -> PyResult<Array> {
    call::array(py, [&x], x.size(), || la::vector_norm(&*x, axes(axis).keepdims(keepdims).ord(ord)))
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add("LinAlgError", module.py().get_type::<LinAlgError>())?;
    products::register(module)?;
    add_functions!(module:
        cholesky, cross, det, diagonal, eig, eigh, eigvals, eigvalsh, inv, matrix_norm,
        matrix_power, matrix_rank, outer, pinv, qr, slogdet, solve, svd, svdvals, trace,
        vector_norm,
    )
}
