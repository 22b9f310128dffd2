//! Reading the elements of a selection.
#![allow(unsafe_code)]

use super::lookup::{LOOKUP, Lookup};
use crate::backend::cuda::launch::{BLOCK, Launch, word_name};
use crate::backend::cuda::memory;
use crate::backend::cuda::walk::WALK;
use crate::dtype::DType;
use crate::error::Result;
use crate::program::selection::Selection;
use crate::storage::{Dims, Raw};

pub(crate) fn gather(selection: Selection) -> Result<Raw> {
    let (lookup, source) = (Lookup::of(&selection)?, &selection.source);
    let (device, word) = (source.device(), word_name(source.dtype()));
    let out = memory::allocate(device, source.dtype(), &selection.shape)?;
    if out.size() == 0 {
        return lookup.check().map(|()| out);
    }
    let has_failed = memory::filled(device, DType::UInt8, &[], 0)?;
    let mut launch = Launch::new(device, &[WALK, LOOKUP]);
    lookup.pass(&mut launch, &Dims::from_iter(0..out.ndim()), out.strides());
    launch
        .pointer(word, "source", Some(source))
        .pointer(word, "out", Some(&out))
        .count("count", out.size())
        .array("has_failed", &has_failed);
    let body = "gather(lookup, source, out, count, has_failed)";
    // SAFETY: the kernel follows only positions that are in bounds, and writes the new arrays.
    unsafe { launch.run(out.size().div_ceil(BLOCK), body) }?;
    if memory::read::<u8>(&has_failed, 0)? != 0 {
        lookup.check()?;
    }
    Ok(out)
}
