//! A model's file in about a third of the bytes, which is unpacked when it is loaded.
//!
//! After the name and the version come [`Columns`] of numbers, since like numbers compress best together. Each column
//! is its length as a `u32`, and then a zlib stream of LEB128 numbers. An n-gram names its last word by that word's
//! rank, the likeliest first, as the step from the n-gram before it with the same history.

use std::cmp::Reverse;

use foldhash::HashMap;
use miniz_oxide::deflate::compress_to_vec_zlib;
use miniz_oxide::inflate::decompress_to_vec_zlib_with_limit;

use super::contents::Contents;
use super::format::{MAGIC, PACKED_VERSION, u32_at};
use super::language_model::WordId;
use crate::text::INPUT_LIMIT;

/// Stored values are rounded to a multiple of this, which is an eighth of a power of ten.
const COARSENESS: u8 = 3;
const BEST_COMPRESSION: u8 = 10;
/// The most bytes of one column, which has about one for each word or n-gram.
const COLUMN_LIMIT: usize = 32 << 20;
/// The most letters that a word takes from the one before it.
const SHARED_LIMIT: usize = 64;

#[derive(Default)]
struct Columns {
    /// The words' characters, the commonest first.
    alphabet: Column,
    /// For each word, how many letters it shares with the one before.
    shared: Column,
    /// For each word, one more than each other letter's place in the alphabet, and then 0.
    letters: Column,
    word_probabilities: Column,
    word_backoffs: Column,
    /// For each word, how many bigrams start with it.
    bigram_counts: Column,
    bigram_steps: Column,
    bigram_probabilities: Column,
    bigram_backoffs: Column,
    /// For each bigram, how many trigrams start with it.
    trigram_counts: Column,
    trigram_steps: Column,
    trigram_probabilities: Column,
}

impl Columns {
    fn in_order(&mut self) -> [&mut Column; 12] {
        [
            &mut self.alphabet,
            &mut self.shared,
            &mut self.letters,
            &mut self.word_probabilities,
            &mut self.word_backoffs,
            &mut self.bigram_counts,
            &mut self.bigram_steps,
            &mut self.bigram_probabilities,
            &mut self.bigram_backoffs,
            &mut self.trigram_counts,
            &mut self.trigram_steps,
            &mut self.trigram_probabilities,
        ]
    }
}

#[derive(Default)]
struct Column {
    bytes: Vec<u8>,
    /// How many of them have been read.
    read: usize,
}

impl Column {
    fn push(&mut self, mut number: usize) {
        while number >= 0x80 {
            self.bytes.push(number as u8 | 0x80);
            number >>= 7;
        }
        self.bytes.push(number as u8);
    }

    fn push_value(&mut self, value: u8) {
        self.push((value.saturating_add(COARSENESS / 2) / COARSENESS).into());
    }

    #[inline]
    fn take(&mut self) -> Option<usize> {
        let mut number = 0;
        for shift in [0, 7, 14, 21] {
            let byte = *self.bytes.get(self.read)?;
            self.read += 1;
            number |= usize::from(byte & 0x7F) << shift;
            if byte < 0x80 {
                return Some(number);
            }
        }
        None
    }

    #[inline]
    fn take_value(&mut self) -> Option<u8> {
        u8::try_from(self.take()?).ok()?.checked_mul(COARSENESS)
    }
}

/// The words' ids, the likeliest first.
fn by_rank(unigrams: &[[u8; 2]]) -> Vec<WordId> {
    let mut ids: Vec<WordId> = (0..unigrams.len() as WordId).collect();
    ids.sort_by_key(|&id| unigrams[id as usize][0]);
    ids
}

pub fn pack(contents: &Contents) -> Vec<u8> {
    let mut columns = Columns::default();
    pack_words(contents, &mut columns);
    pack_grams(contents, &mut columns);
    let mut out = MAGIC.to_vec();
    out.extend(PACKED_VERSION.to_le_bytes());
    for column in columns.in_order() {
        let compressed = compress_to_vec_zlib(&column.bytes, BEST_COMPRESSION);
        out.extend((compressed.len() as u32).to_le_bytes());
        out.extend(compressed);
    }
    out
}

fn pack_words(contents: &Contents, columns: &mut Columns) {
    let mut counts: HashMap<char, usize> = HashMap::default();
    for letter in contents.words().flat_map(str::chars) {
        *counts.entry(letter).or_default() += 1;
    }
    let mut alphabet: Vec<char> = counts.keys().copied().collect();
    alphabet.sort_by_key(|&letter| (Reverse(counts[&letter]), letter));
    for &letter in &alphabet {
        columns.alphabet.push(letter as usize);
    }
    let codes: HashMap<char, usize> = alphabet.into_iter().zip(1..).collect();

    let mut previous = "";
    for (word, &[probability, backoff]) in contents.words().zip(&contents.unigrams) {
        let pairs = previous.chars().zip(word.chars()).take(SHARED_LIMIT);
        let shared = pairs.take_while(|(old, new)| old == new).count();
        columns.shared.push(shared);
        for letter in word.chars().skip(shared) {
            columns.letters.push(codes[&letter]);
        }
        columns.letters.push(0);
        columns.word_probabilities.push_value(probability);
        columns.word_backoffs.push_value(backoff);
        previous = word;
    }
}

