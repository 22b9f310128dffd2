//! cuFFT's plans, and each GPU's cache of them. Planning costs far more than a transform does.
#![allow(unsafe_code)]

use std::ptr::null_mut;
use std::sync::{Mutex, PoisonError};

use cudarc::cufft::sys::{self, cufftResult, cufftType};

use crate::backend::cuda::driver::{Current, Gpu};
use crate::backend::cuda::libraries::Library;
use crate::backend::cuda::memory;
use crate::dtype::DType;
use crate::error::{Result, bail};
use crate::program::fourier::Kind;
use crate::storage::Device;

const CUFFT: Library = Library {
    stem: "cufft",
    title: "cuFFT, which computes Fourier transforms on a GPU",
    is_present: sys::is_culib_present,
};

const MOST_PLANS: usize = 32;
/// Kept whatever their lengths, so that a transform and its inverse do not evict each other.
const FEWEST_PLANS: usize = 4;
/// The most that the lengths of all plans come to, since their tables are outside our pool.
const MOST_POINTS: usize = 1 << 24;
/// What `cudaMalloc` would give cuFFT.
const WORK_ALIGNMENT: usize = 256;

fn check(status: cufftResult, doing: &str) -> Result<()> {
    match status {
        cufftResult::CUFFT_SUCCESS => Ok(()),
        cufftResult::CUFFT_ALLOC_FAILED => {
            bail!(Allocation, "the GPU has no room for cuFFT to {doing}")
        }
        _ => bail!(Device, "cuFFT could not {doing}: status {}", status as u32),
    }
}

/// An unscaled transform of contiguous lines.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Job {
    pub kind: Kind,
    /// The dtype of the spectra.
    pub complex: DType,
    pub points: usize,
    pub lines: usize,
}

impl Job {
    fn cufft_type(self) -> cufftType {
        match (self.kind, self.complex == DType::Complex128) {
            (Kind::Complex, false) => cufftType::CUFFT_C2C,
            (Kind::FromReal, false) => cufftType::CUFFT_R2C,
            (Kind::ToReal, false) => cufftType::CUFFT_C2R,
            (Kind::Complex, true) => cufftType::CUFFT_Z2Z,
            (Kind::FromReal, true) => cufftType::CUFFT_D2Z,
            (Kind::ToReal, true) => cufftType::CUFFT_Z2D,
        }
    }

    /// Queues the transform. Only a complex one heeds `is_inverse`, or may be in place.
    ///
    /// # Safety
    /// Both addresses must hold the lines, and be aligned for `complex`. `to` must be ours to write,
    /// and so must `from` for a transform to real lines.
    pub(super) unsafe fn run(
        self,
        device: Device,
        from: u64,
        to: u64,
        is_inverse: bool,
    ) -> Result<()> {
        let gpu = Gpu::enter(device)?;
        // A plan has one work area, so it serves one thread at a time.
        let mut cache = gpu.plans.0.lock().unwrap_or_else(PoisonError::into_inner);
        let plan = cache.find_or_make(&gpu, self)?;
        let work_bytes = plan.work_bytes.next_multiple_of(WORK_ALIGNMENT);
        let work = memory::allocate(device, DType::UInt8, &[work_bytes])?;
        let (handle, sign) = (plan.handle, if is_inverse { 1 } else { -1 });
        // SAFETY: the caller's promise. A plan runs on the legacy default stream, in whose order the
        // work area is freed.
        let status = unsafe {
            if work_bytes > 0 {
                check(
                    sys::cufftSetWorkArea(handle, memory::address(&work) as _),
                    "take its work area",
                )?;
            }
            match self.cufft_type() {
                cufftType::CUFFT_C2C => sys::cufftExecC2C(handle, from as _, to as _, sign),
                cufftType::CUFFT_R2C => sys::cufftExecR2C(handle, from as _, to as _),
                cufftType::CUFFT_C2R => sys::cufftExecC2R(handle, from as _, to as _),
                cufftType::CUFFT_Z2Z => sys::cufftExecZ2Z(handle, from as _, to as _, sign),
                cufftType::CUFFT_D2Z => sys::cufftExecD2Z(handle, from as _, to as _),
                cufftType::CUFFT_Z2D => sys::cufftExecZ2D(handle, from as _, to as _),
            }
        };
        check(status, "transform")
    }
}

/// It is made and dropped with its GPU's context current.
struct Plan {
    job: Job,
    handle: sys::cufftHandle,
    work_bytes: usize,
}

impl Plan {
    fn new(job: Job) -> Result<Plan> {
        let (mut handle, mut points) = (0, job.points as i64);
        let doing = format!("plan a transform of {points} points");
        // SAFETY: the library was found, and each call gets room for its answer.
        unsafe {
            check(sys::cufftCreate(&mut handle), &doing)?;
            let mut plan = Plan { job, handle, work_bytes: 0 };
            check(sys::cufftSetAutoAllocation(handle, 0), &doing)?;
            // With no embedding, the strides and distances are ignored and lines are contiguous.
            let status = sys::cufftMakePlanMany64(
                handle,
                1,
                &mut points,
                null_mut(),
                1,
                1,
                null_mut(),
                1,
                1,
                job.cufft_type(),
                job.lines as i64,
                &mut plan.work_bytes,
            );
            check(status, &doing).map(|()| plan)
        }
    }
}

impl Drop for Plan {
    fn drop(&mut self) {
        // SAFETY: the handle is destroyed once, and the cache has waited for its work.
        unsafe { sys::cufftDestroy(self.handle) };
    }
}

#[derive(Default)]
pub(in crate::backend::cuda) struct Plans(Mutex<Cache>);

/// The least recently used first.
#[derive(Default)]
struct Cache(Vec<Plan>);

impl Cache {
    fn find_or_make(&mut self, gpu: &Current, job: Job) -> Result<&Plan> {
        if let Some(found) = self.0.iter().rposition(|plan| plan.job == job) {
            self.0[found..].rotate_left(1);
        } else {
            if self.0.is_empty() {
                CUFFT.require(gpu)?;
            }
            while self.0.len() >= FEWEST_PLANS && !self.has_room_for(job) {
                // Queued transforms may still read the plan's tables.
                gpu.wait()?;
                self.0.remove(0);
            }
            let plan = Plan::new(job).or_else(|_| {
                // cuFFT allocates outside our pool, and reports a full GPU in several ways.
                gpu.wait()?;
                self.0.clear();
                memory::trim(gpu)?;
                Plan::new(job)
            })?;
            self.0.push(plan);
        }
        Ok(self.0.last().expect("a plan was found or made"))
    }

    fn has_room_for(&self, job: Job) -> bool {
        let points: usize = self.0.iter().map(|plan| plan.job.points).sum();
        self.0.len() < MOST_PLANS && points + job.points <= MOST_POINTS
    }
}
