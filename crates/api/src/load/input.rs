//! One file's text, and the way from a byte offset to a line and column.

use std::sync::Arc;

use super::finding::Location;
use super::source::Origin;

/// The distance between remembered positions. Remembering the starts of lines instead would make
/// locating the objects in one long line of JSON quadratic.
const STRIDE: usize = 512;

pub(super) struct Input {
    pub name: Arc<str>,
    pub text: String,
    pub origin: Origin,
    /// The line and column at every multiple of [`STRIDE`].
    milestones: Vec<(usize, usize)>,
}

impl Input {
    pub fn new(name: Arc<str>, text: String, origin: Origin) -> Self {
        let mut milestones = vec![(1, 1)];
        for chunk in text.as_bytes().chunks_exact(STRIDE) {
            milestones.push(advance(milestones[milestones.len() - 1], chunk));
        }
        Self { name, text, origin, milestones }
    }

    pub fn locate(&self, offset: usize) -> Location {
        let offset = offset.min(self.text.len());
        let since = &self.text.as_bytes()[offset - offset % STRIDE..offset];
        let (line, column) = advance(self.milestones[offset / STRIDE], since);
        Location { file: self.name.clone(), line, column }
    }

    /// Where in the file the byte at `offset` of a scalar's `value` was written, given where the
    /// scalar starts. Indentation, folding, quotes and escapes only add characters, so the value's
    /// visible characters are found in the file in order.
    pub fn inside_scalar(&self, start: usize, value: &str, offset: usize) -> usize {
        let mut written = self.text.get(start..).unwrap_or_default().char_indices();
        let mut found = 0;
        let before = value.char_indices().take_while(|(index, _)| *index <= offset);
        for (_, wanted) in before.filter(|(_, character)| !character.is_whitespace()) {
            // The most that lies between two characters is a quote and a few short escapes.
            let mut next = written.by_ref().filter(|(_, it)| !it.is_whitespace()).take(12);
            match next.find(|(_, character)| *character == wanted) {
                Some((index, _)) => found = index,
                None => return start,
            }
        }
        start + found
    }
}

fn advance(from: (usize, usize), bytes: &[u8]) -> (usize, usize) {
    bytes.iter().fold(from, |(line, column), byte| match byte {
        b'\n' => (line + 1, 1),
        // These continue a UTF-8 character.
        0x80..0xc0 => (line, column),
        _ => (line, column + 1),
    })
}
