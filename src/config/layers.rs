//! `extends` and overrides: a stack of TOML documents, merged into one.
//!
//! Merged values have no spans. Each layer keeps its text, and is parsed again to place an error.

use std::path::{Path, PathBuf};

use toml::de::{DeTable, DeValue};
use toml::{Table, Value};

use super::bindings::remove_inherited_bindings;
use super::files::SharedFiles;
use super::line_breaks;
use crate::bundled;
use crate::error::{Error, Result, quote, suggest};

const EXTENDS_LIMIT: usize = 32;
/// Tables that replace the parent's whole, since half of one layout and half of another is no layout.
const REPLACED_TABLES: [&str; 2] = ["keys", "punctuation"];

#[derive(Clone, Debug, Default)]
pub(super) struct Layers {
    pub files: SharedFiles,
    /// The farthest ancestor is first.
    documents: Vec<Document>,
    merged: Table,
}

#[derive(Clone, Debug)]
struct Document {
    name: String,
    text: String,
}

/// How many segments of a key's path a document has, and where the last of those is.
#[derive(Clone, Copy, Default)]
struct Mention {
    segments: usize,
    offset: usize,
}

impl Layers {
    fn new(files: SharedFiles) -> Self {
        Self {
            files,
            ..Self::default()
        }
    }

    pub fn load(files: SharedFiles, name: &str) -> Result<Self> {
        let mut layers = Self::new(files);
        layers.add_named(name, Path::new(""), &mut Vec::new())?;
        Ok(layers)
    }

    pub fn parse(files: SharedFiles, text: &str) -> Result<Self> {
        let mut layers = Self::new(files);
        layers.add(
            Document::new("<config>", text),
            Path::new(""),
            &mut Vec::new(),
        )?;
        Ok(layers)
    }

    pub fn merged(&self) -> &Table {
        &self.merged
    }

    /// A copy that can only place errors.
    pub fn without_values(&self) -> Self {
        Self {
            documents: self.documents.clone(),
            ..Self::new(self.files.clone())
        }
    }

    pub fn only_text(&self) -> Option<&str> {
        if let [only] = &self.documents[..] {
            Some(&only.text)
        } else {
            None
        }
    }

    pub fn file_names(&self) -> impl Iterator<Item = &str> {
        self.documents
            .iter()
            .map(|document| document.name.as_str())
            .filter(|name| is_a_path(name))
    }

    /// Adds a config that is named from `folder`. `children` are the files that are extending it.
    fn add_named(&mut self, name: &str, folder: &Path, children: &mut Vec<PathBuf>) -> Result<()> {
        if let Some(text) = bundled::config(name) {
            return self.add(Document::new(name, text), Path::new(""), children);
        }
        if !is_a_path(name) {
            let hint = match suggest(name, bundled::config_names()) {
                hint if hint.is_empty() => {
                    "; `textmill list` shows the bundled configs, and a config file's name ends in `.toml`".into()
                }
                hint => hint,
            };
            return Err(Error::config(format!(
                "no bundled config is called {}{hint}",
                quote(name)
            )));
        }
        let path = folder.join(name);
        let text = self.files.text(&path).map_err(|error| error.at_key(&[]))?;
        let identity = self.files.0.identity(&path);
        if children.contains(&identity) {
            return Err(Error::config(format!(
                "{} extends itself, in a cycle",
                quote(name)
            )));
        }
        if children.len() == EXTENDS_LIMIT {
            return Err(Error::config(format!(
                "`extends` goes past the limit of {EXTENDS_LIMIT} files"
            )));
        }
        children.push(identity);
        let document = Document::new(&path.to_string_lossy(), &text);
        self.add(document, path.parent().unwrap_or(folder), children)
    }

    fn add(
        &mut self,
        document: Document,
        folder: &Path,
        children: &mut Vec<PathBuf>,
    ) -> Result<()> {
        let mut table: Table = document.text.parse().map_err(|error: toml::de::Error| {
            let offset = error.span().map_or(0, |span| span.start);
            document.place(Error::config(error.message()), offset)
        })?;
        if let Some(parent) = table.remove("extends") {
            let added = match parent.as_str() {
                Some(parent) => self.add_named(parent, folder, children),
                None => Err(Error::config(
                    "`extends` takes one config's name or path, as a string",
                )),
            };
            added.map_err(|error| {
                document.place(error.flatten(), document.find(&["extends".into()]).offset)
            })?;
        }
        self.merged.remove("examples");
        remove_inherited_bindings(&mut self.merged, &table);
        for key in REPLACED_TABLES
            .into_iter()
            .filter(|&key| table.contains_key(key))
        {
            self.merged.remove(key);
        }
        rebase(&mut table, folder);
        self.overlay(table, document)
    }

