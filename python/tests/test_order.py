"""Quantiles, partitions, `top_k` and `lexsort`, beside NumPy."""

import numpy as np
import pytest

import xparray as xp

METHODS = [
    "inverted_cdf",
    "averaged_inverted_cdf",
    "closest_observation",
    "interpolated_inverted_cdf",
    "hazen",
    "weibull",
    "linear",
    "median_unbiased",
    "normal_unbiased",
    "lower",
    "higher",
    "midpoint",
    "nearest",
]
CUBE = np.random.default_rng(0).uniform(1, 99, (3, 4, 500))


def assert_close(ours, theirs):
    rtol = 1e-6 if theirs.dtype == np.float32 else 1e-13
    np.testing.assert_allclose(np.asarray(ours), theirs, rtol=rtol, strict=True)


@pytest.mark.parametrize("dtype", ["float64", "float32", "uint8", "int64", "bool"])
@pytest.mark.parametrize("axis", [None, 0, -1, (0, 2)])
@pytest.mark.parametrize("keepdims", [False, True])
def test_median(dtype, axis, keepdims):
    a = CUBE.astype(dtype)
    theirs = np.median(a, axis, keepdims=keepdims)
    assert_close(xp.median(xp.asarray(a), axis, keepdims=keepdims), theirs)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("dtype", ["float64", "int32"])
@pytest.mark.parametrize("length", [1, 2, 5, 10, 500])
def test_methods(method, dtype, length):
    a, q = CUBE[0, :, :length].astype(dtype), list(range(101))
    ours = xp.percentile(xp.asarray(a), q, 1, method=method)
    assert_close(ours, np.percentile(a, q, 1, method=method))


@pytest.mark.parametrize("q", [0.3, [0.9, 0.1], (0.5,), [[0.1], [0.2]], np.array([0.0, 1.0])])
@pytest.mark.parametrize("dtype", ["float64", "float32", "int16"])
@pytest.mark.parametrize("options", [{}, {"axis": 1}, {"axis": (2, 0), "keepdims": True}])
def test_forms_of_q(q, dtype, options):
    a = CUBE.astype(dtype)
    theirs = np.quantile(a if np.isscalar(q) else a.astype("float64"), q, **options)
    assert_close(xp.quantile(xp.asarray(a), q, **options), theirs)


def test_quantiles_of_extreme_values():
    assert float(xp.quantile([-1e308, 1e308], 0.75)) == pytest.approx(5e307)
    assert float(xp.median([1e308, 1.5e308])) == 1.25e308
    assert float(xp.quantile([1.0, np.inf], 0.75)) == np.inf
    assert np.isnan(float(xp.quantile([1.0, 2.0, np.nan], 0)))
    assert int(xp.quantile([2**60 + 1, 2**60 + 3], 0.5, method="lower")) == 2**60 + 1


@pytest.mark.parametrize("q", [-0.1, 50, [0.5, np.nan]])
def test_q_must_be_a_share(q):
    with pytest.raises(ValueError, match="from 0 to 1"):
        xp.quantile([1.0, 2.0], q)


@pytest.mark.parametrize(("kth", "axis"), [(1, 0), (-7, -1), ([3, 250, -1], 2), (999, None)])
def test_partition(kth, axis):
    x, along = xp.asarray(CUBE), axis or 0
    theirs = np.partition(CUBE, kth, axis)
    taken = np.take_along_axis(CUBE, np.asarray(xp.argpartition(x, kth, axis)), axis)
    cuts = np.sort(np.atleast_1d(kth) % theirs.shape[along])
    for ours in np.asarray(xp.partition(x, kth, axis)), taken:
        assert_close(np.take(ours, kth, along), np.take(theirs, kth, along))
        for own, other in zip(*(np.split(a, cuts, along) for a in (ours, theirs)), strict=True):
            assert_close(np.sort(own, along), np.sort(other, along))


@pytest.mark.parametrize(("mode", "sign"), [("largest", -1), ("smallest", 1)])
@pytest.mark.parametrize(("k", "axis"), [(0, 0), (3, 0), (20, -1)])
def test_top_k(mode, sign, k, axis):
    a = CUBE.round()
    order = np.argsort(sign * a, axis, stable=True).take(np.arange(k), axis)
    top = xp.top_k(xp.asarray(a), k, axis=axis, mode=mode)
    assert_close(top.indices, order)
    assert_close(top.values, np.take_along_axis(a, order, axis))


def test_lexsort():
    keys = CUBE[0].round(-1), CUBE[1].astype("int8") // 30, CUBE[2] > 50
    assert_close(xp.lexsort([xp.asarray(key) for key in keys]), np.lexsort(keys))
    assert_close(xp.lexsort(keys, 0), np.lexsort(keys, 0))
    assert_close(xp.lexsort(xp.asarray(keys[1])), np.lexsort(keys[1]))
    assert_close(xp.lexsort(([2, 1, 1], [0.5, 0.5, 0.1])), np.array([2, 1, 0]))
