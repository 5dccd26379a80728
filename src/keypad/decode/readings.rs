//! Reads a run of keys as several words, on a keypad that puts no space between them.
//!
//! It is a beam search over where each word ends, and which of its candidates it is.

use super::scorer::{Scorer, WordContext};
use crate::keypad::input::KeyId;
use crate::keypad::lexicon::{CandidateId, CandidateTable, GroupId, PhraseWord};

/// The most keys of a run that is split, and of one of its words.
const LONGEST_RUN: usize = 128;
const LONGEST_WORD: usize = 24;
/// How many of the most frequent candidates of some keys are tried.
const CANDIDATES: usize = 12;
/// How many paths go on from each key, at least.
const BEAM: usize = 4;
/// A last word that is only begun is this many powers of ten less likely.
const UNFINISHED_PENALTY: f32 = 3.0;
/// With no model, counts are no probabilities. This penalty for each word then makes the fewest words win.
const UNMODELLED_PENALTY: f32 = 20.0;

#[derive(Clone, Copy)]
struct Path {
    score: f32,
    context: WordContext,
    last: Option<Link>,
}

/// A path's last word, and the path before it.
#[derive(Clone, Copy)]
struct Link {
    word: PhraseWord,
    /// How many keys come before the word.
    start: usize,
    /// The place of the earlier path among those that end there.
    place: usize,
}

/// The `most` likeliest readings of a group's keys: words of the group, and phrases. With `guesses`, the keys may
/// end inside the last word.
pub fn readings(
    group: GroupId,
    context: WordContext,
    most: usize,
    guesses: bool,
    table: &mut CandidateTable,
) -> Vec<CandidateId> {
    let keys = table.keys(group).to_vec();
    if keys.len() > LONGEST_RUN {
        return Vec::new();
    }
    // For each number of keys, the paths that take so many.
    let mut paths = vec![Vec::new(); keys.len() + 1];
    paths[0].push(Path {
        score: 0.0,
        context,
        last: None,
    });
    for start in 0..keys.len() {
        keep_best(&mut paths[start], BEAM.max(most));
        if paths[start].is_empty() {
            continue;
        }
        for end in start + 1..=keys.len().min(start + LONGEST_WORD) {
            let group = table.group(&keys[start..end]);
            for &id in table.ranked(group).iter().take(CANDIDATES) {
                extend(&mut paths, start..end, PhraseWord { group, id }, 0.0, table);
            }
        }
        if guesses && keys.len() - start < LONGEST_WORD {
            for word in begun_words(&keys[start..], table) {
                extend(
                    &mut paths,
                    start..keys.len(),
                    word,
                    UNFINISHED_PENALTY,
                    table,
                );
            }
        }
    }
    keep_best(&mut paths[keys.len()], most);
    let ends = paths[keys.len()].iter();
    ends.map(|end| match &words_of(end, &paths)[..] {
        [word] if word.group == group => word.id,
        words => table.phrase_of(words.to_vec()),
    })
    .collect()
}

/// The most frequent words that `keys` start but don't finish.
fn begun_words(keys: &[KeyId], table: &mut CandidateTable) -> Vec<PhraseWord> {
    let longer = table.completions(keys, BEAM);
    let found = longer.iter().filter_map(|word| table.find(word));
    found.map(|(group, id)| PhraseWord { group, id }).collect()
}

fn keep_best(paths: &mut Vec<Path>, most: usize) {
    paths.sort_by(|a, b| b.score.total_cmp(&a.score));
    paths.truncate(most);
}

/// Adds a word that takes these `keys` to each path that ends before them.
fn extend(
    paths: &mut [Vec<Path>],
    keys: std::ops::Range<usize>,
    word: PhraseWord,
    mut penalty: f32,
    table: &CandidateTable,
) {
    let scorer = Scorer::new(table);
    if table.dictionary().model().is_none() {
        penalty += UNMODELLED_PENALTY;
    }
    let start = keys.start;
    for place in 0..paths[start].len() {
        let before = paths[start][place];
        let step = scorer.advance(before.context, table.get(word.id));
        paths[keys.end].push(Path {
            score: before.score + step.score - penalty,
            context: step.context,
            last: Some(Link { word, start, place }),
        });
    }
}

fn words_of(end: &Path, paths: &[Vec<Path>]) -> Vec<PhraseWord> {
    let links = std::iter::successors(end.last, |link| paths[link.start][link.place].last);
    let mut words: Vec<PhraseWord> = links.map(|link| link.word).collect();
    words.reverse();
    words
}
