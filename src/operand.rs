//! The types behind the signatures of functions and operators.
//!
//! Callers need not name any of these. They say what an argument may be, and work out at compile
//! time the element type of a result, and whether it is computed at once or joins an
//! [`Expr`](crate::Expr). Only xparray implements the traits.

pub use crate::array::construct::Nested;
pub use crate::array::index::Bounds;
pub use crate::array::operand::{
    Arr, Bool, Eager, Either, Fused, Item, Mode, Operands, Output, Pair, Promoted, Real, Returned,
    Rule, Same, Storable, Triple, Weak,
};
pub use crate::array::{Place, Readable};
pub use crate::dtype::FloatType;
pub use crate::dtype::promote::{Accepts, AnyScalar, RealScalar, WithScalar};
pub use crate::ops::creation::convert::ArraySource;
pub use crate::ops::creation::filled::FillValue;
pub use crate::ops::creation::options::{
    Choice, Common, Creation, ForAsarray, ForEye, ForLinspace, Inferred,
};
pub use crate::ops::creation::ranges::RangeValue;
pub use crate::ops::data_type::casting::HasDType;
pub use crate::ops::data_type::kinds::DTypeKinds;
pub use crate::ops::elementwise::choice::{Choices, Limit};
pub use crate::ops::extra::statistics::averages::{AverageType, Unweighted};
pub use crate::ops::manipulation::repeat::Repeats;
pub use crate::ops::statistical::options::{SumType, Widened};
