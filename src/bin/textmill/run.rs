//! `run` and `encode`.

use std::io::{self, BufReader, IsTerminal};
use std::num::NonZeroUsize;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::time::Instant;

use clap::{Args, ValueEnum};
use textmill::batch::{Batch, Outcome, Report, Summary};
use textmill::config::Kind;
use textmill::error::printable;
use textmill::{Config, Engine, Error, Result};

use crate::output::{Progress, count, note, print, report, warn, warn_at};
use crate::{Chosen, Passed, compile, signals};

const PIPE_BUFFER: usize = 64 << 10;
/// In a list of configs, this stands for all the bundled minifiers that list extensions.
const AUTO: &str = "auto";

/// Transform files, folders or standard input
#[derive(Args)]
#[command(after_help = "\
CONFIG may be several configs, joined by commas. Each file then goes to the config that lists its
extension. `auto` stands for all the bundled minifiers that list extensions.

Examples:
  echo '4663 6676464' | textmill run phone
  textmill run auto site/ -o dist/ --copy-rest
  textmill run json data.json -o data.min.json
  textmill run javascript src/ -o dist/ --mangle --compress --source-map
  textmill run lua,json,wgsl assets/ -o dist/ --copy-rest
  textmill run t9-static tests/ --include '*.in' -o tests/ --out-ext ans --check
  textmill run t9-adaptive --set sections=[] --set dictionary.words=words.txt presses.txt")]
pub struct Run {
    #[command(flatten)]
    batch: BatchOptions,
    /// Replace each input file with its minified version
    #[arg(long)]
    in_place: bool,
    /// Write a source map beside each result, with `.map` added to its name
    #[arg(long)]
    source_map: bool,
    /// Write the names that a config's `[rename]` gave to FILE, as JSON
    #[arg(long, value_name = "FILE")]
    name_map: Option<PathBuf>,
    #[command(flatten)]
    options: MinifierOptions,
}

/// The options that stand for a minifier's keys.
#[derive(Args, Default, PartialEq)]
struct MinifierOptions {
    /// Keep every token on its line
    #[arg(long)]
    keep_lines: bool,
    /// Give local variables short names, in languages that declare their scopes
    #[arg(long)]
    mangle: bool,
    /// Apply the config's rewrites, such as shorter numbers
    #[arg(long)]
    compress: bool,
    /// Treat each file as a module or a finished bundle: mangle its top-level names, and drop comments meant for bundlers
    #[arg(long)]
    standalone: bool,
    /// Don't mangle the names that match
    #[arg(long, value_name = "REGEX")]
    keep_names: Option<String>,
    /// Don't mangle the names of functions and classes, for code that reads them
    #[arg(long)]
    keep_function_names: bool,
}

impl MinifierOptions {
    fn apply(&self, kind: &mut Kind) -> Result<()> {
        match kind {
            Kind::Minifier(language) => {
                language.keep_lines |= self.keep_lines;
                language.mangle |= self.mangle;
                language.compress |= self.compress;
                language.standalone |= self.standalone;
                language.keep_function_names |= self.keep_function_names;
                language.keep_names = self.keep_names.clone().or(language.keep_names.take());
            }
            Kind::Keypad(_) if *self == Self::default() => {}
            Kind::Keypad(_) => {
                return Err(Error::config(
                    "`--mangle`, `--compress`, `--standalone` and the `--keep-` options are only for minifiers",
                ));
            }
        }
        Ok(())
    }
}

/// Turn text into the key presses that type it
#[derive(Args)]
#[command(
    after_help = "Example:\n  echo 'Meet Zby at 5!' | textmill encode phone | textmill run phone"
)]
pub struct Encode {
    #[command(flatten)]
    batch: BatchOptions,
    /// Use a suggested word wherever that saves presses
    #[arg(long)]
    shortest: bool,
}

