"""NumPy's methods, each called in the same words on NumPy's array and on ours."""

import dask.array
import numpy as np
import pytest
from gpu import GPU, needs_gpu

import xparray as xp
from xparray._xparray import _is_pending

RNG = np.random.default_rng(1)
ARRAYS = {
    "x": RNG.normal(size=(2, 3, 4)) * 100,
    "m": RNG.normal(size=(4, 3)).astype("f4"),
    "n": RNG.integers(-300, 300, (3, 4)).astype("i2"),
    "b": RNG.random((3, 4)) < 0.5,
    "z": RNG.normal(size=3) + 1j * RNG.normal(size=3),
    "none": np.zeros((2, 0, 3)),
    "one": np.array(2.5),
}
CALLS = """
x.sum(); x.sum(1); x.sum((0, -1), keepdims=True); n.sum(0, float); x.prod(0); n.prod(0, "i8")
x.mean(); x.mean(-1, np.float32); n.mean(0); b.mean(); b.mean(1); b.sum(); b.sum(0); b.prod(0)
b.sum(1, dtype="u1"); x.std(); x.std(1, ddof=1); n.var(0, None, None, 1, True); b.std()
x.min(); x.max(1); x.argmin(); x.argmax(2, keepdims=True); b.argmax(1); b.argmin(0)
b.max(0); b.min()
b.any(); b.all(0); x.any(axis=(0, 1)); none.sum(1); one.sum(); x.trace(); x.trace(1, 2, 1)
x.cumsum(); x.cumsum(1); n.cumprod(0); b.cumsum(); b.cumsum(0, float); one.cumsum()
x.reshape(2, -1); x.reshape((4, 6)); x.reshape([24]); x.reshape(-1); x.reshape(6, 4, order="F")
x.reshape(24, order="F"); one.reshape(()); x.ravel(); x.ravel("F"); m.T.ravel(); x.flatten("F")
x.transpose(); x.transpose(1, 0, 2); x.transpose((2, 0, 1)); x.transpose(None); z.transpose(0)
x.swapaxes(0, -1); x[:1, :, :1].squeeze(); x[:1, :, :1].squeeze(0); x.squeeze(); x.diagonal(1, 2, 0)
x.view("i8"); x.view("u1"); x.view(complex); n.view("i8"); b.view("u1"); z.view(float); x.view()
x[:, ::2].view("f4"); x[::-1].view(complex); none.view("u2"); one.view("u8"); m.T.view(np.int32)
x.take([5, -1]); x.take(2); x.take([[0, 1], [2, 0]], 1); x.take(1, -1); n.repeat(2)
n.repeat([1, 0, 2], 0); x.astype("f4"); n.astype(bool); x.copy(); x.copy("F"); none.copy()
x.argsort(); x.argsort(0); x.argsort(None); n.argsort(kind="stable"); b.nonzero()
n[0, n[0].argsort()].searchsorted([0, 100], "right"); x.clip(0); x.clip(-5, 5); n.clip(max=0)
x.round(); x.round(2); x.round(-1); m.round(1); z.round(1); n.round(); n.round(2); n.round(-2)
(n // 5 * 5).round(-1); z.conj(); x.conjugate(); z.real; z.imag; n.real; n.imag; b.imag
x.dot(m); m.T.dot(x[0, 0]); z.dot(z); x.dot(2); m.dot(x); one.dot(x); x.dot([1, 2, 3, 4])
x.tolist(); m.T.tolist(); b.tolist(); z.tolist(); none.tolist(); one.tolist()
n.astype("u8").tolist()
x.item(5); x.item(1, 2, 3); x.item((1, 2, 3)); one.item(); b[:1, :1].item(); round(one[()])
n.tobytes(); n.T.tobytes(); n.tobytes("F"); m.itemsize; x.nbytes; m.T.strides; x.copy("F").strides
"""
CALLS = [call for line in CALLS.strip().splitlines() for call in line.split("; ")]


def assert_same(got, expected):
    if isinstance(expected, np.ndarray | np.generic):
        got, expected = np.asarray(got.to_device("cpu")), np.asarray(expected)
        assert (got.dtype, got.shape) == (expected.dtype, expected.shape)
        if expected.dtype.kind in "fc":
            np.testing.assert_allclose(got, expected, rtol=50 * np.finfo(expected.dtype).eps)
        else:
            np.testing.assert_array_equal(got, expected)
    elif isinstance(expected, tuple):
        for pair in zip(got, expected, strict=True):
            assert_same(*pair)
    else:
        assert repr(got) == repr(expected)


@pytest.mark.parametrize("device", ["cpu", pytest.param(GPU, marks=needs_gpu, id="cuda")])
@pytest.mark.parametrize("call", CALLS)
def test_a_method_answers_as_numpys(call, device):
    ours = {name: xp.asarray(a, copy=True, device=device) for name, a in ARRAYS.items()}
    assert_same(eval(call, {"np": np, **ours}), eval(call, {"np": np, **ARRAYS}))


