//! Exchanging memory with other libraries: [DLPack](DLPack), and bare pointers for other protocols.
//!
//! Memory that comes in is never written: the first write to such an array copies it. Memory that
//! goes out is for reading, unless it was copied for the purpose.
//!
//! On a GPU, memory comes and goes ready for work on the legacy default stream.
//!
//! ```
//! use xparray::{self as xp, array, foreign::DLPack};
//!
//! let x = array![[1, 2], [3, 4]].t()?;
//! let tensor = DLPack::versioned(&x, false)?;
//! assert_eq!(xp::from_dlpack(tensor, xp::copy(false))?, x.into_dyn());
//! # Ok::<(), xp::Error>(())
//! ```

mod abi;
mod bools;
#[cfg(feature = "dynamic")]
#[doc(hidden)]
pub mod deferred;
mod dlpack;
mod loans;
mod parts;
#[doc(hidden)]
pub mod shared;
#[doc(hidden)]
pub mod small;
#[cfg(test)]
mod tests;

pub use dlpack::DLPack;
pub use parts::{as_ptr, byte_strides, from_raw_parts, is_imported};
