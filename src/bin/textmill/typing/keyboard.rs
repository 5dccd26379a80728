//! What the terminal's keys and pastes ask of `type`.

use ratatui::crossterm::event::{Event, KeyCode, KeyEvent, KeyEventKind, KeyModifiers};
use textmill::{Control, Layout};

pub enum Command {
    Press(String),
    LongPress(String),
    Insert(String),
    Reopen,
    Hide,
    Pause,
    End,
}

pub fn command(event: Event, layout: &Layout) -> Option<Command> {
    match event {
        Event::Key(key) if key.kind == KeyEventKind::Press => key_command(key, layout),
        // A terminal sends each pasted line break as Enter.
        Event::Paste(text) => Some(Command::Insert(
            text.replace("\r\n", "\n").replace('\r', "\n"),
        )),
        _ => None,
    }
}

fn key_command(key: KeyEvent, layout: &Layout) -> Option<Command> {
    // A terminal can't tell how long a key is held.
    let press = |keys: &str| match key.modifiers {
        KeyModifiers::ALT => Command::LongPress(keys.into()),
        _ => Command::Press(keys.into()),
    };
    if let Some(named) = layout.key_named(&device_name(key.code)) {
        return Some(press(named));
    }
    let has_control = key.modifiers == KeyModifiers::CONTROL;
    match key.code {
        KeyCode::Enter | KeyCode::Esc => Some(Command::End),
        KeyCode::Char('c' | 'd' | 'j') if has_control => Some(Command::End),
        KeyCode::Char('r') if has_control => Some(Command::Reopen),
        KeyCode::Char('p') if has_control => Some(Command::Pause),
        KeyCode::Delete => Some(Command::Hide),
        KeyCode::Char(name) => Some(press(&name.to_string())),
        KeyCode::Tab => layout.control(Control::Next).map(press),
        KeyCode::BackTab => layout.control(Control::Previous).map(press),
        KeyCode::Backspace => layout.control(Control::Delete).map(press),
        _ => None,
    }
}

/// What a browser calls a key of the keyboard. Esc has no name here, since it always ends.
fn device_name(code: KeyCode) -> String {
    match code {
        KeyCode::Up | KeyCode::Down | KeyCode::Left | KeyCode::Right => format!("Arrow{code:?}"),
        KeyCode::F(number) => format!("F{number}"),
        KeyCode::Char(_) | KeyCode::Esc => String::new(),
        _ => format!("{code:?}"),
    }
}
