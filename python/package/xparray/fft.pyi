# From here on, tools/write_stubs.py writes this file from the table of functions.

from typing import Literal

from . import Array, _Device, _DType, _Ints, _Operand

def fft(
    x: _Operand,
    /,
    *,
    n: int | None = None,
    axis: int = -1,
    norm: Literal["backward", "ortho", "forward"] = "backward",
) -> Array:
    """The discrete Fourier transform of complex values."""

def fftfreq(
    n: int, /, *, d: float = 1.0, dtype: _DType | None = None, device: _Device | None = None
) -> Array:
    """The frequencies of the fft of n samples that are d apart."""

def fftn(
    x: _Operand,
    /,
    *,
    s: _Ints | None = None,
    axes: _Ints | None = None,
    norm: Literal["backward", "ortho", "forward"] = "backward",
) -> Array:
    """The discrete Fourier transform of complex values over several axes."""

def fftshift(x: _Operand, /, *, axes: _Ints | None = None) -> Array:
    """Moves the zero frequency to the middle."""

def hfft(
    x: _Operand,
    /,
    *,
    n: int | None = None,
    axis: int = -1,
    norm: Literal["backward", "ortho", "forward"] = "backward",
) -> Array:
    """The real transform of a Hermitian signal, given its first half."""

def ifft(
    x: _Operand,
    /,
    *,
    n: int | None = None,
    axis: int = -1,
    norm: Literal["backward", "ortho", "forward"] = "backward",
) -> Array:
    """The inverse of fft."""

def ifftn(
    x: _Operand,
    /,
    *,
    s: _Ints | None = None,
    axes: _Ints | None = None,
    norm: Literal["backward", "ortho", "forward"] = "backward",
) -> Array:
    """The inverse of fftn."""

def ifftshift(x: _Operand, /, *, axes: _Ints | None = None) -> Array:
    """The inverse of fftshift."""

def ihfft(
    x: _Operand,
    /,
    *,
    n: int | None = None,
    axis: int = -1,
    norm: Literal["backward", "ortho", "forward"] = "backward",
) -> Array:
    """The inverse of hfft."""

def irfft(
    x: _Operand,
    /,
    *,
    n: int | None = None,
    axis: int = -1,
    norm: Literal["backward", "ortho", "forward"] = "backward",
) -> Array:
    """The inverse of rfft."""

def irfftn(
    x: _Operand,
    /,
    *,
    s: _Ints | None = None,
    axes: _Ints | None = None,
    norm: Literal["backward", "ortho", "forward"] = "backward",
) -> Array:
    """The inverse of rfftn."""

def rfft(
    x: _Operand,
    /,
    *,
    n: int | None = None,
    axis: int = -1,
    norm: Literal["backward", "ortho", "forward"] = "backward",
) -> Array:
    """The transform of real values, at the frequencies that are not negative."""

def rfftfreq(
    n: int, /, *, d: float = 1.0, dtype: _DType | None = None, device: _Device | None = None
) -> Array:
    """The frequencies of the rfft of n samples that are d apart."""

def rfftn(
    x: _Operand,
    /,
    *,
    s: _Ints | None = None,
    axes: _Ints | None = None,
    norm: Literal["backward", "ortho", "forward"] = "backward",
) -> Array:
    """The transform of real values over several axes, halved along the last of them."""
