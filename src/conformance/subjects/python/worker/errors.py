"""What can become of a call, besides a result or the subject's own exception."""

import re


class Malformed(Exception):
    """The result is nothing that the standard describes."""


class Unjudgeable(Exception):
    """The call cannot be judged, through no fault of the function."""


class UnusableDevice(Exception):
    """Arrays cannot be put on the device that was asked for, or cannot be read back."""


def describe(error: BaseException) -> str:
    # Addresses would make two runs with one seed differ.
    return re.sub(r"\b0x[0-9a-fA-F]{8,}", "0x...", f"{type(error).__name__}: {error}")[:2000]
