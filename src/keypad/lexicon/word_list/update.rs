//! Adds words to the text of a list.

use indexmap::IndexMap;

use super::Word;
use super::count::{DecimalMark, ListedCount};
use super::fields::{Separator, escape};
use super::list::WordList;
use crate::error::{Error, Result, offset_of};
use crate::text::end_line;

impl Word<'_> {
    /// The word list `text`, with the counts of `words` added and its other lines as they were.
    /// An error has an offset into `text`.
    ///
    /// ```
    /// use textmill::Word;
    ///
    /// let taught = [Word { text: "home", count: Some(2) }, Word { text: "Zby", count: None }];
    /// assert_eq!(Word::add_to_list("good,4\nhome,1\n", &taught)?, "good,4\nhome,3\nZby,1\n");
    /// # Ok::<(), textmill::Error>(())
    /// ```
    pub fn add_to_list(text: &str, words: &[Word]) -> Result<String> {
        let list = WordList::parse(text)?;
        if list.is_ranked {
            return Err(Error::input("this list has ranks, so counts can't be added to it").at(0));
        }
        let mut added: IndexMap<&str, u64> = IndexMap::new();
        for word in words {
            let count = added.entry(word.text).or_default();
            *count = count.saturating_add(word.count.unwrap_or(1));
        }

        let separator = list.separator();
        let mut out = String::new();
        let mut copied = 0;
        for entry in &list.entries {
            let Some(more) = added.shift_remove(&*entry.word) else {
                continue;
            };
            let count = match entry.count.unwrap_or(ListedCount::Whole(0)) {
                ListedCount::Whole(count) => count.saturating_add(more).to_string(),
                ListedCount::Fraction(count) => fraction(count + more as f64, list.mark),
            };
            let start = offset_of(entry.line, text);
            out += &text[copied..start];
            out += &list.row(&entry.word, &count, separator);
            copied = start + entry.line.len();
        }
        out += &text[copied..];
        if !out.is_empty() {
            end_line(&mut out);
        }
        for (word, count) in added {
            out += &list.row(word, &count.to_string(), separator);
            out.push('\n');
        }
        Ok(out)
    }
}

fn fraction(count: f64, mark: Option<DecimalMark>) -> String {
    // Never three decimals, which could be read as thousands.
    let digits = format!("{count:.6}");
    if mark == Some(DecimalMark::Comma) {
        digits.replace('.', ",")
    } else {
        digits
    }
}

impl WordList<'_> {
    /// The list's separator, or a tab if no row shows one.
    fn separator(&self) -> Separator {
        let shows_one =
            self.dialect.header.is_some() || self.entries.iter().any(|entry| entry.count.is_some());
        self.dialect
            .columns
            .separator
            .filter(|_| shows_one)
            .unwrap_or(Separator::Tab)
    }

    fn row(&self, word: &str, count: &str, separator: Separator) -> String {
        let mut fields = [escape(word, separator), escape(count, separator)];
        if self.dialect.columns.is_number_first {
            fields.reverse();
        }
        format!("{}{}{}", fields[0], separator.char(), fields[1])
    }
}
