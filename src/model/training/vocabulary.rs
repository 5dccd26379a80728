//! The words of a corpus, each spelled as it most often is.

use crate::model::language_model::WordId;
use crate::word_set::WordSet;

#[derive(Debug, Default)]
pub struct Vocabulary {
    /// The words in small letters. A word's id is its number plus 1, since 0 is the sentence boundary.
    words: WordSet,
    /// By word: how often it was written in small letters, if that was proposed at all.
    small_uses: Vec<Option<u32>>,
    /// The other ways that words were written.
    spellings: WordSet,
    /// By spelling.
    counts: Vec<SpellingCount>,
}

#[derive(Debug)]
struct SpellingCount {
    word: u32,
    uses: u32,
}

impl Vocabulary {
    /// Adds `uses` of a way of spelling the word that is `small` in small letters, and gives that word's id.
    pub fn count(&mut self, small: &str, spelling: &str, uses: u32) -> WordId {
        let word = self.words.add(small);
        self.small_uses.resize(self.words.len(), None);
        let total = if spelling == small {
            self.small_uses[word as usize].get_or_insert(0)
        } else {
            let number = self.spellings.add(spelling) as usize;
            if number == self.counts.len() {
                self.counts.push(SpellingCount { word, uses: 0 });
            }
            &mut self.counts[number].uses
        };
        *total = total.saturating_add(uses);
        word + 1
    }

    /// The boundary, and then each word's commonest spelling. Of equals, the last in Unicode's order wins.
    pub fn commonest_spellings(self) -> WordSet {
        let mut by_word: Vec<u32> = (0..self.counts.len() as u32).collect();
        by_word.sort_unstable_by_key(|&number| self.counts[number as usize].word);
        let mut counts = by_word.into_iter().peekable();

        let mut commonest = WordSet::default();
        commonest.add("");
        for (word, uses) in (0..).zip(&self.small_uses) {
            let mut best = (*uses, self.words.get(word));
            while let Some(number) =
                counts.next_if(|&number| self.counts[number as usize].word == word)
            {
                let spelling = self.spellings.get(number);
                // Where another text has kept its capitals, the spelling is a word of its own.
                if self.words.find(spelling).is_none() {
                    best = best.max((Some(self.counts[number as usize].uses), spelling));
                }
            }
            commonest.add(best.1);
        }
        commonest
    }
}
