#!/usr/bin/env python3
"""Time `xparray stats` beside a NumPy loop over the same file, and measure its peak memory.

    cargo build --release --features cli
    benches/stats.py target/release/xparray SCRATCH [--mib 2048] [--only npy zarr]

Needs numpy, zarr and h5py, and Linux. Each file is written under SCRATCH, read once to bring it
into the page cache, and removed afterwards. The command's time includes its start; the loop's
includes neither Python's start nor its imports, and is the best over several slab sizes.
"""

import argparse
import json
import math
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import h5py
import numpy as np
import zarr

COLUMNS = 1024
ROWS_PER_MIB = 2**20 // (4 * COLUMNS)
CHUNK = (4 * ROWS_PER_MIB, COLUMNS)
MEMORY_LIMIT_MIB = 256
# The least speed-up that each format should reach.
TARGETS = {"npy": 8, "zarr": 2, "hdf5": 2, "hdf5-chunked": 2, "hdf5-gzip": 2}

# A child starts out with its parent's peak memory, so a small process stands in between.
MEASURE_PEAK = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


def blocks(rows: int) -> Iterator[tuple[slice, Any]]:
    rng = np.random.default_rng(0)
    for start in range(0, rows, CHUNK[0]):
        count = min(CHUNK[0], rows - start)
        yield slice(start, start + count), rng.standard_normal((count, COLUMNS), "f4") * 15 + 280


def write(kind: str, path: Path, rows: int) -> None:
    def fill(array: Any) -> None:
        for place, values in blocks(rows):
            array[place] = values

    shape, chunks = (rows, COLUMNS), (min(rows, CHUNK[0]), COLUMNS)
    if kind == "npy":
        with path.open("wb") as out:
            header = {"descr": "<f4", "fortran_order": False, "shape": shape}
            np.lib.format.write_array_header_1_0(out, header)
            for _, values in blocks(rows):
                values.tofile(out)
    elif kind == "zarr":
        fill(zarr.create_array(path, shape=shape, chunks=chunks, dtype="f4"))
    else:
        options: dict[str, Any] = {} if kind == "hdf5" else {"chunks": chunks}
        if kind == "hdf5-gzip":
            options.update(compression="gzip", compression_opts=1, shuffle=True)
        with h5py.File(path, "w") as h5:
            fill(h5.create_dataset("data", shape, "f4", **options))


def reduce_slabs(array: Any, slab_rows: int) -> dict[str, float]:
    count, total, squares, least, greatest = 0, 0.0, 0.0, math.inf, -math.inf
    for start in range(0, array.shape[0], slab_rows):
        slab = np.asarray(array[start : start + slab_rows]).astype("f8")
        slab_sum = slab.sum()
        mean = slab_sum / slab.size
        squares += ((slab - mean) ** 2).sum()
        if count:
            squares += (mean - total / count) ** 2 * count * slab.size / (count + slab.size)
        count, total = count + slab.size, total + slab_sum
        least, greatest = min(least, slab.min()), max(greatest, slab.max())
    return {"count": count, "sum": total, "min": least, "max": greatest, "var": squares / count}


def with_numpy(kind: str, path: Path, slab_rows: int) -> dict[str, float]:
    if kind == "npy":
        return reduce_slabs(np.load(path, mmap_mode="r"), slab_rows)
    if kind == "zarr":
        return reduce_slabs(zarr.open_array(path, mode="r"), slab_rows)
    with h5py.File(path) as h5:
        return reduce_slabs(h5["data"], slab_rows)


def best_time(work: Callable[[], Any], runs: int) -> tuple[float, Any]:
    times = []
    for _ in range(runs):
        start = time.perf_counter()
        result = work()
        times.append(time.perf_counter() - start)
    return min(times), result


def peak_mib(command: list[str]) -> float:
    return int(subprocess.check_output([sys.executable, "-SIc", MEASURE_PEAK, *command])) / 1024


def measure(binary: str, scratch: Path, kind: str, mib: int, runs: int) -> bool:
    def command(path: Path) -> list[str]:
        return [binary, "stats", str(path), "--json"]

    small, full = scratch / "small", scratch / "full"
    write(kind, small, mib * ROWS_PER_MIB // 10)
    write(kind, full, mib * ROWS_PER_MIB)
    peaks = [peak_mib(command(path)) for path in (small, full)]
    ours, printed = best_time(lambda: subprocess.check_output(command(full)), runs)

    # Slabs smaller than a chunk would decode it more than once.
    slab_mibs = (0.25, 4, 64) if kind in ("npy", "hdf5") else (4, 64)
    theirs = {}
    for slab_mib in slab_mibs:
        loop = partial(with_numpy, kind, full, int(slab_mib * ROWS_PER_MIB))
        theirs[slab_mib], expected = best_time(loop, max(1, runs // 2))
        for key, value in expected.items():
            if not math.isclose(json.loads(printed)[key], value, rel_tol=1e-10):
                sys.exit(f"{kind}: {key} should be {value} in {printed.decode()}")

    ratio = min(theirs.values()) / ours
    is_met = ratio >= TARGETS[kind] and max(peaks) < MEMORY_LIMIT_MIB
    loops = ", ".join(f"{t:.2f} s ({t / ours:.1f}x) at {m} MiB" for m, t in theirs.items())
    print(
        f"| {kind} | {ours:.3f} s | {loops} | {ratio:.1f}x | {TARGETS[kind]}x "
        f"| {peaks[1]:.0f} MiB | {peaks[0]:.0f} MiB | {'yes' if is_met else 'NO'} |",
        flush=True,
    )
    return is_met


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("binary")
    parser.add_argument("scratch", type=Path)
    parser.add_argument("--mib", type=int, default=2048, help="size of the array")
    parser.add_argument("--runs", type=int, default=5, help="the best of these counts")
    parser.add_argument("--only", nargs="+", choices=TARGETS, default=list(TARGETS))
    args = parser.parse_args()
    if not shutil.which(args.binary):
        parser.error(f"{args.binary} is not a program")
    if args.mib < 1 or args.runs < 1:
        parser.error("--mib and --runs must be at least 1")

    args.scratch.mkdir(parents=True, exist_ok=True)
    print("| Format | xparray | NumPy, by slab | Least ratio | Target | Peak | At 1/10 | Met |")
    print("| --- " * 8 + "|")
    met = []
    for kind in args.only:
        with tempfile.TemporaryDirectory(dir=args.scratch) as folder:
            met.append(measure(args.binary, Path(folder), kind, args.mib, args.runs))
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
