//! The comments at the end of a file that point to its map, and give its debug id.

use std::sync::Arc;

use super::template::Template;
use crate::error::{Error, Result, quote};
use crate::lexer::{Lexeme, Role};
use crate::reader::Lexer;
use crate::sections::Parts;

/// What the comments after a source's last token say, as slices of the source.
#[derive(Clone, Copy, Default)]
pub struct Annotations<'a> {
    pub url: Option<&'a str>,
    pub debug_id: Option<&'a str>,
}

/// A config's forms of these comments.
pub struct Comment {
    /// Each is read, and the first is written.
    url_forms: Vec<Template>,
    debug_id_form: Option<Template>,
    /// Only the lexer can tell a comment from a string.
    lexer: Arc<Lexer>,
}

impl Comment {
    pub fn new(lexer: Arc<Lexer>) -> Result<Self> {
        let config = &lexer.config;
        let written = Template::new("source_map_comment", &config.source_map_comment, "{url}")?;
        let mut url_forms = vec![written];
        for text in &config.other_source_map_comments {
            url_forms.push(Template::new("other_source_map_comments", text, "{url}")?);
        }
        let debug_id_form = match config.debug_id_comment.as_str() {
            "" => None,
            text => Some(Template::new("debug_id_comment", text, "{id}")?),
        };
        Ok(Self {
            url_forms,
            debug_id_form,
            lexer,
        })
    }

    /// The lines that end an output whose map is at `url`.
    pub fn last_lines(&self, url: &str, debug_id: Option<&str>) -> Result<String> {
        let mut lines = String::new();
        if let (Some(form), Some(id)) = (&self.debug_id_form, debug_id) {
            lines += &self.line(form, id)?;
        }
        lines += &self.line(&self.url_forms[0], url)?;
        Ok(lines)
    }

    fn line(&self, form: &Template, value: &str) -> Result<String> {
        let text = form.fill(value);
        let line = format!("{text}\n");
        if let Some(Ok(first)) = self.lexer.tokens(&line).next()
            && first.role == Role::Comment
            && first.text.trim() == text.trim()
        {
            return Ok(line.clone());
        }
        Err(Error::config(format!(
            "`{}` gives {}, which is not one comment in this language",
            form.key,
            quote(&text)
        )))
    }

    /// Reads the last comment of each form, among the comments after a source's last token.
    pub fn annotations<'a>(&self, source: &'a str, last_comments: &[Lexeme]) -> Annotations<'a> {
        let mut found = Annotations::default();
        for comment in last_comments {
            let value = |form: &Template| form.value_in(&source[comment.range()]);
            found.url = self.url_forms.iter().find_map(value).or(found.url);
            found.debug_id = self
                .debug_id_form
                .as_ref()
                .and_then(value)
                .or(found.debug_id);
        }
        found
    }

    /// The comments after the last token of a source, for when no minifier has told of them.
    pub fn find_last_comments(&self, parts: &Parts) -> Result<Vec<Lexeme>> {
        let mut comments = Vec::new();
        let mut forms = self.url_forms.iter().chain(&self.debug_id_form);
        if !forms.any(|form| form.may_be_in(parts.text)) {
            return Ok(comments);
        }
        let lexer = match parts.reserved[..] {
            [] => &*self.lexer,
            _ => &self.lexer.with_reserved(&parts.reserved)?,
        };
        for lexeme in lexer.lexemes(parts.text) {
            let lexeme = lexeme?;
            match lexer.recognizer.role(lexeme.kind) {
                Role::Comment => comments.push(lexeme),
                _ => comments.clear(),
            }
        }
        Ok(comments)
    }
}
