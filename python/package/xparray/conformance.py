"""The conformance suite as pytest tests."""

import json
import os
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

import pytest

__all__ = ["suite"]


def suite(module: str, *flags: str | os.PathLike[str]) -> Callable[[str, Path], None]:
    """A test for each function of the standard, on the namespace of this name.

    Assign it to a name that starts with `test_`. The flags are those of `xparray conform`, but
    pytest's `-k` chooses the functions. A known or advisory failure is an expected one, and a
    function of which nothing was judged is skipped.
    """
    rows = [line.split() for line in _xparray("list").stdout.splitlines()]

    @pytest.mark.parametrize("function", [row[0] for row in rows if row[1] != "extra"])
    def test(function: str, tmp_path: Path) -> None:
        path = tmp_path / "report.json"
        run = _xparray("conform", "--python", module, "--only", function, "--json", path, *flags)
        if run.returncode != 0:
            pytest.fail(run.stdout + run.stderr, pytrace=False)
        report = json.loads(path.read_bytes())
        for result in report["results"]:
            if result["status"] == "fail":
                pytest.xfail(result["message"])
        if report["unjudged"]:
            pytest.skip(f"not judged: {report['results'][0]['message']}")

    return test


def _xparray(*arguments: str | os.PathLike[str]) -> subprocess.CompletedProcess[str]:
    # The library may be importable only through the paths that pytest has added.
    environment = {**os.environ, "PYTHONPATH": os.pathsep.join(sys.path)}
    command = [sys.executable, "-m", "xparray", *arguments]
    return subprocess.run(command, env=environment, capture_output=True, encoding="utf-8")
