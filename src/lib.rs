//! The Python Array API standard, version 2025.12, as typed Rust arrays.
//!
//! ```
//! use xparray::{self as xp, Array, array, s};
//!
//! let flags: Array<i16> = array![1i8, 2, 4] | array![[8u8], [128]]; // promotes and broadcasts
//! assert_eq!(xp::sum(&flags, 0)?, array![138, 140, 144]);
//! assert_eq!(flags.slice(s![0, 1..])?.sum(..)?.item()?, 22); // `..` is "the defaults"
//! # Ok::<(), xp::Error>(())
//! ```
//!
//! Start with [`Array`]. Functions have the standard's names, or NumPy's for those in [`extra`], and
//! most are methods too. They return [`Result`], and take all their keywords in one last argument:
//! `..`, an axis, or a chain that starts with [`axis`]. [`s!`] writes
//! an index, [`Array::lazy`] starts a fused expression, and [`operator!`] declares an operator of
//! your own. Generic code needs one bound, such as [`RealFloating`].
//!
//! A scalar on the left of an operator must be `i64`, `f64`, `Complex<f64>` or `bool`; any scalar
//! works on the right.

mod array;
mod backend;
#[cfg(feature = "command")]
mod command;
mod dtype;
mod error;
mod math;
mod ops;
mod program;
mod storage;

#[cfg(feature = "conformance")]
pub mod conformance;
#[cfg(feature = "dynamic")]
pub mod dynamic;
pub mod io;
pub mod operand;
pub mod simd;
pub mod stream;

pub use array::{
    Along, Array, Axes, DynArray, Expr, Index, Int, Ints, Iter, NewAxis, Operand, Rows, RowsMut,
    View, ViewMut, axis, foreign,
};
pub use dtype::{
    ComplexFloating, DType, Dyn, Element, ElementType, Floating, FullPrecision, Integer,
    IntegerOrBool, Numeric, Promote, RealFloating, RealValued, Scalar, class,
};
pub use error::{Error, ErrorKind, Result};
pub use half::{bf16, f16};
pub use math::real::in_place as vectorised;
pub use num_complex::Complex;
#[cfg(feature = "fft")]
pub use ops::fft;
#[cfg(feature = "linalg")]
pub use ops::linalg;
#[cfg(feature = "random")]
pub use ops::random;
pub use ops::{
    ArrayLike, creation::*, data_type::*, elementwise::*, extra, extra::*, indexing::*,
    linear_algebra::*, manipulation::*, memory, registry, searching::*, set::*, sorting::*,
    statistical::*,
};
pub use storage::Device;

/// What the macros expand to, and what the binary and the Python module share with the crate. Not
/// part of the API.
#[doc(hidden)]
pub mod __private {
    pub use crate::array::print::{Shown, excerpt};
    #[cfg(feature = "command")]
    pub use crate::command::run_command;
    pub use crate::dtype::advice::cast_to;
    pub use crate::io::atomic::replace_with;
    pub use crate::io::is_collection;
    pub use crate::ops::declare::call;
    pub use crate::program::kernel::Kernel;
    pub use crate::program::operator::{Arm, Text};
    pub use crate::storage::memory::reserve::{require_room, try_collect, try_push, try_vec};
}

/// Compiles and runs the manual's examples.
#[cfg(doctest)]
mod manual {
    #[doc = include_str!("../README.md")]
    struct Readme;
    #[doc = include_str!("../docs/getting-started.md")]
    struct GettingStarted;
    #[doc = include_str!("../docs/files.md")]
    struct Files;
    #[cfg(feature = "csv")]
    #[doc = include_str!("../docs/text.md")]
    struct Text;
    #[doc = include_str!("../docs/from-numpy.md")]
    struct FromNumpy;
    #[doc = include_str!("../docs/operators.md")]
    struct Operators;
    #[doc = include_str!("../docs/gpu.md")]
    struct Gpu;
}
