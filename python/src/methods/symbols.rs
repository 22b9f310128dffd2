//! Which function each of Python's operators stands for.
#![allow(unsafe_code)]
// What `#[pymethods]` generates is linted as ours when a macro of ours expands it.
#![allow(unsafe_op_in_unsafe_fn)]

use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::pyclass::CompareOp;

use super::Answer;
use super::operators::{Side, binary, unary};
use crate::array::Array;
use crate::operand::Source;
use crate::table::direct::function;

macro_rules! methods {
    (
        unary { $($unary:ident: $of_one:ident;)* }
        binary { $($plain:ident $reflected:ident $in_place:ident: $of_two:ident;)* }
    ) => {
        #[pymethods]
        impl Array {
            $(fn $unary<'py>(this: &Bound<'py, Self>) -> Answer<'py> {
                unary(this, function!($of_one))
            })*

            $(
                fn $plain<'py>(this: &Bound<'py, Self>, other: &Bound<'py, PyAny>) -> Answer<'py> {
                    binary(this, Side::Left, other, stringify!($plain), function!($of_two))
                }

                fn $reflected<'py>(
                    this: &Bound<'py, Self>,
                    other: &Bound<'py, PyAny>,
                ) -> Answer<'py> {
                    binary(this, Side::Right, other, stringify!($plain), function!($of_two))
                }

                fn $in_place(&self, py: Python<'_>, other: Source<'_, '_>) -> PyResult<()> {
                    self.update(py, function!($of_two), other)
                }
            )*
        }
    };
}

methods! {
    unary {
        __abs__: abs;
        __invert__: bitwise_invert;
        __neg__: negative;
        __pos__: positive;
    }
    binary {
        __add__ __radd__ __iadd__: add;
        __sub__ __rsub__ __isub__: subtract;
        __mul__ __rmul__ __imul__: multiply;
        __truediv__ __rtruediv__ __itruediv__: divide;
        __floordiv__ __rfloordiv__ __ifloordiv__: floor_divide;
        __mod__ __rmod__ __imod__: remainder;
        __and__ __rand__ __iand__: bitwise_and;
        __or__ __ror__ __ior__: bitwise_or;
        __xor__ __rxor__ __ixor__: bitwise_xor;
        __lshift__ __rlshift__ __ilshift__: bitwise_left_shift;
        __rshift__ __rrshift__ __irshift__: bitwise_right_shift;
    }
}

#[pymethods]
impl Array {
    fn __pow__<'py>(
        this: &Bound<'py, Self>,
        other: &Bound<'py, PyAny>,
        modulus: Option<&Bound<'_, PyAny>>,
    ) -> Answer<'py> {
        no_modulus(modulus)?;
        binary(this, Side::Left, other, "__pow__", function!(pow))
    }

    fn __rpow__<'py>(
        this: &Bound<'py, Self>,
        other: &Bound<'py, PyAny>,
        modulus: Option<&Bound<'_, PyAny>>,
    ) -> Answer<'py> {
        no_modulus(modulus)?;
        binary(this, Side::Right, other, "__pow__", function!(pow))
    }

    fn __ipow__(
        &self,
        py: Python<'_>,
        other: Source<'_, '_>,
        _modulus: Option<&Bound<'_, PyAny>>,
    ) -> PyResult<()> {
        self.update(py, function!(pow), other)
    }

    fn __matmul__<'py>(this: &Bound<'py, Self>, other: &Bound<'py, PyAny>) -> Answer<'py> {
        binary(this, Side::Left, other, "__matmul__", function!(matmul))
    }

    fn __rmatmul__<'py>(this: &Bound<'py, Self>, other: &Bound<'py, PyAny>) -> Answer<'py> {
        binary(this, Side::Right, other, "__matmul__", function!(matmul))
    }

    fn __imatmul__(&self, py: Python<'_>, other: Source<'_, '_>) -> PyResult<()> {
        self.multiply_by_matrix(py, function!(matmul), other.into_operand()?)
    }

    fn __richcmp__<'py>(
        this: &Bound<'py, Self>,
        other: &Bound<'py, PyAny>,
        comparison: CompareOp,
    ) -> Answer<'py> {
        let (symbol, function) = match comparison {
            CompareOp::Lt => ("__lt__", function!(less)),
            CompareOp::Le => ("__le__", function!(less_equal)),
            CompareOp::Eq => ("__eq__", function!(equal)),
            CompareOp::Ne => ("__ne__", function!(not_equal)),
            CompareOp::Gt => ("__gt__", function!(greater)),
            CompareOp::Ge => ("__ge__", function!(greater_equal)),
        };
        binary(this, Side::Left, other, symbol, function)
    }
}

fn no_modulus(modulus: Option<&Bound<'_, PyAny>>) -> PyResult<()> {
    modulus.map_or(Ok(()), |_| Err(PyTypeError::new_err("pow of an array takes no modulus")))
}
