//! Pairs each input with its engine and its target.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use foldhash::HashSet;

use super::analysis;
use super::find::{
    Entry, EntryKind, Walk, endings, engine_for, has_ending, how_to_list, listed_endings,
    nothing_in,
};
use super::globs::{Globs, Selection};
use super::maps;
use super::options::Batch;
use super::plan::{Plan, Task, Work};
use super::precompressed;
use super::refusals::{self, refuse};
use super::resolver::PathResolver;
use crate::engine::Engine;
use crate::error::{Error, Result, quote};
use crate::host::read::is_stdin;

impl Batch {
    /// Finds the files. With several engines, each file goes to the one that lists its extension.
    pub fn plan<'a>(&'a self, engines: &'a [Engine]) -> Result<Plan<'a>> {
        refusals::check_options(self, engines)?;
        let mut planner = Planner {
            plan: Plan {
                batch: self,
                engines,
                tasks: Vec::new(),
                observers: None,
                hidden: Vec::new(),
                hashed: Vec::new(),
                stale_maps: Vec::new(),
            },
            walk: Walk {
                exclude: Globs::new(&self.exclude)?,
                takes_hidden: self.hidden,
            },
            include: Globs::new(&self.include)?,
            glob_matches: vec![GlobMatches::Nothing; self.include.len()],
            resolver: PathResolver::default(),
        };
        for input in &self.inputs {
            if !is_stdin(input) && input.is_dir() {
                planner.add_folder(input)?;
            } else {
                planner.add_file(input)?;
            }
        }
        planner.fail_useless_globs();
        let observers = analysis::collect_observers(&planner.plan, &mut planner.resolver)?;
        planner.plan.observers = observers.map(Arc::new);
        planner.plan.hashed = analysis::preserve_hashed_files(&mut planner.plan);
        maps::plan_maps(&mut planner.plan, &mut planner.resolver)?;
        planner.plan.stale_maps = maps::drop_stale_maps(&mut planner.plan, &mut planner.resolver);
        refusals::check_existing_links(&planner.plan)?;
        refusals::check_name_map(&planner.plan)?;
        refusals::check_targets(&planner.plan, &mut planner.resolver)?;
        // The checks above have covered the siblings' targets, as those of copies.
        precompressed::plan_siblings(&mut planner.plan);
        Ok(planner.plan)
    }

    /// Where the result for `input` goes, which is called `relative` in an output folder.
    fn target(&self, input: &Path, relative: &Path, work: &Work) -> Option<PathBuf> {
        let target = match &self.out {
            Some(out) => out.join(relative),
            None if self.in_place || self.check || self.out_ext.is_some() => input.to_owned(),
            None => return None,
        };
        match (&self.out_ext, work) {
            (Some(ending), Work::Transform(_)) => {
                Some(target.with_extension(ending.trim_start_matches('.')))
            }
            _ => Some(target),
        }
    }
}

/// What one of the `include` globs has matched so far.
#[derive(Clone)]
enum GlobMatches {
    Nothing,
    /// Only files, such as this, whose endings no engine lists.
    Unlisted(PathBuf),
    /// At least one file whose ending an engine lists.
    Listed,
}

struct Planner<'a> {
    plan: Plan<'a>,
    walk: Walk<'a>,
    include: Globs<'a>,
    /// One for each of the `include` globs.
    glob_matches: Vec<GlobMatches>,
    resolver: PathResolver,
}

