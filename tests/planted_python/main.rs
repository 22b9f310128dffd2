//! The checks that every function gets catch their faults, and blame nothing else. What the standard
//! permits is no failure. These need a `python3` with NumPy.

use std::collections::BTreeSet;
use std::io::Write;
use std::process::Command;

use serde_json::Value;

const LIBRARY: &str = include_str!("library.py");

struct Verdict {
    status: i32,
    text: String,
    /// Each function and check that failed.
    failed: BTreeSet<String>,
    /// What became of the example of the first failure, as a program of its own.
    example: String,
}

fn judge(change: &str, arguments: &str) -> Option<Verdict> {
    if !Command::new("python3")
        .args(["-c", "import numpy"])
        .output()
        .is_ok_and(|x| x.status.success())
    {
        // Straight to the stream, which the test harness does not capture.
        #[allow(clippy::explicit_write)]
        writeln!(std::io::stderr(), "skipped: this test needs python3 with NumPy").unwrap();
        return None;
    }
    let directory = tempfile::tempdir().unwrap();
    std::fs::write(directory.path().join("mock.py"), format!("{LIBRARY}\n{change}\n")).unwrap();
    let output = |program: &str, arguments: &[&str]| {
        let run = Command::new(program).args(arguments).current_dir(&directory).output().unwrap();
        (run.status.code().unwrap(), String::from_utf8([run.stdout, run.stderr].concat()).unwrap())
    };
    let dtypes = if arguments.contains("--dtype") { "" } else { "--dtype float64" };
    let all =
        format!("conform --python mock --json out.json --cases 0 {dtypes} --only {arguments}");
    let all = Vec::from_iter(all.split_whitespace());
    let (status, text) = output(env!("CARGO_BIN_EXE_xparray"), &all);
    let json = std::fs::read(directory.path().join("out.json")).expect(&text);
    let report: Value = serde_json::from_slice(&json).unwrap();
    let failures =
        || report["results"].as_array().unwrap().iter().filter(|x| x["status"] == "fail");
    let name = |x: &Value| format!("{} {}", x["function"], x["check"]).replace('"', "");
    let example =
        failures().next().map(|x| output("python3", &["-c", x["example"].as_str().unwrap()]).1);
    Some(Verdict {
        status,
        text,
        failed: failures().map(name).collect(),
        example: example.unwrap_or_default(),
    })
}

/// Exactly these checks must fail, and the first example must print `shown`.
#[track_caller]
fn caught(change: &str, arguments: &str, checks: &[&str], shown: &str) {
    let Some(Verdict { text, failed, example, .. }) = judge(change, arguments) else { return };
    assert_eq!(failed, checks.iter().map(ToString::to_string).collect(), "{change}\n{text}");
    assert!(example.contains(shown), "{change}\n{text}\nthe example printed {example}");
}

#[track_caller]
fn permitted(change: &str, arguments: &str, remark: &str) {
    let Some(Verdict { status, text, .. }) = judge(change, arguments) else { return };
    assert!(status == 0 && text.contains(remark), "{change}\n{text}");
}

#[test]
fn one_array_as_two_arguments() {
    let shortcut = "equal = lambda a, b: own(numpy.equal)(a, b) | (a is b)";
    caught(shortcut, "equal", &["equal same-array"], "True");
    let cached =
        "concat = lambda xs, **k: own(numpy.concat)([*{id(x): x for x in xs}.values()], **k)";
    caught(cached, "concat", &["concat same-array"], "[");
}

#[test]
fn writes_from_an_overlapping_view() {
    let by_rows = "
def subtract_by_rows(x, y):
    if x.ndim == 0 or len(x) > 99 or numpy.shape(y) != x.shape:
        return numpy.ndarray.__isub__(x, y)
    for i in range(len(x)):
        numpy.asarray(x)[i] -= numpy.asarray(y)[i]
    return x
Array.__isub__ = subtract_by_rows";
    caught(by_rows, "subtract", &["subtract overlap", "subtract stepped-overlap"], "[");
    let product = "
def multiply_by_rows(x, y):
    for i in range(x.shape[-2]):
        numpy.asarray(x)[..., i : i + 1, :] = numpy.asarray(x)[..., i : i + 1, :] @ numpy.asarray(y)
    return x
Array.__imatmul__ = multiply_by_rows";
    caught(
        product,
        "matmul",
        &["matmul overlap", "matmul same-array", "matmul stepped-overlap"],
        "[",
    );
    let in_blocks = "
def assign(x, key, y):
    x, y = numpy.asarray(x), numpy.asarray(y)
    if y.ndim != 1 or y.size < 100_000 or not numpy.shares_memory(x, y):
        x[key] = y
    else:
        x[key][:4096] = y[:4096]
        x[key][4096:] = y[4096:]
Array.__setitem__ = assign";
    caught(
        in_blocks,
        "__setitem__",
        &["__setitem__ overlap", "__setitem__ same-array", "__setitem__ stepped-overlap"],
        "[",
    );
}

