#!/usr/bin/env python3
"""Time the same Array API statements in several libraries, side by side.

    race.py WORKLOADS SUBJECT PEER... [--only REGEX] [--threads N] [--rounds N] [--cuda]

WORKLOADS is a .tsv file of statements, or a .py file of whole programs, whose
results must agree between the libraries. The value of every expression statement
is computed before the clock stops, even in a library that defers its work.

SUBJECT and each PEER are importable namespaces (xparray, numpy,
array_api_compat.torch). Each runs in a process of its own, the processes take
turns, and a workload's time is its fastest call. A workload's ratio is the
fastest peer's time over the subject's: above 1, the subject is ahead.
"""

import argparse
import ast
import ctypes
import importlib
import json
import math
import os
import re
import runpy
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

SIZES = {"100k": 100_000, "10M": 10_000_000}
THREAD_VARIABLES = ("OMP", "MKL", "OPENBLAS", "RAYON")
SECONDS_PER_WORKLOAD = 0.08


class Workload(NamedTuple):
    group: str
    name: str
    setup: str
    statement: str


class Timing(NamedTuple):
    seconds: float
    # A weighted sum of a program's result.
    checksum: float = 0.0


def programs(path: str) -> dict[str, Any]:
    return {program.__name__: program for program in runpy.run_path(path)["PROGRAMS"]}


def read_workloads(path: Path, only: str) -> list[Workload]:
    """A row whose setup mentions `n` is run once for each of SIZES."""
    found, lines = [], path.read_text().splitlines()
    if path.suffix == ".py":
        setup = f"run = programs({str(path)!r})['%s'](xp)"
        lines = [f"program\t{name}\t{setup % name}\trun()" for name in programs(str(path))]
    for line in lines:
        if not line or line.startswith("#"):
            continue
        row = Workload(*line.split("\t"))
        if row.group != "program" and re.search(r"\bn\b", f"{row.setup} {row.statement}"):
            found += [
                row._replace(name=f"{row.name} {label}", setup=f"n = {n}; {row.setup}")
                for label, n in SIZES.items()
            ]
        else:
            found.append(row)
    return [row for row in found if re.search(only, f"{row.group} {row.name}")]


def input_makers(xp: Any, cuda: bool) -> dict[str, Any]:
    """Seeded inputs, the same for every library, in memory that the library owns."""
    import numpy as np

    rng = np.random.default_rng(0)

    def own(values: Any, dtype: str) -> Any:
        if cuda:
            # CuPy has no other device, and no name for this one.
            device = {} if "cupy" in xp.__name__ else {"device": "cuda"}
            return xp.asarray(values.astype(dtype), **device)
        return xp.asarray(xp.from_dlpack(values.astype(dtype)), copy=True)

    return {
        "xp": xp,
        "programs": programs,
        "real": lambda dtype, shape, lo=-10, hi=10: own(rng.uniform(lo, hi, shape), dtype),
        "ints": lambda dtype, shape, lo=0, hi=100: own(rng.integers(lo, hi, shape), dtype),
        "mask": lambda shape: own(rng.random(shape) < 0.5, "bool"),
    }


class Settle(ast.NodeTransformer):
    """Passes the value of each expression statement to `settle`."""

    def visit_Expr(self, node: ast.Expr) -> ast.Expr:
        return ast.Expr(ast.Call(ast.Name("settle", ast.Load()), [node.value], []))


def gpu_waiter() -> Callable[[], None]:
    """Every library is waited for in the same way, by the driver."""
    synchronize = ctypes.CDLL("libcuda.so.1").cuCtxSynchronize

    def wait() -> None:
        if status := synchronize():
            raise RuntimeError(f"cuCtxSynchronize failed with {status}")

    return wait


def fastest_call(xp: Any, workload: Workload, cuda: bool) -> Timing:
    import numpy as np

    settle = np.from_dlpack if workload.group == "program" else getattr(xp, "evaluate", id)
    wait = gpu_waiter() if cuda else lambda: None
    scope = {**input_makers(xp, cuda), "settle": settle}
    exec(workload.setup, scope)
    for value in scope.values():
        if hasattr(value, "__dlpack__"):
            settle(value)
    tree = ast.fix_missing_locations(Settle().visit(ast.parse(workload.statement)))
    code = compile(tree, workload.name, "exec")
    best, calls, deadline = math.inf, 0, time.perf_counter() + SECONDS_PER_WORKLOAD
    while calls < 3 or time.perf_counter() < deadline:
        start = time.perf_counter()
        exec(code, scope)
        wait()
        best = min(best, time.perf_counter() - start)
        calls += 1
    if workload.group != "program":
        return Timing(best)
    result = np.abs(np.from_dlpack(scope["run"]()).astype(float)).ravel()
    return Timing(best, float(result @ np.linspace(1, 2, result.size)))


