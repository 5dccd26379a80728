//! Runs one input through its engine, and prepares the writing of the result.

use std::borrow::Cow;
use std::path::PathBuf;

use memchr::memmem;

use super::file_sink::FileSink;
use super::maps::{outdated_maps, read_input_map};
use super::plan::{Plan, Task};
use super::precompressed::Sibling;
use super::report::Outcome;
use super::write::{PendingWrite, Target, commit, has_contents, is_a_stream};
use crate::encoding::Input;
use crate::engine::Engine;
use crate::error::{Error, Result};
use crate::host::read::{Contents, FileVersion};
use crate::host::threads::on_two_threads;
use crate::minify::{Names, Notes, Site};
use crate::reader::{Schedule, in_turn};
use crate::source_map::MapRequest;
use crate::source_map::url::Link;
use crate::text::INPUT_LIMIT;

/// A smaller input's result is made in memory first, so that a failure leaves not even a folder.
const LARGE_INPUT: usize = 1 << 20;
/// The start of an inline source map's URL in a comment.
const INLINE_MAP_URL: &str = "URL=data:";

/// The result of a task that did not fail.
pub struct TaskResult<'a> {
    pub outcome: Outcome,
    /// The new contents of its map and its target, until they are committed.
    pub writes: Vec<PendingWrite<'a>>,
    pub unread_map: Option<String>,
    pub outdated_maps: Vec<PathBuf>,
    pub notes: Notes,
    pub bytes_in: usize,
    pub bytes_out: usize,
}

impl TaskResult<'_> {
    pub fn new(outcome: Outcome) -> Self {
        Self {
            outcome,
            writes: Vec::new(),
            unread_map: None,
            outdated_maps: Vec::new(),
            notes: Notes::default(),
            bytes_in: 0,
            bytes_out: 0,
        }
    }

    pub fn commit(mut self) -> Result<Self> {
        commit(std::mem::take(&mut self.writes))?;
        Ok(self)
    }
}

/// Transforms the bytes of a task's input. The caller commits the writes.
pub fn transform<'a>(
    plan: &'a Plan,
    task: &'a Task,
    engine: &Engine,
    source: &Contents,
    names: &mut Names,
) -> Result<TaskResult<'a>> {
    let mut engine = Cow::Borrowed(engine);
    if let Some(observers) = &plan.observers {
        let file_name = task.input.file_name().unwrap_or_default().to_string_lossy();
        engine.to_mut().site = Site {
            observers: Some(observers.clone()),
            // The analysis pass reads only regular files.
            includes_source: source.version.is_some(),
            is_classic_script: observers.is_classic_script(&file_name),
        };
    }
    let engine = &*engine;
    let mut job = Job {
        plan,
        task,
        engine,
        source,
        result: TaskResult::new(Outcome::Current),
    };
    // An error about the target names that file already.
    job.run(names).map_err(|error| error.in_file(&task.input))?;
    let mut result = job.result;
    result.bytes_in = source.bytes.len();
    if !result.writes.is_empty() {
        result.outdated_maps = outdated_maps(task, engine, &source.bytes);
    }
    Ok(result)
}

struct Job<'a, 's> {
    plan: &'a Plan<'a>,
    task: &'a Task,
    engine: &'s Engine,
    source: &'s Contents,
    result: TaskResult<'a>,
}

