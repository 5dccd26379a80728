//! What a batch refuses before any work, since it could lose data or makes no sense.

use std::path::{Path, PathBuf};

use foldhash::HashMap;

use super::options::Batch;
use super::plan::{Plan, Task, Work};
use super::resolver::PathResolver;
use crate::engine::Engine;
use crate::error::{Error, Result};
use crate::host::read::is_stdin;

pub fn refuse<T>(message: impl Into<String>) -> Result<T> {
    Err(Error::config(message))
}

pub fn check_options(batch: &Batch, engines: &[Engine]) -> Result<()> {
    for engine in engines {
        if batch.encode {
            engine.encoder()?;
        }
        if batch.source_map {
            engine.check_maps()?;
        }
    }
    if batch.in_place && !engines.iter().all(Engine::minifies_whole_files) {
        return refuse(
            "`--in-place` is only for minifying plain source: the output of a keypad, or of a config \
             with sections, can't replace its input",
        );
    }
    if batch.in_place && (batch.out.is_some() || batch.out_ext.is_some()) {
        return refuse("`--in-place` can't go with `-o` or `--out-ext`");
    }
    if batch.copy_rest && batch.out.is_none() {
        return refuse("`--copy-rest` needs `-o DIR`");
    }
    let needs_a_folder = batch.inputs.len() > 1 || batch.inputs.iter().any(|input| input.is_dir());
    if let Some(out) = batch
        .out
        .as_ref()
        .filter(|out| needs_a_folder && out.exists() && !out.is_dir())
    {
        return refuse(format!(
            "several results need an output folder, and {} is not one",
            out.display()
        ));
    }
    if batch
        .out_ext
        .as_ref()
        .is_some_and(|ending| ending.contains(std::path::is_separator))
    {
        return refuse("`--out-ext` takes an ending, not a path");
    }
    if batch.inputs.iter().filter(|input| is_stdin(input)).count() > 1 {
        return refuse("standard input can be read only once");
    }
    Ok(())
}

pub fn check_name_map(plan: &Plan) -> Result<()> {
    if plan.batch.name_map.is_none() {
        return Ok(());
    }
    let engines = plan.engines.iter();
    let renaming: Vec<_> = engines.filter(|engine| engine.shares_names()).collect();
    match renaming[..] {
        [engine] if engine.sections.is_empty() || plan.tasks.len() == 1 => Ok(()),
        [_] => {
            refuse("inputs with sections each have their own names, so `--name-map` takes only one")
        }
        _ => refuse(
            "`--name-map` needs exactly one config that renames, by a `[rename]` table; for `--mangle`, use `--source-map`",
        ),
    }
}

/// A file that the batch will write.
#[derive(Clone, Copy)]
struct Output<'a> {
    /// What it is made from.
    input: &'a Path,
    may_be_an_input: bool,
    is_a_link: bool,
}

/// Outputs, by their resolved paths.
type Outputs<'a> = HashMap<PathBuf, Output<'a>>;

/// Refuses outputs that would replace each other, or a file that the batch reads.
pub fn check_targets(plan: &Plan, resolver: &mut PathResolver) -> Result<()> {
    let writes_a_file = |task: &&Task| !matches!(task.work, Work::Fail(_) | Work::MakeFolder);
    let tasks: Vec<&Task> = plan.tasks.iter().filter(writes_a_file).collect();
    let outputs = distinct_outputs(plan.batch, &tasks, resolver)?;
    if outputs.is_empty() {
        return Ok(());
    }
    check_links(&outputs)?;

    let mut inputs = Vec::new();
    for task in tasks {
        if is_stdin(&task.input) {
            // Where standard input is redirected from a file, this name leads to it.
            inputs.push(Path::new("/dev/stdin"));
        } else {
            inputs.push(&task.input);
        }
        if let Some(map) = task.map.as_ref().and_then(|map| map.input_map.as_ref()) {
            check_shared_map(task, map, outputs.get(&resolver.resolve(map)))?;
            inputs.push(map);
        }
    }
    let configs = plan.engines.iter().flat_map(|engine| &engine.files);
    inputs.extend(configs.map(PathBuf::as_path));
    for input in inputs {
        let output = outputs.get(&resolver.resolve(input));
        if output.is_some_and(|output| !output.may_be_an_input) && input.is_file() {
            let input = input.display();
            return refuse(format!(
                "this would write over the input {input}; to replace inputs, use `--in-place`"
            ));
        }
    }
    Ok(())
}

