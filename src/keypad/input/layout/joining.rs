//! Joins parts that were spelled one by one into the letters that they type.

use std::borrow::Cow;

use unicode_normalization::char::compose;

use super::Layout;

/// The best way to read some parts from one of them on.
#[derive(Clone, Copy, Default)]
struct Reading {
    first: char,
    /// How many parts the first letter takes.
    length: usize,
    /// How many parts stay unjoined.
    left_over: usize,
}

impl Layout {
    /// Joins the parts of the letters that Unicode composes, such as syllables.
    ///
    /// As few parts as possible stay unjoined. A part that could go with either of two letters goes with the first.
    pub(crate) fn joined<'t>(&self, text: &'t str) -> Cow<'t, str> {
        if self.known_parts.is_empty() {
            return text.into();
        }
        let parts: Vec<char> = text.chars().collect();
        let mut readings = vec![Reading::default(); parts.len() + 1];
        for at in (0..parts.len()).rev() {
            let mut best = Reading {
                first: parts[at],
                length: 1,
                left_over: readings[at + 1].left_over + 1,
            };
            self.each_composed(&parts[at..], None, 0, &mut |first, length| {
                let left_over = readings[at + length].left_over;
                if left_over < best.left_over
                    || (left_over == best.left_over && length > best.length)
                {
                    best = Reading {
                        first,
                        length,
                        left_over,
                    };
                }
            });
            readings[at] = best;
        }
        let mut joined = String::new();
        let mut at = 0;
        while at < parts.len() {
            joined.push(readings[at].first);
            at += readings[at].length;
        }
        joined.into()
    }

    /// Visits each composed letter that `parts` start with, and how many it takes. The first `taken` made `so_far`.
    fn each_composed(
        &self,
        parts: &[char],
        so_far: Option<char>,
        taken: usize,
        visit: &mut dyn FnMut(char, usize),
    ) {
        for (&component, own_parts) in &self.known_parts {
            let end = taken + own_parts.len();
            let own_parts = own_parts.iter().map(|(part, _)| part);
            if !parts.get(taken..end).is_some_and(|next| own_parts.eq(next)) {
                continue;
            }
            let Some(so_far) = so_far else {
                self.each_composed(parts, Some(component), end, visit);
                continue;
            };
            if let Some(letter) = compose(so_far, component) {
                visit(letter, end);
                self.each_composed(parts, Some(letter), end, visit);
            }
        }
    }

    /// The config's letters that have no key, each with its parts.
    pub(crate) fn letters_with_parts(&self) -> impl Iterator<Item = (char, &str)> {
        let entries = self
            .parts
            .iter()
            .map(|(&letter, parts)| (letter, parts.as_str()));
        entries.filter(|&(letter, _)| self.letters.get(letter).is_none())
    }
}
