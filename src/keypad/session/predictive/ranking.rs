//! A preedit's segments as a sentence, for `context` ranking.

use super::segment::{Segment, TypedWord};
use crate::keypad::decode::{Lattice, Observation, Scorer, WordContext};
use crate::keypad::input::{LOOKBACK, last_characters};
use crate::keypad::lexicon::{CandidateTable, Pair};
use crate::prose;

/// How many segments back the words that give the context are looked for.
pub const CONTEXT_SEGMENTS: usize = 12;
/// How many words of the finished text give the context.
const CONTEXT_WORDS: usize = 3;

/// Shows the likeliest words in the segments from `start` on, with `ending` after them.
pub fn choose_words(
    text: &str,
    segments: &mut [Segment],
    start: usize,
    ending: Option<Observation>,
    table: &CandidateTable,
) {
    let scorer = Scorer::new(table);
    let mut lattice = Lattice::new(
        context_before(text, segments, start, table),
        segments.len() - start,
    );
    let observations = (start..segments.len()).filter_map(|at| observation(segments, at, table));
    for observation in observations.chain(ending) {
        lattice.observe(observation, table, &scorer);
    }
    let mut path = lattice.best_path();
    for segment in segments[start..].iter_mut().rev() {
        if let Segment::Word(word) = segment
            && word.known(table).is_some()
        {
            word.shown = path.next();
        }
    }
}

/// What the words before the segment at `end` say of the next one. The segments follow `text`.
pub fn context_before(
    text: &str,
    segments: &[Segment],
    end: usize,
    table: &CandidateTable,
) -> WordContext {
    let scorer = Scorer::new(table);
    let mut context = scorer.sentence_start();
    if end < CONTEXT_SEGMENTS && !text.is_empty() {
        for word in last_words(text, table) {
            context = scorer.after_text(context, &word);
        }
    }
    for at in end.saturating_sub(CONTEXT_SEGMENTS)..end {
        let chosen = match segments[at] {
            Segment::Word(word) => word.known(table).map(Observation::Chosen),
            _ => None,
        };
        let observation = chosen.or_else(|| observation(segments, at, table));
        if let Some(observation) = observation {
            context = observation.step(context, table, &scorer).context;
        }
    }
    context
}

/// The last words of the sentence that `text` ends in, each as the model spells it.
fn last_words(text: &str, table: &CandidateTable) -> Vec<String> {
    let recent = prose::normalize(last_characters(text, LOOKBACK));
    let sentence = recent.rsplit(|c| table.layout().ends_sentence(c)).next();
    let words = prose::words(sentence.unwrap_or_default());
    let is_modelled = |word: &str| Scorer::new(table).word_id(word).is_some();
    let spelling = |word: &str| {
        let mut forms = table.layout().cases().forms(word);
        // Where no space shows a word's start, the longest word that fits is taken.
        if table.layout().joins_words {
            forms.extend(word.char_indices().map(|(at, _)| word[at..].to_owned()));
        }
        let modelled = forms.into_iter().find(|form| is_modelled(form));
        modelled.unwrap_or_else(|| word.to_owned())
    };
    let first = words.len().saturating_sub(CONTEXT_WORDS);
    words[first..].iter().map(|word| spelling(word)).collect()
}

/// The last segment as a pair with the word before it, if both are words that can be named.
///
/// A word of the finished `text` is never named, since it may be the host's or a password.
pub fn last_pair(text: &str, segments: &[Segment], table: &CandidateTable) -> Option<Pair> {
    let name = |segment: &Segment| match segment {
        Segment::Word(word) => Some(table.get(word.known(table)?).shown.to_string()),
        Segment::Spelled(word) => Some(word.own_text()),
        _ => None,
    };
    let (last, earlier) = segments.split_last()?;
    let mut places = (0..earlier.len()).rev().take(CONTEXT_SEGMENTS);
    let before = match places.find_map(|at| Some((at, observation(segments, at, table)?))) {
        None if !last_words(text, table).is_empty() => return None,
        None | Some((_, Observation::SentenceEnd)) => String::new(),
        Some((at, _)) => name(&segments[at])?,
    };
    Some(Pair {
        before,
        word: name(last)?,
        count: 1,
    })
}

/// Each word of a phrase as a pair with the one before it.
pub fn pairs_of_phrase(word: TypedWord, table: &CandidateTable) -> Vec<Pair> {
    let neighbours = word.phrase(table).windows(2);
    let pairs = neighbours.map(|words| Pair {
        before: table.get(words[0].id).shown.to_string(),
        word: table.get(words[1].id).shown.to_string(),
        count: 1,
    });
    pairs.collect()
}

/// What the segment at `at` is to the model. Spaces, and most marks inside a sentence, are nothing.
fn observation(segments: &[Segment], at: usize, table: &CandidateTable) -> Option<Observation> {
    match segments[at] {
        Segment::Word(word) if word.known(table).is_some() => Some(Observation::Word(word.group)),
        Segment::Word(word) => match word.phrase(table).last() {
            Some(last) => Some(Observation::Chosen(last.id)),
            None => Some(Observation::Unknown(None)),
        },
        Segment::Digit(_) => Some(Observation::Unknown(None)),
        Segment::Spelled(ref word) => Some(Observation::Unknown(
            table.pairs().followers(&word.own_text()),
        )),
        Segment::Mark(_) | Segment::Symbol(_) => {
            let text = segments[at].mark(table.layout())?;
            let ends_sentence = text.ends_with(|c| table.layout().ends_sentence(c));
            if let Some(Segment::Word(_)) = segments.get(at + 1)
                && let Some(mark) = Scorer::new(table).word_id(text)
            {
                return Some(Observation::MarkBeforeWord {
                    mark,
                    ends_sentence,
                });
            }
            ends_sentence.then_some(Observation::SentenceEnd)
        }
        Segment::Space => None,
    }
}
