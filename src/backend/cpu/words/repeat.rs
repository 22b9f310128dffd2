//! Repeating each item its own number of times, with no search for each copy.

use super::{build, for_each_block, with_word, word};
use crate::dtype::Element;
use crate::error::Result;
use crate::storage::Raw;

/// Copying an item of this size takes longer than a search for it does.
const LARGE_ITEM_BYTES: usize = 1024;

/// `shape` is not empty.
pub(crate) fn repeat(x: &Raw, ends: &Raw, shape: &[usize], axis: usize) -> Result<Option<Raw>> {
    let inner: usize = shape[axis + 1..].iter().product();
    if inner * x.dtype().size() >= LARGE_ITEM_BYTES {
        return Ok(None);
    }
    let repeated = build(x.dtype(), shape, |out| {
        let x = x.contiguous()?.bitcast(word(x.dtype()))?;
        with_word!(x.dtype(), W => repeat_items::<W>(x.elements(), ends.elements(), inner, out.elements_mut()));
        Ok(())
    });
    repeated.map(Some)
}

/// Writes each item of `inner` words until its end, for every row of `ends.len()` items.
fn repeat_items<W: Element>(x: &[W], ends: &[i64], inner: usize, out: &mut [W]) {
    /// A short run is written at this fixed length, and the next overwrites the excess.
    const SHORT: usize = 8;
    let end = |item: usize| ends[item] as usize;
    let total = end(ends.len() - 1);
    for_each_block(out, inner, &|offset, mut block| {
        let (mut row, mut done) = (offset / inner / total, offset / inner % total);
        let mut item = ends.partition_point(|&end| end as usize <= done);
        while !block.is_empty() {
            let source = (row * ends.len() + item) * inner;
            let len = block.len().min((end(item) - done) * inner);
            match block.first_chunk_mut::<SHORT>() {
                Some(run) if inner == 1 && len <= SHORT => *run = [x[source]; SHORT],
                _ if inner == 1 => block[..len].fill(x[source]),
                _ => block[..len]
                    .chunks_exact_mut(inner)
                    .for_each(|copy| copy.copy_from_slice(&x[source..][..inner])),
            }
            block = &mut block[len..];
            (row, done, item) =
                if item + 1 == ends.len() { (row + 1, 0, 0) } else { (row, end(item), item + 1) };
        }
    });
}
