"""Padding, splitting, diagonals and Kronecker products, beside NumPy's."""

import numpy as np
import pytest
from beside_numpy import agree

import xparray as xp

GRID = np.random.default_rng(0).integers(0, 99, (4, 6))
WIDTHS = [2, (3,), (1, 2), [[1, 2]], ((0, 1), (2, 3)), [[1], [2]], np.array([9, 17]), np.int8(1)]
WIDTHS += [{0: 1}, {-1: (2, 3), 0: 1}]


@pytest.mark.parametrize("dtype", ["float64", "int32"])
@pytest.mark.parametrize("width", WIDTHS)
@pytest.mark.parametrize(
    ("mode", "options"),
    [
        *((mode, {}) for mode in ["constant", "edge", "reflect", "symmetric", "wrap"]),
        *((mode, {}) for mode in ["maximum", "minimum", "mean", "median"]),
        ("constant", {"constant_values": 7}),
        ("constant", {"constant_values": ((1, 2), (3, 4))}),
        ("reflect", {"reflect_type": "odd"}),
        ("symmetric", {"reflect_type": "odd"}),
        ("maximum", {"stat_length": 2}),
        ("median", {"stat_length": ((1, 2), (3, 40))}),
    ],
)
def test_pad(dtype, width, mode, options):
    agree("pad", GRID.astype(dtype), width, mode, **options, rtol=1e-14)


def test_pad_ramps_and_other_values():
    agree("pad", GRID * 0.1, (3, 5), "linear_ramp", end_values=(-1, 2.5), rtol=1e-14)
    agree("pad", GRID, (2, 4), mode="linear_ramp")
    agree("pad", [1.0, 2.0], 1, constant_values=np.nan)
    agree("pad", GRID > 50, 1, constant_values=True)
    assert xp.pad(xp.asarray(GRID), 1, "empty").shape == (6, 8)


@pytest.mark.parametrize("name", ["split", "array_split"])
@pytest.mark.parametrize("sections", [2, [1, 3], (3, 1, -1, 9), [], np.array([2]), np.int64(1)])
def test_split(name, sections):
    agree(name, GRID, sections)
    agree(name, GRID, sections, axis=-1)


def test_only_array_split_takes_unequal_parts():
    agree("array_split", GRID, 5, 1)
    with pytest.raises(ValueError, match="array_split"):
        xp.split(xp.asarray(GRID), 3)


def test_parts_are_views():
    x = xp.zeros(4)
    xp.split(x, 2)[1][0] = 1
    assert np.asarray(x).tolist() == [0, 0, 1, 0]


@pytest.mark.parametrize("k", [0, 2, -1, 9])
def test_diag(k):
    agree("diag", GRID, k)
    agree("diag", [1.5, 2.5], k=k)


@pytest.mark.parametrize("other", [GRID[:2, :3], GRID[0], GRID[None], [[1, 2], [3, 4]], 3])
def test_kron(other):
    agree("kron", GRID, other)
    agree("kron", other, GRID)
