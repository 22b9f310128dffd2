from collections.abc import Sequence
from typing import Any, Self, SupportsIndex, final

from . import Array, _Device, _DType, _Ints, _Operand, _SupportsArray

@final
class Generator:
    """A source of random arrays. Without a size, a single value on the CPU comes as a number."""

    def __new__(cls, seed: int, calls: int = 0) -> Self: ...
    def random(
        self,
        size: _Ints | None = None,
        dtype: _DType | None = None,
        *,
        device: _Device | None = None,
    ) -> Any: ...
    def uniform(
        self,
        low: _Operand = 0.0,
        high: _Operand = 1.0,
        size: _Ints | None = None,
        *,
        dtype: _DType | None = None,
        device: _Device | None = None,
    ) -> Any: ...
    def standard_normal(
        self,
        size: _Ints | None = None,
        dtype: _DType | None = None,
        *,
        device: _Device | None = None,
    ) -> Any: ...
    def normal(
        self,
        loc: _Operand = 0.0,
        scale: _Operand = 1.0,
        size: _Ints | None = None,
        *,
        dtype: _DType | None = None,
        device: _Device | None = None,
    ) -> Any: ...
    def integers(
        self,
        low: _Operand,
        high: _Operand | None = None,
        size: _Ints | None = None,
        dtype: _DType | None = None,
        endpoint: bool = False,
        *,
        device: _Device | None = None,
    ) -> Any: ...
    def choice(
        self,
        a: _Operand,
        size: _Ints | None = None,
        replace: bool = True,
        p: _Operand | None = None,
        axis: int = 0,
        shuffle: bool = True,
        *,
        device: _Device | None = None,
    ) -> Any: ...
    def permutation(
        self, x: _Operand, axis: int = 0, *, device: _Device | None = None
    ) -> Array: ...
    def shuffle(self, x: _SupportsArray | list[Any], axis: int = 0) -> None: ...

def default_rng(
    seed: SupportsIndex | Sequence[SupportsIndex] | _SupportsArray | Generator | None = None,
) -> Generator:
    """A generator with this seed, or without one with a seed from the operating system."""

# From here on, tools/write_stubs.py writes this file from the table of functions.

def choice(
    a: _Operand,
    size: _Ints | None = None,
    replace: bool = True,
    p: _Operand | None = None,
    axis: int = 0,
    shuffle: bool = True,
    *,
    device: _Device | None = None,
    seed: int,
    call: int = 0,
) -> Array:
    """A random sample of the slices of a along an axis. For an integer, of the integers below it.

    The axes of size take the place of that axis. With replace, a member may be drawn again. p
    has each member's probability. The order is random whatever shuffle says. The result is that
    of Generator(seed, call).choice.
    """

def integers(
    low: _Operand,
    high: _Operand | None = None,
    size: _Ints | None = None,
    dtype: _DType | None = None,
    endpoint: bool = False,
    *,
    device: _Device | None = None,
    seed: int,
    call: int = 0,
) -> Array:
    """Integers spread evenly from low up to high, or without high from 0 up to low.

    The upper bound is included only with endpoint. The bounds broadcast to size, which is by
    default their own shape. dtype is by default int64. The result is that of
    Generator(seed, call).integers.
    """

def normal(
    loc: _Operand = 0.0,
    scale: _Operand = 1.0,
    size: _Ints | None = None,
    *,
    dtype: _DType | None = None,
    device: _Device | None = None,
    seed: int,
    call: int = 0,
) -> Array:
    """Floats from the normal distribution with mean loc and standard deviation scale.

    These broadcast to size, which is by default their own shape. dtype is by default float64.
    The result is that of Generator(seed, call).normal.
    """

def permutation(
    x: _Operand, axis: int = 0, *, device: _Device | None = None, seed: int, call: int = 0
) -> Array:
    """The slices of x along an axis, in a random order. For an integer, the integers below it.

    The result is that of Generator(seed, call).permutation.
    """

def random(
    size: _Ints | None = None,
    dtype: _DType | None = None,
    *,
    device: _Device | None = None,
    seed: int,
    call: int = 0,
) -> Array:
    """Floats spread evenly from 0 up to but not including 1.

    size is the result's shape, and dtype is by default float64. The result is that of
    Generator(seed, call).random.
    """

def standard_normal(
    size: _Ints | None = None,
    dtype: _DType | None = None,
    *,
    device: _Device | None = None,
    seed: int,
    call: int = 0,
) -> Array:
    """Floats from the normal distribution with mean 0 and variance 1.

    size is the result's shape, and dtype is by default float64. The result is that of
    Generator(seed, call).standard_normal.
    """

def uniform(
    low: _Operand = 0.0,
    high: _Operand = 1.0,
    size: _Ints | None = None,
    *,
    dtype: _DType | None = None,
    device: _Device | None = None,
    seed: int,
    call: int = 0,
) -> Array:
    """Floats spread evenly from low up to but not including high.

    The bounds broadcast to size, which is by default their own shape. dtype is by default
    float64. The result is that of Generator(seed, call).uniform.
    """
