"""Print options for the length of a block."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from ._xparray import get_printoptions, set_printoptions


@contextmanager
def printoptions(*args: Any, **options: Any) -> Iterator[dict[str, Any]]:
    """Sets options as `set_printoptions` does, until the end of a `with` block."""
    before = get_printoptions()
    set_printoptions(*args, **options)
    try:
        yield get_printoptions()
    finally:
        set_printoptions(**before)
