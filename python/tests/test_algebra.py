"""`einsum`, `lstsq` and `solve_triangular`, beside NumPy and SciPy."""

import numpy as np
import pytest
import scipy.linalg

import xparray as xp

EINSUMS = [
    ("ij,jk->ik", (3, 4), (4, 5)),
    ("ij,jk", (3, 1), (4, 5)),
    ("aB", (2, 3)),
    ("ii", (4, 4)),
    ("...ii->...i", (2, 3, 3)),
    ("i,j", (2,), (3,)),
    ("ij,ij->i", (3, 4), (3, 4)),
    ("i...j,j...->...i", (2, 3, 1, 5), (5, 4)),
    ("bhqd, bhkd -> bhqk", (2, 3, 4, 5), (2, 3, 6, 5)),
    ("ni,ij,nj->n", (7, 3), (3, 3), (7, 3)),
    ("ij,jk", (2, 0), (0, 3)),
    ("ab,bc,cd,de,ef,fg,gh,hi,ij,ja", *[(2, 2)] * 10),
]


def drawn(shape, dtype="float64"):
    rng = np.random.default_rng(sum(shape))
    values = rng.normal(size=shape)
    return (values + 1j * rng.normal(size=shape) if "complex" in dtype else values).astype(dtype)


def assert_close(ours, theirs, tolerance=1e-12):
    np.testing.assert_allclose(np.asarray(ours), theirs, tolerance, tolerance, strict=True)


@pytest.mark.parametrize("dtype", ["bool", "int8", "int64", "float32", "complex128"])
@pytest.mark.parametrize("case", EINSUMS, ids=lambda case: case[0])
def test_einsum(case, dtype):
    subscripts, *shapes = case
    operands = [np.round(drawn(shape)).astype(dtype) for shape in shapes]
    ours = xp.einsum(subscripts, *map(xp.asarray, operands))
    theirs = np.einsum(subscripts, *operands)
    np.testing.assert_array_equal(np.asarray(ours), theirs, strict=True)


@pytest.mark.parametrize("optimize", [True, False, "optimal"])
def test_einsum_takes_lists_and_optimize(optimize):
    assert int(xp.einsum("i,i", [1, 2], [3, 4], optimize=optimize)) == 11


def test_einsum_gives_an_array_of_its_own():
    x = xp.eye(2)
    xp.einsum("ii->i", x)[0] = 5
    assert float(x[0, 0]) == 1


@pytest.mark.parametrize(
    "subscripts, message",
    [
        ("ij", "for 1 operands, not 2"),
        ("i,jk", "names 1 axes"),
        ("ij,jk", "'j' has length 2"),
        ("ii,jk", "no diagonal"),
        ("ij,ij->k", "'k', which no operand has"),
        ("ij,ij->ii", "more than once"),
        ("i1,ij", "not '1'"),
        ("...j,ij->j", "needs a '...'"),
    ],
)
def test_einsum_says_what_is_wrong(subscripts, message):
    with pytest.raises(ValueError, match=message):
        xp.einsum(subscripts, xp.ones((2, 3)), xp.ones((2, 3)))


@pytest.mark.parametrize("dtype", ["float32", "float64", "complex128"])
@pytest.mark.parametrize("columns", [(), (3,)])
@pytest.mark.parametrize("shape", [(9, 4), (4, 4), (4, 9), (50_001, 3), (0, 2), (3, 0)])
def test_lstsq(shape, columns, dtype):
    a, b = drawn(shape, dtype), drawn((shape[0], *columns), dtype)
    x, residuals, rank, s = xp.linalg.lstsq(xp.asarray(a), xp.asarray(b), rcond=None)
    theirs = np.linalg.lstsq(a, b)
    assert rank == theirs[2]
    for own, other in zip((x, residuals, s), (theirs[0], theirs[1], theirs[3]), strict=True):
        assert_close(own, other, 1e-6 if dtype == "float32" else 1e-12)


@pytest.mark.parametrize("rcond", [None, 0.3, 1e-9])
def test_lstsq_gives_the_shortest_solution(rcond):
    a, b = [[1, 2, 3], [4, 5, 9], [7, 8, 15], [1, 0, 1]], [1, 0, 2, 5]
    for ours, theirs in zip(
        xp.linalg.lstsq(a, b, rcond), np.linalg.lstsq(a, b, rcond), strict=True
    ):
        np.testing.assert_allclose(np.asarray(ours), theirs, atol=1e-13)


@pytest.mark.parametrize("end", [1.0, 30.0])
def test_lstsq_is_as_accurate_as_lapack_on_a_polynomial(end):
    a = np.vander(np.linspace(0, end, 20_001), 12 if end == 1 else 7)
    x = 1 / a[-1]
    ours, theirs = (np.asarray(each.linalg.lstsq(a, a @ x)[0]) for each in (xp, np))
    assert np.abs(ours / x - 1).max() <= 10 * np.abs(theirs / x - 1).max()


@pytest.mark.parametrize("unit_diagonal", [False, True])
@pytest.mark.parametrize("lower", [False, True])
@pytest.mark.parametrize("trans", [0, 1, 2, "N", "T", "C"])
@pytest.mark.parametrize("shape", [(40,), (40, 2), (40, 9)])
def test_solve_triangular(shape, trans, lower, unit_diagonal):
    a, b = drawn((40, 40), "complex128") / 8 + 2 * np.eye(40), drawn(shape)
    ours = xp.linalg.solve_triangular(xp.asarray(a), xp.asarray(b), trans, lower, unit_diagonal)
    assert_close(ours, scipy.linalg.solve_triangular(a, b, trans, lower, unit_diagonal))


def test_matrices_with_no_solution_raise():
    with pytest.raises(xp.linalg.LinAlgError, match=r"index \(1,\) is singular"):
        xp.linalg.solve_triangular([[[1, 1], [0, 1]], [[1, 1], [1, 0]]], [1, 2])
    with pytest.raises(xp.linalg.LinAlgError, match="NaN"):
        xp.linalg.lstsq([[1.0], [np.nan]], [1, 2])
