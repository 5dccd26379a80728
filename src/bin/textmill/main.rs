//! The `textmill` command: arguments and terminal output, one file a command.

mod check;
mod drawing;
#[cfg(all(target_os = "linux", target_env = "gnu"))]
mod heap;
mod new;
mod optimize;
mod output;
mod run;
mod score;
mod show;
mod signals;
mod tokens;
mod train;
mod typing;

use std::process::ExitCode;

use clap::{Args, CommandFactory, Parser, Subcommand};
use textmill::error::ErrorKind;
use textmill::{Config, Engine, Result};

use crate::output::{print, report, warn};

/// Decode key presses into text, or minify code, as a config describes.
#[derive(Parser)]
#[command(
    version,
    max_term_width = 100,
    after_help = "\
Examples:
  echo '4663 6676464' | textmill run phone
  textmill run t9-adaptive input.txt
  textmill run lua,json assets/ -o dist/ --copy-rest
  textmill new mine.toml --from lua

Exit status: 0 done, 1 an input or a check failed, 2 bad usage or a bad config."
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Run(run::Run),
    Encode(run::Encode),
    /// List the bundled configs
    List,
    Show(show::Show),
    New(new::New),
    Check(check::Check),
    Tokens(tokens::Tokens),
    Score(score::Score),
    Optimize(optimize::Optimize),
    Type(typing::Type),
    Train(train::Train),
    /// Print the JSON Schema of a config, for editors
    #[command(after_help = "Example:\n  textmill schema > config.schema.json")]
    Schema,
    /// Print a shell's completion script
    #[command(
        after_help = "Example:\n  textmill completions bash > ~/.local/share/bash-completion/completions/textmill"
    )]
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
}

/// Whether a command's inputs and checks all passed.
type Passed = bool;

#[derive(Args)]
struct Overrides {
    /// Override a config key; VALUE is read as TOML, or as a string if it is not TOML
    #[arg(long = "set", value_name = "KEY=VALUE")]
    assignments: Vec<String>,
}

impl Overrides {
    fn load(&self, name: &str) -> Result<Config> {
        Config::load_with(name, &self.assignments)
    }
}

#[derive(Args)]
struct Chosen {
    /// A bundled config's name, or a path that ends in .toml
    config: String,
    #[command(flatten)]
    overrides: Overrides,
}

impl Chosen {
    fn load(&self) -> Result<Config> {
        self.overrides.load(&self.config)
    }
}

/// Compiles a config, and prints the warnings about its word lists.
fn compile(config: &Config) -> Result<Engine> {
    let engine = Engine::new(config)?;
    if let Some(words @ [first, ..]) = engine.decoder().map(|decoder| decoder.untypable()) {
        let count = output::count(words.len(), "word");
        let first: String = first.chars().take(40).collect();
        warn(&format!(
            "the layout can't type {count} of the dictionary, such as `{first}`; run `check` in place of this command to list them"
        ));
    }
    let dictionary = engine.decoder().and_then(|decoder| decoder.dictionary());
    for warning in dictionary.iter().flat_map(|it| it.warnings()) {
        output::warn_at(warning);
    }
    Ok(engine)
}

fn main() -> ExitCode {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    heap::prepare();
    #[cfg(unix)]
    signals::survive_file_size_limit();
    let outcome = match Cli::parse().command {
        Command::Run(command) => command.run(),
        Command::Encode(command) => command.run(),
        Command::List => show::list(),
        Command::Show(command) => command.run(),
        Command::New(command) => command.run(),
        Command::Check(command) => command.run(),
        Command::Tokens(command) => command.run(),
        Command::Score(command) => command.run(),
        Command::Optimize(command) => command.run(),
        Command::Type(command) => command.run(),
        Command::Train(command) => command.run(),
        Command::Schema => print(format!("{:#}\n", Config::schema().as_value())).map(|_| true),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "textmill", &mut script);
            print(script).map(|_| true)
        }
    };
    signals::exit_if_signalled();
    match outcome.inspect_err(report) {
        Ok(true) => ExitCode::SUCCESS,
        Err(error) if error.kind() == ErrorKind::Config => ExitCode::from(2),
        Ok(false) | Err(_) => ExitCode::FAILURE,
    }
}
