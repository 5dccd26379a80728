//! The terminal, and what `type` draws on it. It draws on standard error, so the message can be piped.

use std::io::{self, BufWriter, Stderr};
use std::mem::ManuallyDrop;

use ratatui::crossterm::event::{DisableBracketedPaste, EnableBracketedPaste};
use ratatui::crossterm::terminal::{self, EnterAlternateScreen, LeaveAlternateScreen};
use ratatui::crossterm::{cursor, execute};
use ratatui::prelude::*;
use ratatui::widgets::{Block, BorderType, Padding, Paragraph, Wrap};
use textmill::error::printable;
use textmill::keypad::{Case, Mode, Status, SymbolKey};

use crate::drawing::{CAP_WIDTH, Cap};

const CAP_SIZE: Size = Size::new(CAP_WIDTH as u16 + 2, 3);

#[derive(Default)]
pub struct View {
    title: String,
    /// Each layout's keys.
    drawings: Vec<Vec<Cap>>,
    pub layout: usize,
    pub pressed: Option<String>,
    pub message: String,
    /// Where the current word starts in it.
    pub word_start: usize,
    pub candidates: Vec<String>,
    pub suggestions: Vec<String>,
    pub status: Status,
    pub is_paused: bool,
    /// What to say of the last key, in place of the hints.
    pub remark: Option<String>,
}

/// The terminal in raw mode. Dropping this, or a panic, restores it.
///
/// ratatui's own drop panics if the terminal has hung up, so it never runs.
pub struct Screen(ManuallyDrop<Terminal<CrosstermBackend<BufWriter<Stderr>>>>);

fn restore() {
    // There is nothing more to try if the terminal is gone.
    let _ = execute!(
        io::stderr(),
        DisableBracketedPaste,
        LeaveAlternateScreen,
        cursor::Show
    );
    let _ = terminal::disable_raw_mode();
}

impl Screen {
    pub fn open() -> io::Result<Self> {
        let report = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |panic| {
            restore();
            report(panic);
        }));
        let backend = CrosstermBackend::new(BufWriter::new(io::stderr()));
        let screen = Self(ManuallyDrop::new(Terminal::new(backend)?));
        terminal::enable_raw_mode()?;
        execute!(io::stderr(), EnterAlternateScreen)?;
        // An old Windows console can't mark pastes, and then gives them as keys.
        let _ = execute!(io::stderr(), EnableBracketedPaste);
        Ok(screen)
    }

    pub fn draw(&mut self, view: &View) -> io::Result<()> {
        self.0.draw(|frame| view.render(frame)).map(drop)
    }
}

impl Drop for Screen {
    fn drop(&mut self) {
        restore();
    }
}

impl View {
    pub fn new(title: &str, drawings: Vec<Vec<Cap>>) -> Self {
        Self {
            title: printable(title).into_owned(),
            drawings,
            ..Self::default()
        }
    }

    fn render(&self, frame: &mut Frame) {
        use Constraint::{Fill, Length};
        let [message, middle, footer] =
            Layout::vertical([Length(5), Fill(1), Length(1)]).areas(frame.area());
        let rows = usize::from(middle.height / CAP_SIZE.height).max(1);
        let columns = self.drawings[self.layout].len().div_ceil(rows).clamp(3, 16) as u16;
        let [keys, lists] = Layout::horizontal([Length(columns * CAP_SIZE.width), Fill(1)])
            .spacing(1)
            .areas(middle);

        self.render_message(frame, message);
        self.render_keys(frame, keys, columns);
        if self.status.mode == Mode::Symbols {
            frame.render_widget(list("symbols", &self.symbol_rows(), Style::new()), lists);
        } else {
            let [candidates, suggestions] = Layout::horizontal([Fill(1); 2]).areas(lists);
            let height = usize::from(candidates.height.saturating_sub(2));
            let words = with_both_ends(&self.candidates, height);
            frame.render_widget(
                list("candidates", &words, Style::new().reversed()),
                candidates,
            );
            frame.render_widget(
                list("suggestions", &self.suggestions, Style::new()),
                suggestions,
            );
        }
        let hint = match &self.remark {
            Some(remark) => format!(" {}", printable(remark)).bold(),
            None if self.status.is_guess => {
                " This word is a guess. Type on, try `next`, or `spell` it.   Enter: done".bold()
            }
            None => " Enter: done   Tab: next   Backspace: delete   Alt: long press".dim(),
        };
        frame.render_widget(hint, footer);
    }

