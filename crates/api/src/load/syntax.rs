//! Finds the likely cause of a syntax error, which is seldom what the parser stumbled on.
//!
//! The document may be a Secret, so nothing here quotes it.

use granit_parser::ErrorKind;

use super::build::too_deep;
use super::finding::Flaw;
use super::leftovers;
use crate::FindingCode::{BadIndentation, InvalidSyntax, UnreplacedVariable};
use crate::text::printable;

/// How far past the error to look. A bound keeps many errors in one long line linear.
const LOOK_AHEAD: usize = 1024;

#[derive(Clone, Copy)]
struct Line<'t> {
    /// The byte offset in the file.
    at: usize,
    indentation: &'t str,
    content: &'t str,
}

/// Explains an error at the byte offset `at` of the document that begins at `start`.
pub(super) fn diagnose(text: &str, start: usize, at: usize, error: &ErrorKind) -> Flaw {
    if *error == ErrorKind::RecursionLimitExceeded {
        return too_deep(at);
    }
    let lines = lines(text, start.min(at), at);
    let culprit = lines.iter().rfind(|line| line.at <= at);
    fence(&lines)
        .or_else(|| slash_comment(&lines, at))
        .or_else(|| template(&lines, culprit))
        .or_else(|| wrong_blanks(&lines, at))
        .or_else(|| flattened(&lines))
        .or_else(|| no_break_separator(&lines, at))
        .or_else(|| variable(culprit?))
        .unwrap_or_else(|| as_reported(at, error))
}

/// The lines of a document that say something, up to a little past the error.
fn lines(text: &str, start: usize, error: usize) -> Vec<Line<'_>> {
    let mut at = text.floor_char_boundary(start);
    let mut lines = Vec::new();
    for line in text[at..text.floor_char_boundary(error + LOOK_AHEAD)].split_inclusive('\n') {
        if at >= error && line.starts_with("---") {
            break;
        }
        let content = line.trim();
        if !content.is_empty() && !content.starts_with('#') {
            let indentation = &line[..line.len() - line.trim_start().len()];
            lines.push(Line { at, indentation, content });
        }
        at += line.len();
    }
    lines
}

fn fence(lines: &[Line]) -> Option<Flaw> {
    let line =
        lines.iter().find(|it| it.indentation.is_empty() && it.content.starts_with("```"))?;
    let message = "this line is a Markdown code fence, copied along with the manifest";
    Some(Flaw::new(line.at, InvalidSyntax, message, "remove the lines that begin with ```"))
}

fn slash_comment(lines: &[Line], error: usize) -> Option<Flaw> {
    let is_comment = |line: &&Line| line.content.starts_with("//");
    let line = lines.first().filter(is_comment).or_else(|| near(lines, error).find(is_comment))?;
    let (at, message) = (line.at + line.indentation.len(), "// does not begin a comment here");
    Some(Flaw::new(at, InvalidSyntax, message, "remove the line, or begin it with #"))
}

fn template(lines: &[Line], culprit: Option<&Line>) -> Option<Flaw> {
    let has_braces = |line: &&Line| line.content.contains("{{") && line.content.contains("}}");
    let line = lines
        .iter()
        .find(|line| line.content.starts_with("{{") || leftovers::template(line.content).is_some())
        .or(culprit.filter(has_braces))?;
    Some(leftovers::unrendered(line.at + line.indentation.len() + line.content.find("{{")?))
}

fn wrong_blanks(lines: &[Line], error: usize) -> Option<Flaw> {
    // Tabs are fine inside JSON and block scalars, so only those near the error are suspects.
    let is_json = lines.first()?.content.starts_with(['{', '[']);
    let tabbed = near(lines, error).find(|line| !is_json && line.indentation.contains('\t'));
    if let Some(line) = tabbed {
        let fix = "indent with spaces; YAML does not allow tabs";
        return Some(Flaw::new(line.at, BadIndentation, "this line is indented with a tab", fix));
    }
    lines.iter().find(|line| !line.indentation.is_ascii()).map(|line| no_break_spaces(line.at))
}

