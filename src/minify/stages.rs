//! The stages, in their order. Each is a plain loop over the tokens of one stretch, which stay in the cache.

use std::sync::Arc;

use super::comments::{CommentFilter, CommentRules};
use super::draft::Draft;
use super::edits::{EditMaker, EditTexts};
use super::embed::{Notes, TokenEmbedding};
use super::held::HeldTokens;
use super::lines::LineKeeper;
use super::mangle::{MangleRules, Mangler};
use super::names::Names;
use super::namespaces::NamespaceReader;
use super::observers::{Analyzer, Observers};
use super::rename::{RenameRules, Renamer};
use super::rewrite::{RewriteRules, SiteFinder};
use super::sink::{Chunk, Printer, Sink};
use super::spacing::{Spacer, SpacingRules};
use super::{Minifier, Request};
use crate::config::MinifierConfig;
use crate::error::Result;
use crate::lexer::Lexeme;
use crate::reader::{Lexer, Tokens, in_turn};
use crate::scopes::{Locals, OutlineReader};

/// The minifier that a config describes: it skips, renames, and writes the fewest safe spaces.
#[derive(Debug)]
pub struct TokenMinifier {
    pub(crate) lexer: Arc<Lexer>,
    comments: CommentRules,
    rename: Option<RenameRules>,
    mangle: Option<MangleRules>,
    rewrites: Option<RewriteRules>,
    embeddings: Vec<TokenEmbedding>,
    spacing: SpacingRules,
    analyzer: Option<Analyzer>,
}

impl TokenMinifier {
    /// Compiles a config.
    pub fn new(config: &MinifierConfig) -> Result<Self> {
        Self::with_lexer(Lexer::new(config)?)
    }

    /// The same minifier with no fast path: far slower, and what the fast paths are tested against.
    pub fn plain(config: &MinifierConfig) -> Result<Self> {
        Self::with_lexer(Lexer::plain(config)?)
    }

    fn with_lexer(lexer: Lexer) -> Result<Self> {
        let config = &lexer.config;
        let recognizer = &lexer.recognizer;
        let rename = config
            .rename
            .as_ref()
            .map(|rename| RenameRules::new(rename, &lexer));
        let mangle = config
            .mangled_scopes()
            .map(|scopes| MangleRules::new(scopes, &lexer));
        Ok(Self {
            mangle: mangle.transpose()?,
            comments: CommentRules::new(config)?,
            rename: rename.transpose()?,
            rewrites: RewriteRules::new(&lexer)?,
            embeddings: TokenEmbedding::all(config, recognizer)?,
            spacing: SpacingRules::new(config, recognizer)?,
            analyzer: Analyzer::new(&lexer)?,
            lexer: Arc::new(lexer),
        })
    }

    /// Takes a source through all the stages.
    fn run(&self, request: Request, sink: &mut dyn Sink) -> Result<()> {
        let Request {
            source,
            names,
            schedule,
            notes,
            site,
            ..
        } = request;
        if let Some(rename) = &self.rename {
            rename.survey(&self.lexer, source, names, schedule)?;
        }
        let mut draft = Draft::new(source);
        let mut filters = Filters::new(self, names);
        let mut unread_notes = Notes::default();
        let mut writer = Writer::new(self, sink, notes.unwrap_or(&mut unread_notes));
        if self.mangle.is_none() && self.rewrites.is_none() {
            self.lexer.read(source, schedule, |tokens| {
                draft.take(tokens);
                filters.run(&mut draft, &tokens.comments)?;
                writer.run(&mut draft)
            })?;
            return writer.finish(draft, &filters.comments.last_comments);
        }

        // A name may be used before it is declared, so nothing is written until all has been read.
        let mut survey = Survey::new(self, source, site.is_classic_script);
        let mut held = HeldTokens::new(source);
        self.lexer.read(source, schedule, |tokens| {
            survey.read_names(tokens);
            draft.take(tokens);
            filters.run(&mut draft, &tokens.comments)?;
            if let Some(sites) = &mut survey.sites {
                sites.read(&draft, &tokens.boundaries);
            }
            held.add(&draft);
            Ok(())
        })?;
        let mut draft = Draft::new(source);
        let mut changes = survey.into_changes(&mut draft)?;
        held.release(&mut draft, |draft| {
            changes.apply(draft);
            writer.run(draft)
        })?;
        writer.finish(draft, &filters.comments.last_comments)
    }
}

impl Minifier for TokenMinifier {
    fn minify(
        &self,
        source: &str,
        reserved: &[&str],
        names: &mut Names,
        out: &mut String,
    ) -> Result<()> {
        let mut request = Request::new(source, names);
        request.reserved = reserved;
        self.minify_into(request, out)
    }

    fn minify_into(&self, request: Request, sink: &mut dyn Sink) -> Result<()> {
        match request.reserved {
            [] => self.run(request, sink),
            reserved => Self::with_lexer(self.lexer.with_reserved(reserved)?)?.run(request, sink),
        }
    }

    fn shares_names(&self) -> bool {
        self.rename.is_some()
    }

    fn survey(&self, source: &str, names: &mut Names) -> Result<()> {
        match &self.rename {
            Some(rename) => rename.survey(&self.lexer, source, names, in_turn),
            None => Ok(()),
        }
    }

