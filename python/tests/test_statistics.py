"""Averages, counts, covariances and sampled signals, beside NumPy's."""

import numpy as np
import pytest
from beside_numpy import agree

import xparray as xp

RNG = np.random.default_rng(0)
CUBE = RNG.normal(size=(3, 4, 5))
TABLE = RNG.normal(size=(3, 40))
SAMPLE = RNG.gamma(2.0, size=1000)
RULES = ["auto", "fd", "doane", "scott", "stone", "rice", "sturges", "sqrt"]


@pytest.mark.parametrize("dtype", ["float64", "float32", "int32", "bool", "complex128"])
@pytest.mark.parametrize(
    "options",
    [
        {},
        {"axis": 1, "returned": True},
        {"axis": 0, "weights": [1, 2, 3]},
        {"axis": -1, "weights": RNG.random(5, "float32"), "keepdims": True},
        {"axis": (2, 0), "weights": RNG.random((5, 3)), "returned": True},
        {"weights": RNG.random(CUBE.shape), "returned": True},
    ],
)
def test_average(dtype, options):
    agree("average", (CUBE * 9).astype(dtype), **options, rtol=1e-5 if "32" in dtype else 1e-6)


@pytest.mark.parametrize("dtype", ["int64", "uint8", "bool"])
@pytest.mark.parametrize("options", [{}, {"minlength": 30}, {"weights": SAMPLE}])
def test_bincount(dtype, options):
    agree("bincount", RNG.integers(0, 20, 1000).astype(dtype), **options)


@pytest.mark.parametrize("dtype", ["float64", "float32", "int64"])
@pytest.mark.parametrize("bins", [10, 37, [0, 1, 1, 5, 9], [-np.inf, 2.5, np.inf], *RULES])
@pytest.mark.parametrize("limits", [None, (0, 7), (0.3, 3.3)])
def test_histogram_of_rounded_data_has_numpys_counts_and_edges(dtype, bins, limits):
    agree("histogram", SAMPLE.round(1).astype(dtype), bins, limits)


@pytest.mark.parametrize("bins", [7, np.array([0.0, 0.5, 4.0])])
@pytest.mark.parametrize("weights", [None, RNG.random(1000), RNG.integers(0, 9, 1000)])
@pytest.mark.parametrize("density", [False, True])
def test_histogram_weights_and_density(bins, weights, density):
    agree("histogram", SAMPLE, bins=bins, weights=weights, density=density, rtol=1e-12)


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"y": TABLE[0] * 1j},
        {"rowvar": False},
        {"bias": True},
        {"ddof": 3},
        {"fweights": RNG.integers(0, 4, 40)},
        {"aweights": RNG.random(40), "ddof": 2},
        {"fweights": [1, 2] * 20, "aweights": RNG.random(40)},
    ],
)
def test_cov(options):
    agree("cov", TABLE, **options, rtol=1e-13)
    agree("cov", TABLE[0].astype("float32"), **options, rtol=1e-13)


def test_corrcoef():
    agree("corrcoef", TABLE, rtol=1e-14)
    agree("corrcoef", TABLE.T, rowvar=False, rtol=1e-14)
    agree("corrcoef", [1, 2, 4], [0.5, 0.1, 0.2], rtol=1e-14)
    agree("corrcoef", TABLE[0], rtol=1e-14)
    agree("corrcoef", TABLE, dtype=np.float32, rtol=1e-6)


@pytest.mark.parametrize("options", [{}, {"left": -1, "right": np.nan}, {"period": 3}])
@pytest.mark.parametrize("x", [2.5, 2, [0, 1.5, 9], CUBE * 4, np.arange(6)])
def test_interp(x, options):
    agree("interp", x, [1, 2, 3.5], [3, 2, 0], **options)
    agree("interp", x, np.sort(SAMPLE), SAMPLE + 1j, **options, rtol=1e-12)


@pytest.mark.parametrize("edge_order", [1, 2])
@pytest.mark.parametrize(
    ("spacings", "axis"),
    [((), None), ((0.5,), None), ((2, [0, 1, 3, 7], 0.1), None), ((np.sort(SAMPLE[:5]),), -1)],
)
@pytest.mark.parametrize("dtype", ["float64", "float32", "int16"])
def test_gradient(dtype, spacings, axis, edge_order):
    f, rtol = (CUBE * 9).astype(dtype), 1e-4 if dtype == "float32" else 1e-11
    agree("gradient", f, *spacings, axis=axis, edge_order=edge_order, rtol=rtol)


@pytest.mark.parametrize("mode", ["full", "same", "valid"])
@pytest.mark.parametrize("lengths", [(1, 1), (9, 4), (4, 9), (1000, 6), (1000, 333), (70, 70)])
def test_convolve(lengths, mode):
    agree("convolve", *(RNG.normal(size=n) for n in lengths), mode, rtol=1e-12)
    agree("convolve", *(RNG.integers(-(2**40), 2**40, n) for n in lengths), mode=mode)
    agree("convolve", [1, 2, 3], [0, 1, 0.5], mode)


@pytest.mark.parametrize(
    ("call", "complaint"),
    [
        (lambda: xp.average([1, 2], weights=[1, -1]), "sum to zero"),
        (lambda: xp.bincount([1, -2]), "negative"),
        (lambda: xp.histogram([1.0, np.nan]), "finite range"),
        (lambda: xp.histogram([1.0, 1 + 2**-52], 10), "apart"),
        (lambda: xp.cov([1, 2], fweights=[0.5, 1]), "whole"),
        (lambda: xp.interp(1, [2, 0], [0, 1]), "ascending"),
        (lambda: xp.gradient([1.0]), "samples"),
        (lambda: xp.convolve([1.0], []), "empty"),
    ],
)
def test_refusals_name_their_cause(call, complaint):
    with pytest.raises(ValueError, match=complaint):
        call()


@pytest.mark.parametrize("value", [0.1, 3.480100135417584 + 0.47094471948471117j])
@pytest.mark.parametrize("count", [3, 18, 37, 1001])
def test_a_constant_has_no_variance_and_no_correlation(value, count):
    constant, rising = xp.full(count, value), xp.linspace(1, 2, count)
    assert xp.cov(constant).item() == 0
    assert xp.cov(constant, aweights=rising).item() == 0
    assert xp.isnan(xp.corrcoef(constant, rising)[0, 1])
