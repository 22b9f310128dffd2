"""Imports the subject, and answers requests until the suite goes away."""

from __future__ import annotations

import importlib
import signal
import warnings

from .calls import Worker
from .channel import Channel
from .errors import UnusableDevice, describe


def main(module: str, device: str | None = None) -> None:
    channel = Channel()
    if hasattr(signal, "SIGALRM"):
        signal.signal(signal.SIGALRM, signal.SIG_DFL)
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    try:
        xp = importlib.import_module(module)
        warnings.simplefilter("ignore")
        worker = Worker(xp, channel, device)
        channel.send({"ready": worker.profile(module)}, [])
    except UnusableDevice as reason:
        channel.send({"unusable_device": str(reason)}, [])
        return
    except BaseException as error:
        channel.send({"failed": describe(error)}, [])
        return
    while request := channel.receive():
        reply = worker.answer(*request)
        channel.send(reply, worker.elements if "returned" in reply else [])
