"""Compiles the sources that the stand-in collected with the real NVRTC, which needs no GPU.

pip install nvidia-cuda-nvrtc
STANDIN_SOURCES=FOLDER tests/cuda-standin/run COMMAND...
python tests/cuda-standin/nvrtc.py FOLDER
"""

import argparse
import ctypes
import functools
import importlib.metadata
import os
import sys
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

ARCHITECTURES = ("sm_75", "sm_90")
# The last is not the library's: a kernel leaves most of its skeleton unused.
OPTIONS = ("--fmad=false", "--std=c++17", "-default-device", "--diag-suppress=177")
WHEEL = "nvidia-cuda-nvrtc"


def leave_stand_in() -> None:
    """Starts again without the stand-in, whose partial libcuda can crash NVRTC."""
    if os.environ.pop("STANDIN_KERNELS", None) is None:
        return
    folders = os.environ.get("LD_LIBRARY_PATH", "").split(":")
    others = [folder for folder in folders if not (Path(folder).parent / "standin.so").exists()]
    os.environ["LD_LIBRARY_PATH"] = ":".join(others)
    os.execv(sys.executable, [sys.executable, *sys.argv])


@functools.cache
def load_nvrtc() -> ctypes.CDLL:
    files = importlib.metadata.files(WHEEL) or []

    def load(start: str) -> ctypes.CDLL:
        return ctypes.CDLL(
            str(next(file for file in files if file.name.startswith(start)).locate())
        )

    # NVRTC opens this by name, and the wheel is not on the loader's path.
    load("libnvrtc-builtins.so")
    return load("libnvrtc.so")


def compile_source(job: tuple[Path, str]) -> tuple[bool, str]:
    """Returns whether the source compiled, and the log."""
    source, architecture = job
    nvrtc, program, size = load_nvrtc(), ctypes.c_void_p(), ctypes.c_size_t()
    if nvrtc.nvrtcCreateProgram(
        ctypes.byref(program), source.read_bytes(), bytes(source), 0, None, None
    ):
        return False, "NVRTC refused to create a program"
    options = [option.encode() for option in (f"--gpu-architecture={architecture}", *OPTIONS)]
    status = nvrtc.nvrtcCompileProgram(
        program, len(options), (ctypes.c_char_p * len(options))(*options)
    )
    nvrtc.nvrtcGetProgramLogSize(program, ctypes.byref(size))
    log = ctypes.create_string_buffer(size.value + 1)
    nvrtc.nvrtcGetProgramLog(program, log)
    nvrtc.nvrtcDestroyProgram(ctypes.byref(program))
    return status == 0, log.value.decode(errors="replace").strip()


def main() -> int:
    leave_stand_in()
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("folder", type=Path)
    folder: Path = parser.parse_args().folder
    sources = sorted(folder.glob("*.cu"))
    if not sources:
        sys.exit(f"no sources in {folder}")
    try:
        load_nvrtc()
    except importlib.metadata.PackageNotFoundError:
        sys.exit(f"NVRTC is missing: pip install {WHEEL}")

    jobs = [(source, architecture) for source in sources for architecture in ARCHITECTURES]
    failures = 0
    with ProcessPoolExecutor() as pool:
        for (source, architecture), (compiled, log) in zip(
            jobs, pool.map(compile_source, jobs), strict=True
        ):
            failures += not compiled
            if log or not compiled:
                print(
                    f"{'warnings' if compiled else 'FAILED'}: {source} for {architecture}\n{log}\n",
                    flush=True,
                )
    print(f"{len(jobs) - failures} of {len(jobs)} compiled, for {' and '.join(ARCHITECTURES)}")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
