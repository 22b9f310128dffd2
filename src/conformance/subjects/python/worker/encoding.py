"""Describes a result to the suite."""

from __future__ import annotations

import math
from contextlib import suppress
from typing import Any

from .channel import Json
from .elements import pack, unpack
from .errors import Malformed, Unjudgeable
from .transfer import Transfer

LARGEST_RESULT = 1 << 27


class Encoder:
    """Gives values as JSON, and gathers the elements of their arrays."""

    def __init__(self, transfer: Transfer, elements: list[bytes]) -> None:
        self.transfer, self.elements = transfer, elements

    def encode(self, value: Any) -> Json:
        # NumPy's scalars are arrays first, though some are floats too.
        if is_array(value):
            return {"array": self.encode_array(value)}
        if isinstance(value, (bool, int, float, complex)):
            return encode_scalar(value)
        if value is None:
            return {"none": None}
        if isinstance(value, (tuple, list)):
            items = [self.encode(item) for item in value]
            fields = getattr(value, "_fields", None) or getattr(value, "__match_args__", None)
            if fields:
                return {"record": [[field, item] for field, item in zip(fields, items)]}
            return {"tuple" if isinstance(value, tuple) else "list": items}
        if isinstance(value, dict):
            return {"record": [[str(key), self.encode(item)] for key, item in value.items()]}
        return self.encode_object(value)

    def encode_object(self, value: Any) -> Json:
        with suppress(Exception):
            if value == self.transfer.place.device:
                return {"device": None}
        dtype = self.transfer.name(value)
        if dtype:
            return {"dtype": dtype}
        if isinstance(value, str):
            return {"str": value}
        raise Malformed(f"an object of type {type(value).__name__}")

    def encode_limits(self, function: str, limits: Any) -> Json:
        fields = "bits eps max min smallest_normal" if function == "finfo" else "bits max min"
        record = []
        for field in [*fields.split(), "dtype"]:
            if hasattr(limits, field):
                record.append([field, self.encode_limit(getattr(limits, field))])
        return {"record": record}

    def encode_limit(self, value: Any) -> Json:
        if isinstance(value, (int, float)):
            return encode_scalar(value)
        # It may be one of NumPy's scalars, wherever the library's own arrays are.
        return {"array": self.encode_anywhere(value)} if is_array(value) else self.encode(value)

    def encode_array(self, array: Any) -> Json:
        self.transfer.place.require(array)
        return self.encode_anywhere(array)

    def encode_anywhere(self, array: Any) -> Json:
        dtype = self.transfer.name(array.dtype)
        if dtype is None:
            raise Malformed(f"an array of dtype {array.dtype}")
        if math.prod(filter(is_known, array.shape)) > LARGEST_RESULT:
            raise Malformed(f"an array of shape {tuple(array.shape)}")
        array = self.computed(array)
        shape = tuple(map(int, array.shape))
        if min(shape, default=0) < 0:
            raise Malformed(f"an array of shape {shape}")
        self.elements.append(self.transfer.read(dtype, shape, array))
        return {"dtype": dtype, "shape": shape}

    def computed(self, array: Any) -> Any:
        """A lazy array's values, which must have the dtype and the lengths that it declared."""
        if hasattr(type(array), "compute"):
            found = array.compute()
        elif all(map(is_known, array.shape)):
            return array
        elif self.transfer.numpy and hasattr(array, "__array__"):
            found = self.transfer.numpy.asarray(array)
        else:
            raise Unjudgeable("the result is lazy, and has no `compute` or `__array__`")
        if not hasattr(found, "shape") and self.transfer.numpy:
            found = self.transfer.numpy.asarray(found)
        lengths = zip(array.shape, found.shape)
        if len(array.shape) != len(found.shape) or any(is_known(a) and a != b for a, b in lengths):
            raise Malformed(f"a lazy array of shape {array.shape} that computes {found.shape}")
        declared = self.transfer.name(array.dtype)
        if declared not in (self.transfer.name(found.dtype), str(found.dtype)):
            raise Malformed(f"a lazy array of {declared} that computes {found.dtype}")
        return found


def is_array(value: Any) -> bool:
    return not isinstance(value, type) and hasattr(value, "dtype") and hasattr(value, "shape")


def is_known(length: Any) -> bool:
    return length is not None and not math.isnan(length)


def encode_scalar(value: complex) -> Json:
    if isinstance(value, bool):
        return {"bool": value}
    if isinstance(value, int):
        # The suite's integers end here, and it never expects either end.
        return {"int": str(max(-(2**127), min(int(value), 2**127 - 1)))}
    bits = unpack("uint64", pack("complex128", [value]))
    return {"complex": bits} if isinstance(value, complex) else {"real": bits[0]}
