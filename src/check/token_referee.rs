//! Compares the output for a language of tokens with its source, as pest reads them.

use super::output::OutputCursor;
use super::pest_lexer::{PestLexer, PestRules, PestToken};
use super::pest_parser::{Failure, PestBoundary, PestParser, Records};
use super::rewrites::RewriteChecker;
use super::variables::{Mention, Variables};
use super::variants;
use crate::config::Config;
use crate::engine::Engine;
use crate::error::{Error, Result, quote};
use crate::lexer::{Lexeme, Role, TokenKind};
use crate::minify::Names;
use crate::reader::Lexer;
use crate::text::BYTE_ORDER_MARK;

pub struct TokenReferee {
    lexer: Lexer,
    rules: PestRules,
    parser: Option<PestParser>,
    /// An engine that mangles, whose output is checked beside that of one that doesn't.
    mangler: Option<Engine>,
    /// There is one if the config changes other tokens than variables.
    stand_in: Option<StandIn>,
    rewrites: Option<RewriteChecker>,
}

/// The config's own engine, and one that changes only variables, whose output can be compared in its place.
struct StandIn {
    own: Engine,
    comparable: Engine,
}

impl TokenReferee {
    /// Prepares pest for a minifier's grammar.
    pub fn new(config: &Config) -> Result<Self> {
        let comparable = variants::comparable(config);
        let mangling = variants::changed(&comparable, |language| {
            language.mangle |= language.rename.is_none()
        });
        let language = mangling.minifier()?;
        let lexer = Lexer::new(language).map_err(|error| config.locate(error))?;
        let mut referee = Self::with_lexer(lexer)?;
        if language.mangled_scopes().is_some() {
            referee.mangler = Some(Engine::new(&mangling)?);
        }
        let own = config.minifier()?;
        if own.compress
            || !own.embedded.is_empty()
            || own
                .mangled_scopes()
                .is_some_and(|it| !it.namespaces.is_empty())
        {
            referee.stand_in = Some(StandIn {
                own: Engine::new(config)?,
                comparable: Engine::new(&comparable)?,
            });
        }
        referee.rewrites = RewriteChecker::new(config)?;
        Ok(referee)
    }

    fn with_lexer(lexer: Lexer) -> Result<Self> {
        let config = &lexer.config;
        let parser = config
            .syntax
            .as_ref()
            .map(|syntax| PestParser::new(config, syntax, &lexer.recognizer));
        Ok(Self {
            rules: PestRules::new(config)?,
            parser: parser.transpose()?,
            mangler: None,
            stand_in: None,
            rewrites: None,
            lexer,
        })
    }

    /// Minifies `input`, and gives the number of tokens that pest finds alike in it and in the output.
    pub fn confirm(&self, engine: &Engine, input: &str) -> Result<usize> {
        let engine = match &self.stand_in {
            Some(stand_in) if stand_in.own.run(input)? == engine.run(input)? => {
                &stand_in.comparable
            }
            _ => engine,
        };
        let mut names = Names::default();
        let mut outputs = vec![Output {
            text: engine.run_with(input, &mut names)?,
            is_mangled: engine.mangles(),
        }];
        if let Some(mangler) = self.mangler.as_ref().filter(|_| !engine.mangles()) {
            outputs.push(Output {
                text: mangler.run(input)?,
                is_mangled: true,
            });
        }
        let (source, reserved) = engine.unframe(input)?;
        if let Some(rewrites) = self.rewrites.as_ref().filter(|_| reserved.is_empty()) {
            rewrites.confirm(input)?;
        }
        let referee = if reserved.is_empty() {
            self
        } else {
            &Self::with_lexer(self.lexer.with_reserved(&reserved)?)?
        };
        let comparison = Comparison {
            referee,
            lexer: &referee.lexer,
            source,
            names: &names,
        };
        comparison
            .run(&outputs)
            .map_err(|error| error.within(source, input).in_text(input))
    }
}

struct Comparison<'a> {
    referee: &'a TokenReferee,
    lexer: &'a Lexer,
    source: &'a str,
    names: &'a Names,
}

struct Output {
    text: String,
    is_mangled: bool,
}

