//! Turns bytes into text with plain line feeds, as editors and shells on any system save them.

use super::finding::Flaw;
use crate::FindingCode;

/// The text. If some of it cannot be decoded, the text before that, and a flaw at its end.
pub(super) fn decode(bytes: &[u8]) -> (String, Option<Flaw>) {
    // A manifest begins with an ASCII character, so a zero byte gives UTF-16 away without a BOM.
    let (text, is_whole) = match bytes {
        [0xff, 0xfe, ..] | [1..0x80, 0, ..] => utf16(bytes, u16::from_le_bytes),
        [0xfe, 0xff, ..] | [0, 1..0x80, ..] => utf16(bytes, u16::from_be_bytes),
        _ => {
            let valid = bytes.utf8_chunks().next().map_or("", |chunk| chunk.valid());
            (valid.to_owned(), valid.len() == bytes.len())
        }
    };
    let mut text = normalise(text);
    let zero = text.find('\0');
    text.truncate(zero.unwrap_or(text.len()));
    let flaw = (!is_whole || zero.is_some()).then(|| {
        let message = "this is not UTF-8 or UTF-16 text";
        Flaw::new(text.len(), FindingCode::InvalidEncoding, message, "save the file as UTF-8")
    });
    (text, flaw)
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> (String, bool) {
    let (pairs, odd) = bytes.as_chunks();
    let mut text = String::with_capacity(pairs.len());
    for character in char::decode_utf16(pairs.iter().copied().map(unit)) {
        match character {
            Ok(character) => text.push(character),
            Err(_) => return (text, false),
        }
    }
    (text, odd.is_empty())
}

fn normalise(mut text: String) -> String {
    if text.contains('\r') {
        text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace('\r', "\n");
    }
    // Joining files with `cat` leaves each one's BOM at the start of a line.
    if text.contains('\u{feff}') {
        text = text.trim_start_matches('\u{feff}').replace("\n\u{feff}", "\n");
    }
    text
}
