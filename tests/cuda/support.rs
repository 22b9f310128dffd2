//! What the tests of the back end share.

use std::env;
use std::process::Command;

use xparray::{self as xp, Array, DType, Device, DynArray, Result};

pub const GPU: Device = Device::Cuda(0);

/// Well-mixed bits for each index.
pub fn scrambled(shape: &[usize], seed: u64) -> Array<u64> {
    let mix = |index: u64| {
        let word = (index + (seed << 40) + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let word = (word ^ word >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        word ^ word >> 31
    };
    Array::from_vec(shape, (0..shape.iter().product::<usize>() as u64).map(mix).collect()).unwrap()
}

/// Whole numbers from `low` up to but not including `high`, whose sums are exact in any order.
pub fn whole(dtype: DType, shape: &[usize], low: i64, high: i64) -> DynArray {
    let seed = (shape.len() as u64 + high as u64) % 1000;
    let numbers = scrambled(shape, seed).map(|word| low + (word % (high - low) as u64) as i64);
    xp::astype(numbers.unwrap(), dtype, ..).unwrap()
}

/// The bits of each element, which tell signed zeros and NaNs apart.
pub fn exactly(x: &DynArray) -> (DType, Vec<usize>, Vec<u64>) {
    let x = x.to_device(Device::Cpu).unwrap();
    let parts = match x.dtype() {
        DType::Complex64 | DType::Complex128 => vec![xp::real(&x).unwrap(), xp::imag(&x).unwrap()],
        _ => vec![x.clone()],
    };
    let bits = |part: DynArray| match part.dtype().size() {
        1 => part.bitcast::<u8>()?.astype::<u64>()?.to_vec(),
        2 => part.bitcast::<u16>()?.astype::<u64>()?.to_vec(),
        4 => part.bitcast::<u32>()?.astype::<u64>()?.to_vec(),
        _ => part.bitcast::<u64>()?.to_vec(),
    };
    let words = parts.into_iter().flat_map(|part| bits(part).unwrap()).collect();
    (x.dtype(), x.shape().to_vec(), words)
}

/// Asserts that a function gives on the GPU, and leaves there, the bits that it gives on the CPU.
#[track_caller]
pub fn agrees<const N: usize>(
    operands: [&DynArray; N],
    function: impl Fn([DynArray; N]) -> Result<DynArray>,
) {
    let [expected, actual] = [Device::Cpu, GPU].map(|device| {
        let result = function(operands.map(|x| x.to_device(device).unwrap())).unwrap();
        assert_eq!(result.device(), device);
        exactly(&result)
    });
    let operands = operands.map(|x| (x.dtype(), x.shape()));
    assert_eq!((actual.0, &actual.1), (expected.0, &expected.1), "for {operands:?}");
    if let Some(at) = actual.2.iter().zip(&expected.2).position(|(a, b)| a != b) {
        panic!("element {at} is {:#x}, not {:#x}, for {operands:?}", actual.2[at], expected.2[at]);
    }
}

pub fn is_standin() -> bool {
    env::var_os("STANDIN_KERNELS").is_some()
}

/// Runs the calling test again in a process of its own with these settings, where it runs `work`.
/// Gives the stand-in's counts for that process, or nothing inside it or on a real GPU.
pub fn counted(
    settings: &[(&str, &str)],
    work: impl FnOnce() -> Result<()>,
) -> Option<serde_json::Value> {
    const INSIDE: &str = "XPARRAY_TEST_IS_ALONE";
    if env::var_os(INSIDE).is_some() {
        work().unwrap();
        std::process::exit(0);
    }
    let (counts, thread) = (tempfile::NamedTempFile::new().unwrap(), std::thread::current());
    // Only `run` can hide a library.
    let run = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cuda-standin/run");
    let output = Command::new(if is_standin() { run } else { "env" })
        .arg(env::current_exe().unwrap())
        .args(["--exact", thread.name().unwrap(), "--include-ignored", "--nocapture"])
        .envs(settings.iter().copied())
        .env(INSIDE, "1")
        .env("STANDIN_COUNTS", counts.path())
        .output()
        .unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    assert!(String::from_utf8_lossy(&output.stdout).contains("running 1 test"));
    is_standin().then(|| serde_json::from_reader(counts).unwrap())
}
