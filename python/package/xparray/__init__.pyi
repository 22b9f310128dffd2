from builtins import bool as _Bool
from collections.abc import Iterator, Sequence
from os import PathLike
from types import EllipsisType, ModuleType
from typing import (
    Any,
    ClassVar,
    Final,
    Literal,
    NamedTuple,
    Protocol,
    Self,
    SupportsIndex,
    TypeAlias,
    final,
)

from . import extra as extra
from . import fft as fft
from . import linalg as linalg
from . import random as random
from . import stream as stream
from ._files import Archive as Archive
from ._files import load as load
from ._files import save as save
from ._files import savez as savez
from ._files import savez_compressed as savez_compressed
from ._printing import printoptions as printoptions
from ._text import loadtxt as loadtxt
from ._text import savetxt as savetxt

_Device: TypeAlias = Device | str
_DType: TypeAlias = DType | type | str | _NumPyDType
_Index: TypeAlias = SupportsIndex | slice | EllipsisType | Array | list[int] | None
_Ints: TypeAlias = int | tuple[int, ...] | list[int]
_Kind: TypeAlias = _DType | tuple[_DType, ...]
_Order: TypeAlias = Literal["C", "F"]
_ArrayLike: TypeAlias = _SupportsArray | Sequence[Any]
_Operand: TypeAlias = _ArrayLike | complex

class _NumPyDType(Protocol):
    @property
    def isnative(self) -> _Bool: ...

class _SupportsArray(Protocol):
    def __array__(self) -> Any: ...

__version__: Final[str]
__array_api_version__: Final[str]
e: Final[float]
inf: Final[float]
nan: Final[float]
pi: Final[float]
newaxis: Final[None]
bool: Final[DType]
int8: Final[DType]
int16: Final[DType]
int32: Final[DType]
int64: Final[DType]
uint8: Final[DType]
uint16: Final[DType]
uint32: Final[DType]
uint64: Final[DType]
float16: Final[DType]
bfloat16: Final[DType]
float32: Final[DType]
float64: Final[DType]
complex64: Final[DType]
complex128: Final[DType]

@final
class DType:
    @property
    def name(self) -> str: ...
    @property
    def itemsize(self) -> int: ...

@final
class Device:
    def __new__(cls, name: _Device, /) -> Self: ...
    def synchronize(self) -> None: ...

