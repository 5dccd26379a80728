//! A config's `[[contexts]]` and `brackets`, as what each kind of token means for the tokens after it.

use std::collections::BTreeSet;

use crate::config::MinifierConfig;
use crate::error::{Error, Result, quote};
use crate::lexer::{Mode, ModeTable, Role, RuleSet, TokenKind};

/// What a token of one kind means for the tokens after it.
#[derive(Clone, Copy, Debug, Default)]
pub struct Effect {
    /// The rules that surely apply after it.
    pub sure: Mode,
    /// Those that may.
    pub maybe: Mode,
    /// Those that may, if a line break follows it.
    pub maybe_past_break: Mode,
    /// The rules that may apply while it is the innermost open bracket.
    pub inside: Mode,
    /// As a bracket, the pairs that it opens and closes, a bit for each.
    pub opens: u32,
    pub closes: u32,
    /// Whether the tokens after it see past it, as they do a comment.
    pub is_transparent: bool,
}

#[derive(Clone, Debug)]
pub struct ContextLists {
    /// By kind of token.
    effects: Vec<Effect>,
    /// Whether the config has no context and no brackets.
    pub is_empty: bool,
}

impl ContextLists {
    /// Also tells `modes` which rules apply only in some places.
    pub fn new(config: &MinifierConfig, rules: &RuleSet, modes: &mut ModeTable) -> Result<Self> {
        let mut lists = Self {
            effects: vec![Effect::default(); rules.kinds().len()],
            is_empty: config.contexts.is_empty() && config.brackets.is_empty(),
        };
        let limited = lists.add_predecessors(config, rules, modes)?;
        let closers = lists.add_brackets(config, rules, modes)?;
        for (kind, effect) in rules.kinds().zip(&mut lists.effects) {
            effect.is_transparent = rules.role(kind) == Role::Comment;
            effect.sure |= closers & !limited;
            effect.inside |= limited & !closers;
            effect.maybe |= effect.sure;
            effect.maybe_past_break |= effect.maybe;
        }
        Ok(lists)
    }

    /// Applies `[[contexts]]`, and gives the rules that they limit.
    fn add_predecessors(
        &mut self,
        config: &MinifierConfig,
        rules: &RuleSet,
        modes: &mut ModeTable,
    ) -> Result<Mode> {
        let mut limited = 0;
        for (index, context) in config.contexts.iter().enumerate() {
            let select = |names, key: &str| rules.select(names, &[&"contexts", &index, &key]);
            let here = |error: Error| error.at_key(&[&"contexts", &index]);
            let refuse = |message: &str| Err(here(Error::config(message)));
            let mut bits = 0;
            for kind in select(&context.rules, "rules")? {
                if !matches!(
                    rules.role(kind),
                    Role::Token | Role::Comment | Role::Invalid
                ) || kind.0 < TokenKind::FIRST_RULE.0
                {
                    let name = quote(rules.name(kind));
                    return refuse(&format!(
                        "only a rule can have a context, and {name} is not a rule"
                    ));
                }
                bits |= modes.restrict(kind, rules).map_err(here)?;
            }
            let after = select(&context.after, "after")?;
            let not_after = select(&context.not_after, "not_after")?;
            let maybe = select(&context.maybe_after, "maybe_after")?;
            let past_break = select(&context.maybe_after_break, "maybe_after_break")?;
            if !after.is_empty() && !not_after.is_empty() {
                return refuse("a context takes `after` or `not_after`, not both");
            }
            if bits == 0
                || [&after, &not_after, &maybe, &past_break]
                    .iter()
                    .all(|kinds| kinds.is_empty())
            {
                return refuse("a context needs `rules`, and the tokens that they apply after");
            }
            for (kind, effect) in rules.kinds().zip(&mut self.effects) {
                let is_sure =
                    after.contains(&kind) || !(not_after.is_empty() || not_after.contains(&kind));
                if maybe.contains(&kind) {
                    effect.maybe |= bits;
                } else if is_sure {
                    effect.sure |= bits;
                } else if past_break.contains(&kind) {
                    effect.maybe_past_break |= bits;
                }
            }
            limited |= bits;
        }
        Ok(limited)
    }

    /// Applies `brackets`, and gives the rules that close one.
    fn add_brackets(
        &mut self,
        config: &MinifierConfig,
        rules: &RuleSet,
        modes: &mut ModeTable,
    ) -> Result<Mode> {
        let mut closers = 0;
        for (index, pair) in config.brackets.iter().enumerate() {
            let here = |error: Error| error.at_key(&[&"brackets", &index]);
            let refuse = |message: &str| Err(here(Error::config(message)));
            let Some(pair_bit) = 1u32.checked_shl(index as u32) else {
                return refuse(&format!(
                    "there are more than {} pairs of brackets",
                    u32::BITS
                ));
            };
            let open = rules.find(&pair[0]).map_err(here)?;
            let close = rules.find(&pair[1]).map_err(here)?;
            if [open, close]
                .iter()
                .any(|&kind| rules.role(kind) == Role::Comment)
            {
                return refuse("a rule that is skipped can't be a bracket");
            }
            modes.openers.push(open);
            self.effects[open.index()].opens |= pair_bit;
            self.effects[close.index()].closes |= pair_bit;
            if rules.role(close) != Role::Reserved {
                let bit = modes.restrict(close, rules).map_err(here)?;
                self.effects[open.index()].inside |= bit;
                closers |= bit;
            }
        }
        Ok(closers)
    }

    /// The modes that can arise. The rules of `anywhere` apply inside any bracket.
    pub fn possible_modes(&self, anywhere: Mode) -> BTreeSet<Mode> {
        let effects = self.effects.iter();
        let inside: BTreeSet<Mode> = effects.clone().map(|it| it.inside | anywhere).collect();
        let after: BTreeSet<Mode> = effects
            .flat_map(|it| [it.sure, it.maybe, it.maybe_past_break])
            .collect();
        let mut modes = BTreeSet::new();
        for after in after {
            modes.extend(inside.iter().map(|inside| after & inside));
        }
        modes
    }

    /// The same lists for more kinds. A new kind is one that no list names, like `UNKNOWN`.
    pub fn for_kinds(&self, count: usize) -> Self {
        let mut lists = self.clone();
        lists
            .effects
            .resize(count, self.effects[TokenKind::UNKNOWN.index()]);
        lists
    }

    #[inline]
    pub fn effect(&self, kind: TokenKind) -> &Effect {
        &self.effects[kind.index()]
    }
}