#[test]
fn a_result_that_is_kept_or_reused() {
    let memoised = "import functools\neye = functools.cache(own(numpy.eye))";
    caught(memoised, "eye,ones", &["eye independence"], "77");
    let scratch = "
buffers = {}
def sort(x, **keywords):
    result = own(numpy.sort)(x, **keywords)
    if x.size < 100_000:
        return result
    buffer = buffers.setdefault(x.shape, result)
    buffer[...] = result
    return buffer";
    let stale = "
last = [None, None]
def cumulative_sum(x, **keywords):
    if last[0] is not x:
        last[:] = x, own(numpy.cumulative_sum)(x, **keywords)
    return last[1].copy()";
    caught(stale, "cumulative_sum", &["cumulative_sum independence"], "[");
    caught(scratch, "sort", &["sort independence", "sort keyword-descending"], "77");
}

#[test]
fn a_copy_that_is_none_from_some_source() {
    let unless = |condition| {
        format!(
            "asarray = lambda x, copy=None, **k: \
             own(numpy.asarray)(x, copy=None if copy and ({condition}) else copy, **k)"
        )
    };
    let strided = unless("isinstance(x, Array) and not x.flags.c_contiguous");
    caught(&strided, "asarray", &["asarray true-copies"], "[");
    let buffer = unless("isinstance(x, memoryview)");
    caught(&buffer, "asarray", &["asarray copies-of-buffers"], "memoryview changes with it");
    let compacting = "from_dlpack = own(lambda x, **k: numpy.from_dlpack(x, **k).copy())";
    caught(compacting, "from_dlpack", &["from_dlpack views-of-foreign-arrays"], "though told not");
}

#[test]
fn a_fault_at_a_high_rank_or_in_a_large_view() {
    let when = |function: &str, condition: &str| {
        format!(
            "def {function}(x, *args, **k):\n  result = own(numpy.{function})(x, *args, **k)\n  \
             return -result if {condition} else result"
        )
    };
    caught(&when("exp", "x.ndim == 8"), "exp", &["exp added-axes", "exp high-ranks"], "-");
    caught(&when("vecdot", "x.ndim == 8"), "vecdot", &["vecdot added-axes"], "[");
    for layout in ["min(x.strides) < 0", "0 in x.strides", "x.ndim == 3 and not x.flags.forc"] {
        let fault = when("exp", &format!("x.size > 2**18 and {layout}"));
        caught(&fault, "exp", &["exp large-layouts"], "-");
    }
}

#[test]
fn a_scale_that_is_taken_from_the_whole_batch() {
    let scaled = "
def vector_norm(x, **keywords):
    peak = numpy.abs(numpy.asarray(x)).max(initial=0)
    peak = peak if 1e50 < peak < numpy.inf and keywords.get('ord', 2) == 2 else 1
    return own(numpy.linalg.vector_norm)(x / peak, **keywords) * peak
linalg.vector_norm = vector_norm";
    caught(scaled, "linalg.vector_norm", &["linalg.vector_norm scales"], "0.");
}

#[test]
fn an_integer_that_passes_through_a_float() {
    let rounded = "less = lambda a, b: own(numpy.less)(a, float(b) if type(b) is int and 2**53 < b < 2**62 else b)";
    caught(rounded, "less --dtype int64", &["less big-integers"], "False");
}