@final
class Array:
    __hash__: ClassVar[None]  # type: ignore[assignment]
    @property
    def dtype(self) -> DType: ...
    @property
    def device(self) -> Device: ...
    @property
    def shape(self) -> tuple[int, ...]: ...
    @property
    def ndim(self) -> int: ...
    @property
    def size(self) -> int: ...
    @property
    def T(self) -> Array: ...
    @property
    def mT(self) -> Array: ...
    @property
    def itemsize(self) -> int: ...
    @property
    def nbytes(self) -> int: ...
    @property
    def strides(self) -> tuple[int, ...]: ...
    @property
    def real(self) -> Array: ...
    @property
    def imag(self) -> Array: ...
    @property
    def __cuda_array_interface__(self) -> dict[str, Any]: ...
    def all(
        self, axis: _Ints | None = None, out: Array | None = None, keepdims: _Bool = False
    ) -> Array: ...
    def any(
        self, axis: _Ints | None = None, out: Array | None = None, keepdims: _Bool = False
    ) -> Array: ...
    def argmax(
        self, axis: int | None = None, out: Array | None = None, keepdims: _Bool = False
    ) -> Array: ...
    def argmin(
        self, axis: int | None = None, out: Array | None = None, keepdims: _Bool = False
    ) -> Array: ...
    def argsort(
        self, axis: int | None = -1, kind: str | None = None, *, stable: _Bool | None = None
    ) -> Array: ...
    def astype(self, dtype: _DType, *, copy: _Bool = True) -> Array: ...
    def clip(
        self, min: _Operand | None = None, max: _Operand | None = None, out: Array | None = None
    ) -> Array: ...
    def conj(self) -> Array: ...
    def conjugate(self) -> Array: ...
    def copy(self, order: _Order = "C") -> Array: ...
    def cumprod(
        self, axis: int | None = None, dtype: _DType | None = None, out: Array | None = None
    ) -> Array: ...
    def cumsum(
        self, axis: int | None = None, dtype: _DType | None = None, out: Array | None = None
    ) -> Array: ...
    def diagonal(self, offset: int = 0, axis1: int = 0, axis2: int = 1) -> Array: ...
    def dot(self, b: _Operand, /, out: Array | None = None) -> Array: ...
    def fill(self, value: _Operand, /) -> None: ...
    def flatten(self, order: _Order = "C") -> Array: ...
    def item(self, *index: int | tuple[int, ...]) -> Any: ...
    def max(
        self, axis: _Ints | None = None, out: Array | None = None, keepdims: _Bool = False
    ) -> Array: ...
    def mean(
        self,
        axis: _Ints | None = None,
        dtype: _DType | None = None,
        out: Array | None = None,
        keepdims: _Bool = False,
    ) -> Array: ...
    def min(
        self, axis: _Ints | None = None, out: Array | None = None, keepdims: _Bool = False
    ) -> Array: ...
    def nonzero(self) -> tuple[Array, ...]: ...
    def prod(
        self,
        axis: _Ints | None = None,
        dtype: _DType | None = None,
        out: Array | None = None,
        keepdims: _Bool = False,
    ) -> Array: ...
    def ravel(self, order: _Order = "C") -> Array: ...
    def repeat(self, repeats: _Operand, axis: int | None = None) -> Array: ...
    def reshape(self, *shape: _Ints, order: _Order = "C", copy: _Bool | None = None) -> Array: ...
    def round(self, decimals: int = 0, out: Array | None = None) -> Array: ...
    def searchsorted(
        self, v: _Operand, side: Literal["left", "right"] = "left", sorter: _Operand | None = None
    ) -> Array: ...
    def sort(
        self, axis: int = -1, kind: str | None = None, *, stable: _Bool | None = None
    ) -> None: ...
    def squeeze(self, axis: _Ints | None = None) -> Array: ...
    def std(
        self,
        axis: _Ints | None = None,
        dtype: _DType | None = None,
        out: Array | None = None,
        ddof: float = 0.0,
        keepdims: _Bool = False,
    ) -> Array: ...
    def sum(
        self,
        axis: _Ints | None = None,
        dtype: _DType | None = None,
        out: Array | None = None,
        keepdims: _Bool = False,
    ) -> Array: ...
    def swapaxes(self, axis1: int, axis2: int, /) -> Array: ...
    def take(
        self, indices: _Operand, axis: int | None = None, out: Array | None = None
    ) -> Array: ...
    def to_numpy(self) -> Any: ...
    def tobytes(self, order: _Order = "C") -> bytes: ...
    def tolist(self) -> Any: ...
    def trace(
        self,
        offset: int = 0,
        axis1: int = 0,
        axis2: int = 1,
        dtype: _DType | None = None,
        out: Array | None = None,
    ) -> Array: ...
    def transpose(self, *axes: _Ints | None) -> Array: ...
    def var(
        self,
        axis: _Ints | None = None,
        dtype: _DType | None = None,
        out: Array | None = None,
        ddof: float = 0.0,
        keepdims: _Bool = False,
    ) -> Array: ...
    def view(self, dtype: _DType | None = None) -> Array: ...
    def to_device(self, device: _Device, /, *, stream: int | None = None) -> Array: ...
    def __array_namespace__(self, *, api_version: str | None = None) -> ModuleType: ...
    def __array__(self, dtype: Any = None, copy: _Bool | None = None) -> Any: ...
    def __array_ufunc__(self, ufunc: Any, method: str, /, *inputs: Any, **keywords: Any) -> Any: ...
    def __array_function__(self, function: Any, types: Any, args: Any, keywords: Any, /) -> Any: ...
    def __round__(self, ndigits: int | None = None, /) -> Any: ...
    def __buffer__(self, flags: int, /) -> memoryview: ...
    def __dlpack__(
        self,
        *,
        stream: int | None = None,
        max_version: tuple[int, int] | None = None,
        dl_device: tuple[int, int] | None = None,
        copy: _Bool | None = None,
    ) -> Any: ...
    def __copy__(self) -> Array: ...
    def __deepcopy__(self, _memo: object, /) -> Array: ...
    def __dlpack_device__(self) -> tuple[int, int]: ...
    def __getitem__(self, key: _Index | tuple[_Index, ...], /) -> Array: ...
    def __setitem__(self, key: _Index | tuple[_Index, ...], value: _Operand, /) -> None: ...
    def __len__(self) -> int: ...
    def __iter__(self) -> Iterator[Array]: ...
    def __bool__(self) -> _Bool: ...
    def __int__(self) -> int: ...
    def __float__(self) -> float: ...
    def __complex__(self) -> complex: ...
    def __index__(self) -> int: ...
    def __add__(self, other: _Operand, /) -> Array: ...
    def __radd__(self, other: _Operand, /) -> Array: ...
    def __iadd__(self, other: _Operand, /) -> Self: ...
    def __sub__(self, other: _Operand, /) -> Array: ...
    def __rsub__(self, other: _Operand, /) -> Array: ...
    def __isub__(self, other: _Operand, /) -> Self: ...
    def __mul__(self, other: _Operand, /) -> Array: ...
    def __rmul__(self, other: _Operand, /) -> Array: ...
    def __imul__(self, other: _Operand, /) -> Self: ...
    def __truediv__(self, other: _Operand, /) -> Array: ...
    def __rtruediv__(self, other: _Operand, /) -> Array: ...
    def __itruediv__(self, other: _Operand, /) -> Self: ...
    def __floordiv__(self, other: _Operand, /) -> Array: ...
    def __rfloordiv__(self, other: _Operand, /) -> Array: ...
    def __ifloordiv__(self, other: _Operand, /) -> Self: ...
    def __mod__(self, other: _Operand, /) -> Array: ...
    def __rmod__(self, other: _Operand, /) -> Array: ...
    def __imod__(self, other: _Operand, /) -> Self: ...
    def __pow__(self, other: _Operand, /) -> Array: ...
    def __rpow__(self, other: _Operand, /) -> Array: ...
    def __ipow__(self, other: _Operand, /) -> Self: ...
    def __and__(self, other: _Operand, /) -> Array: ...
    def __rand__(self, other: _Operand, /) -> Array: ...
    def __iand__(self, other: _Operand, /) -> Self: ...
    def __or__(self, other: _Operand, /) -> Array: ...
    def __ror__(self, other: _Operand, /) -> Array: ...
    def __ior__(self, other: _Operand, /) -> Self: ...
    def __xor__(self, other: _Operand, /) -> Array: ...
    def __rxor__(self, other: _Operand, /) -> Array: ...
    def __ixor__(self, other: _Operand, /) -> Self: ...
    def __lshift__(self, other: _Operand, /) -> Array: ...
    def __rlshift__(self, other: _Operand, /) -> Array: ...
    def __ilshift__(self, other: _Operand, /) -> Self: ...
    def __rshift__(self, other: _Operand, /) -> Array: ...
    def __rrshift__(self, other: _Operand, /) -> Array: ...
    def __irshift__(self, other: _Operand, /) -> Self: ...
    def __matmul__(self, other: _ArrayLike, /) -> Array: ...
    def __rmatmul__(self, other: _ArrayLike, /) -> Array: ...
    def __imatmul__(self, other: _ArrayLike, /) -> Self: ...
    def __lt__(self, other: _Operand, /) -> Array: ...
    def __le__(self, other: _Operand, /) -> Array: ...
    def __gt__(self, other: _Operand, /) -> Array: ...
    def __ge__(self, other: _Operand, /) -> Array: ...
    def __eq__(self, other: _Operand, /) -> Array: ...  # type: ignore[override]
    def __ne__(self, other: _Operand, /) -> Array: ...  # type: ignore[override]
    def __abs__(self) -> Array: ...
    def __invert__(self) -> Array: ...
    def __neg__(self) -> Array: ...
    def __pos__(self) -> Array: ...

