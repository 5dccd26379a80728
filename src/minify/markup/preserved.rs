//! A bit set of the parts of a document that are preserved.

use std::ops::{BitOr, BitOrAssign};

use crate::config::Preserved;

/// A set of [`Preserved`] values.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct PreservedSet(u8);

impl PreservedSet {
    pub const NONE: Self = Self(0);
    pub const WHITESPACE: Self = Self(1);
    pub const COMMENTS: Self = Self(1 << 1);
    pub const CODE: Self = Self(1 << 2);
    pub const ATTRIBUTES: Self = Self(1 << 3);
    pub const PRIVATE_DATA: Self = Self(1 << 4);
    pub const END_TAGS: Self = Self(1 << 5);
    pub const SOURCE: Self = Self(u8::MAX);

    pub fn contains(self, other: Self) -> bool {
        self.0 & other.0 == other.0
    }
}

impl BitOr for PreservedSet {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitOrAssign for PreservedSet {
    fn bitor_assign(&mut self, other: Self) {
        self.0 |= other.0;
    }
}

impl From<&[Preserved]> for PreservedSet {
    fn from(parts: &[Preserved]) -> Self {
        let sets = parts.iter().map(|part| match part {
            Preserved::Whitespace => Self::WHITESPACE,
            Preserved::Comments => Self::COMMENTS,
            Preserved::Code => Self::CODE,
            Preserved::Attributes => Self::ATTRIBUTES,
            Preserved::PrivateData => Self::PRIVATE_DATA,
            Preserved::EndTags => Self::END_TAGS,
            Preserved::Source => Self::SOURCE,
        });
        sets.fold(Self::NONE, Self::bitor)
    }
}
