"""Shows that the stand-in catches the mistakes it is meant to: python tests/cuda-standin/check.py

Each case runs in a process of its own, since a fault spoils the driver.
"""

import ctypes as c
import json
import os
import signal
import subprocess
import sys
import tempfile
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

INVALID_VALUE, OUT_OF_MEMORY, NOT_INITIALIZED, NO_DEVICE = 1, 2, 3, 100
INVALID_IMAGE, INVALID_CONTEXT, INVALID_HANDLE, ILLEGAL_STATE = 200, 201, 400, 401
ILLEGAL_ADDRESS, ILLEGAL_INSTRUCTION, LAUNCH_FAILED = 700, 715, 719
INVALID_OPTION, COMPILATION = 5, 6
Handle = c.c_void_p


class Driver:
    def __init__(self) -> None:
        self.library = c.CDLL("libcuda.so")
        self.started = self.status("cuInit", 0)
        if self.started == 0:
            self.enter(0)

    def status(self, name: str, *arguments: object) -> int:
        wide = [c.c_uint64(x) if isinstance(x, int) else x for x in arguments]
        return int(getattr(self.library, name)(*wide))

    def call(self, name: str, *arguments: object) -> None:
        assert (status := self.status(name, *arguments)) == 0, f"{name} gave {status}"

    def make(self, name: str, *arguments: object) -> Handle:
        self.call(name, c.byref(handle := Handle()), *arguments)
        return handle

    def enter(self, device: int) -> None:
        self.call("cuCtxSetCurrent", self.make("cuDevicePrimaryCtxRetain", device))

    def allocate(self, words: int) -> Handle:
        return self.make("cuMemAlloc_v2", 4 * words)

    def read(self, address: Handle, words: int) -> list[int]:
        self.call("cuMemcpyDtoH_v2", host := (c.c_int * words)(), address, 4 * words)
        return list(host)

    def compile(self, body: str, *options: bytes) -> tuple[int, bytes]:
        source = f'extern "C" __global__ void kernel(int* x) {{\n int t = threadIdx.x; {body}; }}'
        program = self.make("nvrtcCreateProgram", source.encode(), None, 0, None, None)
        listed = (c.c_char_p * (1 + len(options)))(b"--gpu-architecture=sm_90", *options)
        status = self.status("nvrtcCompileProgram", program, len(listed), listed)
        self.call("nvrtcGetCUBIN", program, image := c.create_string_buffer(100))
        return status, image.value

    def kernel(self, body: str, fmad: bytes = b"--fmad=false") -> Handle:
        module = self.make("cuModuleLoadData", self.compile(body, fmad)[1])
        return self.make("cuModuleGetFunction", module, b"kernel")

    def launch(self, kernel: Handle, x: Handle, blocks: int = 1) -> int:
        """The status of the launch, or else of the wait after it."""
        shape, arguments = (blocks, 1, 1, 256, 1, 1), (Handle * 1)(c.addressof(x))
        status = self.status("cuLaunchKernel", kernel, *shape, 0, None, arguments, None)
        return status or self.status("cuStreamSynchronize", None)

    def run(self, body: str, words: int = 256, blocks: int = 1) -> list[int] | int:
        x = self.allocate(words)
        return self.launch(self.kernel(body), x, blocks) or self.read(x, words)


@dataclass
class Case:
    body: Callable[[Driver], None]
    says: str
    status: int
    settings: dict[str, str]


CASES: dict[str, Case] = {}


def case(says: str = "", status: int = 0, **settings: str) -> Callable[[Any], None]:
    return lambda body: CASES.update({body.__name__: Case(body, says, status, settings)})


@case("out of bounds, in thread")
def an_overrun_faults_and_the_error_sticks(cuda: Driver) -> None:
    assert cuda.run("x[t + 1] = 0") == ILLEGAL_ADDRESS
    assert cuda.status("cuMemAlloc_v2", c.byref(Handle()), 4) == ILLEGAL_ADDRESS


