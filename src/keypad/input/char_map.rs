//! A map from characters that is an array for ASCII.

use foldhash::HashMap;

#[derive(Clone, Debug)]
pub struct CharMap<T> {
    ascii: [Option<T>; 128],
    other: HashMap<char, T>,
}

impl<T: Copy> CharMap<T> {
    pub fn new() -> Self {
        Self {
            ascii: [None; 128],
            other: HashMap::default(),
        }
    }

    #[inline]
    pub fn get(&self, c: char) -> Option<T> {
        match self.ascii.get(c as usize) {
            Some(&value) => value,
            None => self.other.get(&c).copied(),
        }
    }

    /// The value of a byte that is a whole character.
    #[inline]
    pub fn get_ascii(&self, byte: u8) -> Option<T> {
        *self.ascii.get(usize::from(byte))?
    }

    pub fn set_ascii(&mut self, byte: u8, value: Option<T>) {
        self.ascii[usize::from(byte)] = value;
    }

    pub fn insert(&mut self, c: char, value: T) -> Option<T> {
        match self.ascii.get_mut(c as usize) {
            Some(slot) => slot.replace(value),
            None => self.other.insert(c, value),
        }
    }
}
