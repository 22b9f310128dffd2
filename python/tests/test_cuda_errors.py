"""What goes wrong with a GPU, and finding NVIDIA's libraries."""

import os
import pickle
import subprocess

import pytest
from gpu import GPU, GPUS, fetched, needs_gpu, needs_standin, on_gpu, output_of

import xparray as xp

# Hides any of NVIDIA's wheels that are installed, even beside the package.
NO_WHEELS = """
import importlib.machinery, importlib.util, os, sys, types
package = importlib.util.find_spec("xparray").submodule_search_locations[0]
sys.path[:] = [root for root in sys.path if not os.path.isdir(os.path.join(root, "nvidia"))]
finder = importlib.machinery.PathFinder
sys.meta_path.append(types.SimpleNamespace(
    find_spec=lambda name, *_: finder.find_spec(name, [os.path.dirname(package)])
))
"""


def test_a_device_that_does_not_exist():
    missing, x = f"cuda:{GPUS}", xp.ones(2)
    for use in (
        lambda: xp.zeros(0, device=missing),
        lambda: xp.asarray([1], device=missing),
        lambda: x.to_device(missing),
        lambda: xp.Device(missing).synchronize(),
        lambda: xp.__array_namespace_info__().dtypes(device=missing),
    ):
        with pytest.raises(ValueError, match=f"no device {missing}|no CUDA driver"):
            use()
    with pytest.raises(BufferError, match="no such device"):
        x.__dlpack__(dl_device=(2, GPUS))


def test_a_pickle_opens_on_the_cpu_where_its_gpu_is_missing():
    rebuild, arguments = xp.asarray([1.0, 2.0]).__reduce__()
    assert len(arguments) == 3
    assert fetched(rebuild(*arguments, f"cuda:{GPUS}"), xp.Device("cpu")) == [1.0, 2.0]


def test_a_producer_brings_its_elements_from_a_gpu_that_we_cannot_use():
    class Remote:
        def __dlpack_device__(self):
            return 2, GPUS

        def __dlpack__(self, *, dl_device, **options):
            return xp.ones(1).__dlpack__(dl_device=dl_device, **options)

    assert float(xp.from_dlpack(Remote(), device="cpu")[0]) == 1.0
    with pytest.raises(BufferError, match=r"no device|no CUDA driver"):
        xp.from_dlpack(Remote())


@needs_standin
def test_no_driver():
    code = f"""
        import pickle
        attempt(lambda: xp.__array_namespace_info__().devices())
        attempt(lambda: xp.ones(2, device="cuda"))
        attempt(lambda: repr(pickle.loads({pickle.dumps(on_gpu([1.0]))!r})))
    """
    devices, refusal, pickled = output_of(code, STANDIN_WITHOUT="cuda").splitlines()
    assert devices == "(xparray.Device('cpu'),)"
    assert refusal.startswith("ValueError: ones: there is no CUDA driver")
    assert pickled == "array([1.])"


@needs_standin
def test_no_nvrtc_never_leaves_a_result_with_arbitrary_values():
    code = """
        x = xp.asarray([1.0], device="cuda")
        y = x + 1
        for use in (repr, lambda y: y.to_device("cpu"), lambda y: y.__dlpack__(), xp.sum, xp.sort):
            attempt(lambda: use(y))
        attempt(lambda: x)
    """
    first, *later, operand = output_of(code, before=NO_WHEELS, STANDIN_WITHOUT="nvrtc").splitlines()
    assert first.startswith("ValueError: NVRTC") and "xparray[cuda]" in first
    assert len(later) == 4 and all("computing them on cuda:0 failed" in line for line in later)
    assert operand == "[1.]"


@needs_gpu
def test_an_index_out_of_bounds():
    x = on_gpu([1.0, 2.0])
    with pytest.raises(IndexError, match="index 2 is out of bounds"):
        x[on_gpu([0, 2])]
    with pytest.raises(IndexError, match="index -3 is out of bounds"):
        x[[0, -3]] = 7
    assert fetched(x) == [1.0, 2.0]


@needs_gpu
def test_a_full_gpu():
    with pytest.raises(MemoryError, match="cuda:0 has no room"):
        xp.zeros(1 << 45, device=GPU)
    x = on_gpu([1.0])
    pending = xp.broadcast_to(x, (1 << 45,)) + 1
    for _ in range(2):
        with pytest.raises(MemoryError, match="cuda:0 has no room"):
            xp.evaluate(pending)
    assert fetched(x + 1) == [2.0]


@needs_gpu
@pytest.mark.skipif(not hasattr(os, "fork"), reason="there is no fork")
def test_a_forked_child():
    code = """
        import os
        x = xp.asarray([1.0], device="cuda")
        if os.fork() == 0:
            attempt(lambda: float(x[0]))
            attempt(lambda: xp.ones(1, device="cuda"))
            del x
            attempt(lambda: xp.ones(1) + 1)
            os._exit(0)
        print(os.wait()[1], x)
    """
    *refusals, on_cpu, parent = output_of(code).splitlines()
    assert len(refusals) == 2 and all("spawn the process" in line for line in refusals)
    assert (on_cpu, parent) == ("[2.]", "0 [1.]")


def mock_wheel(path):
    """A library that says when it is loaded, and leaves its functions to the stand-in."""
    folder = os.environ["LD_LIBRARY_PATH"].split(":")[0]
    code = (
        f'int puts(const char*); __attribute__((constructor)) void f() {{ puts("{path.name}"); }}'
    )
    links = [f"-Wl,-soname,{path.name},--no-as-needed,-rpath,{folder}", f"-L{folder}", "-lcuda"]
    path.parent.mkdir(parents=True, exist_ok=True)
    command = ["cc", "-x", "c", "-", "-shared", "-fPIC", "-o", path, *links]
    subprocess.run(command, input=code, text=True, check=True)


@needs_standin
@pytest.mark.parametrize(
    ("files", "hidden", "loaded"),
    [
        (["cuda_nvrtc/lib/libnvrtc.so.12"], "nvrtc", ["libnvrtc.so.12"]),
        (["cu13/lib/libnvrtc.so.13"], "", []),
        (
            [
                "cuda_nvrtc/lib/libnvrtc.so.12",
                "cu13/lib/libnvrtc.so.13",
                "cu13/lib/libnvrtc-builtins.so.13.5",
                "cu13/lib/libcublas.so.13",
                "cu14/lib/libnvrtc.so.14",
            ],
            "nvrtc,cublas",
            ["libnvrtc-builtins.so.13.5", "libnvrtc.so.13"],
        ),
    ],
)
def test_the_newest_wheel_that_the_driver_runs_fills_in(tmp_path, files, hidden, loaded):
    for file in files:
        mock_wheel(tmp_path / "nvidia" / file)
    code = """
        import ctypes
        x = xp.asarray([1.0], device="cuda")
        ctypes.CDLL(None).puts(b"moved")
        assert str(x + 1) == "[2.]"
    """
    before = f"{NO_WHEELS}sys.path.append({str(tmp_path)!r})"
    assert output_of(code, before=before, STANDIN_WITHOUT=hidden).split() == ["moved", *loaded]
