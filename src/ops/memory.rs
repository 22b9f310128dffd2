//! The cache of freed element buffers.
//!
//! Fresh memory costs a page fault for each page, which takes longer than most operations do. So
//! freed buffers of 128 KiB or more are kept for reuse, at most 32 of them.
//!
//! By default the cache holds at most 1 GiB. It also keeps the live and the cached buffers together
//! near the most that were ever live: above it by a quarter or by 32 MiB, whichever is more.
//! Once nearly all buffers are freed, it gives them back, but for the sizes that were needed again
//! after it last did so, which stay until a new size is asked for. [`set_cache_limit`] replaces these rules. The cache is emptied before an
//! allocation is reported as refused.
//!
//! A GPU's pool keeps all that was freed, until an allocation is refused or [`empty_cache`] is called.

pub use crate::storage::memory::{cached_bytes, set_cache_limit};

/// Gives every cached buffer back, on the GPUs too, and forgets what was in use before now.
///
/// ```
/// xparray::memory::empty_cache();
/// ```
pub fn empty_cache() {
    crate::backend::empty_caches();
}
