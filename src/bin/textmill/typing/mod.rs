//! `type`.

mod keyboard;
mod learning;
mod screen;

use std::io::{self, IsTerminal};
use std::path::PathBuf;
use std::sync::atomic::Ordering;
use std::sync::mpsc;
use std::time::{Duration, Instant};

use clap::Args;
use ratatui::crossterm::event;
use textmill::config::Kind;
use textmill::keypad::Mode;
use textmill::{Control, Error, Layout, Result, Session};

use self::keyboard::{Command, command};
use self::learning::LearningFiles;
use self::screen::{Screen, View};
use crate::drawing::caps;
use crate::output::print;
use crate::{Chosen, Passed, compile};

const SUGGESTIONS: usize = 12;
/// How often the clock and the signals are looked at.
const TICK: Duration = Duration::from_millis(50);

/// Type on a keypad in the terminal, and print the message on exit
#[derive(Args)]
#[command(after_help = "\
Enter or Esc ends the message. Tab is `next`, and Backspace is `delete`. Alt with a key is a long press.
Delete hides the current word, Ctrl-R reopens the last word, and Ctrl-P pauses learning.

Example:
  textmill type phone --remember my-words.txt")]
pub struct Type {
    #[command(flatten)]
    chosen: Chosen,
    /// Save the words that you pick or spell in this word list; the rest of what is learned goes in a file beside it
    #[arg(long, value_name = "FILE")]
    remember: Option<PathBuf>,
    /// Start with this text already typed
    #[arg(
        long,
        value_name = "TEXT",
        default_value = "",
        hide_default_value = true
    )]
    text: String,
}

impl Type {
    pub fn run(self) -> Result<Passed> {
        let mut config = self.chosen.load()?;
        config.keypad()?;
        let learning = self.remember.as_deref().map(LearningFiles);
        if let Kind::Keypad(keypad) = &mut config.kind {
            keypad.dictionary.learn = true;
            if let Some(learning) = &learning {
                keypad
                    .dictionary
                    .words
                    .extend(learning.as_dictionary()?.map(Into::into));
            }
        }
        let engine = compile(&config)?;
        let mut layouts = vec![Layout::new(config.keypad()?)?];
        for other in config.keypad()?.other_layouts()? {
            layouts.push(Layout::new(other.keypad()?)?);
        }
        if !(io::stdin().is_terminal() && io::stderr().is_terminal()) {
            return Err(Error::config(
                "`type` needs a terminal; `run` takes presses from a file or a pipe",
            ));
        }
        let decoder = engine.decoder().expect("the config is a keypad");
        let mut session = decoder.start(&[])?;
        if let Some(learning) = &learning {
            session.restore(&learning.learned()?);
        }
        let learned_at_start = session.learned();
        session.set_text(&self.text);
        let timeout = config
            .keypad()?
            .timeout_ms
            .map(u64::from)
            .map(Duration::from_millis);
        let view = View::new(&self.chosen.config, caps(config.keypad()?)?);
        let outcome = interact(&mut *session, &layouts, timeout, view);

        // Whatever became of the terminal, what was typed is kept.
        let mut message = String::new();
        session.finish(&mut message);
        let printed = print(message + "\n");
        if let Some(learning) = &learning {
            learning.add(&session.taught(), &learned_at_start, &session.learned())?;
        }
        outcome.map_err(|cause| Error::input(format!("the terminal failed: {cause}")))?;
        printed.map(|_| true)
    }
}

fn interact(
    session: &mut dyn Session,
    layouts: &[Layout],
    timeout: Option<Duration>,
    mut view: View,
) -> io::Result<()> {
    let is_stopped = crate::signals::catch()?;
    let mut screen = Screen::open()?;
    look(session, layouts, &mut view);
    screen.draw(&view)?;
    // Reading can spin for ever on a terminal that has hung up, so it has a thread of its own.
    let (sender, events) = mpsc::channel();
    std::thread::spawn(move || while sender.send(event::read()).is_ok() {});
    let mut deadline = None;
    while !is_stopped.load(Ordering::Relaxed) {
        if let Ok(event) = events.recv_timeout(TICK) {
            match command(event?, &layouts[session.layout_index()]) {
                Some(Command::End) => break,
                Some(command) => obey(command, session, &mut view),
                None => {}
            }
            deadline = timeout.map(|timeout| Instant::now() + timeout);
        } else if deadline
            .take_if(|deadline| *deadline <= Instant::now())
            .is_some()
        {
            session.time_out();
        } else {
            continue;
        }
        look(session, layouts, &mut view);
        screen.draw(&view)?;
    }
    Ok(())
}

fn obey(command: Command, session: &mut dyn Session, view: &mut View) {
    view.pressed = None;
    view.remark = None;
    let complaint = |error: Error| error.message().to_owned();
    match command {
        Command::Press(keys) => {
            view.remark = session.press(&keys).err().map(complaint);
            view.pressed = Some(keys);
        }
        Command::LongPress(key) => {
            view.remark = session.long_press(&key).err().map(complaint);
            view.pressed = Some(key);
        }
        Command::Insert(text) => session.insert(&text),
        Command::Reopen => {
            if !session.reopen() {
                view.remark = Some("no word ends here".into());
            }
        }
        Command::Hide => {
            let candidates = session.candidates();
            if let Some(word) = candidates
                .first()
                .filter(|_| session.status().mode == Mode::Predicting)
            {
                session.hide(word);
                view.remark = Some(format!("`{word}` is hidden; spell it to bring it back"));
            }
        }
        Command::Pause => {
            view.is_paused ^= true;
            session.pause_learning(view.is_paused);
        }
        Command::End => {}
    }
}

/// Copies to the view what the session shows.
fn look(session: &dyn Session, layouts: &[Layout], view: &mut View) {
    let layout = &layouts[session.layout_index()];
    view.layout = session.layout_index();
    view.message = session.text();
    view.word_start = session.composing().word;
    view.status = session.status();
    view.candidates = session.candidates();
    view.suggestions = session.suggestions(SUGGESTIONS);
    let width = layout
        .control(Control::Complete(0))
        .map_or(0, |keys| keys.chars().count() + 1);
    for (suggestion, index) in view.suggestions.iter_mut().zip(0..) {
        let keys = layout.control(Control::Complete(index)).unwrap_or_default();
        *suggestion = format!("{keys:width$}{suggestion}");
    }
}