@final
class Info:
    def capabilities(self) -> dict[str, int]: ...
    def default_device(self) -> Device: ...
    def default_dtypes(self, *, device: _Device | None = None) -> dict[str, DType]: ...
    def devices(self) -> tuple[Device, ...]: ...
    def dtypes(
        self, *, device: _Device | None = None, kind: _Kind | None = None
    ) -> dict[str, DType]: ...

def __array_namespace_info__() -> Info: ...
def load_masked(
    path: str | PathLike[str],
    /,
    name: str | None = None,
    *,
    columns: str | Sequence[str] | None = None,
    separator: str | None = None,
    decimal: str | None = None,
    header: _Bool | None = None,
    skip: int = 0,
    rows: int | None = None,
    missing: str | Sequence[str] | None = None,
) -> tuple[Array, Array]: ...
def file_stats(
    path: str | PathLike[str],
    /,
    name: str | None = None,
    *,
    columns: str | Sequence[str] | None = None,
    separator: str | None = None,
    decimal: str | None = None,
    header: _Bool | None = None,
    skip: int = 0,
    rows: int | None = None,
    missing: str | Sequence[str] | None = None,
) -> dict[str, Any]: ...
def list_arrays(path: str | PathLike[str], /) -> list[str]: ...
def set_printoptions(
    precision: int | None = None,
    threshold: float | None = None,
    edgeitems: int | None = None,
    linewidth: float | None = None,
    suppress: _Bool | None = None,
) -> None: ...
def get_printoptions() -> dict[str, Any]: ...
def evaluate(*values: object) -> None: ...
def empty_cache() -> None: ...
def set_cache_limit(nbytes: int, /) -> None: ...

