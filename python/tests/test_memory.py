"""Value semantics, and memory shared with other libraries."""

import array
import ctypes
import gc
import hashlib
import subprocess
import sys
import weakref

import numpy as np
import pytest

import xparray as xp

NAMES = [*xp.__array_namespace_info__().dtypes(), "float16"]
VIEWS = [(), (slice(None, None, -1), slice(None, None, 2)), (1, 2, ...), (slice(0),)]


def address(x):
    return np.asarray(x).ctypes.data


class Legacy:
    """A producer from before DLPack 1.0."""

    def __init__(self, x):
        self.x = x

    def __dlpack__(self, stream=None):
        return self.x.__dlpack__()

    def __dlpack_device__(self):
        return self.x.__dlpack_device__()


ROUTES = {
    "buffer": (xp.asarray, np.asarray),
    "dlpack": (xp.from_dlpack, np.from_dlpack),
    "legacy": (lambda x: xp.from_dlpack(Legacy(x)), lambda x: np.from_dlpack(Legacy(x))),
}
each_route = pytest.mark.parametrize(("inward", "outward"), ROUTES.values(), ids=ROUTES)


@each_route
@pytest.mark.parametrize("name", NAMES)
def test_round_trips_share_memory(inward, outward, name):
    for view in VIEWS:
        source = np.arange(12).reshape(3, 4).astype(name)[view]
        ours = inward(source)
        assert ours.dtype == getattr(xp, name)
        back = outward(ours)
        np.testing.assert_array_equal(back, source, strict=True)
        assert source.size == 0 or address(back) == address(source)
        assert not back.flags.writeable


@each_route
def test_an_owner_lives_as_long_as_its_last_user(inward, outward):
    source = np.arange(100)
    alive = weakref.ref(source)
    back = outward(inward(source)[1:])
    del source
    gc.collect()
    assert alive() is not None
    del back
    gc.collect()
    assert alive() is None


@pytest.mark.parametrize("version", [None, (1, 0)])
def test_an_unused_capsule_frees_its_tensor(version):
    source = np.arange(100)
    alive = weakref.ref(source)
    capsule = xp.asarray(source).__dlpack__(max_version=version)
    del source
    assert alive() is not None
    del capsule
    assert alive() is None


@each_route
def test_our_writes_reach_neither_imports_nor_exports(inward, outward):
    source = np.arange(3)
    ours = inward(source)
    ours += 1
    exported = outward(ours)
    ours[0] = 9
    assert [list(np.asarray(x)) for x in (source, exported, ours)] == [
        [0, 1, 2],
        [1, 2, 3],
        [9, 2, 3],
    ]


@pytest.mark.parametrize("write", ["x += 1", "x[...] = 1", "x @= xp.ones((2, 2))"])
def test_an_owners_finaliser_may_read_the_array_whose_write_frees_it(write):
    code = f"""
import weakref, numpy as np, xparray as xp
source, seen = np.eye(2), []
x = xp.asarray(source)
weakref.finalize(source, lambda: seen.append(float(x[0, 1])))
del source
{write}
assert seen == [1.0], seen
"""
    subprocess.run([sys.executable, "-c", code], check=True, timeout=60)


def test_sliding_windows_of_bools_are_checked_once():
    flags = np.zeros(2_000_000, np.uint8)
    windows = np.lib.stride_tricks.sliding_window_view(flags.view(bool), 1_000_000)
    assert xp.asarray(windows, copy=False).shape == (1_000_001, 1_000_000)
    flags[-1] = 2
    with pytest.raises(ValueError, match="other than 0 and 1"):
        xp.asarray(windows, copy=False)


def test_a_copied_export_is_private_and_writeable():
    x = xp.arange(3)
    theirs = np.from_dlpack(x, copy=True)
    theirs[0] = 9
    assert int(x[0]) == 0


@pytest.mark.parametrize("inward", [xp.asarray, xp.from_dlpack])
def test_a_copied_import_is_ours_and_is_updated_in_place(inward):
    source = np.arange(1000)
    for x in (inward(source, copy=True), xp.asarray(inward(source), copy=True)):
        before = address(x)
        x |= 1
        x[2] = 5
        x[:10] = x[10:20]
        assert address(x) == before != address(source)
        assert int(x[0]) == 11


def test_slices_are_values():
    x = xp.zeros((2, 2))
    row, column = x[0], x[:, 0]
    row[0] = 1
    x[1, 0] = 2
    assert [float(xp.sum(part)) for part in (x, row, column)] == [2, 1, 0]
    assert xp.asarray(x, copy=False) is x


@pytest.mark.skipif(sys.version_info >= (3, 14), reason="reference counts cannot tell")
def test_chained_assignment_warns():
    x = xp.zeros((2, 2))
    with pytest.warns(xp.ChainedAssignmentWarning):
        x[0][1] = 5
    assert not xp.any(x)


def test_misaligned_memory_and_odd_bools_are_copied():
    misaligned = np.zeros(25, np.uint8)[1:].view(np.float64)
    misaligned[:] = [1, 2, 3]
    odd = np.array([0, 2, 255], np.uint8).view(bool)
    for source, total in ((misaligned, 6), (odd, 2)):
        for inward, refusal in ((xp.asarray, ValueError), (xp.from_dlpack, BufferError)):
            assert int(xp.sum(xp.astype(inward(source), xp.int64))) == total
            with pytest.raises(refusal, match="without a copy"):
                inward(source, copy=False)


def test_the_standard_library_buffers():
    for source in (b"\1\2", array.array("l", [1, 2]), (ctypes.c_double * 2)(1, 2)):
        assert [int(item) for item in xp.asarray(source)] == [1, 2]
    x = xp.asarray([[1, 2], [3, 4]], dtype=xp.uint8).T
    assert memoryview(x).tolist() == [[1, 3], [2, 4]]
    assert hashlib.sha256(x).digest() == hashlib.sha256(b"\1\3\2\4").digest()


def test_what_cannot_be_exchanged_is_refused():
    with pytest.raises(TypeError, match="byte order"):
        xp.asarray(np.ones(2, np.dtype(float).newbyteorder()))
    with pytest.raises(TypeError, match="format"):
        xp.asarray(np.array([None]))
    with pytest.raises(BufferError, match="bfloat16"):
        np.asarray(xp.ones(2, dtype=xp.bfloat16))
    with pytest.raises(BufferError, match="device"):
        xp.ones(2).__dlpack__(dl_device=(2, 0))


def test_numpy_is_not_imported():
    code = "import sys, xparray as xp; xp.asarray([1.0]) * 2; sys.exit('numpy' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)
