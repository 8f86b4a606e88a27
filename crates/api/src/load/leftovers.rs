//! Recognises what a templating step should have replaced.

use super::finding::Flaw;
use crate::FindingCode;

pub(super) const REPLACE: &str = "write the value, or run the file through envsubst first";

/// The longest variable looked for, with its default. A bound keeps the search linear.
const LONGEST: usize = 256;

/// The offset and name of each shell or Terraform variable. Policy variables of IAM, such as
/// `${aws:username}` or `${cognito-identity.amazonaws.com:sub}`, have a shape of their own.
pub(super) fn variables(text: &str) -> impl Iterator<Item = (usize, &str)> {
    text.match_indices("${").filter_map(|(offset, opening)| {
        let rest = &text[offset + opening.len()..];
        let (inside, _) = rest[..rest.floor_char_boundary(LONGEST)].split_once('}')?;
        Some((offset, variable_name(inside)?))
    })
}

fn variable_name(inside: &str) -> Option<&str> {
    let end = inside.find(|c: char| !c.is_ascii_alphanumeric() && c != '_');
    let (name, rest) = inside.split_at(end.unwrap_or(inside.len()));
    if !name.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_') {
        return None;
    }
    if ["var", "local", "module", "data"].contains(&name) && rest.starts_with('.') {
        return (!rest.contains(':')).then_some(inside);
    }
    let is_capitals = !name.contains(|c: char| c.is_ascii_lowercase());
    let is_shell = rest.is_empty()
        || [":=", ":-", ":?", ":+", "="].iter().any(|operator| rest.starts_with(operator))
        || is_capitals && rest.starts_with(['-', '+', '?', '/', '#', '%', '^', ',']);
    is_shell.then_some(name)
}

/// The offset of a Helm expression. Other braces, such as `{{SessionName}}`, mean something to AWS.
pub(super) fn template(text: &str) -> Option<usize> {
    const OPENINGS: [&str; 5] = [".Values", ".Release", ".Chart", "include \"", "template \""];
    text.match_indices("{{").map(|(offset, _)| offset).find(|offset| {
        let expression = text[offset + 2..].trim_start_matches(['-', ' ', '$']);
        OPENINGS.iter().any(|opening| expression.starts_with(opening))
    })
}

pub(super) fn unrendered(at: usize) -> Flaw {
    let message = "this is a template: its {{ }} expressions have not been rendered";
    let fix = "render it first, for example: helm template . | kedge apply -f -";
    Flaw::new(at, FindingCode::UnrenderedTemplate, message, fix)
}
