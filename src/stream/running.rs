//! The usual statistics as an accumulator.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use super::grid::{self, Region};
use super::moments::{Moments, Split};
use super::source::Pieces;
use super::{Accumulator, Slab, driver, kernel};
use crate::array::{Array, DynArray};
use crate::backend;
use crate::dtype::{DType, Element};
use crate::error::{Result, Tuple, bail, named};
use crate::storage::{Dims, Raw, layout, memory};

/// Count, sum, extremes, mean, variance and standard deviation, of all values or of each column.
///
/// It takes slabs of any one dtype but the complex ones, and merges their counts, means and sums
/// of squared deviations in `f64`. Bool counts as 0 and 1, and [missing](Slab::missing) values are
/// left out. NaN spreads to every statistic but the count. A `push` or `merge` that fails changes
/// nothing.
///
/// It finishes with `None` if it saw no values.
///
/// ```
/// use xparray::array;
/// use xparray::stream::{Accumulator, RunningStats};
///
/// let mut stats = RunningStats::new();
/// let mut fork = stats.fork();
/// stats.push(&array![2.0, 4.0, 4.0, 4.0].into())?;
/// fork.push(&array![5.0, 5.0, 7.0, 9.0].into())?;
/// stats.merge(fork)?;
/// assert_eq!(stats.finish()?.unwrap().std.item()?, 2.0);
/// # Ok::<(), xparray::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct RunningStats {
    pub(super) is_per_column: bool,
    pub(super) seen: Option<Seen>,
}

#[derive(Clone, Debug)]
pub(super) struct Seen {
    pub dtype: DType,
    /// The shape of the results.
    pub shape: Dims,
    /// The columns that slabs have covered, each tile in row-major order. A fork so holds only
    /// its own slab's columns, however wide the array is.
    pub tiles: BTreeMap<Region, Vec<Moments>>,
}

/// What [`RunningStats`] found.
///
/// The arrays have no axes, or for columns the shape of one row. A column whose values are all
/// missing has a count and a sum of 0, and NaN for the rest (0 for the extremes of integers).
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Stats {
    /// How many values there were.
    pub count: Array<i64>,
    /// Their sum. It does not wrap for integers.
    pub sum: Array<f64>,
    /// The sum over all columns without rounding, if the values are integers or bool. It is exact
    /// up to 2¹⁰⁵.
    pub integer_sum: Option<i128>,
    /// The least value, in the dtype of the slabs.
    pub min: DynArray,
    /// The greatest value, in the dtype of the slabs.
    pub max: DynArray,
    /// The arithmetic mean.
    pub mean: Array<f64>,
    /// The population variance: the mean of the squared deviations.
    pub var: Array<f64>,
    /// The square root of the variance.
    pub std: Array<f64>,
}

/// For the command and the Python module, which report the same numbers.
#[doc(hidden)]
impl Stats {
    pub const SCALARS: [&str; 6] = ["sum", "min", "max", "mean", "var", "std"];

    /// The statistics of a whole array, in the order of `SCALARS`. Integers keep every digit.
    pub fn scalars(&self) -> Result<[crate::Scalar; 6]> {
        Ok([
            self.integer_sum.map_or(self.sum.item()?.into(), crate::Scalar::Int),
            self.min.item()?,
            self.max.item()?,
            self.mean.item()?.into(),
            self.var.item()?.into(),
            self.std.item()?.into(),
        ])
    }
}

impl RunningStats {
    /// Statistics over all values, whatever the shapes of the slabs.
    ///
    /// ```
    /// use xparray::stream::{Accumulator, RunningStats};
    /// assert!(RunningStats::new().finish()?.is_none());
    /// # Ok::<(), xparray::Error>(())
    /// ```
    pub fn new() -> RunningStats {
        RunningStats::default()
    }

    /// Statistics along axis 0, as `mean(x, 0)` takes them. All rows must have the same shape.
    ///
    /// ```
    /// use xparray::array;
    /// use xparray::stream::{self, RunningStats};
    ///
    /// let stats = stream::reduce(&array![[1, 10], [3, 30]], RunningStats::per_column())?;
    /// assert_eq!(stats.unwrap().mean, array![2.0, 20.0]);
    /// # Ok::<(), xparray::Error>(())
    /// ```
    pub fn per_column() -> RunningStats {
        RunningStats { is_per_column: true, seen: None }
    }

    /// The moments of a slab that is not empty, and small enough to be copied.
    fn summarise(&self, slab: &Slab) -> Result<Seen> {
        let values = slab.values.raw();
        let ndim = values.ndim();
        let (kept_from, order) = if self.is_per_column {
            (1, (1..ndim).chain([0]).collect())
        } else {
            (ndim, layout::memory_order(values.shape(), values.strides()))
        };
        let kept = |dims: &[usize]| Dims::from_slice(&dims[kept_from..]);
        let region = Region { start: kept(&slab.start), shape: kept(values.shape()) };
        let mut moments = no_moments(region.shape.iter().product())?;
        let missing = slab.missing.as_ref().map(|mask| mask.raw().clone().permuted(&order));
        let on_host = backend::to_host(values.clone().permuted(&order))?;
        kernel::merge_runs(&on_host, missing.as_ref(), &mut moments)?;
        Ok(Seen {
            dtype: values.dtype(),
            shape: kept(&slab.whole),
            tiles: [(region, moments)].into(),
        })
    }

