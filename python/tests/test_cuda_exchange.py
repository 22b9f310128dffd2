"""Sharing a GPU's memory with other libraries. The stand-in fails any race between streams."""

import weakref
from types import SimpleNamespace

import natural_compression
import numpy as np
import pytest
from gpu import (
    GPU,
    IS_COPIED,
    READ_ONLY,
    Described,
    Producer,
    call,
    counting,
    fetched,
    needs_gpu,
    needs_standin,
    needs_two_gpus,
    new_stream,
    on_gpu,
    read,
    tensor_in,
)

import xparray as xp

pytestmark = needs_gpu
VERSIONED = {"max_version": (1, 0)}


def address_of(x):
    return x.__cuda_array_interface__["data"][0]


@pytest.mark.parametrize("take", [xp.from_dlpack, xp.asarray])
@pytest.mark.parametrize("kind", [2, 13], ids=["device", "managed"])
def test_a_tensor_comes_in_shared_and_in_order(take, kind):
    theirs = Producer([1.0, 2.0], offset=8, kind=kind)
    x = take(theirs, copy=False)
    assert theirs.asked == {"stream": 1, "copy": False, **VERSIONED}
    x += 1
    assert address_of(x) == theirs.address
    assert read(theirs.address, float, 2, 1) == fetched(x) == [2.0, 3.0]


def test_a_producer_from_before_dlpack_1_still_gets_the_stream():
    class Old(Producer):
        def __dlpack__(self, stream=-1):
            return super().__dlpack__(stream=stream)

    theirs = Old([1.0])
    assert fetched(xp.from_dlpack(theirs)) == [1.0]
    assert theirs.asked == {"stream": 1}


def test_tensors_that_cannot_be_taken_as_they_are():
    constant = xp.from_dlpack(Producer([1.0], flags=READ_ONLY))
    with pytest.raises(ValueError, match="read-only"):
        constant[0] = 2
    assert fetched(xp.from_dlpack(Producer([1.0, 2.0], offset=3))) == [1.0, 2.0]
    with pytest.raises(BufferError, match="misaligned"):
        xp.from_dlpack(Producer([1.0], offset=3), copy=False)
    assert np.asarray(xp.from_dlpack(Producer([1.0]), device="cpu")).tolist() == [1.0]


def test_pinned_memory_is_the_hosts():
    a, theirs = np.array([4.0]), Producer([1.0], kind=3)
    theirs.tensor.data = a.ctypes.data
    assert np.shares_memory(np.asarray(xp.from_dlpack(theirs)), a)
    assert theirs.asked["stream"] == -1


def test_any_byte_is_a_bool():
    theirs = Producer(np.array([0, 2, 255, 1], np.uint8).view(bool))
    x = xp.from_dlpack(theirs, copy=False)
    assert fetched(~x) == [True, False, False, False]
    assert fetched(xp.astype(x, xp.uint8)) == [0, 1, 1, 1]
    assert bytes(memoryview(x.to_device("cpu"))) == b"\0\1\1\1"
    assert fetched(xp.unique_values(x)) == [False, True]
    assert fetched(xp.nonzero(x)[0]) == [1, 2, 3]


@needs_standin
@pytest.mark.parametrize("library", [Producer, Described])
def test_an_owner_is_kept_until_our_work_is_done(library):
    theirs = library([1.0, 2.0])
    x, watch = xp.asarray(theirs), weakref.ref(theirs)
    del theirs
    y = x + 1
    assert watch() is not None and getattr(watch(), "releases", 0) == 0
    with counting() as counts:
        del x
    assert watch() is None or watch().releases == 1
    assert (counts["races"], fetched(y)) == (0, [2.0, 3.0])


@needs_standin
def test_only_the_calls_that_read_imported_memory_run_at_once():
    theirs = Producer([1.0, 2.0])
    x = xp.from_dlpack(theirs)
    with counting() as counts:
        total = xp.sum((x + 1) * 2 - 3)
    assert (counts["launches"], counts["bytes_to_host"], float(total)) == (2, 0, 4.0)
    y = x + 1
    GPU.synchronize()
    theirs.reuse()
    assert fetched(y) == [2.0, 3.0]