@case("wrote just outside")
def an_overrun_short_of_the_guard_page_is_found_later(cuda: Driver) -> None:
    x = cuda.allocate(255)
    assert cuda.launch(cuda.kernel("x[t] = 0"), x) == 0
    cuda.call("cuMemFree_v2", x)
    assert cuda.status("cuCtxSynchronize") == ILLEGAL_ADDRESS


@case("freed or out of bounds")
def freed_memory_faults(cuda: Driver) -> None:
    cuda.call("cuMemFree_v2", x := cuda.allocate(256))
    assert cuda.launch(cuda.kernel("x[t] = 0"), x) == ILLEGAL_ADDRESS


@case("the memory of device 0")
def devices_share_neither_modules_nor_memory(cuda: Driver) -> None:
    x, kernel = cuda.allocate(256), cuda.kernel("x[t] = 0")
    cuda.enter(1)
    assert cuda.launch(kernel, cuda.allocate(256)) == INVALID_HANDLE
    assert cuda.launch(cuda.kernel("x[t] = 0"), x) == ILLEGAL_ADDRESS


@case("host code touched", -signal.SIGSEGV)
def the_host_cannot_read_device_memory(cuda: Driver) -> None:
    c.string_at(cuda.allocate(1), 1)


@case()
def a_kernel_follows_pointers_in_memory(cuda: Driver) -> None:
    table, x = cuda.allocate(2), cuda.allocate(256)
    cuda.call("cuMemcpyHtoD_v2", table, c.byref(x), 8)
    assert cuda.launch(cuda.kernel("(*(int**)x)[t] = t"), table) == 0
    assert cuda.read(x, 256) == list(range(256))


@case("(add_overflow_abort) at line 2")
def undefined_behaviour_is_explained(cuda: Driver) -> None:
    assert cuda.run("x[t] = 2147483647 + t") == ILLEGAL_INSTRUCTION


@case(STANDIN_OPTIMISE="1")
def an_optimised_kernel_has_no_traps(cuda: Driver) -> None:
    assert isinstance(cuda.run("x[t] = 2147483647 + t"), list)


@case("type_mismatch")
def a_misaligned_store_faults(cuda: Driver) -> None:
    assert cuda.run("*(long long*)(x + 1) = 0") == ILLEGAL_INSTRUCTION


@case("never reaches")
def a_divergent_barrier_fails(cuda: Driver) -> None:
    assert cuda.run("if (t) __syncthreads()") == LAUNCH_FAILED


@case()
def a_missing_barrier_gives_a_wrong_result(cuda: Driver) -> None:
    body = "__shared__ int s; if (t == %d) s = 7; %s; x[blockIdx.x * 256 + t] = s"
    for writer in (0, 255):
        assert cuda.run(body % (writer, "__syncthreads()"), 512, 2) == [7] * 512
        assert cuda.run(body % (writer, "__syncwarp()"), 512, 2) != [7] * 512


@case()
def warps_exchange_values(cuda: Driver) -> None:
    assert cuda.run("x[t] = __shfl_sync(~0u, t, t + 1)") == [
        t // 32 * 32 + (t + 1) % 32 for t in range(256)
    ]
    assert cuda.run("x[t] = __ballot_sync(~0u, t % 32 == t / 32)") == [
        1 << t // 32 for t in range(256)
    ]


@case()
def products_are_contracted_unless_that_is_refused(cuda: Driver) -> None:
    body = "float a = 4097 + t; x[t] = a * a - 16785408"
    for fmad, expected in ((b"--fmad=true", 1), (b"--fmad=false", 0)):
        assert cuda.launch(cuda.kernel(body, fmad), x := cuda.allocate(256)) == 0
        assert cuda.read(x, 1) == [expected]


@case()
def bad_options_sources_and_images_are_refused(cuda: Driver) -> None:
    assert cuda.compile("", b"--use_fast_math")[0] == INVALID_OPTION
    assert cuda.compile("x[t] = lrand48()")[0] == COMPILATION
    image = cuda.compile("")[1]
    for damaged in (b"", b"\7\7\7", image[:-1], image[:-4] + b"000."):
        assert cuda.status("cuModuleLoadData", c.byref(Handle()), damaged) == INVALID_IMAGE


