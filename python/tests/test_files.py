"""Loading files. The samples are those of the crate's tests."""

import json
from pathlib import Path

import numpy as np
import pytest

import xparray as xp

SAMPLES = Path(__file__).parents[2] / "tests/data/samples"
ENTRIES = json.loads((SAMPLES / "expected.json").read_text())


@pytest.mark.parametrize("entry", ENTRIES, ids=lambda entry: f"{entry['file']}:{entry['name']}")
def test_every_sample_gives_its_values_or_its_refusal(entry):
    if "refusal" in entry:
        with pytest.raises(ValueError, match=entry["refusal"]):
            xp.load_masked(SAMPLES / entry["file"], entry["name"])
        return
    values, missing = xp.load_masked(SAMPLES / entry["file"], entry["name"])
    bits = np.where(missing, 0, np.asarray(xp.astype(values, xp.float64))).ravel().view("u8")
    assert (list(values.shape), values.dtype) == (entry["shape"], getattr(xp, entry["dtype"]))
    assert values.size - np.count_nonzero(missing) == entry["count"]
    assert (bits ^ bits >> 32) @ (2 * np.arange(bits.size, dtype="u8") + 1) == entry["digest"]


@pytest.mark.parametrize("file", ["kinds-v3.zarr", "kinds-new.h5", "conventions-4.nc"])
def test_a_file_of_several_arrays_gives_a_mapping(file):
    arrays = xp.load(SAMPLES / file)
    entries = [entry for entry in ENTRIES if entry["file"] == file and "shape" in entry]
    assert entries
    for entry in entries:
        assert entry["name"] in arrays
    assert list(arrays[entries[0]["name"]].shape) == entries[0]["shape"]


def test_a_loaded_array_can_be_written_through_its_views():
    x = xp.load(str(SAMPLES / "fortran.npy"))
    expected = np.load(SAMPLES / "fortran.npy")
    x[0][1] = expected[0][1] = 7
    np.testing.assert_array_equal(x, expected, strict=True)


def test_the_options_for_text(tmp_path):
    path = tmp_path / "rain.txt"
    path.write_text("1 2 3\nday:2023:2024\nMon:1,500:-\nTue:2,250:4\nend\n")
    options = {"separator": ":", "decimal": ",", "header": True, "skip": 1, "rows": 2}
    table = xp.load(path, columns=["2024", "2023"], missing="-", **options)
    np.testing.assert_array_equal(table, [[np.nan, 1.5], [4, 2.25]])
    np.testing.assert_array_equal(xp.load(path, "2023", **options), [1.5, 2.25])
    with pytest.raises(ValueError, match=r"line 3, column 1 .*`columns`"):
        xp.load(path, **options)


def test_a_file_that_is_not_there(tmp_path):
    with pytest.raises(FileNotFoundError, match="absent"):
        xp.load(tmp_path / "absent.npy")