# From here on, tools/write_stubs.py writes this file from the table of functions.

class EigResult(NamedTuple):
    eigenvalues: Array
    eigenvectors: Array

class FloatInfo(NamedTuple):
    bits: int
    eps: float
    max: float
    min: float
    smallest_normal: float
    dtype: DType

class HistogramResult(NamedTuple):
    counts: Array
    edges: Array

class IntInfo(NamedTuple):
    bits: int
    max: int
    min: int
    dtype: DType

class LstsqResult(NamedTuple):
    x: Array
    residuals: Array
    rank: int
    s: Array

class QRResult(NamedTuple):
    Q: Array
    R: Array

class SVDResult(NamedTuple):
    U: Array
    S: Array
    Vh: Array

class SlogdetResult(NamedTuple):
    sign: Array
    logabsdet: Array

class TopKResult(NamedTuple):
    values: Array
    indices: Array

class UniqueAllResult(NamedTuple):
    values: Array
    indices: Array
    inverse_indices: Array
    counts: Array

class UniqueCountsResult(NamedTuple):
    values: Array
    counts: Array

class UniqueInverseResult(NamedTuple):
    values: Array
    inverse_indices: Array

def abs(x: _Operand, /, *, out: Array | None = None) -> Array:
    """abs(x), for each element."""

def acos(x: _Operand, /, *, out: Array | None = None) -> Array:
    """acos(x), for each element."""

def acosh(x: _Operand, /, *, out: Array | None = None) -> Array:
    """acosh(x), for each element."""

def add(x1: _Operand, x2: _Operand, /, *, out: Array | None = None) -> Array:
    """add(x1, x2), for each element."""

def all(x: _Operand, /, *, axis: _Ints | None = None, keepdims: _Bool = False) -> Array:
    """Whether no element is zero or false."""

def any(x: _Operand, /, *, axis: _Ints | None = None, keepdims: _Bool = False) -> Array:
    """Whether some element is not zero or false."""

def arange(
    start: complex,
    /,
    stop: complex | None = None,
    step: complex = 1,
    *,
    dtype: _DType | None = None,
    device: _Device | None = None,
) -> Array:
    """Values from start up to but not including stop, step apart. One argument is the stop."""

def argmax(x: _Operand, /, *, axis: _Ints | None = None, keepdims: _Bool = False) -> Array:
    """The index of the first greatest element, or of the first NaN."""

def argmin(x: _Operand, /, *, axis: _Ints | None = None, keepdims: _Bool = False) -> Array:
    """The index of the first least element, or of the first NaN."""

def argsort(
    x: _Operand, /, *, axis: int = -1, descending: _Bool = False, stable: _Bool = True
) -> Array:
    """The indices that sort x along an axis."""

def asarray(
    obj: object,
    /,
    *,
    dtype: _DType | None = None,
    device: _Device | None = None,
    copy: _Bool | None = None,
) -> Array:
    """An array from an array, a number, nested sequences, or another library's array.

    Memory is shared where possible, unless copy is true. An array that needs no change is
    returned itself.
    """

def asin(x: _Operand, /, *, out: Array | None = None) -> Array:
    """asin(x), for each element."""

def asinh(x: _Operand, /, *, out: Array | None = None) -> Array:
    """asinh(x), for each element."""

def astype(
    x: _Operand, dtype: _DType, /, *, copy: _Bool = True, device: _Device | None = None
) -> Array:
    """The values of x cast to dtype. Without copy, an array of that dtype is returned itself."""

def atan(x: _Operand, /, *, out: Array | None = None) -> Array:
    """atan(x), for each element."""

def atan2(x1: _Operand, x2: _Operand, /, *, out: Array | None = None) -> Array:
    """atan2(x1, x2), for each element."""

def atanh(x: _Operand, /, *, out: Array | None = None) -> Array:
    """atanh(x), for each element."""

def bitwise_and(x1: _Operand, x2: _Operand, /, *, out: Array | None = None) -> Array:
    """bitwise_and(x1, x2), for each element."""

def bitwise_invert(x: _Operand, /, *, out: Array | None = None) -> Array:
    """bitwise_invert(x), for each element."""

def bitwise_left_shift(x1: _Operand, x2: _Operand, /, *, out: Array | None = None) -> Array:
    """bitwise_left_shift(x1, x2), for each element."""

