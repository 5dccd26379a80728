//! Where the files that a config names come from.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fmt;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use crate::bundled;
use crate::error::{Error, Result};
use crate::text::{CONFIG_LIMIT, INPUT_LIMIT, decode, too_large};

/// Gives the bytes of configs, grammars, word lists and models, by name.
///
/// A name is a path as the config has it, with the folder of that config in front.
pub trait Files: Send + Sync {
    /// A file's bytes. One of more than `limit` bytes will be refused, so it need not be read to its end.
    fn read(&self, name: &Path, limit: usize) -> Result<Vec<u8>>;

    /// The bytes of a model that last as long as the program, if there are any. Engines share them, with no copy.
    fn lasting(&self, _name: &Path) -> Option<&'static [u8]> {
        None
    }

    /// The one name that all the names of a file or folder come to.
    fn identity(&self, name: &Path) -> PathBuf {
        simplified(name)
    }
}

/// A path with no `.` or `..` that can be left out.
fn simplified(name: &Path) -> PathBuf {
    let mut path = PathBuf::new();
    for part in name.components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir if path.file_name().is_some() => drop(path.pop()),
            part => path.push(part),
        }
    }
    path
}

/// Files that are held in memory.
///
/// ```
/// use textmill::{Config, Engine, MemoryFiles};
///
/// let files = MemoryFiles::default()
///     .with("pad.toml", "kind = 'keypad'\nkeys = { 1 = 'ab', 2 = 'cd' }\ndictionary.words = 'words.txt'")
///     .with("words.txt", "bad\ncab");
/// let config = Config::load_from(files, "pad.toml", &["dictionary.unknown=?"])?;
/// assert_eq!(Engine::new(&config)?.run("211\n2")?, "cab\n?\n");
/// # Ok::<(), textmill::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct MemoryFiles(BTreeMap<PathBuf, Vec<u8>>);

impl MemoryFiles {
    /// Adds or replaces a file.
    #[must_use]
    pub fn with(mut self, name: impl AsRef<Path>, contents: impl Into<Vec<u8>>) -> Self {
        self.0.insert(simplified(name.as_ref()), contents.into());
        self
    }
}

impl Files for MemoryFiles {
    fn read(&self, name: &Path, _limit: usize) -> Result<Vec<u8>> {
        let contents = self.0.get(&simplified(name)).cloned();
        contents.ok_or_else(|| Error::io(name, "there is no such file"))
    }
}

/// The files of one config. The default is the disk, where there is one.
#[derive(Clone)]
pub(crate) struct SharedFiles(pub Arc<dyn Files>);

#[cfg(not(any(unix, windows)))]
impl Default for SharedFiles {
    fn default() -> Self {
        Self(Arc::new(MemoryFiles::default()))
    }
}

impl fmt::Debug for SharedFiles {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("Files")
    }
}

impl SharedFiles {
    fn bytes(&self, name: &Path, limit: usize) -> Result<Vec<u8>> {
        let bytes = self
            .0
            .read(name, limit)
            .map_err(|error| error.in_file(name))?;
        if bytes.len() > limit {
            Err(too_large(limit).in_file(name))
        } else {
            Ok(bytes)
        }
    }

    /// The text of a config, a grammar or a list of reserved tokens.
    pub fn text(&self, name: &Path) -> Result<String> {
        decode(self.bytes(name, CONFIG_LIMIT)?).map_err(|error| error.in_file(name))
    }

    /// The bytes of a word list or a model. A bundled model that this build leaves out is a file like any.
    pub fn words(&self, name: &str) -> Result<Cow<'static, [u8]>> {
        if let Some(bytes) = self.0.lasting(name.as_ref()) {
            return Ok(bytes.into());
        }
        let read = || self.bytes(name.as_ref(), INPUT_LIMIT).map(Cow::Owned);
        let Some(model) = bundled::model(name) else {
            return read();
        };
        if let Some(bytes) = model.bytes {
            return Ok(bytes.into());
        }
        read().map_err(|_| {
            let feature = model.feature;
            Error::config(format!("this build leaves the model out; turn on the feature `{feature}`, or supply a file of that name"))
        })
    }
}

/// A file that is yet to be written.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct NewFile {
    /// Where it goes.
    pub path: PathBuf,
    /// What it holds.
    pub text: String,
}
