//! NumPy's methods that sort and search.

use pyo3::intern;
use pyo3::prelude::*;

use super::shapes::along;
use super::{Answer, Made, Optional, This};
use crate::array::Array;
use crate::table::direct::run;

#[pymethods]
impl Array {
    /// Sorts in place along an axis. The sort is stable, whatever `kind` and `stable` say.
    #[pyo3(
        signature = (axis=-1, kind=None, *, stable=None),
        text_signature = "($self, axis=-1, kind=None, *, stable=None)"
    )]
    fn sort(this: &This<'_>, axis: i64, kind: Option<&str>, stable: Option<bool>) -> PyResult<()> {
        let _ = (kind, stable);
        this.get().target(this.py())?;
        this.get().overwrite(run!(sort(this, axis))?.as_any())
    }

    /// The indices that sort along an axis, or with `None` all the elements. The sort is stable,
    /// whatever `kind` and `stable` say.
    #[pyo3(
        signature = (axis=Some(-1), kind=None, *, stable=None),
        text_signature = "($self, axis=-1, kind=None, *, stable=None)"
    )]
    fn argsort<'py>(
        this: &This<'py>,
        axis: Option<i64>,
        kind: Option<&str>,
        stable: Option<bool>,
    ) -> Made<'py> {
        let (_, _, (x, axis)) = (kind, stable, along(this, axis)?);
        run!(argsort(x, axis))
    }

    /// Where each of `v` would go in this sorted vector, to the `side` of its equals.
    #[pyo3(signature = (v, side="left", sorter=None))]
    fn searchsorted<'py>(
        this: &This<'py>,
        v: &Bound<'py, PyAny>,
        side: &str,
        sorter: Optional<'_, 'py>,
    ) -> Made<'py> {
        let side = pyo3::types::PyString::new(this.py(), side);
        run!(searchsorted(this, v, side.as_any(), sorter))
    }

    /// The indices of the elements that are not zero, as one array for each axis.
    fn nonzero<'py>(this: &This<'py>) -> Answer<'py> {
        let py = this.py();
        py.import(intern!(py, "xparray"))?.call_method1(intern!(py, "nonzero"), (this,))
    }
}
