//! `xparray.linalg`.

use pyo3::prelude::*;
use pyo3::types::PyString;
use xparray::linalg::{self as la, Order, QrMode, Rtol};

use super::{add_functions, products};
use crate::arguments::{Input, Ints, axes, choice};
use crate::array::Array;
use crate::call::{self, heavy, run};
use crate::dtype::{DTypeArg, optional};
use crate::records;

macro_rules! plain {
    ($($name:ident: $doc:literal;)*) => {$(
        #[doc = $doc]
        #[pyfunction]
        #[pyo3(signature = (x, /))]
        fn $name(py: Python<'_>, x: Input) -> PyResult<Array> {
            call::array(py, heavy(x.size()), || la::$name(x.0))
        }
    )*};
}

plain! {
    det: "The determinant of each matrix.";
    eigvals: "The complex eigenvalues of each matrix.";
    eigvalsh: "The eigenvalues of each Hermitian matrix, in ascending order.";
    inv: "The inverse of each matrix. A singular one raises ValueError.";
    svdvals: "The singular values of each matrix, in descending order.";
}

macro_rules! pairs {
    ($($name:ident -> $record:ident($first:ident, $second:ident): $doc:literal;)*) => {$(
        #[doc = $doc]
        #[pyfunction]
        #[pyo3(signature = (x, /))]
        fn $name(py: Python<'_>, x: Input) -> PyResult<Py<PyAny>> {
            let pair = run(py, heavy(x.size()), || la::$name(x.0))?;
            records::$record.of(py, (Array::from(pair.$first), Array::from(pair.$second)))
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
    call::array(py, heavy(x.size()), || la::cholesky(x.0, la::upper(upper)))
}

/// The cross product of vectors of length 3.
#[pyfunction]
#[pyo3(signature = (x1, x2, /, *, axis=-1), text_signature = "(x1, x2, /, *, axis=-1)")]
fn cross(py: Python<'_>, x1: Input, x2: Input, axis: i64) -> PyResult<Array> {
    let work = call::broadcast_size([x1.shape(), x2.shape()].into_iter());
    call::array(py, work, || la::cross(x1.0, x2.0, axis))
}

/// A diagonal of each matrix. A positive offset is above the main one.
#[pyfunction]
#[pyo3(signature = (x, /, *, offset=0))]
fn diagonal(py: Python<'_>, x: Input, offset: i128) -> PyResult<Array> {
    call::array(py, 0, || la::diagonal(x.0, offset))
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
    call::array(py, heavy(x.size()), || la::matrix_norm(x.0, la::ord(ord.0).keepdims(keepdims)))
}

/// Each matrix to the integer power n.
#[pyfunction]
#[pyo3(signature = (x, n, /))]
fn matrix_power(py: Python<'_>, x: Input, n: i128) -> PyResult<Array> {
    call::array(py, heavy(x.size()), || la::matrix_power(x.0, n))
}

fn tolerance(rtol: Option<&Bound<'_, PyAny>>) -> PyResult<Rtol> {
    let Some(rtol) = rtol else { return Ok((..).into()) };
    rtol.extract::<Input>().map(|x| x.0.into()).or_else(|_| rtol.extract::<f64>().map(Rtol::from))
}

/// How many singular values of each matrix exceed rtol times the greatest.
#[pyfunction]
#[pyo3(signature = (x, /, *, rtol=None))]
fn matrix_rank(py: Python<'_>, x: Input, rtol: Option<&Bound<'_, PyAny>>) -> PyResult<Array> {
    let rtol = tolerance(rtol)?;
    call::array(py, heavy(x.size()), || la::matrix_rank(x.0, rtol))
}

/// The product of each element of the vector x1 with each of x2.
#[pyfunction]
#[pyo3(signature = (x1, x2, /))]
fn outer(py: Python<'_>, x1: Input, x2: Input) -> PyResult<Array> {
    call::array(py, x1.size().saturating_mul(x2.size()), || la::outer(x1.0, x2.0))
}

/// The pseudo-inverse of each matrix, without singular values up to rtol times the greatest.
#[pyfunction]
#[pyo3(signature = (x, /, *, rtol=None))]
fn pinv(py: Python<'_>, x: Input, rtol: Option<&Bound<'_, PyAny>>) -> PyResult<Array> {
    let rtol = tolerance(rtol)?;
    call::array(py, heavy(x.size()), || la::pinv(x.0, rtol))
}

/// Each matrix as Q @ R, with orthonormal columns in Q and R upper triangular.
#[pyfunction]
#[pyo3(signature = (x, /, *, mode="reduced"))]
fn qr(py: Python<'_>, x: Input, mode: &str) -> PyResult<Py<PyAny>> {
    let mode: QrMode = choice(mode)?;
    let la::Qr { q, r, .. } = run(py, heavy(x.size()), || la::qr(x.0, mode))?;
    records::QR.of(py, (Array::from(q), Array::from(r)))
}

/// The x for which x1 @ x is x2. A singular matrix raises ValueError.
#[pyfunction]
#[pyo3(signature = (x1, x2, /))]
fn solve(py: Python<'_>, x1: Input, x2: Input) -> PyResult<Array> {
    call::array(py, products::work(&x1, &x2), || la::solve(x1.0, x2.0))
}

/// The singular value decomposition of each matrix.
#[pyfunction]
#[pyo3(signature = (x, /, *, full_matrices=true))]
fn svd(py: Python<'_>, x: Input, full_matrices: bool) -> PyResult<Py<PyAny>> {
    let la::Svd { u, s, vh, .. } =
        run(py, heavy(x.size()), || la::svd(x.0, la::full_matrices(full_matrices)))?;
    records::SVD.of(py, (Array::from(u), Array::from(s), Array::from(vh)))
}

/// The sum of a diagonal of each matrix.
#[pyfunction]
#[pyo3(signature = (x, /, *, offset=0, dtype=None))]
fn trace(py: Python<'_>, x: Input, offset: i128, dtype: Option<DTypeArg>) -> PyResult<Array> {
    let options = la::offset(offset).dtype_of(optional(dtype));
    call::array(py, x.size(), || la::trace::<_, xparray::Dyn>(x.0, options))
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
    call::array(py, x.size(), || la::vector_norm(x.0, axes(axis).keepdims(keepdims).ord(ord)))
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    products::register(module)?;
    add_functions!(module:
        cholesky, cross, det, diagonal, eig, eigh, eigvals, eigvalsh, inv, matrix_norm,
        matrix_power, matrix_rank, outer, pinv, qr, slogdet, solve, svd, svdvals, trace,
        vector_norm,
    )
}
