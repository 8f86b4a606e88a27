//! Small pieces of text.

use jiff::Timestamp;

/// Whether a terminal would act on a character, or reorder the text around it.
pub fn is_hazard(character: char) -> bool {
    character.is_control() || matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// The text on one line, with nothing in it that a terminal would act on.
pub fn printable(text: &str) -> String {
    let spaced = text.chars().map(|it| if matches!(it, '\n' | '\t') { ' ' } else { it });
    spaced.filter(|it| !is_hazard(*it)).collect()
}

/// `1 error`, `2 errors`.
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// The time from one moment to another; `0s` if two clocks disagree on their order.
pub fn between(earlier: Timestamp, later: Timestamp) -> String {
    kedge_api::span(later.duration_since(earlier).as_secs())
}
