# What the package's Python files take from the compiled module.

from collections.abc import Mapping

from . import Array, _Operand
from . import asarray as asarray
from . import astype as astype
from . import get_printoptions as get_printoptions
from . import isdtype as isdtype
from . import list_arrays as list_arrays
from . import set_printoptions as set_printoptions
from . import stack as stack

def _is_collection(path: str) -> bool: ...
def _load(path: str, /, name: str | None = None, **options: object) -> Array: ...
def _replace(path: str, contents: bytes) -> None: ...
def _save(path: str, x: _Operand) -> None: ...
def _save_all(path: str, arrays: Mapping[str, _Operand], compressed: bool) -> None: ...
