//! Reading arrays from files.

use std::path::PathBuf;

use pyo3::prelude::*;
use xparray::io::{Dataset, Table};

use crate::array::Array;
use crate::call;

#[derive(FromPyObject)]
enum OneOrMany {
    One(String),
    Many(Vec<String>),
}

impl OneOrMany {
    fn all(self) -> Vec<String> {
        match self {
            OneOrMany::One(text) => vec![text],
            OneOrMany::Many(texts) => texts,
        }
    }
}

/// Defines a function that opens a file with the options for text, and then reads it.
macro_rules! loader {
    ($(#[$doc:meta])* fn $name:ident -> $result:ty = $read:expr) => {
        $(#[$doc])*
        #[pyfunction]
        #[pyo3(signature = (
            path, /, name=None, *,
            columns=None, separator=None, decimal=None, header=None, skip=0, rows=None, missing=None
        ))]
        #[expect(clippy::too_many_arguments, reason = "they are keywords in Python")]
        fn $name(
            py: Python<'_>,
            path: PathBuf,
            name: Option<&str>,
            columns: Option<OneOrMany>,
            separator: Option<char>,
            decimal: Option<char>,
            header: Option<bool>,
            skip: usize,
            rows: Option<usize>,
            missing: Option<OneOrMany>,
        ) -> PyResult<$result> {
            // This raises the kind of `OSError` that callers catch.
            py.import("os")?.call_method1("stat", (path.as_os_str(),))?;
            let table = Table::new().skip(skip);
            let table = columns.map(OneOrMany::all).into_iter().fold(table, Table::columns);
            let table = separator.into_iter().fold(table, Table::separator);
            let table = decimal.into_iter().fold(table, Table::decimal);
            let table = header.into_iter().fold(table, Table::header);
            let table = rows.into_iter().fold(table, Table::rows);
            let table = missing.map(OneOrMany::all).into_iter().fold(table, Table::missing);
            call::run(py, [], usize::MAX, || ($read)(table.open_column(&path, name)?))
        }
    };
}

loader! {
    /// Reads an array from a .npy, .npz, safetensors, Zarr, HDF5, netCDF, CSV or text file.
    ///
    /// `name` picks one of several arrays, or one column of text. Missing values become NaN. The
    /// keywords say how to read text, where the file leaves that open.
    fn load -> Array = |dataset: Dataset| Array::fresh(dataset.load()?)
}

loader! {
    /// As `load`, but gives the values in their own dtype, and a mask of those that are missing.
    fn load_masked -> (Array, Array) = |dataset: Dataset| {
        let (values, mask) = dataset.load_masked()?;
        Ok((Array::fresh(values)?, Array::fresh(mask)?))
    }
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(load, module)?)?;
    module.add_function(wrap_pyfunction!(load_masked, module)?)
}
