//! Carries out a plan.

use std::fs::{self, File};
use std::io;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use super::plan::{Plan, Task, Work};
use super::report::{EngineTotals, Outcome, Report, Summary};
use super::transform::{TaskResult, transform};
use super::write::{Target, commit, has_contents};
use crate::engine::Engine;
use crate::error::{Error, Result};
use crate::host::read::{Contents, FileVersion};
use crate::host::threads::in_order;
use crate::minify::Names;
use crate::text::INPUT_LIMIT;

impl Plan<'_> {
    /// Processes the files, and gives `report` each one's outcome, in order, until it breaks.
    pub fn run(&self, mut report: impl FnMut(Report) -> ControlFlow<()>) -> Summary {
        let mut summary = Summary {
            by_engine: vec![EngineTotals::default(); self.engines.len()],
            ..Summary::default()
        };
        let mut renamed = self.run_those_with_shared_names(&mut summary);
        let work = |index: usize| {
            let task = &self.tasks[index];
            if self.shares_names(task) || self.batch.interrupt.is_signalled() {
                return None;
            }
            Some(self.run_task(task))
        };
        in_order(
            self.tasks.len(),
            self.threads(),
            work,
            |index, result| match result.or(renamed[index].take()) {
                Some(result) if !self.batch.interrupt.is_signalled() => {
                    report(count_and_report(&self.tasks[index], result, &mut summary))
                }
                _ => ControlFlow::Break(()),
            },
        );
        summary.dangling_links = self.find_dangling_links();
        summary
    }

    fn find_dangling_links(&self) -> Vec<PathBuf> {
        let links = self
            .tasks
            .iter()
            .filter(|task| matches!(task.work, Work::CopyLink));
        let targets = links
            .filter(|task| task.input.exists())
            .flat_map(|task| &task.target);
        targets
            .filter(|link| link.is_symlink() && !link.exists())
            .cloned()
            .collect()
    }

    /// Runs the tasks that share new names. Returns an item for every task, which is `None` for the others.
    fn run_those_with_shared_names(
        &self,
        summary: &mut Summary,
    ) -> Vec<Option<Result<TaskResult<'_>>>> {
        let mut results: Vec<_> = self.tasks.iter().map(|_| None).collect();
        for (number, engine) in self.engines.iter().enumerate() {
            if !engine.shares_names() {
                continue;
            }
            let is_ours = |&index: &usize| {
                let task = &self.tasks[index];
                matches!(task.work, Work::Transform(n) if n == number) && self.shares_names(task)
            };
            let mut ours: Vec<usize> = (0..self.tasks.len()).filter(is_ours).collect();
            ours.sort_by_key(|&index| &self.tasks[index].input);
            summary.names = Names::default();
            let our_results = self.run_together(engine, &ours, &mut summary.names);
            for (index, result) in ours.into_iter().zip(our_results) {
                results[index] = Some(result);
            }
        }
        results
    }

    fn shares_names(&self, task: &Task) -> bool {
        let Work::Transform(engine) = task.work else {
            return false;
        };
        self.engines[engine].shares_names()
            && (self.engines[engine].sections.is_empty() || self.tasks.len() == 1)
    }

    /// Does the tasks whose sources share `names`, one at a time.
    ///
    /// In place, they are all replaced or none is: a source with the old names would no longer fit the rest.
    fn run_together(
        &self,
        engine: &Engine,
        indices: &[usize],
        names: &mut Names,
    ) -> Vec<Result<TaskResult<'_>>> {
        let tasks = || indices.iter().map(|&index| &self.tasks[index]);
        let sources: Vec<_> = tasks()
            .map(|task| Contents::read(&task.input, INPUT_LIMIT, false))
            .collect();
        if let Some(minifier) = engine.minifier().filter(|_| sources.len() > 1) {
            // A source that fails here fails again below, where it is reported.
            for input in sources
                .iter()
                .flatten()
                .flat_map(|source| engine.read(&source.bytes))
            {
                let _ = minifier.survey(input.text(), names);
            }
        }
        let mut results = Vec::new();
        for (task, source) in tasks().zip(sources) {
            let result = source.and_then(|source| transform(self, task, engine, &source, names));
            results.push(if self.batch.in_place {
                result
            } else {
                result.and_then(TaskResult::commit)
            });
        }
        if let Err(cause) = self.commit_together(&mut results, names) {
            for (task, result) in tasks()
                .zip(&mut results)
                .filter(|(_, result)| result.is_ok())
            {
                *result = Err(Error::io(&task.input, &cause));
            }
        }
        results
    }

    /// Writes the name map, and then commits the results' pending writes.
    fn commit_together<'a>(
        &'a self,
        results: &mut [Result<TaskResult<'a>>],
        names: &Names,
    ) -> Result<(), String> {
        let batch = self.batch;
        if batch.check || results.iter().all(Result::is_err) {
            return Ok(());
        }
        let failed_in_planning = |task: &Task| matches!(task.work, Work::Fail(_));
        if batch.in_place
            && (results.iter().any(Result::is_err) || self.tasks.iter().any(failed_in_planning))
        {
            return Err(
                "this stays as it is, since it shares its names with a file that failed".into(),
            );
        }
        let effect = if batch.in_place {
            "this stays as it is"
        } else {
            "its names are not saved"
        };
        let failed = |error| format!("{effect}: {error}");
        let mut writes = Vec::new();
        if let Some(path) = &batch.name_map {
            let map: serde_json::Value = names.iter().collect();
            let json = format!("{map:#}\n");
            let target = Target::only_copy(path, &batch.interrupt);
            writes.push(target.prepare(json.as_bytes()).map_err(failed)?);
        }
        for result in results.iter_mut().flatten() {
            writes.append(&mut result.writes);
        }
        commit(writes).map_err(failed)
    }

    fn run_task<'a>(&'a self, task: &'a Task) -> Result<TaskResult<'a>> {
        let input = &task.input;
        let target = || {
            self.target(task)
                .expect("a copy is planned only with `out`")
        };
        let is_current = match task.work {
            Work::Fail(ref error) => return Err(error.clone()),
            Work::Transform(engine) => {
                let source = Contents::read(input, INPUT_LIMIT, self.batch.jobs != Some(1))?;
                let engine = &self.engines[engine];
                return transform(self, task, engine, &source, &mut Names::default())?.commit();
            }
            Work::Copy if self.batch.check => has_contents(
                target().path,
                &fs::read(input).map_err(|cause| Error::io(input, cause))?,
            ),
            Work::CopyLink if self.batch.check => {
                target().path.read_link().ok() == input.read_link().ok()
            }
            Work::MakeFolder if self.batch.check => target().path.is_dir(),
            Work::Copy => copy(input, target()).map(|()| true)?,
            Work::CopyLink => target().link_like(input).map(|()| true)?,
            Work::MakeFolder => target().make_folder().map(|()| true)?,
        };
        Ok(TaskResult::new(if is_current {
            Outcome::Current
        } else {
            Outcome::WouldChange
        }))
    }
}