impl<'a> Job<'a, '_> {
    fn run(&mut self, names: &mut Names) -> Result<()> {
        let batch = self.plan.batch;
        let input = self.engine.read(&self.source.bytes)?;
        let target = self.plan.target(self.task);
        if let Some(target) = target.filter(|&target| self.can_write_as_it_reads(&input, target)) {
            return self.minify_to_file(&input, names, target);
        }
        let mut map = None;
        let text = if let (Some(map_task), Some(target)) = (&self.task.map, target) {
            let request = MapRequest {
                read_map: &|path| read_input_map(&self.task.input, path),
                ..MapRequest::new(&map_task.source, target.path)
            };
            let mapped = self.engine.run_mapped_on(
                input.text(),
                names,
                &request,
                self.schedule(),
                &mut self.result.notes,
            )?;
            map = Some(mapped.map);
            self.result.unread_map = mapped.unread_map;
            mapped.code
        } else if batch.encode && batch.shortest {
            self.engine.encode_shortest(input.text())?
        } else if batch.encode {
            self.engine.encode(input.text())?
        } else {
            self.engine
                .run_on(input.text(), names, self.schedule(), &mut self.result.notes)?
        };
        if target.is_none() && input.is_plain_utf8() {
            self.result.bytes_out = text.len();
            self.result.outcome = Outcome::Text(text);
            return Ok(());
        }
        let bytes = input.bytes_of(text)?;
        self.result.bytes_out = bytes.len();
        if let Some(target) = target {
            return self.write_result(target, &bytes, map);
        }
        self.result.outcome = match String::from_utf8(bytes) {
            Ok(text) => Outcome::Text(text),
            Err(not_utf8) => Outcome::Bytes(not_utf8.into_bytes()),
        };
        Ok(())
    }

    fn schedule(&self) -> Schedule {
        match self.plan.batch.jobs {
            Some(1) => in_turn,
            _ => on_two_threads,
        }
    }

    fn can_write_as_it_reads(&self, input: &Input, target: Target) -> bool {
        let batch = self.plan.batch;
        let has_other_outputs = self.task.map.is_some() || !self.task.siblings.is_empty();
        let is_needed_whole =
            batch.check || batch.in_place || has_other_outputs || !input.is_plain_utf8();
        // Mangling writes nothing until it has read all, and a signal would wait for it meanwhile.
        let writes_early = self.engine.minifier().is_some() && !self.engine.mangles();
        let is_large = input.text().len() >= LARGE_INPUT;
        is_large && writes_early && !is_needed_whole && !is_a_stream(target.path)
    }

    fn minify_to_file(
        &mut self,
        input: &Input,
        names: &mut Names,
        target: Target<'a>,
    ) -> Result<()> {
        let mut minified = Ok(());
        let write = target.prepare_with(|file| {
            let mut sink = FileSink::new(file);
            minified = self.engine.minify_into(
                input.text(),
                names,
                self.schedule(),
                &mut self.result.notes,
                &mut sink,
            );
            self.result.bytes_out = sink.finish(self.engine.adds_final_newline(input.text()))?;
            Ok(())
        });
        minified?;
        self.result.writes.push(write?);
        Ok(())
    }

    /// Writes the map, if there is one, and then the result, unless that would replace an equal input.
    fn write_result(
        &mut self,
        target: Target<'a>,
        bytes: &[u8],
        map: Option<String>,
    ) -> Result<()> {
        let is_unchanged = bytes == self.source.bytes;
        if self.plan.batch.in_place && !is_unchanged {
            self.check_inline_maps(bytes)?;
        }
        if let (Some(map_task), Some(json)) = (&self.task.map, map) {
            let path = &map_task.target;
            if !map_task.replaces_another_map {
                self.write(Target { path, ..target }, json.as_bytes(), None)?;
            } else if !is_unchanged {
                return Err(Error::input(format!(
                    "the new source map would replace {}, which this file does not point to; move that map away first, since it may hold the only copy of the source",
                    path.display()
                )));
            }
        }
        if !self.plan.batch.in_place {
            self.write(target, bytes, None)?;
        } else if !is_unchanged {
            self.write(target, bytes, self.source.version)?;
        }
        for sibling in &self.task.siblings {
            self.write_sibling(sibling, target, bytes)?;
        }
        Ok(())
    }

    /// Rejects an `output` that lacks an inline source map of the input, unless the new map includes that one.
    fn check_inline_maps(&self, output: &[u8]) -> Result<()> {
        let input = self.engine.read(&self.source.bytes)?;
        let text = input.text();
        let offsets: Vec<usize> = memmem::find_iter(text.as_bytes(), INLINE_MAP_URL).collect();
        let Some(&first_offset) = offsets.first() else {
            return Ok(());
        };
        let chained_url = self
            .task
            .map
            .as_ref()
            .and_then(|_| self.engine.source_map_url(text));
        let is_chained = chained_url.is_some_and(|url| matches!(Link::new(url), Link::Inline(_)));
        let retained_count = memmem::find_iter(output, INLINE_MAP_URL).count();
        if offsets.len() <= retained_count + usize::from(is_chained) {
            return Ok(());
        }
        let message = "`--in-place` would delete this inline source map, which may be the only copy of a source; \
                       write to another directory with `-o`, or chain a file's final map with `--source-map`";
        Err(Error::input(message).at(first_offset).in_text(text))
    }

    /// Regenerates a precompressed sibling from `output`, unless it is unrelated to the input or is still current.
    fn write_sibling(
        &mut self,
        sibling: &'a Sibling,
        target: Target<'a>,
        output: &[u8],
    ) -> Result<()> {
        let target = Target {
            path: &sibling.target,
            ..target
        };
        let in_place = self.plan.batch.in_place;
        let old = Contents::read(&sibling.input, INPUT_LIMIT, false)?;
        if output != self.source.bytes {
            if sibling
                .codec
                .decompresses_to(&old.bytes, &self.source.bytes)
            {
                let compressed = sibling.codec.compress(output);
                let compressed = compressed.map_err(|cause| Error::io(&sibling.target, cause))?;
                return self.write(target, &compressed, old.version.filter(|_| in_place));
            }
            let message = format!(
                "not regenerated, since it does not decompress to the contents of {}",
                self.task.input.display()
            );
            let warning = Error::io(&sibling.input, message);
            self.result.notes.warnings.push(warning);
        }
        if in_place {
            return Ok(());
        }
        self.write(target, &old.bytes, None)
    }

    /// Prepares a write or, under `check`, notes whether it would change the target.
    fn write(
        &mut self,
        target: Target<'a>,
        bytes: &[u8],
        replaces: Option<FileVersion>,
    ) -> Result<()> {
        if !self.plan.batch.check {
            let mut write = target.prepare(bytes)?;
            write.replaces = replaces;
            self.result.writes.push(write);
        } else if !has_contents(target.path, bytes) {
            self.result.outcome = Outcome::WouldChange;
        }
        Ok(())
    }
}
