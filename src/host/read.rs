//! Reading files, within a limit on their size. A file is copied, never mapped, since anyone may change it.

use std::fs::{File, Metadata};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

#[cfg(unix)]
use super::threads::{HUGE_FILE, read_on_two_threads};
use crate::config::{Files, SharedFiles};
use crate::error::{Error, Result};
use crate::text::{INPUT_LIMIT, decode, out_of_memory, too_large};

/// Reads a text file: UTF-8, or UTF-16 with a byte-order mark. `-` is standard input.
pub fn read_text(path: &Path) -> Result<String> {
    decode(read_file(path)?).map_err(|error| error.in_file(path))
}

/// Reads a file's bytes. `-` is standard input. It is an error if the file changes meanwhile.
pub fn read_file(path: &Path) -> Result<Vec<u8>> {
    Disk.read(path, INPUT_LIMIT)
}

/// The files of the disk, with relative names from the working folder.
struct Disk;

impl Files for Disk {
    fn read(&self, name: &Path, limit: usize) -> Result<Vec<u8>> {
        Ok(Contents::read(name, limit, false)?.bytes)
    }

    fn identity(&self, name: &Path) -> PathBuf {
        name.canonicalize().unwrap_or_else(|_| name.to_owned())
    }
}

impl Default for SharedFiles {
    fn default() -> Self {
        Self(Arc::new(Disk))
    }
}

pub(crate) fn is_stdin(path: &Path) -> bool {
    path == Path::new("-")
}

/// A regular file's size and time of modification, which show whether it has changed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct FileVersion {
    size: u64,
    modified: Option<SystemTime>,
}

impl FileVersion {
    pub fn of(metadata: &Metadata) -> Option<Self> {
        metadata.is_file().then(|| Self {
            size: metadata.len(),
            modified: metadata.modified().ok(),
        })
    }

    /// Runs `read` on an open file, and fails if the file changes meanwhile.
    pub fn while_unchanged<T>(
        file: &File,
        read: impl FnOnce() -> io::Result<T>,
    ) -> io::Result<Option<Self>> {
        let before = Self::of(&file.metadata()?);
        read()?;
        if Self::of(&file.metadata()?) != before {
            return Err(io::Error::other("this file changed while it was read"));
        }
        Ok(before)
    }
}

/// A file's bytes and, unless it is a stream, the version that was read.
pub(crate) struct Contents {
    pub bytes: Vec<u8>,
    pub version: Option<FileVersion>,
}

impl Contents {
    #[cfg_attr(not(unix), expect(unused_variables))]
    pub fn read(path: &Path, limit: usize, may_use_threads: bool) -> Result<Self> {
        let failed = |cause| Error::io(path, cause);
        let most = limit as u64 + 1;
        let mut bytes = Vec::new();
        let mut version = None;
        if is_stdin(path) {
            io::stdin()
                .lock()
                .take(most)
                .read_to_end(&mut bytes)
                .map_err(failed)?;
        } else {
            let file = File::open(path).map_err(failed)?;
            let size = file.metadata().map_err(failed)?.len();
            if size >= most {
                return Err(too_large(limit).in_file(path));
            }
            bytes
                .try_reserve_exact(size as usize)
                .map_err(|_| out_of_memory().in_file(path))?;
            let read = || match size as usize {
                #[cfg(unix)]
                size @ HUGE_FILE.. if may_use_threads => {
                    read_on_two_threads(&file, size, &mut bytes)
                }
                _ => (&file).take(most).read_to_end(&mut bytes).map(drop),
            };
            version = FileVersion::while_unchanged(&file, read).map_err(failed)?;
        }
        if bytes.len() > limit {
            return Err(too_large(limit).in_file(path));
        }
        Ok(Self { bytes, version })
    }
}
