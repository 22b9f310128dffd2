//! The driver, and each GPU's context and pool.
#![allow(unsafe_code)]

use std::ffi::CStr;
use std::marker::PhantomData;
use std::ops::Deref;
use std::ptr::{null, null_mut};
use std::sync::OnceLock;

use cudarc::driver::sys::{self, CUdevice_attribute, CUresult};

use super::launch::Kernels;
use super::matmul::Blas;
use crate::error::{Error, ErrorKind, Result, bail};
use crate::storage::Device;

/// The legacy default stream, which PyTorch and CuPy also use unless told otherwise.
pub(super) const STREAM: sys::CUstream = null_mut();

/// CUDA 12.0, as the driver numbers it.
const OLDEST_DRIVER: i32 = 12_000;

/// Turns the driver's answer into an error that says what it could not do. A status is shown as a
/// number, here and for the other libraries, since they may be newer than `cudarc`'s names.
pub(super) fn check(status: CUresult, doing: &str) -> Result<()> {
    if status == CUresult::CUDA_SUCCESS {
        return Ok(());
    }
    let mut text = null();
    // SAFETY: the driver answered, so it is loaded, and it gives null or a static string.
    let reason = unsafe {
        sys::cuGetErrorString(status, &mut text);
        if text.is_null() { c"no reason given" } else { CStr::from_ptr(text) }
    };
    let is_full = status == CUresult::CUDA_ERROR_OUT_OF_MEMORY;
    let kind = if is_full { ErrorKind::Allocation } else { ErrorKind::Device };
    let reason = reason.to_string_lossy();
    Err(Error::new(kind, format!("CUDA could not {doing}: {reason} (error {})", status as u32)))
}

struct Driver {
    process: u32,
    gpus: Vec<OnceLock<Gpu>>,
}

static DRIVER: OnceLock<Result<Driver>> = OnceLock::new();

impl Driver {
    fn get() -> Result<&'static Driver> {
        let driver = DRIVER.get_or_init(Driver::load).as_ref().map_err(Error::clone)?;
        if driver.process != std::process::id() {
            bail!(
                Device,
                "a forked process cannot use its parent's CUDA; spawn the process instead"
            );
        }
        Ok(driver)
    }

    fn load() -> Result<Driver> {
        let (mut version, mut count) = (0, 0);
        // SAFETY: the library is found before it is called, and each call gets room for its answer.
        unsafe {
            if !sys::is_culib_present() {
                bail!(Device, "there is no CUDA driver: NVIDIA's libcuda was not found");
            }
            check(sys::cuDriverGetVersion(&mut version), "tell its version")?;
            if version < OLDEST_DRIVER {
                let (major, minor) = (version / 1000, version % 1000 / 10);
                bail!(
                    Device,
                    "the driver is for CUDA {major}.{minor}, and 12.0 or later is needed"
                );
            }
            match sys::cuInit(0) {
                CUresult::CUDA_ERROR_NO_DEVICE => {}
                status => {
                    check(status, "start its driver")?;
                    check(sys::cuDeviceGetCount(&mut count), "count its devices")?;
                }
            }
        }
        let gpus = (0..count).map(|_| OnceLock::new()).collect();
        Ok(Driver { process: std::process::id(), gpus })
    }
}

/// How many GPUs this process can use.
pub(crate) fn count() -> usize {
    Driver::get().map_or(0, |driver| driver.gpus.len())
}

/// The GPUs that have been used. Asking does not start the driver.
pub(super) fn opened() -> impl Iterator<Item = Device> {
    let gpus = DRIVER.get().into_iter().flatten().flat_map(|driver| &driver.gpus);
    gpus.filter_map(OnceLock::get).map(|gpu| gpu.device)
}

pub(super) struct Gpu {
    pub device: Device,
    /// The primary context, which PyTorch, CuPy and JAX share.
    pub context: sys::CUcontext,
    pub pool: sys::CUmemoryPool,
    /// The compute capability, such as 90 for 9.0.
    pub architecture: i32,
    pub kernels: Kernels,
    pub blas: Blas,
    #[cfg(feature = "fft")]
    pub plans: super::fft::Plans,
}

// SAFETY: the driver's handles may be used from any thread.
unsafe impl Send for Gpu {}
// SAFETY: as above.
unsafe impl Sync for Gpu {}

