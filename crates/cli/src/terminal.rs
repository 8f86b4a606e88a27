//! Everything that is printed or asked goes through here.

use std::fs::File;
use std::io::{self, BufRead, BufReader, IsTerminal, Write};
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::{Result, bail};
use console::Term;

use crate::render::{Line, Tone};

static STDOUT_IS_CLOSED: AtomicBool = AtomicBool::new(false);

/// Standard output carries results; standard error carries progress, notes and questions.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Stream {
    /// Standard output.
    Out,
    /// Standard error.
    Err,
}

/// The size of a terminal, in characters.
#[derive(Clone, Copy)]
pub struct Size {
    /// Columns.
    pub width: usize,
    /// Rows.
    pub height: usize,
}

impl Stream {
    /// The size of the terminal, if the stream is one that can redraw.
    pub fn size(self) -> Option<Size> {
        let term = if self == Self::Out { Term::stdout() } else { Term::stderr() };
        let is_dumb = std::env::var_os("TERM").is_some_and(|name| name == "dumb");
        let (height, width) = (term.is_term() && !is_dumb).then(|| term.size())?;
        Some(Size { width: width.into(), height: height.into() })
    }

    /// Where to wrap. Nothing is wrapped off a terminal, so that messages can be searched for.
    pub fn width(self) -> usize {
        self.size().map_or(usize::MAX, |size| size.width)
    }

    /// Prints lines, in colour on a terminal.
    pub fn print(self, lines: &[Line]) -> Result<()> {
        self.write(&self.paint(lines))
    }

    /// Prints text that is already safe. A reader that has gone away stops no command half way.
    pub fn write(self, text: &str) -> Result<()> {
        let send = |to: &mut dyn Write| to.write_all(text.as_bytes()).and_then(|()| to.flush());
        match self {
            Self::Err => drop(send(&mut io::stderr())),
            Self::Out => match send(&mut io::stdout()) {
                Ok(()) => {}
                Err(error) if error.kind() == io::ErrorKind::BrokenPipe => {
                    STDOUT_IS_CLOSED.store(true, Ordering::Relaxed);
                }
                Err(error) => bail!("cannot write to standard output: {error}"),
            },
        }
        Ok(())
    }

    fn paint(self, lines: &[Line]) -> String {
        let colour = match self {
            Self::Out => console::colors_enabled(),
            Self::Err => console::colors_enabled_stderr(),
        };
        lines.iter().map(|line| line.paint(colour) + "\n").collect()
    }
}

/// Whether whoever read standard output has gone.
pub fn stdout_is_closed() -> bool {
    STDOUT_IS_CLOSED.load(Ordering::Relaxed)
}

/// Says something on standard error.
pub fn say(text: impl AsRef<str>) {
    Stream::Err.print(&Line::default().wrap(Tone::Plain, text.as_ref(), Stream::Err.width())).ok();
}

/// Says something on standard error after a label such as `note: `.
pub fn remark(tone: Tone, label: &str, text: impl AsRef<str>) {
    let lines = Line::of(tone, label).wrap(Tone::Plain, text.as_ref(), Stream::Err.width());
    Stream::Err.print(&lines).ok();
}

/// Says something worth knowing on standard error.
pub fn note(text: impl AsRef<str>) {
    remark(Tone::Faint, "note: ", text);
}

/// Asks a question whose default is no; `None` if nobody is there to answer.
pub fn confirm(question: &str, stdin_was_input: bool) -> Result<Option<bool>> {
    let mut keyboard: Box<dyn BufRead> = match File::open("/dev/tty") {
        _ if !io::stderr().is_terminal() => return Ok(None),
        Ok(terminal) if stdin_was_input => Box::new(BufReader::new(terminal)),
        _ if io::stdin().is_terminal() => Box::new(io::stdin().lock()),
        _ => return Ok(None),
    };
    let question = Line::of(Tone::Strong, question).plain(" [y/N] ");
    Stream::Err.write(&question.paint(console::colors_enabled_stderr()))?;
    let mut answer = String::new();
    keyboard.read_line(&mut answer)?;
    Ok(Some(matches!(answer.trim().to_lowercase().as_str(), "y" | "yes")))
}

/// The last lines of a terminal, redrawn in place. Dropping it erases them.
pub struct Canvas {
    stream: Stream,
    shown: Vec<Line>,
}

impl Canvas {
    /// An empty canvas, if the stream is a terminal.
    pub fn on(stream: Stream) -> Option<Self> {
        stream.size().map(|_| Self { stream, shown: Vec::new() })
    }

    /// Replaces what is shown with what `draw` makes for the room that there is now.
    pub fn draw(&mut self, draw: impl FnOnce(Size) -> Vec<Line>) {
        let Some(Size { width, height }) = self.stream.size() else { return };
        // The cursor needs a row, and a line that fills the last column wraps on some terminals.
        let room = Size { width: width.saturating_sub(1), height: height.saturating_sub(1) };
        let lines: Vec<_> =
            draw(room).into_iter().take(room.height).map(|line| line.cut(room.width)).collect();
        if lines == self.shown {
            return;
        }
        // A terminal that was made narrower has wrapped what is shown.
        let rows = self.shown.iter().map(|line| line.width().div_ceil(width.max(1)).max(1));
        let up = match rows.sum::<usize>() {
            0 => String::new(),
            rows => format!("\x1b[{rows}A"),
        };
        // Overwriting, and erasing only what is left over, does not flicker.
        let text = self.stream.paint(&lines).replace('\n', "\x1b[K\n");
        self.stream.write(&format!("\r{up}{text}\x1b[J")).ok();
        self.shown = lines;
    }
}

impl Drop for Canvas {
    fn drop(&mut self) {
        self.draw(|_| Vec::new());
    }
}
