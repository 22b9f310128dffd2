"""What `asarray` and the operators make of other objects."""

import operator
import signal
import sys

import numpy as np
import pandas as pd
import pytest

import xparray as xp

NUMERIC = [*xp.__array_namespace_info__().dtypes(kind="numeric"), "float16"]
ARITHMETIC = "add sub mul truediv floordiv mod pow and_ or_ xor lshift rshift matmul"
COMPARISONS = "eq ne lt le gt ge"


@pytest.mark.parametrize(
    ("source", "dtype"),
    [
        ([], None),
        ([[], []], None),
        ([True, False], None),
        ([True, 2], None),
        ([(1, 2.5), range(2)], None),
        ([1, 2j], None),
        ([0, 2, -0.5], "bool"),
        ([2**64 - 1, 0], "uint64"),
        ([2**63 - 1, 2.0], "int64"),
        ([2**200, 1], "float64"),
        ([np.float32(1.5), np.float32(2)], None),
        ([np.int64(1), 2.5], None),
        ([np.arange(2), [3, 4]], None),
        ([[1, 2], np.ones(2, np.float32)], None),
        ([np.ones((2, 0))] * 3, None),
        ([np.arange(6, dtype=np.int8).reshape(2, 3).T, np.ones((3, 2), np.int32)], None),
        ([np.ones(2), [1.5, -2.5]], "int16"),
        ([1.9, -1.9, True], "int8"),
        (-2.7, "int64"),
        (np.array([1.9, -1.9]), "int64"),
        ([True] * 5000 + [2] * 5000 + [0.5] * 5000 + [1j], None),
        ([[2**53 + 1] * 5000, range(5000)], None),
        ([2**63, *range(5000), 0.5], None),
    ],
)
def test_sequences_convert_as_in_numpy(source, dtype):
    ours = xp.asarray(source, dtype=dtype and getattr(xp, dtype))
    np.testing.assert_array_equal(ours, np.asarray(source, dtype=dtype), strict=True)


def test_large_integers_are_rounded_once():
    assert int(xp.asarray([2**60 + 2**36 + 1], dtype=xp.float32)[0]) == 2**60 + 2**37


@pytest.mark.parametrize(
    ("source", "error"),
    [(float("nan"), ValueError), (300.5, OverflowError), (-1.0, OverflowError), (1j, TypeError)],
)
def test_a_number_that_an_integer_dtype_cannot_hold_is_refused(source, error):
    for value in (source, [1.5, source], [1.5] * 5000 + [source] + [1.5] * 5000):
        with pytest.raises(error):
            xp.asarray(value, dtype=xp.uint8)


def test_a_list_that_shrinks_meanwhile_is_refused():
    class Meddler:
        def __array__(self, dtype=None, copy=None):
            del items[2:]
            return np.array(1)

    items = [0, Meddler(), 2, 3]
    with pytest.raises(ValueError, match="ragged"):
        xp.asarray(items)


