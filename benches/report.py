#!/usr/bin/env python3
"""Race xparray against NumPy and PyTorch, and rewrite the tables and chart of docs/performance.md.

Needs xparray, numpy, torch, array-api-compat and matplotlib.
"""

import argparse
import math
import re
import statistics
from pathlib import Path
from typing import NamedTuple

import race
from matplotlib import rc_context
from matplotlib.figure import Figure

BENCHES = Path(__file__).resolve().parent
PAGE = BENCHES.parent / "docs" / "performance.md"
PEERS = {"numpy": "NumPy", "array_api_compat.torch": "PyTorch"}
THREADS = {1: "One thread", 2: "Two threads"}


class Result(NamedTuple):
    seconds: float
    faster_peer: str
    ratio: float


Results = dict[int, dict[race.Workload, Result]]


def measure(name: str, threads: int, rounds: int) -> dict[race.Workload, Result]:
    workloads = race.read_workloads(BENCHES / name, "")
    args = argparse.Namespace(
        workloads=BENCHES / name, only="", threads=threads, rounds=rounds, cuda=False
    )
    ours, *theirs = race.best_times(["xparray", *PEERS], args)
    results = {}
    for workload, seconds, *peers in zip(workloads, ours, *theirs, strict=True):
        least, peer = min(zip(peers, PEERS.values(), strict=True))
        if math.isinf(seconds) or math.isinf(least):
            raise SystemExit(f"{workload.name} did not run")
        results[workload] = Result(seconds, peer, least / seconds)
    return results


def table(header: list[str], rows: list[list[str]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)


def summary(races: dict[str, Results]) -> str:
    rows = []
    for name, results in races.items():
        for threads, found in results.items():
            ratios = {workload.name: result.ratio for workload, result in found.items()}
            worst = min(ratios, key=ratios.__getitem__)
            mean = statistics.geometric_mean(ratios.values())
            behind = f"{sum(ratio < 1 for ratio in ratios.values())} of {len(ratios)}"
            least = f"{ratios[worst]:.2f} ({worst})"
            rows.append([f"`{name}`", str(threads), f"{mean:.2f}", behind, least])
    return table(["File", "Threads", "Geometric mean", "Behind on", "Worst"], rows)


def details(results: Results) -> str:
    def cells(result: Result) -> list[str]:
        ratio = f"{result.ratio:.2f}"
        marked = f"**{ratio}**" if result.ratio < 1 else ratio
        return [f"{result.seconds * 1e6:,.1f}", f"{marked} {result.faster_peer}"]

    header = [cell for threads in results for cell in (f"{THREADS[threads]}, µs", "Ratio")]
    rows = [
        [workload.name, *(cell for found in results.values() for cell in cells(found[workload]))]
        for workload in results[1]
    ]
    return table(["Workload", *header], rows)


def draw(results: Results, path: Path) -> None:
    order = sorted(results[1], key=lambda w: math.prod(r[w].ratio for r in results.values()))
    figure = Figure(figsize=(7.5, 0.155 * len(order) + 0.8), layout="constrained")
    axes = figure.subplots()
    for (threads, found), marker in zip(results.items(), "oD", strict=True):
        ratios = [found[workload].ratio for workload in order]
        axes.plot(ratios, range(len(order)), marker, markersize=4, label=THREADS[threads])
    axes.axvline(1, color="black", linewidth=1)
    axes.set_xscale("log", base=2)
    axes.xaxis.set_major_formatter("{x:g}")
    axes.set_yticks(range(len(order)), [workload.name for workload in order], fontsize=8)
    axes.set_ylim(-1, len(order))
    axes.set_xlabel("Times as fast as the faster of NumPy and PyTorch")
    axes.grid(color="0.9")
    axes.legend(loc="lower right")
    with rc_context({"svg.fonttype": "none", "svg.hashsalt": "xparray"}):
        figure.savefig(path, metadata={"Date": None})


def with_section(page: str, name: str, text: str) -> str:
    pattern = f"(<!-- {name} -->\n).*?(<!-- end -->)"
    page, found = re.subn(pattern, lambda m: f"{m[1]}{text}\n{m[2]}", page, flags=re.DOTALL)
    if found != 1:
        raise SystemExit(f"{PAGE} should have one <!-- {name} --> section")
    return page


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=3)
    rounds = parser.parse_args().rounds

    races = {
        name: {threads: measure(name, threads, rounds) for threads in THREADS}
        for name in ("programs.py", "workloads.tsv")
    }
    print(summary(races))
    page = with_section(PAGE.read_text("utf-8"), "summary", summary(races))
    page = with_section(page, "programs", details(races["programs.py"]))
    PAGE.write_text(with_section(page, "details", details(races["workloads.tsv"])), "utf-8")
    draw(races["workloads.tsv"], PAGE.with_suffix(".svg"))


if __name__ == "__main__":
    main()
