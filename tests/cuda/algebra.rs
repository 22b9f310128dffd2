//! Matrix products and Fourier transforms, against their definitions.

mod products;
#[cfg(feature = "fft")]
mod transforms;

use std::ffi::{CStr, c_char, c_int, c_void};

use xparray::{self as xp, Array, Complex, DType, Device, DynArray, Result, s};

use crate::support::{GPU, counted, is_standin};

type C64 = Complex<f64>;

/// Whole numbers from -5 to 5 with no symmetry, so that every order of summation is exact.
fn pattern(shape: &[usize], seed: usize, is_complex: bool) -> Result<Array<C64>> {
    Array::from_fn(shape, |at| {
        let mixed = at.iter().fold(seed, |mixed, i| (mixed * 31 + i * i + 3 * i) % 1009);
        let part = |mixed: usize| (mixed % 11) as f64 - 5.0;
        C64::new(part(mixed), if is_complex { part(mixed / 11) } else { 0.0 })
    })
}

/// Unsigned integers wrap.
fn narrowed(x: &Array<C64>, dtype: DType) -> Result<DynArray> {
    match dtype {
        DType::Complex64 | DType::Complex128 => xp::astype(x, dtype, ..),
        _ => xp::astype(xp::real(x)?.astype::<i64>()?, dtype, ..),
    }
}

/// The same values on the GPU: by rows, by columns, inside wider rows, and backwards with gaps.
fn layouts(x: &DynArray) -> Result<[DynArray; 4]> {
    let wider = xp::concat([x.slice(s![..., ..1])?, x.clone()], -1)?;
    let doubled = xp::repeat(xp::flip(x, ..)?, 2, -1)?;
    Ok([
        x.to_device(GPU)?,
        x.mt()?.to_device(GPU)?.mt()?,
        wider.to_device(GPU)?.slice(s![..., 1..])?,
        xp::flip(doubled.to_device(GPU)?.slice(s![..., ..;2])?, ..)?,
    ])
}

fn on_host(x: DynArray) -> Result<DynArray> {
    assert_eq!(x.device(), GPU);
    x.to_device(Device::Cpu)
}

/// Runs `work` in a process of its own with these settings, unless the GPU is real.
fn on_standin(settings: &[(&str, &str)], work: impl FnOnce() -> Result<()>) {
    if is_standin() {
        counted(settings, work);
    }
}

/// One of the stand-in's counts.
#[allow(unsafe_code)]
fn count(name: &CStr) -> u64 {
    unsafe extern "C" {
        fn dlopen(file: *const c_char, mode: c_int) -> *mut c_void;
        fn dlsym(
            library: *mut c_void,
            name: *const c_char,
        ) -> Option<extern "C" fn(*const c_char) -> u64>;
    }
    const RTLD_NOW: c_int = 2;
    // SAFETY: the stand-in exports a function of this name and type.
    let read = unsafe { dlsym(dlopen(c"libcuda.so".as_ptr(), RTLD_NOW), c"standinCount".as_ptr()) };
    read.expect("this is the stand-in")(name.as_ptr())
}

/// How many launches some work takes. Nothing may pass through the host.
fn launches<T>(work: impl FnOnce() -> Result<T>) -> Result<u64> {
    let traffic = || [c"bytes_to_host", c"bytes_to_device"].map(count);
    let before = (count(c"launches"), traffic());
    work()?;
    assert_eq!(traffic(), before.1);
    Ok(count(c"launches") - before.0)
}

/// Leaves the pool holding all of a GPU that has `FULL_GPU` as its memory.
fn fill_pool() -> Result<()> {
    Array::from(vec![0u8; (4 << 20) - (64 << 10)]).to_device(GPU).map(drop)
}

const FULL_GPU: (&str, &str) = ("STANDIN_MEMORY", "4194304");
