"""Finds devices, and tells whether an array is on one."""

from __future__ import annotations

import json
import re
import sys
from contextlib import suppress
from typing import Any

from .errors import Malformed, UnusableDevice, describe

LISTING = "xp.__array_namespace_info__().devices()"


def is_called(device: Any, name: str) -> bool:
    """Whether `cuda:1`, say, could mean `<CUDA Device 1>` or JAX's second GPU."""

    def words(text: str) -> set[str]:
        return set(re.findall(r"[a-z0-9]+", text.lower()))

    known = words(f"{device} {getattr(device, 'platform', '')}")
    return bool(words(name)) and words(name) <= known


def listed_devices(xp: Any) -> list[tuple[Any, str]]:
    """Each device of the inspection API, with an expression for it."""
    try:
        listed = list(eval(LISTING, {"xp": xp}))
    except Exception:
        return []
    return [
        (device, json.dumps(device) if isinstance(device, str) else f"{LISTING}[{place}]")
        for place, device in enumerate(listed)
        if device is not None
    ]


def find_device(xp: Any, name: str) -> tuple[Any, str]:
    """The listed device of this name, or else the name itself, and an expression for it."""
    listed = listed_devices(xp)
    exact = [pair for pair in listed if str(pair[0]) == name]
    near = [pair for pair in listed if is_called(pair[0], name)]
    return [*exact, *near, (name, json.dumps(name))][0]


class Place:
    """A device on which arrays are made. With no argument, they go wherever the library likes."""

    def __init__(self, xp: Any, argument: Any = None, source: str | None = None) -> None:
        self.xp, self.argument, self.source = xp, argument, source
        self.is_chosen = argument is not None
        self.where = {"device": argument} if self.is_chosen else {}
        self.device = argument
        self.host, _ = find_device(xp, "cpu")

    @classmethod
    def default(cls, xp: Any) -> Place:
        place = cls(xp)
        for source in "xp.__array_namespace_info__().default_device()", "xp.asarray(0).device":
            with suppress(Exception):
                place.device, place.source = eval(source, {"xp": xp}), source
        return place

    @classmethod
    def named(cls, xp: Any, name: str) -> Place:
        place = cls(xp, *find_device(xp, name))
        try:
            # What arrays report may be more exact than what was passed: `cuda:0` for `cuda`.
            device = place.device = xp.asarray(0, **place.where).device
            is_ignored = device == xp.asarray(0).device and not is_called(device, name)
        except Exception as error:
            raise UnusableDevice(describe(error)) from error
        if is_ignored:
            raise UnusableDevice(f"an array made for it is on {device}")
        return place

    def holds(self, array: Any) -> bool:
        return not self.is_chosen or bool(getattr(array, "device", None) == self.device)

    def require(self, array: Any) -> None:
        if not self.holds(array):
            found = getattr(array, "device", "no device")
            raise Malformed(f"an array on {found}, not on {self.device}")

    def fetch(self, array: Any) -> Any:
        """The array in main memory if there is a way to move it, and else as it is."""
        if not self.is_chosen:
            return array
        with suppress(Exception):
            return array.to_device(self.host)
        with suppress(Exception):
            return self.xp.to_device(array, self.host)
        with suppress(Exception):
            return sys.modules["numpy"].from_dlpack(array, device="cpu")
        return array
