//! Typing by pressing a key until its letter shows.

use super::encoding::Target;
use super::message::{Action, Message};
use super::status::{Composing, Mode, Status};
use super::traits::{Decoder, InputMethod, MessageEditor, Session};
use crate::config::KeypadConfig;
use crate::error::Result;
use crate::keypad::input::{
    Case, Control, Event, Layout, PendingPresses, Press, PressWriter, Punctuation, TappedWord,
    cannot_type,
};
use crate::keypad::lexicon::Word;

/// The decoder of `method = "multitap"`. It has no dictionary.
#[derive(Debug)]
pub struct Multitap {
    layout: Layout,
    /// Whether each letter counts as a word, so that `shift` is for the next letter alone.
    pub(super) shifts_one_letter: bool,
}

impl Multitap {
    /// Compiles a config.
    pub fn new(config: &KeypadConfig) -> Result<Self> {
        Ok(Self {
            layout: Layout::new(config)?,
            shifts_one_letter: false,
        })
    }
}

impl Decoder for Multitap {
    fn start<'a>(&'a self, words: &'a [Word<'a>]) -> Result<Box<dyn Session + 'a>> {
        Ok(self.editor(words))
    }
}

impl InputMethod for Multitap {
    fn layout(&self) -> &Layout {
        &self.layout
    }

    fn editor<'a>(&'a self, _: &'a [Word<'a>]) -> Box<dyn MessageEditor + 'a> {
        let state = State {
            layout: &self.layout,
            shifts_one_letter: self.shifts_one_letter,
            message: Message::default(),
            word: TappedWord::default(),
            mark: None,
        };
        let pending = PendingPresses::default();
        Box::new(MultitapEditor { state, pending })
    }
}

struct MultitapEditor<'a> {
    state: State<'a>,
    pending: PendingPresses,
}

/// The message and the word being typed, without the pending presses.
#[derive(Clone)]
struct State<'a> {
    layout: &'a Layout,
    shifts_one_letter: bool,
    message: Message,
    word: TappedWord,
    /// The mark whose key is still cycling. It follows `word`, which goes on if it becomes a letter.
    mark: Option<Punctuation>,
}

impl State<'_> {
    /// The case that a word would start in, if it came next.
    fn next_case(&self) -> Case {
        self.message.next_case(self.layout, || match self.mark {
            // A letter stands for the word.
            _ if !self.word.is_empty() => "a".to_owned(),
            Some(mark) => mark.text(self.layout).to_owned(),
            None => String::new(),
        })
    }

    /// How often `commit` must be pressed for the next letter to start a word.
    fn commits_before_a_word(&self) -> usize {
        let is_a_letter = |mark: Punctuation| mark.is_only_a_letter(self.layout);
        let may_start_a_word =
            |mark: Punctuation| self.layout.key(mark.key).has_letters_after_marks();
        if !self.word.is_empty() || self.mark.is_some_and(is_a_letter) {
            // The first ends a letter, and the second its word.
            2
        } else {
            usize::from(self.mark.is_some_and(may_start_a_word))
        }
    }

    /// A copy with only the end of the text.
    fn tail(&self) -> Self {
        Self {
            message: self.message.tail(),
            word: self.word.clone(),
            ..*self
        }
    }

    fn handle_press(&mut self, press: Press) {
        let action = self.message.interpret(press, self.layout);
        self.act(action);
    }

    fn act(&mut self, action: Action) {
        match action {
            Action::Event(event) => self.handle(event),
            Action::Digit(digit) => {
                self.end_word();
                self.message.text_mut().push(digit);
            }
            Action::Symbol(text) => {
                self.end_word();
                self.message.text_mut().push_str(text);
            }
            Action::Nothing => {}
        }
    }

    fn end_mark(&mut self) {
        let Some(mark) = self.mark.take() else {
            return;
        };
        if mark.is_only_a_letter(self.layout)
            && let Some(letter) = mark.letter(self.layout)
        {
            self.start_letter();
            self.word.push(mark.key, letter, self.layout);
        } else {
            self.end_word();
            self.message.text_mut().push_str(mark.text(self.layout));
        }
    }

    fn start_letter(&mut self) {
        if self.word.is_empty() {
            self.word.set_case(self.next_case());
        }
    }

    fn end_word(&mut self) {
        self.end_mark();
        if !self.word.is_empty() {
            let word = std::mem::take(&mut self.word);
            self.message
                .text_mut()
                .push_word(&word.text(self.layout), word.replaced_letter());
        }
    }

    fn handle(&mut self, event: Event) {
        if let Some(mark) = &mut self.mark {
            match event {
                Event::Marks(key) if key == mark.key => {
                    return mark.step(1, self.layout);
                }
                Event::Control(Control::Next) => return mark.step(1, self.layout),
                Event::Control(Control::Previous) => return mark.step(-1, self.layout),
                Event::Control(Control::Delete) => {
                    self.mark = None;
                    return;
                }
                _ => {}
            }
        }
        self.end_mark();
        let leaves_the_letter = match event {
            Event::Letters(key) => !self.word.is_cycling(key),
            _ => event == Event::Control(Control::Shift),
        };
        if self.shifts_one_letter && leaves_the_letter {
            self.end_word();
        }
        match event {
            Event::Letters(key) => {
                self.start_letter();
                self.word.tap(self.layout, key);
            }
            Event::Marks(key) => {
                if !self.layout.key(key).has_letters_after_marks() {
                    self.end_word();
                }
                self.mark = Some(Punctuation {
                    offers_letters: true,
                    ..Punctuation::first(key)
                });
            }
            Event::Control(control) => self.control(control),
        }
    }

    fn control(&mut self, control: Control) {
        let word_goes_on = self.word.control(self.layout, control);
        if word_goes_on {
            return;
        }
        self.end_word();
        match control {
            Control::Space => self.message.text_mut().push(' '),
            Control::Delete => self.message.text_mut().pop(),
            _ => self.message.toggle(control),
        }
    }
}