fn count_and_report<'a>(
    task: &'a Task,
    result: Result<TaskResult>,
    summary: &mut Summary,
) -> Report<'a> {
    let mut report = Report {
        input: &task.input,
        target: task.target.as_deref(),
        outcome: Ok(Outcome::Current),
        unread_map: None,
        outdated_maps: Vec::new(),
        warnings: Vec::new(),
    };
    summary.files += 1;
    summary.failed += usize::from(result.is_err());
    report.outcome = result.map(|result| {
        summary.would_change += usize::from(result.outcome == Outcome::WouldChange);
        summary.bytes_in += result.bytes_in;
        summary.bytes_out += result.bytes_out;
        if let Work::Transform(engine) = task.work {
            let totals = &mut summary.by_engine[engine];
            totals.files += 1;
            totals.bytes_in += result.bytes_in;
            totals.bytes_out += result.bytes_out;
        }
        let warnings = result.notes.warnings.into_iter();
        report.warnings = warnings.map(|it| it.in_file(&task.input)).collect();
        report.unread_map = result.unread_map;
        report.outdated_maps = result.outdated_maps;
        result.outcome
    });
    report
}

fn copy(input: &Path, target: Target) -> Result<()> {
    let source = File::open(input).map_err(|cause| Error::io(input, cause))?;
    let fill = |file: &mut File| {
        FileVersion::while_unchanged(&source, || io::copy(&mut &source, file)).map(drop)
    };
    commit(vec![target.prepare_with(fill)?])
}
