//! Writes the presses for spaces, digits, marks and tapped words, for the encoders of both methods.

use std::cmp::Reverse;

use super::accents;
use super::case::Case;
use super::event::{Control, KeyId};
use super::layout::Layout;
use super::mark::Punctuation;
use super::sentence::starts_address;
use crate::error::{Error, offset_of, quote};
use crate::text::nfc;

/// How one letter is tapped.
#[derive(Clone, Copy)]
struct Tap {
    key: KeyId,
    /// The letter's place in the key's cycle.
    index: usize,
    /// The presses that then give it its accent, or join it to the letters before it.
    ending: Option<Repeat>,
    /// What shows in the end, before any `shift`. There is none if a later tap joins it.
    letter: Option<char>,
}

/// A control, pressed some times in a row.
#[derive(Clone, Copy)]
pub struct Repeat {
    pub control: Control,
    pub times: usize,
}

/// The presses of a text that is typed by the table of symbols, or by `line_break`.
pub struct SymbolPresses<'a> {
    pub text: &'a str,
    pub presses: String,
}

/// Writes presses. A method that returns `None` lacked a control key.
pub struct PressWriter<'a> {
    layout: &'a Layout,
    pub presses: &'a mut String,
    /// The case that the next word starts in.
    pub case: Case,
}

impl<'a> PressWriter<'a> {
    pub fn new(layout: &'a Layout, presses: &'a mut String) -> Self {
        Self {
            layout,
            presses,
            case: Case::AsSpelt,
        }
    }

    /// Notes the `case` that the first word of `text` would start in.
    ///
    /// An address loses a sentence's capital unless `shift` is pressed for its first word, so pressing it first
    /// leaves no doubt about the case.
    pub fn expect_case(&mut self, case: Case, text: &str) {
        self.case = case;
        if case == Case::Capitalised
            && text.starts_with(char::is_alphabetic)
            && starts_address(text)
        {
            self.presses.extend(self.layout.control(Control::Shift));
            self.case = Case::AsSpelt;
        }
    }

    pub fn key(&mut self, key: KeyId, times: usize) {
        self.presses
            .extend(std::iter::repeat_n(self.layout.key(key).name, times));
    }

    pub fn control(&mut self, control: Control, times: usize) -> Option<()> {
        if times > 0 {
            self.presses
                .extend(std::iter::repeat_n(self.layout.control(control)?, times));
        }
        Some(())
    }

    /// The fewer presses of `next` or `previous` that reach the candidate at `index`, if the layout has either.
    pub fn steps_to(&self, index: usize, candidates: usize) -> Option<Repeat> {
        let next = Repeat {
            control: Control::Next,
            times: index,
        };
        if index == 0 {
            return Some(next);
        }
        let previous = Repeat {
            control: Control::Previous,
            times: candidates - index,
        };
        let can_press = |repeat: &Repeat| self.layout.control(repeat.control).is_some();
        let ways = [next, previous].into_iter().filter(can_press);
        ways.min_by_key(|&repeat| self.count(repeat))
    }

    /// How many presses that takes, since a control may be a sequence.
    pub fn count(&self, repeat: Repeat) -> usize {
        let presses = self.layout.control(repeat.control).unwrap_or_default();
        presses.chars().count() * repeat.times
    }

