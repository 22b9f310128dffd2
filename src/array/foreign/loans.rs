//! The end of a loan of memory that queued work may still use.
//!
//! An allocator hands freed memory out again at once, for use on the stream that it knows of. It
//! knows nothing of the borrower's. A device that has failed runs nothing more, so errors are dropped.

use std::any::Any;

use crate::backend::exchange;
use crate::storage::Device;

/// Runs a wait, so that a binding can let go of its interpreter's lock meanwhile.
pub type Waiter = fn(&(dyn Fn() + Sync));

/// Another library, as the source of some memory.
pub struct Lender {
    /// Where the memory is.
    pub device: Device,
    /// Keeps it alive.
    pub owner: Box<dyn Any + Send + Sync>,
    /// For the wait before the owner is dropped.
    pub waiter: Waiter,
}

impl Lender {
    pub(super) fn on_host(owner: Box<dyn Any + Send + Sync>) -> Lender {
        Lender { device: Device::HOST, owner, waiter: |wait| wait() }
    }

    /// An owner that lets go only once our work is done.
    pub(super) fn into_owner(self) -> Box<dyn Any + Send + Sync> {
        if self.device == Device::HOST { self.owner } else { Box::new(Borrowed(self)) }
    }
}

struct Borrowed(Lender);

impl Drop for Borrowed {
    fn drop(&mut self) {
        let Lender { device, waiter, .. } = self.0;
        waiter(&|| _ = exchange::wait_for_ours(device));
    }
}

/// Waits for every stream when dropped. The borrower's own may be gone by then, so cannot be asked.
pub(super) struct Lent(pub Device);

impl Drop for Lent {
    fn drop(&mut self) {
        _ = self.0.synchronize();
    }
}