@pytest.mark.parametrize("stream", [None, 1, 2, "own"])
def test_a_tensor_goes_out_shared_and_in_order(stream):
    x, stream = on_gpu([0.0, 1.0, 2.0]) + 1, new_stream() if stream == "own" else stream
    capsule = x[1:].__dlpack__(stream=stream, copy=False, **VERSIONED)
    tensor = tensor_in(capsule)
    assert (list(tensor.device), tensor.flags, tensor.offset) == ([2, 0], 0, 0)
    assert read(tensor.data, float, 2, stream or 1) == [2.0, 3.0]
    assert tensor.data == address_of(x) + 8


@needs_standin
def test_streams_cost_only_what_they_must():
    x, own = on_gpu([1.0]), new_stream()
    for stream, waits, synchronizations in [(None, 0, 0), (1, 0, 0), (-1, 0, 1), (own, 1, 1)]:
        with counting() as counts:
            x.__dlpack__(stream=stream)
        assert (counts["stream_waits"], counts["synchronizations"]) == (waits, synchronizations)


@pytest.mark.parametrize("use", ["x.__dlpack__(stream=stream)", "x.to_device(GPU, stream=stream)"])
def test_bad_streams_are_refused(use):
    for stream, error in [(0, ValueError), (-2, ValueError), (1.0, TypeError), (True, TypeError)]:
        with pytest.raises(error):
            eval(use, {"x": on_gpu([1.0]), "stream": stream, "GPU": GPU})


def test_to_device_comes_in_order_with_a_stream():
    stream = new_stream()
    x = xp.asarray([1.0, 2.0]).to_device(GPU, stream=stream)
    assert read(address_of(x), float, 2, stream) == [1.0, 2.0]
    call("cuMemsetD8Async", address_of(x), 0, 8, stream)
    assert np.asarray(x.to_device("cpu", stream=stream)).tolist() == [0.0, 2.0]


@needs_standin
@pytest.mark.parametrize("protocol", ["dlpack", "interface"])
def test_our_memory_is_kept_until_the_consumers_work_is_done(protocol):
    stream, owner = new_stream(), on_gpu([1.0, 2.0])
    GPU.synchronize()
    if protocol == "dlpack":
        owner = owner.__dlpack__(stream=stream, **VERSIONED)
    address = tensor_in(owner).data if protocol == "dlpack" else address_of(owner)
    call("cuMemsetD8Async", address, 0, 16, stream)
    with counting() as counts:
        del owner
    assert (counts["races"], counts["synchronizations"]) == (0, 1)


def test_exports_that_take_a_copy():
    x, stream = on_gpu([1.0, 2.0]), new_stream()
    for y, options, values in [
        (x[::-1], {}, [2.0, 1.0]),
        (x, {"copy": True}, [1.0, 2.0]),
        (xp.asarray([3.0, 4.0]), {"dl_device": (2, 0)}, [3.0, 4.0]),
    ]:
        capsule = y.__dlpack__(stream=stream, **options, **VERSIONED)
        tensor = tensor_in(capsule)
        assert (tensor.flags, tensor.strides[0]) == (IS_COPIED, 1)
        assert read(tensor.data, float, 2, stream) == values
    assert np.from_dlpack(x, device="cpu").tolist() == [1.0, 2.0]
    with pytest.raises(BufferError, match="takes a copy"):
        x.__dlpack__(dl_device=(1, 0), copy=False)
    with pytest.raises(ValueError, match="no streams"):
        x.__dlpack__(dl_device=(1, 0), stream=1)
    with pytest.raises(BufferError, match="device"):
        x.__dlpack__(dl_device=(13, 0))


def test_our_interface():
    x = on_gpu([[1, 2, 3], [4, 5, 6]], xp.int16)
    common = {"version": 3, "typestr": "<i2", "stream": 1, "data": (address_of(x), False)}
    assert x.__cuda_array_interface__ == common | {"shape": (2, 3), "strides": None}
    assert x.T.__cuda_array_interface__ == common | {"shape": (3, 2), "strides": (2, 6)}
    assert xp.broadcast_to(x, (2, 2, 3)).__cuda_array_interface__["data"] == (address_of(x), True)
    assert address_of(x[:0]) == 0
    assert not hasattr(xp.ones(2), "__cuda_array_interface__")
    assert not hasattr(xp.zeros(2, dtype=xp.bfloat16, device=GPU), "__cuda_array_interface__")
    for name, dtype in xp.__array_namespace_info__().dtypes().items():
        y = xp.zeros(1, dtype=dtype, device=GPU)
        assert y.__cuda_array_interface__["typestr"] == np.dtype(name).str
        assert xp.asarray(described(y)).dtype == dtype


