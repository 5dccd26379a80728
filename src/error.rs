//! The one error type.
//!
//! Low modules know only a byte offset or a config key. Whoever holds the text turns that into a
//! [`Place`], so no hot loop counts lines.

use std::borrow::Cow;
use std::fmt;
use std::path::Path;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};

/// The result of anything in this crate that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Whose fault an [`Error`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The config, a file that it names, or the way that it was asked to run.
    Config,
    /// The text being transformed, or reading or writing it.
    Input,
}

/// What went wrong, and where. Its `Display` is `file:line:column: cause`, then the offending text.
#[derive(Clone, Debug)]
pub struct Error(Box<Details>);

#[derive(Clone, Debug)]
struct Details {
    kind: ErrorKind,
    message: String,
    offset: Option<usize>,
    key: Vec<String>,
    rule: Option<String>,
    file: Option<String>,
    place: Option<Place>,
}

/// A position in a text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Place {
    /// The line, from 1.
    pub line: usize,
    /// The column in characters, from 1.
    pub column: usize,
    before: String,
    after: String,
}

impl Error {
    fn new(kind: ErrorKind, message: String) -> Self {
        Self(Box::new(Details {
            kind,
            message,
            offset: None,
            key: Vec::new(),
            rule: None,
            file: None,
            place: None,
        }))
    }

    /// A fault in the text being transformed. Add its position with [`Error::at`].
    pub fn input(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Input, message.into())
    }

    /// A fault in a config or in how it is used.
    pub fn config(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Config, message.into())
    }

    /// A failure to read or write a file.
    pub fn io(path: &Path, cause: impl fmt::Display) -> Self {
        Self::input(cause.to_string()).in_file(path)
    }

    /// Sets the byte offset of the fault in the text that the failing call was given.
    #[must_use]
    pub fn at(mut self, offset: usize) -> Self {
        self.0.offset = Some(offset);
        self
    }

    /// Names the file that the fault is in, unless one is named already. `-` is standard input.
    #[must_use]
    pub fn in_file(mut self, path: impl AsRef<Path>) -> Self {
        let name = path.as_ref().to_string_lossy();
        self.0.file.get_or_insert_with(|| {
            if name == "-" {
                "<stdin>".into()
            } else {
                name.into_owned()
            }
        });
        self
    }

    /// Turns the offset into a [`Place`] in `text`.
    #[must_use]
    pub fn in_text(mut self, text: &str) -> Self {
        if let (Some(offset), None) = (self.0.offset, &self.0.place) {
            self.0.place = Some(Place::new(text, offset));
        }
        self
    }

    /// Whose fault this is.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// The cause, without the place.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// The file that the fault is in, where that is known.
    pub fn file(&self) -> Option<&str> {
        self.0.file.as_deref()
    }

    /// The line and column, where they are known.
    pub fn place(&self) -> Option<&Place> {
        self.0.place.as_ref()
    }

    /// Makes this a fault of the config, at the key that `path` leads to. An index is a segment too.
    pub(crate) fn at_key(mut self, path: &[&dyn fmt::Display]) -> Self {
        self.0.kind = ErrorKind::Config;
        self.0.key = path.iter().map(ToString::to_string).collect();
        self
    }

    /// Forgets the line and column, for an offset that is moved to another text.
    pub(crate) fn without_place(mut self) -> Self {
        self.0.place = None;
        self
    }

    /// Moves the place down, for a text that comes after so many lines.
    pub(crate) fn after_lines(mut self, lines: usize) -> Self {
        if let Some(place) = &mut self.0.place {
            place.line += lines;
        }
        self
    }

    /// Makes this a fault of the grammar's rule with this name.
    pub(crate) fn in_rule(mut self, name: &str) -> Self {
        self.0.rule = Some(name.to_owned());
        self
    }

    pub(crate) fn offset(&self) -> Option<usize> {
        self.0.offset
    }

    pub(crate) fn rule(&self) -> Option<&str> {
        self.0.rule.as_deref()
    }

    /// The config key to blame, unless the fault has a better place.
    pub(crate) fn key(&self) -> &[String] {
        if self.0.place.is_some() {
            &[]
        } else {
            &self.0.key
        }
    }

    /// Moves a fault that names a file, but no place in it, into its message.
    pub(crate) fn flatten(mut self) -> Self {
        if let (None, Some(file)) = (&self.0.place, self.0.file.clone()) {
            self.0.message = format!("{file}: {}", self.0.message);
            self.0.file = None;
        }
        self
    }

    /// Makes an offset into `part` an offset into `whole`, of which it is a slice.
    #[must_use]
    pub fn within(mut self, part: &str, whole: &str) -> Self {
        self.0.offset = self
            .0
            .offset
            .map(|offset| offset.saturating_add(offset_of(part, whole)));
        self
    }
}