impl Gpu {
    /// Makes a GPU's context current on this thread, at least until the result is dropped.
    pub(super) fn enter(device: Device) -> Result<Current> {
        let Device::Cuda(index) = device else { unreachable!("{device} is not a GPU") };
        let gpus = &Driver::get()?.gpus;
        let Some(slot) = gpus.get(index) else {
            match gpus.len() {
                0 => bail!(Device, "there is no device {device}: the CUDA driver sees no GPU"),
                1 => bail!(Device, "there is no device {device}: the only GPU is cuda:0"),
                n => bail!(Device, "there is no device {device}: the last GPU is cuda:{}", n - 1),
            }
        };
        let gpu = match slot.get() {
            Some(gpu) => gpu,
            // A failure is not kept, since a full GPU may have room later.
            None => Gpu::open(index).map(|gpu| slot.get_or_init(|| gpu))?,
        };
        let mut current = null_mut();
        // SAFETY: there is room for the answer, and the GPU's context is never released.
        unsafe {
            check(sys::cuCtxGetCurrent(&mut current), "find this thread's context")?;
            // A thread with no context keeps the first GPU's, as it does under CUDA's runtime. Code
            // that then waits for "the" context, to time us, waits for ours.
            if current.is_null() && index == 0 {
                check(sys::cuCtxSetCurrent(gpu.context), "enter a device's context")?;
                current = gpu.context;
            }
        }
        let pushed = (current != gpu.context).then(|| Pushed::new(gpu.context)).transpose()?;
        Ok(Current { gpu, _pushed: pushed })
    }

    fn open(index: usize) -> Result<Gpu> {
        use CUdevice_attribute::*;
        let (mut handle, mut context, mut pool) = (0, null_mut(), null_mut());
        // SAFETY: each call gets room for its answer. The pool's properties are plain integers,
        // which are valid as zeros, and the threshold is the `u64` that the attribute takes.
        unsafe {
            check(sys::cuDeviceGet(&mut handle, index as i32), "find a device")?;
            let attribute = |which| {
                let mut value = 0;
                check(sys::cuDeviceGetAttribute(&mut value, which, handle), "describe a device")?;
                Ok::<_, Error>(value)
            };
            if attribute(CU_DEVICE_ATTRIBUTE_MEMORY_POOLS_SUPPORTED)? == 0 {
                bail!(Device, "cuda:{index} has no stream-ordered memory pools, which are needed");
            }
            let architecture = 10 * attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR)?
                + attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR)?;
            check(sys::cuDevicePrimaryCtxRetain(&mut context, handle), "open a device")?;
            let _pushed = Pushed::new(context)?;

            let mut properties: sys::CUmemPoolProps = std::mem::zeroed();
            properties.allocType = sys::CUmemAllocationType::CU_MEM_ALLOCATION_TYPE_PINNED;
            properties.location.type_ = sys::CUmemLocationType::CU_MEM_LOCATION_TYPE_DEVICE;
            properties.location.id = index as i32;
            check(sys::cuMemPoolCreate(&mut pool, &properties), "create a memory pool")?;
            // By default a pool gives its memory back at every wait.
            let (threshold, mut kept) =
                (sys::CUmemPool_attribute::CU_MEMPOOL_ATTR_RELEASE_THRESHOLD, u64::MAX);
            let status = sys::cuMemPoolSetAttribute(pool, threshold, (&raw mut kept).cast());
            check(status, "set up a memory pool")?;
            Ok(Gpu {
                device: Device::Cuda(index),
                context,
                pool,
                architecture,
                kernels: Kernels::default(),
                blas: Blas::default(),
                #[cfg(feature = "fft")]
                plans: Default::default(),
            })
        }
    }
}

/// A context over the thread's own, which is what PyTorch and CuPy take as their current device.
struct Pushed(PhantomData<*const ()>);

impl Pushed {
    fn new(context: sys::CUcontext) -> Result<Pushed> {
        // SAFETY: the context was retained, and is never released.
        check(unsafe { sys::cuCtxPushCurrent_v2(context) }, "enter a device's context")?;
        Ok(Pushed(PhantomData))
    }
}

impl Drop for Pushed {
    fn drop(&mut self) {
        // SAFETY: this pops what `new` pushed on the same thread.
        unsafe { sys::cuCtxPopCurrent_v2(&mut null_mut()) };
    }
}

/// A GPU whose context is current on this thread.
pub(super) struct Current {
    gpu: &'static Gpu,
    _pushed: Option<Pushed>,
}

impl Current {
    /// Waits until all that was queued is done.
    pub(super) fn wait(&self) -> Result<()> {
        // SAFETY: a context is current.
        check(unsafe { sys::cuStreamSynchronize(STREAM) }, "finish its work")
    }
}

impl Deref for Current {
    type Target = Gpu;

    fn deref(&self) -> &Gpu {
        self.gpu
    }
}
