# From here on, tools/write_stubs.py writes this file from the table of functions.

from typing import Literal

from . import Array, _Ints, _Operand

def bitwise_count(x: _Operand, /, *, out: Array | None = None) -> Array:
    """The number of 1 bits in the absolute value of each element, in the dtype of x."""

def isclose(
    x1: _Operand,
    x2: _Operand,
    /,
    *,
    rtol: float = 1e-05,
    atol: float = 1e-08,
    equal_nan: bool = False,
) -> Array:
    """Whether abs(x1 - x2) <= atol + rtol * abs(x2). An infinity is close only to itself."""

def logsumexp(x: _Operand, /, *, axis: _Ints | None = None, keepdims: bool = False) -> Array:
    """The logarithm of the sum of the exponentials, without overflow."""

def put(x: _Operand, indices: _Operand, values: _Operand, /, *, axis: int | None = None) -> Array:
    """A copy of x with values at the elements that take would read.

    Where an index repeats, the last value stays.
    """

def scatter(
    x: _Operand,
    indices: _Operand | tuple[_Operand, ...],
    values: _Operand,
    /,
    *,
    combine: Literal[
        "add", "multiply", "minimum", "maximum", "bitwise_and", "bitwise_or", "bitwise_xor"
    ] = "add",
) -> Array:
    """A copy of x with values combined into x[indices], so that repeated indices accumulate.

    indices is an array of integers or a mask, or a tuple of them for the leading axes.
    """

def sliding_window_view(x: _Operand, window_shape: _Ints, /, *, axis: _Ints | None = None) -> Array:
    """A read-only view of every window of a shape along some axes, by default all."""
