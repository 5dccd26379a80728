//! The counted framing of an input: words or reserved tokens in front of the text.

use crate::config::{Count, Feed, Section};
use crate::error::{Error, Result, offset_of, quote};
use crate::keypad::Word;
use crate::text::{lines, take_line};

/// An input's parts. Every text is a slice of the input.
#[derive(Default)]
pub struct Parts<'a> {
    pub input: &'a str,
    pub words: Vec<Word<'a>>,
    pub reserved: Vec<&'a str>,
    pub text: &'a str,
    /// Whether white space in the text only separates its items.
    pub is_items: bool,
}

impl Parts<'_> {
    /// Gives an error in the text its place in the whole input.
    pub fn place(&self, error: Error) -> Error {
        error.within(self.text, self.input).in_text(self.input)
    }
}

/// Refuses sections that no input could follow. `extra` is what, besides text, the config can be fed.
pub fn validate(sections: &[Section], extra: Feed) -> Result<()> {
    let refuse =
        |index: usize, message: &str| Err(Error::config(message).at_key(&[&"sections", &index]));
    for (index, section) in sections.iter().enumerate() {
        if section.feeds != Feed::Text && section.feeds != extra {
            return refuse(
                index,
                "`feeds = \"words\"` is only for a keypad, and `feeds = \"reserved\"` only for a minifier",
            );
        }
        if section.count.is_none() && index + 1 < sections.len() {
            return refuse(
                index,
                "a section with no `count` takes the rest of the input, so it must be the last",
            );
        }
    }
    let texts = sections
        .iter()
        .filter(|section| section.feeds == Feed::Text);
    if !sections.is_empty() && texts.count() != 1 {
        return refuse(sections.len() - 1, "exactly one section must feed `text`");
    }
    Ok(())
}

/// Splits an input. An error has an offset into it.
pub fn split<'a>(sections: &[Section], input: &'a str) -> Result<Parts<'a>> {
    let mut parts = Parts {
        input,
        text: input,
        ..Parts::default()
    };
    if sections.is_empty() {
        return Ok(parts);
    }
    let mut reader = SectionReader { input, rest: input };
    for section in sections {
        match section.feeds {
            Feed::Text => {
                parts.text = reader.section(section.count)?;
                parts.is_items = section.count == Some(Count::Items);
            }
            Feed::Reserved => {
                let text = reader.section(section.count)?;
                parts.reserved.extend(text.split_ascii_whitespace());
            }
            Feed::Words => reader.words(section.count, &mut parts.words)?,
        }
    }
    if parts.text.is_empty()
        && let Some(last) = parts.words.last()
        && !last.text.contains(char::is_alphabetic)
    {
        let message =
            "this is not a word, and no presses follow it: the count of words is too high";
        return Err(reader.fault(last.text, message.into()));
    }
    let extra = reader.rest.trim_start();
    if !extra.is_empty() {
        let message = "there is more here than the count before it says";
        return Err(reader.fault(extra, message.into()));
    }
    Ok(parts)
}

struct SectionReader<'a> {
    input: &'a str,
    rest: &'a str,
}

/// A count, and where it stands.
struct Counted<'a> {
    wanted: usize,
    text: &'a str,
}

impl<'a> SectionReader<'a> {
    fn fault(&self, at: &str, message: String) -> Error {
        Error::input(message).at(offset_of(at, self.input))
    }

    fn too_few(&self, count: &Counted, found: usize, what: &str) -> Error {
        self.fault(
            count.text,
            format!(
                "the count is {}, but the input ends after {found} {what}",
                count.text
            ),
        )
    }

    /// The text of the next section.
    fn section(&mut self, count: Option<Count>) -> Result<&'a str> {
        match count {
            Some(Count::Lines) => self.lines(),
            Some(Count::Items) => self.items(),
            None => Ok(self.all()),
        }
    }

    /// Appends the words of the next section.
    fn words(&mut self, count: Option<Count>, words: &mut Vec<Word<'a>>) -> Result<()> {
        match count {
            Some(Count::Lines) => self.word_lines(words)?,
            Some(Count::Items) => {
                let items = self.items()?.split_ascii_whitespace();
                words.extend(items.map(|text| Word { text, count: None }));
            }
            None => {
                let text = self.all();
                let list =
                    Word::parse_list(text).map_err(|error| error.within(text, self.input))?;
                words.extend(list);
            }
        }
        Ok(())
    }

    fn count(&mut self, what: &str) -> Result<Counted<'a>> {
        let rest = self.rest.trim_start();
        let end = rest.find(char::is_whitespace).unwrap_or(rest.len());
        let text = &rest[..end];
        self.rest = &rest[end..];
        if text.is_empty() {
            return Err(self.fault(
                text,
                format!("the input ends where a count of {what} should be"),
            ));
        }
        if !text.bytes().all(|byte| byte.is_ascii_digit()) {
            return Err(self.fault(
                text,
                format!("expected a count of {what}, found {}", quote(text)),
            ));
        }
        Ok(Counted {
            wanted: text.parse().unwrap_or(usize::MAX),
            text,
        })
    }

    /// Moves to the next line, if nothing is left on this one.
    fn end_line(&mut self, complaint: impl Fn(&str) -> String) -> Result<()> {
        match take_line(&mut self.rest).unwrap_or_default().trim() {
            "" => Ok(()),
            extra => Err(self.fault(extra, complaint(extra))),
        }
    }

    fn line_count(&mut self) -> Result<Counted<'a>> {
        let count = self.count("lines")?;
        self.end_line(|extra| {
            format!(
                "a count of lines must be alone on its line, but {} follows it",
                quote(extra)
            )
        })?;
        Ok(count)
    }

    fn lines(&mut self) -> Result<&'a str> {
        let count = self.line_count()?;
        let start = self.rest;
        for found in 0..count.wanted {
            take_line(&mut self.rest).ok_or_else(|| self.too_few(&count, found, "line(s)"))?;
        }
        Ok(&start[..start.len() - self.rest.len()])
    }

    /// Reads counted lines of a word list. Blank ones don't count.
    fn word_lines(&mut self, words: &mut Vec<Word<'a>>) -> Result<()> {
        let count = self.line_count()?;
        let before = words.len();
        words.reserve(count.wanted.min(self.rest.len() / 2));
        while words.len() - before < count.wanted {
            if self.rest.is_empty() {
                return Err(self.too_few(&count, words.len() - before, "word(s)"));
            }
            if let Some(word) = Word::take(&mut self.rest, self.input)? {
                words.push(word);
            }
        }
        Ok(())
    }

    fn items(&mut self) -> Result<&'a str> {
        let count = self.count("items")?;
        let start = self.rest;
        let mut items = start.split_ascii_whitespace();
        for found in 0..count.wanted {
            let item = items
                .next()
                .ok_or_else(|| self.too_few(&count, found, "item(s)"))?;
            self.rest = &start[offset_of(item, start) + item.len()..];
        }
        let text = &start[..start.len() - self.rest.len()];
        self.end_line(|_| format!("there are more items than the count of {} says", count.text))?;
        Ok(text)
    }

    /// The rest, less empty lines at its start and blank ones at its end.
    fn all(&mut self) -> &'a str {
        let all = self.rest.trim_start_matches(['\n', '\r']);
        self.rest = &all[all.len()..];
        let filled = all.trim_end().len();
        let rest_of_line = lines(&all[filled..]).next().unwrap_or_default();
        &all[..filled + rest_of_line.len()]
    }
}
