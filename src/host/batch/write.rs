//! Atomic writes: a full disk or a kill leaves a target whole, old or new.
//!
//! [`Target::prepare`] writes the new contents to a temporary file beside the target, and [`commit`] renames it.

use std::fs::{self, File, Metadata};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::{Builder, TempPath};

use super::interrupt::{Interrupt, SignalGuard};
use crate::error::{Error, Result};
use crate::host::read::FileVersion;

pub const TEMPORARY_PREFIX: &str = ".textmill-";

/// Replaces or creates a file atomically and durably. It keeps its permissions, and a link is followed.
/// A read-only file is refused.
pub fn write_file(path: &Path, contents: &[u8]) -> Result<()> {
    Interrupt::default().write_file(path, contents)
}

impl Interrupt {
    /// The same as [`write_file`], but a signal leaves no temporary file.
    pub fn write_file(&self, path: &Path, contents: &[u8]) -> Result<()> {
        commit(vec![Target::only_copy(path, self).prepare(contents)?])
    }
}

/// A path to write to.
#[derive(Clone, Copy)]
pub struct Target<'a> {
    pub path: &'a Path,
    pub permissions: Option<PermissionSource<'a>>,
    /// Whether the file can't be made again from an input. Its new contents are then synced before the rename.
    pub is_only_copy: bool,
    pub interrupt: &'a Interrupt,
}

/// The input whose permissions a new target gets. The same goes for the `depth` folders above it.
#[derive(Clone, Copy)]
pub struct PermissionSource<'a> {
    pub input: &'a Path,
    pub depth: usize,
}

/// New contents that are ready to replace their target. Dropping this discards them.
pub struct PendingWrite<'a> {
    target: Target<'a>,
    /// The target, with a link followed.
    resolved: PathBuf,
    /// `None` for a stream, which is written to already.
    temporary: Option<TempPath>,
    /// The version that the target must still have, if the contents were made from it.
    pub replaces: Option<FileVersion>,
    /// This comes last, so that it is dropped after the file.
    _guard: Option<SignalGuard<'a>>,
}

impl<'a> Target<'a> {
    pub fn only_copy(path: &'a Path, interrupt: &'a Interrupt) -> Self {
        Self {
            path,
            permissions: None,
            is_only_copy: true,
            interrupt,
        }
    }

    /// Writes the new contents to a temporary file.
    pub fn prepare(self, contents: &[u8]) -> Result<PendingWrite<'a>> {
        self.prepare_with(|file| file.write_all(contents))
    }

    /// The same, with contents that `fill` writes.
    pub fn prepare_with(
        self,
        fill: impl FnOnce(&mut File) -> io::Result<()>,
    ) -> Result<PendingWrite<'a>> {
        self.try_prepare(fill).map_err(|cause| self.failure(&cause))
    }

    fn try_prepare(
        self,
        fill: impl FnOnce(&mut File) -> io::Result<()>,
    ) -> io::Result<PendingWrite<'a>> {
        let old = self.path.metadata().ok();
        let is_a_link = old.is_some() && self.path.is_symlink();
        let mut write = PendingWrite {
            target: self,
            resolved: self.path.into(),
            temporary: None,
            replaces: None,
            _guard: None,
        };
        if old.is_some() && is_a_stream(self.path) {
            fill(&mut File::options().append(true).open(self.path)?)?;
            return Ok(write);
        }
        if old.as_ref().is_some_and(|old| self.is_protected(old)) {
            return Err(io::Error::other(
                "this file is read-only, so it stays as it is",
            ));
        }
        if is_a_link {
            write.resolved = self.path.canonicalize()?;
        }
        let mut builder = temporary_names();
        set_mode(&mut builder, old.clone().or_else(|| self.input_file()));

        write._guard = Some(self.interrupt.guard()?);
        let folder = folder_of(&write.resolved);
        let mut temporary = self.creating_folder(|| builder.tempfile_in(folder))?;
        fill(temporary.as_file_mut())?;
        if self.interrupt.is_signalled() {
            return Err(io::ErrorKind::Interrupted.into());
        }
        if let Some(old) = &old {
            keep_owner(temporary.as_file(), old);
            temporary.as_file().set_permissions(old.permissions())?;
        }
        if self.is_only_copy {
            temporary.as_file().sync_all()?;
        }
        write.temporary = Some(temporary.into_temp_path());
        Ok(write)
    }

    /// Whether the file that is at the target must stay. A rename would ask only for its folder's permission.
    fn is_protected(self, old: &Metadata) -> bool {
        let is_read_only = |file: &Metadata| file.permissions().readonly();
        if self.is_only_copy {
            let opened = File::options().write(true).open(self.path);
            let is_denied = opened.is_err_and(|e| e.kind() == io::ErrorKind::PermissionDenied);
            return is_read_only(old) || is_denied;
        }
        // An earlier run gave the result of a read-only input the same permissions.
        is_read_only(old) && !self.input_file().is_some_and(|input| is_read_only(&input))
    }

    fn input_file(self) -> Option<Metadata> {
        let input = self.permissions?.input.metadata().ok()?;
        Some(input).filter(Metadata::is_file)
    }

    /// Makes the target a link that leads where the link `original` does.
    pub fn link_like(self, original: &Path) -> Result<()> {
        let link = || {
            let _guard = self.interrupt.guard()?;
            let make = || {
                temporary_names().make_in(folder_of(self.path), |name| copy_link(original, name))
            };
            Ok(self.creating_folder(make)?.persist(self.path)?)
        };
        link().map_err(|cause| self.failure(&cause))
    }

    pub fn make_folder(self) -> Result<()> {
        create_folder(self.path, self.permissions).map_err(|cause| self.failure(&cause))
    }

    /// Runs `create`, which makes something beside the target, and makes the target's folder if that fails.
    fn creating_folder<T>(self, create: impl Fn() -> io::Result<T>) -> io::Result<T> {
        create().or_else(|_| {
            create_folder(
                folder_of(self.path),
                self.permissions.and_then(PermissionSource::parent),
            )?;
            create()
        })
    }

    fn failure(self, cause: &io::Error) -> Error {
        Error::io(self.path, format!("cannot write: {cause}"))
    }
}

