"""NumPy's functions for files: each library reads what the other writes."""

import csv
import gzip
import io

import numpy as np
import pytest

import xparray as xp

A = np.random.default_rng(3).normal(size=(5, 3))
N = np.arange(6, dtype="i2").reshape(2, 3).T
PAIRS = pytest.mark.parametrize(("writer", "reader"), [(xp, np), (np, xp)], ids=["ours", "theirs"])


def assert_same(got, expected):
    np.testing.assert_array_equal(np.asarray(got), expected, strict=True)


@PAIRS
def test_one_array(writer, reader, tmp_path):
    writer.save(tmp_path / "a.v2", writer.asarray(N))
    assert_same(reader.load(tmp_path / "a.v2.npy", allow_pickle=False), N)
    stream = io.BytesIO()
    writer.save(stream, A)
    writer.save(stream, [1, 2])
    stream.seek(0)
    assert_same(reader.load(stream), A)
    assert_same(reader.load(stream), np.array([1, 2]))


@PAIRS
@pytest.mark.parametrize("function", ["savez", "savez_compressed"])
def test_several_arrays(writer, reader, function, tmp_path):
    stream = io.BytesIO()
    for file in (tmp_path / "both", stream):
        getattr(writer, function)(file, writer.asarray(A), n=N)
    stream.seek(0)
    for file in (tmp_path / "both.npz", stream):
        with reader.load(file) as arrays:
            assert sorted(arrays.files) == sorted(arrays) == ["arr_0", "n"]
            assert_same(arrays["arr_0"], A)
            assert_same(dict(arrays)["n"], N)
            with pytest.raises(KeyError):
                arrays["absent"]
    assert_same(xp.load(tmp_path / "both.npz", "n"), N)


@pytest.mark.parametrize("extension", ["npz", "safetensors", "csv", "tsv"])
def test_the_extension_picks_the_format(extension, tmp_path):
    path = tmp_path / f"x.{extension}"
    xp.save(path, A)
    assert_same(xp.load(path)["arr_0"] if extension == "npz" else xp.load(path), A)
    xp.savez(path, low=A[:, 0], high=A[:, 1])
    assert xp.list_arrays(path) == ["high", "low"]
    assert_same(xp.load(path, "high"), A[:, 1])


def test_a_failed_save_leaves_the_old_file(tmp_path):
    path = tmp_path / "x.npz"
    xp.savez(path, A)
    for error, save in [
        (ValueError, lambda: xp.savez(path, A, arr_0=N)),
        ((TypeError, ValueError), lambda: xp.savez(path, N, xp.ones(1, dtype=xp.bfloat16))),
        (TypeError, lambda: xp.savetxt(path, A, fmt="%x")),
    ]:
        with pytest.raises(error):
            save()
        assert_same(xp.load(path)["arr_0"], A)


def test_statistics_of_a_file(tmp_path):
    path = tmp_path / "x.csv"
    path.write_text(f"n,gap\n{2**62},\n{2**62 + 2},-\n")
    stats = xp.file_stats(path, "n")
    assert stats == {
        **{"shape": (2,), "dtype": xp.int64, "count": 2, "sum": 2**63 + 2},
        **{"min": 2**62, "max": 2**62 + 2, "mean": 2.0**62, "var": 1, "std": 1},
    }
    stats = xp.file_stats(path, "gap", missing="-")
    assert (stats["count"], stats["mean"]) == (0, None)


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"fmt": "%.3f", "delimiter": ",", "header": "a,b,c", "comments": ""},
        {"fmt": ["%d", "%5.1f", "%g%%"], "newline": "\r\n", "header": "é", "footer": "end"},
        {"fmt": "%f: %e and %s", "header": "a\n- b"},
    ],
)
def test_savetxt_writes_numpys_bytes(options, tmp_path):
    np.savetxt(tmp_path / "theirs", A, encoding="utf-8", **options)
    expected, text, raw = (tmp_path / "theirs").read_bytes(), io.StringIO(), io.BytesIO()
    for file in (tmp_path / "ours", tmp_path / "ours.gz", text, raw):
        xp.savetxt(file, xp.asarray(A), **options)
    assert (tmp_path / "ours").read_bytes() == raw.getvalue() == expected
    assert gzip.decompress((tmp_path / "ours.gz").read_bytes()) == expected
    assert text.getvalue() == expected.decode()


