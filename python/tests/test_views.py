"""Which results share memory with their operands, and what a write then does."""

import inspect
import itertools
import operator
import random

import numpy as np
import pytest

import xparray as xp

VIEWS = [
    "x[1]",
    "x[1, 2, ...]",
    "x[::-1, None, 1:]",
    "x[xp.asarray(1)]",
    "next(iter(x))",
    "xp.unstack(x, axis=1)[2]",
    "xp.unstack(x[0])[2]",
    "xp.split(x, 3, axis=1)[1]",
    "xp.array_split(x, 2)[0]",
    "xp.reshape(x, (9,))",
    "x.T",
    "x.mT",
    "xp.matrix_transpose(x)",
    "xp.permute_dims(x, (1, 0))",
    "xp.moveaxis(x, 0, 1)",
    "xp.squeeze(x[:1], 0)",
    "xp.expand_dims(x, 1)",
    "xp.flip(x)",
    "xp.real(x)",
    "xp.real(xp.real(x))",
    "xp.imag(x.T)",
    "xp.asarray(x)",
    "xp.astype(x, x.dtype, copy=False)",
    "xp.from_dlpack(x)",
]
READ_ONLY = ["xp.broadcast_to(x, (3, 3))", "xp.broadcast_arrays(x, x)[1]", "xp.linalg.diagonal(x)"]
INDEPENDENT = [
    "x[1, 2]",
    "x[1, 2, ...][()]",
    "next(iter(x[0]))",
    "x[[0, 1, 2]]",
    "x[True]",
    "+x",
    "x ** 1",
    "x.to_device('cpu')",
    "xp.reshape(x, (3, 3), copy=True)",
    "xp.reshape(x.T, (9,))",
    "xp.astype(x, x.dtype)",
    "xp.from_dlpack(x, copy=True)",
    "xp.asarray([x])",
    "xp.tile(x, (1,))",
    "xp.tile(x[:1], (3, 1))",
    "xp.repeat(x, 1)",
    "xp.repeat(x[:1], 3, axis=0)",
    "xp.roll(x, 0)",
    "xp.concat([x])",
    "xp.stack([x])",
    "xp.meshgrid(x[0], x[0])[1]",
    "xp.diff(x, n=0)",
    "xp.sum(x, axis=())",
    "xp.triu(x, k=-5)",
    "xp.sort(xp.real(x[0]), descending=True)",
    "xp.linalg.matrix_power(x, 1)",
    "xp.fft.fftshift(x[:1], axes=0)",
]


def grid():
    return xp.reshape(xp.arange(1.0, 10.0) * (1 + 10j), (3, 3))


@pytest.mark.parametrize("code", VIEWS)
def test_writes_go_both_ways_through_a_view(code):
    x = grid()
    view = eval(code, {"xp": xp, "x": x})
    x[...] = 1 + 1j
    assert xp.all(xp.real(view) == 1)
    view *= 2
    assert int(xp.count_nonzero(x != 1 + 1j)) == view.size


@pytest.mark.parametrize("code", READ_ONLY)
@pytest.mark.parametrize("write", ["v[0] = 1", "v[v == v] = 1", "v[:1] += 1", "v @= xp.eye(3)"])
def test_a_read_only_view_sees_writes_and_takes_none(code, write):
    x = grid()
    view = eval(code, {"xp": xp, "x": x})
    x[...] = 5
    with pytest.raises(ValueError, match="read-only"):
        exec(write, {"xp": xp, "v": view})
    assert xp.all(view == 5)


def assert_independent(results, operands):
    for place, result in enumerate(results):
        theirs = np.from_dlpack(result, copy=False)
        assert theirs.flags.writeable
        assert not any(np.shares_memory(theirs, other) for other in [*operands, *results[:place]])
        assert all(
            stride or length < 2
            for length, stride in zip(theirs.shape, theirs.strides, strict=True)
        )


@pytest.mark.parametrize("code", INDEPENDENT)
def test_a_result_is_independent(code):
    x = grid()
    assert_independent([eval(code, {"xp": xp, "x": x})], [x])


SHARING = """array_split asarray broadcast_arrays broadcast_to diagonal expand_dims flip from_dlpack
imag matrix_transpose moveaxis permute_dims real reshape sliding_window_view split squeeze
unstack"""


@pytest.mark.parametrize("module", [xp, xp.fft, xp.linalg], ids=lambda module: module.__name__)
def test_so_is_that_of_any_other_function_of_arrays(module):
    judged = set()
    for name in set(module.__all__) - set(SHARING.split()):
        function = getattr(module, name)
        if isinstance(function, type) or not callable(function):
            continue
        parameters = inspect.signature(function).parameters.values()
        count = sum(parameter.default is parameter.empty for parameter in parameters)
        dtypes, shapes = (bool, int, float, complex), ((), (1,), (3,), (1, 1), (3, 3))
        for dtype, shape in itertools.product(dtypes, shapes):
            x = xp.asarray(
                np.eye(*shape, dtype=dtype) if len(shape) == 2 else np.ones(shape, dtype)
            )
            try:
                result = function(*[x] * count)
            except (TypeError, ValueError, IndexError):
                continue
            items = result if isinstance(result, tuple) else [result]
            if arrays := [item for item in items if isinstance(item, xp.Array)]:
                assert_independent(arrays, [x])
                judged.add(name)
    assert len(judged) > len(module.__all__) / 2