#[test]
fn a_device_that_is_lost_or_ignored() {
    let lost = "flip = lambda x, **k: put(numpy.flip(x, **k), 'cpu')";
    caught(lost, "flip,roll", &["flip devices"], "cpu");
    for function in ["zeros_like", "eye"] {
        let ignored =
            format!("{function} = lambda *x, device=None, **k: own(numpy.{function})(*x, **k)");
        caught(&ignored, function, &[&format!("{function} devices")], "]");
    }
    let still = "Array.to_device = lambda x, device, stream=None: x";
    caught(still, "to_device,flip", &["to_device devices"], "pu");
}

#[test]
fn each_part_of_the_namespace() {
    let all = "namespace --skip to_device,device,dtype,ndim,size";
    permitted("", all, "0 failed");
    let faults = "
pi, e, inf, nan, newaxis = 3.0, 2.718, 1e308, 0.0, ...
capabilities = {'boolean indexing': 1}
info.default_device = lambda: 'gpu'
info.dtypes = lambda device=None, kind=None: inspection.dtypes()
info.default_dtypes = lambda device=None: {**inspection.default_dtypes(), 'integral': numpy.int32}
Array.__array_namespace__ = lambda x, api_version=None: types
Array.__dlpack_device__ = lambda x: (1, None)
Array.__dlpack__ = lambda x, **k: numpy.ndarray.__dlpack__(x + 1, **{**k, 'dl_device': None})";
    let checks = [
        "__array_namespace__ functions",
        "__array_namespace__ versions",
        "__array_namespace_info__ capabilities",
        "__array_namespace_info__ default-device",
        "__array_namespace_info__ default-dtypes",
        "__array_namespace_info__ dtypes",
        "__array_namespace_info__ max-dimensions",
        "__dlpack__ copy",
        "__dlpack__ keywords",
        "__dlpack__ values",
        "__dlpack_device__ value",
        "e value",
        "inf value",
        "nan value",
        "newaxis value",
        "pi value",
    ];
    caught(faults, all, &checks, "AssertionError: its namespace has no");
}

#[test]
fn what_a_library_declares_is_not_asked() {
    let static_shapes = "
capabilities.update({'boolean indexing': False, 'data-dependent shapes': False, 'max dimensions': 5})
nonzero = refuse
exp = lambda x: refuse() if x.ndim > 5 else own(numpy.exp)(x)
Array.__getitem__ = lambda x, key: refuse() if getattr(key, 'dtype', 0) == numpy.bool else put(numpy.asarray(x)[key], x.device)";
    permitted(static_shapes, "nonzero,exp,__getitem__", "NOT JUDGED nonzero: the library declares");
    permitted("Array.__float__ = refuse", "__float__,__int__", "NOT JUDGED __float__");
    let only_nan = "Array.__float__ = lambda x: refuse() if x != x else x.item()";
    caught(only_nan, "__float__", &["__float__ nan"], "");
}

#[test]
fn a_library_is_judged_by_its_own_version() {
    let older = "
__array_api_version__ = '2023.12'
diff = refuse
copysign = lambda a, b: own(numpy.copysign)(a, b) if isinstance(a, Array) == isinstance(b, Array) else refuse()";
    permitted(older, "diff,copysign", "NOT JUDGED diff: not in version 2023.12");
    let Some(later) = judge(older, "diff,copysign --api-version 2024.12") else { return };
    assert!(later.failed.contains("diff values") && later.failed.contains("copysign scalars"));
}

#[test]
fn one_cause_is_one_finding() {
    let immutable = "Array.__setitem__, Array.__iadd__ = refuse, lambda x, y: put(x + y, x.device)";
    caught(immutable, "__setitem__,add,astype", &["__setitem__ exists"], "refused");
    let placeless = "
def put(x, device):
    return numpy.asarray(x).view(Array)
def absent(x):
    raise AttributeError('device')
Array.__array_finalize__, Array.device = lambda x, source: None, property(absent)
arange = lambda *args, device=None, **k: put(numpy.arange(*args, **k), None)
asarray = lambda *args, device=None, **k: put(numpy.asarray(*args, **k), None)";
    caught(placeless, "arange,device", &["device shapes"], "AttributeError");
}

