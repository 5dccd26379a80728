//! Finds the variable that each mention stands for.
//!
//! Where there is no telling which of two variables is meant, they are *tied*: they count as the outer one, and so
//! get the same name. Whichever the language then picks, it picks the same in the output.

use super::outline::{Declaration, Outline};
use super::{NONE, StepBudget};
use crate::error::Result;

struct Variable {
    word: u32,
    scope: u32,
    /// The place where its scope ends.
    end: u32,
    seen_from: u32,
    /// The variable of the same word in the next scope out that has one.
    shadows: u32,
    /// An outer variable that it counts as, or itself.
    tied_to: u32,
    is_kept: bool,
    is_doubtful: bool,
}

/// A variable that is renamed.
pub struct Local {
    pub scope: u32,
    /// The outermost of those that it is tied to, which has all their mentions. That may be itself.
    pub counts_as: u32,
}

/// Gives each mention its local, unless it keeps its name. The locals are in the order of their scopes.
pub fn resolve(outline: &mut Outline, budget: &mut StepBudget) -> Result<Vec<Local>> {
    let mut resolver = Resolver {
        variables: Vec::new(),
        innermost: vec![NONE; outline.words.len()],
    };
    let declarations = &outline.declarations;
    let mut by_scope: Vec<u32> = (0..declarations.len() as u32).collect();
    by_scope.sort_by_key(|&number| declarations[number as usize].scope);
    let mut undeclared = by_scope.iter().map(|&number| number as usize).peekable();
    let mut unbound = declarations.iter().enumerate().peekable();
    // By declaration.
    let mut declared = vec![NONE; declarations.len()];

    for place in 0..outline.mentions.len() as u32 {
        let starts_here = |&number: &usize| {
            outline.scopes[declarations[number].scope as usize]
                .mentions
                .start
                == place
        };
        while let Some(number) = undeclared.next_if(starts_here) {
            declared[number] = resolver.declare(&declarations[number], outline, place);
        }
        let mention = &mut outline.mentions[place as usize];
        let word = mention.refers_to;
        let innermost = resolver.innermost(word, place);
        let mut spend = || budget.spend(mention);
        let mut variable = NONE;
        while let Some((number, _)) =
            unbound.next_if(|(_, declaration)| declaration.mention == place)
        {
            variable = declared[number];
            resolver.tie_all(innermost, variable, &mut spend)?;
        }
        if variable == NONE {
            variable = resolver.look_up(innermost, place, &mut spend)?;
        }
        mention.refers_to = variable;
        outline.words[word as usize].stays |= variable == NONE;
    }
    Ok(resolver.finish(outline))
}

struct Resolver {
    /// In the order of their scopes, so that an outer one comes first.
    variables: Vec<Variable>,
    /// By word: its last variable. That one's scope may have ended.
    innermost: Vec<u32>,
}

impl Resolver {
    fn get(&self, number: u32) -> Option<&Variable> {
        self.variables.get(number as usize)
    }

    /// The variable of this word in the innermost scope that is open at `place`.
    fn innermost(&mut self, word: u32, place: u32) -> u32 {
        let mut number = self.innermost[word as usize];
        while let Some(variable) = self.get(number)
            && variable.end <= place
        {
            number = variable.shadows;
        }
        self.innermost[word as usize] = number;
        number
    }

    /// Makes a declaration's variable, at the start of its scope. A scope has one for each word.
    fn declare(&mut self, declaration: &Declaration, outline: &Outline, place: u32) -> u32 {
        let word = declaration.word;
        let scope = &outline.scopes[declaration.scope as usize];
        let outer = self.innermost(word, place);
        let outer_scope = self.get(outer).map(|variable| variable.scope);
        if outer_scope != Some(declaration.scope) {
            let number = self.variables.len() as u32;
            self.variables.push(Variable {
                word,
                scope: declaration.scope,
                end: scope.mentions.end,
                seen_from: declaration.seen_from,
                shadows: outer,
                tied_to: number,
                is_kept: false,
                is_doubtful: true,
            });
            self.innermost[word as usize] = number;
            if outer_scope == Some(scope.parent)
                && outline.scopes[scope.parent as usize].is_unshadowed
            {
                self.tie(number, outer);
            }
        }
        let number = self.innermost[word as usize];
        let variable = &mut self.variables[number as usize];
        variable.seen_from = variable.seen_from.min(declaration.seen_from);
        variable.is_doubtful &= declaration.is_doubtful;
        variable.is_kept |=
            declaration.is_public || scope.is_frozen || outline.words[word as usize].is_kept;
        number
    }

    /// Ties a binding's variable to those of the same word that it passes on the way out to its scope.
    fn tie_all(
        &mut self,
        mut passed: u32,
        own: u32,
        spend: &mut impl FnMut() -> Result<()>,
    ) -> Result<()> {
        while passed != own {
            spend()?;
            self.tie(passed, own);
            passed = self.variables[passed as usize].shadows;
        }
        Ok(())
    }

    /// The first variable from `number` outwards that is seen at `place`.
    fn look_up(
        &mut self,
        mut number: u32,
        place: u32,
        spend: &mut impl FnMut() -> Result<()>,
    ) -> Result<u32> {
        let mut found = NONE;
        while let Some(&Variable {
            seen_from,
            is_doubtful,
            shadows,
            ..
        }) = self.get(number)
        {
            if seen_from <= place {
                if found == NONE {
                    found = number;
                } else {
                    self.tie(found, number);
                }
                if !is_doubtful {
                    return Ok(found);
                }
            }
            spend()?;
            number = shadows;
        }
        // It may be something from outside the file.
        if let Some(doubtful) = self.variables.get_mut(found as usize) {
            doubtful.is_kept = true;
        }
        Ok(found)
    }

    fn tie(&mut self, one: u32, other: u32) {
        let [one, other] = [self.outermost(one), self.outermost(other)];
        self.variables[one.max(other) as usize].tied_to = one.min(other);
    }

    /// The variable that one counts as. The way there is halved, for the next time.
    fn outermost(&mut self, mut number: u32) -> u32 {
        loop {
            let next = self.variables[number as usize].tied_to;
            if next == number {
                return number;
            }
            self.variables[number as usize].tied_to = self.variables[next as usize].tied_to;
            number = next;
        }
    }

    /// Numbers the variables that are renamed.
    fn finish(mut self, outline: &mut Outline) -> Vec<Local> {
        for number in (0..self.variables.len()).rev() {
            let Variable {
                tied_to, is_kept, ..
            } = self.variables[number];
            self.variables[tied_to as usize].is_kept |= is_kept;
        }
        let mut locals = Vec::new();
        // By variable: the local that it counts as.
        let mut new_numbers = Vec::with_capacity(self.variables.len());
        for variable in &self.variables {
            let counts_as = match new_numbers.get(variable.tied_to as usize) {
                Some(&outer) => outer,
                None if variable.is_kept => NONE,
                None => locals.len() as u32,
            };
            new_numbers.push(counts_as);
            if counts_as == NONE {
                outline.words[variable.word as usize].stays = true;
            } else {
                locals.push(Local {
                    scope: variable.scope,
                    counts_as,
                });
            }
        }
        for mention in &mut outline.mentions {
            let local = new_numbers.get(mention.refers_to as usize);
            mention.refers_to = local.copied().unwrap_or(NONE);
        }
        locals
    }
}
