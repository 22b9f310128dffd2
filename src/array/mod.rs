//! The typed layer: arrays, views, expressions and what functions take as arguments.

pub(crate) mod arguments;
mod compare;
pub(crate) mod construct;
pub(crate) mod eval;
mod expr;
pub mod foreign;
pub(crate) mod index;
mod interop;
mod iter;
pub(crate) mod lent;
pub(crate) mod operand;
pub(crate) mod owned;
pub(crate) mod print;
mod reading;
mod rows;
mod view;
mod writing;

pub use arguments::{Along, Axes, Int, Ints, axis};
pub use expr::Expr;
pub use index::{Index, NewAxis};
pub use iter::Iter;
pub use operand::Operand;
pub(crate) use operand::raw_of;
pub use owned::{Array, DynArray};
pub use reading::Readable;
pub use rows::{Rows, RowsMut};
pub use view::{Place, View, ViewMut};