/// What pest has read in an output.
struct Reading<'a> {
    records: Records,
    /// The name at each mention of a variable.
    names: Vec<&'a str>,
}

impl<'a> Comparison<'a> {
    fn run(&self, outputs: &'a [Output]) -> Result<usize> {
        let config = &self.lexer.config;
        let (tokens, before) = self.read_source()?;
        let (Some(syntax), Some(parser)) = (&config.syntax, &self.referee.parser) else {
            return self
                .read_output(&outputs[0].text, &tokens, &[])
                .map(|_| tokens.len());
        };
        let tree = parser
            .parse(&before)
            .map_err(|failure| self.unparsed(&tokens, failure, "source"))?;
        let (kept, wanted) = without(&syntax.drop, &tokens, tree);
        for output in outputs {
            let scopes = config.scopes.as_ref().filter(|_| output.is_mangled);
            let variables = scopes.map(|scopes| Variables::new(scopes, &wanted));
            let mentions = variables.as_ref().map_or(&[][..], |it| &it.mentions);
            let reading = self.read_output(&output.text, &kept, mentions)?;
            let found = parser
                .parse(&reading.records)
                .map_err(|failure| self.unparsed(&kept, failure, "output"))?;
            self.compare_trees(&kept, &wanted, &found)?;
            if let Some(variables) = variables {
                self.compare_variables(&kept, &variables, &reading.names)?;
            }
        }
        Ok(kept.len())
    }

    fn compare_variables(
        &self,
        kept: &[Lexeme],
        variables: &Variables,
        new_names: &[&str],
    ) -> Result<()> {
        let fold = |name: &str| self.lexer.fold(name).into_owned();
        let old_name = |mention: &Mention| fold(&self.source[kept[mention.token].range()]);
        let old_names: Vec<String> = variables.mentions.iter().map(old_name).collect();
        let new_names: Vec<String> = new_names.iter().copied().map(fold).collect();
        for takes_maybe in [false, true] {
            let before = variables.resolve(&old_names, takes_maybe);
            let after = variables.resolve(&new_names, takes_maybe);
            if let Some(index) = (0..before.len()).find(|&index| before[index] != after[index]) {
                let message = format!(
                    "when renamed to {}, this refers to another variable",
                    quote(&new_names[index])
                );
                return Err(self.fault(kept, variables.mentions[index].token, &message));
            }
        }
        Ok(())
    }

    fn compare_trees(
        &self,
        kept: &[Lexeme],
        wanted: &[PestBoundary],
        found: &[PestBoundary],
    ) -> Result<()> {
        let Some(index) =
            (0..wanted.len().max(found.len())).find(|&index| wanted.get(index) != found.get(index))
        else {
            return Ok(());
        };
        let first = [wanted.get(index), found.get(index)]
            .into_iter()
            .flatten()
            .min_by_key(|it| it.token);
        let first = first.expect("one of them goes so far");
        let message = format!(
            "pest parses the output differently from the source here, in the rule {}",
            quote(first.rule)
        );
        Err(self.fault(kept, first.token, &message))
    }

    fn unparsed(&self, tokens: &[Lexeme], failure: Failure, what: &str) -> Error {
        self.fault(
            tokens,
            failure.token,
            &format!("pest can't parse the {what} here{}", failure.cause),
        )
    }

    fn fault(&self, tokens: &[Lexeme], number: usize, message: &str) -> Error {
        Error::input(message).at(tokens
            .get(number)
            .map_or(self.source.len(), |token| token.start as usize))
    }

