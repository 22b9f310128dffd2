"""Evaluates the conformance suite's calls in a Python namespace.

Run as `python -c SOURCE MODULE [DEVICE]`. A message is two little-endian 64-bit lengths, JSON of
the first length and array elements of the second. One with no JSON only shows that the worker is
alive.
"""

# Running the suite's statements and surviving whatever they raise is this script's whole job.
# ruff: noqa: BLE001, S102

from __future__ import annotations

import functools
import importlib
import inspect
import itertools
import json
import math
import os
import re
import signal
import struct
import sys
import warnings
from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import Any

GREETING = b"\0xparray worker\0"
LENGTHS = struct.Struct("<QQ")
LARGEST_RESULT = 1 << 27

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
UNKNOWN_KEYWORD = re.compile(r"(unexpected|invalid|unrecognized|unknown|as) keyword", re.IGNORECASE)

Shape = tuple[int, ...]
Json = dict[str, Any]


class Malformed(Exception):
    """The result is nothing that the standard describes."""


class Unjudgeable(Exception):
    """The call cannot be judged, through no fault of the function."""


class UnusableDevice(Exception):
    """Arrays cannot be put on the device that was asked for, or cannot be read back."""


class Channel:
    """The pipes to the suite, moved out of the way of anything that the subject reads or prints."""

    def __init__(self) -> None:
        self.requests = os.fdopen(os.dup(0), "rb")
        self.replies = os.fdopen(os.dup(1), "wb")
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(2, 1)
        # Where pipes can grow, a large array crosses with far fewer switches between processes.
        with suppress(ImportError, AttributeError, OSError):
            fcntl = importlib.import_module("fcntl")
            for pipe in self.requests, self.replies:
                fcntl.fcntl(pipe, fcntl.F_SETPIPE_SZ, 1 << 18)
        self.replies.write(GREETING)
        self.patience = 0

    def receive(self) -> tuple[Json, memoryview] | None:
        self.set_alarm(0)
        lengths = self.requests.read(LENGTHS.size)
        if not lengths:
            return None
        text, elements = LENGTHS.unpack(lengths)
        request = json.loads(self.requests.read(text))
        self.patience = request["patience"]
        self.set_alarm(self.patience)
        return request, memoryview(self.requests.read(elements))

    def send(self, reply: Json | None, elements: list[bytes]) -> None:
        text = json.dumps(reply, ensure_ascii=False).encode(errors="replace") if reply else b""
        self.replies.write(LENGTHS.pack(len(text), sum(map(len, elements))) + text)
        self.replies.writelines(elements)
        self.replies.flush()

    def show_progress(self) -> None:
        self.set_alarm(self.patience)
        self.send(None, [])

    @staticmethod
    def set_alarm(seconds: int) -> None:
        """Ends a hung worker even if the suite is no longer there to do it."""
        if hasattr(signal, "alarm"):
            signal.alarm(seconds)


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


@functools.lru_cache(maxsize=4096)
def compiled(source: str, mode: str) -> Any:
    return compile(source, "<call>", mode)


def describe(error: BaseException) -> str:
    # Addresses would make two runs with one seed differ.
    return re.sub(r"\b0x[0-9a-fA-F]{8,}", "0x...", f"{type(error).__name__}: {error}")[:2000]


def is_called(device: Any, name: str) -> bool:
    """Whether `cuda:1`, say, could mean `<CUDA Device 1>` or JAX's second GPU."""

    def words(text: str) -> set[str]:
        return set(re.findall(r"[a-z0-9]+", text.lower()))

    known = words(f"{device} {getattr(device, 'platform', '')}")
    return bool(words(name)) and words(name) <= known


def find_device(xp: Any, name: str) -> tuple[Any, str]:
    """The listed device of this name, or else the name itself, and an expression for it."""
    listing = "xp.__array_namespace_info__().devices()"
    with suppress(Exception):
        listed = list(eval(listing, {"xp": xp}))
        exact = [place for place, device in enumerate(listed) if str(device) == name]
        for place in exact or [at for at, device in enumerate(listed) if is_called(device, name)]:
            device = listed[place]
            return device, json.dumps(device) if isinstance(device, str) else f"{listing}[{place}]"
    return name, json.dumps(name)


