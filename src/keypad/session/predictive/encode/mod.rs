//! The presses that type a message, found by typing it on an editor and correcting what that shows.

mod marks;
mod runs;
mod shortest;

pub use self::shortest::encode_shortest;
use super::editor::Editor;
use super::preedit::Preedit;
use super::segment::Segment;
use super::selection::assign_shifts;
use crate::error::Result;
use crate::keypad::decode::PART_LIMIT;
use crate::keypad::input::{
    Case, Control, KeyId, Layout, PressWriter, Repeat, Shifts, cannot_type,
};
use crate::keypad::lexicon::{CandidateId, Split};
use crate::keypad::session::encoding::Target;

/// Each preview searches the segments that are not settled, so `commit` keeps them to this many.
const UNSETTLED_LIMIT: usize = 64;
/// The most characters that a dictionary word is looked for in.
const LONGEST_WORD: usize = 1_000;

pub fn encode(editor: &mut Editor, target: Target, presses: &mut String) -> Result<()> {
    let start = presses.len();
    // Later words often mend earlier ones, so first try with no corrections, unless the session would learn from that.
    let settings = editor.settings();
    if settings.uses_context() && !settings.learns && !settings.layout.sentence_capitals {
        if encode_with(Strategy::NoCorrections, editor, target, presses).is_ok() {
            return Ok(());
        }
        presses.truncate(start);
    }
    encode_with(Strategy::Corrections, editor, target, presses)
}

fn encode_with(
    strategy: Strategy,
    editor: &mut Editor,
    target: Target,
    presses: &mut String,
) -> Result<()> {
    let layout = editor.layout();
    let split = || editor.table().dictionary().split(target.text);
    let split = layout.joins_words.then(split);
    target.check(editor, |editor| {
        let mut encoder = Encoder {
            sent: presses.len(),
            writer: PressWriter::new(layout, presses),
            editor,
            layout,
            strategy,
            split,
            is_in_word: false,
        };
        encoder.type_target(target)
    })
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Strategy {
    /// Checks what each word shows, and corrects it.
    Corrections,
    /// Does the same, and takes each suggestion that saves presses.
    Suggestions,
    /// Presses each word's keys, and checks only the whole message.
    NoCorrections,
}

struct Encoder<'s, 'a> {
    editor: &'s mut Editor<'a>,
    layout: &'a Layout,
    writer: PressWriter<'s>,
    /// How much of the writer's presses the editor has had.
    sent: usize,
    strategy: Strategy,
    /// Where the message's words end, if no spaces show that.
    split: Option<Split>,
    /// Whether the sent presses end inside a word. A failed attempt may have ended the editor's selection since.
    is_in_word: bool,
}

/// A word of the text, with the keys that offer it.
struct ListedWord<'t> {
    word: &'t str,
    ways: Vec<Vec<KeyId>>,
}

/// One way of typing a dictionary word.
struct Keystrokes<'k> {
    keys: &'k [KeyId],
    /// The index of the `complete` key that follows them, if one does.
    suggestion: Option<u8>,
    /// The presses of `next` or `previous`.
    steps: Repeat,
    shifts: usize,
}

impl Keystrokes<'_> {
    fn count(&self) -> usize {
        self.keys.len() + usize::from(self.suggestion.is_some()) + self.steps.times + self.shifts
    }
}