    fn pest_lexer(&self, text: &'a str) -> PestLexer<'a> {
        PestLexer::new(&self.referee.rules, &self.lexer.recognizer, text)
    }

    /// Our tokens of the source, once pest has found each where we did.
    fn read_source(&self) -> Result<(Vec<Lexeme>, Records)> {
        let recognizer = &self.lexer.recognizer;
        let mut pest = self.pest_lexer(self.source);
        let mut tokens = Vec::new();
        let mut records = Records::default();
        let mut last_end = 0;
        for lexeme in self.lexer.lexemes(self.source) {
            let lexeme @ Lexeme { kind, mode, .. } = lexeme?;
            let start = lexeme.start as usize;
            let text = &self.source[lexeme.range()];
            if kind != TokenKind::VERBATIM && pest.token(start, mode)? != (PestToken { kind, text })
            {
                let message = format!(
                    "pest does not read {} as {}",
                    quote(text),
                    quote(recognizer.rules.name(kind))
                );
                return Err(Error::input(message).at(start));
            }
            if recognizer.role(kind) != Role::Comment {
                if self.lexer.syntax.is_some() {
                    let (_, gap) =
                        pest.skip(last_end, recognizer.modes.unguided, |at| at >= start)?;
                    records.push(gap, kind, text);
                }
                tokens.push(lexeme);
                last_end = lexeme.end as usize;
            }
        }
        Ok((tokens, records))
    }

    /// Has pest find each of `tokens` in the output, and nothing else. The `mentions` among them may have new names.
    fn read_output(
        &self,
        output: &'a str,
        tokens: &[Lexeme],
        mentions: &[Mention],
    ) -> Result<Reading<'a>> {
        let output = output.strip_prefix(BYTE_ORDER_MARK).unwrap_or(output);
        let mut cursor = OutputCursor {
            pest: self.pest_lexer(output),
            lexer: self.lexer,
            output,
            at: 0,
        };
        let mut reading = Reading {
            records: Records::default(),
            names: Vec::new(),
        };
        let mut mentions = mentions.iter().peekable();
        for (number, token) in tokens.iter().enumerate() {
            let text = self.wanted(token);
            let mention = mentions.next_if(|mention| mention.token == number);
            let found = match (mention, &self.lexer.config.scopes) {
                (Some(mention), Some(scopes)) => {
                    cursor.take_name(token, text, mention.rule, scopes)?
                }
                _ => cursor.take(token, Some(text))?,
            };
            let Some((gap, found)) = found else {
                let message = format!("pest does not find {} in the output", quote(text));
                return Err(Error::input(message).at(token.start as usize));
            };
            reading.records.push(gap, found.kind, found.text);
            reading.names.extend(mention.map(|_| found.text));
        }
        match cursor.rest()? {
            "" | "\n" => Ok(reading),
            extra => {
                let message = format!("pest finds {} at the end of the output", quote(extra));
                Err(Error::input(message).at(self.source.len()))
            }
        }
    }

    /// The text that a token should have in the output.
    fn wanted(&self, token: &Lexeme) -> &'a str {
        let word = &self.source[token.range()];
        let rules = &self.lexer.recognizer.rules;
        match &self.lexer.config.rename {
            Some(rename) if rules.token_rule(&rename.rule) == Some(token.kind) => {
                self.names.get(&self.lexer.fold(word)).unwrap_or(word)
            }
            _ => word,
        }
    }
}

/// The tokens and the tree, less the tokens of the `dropped` rules, and the matches that held only those.
fn without<'a>(
    dropped: &[String],
    tokens: &[Lexeme],
    tree: Vec<PestBoundary<'a>>,
) -> (Vec<Lexeme>, Vec<PestBoundary<'a>>) {
    let mut kept = Vec::new();
    let mut boundaries: Vec<PestBoundary> = Vec::new();
    // For each open match, the index of its start among the boundaries, and its first token's number.
    let mut open = Vec::new();
    let mut passed = 0;
    let mut open_drops = 0;
    for boundary in tree {
        if open_drops == 0 {
            kept.extend_from_slice(&tokens[passed..boundary.token]);
        }
        passed = boundary.token;
        if dropped.iter().any(|rule| rule == boundary.rule) {
            open_drops += if boundary.is_end { -1 } else { 1 };
        }
        if !boundary.is_end {
            open.push((boundaries.len(), passed));
        } else if let Some((start, first)) = open.pop()
            && first < passed
            && boundaries[start].token == kept.len()
        {
            boundaries.truncate(start);
            continue;
        }
        boundaries.push(PestBoundary {
            token: kept.len(),
            ..boundary
        });
    }
    kept.extend_from_slice(&tokens[passed..]);
    (kept, boundaries)
}
