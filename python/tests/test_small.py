"""Single elements and small arrays, which take ways of their own."""

import copy
import itertools
import operator

import numpy as np
import pytest

import xparray as xp

DTYPES = list(xp.__array_namespace_info__().dtypes())
OPERATORS = "add sub mul truediv floordiv mod pow and_ or_ xor lshift rshift lt le eq ne gt ge"
NUMBERS = [True, 3, -3, 300, 2**70, 0.5, 1j]


def outcome(function, *operands):
    try:
        result = function(*operands)
    except (TypeError, ValueError, OverflowError) as error:
        return type(error)
    return result.dtype, np.asarray(xp.reshape(result, (-1,))[:1]).tobytes()


@pytest.mark.parametrize("name", OPERATORS.split())
def test_an_operator_on_elements_is_that_on_strided_arrays(name):
    function = getattr(operator, name)

    def forms(dtype, value):
        """A strided array takes the general way, and comes first."""
        x = xp.astype(xp.full((6,), value), getattr(xp, dtype))
        return [x[::2], x[0], x[0, ...], x[:3]]

    for first, second in itertools.product(DTYPES, DTYPES):
        left, right = forms(first, 7), forms(second, 2)
        expected = outcome(function, left[0], right[0])
        for a, b in itertools.product(left, right):
            assert outcome(function, a, b) == expected, (first, second)
    for dtype, number in itertools.product(DTYPES, NUMBERS):
        general, *others = forms(dtype, 2)
        for x in others:
            assert outcome(function, x, number) == outcome(function, general, number)
            assert outcome(function, number, x) == outcome(function, number, general)


@pytest.mark.parametrize("dtype", DTYPES)
def test_elements_are_read_and_written_as_in_numpy(dtype):
    theirs = np.arange(60).reshape(3, 4, 5).astype(dtype)
    ours = xp.asarray(theirs, copy=True)
    x, expected = ours[::-1, 1:, ::2], theirs[::-1, 1:, ::2]
    for key in itertools.product(range(-4, 4), repeat=3):
        if all(-3 <= position < 3 for position in key):
            assert complex(x[key]) == expected[key]
            x[key], expected[key] = x[0, 1, 2], expected[0, 1, 2]
            x[0, 1, 2] = expected[0, 1, 2] = theirs[key[0], 0, 1].item()
        else:
            with pytest.raises(IndexError):
                x[key]
            with pytest.raises(IndexError):
                x[key] = x[0, 0, 0]
    assert np.array_equal(np.asarray(ours), theirs)


def test_an_element_is_an_array_like_any_other():
    x = xp.asarray([1.0, 2.0])
    element = x[0]
    view, doubled = element[...], element * 2
    element += 5
    assert [float(y) for y in (element, view, element * 2, doubled, x[0])] == [6, 6, 12, 2, 1]
    np.asarray(doubled)[...] = 9
    assert float(doubled + 1) == 10


def test_an_element_is_refused_where_it_does_not_fit():
    x = xp.zeros(2, dtype=xp.int8)
    for value, error in [(300, OverflowError), (0.5, TypeError), (xp.asarray(1), TypeError)]:
        with pytest.raises(error):
            x[0] = value
    with pytest.raises(ValueError, match="read-only"):
        xp.broadcast_to(x, (2,))[0] = 1
    with pytest.raises(IndexError):
        x[2**64]
    assert not xp.any(x)


def test_any_byte_of_a_shared_bool_is_true():
    x = xp.asarray(np.array([2, 0], np.uint8).view(bool))
    assert (int(x[0]), bool(~x[0]), bool(x[0, ...] ^ True)) == (1, False, False)


def test_slices_are_pythons():
    items = list(range(5))
    x, bounds = xp.asarray(items), [None, -(2**70), -6, -5, -1, 0, 2, 5, 2**70, np.int8(3)]
    for key in itertools.starmap(slice, itertools.product(bounds, bounds, bounds)):
        if key.step == 0:
            with pytest.raises(ValueError, match="zero"):
                x[key]
        else:
            assert memoryview(x[key]).tolist() == items[key]
    with pytest.raises(TypeError):
        x[1.0:]


@pytest.mark.parametrize(
    "items",
    [
        [1.5, 2.5],
        (1, 2),
        [1, 2.5],
        [2.5, 1],
        [1, True],
        [True, False],
        [1.5, 1j],
        [np.float32(1), np.float32(2)],
        [np.int8(1), np.int16(2)],
        [np.bool_(1)],
    ],
)
def test_a_short_list_has_numpys_dtype_and_values(items):
    np.testing.assert_array_equal(np.asarray(xp.asarray(items)), np.asarray(items), strict=True)


def test_elements_stack_by_the_rules_for_arrays():
    x, narrow = xp.asarray([1, 2]), xp.asarray(3, dtype=xp.int8)
    assert memoryview(xp.stack([x[1], x[0] + 4, x[0, ...]])).tolist() == [2, 5, 1]
    assert xp.stack((narrow, narrow)).dtype == xp.int8
    assert xp.stack([narrow, x[0]]).dtype == xp.int64
    assert xp.stack([x[0], 2]).tolist() == xp.stack([1, 2]).tolist() == [1, 2]
    for items in [[x[0], 2.0], [x[0], xp.asarray(2.0)]]:
        with pytest.raises(TypeError):
            xp.stack(items)


@pytest.mark.parametrize("duplicate", [copy.copy, copy.deepcopy])
def test_a_copy_is_writable_and_independent(duplicate):
    x = xp.asarray([1, 2])
    other = duplicate(xp.broadcast_to(x, (2, 2)))
    other[0, 0] = 7
    assert (memoryview(other).tolist(), int(x[0])) == ([[7, 2], [1, 2]], 1)