def bitwise_or(x1: _Operand, x2: _Operand, /, *, out: Array | None = None) -> Array:
    """bitwise_or(x1, x2), for each element."""

def bitwise_right_shift(x1: _Operand, x2: _Operand, /, *, out: Array | None = None) -> Array:
    """bitwise_right_shift(x1, x2), for each element."""

def bitwise_xor(x1: _Operand, x2: _Operand, /, *, out: Array | None = None) -> Array:
    """bitwise_xor(x1, x2), for each element."""

def broadcast_arrays(*arrays: _Operand) -> tuple[Array, ...]:
    """Read-only views of the arrays, each stretched to the shape that they all broadcast to."""

def broadcast_shapes(*shapes: _Ints) -> tuple[int, ...]:
    """The shape that these shapes broadcast to."""

def broadcast_to(x: _Operand, /, shape: _Ints) -> Array:
    """A read-only view of x, stretched to a shape."""

def can_cast(from_: _DType | _SupportsArray, to: _DType, /) -> _Bool:
    """Whether the promotion rules lead from the first dtype to the second."""

def ceil(x: _Operand, /, *, out: Array | None = None) -> Array:
    """ceil(x), for each element."""

def clip(
    x: _Operand,
    /,
    min: _Operand | None = None,
    max: _Operand | None = None,
    *,
    out: Array | None = None,
) -> Array:
    """Limits each element of x to the range from min to max."""

def concat(arrays: Sequence[_Operand], /, *, axis: int | None = 0) -> Array:
    """Joins arrays along an axis that they have, or flattened if axis is None."""

def conj(x: _Operand, /, *, out: Array | None = None) -> Array:
    """conj(x), for each element."""

def copysign(x1: _Operand, x2: _Operand, /, *, out: Array | None = None) -> Array:
    """copysign(x1, x2), for each element."""

def cos(x: _Operand, /, *, out: Array | None = None) -> Array:
    """cos(x), for each element."""

def cosh(x: _Operand, /, *, out: Array | None = None) -> Array:
    """cosh(x), for each element."""

def count_nonzero(x: _Operand, /, *, axis: _Ints | None = None, keepdims: _Bool = False) -> Array:
    """How many elements are not zero or false."""

def cumulative_prod(
    x: _Operand,
    /,
    *,
    axis: int | None = None,
    dtype: _DType | None = None,
    include_initial: _Bool = False,
) -> Array:
    """The running product along an axis."""

def cumulative_sum(
    x: _Operand,
    /,
    *,
    axis: int | None = None,
    dtype: _DType | None = None,
    include_initial: _Bool = False,
) -> Array:
    """The running sum along an axis."""

def diff(
    x: _Operand,
    /,
    *,
    axis: int = -1,
    n: int = 1,
    prepend: _Operand | None = None,
    append: _Operand | None = None,
) -> Array:
    """The differences between neighbours along an axis, taken n times over."""

def divide(x1: _Operand, x2: _Operand, /, *, out: Array | None = None) -> Array:
    """divide(x1, x2), for each element."""

def empty(shape: _Ints, *, dtype: _DType | None = None, device: _Device | None = None) -> Array:
    """An array of arbitrary values."""

def empty_like(
    x: _Operand, /, *, dtype: _DType | None = None, device: _Device | None = None
) -> Array:
    """An array of arbitrary values with the shape of x."""

def equal(x1: _Operand, x2: _Operand, /, *, out: Array | None = None) -> Array:
    """equal(x1, x2), for each element."""

def exp(x: _Operand, /, *, out: Array | None = None) -> Array:
    """exp(x), for each element."""

def expand_dims(x: _Operand, /, axis: _Ints) -> Array:
    """x with a new axis of length 1 at each place named."""

def expm1(x: _Operand, /, *, out: Array | None = None) -> Array:
    """expm1(x), for each element."""

def eye(
    n_rows: int,
    n_cols: int | None = None,
    /,
    *,
    k: int = 0,
    dtype: _DType | None = None,
    device: _Device | None = None,
) -> Array:
    """A matrix with ones on diagonal k and zeros elsewhere."""

def finfo(type: _DType | _SupportsArray, /) -> FloatInfo:
    """The limits of a floating dtype, or of the parts of a complex one."""

def flip(x: _Operand, /, *, axis: _Ints | None = None) -> Array:
    """x reversed along some axes, by default all."""

def floor(x: _Operand, /, *, out: Array | None = None) -> Array:
    """floor(x), for each element."""

def floor_divide(x1: _Operand, x2: _Operand, /, *, out: Array | None = None) -> Array:
    """floor_divide(x1, x2), for each element."""

