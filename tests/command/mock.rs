//! The parts of a small Python library, which tests join and add to.

/// A library of nested lists with one function. Its arrays can be read only by indexing.
pub const LIBRARY: &str = r#"
import itertools, math, os, sys, time, types

__version__ = "1.0"
float64 = "float64"

class Array:
    dtype = float64
    def __init__(self, flat, shape):
        self.flat, self.shape = flat, tuple(shape)
    def __getitem__(self, index):
        place = 0
        for i, length in zip(index, self.shape):
            place = place * length + i
        return self.flat[place]

def asarray(data, dtype=None):
    flat, shape = [data], []
    while flat and isinstance(flat[0], list):
        shape.append(len(flat[0]))
        flat = list(itertools.chain.from_iterable(flat))
    return Array([float(x) for x in flat], shape)

def reshape(x, shape):
    return Array(x.flat, shape)

def zeros(shape, dtype=None):
    return Array([0.0] * math.prod(shape), shape)

def correct(x, /, *, offset=0):
    *batch, rows, columns = x.shape
    own = [i * columns + i + offset for i in range(rows) if 0 <= i + offset < columns]
    flat = [x.flat[m * rows * columns + i] for m in range(math.prod(batch)) for i in own]
    return Array(flat, [*batch, len(own)])

linalg = types.SimpleNamespace(diagonal=lambda *args, **keywords: diagonal(*args, **keywords))
"#;

/// Reading a large array by indexing takes seconds, so most tests give arrays a faster way.
pub const TOLIST: &str = r#"
def tolist(x):
    rows = x.flat
    for length in x.shape[:0:-1]:
        rows = [rows[i : i + length] for i in range(0, len(rows), length)]
    return rows if x.shape else rows[0]
Array.tolist = tolist
"#;

pub const WRONG_WHEN_EMPTY: &str = "
def diagonal(x, **keywords):
    return correct(x, **keywords) if x.flat else zeros([1])
";

/// Gives the library devices. Only an array in main memory can be read.
pub const DEVICES: &str = r#"
class Device:
    def __init__(self, name):
        self.name = name
    def __str__(self):
        return f"<{self.name}>"

DEVICES = CPU, FIRST, SECOND, VOID = [Device(x) for x in ("CPU", "GPU 0", "GPU 1", "void")]
__array_namespace_info__ = lambda: types.SimpleNamespace(devices=lambda: DEVICES)

def put(x, device):
    x = Array(x.flat, x.shape)
    x.device = {None: CPU, "fastest": SECOND, "ignored": CPU}.get(device, device)
    if x.device not in DEVICES:
        raise ValueError("unheard of")
    return x

def on_cpu(read):
    return lambda x, *index: read(x, *index) if x.device is CPU else 1 / 0

def placing(make):
    return lambda *args, dtype=None, device=None: put(make(*args), device)

Array.__getitem__, Array.tolist = on_cpu(Array.__getitem__), on_cpu(tolist)
Array.to_device = lambda x, device: x if x.device is VOID else put(x, device)
asarray, zeros = placing(asarray), placing(zeros)
reshape = lambda x, shape: put(Array(x.flat, shape), x.device)

def diagonal(x, **keywords):
    return put(correct(x, **keywords), x.device if x.flat else CPU)

def eye(n, columns=None, /, *, k=0, dtype=None, device=None):
    shape = n, n if columns is None else columns
    flat = [float(j - i == k) for i in range(n) for j in range(shape[1])]
    return put(Array(flat, shape), device)
"#;