impl Planner<'_> {
    fn add_file(&mut self, input: &Path) -> Result<()> {
        let Plan { batch, engines, .. } = self.plan;
        let work = match engine_for(engines, input) {
            Some(engine) => Work::Transform(engine),
            None if batch.in_place && !is_stdin(input) => {
                return refuse(format!(
                    "`--in-place` would rewrite {}, whose ending is not among the config's `extensions` ({}); {}",
                    input.display(),
                    endings(engines),
                    how_to_list(input, engines),
                ));
            }
            None if engines.len() == 1 => Work::Transform(0),
            None if is_stdin(input) => {
                return refuse("standard input has no extension to pick a config by");
            }
            None if batch.copy_rest => Work::Copy,
            None => Work::Fail(Error::io(
                input,
                "none of the configs lists this file's extension",
            )),
        };
        let is_a_folder =
            |out: &Path| out.is_dir() || out.to_string_lossy().ends_with(std::path::is_separator);
        let target = match &batch.out {
            Some(out)
                if batch.inputs.len() == 1 && batch.out_ext.is_none() && !is_a_folder(out) =>
            {
                Some(out.clone())
            }
            _ => batch.target(input, input.file_name().unwrap_or_default().as_ref(), &work),
        };
        if is_stdin(input) && target.is_some() && target != batch.out {
            return refuse(
                "standard input has no file name to name the output after; give `-o FILE`",
            );
        }
        self.plan.tasks.push(Task::new(input, target, work));
        Ok(())
    }

    fn add_folder(&mut self, folder: &Path) -> Result<()> {
        let Plan { batch, engines, .. } = self.plan;
        let name = folder.display();
        if batch.out.is_none() && !batch.in_place && !batch.check {
            return refuse(format!(
                "{name} is a folder, so it needs `-o DIR`, `--in-place` or `--check`"
            ));
        }
        let takes_all = engines.iter().any(|engine| engine.extensions.is_empty());
        if batch.in_place && takes_all && !self.include.has_positive() {
            return refuse(format!(
                "`--in-place` would rewrite every file in {name}; give `--include`, or `extensions` in the config"
            ));
        }
        let root = self.resolver.resolve(folder);
        let out = batch.out.as_ref().map(|out| self.resolver.resolve(out));
        let inner_out = out.as_ref().and_then(|out| out.strip_prefix(&root).ok());

        let mut tasks = Vec::new();
        for Entry { path, kind } in self.walk.entries(folder, inner_out) {
            let input = folder.join(&path);
            if let Some(work) = self.work(&input, &path, kind) {
                let target = batch.target(&input, &path, &work);
                tasks.push(Task {
                    depth: path.components().count(),
                    ..Task::new(&input, target, work)
                });
            }
        }
        if let Some(ending) = &batch.out_ext {
            self.drop_earlier_results(&mut tasks, ending);
        }
        // Such a glob gets an error of its own, which says more.
        let has_useless_glob = self
            .glob_matches
            .iter()
            .any(|matched| matches!(matched, GlobMatches::Unlisted(_)));
        if tasks.is_empty() && !has_useless_glob {
            let work = Work::Fail(nothing_in(folder, engines));
            tasks.push(Task::new(folder, None, work));
        }
        self.plan.tasks.append(&mut tasks);
        Ok(())
    }

    /// What to do with the entry at `input`, which is called `relative` in its folder.
    fn work(&mut self, input: &Path, relative: &Path, kind: EntryKind) -> Option<Work> {
        match kind {
            EntryKind::Unreadable(error) => Some(Work::Fail(error)),
            EntryKind::File => match self.engine_if_included(input, relative) {
                Some(engine) => Some(Work::Transform(engine)),
                None => self.plan.batch.copy_rest.then_some(Work::Copy),
            },
            _ if !self.plan.batch.copy_rest => None,
            EntryKind::Link => Some(Work::CopyLink),
            EntryKind::EmptyFolder => Some(Work::MakeFolder),
            EntryKind::Special => Some(Work::Fail(Error::io(
                input,
                "a pipe, socket or device can't be copied; `--exclude` it",
            ))),
            EntryKind::Hidden => {
                self.plan.hidden.push(input.to_owned());
                None
            }
        }
    }

    fn engine_if_included(&mut self, input: &Path, relative: &Path) -> Option<usize> {
        let engine = engine_for(self.plan.engines, relative);
        match self.include.of_file(relative) {
            Selection::Negated => None,
            Selection::Unmatched => engine.filter(|_| !self.include.has_positive()),
            Selection::Matched(glob) => {
                match (engine, &self.glob_matches[glob]) {
                    (Some(_), _) => self.glob_matches[glob] = GlobMatches::Listed,
                    (None, GlobMatches::Nothing) => {
                        self.glob_matches[glob] = GlobMatches::Unlisted(input.to_owned())
                    }
                    (None, _) => {}
                }
                engine
            }
        }
    }

    /// Where results go beside their inputs, `a.min.js` is what an earlier run made of `a.js`, and no input.
    fn drop_earlier_results(&mut self, tasks: &mut Vec<Task>, ending: &str) {
        let ending = ending.trim_start_matches('.');
        // With one of the language's own endings, such a file may well be a source.
        let is_own = |listed: &str| listed.trim_start_matches('.').eq_ignore_ascii_case(ending);
        if listed_endings(self.plan.engines).any(is_own) {
            return;
        }
        let mut results = HashSet::default();
        for task in tasks.iter() {
            if let (Work::Transform(_), Some(target)) = (&task.work, &task.target) {
                let target = self.resolver.resolve(target);
                if target != self.resolver.resolve(&task.input) {
                    results.insert(target);
                }
            }
        }
        tasks.retain(|task| {
            !(has_ending(&task.input, ending)
                && results.contains(&self.resolver.resolve(&task.input)))
        });
    }

    /// Adds a failure for each glob that matched only files which no engine takes.
    fn fail_useless_globs(&mut self) {
        for (glob, matched) in self.plan.batch.include.iter().zip(&self.glob_matches) {
            if let GlobMatches::Unlisted(file) = matched {
                let cause = format!(
                    "the glob {} matches only files, such as this one, whose endings are not in the config's `extensions` ({}); {}",
                    quote(glob),
                    endings(self.plan.engines),
                    how_to_list(file, self.plan.engines),
                );
                let work = Work::Fail(Error::io(file, cause));
                self.plan.tasks.push(Task::new(file, None, work));
            }
        }
    }
}
