"""Arrays on a GPU. Without one, run these under tests/cuda-standin/run."""

import copy
import pickle
import sys
import threading

import numpy as np
import pytest
from gpu import GPU, GPUS, counting, fetched, needs_gpu, needs_standin, needs_two_gpus, on_gpu
from random_programs import Program

import xparray as xp
from xparray import _xparray
from xparray.stream import RunningStats

pytestmark = needs_gpu
CPU = xp.Device("cpu")


def test_devices_are_named_and_listed():
    info = xp.__array_namespace_info__()
    assert info.devices() == (CPU, *(xp.Device(f"cuda:{n}") for n in range(GPUS)))
    assert info.default_device() == CPU
    assert info.dtypes(device="cuda") == info.dtypes()
    assert repr(GPU) == "xparray.Device('cuda:0')"
    assert pickle.loads(pickle.dumps(GPU)) == GPU


@pytest.mark.parametrize("device", ["cuda", "cuda:0", GPU])
def test_every_way_onto_a_device(device):
    a = np.array([1.0, 2.0])
    x = xp.asarray(a)
    for y in (
        x.to_device(device),
        xp.asarray(x, device=device),
        xp.asarray(a, device=device, copy=True),
        xp.asarray([1, 2], dtype=xp.float64, device=device),
        xp.from_dlpack(a, device=device),
        xp.from_dlpack(x, device=device),
        xp.astype(x, xp.float64, copy=False, device=device),
        xp.arange(1.0, 3.0, device=device),
    ):
        assert fetched(y) == [1.0, 2.0]
    assert fetched(xp.asarray(3, device=device)) == 3


def test_copy_is_obeyed():
    x = on_gpu([1.0, 2.0])
    assert xp.asarray(x, device=GPU) is x
    assert xp.astype(x, xp.float64, copy=False, device=GPU) is x
    copies = [xp.asarray(x, device=GPU, copy=True), xp.from_dlpack(x, device=GPU, copy=True)]
    copies += [x.to_device(GPU), copy.copy(x), copy.deepcopy(x)]
    view = xp.from_dlpack(x, copy=False)
    x[0] = 7
    assert [fetched(y) for y in copies] == [[1.0, 2.0]] * 5
    assert fetched(view) == [7.0, 2.0]
    with pytest.raises(ValueError, match="takes a copy"):
        xp.asarray(x, device="cpu", copy=False)
    with pytest.raises(BufferError, match="takes a copy"):
        xp.from_dlpack(np.ones(2), device=GPU, copy=False)


def test_numbers_and_lists_follow_the_array():
    x = on_gpu([1.0, 2.0])
    assert fetched(x + [10, 20]) == [11.0, 22.0]  # noqa: RUF005
    assert fetched(np.float64(3) - x) == [2.0, 1.0]
    assert fetched(xp.add([10, 20], x)) == [11.0, 22.0]
    assert fetched(xp.where([True, False], x, 0.0)) == [1.0, 0.0]
    assert fetched(xp.clip([0.0, 5.0], x, 4.0)) == [1.0, 4.0]
    assert fetched(x[[1, 0]]) == [2.0, 1.0]
    assert fetched(x[[False, True]]) == [2.0]
    assert fetched(x[[]]) == []
    assert fetched(x[True]) == [[1.0, 2.0]]
    x[[1, 0]] = [3, 4]
    x += [1, 1]
    assert fetched(x) == [5.0, 4.0]
    assert fetched(xp.asarray([[0, 1], x])) == [[0.0, 1.0], [5.0, 4.0]]
    assert fetched(xp.asarray([x[1], 2])) == [4.0, 2.0]
    assert fetched(xp.asarray([on_gpu(1), 0.5])) == [1.0, 0.5]
    assert fetched(xp.stack([x[1], x[0]])) == [4.0, 5.0]


def test_elements_are_read_and_written():
    x = on_gpu([1.0, 2.0])
    x[0], x[1] = x[1], x[0]
    assert [fetched(element) for element in x] == [2.0, 1.0]
    assert (float(x[0]), int(x[0]), complex(x[0]), bool(x[0] > 2)) == (2.0, 2, 2 + 0j, False)
    assert "abc"[on_gpu(1)] == "b"
    assert f"{x[0]:.2f}" == "2.00"
    assert repr(x) == "array([2., 1.], device=cuda:0)"
    stats = RunningStats()
    stats.push(x)
    assert float(stats.finish().mean) == 1.5


