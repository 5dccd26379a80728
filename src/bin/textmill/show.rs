//! `list` and `show`.

use clap::Args;
use textmill::{Config, Result};

use crate::drawing::{CAP_WIDTH, Cap, caps, centre};
use crate::output::print;
use crate::{Chosen, Passed, compile};

const KEYS_PER_ROW: usize = 3;

/// Print a config merged with the configs that it extends; a keypad is also drawn
#[derive(Args)]
#[command(after_help = "Example:\n  textmill show phone --set dictionary.ranking=frequency")]
pub struct Show {
    #[command(flatten)]
    chosen: Chosen,
}

pub fn list() -> Result<Passed> {
    let mut table = String::new();
    for name in Config::bundled() {
        let description = Config::load(name)?.common.description;
        table += &format!("{name:<12} {description}\n");
    }
    print(table).map(|_| true)
}

impl Show {
    pub fn run(self) -> Result<Passed> {
        let config = self.chosen.load()?;
        compile(&config)?;
        let drawing = match config.keypad() {
            Ok(keypad) => draw(&caps(keypad)?[0]),
            Err(_) => String::new(),
        };
        print(drawing + &config.to_toml()?).map(|_| true)
    }
}

/// The keypad in TOML comments, so that the whole output is still a config.
fn draw(caps: &[Cap]) -> String {
    let mut out = border(caps.len().min(KEYS_PER_ROW));
    for row in caps.chunks(KEYS_PER_ROW) {
        out += &line(row, |cap| &cap.name);
        out += &line(row, |cap| &cap.label);
        out += &border(row.len());
    }
    out + "\n"
}

fn border(keys: usize) -> String {
    let over_one_key = "-".repeat(CAP_WIDTH) + "+";
    format!("# +{}\n", over_one_key.repeat(keys))
}

fn line(row: &[Cap], text: fn(&Cap) -> &str) -> String {
    let cells: Vec<String> = row.iter().map(|cap| centre(text(cap))).collect();
    format!("# |{}|\n", cells.join("|"))
}
