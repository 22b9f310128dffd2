//! Host memory, and the cache whose rules `ops/memory.rs` states.

mod block;
mod cache;
pub(crate) mod reserve;

pub(crate) use block::CACHE_LINE;
pub(super) use block::{Block, Contents};
pub(crate) use cache::empty_cache;
pub use cache::{cached_bytes, set_cache_limit};
pub(crate) use reserve::{Allowance, require_room, try_collect, try_filled, try_push, try_vec};