class Placement:
    """The device that was asked for."""

    def __init__(self, xp: Any, name: str) -> None:
        self.xp = xp
        self.argument, self.source = find_device(xp, name)
        self.host, _ = find_device(xp, "cpu")
        try:
            # What arrays report may be more exact than what was passed: `cuda:0` for `cuda`.
            self.device = xp.asarray(0, device=self.argument).device
            is_ignored = self.device == xp.asarray(0).device and not is_called(self.device, name)
        except Exception as error:
            raise UnusableDevice(describe(error)) from error
        if is_ignored:
            raise UnusableDevice(f"an array made for it is on {self.device}")

    def require(self, array: Any) -> None:
        found = getattr(array, "device", "no device")
        if found != self.device:
            raise Malformed(f"an array on {found}, not on {self.device}")

    def fetch(self, array: Any) -> Any:
        """The array in main memory if there is a way to move it, and else as it is."""
        with suppress(Exception):
            return array.to_device(self.host)
        with suppress(Exception):
            return self.xp.to_device(array, self.host)
        with suppress(Exception):
            return sys.modules["numpy"].from_dlpack(array, device="cpu")
        return array


class Transfer:
    """Moves elements in and out of the subject's arrays, the fastest way that proves correct."""

    def __init__(self, xp: Any, place: Placement | None, show_progress: Callable[[], None]) -> None:
        self.xp = xp
        self.where = {"device": place.argument} if place else {}
        self.fetch = place.fetch if place else lambda array: array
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


