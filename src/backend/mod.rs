//! The primitives that every function is composed of, and the choice of a back end by device.
//!
//! Each primitive is one `match` on the device, so a new device is a list of compile errors.

/// The arm for a GPU, or the reason that this build has none.
macro_rules! on_gpu {
    ($work:expr) => {{
        #[cfg(feature = "cuda")]
        let result = $work;
        #[cfg(not(feature = "cuda"))]
        let result = Err($crate::Error::new(
            $crate::ErrorKind::Device,
            "xparray was built without its feature `cuda`, which a GPU needs",
        ));
        result
    }};
}

mod copy;
mod cpu;
#[cfg(feature = "cuda")]
mod cuda;
mod evaluate;
pub(crate) mod exchange;
pub(crate) mod host;
mod memory;
mod primitives;
mod products;
pub(crate) mod shortcut;

pub(crate) use copy::full;
pub(crate) use evaluate::*;
pub(crate) use memory::*;
pub(crate) use primitives::*;
