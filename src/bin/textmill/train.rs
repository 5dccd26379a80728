//! `train`.

use std::path::PathBuf;

use clap::Args;
use textmill::batch::{Batch, read_file, read_text};
use textmill::{Error, Result, Trainer};

use crate::Passed;
use crate::output::note;

/// Make a language model for a keypad, from plain text, or from an ARPA file
#[derive(Args)]
#[command(after_help = "\
Name the model in a keypad's `dictionary.words`.

Example:
  textmill train books/ -o german.model --size 2MB")]
pub struct Train {
    /// Files and folders of text, or one ARPA file; `-` is standard input
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,
    /// The model to write
    #[arg(short, long, value_name = "MODEL")]
    out: PathBuf,
    /// Prune the model to this many bytes; KB and MB are powers of ten
    #[arg(long, value_name = "SIZE", default_value = "7MB", value_parser = size)]
    size: usize,
    /// Compress the pruned model to about a third; it then takes some milliseconds to load
    #[arg(long)]
    pack: bool,
}

fn size(text: &str) -> Result<usize, &'static str> {
    const EXPECTED: &str = "expected a size up to 500MB, such as 500KB or 7MB";
    let text = text.to_ascii_lowercase();
    let number = text.trim_end_matches(char::is_alphabetic);
    let unit = match text[number.len()..].trim_end_matches('b') {
        "" => 1.0,
        "k" => 1e3,
        "m" => 1e6,
        "ki" => 1024.0,
        "mi" => 1024.0 * 1024.0,
        _ => return Err(EXPECTED),
    };
    let number: f64 = number.trim().parse().map_err(|_| EXPECTED)?;
    let bytes = number * unit;
    if !(1.0..=500e6).contains(&bytes) {
        return Err(EXPECTED);
    }
    Ok(bytes as usize)
}

impl Train {
    pub fn run(self) -> Result<Passed> {
        self.refuse_to_replace_another_file()?;
        let mut trainer = Trainer::default();
        let out = self.out.canonicalize().ok();
        for path in Batch::find(&self.paths, None) {
            let path = path?;
            let is_the_output = out.is_some() && path.canonicalize().ok() == out;
            // A folder may hold the last run's model.
            if is_the_output {
                continue;
            }
            let text = read_text(&path)?;
            trainer.add(&text).map_err(|error| error.in_file(&path))?;
        }
        let (model, summary) = if self.pack {
            trainer.build_packed(self.size)?
        } else {
            trainer.build(self.size)?
        };
        crate::signals::interrupt().write_file(&self.out, &model)?;
        note(&format!(
            "wrote {}: {} words, {} bigrams, {} trigrams, {} bytes",
            self.out.display(),
            summary.words,
            summary.bigrams,
            summary.trigrams,
            summary.bytes
        ));
        Ok(true)
    }

    /// Word lists and models are named side by side in a config, so `-o` is easily given a list.
    fn refuse_to_replace_another_file(&self) -> Result<()> {
        if !self.out.is_file() {
            return Ok(());
        }
        let old = read_file(&self.out)?;
        let out = self.out.display();
        if self.paths.contains(&self.out) {
            Err(Error::config(format!(
                "this would write over the input {out}"
            )))
        } else if old.is_empty() || Trainer::is_a_model(&old) {
            Ok(())
        } else {
            Err(Error::config(format!(
                "this would write over {out}, which is not a model"
            )))
        }
    }
}