@pytest.mark.skipif(sys.platform == "win32", reason="there is no timer signal")
@pytest.mark.parametrize("use", [xp.asarray, xp.ones(1).__add__, xp.ones(1).__getitem__])
def test_a_signal_stops_the_walk_through_a_list(use):
    endless = []
    for _ in range(40):
        endless = [endless, endless]
    previous = signal.signal(signal.SIGALRM, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            signal.setitimer(signal.ITIMER_REAL, 0.05)
            use(endless)
    finally:
        signal.signal(signal.SIGALRM, previous)


class Wrapper:
    """Like a data frame or a dataset in a file."""

    def __init__(self, values):
        self.values = values

    def __array__(self, dtype=None, copy=None):
        return np.asarray(self.values, dtype=dtype, copy=copy)


class Picture:
    def __init__(self):
        self.__array_interface__ = {
            "shape": (1, 2),
            "typestr": "|u1",
            "data": b"\1\2",
            "version": 3,
        }


def test_objects_that_numpy_can_read_convert():
    stored = np.zeros(2)
    xp.asarray(Wrapper(stored), copy=False)[0] = 1
    xp.asarray(Wrapper(stored), copy=True)[1] = 1
    assert stored.tolist() == [1, 0]
    assert memoryview(xp.asarray([Wrapper([1, 2]), [3, 4]])).tolist() == [[1, 2], [3, 4]]
    assert memoryview(xp.asarray(Picture(), dtype=xp.float32)).tolist() == [[1, 2]]
    with pytest.raises(ValueError, match="copy"):
        xp.asarray(Wrapper([1, 2]), copy=False)


@pytest.mark.parametrize("name", NUMERIC)
def test_either_byte_order_converts(name):
    native = np.arange(1, 13).reshape(3, 4).astype(name)
    if native.dtype.kind == "c":
        native *= 1 + 2j
    swapped = native.astype(native.dtype.newbyteorder())
    for key in ((), (slice(None, None, -1), 1), (0, 0, ...)):
        np.testing.assert_array_equal(xp.asarray(swapped[key]), native[key], strict=True)
    if native.itemsize > 1:
        with pytest.raises(ValueError, match="byte order"):
            xp.asarray(swapped, copy=False)


@pytest.mark.parametrize("date", [np.datetime64("2020-01-02"), np.timedelta64(5, "s")])
def test_dates_are_refused(date):
    for source in (date, [date, date], np.array([date]), Wrapper([date])):
        for use in (xp.asarray, xp.ones(8, dtype=xp.uint8).__add__):
            with pytest.raises(TypeError, match="dates"):
                use(source)


@pytest.mark.parametrize("name", f"{ARITHMETIC} {COMPARISONS}".split())
@pytest.mark.parametrize("kind", [list, tuple, np.array])
def test_lists_tuples_and_ndarrays_are_operands_on_either_side(name, kind):
    apply = getattr(operator, name)
    left = np.array([[7, 2], [3, 5]], dtype=float if name == "truediv" else int)
    right = left[::-1] // 2 + 1
    x, y = xp.asarray(left), xp.asarray(right)
    for result in (apply(x, kind(right.tolist())), apply(kind(left.tolist()), y)):
        assert type(result) is xp.Array
        np.testing.assert_array_equal(result, apply(left, right), strict=True)


@pytest.mark.parametrize("name", ARITHMETIC.split())
def test_an_update_writes_to_its_left_side_whichever_library_that_is(name):
    update = getattr(operator, f"i{name.rstrip('_')}")
    left = np.array([[7, 2], [3, 5]], dtype=float if name == "truediv" else int)
    right = left[::-1] // 2 + 1
    ours, theirs = xp.asarray(left, copy=True), left.copy()
    assert update(ours, right) is ours
    assert update(theirs, xp.asarray(right)) is theirs
    update(left, right)
    np.testing.assert_array_equal([ours, theirs], [left, left])


def test_the_numbers_in_a_list_are_weak():
    x = xp.zeros(3, dtype=xp.float32)
    x[:] = [1, 0.1, np.int64(3)]
    assert xp.all(x == (1, 0.1, 3))
    assert (x + [1, 2, 3]).dtype == xp.where([True, False, True], x, [0.5] * 3).dtype == xp.float32  # noqa: RUF005
    assert xp.multiply([1j], x).dtype == xp.complex64
    assert (x + np.ones(3)).dtype == xp.float64
    with pytest.raises(OverflowError):
        xp.zeros(2, dtype=xp.uint8)[:] = [1, 256]


def test_numpy_functions_read_and_write_our_arrays():
    x, out = xp.arange(3), xp.zeros(3)
    assert np.sqrt(x).tolist() == [0, 1, 2**0.5]
    assert np.add.reduce(x) == np.sum(x, where=x > 0) == 3
    np.multiply(x, 0.5, out=out)
    np.add.at(x, [0, 0], 5)
    assert (memoryview(out).tolist(), memoryview(x).tolist()) == ([0, 0.5, 1], [10, 1, 2])


@pytest.mark.parametrize("apply", [operator.sub, operator.lt, operator.pow])
@pytest.mark.parametrize(
    "table", [pd.Series([3.0, 1.0], ["a", "b"]), pd.DataFrame({"a": [3.0, 1.0], "b": [0.5, 2.0]})]
)
def test_pandas_keeps_its_labels(apply, table):
    for plain in (np.array([1.5, 2.0]), np.array(2.0)):
        assert apply(xp.asarray(plain), table).equals(apply(plain, table))
        assert apply(table, xp.asarray(plain)).equals(apply(table, plain))
    x = same = xp.zeros(table.shape)
    x += table
    assert x is same
    np.testing.assert_array_equal(x, xp.asarray(table))


def test_a_masked_value_never_becomes_a_number():
    masked = np.ma.masked_equal([1, 2], 2)
    assert (xp.arange(2) + masked).tolist() == [1, None]
    assert int(xp.asarray(masked[:1])[0]) == 1
    for source in (masked, [masked], list(masked)):
        with pytest.raises(ValueError, match="masked"):
            xp.asarray(source)


def test_an_integer_element_repeats_a_list():
    two = xp.max(xp.arange(3))
    assert ([0] * two, two * (None,)) == ([0, 0], (None, None))


@pytest.mark.parametrize("name", ["bool", *NUMERIC])
def test_an_array_from_a_numpy_scalar_may_be_written(name):
    scalar = np.ones(1, name)[0]
    x = xp.asarray(scalar)
    x[x == x] = xp.zeros((), dtype=getattr(xp, name))
    assert (x.dtype, bool(x), bool(scalar)) == (getattr(xp, name), False, True)


def test_numpy_scalars_are_weak_on_either_side():
    x = xp.ones(2, dtype=xp.float32)
    for result in (x * np.int64(2), np.float64(2) * x, np.float32(2) * x):
        assert (type(result), result.dtype, float(result[0])) == (xp.Array, xp.float32, 2)


def test_unknown_operands_get_their_turn():
    class Unit:
        def __rmul__(self, other):
            return "metres"

    assert xp.ones(2) * Unit() == "metres"
    assert (xp.ones(2) == Unit()) is False
