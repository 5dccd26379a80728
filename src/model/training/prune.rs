//! Cuts a model down to a size, by dropping first the n-grams that backing off predicts best.

use super::grams::{Grams, Weights};
use crate::model::format::{BOUNDARY, HEADER, WORD_RECORD};
use crate::model::language_model::WordId;
use crate::model::table::{BigramTable, TrigramTable};

/// The header, and the first two bucket ends of each table.
const OVERHEAD: usize = HEADER + 16;

/// The gain of an n-gram that has lost a word, which is below that of any other.
const NO_GAIN: f64 = -1.0;

/// The indices of a trigram's two bigrams.
struct Link {
    head: u32,
    tail: u32,
}

/// What losing an n-gram costs for each byte saved, and those bytes.
#[derive(Clone, Copy)]
struct Gain {
    per_byte: f64,
    bytes: f64,
}

/// Drops n-grams until the model fits in `size` bytes, and gives the words that stay.
pub fn prune(grams: &mut Grams, size: usize) -> Vec<WordId> {
    let links = link(grams);
    let room = size.saturating_sub(OVERHEAD);
    let words = choose_words(grams, room);
    let used: usize = words.iter().map(|&id| word_cost(grams, id)).sum();
    let is_kept = choose_grams(&gains(grams, &links, &words), (room - used) as f64);
    drop_grams(grams, &links, &is_kept);
    words
}

/// Links each trigram to its bigrams. One that the model lacks is added as back-off gives it.
fn link(grams: &mut Grams) -> Vec<Link> {
    let mut links = Vec::with_capacity(grams.trigrams.len());
    for index in 0..grams.trigrams.len() {
        let [first, second, third] = grams.trigrams[index].words;
        let head = bigram_index(grams, [first, second]);
        let tail = bigram_index(grams, [second, third]);
        links.push(Link { head, tail });
    }
    links
}

fn bigram_index(grams: &mut Grams, ids: [WordId; 2]) -> u32 {
    let backed_off = Weights::new(grams.backed_off(ids));
    let entry = grams.bigrams.entry(ids);
    let index = entry.index();
    entry.or_insert(backed_off);
    index as u32
}

fn word_cost(grams: &Grams, id: WordId) -> usize {
    WORD_RECORD + grams.word(id).len()
}

/// The likeliest words that fit in half the room, or in what the n-grams don't need.
fn choose_words(grams: &Grams, room: usize) -> Vec<WordId> {
    let bigram_bytes = grams.bigrams.len() as f64 * BigramTable::COST;
    let trigram_bytes = grams.trigrams.len() as f64 * TrigramTable::COST;
    let needed = (bigram_bytes + trigram_bytes).ceil() as usize;
    let allowance = (room / 2).max(room.saturating_sub(needed));

    let mut words: Vec<WordId> = (BOUNDARY..grams.words.len() as WordId).collect();
    let probability = |&id: &WordId| grams.unigram(id).probability;
    words[1..].sort_by(|a, b| probability(b).total_cmp(&probability(a)));
    let mut used = 0;
    words.retain(|&id| {
        used += word_cost(grams, id);
        used <= allowance
    });
    words
}

/// The gain of each bigram, and then of each trigram.
fn gains(grams: &Grams, links: &[Link], words: &[WordId]) -> Vec<Gain> {
    let mut is_kept = vec![false; grams.words.len()];
    for &id in words {
        is_kept[id as usize] = true;
    }
    let gain_of = |ids: &[WordId], loss: f64, bytes: f64| {
        let has_its_words = ids.iter().all(|&id| is_kept[id as usize]);
        let per_byte = if has_its_words { loss / bytes } else { NO_GAIN };
        Gain { per_byte, bytes }
    };

    let mut gains = Vec::with_capacity(grams.bigrams.len() + links.len());
    for (&ids, own) in &grams.bigrams {
        let history = grams.unigram(ids[0]).probability;
        let loss = history * divergence(own.probability, grams.backed_off(ids));
        gains.push(gain_of(&ids, loss, BigramTable::COST));
    }
    for (trigram, link) in grams.trigrams.iter().zip(links) {
        let head = grams.bigrams[link.head as usize];
        let tail = grams.bigrams[link.tail as usize];
        let history = grams.unigram(trigram.words[0]).probability * head.probability;
        let loss = history * divergence(trigram.probability, head.backoff * tail.probability);
        let gain = gain_of(&trigram.words, loss, TrigramTable::COST);
        // A trigram is found only through both of its bigrams.
        for index in [link.head as usize, link.tail as usize] {
            gains[index].per_byte = gains[index].per_byte.max(gain.per_byte);
        }
        gains.push(gain);
    }
    gains
}

