//! The segments that follow the message's finished text, and how many of them are settled.

use super::ranking::{self, CONTEXT_SEGMENTS};
use super::segment::{Segment, TypedWord, is_worth_learning, render};
use super::settings::Settings;
use super::taught::Taught;
use crate::keypad::decode::{Observation, Scorer, WordContext, readings};
use crate::keypad::input::{Case, LOOKBACK, Text};
use crate::keypad::lexicon::{CandidateId, CandidateTable, GroupId};
use crate::keypad::session::message::Message;
use crate::prose::ends_clause;

/// At this many segments, the older half joins the finished text, so that memory stays small.
const SEGMENT_LIMIT: usize = 4_096;

#[derive(Clone)]
pub struct Preedit<'a> {
    settings: Settings<'a>,
    /// Its text comes before `segments`.
    pub message: Message,
    segments: Vec<Segment>,
    /// How many of the segments later words can't revise.
    settled: usize,
    /// How many of them have been learned from.
    accepted: usize,
    /// Whether a word that comes next gets a space before it, as one does after a suggestion.
    is_space_due: bool,
    /// Whether the last segment is an elided word, which suppresses that space.
    ends_in_elision: bool,
}

impl<'a> Preedit<'a> {
    pub fn new(settings: Settings<'a>) -> Self {
        Self {
            settings,
            message: Message::default(),
            segments: Vec::new(),
            settled: 0,
            accepted: 0,
            is_space_due: false,
            ends_in_elision: false,
        }
    }

    /// A copy of the segments that may yet change, and of their context.
    pub fn tail(&self) -> Self {
        let context = if self.settings.layout.sentence_capitals {
            LOOKBACK.max(CONTEXT_SEGMENTS)
        } else {
            CONTEXT_SEGMENTS
        };
        // One more, since a settled last word has a context too.
        let start = self.settled.saturating_sub(context + 1);
        let tail = &self.segments[start..];
        // With room for the word and the mark that a preview usually adds.
        let mut segments = Vec::with_capacity(tail.len() + 2);
        segments.extend_from_slice(tail);
        Self {
            message: self.message.clone(),
            segments,
            settled: self.settled - start,
            accepted: 0,
            ..*self
        }
    }

