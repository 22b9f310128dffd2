//! Allocating on a GPU, and copying to and from one.
#![allow(unsafe_code)]

use cudarc::driver::sys::{self, CUdeviceptr, CUresult};

use super::driver::{self, Current, Gpu, STREAM, check};
use crate::dtype::{DType, Element};
use crate::error::{Result, bail};
use crate::storage::{Device, Dims, Raw, layout};

/// Memory from a pool. It goes back in the stream's order, so queued work may still use it.
struct Block {
    device: Device,
    address: CUdeviceptr,
}

impl Block {
    fn new(gpu: &Current, bytes: usize) -> Result<Block> {
        let mut address = 0;
        // SAFETY: the pool is that of the current context.
        let mut ask =
            || unsafe { sys::cuMemAllocFromPoolAsync(&mut address, bytes, gpu.pool, STREAM) };
        let mut status = ask();
        if status == CUresult::CUDA_ERROR_OUT_OF_MEMORY {
            trim(gpu)?;
            status = ask();
        }
        let device = gpu.device;
        if status == CUresult::CUDA_ERROR_OUT_OF_MEMORY {
            let (mut free, mut total) = (0, 0);
            // SAFETY: there is room for both answers.
            check(unsafe { sys::cuMemGetInfo_v2(&mut free, &mut total) }, "measure its memory")?;
            bail!(Allocation, "{device} has no room for {bytes} bytes: {free} of {total} are free");
        }
        check(status, "allocate memory")?;
        Ok(Block { device, address })
    }
}

impl Drop for Block {
    fn drop(&mut self) {
        // A forked child, or a process whose driver has shut down, has nothing to give back.
        if let Ok(_current) = Gpu::enter(self.device) {
            // SAFETY: the address came from the pool, and is freed once.
            unsafe { sys::cuMemFreeAsync(self.address, STREAM) };
        }
    }
}

/// Gives the freed memory of the pool back to the driver.
pub(super) fn trim(gpu: &Current) -> Result<()> {
    gpu.wait()?;
    // SAFETY: the pool is that of the current context.
    check(unsafe { sys::cuMemPoolTrimTo(gpu.pool, 0) }, "release memory")
}

/// Gives the freed memory of every pool back to the driver.
pub(crate) fn empty_pools() {
    for device in driver::opened() {
        // A GPU that has failed says so at its next use.
        _ = Gpu::enter(device).and_then(|gpu| trim(&gpu));
    }
}

pub(super) fn address(x: &Raw) -> CUdeviceptr {
    x.as_ptr().addr() as CUdeviceptr
}

/// A dense array of arbitrary bytes, whose axes lie in memory in `order`.
pub(crate) fn allocate_in_order(
    device: Device,
    dtype: DType,
    shape: &[usize],
    order: &[usize],
) -> Result<Raw> {
    let bytes = layout::checked_size(shape, dtype)? * dtype.size();
    let gpu = Gpu::enter(device)?;
    if bytes == 0 {
        return Raw::empty_on(device, dtype, shape);
    }
    let block = Block::new(&gpu, bytes)?;
    // SAFETY: the block is new, aligned and large enough, and any bytes are valid on a GPU.
    Ok(unsafe { Raw::owning(device, block.address as usize, Box::new(block), dtype, shape, order) })
}

/// A row-major array of arbitrary bytes.
pub(crate) fn allocate(device: Device, dtype: DType, shape: &[usize]) -> Result<Raw> {
    allocate_in_order(device, dtype, shape, &Dims::from_iter(0..shape.len()))
}

/// A row-major array in which every byte is `byte`.
pub(crate) fn filled(device: Device, dtype: DType, shape: &[usize], byte: u8) -> Result<Raw> {
    let out = allocate(device, dtype, shape)?;
    if out.size() > 0 {
        let _current = Gpu::enter(device)?;
        // SAFETY: these are the bytes of the new array.
        let status = unsafe { sys::cuMemsetD8Async(address(&out), byte, bytes(&out), STREAM) };
        check(status, "fill memory")?;
    }
    Ok(out)
}

fn bytes(x: &Raw) -> usize {
    x.size() * x.dtype().size()
}

/// A row-major copy on another device. One of the two is a GPU.
pub(crate) fn transfer(x: &Raw, device: Device) -> Result<Raw> {
    let once = x.unbroadcast(x.ndim());
    if once.size() < x.size() {
        // What is repeated crosses the bus once.
        let mut out = crate::backend::unfilled(device, x.dtype(), x.shape())?;
        out.make_mut()?.copy_from(&transfer(&once, device)?)?;
        return Ok(out);
    }
    match (x.device(), device) {
        (Device::Cpu, _) => upload(x, device),
        (_, Device::Cpu) => download(x),
        _ => copy_between(x, device),
    }
}

fn upload(x: &Raw, device: Device) -> Result<Raw> {
    let out = allocate(device, x.dtype(), x.shape())?;
    if out.size() > 0 {
        let (_current, x) = (Gpu::enter(device)?, x.contiguous()?);
        let from = x.bytes();
        // SAFETY: both hold this many bytes. Unlike the queued copy, this one is promised to have
        // read them when it returns.
        let status =
            unsafe { sys::cuMemcpyHtoD_v2(address(&out), from.as_ptr().cast(), from.len()) };
        check(status, "copy to a device")?;
    }
    Ok(out)
}

fn download(x: &Raw) -> Result<Raw> {
    // Another library's bools may be any byte.
    let stored = if x.dtype() == DType::Bool { DType::UInt8 } else { x.dtype() };
    let mut out = Raw::host_unfilled(stored, x.shape())?;
    if out.size() > 0 {
        let (gpu, x, to) = (Gpu::enter(x.device())?, x.contiguous()?, out.bytes_mut());
        // SAFETY: both hold this many bytes, and the copy is waited for.
        let status = unsafe {
            sys::cuMemcpyDtoHAsync_v2(to.as_mut_ptr().cast(), address(&x), to.len(), STREAM)
        };
        check(status, "copy from a device")?;
        gpu.wait()?;
    }
    out.cast(x.dtype())
}

fn copy_between(x: &Raw, device: Device) -> Result<Raw> {
    let out = allocate(device, x.dtype(), x.shape())?;
    if out.size() > 0 {
        let x = x.contiguous()?;
        // Each GPU has its own stream. The source must be ready, and not be freed during the copy.
        let source = Gpu::enter(x.device())?;
        source.wait()?;
        let gpu = Gpu::enter(device)?;
        let (to, from) = (address(&out), address(&x));
        // SAFETY: both hold this many bytes, each in its own context.
        let status = unsafe {
            sys::cuMemcpyPeerAsync(to, gpu.context, from, source.context, bytes(&x), STREAM)
        };
        check(status, "copy between devices")?;
        gpu.wait()?;
    }
    Ok(out)
}

/// Waits for one element of a contiguous array.
pub(super) fn read<T: Element>(x: &Raw, place: usize) -> Result<T> {
    Ok(download(&x.reshaped(&[x.size()])?.indexed(0, place))?.get(&[]))
}
