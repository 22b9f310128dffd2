"""Deferred calls: only the clock may tell them from calls that run at once."""

import contextlib
import copy
import os
import pickle
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from random_programs import Program, values

import xparray as xp
from xparray._xparray import _defer_from, _is_pending

LARGE = 100_000
NEVER = 2**63


@contextlib.contextmanager
def deferring_from(elements):
    before = _defer_from(elements)
    try:
        yield
    finally:
        _defer_from(before)


@pytest.fixture(autouse=True)
def whatever_the_environment_says():
    with deferring_from(1 << 14):
        yield


def ramp(size=LARGE):
    return xp.arange(float(size))


def bits(x):
    return x.dtype, x.shape, x.tobytes()


@pytest.mark.parametrize("seed", range(300))
def test_a_random_program_has_the_same_bits_fused_or_not_and_agrees_with_numpy(seed):
    with deferring_from(NEVER):
        unfused = Program(xp, seed).run()
    with deferring_from([1, 1, 50, 1 << 14][seed % 4]):
        fused = Program(xp, seed).run()
    for ours, theirs in zip(fused.seen + fused.sums, unfused.seen + unfused.sums, strict=True):
        # IEEE 754 leaves open which of two NaNs an operation passes on.
        assert bits(np.where(ours != ours, abs(ours), ours)) == bits(
            np.where(theirs != theirs, abs(theirs), theirs)
        )
    for ours, theirs in zip(fused.seen, Program(np, seed).run().seen, strict=True):
        np.testing.assert_array_equal(ours, theirs, strict=True)


DTYPES = xp.__array_namespace_info__().dtypes().values()
ELEMENTWISE = """abs acos add atan2 bitwise_and bitwise_invert ceil conj copysign cos divide equal
exp floor_divide hypot isnan less log log1p logaddexp logical_or maximum multiply negative
nextafter pow reciprocal remainder round sign signbit sin sqrt square subtract tan tanh"""


@pytest.mark.parametrize("name", ELEMENTWISE.split())
def test_a_function_gives_the_same_bits_and_errors_fused_or_not(name):
    function = getattr(xp, name)
    count = function.__text_signature__.count("x")

    def outcome(dtype, other):
        x = xp.astype(xp.linspace(-40, 40, 777), dtype)
        try:
            operands = [xp.where(x == x, x, x), xp.flip(x) if other is None else other]
            result = function(*operands[:count])
        except (TypeError, ValueError, OverflowError) as error:
            return repr(error)
        result = xp.where(result == result, result, result)
        is_numpys = result.dtype != xp.bfloat16
        return bits(values(result if is_numpys else xp.astype(result, xp.float32)))

    for dtype in [*DTYPES, xp.float16, xp.bfloat16]:
        for other in [None, 2, -300, 0.5, 1j, True]:
            with deferring_from(NEVER):
                expected = outcome(dtype, other)
            with deferring_from(1):
                assert outcome(dtype, other) == expected, (dtype, other)


@pytest.mark.parametrize("code", ["y ** 2", "y * y", "-y", "abs(y)", "2 - y", "x * y", "y / x"])
@pytest.mark.parametrize("dtype", [xp.float32, xp.float64])
def test_one_nan_passes_through_with_the_same_sign(code, dtype):
    def signs():
        x, y = xp.ones(777, dtype=dtype), xp.full(777, -xp.nan, dtype=dtype)
        return bits(values(eval(code, {"x": x, "y": y * 3})))

    expected = signs()
    with deferring_from(1):
        assert signs() == expected


@pytest.mark.parametrize("function", [xp.maximum, xp.minimum])
def test_ties_and_nans_are_chosen_alike(function):
    special = xp.asarray([0.0, -0.0, 1.0, -xp.inf, xp.nan, -xp.nan])
    a, b = xp.tile(special, (60,)), xp.repeat(special, 60)
    expected = bits(values(function(a, b)))
    with deferring_from(1):
        assert bits(values(function(a * 1, b))) == bits(values(function(a, b * 1))) == expected