def from_dlpack(x: object, /, *, device: _Device | None = None, copy: _Bool | None = None) -> Array:
    """An array over the memory of any object that has __dlpack__, or a copy of it."""

def full(
    shape: _Ints, fill_value: complex, *, dtype: _DType | None = None, device: _Device | None = None
) -> Array:
    """An array whose elements are all fill_value."""

def full_like(
    x: _Operand,
    /,
    fill_value: complex,
    *,
    dtype: _DType | None = None,
    device: _Device | None = None,
) -> Array:
    """An array with the shape of x whose elements are all fill_value."""

def greater(x1: _Operand, x2: _Operand, /, *, out: Array | None = None) -> Array:
    """greater(x1, x2), for each element."""

def greater_equal(x1: _Operand, x2: _Operand, /, *, out: Array | None = None) -> Array:
    """greater_equal(x1, x2), for each element."""

def hypot(x1: _Operand, x2: _Operand, /, *, out: Array | None = None) -> Array:
    """hypot(x1, x2), for each element."""

def iinfo(type: _DType | _SupportsArray, /) -> IntInfo:
    """The limits of an integer dtype."""

def imag(x: _Operand, /) -> Array:
    """A view of the imaginary part of each element."""

def isdtype(dtype: _DType, kind: str | _DType | tuple[str | _DType, ...]) -> _Bool:
    """Whether dtype is of a kind such as "real floating", or of any in a tuple."""

def isfinite(x: _Operand, /, *, out: Array | None = None) -> Array:
    """isfinite(x), for each element."""

def isin(x1: _Operand, x2: _Operand, /, *, invert: _Bool = False) -> Array:
    """Whether each element of x1 is among those of x2."""

def isinf(x: _Operand, /, *, out: Array | None = None) -> Array:
    """isinf(x), for each element."""

def isnan(x: _Operand, /, *, out: Array | None = None) -> Array:
    """isnan(x), for each element."""

def less(x1: _Operand, x2: _Operand, /, *, out: Array | None = None) -> Array:
    """less(x1, x2), for each element."""

def less_equal(x1: _Operand, x2: _Operand, /, *, out: Array | None = None) -> Array:
    """less_equal(x1, x2), for each element."""

def linspace(
    start: complex,
    stop: complex,
    /,
    num: int,
    *,
    dtype: _DType | None = None,
    device: _Device | None = None,
    endpoint: _Bool = True,
) -> Array:
    """num evenly spaced values from start to stop."""

def log(x: _Operand, /, *, out: Array | None = None) -> Array:
    """log(x), for each element."""

def log10(x: _Operand, /, *, out: Array | None = None) -> Array:
    """log10(x), for each element."""

def log1p(x: _Operand, /, *, out: Array | None = None) -> Array:
    """log1p(x), for each element."""

def log2(x: _Operand, /, *, out: Array | None = None) -> Array:
    """log2(x), for each element."""

def logaddexp(x1: _Operand, x2: _Operand, /, *, out: Array | None = None) -> Array:
    """logaddexp(x1, x2), for each element."""

def logical_and(x1: _Operand, x2: _Operand, /, *, out: Array | None = None) -> Array:
    """logical_and(x1, x2), for each element."""

def logical_not(x: _Operand, /, *, out: Array | None = None) -> Array:
    """logical_not(x), for each element."""

def logical_or(x1: _Operand, x2: _Operand, /, *, out: Array | None = None) -> Array:
    """logical_or(x1, x2), for each element."""

def logical_xor(x1: _Operand, x2: _Operand, /, *, out: Array | None = None) -> Array:
    """logical_xor(x1, x2), for each element."""

def matmul(x1: _Operand, x2: _Operand, /) -> Array:
    """The matrix product, over stacks of matrices that broadcast."""

def matrix_transpose(x: _Operand, /) -> Array:
    """x with its last two axes swapped."""

def max(x: _Operand, /, *, axis: _Ints | None = None, keepdims: _Bool = False) -> Array:
    """The greatest element, or NaN if there is one."""

def maximum(x1: _Operand, x2: _Operand, /, *, out: Array | None = None) -> Array:
    """maximum(x1, x2), for each element."""

def mean(x: _Operand, /, *, axis: _Ints | None = None, keepdims: _Bool = False) -> Array:
    """The arithmetic mean."""

def meshgrid(*arrays: _Operand, indexing: Literal["xy", "ij"] = "xy") -> tuple[Array, ...]:
    """Coordinate arrays for the grid that these one-dimensional arrays span."""

