# From here on, tools/write_stubs.py writes this file from the table of functions.

from typing import Literal

from . import Array, DType, _Device, _Ints

def fft(
    x: Array,
    /,
    *,
    n: int | None = None,
    axis: int = -1,
    norm: Literal["backward", "ortho", "forward"] = "backward",
) -> Array: ...
def fftfreq(
    n: int, /, *, d: float = 1.0, dtype: DType | None = None, device: _Device | None = None
) -> Array: ...
def fftn(
    x: Array,
    /,
    *,
    s: _Ints | None = None,
    axes: _Ints | None = None,
    norm: Literal["backward", "ortho", "forward"] = "backward",
) -> Array: ...
def fftshift(x: Array, /, *, axes: _Ints | None = None) -> Array: ...
def hfft(
    x: Array,
    /,
    *,
    n: int | None = None,
    axis: int = -1,
    norm: Literal["backward", "ortho", "forward"] = "backward",
) -> Array: ...
def ifft(
    x: Array,
    /,
    *,
    n: int | None = None,
    axis: int = -1,
    norm: Literal["backward", "ortho", "forward"] = "backward",
) -> Array: ...
def ifftn(
    x: Array,
    /,
    *,
    s: _Ints | None = None,
    axes: _Ints | None = None,
    norm: Literal["backward", "ortho", "forward"] = "backward",
) -> Array: ...
def ifftshift(x: Array, /, *, axes: _Ints | None = None) -> Array: ...
def ihfft(
    x: Array,
    /,
    *,
    n: int | None = None,
    axis: int = -1,
    norm: Literal["backward", "ortho", "forward"] = "backward",
) -> Array: ...
def irfft(
    x: Array,
    /,
    *,
    n: int | None = None,
    axis: int = -1,
    norm: Literal["backward", "ortho", "forward"] = "backward",
) -> Array: ...
def irfftn(
    x: Array,
    /,
    *,
    s: _Ints | None = None,
    axes: _Ints | None = None,
    norm: Literal["backward", "ortho", "forward"] = "backward",
) -> Array: ...
def rfft(
    x: Array,
    /,
    *,
    n: int | None = None,
    axis: int = -1,
    norm: Literal["backward", "ortho", "forward"] = "backward",
) -> Array: ...
def rfftfreq(
    n: int, /, *, d: float = 1.0, dtype: DType | None = None, device: _Device | None = None
) -> Array: ...
def rfftn(
    x: Array,
    /,
    *,
    s: _Ints | None = None,
    axes: _Ints | None = None,
    norm: Literal["backward", "ortho", "forward"] = "backward",
) -> Array: ...
