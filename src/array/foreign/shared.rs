//! Arrays that write to memory which other arrays and libraries see, as the Python module's do.
//!
//! A program that calls one of the unsafe functions gives up value semantics for that memory. It
//! must itself keep writes apart from other threads' calls, and pass bools that another library
//! could have written through [`mended_bools`] before anything reads them.
#![allow(unsafe_code)]

use std::any::Any;
use std::borrow::Cow;
use std::ops::Range;

use smallvec::SmallVec;

pub use super::abi::{device_of_dlpack, dlpack_device};
pub use super::dlpack::Grant;
pub use super::loans::{Lender, Waiter};
use super::{DLPack, bools, parts};
use crate::array::eval::Target;
use crate::array::index::{advanced, basic};
use crate::array::{Array, DynArray, Index, Operand};
pub use crate::backend::exchange::{LIBRARY_LOADER, Stream, gpu_at, with_current};
use crate::backend::host::swap_bytes;
use crate::backend::shortcut;
use crate::dtype::{Class, DType};
use crate::error::{Result, named};
use crate::program::kernel::MAX_OPERANDS;
use crate::program::operand::Arg;
use crate::program::operator::Operator;
use crate::storage::{Raw, layout};

/// The addresses from the first byte of the lowest element to the last of the highest.
pub fn span(x: &DynArray) -> Range<usize> {
    x.raw().span()
}

/// The address on its device of the first element, or 0 if a GPU has none.
pub fn address(x: &DynArray) -> Result<usize> {
    x.raw().sound_device().map(|_| parts::first_on_device(x.raw()).addr())
}

/// Whether two spans have an address in common.
pub fn overlap(a: &Range<usize>, b: &Range<usize>) -> bool {
    a.start.max(b.start) < a.end.min(b.end)
}

/// Whether it is certain that no two indices name the same element.
pub fn has_distinct_elements(x: &DynArray) -> bool {
    layout::is_injective(x.shape(), x.raw().strides())
}

/// Whether another library may see the memory, and write it at any time.
#[inline]
pub fn is_exposed(x: &DynArray) -> bool {
    x.raw().is_exposed()
}

/// Notes that another library is getting the memory.
pub fn expose(x: &DynArray) {
    x.raw().expose();
}

/// The part that an index with no arrays selects. Unlike [`Array::slice`], it is never a copy.
#[inline]
pub fn view(x: &DynArray, index: &[Index]) -> Result<DynArray> {
    Array::produce("slice", || basic::part(x.raw(), index))
}

/// `x`, or a copy if any other array can see its elements or it repeats them.
#[inline]
pub fn independent(mut x: DynArray) -> Result<DynArray> {
    if x.raw_mut().is_writable() { Ok(x) } else { Array::adopt(x.raw().copy_as(x.dtype())?) }
}

/// A copy with bytes of 0 and 1, if `x` holds bools with any other.
pub fn mended_bools(x: &DynArray) -> Result<Option<DynArray>> {
    bools::mended(x.raw())?.map(Array::adopt).transpose()
}

/// A copy with every number in the other byte order. Bools have none.
pub fn byte_swapped(x: &DynArray) -> Result<DynArray> {
    let mut copy = x.raw().on_host()?.copy_as(x.dtype())?;
    swap_bytes(copy.bytes_mut(), x.dtype());
    Array::adopt(copy)
}

/// The real parts, where they lie.
pub fn real(x: &DynArray) -> Result<DynArray> {
    Array::produce("real", || {
        Class::Numeric.require(x.dtype()).map(|()| x.raw().clone().component(0))
    })
}

/// The imaginary parts, where they lie.
pub fn imag(x: &DynArray) -> Result<DynArray> {
    Array::produce("imag", || {
        Class::ComplexFloating.require(x.dtype()).map(|()| x.raw().clone().component(1))
    })
}

/// The same bytes as another dtype, where they lie.
///
/// # Safety
/// If either dtype is `bool`, this module's rules for bools apply to both arrays.
pub unsafe fn reinterpret(x: &DynArray, dtype: DType) -> Result<DynArray> {
    Array::produce("view", || x.raw().clone().reinterpreted(dtype))
}

/// Like [`from_raw_parts`](super::from_raw_parts), but bools are shared whatever their bytes.
///
/// # Safety
/// As for that function, with this module's rules for writes and bools.
pub unsafe fn import(
    first: *const u8,
    dtype: DType,
    shape: &[usize],
    byte_strides: &[isize],
    owner: impl Any + Send + Sync,
    may_copy: bool,
) -> Result<DynArray> {
    let lender = Lender::on_host(Box::new(owner));
    // SAFETY: the caller's promise.
    unsafe { import_from(lender, first, dtype, shape, byte_strides, may_copy) }
}

