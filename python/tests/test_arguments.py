"""What may stand for an array or a dtype, `out`, and the statistics of masks."""

import subprocess
import sys

import numpy as np
import pytest
from gpu import fetched, needs_gpu, on_gpu

import xparray as xp

SIZES = [5, 70_000]


def test_extra_is_at_the_top_too_but_for_what_would_lose_a_write():
    missing = {name for name in xp.extra.__all__ if not hasattr(xp, name)}
    assert missing == {"put", "scatter"}
    assert all(getattr(xp, n) is getattr(xp.extra, n) for n in set(xp.extra.__all__) - missing)


def test_lists_numbers_and_numpys_arrays_stand_for_arrays():
    assert (xp.sum([[1, 2], [3, 4]], axis=0).tolist(), xp.max(2.5).item()) == ([4, 6], 2.5)
    assert xp.concat([xp.ones(1), [2.0], np.full(1, 3.0)]).tolist() == [1, 2, 3]
    assert xp.repeat(range(2), [2, 1]).tolist() == [0, 0, 1]
    assert xp.zeros_like(np.ones(2, "f4")).dtype is xp.float32
    assert xp.sum(np.array([0, 2, 255], "u1").view(bool)) == 2


def test_a_view_of_numpys_array_is_as_writable_as_that():
    a = np.zeros(4)
    xp.reshape(a, (2, 2))[1] = 1
    assert a.tolist() == [0, 0, 1, 1]
    a.flags.writeable = False
    with pytest.raises(ValueError, match="read-only"):
        xp.flip(a)[0] = 1


@needs_gpu
def test_cuda_draws_lists_and_numbers_to_it():
    x = on_gpu([1.0, 2.0])
    assert fetched(xp.concat([[0.0], x, [3.0]])) == [0, 1, 2, 3]
    assert fetched(xp.take(x, [1])) == [2]
    assert fetched(xp.broadcast_arrays(x, 5)[1]) == [5, 5]
    assert fetched(xp.where(x > 1, 1.0, 0.0)) == [0, 1]
    assert fetched(xp.add(x, [1, 2], out=x)) == [2, 4]
    with pytest.raises(ValueError, match="cuda"):
        xp.concat([x, np.ones(1)])
    with pytest.raises(ValueError, match="cuda"):
        xp.exp(xp.ones(2), out=x)


@pytest.mark.parametrize("code", "?bhiqBHIQefdFD")
def test_every_spelling_of_a_dtype(code):
    theirs = np.dtype(code)
    ours = getattr(xp, theirs.name)
    for spelling in (code, theirs, theirs.type, theirs.name, theirs.str, theirs.str[1:]):
        assert xp.zeros(1, dtype=spelling).dtype is ours
        assert xp.result_type(spelling) is ours
        assert ours == spelling
    assert (ours.name, ours.itemsize) == (theirs.name, theirs.itemsize)


@pytest.mark.parametrize("bad", [">f4", np.dtype(">f4"), "U3", str, object, np.dtype("M8[s]"), 4])
def test_what_is_no_dtype_of_ours_is_refused(bad):
    assert xp.float32 != bad
    with pytest.raises(TypeError, match="expected a dtype"):
        xp.zeros(1, dtype=bad)


def test_dtypes_methods_and_files_need_no_numpy(tmp_path):
    code = """
import sys, xparray as xp
names = [xp.ones(1).astype(each).dtype.name for each in (bool, int, float, complex, "f4")]
xp.savetxt("x.txt", xp.eye(2))
print(*names, xp.loadtxt("x.txt").sum(0), "numpy" in sys.modules)
"""
    code = f"import os, xparray; os.chdir({str(tmp_path)!r}){code}"
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert done.stdout == "bool int64 float64 complex128 float32 [1. 1.] False\n", done.stderr


