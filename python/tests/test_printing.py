"""Arrays print as NumPy's do."""

import sys

import numpy as np
import pytest
from matplotlib.figure import Figure

import xparray as xp

RNG = np.random.default_rng(2)
SHAPES = [(), (0,), (2, 0), (1,), (7,), (40,), (3, 11), (2, 2, 9), (1200,), (40, 30), (7, 8, 20)]
OPTIONS = [
    {},
    {"precision": 3, "suppress": True},
    {"precision": 0},
    {"precision": 17, "linewidth": 40},
    {"threshold": 5, "edgeitems": 1},
    {"threshold": sys.maxsize, "linewidth": 200},
]


def samples(dtype):
    for shape in SHAPES:
        for scale in (1, 100, 1e-6, 1e9, 1e120):
            a = RNG.normal(size=shape) * scale
            if dtype.kind == "c":
                a = a + 1j * RNG.uniform(-2, 2, size=shape)
            with np.errstate(all="ignore"):
                yield np.asarray(a > 0 if dtype.kind == "b" else a).astype(dtype)
                yield np.asarray(np.round(a, 1)).astype(dtype)
    if dtype.kind in "fc":
        for values in ([np.nan], [1.5, -np.inf], [0.0, -0.0], [1e-4, 1e-3], [1e-5, np.nan, 1]):
            yield np.array(values, dtype)


@pytest.mark.parametrize("options", OPTIONS, ids=str)
@pytest.mark.parametrize("dtype", ["?", "i8", "u1", "f2", "f4", "f8", "c8", "c16"])
def test_text_is_numpys(dtype, options):
    with np.printoptions(**options), xp.printoptions(**options):
        for a in samples(np.dtype(dtype)):
            assert repr(xp.asarray(a)) == repr(a)
            # NumPy's narrow scalars take an exponent sooner than Python's numbers do.
            if a.ndim > 0 or dtype not in ("f2", "f4", "c8"):
                assert str(xp.asarray(a)) == str(a)


def test_narrow_floats_get_the_digits_that_they_need():
    assert repr(xp.asarray([0.1, 2], dtype=xp.bfloat16)) == "array([0.1, 2. ], dtype=bfloat16)"
    assert str(xp.asarray(0.1, dtype=xp.float32)) == "0.1"


def test_options_come_back_after_a_block_and_a_bad_one_changes_none():
    before = xp.get_printoptions()
    assert before.items() <= np.get_printoptions().items()
    with pytest.raises(KeyError), xp.printoptions(precision=2, threshold=xp.inf) as options:
        assert (options["precision"], str(xp.asarray([1 / 3]))) == (2, "[0.33]")
        raise KeyError
    with pytest.raises(ValueError, match="edgeitems"):
        xp.set_printoptions(precision=1, edgeitems=-1)
    assert xp.get_printoptions() == before


def test_more_text_than_memory_holds_is_refused():
    with xp.printoptions(threshold=xp.inf), pytest.raises(MemoryError):
        str(xp.broadcast_to(xp.ones(1), (2**25, 2**25)))


def test_matplotlib_draws_a_group_for_each_column():
    figure = Figure()
    x = xp.asarray(RNG.normal(size=(96, 4)), copy=True)
    assert len(figure.add_subplot().hist(x)[0]) == 4
    assert len(figure.add_subplot().boxplot(x)["boxes"]) == 4
    assert len(figure.add_subplot().plot(x)) == 4
    assert figure.add_subplot().imshow(x).get_array().shape == (96, 4)
    dots = figure.add_subplot().scatter(x[:, 0], x[:, 1], c=x[:, 2], s=abs(x[:, 3]))
    np.testing.assert_array_equal(dots.get_offsets(), x[:, :2])
    figure.draw_without_rendering()
