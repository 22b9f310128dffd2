"""`loadtxt` and `savetxt`, with NumPy's arguments."""

from __future__ import annotations

import codecs
import gzip
import operator
import os
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from tempfile import TemporaryDirectory
from typing import IO, TYPE_CHECKING, Any, SupportsIndex

from ._files import Names, Path, require_open
from ._xparray import _load, _replace, asarray, astype, isdtype, stack

if TYPE_CHECKING:
    from . import Array, _DType, _Operand

KEYWORD_OF_OPTION = {
    "columns": "usecols",
    "rows": "max_rows",
    "separator": "delimiter",
    "skip": "skiprows",
}
# Where `load` asks, and NumPy's `loadtxt` has one answer.
SETTLED_DOUBTS = [
    ("could be values or could name the columns", "header", False),
    (r'has "[^",]*", whose mark could be', "decimal", "."),
]
# The start of a cell that a spreadsheet would run as a formula.
FORMULA = re.compile(r'((?:^|[,;\t\r\n])[ "]*)(?=[=+\-@])')
# Spreadsheets' #N/A and #DIV/0! are cells, and start no comment.
NO_ERROR_CELL = "(?!N/A|[A-Z/0]+[!?])"
TRAILING_COMMENT = re.compile(rb"(?m)^[ \t]*[^#\s][^#\n]*#")
ELEMENTS_AT_ONCE = 1 << 16


def loadtxt(
    fname: Path | Iterable[str] | Iterable[bytes],
    dtype: _DType = float,
    comments: Names = "#",
    delimiter: str | None = None,
    *,
    skiprows: int = 0,
    usecols: SupportsIndex | str | Iterable[SupportsIndex | str] | None = None,
    unpack: bool = False,
    ndmin: int = 0,
    encoding: str | None = None,
    max_rows: int | None = None,
    header: bool | None = None,
    decimal: str | None = None,
    missing: Names = None,
) -> Array:
    """Reads a table of numbers from a path, an open file or a list of lines.

    `comments` start the text to ignore on a line. `delimiter` stands between cells, and is found
    from the file if None. `skiprows` lines are passed over, and `max_rows` rows are read. `usecols`
    picks columns by name, or by number from 0. Axes of length 1 are dropped, down to `ndmin`, and
    `unpack` transposes the result.

    A row of names is passed over, and an empty cell becomes NaN. `header`, `decimal` and `missing`
    are those of `load`.
    """
    if ndmin not in (0, 1, 2):
        raise ValueError(f"ndmin is 0, 1 or 2, not {ndmin}")
    separator = delimiter and (delimiter.strip(" ") or " ")
    options = {"separator": separator, "skip": skiprows, "rows": max_rows}
    options |= {"header": header, "decimal": decimal, "missing": missing}  # type: ignore[dict-item]
    with plain_file(fname, comments, encoding) as path:
        try:
            table = read_columns(path, listed(usecols), options)
        except ValueError as error:
            raise ValueError(in_our_words(str(error), path, fname)) from None
    result = astype(table, dtype, copy=False)
    if isdtype(dtype, "integral") and not (astype(result, table.dtype) == table).all():
        raise ValueError(f"loadtxt: some values are missing, or are no {result.dtype.name}")
    if ndmin < 2:
        result = result.squeeze()
        result = result[None] if result.ndim < ndmin else result
    return result.transpose() if unpack else result


def listed(usecols: Any) -> list[int | str] | None:
    if usecols is None:
        return None
    is_one = isinstance(usecols, str) or getattr(usecols, "ndim", 1) == 0 or type(usecols) is int
    columns = [usecols] if is_one else usecols
    return [column if isinstance(column, str) else operator.index(column) for column in columns]


def in_our_words(message: str, path: str, given: object) -> str:
    shown = os.fspath(given) if isinstance(given, str | os.PathLike) else "the text"
    message = message.replace(f"open: {path}", f"loadtxt: {shown}")
    message = re.sub(r'column "\+(\d+)"', lambda found: f"column {int(found[1]) - 1}", message)
    message = re.sub(r"from 1 to (\d+)$", lambda found: f"from 0 to {int(found[1]) - 1}", message)
    for option, keyword in KEYWORD_OF_OPTION.items():
        message = message.replace(f"option `{option}`", f"option `{keyword}`")
    return message


@contextmanager
def plain_file(source: Any, comments: Names, encoding: str | None) -> Iterator[str]:
    """The path of the text, in a form that `load` reads: its only comments are lines with a #."""
    marks = [comments] if isinstance(comments, str) else list(comments or [])
    is_path = isinstance(source, str | os.PathLike)
    if is_path and not encoding and (not marks or (marks == ["#"] and comments_lead(source))):
        yield os.fspath(source)
        return
    comment = re.compile(
        "|".join(re.escape(mark) + NO_ERROR_CELL for mark in marks if mark) or "(?!)"
    )

    def plain(line: str | bytes) -> str:
        if not isinstance(line, str | bytes):
            raise TypeError(f"loadtxt: expected lines of text, not {type(line).__name__}")
        text = line.decode(encoding or "utf-8") if isinstance(line, bytes) else line
        values, *remark = comment.split(text.removeprefix("\ufeff").rstrip("\r\n"), 1)
        return f"#{remark[0]}\n" if remark and not values.strip() else f"{values}\n"

    with TemporaryDirectory() as folder, ExitStack() as files:
        if is_path:
            source = files.enter_context(opened(source, "rt", encoding or "utf-8"))
        path = os.path.join(folder, "text")
        with open(path, "w", encoding="utf-8") as copy:
            copy.writelines(map(plain, source))
        yield path