def min(x: _Operand, /, *, axis: _Ints | None = None, keepdims: _Bool = False) -> Array:
    """The least element, or NaN if there is one."""

def minimum(x1: _Operand, x2: _Operand, /, *, out: Array | None = None) -> Array:
    """minimum(x1, x2), for each element."""

def moveaxis(x: _Operand, source: _Ints, destination: _Ints, /) -> Array:
    """x with some axes moved to new places, and the others in their order."""

def multiply(x1: _Operand, x2: _Operand, /, *, out: Array | None = None) -> Array:
    """multiply(x1, x2), for each element."""

def negative(x: _Operand, /, *, out: Array | None = None) -> Array:
    """negative(x), for each element."""

def nextafter(x1: _Operand, x2: _Operand, /, *, out: Array | None = None) -> Array:
    """nextafter(x1, x2), for each element."""

def nonzero(x: _Operand, /) -> tuple[Array, ...]:
    """The indices of the elements that are not zero, an array for each axis."""

def not_equal(x1: _Operand, x2: _Operand, /, *, out: Array | None = None) -> Array:
    """not_equal(x1, x2), for each element."""

def ones(shape: _Ints, *, dtype: _DType | None = None, device: _Device | None = None) -> Array:
    """An array of ones."""

def ones_like(
    x: _Operand, /, *, dtype: _DType | None = None, device: _Device | None = None
) -> Array:
    """An array of ones with the shape of x."""

def permute_dims(x: _Operand, /, axes: _Ints) -> Array:
    """x with its axes in another order."""

def positive(x: _Operand, /, *, out: Array | None = None) -> Array:
    """positive(x), for each element."""

def pow(x1: _Operand, x2: _Operand, /, *, out: Array | None = None) -> Array:
    """pow(x1, x2), for each element."""

def prod(
    x: _Operand,
    /,
    *,
    axis: _Ints | None = None,
    dtype: _DType | None = None,
    keepdims: _Bool = False,
) -> Array:
    """The product of the elements. Narrow integers are widened to 64 bits."""

def real(x: _Operand, /) -> Array:
    """A view of the real part of each element."""

def reciprocal(x: _Operand, /, *, out: Array | None = None) -> Array:
    """reciprocal(x), for each element."""

def remainder(x1: _Operand, x2: _Operand, /, *, out: Array | None = None) -> Array:
    """remainder(x1, x2), for each element."""

def repeat(x: _Operand, repeats: _Operand | int, /, *, axis: int | None = None) -> Array:
    """Repeats each element of x, all as often or each by its own count."""

def reshape(x: _Operand, /, shape: _Ints, *, copy: _Bool | None = None) -> Array:
    """The elements of x, in row-major order, in another shape. One length may be -1.

    The result is a view where the strides allow, unless copy is true.
    """

def result_type(*arrays_and_dtypes: complex | _DType | _SupportsArray) -> DType:
    """The dtype that these arrays, dtypes and numbers promote to."""

def roll(x: _Operand, /, shift: _Ints, *, axis: _Ints | None = None) -> Array:
    """Shifts elements along axes, or along the flattened array. Those that fall off come back in."""

def round(x: _Operand, /, *, out: Array | None = None) -> Array:
    """round(x), for each element."""

def searchsorted(
    x1: _Operand,
    x2: _Operand,
    /,
    *,
    side: Literal["left", "right"] = "left",
    sorter: _Operand | None = None,
) -> Array:
    """Where each value of x2 would go in the sorted x1."""

def sign(x: _Operand, /, *, out: Array | None = None) -> Array:
    """sign(x), for each element."""

def signbit(x: _Operand, /, *, out: Array | None = None) -> Array:
    """signbit(x), for each element."""

def sin(x: _Operand, /, *, out: Array | None = None) -> Array:
    """sin(x), for each element."""

def sinh(x: _Operand, /, *, out: Array | None = None) -> Array:
    """sinh(x), for each element."""

def sort(
    x: _Operand, /, *, axis: int = -1, descending: _Bool = False, stable: _Bool = True
) -> Array:
    """x sorted along an axis. NaN is greater than every number."""

def sqrt(x: _Operand, /, *, out: Array | None = None) -> Array:
    """sqrt(x), for each element."""

def square(x: _Operand, /, *, out: Array | None = None) -> Array:
    """square(x), for each element."""

def squeeze(x: _Operand, /, axis: _Ints) -> Array:
    """x without the named axes, which must have length 1."""

def stack(arrays: Sequence[_Operand], /, *, axis: int = 0) -> Array:
    """Joins arrays of one shape along a new axis."""

