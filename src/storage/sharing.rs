//! What a buffer remembers of those who share it.

use std::ops::Deref;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};

use super::buffer::Buffer;
use super::{Device, Raw};
use crate::error::{Result, bail};

/// They steer when work is done. A binding that relies on them orders its calls itself.
#[derive(Default)]
pub(super) struct Marks {
    late_readers: AtomicUsize,
    is_exposed: AtomicBool,
    /// The pass that should have filled it failed, as only one on a GPU can.
    is_lost: AtomicBool,
    was_sliced: AtomicBool,
    is_written_beside_slices: AtomicBool,
    /// The only handle was found writable, and has been neither shared nor given repeats since.
    is_claimed: AtomicBool,
}

/// A handle whose elements an expression has yet to read.
pub(crate) struct ReadLate(Raw);

impl ReadLate {
    pub(crate) fn new(raw: Raw) -> ReadLate {
        let marks = raw.marks().expect("an expression outlives the call that builds it");
        marks.late_readers.fetch_add(1, Relaxed);
        ReadLate(raw)
    }
}

impl Deref for ReadLate {
    type Target = Raw;

    fn deref(&self) -> &Raw {
        &self.0
    }
}

impl Drop for ReadLate {
    fn drop(&mut self) {
        self.0.marks().map(|marks| marks.late_readers.fetch_sub(1, Relaxed));
    }
}

impl Raw {
    #[inline]
    fn marks(&self) -> Option<&Marks> {
        self.buffer.as_deref().map(|buffer| &buffer.marks)
    }

    /// The buffer, for another handle. Nothing else may clone it.
    #[inline]
    pub(super) fn shared_buffer(&self) -> Option<Arc<Buffer>> {
        self.drop_claim();
        self.buffer.clone()
    }

    /// As [`is_writable`](Raw::is_writable), and remembers a yes, so that a loop over elements
    /// need not ask again.
    pub(super) fn claim(&mut self) -> bool {
        let is_writable = self.is_writable();
        self.marks().inspect(|marks| marks.is_claimed.store(is_writable, Relaxed));
        is_writable
    }

    /// No ordering is needed: `claim` synchronised with the handles that were gone, and a new one
    /// drops the claim before it exists.
    #[inline(always)]
    pub(super) fn is_claimed(&self) -> bool {
        self.marks().is_some_and(|marks| marks.is_claimed.load(Relaxed))
    }

    #[inline]
    pub(super) fn drop_claim(&self) {
        // Threads that only read share the cache line.
        if let Some(marks) = self.marks().filter(|marks| marks.is_claimed.load(Relaxed)) {
            marks.is_claimed.store(false, Relaxed);
        }
    }

    /// The same for all handles on one buffer, while it lives.
    pub(crate) fn buffer_id(&self) -> Option<usize> {
        self.marks().map(|marks| std::ptr::from_ref(marks).addr())
    }

    /// Notes that a slice is being taken, and says whether one has already made a write copy it all.
    #[inline]
    pub(crate) fn note_slice(&self) -> bool {
        self.marks().is_some_and(|marks| {
            // Threads that only read share the cache line.
            if !marks.was_sliced.load(Relaxed) {
                marks.was_sliced.store(true, Relaxed);
            }
            marks.is_written_beside_slices.load(Relaxed)
        })
    }

    /// Notes that this is the copy that a write to `original` had to make.
    pub(crate) fn note_copy_of(&self, original: &Raw) {
        if let (Some(own), Some(theirs)) = (self.marks(), original.marks()) {
            let is_for_a_slice = theirs.was_sliced.load(Relaxed) && !original.is_foreign();
            own.is_written_beside_slices.store(is_for_a_slice, Relaxed);
        }
    }

    /// Whether another library may see the memory, and write it at any time.
    #[inline]
    pub(crate) fn is_exposed(&self) -> bool {
        self.is_foreign() || self.marks().is_some_and(|marks| marks.is_exposed.load(Relaxed))
    }

    /// The device, for work that reads the elements.
    #[inline]
    pub(crate) fn sound_device(&self) -> Result<Device> {
        let device = self.device();
        if device != Device::HOST && self.marks().is_some_and(|marks| marks.is_lost.load(Relaxed)) {
            bail!(Device, "the array has no values, since computing them on {device} failed");
        }
        Ok(device)
    }

    pub(crate) fn expose(&self) {
        self.marks().inspect(|marks| marks.is_exposed.store(true, Relaxed));
    }
}

#[cfg(feature = "dynamic")]
impl Raw {
    /// Makes every later read of the buffer an error.
    pub(crate) fn note_loss(&self) {
        self.marks().inspect(|marks| marks.is_lost.store(true, Relaxed));
    }

    /// How many handles share the buffer.
    #[inline]
    pub(crate) fn sharers(&self) -> usize {
        self.buffer.as_ref().map_or(0, Arc::strong_count)
    }

    /// How many of those are a [`ReadLate`].
    #[inline]
    pub(crate) fn late_readers(&self) -> usize {
        self.marks().map_or(0, |marks| marks.late_readers.load(Relaxed))
    }

    /// The bytes of ours that this handle keeps alive, if they are more than a few.
    pub(crate) fn buffer_bytes(&self) -> usize {
        use super::buffer::Memory;
        match self.buffer.as_deref().map(|buffer| &buffer.memory) {
            Some(Memory::Block(block)) => block.capacity(),
            Some(Memory::Vec { bytes, .. } | Memory::Remote { bytes, .. }) => *bytes,
            _ => 0,
        }
    }
}