impl<'a> Encoder<'_, 'a> {
    fn type_target(&mut self, target: Target) -> Result<()> {
        let mut rest = target.text;
        while !rest.is_empty() {
            let Some(length) = self.type_start_of(rest, target) else {
                return Err(cannot_type(target.text, rest, self.layout));
            };
            rest = &rest[length..];
        }
        // So the presses give the same text in a session, and in `run`, where a line's end ends a sentence.
        if self.would_end_revise() {
            self.attempt(|encoder| encoder.writer.control(Control::Commit, 1));
        }
        Ok(())
    }

    /// Types the start of `text` in the first way that works, and gives its length.
    fn type_start_of(&mut self, text: &str, target: Target) -> Option<usize> {
        let touches_a_word = self.editor.is_typing_a_word();
        self.is_in_word = touches_a_word;
        if self.layout.sentence_capitals {
            let case = self.editor.preview(&[]).next_case();
            self.writer.expect_case(case, target.extend(text));
            self.send()?;
        }
        self.attempt(|encoder| encoder.space(text))
            .or_else(|| self.attempt(|encoder| encoder.suggested(text)))
            .or_else(|| self.attempt(|encoder| encoder.joined_words(text)))
            .or_else(|| self.attempt(|encoder| encoder.run_of_words(text)))
            .or_else(|| self.attempt(|encoder| encoder.word(text)))
            .or_else(|| self.attempt(|encoder| encoder.type_digits(text)))
            .or_else(|| self.attempt(|encoder| encoder.spelled(text, touches_a_word)))
            .or_else(|| self.attempt(|encoder| encoder.mark(text)))
            .or_else(|| self.attempt(|encoder| encoder.emoji(text)))
    }

    fn space(&mut self, text: &str) -> Option<usize> {
        let only_ends_the_word = self.layout.joins_words && self.editor.is_typing_a_word();
        self.writer
            .control(Control::Space, only_ends_the_word.into())?;
        self.writer.space(text)
    }

    fn type_digits(&mut self, text: &str) -> Option<usize> {
        self.end_word_before(Control::Digits)?;
        self.writer.digits(text)
    }

    /// Ends the current word if the sequence of `control` does not apply inside one.
    fn end_word_before(&mut self, control: Control) -> Option<()> {
        if self.layout.needs_word_boundary(control) && self.is_in_word {
            self.end_word()?;
        }
        Some(())
    }

    /// Whether ending the message, and so its sentence, would change what is shown.
    fn would_end_revise(&self) -> bool {
        self.editor.settings().uses_context()
            && self.editor.preview(&[]).unsettled() != self.editor.preview_of_end().unsettled()
    }

    /// Tries one way of typing. Its presses are sent if it works, and dropped if not.
    fn attempt<T>(&mut self, way: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let typed = way(self);
        if typed.is_some() {
            self.send()?;
        } else {
            self.writer.presses.truncate(self.sent);
        }
        typed
    }

    fn send(&mut self) -> Option<()> {
        let unsent = &self.writer.presses[self.sent..];
        self.sent = self.writer.presses.len();
        self.editor.handle_presses(unsent).ok()
    }

    fn press_each(&mut self, keys: &[KeyId]) {
        for &key in keys {
            self.writer.key(key, 1);
        }
    }

    /// Ends the word that is being typed, and adds nothing.
    fn end_word(&mut self) -> Option<()> {
        let can_commit = self.layout.control(Control::Commit).is_some();
        if self.layout.joins_words && !can_commit && self.editor.is_typing_a_word() {
            self.writer.control(Control::Space, 1)
        } else {
            self.writer.control(Control::Commit, 1)
        }
    }

    /// Makes sure that pressing `keys` adds one segment, and changes none that is shown.
    fn keep_shown(&mut self, keys: &[KeyId]) -> Option<()> {
        self.keep_shown_in(|editor| editor.preview(keys))
    }

    /// The same for any presses, of which `preview` gives the result.
    fn keep_shown_in(&mut self, preview: impl Fn(&Editor<'a>) -> Preedit<'a>) -> Option<()> {
        self.editor.end_selection();
        let is_all_settled = !self.editor.is_composing() && !self.editor.settings().uses_context();
        if self.strategy == Strategy::NoCorrections || is_all_settled || self.editor.is_space_due()
        {
            return Some(());
        }
        let now = self.editor.preview(&[]);
        let then = preview(self.editor);
        let adds_one = matches!(then.segments().strip_prefix(now.segments()), Some([_]));
        if adds_one && now.unsettled().len() < UNSETTLED_LIMIT {
            return Some(());
        }
        if self.layout.control(Control::Commit).is_some() || self.editor.is_typing_a_word() {
            self.end_word()?;
        } else if let Some(Segment::Mark(mark)) = now.last() {
            // With no `commit`, going once round a mark's cycle settles it too.
            let cycle = self.layout.key(mark.key).marks.len();
            self.writer.control(Control::Next, cycle)?;
        } else {
            return None;
        }
        self.send()?;
        self.editor.end_selection();
        self.is_in_word = false;
        Some(())
    }

    /// Whether `c` is a letter that no letter key types, such as an apostrophe.
    fn is_inner(&self, c: char) -> bool {
        let Some(letter) = self.layout.first_part(c) else {
            return false;
        };
        letter.key.is_none_or(|key| self.layout.is_mark(key))
    }

    /// Where a word that starts `text` may end: on either side of an inner letter, or with the letters.
    fn word_ends(&self, text: &str) -> Vec<usize> {
        let mut ends = Vec::new();
        let is_plain = |c: char| {
            let key = u8::try_from(c)
                .ok()
                .and_then(|byte| self.layout.ascii_key(byte));
            key.is_some_and(|key| !self.layout.is_mark(key))
        };
        let characters = characters_and_end(text).take(LONGEST_WORD);
        for (at, c) in characters.filter(|&(_, c)| !is_plain(c)) {
            if self.layout.first_part(c).is_none() {
                ends.push(at);
                break;
            }
            if self.is_inner(c) {
                ends.extend([at, at + c.len_utf8()]);
            }
            if ends.len() == 2 * PART_LIMIT {
                break;
            }
        }
        ends.extend(self.editor.table().dictionary().typed_forms().ends_in(text));
        ends.sort_unstable();
        ends.dedup();
        ends
    }

    /// The keys that offer `word`, without its optional letters and with them.
    fn ways(&self, word: &str) -> Vec<Vec<KeyId>> {
        let mut ways = self.editor.table().dictionary().ways_to_type(word);
        ways.retain(|keys| self.offers(keys, word) && self.editor.is_one_word(keys));
        ways
    }

    /// The candidates of `keys` that are `word`, in some case that `shift` gives.
    fn candidates_for(&self, keys: &[KeyId], word: &str) -> Vec<CandidateId> {
        let group = self.editor.group(keys);
        let table = self.editor.table();
        let ids = table.ranked(group).iter().copied();
        ids.filter(|&id| self.is_some_case_of(&table.get(id).shown, word))
            .collect()
    }

    /// Whether there is one. The first is nearly always found sooner than all.
    fn offers(&self, keys: &[KeyId], word: &str) -> bool {
        let group = self.editor.group(keys);
        let table = self.editor.table();
        let mut ids = table.ranked(group).iter();
        ids.any(|&id| self.is_some_case_of(&table.get(id).shown, word))
    }

    fn is_some_case_of(&self, shown: &str, word: &str) -> bool {
        self.layout
            .cases()
            .shifts_to(shown, Case::AsSpelt, word)
            .is_some()
    }

    /// The dictionary word that `text` starts with: that of the message's split, or else the longest.
    fn first_word<'t>(&self, text: &'t str) -> Option<ListedWord<'t>> {
        let listed = |word: &'t str| {
            let ways = self.ways(word);
            (!ways.is_empty()).then_some(ListedWord { word, ways })
        };
        if let Some(word) = self.split_word(text).and_then(listed) {
            return Some(word);
        }
        let mut ends = self.word_ends(text).into_iter().rev();
        ends.find_map(|end| listed(&text[..end]))
    }

    fn split_word<'t>(&self, text: &'t str) -> Option<&'t str> {
        self.split.as_ref()?.first_word(text)
    }

    fn word(&mut self, text: &str) -> Option<usize> {
        let ListedWord { word, ways } = self.first_word(text)?;
        self.type_cheapest(word, &ways)?;
        Some(word.len())
    }

    fn type_cheapest(&mut self, word: &str, ways: &[Vec<KeyId>]) -> Option<()> {
        for keys in ways {
            self.keep_shown(keys)?;
        }
        let options = ways.iter().filter_map(|keys| self.keystrokes(keys, word));
        let cheapest = options.min_by_key(Keystrokes::count)?;
        self.press_word(&cheapest)
    }

    fn press_word(&mut self, word: &Keystrokes) -> Option<()> {
        self.press_each(word.keys);
        if let Some(index) = word.suggestion {
            self.writer.control(Control::Complete(index), 1)?;
        }
        self.writer.control(word.steps.control, word.steps.times)?;
        self.writer.control(Control::Shift, word.shifts)
    }

    /// The fewest presses of `next` and `shift` that make `keys` show `word`.
    fn keystrokes<'k>(&self, keys: &'k [KeyId], word: &str) -> Option<Keystrokes<'k>> {
        if self.strategy != Strategy::NoCorrections {
            let offered = self.editor.offered(&self.editor.preview(keys));
            return self.cheapest_among(&offered, keys, word);
        }
        let group = self.editor.group(keys);
        self.cheapest_among(self.editor.table().ranked(group), keys, word)
    }

    fn cheapest_among<'k>(
        &self,
        offered: &[CandidateId],
        keys: &'k [KeyId],
        word: &str,
    ) -> Option<Keystrokes<'k>> {
        let table = self.editor.table();
        let cases = self.layout.cases();
        let is_correcting = self.strategy != Strategy::NoCorrections;
        let can_press = |control, times| times == 0 || self.layout.control(control).is_some();
        let is_capitalized = self.writer.case == Case::Capitalised;
        let all_shifts = is_capitalized
            .then(|| assign_shifts(offered, Shifts::starting(self.writer.case), &table));
        let options = offered.iter().enumerate().filter_map(|(rank, &id)| {
            let start = all_shifts
                .as_ref()
                .map_or(self.writer.case, |all| all[rank].start);
            let rank = if is_correcting { rank } else { 0 };
            let shifts = cases.shifts_to(&table.get(id).shown, start, word)?;
            Some(Keystrokes {
                keys,
                suggestion: None,
                steps: self.writer.steps_to(rank, offered.len())?,
                shifts,
            })
        });
        options
            .filter(|option| can_press(Control::Shift, option.shifts))
            .min_by_key(Keystrokes::count)
    }

    fn spelled(&mut self, text: &str, touches_a_word: bool) -> Option<usize> {
        let mut word = self.writer.tappable(text)?;
        let mut later = word.char_indices().skip(1);
        if let Some((end, _)) = later.find(|&(at, _)| self.split_word(&text[at..]).is_some()) {
            word = &word[..end];
        }
        // `spell` would replace a word that touches this one.
        if touches_a_word {
            self.end_word()?;
        }
        self.writer.control(Control::Spell, 1)?;
        self.writer.tap_out(word)?;
        let goes_on = text[word.len()..].starts_with(|c| c != ' ');
        if goes_on {
            self.writer.control(Control::Spell, 1)?;
        }
        Some(word.len())
    }
}

/// The characters of `text` with their offsets, and then a line break, which no layout has as a letter.
fn characters_and_end(text: &str) -> impl Iterator<Item = (usize, char)> {
    text.char_indices().chain([(text.len(), '\n')])
}
