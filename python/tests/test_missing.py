"""The functions that pass over NaN, beside NumPy."""

import numpy as np
import pytest

import xparray as xp

# NumPy warns of slices that hold no number.
pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")

AXES = [{}, {"axis": 0}, {"axis": -1, "keepdims": True}, {"axis": (2, 0)}]


def gappy(dtype):
    rng = np.random.default_rng(0)
    a = rng.uniform(0, 9, (4, 5, 300)).astype(dtype)
    if a.dtype.kind in "fc":
        a[rng.random(a.shape) < 0.2] = np.nan
        a[1, 2] = np.nan
    return a


def assert_close(ours, theirs):
    rtol = 1e-5 if theirs.dtype == np.float32 else 1e-13
    np.testing.assert_allclose(np.asarray(ours), theirs, rtol=rtol, strict=True)


@pytest.mark.parametrize(
    "name", ["nansum", "nanmean", "nanvar", "nanstd", "nanmin", "nanmax", "nanmedian"]
)
@pytest.mark.parametrize("dtype", ["float64", "float32", "int16"])
@pytest.mark.parametrize("options", AXES)
def test_reductions(name, dtype, options):
    a = gappy(dtype)
    assert_close(getattr(xp, name)(xp.asarray(a), **options), getattr(np, name)(a, **options))


@pytest.mark.parametrize("name", ["nansum", "nanmean"])
@pytest.mark.parametrize("dtype", ["complex128", "bool"])
def test_sums_of_other_kinds(name, dtype):
    a = gappy(dtype)
    assert_close(getattr(xp, name)(xp.asarray(a), 1), getattr(np, name)(a, 1))


@pytest.mark.parametrize("options", [{"ddof": 1}, {"correction": 2.5}, {"dtype": np.float64}])
def test_variance_keywords(options):
    a = gappy("float32")
    theirs = np.nanvar(a.astype(options.get("dtype", a.dtype)), 0, **options)
    assert_close(xp.nanvar(xp.asarray(a), 0, **options), theirs)


def test_ddof_and_correction_exclude_each_other():
    with pytest.raises(ValueError, match="not both"):
        xp.nanstd([1.0, 2.0], ddof=1, correction=1)


def test_an_offset_leaves_no_trace_in_the_variance():
    assert float(xp.nanvar([2.0**52, np.nan, 2.0**52 + 1])) == 0.25


@pytest.mark.parametrize("name", ["nanargmin", "nanargmax"])
def test_places(name):
    ours, theirs, a = getattr(xp, name), getattr(np, name), gappy("float64")
    assert_close(ours(xp.asarray(a)), theirs(a))
    assert_close(ours(xp.asarray(a[:1]), 2, keepdims=True), theirs(a[:1], 2, keepdims=True))
    assert [int(ours([np.nan, lone])) for lone in (np.inf, -np.inf)] == [1, 1]
    with pytest.raises(ValueError, match="NaN"):
        ours(xp.asarray(a), 2)


@pytest.mark.parametrize("options", AXES)
@pytest.mark.parametrize("method", ["linear", "nearest", "weibull"])
def test_quantiles(options, method):
    a, options = gappy("float64"), {**options, "method": method}
    x = xp.asarray(a)
    assert_close(xp.nanquantile(x, [0.9, 0.1], **options), np.nanquantile(a, [0.9, 0.1], **options))
    assert_close(xp.nanpercentile(x, 30, **options), np.nanpercentile(a, 30, **options))


@pytest.mark.parametrize("dtype", ["float16", "float64", "complex64"])
@pytest.mark.parametrize("options", [{}, {"nan": -1}, {"posinf": 7, "neginf": np.nan}])
def test_nan_to_num(dtype, options):
    a = np.array([1.5, np.nan, np.inf, -np.inf], dtype)
    ours = np.asarray(xp.nan_to_num(xp.asarray(a), **options))
    np.testing.assert_array_equal(ours, np.nan_to_num(a, **options), strict=True)