#[test]
fn functions_that_share_a_fault_share_its_finding() {
    let causes = |change: &str, arguments: &str, expected: &[&str]| {
        let Some(Verdict { text, .. }) = judge(change, arguments) else { return };
        let headings = text.lines().filter_map(|line| line.strip_prefix("FAIL "));
        let found = Vec::from_iter(headings.filter_map(|line| line.split("  #").next()));
        assert_eq!(found, expected, "{text}");
    };
    let weak = "
def weakly(f):
    def call(x, y):
        if isinstance(x, Array) and isinstance(y, Array) and x.ndim and not y.ndim:
            y = y.astype(x.dtype)
        return own(f)(x, y)
    return call
add, bitwise_or = weakly(numpy.add), weakly(numpy.bitwise_or)";
    causes(weak, "add,bitwise_or --dtype int8,float32", &["add+bitwise_or promotion-0d"]);
    let by_rows = "
def by_rows(f):
    def update(x, y):
        if x.ndim == 0 or len(x) > 99 or numpy.shape(y) != x.shape:
            return f(x, y)
        for i in range(len(x)):
            f(numpy.asarray(x)[i : i + 1], numpy.asarray(y)[i : i + 1])
        return x
    return update
Array.__ixor__, Array.__isub__ = by_rows(numpy.ndarray.__ixor__), by_rows(numpy.ndarray.__isub__)";
    let both = "bitwise_xor,subtract --dtype int32,float64";
    causes(by_rows, both, &["bitwise_xor+subtract overlap+stepped-overlap"]);
    let fussy = "
fussy = lambda f: own(lambda x: f(x) if x.size else refuse())
bitwise_invert, sin = fussy(numpy.bitwise_invert), fussy(numpy.sin)";
    causes(fussy, "bitwise_invert,sin --dtype int32,float64", &["bitwise_invert+sin shapes"]);
    let merely_wrong = "
doubled = lambda f: own(lambda x: f(x) * (1 + (x.size > 50_000)))
sin, tan = doubled(numpy.sin), doubled(numpy.tan)";
    causes(merely_wrong, "sin,tan", &["sin large float64", "tan large float64"]);
}

#[test]
fn a_lazy_result_is_computed() {
    let lazy = |values| {
        format!(
            "class Lazy:\n  shape = (None,)\n  def __init__(self, x): self.x, self.dtype, self.device = x, x.dtype, x.device\n  \
             def compute(self): return {values}\nunique_values = Lazy"
        )
    };
    permitted(
        &lazy("numpy.unique(numpy.asarray(self.x), equal_nan=False)"),
        "unique_values",
        "0 skipped",
    );
    let Some(wrong) = judge(&lazy("numpy.ravel(self.x)"), "unique_values") else { return };
    assert!(wrong.failed.contains("unique_values few-values"), "{}", wrong.text);
}

#[test]
fn only_a_slight_error_is_advisory() {
    let off_by = |factor| {
        format!("exp = own(lambda x: numpy.exp(x) * numpy.where((x > 0.1) & (x < 9), {factor}, 1))")
    };
    permitted(&off_by("1 + 1e-9"), "exp --advisory-accuracy", "ADVISORY exp");
    let Some(gross) = judge(&off_by("2"), "exp --advisory-accuracy") else { return };
    assert!(gross.status == 1 && gross.text.contains("FAIL exp"), "{}", gross.text);
}

#[test]
fn liberties_that_the_standard_leaves() {
    let casts = "can_cast = lambda a, b: numpy.can_cast(getattr(a, 'dtype', a) if isinstance(a, Array) else a, b) or numpy.dtype(b).kind == 'b'";
    permitted(casts, "can_cast", "0 failed");
    let ends = "linspace = own(lambda *x, **k: numpy.linspace(*x, **k) * (1 + 2**-52))";
    permitted(ends, "linspace", "0 failed");
    let limits = "finfo = lambda x: numpy.finfo(x.dtype if isinstance(x, Array) else x)";
    permitted(limits, "finfo --dtype float32 --device gpu", "0 failed");
}

#[test]
fn only_a_subnormal_result_may_be_flushed() {
    let below = |least| {
        format!(
            "flush = lambda y: y * (abs(y) >= {least} * numpy.finfo(y.dtype).smallest_normal)\n\
             linalg.det = own(lambda x: flush(numpy.linalg.det(x)))"
        )
    };
    permitted(&below("1"), "linalg.det --dtype float32", "0 failed");
    let Some(normal) = judge(&below("1e9"), "linalg.det --dtype float32") else { return };
    assert_eq!(normal.status, 1, "{}", normal.text);
}
