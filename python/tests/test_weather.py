"""The example of a whole analysis, which needs no other array library."""

import subprocess
import sys
from pathlib import Path

import numpy as np

ROOT = Path(__file__).parents[2]
READINGS = ROOT / "examples" / "weather.csv"


def numpys_summary():
    table = np.genfromtxt(READINGS, delimiter=",", skip_header=2)
    station, day, temperature = table[(table > -999).all(1)].T
    counts, edges = np.histogram(temperature, 5)
    return {
        "stations": np.unique(station),
        "means": [temperature[station == each].mean() for each in np.unique(station)],
        "quartiles": np.percentile(temperature, [25, 50, 75]),
        "counts": counts,
        "edges": edges,
        "line": np.polyfit(day, temperature, 1),
    }


def test_it_saves_numpys_answers_without_importing_numpy(tmp_path):
    script, target = ROOT / "python" / "examples" / "weather.py", tmp_path / "summary.npz"
    code = "import runpy, sys; sys.modules['numpy'] = None; "
    code += f"runpy.run_path({str(script)!r}, run_name='__main__')"
    subprocess.run([sys.executable, "-c", code, READINGS, target], check=True)
    saved, expected = np.load(target), numpys_summary()
    assert sorted(saved) == sorted(expected)
    for name, values in expected.items():
        np.testing.assert_allclose(saved[name], values, rtol=1e-12)
