"""Builds the arguments of a call, makes it, and says what became of it."""

from __future__ import annotations

import functools
import inspect
import math
import re
from typing import Any

from . import profile
from .channel import Channel, Json
from .devices import Place, listed_devices
from .elements import Shape, element_size, unpack
from .encoding import Encoder
from .errors import Malformed, Unjudgeable, UnusableDevice, describe
from .transfer import Transfer

UNKNOWN_KEYWORD = re.compile(r"(unexpected|invalid|unrecognized|unknown|as) keyword", re.IGNORECASE)
ABSENT = object()

# An argument, with what it held if that was sent as it is.
Argument = tuple[Any, "tuple[str, Shape, bytes] | None"]


class Worker:
    def __init__(self, xp: Any, channel: Channel, device: str | None) -> None:
        self.xp = xp
        self.elements: list[bytes] = []
        place = Place.default(xp) if device is None else Place.named(xp, device)
        self.main = Transfer(xp, place, channel.show_progress)
        if place.is_chosen:
            require_round_trip(self.main)
        self.lazy_errors = set(profile.lazy_refusals(self.main).values())
        self.listed: list[Transfer] = []
        self.unusable: list[str] = []
        # Arrays with no `device` cannot show where they are, and that is the one finding.
        for listed in listed_devices(xp) if profile.runs("x.device", self.main) else []:
            transfer = Transfer(xp, Place(xp, *listed), channel.show_progress)
            try:
                require_round_trip(transfer)
                self.listed.append(transfer)
            except UnusableDevice:
                self.unusable.append(str(listed[0]))

    def profile(self, module: str) -> Json:
        return {
            **profile.of_library(self.xp, module, self.main),
            "main": profile.of_device(self.main),
            "listed_devices": [profile.of_device(transfer) for transfer in self.listed],
            "unusable_devices": self.unusable,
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
            if describe(error) in self.lazy_errors:
                return {"skipped": "the call needs a value from a lazy array"}
            if request["is_program"] and getattr(error, "name", None) == "numpy":
                return {"skipped": "the check needs NumPy"}
            keyword = self.missing_keyword(request, error)
            return {"missing_keyword": keyword} if keyword else {"refused": describe(error)}
        except BaseException as error:  # A Rust panic, or a call of `sys.exit`.
            return {"crashed": describe(error)}

    def evaluate(self, request: Json, data: memoryview) -> Json:
        if request["function"] and self.function(request["function"]) is ABSENT:
            return {"missing_function": None}
        home, destination = (self.main if at is None else self.listed[at] for at in request["at"])
        scope = {"xp": self.xp, "inf": math.inf, "nan": math.nan}
        if request["is_program"]:
            scope.update(values=self.values, result=None)
        try:
            arguments = build_arguments(request, data, home, scope)
        except Exception as error:
            raise Unjudgeable(f"cannot build an argument: {describe(error)}") from error
        if request["member"] and not has_member(scope["x1"], request["member"]):
            return {"missing_function": None}
        if request["takes_device"]:
            place = destination.place
            if place.device is None:
                raise Unjudgeable("the library names no device")
            scope["device"] = place.argument if place.is_chosen else place.device

        exec(compiled(request["statement"], "exec"), scope)
        if request["is_program"]:
            return {"returned": {"value": {"none": None}, "inputs": []}}
        encoder = Encoder(destination, self.elements)
        if request["function"] in ("finfo", "iinfo"):
            value = encoder.encode_limits(request["function"], scope["result"])
        else:
            value = encoder.encode(scope["result"])
        inputs = [self.read_back(home, argument) for argument in arguments]
        return {"returned": {"value": value, "inputs": inputs}}

    def read_back(self, home: Transfer, argument: Argument) -> Json | None:
        """An argument as it is now, or nothing if it is as it was sent."""
        array, original = argument
        now = Encoder(home, self.elements).encode_array(array)
        if original == (now["dtype"], now["shape"], self.elements[-1]):
            self.elements.pop()
            return None
        return now

    def values(self, array: Any) -> list[Any]:
        dtype = self.main.name(array.dtype) or ""
        return unpack(dtype, self.main.read(dtype, tuple(array.shape), array))

    def function(self, path: str) -> Any:
        found = self.xp
        for name in path.split("."):
            found = getattr(found, name, ABSENT)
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


def require_round_trip(transfer: Transfer) -> None:
    try:
        array = transfer.xp.asarray([1.0], **transfer.where)
        transfer.read(transfer.name(array.dtype) or "", (1,), array)
    except Exception as error:
        raise UnusableDevice(f"its arrays cannot be read: {describe(error)}") from error


def build_arguments(request: Json, data: memoryview, home: Transfer, scope: Json) -> list[Argument]:
    """Puts them in `scope`."""
    sent = {}
    for base in request["bases"]:
        name, dtype, shape = base["name"], base["dtype"], tuple(base["shape"])
        size = math.prod(shape) * element_size(dtype)
        original, data = data[:size], data[size:]
        scope[name] = home.build(dtype, shape, original)
        sent[name] = dtype, shape, bytes(original)
    arguments = []
    for name, steps in request["arguments"]:
        for step in steps:
            scope[name] = eval(compiled(step, "eval"), scope)
        home.place.require(scope[name])
        arguments.append((scope[name], None if steps else sent[name]))
    return arguments


@functools.lru_cache(maxsize=4096)
def compiled(source: str, mode: str) -> Any:
    return compile(source, "<call>", mode)


def has_member(array: Any, name: str) -> bool:
    # Looking at the type first leaves a property unevaluated.
    return hasattr(type(array), name) or hasattr(array, name)
