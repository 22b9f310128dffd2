"""Elements as little-endian bytes and as Python scalars."""

from __future__ import annotations

import math
import struct
from typing import Any

# The `struct` code of an element, or of each part of a complex one.
CODES = {
    "bool": "?",
    "int8": "b",
    "int16": "h",
    "int32": "i",
    "int64": "q",
    "uint8": "B",
    "uint16": "H",
    "uint32": "I",
    "uint64": "Q",
    "float16": "e",
    "bfloat16": "H",
    "float32": "f",
    "float64": "d",
    "complex64": "f",
    "complex128": "d",
}

Shape = tuple[int, ...]


def element_size(dtype: str) -> int:
    return struct.calcsize("<" + CODES[dtype]) * (2 if "complex" in dtype else 1)


def unpack(dtype: str, data: bytes | memoryview) -> list[Any]:
    code = CODES[dtype]
    parts = struct.unpack(f"<{len(data) // struct.calcsize('<' + code)}{code}", data)
    if dtype == "bfloat16":
        return unpack("float32", pack("uint32", [bits << 16 for bits in parts]))
    return list(map(complex, parts[::2], parts[1::2]) if "complex" in dtype else parts)


def pack(dtype: str, values: list[Any]) -> bytes:
    if dtype == "bfloat16":
        values = [bits >> 16 for bits in unpack("uint32", pack("float32", values))]
    elif "complex" in dtype:
        values = [part for value in values for part in (value.real, value.imag)]
    return struct.pack(f"<{len(values)}{CODES[dtype]}", *values)


def sample(dtype: str) -> bytes:
    """Six elements that do not survive a narrower type, another order or a lost sign."""
    if dtype == "bool":
        return pack(dtype, [True, False, False, True, True, False])
    if "int" in dtype:
        top = 1 << (8 * element_size(dtype) - 1)
        return pack(dtype, [0, 1, 2, 3, top - 1, top + 1 if dtype[0] == "u" else -top])
    reals = [0.1, -0.0, 2.0, -3.0, math.inf, 5.0]
    return pack(dtype, list(map(complex, reals, reals[::-1])) if "complex" in dtype else reals)
