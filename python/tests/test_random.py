"""`xparray.random`: NumPy's arguments and shapes, the numbers of Rust, and its state."""

import copy
import inspect
import json
import pickle
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

import xparray as xp
from xparray.random import Generator, default_rng

METHODS = ["random", "uniform", "standard_normal", "normal", "integers", "choice", "permutation"]


def test_a_seed_gives_the_numbers_that_it_gives_in_rust():
    stored = json.loads((Path(__file__).parents[2] / "tests/data/random.json").read_text())
    rng, weights, cards = default_rng(7), xp.arange(1.0, 9.0) / 36, xp.arange(10, 16)
    found = {
        "random": rng.random(6),
        "float32": rng.random(6, xp.float32),
        "uniform": rng.uniform(-2, 3, 6),
        "standard_normal": rng.standard_normal(6),
        "normal": rng.normal(10.0, 0.5, 6),
        "integers": rng.integers(1, 1000, 6),
        "bounds": rng.integers([1000] * 6),
        "distinct": rng.choice(2**40, 6, replace=False),
        "weighted": rng.choice(8, 6, p=weights),
        "weighted_distinct": rng.choice(8, 6, p=weights, replace=False),
        "permutation": rng.permutation(6),
        "shuffle": rng.shuffle(cards) or cards,
    }
    assert found.keys() == stored.keys()
    for name, values in found.items():
        assert values.tolist() == pytest.approx(stored[name], rel=0, abs=1e-14), name


def both(code):
    return [
        lambda m=m: eval(code, {"rng": m.random.default_rng(1), "xp": m, "np": np})
        for m in (np, xp)
    ]


@pytest.mark.parametrize(
    "code",
    [
        "rng.random(())",
        "rng.random((2, 0), np.float32)",
        "rng.standard_normal([2, 3], dtype='float32')",
        "rng.uniform([0, 1], [[2.5], [3]])",
        "rng.uniform(high=np.array([1, 2]), size=(3, 2))",
        "rng.normal(xp.zeros(3, dtype=xp.float32), [1, 2, 3])",
        "rng.normal(size=np.int64(4))",
        "rng.integers(5, size=3)",
        "rng.integers(0, 1e6, 3)",
        "rng.integers(0, 2**64, 3, np.uint64)",
        "rng.integers([1, 5], [[256], [9]], dtype=np.uint8)",
        "rng.integers(0, 1, 4, bool, True)",
        "rng.integers(0, 0, 0)",
        "rng.choice([1.5, 2.5], (2, 3), p=[0.25, 0.75])",
        "rng.choice([4, 5, 6], 2, False, [0.5, 0.25, 0.25])",
        "rng.choice(range(9), 2, shuffle=False)",
        "rng.choice(xp.ones((2, 3, 4), dtype=xp.int8), (5, 6), axis=1)",
        "rng.choice(xp.ones((2, 3)))",
        "rng.choice(np.int64(5), 2)",
        "rng.choice(0, 0)",
        "rng.permutation([[1, 2, 3]], axis=1)",
        "rng.permutation(0)",
    ],
)
def test_shapes_and_dtypes_are_those_of_numpy(code):
    expected, found = (run() for run in both(code))
    assert isinstance(found, xp.Array)
    assert (found.shape, np.asarray(found).dtype) == (expected.shape, expected.dtype)


@pytest.mark.parametrize(
    "code",
    [
        "rng.random()",
        "rng.random(None, np.float32)",
        "rng.uniform(1, 2, size=None)",
        "rng.normal()",
        "rng.integers(9)",
        "rng.choice([1.5, 2.5])",
        "rng.choice(9)",
    ],
)
def test_without_a_size_a_single_value_is_a_number(code):
    expected, found = (run() for run in both(code))
    assert type(found) is type(np.asarray(expected).item())


@pytest.mark.parametrize(
    "code",
    [
        "rng.random(-1)",
        "rng.random(3, np.int8)",
        "rng.random(seed=1)",
        "rng.uniform(1, 0)",
        "rng.normal(0, -1)",
        "rng.normal([0, 1], 1, 3)",
        "rng.integers(0)",
        "rng.integers(0, 257, dtype=np.uint8)",
        "rng.choice(3, 4, replace=False)",
        "rng.choice(0)",
        "rng.choice(2, p=[0.5, 0.6])",
        "rng.choice(3, p=[0.5, 0.5])",
        "rng.choice(2, 2, False, [1, 0])",
        "rng.permutation([1, 2], axis=1)",
        "rng.shuffle(5)",
        "rng.shuffle(xp.asarray(5))",
        "rng.shuffle((1, 2))",
        "rng.shuffle(xp.broadcast_to(xp.ones(1), (3,)))",
        "xp.random.default_rng(-1)",
        "xp.random.default_rng([1, -1])",
        "xp.random.default_rng(1.5)",
        "xp.random.default_rng('seven')",
    ],
)
def test_what_numpy_refuses_is_refused_alike(code):
    expected, found = both(code)
    with pytest.raises((TypeError, ValueError)) as caught:
        expected()
    with pytest.raises(TypeError if isinstance(caught.value, TypeError) else ValueError):
        found()


@pytest.mark.parametrize("name", METHODS)
def test_a_method_has_the_parameters_of_its_function_and_the_order_of_numpy(name):
    own = list(inspect.signature(getattr(default_rng(), name)).parameters.values())
    *shared, seed, call = inspect.signature(getattr(xp.random, name)).parameters.values()
    assert (own, seed.name, call.name) == (shared, "seed", "call")
    theirs = inspect.signature(getattr(np.random.default_rng(), name)).parameters
    positional = [each.name for each in own if each.kind != each.KEYWORD_ONLY]
    assert positional == [each for each in theirs if each != "out"]


def test_shuffle_writes_through_views_and_into_lists():
    order = default_rng(2).permutation(20).tolist()
    for library in (xp, np):
        whole = library.zeros((2, 20), dtype=library.int64) + library.arange(20)
        before = whole + 0
        default_rng(2).shuffle(whole[1:], axis=1)
        assert whole.tolist() == [list(range(20)), order]
        assert before.tolist() == [list(range(20))] * 2
    words = [str(number) for number in range(20)]
    default_rng(2).shuffle(words)
    assert words == [str(number) for number in order]


def test_copies_and_pickles_carry_on_from_the_same_state():
    rng = default_rng()
    rng.random(3)
    stored = pickle.loads(pickle.dumps(rng))
    others = [copy.copy(rng), copy.deepcopy(rng), stored, eval(repr(rng))]
    assert [other.random() for other in others] == [rng.random()] * 4
    assert default_rng(rng) is rng
    assert Generator(7, 2).random() == float(xp.random.random(seed=7, call=2))


def test_seeds_of_every_kind_differ():
    seeds = [None, None, 0, 1, 2**64 - 1, 2**64, 2**200, [0, 1], [1, 0], [0, 1, 0]]
    assert len({default_rng(seed).random() for seed in seeds}) == len(seeds)
    for same in [(5, np.uint8(5)), ([3, 4], (3, 4), np.array([3, 4]))]:
        assert len({default_rng(seed).random() for seed in same}) == 1


def test_threads_that_share_a_generator_get_each_call_once():
    shared, alone = default_rng(3), default_rng(3)
    with ThreadPoolExecutor(4) as pool:
        found = pool.map(lambda _: float(shared.random(70_000)[-1]), range(40))
    assert sorted(found) == sorted(float(alone.random(70_000)[-1]) for _ in range(40))