/// Finds a line that opens a block, followed by one that is no further in.
fn flattened(lines: &[Line]) -> Option<Flaw> {
    let opens_block = |line: &Line| {
        let text_block = line.content.trim_end_matches(['-', '+']);
        ["metadata:", "spec:"].contains(&line.content)
            || text_block.ends_with(": |")
            || text_block.ends_with(": >")
    };
    let [_, inner] = lines.array_windows().find(|[outer, inner]| {
        opens_block(outer) && inner.indentation.len() <= outer.indentation.len()
    })?;
    Some(lost_indentation(inner.at + inner.indentation.len()))
}

fn no_break_separator(lines: &[Line], error: usize) -> Option<Flaw> {
    near(lines, error).find_map(|line| {
        let at = line.at + line.indentation.len() + line.content.find(":\u{a0}")?;
        let message = "this colon is followed by a no-break space, as can happen in a paste";
        Some(Flaw::new(at, InvalidSyntax, message, "replace it with an ordinary space"))
    })
}

/// The line of the error and its neighbours.
fn near<'l>(lines: &'l [Line], error: usize) -> impl Iterator<Item = &'l Line<'l>> {
    let after = lines.partition_point(|line| line.at <= error);
    lines.iter().take(after + 1).skip(after.saturating_sub(2))
}

fn variable(line: &Line) -> Option<Flaw> {
    let (offset, _) = leftovers::variables(line.content).next()?;
    // Unquoted, its braces break a `[...]` or `{...}` that is open around it.
    line.content[..offset].contains(['[', '{']).then(|| {
        let at = line.at + line.indentation.len() + offset;
        Flaw::new(
            at,
            UnreplacedVariable,
            "a ${...} variable was never replaced",
            leftovers::REPLACE,
        )
    })
}

fn as_reported(at: usize, error: &ErrorKind) -> Flaw {
    let fix = match error {
        ErrorKind::MappingValueNotAllowed | ErrorKind::InvalidColonPlacement => {
            "check this line's indentation, and that the line before has a space after its colon; \
             quote a value that contains \": \""
        }
        ErrorKind::ExpectedBlockMappingKey
        | ErrorKind::ExpectedBlockSequenceEntry
        | ErrorKind::BlockSequenceEntryNotAllowed
        | ErrorKind::InvalidBlockScalarIndent
        | ErrorKind::InvalidIndentation => "line its indentation up with the lines around it",
        ErrorKind::SimpleKeyExpected | ErrorKind::InvalidSimpleKey => {
            "check the indentation here, and that each key is followed by a colon and a space"
        }
        ErrorKind::UnknownAnchor | ErrorKind::MissingAnchorOrAliasName => {
            "define the anchor earlier in the same document, or quote a value that begins with *"
        }
        ErrorKind::UnexpectedCharacter { .. } => {
            let message = "not valid YAML or JSON: a value cannot begin with this character";
            return Flaw::new(at, InvalidSyntax, message, "put the value in quotes, or remove it");
        }
        _ => "look here and just before for an unclosed quote or bracket, or a missing comma",
    };
    let message = format!("not valid YAML or JSON: {}", printable(&error.to_string()));
    Flaw::new(at, InvalidSyntax, message, fix)
}

pub(super) fn lost_indentation(at: usize) -> Flaw {
    let message = "the YAML has lost its indentation, as can happen in a paste: this line belongs \
                   under the one before";
    Flaw::new(at, BadIndentation, message, "copy the raw text again, or indent the nested lines")
}

pub(super) fn no_break_spaces(at: usize) -> Flaw {
    let message = "this line is indented with no-break spaces, as can happen in a paste";
    Flaw::new(at, BadIndentation, message, "replace them with ordinary spaces")
}
