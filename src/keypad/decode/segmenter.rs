//! Where words start and end among some keys, when a punctuation key may be a letter or a mark.

use super::scorer::{Scorer, WordContext};
use crate::config::Ranking;
use crate::keypad::input::{Extent, KeyId, Layout};
use crate::keypad::lexicon::{CandidateTable, GroupId};

/// The most parts, between punctuation keys, that one word may have: `mother-in-law` has three.
pub const PART_LIMIT: usize = 6;

/// Finding the context takes time, and it is seldom needed.
pub type ContextSource<'a> = &'a dyn Fn(&CandidateTable) -> Option<WordContext>;

/// The group of the longest word that `keys` start with, or `None` if they start with a mark.
///
/// Letter keys that type no word are an unknown word. `context` gives what the earlier words say, if that is known.
#[inline]
pub fn first_word(
    keys: &[KeyId],
    table: &mut CandidateTable,
    ranking: Ranking,
    context: ContextSource,
) -> Option<GroupId> {
    let layout = table.layout();
    let letters = keys.iter().take_while(|&&key| !layout.is_mark(key)).count();
    if has_letters(layout, keys.get(letters)) {
        return longest_word(keys, table, ranking, context);
    }
    // The usual cases: letters alone, and letters before a key that has only marks.
    if letters == 0 {
        return None;
    }
    Some(table.group(&keys[..letters]))
}

fn longest_word(
    keys: &[KeyId],
    table: &mut CandidateTable,
    ranking: Ranking,
    context: ContextSource,
) -> Option<GroupId> {
    let layout = table.layout();
    let is_letter_key = |at: usize| keys.get(at).is_some_and(|&key| !layout.is_mark(key));
    let starts_with_letter = is_letter_key(0);
    if !starts_with_letter && !is_letter_key(1) {
        return None;
    }
    let ends_a_part = |&end: &usize| is_letter_key(end - 1) && !is_letter_key(end);
    let mut longest = None;
    for end in (1..=keys.len()).filter(ends_a_part).take(PART_LIMIT) {
        let group = table.group(&keys[..end]);
        let may_be_unknown = starts_with_letter && longest.is_none();
        if may_be_unknown || !table.ranked(group).is_empty() {
            longest = Some(group);
        }
        // The punctuation key after this part may be the word's last letter.
        if !has_letters(layout, keys.get(end)) {
            continue;
        }
        let longer = table.group(&keys[..=end]);
        if table.ranked(longer).is_empty() {
            continue;
        }
        // A mark seldom stands between two words with no space.
        if is_letter_key(end + 1) || beats_word_and_mark(longer, group, table, ranking, context) {
            longest = Some(longer);
        }
    }
    longest
}

fn has_letters(layout: &Layout, key: Option<&KeyId>) -> bool {
    key.is_some_and(|&key| !layout.key(key).letters.is_empty())
}

/// Whether a word of `longer` is a better reading than one of `shorter` with a mark after it.
fn beats_word_and_mark(
    longer: GroupId,
    shorter: GroupId,
    table: &CandidateTable,
    ranking: Ranking,
    context: ContextSource,
) -> bool {
    let best = table.get(table.ranked(longer)[0]);
    let longer_keys = table.keys(longer);
    // Where the last letter is optional, the shorter keys type the same words too.
    let words = table.ranked(shorter).iter().map(|&id| table.get(id));
    let mut rivals = words
        .filter(|word| {
            !table
                .layout()
                .types(word.typed(), longer_keys, Extent::Whole)
        })
        .peekable();
    let Some(first_rival) = rivals.peek() else {
        return true;
    };
    if ranking == Ranking::Frequency {
        return best.weight() > first_rival.weight();
    }
    // A word whose last letter is optional has the shorter keys too, so it can leave these to the rival.
    let is_optional = table
        .layout()
        .key(longer_keys[longer_keys.len() - 1])
        .has_optional_letter;
    let Some(context) = context(table).filter(|_| !is_optional) else {
        return false;
    };
    let scorer = Scorer::new(table);
    let score = scorer.predict(context, best).score;
    rivals.all(|rival| {
        let step = scorer.advance(context, rival);
        score > step.score + scorer.sentence_end(step.context)
    })
}
