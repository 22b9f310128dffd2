"""Python threads and forked children."""

import multiprocessing
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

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
        assert any(xp.sin(x).size and other_ran.is_set() for _ in range(1000))
    finally:
        sys.setswitchinterval(interval)
        other.join()


def test_threads_lose_no_update_and_see_none_half_done():
    x = xp.zeros(LARGE, dtype=xp.int32)

    def work(_):
        x.__iadd__(1)
        return int(xp.count_nonzero(xp.diff(x)))

    with ThreadPoolExecutor(4) as pool:
        assert not any(pool.map(work, range(24)))
    assert xp.all(x == 24)


def use_the_thread_pool():
    matrix = xp.eye(128)
    assert float(xp.sum(xp.ones(LARGE) + 1)) == 2 * LARGE
    assert float(xp.linalg.det(matrix @ matrix)) == 1


@pytest.mark.skipif(sys.platform == "win32", reason="there is no fork")
@pytest.mark.filterwarnings("ignore:.*multi-threaded:DeprecationWarning")
def test_a_forked_child_computes():
    use_the_thread_pool()
    child = multiprocessing.get_context("fork").Process(target=use_the_thread_pool, daemon=True)
    child.start()
    child.join(120)
    child.kill()
    assert child.exitcode == 0
