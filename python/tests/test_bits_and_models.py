"""Packed bits, `erf`, `softmax` and comparisons of whole arrays, beside NumPy and SciPy."""

import numpy as np
import pytest
import scipy.special

import xparray as xp

CUBE = np.random.default_rng(0).integers(-2, 3, (3, 16, 11))


def assert_same(ours, theirs):
    np.testing.assert_array_equal(np.asarray(ours), theirs, strict=True)


@pytest.mark.parametrize("bitorder", ["big", "little"])
@pytest.mark.parametrize("axis", [None, 0, 1, -1])
def test_packbits_and_unpackbits(axis, bitorder):
    for x in CUBE > 0, CUBE.astype(np.int8), CUBE << 40:
        packed = np.packbits(x, axis, bitorder)
        assert_same(xp.packbits(xp.asarray(x), axis, bitorder), packed)
    for count in None, 0, 5, -3, 1000:
        ours = xp.unpackbits(xp.asarray(packed), axis, count, bitorder)
        assert_same(ours, np.unpackbits(packed, axis, count, bitorder))


def test_bits_of_other_dtypes_are_refused():
    with pytest.raises(TypeError, match="float64"):
        xp.packbits([1.0])
    with pytest.raises(TypeError, match="uint8"):
        xp.unpackbits([1])


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_erf(dtype):
    x = np.concat([np.linspace(-7, 7, 100_001), [-0.0, 1e-30, np.inf, np.nan]]).astype(dtype)
    ours = np.asarray(xp.erf(xp.asarray(x, copy=True) * 2) / 2)
    np.testing.assert_allclose(ours, scipy.special.erf(x * 2) / 2, 3 * np.finfo(dtype).eps)
    assert ours.dtype == dtype


@pytest.mark.parametrize("axis", [None, 0, -1, (0, 2)])
def test_softmax(axis):
    for x in CUBE, CUBE + 1000.0, np.where(CUBE < -1, -np.inf, CUBE).astype(np.float32):
        with np.errstate(invalid="ignore"):
            theirs = scipy.special.softmax(x, axis)
        ours = np.asarray(xp.softmax(xp.asarray(x), axis))
        np.testing.assert_allclose(ours, theirs, 8 * np.finfo(theirs.dtype).eps, strict=True)


@pytest.mark.parametrize("options", [(), (0.1,), (0, 0.01), (0.1, 0, True)])
@pytest.mark.parametrize(
    "a, b",
    [
        (np.array([1.0, 2.0]), [1.05, 2]),
        (np.array([1.0, np.nan]), [1, np.nan]),
        (np.array([[1.000001], [1]]), 1),
        (np.zeros(0), 1),
        (1, 1.005),
    ],
)
def test_allclose(a, b, options):
    assert xp.allclose(a, b, *options) is np.allclose(a, b, *options)
    assert_same(xp.isclose(a, b, *options), np.isclose(a, b, *options))


@pytest.mark.parametrize("equal_nan", [False, True])
@pytest.mark.parametrize(
    "a, b",
    [
        ([1, 2], [1.0, 2.0]),
        ([1, 2], [1, 2.5]),
        ([1, 1], [1]),
        ([True, False], [1, 0]),
        ([np.nan, 0.0], [complex(0, np.nan), -0.0]),
        (np.float32([0.1]), [0.1]),
        (np.array([-1]), np.uint64([2**64 - 1])),
        (np.array([2**53 + 1]), np.uint64([2**53])),
        (3, 3),
    ],
)
def test_array_equal(a, b, equal_nan):
    assert xp.array_equal(a, b, equal_nan) is np.array_equal(a, b, equal_nan)
