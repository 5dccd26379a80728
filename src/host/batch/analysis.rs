//! The analysis pass of a batch: it collects the observers of every file under the inputs before any is minified.

use std::fs::File;
use std::io::Read;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use walkdir::{DirEntry, WalkDir};

use super::find::{engine_for, has_ending};
use super::plan::{Plan, Task, Work};
use super::resolver::PathResolver;
use crate::bundled;
use crate::config::Config;
use crate::engine::Engine;
use crate::error::Result;
use crate::host::read::{is_stdin, read_file};
use crate::host::threads::in_order;
use crate::minify::Observers;
use crate::text::{INPUT_LIMIT, decode, utf16_order};

/// As in Git, a file is binary if it has a NUL byte among this many first bytes.
const SNIFF_LENGTH: usize = 8_000;
const VERSION_CONTROL_DIRECTORIES: [&str; 4] = [".git", ".hg", ".jj", ".svn"];

/// Returns the observers of the plan's inputs, or `None` if no input can observe another.
pub fn collect_observers(plan: &Plan, resolver: &mut PathResolver) -> Result<Option<Observers>> {
    let Plan { batch, engines, .. } = *plan;
    let used_engines = || plan.tasks.iter().filter_map(|task| task.engine(engines));
    let is_one_file = matches!(&batch.inputs[..], [input] if !input.is_dir());
    if is_one_file || !used_engines().any(Engine::minifies_whole_files) {
        return Ok(None);
    }
    let paths = list_files(plan, resolver);
    let analyzers = Analyzers::new(engines, used_engines().any(Engine::is_observable));
    let mut observers = Observers::default();
    for own_observers in engines.iter().filter_map(Engine::observers) {
        observers.merge(own_observers.clone());
    }
    let mut failure = None;
    let analyze = |index: usize| analyzers.analyze_file(&paths[index]);
    in_order(paths.len(), plan.threads(), analyze, |_, result| {
        match result {
            Ok(found) => observers.merge(found),
            Err(error) => failure = Some(error),
        }
        ControlFlow::Continue(())
    });
    failure.map_or(Ok(Some(observers)), Err)
}

/// Lists the regular files under the inputs. Hidden and excluded files count, since a server may read them.
fn list_files(plan: &Plan, resolver: &mut PathResolver) -> Vec<PathBuf> {
    let output_directory = plan.batch.out.as_ref().map(|out| resolver.resolve(out));
    let mut paths = Vec::new();
    for input in plan.batch.inputs.iter().filter(|input| !is_stdin(input)) {
        let is_included = |entry: &DirEntry| {
            let is_subdirectory = entry.depth() > 0 && entry.file_type().is_dir();
            let mut skipped_names = VERSION_CONTROL_DIRECTORIES.iter();
            !is_subdirectory
                || (!skipped_names.any(|name| entry.file_name() == *name)
                    && Some(resolver.resolve(entry.path())) != output_directory)
        };
        for entry in WalkDir::new(input)
            .into_iter()
            .filter_entry(is_included)
            .flatten()
        {
            let is_link_to_file = entry.path_is_symlink() && entry.path().is_file();
            if entry.file_type().is_file() || is_link_to_file {
                paths.push(entry.into_path());
            }
        }
    }
    paths
}

/// The engines that analyse files: those of the batch, and for other languages the bundled ones.
struct Analyzers<'a> {
    batch_engines: &'a [Engine],
    bundled: Vec<BundledAnalyzer>,
    /// Whether an engine of the batch depends on more than hashes.
    parses_files: bool,
}

struct BundledAnalyzer {
    name: &'static str,
    extensions: Vec<String>,
    /// Compiled when a file first needs it.
    engine: OnceLock<Result<Engine>>,
}

impl<'a> Analyzers<'a> {
    fn new(batch_engines: &'a [Engine], parses_files: bool) -> Self {
        let configs = bundled::config_names().filter(|_| parses_files);
        let bundled = configs.map(|name| BundledAnalyzer {
            name,
            extensions: bundled::read_extensions(name),
            engine: OnceLock::new(),
        });
        Self {
            batch_engines,
            bundled: bundled.collect(),
            parses_files,
        }
    }