    pub fn settings(&self) -> &Settings<'a> {
        &self.settings
    }

    pub fn segments(&self) -> &[Segment] {
        &self.segments
    }

    /// The segments that later words may revise.
    pub fn unsettled(&self) -> &[Segment] {
        &self.segments[self.settled..]
    }

    pub fn last(&self) -> Option<&Segment> {
        self.segments.last()
    }

    pub fn last_mut(&mut self) -> Option<&mut Segment> {
        self.segments.last_mut()
    }

    /// The last segment, if it is a word typed with one press a letter.
    pub fn last_word(&self) -> Option<TypedWord> {
        match self.last() {
            Some(&Segment::Word(word)) => Some(word),
            _ => None,
        }
    }

    /// What the words before the last segment say of it.
    pub fn context_of_last(&self, table: &CandidateTable) -> WordContext {
        let last = self.segments.len().saturating_sub(1);
        ranking::context_before(self.message.text().typed(), &self.segments, last, table)
    }

    pub fn context_of_next(&self, table: &CandidateTable) -> WordContext {
        ranking::context_before(
            self.message.text().typed(),
            &self.segments,
            self.segments.len(),
            table,
        )
    }

    /// What a group's keys show if they come next, before the sentence ranks its words.
    #[inline]
    pub fn first_offer(&self, group: GroupId, table: &mut CandidateTable) -> Option<CandidateId> {
        let word = table.most_frequent(group);
        if self.settings.layout.joins_words && (word.is_none() || self.settings.uses_context()) {
            let context = self.context_of_next(table);
            let best = readings(group, context, 1, self.settings.guesses, table).pop();
            if let Some(phrase) = best.filter(|&id| !table.get(id).is_known()) {
                return Some(phrase);
            }
        }
        word.or_else(|| self.guess(group, table))
    }

    /// What shows for keys that type no word, if the config asks for a guess.
    fn guess(&self, group: GroupId, table: &mut CandidateTable) -> Option<CandidateId> {
        if !self.settings.guesses {
            return None;
        }
        let start = self.likeliest_start(group, self.segments.len(), table);
        start.or_else(|| table.spellings(group).next())
    }

    /// Shows the start of a longer word in place of a last word that has no match.
    pub fn show_start(&mut self, table: &mut CandidateTable) {
        if let Some(mut word) = self
            .last_word()
            .filter(|word| word.shown.is_none() && word.excess == 0)
        {
            let last = self.segments.len() - 1;
            word.shown = self.likeliest_start(word.group, last, table);
            self.segments[last] = Segment::Word(word);
        }
    }

    /// The start of the likeliest longer word that a group's keys begin, as the segment `at`.
    fn likeliest_start(
        &self,
        group: GroupId,
        at: usize,
        table: &mut CandidateTable,
    ) -> Option<CandidateId> {
        let mut starts = table.starts(group);
        if starts.len() < 2 || !self.settings.uses_context() {
            return starts.next();
        }
        let context =
            ranking::context_before(self.message.text().typed(), &self.segments, at, table);
        let score = |id| Scorer::new(table).predict(context, table.get(id)).score;
        // Of equals this takes the last, which is then the more frequent.
        starts.rev().max_by(|&a, &b| score(a).total_cmp(&score(b)))
    }

    pub fn is_space_due(&self) -> bool {
        self.is_space_due
    }

    /// Whether a space goes before the next word.
    #[inline]
    pub fn needs_space(&self) -> bool {
        self.is_space_due && !self.ends_in_elision && !self.settings.layout.joins_words
    }

    /// Call this whenever a space becomes due, or the word before a due space changes.
    pub fn detect_elision(&mut self, table: &CandidateTable) {
        let last_word = self.last_word().and_then(|word| word.shown);
        let text = last_word.map_or("", |id| &table.get(id).shown);
        let mut elisions = self.settings.layout.elisions.iter();
        self.ends_in_elision = elisions.any(|suffix| text.ends_with(suffix));
    }

    /// The case that a word would start in, if it came next.
    #[inline]
    pub fn next_case(&self) -> Case {
        self.message
            .next_case(self.settings.layout, || self.marks_at_end())
    }

    /// The segments from the last word on. A letter stands for that word, since an unknown one shows as marks.
    fn marks_at_end(&self) -> String {
        let mut parts = vec![if self.is_space_due { " " } else { "" }];
        for segment in self.segments.iter().rev().take(LOOKBACK) {
            match segment.mark(self.settings.layout) {
                Some(mark) => parts.push(mark),
                None if *segment == Segment::Space => parts.push(" "),
                None => return parts.into_iter().chain(["a"]).rev().collect(),
            }
        }
        parts.into_iter().rev().collect()
    }

    /// How many segments there are.
    pub fn len(&self) -> usize {
        self.segments.len()
    }

    /// The text up to the segment at `end`.
    pub fn text_before(&self, end: usize, table: &CandidateTable) -> Text {
        let mut text = self.message.text().clone();
        render(&self.segments, end, table, &self.settings, &mut text);
        text
    }

    /// The same, without the text that came before the segments.
    pub fn recent_text_before(&self, end: usize, table: &CandidateTable) -> String {
        let mut text = Text::default();
        render(&self.segments, end, table, &self.settings, &mut text);
        text.typed().to_owned()
    }

    /// Adds a segment with no space before it.
    #[inline]
    pub fn push(&mut self, segment: Segment) {
        self.is_space_due = false;
        self.ends_in_elision = false;
        self.segments.push(segment);
    }

    /// Adds a word or a digit, after the space that may be due.
    #[inline]
    pub fn push_word(&mut self, segment: Segment) {
        if self.needs_space() {
            self.push(Segment::Space);
        }
        self.push(segment);
    }

    /// Asks for a space before the next word, unless the message ends in a space, or in a mark that leads into a word.
    pub fn request_space(&mut self) {
        let wants_space_after = |mark: &str| mark.ends_with(ends_clause);
        self.is_space_due = match self.last() {
            None => {
                let text = self.message.text().typed();
                text.ends_with(char::is_alphanumeric) || wants_space_after(text)
            }
            Some(Segment::Space) => false,
            Some(last) => last
                .mark(self.settings.layout)
                .is_none_or(wants_space_after),
        };
    }

    pub fn cancel_space(&mut self) {
        self.is_space_due = false;
    }

    /// Adds a word that no later one will revise. It may still revise those before it.
    pub fn take_suggestion(&mut self, word: TypedWord, table: &CandidateTable) {
        self.choose_words(word.shown.map(Observation::Chosen), table);
        self.push_word(Segment::Word(word));
        self.settled = self.segments.len();
        self.is_space_due = true;
        self.detect_elision(table);
    }

    /// Adds a word that stays as it is shown.
    pub fn push_settled(&mut self, word: TypedWord) {
        self.push(Segment::Word(word));
        self.settled = self.segments.len();
    }

    /// Learns that the last word before the segment at `end` was chosen after the one before it.
    pub fn learn_pair(&self, end: usize, table: &mut CandidateTable) {
        if self.settings.learns
            && self.settings.uses_context()
            && let Some(pair) =
                ranking::last_pair(self.message.text().typed(), &self.segments[..end], table)
        {
            table.learn_pair(pair, end - 1);
        }
        if let Some(word) = self.last_word().filter(|_| self.settings.learns) {
            for pair in ranking::pairs_of_phrase(word, table) {
                table.learn_pair(pair, end - 1);
            }
        }
    }

    pub fn set_learning(&mut self, learns: bool) {
        self.settings.learns = learns;
    }

    /// Has the last segment learned from again, when it is next accepted.
    pub fn reopen_last(&mut self) {
        self.accepted = self.accepted.min(self.segments.len().saturating_sub(1));
    }

    pub fn pop(&mut self) -> Option<Segment> {
        self.is_space_due = false;
        let segment = self.segments.pop();
        self.settled = self.settled.min(self.segments.len());
        self.accepted = self.accepted.min(self.segments.len());
        segment
    }

    /// Shows the likeliest words in the segments that are not settled, with `ending` after them.
    #[inline]
    pub fn choose_words(&mut self, ending: Option<Observation>, table: &CandidateTable) {
        if self.settings.uses_context() && self.settled < self.segments.len() {
            let text = self.message.text().typed();
            ranking::choose_words(text, &mut self.segments, self.settled, ending, table);
        }
    }

    /// Keeps what is shown.
    pub fn settle(&mut self, table: &CandidateTable) {
        self.choose_words(None, table);
        self.settled = self.segments.len();
    }

    /// Keeps the words that are likeliest if the sentence ends here.
    pub fn end_sentence(&mut self, table: &CandidateTable) {
        self.choose_words(Some(Observation::SentenceEnd), table);
        self.settled = self.segments.len();
    }

    /// Keeps what is shown, and learns from it.
    #[inline]
    pub fn accept(&mut self, table: &mut CandidateTable) {
        self.settle(table);
        self.accept_up_to(self.settled, table);
    }

    fn accept_up_to(&mut self, end: usize, table: &mut CandidateTable) {
        if self.settings.learns && end > self.accepted {
            for at in self.accepted..end {
                match &self.segments[at] {
                    Segment::Word(word) => {
                        if let Some(id) = word.known(table) {
                            table.learn(word.group, id, at);
                        } else {
                            for part in word.phrase(table).to_vec() {
                                table.learn(part.group, part.id, at);
                            }
                        }
                    }
                    Segment::Spelled(word)
                        if word.awaits_learning && is_worth_learning(&word.text) =>
                    {
                        table.learn_spelling(&word.own_text(), at);
                    }
                    _ => {}
                }
            }
        }
        self.accepted = self.accepted.max(end);
    }

    /// Moves the older half into the text, if there are too many segments. Those right after it are settled, as context.
    #[inline]
    pub fn limit_length(&mut self, table: &mut CandidateTable, taught: &mut Taught) {
        if self.segments.len() < SEGMENT_LIMIT {
            return;
        }
        let half = self.segments.len() / 2;
        self.choose_words(None, table);
        self.accept_up_to(half + CONTEXT_SEGMENTS, table);
        self.turn_into_text(half, table, taught);
        self.settled = self.settled.saturating_sub(half).max(CONTEXT_SEGMENTS);
        self.accepted -= half;
    }

    /// Moves all the segments into the message's text, as they are shown.
    pub fn flush(&mut self, table: &mut CandidateTable, taught: &mut Taught) {
        self.accept(table);
        self.turn_into_text(self.segments.len(), table, taught);
        self.settled = 0;
        self.accepted = 0;
        self.is_space_due = false;
    }

    fn turn_into_text(&mut self, count: usize, table: &mut CandidateTable, taught: &mut Taught) {
        table.close_journal();
        taught.keep(&self.segments[..count]);
        render(
            &self.segments,
            count,
            table,
            &self.settings,
            self.message.text_mut(),
        );
        self.segments.drain(..count);
    }
}
