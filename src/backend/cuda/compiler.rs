//! NVRTC, which compiles CUDA C++ at run time.
#![allow(unsafe_code)]

use std::ffi::CString;
use std::ptr::{null, null_mut};
use std::sync::OnceLock;

use cudarc::nvrtc::sys::{self, nvrtcResult};

use super::driver::Gpu;
use super::libraries::Library;
use crate::error::{Error, ErrorKind, Result, bail};

const NVRTC: Library = Library {
    stem: "nvrtc",
    title: "NVRTC, the compiler of GPU kernels",
    is_present: sys::is_culib_present,
};

/// A contracted `a * b + c` would not have the CPU's bits. Lambdas need `-default-device`.
pub(super) const OPTIONS: [&str; 3] = ["--fmad=false", "--std=c++17", "-default-device"];

fn check(status: nvrtcResult) -> Result<()> {
    if status != nvrtcResult::NVRTC_SUCCESS {
        bail!(Device, "{}, failed with status {}", NVRTC.title, status as u32);
    }
    Ok(())
}

/// Proof that NVRTC is loaded.
#[derive(Clone, Copy, Hash)]
pub(super) struct Compiler {
    version: [i32; 2],
}

impl Compiler {
    pub(super) fn get(gpu: &Gpu) -> Result<Compiler> {
        static FOUND: OnceLock<Compiler> = OnceLock::new();
        if let Some(found) = FOUND.get() {
            return Ok(*found);
        }
        NVRTC.require(gpu)?;
        let (mut major, mut minor) = (0, 0);
        // SAFETY: the library was found, and there is room for its answer.
        check(unsafe { sys::nvrtcVersion(&mut major, &mut minor) })?;
        NVRTC.require_version(gpu, major)?;
        Ok(*FOUND.get_or_init(|| Compiler { version: [major, minor] }))
    }

    /// Machine code, since a driver older than NVRTC refuses its PTX.
    pub(super) fn compile(self, source: &str, architecture: i32) -> Result<Vec<u8>> {
        let text = |text: &str| {
            let refusal = |_| Error::new(ErrorKind::Value, "CUDA code holds a NUL");
            CString::new(text).map_err(refusal)
        };
        let (source, target) = (text(source)?, format!("--gpu-architecture=sm_{architecture}"));
        let options: Vec<_> =
            OPTIONS.into_iter().chain([&*target]).map(text).collect::<Result<_>>()?;
        let options = Vec::from_iter(options.iter().map(|option| option.as_ptr()));
        let (mut handle, mut size) = (null_mut(), 0);
        // SAFETY: the strings outlive the calls, and each buffer has the size that NVRTC names.
        unsafe {
            let name = c"kernel.cu".as_ptr();
            check(sys::nvrtcCreateProgram(&mut handle, source.as_ptr(), name, 0, null(), null()))?;
            let program = Program(handle);
            let status =
                sys::nvrtcCompileProgram(program.0, options.len() as i32, options.as_ptr());
            if status != nvrtcResult::NVRTC_SUCCESS {
                check(sys::nvrtcGetProgramLogSize(program.0, &mut size))?;
                let mut log = vec![0u8; size];
                check(sys::nvrtcGetProgramLog(program.0, log.as_mut_ptr().cast()))?;
                let ([major, minor], log) = (self.version, String::from_utf8_lossy(&log));
                bail!(
                    Device,
                    "NVRTC {major}.{minor} could not compile a kernel for sm_{architecture}:\n{}",
                    log.trim_end_matches(['\0', '\n'])
                );
            }
            check(sys::nvrtcGetCUBINSize(program.0, &mut size))?;
            let mut image = vec![0u8; size];
            check(sys::nvrtcGetCUBIN(program.0, image.as_mut_ptr().cast()))?;
            Ok(image)
        }
    }
}

struct Program(sys::nvrtcProgram);

impl Drop for Program {
    fn drop(&mut self) {
        // SAFETY: NVRTC made it, and it is destroyed once.
        unsafe { sys::nvrtcDestroyProgram(&mut self.0) };
    }
}
