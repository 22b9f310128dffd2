//! What every back end must do. Arguments have been checked, and results lie on their device.
#![allow(unsafe_code)]

use super::cpu;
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
    match program.device {
        _ if shape.contains(&0) => {}
        // SAFETY: passed on.
        Device::Cpu => unsafe { cpu::map::map(program, outs, order) },
    }
    Ok(())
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
    }
}

pub(crate) fn reduce(reduction: Reduction<'_>) -> Result<Raw> {
    match reduction.terms.device {
        Device::Cpu => cpu::reduce::reduce(reduction),
    }
}

pub(crate) fn scan(scan: Scan<'_>) -> Result<Raw> {
    match scan.terms.device {
        Device::Cpu => cpu::scan::scan(scan),
    }
}

/// A row-major copy of a real-valued array, sorted along its last axis. NaN is greatest, and zeros
/// of either sign tie.
pub(crate) fn sort(x: &Raw, descending: bool, stable: bool) -> Result<Raw> {
    match x.device() {
        Device::Cpu => cpu::sort::sort(x, descending, stable),
    }
}

/// The indices of a stable [`sort`].
pub(crate) fn argsort(x: &Raw, descending: bool) -> Result<Raw> {
    match x.device() {
        Device::Cpu => cpu::sort::argsort(x, descending),
    }
}

/// For each value, how many elements of the vector `sorted` come before it; if `after_ties`, with
/// its ties. Both have the same real-valued dtype.
pub(crate) fn search(sorted: &Raw, values: &Raw, after_ties: bool) -> Result<Raw> {
    match sorted.device() {
        Device::Cpu => cpu::sort::search(sorted, values, after_ties),
    }
}

/// Whether each value equals an element of the vector `set`, or the opposite if `invert`. Both have
/// the same real-valued dtype.
pub(crate) fn contains(set: &Raw, values: &Raw, invert: bool) -> Result<Raw> {
    match values.device() {
        Device::Cpu => cpu::sort::contains(set, values, invert),
    }
}

/// A row-major copy of the selected elements. A position that is out of bounds is an error.
pub(crate) fn gather(selection: Selection) -> Result<Raw> {
    match selection.source.device() {
        Device::Cpu => cpu::select::gather(selection),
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
    match target.device() {
        // SAFETY: the selection is a part of the target, which is ours alone.
        Device::Cpu => unsafe { cpu::select::scatter(selection, values, combine) },
    }
}

/// The elements where a bool array of the same shape is true, in row-major order.
pub(crate) fn compress(x: &Raw, mask: &Raw) -> Result<Raw> {
    match x.device() {
        Device::Cpu => cpu::select::compress(x, mask),
    }
}

/// The indices of the elements that are not zero, one array for each axis. There must be an axis.
pub(crate) fn nonzero(x: &Raw) -> Result<Vec<Raw>> {
    match x.device() {
        Device::Cpu => cpu::select::nonzero(x),
    }
}

/// The product of `(..., m, k)` and `(..., k, n)` in the numeric `dtype`, with batches broadcast.
pub(crate) fn matmul(a: &Raw, b: &Raw, dtype: DType) -> Result<Raw> {
    match a.device() {
        Device::Cpu => cpu::matmul::product(a, b, dtype, false),
    }
}

/// The `N` results that the decomposition lists, for each matrix of a floating stack.
#[cfg(feature = "linalg")]
pub(crate) fn decompose<const N: usize>(x: &Raw, kind: Decomposition<'_>) -> Result<[Raw; N]> {
    let results = match x.device() {
        Device::Cpu => cpu::linalg::decompose(x, kind)?,
    };
    Ok(results.try_into().ok().expect("the caller names every result"))
}

#[cfg(feature = "fft")]
pub(crate) fn fft(x: Raw, pass: &Pass) -> Result<Raw> {
    match x.device() {
        Device::Cpu => cpu::fft::transform(x, pass),
    }
}
