//! The `to` of a rewrite.

use regex::{Captures, Replacer};

/// A regex's usual replacement, in which `${#1}` also stands for the length of a group.
#[derive(Debug)]
pub struct Template(Vec<Part>);

#[derive(Debug)]
enum Part {
    Usual(String),
    Length(usize),
}

impl Template {
    pub fn new(mut text: &str) -> Self {
        let mut parts = Vec::new();
        while let Some((before, rest)) = text.split_once("${#")
            && let Some((group, after)) = rest.split_once('}')
            && let Ok(group) = group.parse()
        {
            parts.extend([Part::Usual(before.into()), Part::Length(group)]);
            text = after;
        }
        parts.push(Part::Usual(text.into()));
        Self(parts)
    }
}

impl Replacer for &Template {
    fn replace_append(&mut self, groups: &Captures, out: &mut String) {
        for part in &self.0 {
            match *part {
                Part::Usual(ref text) => groups.expand(text, out),
                Part::Length(group) => {
                    let text = groups.get(group).map_or("", |it| it.as_str());
                    out.push_str(&text.chars().count().to_string());
                }
            }
        }
    }
}
