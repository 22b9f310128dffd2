//! The elements where a mask is true.
#![allow(unsafe_code)]

use crate::backend::cuda::fold::running_counts;
use crate::backend::cuda::launch::{BLOCK, Header, Launch, WARPS, header, word_name};
use crate::backend::cuda::memory::{self, allocate};
use crate::backend::cuda::source::Source;
use crate::backend::cuda::walk::{WALK, Walk};
use crate::dtype::DType;
use crate::error::Result;
use crate::program::Program;
use crate::storage::{Dims, Raw, RawMut, Strides};

const HEADERS: &[Header] = &[WALK, WARPS, header!("mask.cuh")];

/// As in `mask.cuh`.
const TILE: usize = 16 * BLOCK;

/// The elements of an array that are not zero, once they are counted.
struct Trues<'a> {
    mask: Program<'a>,
    shape: &'a [usize],
    /// How many there are up to the end of each tile.
    ends: Raw,
    count: usize,
}

impl<'a> Trues<'a> {
    /// It waits, since a shape follows from the count.
    fn of(x: &'a Raw) -> Result<Self> {
        let (mask, shape, tiles) =
            (Program::reading(x, DType::Bool)?, x.shape(), x.size().div_ceil(TILE));
        let counts = allocate(x.device(), DType::UInt32, &[tiles])?;
        if tiles == 0 {
            return Ok(Trues { mask, shape, ends: counts, count: 0 });
        }
        {
            let source = row_major(&mask, shape).packed(x.size());
            let mut launch = Launch::new(x.device(), HEADERS);
            source.pass(&mut launch);
            launch.array("counts", &counts).count("count", x.size());
            let body = format_args!("count_true<{}>(source, counts, count)", source.width);
            // SAFETY: the source has so many elements, and the new array a count for each tile.
            unsafe { launch.run(tiles, body) }?;
        }
        let ends = running_counts(&counts)?;
        let count = memory::read::<i64>(&ends, tiles - 1)? as usize;
        Ok(Trues { mask, shape, ends, count })
    }

    /// Runs a statement for each, with its `index` in row-major order and its `rank` among them.
    ///
    /// # Safety
    /// As for [`Launch::run`], with the parameters that `pass` adds.
    unsafe fn visit(&self, statement: &str, pass: impl FnOnce(&mut Launch<'_>)) -> Result<()> {
        if self.count == 0 {
            return Ok(());
        }
        let source = row_major(&self.mask, self.shape);
        let mut launch = Launch::new(self.mask.device, HEADERS);
        source.pass(&mut launch);
        pass(launch.array("ends", &self.ends).count("count", source.walk.size()));
        let body = format_args!(
            "visit_true(source, ends, count, [&](i64 index, i64 rank) {{ {statement}; }})"
        );
        // SAFETY: passed on.
        unsafe { launch.run(self.ends.size(), body) }
    }
}

fn row_major<'a, 'p>(mask: &'a Program<'p>, shape: &[usize]) -> Source<'a, 'p> {
    Source::new(mask, &[], shape, &Dims::from_iter(0..shape.len()))
}

/// Adds the arrays `whole`, with its `walk`, and `chosen`, which is contiguous.
fn pass_pair(launch: &mut Launch<'_>, whole: &Raw, chosen: &Raw) {
    let (walk, word) =
        (Walk::row_major(whole.shape(), &[whole.strides().into()]), word_name(whole.dtype()));
    launch.words(format_args!("{walk} walk"), &walk.words());
    launch.pointer(word, "whole", Some(whole)).pointer(word, "chosen", Some(chosen));
}

pub(crate) fn compress(x: &Raw, mask: &Raw) -> Result<Raw> {
    assert_eq!(x.shape(), mask.shape());
    let trues = Trues::of(mask)?;
    let out = allocate(x.device(), x.dtype(), &[trues.count])?;
    let copy = "chosen[rank] = whole[offset_of(walk, index)]";
    // SAFETY: `x` has the mask's shape, and the new array an element for each rank.
    unsafe { trues.visit(copy, |launch| pass_pair(launch, x, &out)) }?;
    Ok(out)
}

pub(crate) fn place_where(target: RawMut<'_>, mask: &Raw, values: &Raw) -> Result<bool> {
    assert_eq!(target.shape(), mask.shape());
    target.device().require_same(mask.device())?;
    let values = super::stored(values, target.dtype(), target.device())?.contiguous()?;
    let trues = Trues::of(mask)?;
    if trues.count != values.size() {
        return Ok(false);
    }
    let copy = "whole[offset_of(walk, index)] = chosen[rank]";
    // SAFETY: the target is exclusive and has the mask's shape, and there is a value for each rank.
    unsafe { trues.visit(copy, |launch| pass_pair(launch, &target, &values)) }?;
    Ok(true)
}

pub(crate) fn nonzero(x: &Raw) -> Result<Vec<Raw>> {
    let trues = Trues::of(x)?;
    let along = |axis: usize| {
        let out = allocate(x.device(), DType::Int64, &[trues.count])?;
        // A walk with a step of 1 along this axis alone finds the index on it.
        let strides = Strides::from_iter((0..x.ndim()).map(|other| (other == axis).into()));
        let pass = |launch: &mut Launch<'_>| {
            let walk = Walk::row_major(x.shape(), &[strides]);
            launch.words(format_args!("{walk} walk"), &walk.words()).array("out", &out);
        };
        // SAFETY: the new array has an element for each rank.
        unsafe { trues.visit("out[rank] = offset_of(walk, index)", pass) }?;
        Ok(out)
    };
    (0..x.ndim()).map(along).collect()
}

pub(crate) fn fill_where(target: RawMut<'_>, mask: &Raw, value: &Raw) -> Result<()> {
    assert!(target.shape() == mask.shape() && mask.dtype() == DType::Bool && value.size() == 1);
    let (device, word) = (target.device(), word_name(target.dtype()));
    device.require_same(mask.device())?;
    let value = super::stored(value, target.dtype(), device)?;
    if target.size() == 0 {
        return Ok(());
    }
    let walk = Walk::row_major(target.shape(), &[target.strides().into(), mask.strides().into()]);
    let mut launch = Launch::new(device, HEADERS);
    launch
        .words(format_args!("{walk} walk"), &walk.words())
        .pointer(word, "target", Some(&target))
        .array("mask", mask)
        .pointer(word, "value", Some(&value))
        .count("count", target.size());
    // SAFETY: the walk keeps within both arrays, and the target is exclusive.
    unsafe {
        launch.run(target.size().div_ceil(BLOCK), "fill_where(walk, target, mask, value, count)")
    }
}