def test_an_unsigned_exponent_needs_no_check():
    exponent = xp.astype(xp.full(LARGE, 3), xp.uint8)
    power = xp.full(LARGE, -2, dtype=xp.int16) ** xp.stack([exponent, exponent + 1])
    assert _is_pending(power)
    assert values(power[:, -1]).tolist() == [-8, 16]


def test_a_sum_keeps_the_order_that_its_stored_terms_would_have():
    rng = np.random.default_rng(0)
    column, row, square = (
        xp.asarray(rng.normal(size=shape) * 1e9 ** rng.random(shape), copy=True)
        for shape in [(300, 1), (300,), (300, 300)]
    )
    for terms in [lambda: column + row + square.T, lambda: square.T * 2 + row]:
        for axis in [None, 0, 1]:
            stored = terms()
            xp.evaluate(stored)
            assert bits(values(xp.sum(terms(), axis=axis))) == bits(
                values(xp.sum(stored, axis=axis))
            )


def test_large_results_wait_and_small_ones_do_not():
    x = ramp()
    waiting = [x + 1, xp.sin(x), xp.where(x > 1, x, 0), xp.clip(x, 1), xp.astype(x, xp.int8)]
    waiting.append(xp.stack([x * 2, x]))
    described = [(y.shape, y.dtype, y.ndim, y.size, y.device, len(y)) for y in waiting]
    assert described[-1] == ((2, LARGE), xp.float64, 2, 2 * LARGE, x.device, 2)
    assert all(map(_is_pending, waiting))
    assert not _is_pending(x[:100] + 1)


def test_evaluate_looks_inside_tuples_and_lists():
    x = ramp()
    arrays = [x + i for i in range(100)]
    nested = [arrays[1:], None]
    nested.append(nested)
    assert xp.evaluate() is None
    xp.evaluate("text", {0: arrays[0]}, (1.5, nested), np.ones(2))
    assert [*map(_is_pending, arrays)] == [True] + [False] * 99
    xp.evaluate(arrays[0])
    assert not _is_pending(arrays[0])
    assert [float(y[1]) for y in arrays] == list(range(1, 101))


@pytest.mark.parametrize("use", [xp.evaluate, xp.sum, lambda y: xp.sum(y + 1), copy.copy])
def test_what_the_user_holds_is_stored_on_the_way(use):
    held = xp.exp(ramp() / LARGE)
    use(held * 2)
    assert not _is_pending(held)
    assert float(held[0]) == 1


def test_a_held_operand_of_a_reduction_is_stored():
    held = ramp() * 2
    assert float(xp.max(held)) == 2 * (LARGE - 1)
    assert not _is_pending(held)


@pytest.mark.parametrize(
    ("code", "error"),
    [
        ("y + y[1:]", ValueError),
        ("y + xp.astype(y, xp.int32)", TypeError),
        ("xp.astype(y * 1j, xp.float64)", TypeError),
        ("xp.astype(y, xp.int8) + 300", OverflowError),
        ("2 ** xp.astype(y - 5, xp.int64)", ValueError),
        ("xp.astype(y, xp.int64) ** -1", ValueError),
        ("xp.stack([y * 2, y[1:] * 2])", ValueError),
        ("xp.stack([y * 2], axis=2)", ValueError),
        ("xp.broadcast_to(y, (10**9, y.size)) * 2", MemoryError),
    ],
)
def test_an_error_is_raised_at_its_line(code, error):
    with pytest.raises(error):
        eval(code, {"xp": xp, "y": ramp() + 1})


