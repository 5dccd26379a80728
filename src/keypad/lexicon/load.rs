//! Makes a source of an entry of `dictionary.words`.

use super::source::ListedWords;
use super::word_list::{Columns, ForeignFormat, WordList};
use crate::config::{SharedFiles, WordSource};
use crate::error::{Error, Result};
use crate::keypad::input::Layout;
use crate::model::NgramModel;
use crate::text::decode;

pub enum Loaded {
    Model(NgramModel),
    List(ListedWords),
    Emoji(String),
    NeverSuggested(String),
}

pub fn load(source: &WordSource, files: &SharedFiles, layout: &Layout) -> Result<Loaded> {
    let bytes = files.words(&source.file)?;
    let is_special = source.emoji || source.never_suggest;
    let has_options = source.spellings_only || !source.columns.is_empty();
    if NgramModel::is_one(&bytes) || source.file.ends_with(".model") {
        if is_special || has_options {
            let message = "`columns`, `spellings_only` and the like are for word lists, not models";
            return Err(Error::config(message));
        }
        return NgramModel::new(bytes).map(Loaded::Model);
    }
    if is_special && (has_options || (source.emoji && source.never_suggest)) {
        return Err(Error::config(
            "a list with `emoji` or `never_suggest` takes no other option",
        ));
    }
    let text = decode(bytes.into_owned())?;
    if source.emoji {
        return Ok(Loaded::Emoji(text));
    }
    if source.never_suggest {
        return Ok(Loaded::NeverSuggested(text));
    }
    let list = match &source.columns[..] {
        [] => parse_list(&text, layout),
        names => Columns::new(names)?
            .read(&text)
            .map(|it| it.indexed(layout)),
    };
    Ok(Loaded::List(list.map_err(|error| error.in_text(&text))?))
}

/// An error has an offset into `text`.
fn parse_list(text: &str, layout: &Layout) -> Result<ListedWords> {
    if let Some(at) = memchr::memchr(0, text.as_bytes()) {
        let message = "this is neither a word list nor a model: it has a zero byte";
        return Err(Error::config(message).at(at));
    }
    if let Some(entries) = Columns::read_by_header(text) {
        return Ok(entries?.indexed(layout));
    }
    let Some(foreign) = ForeignFormat::of(text) else {
        return Ok(ListedWords::new(&WordList::parse(text)?, layout));
    };
    if foreign.may_have_words
        && let Ok(parsed) = WordList::parse(text)
    {
        let list = ListedWords::new(&parsed, layout);
        let typable = list.counts().len() - list.untypable().len();
        // Its first row is the number of stems, which a keypad with digits can type.
        let is_first_row_typable = list.untypable().first() != Some(&0);
        if typable > usize::from(is_first_row_typable) {
            return Ok(list);
        }
    }
    Err(foreign.error)
}
