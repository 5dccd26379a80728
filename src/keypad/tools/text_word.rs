//! The words of a text that is scored, with the presses that a keypad has for each.

use crate::config::{KeypadConfig, Method};
use crate::error::{Result, offset_of};
use crate::keypad::input::Layout;
use crate::keypad::lexicon::Dictionary;
use crate::prose;

/// On a keypad that joins its words, about this many characters are typed before a look at the screen.
const RUN_LENGTH: usize = 6;

/// A word of the text, as the keypad would have it.
pub struct TextWord {
    pub spelling: String,
    /// One press a letter, or none where a word is tapped or a letter has no key.
    pub presses: String,
    pub is_known: bool,
    pub is_typable: bool,
}

/// The dictionary of one of `switch.layouts`, with the presses that lead to it and back.
pub struct SwitchedDictionary {
    dictionary: Dictionary,
    there: String,
    back: String,
}

impl SwitchedDictionary {
    pub fn all(config: &KeypadConfig) -> Result<Vec<Self>> {
        let key = String::from_iter(config.switch.as_ref().map(|switch| switch.key));
        let others = config.other_layouts()?;
        let mut all = Vec::new();
        for (number, other) in others.iter().enumerate() {
            if other.keypad()?.method == Method::Predictive {
                all.push(Self {
                    dictionary: Dictionary::new(other.keypad()?)?,
                    there: key.repeat(number + 1),
                    back: key.repeat(others.len() - number),
                });
            }
        }
        Ok(all)
    }

    fn find(&self, word: &str) -> Option<Listed> {
        let mut listed = listed(word, &self.dictionary)?;
        listed.presses = format!("{}{}{}", self.there, listed.presses, self.back);
        Some(listed)
    }
}

/// A word as a dictionary spells it, and its presses.
#[derive(Default)]
struct Listed {
    spelling: String,
    presses: String,
}

impl TextWord {
    /// `can_type` says whether any presses give a spelling.
    pub fn new(
        word: &str,
        layout: &Layout,
        dictionary: Option<&Dictionary>,
        others: &[SwitchedDictionary],
        mut can_type: impl FnMut(&str) -> bool,
    ) -> Self {
        let listed = dictionary.and_then(|dictionary| listed(word, dictionary));
        let listed = listed.or_else(|| others.iter().find_map(|other| other.find(word)));
        let own_spelling = listed.as_ref().map(|listed| listed.spelling.clone());
        let mut spellings = spellings(word, own_spelling, layout).into_iter();
        let typed = spellings.find(|spelling| can_type(spelling));
        let is_known = listed.is_some() || (dictionary.is_none() && typed.is_some());
        let presses = listed.map(|listed| listed.presses);
        let presses = presses.or_else(|| dictionary.and_then(|_| layout.presses(word)));
        Self {
            is_known,
            is_typable: typed.is_some(),
            spelling: typed.unwrap_or_else(|| word.to_owned()),
            presses: presses.unwrap_or_default(),
        }
    }
}

/// The words of a sentence of `text`, each as much as is typed at one go.
pub fn typed_words<'t>(
    sentence: &[&'t str],
    text: &'t str,
    dictionary: &Dictionary,
) -> Vec<&'t str> {
    let words = sentence.iter();
    if dictionary.layout().joins_words {
        words.flat_map(|word| runs(word, dictionary)).collect()
    } else {
        words
            .map(|word| with_own_apostrophe(word, text, dictionary))
            .collect()
    }
}

/// Cuts a text with no spaces into short runs of the dictionary's words, and the characters that are in no word.
fn runs<'t>(text: &'t str, dictionary: &Dictionary) -> Vec<&'t str> {
    let split = dictionary.split(text);
    let mut runs = Vec::new();
    let mut rest = text;
    while let Some(first) = rest.chars().next() {
        let mut end = 0;
        while let Some(word) = split.first_word(&rest[end..])
            && rest[..end].chars().count() < RUN_LENGTH
        {
            end += word.len();
        }
        let (run, later) = rest.split_at(end.max(first.len_utf8()));
        runs.push(run);
        rest = later;
    }
    runs
}

fn listed(word: &str, dictionary: &Dictionary) -> Option<Listed> {
    let layout = dictionary.layout();
    if !layout.joins_words {
        return Some(Listed {
            spelling: listed_spelling(word, dictionary)?,
            presses: layout.presses(word)?,
        });
    }
    let split = dictionary.split(word);
    let mut listed = Listed::default();
    while listed.spelling.len() < word.len() {
        let next = split.first_word(&word[listed.spelling.len()..])?;
        let ways = dictionary.ways_to_type(next);
        listed
            .presses
            .extend(ways.first()?.iter().map(|&key| layout.key(key).name));
        listed.spelling += next;
    }
    Some(listed)
}

/// Capitals don't count, so a word may be typed in whichever case the keypad can, and with either apostrophe.
fn spellings(word: &str, listed: Option<String>, layout: &Layout) -> Vec<String> {
    let cases = layout.cases();
    let mut spellings = Vec::from_iter(listed);
    spellings.extend(cases.forms(&cases.lower_all(word)));
    spellings.push(word.to_owned());
    let with_apostrophes = spellings.iter().filter(|spelling| spelling.contains('\''));
    let curly: Vec<String> = with_apostrophes
        .map(|spelling| spelling.replace('\'', "’"))
        .collect();
    spellings.extend(curly);
    spellings
}

/// A word of `text` with the apostrophe beside it, if the dictionary has it so. Otherwise that is a quote.
fn with_own_apostrophe<'t>(word: &'t str, text: &'t str, dictionary: &Dictionary) -> &'t str {
    let start = offset_of(word, text);
    let end = start + word.len();
    let wider = if text[end..].starts_with('\'') {
        &text[start..=end]
    } else if text[..start].ends_with('\'') {
        &text[start - 1..end]
    } else {
        return word;
    };
    if listed_spelling(wider, dictionary).is_some() {
        wider
    } else {
        word
    }
}

/// How the dictionary spells `word`: whole, or as words that end or start in an apostrophe or a hyphen.
fn listed_spelling(word: &str, dictionary: &Dictionary) -> Option<String> {
    let layout = dictionary.layout();
    let find = |part: &str| {
        let wanted = folded(part, layout);
        let candidates = dictionary.candidates(&layout.presses(part)?).ok()?;
        candidates
            .into_iter()
            .find(|other| folded(other, layout) == wanted)
            .map(String::from)
    };
    let in_two = |at: usize| Some(find(&word[..at])? + &find(&word[at..])?);
    find(word).or_else(|| {
        let inner = word.find(['\'', '-'])?;
        in_two(inner + 1).or_else(|| in_two(inner))
    })
}

/// `word` in the form that is compared: in small letters, and with one kind of apostrophe.
pub fn folded(word: &str, layout: &Layout) -> String {
    layout.cases().lower_all(&prose::normalize(word))
}