@pytest.mark.parametrize(
    "code",
    [
        "x + host",
        "host * x",
        "x + host[0]",
        "x[0] + host[0]",
        "x + np.ones(2)",
        "np.ones(2) + x",
        "(x + 1) - host",
        "x += host[0]",
        "host += x",
        "host += x + 1",
        "x[0] = host[0]",
        "host[0] = x[0]",
        "x[:] = host",
        "host[:] = x + 1",
        "x[[0]] = host[0]",
        "x[xp.asarray([0])]",
        "host[x > 0]",
        "host + [x[0], x[1]]",
        "xp.stack([x + 1, host])",
        "xp.asarray([x, host])",
        "x @ host",
    ],
)
def test_two_devices_are_refused(code):
    x, host = on_gpu([1.0, 2.0]), xp.asarray([3.0, 4.0])
    with pytest.raises(ValueError, match=r"cpu and cuda:0|cuda:0 and cpu"):
        exec(code, {"x": x, "host": host, "xp": xp, "np": np})
    assert (fetched(x), fetched(host, CPU)) == ([1.0, 2.0], [3.0, 4.0])


@needs_two_gpus
def test_a_second_gpu():
    x, second = on_gpu([1.0, 2.0]), xp.Device("cuda:1")
    y = x.to_device(second)
    assert fetched(y + [1, 1], second) == [2.0, 3.0]  # noqa: RUF005
    assert y.__dlpack_device__() == (2, 1)
    with pytest.raises(ValueError, match="cuda:0 and cuda:1"):
        x + y


@pytest.mark.parametrize("use", [np.asarray, np.array, np.sin, np.sum, lambda x: np.array([x, x])])
@pytest.mark.parametrize("values", [[1.0, 2.0], 1.0, []])
def test_numpy_is_refused(use, values):
    with pytest.raises(TypeError, match=r"cuda:0; call to_device"):
        use(on_gpu(values))


def test_there_is_no_buffer():
    with pytest.raises(BufferError, match=r"cuda:0; call to_device"):
        memoryview(on_gpu([1.0]))


def test_a_pickle_keeps_its_device():
    assert fetched(pickle.loads(pickle.dumps(on_gpu([[1.0, 2.0]]).T + 1))) == [[2.0], [3.0]]


def test_pending_calls_see_the_values_of_their_time():
    x = on_gpu([1.0, 2.0])
    y = x + 1
    assert _xparray._is_pending(y)
    x[0] = 5
    x += x
    assert (fetched(x), fetched(y)) == ([10.0, 4.0], [2.0, 3.0])


@needs_standin
@pytest.mark.parametrize(("size", "passes"), [(3, 1), (200_000, 2)])
def test_a_chain_with_a_reduction_is_one_kernel_and_a_second_pass(size, passes):
    x, y = xp.ones(size, device=GPU), xp.zeros(size, device=GPU)
    with counting() as counts:
        total = xp.sum(xp.where(x > y, (x - y) * 2, 0.0) + 1)
    assert counts["launches"] == passes
    assert counts["bytes_to_host"] == counts["bytes_to_device"] == counts["synchronizations"] == 0
    assert float(total) == 3 * size


@needs_standin
def test_evaluate_queues_and_synchronize_waits():
    x = on_gpu([1.0, 2.0])
    with counting() as recording:
        y = (x + 1) * x
    with counting() as evaluating:
        xp.evaluate(y)
    with counting() as waiting:
        y.device.synchronize()
    steps = [
        (each["launches"], each["synchronizations"]) for each in (recording, evaluating, waiting)
    ]
    assert steps == [(0, 0), (1, 0), (0, 1)]


@needs_standin
def test_assignment_takes_the_chain():
    x, y = on_gpu([1.0, 2.0]), on_gpu([3.0, 4.0])
    with counting() as counts:
        x[:] = x * y + 1
        x += y * y
    assert (counts["launches"], fetched(x)) == (2, [13.0, 25.0])


@needs_standin
def test_an_endless_chain_is_cut():
    x = on_gpu([1.0])
    with counting() as counts:
        for _ in range(600):
            x = -x
    assert (counts["launches"], fetched(x)) == (2, [1.0])


@needs_standin
def test_printing_fetches_only_what_it_shows():
    x = xp.zeros((1000, 1000), device=GPU)
    with counting() as counts:
        text = str(x)
    assert (counts["bytes_to_host"], text) == (36 * 8, str(xp.zeros((1000, 1000))))


@pytest.mark.parametrize(
    "use", [float, repr, xp.sum, lambda x: x.device.synchronize(), lambda x: xp.evaluate(x + 1)]
)
def test_other_threads_run_during_even_a_small_call(use):
    x, go, ticks = on_gpu(1.0), threading.Event(), []
    other = threading.Thread(target=lambda: ticks.append(go.wait()))
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1000)
    try:
        other.start()
        go.set()
        for _ in range(100_000):
            use(x)
            if ticks:
                break
        assert ticks
    finally:
        sys.setswitchinterval(interval)
        other.join()


class Unshared(Program):
    def export(self):
        """NumPy cannot share a GPU's memory."""


@pytest.mark.parametrize("seed", range(3))
def test_a_random_program_agrees_with_numpy(seed):
    ours, theirs = Unshared(xp, seed, GPU).run(), Unshared(np, seed).run()
    for own, expected in zip(ours.seen, theirs.seen, strict=True):
        np.testing.assert_array_equal(own, expected, strict=True)
