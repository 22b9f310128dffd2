"""Python threads and forked children."""

import multiprocessing
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import xparray as xp

LARGE = 1 << 18


def test_large_operations_release_the_gil():
    x, started, other_ran = xp.ones(LARGE), threading.Event(), threading.Event()
    other = threading.Thread(target=lambda: started.wait() and other_ran.set())
    interval = sys.getswitchinterval()
    # Now the other thread runs only if this one gives way.
    sys.setswitchinterval(1000)
    try:
        other.start()
        started.set()
        assert any(xp.evaluate(xp.sin(x)) or other_ran.is_set() for _ in range(1000))
    finally:
        sys.setswitchinterval(interval)
        other.join()


ALIASES = {
    "the array": lambda x: x,
    "a view": lambda x: xp.flip(x),
    "an import": lambda x: xp.asarray(np.asarray(x)),
}


@pytest.mark.parametrize("alias", ALIASES.values(), ids=ALIASES)
def test_threads_lose_no_update_and_see_none_half_done(alias):
    x = xp.zeros(LARGE, dtype=xp.int32)
    ends = xp.asarray([0, LARGE - 1])

    def work(_):
        own = alias(x)
        own[...] += 1
        few, each = own[ends], xp.concat([ends, ends, ends, ends, own])[8:]
        return int(few[0] != few[1]) + int(xp.count_nonzero(xp.diff(each)))

    with ThreadPoolExecutor(4) as pool:
        assert not any(pool.map(work, range(24)))
    assert xp.all(x == 24)


def test_a_small_call_waits_for_a_write():
    x = xp.zeros(LARGE, dtype=xp.int32)
    sample = x[:: LARGE // 8]
    with ThreadPoolExecutor(1) as pool:
        writes = [pool.submit(x.__iadd__, 1) for _ in range(20)]
        while not writes[-1].done():
            assert not xp.any(xp.diff(sample))
    assert xp.all(sample == 20)


def test_threads_that_copy_to_each_other_do_not_deadlock():
    a, b = xp.zeros(LARGE), xp.ones(LARGE)
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda pair: pair[0].__setitem__(..., pair[1]), [(a, b), (b, a)] * 20))
    assert xp.all(a == b[0]) and xp.all(b == a[0])


def use_the_thread_pool():
    matrix = xp.eye(128)
    assert float(xp.sum(xp.ones(LARGE) + 1)) == 2 * LARGE
    assert float(xp.linalg.det(matrix @ matrix)) == 1


def exit_code_in_a_fork(work):
    child = multiprocessing.get_context("fork").Process(target=work, daemon=True)
    child.start()
    child.join(120)
    child.kill()
    return child.exitcode


@pytest.mark.skipif(sys.platform == "win32", reason="there is no fork")
@pytest.mark.filterwarnings("ignore:.*multi-threaded:DeprecationWarning")
class TestAForkedChild:
    def test_computes(self):
        use_the_thread_pool()
        assert exit_code_in_a_fork(use_the_thread_pool) == 0

    def test_finds_no_call_of_another_thread_half_done(self):
        x, stats, stop = xp.zeros(LARGE), xp.stream.RunningStats(), threading.Event()
        stats.push(x)

        def repeat(call):
            while not stop.is_set():
                call()

        def look():
            assert not xp.any(xp.diff(x))
            assert int(stats.finish().count) % LARGE == 0
            x[0] = -1

        with ThreadPoolExecutor(3) as pool:
            for call in (lambda: x.__iadd__(1), lambda: stats.push(x), lambda: xp.sum(x)):
                pool.submit(repeat, call)
            try:
                assert all(exit_code_in_a_fork(look) == 0 for _ in range(10))
            finally:
                stop.set()
