//! Whatever keeps an array's elements alive.
#![allow(unsafe_code)]

use std::any::Any;
use std::cell::UnsafeCell;
use std::mem::MaybeUninit;
use std::ptr::NonNull;
use std::sync::Arc;

use super::memory::{Block, Contents};
use super::owner::Owner;
use super::sharing::Marks;
use crate::error::Result;

/// Elements that share one allocation with their reference count.
type Inline = [u128; 8];

pub(super) struct Buffer {
    pub memory: Memory,
    pub marks: Marks,
}

pub(super) enum Memory {
    Inline(UnsafeCell<MaybeUninit<Inline>>),
    Block(Block),
    /// A `Vec` that a user gave away.
    Vec {
        elements: Box<dyn Any + Send + Sync>,
        #[cfg_attr(not(feature = "dynamic"), expect(dead_code))]
        bytes: usize,
    },
    /// Ours, on another device.
    Remote {
        _block: Box<dyn Any + Send + Sync>,
        #[cfg_attr(not(feature = "dynamic"), expect(dead_code))]
        bytes: usize,
    },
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
    #[inline(always)]
    pub(super) fn new(memory: Memory) -> Arc<Buffer> {
        Arc::new(Buffer { memory, marks: Marks::default() })
    }

    #[inline]
    pub(super) fn allocate(bytes: usize, contents: Contents) -> Result<(Arc<Buffer>, NonNull<u8>)> {
        let buffer = if bytes > size_of::<Inline>() {
            Buffer::new(Memory::Block(Block::new(bytes, contents)?))
        } else if contents == Contents::Uninitialised {
            Buffer::new(Memory::Inline(UnsafeCell::new(MaybeUninit::uninit())))
        } else {
            Buffer::new(Memory::Inline(UnsafeCell::new(MaybeUninit::zeroed())))
        };
        let start = match &buffer.memory {
            Memory::Inline(cell) => NonNull::from(cell).cast(),
            Memory::Block(block) => block.start(),
            _ => unreachable!("just allocated"),
        };
        Ok((buffer, start))
    }

    #[inline]
    pub(super) fn is_foreign(&self) -> bool {
        matches!(self.memory, Memory::Foreign { .. })
    }
}