def std(
    x: _Operand, /, *, axis: _Ints | None = None, correction: float = 0.0, keepdims: _Bool = False
) -> Array:
    """The standard deviation, dividing by the count less correction."""

def subtract(x1: _Operand, x2: _Operand, /, *, out: Array | None = None) -> Array:
    """subtract(x1, x2), for each element."""

def sum(
    x: _Operand,
    /,
    *,
    axis: _Ints | None = None,
    dtype: _DType | None = None,
    keepdims: _Bool = False,
) -> Array:
    """The sum of the elements. Narrow integers are widened to 64 bits."""

def take(x: _Operand, indices: _Operand, /, *, axis: int | None = None) -> Array:
    """The parts of x at these indices along an axis."""

def take_along_axis(x: _Operand, indices: _Operand, /, *, axis: int = -1) -> Array:
    """The elements of each line of x at the indices in the matching line of indices."""

def tan(x: _Operand, /, *, out: Array | None = None) -> Array:
    """tan(x), for each element."""

def tanh(x: _Operand, /, *, out: Array | None = None) -> Array:
    """tanh(x), for each element."""

def tensordot(x1: _Operand, x2: _Operand, /, *, axes: tuple[_Ints, _Ints] | int = 2) -> Array:
    """Sums products over so many last axes of x1 and first ones of x2, or over two lists of axes."""

def tile(x: _Operand, repetitions: _Ints, /) -> Array:
    """Copies of x laid side by side, so many along each axis."""

def tril(x: _Operand, /, *, k: int = 0) -> Array:
    """Each matrix of x with zeros above diagonal k."""

def triu(x: _Operand, /, *, k: int = 0) -> Array:
    """Each matrix of x with zeros below diagonal k."""

def trunc(x: _Operand, /, *, out: Array | None = None) -> Array:
    """trunc(x), for each element."""

def unique_all(x: _Operand, /) -> UniqueAllResult:
    """The distinct values of x, where each first occurs, which each element is, and their counts."""

def unique_counts(x: _Operand, /) -> UniqueCountsResult:
    """The distinct values of x, and how often each occurs."""

def unique_inverse(x: _Operand, /) -> UniqueInverseResult:
    """The distinct values of x, and which of them each element is."""

def unique_values(x: _Operand, /) -> Array:
    """The distinct values of x in ascending order."""

def unstack(x: _Operand, /, *, axis: int = 0) -> tuple[Array, ...]:
    """The parts of x along an axis."""

def var(
    x: _Operand, /, *, axis: _Ints | None = None, correction: float = 0.0, keepdims: _Bool = False
) -> Array:
    """The variance, dividing by the count less correction."""

def vecdot(x1: _Operand, x2: _Operand, /, *, axis: int = -1) -> Array:
    """The dot product along an axis, with x1 conjugated."""

def where(condition: _Operand, x1: _Operand, x2: _Operand, /) -> Array:
    """Takes x1 where the condition is true, and x2 elsewhere."""

def zeros(shape: _Ints, *, dtype: _DType | None = None, device: _Device | None = None) -> Array:
    """An array of zeros."""

def zeros_like(
    x: _Operand, /, *, dtype: _DType | None = None, device: _Device | None = None
) -> Array:
    """An array of zeros with the shape of x."""

allclose = extra.allclose
argpartition = extra.argpartition
array_equal = extra.array_equal
array_split = extra.array_split
average = extra.average
bincount = extra.bincount
bitwise_count = extra.bitwise_count
convolve = extra.convolve
corrcoef = extra.corrcoef
cov = extra.cov
diag = extra.diag
einsum = extra.einsum
erf = extra.erf
gradient = extra.gradient
histogram = extra.histogram
interp = extra.interp
isclose = extra.isclose
kron = extra.kron
lexsort = extra.lexsort
logsumexp = extra.logsumexp
median = extra.median
nan_to_num = extra.nan_to_num
nanargmax = extra.nanargmax
nanargmin = extra.nanargmin
nanmax = extra.nanmax
nanmean = extra.nanmean
nanmedian = extra.nanmedian
nanmin = extra.nanmin
nanpercentile = extra.nanpercentile
nanquantile = extra.nanquantile
nanstd = extra.nanstd
nansum = extra.nansum
nanvar = extra.nanvar
packbits = extra.packbits
pad = extra.pad
partition = extra.partition
percentile = extra.percentile
quantile = extra.quantile
sliding_window_view = extra.sliding_window_view
softmax = extra.softmax
split = extra.split
top_k = extra.top_k
unpackbits = extra.unpackbits
