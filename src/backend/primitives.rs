//! What every back end must do. Arguments have been checked but for their devices, where results lie.
#![allow(unsafe_code)]

use super::cpu;
#[cfg(feature = "cuda")]
use super::cuda;
use crate::dtype::DType;
use crate::error::Result;
use crate::program::Program;
#[cfg(feature = "linalg")]
use crate::program::decomposition::Decomposition;
#[cfg(feature = "fft")]
use crate::program::fourier::Pass;
use crate::program::reduction::{Reduction, Scan};
use crate::program::selection::{Combine, Selection};
use crate::program::sequence::Sequence;
use crate::storage::{Device, Raw, RawMut, layout};

/// Writes each output of the program to its array. `order` lists the axes from the outermost.
///
/// # Safety
/// `outs` must be ours to write, and overlap no input except element for element, nor each other.
pub(crate) unsafe fn map(program: &Program<'_>, outs: &[&Raw], order: &[usize]) -> Result<()> {
    let shape = outs[0].shape();
    assert!(outs.iter().map(|out| out.dtype()).eq(program.outputs.iter().map(|term| term.dtype)));
    assert!(outs[1..].iter().all(|out| out.shape() == shape));
    assert!(program.inputs.iter().all(|x| layout::require_broadcast(x.shape(), shape).is_ok()));
    require_one_device(program)?;
    outs.iter().try_for_each(|out| out.device().require_same(program.device))?;
    match program.device {
        _ if shape.contains(&0) => Ok(()),
        Device::Cpu => {
            // SAFETY: passed on.
            unsafe { cpu::map::map(program, outs, order) };
            Ok(())
        }
        // SAFETY: passed on.
        Device::Cuda(_) => on_gpu!(unsafe { cuda::map::map(program, outs, order) }),
    }
}

#[inline]
fn require_one_device(program: &Program<'_>) -> Result<()> {
    let mut arrays = program.inputs.iter().filter(|x| !x.is_scalar());
    arrays.try_for_each(|x| program.device.require_same(x.sound_device()?))
}

fn shared_device(first: &Raw, second: &Raw) -> Result<Device> {
    first.sound_device()?.require_same(second.sound_device()?).map(|()| first.device())
}

fn selection_device(selection: &Selection) -> Result<Device> {
    let (device, mut indices) = (selection.source.sound_device()?, selection.indices.iter());
    indices
        .try_for_each(|index| device.require_same(index.positions.sound_device()?))
        .map(|()| device)
}

/// The first `len` values of the sequence.
pub(crate) fn tabulate(
    device: Device,
    sequence: Sequence,
    len: usize,
    dtype: DType,
) -> Result<Raw> {
    match device {
        Device::Cpu => cpu::sequence::tabulate(sequence, len, dtype),
        Device::Cuda(_) => on_gpu!(cuda::sequence::tabulate(device, sequence, len, dtype)),
    }
}

pub(crate) fn reduce(reduction: Reduction<'_>) -> Result<Raw> {
    require_one_device(&reduction.terms)?;
    match reduction.terms.device {
        Device::Cpu => cpu::reduce::reduce(reduction),
        Device::Cuda(_) => on_gpu!(cuda::fold::reduce(reduction)),
    }
}

pub(crate) fn scan(scan: Scan<'_>) -> Result<Raw> {
    require_one_device(&scan.terms)?;
    match scan.terms.device {
        Device::Cpu => cpu::scan::scan(scan),
        Device::Cuda(_) => on_gpu!(cuda::fold::scan(scan)),
    }
}

/// A row-major copy of a real-valued array, sorted along its last axis. NaN is greatest, and zeros
/// of either sign tie.
pub(crate) fn sort(x: &Raw, descending: bool, stable: bool) -> Result<Raw> {
    match x.sound_device()? {
        Device::Cpu => cpu::sort::sort(x, descending, stable),
        Device::Cuda(_) => on_gpu!(cuda::sort::sort(x, descending)),
    }
}

/// The indices of a stable [`sort`].
pub(crate) fn argsort(x: &Raw, descending: bool) -> Result<Raw> {
    match x.sound_device()? {
        Device::Cpu => cpu::sort::argsort(x, descending),
        Device::Cuda(_) => on_gpu!(cuda::sort::argsort(x, descending)),
    }
}

/// For each value, how many elements of the vector `sorted` come before it; if `after_ties`, with
/// its ties. Both have the same real-valued dtype.
pub(crate) fn search(sorted: &Raw, values: &Raw, after_ties: bool) -> Result<Raw> {
    match shared_device(sorted, values)? {
        Device::Cpu => cpu::sort::search(sorted, values, after_ties),
        Device::Cuda(_) => on_gpu!(cuda::sort::search(sorted, values, after_ties)),
    }
}

