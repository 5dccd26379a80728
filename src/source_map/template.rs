//! The form of a comment that holds one value, such as `//# name={url}`.

use memchr::memmem;

use crate::error::{Error, Result};

pub struct Template {
    /// The config's key that gave it.
    pub key: &'static str,
    before: String,
    after: String,
}

impl Template {
    pub fn new(key: &'static str, text: &str, placeholder: &str) -> Result<Self> {
        let halves: Vec<&str> = text.split(placeholder).collect();
        let [before, after] = halves[..] else {
            let error = Error::config(format!("the comment must hold `{placeholder}` once"));
            return Err(error.at_key(&[&key]));
        };
        Ok(Self {
            key,
            before: before.to_owned(),
            after: after.to_owned(),
        })
    }

    pub fn fill(&self, value: &str) -> String {
        format!("{}{value}{}", self.before, self.after)
    }

    /// A quick test, which is false only if `source` has no such comment.
    pub fn may_be_in(&self, source: &str) -> bool {
        let last_word = self.before.split_whitespace().last().unwrap_or_default();
        memmem::find(source.as_bytes(), last_word.as_bytes()).is_some()
    }

    /// The value in a comment of this form. A space in the form stands for any white space, or none.
    pub fn value_in<'a>(&self, comment: &'a str) -> Option<&'a str> {
        let mut rest = comment;
        for word in self.before.split_whitespace() {
            rest = rest.trim_start().strip_prefix(word)?;
        }
        for word in self.after.split_whitespace().rev() {
            rest = rest.trim_end().strip_suffix(word)?;
        }
        Some(rest.trim()).filter(|value| !value.is_empty())
    }
}
