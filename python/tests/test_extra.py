"""`xparray.extra`, beside NumPy and SciPy."""

import numpy as np
import pytest
import scipy.special

import xparray as xp
from xparray import extra

GRID = np.arange(12.0).reshape(3, 4)


def assert_same(ours, theirs):
    np.testing.assert_array_equal(np.asarray(ours), theirs, strict=True)


@pytest.mark.parametrize("options", [{}, {"rtol": 0.1}, {"atol": 0}, {"equal_nan": True}])
def test_isclose(options):
    a = np.array([1.0, 1.05, 1e-9, np.nan, np.inf])
    b = np.array([1.000001, 1.0, 0.0, np.nan, np.inf])
    assert_same(extra.isclose(xp.asarray(a), b, **options), np.isclose(a, b, **options))
    assert_same(extra.isclose(xp.asarray(a), 1, **options), np.isclose(a, 1, **options))


@pytest.mark.parametrize("options", [{}, {"axis": 0}, {"axis": (0, -1), "keepdims": True}])
def test_logsumexp(options):
    ours = extra.logsumexp(xp.asarray(GRID + 1000), **options)
    theirs = scipy.special.logsumexp(GRID + 1000, **options)
    np.testing.assert_allclose(np.asarray(ours), theirs, rtol=1e-15, strict=True)


def test_bitwise_count_keeps_the_dtype():
    x = np.array([0, 11, -1, -128], dtype=np.int8)
    assert_same(extra.bitwise_count(xp.asarray(x)), np.bitwise_count(x).astype(np.int8))


@pytest.mark.parametrize(("shape", "axis"), [((2, 3), None), (2, -1)])
def test_windows_are_a_read_only_view(shape, axis):
    x = xp.asarray(GRID, copy=True)
    windows = extra.sliding_window_view(x, shape, axis=axis)
    x *= 2
    assert_same(windows, np.lib.stride_tricks.sliding_window_view(GRID * 2, shape, axis))
    with pytest.raises(ValueError, match="read-only"):
        windows[...] = 0


def test_put_gives_a_changed_copy():
    x, expected = xp.asarray(GRID, copy=True), GRID.copy()
    expected[:, [0, -1]] = [7, 9]
    assert_same(extra.put(x, xp.asarray([0, -1]), [7, 9], axis=1), expected)
    assert_same(x, GRID)


@pytest.mark.parametrize(
    "combine",
    ["add", "multiply", "minimum", "maximum", "bitwise_and", "bitwise_or", "bitwise_xor"],
)
def test_scatter_accumulates_in_a_copy(combine):
    start, values = GRID.astype(np.int64), np.array([5, 3, 14])
    rows, columns = np.array([2, 0, 2]), np.array([1, 3, 1])
    x, expected = xp.asarray(start, copy=True), start.copy()
    getattr(np, combine).at(expected, (rows, columns), values)
    indices = (xp.asarray(rows), xp.asarray(columns))
    assert_same(extra.scatter(x, indices, values, combine=combine), expected)
    assert_same(x, start)


def test_scatter_adds_by_default():
    counts = extra.scatter(xp.zeros(3, dtype=xp.int64), xp.asarray([2, 0, 2, 2]), 1)
    assert_same(counts, np.array([1, 0, 3]))


@pytest.mark.parametrize(
    ("error", "code"),
    [
        (ValueError, "extra.isclose(x, x, rtol=-1)"),
        (TypeError, "extra.bitwise_count(x)"),
        (ValueError, "extra.sliding_window_view(x, 4)"),
        (IndexError, "extra.put(x, xp.asarray([3]), 0)"),
        (ValueError, "extra.scatter(x, xp.asarray([0]), 1, combine='mean')"),
    ],
)
def test_bad_calls_raise(error, code):
    with pytest.raises(error):
        eval(code, {"xp": xp, "extra": extra, "x": xp.ones(3)})
