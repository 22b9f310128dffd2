"""NumPy behind arrays of its own, on two devices. Each test appends a fault or a liberty."""

import sys
import types

import numpy

__array_api_version__ = "2024.12"
capabilities = {"boolean indexing": True, "data-dependent shapes": True, "max dimensions": 64}
DEVICES = "cpu", "gpu"


class Array(numpy.ndarray):
    device = "cpu"

    def __array_finalize__(self, source):
        self.device = getattr(source, "device", "cpu")

    def __getitem__(self, key):
        return put(numpy.asarray(self)[key], self.device)

    def __array_namespace__(self, /, *, api_version=None):
        if api_version not in (None, __array_api_version__):
            raise ValueError(api_version)
        return sys.modules[__name__]

    def to_device(self, device, /, *, stream=None):
        return put(self, device)


def put(x, device):
    if isinstance(x, (tuple, list)):
        return tuple(put(item, device) for item in x)
    if not isinstance(x, (numpy.ndarray, numpy.generic)):
        return x
    if isinstance(x, Array) and x.device == device:
        return x
    x = numpy.asarray(x).view(Array)
    x.device = device
    return x


def own(function):
    def call(*args, device=None, **keywords):
        nested = [x for arg in args for x in (arg if isinstance(arg, (tuple, list)) else [arg])]
        places = [x.device for x in [*nested, *keywords.values()] if isinstance(x, Array)]
        return put(function(*args, **keywords), device or [*places, "cpu"][0])

    return call


def __getattr__(name):
    found = getattr(numpy, name)
    return own(found) if callable(found) and not isinstance(found, type) else found


inspection = numpy.__array_namespace_info__()
info = types.SimpleNamespace(
    capabilities=lambda: capabilities,
    default_device=lambda: "cpu",
    default_dtypes=lambda device=None: inspection.default_dtypes(),
    devices=lambda: DEVICES,
    dtypes=lambda device=None, kind=None: inspection.dtypes(kind=kind),
)
linalg = types.SimpleNamespace(vector_norm=own(numpy.linalg.vector_norm))


def __array_namespace_info__():
    return info


def refuse(*args, **keywords):
    raise ValueError("refused")
