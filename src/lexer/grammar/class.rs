//! Sets of bytes, and sets of characters as seen from their first byte.

use std::ops::{BitAnd, BitOr, Not, RangeInclusive};
use std::sync::{Arc, OnceLock};

/// The bytes that carry on a character which another byte began.
pub const CONTINUATION: RangeInclusive<u8> = 0x80..=0xBF;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct ByteSet([u64; 4]);

impl ByteSet {
    pub const NONE: Self = Self([0; 4]);
    pub const ALL: Self = Self([!0; 4]);

    #[inline]
    pub fn contains(&self, byte: u8) -> bool {
        self.0[usize::from(byte >> 6)] >> (byte & 63) & 1 == 1
    }

    pub fn meets(self, other: Self) -> bool {
        self & other != Self::NONE
    }

    pub fn insert(&mut self, byte: u8) {
        self.0[usize::from(byte >> 6)] |= 1 << (byte & 63);
    }
}

impl FromIterator<u8> for ByteSet {
    fn from_iter<I: IntoIterator<Item = u8>>(bytes: I) -> Self {
        let mut set = Self::NONE;
        bytes.into_iter().for_each(|byte| set.insert(byte));
        set
    }
}

impl BitOr for ByteSet {
    type Output = Self;
    fn bitor(self, other: Self) -> Self {
        Self(std::array::from_fn(|i| self.0[i] | other.0[i]))
    }
}

impl BitAnd for ByteSet {
    type Output = Self;
    fn bitand(self, other: Self) -> Self {
        Self(std::array::from_fn(|i| self.0[i] & other.0[i]))
    }
}

impl Not for ByteSet {
    type Output = Self;
    fn not(self) -> Self {
        Self(self.0.map(Not::not))
    }
}

/// A set of characters. Its first byte nearly always says whether a character is in it.
#[derive(Clone, Debug, Default)]
pub struct Class {
    /// First bytes all of whose characters are in the set.
    pub surely: ByteSet,
    /// First bytes some of whose characters may be.
    pub possibly: ByteSet,
    /// The members beyond ASCII.
    ranges: Vec<RangeInclusive<char>>,
    properties: Vec<Arc<Property>>,
}

impl Class {
    pub fn range(range: RangeInclusive<char>) -> Self {
        let low = u32::from(*range.start());
        let high = u32::from(*range.end());
        let ascii = (low..=high.min(0x7F)).map(|code| code as u8).collect();
        let mut class = Self {
            surely: ascii,
            possibly: ascii,
            ..Self::default()
        };
        if high > 0x7F {
            for lead in 0xC2..=0xF4 {
                let (first, last) = led_by(lead).into_inner();
                if low <= last && first <= high {
                    class.possibly.insert(lead);
                }
                if low <= first && last <= high {
                    class.surely.insert(lead);
                }
            }
            class.ranges.push(range);
        }
        class
    }

    pub fn of(chars: impl IntoIterator<Item = char>) -> Self {
        chars
            .into_iter()
            .fold(Self::default(), |class, c| class.union(&Self::range(c..=c)))
    }

    /// One of pest's Unicode properties.
    pub fn property(name: &str) -> Option<Self> {
        let has = pest::unicode::by_name(name)?;
        let surely: ByteSet = (0..0x80).filter(|&byte| has(byte.into())).collect();
        let property = Property {
            name: name.to_owned(),
            planes: Default::default(),
        };
        let possibly = surely | (0xC2..=0xF4).collect();
        Some(Self {
            surely,
            possibly,
            ranges: Vec::new(),
            properties: vec![Arc::new(property)],
        })
    }

    pub fn union(mut self, other: &Self) -> Self {
        self.surely = self.surely | other.surely;
        self.possibly = self.possibly | other.possibly;
        self.ranges.extend(other.ranges.iter().cloned());
        self.properties.extend(other.properties.iter().cloned());
        self
    }

    /// How many ranges and properties it holds beyond ASCII.
    pub fn size(&self) -> usize {
        self.ranges.len() + self.properties.len()
    }

    #[inline]
    pub fn contains(&self, c: char) -> bool {
        if c.is_ascii() {
            return self.surely.contains(c as u8);
        }
        self.ranges.iter().any(|range| range.contains(&c))
            || self.properties.iter().any(|p| p.contains(c))
    }
}

/// The code points whose UTF-8 starts with `lead`.
fn led_by(lead: u8) -> RangeInclusive<u32> {
    let continuations = lead.leading_ones() - 1;
    let least = [0x80, 0x800, 0x1_0000][continuations as usize - 1];
    let shift = 6 * continuations;
    let first = u32::from(lead & (0x3F >> continuations)) << shift;
    let last = first + (1 << shift) - 1;
    first.max(least)..=last.min(char::MAX.into())
}

/// pest hands out a property as a closure that threads can't share, so it is copied into bit sets,
/// a plane at a time, when a text first needs it.
#[derive(Debug)]
struct Property {
    name: String,
    planes: [OnceLock<Vec<u64>>; 17],
}

impl Property {
    fn contains(&self, c: char) -> bool {
        let plane = c as usize >> 16;
        let index = c as usize & 0xFFFF;
        let bits = self.planes[plane].get_or_init(|| {
            let has = pest::unicode::by_name(&self.name).expect("it was found at load");
            let bit = |index: usize| char::from_u32((plane << 16 | index) as u32).is_some_and(&has);
            (0..1024)
                .map(|word| (0..64).map(|i| u64::from(bit(word * 64 + i)) << i).sum())
                .collect()
        });
        bits[index / 64] >> (index % 64) & 1 == 1
    }
}
