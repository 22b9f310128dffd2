"""The namespace's surface, and how arguments and errors cross it."""

import copy
import operator
import pickle

import numpy as np
import pytest

import xparray as xp

DTYPES = [value for value in vars(xp).values() if isinstance(value, xp.DType)]
OPERATORS = "add sub mul truediv floordiv mod pow and or xor lshift rshift matmul"


@pytest.mark.parametrize("name", OPERATORS.split())
def test_operators_have_plain_reflected_and_in_place_forms(name):
    left = np.array([[7, 2], [3, 5]], dtype=float if name == "truediv" else int)
    right = left[::-1] // 2
    plain, in_place = getattr(operator, f"__{name}__"), getattr(operator, f"__i{name}__")
    x, y = xp.asarray(left, copy=True), xp.asarray(right)
    np.testing.assert_array_equal(plain(x, y), plain(left, right), strict=True)
    np.testing.assert_array_equal(getattr(y, f"__r{name}__")(x), plain(left, right), strict=True)
    if name != "matmul":
        np.testing.assert_array_equal(plain(9, y), plain(9, right), strict=True)
    assert in_place(x, y) is x
    np.testing.assert_array_equal(x, plain(left, right), strict=True)


@pytest.mark.parametrize(
    ("error", "code"),
    [
        (TypeError, "xp.bitwise_or(floats, floats)"),
        (TypeError, "ints | xp.astype(ints, xp.uint64)"),
        (TypeError, "ints + 0.5"),
        (TypeError, "ints + 'a'"),
        (TypeError, "ints == np.ones(3)"),
        (TypeError, "np.ones(3) + ints"),
        (TypeError, "ints += np.ones(3)"),
        (TypeError, "ints + [0.5, 1, 2]"),
        (TypeError, "ints[:] = [0.5, 1, 2]"),
        (TypeError, "ints == ['a', 'b', 'c']"),
        (TypeError, "ints @ 2"),
        (ValueError, "ints += np.ma.masked_equal([1, 2, 3], 2)"),
        (TypeError, "xp.real(ints > 0)"),
        (TypeError, "xp.imag(floats)"),
        (TypeError, "xp.add(ints)"),
        (TypeError, "xp.sum(None)"),
        (TypeError, "xp.zeros(2, dtype='float65')"),
        (TypeError, "xp.asarray('12')"),
        (TypeError, "xp.asarray([1, None])"),
        (TypeError, "float(floats)"),
        (TypeError, "[0, 1][floats[0]]"),
        (TypeError, "iter(ints[0])"),
        (TypeError, "hash(ints)"),
        (TypeError, "pow(ints, 2, 5)"),
        (TypeError, "del ints[0]"),
        (TypeError, "small = xp.astype(ints, xp.int8); small += ints"),
        (ValueError, "ints + ints[:2]"),
        (ValueError, "ints @= ints"),
        (ValueError, "bool(ints)"),
        (ValueError, "xp.result_type(1, 2.0)"),
        (ValueError, "xp.result_type(10**40)"),
        (ValueError, "ints[::0]"),
        (ValueError, "xp.sum(ints, axis=1)"),
        (ValueError, "xp.zeros(-1)"),
        (ValueError, "xp.zeros((2, 2**70))"),
        (ValueError, "xp.zeros(1, device='gpu')"),
        (ValueError, "xp.asarray([[1], [2, 3]])"),
        (ValueError, "xp.asarray([[1], 2])"),
        (ValueError, "xp.asarray([1, [2]])"),
        (ValueError, "xp.asarray([1], copy=False)"),
        (ValueError, "loop = []; loop.append(loop); xp.asarray(loop)"),
        (ValueError, "loop = [1]; loop.append(loop); xp.asarray(loop)"),
        (xp.linalg.LinAlgError, "xp.linalg.inv(xp.zeros((2, 2)))"),
        (xp.linalg.LinAlgError, "xp.linalg.cholesky(-xp.eye(2))"),
        (ValueError, "ints.__array_namespace__(api_version='1999.12')"),
        (IndexError, "ints[3]"),
        (IndexError, "ints[10**30]"),
        (IndexError, "ints[0, 0]"),
        (IndexError, "ints[1.0]"),
        (IndexError, "ints['a']"),
        (IndexError, "ints[floats]"),
        (IndexError, "xp.expand_dims(ints, 2)"),
        (OverflowError, "ints + 2**63"),
        (OverflowError, "ints + 2**200"),
        (OverflowError, "floats + 2**2000"),
        (OverflowError, "xp.asarray([1, 256], dtype=xp.uint8)"),
        (OverflowError, "xp.asarray([2**63])"),
        (MemoryError, "xp.ones((2**28, 2**28))"),
    ],
)
def test_bad_calls_raise(error, code):
    with pytest.raises(error):
        exec(code, {"xp": xp, "np": np, "ints": xp.arange(3), "floats": xp.ones(3)})


def test_indices_agree_with_numpy():
    source = np.arange(24).reshape(2, 3, 4)
    keys = [np.int8(1), (..., None, -1), slice(-(10**30), 10**30), [1, 0], True, source > 5, ()]
    for key in [*keys, []]:
        np.testing.assert_array_equal(xp.asarray(source)[key], source[key], strict=True)


@pytest.mark.parametrize("dtype", DTYPES, ids=repr)
def test_arrays_and_dtypes_pickle(dtype):
    grid = xp.astype(xp.reshape(xp.arange(6), (2, 3)), dtype)
    for x in (grid, grid.T[::-1], grid[1, 1], grid[:0]):
        for clone in (pickle.loads(pickle.dumps(x)), copy.deepcopy(x)):
            assert (clone.dtype, clone.shape) == (x.dtype, x.shape)
            assert xp.all(clone == x)
    assert {dtype: 1}[pickle.loads(pickle.dumps(dtype))] == 1


def test_functions_devices_and_results_pickle():
    for item in (xp.add, xp.sum, xp.linalg.svd, xp.Device("cpu"), xp.finfo(xp.float16), xp.real):
        assert pickle.loads(pickle.dumps(item)) == item


def test_a_linear_algebra_error_is_a_value_error_that_pickles():
    error = pickle.loads(pickle.dumps(xp.linalg.LinAlgError("singular")))
    assert isinstance(error, ValueError)
    assert (type(error), error.args) == (xp.linalg.LinAlgError, ("singular",))


def test_a_truncated_pickle_is_refused():
    rebuild, (data, dtype, shape) = xp.arange(3).__reduce__()
    with pytest.raises(ValueError, match="23 bytes"):
        rebuild(data[:-1], dtype, shape)


def test_text():
    assert repr(xp.asarray([True, False])) == "array([ True, False])"
    assert str(xp.asarray([[1, 2], [3, 4]])) == "[[1 2]\n [3 4]]"
    assert f"{xp.asarray(1 / 3):.2f} {xp.bfloat16}" == "0.33 xparray.bfloat16"
