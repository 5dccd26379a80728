//! Finds whole words by their keys.
//!
//! A word is stored under a hash of its keys, with no copy of them, so building costs one store a word and a
//! look-up checks the few words that it finds. The hash leaves out every key that carries an optional letter,
//! so all the ways of typing a word find its one entry.

use fastrand::Rng;

use crate::keypad::input::{KeyId, Layout};

/// A word's number and, in the bits that it leaves free, some of its hash. Those let a look-up pass over other
/// keys' words without fetching their text, which in a large list is a cache miss each.
type Link = u32;

/// What follows the last word of a bucket.
const END: Link = Link::MAX;
/// The code of a key that the hash leaves out.
const LEFT_OUT: u32 = 0;

#[derive(Debug)]
pub struct KeyIndex {
    /// The first word of each bucket.
    heads: Vec<Link>,
    /// The word after each word, in its bucket.
    next: Vec<Link>,
    /// The bits of a link that hold the number. No number fills them all, so no link is `END`.
    number_mask: u32,
    /// A random number for each key.
    codes: Vec<u32>,
    untypable: Vec<usize>,
}

impl KeyIndex {
    /// Indexes the words numbered from 0 to `count` by their `typed` forms.
    pub fn new<'a>(layout: &Layout, count: usize, typed: impl Fn(usize) -> &'a str) -> Self {
        let mut index = Self {
            heads: vec![END; count.next_power_of_two()],
            next: vec![END; count],
            number_mask: ((count + 1).next_power_of_two() - 1) as u32,
            codes: key_codes(layout),
            untypable: Vec::new(),
        };
        let byte_codes = std::array::from_fn(|byte| match layout.ascii_key(byte as u8) {
            Some(key) => index.codes[usize::from(key)],
            None => LEFT_OUT,
        });
        // Backwards, so that a bucket lists its words in their order.
        for number in (0..count).rev() {
            let word = typed(number);
            if let Some(hash) = hash_of_plain_word(word, &byte_codes) {
                index.insert(hash, number);
            } else if let Some(keys) = layout.required_keys(word) {
                index.insert(index.hash(&keys), number);
            } else {
                index.untypable.push(number);
            }
        }
        index.untypable.reverse();
        index
    }

    /// The numbers of the words that no keys type, in order.
    pub fn untypable(&self) -> &[usize] {
        &self.untypable
    }

    /// Visits the numbers of the words that `keys` may type. The caller must check each.
    #[inline]
    pub fn find(&self, keys: &[KeyId], mut visit: impl FnMut(usize)) {
        let hash = self.hash(keys);
        let mut link = self.heads[self.bucket(hash)];
        while link != END {
            let number = (link & self.number_mask) as usize;
            if link == self.link(hash, number) {
                visit(number);
            }
            link = self.next[number];
        }
    }

    #[inline]
    fn insert(&mut self, hash: u32, number: usize) {
        let bucket = self.bucket(hash);
        self.next[number] = self.heads[bucket];
        self.heads[bucket] = self.link(hash, number);
    }

    #[inline]
    fn hash(&self, keys: &[KeyId]) -> u32 {
        let codes = keys.iter().map(|&key| self.codes[usize::from(key)]);
        spread(codes.filter(|&code| code != LEFT_OUT).fold(0, mix))
    }

    fn bucket(&self, hash: u32) -> usize {
        hash as usize & (self.heads.len() - 1)
    }

    fn link(&self, hash: u32, number: usize) -> Link {
        (hash & !self.number_mask) | number as u32
    }
}

fn key_codes(layout: &Layout) -> Vec<u32> {
    let mut rng = Rng::with_seed(0);
    let mut codes = vec![LEFT_OUT; layout.keys().len()];
    for (code, key) in codes.iter_mut().zip(0..) {
        if !layout.key(key).has_optional_letter {
            *code = rng.u32(1..);
        }
    }
    codes
}

/// The hash of a word in ASCII whose every letter is on a key that counts.
#[inline]
fn hash_of_plain_word(word: &str, byte_codes: &[u32; 256]) -> Option<u32> {
    let mut hash = 0;
    for byte in word.bytes() {
        let code = byte_codes[usize::from(byte)];
        if code == LEFT_OUT {
            return None;
        }
        hash = mix(hash, code);
    }
    Some(spread(hash))
}

#[inline]
fn mix(hash: u64, code: u32) -> u64 {
    hash.rotate_left(7) ^ u64::from(code)
}

#[inline]
fn spread(mixed: u64) -> u32 {
    let product = (mixed ^ mixed >> 32).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    (product >> 32) as u32
}
