"""Running out of memory or threads, each time in an interpreter of its own."""

import os
import subprocess
import sys

import pytest

import xparray as xp

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")

PRELUDE = """
import pickle, re, resource, xparray as xp

def mebibytes(key):
    return int(re.search(key + r":\\s+(\\d+)", open("/proc/self/status").read())[1]) >> 10

def spare(more):
    resource.setrlimit(resource.RLIMIT_AS, ((mebibytes("VmSize") + more) << 20, -1))
"""

# Tries the call with more and more memory, and prints how often it was refused.
SWEEP = """
for refusals in range(12):
    spare(2 << refusals)
    try:
        {}
        break
    except MemoryError:
        pass
else:
    raise SystemExit("it never succeeded")
print(refusals)
"""

PER_COLUMN = "x = xp.stream.RunningStats(per_column=True); x.push(xp.ones((1, 200_000)))"


def run(code, threads=1):
    environment = {**os.environ, "RAYON_NUM_THREADS": str(threads)}
    command = [sys.executable, "-c", PRELUDE + code]
    done = subprocess.run(command, capture_output=True, text=True, env=environment, check=False)
    assert done.returncode == 0, done.stderr
    return done.stdout.split()


@pytest.mark.parametrize(
    ("setup", "call"),
    [
        ("x = [xp.ones(1)] * 100_000", "xp.concat(x)"),
        ("x = [xp.ones((1,) * 9)] * 50_000", "xp.stack(x)"),
        ("x = [xp.ones((1,) * 9)] * 50_000", "xp.broadcast_arrays(*x)"),
        ("x = xp.ones((50_000, 1, 1, 1, 1, 1))", "xp.unstack(x)"),
        ("x = xp.ones(100_000)", "list(x)"),
        ("x = [xp.ones(100)] * 10_000", "xp.asarray(x)"),
        ("x = [1.0] * 1_000_000 + [2**60 + 1]", "xp.asarray(x, dtype=xp.float32)"),
        ("x = [1.0] * 200_000", "xp.result_type(xp.float32, *x)"),
        ("x = xp.eye(128) + 1", "xp.linalg.inv(x)"),
        ("x = xp.ones((768, 32))", "x @ x.T"),
        (PER_COLUMN, "pickle.loads(pickle.dumps(x)).finish()"),
    ],
)
def test_a_call_raises_until_there_is_memory_for_it(setup, call):
    [refusals] = run(setup + SWEEP.format(call))
    assert int(refusals) > 0


@pytest.mark.parametrize("join", [xp.concat, xp.stack])
def test_joining_the_rows_of_a_vast_array_is_refused(join):
    with pytest.raises(MemoryError):
        join(xp.broadcast_to(xp.ones(1), (2**50, 1)))


@pytest.mark.parametrize(
    ("setup", "call"),
    [
        ("x = [1.0] * 4_000_000", "xp.asarray(x, dtype=xp.float32)"),
        ("x = [[1] * 2000] * 999 + [[0.5] * 2000]", "xp.asarray(x)"),
        ("x = [xp.ones(20)] * 100_000", "xp.asarray(x)"),
        ("x = xp.ones((8, 10**6))", "u = x[0]; x[1] = u * 2; x[2] = x[1]; x[3] += u; x *= x"),
    ],
)
def test_a_call_needs_little_more_memory_than_its_result_of_16_mb(setup, call):
    assert run(f"{setup}; spare(22); {call}; print('done')") == ["done"]


def test_one_thread_does_the_work_if_the_others_cannot_start():
    code = """
x = xp.asarray(memoryview(bytearray(b"\\1") * 4_000_000))
spare(40)
print(int(xp.sum(x)), int(xp.max(x)), float(xp.linalg.det(xp.eye(128))))
"""
    assert run(code, threads=64) == ["4000000", "1", "1.0"]


def test_the_cache_can_be_emptied_and_turned_off():
    code = """
in_use = xp.ones(500_000)
start = mebibytes("VmRSS")
for release in (xp.empty_cache, lambda: xp.set_cache_limit(0), lambda: None):
    xp.ones(5_000_000)
    print(mebibytes("VmRSS") - start > 30)
    release()
    print(mebibytes("VmRSS") - start > 30)
"""
    assert run(code) == ["True", "False", "True", "False", "False", "False"]
    with pytest.raises(ValueError, match="-1 is negative"):
        xp.set_cache_limit(-1)
