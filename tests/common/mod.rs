//! A folder to run the binary in.
#![cfg_attr(
    not(target_os = "linux"),
    allow(dead_code, reason = "some tests are only for Linux")
)]

pub mod random;

use std::fs;
use std::io::Write;
use std::path::PathBuf;
use std::process::{Command, Stdio};

pub const BINARY: &str = env!("CARGO_BIN_EXE_textmill");

pub struct Sandbox(tempfile::TempDir);

#[derive(Debug)]
pub struct Ran {
    pub status: Option<i32>,
    pub out: String,
    pub err: String,
}

impl Sandbox {
    pub fn with(files: &[(&str, &str)]) -> Self {
        let sandbox = Self(tempfile::tempdir().unwrap());
        files
            .iter()
            .for_each(|(name, text)| sandbox.write(name, text));
        sandbox
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// The files under a folder, hidden ones too.
    pub fn files(&self, folder: &str) -> Vec<String> {
        let entries = walkdir::WalkDir::new(self.path(folder))
            .sort_by_file_name()
            .into_iter()
            .flatten();
        let files = entries.filter(|entry| !entry.file_type().is_dir());
        files
            .map(|file| {
                file.path()
                    .strip_prefix(self.path(folder))
                    .unwrap()
                    .to_string_lossy()
                    .replace('\\', "/")
            })
            .collect()
    }

    /// Runs the binary with arguments that spaces separate.
    pub fn run(&self, arguments: &str, input: impl AsRef<[u8]>) -> Ran {
        self.spawn(
            Command::new(BINARY).args(arguments.split_whitespace()),
            input.as_ref(),
        )
    }

    /// Runs a shell command that has `textmill` on its path.
    pub fn shell(&self, script: &str) -> Ran {
        let folder = PathBuf::from(BINARY).with_file_name("");
        let path = format!("{}:{}", folder.display(), std::env::var("PATH").unwrap());
        self.spawn(
            Command::new("sh").args(["-c", script]).env("PATH", path),
            b"",
        )
    }

    fn spawn(&self, command: &mut Command, input: &[u8]) -> Ran {
        let command = command.current_dir(self.path("")).stdin(Stdio::piped());
        let mut child = command
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        // A command that refuses may never read its input.
        let _ = child.stdin.take().unwrap().write_all(input);
        let done = child.wait_with_output().unwrap();
        let [out, err] = [done.stdout, done.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Ran {
            status: done.status.code(),
            out,
            err,
        }
    }
}

impl Ran {
    /// The output of a command that must have passed.
    #[track_caller]
    pub fn ok(self) -> String {
        assert_eq!(self.status, Some(0), "{self:?}");
        self.out
    }

    /// Asserts a refusal: this status, no output, and a message that holds each of `words`.
    #[track_caller]
    pub fn refuses(&self, status: i32, words: &[&str]) {
        assert_eq!(
            (self.status, self.out.as_str()),
            (Some(status), ""),
            "{self:?}"
        );
        words
            .iter()
            .for_each(|word| assert!(self.err.contains(word), "no {word:?} in {}", self.err));
    }
}

pub fn engine(name: &str, overrides: &[&str]) -> textmill::Engine {
    textmill::Engine::new(&textmill::Config::load_with(name, overrides).unwrap()).unwrap()
}

impl Sandbox {
    /// Writes a config, and compiles it through the library.
    pub fn engine(&self, toml: &str) -> textmill::Result<textmill::Engine> {
        textmill::Engine::new(&self.config(toml)?)
    }

    pub fn config(&self, toml: &str) -> textmill::Result<textmill::Config> {
        self.write("config.toml", toml);
        textmill::Config::load(self.path("config.toml").to_str().unwrap())
    }
}

#[track_caller]
pub fn gives(engine: &textmill::Engine, cases: &[(&str, &str)]) {
    for (input, output) in cases {
        assert_eq!(
            engine.run(input).unwrap(),
            format!("{output}\n"),
            "{input:?}"
        );
    }
}

/// Each case has the `line:column` of the refusal, and a part of its message.
#[track_caller]
pub fn refuses(engine: &textmill::Engine, cases: &[(&str, &str, &str)]) {
    for (input, place, cause) in cases {
        let error = engine.run(input).unwrap_err().to_string();
        assert!(
            error.starts_with(&format!("{place}: ")) && error.contains(cause),
            "{input:?}: {error}"
        );
    }
}

/// Asserts that `run` turns the presses of both encoders back into the text.
#[track_caller]
pub fn round_trips(engine: &textmill::Engine, text: &str) {
    for presses in [engine.encode(text), engine.encode_shortest(text)] {
        assert_eq!(engine.run(&presses.unwrap()).unwrap(), text);
    }
}
