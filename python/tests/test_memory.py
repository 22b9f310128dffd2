"""Memory shared with other libraries."""

import array
import ctypes
import gc
import hashlib
import operator
import pickle
import subprocess
import sys
import weakref

import numpy as np
import pytest

import xparray as xp

NAMES = [*xp.__array_namespace_info__().dtypes(), "float16"]
VIEWS = [(), (slice(None, None, 2), slice(1, None, 2)), (1, 2, ...), (slice(0),)]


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
def test_our_writes_reach_imports_and_exports(inward, outward):
    source = np.arange(3)
    ours = inward(source[::-1])[::-1]
    ours += 1
    exported = outward(ours)
    ours[0] = 9
    assert source.tolist() == exported.tolist() == [9, 2, 3]


@pytest.mark.parametrize(
    "outward", [np.asarray, np.from_dlpack, lambda x: xp.from_dlpack(Legacy(x))]
)
def test_their_writes_reach_every_view(outward):
    x = xp.zeros(4)
    relative = xp.reshape(x, (2, 2))
    outward(x[1:])[0] = 1
    assert memoryview(relative).tolist() == [[0, 1], [0, 0]]


def test_a_write_reaches_a_mapped_file(tmp_path):
    mapped = np.memmap(tmp_path / "values", "f8", "w+", shape=3)
    x = xp.asarray(mapped, copy=False)
    x += 2
    mapped.flush()
    assert np.fromfile(tmp_path / "values").tolist() == [2, 2, 2]


@pytest.mark.parametrize("inward", [xp.asarray, xp.from_dlpack])
def test_read_only_and_overlapping_memory_stays_unwritten(inward):
    overlapping = np.lib.stride_tricks.as_strided(np.ones(3), (2, 2), (8, 8))
    for source in (np.frombuffer(np.ones(4).tobytes()), overlapping):
        x = inward(source)[1:]
        with pytest.raises(ValueError, match="read-only"):
            x += 1
        assert not (np.asarray(x).flags.writeable or np.from_dlpack(x).flags.writeable)
        xp.from_dlpack(Legacy(x))[...] = 0
        with pytest.raises(BufferError, match="read-only"):
            x.__dlpack__(copy=False)
        assert source.all()


def flags_of(capsule):
    get = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.py_object, ctypes.c_char_p)
    tensor = get(("PyCapsule_GetPointer", ctypes.pythonapi))(capsule, b"dltensor_versioned")
    return ctypes.c_uint64.from_address(tensor + 8 + 2 * ctypes.sizeof(ctypes.c_void_p)).value


def test_no_capsule_has_a_negative_stride():
    is_copied, flipped = 2, xp.flip(xp.arange(4))
    for x, flags in ((flipped, is_copied), (flipped[:1], 0), (flipped[:0], 0), (flipped[::-1], 0)):
        assert flags_of(x.__dlpack__(max_version=(1, 0))) == flags
        for theirs in (np.from_dlpack(x), np.from_dlpack(Legacy(x))):
            assert theirs.strides[0] >= 0
            assert theirs.tolist() == [int(item) for item in x]
    with pytest.raises(BufferError, match="negative strides"):
        np.from_dlpack(flipped, copy=False)
    assert address(xp.from_dlpack(flipped, copy=False)) == address(flipped)


@pytest.mark.parametrize("route", ["buffer", "dlpack"])
def test_a_long_chain_of_round_trips_is_freed(route):
    inward, outward = ROUTES[route]
    source = np.ones(3)
    alive, x = weakref.ref(source), inward(source)
    for _ in range(100_000):
        x = inward(outward(x))
    del source, x
    assert alive() is None


def test_an_owners_finaliser_may_use_the_array_whose_write_frees_it():
    x, seen = xp.zeros(1 << 17), []

    class Temporary:
        def __array__(self, dtype=None, copy=None):
            ones = np.ones(x.size)
            weakref.finalize(ones, lambda: seen.append(float(xp.sum(x))))
            return ones

    x += Temporary()
    assert seen == [x.size]


BOOL_PROGRAMS = """
xp.count_nonzero(b)
xp.all(b[b])
xp.any(~b)
xp.arange(b.size)[xp.reshape(b, (-1,))]
xp.nonzero(b)[1]
xp.where(b, xp.ones(b.shape), 0.0)
xp.astype(b, xp.int8)
b == b[::-1]
b ^ True
b[[2, 0]]
b[1, 1]
xp.take(b, xp.asarray([1, 1]), axis=1)
xp.unique_counts(b).counts
xp.concat([b, b])
xp.asarray([b[0], b[1]])
xp.asarray(b, copy=True)
pickle.loads(pickle.dumps(b))
xp.count_nonzero(xp.broadcast_to(b[:, :1], (7, 3, 5)))
operator.ixor(b, b[::-1])
operator.iand(b, b)
(lambda x: operator.setitem(x, b, 1) or x)(xp.zeros(b.shape))
(lambda x: operator.setitem(x, ..., b) or x)(xp.zeros(b.shape, dtype=xp.bool))
"""