impl PermissionSource<'_> {
    fn parent(self) -> Option<Self> {
        Some(Self {
            input: self.input.parent()?,
            depth: self.depth.checked_sub(1)?,
        })
    }
}

impl PendingWrite<'_> {
    fn rename(&mut self) -> io::Result<()> {
        self.temporary
            .take()
            .map_or(Ok(()), |temporary| Ok(temporary.persist(&self.resolved)?))
    }

    /// Renames durably, and adds a backup of the old file to `undos`.
    fn rename_undoably(&mut self, undos: &mut Vec<Undo>) -> io::Result<()> {
        if self.temporary.is_none() {
            return Ok(());
        }
        self.check_unchanged(&self.resolved)?;
        let old = if self.resolved.exists() {
            Some(back_up(&self.resolved)?)
        } else {
            None
        };
        self.rename()?;
        // Someone may have written to the old file just before it lost its name.
        let outcome = old.as_ref().map_or(Ok(()), |old| self.check_unchanged(old));
        undos.push(Undo {
            path: self.resolved.clone(),
            old,
        });
        outcome?;
        sync_folder(folder_of(&self.resolved))
    }

    fn check_unchanged(&self, file: &Path) -> io::Result<()> {
        if self.replaces.is_some() && self.replaces != FileVersion::of(&file.metadata()?) {
            return Err(io::Error::other(
                "this file changed after it was read, so it stays as it is",
            ));
        }
        Ok(())
    }
}

/// What a path held before it was written to.
struct Undo {
    path: PathBuf,
    old: Option<TempPath>,
}

/// Renames the files to their targets, in order. If one fails, each only copy is put back as it was.
pub fn commit(mut writes: Vec<PendingWrite>) -> Result<()> {
    let mut undos = Vec::new();
    let outcome = writes.iter_mut().try_for_each(|write| {
        let renamed = if write.target.is_only_copy {
            write.rename_undoably(&mut undos)
        } else {
            write.rename()
        };
        renamed.map_err(|cause| write.target.failure(&cause))
    });
    if outcome.is_err() {
        for Undo { path, old } in undos.into_iter().rev() {
            match old.map(|old| old.persist(&path)) {
                // If even this fails, the old contents stay under their temporary name.
                Some(Err(failure)) => drop(failure.path.keep()),
                Some(Ok(())) => {}
                None => drop(fs::remove_file(&path)),
            }
        }
    }
    outcome
}

