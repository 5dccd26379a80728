//! `tokens`.

use std::ops::ControlFlow;
use std::path::PathBuf;

use clap::Args;
use textmill::batch::read_file;
use textmill::error::{offset_of, printable};
use textmill::minify::MarkupMinifier;
use textmill::reader::Token;
use textmill::{Engine, Lexer, Result, Role, TreeItem, TreeReader};

use crate::output::print;
use crate::{Chosen, Passed};

/// Output is written when this many bytes of it are waiting.
const BUFFER_SIZE: usize = 1 << 16;
/// Deeper rules are indented no further.
const DEEPEST_INDENT: usize = 60;

/// Print what a minifier's lexer sees: each token's place, rule and text
#[derive(Args)]
#[command(after_help = "Example:\n  echo 'x = 1 -- one' | textmill tokens lua --tree")]
pub struct Tokens {
    #[command(flatten)]
    chosen: Chosen,
    /// The file; `-` is standard input
    #[arg(default_value = "-")]
    path: PathBuf,
    /// Show the parse tree; silent rules are left out
    #[arg(long)]
    tree: bool,
}

impl Tokens {
    pub fn run(self) -> Result<Passed> {
        let config = self.chosen.load()?;
        let mut language = config.minifier()?.clone();
        let engine = Engine::new(&config)?;
        let bytes = read_file(&self.path)?;
        let input = engine
            .read(&bytes)
            .map_err(|error| error.in_file(&self.path))?;
        let input = input.text();
        let (source, reserved) = engine
            .unframe(input)
            .map_err(|error| error.in_file(&self.path))?;
        language
            .reserved
            .extend(reserved.into_iter().map(String::from));

        let mut listing = Listing::new(input, source);
        let outcome = if self.tree {
            let reader = TreeReader::new(&language).map_err(|error| config.locate(error))?;
            reader.read(source, |item| listing.add_item(item))
        } else if language.markup.is_some() {
            let minifier = MarkupMinifier::new(&language)?;
            let tokens = minifier.tokens(source);
            tokens.map(|tokens| tokens.iter().for_each(|token| listing.add_token(token)))
        } else {
            let lexer = Lexer::new(&language)?;
            lexer
                .tokens(source)
                .try_for_each(|token| token.map(|token| listing.add_token(&token)))
        };
        listing.flush();
        let _ = listing.state?;
        outcome.map_err(|error| {
            error
                .within(source, input)
                .in_text(input)
                .in_file(&self.path)
        })?;
        Ok(true)
    }
}

struct Listing<'a> {
    input: &'a str,
    /// Where the source starts in the input.
    offset: usize,
    /// The last token's line, column and offset. They only move forward, so that a long text is counted once.
    line: usize,
    column: usize,
    counted: usize,
    depth: usize,
    buffer: String,
    /// What the last write returned. Nothing is written after an error or a closed pipe.
    state: Result<ControlFlow<()>>,
}

impl<'a> Listing<'a> {
    fn new(input: &'a str, source: &str) -> Self {
        Self {
            input,
            offset: offset_of(source, input),
            line: 1,
            column: 1,
            counted: 0,
            depth: 0,
            buffer: String::new(),
            state: Ok(ControlFlow::Continue(())),
        }
    }

    fn add_token(&mut self, token: &Token) {
        let rule = match token.role {
            Role::Reserved => "reserved".to_owned(),
            Role::Verbatim => "verbatim".to_owned(),
            Role::Comment => format!("{} (skip)", token.name),
            _ => token.name.to_owned(),
        };
        let place = self.place_of(token);
        self.add_line(&place, &format!("{rule:<16} {}", printable(token.text)));
    }

    fn add_item(&mut self, item: TreeItem) {
        match item {
            TreeItem::Start(rule) => {
                self.add_line("", rule);
                self.depth += 1;
            }
            TreeItem::Token(token) => {
                let place = self.place_of(&token);
                self.add_line(&place, &format!("`{}`", printable(token.text)));
            }
            TreeItem::End => self.depth -= 1,
        }
    }

    fn place_of(&mut self, token: &Token) -> String {
        let rest = &self.input[self.counted..];
        let start = self.offset + token.start;
        for (at, c) in rest[..start - self.counted].char_indices() {
            let ends_line = c == '\n' || (c == '\r' && !rest[at..].starts_with("\r\n"));
            self.line += usize::from(ends_line);
            self.column = if ends_line { 1 } else { self.column + 1 };
        }
        self.counted = start;
        format!("{}:{}", self.line, self.column)
    }

    fn add_line(&mut self, place: &str, text: &str) {
        let indent = "  ".repeat(self.depth.min(DEEPEST_INDENT));
        self.buffer += &format!("{place:<8} {indent}{text}\n");
        if self.buffer.len() > BUFFER_SIZE {
            self.flush();
        }
    }

    fn flush(&mut self) {
        let lines = std::mem::take(&mut self.buffer);
        if let Ok(ControlFlow::Continue(())) = self.state {
            self.state = print(lines);
        }
    }
}