    fn overlay(&mut self, mut table: Table, document: Document) -> Result<()> {
        if self.replaces_bundled_grammar(&table) {
            for key in ["syntax", "scopes", "rewrites", "analysis"]
                .into_iter()
                .filter(|&key| !table.contains_key(key))
            {
                self.merged.remove(key);
            }
        }
        line_breaks::apply_own_lists(&mut table);
        let additions = table.remove("append");
        merge(&mut self.merged, table);
        if self.merged.get("syntax") == Some(&Value::Boolean(false)) {
            self.merged.remove("syntax");
        }
        let mut path = vec!["append".to_owned()];
        if additions.is_some_and(|additions| !append(&mut self.merged, additions, &mut path)) {
            let message = "each key in `[append]` must be the key of a list, and its value must be a list of items to add";
            return Err(document.place(Error::config(message), document.find(&path).offset));
        }
        self.documents.push(document);
        Ok(())
    }

    /// Whether a layer names another grammar than the bundled one, which need not have the rules of its syntax.
    fn replaces_bundled_grammar(&self, table: &Table) -> bool {
        let old_grammar = self.merged.get("grammar");
        let old_name = old_grammar.and_then(Value::as_str);
        let was_bundled = old_name.and_then(bundled::grammar).is_some();
        let new_grammar = table.get("grammar");
        was_bundled && new_grammar.is_some() && new_grammar != old_grammar
    }

    /// Applies `KEY=VALUE`. The value is TOML if `read` accepts that, or else a string. Gives what was read.
    pub fn set<T>(&mut self, assignment: &str, read: fn(&Self) -> Result<T>) -> Result<Option<T>> {
        let refuse = |why: &str| Error::config(format!("cannot set {}: {why}", quote(assignment)));
        let (key, value) = assignment
            .split_once('=')
            .ok_or_else(|| refuse("expected KEY=VALUE"))?;
        // `controls.space=0` is good TOML, but means the string.
        let as_string = Value::from(value).to_string();
        let attempts = [value, &as_string]
            .into_iter()
            .filter_map(|value| self.with(key, value));
        let mut attempts: Vec<Result<Self>> = attempts.collect();
        if attempts.is_empty() {
            return Err(refuse("that is not a key's name"));
        }
        let mut accepted = None;
        let best = attempts.iter().position(|layers| {
            accepted = layers.as_ref().ok().and_then(|layers| read(layers).ok());
            accepted.is_some()
        });
        *self = attempts.swap_remove(best.unwrap_or(0))?;
        if self.merged.contains_key("extends") {
            return Err(refuse("only a file can extend"));
        }
        Ok(accepted)
    }

    /// The layers with one more, if `key = value` is TOML.
    fn with(&self, key: &str, value: &str) -> Option<Result<Self>> {
        let document = Document::new("--set", &format!("{key} = {value}"));
        let table: Table = document.text.parse().ok()?;
        let mut layers = self.clone();
        remove_inherited_bindings(&mut layers.merged, &table);
        if REPLACED_TABLES.contains(&key.trim()) {
            layers.merged.remove(key.trim());
        }
        Some(layers.overlay(table, document).map(|()| layers))
    }

    pub fn locate(&self, error: Error) -> Error {
        if error.key().is_empty() {
            return error;
        }
        if let Some((document, offset)) = self.appended(error.key()) {
            return document.place(error, offset);
        }
        let mentions = self
            .documents
            .iter()
            .map(|document| (document, document.find(error.key())));
        // Of equally good mentions this takes the last, which is the layer that won.
        match mentions.max_by_key(|(_, mention)| mention.segments) {
            Some((document, Mention { segments: 0, .. })) => error.in_file(&document.name),
            Some((document, mention)) => document.place(error, mention.offset),
            None => error,
        }
    }

    /// Where the list that a key leads into was last appended to, unless the item was there before.
    fn appended(&self, key: &[String]) -> Option<(&Document, usize)> {
        let list = key
            .iter()
            .position(|segment| segment.parse::<usize>().is_ok())
            .unwrap_or(key.len());
        let path = [&["append".to_owned()], &key[..list]].concat();
        if self
            .documents
            .iter()
            .any(|document| document.find(key).segments > list)
        {
            return None;
        }
        self.documents.iter().rev().find_map(|document| {
            let mention = document.find(&path);
            (mention.segments == path.len()).then_some((document, mention.offset))
        })
    }
}