    fn collect_observers(&self, source: &str, observers: &mut Observers) -> Result<()> {
        match &self.analyzer {
            Some(analyzer) => analyzer.collect(&self.lexer, source, observers),
            None => Ok(()),
        }
    }
}

/// The stages that drop and change tokens as they are read.
struct Filters<'a> {
    comments: CommentFilter<'a>,
    lines: LineKeeper<'a>,
    renamer: Option<Renamer<'a>>,
}

impl<'a> Filters<'a> {
    fn new(minifier: &'a TokenMinifier, names: &'a mut Names) -> Self {
        let lexer = &minifier.lexer;
        let rename = minifier.rename.as_ref();
        Self {
            comments: CommentFilter::new(&minifier.comments, &lexer.recognizer),
            lines: LineKeeper::new(&lexer.recognizer, lexer.config.keep_lines),
            renamer: rename.map(|rules| Renamer::new(rules, lexer, names)),
        }
    }

    fn run(&mut self, draft: &mut Draft, comments: &[usize]) -> Result<()> {
        let kept_comments = self.comments.run(draft, comments);
        self.lines.run(draft, &kept_comments);
        if let Some(renamer) = &mut self.renamer {
            renamer.rename(draft)?;
        }
        Ok(())
    }
}

/// The stages that must read a whole text before they can change it.
struct Survey<'a> {
    minifier: &'a TokenMinifier,
    outline: Option<OutlineReader<'a>>,
    namespaces: Vec<NamespaceReader<'a>>,
    sites: Option<SiteFinder<'a>>,
}

/// What those stages then do to the text.
struct Changes<'a> {
    mangler: Option<Mangler<'a>>,
    edits: EditMaker,
}

impl<'a> Survey<'a> {
    fn new(minifier: &'a TokenMinifier, source: &'a str, is_classic_script: bool) -> Self {
        let lexer = &minifier.lexer;
        let is_module = lexer.config.standalone && !is_classic_script;
        let mangle = minifier.mangle.as_ref();
        let rewrites = minifier.rewrites.as_ref();
        Self {
            minifier,
            outline: mangle
                .map(|rules| OutlineReader::new(&rules.scopes, lexer, source, is_module)),
            namespaces: NamespaceReader::all(lexer),
            sites: rewrites.map(|rules| SiteFinder::new(rules, lexer, source)),
        }
    }

    fn read_names(&mut self, tokens: &Tokens) {
        if let Some(outline) = &mut self.outline {
            outline.read(tokens);
        }
        for namespace in &mut self.namespaces {
            namespace.read(tokens);
        }
    }

    fn into_changes(self, draft: &mut Draft) -> Result<Changes<'a>> {
        let lexer = &self.minifier.lexer;
        let mut texts = EditTexts::default();
        let mut edits = Vec::new();
        let mut mangler = None;
        if let Some((rules, outline)) = self.minifier.mangle.as_ref().zip(self.outline) {
            mangler = Some(Mangler::new(rules, lexer, Locals::find(outline)?, draft)?);
            for namespace in self.namespaces {
                edits.extend(namespace.edits(rules, &mut texts, draft)?);
            }
        }
        if let Some(sites) = self.sites {
            let variables = mangler.iter().flat_map(Mangler::renamed_offsets);
            let mut renamed: Vec<u32> = variables.collect();
            renamed.extend(edits.iter().map(|edit| edit.source.start));
            renamed.sort();
            edits.extend(sites.edits(&renamed, &mut texts, draft)?);
        }
        let edits = EditMaker::new(edits, texts, lexer.config.keep_lines);
        Ok(Changes { mangler, edits })
    }
}

impl Changes<'_> {
    fn apply(&mut self, draft: &mut Draft) {
        if let Some(mangler) = &mut self.mangler {
            mangler.rename(draft);
        }
        self.edits.apply(draft);
    }
}

/// The stages that make text of tokens.
struct Writer<'a> {
    minifier: &'a TokenMinifier,
    notes: &'a mut Notes,
    spacer: Spacer<'a>,
    printer: Printer,
    sink: &'a mut dyn Sink,
}

impl<'a> Writer<'a> {
    fn new(minifier: &'a TokenMinifier, sink: &'a mut dyn Sink, notes: &'a mut Notes) -> Self {
        Self {
            minifier,
            notes,
            spacer: Spacer::new(&minifier.spacing, &minifier.lexer.recognizer),
            printer: Printer::default(),
            sink,
        }
    }

    fn run(&mut self, draft: &mut Draft) -> Result<()> {
        for embedding in &self.minifier.embeddings {
            embedding.run(draft, &self.minifier.lexer.recognizer, self.notes);
        }
        self.spacer.space(draft)?;
        self.sink
            .write(self.printer.print(draft, &self.spacer.gaps));
        Ok(())
    }

    /// Writes the tokens that have been waiting, and ends the output.
    fn finish(mut self, mut draft: Draft, last_comments: &[Lexeme]) -> Result<()> {
        draft.clear();
        let mut ending = Chunk::new(self.spacer.finish(&mut draft)?);
        self.sink
            .write(self.printer.print(&draft, &self.spacer.gaps));
        ending.last_comments = Some(last_comments);
        self.sink.write(ending);
        Ok(())
    }
}
