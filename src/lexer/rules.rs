//! The kinds of token that a config defines.

use std::fmt::Display;

use foldhash::HashSet;
use indexmap::IndexMap;
use pest_meta::optimizer::OptimizedRule;

use super::grammar::{Budget, ByteSet, Halt, Matcher, NodeId, Program, exact_case, lower};
use super::kind::{Role, TokenKind};
use crate::config::MinifierConfig;
use crate::error::{Error, Result, quote, suggest};

/// The most rules and reserved tokens, together.
const KIND_LIMIT: usize = 60_000;
/// The most bytes in one reserved token.
const RESERVED_LENGTH_LIMIT: usize = 1_000;

#[derive(Clone, Debug)]
struct Rule {
    name: String,
    role: Role,
    node: NodeId,
}

#[derive(Clone, Debug)]
pub struct RuleSet {
    pub program: Program,
    /// The three special kinds, then the grammar's rules as listed, then the reserved tokens.
    rules: Vec<Rule>,
    reserved: HashSet<String>,
    /// The message of each invalid rule, by its name.
    messages: IndexMap<String, String>,
    ignore_case: bool,
}

/// A rule that is named under `[rules]`, and where.
struct Listed {
    name: String,
    role: Role,
    /// The table and the list that name it.
    list: [&'static str; 2],
    item: String,
}

impl Listed {
    fn all(config: &MinifierConfig, grammar: &[OptimizedRule]) -> Vec<Self> {
        let conventional = ["WHITESPACE", "COMMENT"]
            .into_iter()
            .filter(|name| grammar.iter().any(|rule| rule.name == *name))
            .map(String::from)
            .collect();
        let skip = config.rules.skip.as_ref().unwrap_or(&conventional);

        let mut all = Vec::new();
        let mut add = |name: &str, role, list, item: String| {
            all.push(Self {
                name: name.into(),
                role,
                list,
                item,
            })
        };
        for (index, name) in config.rules.tokens.iter().enumerate() {
            add(name, Role::Token, ["rules", "tokens"], index.to_string());
        }
        let guided = config
            .syntax
            .iter()
            .flat_map(|syntax| syntax.guided.iter().enumerate());
        for (index, name) in guided.filter(|(_, name)| !config.rules.tokens.contains(name)) {
            add(name, Role::Token, ["syntax", "guided"], index.to_string());
        }
        for (index, name) in skip.iter().enumerate() {
            add(name, Role::Comment, ["rules", "skip"], index.to_string());
        }
        for name in config.rules.invalid.keys() {
            add(name, Role::Invalid, ["rules", "invalid"], name.clone());
        }
        all
    }

    fn refuse<T>(&self, message: &str) -> Result<T> {
        let message = format!("rule {} {message}", quote(&self.name));
        Err(Error::config(message).at_key(&[&self.list[0], &self.list[1], &self.item]))
    }

    /// Refuses a rule that can't be a token's.
    fn check(&self, program: &Program, node: NodeId) -> Result<()> {
        if program.spans_the_input(node) {
            return self.refuse(
                "spans `SOI` to `EOI`, so it would make one token of the whole file; \
                 list the rules that match single tokens, such as a name or a string, and make this one `syntax.start`",
            );
        }
        match matches_empty(program, node) {
            Ok(false) => Ok(()),
            Ok(true) => self.refuse("matches the empty text"),
            Err(halt) => self.refuse(&format!("can't run: {}", halt.at(0).message())),
        }
    }
}

impl Rule {
    fn new(name: &str, role: Role, node: NodeId) -> Self {
        let name = name.to_owned();
        Self { name, role, node }
    }
}

impl RuleSet {
    pub fn new(config: &MinifierConfig, grammar: &[OptimizedRule]) -> Result<Self> {
        let defined = || grammar.iter().map(|rule| rule.name.as_str());
        let listed = Listed::all(config, grammar);
        let mut names = Vec::new();
        for rule in &listed {
            if !defined().any(|name| name == rule.name) {
                return rule.refuse(&format!(
                    "is not in the grammar{}",
                    suggest(&rule.name, defined())
                ));
            }
            if names.contains(&rule.name.as_str()) {
                return rule.refuse("is listed twice");
            }
            names.push(&rule.name);
        }

        let (program, nodes) = lower(grammar, &names);
        let special = [Role::Invalid, Role::Invalid, Role::Verbatim];
        let mut rules = Vec::from(special.map(|role| Rule::new("", role, 0)));
        for (rule, node) in listed.iter().zip(nodes) {
            rule.check(&program, node)?;
            rules.push(Rule::new(&rule.name, rule.role, node));
        }

        let mut set = Self {
            program,
            rules,
            reserved: HashSet::default(),
            messages: config.rules.invalid.clone(),
            ignore_case: config.ignore_case,
        };
        for (index, token) in config.reserved.iter().enumerate() {
            set.reserve(token)
                .map_err(|error| error.at_key(&[&"reserved", &index]))?;
        }
        for token in config.reserved_file_text()?.split_whitespace() {
            set.reserve(token)
                .map_err(|error| error.at_key(&[&"reserved_file"]))?;
        }
        Ok(set)
    }

