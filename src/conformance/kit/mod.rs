//! Tests for your own functions over arrays, on the suite's runner, generators and comparisons.
//!
//! [`Conformance`] gives an operator, or a function of one array, the checks that a built-in has.
//!
//! A [`Check`] pairs a function with a proptest strategy for its inputs. Its methods are the
//! checks: [`reference`](Check::reference), [`consistency`](Check::consistency) with
//! [`in_place`](Check::in_place), [`gradient`](Check::gradient), [`rejection`](Check::rejection)
//! and [`recorded`](Check::recorded).
//!
//! ```
//! use xparray::conformance::kit::{self, Check, Fill, Tolerance};
//! use xparray::{self as xp, class::Class};
//!
//! let check = Check::new(kit::operands(Class::Integer, Fill::Awkward), |[a, b]| xp::maximum(a, b))
//!     .cases(20);
//! check.reference(Tolerance::Exact, |x| kit::elementwise(x, |[a, b]| a.int().max(b.int())));
//! check.consistency(Tolerance::Exact);
//! ```
//!
//! Strategies combine as any in [`proptest`](mod@proptest) do. To make one draw depend on another:
//!
//! ```
//! use xparray::conformance::kit::proptest::prelude::*;
//! use xparray::conformance::kit::{Fill, arrays};
//!
//! let matrix_and_vector = (1..5usize, 1..5usize).prop_flat_map(|(rows, columns)| {
//!     let matrix = arrays::<f64>(Just([rows, columns]), Fill::Moderate);
//!     (matrix, arrays::<f64>(Just([columns]), Fill::Moderate))
//! });
//! ```

mod arrays;
mod check;
mod conformance;
mod cutting;
mod gpus;
mod gradient;
mod recorded;
mod settings;
mod strategies;
mod subject;
mod tolerance;

pub use arrays::{Arrays, elementwise};
pub use check::Check;
pub use conformance::Conformance;
pub use proptest;
pub use strategies::{arrays, broadcastable, dtypes, dyn_arrays, layouts, operands, shapes};
pub use tolerance::Tolerance;

pub use super::runner::fill::Fill;
