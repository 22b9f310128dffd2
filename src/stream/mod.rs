//! Reductions of data that come in slabs, such as files larger than memory.
//!
//! A [`Source`] hands out [`Slab`]s, an [`Accumulator`] takes them in, and [`reduce`] runs one over
//! the other on all threads. [`RunningStats`] is the accumulator for the usual statistics.
//!
//! ```
//! use xparray::stream::{self, Accumulator, RunningStats};
//! use xparray::{self as xp, array};
//!
//! let batches = vec![array![[1.0, -10.0]], array![[3.0, 30.0]]];
//! let columns = RunningStats::per_column();
//! let magnitudes = RunningStats::new().behind(|x| xp::abs(x));
//!
//! let (columns, magnitudes) = stream::reduce(&batches, (columns, magnitudes))?;
//! assert_eq!(columns.unwrap().mean, array![2.0, 10.0]);
//! assert_eq!(magnitudes.unwrap().sum.item()?, 44.0);
//! # Ok::<(), xp::Error>(())
//! ```

mod accumulator;
mod driver;
mod encoding;
pub(crate) mod grid;
mod kernel;
mod moments;
mod running;
mod slab;
mod source;

pub use accumulator::{Accumulator, Behind};
pub use driver::reduce;
pub use running::{RunningStats, Stats};
pub use slab::Slab;
pub use source::Source;
pub(crate) use source::no_such_slab;