WRITES = [
    "x[5] = 0",
    "x[:] = 0",
    "x[::-1][-6] = 0",
    "x *= 0",
    "x -= x * 1",
    "x[:] = x * 0",
    "x[1:] = x[:-1] * 0",
    "x[x > 1] = 0",
    "x[[5]] = 0",
    "view = x[:6]; view @= xp.zeros((6, 6))",
    "np.asarray(x)[5] = 0",
    "np.from_dlpack(x[5:])[0] = 0",
    "memoryview(x)[5] = 0",
    "np.multiply(x, 0, out=x)",
]


@pytest.mark.parametrize("write", WRITES)
@pytest.mark.parametrize("make", [ramp, lambda: ramp() * 1])
def test_a_write_comes_after_what_was_read_before_it(make, write):
    x = make()
    direct, indirect, stacked = x + 1, (x[::-1] * 2)[::-1] + x, xp.stack([x * 3, x])
    exec(write, {"xp": xp, "np": np, "x": x})
    assert float(x[5]) == 0
    assert [float(y) for y in (direct[5], indirect[5], *stacked[:, 5])] == [6, 15, 15, 5]


@pytest.mark.parametrize("write", ["x[:] = y", "x += y", "x[::-1] = y", "x[:] = y + 0"])
def test_the_source_of_a_write_keeps_its_values(write):
    x = ramp()
    y = x * 2
    later = y + 1
    exec(write, {"x": x, "y": y})
    x[:] = -1
    assert (float(y[3]), float(later[3])) == (6, 7)
    y[3] = 0
    assert (float(x[3]), float(later[3])) == (-1, 7)


@pytest.mark.parametrize(
    "share", [lambda a: xp.asarray(a), lambda a: xp.from_dlpack(a)[::-1][::-1]]
)
def test_memory_that_another_library_can_write_is_read_at_once(share):
    theirs, ours = np.ones(LARGE), xp.ones(LARGE)
    exported = np.asarray(ours)
    results = [
        share(theirs) + 1,
        ramp() * 0 + theirs + 1,
        ours + 1,
        xp.stack([ramp() * 0, ours])[1] + 1,
    ]
    theirs[:] = exported[:] = 9
    assert [float(xp.max(y)) for y in results] == [2] * 4


def test_a_pending_array_pickles_prints_and_indexes():
    x = ramp()
    assert float(pickle.loads(pickle.dumps(x + 1))[7]) == 8
    assert repr(x + 1) == repr(xp.arange(1.0, LARGE + 1))
    assert float(xp.sum(x[x < 3])) == 3
    assert float(x[xp.astype(x * 0 + 2, xp.int64)][-1]) == 2
    assert float(xp.asarray([x + 1, x + 2])[1, 0]) == 2


def test_a_dead_array_gives_its_buffer_to_the_result_and_a_live_one_does_not():
    def address(x):
        return np.asarray(x).ctypes.data

    # The cache hands out the newest buffer, so the next array of this size lies here.
    xp.empty_cache()
    x = ramp()
    where = address(ramp())
    result = xp.sqrt(ramp() * 4) + 1
    assert address(result) == where
    view, first = x[:], x * 2
    second = x + 1
    del x
    assert (float(first[3]), float(view[3]), float(second[3])) == (6, 3, 4)
    del view
    x = ramp()
    first, second = x * 2, x + 1
    del x
    assert (float(first[3]), float(second[3])) == (6, 4)


