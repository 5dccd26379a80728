//! The order in which `next` offers the candidates of a preedit's last segment.

use std::borrow::Cow;

use foldhash::HashSet;

use super::preedit::Preedit;
use super::segment::{Segment, TypedWord};
use super::suggestion::Stem;
use super::taught::Taught;
use crate::keypad::decode::{CANDIDATE_LIMIT, Scorer, readings};
use crate::keypad::input::{Case, Shifts};
use crate::keypad::lexicon::{CandidateId, CandidateTable};

/// How many readings of a run of keys are offered before the rest of its own words.
const READINGS: usize = 12;

/// The last segment, while `next` and `shift` still change it.
#[derive(Clone, Default)]
pub struct Selection {
    /// How many more times `next` was pressed than `previous`, if either was.
    steps: Option<isize>,
    /// The candidates, in their order at the first step. It is left empty if they are just those of their group.
    order: Vec<CandidateId>,
    /// The word's shifts at the first step, until `shift` changes them.
    initial_shifts: Option<Shifts>,
    /// If the segment is a suggestion, the presses that it took the place of.
    pub stem: Option<Stem>,
    /// Then also the suggestions, from that one on. They are its candidates.
    suggestions: Vec<TypedWord>,
}

impl Selection {
    pub fn of_suggestions(stem: Stem, suggestions: Vec<TypedWord>) -> Self {
        Self {
            stem: Some(stem),
            suggestions,
            ..Self::default()
        }
    }

    /// Whether the user has chosen the segment.
    pub fn is_picked(&self) -> bool {
        self.steps.is_some() || self.stem.is_some()
    }

    /// Shows the candidate of the last segment that is so many places on, or back.
    pub fn step(&mut self, by: isize, preedit: &mut Preedit, table: &mut CandidateTable) {
        if self.steps.is_none() && self.stem.is_none() {
            self.order = special_order(preedit, table);
            self.initial_shifts = preedit.last_word().map(|word| word.shifts);
        }
        let steps = self.steps.unwrap_or(0) + by;
        self.steps = Some(steps);
        let place_among = |count: usize| steps.rem_euclid(count as isize) as usize;
        let layout = preedit.settings().layout;
        match preedit.last_mut() {
            Some(Segment::Mark(mark)) => mark.step(by, layout),
            Some(Segment::Word(word)) if self.stem.is_some() => {
                *word = TypedWord {
                    shifts: word.shifts,
                    ..self.suggestions[place_among(self.suggestions.len())]
                };
            }
            Some(Segment::Word(word)) if word.shown.is_some() => {
                let order = self.order_of(*word, table);
                let index = place_among(order.len());
                word.shown = Some(order[index]);
                if let Some(shifts) = self
                    .initial_shifts
                    .filter(|it| it.start == Case::Capitalised)
                {
                    word.shifts = assign_shifts(order, shifts, table)[index];
                }
            }
            _ => {}
        }
        preedit.detect_elision(table);
    }

    /// Removes the candidates that have become duplicates, since `shift` has changed their case.
    pub fn remove_duplicates(&mut self, preedit: &Preedit, table: &CandidateTable) {
        let Some(word) = preedit
            .last_word()
            .filter(|_| self.steps.is_some() && self.stem.is_none())
        else {
            return;
        };
        let apply_case = |id| {
            table
                .layout()
                .cases()
                .apply(&table.get(id).shown, word.shifts)
        };
        let mut seen = HashSet::from_iter(word.shown.map(apply_case));
        let mut order = self.order_of(word, table).to_vec();
        order.retain(|&id| Some(id) == word.shown || seen.insert(apply_case(id)));
        let index = order.iter().position(|&id| Some(id) == word.shown);
        self.steps = Some(index.unwrap_or(0) as isize);
        self.order = order;
        self.initial_shifts = None;
    }

    /// Returns the shifts that the candidates of `word` are cased by.
    pub fn get_list_shifts(&self, word: TypedWord) -> Shifts {
        self.initial_shifts.unwrap_or(word.shifts)
    }

    fn order_of<'a>(&'a self, word: TypedWord, table: &'a CandidateTable) -> &'a [CandidateId] {
        if self.order.is_empty() {
            table.ranked(word.group)
        } else {
            &self.order
        }
    }

    /// The last word's candidates, in the order that `next` offers them.
    pub fn offered(&self, preedit: &Preedit, table: &mut CandidateTable) -> Vec<CandidateId> {
        let Some(word) = preedit.last_word() else {
            return Vec::new();
        };
        if self.stem.is_some() {
            let suggestions = self.suggestions.iter();
            return suggestions.filter_map(|word| word.shown).collect();
        }
        if self.steps.is_some() {
            return self.order_of(word, table).to_vec();
        }
        let order = special_order(preedit, table);
        if order.is_empty() {
            table.ranked(word.group).to_vec()
        } else {
            order
        }
    }