    /// The symbol that `text` starts with, if it types more than a `mark` of so many `presses`, or as much in fewer.
    pub fn better_symbol(
        &self,
        text: &str,
        mark: &str,
        presses: usize,
    ) -> Option<SymbolPresses<'a>> {
        let mut fitting = Vec::new();
        if let Some(keys) = self.layout.control(Control::LineBreak)
            && text.starts_with('\n')
        {
            let presses = keys.to_owned();
            fitting.push(SymbolPresses {
                text: "\n",
                presses,
            });
        }
        if let Some(opening) = self.layout.control(Control::Symbols) {
            let symbols = self.layout.symbols_after("");
            for symbol in symbols.filter(|symbol| text.starts_with(&symbol.text)) {
                fitting.push(SymbolPresses {
                    text: &symbol.text,
                    presses: [opening, &symbol.presses].concat(),
                });
            }
        }
        let cost =
            |symbol: &SymbolPresses| (Reverse(symbol.text.len()), symbol.presses.chars().count());
        let best = fitting.into_iter().min_by_key(cost)?;
        (cost(&best) < (Reverse(mark.len()), presses)).then_some(best)
    }

    /// Types the space that `text` starts with, and gives its length.
    pub fn space(&mut self, text: &str) -> Option<usize> {
        if !text.starts_with(' ') {
            return None;
        }
        self.control(Control::Space, 1)?;
        Some(1)
    }

    /// Types the digits that `text` starts with, and the spaces between them, and gives their length.
    pub fn digits(&mut self, text: &str) -> Option<usize> {
        let space = self.layout.space_among_digits();
        let key = |c| {
            if c == ' ' {
                space
            } else {
                self.layout.key_of_digit(c)
            }
        };
        let run = text.split(|c| key(c).is_none()).next()?.trim_end();
        if run.is_empty() || run.starts_with(' ') {
            return None;
        }
        self.control(Control::Digits, 1)?;
        self.presses.extend(run.chars().filter_map(key));
        // The end of the message ends them too.
        self.control(Control::Digits, usize::from(run.len() < text.len()))?;
        Some(run.len())
    }

    /// The longest mark that `text` starts with. Of equals, the one that takes the fewest presses.
    pub fn find_mark(&self, text: &str) -> Option<Punctuation> {
        let mut fitting = Vec::new();
        for (key, id) in self.layout.keys().iter().zip(0..) {
            for (index, mark) in key.marks.iter().enumerate() {
                if text.starts_with(mark) {
                    fitting.push(Punctuation {
                        index,
                        ..Punctuation::first(id)
                    });
                }
            }
        }
        fitting
            .into_iter()
            .min_by_key(|mark| (Reverse(mark.text(self.layout).len()), mark.index))
    }

    /// Where `c` is among `letters`, in its own case or else in the other.
    fn position(&self, mut letters: impl Iterator<Item = char> + Clone, c: char) -> Option<usize> {
        let cases = self.layout.cases();
        let is_other_case = |letter| {
            let forms = [
                cases.upper(letter),
                cases.title(letter),
                cases.lower(letter),
            ];
            forms.contains(&c) || cases.upper(c) == letter
        };
        letters
            .clone()
            .position(|letter| letter == c)
            .or_else(|| letters.position(is_other_case))
    }

    /// The tap of a letter that is on a key.
    fn on_key(&self, c: char) -> Option<Tap> {
        let id = self.layout.letter(c)?.key?;
        let key = self.layout.key(id);
        // A letter that is also a mark is typed as one.
        let is_no_mark = |letter: &char| !key.marks.iter().any(|mark| mark.chars().eq([*letter]));
        let mut letters = key.letters.chars().filter(is_no_mark);
        let index = self.position(letters.clone(), c)?;
        Some(Tap {
            key: id,
            index: key.marks.len() + index,
            ending: None,
            letter: Some(letters.nth(index)?),
        })
    }

    /// The taps of a letter and of its combining marks, where those are on keys.
    fn with_marks(&self, c: char) -> Option<Vec<Tap>> {
        accents::splits(c).into_iter().find_map(|(letter, mark)| {
            let mark = self.on_key(mark)?;
            let mut taps = match self.on_key(letter) {
                Some(tap) => vec![tap],
                None => self.with_marks(letter)?,
            };
            taps.push(mark);
            Some(taps)
        })
    }

    /// The tap of an accented letter through its plain one.
    fn with_next(&self, c: char) -> Option<Tap> {
        self.layout.control(Control::Commit)?;
        self.layout.control(Control::Next)?;
        let plain = self.on_key(accents::plain_letter(c))?;
        let forms = accents::forms(plain.letter?);
        let from = forms.iter().position(|&form| Some(form) == plain.letter)?;
        let to = self.position(forms.iter().copied(), c)?;
        let nexts = Repeat {
            control: Control::Next,
            times: (to + forms.len() - from) % forms.len(),
        };
        Some(Tap {
            ending: Some(nexts).filter(|_| to != from),
            letter: Some(forms[to]),
            ..plain
        })
    }

    /// The taps of a letter's parts. Those of a composed letter join by themselves, and the others by `next`.
    fn by_parts(&self, c: char) -> Option<Vec<Tap>> {
        let small = self.layout.cases().lower(c);
        self.layout.first_part(small)?;
        let parts = self.layout.in_parts(&small.to_string());
        let mut taps = parts
            .chars()
            .map(|part| self.on_key(part))
            .collect::<Option<Vec<Tap>>>()?;
        if self
            .layout
            .letters_with_parts()
            .all(|(letter, _)| letter != small)
        {
            return Some(taps);
        }
        self.layout.control(Control::Commit)?;
        let forms = accents::forms(taps.last()?.letter?).len().max(1);
        taps.iter_mut().for_each(|tap| tap.letter = None);
        let last = taps.last_mut()?;
        last.ending = Some(self.steps_to(forms, forms + 1)?);
        last.letter = Some(small);
        Some(taps)
    }

    /// Appends the taps of `c`, if it has any.
    fn add_taps(&self, c: char, taps: &mut Vec<Tap>) -> Option<()> {
        if let Some(tap) = self.on_key(c) {
            taps.push(tap);
        } else if c.is_ascii() {
            return None;
        } else if let Some(several) = self.with_marks(c) {
            taps.extend(several);
        } else if let Some(tap) = self.with_next(c) {
            taps.push(tap);
        } else {
            taps.extend(self.by_parts(c)?);
        }
        Some(())
    }

    /// The presses of `shift` that make `word` of what `taps` give.
    fn shifts(&self, taps: &[Tap], word: &str) -> Option<usize> {
        let tapped: String = taps.iter().filter_map(|tap| tap.letter).collect();
        let tapped = self.layout.joined(&tapped);
        self.layout
            .cases()
            .shifts_to(&nfc(&tapped), self.case, word)
    }

    /// The longest start of `text` that can be tapped as one word: `Mc` of `McCoy`.
    pub fn tappable<'t>(&self, text: &'t str) -> Option<&'t str> {
        const LONGEST: usize = 64;
        let mut taps = Vec::new();
        // Each start of the text, with how many of the taps are its.
        let mut starts = Vec::new();
        for (at, c) in text.char_indices().take(LONGEST) {
            if self.add_taps(c, &mut taps).is_none() {
                break;
            }
            starts.push((&text[..at + c.len_utf8()], taps.len()));
        }
        let has_its_case = |word, count: usize| self.shifts(&taps[..count], word).is_some();
        if let Some(&(whole, count)) = starts.last()
            && has_its_case(whole, count)
        {
            return Some(whole);
        }
        // A case that `shift` can't give seldom comes right again, so the starts past one are not tried.
        let mut longest = None;
        for (word, count) in starts {
            if has_its_case(word, count) {
                longest = Some(word);
            } else if longest.is_some() {
                break;
            }
        }
        longest
    }

    /// Taps out what [`PressWriter::tappable`] gave.
    pub fn tap_out(&mut self, word: &str) -> Option<()> {
        let mut taps = Vec::with_capacity(word.len());
        word.chars().try_for_each(|c| self.add_taps(c, &mut taps))?;
        let mut cycling = None;
        for tap in &taps {
            if cycling == Some(tap.key) {
                self.control(Control::Commit, 1)?;
            }
            // After `spell`, a punctuation key that is pressed again types another mark.
            if self.layout.is_mark(tap.key) && self.layout.control(Control::Next).is_some() {
                self.key(tap.key, 1);
                self.control(Control::Next, tap.index)?;
            } else {
                self.key(tap.key, tap.index + 1);
            }
            cycling = Some(tap.key);
            if let Some(ending) = tap.ending {
                self.control(Control::Commit, 1)?;
                self.control(ending.control, ending.times)?;
                cycling = None;
            }
        }
        self.control(Control::Shift, self.shifts(&taps, word)?)
    }
}

