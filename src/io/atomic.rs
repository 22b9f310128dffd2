//! Replacing a file all at once.

use std::fs::{self, File, Metadata};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use super::fault::from_io;
use crate::error::{Result, bail};

/// As many as Linux follows.
const MOST_LINKS: usize = 40;

/// Writes a temporary file beside the target, and renames it over the target once it is on disk.
pub(super) fn replace(
    path: &Path,
    write: impl FnOnce(&mut BufWriter<&File>) -> Result<()>,
) -> Result<()> {
    prepare(path)?.fill(write)?.commit().map_err(from_io)
}

/// Gives a file new contents, or leaves it as it was.
pub fn replace_with(path: &Path, contents: &[u8]) -> Result<()> {
    match prepare(path)?.fill(|out| out.write_all(contents).map_err(from_io))?.commit() {
        // A file that is mounted by itself, as in a container, can only be written over.
        Err(error) if error.kind() == io::ErrorKind::ResourceBusy => fs::write(path, contents),
        outcome => outcome,
    }
    .map_err(from_io)
}

/// Finds whatever would stop a replacement from starting, and changes nothing.
#[cfg(feature = "command")]
pub(crate) fn check_replaceable(path: &Path) -> Result<()> {
    prepare(path).map(drop)
}

struct Replacement {
    temporary: NamedTempFile,
    target: PathBuf,
    old: Option<Metadata>,
}

impl Replacement {
    fn fill(self, write: impl FnOnce(&mut BufWriter<&File>) -> Result<()>) -> Result<Self> {
        let mut out = BufWriter::new(self.temporary.as_file());
        write(&mut out)?;
        let file = out.into_inner().map_err(|error| from_io(error.into_error()))?;
        if let Some(old) = &self.old {
            inherit(file, old).map_err(from_io)?;
        }
        file.sync_all().map_err(from_io)?;
        Ok(self)
    }

    fn commit(self) -> io::Result<()> {
        self.temporary.persist(&self.target)?;
        sync_folder(folder_of(&self.target))
    }
}

fn prepare(path: &Path) -> Result<Replacement> {
    let (target, old) = follow_links(path)?;
    if let Some(old) = &old {
        if !old.is_file() {
            bail!(Io, "this is not a regular file, so it is not replaced");
        }
        // A rename needs no right to write the file itself, and must not get round its lack.
        if old.permissions().readonly() {
            bail!(Io, "the file is read-only");
        }
        File::options().write(true).open(&target).map_err(from_io)?;
    }
    let create = |path: &Path| {
        let mut options = File::options();
        // The umask applies to a new file. A replacement is private until it gets the old mode.
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(
            &mut options,
            if old.is_some() { 0o600 } else { 0o666 },
        );
        options.write(true).create_new(true).open(path)
    };
    let temporary =
        tempfile::Builder::new().prefix(".xparray-").make_in(folder_of(&target), create);
    Ok(Replacement { temporary: temporary.map_err(from_io)?, target, old })
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| *folder != "").unwrap_or(Path::new("."))
}

/// Until its folder is on disk, a power cut can undo a rename.
fn sync_folder(folder: &Path) -> io::Result<()> {
    use io::ErrorKind::{InvalidInput, PermissionDenied, Unsupported};
    match File::open(folder).and_then(|folder| folder.sync_all()) {
        // A folder may be closed to reading, and some systems cannot sync one.
        Err(error) if matches!(error.kind(), PermissionDenied | InvalidInput | Unsupported) => {
            Ok(())
        }
        outcome => outcome,
    }
}

/// The path that links lead to, and what is there now.
fn follow_links(path: &Path) -> Result<(PathBuf, Option<Metadata>)> {
    let mut path = path.to_owned();
    for _ in 0..MOST_LINKS {
        match fs::symlink_metadata(&path) {
            Ok(found) if found.is_symlink() => {
                let link = fs::read_link(&path).map_err(from_io)?;
                path.pop();
                path.push(link);
            }
            Ok(found) => return Ok((path, Some(found))),
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok((path, None)),
            Err(error) => return Err(from_io(error)),
        }
    }
    bail!(Io, "there are too many levels of symbolic links")
}

fn inherit(file: &File, old: &Metadata) -> io::Result<()> {
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, fchown};
        // Only root may give a file away, and others only to their own groups.
        let _ = fchown(file, Some(old.uid()), Some(old.gid()))
            .or_else(|_| fchown(file, None, Some(old.gid())));
    }
    file.set_permissions(old.permissions())
}
