//! Searches for the assignment of letters to keys that makes the fewest first guesses wrong.
//!
//! The search anneals from a fixed number of seeded starts, so its result doesn't depend on the cores.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use fastrand::Rng;
use foldhash::HashSet;
use indexmap::IndexMap;

use super::annealing::{Annealing, Assignment, STEPS};
use super::collisions::{Evaluator, NumberedWords};
use crate::config::{KeypadConfig, Method};
use crate::error::{Error, Result};
use crate::keypad::input::accents::base_letter;
use crate::keypad::input::{Key, Layout};
use crate::keypad::lexicon::Dictionary;

const STARTS: usize = 8;
const LETTER_KEY_LIMIT: usize = 200;

/// What to search for.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Search {
    /// How many letter keys. By default, as many as the config has.
    pub keys: Option<usize>,
    /// Whether the letters must stay in alphabetical order.
    pub alphabetical: bool,
    /// The same seed gives the same layout.
    pub seed: u64,
}

/// The result of a [`Search`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Optimized {
    /// The config, with its letters moved.
    pub config: KeypadConfig,
    /// The share of first guesses that are wrong, by the dictionary's frequencies, on the old layout.
    pub before: f64,
    /// The same on the new one.
    pub after: f64,
}

impl Search {
    /// Runs the search by your own means, such as on one thread or in a pool. The result is the same.
    ///
    /// `for_each` is given a count and a task. It must run the task once for each number below the count, in
    /// any order and on any threads. `progress` is told the share that is done, from those threads.
    ///
    /// ```no_run
    /// use textmill::{Config, Search};
    ///
    /// let phone = Config::load("phone")?;
    /// let found = Search::default().run_with(phone.keypad()?, |_| {}, |count, task| (0..count).for_each(task))?;
    /// # Ok::<(), textmill::Error>(())
    /// ```
    pub fn run_with(
        &self,
        config: &KeypadConfig,
        progress: impl Fn(f64) + Sync,
        for_each: impl FnOnce(usize, &(dyn Fn(usize) + Sync)),
    ) -> Result<Optimized> {
        if config.method != Method::Predictive {
            let message = "only a predictive keypad can be optimised";
            return Err(Error::config(message).at_key(&[&"method"]));
        }
        let dictionary = Dictionary::new(config)?;
        let (alphabet, old) = movable_letters(dictionary.layout());
        let old_keys = old.iter().collect::<HashSet<_>>().len();
        let keys = self.keys.unwrap_or(old_keys);
        let most = alphabet.len().min(LETTER_KEY_LIMIT);
        if !(2..=most).contains(&keys) {
            let message = format!("the number of letter keys must be from 2 to {most}, not {keys}");
            return Err(Error::config(message));
        }
        let words = NumberedWords::new(&dictionary, &alphabet);
        if words.is_empty() {
            let message = "the dictionary has no words to search with";
            return Err(Error::config(message).at_key(&[&"dictionary"]));
        }

        let annealing = Annealing {
            words: &words,
            letters: alphabet.len(),
            keys,
            is_alphabetical: self.alphabetical,
        };
        let mut found = self.anneal(&annealing, progress, for_each)?;
        let old_one_qualifies = keys == old_keys && (!self.alphabetical || old.is_sorted());
        if old_one_qualifies {
            found.push(old.clone());
        }

        // The final figures weigh all the words.
        let mut evaluator = Evaluator::new(&words, usize::MAX);
        let before = evaluator.wrong(&old, f64::MAX);
        let evaluated = found
            .into_iter()
            .map(|assignment| (evaluator.wrong(&assignment, f64::MAX), assignment));
        let (after, best) = evaluated
            .min_by(|(a, _), (b, _)| a.total_cmp(b))
            .unwrap_or_default();
        let config = rewrite(config, dictionary.layout(), &alphabet, &best);
        Ok(Optimized {
            config,
            before,
            after,
        })
    }

    /// The best assignment from each start.
    fn anneal(
        &self,
        annealing: &Annealing,
        progress: impl Fn(f64) + Sync,
        for_each: impl FnOnce(usize, &(dyn Fn(usize) + Sync)),
    ) -> Result<Vec<Assignment>> {
        let steps_done = AtomicUsize::new(0);
        let report = |steps| {
            let done = steps_done.fetch_add(steps, Ordering::Relaxed) + steps;
            progress(done as f64 / (STARTS * STEPS) as f64);
        };
        let first_seed = self.seed.wrapping_mul(STARTS as u64);
        let results: [OnceLock<Assignment>; STARTS] = Default::default();
        for_each(STARTS, &|start| {
            let rng = Rng::with_seed(first_seed.wrapping_add(start as u64));
            results[start].get_or_init(|| annealing.run(rng, report));
        });
        let found: Option<Vec<_>> = results.into_iter().map(OnceLock::into_inner).collect();
        found.ok_or_else(|| Error::config("the search's task was not run for every number"))
    }
}

/// The letters that can move, in alphabetical order, and the keys that they are on.
fn movable_letters(layout: &Layout) -> (Vec<char>, Assignment) {
    let mut letters: IndexMap<char, u8> = IndexMap::new();
    for (key, number) in letter_keys(layout).zip(0..) {
        for c in key.letters.chars().filter(|c| !c.is_numeric()) {
            letters.insert(layout.cases().lower(c), number);
        }
    }
    // A config that is in order for the most part knows its alphabet better than code points do.
    let order = |&c: &char| (base_letter(c), c);
    let neighbours = letters.keys().zip(letters.keys().skip(1));
    let descents = neighbours.filter(|(a, b)| order(a) > order(b)).count();
    if descents * 8 > letters.len() {
        letters.sort_by(|a, _, b, _| order(a).cmp(&order(b)));
    }
    letters.into_iter().unzip()
}

fn letter_keys(layout: &Layout) -> impl Iterator<Item = &Key> {
    layout.keys().iter().filter(|key| key.marks.is_empty())
}

/// The names of the layout's letter keys, and then names that it doesn't use.
fn key_names(layout: &Layout) -> impl Iterator<Item = String> {
    let is_free = |&name: &char| !layout.is_a_key(name);
    let possible = ('1'..='9').chain('a'..='z').chain('A'..='Z').chain('À'..);
    let old = letter_keys(layout).map(|key| key.name);
    old.chain(possible.filter(is_free)).map(String::from)
}

/// The config with its letters moved. Digits stay on their keys.
fn rewrite(
    config: &KeypadConfig,
    layout: &Layout,
    alphabet: &[char],
    assignment: &[u8],
) -> KeypadConfig {
    let mut groups: IndexMap<u8, String> = IndexMap::new();
    for (&key, &letter) in assignment.iter().zip(alphabet) {
        groups.entry(key).or_default().push(letter);
    }
    let last = groups.len() - 1;
    for (index, key) in letter_keys(layout).enumerate() {
        let digits = key.letters.chars().filter(|c| c.is_numeric());
        groups[index.min(last)].extend(digits);
    }

    let mut keys = IndexMap::new();
    // The letters of punctuation keys don't move.
    for key in layout.keys() {
        if !key.marks.is_empty() && !key.letters.is_empty() {
            keys.insert(key.name.to_string(), key.letters.clone());
        }
    }
    keys.extend(key_names(layout).zip(groups.into_values()));
    KeypadConfig {
        keys,
        ..config.clone()
    }
}