/// How far an n-gram's own probability is from the one that backing off gives it.
fn divergence(own: f64, fallback: f64) -> f64 {
    (own * (own / fallback).ln() - own + fallback).max(0.0)
}

/// Which n-grams stay: those with the highest gain that fit in `room` bytes.
fn choose_grams(gains: &[Gain], room: f64) -> Vec<bool> {
    let threshold = gain_of_first_dropped(gains, room);
    let above = gains.iter().filter(|gain| gain.per_byte > threshold);
    let mut left = room - above.map(|gain| gain.bytes).sum::<f64>();

    // N-grams of equal gain are common, so those at the threshold fill what room is left, bigrams first.
    let stays = |gain: &Gain| {
        if gain.per_byte == threshold && threshold >= 0.0 {
            left -= gain.bytes;
            return left >= 0.0;
        }
        gain.per_byte > threshold
    };
    gains.iter().map(stays).collect()
}

fn gain_of_first_dropped(gains: &[Gain], room: f64) -> f64 {
    let mut all = gains.to_vec();
    all.retain(|gain| gain.per_byte >= 0.0);
    all.sort_unstable_by(|a, b| b.per_byte.total_cmp(&a.per_byte));
    let mut used = 0.0;
    for gain in all {
        used += gain.bytes;
        if used > room {
            return gain.per_byte;
        }
    }
    NO_GAIN
}

/// The probability that a history's dropped n-grams had, which its back-off must now hand out.
#[derive(Clone, Copy, Default)]
struct Freed {
    own: f64,
    /// What the shorter history gives the dropped words, and all the words that had an n-gram.
    fallback: f64,
    all_fallback: f64,
}

impl Freed {
    fn add(&mut self, is_kept: bool, own: f64, fallback: f64) {
        self.all_fallback += fallback;
        if !is_kept {
            self.own += own;
            self.fallback += fallback;
        }
    }

    fn adjust(&self, backoff: &mut f64) {
        let rest = (1.0 - self.all_fallback).max(1e-4);
        *backoff = (*backoff * rest + self.own) / (rest + self.fallback);
    }
}

fn drop_grams(grams: &mut Grams, links: &[Link], is_kept: &[bool]) {
    let (keeps_bigram, keeps_trigram) = is_kept.split_at(grams.bigrams.len());
    let mut freed = vec![Freed::default(); grams.bigrams.len()];
    for (index, link) in links.iter().enumerate() {
        let own = grams.trigrams[index].probability;
        let fallback = grams.bigrams[link.tail as usize].probability;
        freed[link.head as usize].add(keeps_trigram[index], own, fallback);
    }
    for (freed, head) in freed.iter().zip(grams.bigrams.values_mut()) {
        freed.adjust(&mut head.backoff);
    }

    let mut freed = vec![Freed::default(); grams.unigrams.len()];
    for (index, (&[first, second], own)) in grams.bigrams.iter().enumerate() {
        let fallback = grams.unigram(second).probability;
        freed[first as usize].add(keeps_bigram[index], own.probability, fallback);
    }
    for (freed, first) in freed.iter().zip(&mut grams.unigrams) {
        freed.adjust(&mut first.backoff);
    }

    let mut verdicts = keeps_bigram.iter();
    grams.bigrams.retain(|_, _| verdicts.next() == Some(&true));
    let mut verdicts = keeps_trigram.iter();
    grams.trigrams.retain(|_| verdicts.next() == Some(&true));
}
