//! Loading NVIDIA's libraries from pip's wheels, which are not on the loader's path.
#![allow(unsafe_code)]

use std::ffi::CString;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use pyo3::prelude::*;
use xparray::foreign::shared::LIBRARY_LOADER;

/// `sys.path` at import, since a library is looked for without the GIL.
static ROOTS: OnceLock<Vec<PathBuf>> = OnceLock::new();

/// The files of a library, each after those that it needs, as their wheel for CUDA 12 and the start
/// of their name.
fn parts(library: &str) -> &'static [(&'static str, &'static str)] {
    match library {
        "nvrtc" => &[("cuda_nvrtc", "libnvrtc-builtins.so."), ("cuda_nvrtc", "libnvrtc.so.")],
        "cublas" => &[("cublas", "libcublasLt.so."), ("cublas", "libcublas.so.")],
        "cufft" => &[("nvjitlink", "libnvJitLink.so."), ("cufft", "libcufft.so.")],
        _ => &[],
    }
}

fn find(major: i32, &(wheel, start): &(&str, &str)) -> Option<PathBuf> {
    // From CUDA 13, the wheels share one folder.
    let folder = if major == 12 { wheel.into() } else { format!("cu{major}") };
    let folders = ROOTS.get()?.iter().map(|root| root.join("nvidia").join(&folder).join("lib"));
    let mut files = folders.filter_map(|folder| folder.read_dir().ok()).flatten().flatten();
    files
        .find(|file| file.file_name().as_bytes().starts_with(start.as_bytes()))
        .map(|file| file.path())
}

/// Once loaded, a library answers to its bare name. It stays for good.
fn open(path: &Path) -> bool {
    CString::new(path.as_os_str().as_bytes()).is_ok_and(|path| {
        // SAFETY: it is a C string, and names a library of NVIDIA's that the user installed.
        !unsafe { libc::dlopen(path.as_ptr(), libc::RTLD_LAZY | libc::RTLD_LOCAL) }.is_null()
    })
}

/// Takes the newest that the driver and the GPU run.
fn load(library: &str, newest_major: i32) {
    let Some((main, needs)) = parts(library).split_last() else { return };
    for major in (12..=newest_major).rev() {
        if let Some(path) = find(major, main) {
            // One that is missing here may be on the loader's path.
            needs.iter().filter_map(|part| find(major, part)).for_each(|path| _ = open(&path));
            if open(&path) {
                return;
            }
        }
    }
}

pub fn register(py: Python<'_>) -> PyResult<()> {
    let entries = py.import("sys")?.getattr("path")?.try_iter()?;
    let roots = entries.filter_map(|entry| entry.ok()?.extract::<PathBuf>().ok());
    // A relative entry would follow the working directory.
    let roots = roots.filter(|root| root.is_absolute()).collect();
    ROOTS.get_or_init(|| roots);
    LIBRARY_LOADER.get_or_init(|| load);
    Ok(())
}
