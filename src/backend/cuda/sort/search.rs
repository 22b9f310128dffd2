//! Finding values in a sorted vector.
#![allow(unsafe_code)]

use super::order::{ORDER, Order};
use crate::backend::cuda::launch::{BLOCK, Launch, header, word_name};
use crate::backend::cuda::memory::allocate;
use crate::dtype::DType;
use crate::error::Result;
use crate::storage::Raw;

pub(crate) fn search(sorted: &Raw, values: &Raw, after_ties: bool) -> Result<Raw> {
    look_up("search", sorted, values, DType::Int64, after_ties)
}

pub(crate) fn contains(set: &Raw, values: &Raw, invert: bool) -> Result<Raw> {
    look_up("contains", &super::sort(set, false)?, values, DType::Bool, invert)
}

fn look_up(kernel: &str, sorted: &Raw, values: &Raw, result: DType, option: bool) -> Result<Raw> {
    let (device, dtype) = (values.device(), values.dtype());
    assert_eq!(sorted.dtype(), dtype);
    let out = allocate(device, result, values.shape())?;
    let (sorted, values) = (sorted.contiguous()?, values.contiguous()?);
    let mut launch = Launch::new(device, &[ORDER, header!("search.cuh")]);
    Order { dtype, descending: false }.pass(&mut launch);
    launch
        .pointer(word_name(dtype), "sorted", Some(&sorted))
        .pointer(word_name(dtype), "values", Some(&values))
        .array("out", &out)
        .count("length", sorted.size())
        .count("count", values.size())
        .count("option", option.into());
    let body = format_args!("{kernel}(sorted, length, values, count, order, out, option)");
    // SAFETY: the arrays are contiguous and of these sizes, and `out` is new.
    unsafe { launch.run(values.size().div_ceil(BLOCK), body) }?;
    Ok(out)
}