def opened(path: Path, mode: str, encoding: str | None = None) -> Any:
    opener: Any = gzip.open if os.fspath(path).endswith(".gz") else open
    return opener(path, mode, encoding=encoding)


def comments_lead(path: Path) -> bool:
    """Whether no # follows a value. In UTF-16, which has null bytes, it is not looked for."""
    with opened(path, "rb") as file:
        while block := (file.read(1 << 20) + file.readline()).removeprefix(codecs.BOM_UTF8):
            if b"#" in block and b"\0" not in block and TRAILING_COMMENT.search(block):
                return False
    return True


def read_columns(path: str, columns: list[int | str] | None, options: dict[str, Any]) -> Array:
    """Rows by columns."""
    if columns is None:
        table = read(path, options)
        return table[:, None] if table.ndim == 1 else table
    if any(isinstance(column, int) and column < 0 for column in columns):
        whole = read_columns(path, None, options)
        picked = [
            whole[:, column]
            if isinstance(column, int) and column < 0
            else astype(read_columns(path, [column], options)[:, 0], whole.dtype)
            for column in columns
        ]
        return stack(picked, axis=1)
    # With its sign, a number does not match a column that is named by one.
    names = [column if isinstance(column, str) else f"+{column + 1}" for column in columns]
    return read(path, {**options, "columns": names})


def read(path: str, options: dict[str, Any]) -> Array:
    try:
        return _load(path, **options)
    except ValueError as error:
        for doubt, option, answer in SETTLED_DOUBTS:
            if options[option] is None and re.search(doubt, str(error)):
                return read(path, {**options, option: answer})
        raise


def savetxt(
    fname: Path | IO[str] | IO[bytes],
    X: _Operand,
    fmt: str | Sequence[str] = "%.18e",
    delimiter: str = " ",
    newline: str = "\n",
    header: str = "",
    footer: str = "",
    comments: str = "# ",
    encoding: str | None = None,
) -> None:
    """Writes a matrix, or a vector as a column, to a path or an open file. A .gz is compressed.

    `fmt` is the % format of every cell, of each column, or of a whole row. Each line of `header`
    and `footer` starts with `comments`. In a CSV or TSV file, a cell of theirs that a spreadsheet
    would take for a formula gets a leading '.
    """
    table = asarray(X)
    if table.ndim not in (1, 2):
        raise ValueError(f"savetxt: text holds one or two axes, not shape {table.shape}")
    if isdtype(table.dtype, "complex floating"):
        raise TypeError("savetxt: text holds real values; save .real and .imag as columns")
    table = table[:, None] if table.ndim == 1 else table
    path = os.fspath(fname) if isinstance(fname, str | os.PathLike) else ""
    is_for_spreadsheets = delimiter.strip(" ") or re.search(r"\.[ct]sv(\.gz)?$", path.lower())

    def remark(text: str) -> str:
        lines = [comments + line for line in text.split("\n")] if text else []
        guarded = [FORMULA.sub(r"\1'", line) for line in lines] if is_for_spreadsheets else lines
        return "".join(line + newline for line in guarded)

    row = row_format(fmt, delimiter, table.shape[1]) + newline.replace("%", "%%")
    step = max(1, ELEMENTS_AT_ONCE // max(1, table.shape[1]))
    blocks = (table[start : start + step] for start in range(0, len(table), step))
    rows = (row * len(block) % tuple(block.ravel().tolist()) for block in blocks)
    text = "".join([remark(header), *rows, remark(footer)])
    write_text(fname, text, encoding or "utf-8")


def write_text(file: Any, text: str, encoding: str) -> None:
    if isinstance(file, str | os.PathLike):
        path, contents = os.fspath(file), text.encode(encoding)
        _replace(path, gzip.compress(contents) if path.endswith(".gz") else contents)
    else:
        require_open(file, "write")
        file.write(text if hasattr(file, "encoding") else text.encode(encoding))


def row_format(fmt: str | Sequence[str], delimiter: str, width: int) -> str:
    def fields(text: str) -> int:
        return text.replace("%%", "").count("%")

    if isinstance(fmt, str):
        fmt = [fmt] * width if fields(fmt) == 1 else [fmt]
    row = delimiter.replace("%", "%%").join(fmt)
    if fields(row) != width:
        raise ValueError(f"savetxt: fmt has {fields(row)} formats, for {width} columns")
    return row