    fn symbol_rows(&self) -> Vec<String> {
        let keys = self.status.symbols.iter();
        let row =
            |key: &SymbolKey| format!("{}  {}", key.key, key.symbols.join(" ").replace('\n', "↵"));
        keys.map(row).collect()
    }

    /// What a phone shows in its corner, such as `Abc` or `123`.
    fn mode_label(&self) -> String {
        let case = match self.status.case {
            Case::AsSpelt => "abc",
            Case::Capitalised => "Abc",
            Case::Upper => "ABC",
        };
        let mode = match self.status.mode {
            Mode::Digits => "123".to_owned(),
            Mode::Symbols => "symbols".to_owned(),
            Mode::Spelling => format!("spelling {case}"),
            _ => case.to_owned(),
        };
        let pause = if self.is_paused { "not learning, " } else { "" };
        format!(" {pause}{mode} ")
    }

    fn render_keys(&self, frame: &mut Frame, area: Rect, columns: u16) {
        for (cap, index) in self.drawings[self.layout].iter().zip(0..) {
            let corner = Position::new(
                area.x + index % columns * CAP_SIZE.width,
                area.y + index / columns * CAP_SIZE.height,
            );
            let style = if self.pressed.as_ref() == Some(&cap.presses) {
                Style::new().reversed().bold()
            } else {
                Style::new()
            };
            let mut block = panel(&cap.name).padding(Padding::ZERO);
            if let Some(long_press) = &cap.long_press {
                block = block.title_bottom(Line::from(printable(long_press)).dim().right_aligned());
            }
            let face = Paragraph::new(&*cap.label)
                .centered()
                .block(block)
                .style(style);
            frame.render_widget(face, Rect::from((corner, CAP_SIZE)).intersection(area));
        }
    }

    fn render_message(&self, frame: &mut Frame, area: Rect) {
        let block = panel(&self.title).title(Line::from(self.mode_label()).right_aligned());
        // Wrapping wastes some of each line, so a long message shows rather less than would fill the panel.
        let room = block.inner(area).area() as usize * 2 / 3;
        let first_shown = self.message.char_indices().rev().nth(room);
        let start = first_shown.map_or(0, |(at, _)| at);
        let (done, word) = self.message[start..].split_at(self.word_start.saturating_sub(start));
        let mut word = Span::from(printable(word)).underlined();
        if self.status.is_guess {
            word = word.italic();
        }
        let done = printable(&done.replace('\n', "↵")).into_owned();
        let text = Line::from(vec![done.into(), word, "▏".into()]);
        frame.render_widget(
            Paragraph::new(text).wrap(Wrap { trim: false }).block(block),
            area,
        );
    }
}

/// The first and the last of more candidates than fit, since `previous` goes to the last.
fn with_both_ends(candidates: &[String], height: usize) -> Vec<String> {
    let last = height / 4;
    if candidates.len() <= height || last == 0 {
        return candidates.to_vec();
    }
    let start = &candidates[..height - last - 1];
    [
        start,
        &["…".to_owned()],
        &candidates[candidates.len() - last..],
    ]
    .concat()
}

fn panel(title: &str) -> Block<'static> {
    Block::bordered()
        .border_type(BorderType::Rounded)
        .padding(Padding::horizontal(1))
        .title(format!(" {title} ").bold())
}

fn list<'a>(title: &str, words: &'a [String], first: Style) -> Paragraph<'a> {
    let styles = std::iter::once(first).chain(std::iter::repeat(Style::new()));
    let lines = words
        .iter()
        .zip(styles)
        .map(|(word, style)| Line::from(Span::styled(printable(word), style)));
    Paragraph::new(lines.collect::<Vec<_>>()).block(panel(title))
}