def test_a_header_stays_text(tmp_path):
    path = tmp_path / "x.csv"
    xp.savetxt(path, A, delimiter=",", header='=1+1,"@a",-b', comments="", footer="x;+1")
    rows = list(csv.reader(path.read_text().splitlines()))
    assert (rows[0], rows[-1]) == (["'=1+1", "'@a", "'-b"], ["x;'+1"])
    assert_same(xp.loadtxt(path, usecols="-b", max_rows=5), A[:, 2])


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("1 2 3\n4 5 6\n", {}),
        ("1 2 3\n0.5 0.25 0.75\n0.1 0.2 0.3\n", {}),
        ("# a b\n1 2 # one\n3 4#two\n", {}),
        ("1,2 # x, y\n3,4\n", {"delimiter": ","}),
        ("% a\n1 2 // b\n3 4\n", {"comments": ["%", "//"]}),
        ("1.234;2.500\n3.125;4.000\n", {"delimiter": ";"}),
        ("a,b\n1,2\n3,4\n5,6\n", {"delimiter": ",", "skiprows": 1, "max_rows": 2, "dtype": "i4"}),
        ("x 1 2\ny 3 4\n", {"usecols": (2, 1), "unpack": True}),
        ("1 2 3\n4 5 6\n", {"usecols": 1}),
        ("1 2 3\n4 5 6\n", {"usecols": [-1, 0]}),
        ("# 2 1 0\n1 2 3\n4 5 6\n", {"usecols": [0], "ndmin": 2}),
        ("1 2 3\n", {}),
        ("7\n", {}),
        ("7\n", {"ndmin": 1}),
        ("1\n2\n", {"ndmin": 2, "dtype": np.float32}),
        ("# é\nnan -inf\n1e3 2\n", {"encoding": "latin-1"}),
    ],
)
def test_loadtxt_answers_as_numpys(text, options, tmp_path):
    path = tmp_path / "x.txt"
    path.write_text(text, encoding=options.get("encoding"))
    for source in (path, io.StringIO(text), text.splitlines(), io.BytesIO(path.read_bytes())):
        assert_same(xp.loadtxt(source, **options), np.loadtxt(path, **options))


def test_loadtxt_takes_names_and_gaps_and_says_what_it_cannot():
    lines = ["town,low,high", "Oslo,,2.5", "Rome,8,14"]
    assert_same(xp.loadtxt(lines, usecols=["high", 1]), np.array([[2.5, np.nan], [14, 8]]))
    for options, message in [
        ({}, r"loadtxt: the text: line 2, column 1 .*`usecols`"),
        ({"usecols": 3}, "no column 3"),
        ({"usecols": 1, "dtype": int}, "missing"),
        ({"usecols": 2, "dtype": int}, "no int64"),
    ]:
        with pytest.raises(ValueError, match=message):
            xp.loadtxt(lines, **options)


def test_a_delimiter_may_have_spaces_around_it(tmp_path):
    xp.savetxt(tmp_path / "x.txt", A, delimiter=", ")
    assert_same(xp.loadtxt(tmp_path / "x.txt", delimiter=", "), A)


def test_a_spreadsheets_error_is_no_comment():
    lines = ["1,2,3 # first", "4,#N/A,6"]
    with pytest.raises(ValueError, match='has "#N/A"'):
        xp.loadtxt(lines)
    assert_same(xp.loadtxt(lines, missing="#N/A")[1], np.array([4, np.nan, 6]))


@pytest.mark.parametrize("save", [xp.save, xp.savez, xp.savetxt])
def test_the_file_comes_first(save):
    with pytest.raises(TypeError, match="a path or an open file first"):
        save(xp.ones(2), xp.ones(2))