fn pack_grams(contents: &Contents, columns: &mut Columns) {
    // The ranks must be those that the rounded probabilities give.
    let rounded = columns.word_probabilities.bytes.iter();
    let rounded: Vec<[u8; 2]> = rounded.map(|&probability| [probability, 0]).collect();
    let mut ranks = vec![0; rounded.len()];
    for (rank, id) in by_rank(&rounded).into_iter().enumerate() {
        ranks[id as usize] = rank;
    }
    let rank = |id: WordId| ranks[id as usize];
    let mut bigrams = contents.bigrams.clone();
    bigrams.sort_by_key(|&([first, second], _)| (first, rank(second)));
    let mut trigrams = contents.trigrams.clone();
    trigrams.sort_by_key(|&([first, second, third], _)| (first, rank(second), rank(third)));

    let mut bigrams = &bigrams[..];
    let mut trigrams = &trigrams[..];
    for first in 0..rounded.len() as WordId {
        let own_bigrams = take_run(&mut bigrams, |(words, _)| words[0] == first);
        columns.bigram_counts.push(own_bigrams.len());
        let mut last_second = 0;
        for &([_, second], [probability, backoff]) in own_bigrams {
            columns.bigram_steps.push(rank(second) - last_second);
            last_second = rank(second);
            columns.bigram_probabilities.push_value(probability);
            columns.bigram_backoffs.push_value(backoff);

            let own_trigrams = take_run(&mut trigrams, |(words, _)| words[..2] == [first, second]);
            columns.trigram_counts.push(own_trigrams.len());
            let mut last_third = 0;
            for &([_, _, third], [probability]) in own_trigrams {
                columns.trigram_steps.push(rank(third) - last_third);
                last_third = rank(third);
                columns.trigram_probabilities.push_value(probability);
            }
        }
    }
}

/// Takes the items that pass `test` off the start of `items`.
fn take_run<'a, T>(items: &mut &'a [T], test: impl Fn(&T) -> bool) -> &'a [T] {
    let length = items.iter().take_while(|item| test(item)).count();
    let (run, rest) = items.split_at(length);
    *items = rest;
    run
}

/// Gives `None` for a damaged file.
pub fn unpack(bytes: &[u8]) -> Option<Contents> {
    let mut columns = Columns::default();
    let mut rest = bytes.get(MAGIC.len() + 4..)?;
    for column in columns.in_order() {
        let (compressed, later) = rest.get(4..)?.split_at_checked(u32_at(rest, 0))?;
        column.bytes = decompress_to_vec_zlib_with_limit(compressed, COLUMN_LIMIT).ok()?;
        rest = later;
    }
    let mut contents = Contents::default();
    unpack_words(&mut columns, &mut contents)?;
    unpack_grams(&mut columns, &mut contents)?;
    rest.is_empty().then_some(contents)
}

fn unpack_words(columns: &mut Columns, contents: &mut Contents) -> Option<()> {
    let mut alphabet = Vec::new();
    while let Some(code) = columns.alphabet.take() {
        alphabet.push(char::from_u32(code as u32)?);
    }
    let mut word = String::new();
    let mut room = INPUT_LIMIT;
    while let Some(shared) = columns.shared.take() {
        if let Some((end, _)) = word.char_indices().nth(shared.min(SHARED_LIMIT)) {
            word.truncate(end);
        }
        while let Some(place) = columns.letters.take()?.checked_sub(1) {
            word.push(*alphabet.get(place)?);
        }
        room = room.checked_sub(word.len())?;
        contents.words.push(&word);
        let probability = columns.word_probabilities.take_value()?;
        let backoff = columns.word_backoffs.take_value()?;
        contents.unigrams.push([probability, backoff]);
    }
    Some(())
}

fn unpack_grams(columns: &mut Columns, contents: &mut Contents) -> Option<()> {
    let ids = by_rank(&contents.unigrams);
    for first in 0..ids.len() as WordId {
        let mut second_rank = 0;
        for _ in 0..columns.bigram_counts.take()? {
            second_rank += columns.bigram_steps.take()?;
            let second = *ids.get(second_rank)?;
            let probability = columns.bigram_probabilities.take_value()?;
            let backoff = columns.bigram_backoffs.take_value()?;
            contents
                .bigrams
                .push(([first, second], [probability, backoff]));

            let mut third_rank = 0;
            for _ in 0..columns.trigram_counts.take()? {
                third_rank += columns.trigram_steps.take()?;
                let words = [first, second, *ids.get(third_rank)?];
                let probability = columns.trigram_probabilities.take_value()?;
                contents.trigrams.push((words, [probability]));
            }
        }
    }
    Some(())
}
