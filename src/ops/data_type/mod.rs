//! The standard's data type functions, constants and inspection functions.

pub(crate) mod casting;
pub mod info;
pub(crate) mod kinds;
mod limits;

pub use casting::{DTypeOrScalar, astype, can_cast, result_type};
pub use kinds::{DTypeKind, isdtype};
pub use limits::{FloatInfo, IntInfo, finfo, iinfo};

/// Euler's number.
pub const E: f64 = std::f64::consts::E;
/// The ratio of a circle's circumference to its diameter.
pub const PI: f64 = std::f64::consts::PI;
/// Positive infinity.
pub const INF: f64 = f64::INFINITY;
/// Not a number.
pub const NAN: f64 = f64::NAN;

super::signature::gather_rows!(casting, kinds, limits);
