//! Emoji by the words that name them.

use std::sync::OnceLock;

use foldhash::HashMap;

use crate::keypad::input::Layout;
use crate::text::{lines, nfc};

/// The lists of a config that say `emoji = true`. A line has a word, and then its emoji, the likeliest first.
#[derive(Debug, Default)]
pub struct EmojiLists {
    text: String,
    /// By the word in small letters, from when an emoji is first asked for.
    by_name: OnceLock<HashMap<String, Vec<String>>>,
}

/// The words of a line, however a spreadsheet has separated them.
pub fn fields(line: &str) -> impl Iterator<Item = &str> {
    let fields = line.split([' ', '\t', ',', ';', '"']);
    fields.filter(|field| !field.is_empty())
}

impl EmojiLists {
    pub fn add(&mut self, list: &str) {
        self.text.push_str(&nfc(list));
        self.text.push('\n');
    }

    pub fn is_empty(&self) -> bool {
        self.text.is_empty()
    }

    fn rows(&self) -> impl Iterator<Item = (&str, impl Iterator<Item = &str>)> {
        let rows = lines(&self.text).filter(|line| !line.starts_with("# "));
        rows.map(fields)
            .filter_map(|mut fields| Some((fields.next()?, fields)))
    }

    /// The emoji that a word names, in any case.
    pub fn named(&self, word: &str, layout: &Layout) -> &[String] {
        let by_name = self.by_name.get_or_init(|| {
            let mut by_name: HashMap<String, Vec<String>> = HashMap::default();
            for (name, emoji) in self.rows() {
                let name = layout.cases().lower_all(name);
                by_name
                    .entry(name)
                    .or_default()
                    .extend(emoji.map(String::from));
            }
            by_name
        });
        let name = layout.cases().lower_all(word);
        by_name.get(&name).map_or(&[], Vec::as_slice)
    }

    /// Each name of each emoji that `text` starts with, and then that emoji.
    pub fn starting(&self, text: &str) -> Vec<[&str; 2]> {
        let mut found = Vec::new();
        for (name, emoji) in self.rows() {
            let fitting = emoji.filter(|&emoji| text.starts_with(emoji));
            found.extend(fitting.map(|emoji| [name, emoji]));
        }
        found
    }
}
