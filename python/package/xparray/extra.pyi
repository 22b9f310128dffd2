# From here on, tools/write_stubs.py writes this file from the table of functions.

from typing import Literal

from . import Array, _Ints, _Operand

def bitwise_count(x: _Operand, /) -> Array: ...
def isclose(
    x1: _Operand,
    x2: _Operand,
    /,
    *,
    rtol: float = 1e-05,
    atol: float = 1e-08,
    equal_nan: bool = False,
) -> Array: ...
def logsumexp(x: Array, /, *, axis: _Ints | None = None, keepdims: bool = False) -> Array: ...
def put(x: Array, indices: Array, values: _Operand, /, *, axis: int | None = None) -> Array: ...
def scatter(
    x: Array,
    indices: Array | tuple[Array, ...],
    values: _Operand,
    /,
    *,
    combine: Literal[
        "add", "multiply", "minimum", "maximum", "bitwise_and", "bitwise_or", "bitwise_xor"
    ] = "add",
) -> Array: ...
def sliding_window_view(
    x: Array, window_shape: _Ints, /, *, axis: _Ints | None = None
) -> Array: ...
