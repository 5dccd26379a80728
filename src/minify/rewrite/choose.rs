//! Turns sites into edits, by their texts.

use std::borrow::Cow;
use std::ops::Range;

use fixedbitset::FixedBitSet;

use super::rules::{Action, Rewrite};
use super::sites::{Shape, Site, SiteFinder};
use crate::error::{Error, Result};
use crate::lexer::TokenKind;
use crate::minify::draft::Draft;
use crate::minify::edits::{Edit, EditTexts};

struct Chooser<'a, 'd> {
    found: &'a SiteFinder<'a>,
    texts: &'a mut EditTexts,
    draft: &'a mut Draft<'d>,
    /// The offsets of the names that are mangled, in order. No rewrite copies or drops one.
    renamed: &'a [u32],
    edits: Vec<Edit>,
    /// The tokens that are edited, and those of them that `unwrap` removes.
    edited: FixedBitSet,
    unwrapped: FixedBitSet,
    /// The last tokens of the unwrapped matches that may need a separator.
    unseparated: Vec<&'a Site>,
}

impl SiteFinder<'_> {
    /// The edits of the whole text, in no order. `renamed` has the offsets of the mangled names, in order.
    pub fn edits(
        mut self,
        renamed: &[u32],
        texts: &mut EditTexts,
        draft: &mut Draft,
    ) -> Result<Vec<Edit>> {
        self.keep_sites_before(TokenKind::NONE, "");
        self.sites
            .retain(|site| !self.is_vetoed[site.rewrite as usize]);
        let mut chooser = Chooser {
            found: &self,
            texts,
            draft,
            renamed,
            edits: Vec::new(),
            edited: FixedBitSet::with_capacity(self.tokens.len()),
            unwrapped: FixedBitSet::with_capacity(self.tokens.len()),
            unseparated: Vec::new(),
        };
        let runs = || self.sites.chunk_by(|a, b| a.tokens == b.tokens);
        for sites in runs().filter(|sites| !sites[0].tokens.is_empty()) {
            chooser.choose(sites)?;
        }
        chooser.add_separators()?;
        for site in self.sites.iter().filter(|site| site.tokens.is_empty()) {
            chooser.fill_gap(site)?;
        }
        Ok(chooser.edits)
    }
}

