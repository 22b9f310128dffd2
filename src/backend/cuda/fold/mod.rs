//! Reductions and scans of a program. No float is added by an atomic, and no grid depends on the
//! card, so results repeat exactly.

mod reduce;
mod scan;

pub(crate) use reduce::reduce;
pub(crate) use scan::scan;

use super::launch::{Header, header};
use super::memory::allocate;
use crate::dtype::DType;
use crate::error::Result;
use crate::program::Program;
use crate::program::reduction::{Running, Scan};
use crate::storage::{Device, Raw};

const FOLDS: Header = header!("folds.cuh");

/// The folds take no 16-bit floats.
fn widen_halves(terms: &mut Program<'_>) -> Result<()> {
    if terms.dtype().is_half() { terms.then_cast(DType::Float32) } else { Ok(()) }
}

/// Room for so many states of any fold, which `folds.cuh` holds to 32 bytes.
fn room_for_states(device: Device, count: usize) -> Result<Raw> {
    allocate(device, DType::UInt64, &[count, 4])
}

/// The running sums of a vector of integers, as `i64`.
pub(super) fn running_counts(counts: &Raw) -> Result<Raw> {
    scan(Scan {
        terms: Program::reading(counts, counts.dtype())?,
        shape: counts.shape(),
        axis: 0,
        running: Running::Sum,
        include_initial: false,
        result: DType::Int64,
    })
}
