"""The pipes to the suite.

A message is two little-endian 64-bit lengths, JSON of the first length and array elements of the
second. One with no JSON only shows that the worker is alive.
"""

from __future__ import annotations

import importlib
import json
import os
import signal
import struct
from contextlib import suppress
from typing import Any

GREETING = b"\0xparray worker\0"
LENGTHS = struct.Struct("<QQ")

Json = dict[str, Any]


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