    fn find_engine(&self, path: &Path) -> Result<Option<&Engine>> {
        let batch_engine = engine_for(self.batch_engines, path).map(|it| &self.batch_engines[it]);
        if let Some(engine) = batch_engine
            && (engine.file_hashes.is_some() || (self.parses_files && engine.has_analysis))
        {
            return Ok(Some(engine));
        }
        let lists_path = |it: &&BundledAnalyzer| {
            it.extensions
                .iter()
                .any(|extension| has_ending(path, extension))
        };
        let Some(BundledAnalyzer { name, engine, .. }) = self.bundled.iter().find(lists_path)
        else {
            return Ok(None);
        };
        let engine = engine.get_or_init(|| Engine::new(&Config::load(name)?));
        engine.as_ref().map(Some).map_err(Clone::clone)
    }

    /// A file that can't be read has no observers. If it is an input, its own task reports the error.
    fn analyze_file(&self, path: &Path) -> Result<Observers> {
        let mut observers = Observers::default();
        let Some(bytes) = read_if_text(path) else {
            return Ok(observers);
        };
        match self.find_engine(path)? {
            Some(engine) => match engine.read(&bytes) {
                Ok(input) => engine.collect_observers(input.text(), &mut observers)?,
                Err(_) => {
                    engine.collect_observers(&String::from_utf8_lossy(&bytes), &mut observers)?
                }
            },
            None if utf16_order(&bytes).is_some() => {
                observers.collect_digests(decode(bytes).unwrap_or_default().as_bytes());
            }
            None => observers.collect_digests(&bytes),
        }
        Ok(observers)
    }
}

fn read_if_text(path: &Path) -> Option<Vec<u8>> {
    let file = File::open(path).ok()?;
    let size = usize::try_from(file.metadata().ok()?.len()).ok()?;
    let mut bytes = Vec::with_capacity(size.min(SNIFF_LENGTH));
    let mut reader = file.take(SNIFF_LENGTH as u64);
    reader.read_to_end(&mut bytes).ok()?;
    let is_binary = bytes.contains(&0) && utf16_order(&bytes).is_none();
    if is_binary || size > INPUT_LIMIT {
        return None;
    }
    if size > bytes.len() {
        bytes.try_reserve_exact(size - bytes.len()).ok()?;
        reader.set_limit(INPUT_LIMIT as u64);
        reader.read_to_end(&mut bytes).ok()?;
    }
    Some(bytes)
}

/// Copies or skips each input that has a hash in another file, and returns those inputs.
pub fn preserve_hashed_files(plan: &mut Plan) -> Vec<PathBuf> {
    let Plan { batch, engines, .. } = *plan;
    // Under a new extension, an output is not the file that was hashed.
    let Some(observers) = plan.observers.clone().filter(|_| batch.out_ext.is_none()) else {
        return Vec::new();
    };
    if !observers.has_digests() && observers.hashed_files.is_empty() {
        return Vec::new();
    }
    let is_hashed = |task: &Task| {
        let Some(engine) = task.engine(engines) else {
            return false;
        };
        if !engine.minifies_whole_files() || task.target.is_none() || !task.input.is_file() {
            return false;
        }
        let file_name = task.input.file_name().unwrap_or_default().to_string_lossy();
        let is_named = engine.file_hashes.is_none() && observers.hashed_files.contains(&file_name);
        let has_digest = || read_file(&task.input).is_ok_and(|it| observers.has_digest_of(&it));
        is_named || (observers.has_digests() && has_digest())
    };
    let mut hashed_flags = Vec::new();
    let check_task = |index: usize| is_hashed(&plan.tasks[index]);
    in_order(plan.tasks.len(), plan.threads(), check_task, |_, flag| {
        hashed_flags.push(flag);
        ControlFlow::Continue(())
    });

    let mut hashed_flags = hashed_flags.into_iter();
    let mut hashed_inputs = Vec::new();
    plan.tasks.retain_mut(|task| {
        if hashed_flags.next() != Some(true) {
            return true;
        }
        hashed_inputs.push(task.input.clone());
        task.work = Work::Copy;
        batch.out.is_some()
    });
    hashed_inputs
}
