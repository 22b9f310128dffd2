//! The standard's manipulation functions.

mod axes;
mod join;
pub(crate) mod repeat;
pub(crate) mod roll;
mod shapes;

pub use axes::{expand_dims, flip, moveaxis, permute_dims, squeeze, unstack};
pub use join::{ConcatOptions, concat, stack};
pub use repeat::{repeat, tile};
pub use roll::roll;
pub use shapes::{broadcast_arrays, broadcast_shapes, broadcast_to, reshape};

super::signature::gather_rows!(axes, join, repeat, roll, shapes);