/// Whether each value equals an element of the vector `set`, or the opposite if `invert`. Both have
/// the same real-valued dtype.
pub(crate) fn contains(set: &Raw, values: &Raw, invert: bool) -> Result<Raw> {
    match shared_device(values, set)? {
        Device::Cpu => cpu::sort::contains(set, values, invert),
        Device::Cuda(_) => on_gpu!(cuda::sort::contains(set, values, invert)),
    }
}

/// A row-major copy of the selected elements. A position that is out of bounds is an error.
pub(crate) fn gather(selection: Selection) -> Result<Raw> {
    match selection_device(&selection)? {
        Device::Cpu => cpu::select::gather(selection),
        Device::Cuda(_) => on_gpu!(cuda::select::gather(selection)),
    }
}

/// Writes `values`, broadcast, to the elements of `target` that `select` picks, as if one after
/// another in row-major order. Nothing is written on an error.
pub(crate) fn scatter(
    target: RawMut<'_>,
    select: impl FnOnce(Raw) -> Result<Selection>,
    values: &Raw,
    combine: Option<Combine>,
) -> Result<()> {
    combine.map_or(Ok(()), |combine| combine.class().require(target.dtype()))?;
    let selection = select(Raw::clone(&target))?;
    let source = &selection.source;
    assert!(source.dtype() == target.dtype() && (source.is_borrowed() || source.size() == 0));
    if !values.is_scalar() {
        shared_device(&target, values)?;
    }
    match selection_device(&selection)? {
        // SAFETY: the selection is a part of the target, which is ours alone.
        Device::Cpu => unsafe { cpu::select::scatter(selection, values, combine) },
        // SAFETY: as above.
        Device::Cuda(_) => on_gpu!(unsafe { cuda::select::scatter(selection, values, combine) }),
    }
}

/// The elements where a bool array of the same shape is true, in row-major order.
pub(crate) fn compress(x: &Raw, mask: &Raw) -> Result<Raw> {
    match shared_device(x, mask)? {
        Device::Cpu => cpu::select::compress(x, mask),
        Device::Cuda(_) => on_gpu!(cuda::select::compress(x, mask)),
    }
}

/// The indices of the elements that are not zero, one array for each axis. There must be an axis.
pub(crate) fn nonzero(x: &Raw) -> Result<Vec<Raw>> {
    match x.sound_device()? {
        Device::Cpu => cpu::select::nonzero(x),
        Device::Cuda(_) => on_gpu!(cuda::select::nonzero(x)),
    }
}

/// The product of `(..., m, k)` and `(..., k, n)` in the numeric `dtype`, with batches broadcast.
pub(crate) fn matmul(a: &Raw, b: &Raw, dtype: DType) -> Result<Raw> {
    match shared_device(a, b)? {
        Device::Cpu => cpu::matmul::product(a, b, dtype, false),
        Device::Cuda(_) => on_gpu!(cuda::matmul::product(a, b, dtype)),
    }
}

/// The `N` results that the decomposition lists, for each matrix of a floating stack.
#[cfg(feature = "linalg")]
pub(crate) fn decompose<const N: usize>(x: &Raw, mut kind: Decomposition<'_>) -> Result<[Raw; N]> {
    if let Some(right) = kind.right() {
        shared_device(x, right)?;
    }
    let results = match x.sound_device()? {
        Device::Cpu => cpu::linalg::decompose(x, kind)?,
        Device::Cuda(_) => decompose_on_host(x, kind)?,
    };
    Ok(results.try_into().ok().expect("the caller names every result"))
}

#[cfg(feature = "linalg")]
fn decompose_on_host(x: &Raw, kind: Decomposition<'_>) -> Result<Vec<Raw>> {
    use super::{to_host, transfer};
    // A new binding may hold a shorter borrow.
    let mut kind = kind;
    let on_host;
    if let Some(right) = kind.right() {
        on_host = to_host(right.clone())?;
        *right = &on_host;
    }
    let results = cpu::linalg::decompose(&to_host(x.clone())?, kind)?;
    results.into_iter().map(|result| transfer(result, x.device())).collect()
}

#[cfg(feature = "fft")]
pub(crate) fn fft(x: Raw, pass: &Pass) -> Result<Raw> {
    match x.sound_device()? {
        Device::Cpu => cpu::fft::transform(x, pass),
        Device::Cuda(_) => on_gpu!(cuda::fft::transform(x, pass)),
    }
}