    /// Notes the count that would have put the word that was picked first.
    pub fn teach(&self, preedit: &Preedit, table: &CandidateTable, taught: &mut Taught) {
        let Some(word) = preedit.last_word().filter(|_| self.stem.is_none()) else {
            return;
        };
        let Some(id) = word.known(table) else {
            return;
        };
        let first = self.order_of(word, table)[0];
        if id == first {
            return;
        }
        let picked = table.get(id);
        let rival = table.get(first);
        let counts_behind = if preedit.settings().uses_context() {
            Scorer::new(table).counts_behind(preedit.context_of_last(table), picked, rival)
        } else {
            rival.weight() - picked.weight()
        };
        taught.note_pick(preedit.len() - 1, picked, counts_behind);
    }
}

/// The last word's candidates: the one shown, the other words or guesses, and the emoji.
///
/// The likeliest emoji is last, where `previous` finds it. The order is empty if it is just that of the word's group.
fn special_order(preedit: &Preedit, table: &mut CandidateTable) -> Vec<CandidateId> {
    let Some(TypedWord {
        group,
        shown: Some(shown),
        shifts,
        ..
    }) = preedit.last_word()
    else {
        return Vec::new();
    };
    let settings = preedit.settings();
    let emoji = table.emoji(group);
    let has_group_order =
        !settings.uses_context() && emoji.is_empty() && shifts == Shifts::default();
    if has_group_order && table.most_frequent(group) == Some(shown) {
        return Vec::new();
    }
    let mut others = table.ranked(group).to_vec();
    let mut spellings = 0..0;
    let mut phrases = Vec::new();
    if settings.layout.joins_words && (others.is_empty() || settings.uses_context()) {
        let context = preedit.context_of_last(table);
        phrases = readings(group, context, READINGS, settings.guesses, table);
    }
    if others.is_empty() && phrases.is_empty() && settings.guesses {
        others.extend(table.starts(group));
        spellings = table.spellings(group);
    }
    if settings.uses_context() {
        let ranked = others.len().min(CANDIDATE_LIMIT);
        sort_by_context(&mut others[..ranked], preedit, table);
    }
    let (mut seen_spellings, mut seen_texts) = (HashSet::default(), HashSet::default());
    let mut is_new = |&id: &CandidateId| {
        seen_spellings.insert(&table.get(id).shown)
            && find_distinct_shifts(id, shifts, &mut seen_texts, table).is_some()
    };
    let words = std::iter::once(shown)
        .chain(phrases)
        .chain(others)
        .chain(spellings);
    let mut order: Vec<CandidateId> = words.filter(&mut is_new).collect();
    let emoji: Vec<CandidateId> = emoji.filter(is_new).collect();
    order.extend(emoji.iter().rev());
    order
}

/// Returns the shifts that give the candidate `id` a text which is not among `seen`, and adds that text.
///
/// Auto-capitalization makes `smith` equal to `Smith`. The later of the two is then offered without it.
fn find_distinct_shifts<'t>(
    id: CandidateId,
    shifts: Shifts,
    seen: &mut HashSet<Cow<'t, str>>,
    table: &'t CandidateTable,
) -> Option<Shifts> {
    let is_automatic = shifts == Shifts::starting(Case::Capitalised);
    let mut options = std::iter::once(shifts).chain(is_automatic.then(Shifts::default));
    let cases = table.layout().cases();
    options.find(|&option| seen.insert(cases.apply(&table.get(id).shown, option)))
}

/// Returns the shifts of each candidate in `order`, for a word that has `shifts`.
pub fn assign_shifts(order: &[CandidateId], shifts: Shifts, table: &CandidateTable) -> Vec<Shifts> {
    if shifts != Shifts::starting(Case::Capitalised) {
        return vec![shifts; order.len()];
    }
    let mut seen = HashSet::default();
    let assign = |&id| find_distinct_shifts(id, shifts, &mut seen, table).unwrap_or(shifts);
    order.iter().map(assign).collect()
}

/// Puts first the candidates that are likeliest in the last segment's place.
fn sort_by_context(ids: &mut [CandidateId], preedit: &Preedit, table: &CandidateTable) {
    let context = preedit.context_of_last(table);
    let scorer = Scorer::new(table);
    let mut scored = Vec::with_capacity(ids.len());
    for &id in &*ids {
        scored.push((id, scorer.predict(context, table.get(id)).score));
    }
    scored.sort_by(|(_, a), (_, b)| b.total_cmp(a));
    for (place, (id, _)) in ids.iter_mut().zip(scored) {
        *place = id;
    }
}
