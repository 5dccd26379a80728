//! The stage that drops comments, but for those that a tool reads and those that `keep_comments` asks for.

use regex::{Regex, RegexSet, RegexSetBuilder};

use super::draft::Draft;
use crate::config::{MinifierConfig, REGEX_DEPTH_LIMIT, ToolComment, bad_regex, compile_regex};
use crate::error::Result;
use crate::lexer::{Lexeme, Recognizer, Role};
use crate::reader::Need;

/// A config's rules for comments.
#[derive(Debug)]
pub struct CommentRules {
    kept: KeptComments,
    tools: Vec<ToolComment>,
    /// The regex of each of `tools`.
    tool_patterns: RegexSet,
}

#[derive(Debug)]
enum KeptComments {
    None,
    Licences,
    Matching(Regex),
}

impl CommentRules {
    pub fn new(config: &MinifierConfig) -> Result<Self> {
        let kept = match config.keep_comments.as_deref() {
            None => KeptComments::Licences,
            Some("") => KeptComments::None,
            Some(pattern) => KeptComments::Matching(compile_regex(pattern, &[&"keep_comments"])?),
        };
        let mut tools = config.tool_comments.clone();
        tools.retain(|tool| !(tool.for_bundlers && config.standalone));
        tools.retain(|tool| !(tool.licence && config.keep_comments.is_some()));
        let patterns = || tools.iter().map(|tool| &tool.matches);
        let tool_patterns = RegexSetBuilder::new(patterns())
            .nest_limit(REGEX_DEPTH_LIMIT)
            .build()
            .map_err(|error| {
                let culprit = patterns().position(|pattern| compile_regex(pattern, &[]).is_err());
                bad_regex(&error).at_key(&[&"tool_comments", &culprit.unwrap_or(0), &"matches"])
            })?;
        Ok(Self {
            kept,
            tools,
            tool_patterns,
        })
    }

    /// Whether a comment stays, taken by itself.
    pub fn stays(&self, comment: &str) -> bool {
        self.keeps(comment) || self.tool_that_reads(comment).is_some()
    }

    fn keeps(&self, comment: &str) -> bool {
        match &self.kept {
            KeptComments::None => false,
            KeptComments::Licences => is_a_licence(comment),
            KeptComments::Matching(regex) => regex.is_match(comment),
        }
    }

    fn tool_that_reads(&self, comment: &str) -> Option<&ToolComment> {
        // Asking which regexes match is far slower than asking whether any does.
        if self.tools.is_empty() || !self.tool_patterns.is_match(comment) {
            return None;
        }
        let first = self.tool_patterns.matches(comment).into_iter().next()?;
        Some(&self.tools[first])
    }
}

pub struct CommentFilter<'a> {
    rules: &'a CommentRules,
    recognizer: &'a Recognizer,
    /// The run of a tool's comments that is still open.
    block: Option<&'a ToolComment>,
    /// The comments since the last token.
    pub last_comments: Vec<Lexeme>,
}

impl<'a> CommentFilter<'a> {
    pub fn new(rules: &'a CommentRules, recognizer: &'a Recognizer) -> Self {
        Self {
            rules,
            recognizer,
            block: None,
            last_comments: Vec::new(),
        }
    }

    /// Takes the indices of the draft's `comments`, drops those that go, and gives the indices of those that stay.
    #[inline(never)]
    pub fn run(&mut self, draft: &mut Draft, comments: &[usize]) -> Vec<usize> {
        self.note_last_comments(&draft.lexemes);
        let mut kept = Vec::new();
        for in_a_row in comments.chunk_by(|&one, &next| one + 1 == next) {
            let start = in_a_row[0];
            let end = start + in_a_row.len();
            if draft.needs.get(end) == Some(&Need::AsWritten) {
                // They are written as a part of the next token's gap.
                draft.needs[start..end].fill(Need::Dropped);
                continue;
            }
            for index in start..end {
                let comment = draft.lexemes[index];
                let mut need = self.need(&draft.source[comment.range()]);
                // A rule with a context may apply only after a line break.
                if self.recognizer.modes.bit(comment.kind) != 0 {
                    need = need.and(Need::LineBreak);
                }
                if need != Need::Dropped {
                    kept.push(index);
                }
                draft.needs[index] = need;
            }
        }
        kept
    }

    fn note_last_comments(&mut self, lexemes: &[Lexeme]) {
        let last_token = lexemes
            .iter()
            .rposition(|it| self.recognizer.role(it.kind) != Role::Comment);
        if last_token.is_some() {
            self.last_comments.clear();
        }
        self.last_comments
            .extend(&lexemes[last_token.map_or(0, |index| index + 1)..]);
    }

    /// Whether the next comment is dropped, or needs the line break before it if there is one.
    fn need(&mut self, comment: &str) -> Need {
        let Some(tool) = self
            .block
            .take()
            .or_else(|| self.rules.tool_that_reads(comment))
        else {
            return if self.rules.keeps(comment) {
                Need::Nothing
            } else {
                Need::Dropped
            };
        };
        if tool
            .until
            .as_ref()
            .is_some_and(|end| !comment.contains(end))
        {
            self.block = Some(tool);
        }
        if tool.own_line {
            Need::LineBreak
        } else {
            Need::Nothing
        }
    }
}

/// The comments that terser and esbuild keep, and SPDX's. Most comments are short, and a regex would take
/// longer to start on each than this takes.
fn is_a_licence(comment: &str) -> bool {
    const TAGS: [&str; 4] = ["@lic", "@preserve", "@copyright", "@cc_on"];
    const SPDX_TAGS: [&str; 2] = ["X-License-Identifier:", "X-FileCopyrightText:"];
    let body = comment.strip_prefix("/*").or(comment.strip_prefix("//"));
    if body.is_some_and(|body| body.trim_start_matches('*').starts_with('!')) {
        return true;
    }
    memchr::memchr2_iter(b'@', b'X', comment.as_bytes()).any(|at| {
        let (before, rest) = comment.split_at(at);
        let is_here = |tag: &&str| {
            rest.get(..tag.len())
                .is_some_and(|text| text.eq_ignore_ascii_case(tag))
        };
        TAGS.iter().any(is_here) || (before.ends_with("SPD") && SPDX_TAGS.iter().any(is_here))
    })
}