@pytest.mark.parametrize("size", SIZES)
def test_a_mask_is_counted(size):
    a = np.arange(size) % 3
    x = xp.asarray(a, copy=True)
    for ours, theirs in [
        (xp.sum(x > 0), np.sum(a > 0)),
        (xp.mean(x > 0), np.mean(a > 0)),
        (xp.mean(x + 2**62), np.mean(a + 2**62)),
        (xp.cumulative_sum(x > 0), np.cumsum(a > 0)),
        (xp.where(x > 0, 1.0, 0.0), np.where(a > 0, 1.0, 0.0)),
        (xp.where(x > 0, 1, 0), np.where(a > 0, 1, 0)),
    ]:
        np.testing.assert_array_equal(ours, theirs, strict=True)


@pytest.mark.parametrize(
    ("code", "advice"),
    [
        ("ints + floats", "cast the int64 one with `.astype(xp.float32)`"),
        ("floats * (ints > 0)", "cast the bool one with `.astype(xp.float32)`"),
        ("ints * 0.5", "cast the array with `.astype(xp.float64)`"),
        ("ints / ints", "cast with `.astype(xp.float64)`"),
        ("ints[:] = floats", "cast them with `.astype(xp.int64)`"),
    ],
)
def test_a_refused_mix_shows_the_cast(code, advice):
    with pytest.raises(TypeError) as caught:
        exec(code, {"ints": xp.arange(3), "floats": xp.ones(3, dtype="f4")})
    assert str(caught.value).endswith(advice)


@pytest.mark.parametrize("is_shared", [False, True])
@pytest.mark.parametrize("size", SIZES)
@pytest.mark.parametrize(
    "code",
    [
        "xp.add(x, y, out=x)",
        "xp.subtract(1, x, out=x)",
        "xp.subtract(x[1:], x[:-1], out=x[1:])",
        "xp.subtract(x[1:], x[:-1], out=x[:-1])",
        "xp.negative(x[::-1], out=x)",
        "xp.multiply(x[:1], 2, out=x)",
        "xp.add(x * 2, y - x[::-1], out=y)",
        "xp.sqrt(xp.astype(x, xp.float32), out=y)",
        "xp.clip(x, out=y, min=2, max=3)",
        "xp.clip(x[::-1], max=3, out=x)",
        "xp.abs(x, out=None)",
        "xp.logical_not(mask, out=mask)",
        "xp.greater(x, y, out=mask)",
    ],
)
def test_out_agrees_with_numpy(code, size, is_shared):
    a = np.arange(size, dtype=float)
    theirs = {"x": a**2, "y": a[::-1].copy(), "mask": a % 2 == 0}
    ours = {name: xp.asarray(a.copy(), copy=not is_shared) for name, a in theirs.items()}
    before, earlier = theirs["x"] + 1, ours["x"] + 1
    np.testing.assert_array_equal(eval(code, {"xp": xp, **ours}), eval(code, {"xp": np, **theirs}))
    np.testing.assert_array_equal(earlier, before)
    for name, a in theirs.items():
        np.testing.assert_array_equal(ours[name], a, strict=True)


def test_out_is_returned_and_may_be_numpys():
    for out in (xp.zeros(2), np.zeros(2)):
        assert xp.add(xp.ones(2), 1, out=out) is out
        assert out.tolist() == [2, 2]


@pytest.mark.parametrize("size", SIZES)
@pytest.mark.parametrize(
    ("error", "code"),
    [
        (TypeError, "xp.add(x, 1, out=xp.zeros_like(x, dtype='f4'))"),
        (TypeError, "xp.add(x * 2, 1, out=n)"),
        (TypeError, "xp.add(x, 1, out=[0.0])"),
        (TypeError, "xp.sort(x, out=x)"),
        (ValueError, "xp.add(x, 1, out=x[1:])"),
        (ValueError, "xp.add(x, 1, out=xp.broadcast_to(x, x.shape))"),
        (ValueError, "xp.pow(n, n - 2, out=n)"),
    ],
)
def test_a_refused_out_is_left_alone(error, code, size):
    x, n = xp.ones(size), xp.ones(size, dtype=int)
    with pytest.raises(error):
        eval(code, {"xp": xp, "x": x, "n": n})
    assert (x == 1).all() and (n == 1).all()