/// Lists the outputs, and refuses two that are the same file.
fn distinct_outputs<'a>(
    batch: &Batch,
    tasks: &[&'a Task],
    resolver: &mut PathResolver,
) -> Result<Outputs<'a>> {
    let mut outputs = Outputs::default();
    let mut add = |target: &Path, output: Output<'a>| {
        let path = if output.is_a_link {
            resolver.resolve_link(target)
        } else {
            resolver.resolve(target)
        };
        match outputs.insert(path, output) {
            Some(other) => same_target(other.input, output.input, target),
            None => Ok(()),
        }
    };
    for task in tasks {
        let output = Output {
            input: &task.input,
            may_be_an_input: batch.in_place || batch.check,
            is_a_link: matches!(task.work, Work::CopyLink),
        };
        let map = task.map.as_ref().map(|map| &map.target);
        for target in task.target.iter().chain(map) {
            add(target, output)?;
        }
    }
    if let Some(target) = &batch.name_map {
        let output = Output {
            input: Path::new("the name map"),
            may_be_an_input: false,
            is_a_link: false,
        };
        add(target, output)?;
    }
    Ok(outputs)
}

/// Refuses to write another input's output over the `map` that this task's input points to.
fn check_shared_map(task: &Task, map: &Path, written_there: Option<&Output>) -> Result<()> {
    match written_there {
        Some(output) if output.input != task.input => refuse(format!(
            "{} points to the map {}, which is also a target of {}",
            task.input.display(),
            map.display(),
            output.input.display()
        )),
        _ => Ok(()),
    }
}

/// Refuses a target inside a link that the same batch makes, which could lead anywhere.
fn check_links(outputs: &Outputs) -> Result<()> {
    if !outputs.values().any(|output| output.is_a_link) {
        return Ok(());
    }
    for (path, output) in outputs {
        for folder in path.ancestors().skip(1) {
            if let Some(link) = outputs.get(folder).filter(|other| other.is_a_link) {
                return same_target(link.input, output.input, folder);
            }
        }
    }
    Ok(())
}

fn same_target(first: &Path, second: &Path, target: &Path) -> Result<()> {
    let [first, second, target] = [first, second, target].map(Path::display);
    refuse(format!(
        "{first} and {second} have the same target, {target}"
    ))
}

/// Refuses to write through a link that the user did not name, since it could lead to any file.
pub fn check_existing_links(plan: &Plan) -> Result<()> {
    let batch = plan.batch;
    // Expected results may be links. But where links are copied as links, one can't stand for a file.
    let only_compares = batch.check && !batch.copy_rest;
    if only_compares {
        return Ok(());
    }
    for task in &plan.tasks {
        if let Some(link) = unnamed_paths(batch, task).find(|path| path.is_symlink()) {
            return refuse(format!(
                "{} is a link, and writing through it could destroy another file; remove the link first",
                link.display()
            ));
        }
    }
    Ok(())
}

/// The files and folders that a task writes to or in, and whose names the batch made up.
fn unnamed_paths<'a>(batch: &Batch, task: &'a Task) -> impl Iterator<Item = &'a Path> {
    let is_named = |target: &PathBuf| *target == task.input || batch.out.as_ref() == Some(target);
    let target = task.target.as_ref().filter(|target| !is_named(target));
    // A copied link replaces an old link, and does not follow it.
    let replaced = usize::from(matches!(task.work, Work::CopyLink));
    let below_out = target.into_iter().flat_map(|target| target.ancestors());
    let map = task.map.as_ref().map(|map| map.target.as_path());
    below_out.take(task.depth.max(1)).skip(replaced).chain(map)
}