/// As [`import`], on any device.
///
/// # Safety
/// As for that function. The elements must be on the lender's device, ready for our stream.
pub unsafe fn import_from(
    lender: Lender,
    first: *const u8,
    dtype: DType,
    shape: &[usize],
    byte_strides: &[isize],
    may_copy: bool,
) -> Result<DynArray> {
    // SAFETY: the caller's promise.
    Array::adopt(unsafe { parts::share(first, dtype, shape, byte_strides, lender, may_copy) }?)
}

/// As [`import`], for a tensor. Also says whether its memory may be written.
///
/// # Safety
/// This module's rules for bools apply.
pub unsafe fn import_tensor(
    tensor: DLPack,
    may_copy: bool,
    waiter: Waiter,
) -> Result<(DynArray, bool)> {
    let is_writable = !tensor.is_read_only();
    Ok((Array::produce("from_dlpack", || tensor.share(may_copy, waiter))?, is_writable))
}

/// A tensor with the elements of `x`, ready for the consumer's `stream`.
///
/// # Safety
/// To be written, the elements must be distinct and writable, and this module's rules then apply to
/// them. The stream must be a live one of the tensor's device.
pub unsafe fn export(
    x: &DynArray,
    is_versioned: bool,
    grant: Grant,
    stream: Stream,
) -> Result<DLPack> {
    // SAFETY: passed on.
    unsafe { DLPack::export(x.raw().clone(), is_versioned, grant, stream) }
}

/// `target[index] = value`, as if the index and the value were copied first.
///
/// # Safety
/// The target's elements must be distinct and writable, and nothing else may use them meanwhile.
pub unsafe fn assign(target: &DynArray, index: &[Index], value: impl Operand) -> Result<()> {
    named("set", || {
        let (target, value) = (target.raw(), value.into_arg());
        // Python ends `x[1:] += 1` by assigning that part to itself.
        if index.is_empty() && is_same_view(&value, target) {
            return Ok(());
        }
        // SAFETY: the caller's promise, and this copy allows for any overlap.
        let copies = |source| shortcut::copy(&unsafe { target.assume_exclusive() }, source);
        if index.is_empty() && value.raw().is_some_and(copies) {
            return Ok(());
        }
        let (value, mut index) = (apart_from(target, value)?, Cow::Borrowed(index));
        for place in 0..index.len() {
            if let Some(positions) = index[place].array()
                && let Some(copy) = copy_if_overlapping(positions, target)?
            {
                index.to_mut()[place] = Index::of_array(copy);
            }
        }
        // SAFETY: the caller's promise, and no operand overlaps the target.
        advanced::write(unsafe { target.assume_exclusive() }, &index, &value)
    })
}

/// `target = operator(target, other)` in place, as if `other` were copied first.
///
/// # Safety
/// As for [`assign`].
pub unsafe fn update(target: &DynArray, operator: &Operator, other: impl Operand) -> Result<()> {
    let target = target.raw();
    let other = in_step_with(target, other.into_arg())?;
    // SAFETY: the caller's promise, and the operand overlaps the target only element for element.
    Target::View(unsafe { target.assume_exclusive() }).update(operator, [other])
}

/// `target[...] = operator(operands)` in one pass, as if the operands were copied first.
///
/// # Safety
/// As for [`assign`].
pub unsafe fn apply_into(
    target: &DynArray,
    operator: &Operator,
    operands: impl IntoIterator<Item = impl Operand>,
) -> Result<()> {
    let target = target.raw();
    let args = operands.into_iter().map(|operand| in_step_with(target, operand.into_arg()));
    let mut args = args.collect::<Result<SmallVec<[_; MAX_OPERANDS]>>>()?;
    // SAFETY: as in `update`.
    Target::View(unsafe { target.assume_exclusive() }).apply(operator, &mut args)
}

/// The operand, such that it overlaps `target` element for element or not at all.
#[inline]
fn in_step_with<'a>(target: &Raw, operand: Arg<'a>) -> Result<Arg<'a>> {
    if is_same_view(&operand, target) { Ok(operand) } else { apart_from(target, operand) }
}

fn is_same_view(operand: &Arg<'_>, target: &Raw) -> bool {
    operand.raw().is_some_and(|raw| raw.is_same_view(target))
}

/// The operand, in memory that a write to `target` leaves alone.
fn apart_from<'a>(target: &Raw, operand: Arg<'a>) -> Result<Arg<'a>> {
    let operand = match operand {
        Arg::Lazy(lazy) if lazy.node()?.any_leaf(|leaf| leaf.may_overlap(target)) => {
            Arg::Owned(lazy.evaluate()?)
        }
        other => other,
    };
    let copy = operand.raw().map_or(Ok(None), |raw| copy_if_overlapping(raw, target))?;
    Ok(copy.map_or(operand, Arg::Owned))
}

fn copy_if_overlapping(source: &Raw, target: &Raw) -> Result<Option<Raw>> {
    source.may_overlap(target).then(|| source.copy_with_repeats(source.dtype())).transpose()
}