@pytest.mark.parametrize(
    "call",
    ["x.ravel()", "x.reshape(2, -1)", "x.transpose()", "x.swapaxes(0, 1)", "x.real", "x.view()"],
)
def test_these_share_memory(call):
    x = xp.zeros((2, 4))
    eval(call).fill(3)
    assert x.tolist() == [[3.0] * 4] * 2


@pytest.mark.parametrize(
    "call",
    [
        "x.flatten()",
        "x.copy()",
        "x.T.ravel()",
        "x.astype(float)",
        "x.conj()",
        "x.round()",
        "x.clip()",
    ],
)
def test_these_are_independent(call):
    x = xp.zeros((2, 4))
    eval(call).fill(3)
    assert not x.any()


def test_a_view_in_another_dtype_writes_through_and_keeps_bools_sound():
    x, mask = xp.zeros(20_000), xp.zeros(20_000, dtype=bool)
    later, count = x + 1, mask.astype(int)
    x.view("u4")[1] = 0x3FF00000
    mask.view("u1")[:2] = [2, 255]
    assert (x[0], later[0], count.sum()) == (1, 1, 0)
    assert (mask.sum(), (~mask).sum(), mask[0].item()) == (2, 19_998, True)
    with pytest.raises(ValueError, match="read-only"):
        xp.broadcast_to(x, (2, 20_000)).view("i8").fill(0)


def test_sort_is_in_place_and_comes_after_pending_reads():
    x = xp.arange(20_000.0)[::-1].copy()
    doubled = x * 2
    assert x[2:].sort() is None
    assert (x[:4].tolist(), doubled[2].item()) == ([19_999, 19_998, 0, 1], 2 * 19_997)


def test_methods_fuse():
    x = xp.ones(20_000)
    chain = (x * 2).clip(0, 1).round(2).astype("f4").conj()
    assert _is_pending(chain)
    assert (np.ndim(x), np.shape(x), np.size(x)) == (1, (20_000,), 20_000)
    assert _is_pending(x + 1)


def test_rounding_loses_nothing_on_the_way():
    assert xp.asarray([1e308, 1.25]).round(5).tolist() == [1e308, 1.25]
    assert xp.asarray([2**60 + 4]).round(-1).tolist() == [round(2**60 + 4, -1)]


def test_another_librarys_hook_still_gets_numpys_functions():
    joined = np.concatenate([xp.zeros(1), dask.array.ones(2)])
    assert joined.compute().tolist() == [0, 1, 1]


def test_out_of_a_method():
    x, out = xp.ones((2, 3)), xp.zeros(3)
    assert x.sum(0, out=out) is out
    assert out.tolist() == [2, 2, 2]
    with pytest.raises(ValueError, match="out has shape"):
        x.sum(out=out)


@pytest.mark.parametrize(
    ("error", "call", "message"),
    [
        (ValueError, "x.T.view('u1')", "not adjacent"),
        (ValueError, "x.view(complex)", "no whole"),
        (ValueError, "x[:, :2].view(complex)", "apart"),
        (ValueError, "x.view('u1')[0, 1:9].view(float)", "aligned"),
        (ValueError, "x[0, 0].view('u1')", "0-d"),
        (ValueError, "x.item()", "one element"),
        (ValueError, "x.ravel('K')", "order"),
        (ValueError, "x.swapaxes(0, 2)", "axis 2"),
        (ValueError, "x.astype('i1').round(-3)", "cannot hold"),
        (TypeError, "x.reshape()", "needs a shape"),
    ],
)
def test_bad_calls_say_why(error, call, message):
    with pytest.raises(error, match=message):
        eval(call, {"x": xp.ones((2, 3))})


@pytest.mark.parametrize(
    "call",
    """np.sum(x);np.sum(x, 0, where=x > 0, initial=1);np.mean(n, axis=0, dtype=float);np.max(b)
    np.std(n, ddof=1);np.any(b, 0);np.reshape(x, (6, 4), order="A");np.take(n, [99], mode="clip")
    np.clip(n, 0.5, 1.5);np.round(x, 1);np.argsort(n, kind="heapsort");np.squeeze(x);np.real(z)
    np.transpose(x);np.cumsum(b);np.sum(a=x, axis=1, out=np.zeros((2, 4)));np.moveaxis(x, 0, 1)
    np.concatenate([n, n]);np.where(b, n, 0.5);np.amin(z);np.linalg.norm(m);np.nonzero(b)[0]
    """.strip()
    .replace("\n    ", ";")
    .split(";"),
)
def test_numpys_functions_stay_numpys(call):
    ours = {name: xp.asarray(a, copy=True) for name, a in ARRAYS.items()}
    got, expected = eval(call, {"np": np, **ours}), eval(call, {"np": np, **ARRAYS})
    assert type(got) is type(expected)
    np.testing.assert_array_equal(got, expected, strict=True)
