//! Puts what people typed into messages, and guesses what they meant.

use std::ops::RangeInclusive;

/// Long enough for any ARN that is likely, short enough for a message to stay readable.
const LONGEST_QUOTE: usize = 160;

/// Input in double quotes, cut short, with nothing left in it that a terminal would act on.
pub(crate) fn quoted(text: &str) -> String {
    match text.char_indices().nth(LONGEST_QUOTE) {
        Some((end, _)) => format!("{:?}...", &text[..end]),
        None => format!("{text:?}"),
    }
}

/// The candidate that `typed` is most likely a misspelling of, ignoring case.
pub(crate) fn closest<'c>(
    typed: &str,
    candidates: impl IntoIterator<Item = &'c str>,
) -> Option<&'c str> {
    if typed.len() > LONGEST_QUOTE {
        return None;
    }
    let typed = typed.to_lowercase();
    let (length, limit) = (typed.chars().count(), |known: &str| (known.len() / 3).clamp(1, 4));
    let distance = |known: &str| match known.to_lowercase() {
        same if same == typed => 0,
        other => strsim::osa_distance(&typed, &other),
    };
    candidates
        .into_iter()
        // The distance is dear, and no less than the difference in length.
        .filter(|candidate| candidate.chars().count().abs_diff(length) <= limit(candidate))
        .map(|candidate| (distance(candidate), candidate))
        .filter(|(distance, candidate)| *distance <= limit(candidate))
        .min_by_key(|(distance, _)| *distance)
        .map(|(_, candidate)| candidate)
}

/// Input with its control and text-direction characters spelt out.
pub(crate) fn printable(text: &str) -> String {
    let mut printable = String::with_capacity(text.len());
    for character in text.chars() {
        let reorders = matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        if character.is_control() || reorders {
            printable.extend(character.escape_default());
        } else {
            printable.push(character);
        }
    }
    printable
}

/// Whether text of an allowed length holds only ASCII letters, digits and the `extra` characters.
pub(crate) fn is_made_of(text: &str, length: RangeInclusive<usize>, extra: &str) -> bool {
    length.contains(&text.len())
        && text.chars().all(|c| c.is_ascii_alphanumeric() || extra.contains(c))
}

/// How many bytes there are in text such as `0a:1B`.
pub(crate) fn hex_pairs(text: &str) -> Option<usize> {
    let is_byte = |pair: &str| pair.len() == 2 && pair.bytes().all(|it| it.is_ascii_hexdigit());
    text.split(':').all(is_byte).then(|| text.split(':').count())
}

/// Whether text is a SHA-1 or a SHA-256 in that form.
pub(crate) fn is_thumbprint(text: &str) -> bool {
    matches!(hex_pairs(text), Some(20 | 32))
}

/// A length of time in its largest unit that still tells short ones apart: `95s`, `4m`, `3d`. A
/// negative one, from two clocks that disagree, is `0s`.
pub fn span(seconds: impl TryInto<u64>) -> String {
    match seconds.try_into().unwrap_or_default() {
        seconds @ 0..120 => format!("{seconds}s"),
        seconds @ 120..7200 => format!("{}m", seconds / 60),
        seconds @ 7200..172_800 => format!("{}h", seconds / 3600),
        seconds => format!("{}d", seconds / 86_400),
    }
}

/// `a`, `a or b`, `a, b or c`.
pub(crate) fn alternatives(words: &[impl AsRef<str>]) -> String {
    let words: Vec<_> = words.iter().map(AsRef::as_ref).collect();
    match words.split_last() {
        Some((last, rest)) if !rest.is_empty() => format!("{} or {last}", rest.join(", ")),
        _ => words.concat(),
    }
}