#[derive(Args)]
struct BatchOptions {
    #[command(flatten)]
    chosen: Chosen,
    /// Files and folders; `-` is standard input
    #[arg(value_name = "PATH", default_value = "-")]
    paths: Vec<PathBuf>,
    /// Write the result to this file, or write each result to this folder under its own name
    #[arg(short, long, value_name = "PATH")]
    out: Option<PathBuf>,
    /// Give the results this file extension, such as `min.js`
    #[arg(long, value_name = "EXT")]
    out_ext: Option<String>,
    /// Write nothing; list the output files that would change, and fail if there are any
    #[arg(long)]
    check: bool,
    /// Copy a folder's other files, links and empty folders to the output folder as they are
    #[arg(long)]
    copy_rest: bool,
    /// Also process hidden files and folders, whose names start with a dot
    #[arg(long)]
    hidden: bool,
    /// In a folder, transform only the files that match; with a leading `!`, those that don't
    #[arg(long, value_name = "GLOB")]
    include: Vec<String>,
    /// In a folder, leave out the files and folders that match
    #[arg(long, value_name = "GLOB")]
    exclude: Vec<String>,
    /// Work on N files at once [default: one for each core]
    #[arg(short, long, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    /// Print sizes and speed on standard error
    #[arg(long, value_name = "FORMAT", num_args = 0..=1, require_equals = true, default_missing_value = "text")]
    stats: Option<Format>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Text,
    Json,
}

impl Run {
    pub fn run(self) -> Result<Passed> {
        let mut batch = Batch::default();
        batch.in_place = self.in_place;
        batch.source_map = self.source_map;
        batch.name_map = self.name_map;
        self.batch.run(batch, &self.options)
    }
}

impl Encode {
    pub fn run(self) -> Result<Passed> {
        let mut batch = Batch::default();
        batch.encode = true;
        batch.shortest = self.shortest;
        self.batch.run(batch, &MinifierOptions::default())
    }
}

impl BatchOptions {
    fn engine(&self, name: &str, options: &MinifierOptions) -> Result<Engine> {
        let mut config = self.chosen.overrides.load(name)?;
        options.apply(&mut config.kind)?;
        compile(&config)
    }

    fn run(&self, mut batch: Batch, options: &MinifierOptions) -> Result<Passed> {
        let started = Instant::now();
        let names = config_names(&self.chosen.config);
        let engines = names.iter().map(|name| self.engine(name, options));
        let engines: Vec<Engine> = engines.collect::<Result<_>>()?;
        let is_about_names =
            options.mangle || options.keep_names.is_some() || options.keep_function_names;
        if is_about_names && !engines.iter().any(Engine::mangles) {
            warn(
                "no name will be shortened: that needs `--mangle`, and a config with `[syntax]` and `[scopes]`",
            );
        }
        batch.inputs = self.paths.clone();
        batch.out = self.out.clone().filter(|out| out != Path::new("-"));
        batch.out_ext = self.out_ext.clone();
        batch.check = self.check;
        batch.copy_rest = self.copy_rest;
        batch.include = self.include.clone();
        batch.exclude = self.exclude.clone();
        batch.jobs = self.jobs.map(NonZeroUsize::get);
        batch.hidden = self.hidden;
        batch.interrupt = signals::interrupt().clone();
        let plan = batch.plan(&engines)?;
        for entry in plan.hidden() {
            let entry = entry.display();
            warn(&format!(
                "{entry} is hidden, so it is left out; add `--hidden` to include it"
            ));
        }
        for file in plan.hashed() {
            let file = file.display();
            warn(&format!(
                "{file} is not minified, since another file contains its hash"
            ));
        }
        for map in plan.stale_maps() {
            let map = map.display();
            warn(&format!(
                "{map} does not fit the minified file, so it is left out"
            ));
        }
        let reads_stdin = batch.inputs == [Path::new("-")];
        if reads_stdin && io::stdin().is_terminal() {
            note("reading standard input; end it with Ctrl-D");
        }
        let only_prints = batch.out.is_none() && !batch.check && self.stats.is_none();
        if reads_stdin && only_prints && !batch.encode && engines[0].answers_lines() {
            let input = BufReader::with_capacity(PIPE_BUFFER, io::stdin());
            engines[0].run_lines(input, |messages| print(messages))?;
            return Ok(true);
        }

        #[cfg(all(target_os = "linux", target_env = "gnu"))]
        if plan.files() == 1 {
            crate::heap::share();
        }
        let progress = Progress::new(plan.files() as u64);
        let mut finished = 0;
        let mut failure = None;
        let summary = plan.run(|file| {
            finished += 1;
            if finished < plan.files() {
                progress.set(finished as u64);
            }
            print_report(file, &progress).unwrap_or_else(|error| {
                failure = Some(error);
                ControlFlow::Break(())
            })
        });
        drop(progress);
        signals::exit_if_signalled();
        failure.map_or(Ok(()), Err)?;

        for link in &summary.dangling_links {
            let link = link.display();
            warn(&format!(
                "{link} is a dangling link: its target is not in the output directory"
            ));
        }
        if batch.check {
            let files = count(summary.files - summary.failed, "file");
            note(&format!("{} of {files} would change", summary.would_change));
        }
        if summary.failed > 0 && summary.files > 1 {
            note(&format!(
                "{} of {} files failed",
                summary.failed, summary.files
            ));
        }
        if let Some(format) = self.stats {
            let seconds = started.elapsed().as_secs_f64();
            stats(&summary, &names, seconds, format)
                .lines()
                .for_each(note);
        }
        Ok(summary.failed + summary.would_change == 0)
    }
}

