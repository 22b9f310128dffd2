"""Run the criterion benchmarks on one thread, and time the same work in NumPy and numexpr.

Needs numpy and numexpr. Ratios are the other library's median time over ours.
"""

import json
import os
import statistics
import subprocess
import timeit
from pathlib import Path
from typing import Any

import numexpr
import numpy as np

ROOT = Path(__file__).resolve().parent.parent
SIZES = (100_000, 10_000_000)
# The benchmark's name, its sizes, the dtypes of a, b, c and d, and the statement.
WORKLOADS = [
    ("add-f64", (8,), ["f8"], "a + a"),
    ("or-in-place-i8", SIZES, ["i1"], "a.__ior__(1)"),
    ("or-in-place-i32", SIZES, ["i4"], "a.__ior__(1)"),
    ("or-i32", SIZES, ["i4", "i4"], "a | b"),
    ("add-f32", SIZES, ["f4", "f4"], "a + b"),
    ("or-i8-u8", SIZES, ["i1", "u1"], "a | b"),
    ("fused-f32", SIZES[1:], ["f4"] * 4, "a * b + c * d"),
]
# These are timed beside ndarray alone.
LOOPS = [f"{name}-f64-{512 * 512}" for name in ("stencil", "rows-held", "rows-eager", "rows-lazy")]
LOOPS.append("dot-f64-3")


def median_seconds(statement: str, names: dict[str, Any]) -> float:
    timer = timeit.Timer(statement, globals=names)
    calls = max(1, timer.autorange()[0] // 8)
    return statistics.median(timer.repeat(20, calls)) / calls


def criterion_seconds(benchmark: str, library: str) -> float:
    target = Path(os.environ.get("CARGO_TARGET_DIR", ROOT / "target"))
    estimates = target / "criterion" / benchmark / library / "new" / "estimates.json"
    return float(json.loads(estimates.read_text())["median"]["point_estimate"]) * 1e-9


def main() -> None:
    command = ["cargo", "bench", "--quiet", "--bench", "elementwise"]
    one_thread = os.environ | {"RAYON_NUM_THREADS": "1"}
    subprocess.run(command, cwd=ROOT, env=one_thread, stdout=subprocess.DEVNULL, check=True)
    numexpr.set_num_threads(1)

    print(f"{'':26}{'microseconds':>13}{'ndarray':>9}{'NumPy':>9}{'numexpr':>9}")
    for name, sizes, dtypes, statement in WORKLOADS:
        for size in sizes:
            arrays = [(np.arange(size) % 100).astype(dtype) for dtype in dtypes]
            names: dict[str, Any] = dict(zip("abcd", arrays, strict=False), numexpr=numexpr)
            benchmark = f"{name}-{size}"
            ours = criterion_seconds(benchmark, "xparray")
            others = [criterion_seconds(benchmark, "ndarray"), median_seconds(statement, names)]
            if name.startswith("fused"):
                others.append(median_seconds(f"numexpr.evaluate({statement!r})", names))
            ratios = "".join(f"{other / ours:8.2f}x" for other in others)
            print(f"{benchmark:26}{ours * 1e6:13.3f}{ratios}")
    for benchmark in LOOPS:
        ours, theirs = (criterion_seconds(benchmark, name) for name in ("xparray", "ndarray"))
        print(f"{benchmark:26}{ours * 1e6:13.3f}{theirs / ours:8.2f}x")


if __name__ == "__main__":
    main()
