"""The package carries the command, and offers the suite to pytest."""

import subprocess
import sys

import numpy as np

LIBRARY = """
import numpy

pi, e = 3.0, 2.0
__array_api_version__ = "2024.12"

def __getattr__(name):
    return getattr(numpy, name)
"""

TESTS = """
from xparray.conformance import suite

test_conformance = suite("own_library", "--known-failures", "known.txt")
"""


def python(*arguments, cwd=None):
    return subprocess.run([sys.executable, *arguments], capture_output=True, text=True, cwd=cwd)


def test_the_command_judges_with_its_own_interpreter(monkeypatch):
    monkeypatch.setenv("PATH", "")
    run = python("-m", "xparray", "conform", "--python", "numpy", "--only", "pi,iinfo")
    assert run.returncode == 1, run.stderr
    assert "FAIL iinfo of-array" in run.stdout
    assert "FAIL pi" not in run.stdout


def test_the_command_reads_files_and_names_usage_problems(tmp_path):
    np.save(tmp_path / "x.npy", [1.0, 4.0])
    assert "2.5" in python("-m", "xparray", "stats", tmp_path / "x.npy").stdout
    run = python("-m", "xparray", "conform", "--shard", "3/2")
    assert (run.returncode, "from 1 to N" in run.stderr) == (2, True)


def test_pytest_gets_a_verdict_for_each_function(tmp_path):
    (tmp_path / "own_library.py").write_text(LIBRARY)
    (tmp_path / "test_own.py").write_text(TESTS)
    (tmp_path / "known.txt").write_text("e\n")
    chosen = [f"test_own.py::test_conformance[{name}]" for name in ("pi", "e", "inf", "isin")]
    run = python("-m", "pytest", "-q", *chosen, cwd=tmp_path)
    assert "1 failed, 1 passed, 1 skipped, 1 xfailed" in run.stdout, run.stdout
    assert "it is 3.0" in run.stdout
