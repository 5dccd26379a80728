//! The examples in the README and under `docs/`, each page in a folder of its own.
//!
//! A block whose first line is a comment with a file's name is written to that file. In a `console` block
//! each `$` line is run, and must print the lines under it.
#![cfg(unix)]

use std::fs;
use std::path::Path;

use crate::common::Sandbox;

/// Each command of a page, with what the page says that it prints. The page's files are written to `sandbox`.
fn examples(page: &str, sandbox: &Sandbox) -> Vec<(String, String)> {
    let mut examples = Vec::new();
    for block in page.split("\n```").skip(1).step_by(2) {
        let (language, body) = block.split_once('\n').unwrap();
        let first = body.lines().next().unwrap_or_default();
        let name = first.strip_prefix("# ").or(first.strip_prefix("// "));
        if let Some(name) = name.filter(|name| name.contains('.') && !name.contains(' ')) {
            sandbox.write(name, format!("{body}\n"));
        }
        if language == "console" {
            for step in format!("\n{body}").split("\n$ ").skip(1) {
                let step = format!("{step}\n");
                let (command, output) = step.split_once('\n').unwrap();
                examples.push((command.to_owned(), output.to_owned()));
            }
        }
    }
    examples
}

#[test]
fn every_example_prints_what_its_page_says() {
    let docs = fs::read_dir("docs")
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let is_a_page = |path: &Path| path.extension().is_some_and(|ending| ending == "md");
    let mut commands = 0;
    for path in docs
        .chain(["README.md".into()])
        .filter(|path| is_a_page(path))
    {
        let sandbox = Sandbox::with(&[]);
        for (command, output) in examples(&fs::read_to_string(&path).unwrap(), &sandbox) {
            let printed = sandbox.shell(&format!("exec 2>&1; {command}")).out;
            assert_eq!(printed, output, "{}: {command}", path.display());
            commands += 1;
        }
    }
    assert!(commands > 30, "only {commands} commands were found");
}

#[test]
fn the_published_schema_is_current() {
    let published = std::fs::read_to_string("docs/config.schema.json").unwrap();
    assert!(
        Sandbox::with(&[]).run("schema", "").ok() == published,
        "run `textmill schema > docs/config.schema.json`"
    );
}