/// Where `part` starts in `whole`, of which it is a slice, in bytes.
pub fn offset_of(part: &str, whole: &str) -> usize {
    part.as_ptr().addr().saturating_sub(whole.as_ptr().addr())
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Details {
            message,
            file,
            place,
            ..
        } = &*self.0;
        let message = printable(message);
        let file = file
            .as_deref()
            .map(|file| format!("{}:", printable(file)))
            .unwrap_or_default();
        match place {
            Some(place) => write!(
                f,
                "{file}{}:{}: {message}\n{}",
                place.line,
                place.column,
                place.excerpt()
            ),
            None if file.is_empty() => f.write_str(&message),
            None => write!(f, "{file} {message}"),
        }
    }
}

impl std::error::Error for Error {}

impl Place {
    /// How many characters of the line are kept on each side. An excerpt shows fewer.
    const KEPT: usize = 200;
    const EXCERPT_WIDTH: usize = 100;

    pub(crate) fn new(text: &str, offset: usize) -> Self {
        let offset = (0..=offset.min(text.len()))
            .rfind(|&at| text.is_char_boundary(at))
            .unwrap_or(0);
        let (head, tail) = text.split_at(offset);
        let lead = head.rsplit(['\n', '\r']).next().unwrap_or(head);
        let first_kept = lead
            .char_indices()
            .rev()
            .nth(Self::KEPT)
            .map_or(0, |(at, _)| at);
        let rest = tail
            .chars()
            .take(Self::KEPT)
            .take_while(|c| !matches!(c, '\n' | '\r'));
        let show = |text: &str| printable(&text.replace('\t', " ")).into_owned();
        Self {
            line: 1 + count_line_breaks(head),
            column: 1 + lead.chars().count(),
            before: show(&lead[first_kept..]),
            after: show(&rest.collect::<String>()),
        }
    }

    /// The line, with a mark under the place.
    fn excerpt(&self) -> String {
        let at = self.before.len();
        let snippet = Snippet::source([&*self.before, &self.after, "\n"].concat())
            .line_start(self.line)
            .annotation(AnnotationKind::Primary.span(at..at));
        let report = [Group::with_level(Level::ERROR).element(snippet)];
        Renderer::plain()
            .term_width(Self::EXCERPT_WIDTH)
            .render(&report)
    }
}

/// Counts LF, CRLF and CR.
pub(crate) fn count_line_breaks(text: &str) -> usize {
    let bytes = text.as_bytes();
    let is_crlf = |at: usize| bytes[at..].starts_with(b"\r\n");
    memchr::memchr2_iter(b'\n', b'\r', bytes)
        .filter(|&at| !is_crlf(at))
        .count()
}

/// Escapes the characters that a terminal would obey or hide rather than show.
pub fn printable(text: &str) -> Cow<'_, str> {
    let hidden = |c: char| {
        c.is_control()
            || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{feff}')
    };
    if !text.contains(hidden) {
        return text.into();
    }
    text.chars()
        .map(|c| {
            if hidden(c) {
                c.escape_default().to_string()
            } else {
                c.into()
            }
        })
        .collect()
}

/// Users' text, short enough for a message, in backticks.
pub(crate) fn quote(text: impl fmt::Display) -> String {
    let text = text.to_string();
    match text.char_indices().nth(40) {
        Some((at, _)) => format!("`{}...`", &text[..at]),
        None => format!("`{text}`"),
    }
}

/// A hint at the known name that is nearest to a misspelt one, or nothing if none is near.
pub(crate) fn suggest<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    let name = name.to_lowercase();
    let distance = |other: &str| strsim::damerau_levenshtein(&name, &other.to_lowercase());
    match known
        .into_iter()
        .map(|other| (distance(other), other))
        .min()
    {
        Some((edits, other)) if edits <= 1 + name.len() / 3 => format!("; did you mean `{other}`?"),
        _ => String::new(),
    }
}
