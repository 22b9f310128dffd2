//! Finding NVIDIA's libraries where the system's loader does not look.
#![allow(unsafe_code)]

use cudarc::driver::sys;

use crate::backend::exchange::LIBRARY_LOADER;

/// Whether there is a library such as `nvrtc`, once a binding has had its chance to load it. The
/// driver must have started.
///
/// # Safety
/// `is_present` must do no more than load that library.
pub(super) unsafe fn find(name: &str, is_present: unsafe fn() -> bool) -> bool {
    // SAFETY: the caller's promise, and there is room for the driver's answer.
    unsafe {
        is_present()
            || LIBRARY_LOADER.get().is_some_and(|load| {
                let mut version = 0;
                sys::cuDriverGetVersion(&mut version);
                load(name, version / 1000);
                is_present()
            })
    }
}
