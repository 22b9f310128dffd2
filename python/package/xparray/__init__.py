"""The Python Array API standard, on the kernels of the Rust crate xparray."""

from . import _xparray
from ._files import Archive, load, save, savez, savez_compressed
from ._printing import printoptions
from ._text import loadtxt, savetxt
from ._xparray import *

__all__ = [
    *_xparray.__all__,
    "Archive",
    "load",
    "loadtxt",
    "printoptions",
    "save",
    "savetxt",
    "savez",
    "savez_compressed",
]
