//! Observers: the stylesheets, scripts and hashes that can detect a change to a file.
//!
//! An analysis pass collects them from every file of a site before any file is minified. Each approximation errs
//! towards too many observers, which costs bytes and never changes behaviour. Every query is a hash lookup, so the
//! total time is linear in the size of the site.

mod analyzer;
mod digests;
mod escapes;
mod selectors;
mod stylesheet;

use foldhash::HashSet;
use percent_encoding::percent_decode_str;

pub(super) use self::analyzer::Analyzer;
use self::digests::DigestSet;
pub(super) use self::escapes::decode_references;
pub(super) use self::selectors::SelectorIndex;

/// What the files of a site can observe about each other.
///
/// Fill it with [`Engine::collect_observers`](crate::Engine::collect_observers), and pass it to
/// [`Engine::with_observers`](crate::Engine::with_observers). A batch does both by itself.
///
/// ```
/// use textmill::{Config, Engine, Observers};
///
/// let mut observers = Observers::default();
/// let css = Engine::new(&Config::load("css")?)?;
/// css.collect_observers(".verse { white-space: pre }", &mut observers)?;
///
/// let html = Engine::new(&Config::load("html")?)?;
/// let page = "<p class=verse>\n  <b>A rose</b>";
/// assert_eq!(html.run(page)?, "<p class=verse>\n<b>A rose</b>");
/// assert_eq!(html.with_observers(observers).run(page)?, page);
/// # Ok::<(), textmill::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Observers {
    /// The elements under which a stylesheet may render whitespace.
    pub(super) whitespace_selectors: SelectorIndex,
    /// The lowercase names of the attributes whose values a selector compares.
    compared_attributes: HashSet<String>,
    /// Whether a selector depends on the number or the order of sibling nodes.
    pub(super) has_structural_selector: bool,
    digests: DigestSet,
    pub(super) classic_scripts: FileNames,
    /// The files that a config's `keep_files_named_in` has matched.
    pub(crate) hashed_files: FileNames,
}

impl Observers {
    /// Collects the `sha256-`, `sha384-` and `sha512-` digests in a file of any language.
    pub fn collect_digests(&mut self, contents: &[u8]) {
        self.digests.collect(contents);
    }

    /// Adds all observers of `other`.
    pub fn merge(&mut self, other: Self) {
        self.whitespace_selectors.merge(other.whitespace_selectors);
        self.compared_attributes.extend(other.compared_attributes);
        self.has_structural_selector |= other.has_structural_selector;
        self.digests.merge(other.digests);
        self.classic_scripts.0.extend(other.classic_scripts.0);
        self.hashed_files.0.extend(other.hashed_files.0);
    }

    /// Returns whether a digest of `contents` was collected. Any change to `contents` would invalidate it.
    pub fn has_digest_of(&self, contents: &[u8]) -> bool {
        self.digests.contains_digest_of(contents)
    }

    /// Returns whether a page loads a file named `file_name` as a classic script, whose top-level names are global.
    pub fn is_classic_script(&self, file_name: &str) -> bool {
        self.classic_scripts.contains(file_name)
    }

    pub(crate) fn has_digests(&self) -> bool {
        !self.digests.is_empty()
    }

    /// Collects the attribute names in the `[name=` selectors of `text`.
    pub(super) fn collect_attribute_selectors(&mut self, text: &str) {
        self.compared_attributes
            .extend(selectors::find_compared_attributes(text));
    }

    pub(super) fn compares_attribute(&self, name: &str) -> bool {
        self.compared_attributes.contains(&name.to_lowercase())
    }
}

/// File names without their directories, in lowercase. A URL does not say which directory is the server's root.
#[derive(Clone, Debug, Default)]
pub(crate) struct FileNames(HashSet<String>);

impl FileNames {
    /// Adds each part of `text` that could be a file name. `text` may be a URL, a tag or a template expression.
    pub fn collect(&mut self, text: &str) {
        for segment in text.split(['/', '\\', '"', '\'', '=', '?', '#', '}', '>']) {
            for name in segment.split_whitespace().chain([segment.trim()]) {
                let decoded = percent_decode_str(name).decode_utf8_lossy();
                self.0.insert(decoded.to_lowercase());
            }
        }
    }

    pub fn contains(&self, file_name: &str) -> bool {
        self.0.contains(&file_name.to_lowercase())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}
