//! Compiled kernels, kept on disk from one run to the next.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::{env, fs, io};

use etcetera::BaseStrategy;

use super::compiler::{Compiler, OPTIONS};
use super::driver::Gpu;
use crate::error::Result;

/// The machine code of a source. A cache that is damaged or cannot be written only costs time.
pub(super) fn image(source: &str, gpu: &Gpu) -> Result<Vec<u8>> {
    let (compiler, architecture) = (Compiler::get(gpu)?, gpu.architecture);
    let name = format!("{:032x}", digest(&(compiler, OPTIONS, architecture, source)));
    let folder = folder();
    if let Some(image) = folder.as_ref().and_then(|folder| read(&folder.join(&name))) {
        return Ok(image);
    }
    let image = compiler.compile(source, architecture)?;
    if let Some(folder) = folder {
        _ = write(&folder, &name, &image);
    }
    Ok(image)
}

fn folder() -> Option<PathBuf> {
    let cache = match env::var_os("XPARRAY_CACHE_DIR").filter(|named| !named.is_empty()) {
        Some(named) => PathBuf::from(named),
        None => etcetera::choose_base_strategy().ok()?.cache_dir().join("xparray"),
    };
    Some(cache.join("kernels"))
}

fn digest(value: &impl Hash) -> u128 {
    let half = |salt: u8| {
        let mut hasher = DefaultHasher::new();
        (salt, value).hash(&mut hasher);
        u128::from(hasher.finish())
    };
    half(0) << 64 | half(1)
}

/// An image is followed by its digest, since the driver would read past the end of a short one.
fn read(path: &Path) -> Option<Vec<u8>> {
    let stored = fs::read(path).ok()?;
    let (image, expected) = stored.split_last_chunk()?;
    (digest(&image).to_le_bytes() == *expected).then(|| image.to_vec())
}

fn write(folder: &Path, name: &str, image: &[u8]) -> io::Result<()> {
    fs::create_dir_all(folder)?;
    let mut file = tempfile::NamedTempFile::new_in(folder)?;
    file.write_all(image)?;
    file.write_all(&digest(&image).to_le_bytes())?;
    file.persist(folder.join(name))?;
    Ok(())
}
