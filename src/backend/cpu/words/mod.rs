//! Moving elements whose values do not matter, as words: one type for each size.

mod bits;
mod join;
mod repeat;

pub(crate) use bits::{pack_bits, unpack_bits};
pub(crate) use join::join;
pub(crate) use repeat::repeat;

use crate::backend::cpu::threads;
use crate::dtype::{DType, Element};
use crate::error::Result;
use crate::storage::Raw;

/// A block of output and its sources fit in the cache together.
const BLOCK_BYTES: usize = 16 << 10;

/// Bool has a word of its own, since not every byte is one.
fn word(dtype: DType) -> DType {
    match dtype.size() {
        _ if dtype == DType::Bool => dtype,
        1 => DType::UInt8,
        2 => DType::UInt16,
        4 => DType::UInt32,
        8 => DType::UInt64,
        _ => dtype,
    }
}

/// Evaluates an expression with `$W` standing for the type of an array of words.
macro_rules! with_word {
    ($dtype:expr, $W:ident => $body:expr) => {
        $crate::dtype::with_element!($dtype, [Bool UInt8 UInt16 UInt32 UInt64 Complex128], $W => $body)
    };
}
use with_word;

/// A new array, all of whose words `write` sets. It is not called if there are none.
fn build(dtype: DType, shape: &[usize], write: impl FnOnce(&mut Raw) -> Result<()>) -> Result<Raw> {
    let out = Raw::host_unfilled(dtype, shape)?;
    if out.size() == 0 {
        return Ok(out);
    }
    let mut words = out.bitcast_view(word(dtype))?.expect("new arrays are aligned");
    write(&mut words)?;
    words.bitcast(dtype)
}

/// Calls `task` with blocks of `out`, each a multiple of `unit` long, and their offsets.
fn for_each_block<W: Element>(out: &mut [W], unit: usize, task: &(dyn Fn(usize, &mut [W]) + Sync)) {
    const BLOCKS_PER_TASK: usize = 8;
    let block_len = (BLOCK_BYTES / size_of::<W>()).next_multiple_of(unit);
    let task_len = (BLOCKS_PER_TASK * BLOCK_BYTES / size_of::<W>()).next_multiple_of(block_len);
    let cost = 2 * size_of_val(out);
    threads::for_each_item(out.chunks_mut(task_len), cost, |place, part| {
        for (index, block) in part.chunks_mut(block_len).enumerate() {
            task(place * task_len + index * block_len, block);
        }
    });
}