@case("without waiting")
def a_missing_wait_between_streams_is_an_error(cuda: Driver) -> None:
    x, stream, event = (
        cuda.allocate(1),
        cuda.make("cuStreamCreate", 1),
        cuda.make("cuEventCreate", 2),
    )
    read = ("cuMemcpyDtoHAsync_v2", c.byref(c.c_int()), x, 4, stream)
    cuda.call("cuEventRecord", event, None)
    cuda.call("cuMemsetD8Async", x, 0, 4, None)
    cuda.call("cuStreamWaitEvent", stream, event, 0)
    assert cuda.status(*read) == ILLEGAL_STATE
    cuda.call("cuEventRecord", event, None)
    cuda.call("cuStreamWaitEvent", stream, event, 0)
    cuda.call(*read)


@case("not within an allocation")
def a_copy_keeps_within_its_allocation(cuda: Driver) -> None:
    assert cuda.status("cuMemsetD8Async", cuda.allocate(1), 0, 5, None) == INVALID_VALUE


@case(STANDIN_MEMORY="4096")
def a_pool_keeps_memory_until_it_is_trimmed(cuda: Driver) -> None:
    pool = cuda.make("cuMemPoolCreate", (c.c_int * 22)(1, 0, 1, 0))
    cuda.call("cuMemPoolSetAttribute", pool, 4, c.byref(c.c_uint64(2**64 - 1)))
    cuda.call("cuMemFreeAsync", cuda.make("cuMemAllocFromPoolAsync", 2048, pool, None), None)
    larger = ("cuMemAllocFromPoolAsync", c.byref(Handle()), 3072, pool, None)
    assert cuda.status(*larger) == OUT_OF_MEMORY
    cuda.call("cuMemPoolTrimTo", pool, 0)
    cuda.call(*larger)


@case()
def another_thread_has_no_context_and_a_child_no_driver(cuda: Driver) -> None:
    with ThreadPoolExecutor() as threads:
        assert threads.submit(cuda.status, "cuCtxSynchronize").result() == INVALID_CONTEXT
    if os.fork() == 0:
        os._exit(cuda.status("cuCtxSynchronize"))
    assert os.waitstatus_to_exitcode(os.wait()[1]) == NOT_INITIALIZED


@case(STANDIN_DEVICES="0")
def there_may_be_no_device(cuda: Driver) -> None:
    assert cuda.started == NO_DEVICE


@case()
def counts_and_sources_are_written(_: Driver) -> None:
    with tempfile.TemporaryDirectory() as folder:
        counts = Path(folder, "counts.json")
        start("a_kernel_follows_pointers_in_memory", STANDIN_COUNTS=counts, STANDIN_SOURCES=folder)
        wanted = {"launches": 1, "bytes_to_host": 1024, "bytes_to_device": 8}
        assert wanted.items() <= json.loads(counts.read_text()).items()
        assert ["(int**)x" in source.read_text() for source in Path(folder).glob("*.cu")] == [True]


def start(name: str, **settings: str | Path) -> subprocess.CompletedProcess[str]:
    command = [str(Path(__file__).resolve().with_name("run")), sys.executable, __file__, name]
    clean = {key: os.environ[key] for key in os.environ.keys() - {"STANDIN_SOURCES"}}
    return subprocess.run(command, env=clean | settings, capture_output=True, text=True)


def main() -> int:
    if len(sys.argv) > 1:
        CASES[sys.argv[1]].body(Driver())
        return 0
    failures = 0
    for name, expected in CASES.items():
        done = start(name, **expected.settings)
        if done.returncode != expected.status or expected.says not in done.stderr:
            failures += 1
            print(f"FAILED: {name}, with status {done.returncode}\n{done.stderr}")
    print(f"{len(CASES) - failures} of {len(CASES)} passed")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
