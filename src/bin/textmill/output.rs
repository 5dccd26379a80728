//! Results go to standard output, and all else to standard error.

use std::io::{self, Write};
use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use clap::builder::styling::{AnsiColor, Style};
use indicatif::{ProgressBar, ProgressStyle};
use textmill::error::printable;
use textmill::{Error, Result};

/// Writes a result. It returns `Break`, and no error, if the pipe is closed.
pub fn print(bytes: impl AsRef<[u8]>) -> Result<ControlFlow<()>> {
    let mut out = io::stdout().lock();
    match out.write_all(bytes.as_ref()).and_then(|()| out.flush()) {
        Ok(()) => Ok(ControlFlow::Continue(())),
        Err(cause) if cause.kind() == io::ErrorKind::BrokenPipe => Ok(ControlFlow::Break(())),
        Err(cause) => Err(Error::input(format!(
            "cannot write to standard output: {cause}"
        ))),
    }
}

fn print_to_stderr(style: Style, label: &str, text: impl std::fmt::Display) {
    // With standard error closed there is nowhere left to complain.
    let _ = anstream::stderr().write_all(format!("{style}{label}{style:#}{text}\n").as_bytes());
}

pub fn report(error: &Error) {
    print_to_stderr(AnsiColor::Red.on_default().bold(), "error: ", error);
}

pub fn warn(text: &str) {
    let style = AnsiColor::Yellow.on_default().bold();
    print_to_stderr(style, "warning: ", printable(text));
}

/// A warning with a place in a file.
pub fn warn_at(warning: &Error) {
    print_to_stderr(AnsiColor::Yellow.on_default().bold(), "warning: ", warning);
}

pub fn note(text: &str) {
    print_to_stderr(Style::new(), "", printable(text));
}

/// `1 file`, `2 files`.
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// A progress bar that shows only on a terminal, and only once the work has gone on for a while.
pub struct Progress {
    bar: std::sync::OnceLock<ProgressBar>,
    started: Instant,
    total: u64,
}

impl Progress {
    const DELAY: Duration = Duration::from_millis(300);

    pub fn new(total: u64) -> Self {
        Self {
            bar: std::sync::OnceLock::new(),
            started: Instant::now(),
            total,
        }
    }

    pub fn set(&self, done: u64) {
        let style = || {
            ProgressStyle::with_template("{wide_bar} {percent:>3}%  {eta} left")
                .expect("the template is right")
        };
        if self.started.elapsed() > Self::DELAY {
            self.bar
                .get_or_init(|| ProgressBar::new(self.total).with_style(style()))
                .set_position(done);
        }
    }

    /// Hides the bar while `write` runs.
    pub fn pause<T>(&self, write: impl FnOnce() -> T) -> T {
        match self.bar.get() {
            Some(bar) => bar.suspend(write),
            None => write(),
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.bar.get().inspect(|bar| bar.finish_and_clear());
    }
}
