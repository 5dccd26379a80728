//! `optimize`.

use clap::Args;
use textmill::config::Kind;
use textmill::{Result, Search};

use crate::output::{Progress, note, print};
use crate::{Chosen, Passed};

/// Search for the layout with the fewest wrong first guesses, and print it as a config
#[derive(Args)]
#[command(after_help = "Example:\n  textmill optimize phone --keys 6 --alphabetical > six.toml")]
pub struct Optimize {
    #[command(flatten)]
    chosen: Chosen,
    /// How many letter keys [default: as many as the config has]
    #[arg(long, value_name = "N")]
    keys: Option<usize>,
    /// Keep the letters in alphabetical order
    #[arg(long)]
    alphabetical: bool,
    /// The same seed gives the same layout
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
}

impl Optimize {
    pub fn run(self) -> Result<Passed> {
        const TICKS: f64 = 1_000.0;
        let mut config = self.chosen.load()?;
        let mut search = Search::default();
        search.keys = self.keys;
        search.alphabetical = self.alphabetical;
        search.seed = self.seed;
        let progress = Progress::new(TICKS as u64);
        let found = search.run(config.keypad()?, |share| {
            progress.set((share * TICKS) as u64)
        });
        drop(progress);
        let found = found.map_err(|error| config.locate(error))?;

        let before = 100.0 * found.before;
        let after = 100.0 * found.after;
        note(&format!(
            "first guesses wrong, by the dictionary's frequencies: {before:.2}% before, {after:.2}% after"
        ));
        config.kind = Kind::Keypad(found.config);
        config.common.description = format!("{}, with its letters moved", self.chosen.config);
        // The examples' presses were for the old layout.
        config.common.examples.clear();
        print(config.to_toml()?).map(|_| true)
    }
}
