//! The named tuples that functions return.

use pyo3::call::PyCallArgs;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::IntoPyDict;

pub struct Record {
    name: &'static str,
    fields: &'static str,
    class: PyOnceLock<Py<PyAny>>,
}

impl Record {
    fn class<'py>(&self, py: Python<'py>) -> PyResult<&Bound<'py, PyAny>> {
        let make = || {
            let keywords = [("module", "xparray")].into_py_dict(py)?;
            let namedtuple = py.import("collections")?.getattr("namedtuple")?;
            namedtuple.call((self.name, self.fields), Some(&keywords)).map(Bound::unbind)
        };
        Ok(self.class.get_or_try_init(py, make)?.bind(py))
    }

    pub fn of<'py>(&self, py: Python<'py>, fields: impl PyCallArgs<'py>) -> PyResult<Py<PyAny>> {
        self.class(py)?.call1(fields).map(Bound::unbind)
    }
}

macro_rules! records {
    ($($constant:ident = $name:literal: $fields:literal;)*) => {
        $(pub static $constant: Record =
            Record { name: $name, fields: $fields, class: PyOnceLock::new() };)*

        pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
            [$(&$constant),*]
                .iter()
                .try_for_each(|record| module.add(record.name, record.class(module.py())?))
        }
    };
}

records! {
    EIG = "EigResult": "eigenvalues eigenvectors";
    FLOAT_INFO = "FloatInfo": "bits eps max min smallest_normal dtype";
    INT_INFO = "IntInfo": "bits max min dtype";
    QR = "QRResult": "Q R";
    SLOGDET = "SlogdetResult": "sign logabsdet";
    SVD = "SVDResult": "U S Vh";
    UNIQUE_ALL = "UniqueAllResult": "values indices inverse_indices counts";
    UNIQUE_COUNTS = "UniqueCountsResult": "values counts";
    UNIQUE_INVERSE = "UniqueInverseResult": "values inverse_indices";
}