class Worker:
    def __init__(self, xp: Any, channel: Channel, device: str | None) -> None:
        self.xp = xp
        self.place = None if device is None else Placement(xp, device)
        self.transfer = Transfer(xp, self.place, channel.show_progress)
        self.elements: list[bytes] = []
        if self.place:
            self.require_round_trip()

    def require_round_trip(self) -> None:
        try:
            self.encode_array(self.xp.asarray([1.0], **self.transfer.where))
        except Exception as error:
            raise UnusableDevice(f"its arrays cannot be read: {describe(error)}") from error

    def device(self) -> Any:
        return self.place.device if self.place else self.xp.asarray(0).device

    def profile(self) -> Json:
        """What the namespace says of itself, or else shows."""
        xp, transfer, where = self.xp, self.transfer, self.transfer.where
        dtypes, defaults = list(transfer.dtypes), {}
        for kind, value in ("integral", 0), ("real floating", 0.0), ("complex floating", 0j):
            with suppress(Exception):
                defaults[kind] = transfer.name(xp.asarray(value, **where).dtype)
        with suppress(Exception):
            info = xp.__array_namespace_info__()
            defaults.update({k: transfer.name(v) for k, v in info.default_dtypes(**where).items()})
            listed = info.dtypes(**where)
            dtypes = [name for name in dtypes if name in listed or name.endswith("float16")]
        package = sys.modules.get(sys.argv[1].partition(".")[0])
        return {
            "version": str(getattr(xp, "__version__", getattr(package, "__version__", ""))),
            "dtypes": dtypes if hasattr(xp, "asarray") else [],
            "defaults": defaults,
            "extensions": [name for name in ("linalg", "fft") if hasattr(xp, name)],
            "device": self.place and [str(self.place.device), self.place.source],
        }

    def answer(self, request: Json, data: memoryview) -> Json:
        self.elements = []
        try:
            return self.evaluate(request, data)
        except Unjudgeable as reason:
            return {"skipped": str(reason)}
        except Malformed as reason:
            return {"malformed": str(reason)}
        except Exception as error:
            keyword = self.missing_keyword(request, error)
            return {"missing_keyword": keyword} if keyword else {"refused": describe(error)}
        except BaseException as error:  # A Rust panic, or a call of `sys.exit`.
            return {"crashed": describe(error)}

    def evaluate(self, request: Json, data: memoryview) -> Json:
        if request["function"] and self.function(request["function"]) is None:
            return {"missing_function": None}
        scope = {"xp": self.xp, "inf": math.inf, "nan": math.nan}
        if "device" in request["keywords"]:
            scope["device"] = self.place.argument if self.place else self.device()
        originals = []
        for array in request["arrays"]:
            name, dtype, shape = array["name"], array["dtype"], tuple(array["shape"])
            size = math.prod(shape) * element_size(dtype)
            original, data = data[:size], data[size:]
            try:
                scope[name] = self.transfer.build(dtype, shape, original)
                for step in array["steps"]:
                    scope[name] = eval(compiled(step, "eval"), scope)
                if self.place:
                    self.place.require(scope[name])
            except Exception as error:
                raise Unjudgeable(f"cannot build an argument: {describe(error)}") from error
            sent = None if array["steps"] else (dtype, shape, bytes(original))
            originals.append((scope[name], sent))
        if request["member"] and originals and not has_member(originals[0][0], request["member"]):
            return {"missing_function": None}

        exec(compiled(request["statement"], "exec"), scope)
        if request["function"] in ("finfo", "iinfo"):
            value = self.encode_limits(request["function"], scope["result"])
        else:
            value = self.encode(scope["result"])
        inputs = [self.read_back(array, original) for array, original in originals]
        return {"returned": {"value": value, "inputs": inputs}}

    def read_back(self, array: Any, original: tuple[str, Shape, bytes] | None) -> Json | None:
        """An argument as it is now, or nothing if it is as it was sent."""
        now = self.encode_array(array)
        if original == (now["dtype"], now["shape"], self.elements[-1]):
            self.elements.pop()
            return None
        return now

    def function(self, path: str) -> Any:
        found = self.xp
        for name in path.split("."):
            found = getattr(found, name, None)
        return found

    def missing_keyword(self, request: Json, error: Exception) -> str | None:
        if not isinstance(error, TypeError):
            return None
        keywords: list[str] = request["keywords"]
        message = str(error)
        if "takes no keyword arguments" in message:
            return next(iter(keywords), None)
        complaint = UNKNOWN_KEYWORD.search(message)
        for keyword in keywords:
            if complaint and re.search(rf"['\"`]{keyword}['\"`]", message.split("Did you")[0]):
                return keyword
        try:
            signature = inspect.signature(self.function(request["function"] or ""))
        except (TypeError, ValueError):
            return None
        for keyword in keywords:
            try:
                signature.bind_partial(**{keyword: None})
            except TypeError:
                return keyword
        return None

    def encode(self, value: Any) -> Json:
        # NumPy's scalars are arrays first, though some are floats too.
        if not isinstance(value, type) and hasattr(value, "dtype") and hasattr(value, "shape"):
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
            if value == self.device():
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
                value = getattr(limits, field)
                encode = encode_scalar if isinstance(value, (int, float)) else self.encode
                record.append([field, encode(value)])
        return {"record": record}

    def encode_array(self, array: Any) -> Json:
        dtype = self.transfer.name(array.dtype)
        if dtype is None:
            raise Malformed(f"an array of dtype {array.dtype}")
        if self.place:
            self.place.require(array)
        if any(length is None or math.isnan(length) for length in array.shape):
            raise Unjudgeable("the result is lazy, and its shape unknown")
        shape = tuple(map(int, array.shape))
        if math.prod(shape) > LARGEST_RESULT or min(shape, default=0) < 0:
            raise Malformed(f"an array of shape {shape}")
        self.elements.append(self.transfer.read(dtype, shape, array))
        return {"dtype": dtype, "shape": shape}


def has_member(array: Any, name: str) -> bool:
    # Looking at the type first leaves a property unevaluated.
    return hasattr(type(array), name) or hasattr(array, name)


def encode_scalar(value: complex) -> Json:
    if isinstance(value, bool):
        return {"bool": value}
    if isinstance(value, int):
        # The suite's integers end here, and it never expects either end.
        return {"int": str(max(-(2**127), min(int(value), 2**127 - 1)))}
    bits = unpack("uint64", pack("complex128", [value]))
    return {"complex": bits} if isinstance(value, complex) else {"real": bits[0]}


def main() -> None:
    channel = Channel()
    if hasattr(signal, "SIGALRM"):
        signal.signal(signal.SIGALRM, signal.SIG_DFL)
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    try:
        worker = Worker(importlib.import_module(sys.argv[1]), channel, [*sys.argv, None][2])
        warnings.simplefilter("ignore")
        channel.send({"ready": worker.profile()}, [])
    except UnusableDevice as reason:
        channel.send({"unusable_device": str(reason)}, [])
        return
    except BaseException as error:
        channel.send({"failed": describe(error)}, [])
        return
    while request := channel.receive():
        reply = worker.answer(*request)
        channel.send(reply, worker.elements if "returned" in reply else [])


if __name__ == "__main__":
    main()