def run(code, **environment):
    prelude = """
import re, xparray as xp
def peak():
    # The pages of the module's own code are resident too, and are no allocation.
    sizes = dict(re.findall(r"(\\w+):\\s+(\\d+) kB", open("/proc/self/status").read()))
    return int(sizes["VmHWM"]) - int(sizes["RssFile"]) >> 10
"""
    environment = {**os.environ, "XPARRAY_FUSE": "", **environment}
    command = [sys.executable, "-c", prelude + code]
    return subprocess.run(command, capture_output=True, text=True, env=environment, check=False)


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
@pytest.mark.parametrize(
    ("code", "mebibytes"),
    [
        # Each array of a million is 8 MiB.
        ("x = xp.ones(10**6)\nfor i in range(100): x = x + xp.full(10**6, 1.0)", 48),
        ("kept = [xp.full(10**6, 1.0) > i for i in range(40)]", 72),
        ("kept = [xp.full(10**6, 1.0) * 2 > i for i in range(40)]", 72),
        ("x = sum(xp.full(10**6, 1.0) * 0.5 for i in range(100))\nxp.evaluate(x)", 48),
        (
            "a = [xp.ones(10**6) for _ in range(8)]\nfor _ in range(100): a = [x * 2 for x in a]",
            136,
        ),
        ("kept = [xp.full((50, 20_000), 1.0)[0] * i for i in range(100)]", 48),
        ("x = xp.ones(4000)\ny = xp.sum((x[:, None] - x) ** 2, axis=-1)", 8),
        ("x = xp.ones(4000)\ny = ((x[:, None] - x) ** 2).sum(-1), (x[:, None] > x).mean()", 8),
        ("x = xp.ones(10**7)\nxp.sqrt(x, out=x)\nxp.clip(x, 0, 1, out=x)\nxp.evaluate(x)", 88),
        ("x = xp.ones(10**7)\nx[:] = xp.sqrt(x * x + 1)\nx[::2] += x[1::2] * 2", 88),
        ("xp._xparray._defer_from(1); x = xp.ones(2)\nfor i in range(10**6): x = x * 1.0", 8),
    ],
)
def test_memory_stays_bounded(code, mebibytes):
    done = run(f"before = peak()\n{code}\nprint(peak() - before)")
    assert done.returncode == 0, done.stderr
    assert int(done.stdout) <= mebibytes


def test_long_and_wide_graphs_give_their_values():
    with deferring_from(1):
        x = chain = doubled = xp.asarray([1, 2])
        for _ in range(20_000):
            chain = chain + x
        for _ in range(60):
            doubled = doubled + doubled
        many = [x * i for i in range(3000)]
        assert sum(map(_is_pending, many)) <= 512
        x[0] = 0
    assert values(xp.stack([chain, doubled])).tolist() == [[20_001, 40_002], [2**60, 2**61]]
    assert [int(y[0]) for y in many] == list(range(3000))


@pytest.mark.parametrize(("setting", "output"), [("0", "False"), ("1", "True"), ("", "True")])
def test_the_environment_turns_deferral_off(setting, output):
    done = run("print(xp._xparray._is_pending(xp.ones(10**6) + 1))", XPARRAY_FUSE=setting)
    assert done.stdout.strip() == output


def test_another_setting_is_refused():
    assert "XPARRAY_FUSE is 0 or 1" in run("", XPARRAY_FUSE="off").stderr


def test_threads_share_pending_arrays():
    for _ in range(30):
        shared = xp.sqrt(xp.full(1 << 20, 16.0)) + 1
        uses = [xp.min, lambda y: xp.min(y * 1), lambda y: np.asarray(y).min(), lambda y: y[-1]]
        start = threading.Barrier(len(uses))

        def work(use, shared=shared, start=start):
            start.wait()
            return float(use(shared))

        with ThreadPoolExecutor(len(uses)) as pool:
            assert list(pool.map(work, uses)) == [5] * len(uses)


def test_a_result_sees_another_threads_writes_whole_and_in_order():
    x, done = xp.zeros(1 << 18), threading.Event()

    def write():
        try:
            for step in range(300):
                x[:] = x + 1 if step % 2 else x * 1 + 1
        finally:
            done.set()

    def read():
        seen = []
        while not done.is_set():
            y = x * 2
            after = float(x[0])
            least, most = float(xp.min(y + 0)), float(xp.max(y))
            assert least == most <= 2 * after
            seen.append(most)
        assert seen == sorted(seen)

    with ThreadPoolExecutor(3) as pool:
        for future in [pool.submit(work) for work in (read, read, write)]:
            future.result()
    assert float(xp.min(x)) == 300