impl Document {
    fn new(name: &str, text: &str) -> Self {
        Self {
            name: name.to_owned(),
            text: text.to_owned(),
        }
    }

    fn place(&self, error: Error, offset: usize) -> Error {
        error.at(offset).in_text(&self.text).in_file(&self.name)
    }

    fn find(&self, path: &[String]) -> Mention {
        let mut mention = Mention::default();
        let Ok(root) = DeTable::parse(&self.text) else {
            return mention;
        };
        let mut value = &DeValue::Table(root.into_inner());
        for segment in path {
            let child = match value {
                DeValue::Table(table) => {
                    let entry = table.iter().find(|(key, _)| key.get_ref() == segment);
                    entry.map(|(key, child)| (key.span(), child))
                }
                DeValue::Array(items) => {
                    let item = segment
                        .parse()
                        .ok()
                        .and_then(|index: usize| items.get(index));
                    item.map(|item| (item.span(), item))
                }
                _ => None,
            };
            let Some((span, child)) = child else { break };
            value = child.get_ref();
            mention = Mention {
                segments: mention.segments + 1,
                offset: span.start,
            };
        }
        mention
    }
}

/// Whether a config's name is a file's, rather than a bundled one's.
pub(super) fn is_a_path(name: &str) -> bool {
    name.to_ascii_lowercase().ends_with(".toml")
}

fn merge(base: &mut Table, layer: Table) {
    for (key, value) in layer {
        match (base.get_mut(&key), value) {
            (Some(Value::Table(inner)), Value::Table(layer)) => merge(inner, layer),
            (_, value) => drop(base.insert(key, value)),
        }
    }
}

/// Adds the items of lists to those under the same keys. If it can't, `path` leads to the key that is at fault.
fn append(table: &mut Table, additions: Value, path: &mut Vec<String>) -> bool {
    let Value::Table(additions) = additions else {
        return false;
    };
    for (key, more) in additions {
        let nothing = if more.is_table() {
            Value::Table(Table::new())
        } else {
            Value::Array(Vec::new())
        };
        path.push(key.clone());
        let base = table.entry(key).or_insert(nothing);
        // One string may stand for a list of it.
        if base.is_str() && more.is_array() {
            *base = Value::Array(vec![base.clone()]);
        }
        match (base, more) {
            (Value::Array(items), Value::Array(more)) => items.extend(more),
            (Value::Table(inner), more) => {
                if !append(inner, more, path) {
                    return false;
                }
            }
            _ => return false,
        }
        path.pop();
    }
    true
}

/// Puts `folder` in front of every relative path that a document names.
pub(super) fn rebase(table: &mut Table, folder: &Path) {
    fn prefix(value: Option<&mut Value>, folder: &Path, is_bundled: fn(&str) -> bool) {
        match value {
            Some(Value::String(path)) if !path.is_empty() && !is_bundled(path) => {
                *path = folder.join(&*path).display().to_string();
            }
            Some(Value::Array(paths)) => paths
                .iter_mut()
                .for_each(|path| prefix(Some(path), folder, is_bundled)),
            Some(Value::Table(source)) => prefix(source.get_mut("file"), folder, is_bundled),
            _ => {}
        }
    }
    let layouts = table
        .get_mut("switch")
        .and_then(|switch| switch.get_mut("layouts"));
    prefix(layouts, folder, |name| !is_a_path(name));
    if let Some(Value::Array(entries)) = table.get_mut("embedded") {
        for entry in entries {
            prefix(entry.get_mut("config"), folder, |name| !is_a_path(name));
        }
    }
    let string_config = table
        .get_mut("analysis")
        .and_then(|analysis| analysis.get_mut("string_config"));
    prefix(string_config, folder, |name| !is_a_path(name));
    if let Some(Value::Table(additions)) = table.get_mut("append") {
        rebase(additions, folder);
    }
    prefix(table.get_mut("grammar"), folder, |name| {
        bundled::grammar(name).is_some()
    });
    prefix(table.get_mut("reserved_file"), folder, |_| false);
    let words = table
        .get_mut("dictionary")
        .and_then(|dictionary| dictionary.get_mut("words"));
    prefix(words, folder, |name| bundled::model(name).is_some());
}
