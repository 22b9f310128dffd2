#!/usr/bin/env python3
"""The peak memory of each of programs.py, above what importing the libraries takes. Needs Linux.

peak_memory.py xparray numpy
"""

import importlib
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
from programs import PROGRAMS


def mebibytes(key: str) -> float:
    [kibibytes] = re.findall(rf"{key}:\s+(\d+)", Path("/proc/self/status").read_text())
    return int(kibibytes) / 1024


def measure(module: str, names: list[str]) -> float:
    xp = importlib.import_module(module)
    before = mebibytes("VmRSS")
    for program in PROGRAMS:
        if program.__name__ in names:
            run = program(xp)
            for _ in range(2):
                np.from_dlpack(run())
            del run
    return mebibytes("VmHWM") - before


def main() -> None:
    if sys.argv[1] == "--child":
        print(measure(sys.argv[2], sys.argv[3:]))
        return
    modules, names = sys.argv[1:], [program.__name__ for program in PROGRAMS]
    print(f"{'MiB':24}" + "".join(f"{module[-12:]:>13}" for module in modules))
    for label, chosen in [*((name, [name]) for name in names), ("all in one process", names)]:
        commands = ([sys.executable, __file__, "--child", module, *chosen] for module in modules)
        peaks = (float(subprocess.check_output(command)) for command in commands)
        print(f"{label:24}" + "".join(f"{peak:13.0f}" for peak in peaks))


if __name__ == "__main__":
    main()
