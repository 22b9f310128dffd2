//! Finding the interval that a value lies in, through a table and not by a search of all.

use crate::backend::cpu::threads;
use crate::dtype::DType;
use crate::error::Result;
use crate::math::segment;
use crate::storage::Raw;
use crate::storage::memory::try_filled;

/// The elements that are cast, or given to a thread, at a time.
pub(super) const BLOCK: usize = 1 << 13;

/// Ascending edges, and a grid of equal cells over them.
///
/// A value's cell never decreases as the value grows, whatever the roundings. So the edges of
/// earlier cells are below it and those of later cells above, and only its own cell's are compared.
pub(super) struct Intervals<'a> {
    edges: &'a [f64],
    first: f64,
    last: f64,
    cells_per_unit: f64,
    last_cell: f64,
    /// For each cell, and for one more, the number of edges in earlier cells.
    starts: Vec<usize>,
}

impl<'a> Intervals<'a> {
    pub(super) fn new(edges: &'a [f64], lookups: usize) -> Result<Self> {
        const CELLS_PER_EDGE: usize = 4;
        /// So many fit in the first cache, and two of a few edges then seldom share one.
        const CHEAP_CELLS: usize = 2048;
        let (first, last) = (edges[0], edges[edges.len() - 1]);
        // A few searches do not repay a table.
        let is_worth = lookups >= edges.len() / 8;
        let cells = if is_worth {
            (edges.len() * CELLS_PER_EDGE).max(CHEAP_CELLS).min(lookups).clamp(1, 1 << 24)
        } else {
            1
        };
        let (cells_per_unit, last_cell) = (cells as f64 / (last - first), (cells - 1) as f64);
        let starts = try_filled(cells + 1, edges.len())?;
        let mut intervals = Intervals { edges, first, last, cells_per_unit, last_cell, starts };
        let mut next = 0;
        for (place, &edge) in edges.iter().enumerate().take(if is_worth { edges.len() } else { 1 })
        {
            let end = intervals.cell(edge) + 1;
            intervals.starts[next..end].fill(place);
            next = end;
        }
        Ok(intervals)
    }

    #[inline(always)]
    fn cell(&self, x: f64) -> usize {
        let cell = (x - self.first) * self.cells_per_unit;
        // NaN casts to the first cell. It arises only for the first edge, or where the span is
        // infinite, and then every value has that cell.
        (if cell > self.last_cell { self.last_cell } else { cell }) as i32 as usize
    }

    /// The place of the last edge that is not above `x`, unless `x` lies outside the edges.
    #[inline(always)]
    pub(super) fn find(&self, x: f64) -> Option<usize> {
        if !(self.first <= x && x <= self.last) {
            return None;
        }
        let cell = self.cell(x);
        let (start, end) = (self.starts[cell], self.starts[cell + 1]);
        let reached = match end - start {
            0 | 1 => usize::from(self.edges[start] <= x),
            _ => self.edges[start..end].partition_point(|&edge| edge <= x),
        };
        Some(start + reached - 1)
    }
}

/// All are `float64`, and the samples are contiguous. `ends` are the results beyond them.
pub(crate) fn interpolate(x: &Raw, places: &Raw, values: &Raw, ends: &[Raw; 2]) -> Result<Raw> {
    let (mut out, x) = (Raw::host_unfilled(DType::Float64, x.shape())?, x.contiguous()?);
    let (x, places, values) = (x.elements::<f64>(), places.elements(), values.elements::<f64>());
    let intervals = Intervals::new(places, x.len())?;
    let [left, right] = ends.each_ref().map(|end| end.get::<f64>(&[]));
    let value = |x: f64| match intervals.find(x) {
        Some(at) if at + 1 == places.len() => values[at],
        Some(at) => segment::between(x, [places[at], places[at + 1]], [values[at], values[at + 1]]),
        None if x.is_nan() => x,
        None if x < intervals.first => left,
        None => right,
    };
    let blocks = out.elements_mut::<f64>().chunks_mut(BLOCK);
    threads::for_each_item(blocks, 8 * size_of_val(x), |block, out| {
        out.iter_mut().zip(&x[block * BLOCK..]).for_each(|(out, &x)| *out = value(x));
    });
    Ok(out)
}
