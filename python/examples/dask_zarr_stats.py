"""Statistics of a Zarr array, reduced on a Dask cluster.

Usage: dask_zarr_stats.py STORE [--per-column] [--scheduler ADDRESS]

Each task reads one slab of rows and returns a small accumulator, so no element crosses the
network. Without --scheduler the workers are processes on this machine.
"""

import argparse
from typing import Any

import zarr
from distributed import Client, LocalCluster

import xparray as xp
from xparray.stream import RunningStats, Stats

FAN_IN = 8


def summarise(rows: slice, store: str, per_column: bool) -> RunningStats:
    stats = RunningStats(per_column=per_column)
    stats.push(xp.asarray(zarr.open_array(store, mode="r")[rows]))
    return stats


def merge(parts: list[RunningStats]) -> RunningStats:
    total = parts[0].fork()
    for part in parts:
        total.merge(part)
    return total


def reduce_store(client: Any, store: str, *, per_column: bool = False) -> Stats | None:
    """Merges in a fixed tree, so the result is the same on any number of workers."""
    array = zarr.open_array(store, mode="r")
    height = array.chunks[0]
    slabs = [slice(start, start + height) for start in range(0, array.shape[0], height)]
    if not slabs:
        return None
    parts = client.map(summarise, slabs, store=store, per_column=per_column, pure=False)
    while len(parts) > 1:
        parts = [client.submit(merge, parts[i : i + FAN_IN]) for i in range(0, len(parts), FAN_IN)]
    total: RunningStats = parts[0].result()
    return total.finish()


def main() -> None:
    parser = argparse.ArgumentParser(description="Statistics of a Zarr array on a Dask cluster.")
    parser.add_argument("store", help="a path that every worker can read")
    parser.add_argument("--per-column", action="store_true")
    parser.add_argument("--scheduler", help="the address of a running scheduler")
    args = parser.parse_args()
    with Client(args.scheduler or LocalCluster(host="127.0.0.1", dashboard_address=None)) as client:
        print(reduce_store(client, args.store, per_column=args.per_column))


if __name__ == "__main__":
    main()