@pytest.mark.parametrize("program", BOOL_PROGRAMS.strip().splitlines())
@pytest.mark.parametrize("route", ["imported", "exported"])
def test_any_byte_but_zero_is_true(program, route):
    values = np.random.default_rng(0).choice(np.uint8([0, 0, 1, 2, 128, 255]), (3, 300))
    values[1, 1] = 2
    whole = xp.zeros(values.size, dtype=xp.bool)
    if route == "imported":
        whole = xp.asarray(np.zeros(values.size, bool))
    ours = xp.reshape(whole, values.shape)
    np.asarray(whole).view(np.uint8)[:] = values.ravel()
    modules = {"operator": operator, "pickle": pickle}
    result = np.asarray(eval(program, {**modules, "xp": xp, "b": ours}))
    expected = eval(program, {**modules, "xp": np, "b": values != 0})
    assert (result.shape, result.tobytes()) == (np.shape(expected), np.asarray(expected).tobytes())


def test_sliding_windows_of_odd_bools_are_read_once():
    flags = np.zeros(2_000_000, np.uint8)
    windows = np.lib.stride_tricks.sliding_window_view(flags.view(bool), 1_000_000)
    x = xp.asarray(windows, copy=False)
    flags[-1] = 2
    assert repr(x).count("True") == 1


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


@pytest.mark.parametrize(
    ("inward", "refusal"), [(xp.asarray, ValueError), (xp.from_dlpack, BufferError)]
)
def test_misaligned_memory_is_copied(inward, refusal):
    misaligned = np.zeros(25, np.uint8)[1:].view(np.float64)
    misaligned[:] = [1, 2, 3]
    assert float(xp.sum(inward(misaligned))) == 6
    with pytest.raises(refusal, match="without a copy"):
        inward(misaligned, copy=False)


def test_the_standard_library_buffers():
    for source in (b"\1\2", array.array("l", [1, 2]), (ctypes.c_double * 2)(1, 2)):
        assert [int(item) for item in xp.asarray(source)] == [1, 2]
    x = xp.asarray([[1, 2], [3, 4]], dtype=xp.uint8).T
    assert memoryview(x).tolist() == [[1, 3], [2, 4]]
    assert bytes(x) == b"\1\3\2\4"
    assert hashlib.sha256(memoryview(x.T)).digest() == hashlib.sha256(b"\1\2\3\4").digest()


def test_a_buffer_request_is_met_in_place_or_refused():
    get = ctypes.PYFUNCTYPE(ctypes.c_int, ctypes.py_object, ctypes.c_void_p, ctypes.c_int)
    release = ctypes.PYFUNCTYPE(None, ctypes.c_void_p)(("PyBuffer_Release", ctypes.pythonapi))

    def is_met(x, flags):
        view = (ctypes.c_size_t * 16)()
        try:
            get(("PyObject_GetBuffer", ctypes.pythonapi))(x, view, flags)
        except BufferError:
            return False
        assert view[0] == address(x)
        release(view)
        return True

    x, formatted = xp.ones((2, 3)), 0x4
    layouts = [x, x.T, x[:, ::2], xp.broadcast_to(x, x.shape)]
    shaped, strided, writable, rows, columns, either = 0x8, 0x18, 0x19, 0x38, 0x58, 0x98
    for flags, expected in [
        (shaped, [1, 0, 0, 1]),
        (strided, [1, 1, 1, 1]),
        (writable, [1, 1, 1, 0]),
        (rows, [1, 0, 0, 1]),
        (columns, [0, 1, 0, 0]),
        (either, [1, 1, 0, 1]),
    ]:
        assert [is_met(layout, flags | formatted) for layout in layouts] == expected
        assert not is_met(x, flags)


def test_what_cannot_be_exchanged_is_refused():
    with pytest.raises(TypeError, match="format"):
        xp.asarray(np.array([None]))
    with pytest.raises(BufferError, match="bfloat16"):
        np.asarray(xp.ones(2, dtype=xp.bfloat16))
    with pytest.raises(BufferError, match="device"):
        xp.ones(2).__dlpack__(dl_device=(4, 0))


def test_an_update_that_could_not_reach_a_tensor_is_refused():
    x, tensor = xp.ones(2), Legacy(np.ones(2))
    assert xp.all(x + tensor == 2)
    with pytest.raises(TypeError, match="on the left"):
        tensor += x


def test_a_tensor_with_a_pending_negation_is_refused():
    class Negated(Legacy):
        resolve_neg = is_neg = lambda self: True

    with pytest.raises(BufferError, match="resolve_neg"):
        xp.asarray(Negated(np.ones(2)))


def test_numpy_is_not_imported():
    code = "import sys, xparray as xp; xp.asarray([1.0]) * 2; sys.exit('numpy' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)