def time_in_this_process(module: str, workloads: list[Workload], cuda: bool) -> list[Timing]:
    xp = importlib.import_module(module)
    times = []
    for workload in workloads:
        try:
            times.append(fastest_call(xp, workload, cuda))
        except Exception as error:
            print(f"{module}: {workload.name}: {error!r}"[:200], file=sys.stderr)
            times.append(Timing(math.inf))
    return times


def time_in_child(module: str, args: argparse.Namespace) -> list[Timing]:
    env = dict(os.environ, **{f"{v}_NUM_THREADS": str(args.threads) for v in THREAD_VARIABLES})
    for handicap in ("OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE"):
        env.pop(handicap, None)
    command = [
        sys.executable,
        __file__,
        str(args.workloads),
        module,
        "--child",
        "--only",
        args.only,
        *(["--cuda"] if args.cuda else []),
    ]
    done = subprocess.run(command, env=env, stdout=subprocess.PIPE, check=True)
    return [Timing(*fields) for fields in json.loads(done.stdout)]


def best_times(modules: list[str], args: argparse.Namespace) -> list[list[float]]:
    """For each module, each workload's least time over the rounds."""
    rounds = [[time_in_child(module, args) for module in modules] for _ in range(args.rounds)]
    for workload, ours, theirs in zip(read_workloads(args.workloads, args.only), *rounds[0][:2]):
        if not math.isclose(ours.checksum, theirs.checksum, rel_tol=1e-4):
            sys.exit(f"{workload.name} gives another result than {modules[1]}")
    return [[min(each).seconds for each in zip(*of_module)] for of_module in zip(*rounds)]


def geometric_mean(ratios: list[float]) -> float:
    return statistics.geometric_mean(ratios) if min(ratios) > 0 else 0.0


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("workloads", type=Path)
    parser.add_argument("modules", nargs="+", help="the subject, then its peers")
    parser.add_argument("--only", default="", help="regular expression over 'group name'")
    parser.add_argument("--threads", type=int, default=os.cpu_count())
    parser.add_argument("--rounds", type=int, default=2)
    parser.add_argument("--mean", type=float, default=0, help="fail below this geometric mean")
    parser.add_argument("--worst", type=float, default=0, help="fail if any ratio is below this")
    parser.add_argument("--cuda", action="store_true", help="put a .tsv file's inputs on the GPU")
    parser.add_argument("--child", action="store_true", help=argparse.SUPPRESS)
    args = parser.parse_args()

    workloads = read_workloads(args.workloads, args.only)
    if args.child:
        print(json.dumps(time_in_this_process(args.modules[0], workloads, args.cuda)))
        return 0
    if len(args.modules) < 2 or not workloads:
        parser.error("needs a subject, a peer and at least one workload")

    best = best_times(args.modules, args)

    print(f"{'microseconds':44}" + "".join(f"{m[-12:]:>13}" for m in args.modules) + "    ratio")
    ratios = []
    for workload, (subject, *peers) in zip(workloads, zip(*best)):
        if math.isinf(min(peers)):
            sys.exit(f"no peer could run {workload.name}")
        ratios.append(min(peers) / subject)
        cells = "".join(f"{t * 1e6:13.1f}" for t in (subject, *peers))
        print(f"{workload.group:11}{workload.name:33}{cells}{ratios[-1]:9.2f}")
    for group in dict.fromkeys(w.group for w in workloads):
        in_group = [r for w, r in zip(workloads, ratios) if w.group == group]
        print(f"{group}: {geometric_mean(in_group):.2f}")
    mean, (worst, slowest) = geometric_mean(ratios), min(zip(ratios, (w.name for w in workloads)))
    summary = f"geometric mean {mean:.2f}, worst {worst:.2f} ({slowest})"
    print(f"{args.threads} thread(s), {len(ratios)} workloads: {summary}")
    return int(mean < args.mean or worst < args.worst)


if __name__ == "__main__":
    sys.exit(main())