impl<'a> Chooser<'a, '_> {
    /// Takes the sites of one run of tokens. Each that replaces text works on the result of the last.
    fn choose(&mut self, sites: &'a [Site]) -> Result<()> {
        let mut text: Option<Cow<str>> = None;
        let mut last_to_replace = None;
        for site in sites {
            let rewrite = self.rewrite(site);
            match &rewrite.action {
                Action::Unwrap { .. } => self.unwrap(site),
                Action::Join(to) => self.join(site, to)?,
                Action::ReplaceWhole(to) => {
                    text = Some(to.into());
                    last_to_replace = Some(site);
                }
                Action::Replace(find, to) => {
                    let old = text.get_or_insert_with(|| self.text_of(&site.tokens));
                    if rewrite.matches.as_ref().is_none_or(|it| it.is_match(old))
                        && let Cow::Owned(new) = find.replace_all(old, to)
                    {
                        text = Some(new.into());
                        last_to_replace = Some(site);
                    }
                }
            }
        }
        match last_to_replace.zip(text) {
            Some((site, text))
                if self.is_free(&site.tokens) && !self.has_a_new_name(&site.tokens) =>
            {
                self.replace(site, site.tokens.clone(), &text)
            }
            _ => Ok(()),
        }
    }

    /// Puts text in place of the gap where a rule matched no token, unless another edit touches that gap.
    fn fill_gap(&mut self, site: &Site) -> Result<()> {
        let rewrite = self.rewrite(site);
        let next = site.tokens.start;
        let is_between_tokens = (1..self.found.tokens.len()).contains(&(next as usize));
        if let Action::ReplaceWhole(to) = &rewrite.action
            && is_between_tokens
            && self.is_plain_gap(next)
            && !self.edited[next as usize]
        {
            self.replace(site, next..next + 1, to)?;
            let edit = self.edits.last_mut().expect("one was added");
            edit.source.end = edit.source.start;
        }
        Ok(())
    }

    fn rewrite(&self, site: &Site) -> &'a Rewrite {
        &self.found.rules.all[site.rewrite as usize]
    }

    fn text_of(&self, tokens: &Range<u32>) -> Cow<'a, str> {
        if tokens.len() == 1 {
            return self.found.text(tokens.start).into();
        }
        let texts: Vec<&str> = tokens.clone().map(|index| self.found.text(index)).collect();
        texts.join(" ").into()
    }

    fn unwrap(&mut self, site: &'a Site) {
        let first = site.tokens.start;
        let last = site.tokens.end - 1;
        // A line terminator just inside either delimiter would end up between two other tokens, where it may matter.
        let is_free = |index: u32| !self.edited[index as usize];
        let has_plain_gaps = self.is_plain_gap(first + 1) && self.is_plain_gap(last);
        if !(is_free(first) && is_free(last) && has_plain_gaps) {
            return;
        }
        self.remove(first);
        match site.shape {
            Shape::Unseparated => {
                self.edited.insert(last as usize);
                self.unseparated.push(site);
            }
            _ => self.remove(last),
        }
        self.unwrapped.insert(last as usize);
    }

    /// An unwrapped match needs no separator if the next token that stays is such as its own last one was.
    fn add_separators(&mut self) -> Result<()> {
        // Backwards, so that a run of removed tokens is passed only once.
        let mut passed = 0..0;
        for site in std::mem::take(&mut self.unseparated).into_iter().rev() {
            let last = site.tokens.end - 1;
            let mut next = site.tokens.end;
            while self.unwrapped.contains(next as usize) {
                next = if passed.contains(&next) {
                    passed.end
                } else {
                    next + 1
                };
            }
            passed = last..next;
            let is_last = next as usize == self.found.tokens.len();
            if !is_last && self.found.text(next) == self.found.text(last) {
                self.remove(last);
            } else {
                let separator = self.rewrite(site).separator.as_deref();
                self.replace(site, last..last + 1, separator.unwrap_or_default())?;
            }
        }
        Ok(())
    }

    fn join(&mut self, site: &Site, to: &str) -> Result<()> {
        let Shape::Joinable { distance } = site.shape else {
            return Ok(());
        };
        let first = site.tokens.start;
        let tokens = first - u32::from(distance)..first + 1;
        let separator = self.rewrite(site).separator.as_deref();
        let is_separated = distance == 0 || Some(self.found.text(tokens.start)) == separator;
        if is_separated && self.is_plain_gap(tokens.start) && self.is_free(&tokens) {
            self.replace(site, tokens, to)?;
            // A line break may have stood for the separator.
            self.edits.last_mut().expect("one was added").keeps_need = false;
        }
        Ok(())
    }

    /// Whether the gap before a token has nothing that must stay: no comment, and no line break that is kept.
    fn is_plain_gap(&self, index: u32) -> bool {
        let [before, token] = [index - 1, index].map(|index| self.found.tokens[index as usize]);
        let lexer = self.found.lexer;
        let gap = || &self.found.source[before.end as usize..token.start as usize];
        let keeps_a_break = lexer.config.keep_lines && lexer.recognizer.has_line_break(gap());
        !(token.follows_a_comment || keeps_a_break)
    }

    /// Whether a run of tokens can be replaced as one.
    fn is_free(&self, tokens: &Range<u32>) -> bool {
        let is_unedited = tokens.clone().all(|index| !self.edited[index as usize]);
        is_unedited && (tokens.start + 1..tokens.end).all(|index| self.is_plain_gap(index))
    }

    fn has_a_new_name(&self, tokens: &Range<u32>) -> bool {
        let source = self.source_of(tokens);
        let first = self
            .renamed
            .partition_point(|&offset| offset < source.start);
        self.renamed
            .get(first)
            .is_some_and(|&offset| offset < source.end)
    }

    fn source_of(&self, tokens: &Range<u32>) -> Range<u32> {
        let all = &self.found.tokens;
        all[tokens.start as usize].start..all[tokens.end as usize - 1].end
    }

    fn remove(&mut self, index: u32) {
        self.add(index..index + 1, 0..0);
    }

    fn replace(&mut self, site: &Site, tokens: Range<u32>, text: &str) -> Result<()> {
        let first = self.found.tokens[tokens.start as usize];
        let recognizer = &self.found.lexer.recognizer;
        let new_tokens = self.texts.rewritten(
            text,
            recognizer.modes.bit(first.kind),
            recognizer,
            self.draft,
        );
        let new_tokens = new_tokens.map_err(|error| {
            let message = format!(
                "rewrite {} of the config is wrong: {}",
                site.rewrite + 1,
                error.message()
            );
            Error::config(message).at(first.start as usize)
        })?;
        self.add(tokens, new_tokens);
        Ok(())
    }

    fn add(&mut self, tokens: Range<u32>, new_tokens: Range<u32>) {
        self.edited
            .insert_range(tokens.start as usize..tokens.end as usize);
        self.edits.push(Edit {
            source: self.source_of(&tokens),
            tokens: new_tokens,
            keeps_need: true,
        });
    }
}