def described(x):
    return SimpleNamespace(__cuda_array_interface__=x.__cuda_array_interface__, owner=x)


def test_an_export_is_never_read_late():
    x = on_gpu([1.0, 2.0])
    before, address, after = x + 1, address_of(x), x + 1
    call("cuMemsetD8Async", address, 0, 16, 1)
    assert (fetched(before), fetched(after), fetched(x)) == ([2.0, 3.0], [2.0, 3.0], [0.0, 0.0])


def test_their_interface():
    theirs = Described([1.0, 2.0, 3.0], shape=(2,), strides=(16,))
    x = xp.asarray(theirs, copy=False)
    x += 1
    assert read(theirs.address, float, 3, 1) == [2.0, 2.0, 4.0]
    assert fetched(xp.asarray(described(x[::-1]))) == [4.0, 2.0]
    assert fetched(xp.asarray(Described([1.0], shape=(0, 2), data=(0, False)))) == []
    with pytest.raises(ValueError, match="read-only"):
        xp.asarray(described(xp.broadcast_to(x, (2,))))[0] = 1


@needs_two_gpus
def test_an_interfaces_device_is_that_of_its_address():
    x = xp.asarray([1.0], device="cuda:1")
    assert fetched(xp.asarray(described(x)), x.device) == [1.0]


@pytest.mark.parametrize(
    ("changes", "error", "words"),
    [
        ({"stream": 0}, ValueError, "ambiguous"),
        ({"mask": object()}, ValueError, "masked"),
        ({"typestr": ">f8"}, TypeError, "not one of our dtypes"),
        ({"shape": None}, TypeError, "lacks 'shape'"),
        ({"strides": (8, 8)}, ValueError, "do not go with"),
        ({"data": (0, False)}, ValueError, "not in the memory of a GPU"),
    ],
)
def test_bad_interfaces_are_refused(changes, error, words):
    with pytest.raises(error, match=words):
        xp.asarray(Described([1.0], **changes))


def test_natural_compression_of_a_tensor():
    values = np.array([1.0, -0.25, 0.0, 1e30, 1.5, 1.5], np.float32)
    dice = np.array([0, 0, 0, 0, (1 << 22) - 1, 1 << 22], np.int32)
    bits, dice = (xp.from_dlpack(Producer(x)) for x in (values.view(np.int32), dice))
    packed = natural_compression.encode(bits, dice)
    capsule = packed.__dlpack__(copy=False, **VERSIONED)
    assert read(tensor_in(capsule).data, np.uint8, 6, 1) == [109, 128 + 107, 0, 127, 110, 109]
    decoded = np.array(fetched(natural_compression.decode(packed)), np.int32).view(np.float32)
    assert decoded.tolist() == [1.0, -0.25, 2.0**-109, 2.0**18, 2.0, 1.0]


def test_with_pytorch():
    torch = pytest.importorskip("torch")
    if not torch.cuda.is_available():
        pytest.skip("PyTorch has no GPU")
    for stream in (torch.cuda.default_stream(), torch.cuda.Stream()):
        with torch.cuda.stream(stream):
            t = torch.arange(1 << 20, device="cuda")
            x = xp.from_dlpack(t[1::2])
            x += 1
            assert torch.from_dlpack(x).data_ptr() == t[1:].data_ptr()
            assert t[-4:].tolist() == [(1 << 20) + n for n in (-4, -2, -2, 0)]
            assert torch.from_dlpack(x[:2][::-1]).tolist() == [4, 2]
    assert torch.as_tensor(x, device="cuda").data_ptr() == address_of(x)


def test_with_cupy():
    cupy = pytest.importorskip("cupy")
    if not cupy.cuda.is_available():
        pytest.skip("CuPy has no GPU")
    for stream in (cupy.cuda.Stream.null, cupy.cuda.Stream(non_blocking=True)):
        with stream:
            a = cupy.arange(6.0)
            x = xp.asarray(a[1::2])
            assert cupy.from_dlpack(x + a[::2]).tolist() == [1.0, 5.0, 9.0]
            assert cupy.asarray(x).data.ptr == a[1:].data.ptr
            assert fetched(xp.asarray(described(a[::-2]))) == [5.0, 3.0, 1.0]
