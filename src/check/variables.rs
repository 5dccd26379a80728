//! What each name in pest's parse refers to, by a literal reading of a config's `[scopes]`.
//!
//! It shares no code with mangling, whose output must refer to the same variables as its source.

use foldhash::HashMap;

use super::pest_parser::PestBoundary;
use crate::config::{Declaration, Scopes, Seen};

/// A name in the parse.
pub struct Mention<'a> {
    /// The number of its token.
    pub token: usize,
    pub rule: &'a str,
    scope: usize,
    /// If it is a binding: the scope that declares it, and one that may as well.
    declared_in: Option<usize>,
    maybe_declared_in: Option<usize>,
    /// The number of the first token that sees it.
    seen_from: usize,
    is_public: bool,
}

#[derive(Default)]
struct Scope {
    parent: Option<usize>,
    keeps_names: bool,
}

#[derive(Debug, PartialEq, Eq)]
pub enum Referent {
    /// The variable that this token is the first to declare.
    Local(usize),
    /// A name that is known outside the file.
    Public(String),
}

/// A match that has started and not ended.
#[derive(Clone, Copy)]
struct OpenMatch<'a> {
    rule: &'a str,
    scope: usize,
    declaration: Option<&'a Declaration>,
    is_public: bool,
    first_mention: usize,
}

pub struct Variables<'a> {
    scopes: Vec<Scope>,
    pub mentions: Vec<Mention<'a>>,
}

/// A mention's `seen_from`, until its declaration has ended.
const NOT_YET: usize = usize::MAX;

impl<'a> Variables<'a> {
    pub fn new(config: &'a Scopes, tree: &[PestBoundary<'a>]) -> Self {
        let mut scopes = vec![Scope::default()];
        let mut mentions: Vec<Mention> = Vec::new();
        let mut open: Vec<OpenMatch> = Vec::new();
        let mut is_a_module = false;
        for &PestBoundary {
            rule,
            is_end,
            token,
        } in tree
        {
            let is_in = |list: &[String]| list.iter().any(|name| name == rule);
            if !is_end {
                let outer = open.last();
                let mut scope = outer.map_or(0, |outer| outer.scope);
                let inherited = outer.filter(|_| !is_in(&config.opens));
                if is_in(&config.opens) {
                    scopes.push(Scope {
                        parent: Some(scope),
                        keeps_names: false,
                    });
                    scope = scopes.len() - 1;
                }
                open.push(OpenMatch {
                    rule,
                    scope,
                    declaration: config
                        .declarations
                        .get(rule)
                        .or(inherited.and_then(|it| it.declaration)),
                    is_public: is_in(&config.public) || inherited.is_some_and(|it| it.is_public),
                    first_mention: mentions.len(),
                });
                is_a_module |= is_in(&config.modules);
                let mut frozen = Some(scope).filter(|_| is_in(&config.freeze));
                while let Some(scope) = frozen {
                    scopes[scope].keeps_names = true;
                    frozen = scopes[scope].parent;
                }
                continue;
            }
            let is_new = mentions.last().is_none_or(|last| last.token + 1 < token);
            if is_new && (is_in(&config.bindings) || is_in(&config.uses)) {
                mentions.push(Mention::new(&open, token - 1, is_in(&config.bindings)));
            }
            let ended = open.pop().expect("a match starts before it ends");
            if config
                .declarations
                .get(rule)
                .is_some_and(|it| matches!(it.seen, Seen::After))
            {
                let inside = mentions[ended.first_mention..].iter_mut();
                for binding in
                    inside.filter(|it| it.seen_from == NOT_YET && it.scope == ended.scope)
                {
                    binding.seen_from = token;
                }
            }
        }
        scopes[0].keeps_names |= !is_a_module;
        Self { scopes, mentions }
    }

    /// What each mention refers to, given its name. `maybe_in` is taken to hold either everywhere or nowhere.
    pub fn resolve(&self, names: &[String], takes_maybe: bool) -> Vec<Referent> {
        let mut declared: HashMap<(usize, &str), Vec<&Mention>> = HashMap::default();
        for (mention, name) in self.mentions.iter().zip(names) {
            let maybe = mention.maybe_declared_in.filter(|_| takes_maybe);
            for scope in mention.declared_in.into_iter().chain(maybe) {
                declared.entry((scope, name)).or_default().push(mention);
            }
        }
        let referent = |(mention, name): (&Mention, &String)| {
            let outwards = std::iter::successors(Some(mention.scope), |&it| self.scopes[it].parent);
            for scope in outwards {
                let bindings = declared.get(&(scope, name)).map_or(&[][..], Vec::as_slice);
                let is_seen = |binding: &&Mention| binding.seen_from <= mention.token;
                if mention.declared_in.is_some() && !bindings.is_empty()
                    || bindings.iter().any(is_seen)
                {
                    if self.scopes[scope].keeps_names || bindings.iter().any(|it| it.is_public) {
                        break;
                    }
                    return Referent::Local(bindings[0].token);
                }
            }
            Referent::Public(name.clone())
        };
        self.mentions.iter().zip(names).map(referent).collect()
    }
}

impl<'a> Mention<'a> {
    /// The name that ends the last of the `open` matches.
    fn new(open: &[OpenMatch<'a>], token: usize, is_a_binding: bool) -> Self {
        let own = open[open.len() - 1];
        let mut mention = Self {
            token,
            rule: own.rule,
            scope: own.scope,
            declared_in: is_a_binding.then_some(own.scope),
            maybe_declared_in: None,
            seen_from: 0,
            is_public: own.is_public,
        };
        if let Some(declaration) = own.declaration.filter(|_| is_a_binding) {
            let nearest = |rules: &Vec<String>| {
                let is_listed = |it: &&OpenMatch| rules.iter().any(|rule| rule == it.rule);
                open.iter().rfind(is_listed).map_or(0, |it| it.scope)
            };
            mention.declared_in = Some(declaration.scopes.as_ref().map_or(own.scope, nearest));
            mention.maybe_declared_in = declaration.maybe_in.as_ref().map(nearest);
            mention.seen_from = match declaration.seen {
                Seen::Everywhere => 0,
                Seen::AtOnce => token,
                Seen::After => NOT_YET,
            };
        }
        mention
    }
}
