"""The values that the files hold, and the list of what is expected of each."""

import json
import sys
from pathlib import Path

import numpy as np

folder = Path(sys.argv[1])
folder.mkdir(parents=True, exist_ok=True)
rng = np.random.default_rng(int(sys.argv[2]) if len(sys.argv) > 2 else 0)
grid = rng.normal(280, 15, (rng.integers(30, 50), rng.integers(20, 40))).astype("f4")
small = grid[:9, :7]
cube = grid[:6, :20].reshape(4, 5, 6)
# More than one slab, in little space.
stripes = (np.arange(300)[:, None] // 7 + np.arange(500) // 90).astype("i2")
# A filter is skipped for a chunk that it cannot shrink.
compressible = np.repeat(small, 5, axis=1)

expected = []


def digest(values):
    """The wrapping sum of the float64 bits of each value that is not missing, times an odd number
    that says where it lies in row-major order."""
    bits = np.ma.filled(values.astype("f8"), 0).ravel().view("u8")
    mixed = bits ^ (bits >> np.uint64(32))
    return int((mixed * (2 * np.arange(bits.size, dtype="u8") + 1)).sum())


def holds(file, values, name=None, dtype=None):
    values = np.asanyarray(values)
    valid = np.ma.compressed(values).astype("f8")
    statistics = ("sum", "min", "max", "mean", "var") if valid.size else ()
    expected.append(
        {
            "file": file,
            "name": name,
            "dtype": dtype or values.dtype.name,
            "shape": values.shape,
            "count": valid.size,
            **{key: float(getattr(np, key)(valid)) for key in statistics},
            "digest": digest(values),
        }
    )
    return folder / file


def refused(file, word, name=None):
    expected.append({"file": file, "name": name, "refusal": word})
    return folder / file


def write_expected():
    lines = ",\n".join(json.dumps(entry) for entry in expected)
    (folder / "expected.json").write_text(f"[\n{lines}\n]\n")
