"""What a namespace says of itself, or else shows."""

from __future__ import annotations

import sys
from contextlib import suppress
from typing import Any

from .channel import Json
from .errors import describe
from .transfer import Transfer

CONVERSIONS = "__bool__", "__complex__", "__float__", "__index__", "__int__"


def of_library(xp: Any, module: str, transfer: Transfer) -> Json:
    package = sys.modules.get(module.partition(".")[0])
    capabilities = {}
    with suppress(Exception):
        capabilities = dict(xp.__array_namespace_info__().capabilities())
    most = capabilities.get("max dimensions")
    return {
        "version": str(getattr(xp, "__version__", getattr(package, "__version__", ""))),
        "api_version": str(getattr(xp, "__array_api_version__", "")),
        "extensions": [name for name in ("linalg", "fft") if hasattr(xp, name)],
        "boolean_indexing": capabilities.get("boolean indexing") is not False,
        "data_dependent_shapes": capabilities.get("data-dependent shapes") is not False,
        "max_dimensions": most if type(most) is int and most >= 4 else None,
        "is_mutable": any(runs(f"x[{key}] = 2.0", transfer) for key in ("0", "...")),
        "updates_in_place": runs("y = x\nx += x\nassert y is x", transfer),
        "compiles_each_shape": runs("assert type(x).__module__.startswith('jax')", transfer),
        "needs_compute": runs("type(x).compute", transfer),
        "lazy_conversions": list(lazy_refusals(transfer)),
    }


def runs(statements: str, transfer: Transfer) -> bool:
    try:
        exec(statements, {"x": transfer.xp.asarray([1.0, 1.0], **transfer.where)})
    except Exception:
        return False
    return True


def lazy_refusals(transfer: Transfer) -> dict[str, str]:
    """Each conversion to a Python scalar that even the number 1 refuses, as a lazy array may."""
    refusals = {}
    for name in CONVERSIONS:
        with suppress(Exception):
            convert = getattr(transfer.xp.asarray(1, **transfer.where), name)
            try:
                convert()
            except ValueError as error:
                refusals[name] = describe(error)
    return refusals


def of_device(transfer: Transfer) -> Json:
    xp, place = transfer.xp, transfer.place
    dtypes = list(transfer.dtypes) if hasattr(xp, "asarray") else []
    with suppress(Exception):
        listed = xp.__array_namespace_info__().dtypes(**place.where)
        dtypes = [name for name in dtypes if name in listed or name.endswith("float16")]
    return {
        "dtypes": dtypes,
        "defaults": default_dtypes(transfer),
        "name": str(place.device) if place.is_chosen else None,
        "source": place.source,
    }


def default_dtypes(transfer: Transfer) -> dict[str, str | None]:
    """As declared, unless two functions agree on another. A false declaration is one finding."""
    xp, where = transfer.xp, transfer.where
    makers = {
        kind: [f"xp.asarray({value}, **where)", f"xp.full((), {value}, **where)"]
        for kind, value in (("integral", 0), ("real floating", 0.0), ("complex floating", 0j))
    }
    makers["indexing"] = [f"xp.{f}(xp.asarray([0], **where))" for f in ("argmax", "argsort")]
    declared, defaults = {}, {}
    with suppress(Exception):
        declared = dict(xp.__array_namespace_info__().default_dtypes(**where))
    for kind, sources in makers.items():
        votes = [transfer.name(declared[kind])] if kind in declared else []
        for source in sources:
            with suppress(Exception):
                votes.append(transfer.name(eval(source, {"xp": xp, "where": where}).dtype))
        defaults[kind] = max(votes, key=votes.count, default=None)
    return defaults