    pub fn reserve(&mut self, token: &str) -> Result<()> {
        if token.is_empty() || token.len() > RESERVED_LENGTH_LIMIT {
            let message =
                format!("a reserved token must have from 1 to {RESERVED_LENGTH_LIMIT} bytes");
            return Err(Error::input(message));
        }
        if self.rules.len() >= KIND_LIMIT {
            let message = format!("there are more reserved tokens than the limit of {KIND_LIMIT}");
            return Err(Error::input(message));
        }
        if self.reserved.insert(token.to_owned()) {
            let cases = if self.ignore_case {
                both_cases
            } else {
                exact_case
            };
            let node = self.program.literal(token, cases);
            self.rules.push(Rule::new(token, Role::Reserved, node));
        }
        Ok(())
    }

    pub fn is_reserved(&self, token: &str) -> bool {
        self.reserved.contains(token)
    }

    /// Marks the skip rules that match only white space, unless something else `needs` one of their bytes.
    pub fn find_blanks(&mut self, needs: impl Fn(u8) -> bool) {
        let blank: ByteSet = (0..=255)
            .filter(|&byte: &u8| !byte.is_ascii_graphic() && !needs(byte))
            .collect();
        for rule in self
            .rules
            .iter_mut()
            .filter(|rule| rule.role == Role::Comment)
        {
            if self.program.facts(rule.node).bytes & !blank == ByteSet::NONE {
                rule.role = Role::Blank;
            }
        }
    }

    /// The kinds that a config's list of tokens, at the key `path`, stands for.
    pub fn select(&self, names: &[String], path: &[&dyn Display]) -> Result<Vec<TokenKind>> {
        let mut kinds = Vec::new();
        for (index, name) in names.iter().enumerate() {
            let blame = |error: Error| error.at_key(&[path, &[&index]].concat());
            match name.as_str() {
                "ANY" => kinds.extend(self.kinds().filter(|&kind| kind != TokenKind::NONE)),
                "SOI" => kinds.push(TokenKind::NONE),
                _ => kinds.push(self.find(name).map_err(blame)?),
            }
        }
        Ok(kinds)
    }

    /// The one rule or reserved token of this name.
    pub fn find(&self, name: &str) -> Result<TokenKind> {
        let named: Vec<_> = self
            .own_kinds()
            .filter(|&kind| self.name(kind) == name)
            .collect();
        let message = match named[..] {
            [kind] => return Ok(kind),
            [] => {
                let known = self.rules.iter().map(|rule| rule.name.as_str());
                let hint = suggest(name, known.filter(|name| name.len() > 2));
                format!("is neither a reserved token nor listed under `[rules]`{hint}")
            }
            _ => "is both a reserved token and a rule; give the rule another name".into(),
        };
        Err(Error::config(format!("{} {message}", quote(name))))
    }

    /// The token rule of this name.
    pub fn token_rule(&self, name: &str) -> Option<TokenKind> {
        self.own_kinds()
            .find(|&kind| self.role(kind) == Role::Token && self.name(kind) == name)
    }

    /// Every kind, in the order of their indices.
    pub fn kinds(&self) -> impl ExactSizeIterator<Item = TokenKind> + Clone + use<> {
        (0..self.rules.len() as u16).map(TokenKind)
    }

    /// The config's rules, and then its reserved tokens.
    pub fn own_kinds(&self) -> impl Iterator<Item = TokenKind> + Clone + use<> {
        self.kinds().skip(TokenKind::FIRST_RULE.index())
    }

    pub fn name(&self, kind: TokenKind) -> &str {
        &self.rules[kind.index()].name
    }

    #[inline]
    pub fn role(&self, kind: TokenKind) -> Role {
        self.rules[kind.index()].role
    }

    pub fn node(&self, kind: TokenKind) -> NodeId {
        self.rules[kind.index()].node
    }

    /// The message of an invalid rule.
    pub fn message(&self, kind: TokenKind) -> &str {
        self.messages
            .get(self.name(kind))
            .map_or("", String::as_str)
    }

    pub fn first_bytes(&self, kind: TokenKind) -> ByteSet {
        self.program.facts(self.node(kind)).first
    }
}

/// A character in small and in capital form, where each is one character.
fn both_cases(c: char) -> [char; 2] {
    let one = |cased: String| cased.parse().unwrap_or(c);
    [
        one(c.to_lowercase().collect()),
        one(c.to_uppercase().collect()),
    ]
}

/// Tries a rule that looks as if it might match nothing, since `&letter ~ letter*` never does.
fn matches_empty(program: &Program, node: NodeId) -> Result<bool, Halt> {
    if !program.facts(node).nullable {
        return Ok(false);
    }
    let mut budget = Budget::new(program);
    for c in ('\0'..='\x7F').chain(['é']) {
        let text = format!("{c}{c}");
        for at in [0, text.len() / 2, text.len()] {
            if Matcher::new(program, &text, &mut budget).matches(node, at)? == Some(at) {
                return Ok(true);
            }
        }
    }
    Ok(false)
}