/// The configs that one argument names.
pub fn config_names(list: &str) -> Vec<&str> {
    let is_one_path = list.contains(',') && Path::new(list).is_file();
    let mut names = Vec::new();
    for name in list.split(|c| c == ',' && !is_one_path) {
        if name == AUTO {
            for bundled in Config::bundled().filter(|name| takes_files(name)) {
                names.push(bundled);
            }
        } else {
            names.push(name);
        }
    }
    names
}

fn takes_files(name: &str) -> bool {
    Config::load(name).is_ok_and(|it| it.minifier().is_ok() && !it.common.extensions.is_empty())
}

fn print_report(file: Report, progress: &Progress) -> Result<ControlFlow<()>> {
    let target = file.target.unwrap_or(file.input).display();
    if let Some(url) = &file.unread_map {
        let input = file.input.display();
        let message = format!(
            "{input} points to the map {}, which is not a file here, so the new map ends at {input}",
            printable(url)
        );
        progress.pause(|| warn(&message));
    }
    for map in &file.outdated_maps {
        let message = format!(
            "{} is the map of an earlier version of {target}; remove it, unless you need the sources in it",
            map.display()
        );
        progress.pause(|| warn(&message));
    }
    for warning in &file.warnings {
        progress.pause(|| warn_at(warning));
    }
    match file.outcome {
        Ok(Outcome::Text(text)) => return progress.pause(|| print(text)),
        Ok(Outcome::Bytes(bytes)) => return progress.pause(|| print(bytes)),
        Ok(Outcome::Current) => {}
        Ok(Outcome::WouldChange) => progress.pause(|| note(&format!("would change: {target}"))),
        Err(error) => progress.pause(|| report(&error)),
    }
    Ok(ControlFlow::Continue(()))
}

fn stats(summary: &Summary, names: &[&str], seconds: f64, format: Format) -> String {
    let bytes_in = summary.bytes_in;
    let bytes_out = summary.bytes_out;
    let speed = bytes_in as f64 / 1e6 / seconds;
    let configs = names.iter().zip(&summary.by_engine);
    let used = configs.filter(|(_, totals)| totals.files > 0);
    match format {
        Format::Json => {
            let configs: serde_json::Value = used
                .map(|(name, it)| (*name, serde_json::json!({ "files": it.files, "bytes_in": it.bytes_in, "bytes_out": it.bytes_out })))
                .collect();
            serde_json::json!({
                "files": summary.files, "failed": summary.failed, "would_change": summary.would_change,
                "bytes_in": bytes_in, "bytes_out": bytes_out, "seconds": seconds, "megabytes_per_second": speed,
                "configs": configs,
            })
            .to_string()
        }
        Format::Text => {
            let mut text = String::new();
            for (name, totals) in used.filter(|_| names.len() > 1) {
                let sizes = sizes(totals.files, totals.bytes_in, totals.bytes_out);
                let saved = totals.bytes_in as i64 - totals.bytes_out as i64;
                text += &format!("{}: {sizes}, {saved} saved\n", printable(name));
            }
            let sizes = sizes(summary.files, bytes_in, bytes_out);
            format!("{text}{sizes} in {seconds:.3} s, {speed:.1} MB/s")
        }
    }
}

fn sizes(files: usize, bytes_in: usize, bytes_out: usize) -> String {
    let share = 100.0 * bytes_out as f64 / bytes_in.max(1) as f64;
    format!(
        "{}: {bytes_in} -> {bytes_out} bytes ({share:.1}%)",
        count(files, "file")
    )
}
