"""Moves elements in and out of the subject's arrays."""

from __future__ import annotations

import itertools
import math
import sys
from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import Any

from .devices import Place
from .elements import CODES, Shape, element_size, pack, sample, unpack


class Transfer:
    """The fastest ways that prove correct on one device."""

    def __init__(self, xp: Any, place: Place, show_progress: Callable[[], None]) -> None:
        self.xp = xp
        self.place, self.where, self.fetch = place, place.where, place.fetch
        self.show_progress = show_progress
        self.dtypes = {name: getattr(xp, name) for name in CODES if hasattr(xp, name)}
        self.numpy: Any = sys.modules.get("numpy")
        self.names: dict[Any, str | None] = {}
        self.builders: dict[str, list[Callable[[str, Shape, memoryview], Any]]] = {}
        self.readers: dict[str, list[Callable[[str, Shape, Any], bytes]]] = {}

    def name(self, dtype: Any) -> str | None:
        def search() -> str | None:
            return next((name for name, known in self.dtypes.items() if dtype == known), None)

        try:
            if dtype not in self.names:
                self.names[dtype] = search()
            return self.names[dtype]
        except TypeError:  # Dtypes need not be hashable.
            return search()

    def build(self, dtype: str, shape: Shape, data: memoryview) -> Any:
        array = self.build_anywhere(dtype, shape, data)
        # An `asarray` that ignores the device must not keep other functions from being judged.
        return array if self.place.holds(array) else array.to_device(self.place.argument)

    def build_anywhere(self, dtype: str, shape: Shape, data: memoryview) -> Any:
        self.probe(dtype)
        for builder in self.builders[dtype]:
            with suppress(Exception):
                array = builder(dtype, shape, data)
                if tuple(array.shape) == shape:
                    return array
        return self.from_list(dtype, shape, data)

    def read(self, dtype: str, shape: Shape, array: Any) -> bytes:
        size = math.prod(shape) * element_size(dtype)
        if size == 0:
            return b""
        self.probe(dtype)
        array = self.fetch(array)
        for reader in self.readers[dtype]:
            with suppress(Exception):
                data = reader(dtype, shape, array)
                if len(data) == size:
                    return data
        return self.by_indexing(dtype, shape, array)

    def probe(self, dtype: str) -> None:
        """Keeps the shortcuts that carry a sample in and out unchanged."""
        if dtype in self.builders:
            return
        data, shape = sample(dtype), (2, 3)
        builders = [self.from_numpy, self.from_buffer, self.from_list]
        if "jax" in sys.modules:  # Its `asarray` compiles for each shape.
            builders.insert(0, self.from_dlpack)
        readers = [self.by_buffer, self.by_numpy, self.by_tolist, self.by_dlpack]

        def carries(builder: Any, reader: Any) -> bool:
            try:
                array = builder(dtype, shape, memoryview(data))
                is_same = reader(dtype, shape, self.fetch(array)) == data
                return self.name(array.dtype) == dtype and bool(is_same)
            except Exception:
                return False

        sound = [b for b in builders if any(carries(b, r) for r in [*readers, self.by_indexing])]
        self.readers[dtype] = [r for r in readers if any(carries(b, r) for b in sound)]
        self.builders[dtype] = [b for b in sound if b != self.from_list]

    def from_numpy(self, dtype: str, shape: Shape, data: memoryview) -> Any:
        host = self.numpy.frombuffer(data, dtype).reshape(shape).copy()
        return self.xp.asarray(host, **self.where)

    def from_dlpack(self, dtype: str, shape: Shape, data: memoryview) -> Any:
        host = self.numpy.frombuffer(data, dtype).reshape(shape).copy()
        return self.xp.from_dlpack(host, **self.where)

    def from_buffer(self, dtype: str, shape: Shape, data: memoryview) -> Any:
        view: Any = memoryview(bytearray(data))
        view = view.cast(CODES[dtype], shape)
        return self.xp.asarray(view, dtype=self.dtypes[dtype], copy=True, **self.where)

    def from_list(self, dtype: str, shape: Shape, data: memoryview) -> Any:
        values = unpack(dtype, data)
        if not values and len(shape) > 1:
            return self.xp.zeros(shape, dtype=self.dtypes[dtype], **self.where)
        for length in shape[:0:-1]:
            values = [values[start : start + length] for start in range(0, len(values), length)]
        return self.xp.asarray(
            values if shape else values[0], dtype=self.dtypes[dtype], **self.where
        )

    def by_buffer(self, dtype: str, shape: Shape, array: Any) -> bytes:
        with memoryview(array) as view:
            # A strided buffer is copied an element at a time, which NumPy does much faster.
            if view.shape != shape or (self.numpy and not view.c_contiguous):
                raise BufferError
            return view.tobytes()

    def by_numpy(self, dtype: str, shape: Shape, array: Any) -> bytes:
        if not hasattr(array, "__array__"):
            memoryview(array)  # NumPy would otherwise take the array for a sequence.
        host = self.numpy.asarray(array)
        if host.dtype != dtype or host.shape != shape:
            raise BufferError
        return bytes(host.tobytes())

    def by_dlpack(self, dtype: str, shape: Shape, array: Any) -> bytes:
        return self.by_numpy(dtype, shape, self.numpy.from_dlpack(array))

    def by_tolist(self, dtype: str, shape: Shape, array: Any) -> bytes:
        values: Iterable[Any] = [array.tolist()]
        for _ in shape:
            values = itertools.chain.from_iterable(values)
        return pack(dtype, list(values))

    def by_indexing(self, dtype: str, shape: Shape, array: Any) -> bytes:
        """The only way out that the standard guarantees."""
        convert = next(kind for kind in (bool, int, float, complex) if kind.__name__ in dtype)
        values = []
        for index in itertools.product(*map(range, shape)):
            values.append(convert(array[index] if index else array))
            if len(values) % 4096 == 0:
                self.show_progress()
        return pack(dtype, values)
