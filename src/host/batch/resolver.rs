//! Resolves links and `..` in paths, so that two paths to one file compare equal.

use std::path::{Component, Path, PathBuf};

use foldhash::HashMap;

/// Resolves paths, which need not exist. Each folder is resolved once.
#[derive(Default)]
pub struct PathResolver(HashMap<PathBuf, Resolved>);

struct Resolved {
    path: PathBuf,
    exists: bool,
}

impl PathResolver {
    pub fn resolve(&mut self, path: &Path) -> PathBuf {
        self.locate(path).path
    }

    /// Resolves all but the last part of a path, which is or will be a link.
    pub fn resolve_link(&mut self, path: &Path) -> PathBuf {
        self.resolve(path.parent().unwrap_or(path))
            .join(path.file_name().unwrap_or_default())
    }

    fn locate(&mut self, path: &Path) -> Resolved {
        let Some((parent, last)) = path.parent().zip(path.components().next_back()) else {
            let real = Path::new(".").join(path).canonicalize();
            return Resolved {
                path: real.unwrap_or_else(|_| path.to_owned()),
                exists: true,
            };
        };
        if !self.0.contains_key(parent) {
            let located = self.locate(parent);
            self.0.insert(parent.to_owned(), located);
        }
        let folder = &self.0[parent];
        if last == Component::ParentDir {
            return Resolved {
                path: folder.path.parent().unwrap_or(&folder.path).to_owned(),
                exists: true,
            };
        }
        let path = folder.path.join(last);
        let found = if folder.exists {
            path.symlink_metadata().ok()
        } else {
            None
        };
        match found {
            // Elsewhere than on Linux, two spellings of a name are often one file.
            Some(found) if found.is_symlink() || !cfg!(target_os = "linux") => Resolved {
                path: path.canonicalize().unwrap_or(path),
                exists: true,
            },
            found => Resolved {
                path,
                exists: found.is_some(),
            },
        }
    }
}
