//! Finding NVIDIA's libraries, in a version that the driver and the GPU run.
#![allow(unsafe_code)]

use cudarc::driver::sys;

use super::driver::Gpu;
use crate::backend::exchange::LIBRARY_LOADER;
use crate::error::{Result, bail};

const OLDEST_MAJOR: i32 = 12;
/// CUDA 13 has no code for GPUs before this one.
const OLDEST_ARCHITECTURE_OF_13: i32 = 75;

pub(super) struct Library {
    /// As in its file's name.
    pub stem: &'static str,
    /// What it is, for errors.
    pub title: &'static str,
    /// It does no more than load the library.
    pub is_present: unsafe fn() -> bool,
}

impl Library {
    /// Loads the library, from the system or else with a binding's help.
    pub(super) fn require(&self, gpu: &Gpu) -> Result<()> {
        // SAFETY: this only loads NVIDIA's library.
        let is_present = || unsafe { (self.is_present)() };
        let is_loaded = |load: &fn(&str, i32)| {
            load(self.stem, newest_major(gpu));
            is_present()
        };
        if !is_present() && !LIBRARY_LOADER.get().is_some_and(is_loaded) {
            bail!(Device, "{}, was not found: {}", self.title, advice(gpu));
        }
        Ok(())
    }

    /// For the library that was loaded, which belongs to this major version of CUDA.
    pub(super) fn require_version(&self, gpu: &Gpu, major: i32) -> Result<()> {
        if !(OLDEST_MAJOR..=newest_major(gpu)).contains(&major) {
            bail!(
                Device,
                "{}, is that of CUDA {major}, which cannot be used with {} and its driver: take it \
                 off the loader's path, and {}",
                self.title,
                gpu.device,
                advice(gpu)
            );
        }
        Ok(())
    }
}

fn newest_major(gpu: &Gpu) -> i32 {
    let mut version = 0;
    // SAFETY: the driver has started, and there is room for its answer.
    unsafe { sys::cuDriverGetVersion(&mut version) };
    if gpu.architecture < OLDEST_ARCHITECTURE_OF_13 { OLDEST_MAJOR } else { version / 1000 }
}

fn advice(gpu: &Gpu) -> &'static str {
    match newest_major(gpu) {
        OLDEST_MAJOR => "install the CUDA 12 toolkit, or for Python the extra xparray[cuda12]",
        _ => "install the CUDA toolkit, or for Python the extra xparray[cuda]",
    }
}
