//! `score`.

use std::path::PathBuf;

use clap::Args;
use serde_json::json;
use textmill::batch::{Batch, read_text};
use textmill::error::printable;
use textmill::{Config, Result};

use crate::output::{count, print};
use crate::{Overrides, Passed};

/// How many of each layout's collisions are shown.
const COLLISIONS: usize = 10;

/// Compare keypads on a text: wrong first guesses, unknown words and keystrokes per character
#[derive(Args)]
#[command(after_help = "Example:\n  textmill score phone multitap mine.toml --text novel.txt")]
pub struct Score {
    /// Bundled configs' names, or paths that end in .toml
    #[arg(value_name = "CONFIG", required = true)]
    configs: Vec<String>,
    /// Ordinary prose: a file, a folder, or `-` for standard input
    #[arg(long, value_name = "PATH")]
    text: PathBuf,
    /// Simulate slips: move this share of the presses, such as 0.03, to a neighbouring key
    #[arg(
        long,
        value_name = "SHARE",
        default_value_t = 0.0,
        hide_default_value = true
    )]
    slips: f64,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    overrides: Overrides,
}

/// One keypad's line of the comparison.
struct NamedScore<'a> {
    name: &'a str,
    score: textmill::Score,
}

impl Score {
    pub fn run(self) -> Result<Passed> {
        let mut configs = Vec::new();
        for name in &self.configs {
            configs.push(self.overrides.load(name)?);
        }
        let mut texts = Vec::new();
        for path in Batch::find(std::slice::from_ref(&self.text), None) {
            texts.push(read_text(&path?)?);
        }
        let text = texts.join("\n");
        let mut scores = Vec::new();
        for (name, config) in self.configs.iter().zip(&configs) {
            scores.push(NamedScore::measure(name, config, &text, self.slips)?);
        }
        let report = if self.json {
            as_json(&scores)
        } else {
            as_table(&scores)
        };
        print(report).map(|_| true)
    }
}

impl<'a> NamedScore<'a> {
    fn measure(name: &'a str, config: &Config, text: &str, slips: f64) -> Result<Self> {
        let mut score = textmill::Score::with_slips(config, text, slips)?;
        score.collisions.truncate(COLLISIONS);
        Ok(Self { name, score })
    }

    fn percent(&self, words: usize) -> f64 {
        100.0 * words as f64 / self.score.words as f64
    }

    fn character_error_percent(&self) -> f64 {
        100.0 * self.score.wrong_characters as f64 / self.score.characters as f64
    }

    fn json(&self) -> serde_json::Value {
        let mut object = json!({
            "config": self.name,
            "wrong_percent": self.percent(self.score.wrong),
            "unknown_percent": self.percent(self.score.unknown),
            "character_error_percent": self.character_error_percent(),
        });
        if let serde_json::Value::Object(fields) = json!(self.score) {
            for (key, value) in fields {
                object[key] = value;
            }
        }
        object
    }

    fn row(&self, width: usize) -> String {
        let figure = |kspc: Option<f64>| kspc.map_or("-".into(), |kspc| format!("{kspc:.3}"));
        let name = self.name;
        let words = self.score.words;
        let wrong = self.percent(self.score.wrong);
        let unknown = self.percent(self.score.unknown);
        let characters = self.character_error_percent();
        let all = figure(self.score.kspc);
        let shortest = figure(self.score.kspc_shortest);
        let known = figure(self.score.kspc_known);
        format!(
            "{name:width$} {words:>8} {wrong:>7.2}% {unknown:>7.2}% {all:>6} {known:>11} {shortest:>14} {characters:>6.2}%"
        )
    }

    /// The lines that follow the table.
    fn remarks(&self) -> Vec<String> {
        let name = self.name;
        let mut lines = Vec::new();
        if self.score.untypable > 0 {
            let words = count(self.score.untypable, "word");
            lines.push(String::new());
            let examples = self.score.untypable_examples.join("`, `");
            lines.push(format!(
                "{name}: no KSPC, since it can't type {words}, such as `{examples}`"
            ));
        }
        if !self.score.collisions.is_empty() {
            lines.push(String::new());
            lines.push(format!("{name}: the collisions that cost most"));
        }
        for collision in &self.score.collisions {
            lines.push(format!(
                "{:>7}  {} shown as {} ({})",
                collision.count, collision.meant, collision.shown, collision.presses
            ));
        }
        lines
    }
}

fn as_json(scores: &[NamedScore]) -> String {
    let array: serde_json::Value = scores.iter().map(NamedScore::json).collect();
    format!("{array:#}\n")
}

fn as_table(scores: &[NamedScore]) -> String {
    let title = "config";
    let widths = scores.iter().map(|named| named.name.chars().count());
    let width = widths.fold(title.len(), usize::max);
    let mut lines = vec![format!(
        "{title:width$}    words    wrong  unknown   KSPC  KSPC known  KSPC shortest     CER"
    )];
    lines.extend(scores.iter().map(|named| named.row(width)));
    lines.extend(scores.iter().flat_map(NamedScore::remarks));
    lines
        .iter()
        .map(|line| format!("{}\n", printable(line)))
        .collect()
}
