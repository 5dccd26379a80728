//! What only a minifier's engine does: warnings, source maps and names.

use super::Engine;
use crate::error::{Error, Result};
use crate::minify::{Minifier, Names, Notes, Request, Sink};
use crate::reader::{Schedule, in_turn};
use crate::source_map::{MapRequest, Mapped};
use crate::text::end_line;

impl Engine {
    /// What minifying an input warns of, such as embedded code that doesn't parse and so stays as it is.
    ///
    /// ```
    /// use textmill::{Config, Engine};
    ///
    /// let warnings = Engine::new(&Config::load("html")?)?.warnings("<script>a = (;)</script>")?;
    /// assert_eq!(warnings[0].place().map(|place| place.column), Some(14));
    /// # Ok::<(), textmill::Error>(())
    /// ```
    pub fn warnings(&self, input: &str) -> Result<Vec<Error>> {
        Ok(self.notes(input)?.warnings)
    }

    pub(crate) fn notes(&self, input: &str) -> Result<Notes> {
        let mut notes = Notes::default();
        self.run_on(input, &mut Names::default(), in_turn, &mut notes)?;
        Ok(notes)
    }

    /// Has the minifier write to `sink`.
    pub(crate) fn minify_into(
        &self,
        input: &str,
        names: &mut Names,
        schedule: Schedule,
        notes: &mut Notes,
        sink: &mut dyn Sink,
    ) -> Result<()> {
        let minifier = self.minifier().expect("the caller has made sure");
        let parts = self.parts(input)?;
        let request = Request {
            source: parts.text,
            reserved: &parts.reserved,
            names,
            schedule,
            notes: Some(notes),
            site: self.site.clone(),
        };
        minifier
            .minify_into(request, sink)
            .map_err(|error| parts.place(error))?;
        for warning in &mut notes.warnings {
            *warning = parts.place(warning.clone());
        }
        Ok(())
    }

    /// Minifies one input, and makes its source map. If the input points to a map of its own, the two are chained.
    ///
    /// ```
    /// use textmill::{Config, Engine, MapRequest, Names};
    ///
    /// let css = Engine::new(&Config::load("css")?)?;
    /// let request = MapRequest::new("../src/a.css".as_ref(), "a.css".as_ref());
    /// let mapped = css.run_mapped("a { top: 0 }", &mut Names::default(), &request)?;
    /// assert_eq!(mapped.code, "a{top:0}\n/*# sourceMappingURL=a.css.map */\n");
    /// assert!(mapped.map.contains(r#""sources":["../src/a.css"]"#));
    /// # Ok::<(), textmill::Error>(())
    /// ```
    pub fn run_mapped(
        &self,
        input: &str,
        names: &mut Names,
        request: &MapRequest,
    ) -> Result<Mapped> {
        self.run_mapped_on(input, names, request, in_turn, &mut Notes::default())
    }

    pub(crate) fn run_mapped_on(
        &self,
        input: &str,
        names: &mut Names,
        map_request: &MapRequest,
        schedule: Schedule,
        notes: &mut Notes,
    ) -> Result<Mapped> {
        self.check_maps()?;
        if self.is_hashed(input.as_bytes()) {
            let message = "minifying this input would invalidate its hash in another file";
            return Err(Error::input(message));
        }
        let parts = self.parts(input)?;
        let mut trace = self.mapper.trace(&parts);
        self.minify_into(input, names, schedule, notes, &mut trace)?;
        if self.adds_final_newline(input) {
            end_line(&mut trace.code);
        }
        let mapped = self.mapper.map(&parts, trace, map_request);
        let mut mapped = mapped.map_err(|error| error.in_text(parts.input))?;
        self.encodings.restore_bom(input, &mut mapped.code);
        Ok(mapped)
    }

    /// Refuses an engine of whose output no map can be made.
    pub(crate) fn check_maps(&self) -> Result<()> {
        if self.minifier().is_none() {
            return Err(Error::config("only a minifier can make a source map"));
        }
        self.mapper.check()
    }

    /// Whether the language has a comment that points to a map.
    pub(crate) fn has_map_comments(&self) -> bool {
        self.mapper.has_comments()
    }

    /// The URL of the map that an input points to, if the input is valid.
    pub(crate) fn source_map_url<'a>(&self, input: &'a str) -> Option<&'a str> {
        let parts = self.parts(input).ok()?;
        self.mapper.url_in(&parts).ok()?
    }

    /// Whether it gives local variables short names: its config says `mangle`, and has scopes and a syntax.
    pub fn mangles(&self) -> bool {
        self.mangles
    }

    /// Whether the inputs of a batch must be given the same [`Names`].
    pub fn shares_names(&self) -> bool {
        self.minifier().is_some_and(Minifier::shares_names)
    }
}
