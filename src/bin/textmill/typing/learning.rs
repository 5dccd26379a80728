//! The files of `--remember`: a word list, and all that was learned beside it.
//!
//! Several runs may share the files. So each adds only its own changes to what they hold at its end, under a lock.

use std::fs::{self, File};
use std::hash::Hash;
use std::io;
use std::path::{Path, PathBuf};

use indexmap::IndexMap;
use textmill::batch::{read_text, write_file};
use textmill::keypad::{Learned, LearnedWord, Pair};
use textmill::{Error, Result, Word};

pub struct LearningFiles<'a>(pub &'a Path);

impl LearningFiles<'_> {
    /// The list as an entry of `dictionary.words`, if it exists yet.
    pub fn as_dictionary(&self) -> Result<Option<String>> {
        let path = std::path::absolute(self.0).map_err(|cause| Error::io(self.0, cause))?;
        if !path.exists() {
            return Ok(None);
        }
        // A list that can't take counts is refused before anything is typed.
        self.text_with(&[])?;
        Ok(Some(path.display().to_string()))
    }

    /// Adds `words` to the list, which keeps its other lines. Saves what was learned between `start` and `end`.
    pub fn add(&self, words: &[Word], start: &Learned, end: &Learned) -> Result<()> {
        if words.is_empty() && start == end {
            return Ok(());
        }
        let _lock = self.lock()?;
        if !words.is_empty() {
            write_file(self.0, self.text_with(words)?.as_bytes())?;
        }
        let mut saved = self.learned()?;
        apply_changes(&mut saved, start, end);
        write_file(&self.learned_path(), saved.to_json().as_bytes())
    }

    /// Waits for other runs. The lock has a file of its own, since each write replaces the other files.
    fn lock(&self) -> Result<File> {
        // Every link to a list leads to the same lock.
        let list = self.0.canonicalize().unwrap_or_else(|_| self.0.into());
        let path = list.with_extension("pairs.lock");
        let lock = || -> io::Result<File> {
            if let Some(folder) = path.parent() {
                fs::create_dir_all(folder)?;
            }
            let file = File::options()
                .create(true)
                .append(true)
                .read(true)
                .open(&path)?;
            file.lock()?;
            Ok(file)
        };
        lock().map_err(|cause| Error::io(&path, cause))
    }

    /// What has been saved. Release 0.2.0 saved only pairs, in a file of their own.
    pub fn learned(&self) -> Result<Learned> {
        let path = self.learned_path();
        if path.exists() {
            return Learned::from_json(&read_text(&path)?).map_err(|error| error.in_file(&path));
        }
        let mut learned = Learned::default();
        let path = self.0.with_extension("pairs.json");
        if path.exists() {
            let pairs = serde_json::from_str(&read_text(&path)?);
            learned.pairs = pairs.map_err(|cause| Error::io(&path, cause))?;
        }
        Ok(learned)
    }

    fn learned_path(&self) -> PathBuf {
        self.0.with_extension("learned.json")
    }

    fn text_with(&self, taught: &[Word]) -> Result<String> {
        let text = if self.0.exists() {
            read_text(self.0)?
        } else {
            String::new()
        };
        Word::add_to_list(&text, taught).map_err(|error| error.in_text(&text).in_file(self.0))
    }
}

/// Changes `saved` as one run changed `start` into `end`.
fn apply_changes(saved: &mut Learned, start: &Learned, end: &Learned) {
    let words = [&*saved, start, end].map(|learned| {
        let words = learned.words.iter();
        words
            .map(|it| ((it.word.clone(), it.typed.clone()), it.count))
            .collect()
    });
    let pairs = [&*saved, start, end].map(|learned| {
        let pairs = learned.pairs.iter();
        pairs
            .map(|it| ([it.before.clone(), it.word.clone()], it.count))
            .collect()
    });
    let hidden = [&*saved, start, end].map(|learned| {
        let words = learned.hidden.iter();
        words.map(|word| (word.clone(), 1)).collect()
    });
    saved.words = changed(words)
        .map(|((word, typed), count)| LearnedWord { word, typed, count })
        .collect();
    saved.pairs = changed(pairs)
        .map(|([before, word], count)| Pair {
            before,
            word,
            count,
        })
        .collect();
    saved.hidden = changed(hidden).map(|(word, _)| word).collect();

    let nothing = Learned::default();
    for (name, end) in &end.layouts {
        let start = start.layouts.get(name).unwrap_or(&nothing);
        apply_changes(saved.layouts.entry(name.clone()).or_default(), start, end);
    }
}

/// The `saved` counts, plus those at the `end` of a run, less those at its `start`. They keep the run's order.
fn changed<K: Hash + Eq>(
    [saved, start, end]: [Vec<(K, u32)>; 3],
) -> impl Iterator<Item = (K, u32)> {
    let mut counts: IndexMap<K, u32> = IndexMap::new();
    for (key, count) in end.into_iter().chain(saved) {
        let sum = counts.entry(key).or_default();
        *sum = sum.saturating_add(count);
    }
    for (key, count) in start {
        counts
            .entry(key)
            .and_modify(|sum| *sum = sum.saturating_sub(count));
    }
    counts.into_iter().filter(|&(_, count)| count > 0)
}
