//! Reading a file from several threads at once.

use std::fs::File;

use super::fault::from_io;
use crate::error::Result;

/// Bytes that can be read at any offset.
pub(super) trait Bytes: Send + Sync {
    fn fill(&self, offset: u64, buffer: &mut [u8]) -> Result<()>;

    /// Whether going back means starting over.
    fn is_sequential(&self) -> bool {
        false
    }

    /// The file that holds these bytes as they are, and where they start in it.
    fn in_file(&self) -> Option<(&File, u64)>;
}

impl Bytes for File {
    #[cfg(unix)]
    fn fill(&self, offset: u64, buffer: &mut [u8]) -> Result<()> {
        std::os::unix::fs::FileExt::read_exact_at(self, buffer, offset).map_err(from_io)
    }

    #[cfg(not(unix))]
    fn fill(&self, offset: u64, buffer: &mut [u8]) -> Result<()> {
        use std::io::{Read, Seek, SeekFrom};
        // Every reader of a file shares its position.
        static POSITION: std::sync::Mutex<()> = std::sync::Mutex::new(());
        let (_held, mut file) = (POSITION.lock(), self);
        file.seek(SeekFrom::Start(offset)).and_then(|_| file.read_exact(buffer)).map_err(from_io)
    }

    fn in_file(&self) -> Option<(&File, u64)> {
        Some((self, 0))
    }
}

/// A range of a file, read without using the file's own position.
#[cfg(any(feature = "csv", feature = "npz", feature = "zarr"))]
#[derive(Clone)]
pub(super) struct Window {
    pub file: std::sync::Arc<File>,
    pub start: u64,
    pub end: u64,
}

#[cfg(any(feature = "csv", feature = "npz", feature = "zarr"))]
impl std::io::Read for Window {
    fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
        let len = (self.end - self.start).min(buffer.len() as u64);
        self.file.fill(self.start, &mut buffer[..len as usize]).map_err(std::io::Error::other)?;
        self.start += len;
        Ok(len as usize)
    }
}