def test_elements_swap_and_rows_change_in_a_loop():
    x = xp.asarray([[1, 2], [3, 4]])
    x[0, 0], x[0, 1] = x[0, 1], x[0, 0]
    x[1][0] = 7
    for row in x:
        row -= 1
    assert memoryview(x).tolist() == [[1, 0], [6, 3]]


def test_an_index_is_read_before_it_is_overwritten():
    order, flags = xp.asarray([1, 2, 0]), xp.asarray([True, False, False])
    order[order] = [7, 8, 9]
    flags[xp.flip(flags)] = True
    assert (memoryview(order).tolist(), bytes(flags)) == ([9, 7, 8], b"\1\0\1")


class Program:
    """Random steps, each done to our arrays and to NumPy's. Whole numbers keep both exact."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.dtype = self.random.choice(["uint8", "int64", "float32", "complex128", "bool"])
        # Sides that are small, longer than a block, and enough for threads and tiles.
        side = self.random.choice([2, 3, 5, 5, 5, 40, 40, 300])
        values = np.random.default_rng(seed).integers(0, 3, (side, side)).astype(self.dtype)
        self.pairs = [(xp.asarray(values, copy=True), values.copy())]
        self.pairs.append((xp.asarray(values.copy()), values.copy()))

    def pick(self):
        return self.random.choice(self.pairs)

    def window(self, length, count):
        """A slice that takes so many elements of an axis."""
        step = self.random.choice([1, 1, 2]) if 2 * count <= length else 1
        reach = (count - 1) * step
        start = self.random.randint(0, length - reach - 1)
        if self.random.random() < 0.7:
            return slice(start, start + reach + 1, step)
        return slice(start + reach, start - 1 if start else None, -step)

    def parts(self, pair, shape):
        key = (*(self.window(*both) for both in zip(pair[1].shape, shape, strict=True)), ...)
        return pair[0][key], pair[1][key]

    def view(self):
        ours, theirs = self.pick()
        shape = [self.random.randint((length + 1) // 2, length) for length in theirs.shape]
        make = self.random.choice(
            [
                lambda m, x: x.T,
                lambda m, x: m.flip(x, axis=0),
                lambda m, x: m.unstack(x)[-1][None],
                lambda m, x: m.expand_dims(x[:, 0], 1),
                lambda m, x: m.broadcast_to(x[:1], x.shape),
                lambda m, x: m.linalg.diagonal(x)[None],
                lambda m, x: m.reshape(x[0], (-1, 1), copy=False),
                lambda m, x: m.asarray(np.asarray(x)),
                lambda m, x: m.asarray(np.asarray(x)[::-1].T),
                lambda m, x: m.from_dlpack(np.asarray(x)),
                lambda m, x: m.asarray(x, copy=True),
                lambda m, x: m.roll(x, 0),
                lambda m, x: m.tile(x, (1, 1)),
            ]
        )
        ours, theirs = self.parts((ours, theirs), shape)
        self.pairs.append((make(xp, ours), make(np, theirs)))

    def write(self):
        target, source = self.pick(), self.pick()
        shape = np.minimum(target[1].shape, source[1].shape)
        shape = [max(1, length - self.random.choice([0, 0, 1, 2])) for length in shape]
        rows = [self.random.randrange(shape[0]) for _ in range(shape[0])]
        update = operator.ixor if self.dtype == "bool" else operator.isub
        step = self.random.choice(
            [
                lambda x, y: operator.setitem(x, ..., y),
                lambda x, y: operator.setitem(x, ..., y[-1]),
                lambda x, y: operator.setitem(x, ..., y[:, :1]),
                lambda x, y: operator.setitem(x, (0, 0), y[-1, -1]),
                lambda x, y: operator.setitem(x, rows, y),
                lambda x, y: operator.setitem(x, y != y[0, 0], y[-1, 0, ...]),
                lambda x, y: operator.setitem(x, ..., np.asarray(y)),
                lambda x, y: operator.setitem(np.asarray(x), ..., np.array(y)),
                lambda x, y: update(x, y),
                lambda x, y: update(x, y[0]),
                lambda x, y: update(x, y[0, 0, ...]),
                lambda x, y: update(x[:1], x[:1]),
            ]
        )
        (x, expected), (y, operand) = self.parts(target, shape), self.parts(source, shape)
        if expected.flags.writeable:
            step(x, y)
            step(expected, operand.copy())
        else:
            with pytest.raises(ValueError, match="read-only"):
                step(x, y)


@pytest.mark.parametrize("seed", range(150))
def test_a_random_program_agrees_with_numpy(seed):
    program = Program(seed)
    for _ in range(30):
        program.random.choice([program.view, program.write, program.write])()
        for ours, theirs in program.pairs:
            assert np.array_equal(np.asarray(ours), theirs)