fn temporary_names() -> Builder<'static, 'static> {
    let mut builder = Builder::new();
    builder.prefix(TEMPORARY_PREFIX);
    builder
}

/// Whether a file has these contents.
pub fn has_contents(target: &Path, wanted: &[u8]) -> bool {
    let may_be_same = target
        .metadata()
        .is_ok_and(|found| found.len() == wanted.len() as u64);
    may_be_same && fs::read(target).is_ok_and(|found| found == wanted)
}

/// Whether a path is a device, a pipe, or a link to an open stream such as /dev/stdout. It can't be renamed over.
pub fn is_a_stream(path: &Path) -> bool {
    let Ok(old) = path.metadata() else {
        return false;
    };
    let is_a_system_path = path.starts_with("/dev") || path.starts_with("/proc");
    !old.is_file() || (is_a_system_path && path.is_symlink())
}

pub fn folder_of(path: &Path) -> &Path {
    path.parent()
        .filter(|folder| !folder.as_os_str().is_empty())
        .unwrap_or(Path::new("."))
}

/// Makes a temporary hard link to a file or, where the file system has none, a copy.
fn back_up(file: &Path) -> io::Result<TempPath> {
    if let Ok(link) = temporary_names().make_in(folder_of(file), |name| fs::hard_link(file, name)) {
        return Ok(link.into_temp_path());
    }
    let copy = temporary_names().tempfile_in(folder_of(file))?;
    fs::copy(file, copy.path())?;
    copy.as_file().set_modified(file.metadata()?.modified()?)?;
    Ok(copy.into_temp_path())
}

fn create_folder(folder: &Path, permissions: Option<PermissionSource>) -> io::Result<()> {
    if let Some(parent) = folder.parent().filter(|parent| !parent.exists()) {
        create_folder(parent, permissions.and_then(PermissionSource::parent))?;
    }
    let mut builder = fs::DirBuilder::new();
    #[cfg(unix)]
    if let Some(like) = permissions.and_then(|source| source.input.metadata().ok()) {
        use std::os::unix::fs::{DirBuilderExt, MetadataExt};
        builder.mode(like.mode() & 0o777 | 0o700);
    }
    // Recursive, since another thread may have made it meanwhile.
    builder.recursive(true).create(folder)
}

#[cfg(unix)]
use unix::{copy_link, keep_owner, set_mode, sync_folder};

#[cfg(unix)]
mod unix {
    use std::os::unix::fs::{MetadataExt, PermissionsExt, fchown, symlink};

    use super::*;

    pub fn set_mode(builder: &mut Builder, like: Option<Metadata>) {
        let mode = like.map_or(0o666, |like| like.mode() & 0o777);
        builder.permissions(fs::Permissions::from_mode(mode));
    }

    /// Only root may give a file away. Anyone else becomes its owner, as with any editor, and keeps its group.
    pub fn keep_owner(file: &File, old: &Metadata) {
        let _ = fchown(file, None, Some(old.gid()));
        let _ = fchown(file, Some(old.uid()), None);
    }

    pub fn copy_link(original: &Path, copy: &Path) -> io::Result<()> {
        symlink(original.read_link()?, copy)
    }

    /// Makes a rename durable, where the folder can be read and its file system has such a thing.
    pub fn sync_folder(folder: &Path) -> io::Result<()> {
        use io::ErrorKind::{InvalidInput, PermissionDenied, Unsupported};
        match File::open(folder).and_then(|folder| folder.sync_all()) {
            Err(cause) if matches!(cause.kind(), InvalidInput | PermissionDenied | Unsupported) => {
                Ok(())
            }
            outcome => outcome,
        }
    }
}

#[cfg(windows)]
use windows::{copy_link, keep_owner, set_mode, sync_folder};

#[cfg(windows)]
mod windows {
    use std::os::windows::fs::{symlink_dir, symlink_file};

    use super::*;

    pub fn set_mode(_: &mut Builder, _: Option<Metadata>) {}

    pub fn keep_owner(_: &File, _: &Metadata) {}

    pub fn copy_link(original: &Path, copy: &Path) -> io::Result<()> {
        let destination = original.read_link()?;
        if original.is_dir() {
            symlink_dir(destination, copy)
        } else {
            symlink_file(destination, copy)
        }
    }

    pub fn sync_folder(_: &Path) -> io::Result<()> {
        Ok(())
    }
}
