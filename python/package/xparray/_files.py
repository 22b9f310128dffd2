"""`load`, `save` and `savez`, with NumPy's arguments."""

from __future__ import annotations

import os
import shutil
from collections.abc import Callable, Iterator, Mapping, Sequence
from tempfile import TemporaryDirectory
from typing import IO, TYPE_CHECKING, Any, Self, TypeAlias

from ._xparray import _is_collection, _load, _save, _save_all, list_arrays

if TYPE_CHECKING:
    from . import Array, _Operand

Path: TypeAlias = str | os.PathLike[str]
File: TypeAlias = Path | IO[bytes]
Names: TypeAlias = str | Sequence[str] | None

NPY_MAGIC = b"\x93NUMPY"
FOR_SEVERAL = (".npz", ".safetensors", ".csv", ".tsv")


class Archive(Mapping[str, "Array"]):
    """The arrays of a file by name, as `load` gives them. Each is read when it is looked up."""

    def __init__(self, path: Path) -> None:
        self._path = os.path.abspath(path)
        self._names = dict.fromkeys(list_arrays(path))

    @property
    def files(self) -> list[str]:
        """The names of the arrays, sorted."""
        return list(self._names)

    def close(self) -> None:
        """Does nothing, since no file is kept open. Code for NumPy calls it."""

    def _read(self, name: str) -> Array:
        return _load(self._path, name)

    def __getitem__(self, name: str) -> Array:
        if name not in self:
            raise KeyError(f"there is no array named {name!r}, only {self.files}")
        return self._read(name)

    def __contains__(self, name: object) -> bool:
        return name in self._names

    def __iter__(self) -> Iterator[str]:
        return iter(self._names)

    def __len__(self) -> int:
        return len(self._names)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"Archive({self.files})"


class LoadedArchive(Archive):
    """That of an open file, whose copy on disk does not outlast `load`."""

    def __init__(self, path: str) -> None:
        super().__init__(path)
        self._arrays = {name: _load(path, name) for name in self}

    def _read(self, name: str) -> Array:
        return self._arrays[name].copy()


def load(
    file: File,
    /,
    name: str | None = None,
    *,
    allow_pickle: bool = False,
    columns: Names = None,
    separator: str | None = None,
    decimal: str | None = None,
    header: bool | None = None,
    skip: int = 0,
    rows: int | None = None,
    missing: Names = None,
) -> Any:
    """Reads a .npy, .npz, safetensors, Zarr, HDF5, netCDF, CSV or text file.

    `name` picks one of several arrays, or one column of text. Without it, a .npz or another file
    of several arrays gives an `Archive`, and any other its array. Missing values become NaN.
    Nothing is unpickled, whatever `allow_pickle` says. The other keywords say how to read text,
    where the file leaves that open.
    """
    options = {"columns": columns, "separator": separator, "decimal": decimal, "header": header}
    given = {**options, "skip": skip or None, "rows": rows, "missing": missing}
    given = {key: value for key, value in given.items() if value is not None}

    def read(path: str, archive: type[Archive]) -> Any:
        is_archive = name is None and not given and _is_collection(path)
        return archive(path) if is_archive else _load(path, name, **given)

    if isinstance(file, str | os.PathLike):
        return read(os.fspath(file), Archive)
    require_open(file, "read")
    with TemporaryDirectory() as folder:
        path = os.path.join(folder, "file")
        with open(path, "w+b") as copy:
            shutil.copyfileobj(file, copy)
            size = copy.tell()
            copy.seek(0)
            start = copy.read(12)
        result = read(path, LoadedArchive)
    if start.startswith(NPY_MAGIC) and file.seekable():
        # More arrays may follow, each for a call of its own.
        file.seek(npy_header_size(start) + result.nbytes - size, os.SEEK_CUR)
    return result


def require_open(file: object, method: str) -> None:
    if not hasattr(file, method):
        raise TypeError(f"expected a path or an open file first, not {type(file).__name__}")


def npy_header_size(start: bytes) -> int:
    prefix = 10 if start[len(NPY_MAGIC)] == 1 else 12
    return prefix + int.from_bytes(start[8:prefix], "little")


def write(file: File, extensions: tuple[str, ...], writer: Callable[[str], None]) -> None:
    """The first extension is that of an open file, and of a name that has none of them."""
    if isinstance(file, str | os.PathLike):
        path = os.fspath(file)
        return writer(path if path.lower().endswith(extensions) else path + extensions[0])
    require_open(file, "write")
    with TemporaryDirectory() as folder:
        path = os.path.join(folder, "file" + extensions[0])
        writer(path)
        with open(path, "rb") as written:
            shutil.copyfileobj(written, file)


def by_name(args: tuple[_Operand, ...], named: dict[str, _Operand]) -> dict[str, _Operand]:
    numbered = {f"arr_{place}": x for place, x in enumerate(args)}
    if twice := sorted(numbered.keys() & named.keys()):
        raise ValueError(f"two arrays are named {twice[0]!r}")
    return numbered | named


def save(file: File, arr: _Operand, allow_pickle: bool = True) -> None:
    """Writes one array, in the format of the extension: .npy, .npz, .safetensors, .csv, .tsv, .txt.

    Any other name gets .npy added. A failure leaves the old file whole. Nothing is pickled.
    """
    write(file, (".npy", ".txt", *FOR_SEVERAL), lambda path: _save(path, arr))


def savez(file: File, *args: _Operand, allow_pickle: bool = True, **kwds: _Operand) -> None:
    """Writes arrays under their keywords, or as arr_0, arr_1 and so on, to .npz or .safetensors.

    In .csv and .tsv they are the columns, under a header. Any other name gets .npz added.
    """
    write(file, FOR_SEVERAL, lambda path: _save_all(path, by_name(args, kwds), False))


def savez_compressed(
    file: File, *args: _Operand, allow_pickle: bool = True, **kwds: _Operand
) -> None:
    """As `savez`, to a compressed .npz file."""
    write(file, (".npz",), lambda path: _save_all(path, by_name(args, kwds), True))
