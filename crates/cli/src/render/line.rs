//! A line of styled text. Text can only get in by being made safe for a terminal.

use console::{Style, measure_text_width, truncate_str};

use super::text::printable;

/// What a piece of text means, which decides its colour.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tone {
    /// Ordinary text.
    Plain,
    /// A name or a heading.
    Strong,
    /// Detail and decoration.
    Faint,
    /// Ready, or added.
    Good,
    /// Under way, changed, or a warning.
    Busy,
    /// Blocked, removed, or an error.
    Bad,
}

impl Tone {
    fn style(self) -> Style {
        match self {
            Self::Plain => Style::new(),
            Self::Strong => Style::new().bold(),
            Self::Faint => Style::new().dim(),
            Self::Good => Style::new().green(),
            Self::Busy => Style::new().yellow(),
            Self::Bad => Style::new().red(),
        }
    }
}

/// One line, without its end.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Line(Vec<(Tone, String)>);

impl Line {
    /// A line that starts with this text.
    pub fn of(tone: Tone, text: impl AsRef<str>) -> Self {
        Self::default().then(tone, text)
    }

    /// Adds text.
    pub fn then(mut self, tone: Tone, text: impl AsRef<str>) -> Self {
        self.0.push((tone, printable(text.as_ref())));
        self
    }

    /// Adds ordinary text.
    pub fn plain(self, text: impl AsRef<str>) -> Self {
        self.then(Tone::Plain, text)
    }

    /// How many columns it takes.
    pub fn width(&self) -> usize {
        self.0.iter().map(|(_, text)| measure_text_width(text)).sum()
    }

    /// Adds spaces up to a column.
    pub fn pad(self, width: usize) -> Self {
        let missing = width.saturating_sub(self.width());
        self.plain(" ".repeat(missing))
    }

    /// Ends it with `…` if it is wider than `width`.
    pub fn cut(self, width: usize) -> Self {
        if self.width() <= width {
            return self;
        }
        let mut room = width.saturating_sub(1);
        let mut kept = Self::default();
        for (tone, text) in self.0 {
            kept = kept.then(tone, truncate_str(&text, room, ""));
            room = room.saturating_sub(measure_text_width(&text));
        }
        kept.then(Tone::Faint, "…")
    }

    /// Adds text, going on in further lines under its start when it is too wide.
    pub fn wrap(self, tone: Tone, text: &str, width: usize) -> Vec<Self> {
        let margin = Self::default().pad(self.width());
        self.wrap_under(&margin, tone, text, width)
    }

    /// As [`wrap`](Self::wrap), with further lines after `margin`, which is no wider than the line.
    pub fn wrap_under(self, margin: &Self, tone: Tone, text: &str, width: usize) -> Vec<Self> {
        // Names hold hyphens and slashes, and must stay in one piece to be copied.
        let options = textwrap::Options::new(width.saturating_sub(self.width()).max(20))
            .word_separator(textwrap::WordSeparator::AsciiSpace)
            .word_splitter(textwrap::WordSplitter::NoHyphenation)
            .wrap_algorithm(textwrap::WrapAlgorithm::FirstFit)
            .break_words(false);
        let starts = std::iter::once(self).chain(std::iter::repeat(margin.clone()));
        let text = printable(text);
        starts.zip(textwrap::wrap(&text, options)).map(|(start, it)| start.then(tone, it)).collect()
    }

    /// The text, with or without escape codes for colour.
    pub fn paint(&self, colour: bool) -> String {
        let pieces = self.0.iter().filter(|(_, text)| !text.is_empty());
        pieces
            .map(|(tone, it)| tone.style().force_styling(colour).apply_to(it).to_string())
            .collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_cannot_drive_the_terminal() {
        let line = Line::of(Tone::Plain, "a\x1b[2Jb\r\nc\u{9b}d\u{202e}e\x07");
        assert_eq!(line.paint(true), "a[2Jb cde");
    }

    #[test]
    fn a_cut_line_fits_also_with_wide_characters() {
        let line = Line::of(Tone::Strong, "集群集群").plain(" ready");
        for width in 1..20 {
            assert!(line.clone().cut(width).width() <= width);
        }
        assert_eq!(line.cut(11).paint(false), "集群集群 r…");
    }
}
