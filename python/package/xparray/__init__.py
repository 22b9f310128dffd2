"""The Python Array API standard, on the kernels of the Rust crate xparray."""

from ._xparray import *
from ._xparray import __all__ as __all__
