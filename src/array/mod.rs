//! The typed layer: arrays, views, expressions and what functions take as arguments.

pub(crate) mod arguments;
mod attributes;
mod compare;
pub(crate) mod construct;
pub(crate) mod eval;
mod expr;
pub mod foreign;
pub(crate) mod index;
mod interop;
mod iter;
pub(crate) mod operand;
pub(crate) mod owned;
mod print;
mod view;

pub use arguments::{Along, Axes, Int, Ints, axis};
pub use expr::Expr;
pub use index::{Index, NewAxis};
pub use iter::Iter;
pub(crate) use operand::raw_of;
pub use operand::{ArrayLike, Operand};
pub use owned::{Array, DynArray};
pub use view::{View, ViewMut};
