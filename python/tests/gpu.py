"""What the tests on a GPU share, and another library there, played through the driver."""

import ctypes as c
import os
import subprocess
import sys
import textwrap
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import pytest

import xparray as xp

GPU = xp.Device("cuda")
GPUS = len(xp.__array_namespace_info__().devices()) - 1
IS_STANDIN = "STANDIN_KERNELS" in os.environ
DRIVER: Any = c.CDLL("libcuda.so" if IS_STANDIN else "libcuda.so.1") if GPUS else None

needs_gpu = pytest.mark.skipif(GPUS == 0, reason="there is no CUDA device")
needs_two_gpus = pytest.mark.skipif(GPUS < 2, reason="there is no second GPU")
needs_standin = pytest.mark.skipif(not IS_STANDIN, reason="this takes the stand-in")


def on_gpu(values: Any, dtype: xp.DType | None = None) -> xp.Array:
    return xp.asarray(values, dtype=dtype, device=GPU)


def fetched(x: xp.Array, device: xp.Device = GPU) -> Any:
    assert x.device == device
    return np.asarray(x.to_device("cpu")).tolist()


@contextmanager
def counting() -> Iterator[dict[str, int]]:
    """What the stand-in counts during the block, once it has ended."""
    names = ["launches", "bytes_to_host", "bytes_to_device"]
    names += ["stream_waits", "synchronizations", "races"]
    DRIVER.standinCount.restype = c.c_ulonglong
    counts = {name: DRIVER.standinCount(name.encode()) for name in names}
    yield counts
    for name in names:
        counts[name] = DRIVER.standinCount(name.encode()) - counts[name]


def output_of(code: str, before: str = "", **settings: str) -> str:
    """Runs code in a new process, which has `xp` and `attempt` once `before` has run."""
    prelude = """
        import xparray as xp
        def attempt(call):
            try:
                print(call(), flush=True)
            except Exception as error:
                print(f"{type(error).__name__}: {error}", flush=True)
    """
    standin = [Path(__file__).parents[2] / "tests/cuda-standin/run"] if IS_STANDIN else []
    program = "\n".join(map(textwrap.dedent, [before, prelude, code]))
    command = [*standin, sys.executable, "-c", program]
    result = subprocess.run(command, env=os.environ | settings, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    return result.stdout


def call(name: str, *arguments: Any) -> None:
    """Calls the driver in the first GPU's primary context. An int goes as 64 bits."""
    context = c.c_void_p()
    assert DRIVER.cuDevicePrimaryCtxRetain(c.byref(context), 0) == 0
    assert DRIVER.cuCtxPushCurrent_v2(context) == 0
    status = getattr(DRIVER, name)(*(c.c_uint64(x) if type(x) is int else x for x in arguments))
    assert DRIVER.cuCtxPopCurrent_v2(c.byref(context)) == 0
    assert status == 0, f"{name} failed with {status}"


def created(name: str, argument: int) -> int:
    handle = c.c_uint64()
    call(name, c.byref(handle), argument)
    return handle.value


def new_stream() -> int:
    """One that does not wait for the legacy default stream, as PyTorch's do not."""
    return created("cuStreamCreate", 1)


def read(address: int, dtype: Any, count: int, stream: int) -> Any:
    out = np.empty(count, dtype)
    call("cuMemcpyDtoHAsync_v2", out.ctypes.data, address, out.nbytes, stream)
    call("cuStreamSynchronize", stream)
    return out.tolist()


DELETER = c.CFUNCTYPE(None, c.c_void_p)
CAPSULE_NAME = b"dltensor_versioned"
READ_ONLY, IS_COPIED = 1, 2


class Tensor(c.Structure):
    """DLManagedTensorVersioned."""

    _fields_ = (
        ("version", c.c_uint32 * 2),
        ("context", c.c_void_p),
        ("deleter", DELETER),
        ("flags", c.c_uint64),
        ("data", c.c_uint64),
        ("device", c.c_int32 * 2),
        ("rank", c.c_int32),
        ("dtype", c.c_uint8 * 4),
        ("shape", c.POINTER(c.c_int64)),
        ("strides", c.POINTER(c.c_int64)),
        ("offset", c.c_uint64),
    )


def tensor_in(capsule: object) -> Tensor:
    """It is valid while the capsule lives."""
    pointer_of = c.PYFUNCTYPE(c.c_void_p, c.py_object, c.c_char_p)
    address = pointer_of(("PyCapsule_GetPointer", c.pythonapi))(capsule, CAPSULE_NAME)
    return Tensor.from_address(address)


class Memory:
    """A vector that another library has written on its own stream, `offset` bytes into a block."""

    def __init__(self, values: Any, offset: int = 0) -> None:
        self.values, self.offset, self.stream = np.array(values), offset, new_stream()
        self.block = created("cuMemAlloc_v2", self.values.nbytes + offset)
        self.address = self.block + offset
        self.write(self.values)

    def write(self, values: Any) -> None:
        values = np.ascontiguousarray(values)
        call("cuMemcpyHtoDAsync_v2", self.address, values.ctypes.data, values.nbytes, self.stream)

    def reuse(self) -> None:
        """What a caching allocator may do as soon as the memory is given back."""
        self.write(np.zeros_like(self.values))


class Producer(Memory):
    """Offers the memory by DLPack, with PyTorch's default for the stream."""

    def __init__(self, values: Any, offset: int = 0, flags: int = 0, kind: int = 2) -> None:
        super().__init__(values, offset)
        self.kind, self.releases = kind, 0
        code = {"i": 0, "u": 1, "f": 2, "b": 6}[self.values.dtype.kind]
        dtype, shape = (code, 8 * self.values.itemsize, 1, 0), (c.c_int64 * 1)(self.values.size)
        head = (1, 0), None, DELETER(self.release), flags
        self.tensor = Tensor(*head, self.block, (kind, 0), 1, dtype, shape, None, offset)
        PRODUCERS.append(self)

    def release(self, _tensor: int) -> None:
        self.reuse()
        self.releases += 1

    def __dlpack_device__(self) -> tuple[int, int]:
        return self.kind, 0

    def __dlpack__(self, *, stream: int = -1, **options: Any) -> object:
        self.asked = options | {"stream": stream}
        if "dl_device" in options:
            raise BufferError("the elements stay where they are")
        if stream != -1:
            event = created("cuEventCreate", 2)
            call("cuEventRecord", event, self.stream)
            call("cuStreamWaitEvent", stream, event, 0)
        new = c.PYFUNCTYPE(c.py_object, c.c_void_p, c.c_char_p, c.c_void_p)
        return new(("PyCapsule_New", c.pythonapi))(c.addressof(self.tensor), CAPSULE_NAME, None)


# A tensor and its deleter must outlive the consumer's array.
PRODUCERS: list[Producer] = []


class Described(Memory):
    """Offers the memory by `__cuda_array_interface__`."""

    def __init__(self, values: Any, /, **changes: Any) -> None:
        super().__init__(values)
        self.__cuda_array_interface__ = {
            "version": 3,
            "shape": self.values.shape,
            "typestr": self.values.dtype.str,
            "data": (self.address, False),
            "stream": self.stream,
        } | changes

    def __del__(self) -> None:
        self.reuse()