impl<'a> MultitapEditor<'a> {
    /// A copy of the state, or of its end, with the pending presses applied as they stand.
    fn shown(&self, mut copy: State<'a>) -> State<'a> {
        let mut pending = self.pending.remainder();
        while let Some(press) = pending.pop(copy.layout, false) {
            copy.handle_press(press);
        }
        copy
    }

    fn resolve_pending(&mut self) {
        while let Some(press) = self.pending.pop(self.state.layout, false) {
            self.state.handle_press(press);
        }
    }

    fn tap_out(&mut self, target: Target, presses: &mut String) -> Result<()> {
        let layout = self.state.layout;
        let mut writer = PressWriter::new(layout, presses);
        let mut rest = target.text;
        while !rest.is_empty() {
            let refuse = || cannot_type(target.text, rest, layout);
            let start = writer.presses.len();
            let state = self.shown(self.state.tail());
            writer.expect_case(state.next_case(), target.extend(rest));
            let length = if let Some(length) = writer.space(rest) {
                length
            } else if let Some(length) = writer.digits(rest) {
                length
            } else if let Some(word) = writer.tappable(rest) {
                let commits = state.commits_before_a_word();
                writer
                    .control(Control::Commit, commits)
                    .ok_or_else(refuse)?;
                writer.tap_out(word).ok_or_else(refuse)?;
                word.len()
            } else {
                type_mark(rest, &state, &mut writer).ok_or_else(refuse)?
            };
            self.press(&writer.presses[start..])?;
            rest = &rest[length..];
        }
        Ok(())
    }
}

/// Writes the presses of the mark or symbol that `text` starts with, and gives its length.
fn type_mark(text: &str, state: &State, writer: &mut PressWriter) -> Option<usize> {
    let mark = writer.find_mark(text);
    let mark_text = mark.map_or("", |mark| mark.text(state.layout));
    let taps = mark.map_or(0, |mark| mark.index + 1);
    if let Some(symbol) = writer.better_symbol(text, mark_text, taps) {
        writer.presses.push_str(&symbol.presses);
        return Some(symbol.text.len());
    }
    let key = mark?.key;
    if state.mark.is_some_and(|cycling| cycling.key == key) {
        writer.control(Control::Commit, 1)?;
    }
    writer.key(key, taps);
    Some(mark_text.len())
}

impl Session for MultitapEditor<'_> {
    fn press(&mut self, keys: &str) -> Result<()> {
        let layout = self.state.layout;
        self.pending.extend(keys, layout)?;
        while let Some(press) = self.pending.pop_decided(layout, false) {
            self.state.handle_press(press);
        }
        Ok(())
    }

    fn finish(&mut self, out: &mut String) {
        self.flush().finish(out);
    }

    fn long_press(&mut self, key: &str) -> Result<()> {
        let layout = self.state.layout;
        let Some(long_press) = layout.long_press(key) else {
            return self.press(key);
        };
        self.resolve_pending();
        let action = self.state.message.interpret_long(long_press, layout);
        self.state.act(action);
        Ok(())
    }

    fn time_out(&mut self) {
        self.resolve_pending();
        self.state.end_mark();
        self.state.word.end_letter();
    }

    fn set_text(&mut self, before_cursor: &str) {
        self.flush().set_text(before_cursor);
    }

    fn insert(&mut self, text: &str) {
        self.flush().text_mut().insert(text);
    }

    fn status(&self) -> Status {
        let mut state = self.shown(self.state.tail());
        state.end_mark();
        state.start_letter();
        let case = state.word.case(state.layout);
        state.message.status(Mode::Spelling, case, state.layout)
    }

    fn text(&self) -> String {
        let mut state = self.shown(self.state.clone());
        state.end_word();
        state.message.text().normalized().into_owned()
    }

    fn candidates(&self) -> Vec<String> {
        let state = self.shown(self.state.tail());
        match state.mark {
            Some(mark) => mark.candidates(state.layout),
            None => state.word.candidates(state.layout),
        }
    }

    fn select_candidate(&mut self, index: usize) -> bool {
        if index >= self.candidates().len() {
            return false;
        }
        self.resolve_pending();
        for _ in 0..index {
            self.state.handle(Event::Control(Control::Next));
        }
        self.state.handle(Event::Control(Control::Commit));
        true
    }

    fn composing(&self) -> Composing {
        let mut state = self.shown(self.state.clone());
        let word = state.message.text().typed().len();
        state.end_word();
        Composing::in_text(state.message.text(), word, word)
    }

    fn encode(&mut self, message: &str, presses: &mut String) -> Result<()> {
        self.encode_target(Target::whole(message), presses, false)
    }
}

impl MessageEditor for MultitapEditor<'_> {
    fn flush(&mut self) -> &mut Message {
        self.resolve_pending();
        self.state.end_word();
        // This drops a `shift` that no word took.
        self.state.word = TappedWord::default();
        &mut self.state.message
    }

    fn encode_target(&mut self, target: Target, presses: &mut String, _: bool) -> Result<()> {
        target.check(self, |editor| editor.tap_out(target, presses))
    }
}