    fn absorb(&mut self, more: Option<Seen>) -> Result<()> {
        let Some(more) = more else { return Ok(()) };
        let Some(seen) = &mut self.seen else {
            self.seen = Some(more);
            return Ok(());
        };
        if more.dtype != seen.dtype {
            bail!(DType, "values of {} cannot join earlier ones of {}", more.dtype, seen.dtype);
        }
        if more.shape != seen.shape {
            let (new, old) = (Tuple(&more.shape), Tuple(&seen.shape));
            bail!(Shape, "rows of shape {new} cannot join earlier ones of shape {old}");
        }
        for (region, moments) in more.tiles {
            match seen.tiles.entry(region) {
                Entry::Vacant(place) => drop(place.insert(moments)),
                Entry::Occupied(mut tile) => {
                    tile.get_mut().iter_mut().zip(&moments).for_each(|(own, new)| own.merge(new));
                }
            }
        }
        Ok(())
    }
}

impl Accumulator for RunningStats {
    type Output = Option<Stats>;

    fn fork(&self) -> RunningStats {
        RunningStats { is_per_column: self.is_per_column, seen: None }
    }

    fn push(&mut self, slab: &Slab) -> Result<()> {
        named("RunningStats::push", || {
            let (dtype, size) = (slab.values.dtype(), slab.values.size());
            if dtype.real() != dtype {
                bail!(DType, "statistics need real values, not {dtype}");
            }
            if self.is_per_column && slab.values.ndim() == 0 {
                bail!(Shape, "statistics for each column need an axis of rows, not shape ()");
            }
            if self.is_per_column && slab.has_lost_columns {
                bail!(
                    Shape,
                    "a transform changed the shape of a row, and the source is cut into parts of \
                     rows, so their columns cannot be told apart; transform the whole array instead"
                );
            }
            if size > grid::slab_elements(dtype) {
                let mut fork = self.fork();
                driver::push_all(&Pieces::of(slab), &mut fork)?;
                return self.absorb(fork.seen);
            }
            self.absorb((size > 0).then(|| self.summarise(slab)).transpose()?)
        })
    }

    fn merge(&mut self, fork: RunningStats) -> Result<()> {
        named("RunningStats::merge", || {
            if fork.is_per_column != self.is_per_column {
                bail!(Value, "statistics for each column do not merge with ones over all values");
            }
            self.absorb(fork.seen)
        })
    }

    fn finish(self) -> Result<Option<Stats>> {
        named("RunningStats::finish", || {
            let Some(Seen { dtype, shape, tiles }) = self.seen else { return Ok(None) };
            let mut columns = no_moments(shape.iter().product())?;
            let strides = layout::row_major_strides(&shape);
            for (region, tile) in tiles {
                let mut index = Dims::from_elem(0, shape.len());
                for moments in &tile {
                    let along =
                        |axis: usize| (region.start[axis] + index[axis]) * strides[axis] as usize;
                    columns[(0..shape.len()).map(along).sum::<usize>()].merge(moments);
                    layout::advance(&mut index, &region.shape);
                }
            }
            let has_values = columns.iter().any(|column| column.count > 0);
            has_values.then(|| Stats::of(&columns, &shape, dtype)).transpose()
        })
    }
}

fn no_moments(len: usize) -> Result<Vec<Moments>> {
    memory::try_filled(len, Moments::default())
}

impl Stats {
    fn of(columns: &[Moments], shape: &[usize], dtype: DType) -> Result<Stats> {
        let is_integer = dtype == DType::Bool || dtype.integer_range().is_some();
        let floats = |value: &dyn Fn(&Moments) -> f64| {
            tabulate(columns, shape, |m| if m.count > 0 { value(m) } else { f64::NAN })
        };
        let extremes = |value: fn(&Moments) -> Split| {
            // The cast to a signed dtype wraps back to the negative value.
            let wide = match is_integer {
                true => tabulate(columns, shape, |m| value(m).to_integer() as u64)?.into_raw(),
                false => floats(&|m| value(m).0)?.into_raw(),
            };
            Array::adopt(wide.cast(dtype)?)
        };
        let variance = |m: &Moments| m.squared_deviations / m.count as f64;
        let integer_sums = columns.iter().map(|m| m.sum.to_integer());
        Ok(Stats {
            count: tabulate(columns, shape, |m| i64::try_from(m.count).unwrap_or(i64::MAX))?,
            sum: tabulate(columns, shape, |m| m.sum.0)?,
            integer_sum: is_integer.then(|| integer_sums.fold(0, i128::saturating_add)),
            min: extremes(|m| m.min)?,
            max: extremes(|m| m.max)?,
            mean: floats(&|m| m.mean.0)?,
            var: floats(&variance)?,
            std: floats(&|m| variance(m).sqrt())?,
        })
    }
}

fn tabulate<T: Element>(
    columns: &[Moments],
    shape: &[usize],
    value: impl Fn(&Moments) -> T,
) -> Result<Array<T>> {
    let mut table = Raw::host_unfilled(T::DTYPE, shape)?;
    table.elements_mut().iter_mut().zip(columns).for_each(|(cell, m)| *cell = value(m));
    Array::adopt(table)
}