/// Says why `rest`, the end of `message`, can't be typed.
pub fn cannot_type(message: &str, rest: &str, layout: &Layout) -> Error {
    let first = rest.chars().next().unwrap_or_default();
    let cases = layout.cases();
    let forms = [first, cases.lower(first), cases.upper(first)];
    let has_parts = layout.letter(first).is_none() && layout.first_part(first).is_some();
    let is_a_letter = has_parts || layout.keys().iter().any(|key| key.letters.contains(forms));
    let mut marks = layout.keys().iter().flat_map(|key| &key.marks);
    let cause = if is_a_letter {
        let end = rest
            .find(|c| layout.first_part(c).is_none())
            .unwrap_or(rest.len());
        let word = quote(&rest[..end]);
        if first.is_uppercase() && layout.control(Control::Shift).is_none() {
            format!(
                "this keypad can't type {word}: it lacks that spelling, and a `shift` key for the capital"
            )
        } else {
            format!(
                "this keypad can't type {word}: it lacks the word, or a control that the word needs"
            )
        }
    } else if marks.any(|mark| rest.starts_with(mark)) {
        let mark = quote(first);
        format!("this keypad can't type {mark} here: it lacks a control for that")
    } else {
        format!("no key types {}", quote(first))
    };
    Error::input(cause).at(offset_of(rest, message))
}
