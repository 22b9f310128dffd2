//! Whatever keeps an array's elements alive.
#![allow(unsafe_code)]

use std::any::Any;
use std::cell::UnsafeCell;
use std::mem::MaybeUninit;
use std::ptr::NonNull;
use std::sync::Arc;

use super::memory::{Block, Contents};
use super::owner::Owner;
use crate::error::Result;

/// Elements that share one allocation with their reference count.
type Inline = [u128; 8];

pub(super) enum Buffer {
    Inline(UnsafeCell<MaybeUninit<Inline>>),
    Block(Block),
    /// A `Vec` that a user gave away.
    Vec(Box<dyn Any + Send + Sync>),
    /// Memory that others may see, which an array therefore copies before it writes.
    Foreign {
        _owner: Owner,
    },
}

// SAFETY: the cell is written only through a `RawMut`, which is exclusive.
unsafe impl Sync for Buffer {}

// A panic can leave elements half updated, but never invalid.
impl std::panic::RefUnwindSafe for Buffer {}

impl Buffer {
    #[inline]
    pub(super) fn allocate(bytes: usize, contents: Contents) -> Result<(Arc<Buffer>, NonNull<u8>)> {
        let buffer = if bytes > size_of::<Inline>() {
            Arc::new(Buffer::Block(Block::new(bytes, contents)?))
        } else if contents == Contents::Uninitialised {
            Arc::new(Buffer::Inline(UnsafeCell::new(MaybeUninit::uninit())))
        } else {
            Arc::new(Buffer::Inline(UnsafeCell::new(MaybeUninit::zeroed())))
        };
        let start = match &*buffer {
            Buffer::Inline(cell) => NonNull::from(cell).cast(),
            Buffer::Block(block) => block.start(),
            _ => unreachable!("just allocated"),
        };
        Ok((buffer, start))
    }
}
