//! What holds for any input at all.

#[path = "../../../../fuzz/properties/loader.rs"]
mod loader;

use proptest::prelude::*;
use proptest::sample::{Index, select};

use self::loader::check as assert_sound;
use crate::support::CLUSTER;

const SYNTAX: &[&str] = &[
    "",
    "\n",
    "  ",
    "\t",
    ": ",
    "- ",
    "? ",
    "[",
    "]",
    "{",
    "}",
    ",",
    "\"",
    "'",
    "|",
    ">",
    "#",
    "&a ",
    "*a",
    "<<: ",
    "!x ",
    "!!str ",
    "\n---\n",
    "\n...\n",
    "\n%YAML 1.2\n",
    "${A}",
    "{{",
    "}}",
    "null",
    "\u{e9}",
    "\u{a0}",
    "\u{feff}",
    "\u{1b}",
    "\\",
    "\r",
    "kind: List\nitems:\n",
    "1.30",
];

proptest! {
    #[test]
    fn any_bytes_load_soundly(bytes: Vec<u8>) {
        assert_sound(&bytes);
    }

    #[test]
    fn any_run_of_syntax_loads_soundly(pieces in prop::collection::vec(select(SYNTAX), 0..40)) {
        assert_sound(pieces.concat().as_bytes());
    }

    #[test]
    fn any_damage_to_a_manifest_loads_soundly(
        edits in prop::collection::vec((any::<Index>(), 0..12_usize, select(SYNTAX)), 1..8),
    ) {
        let mut text = CLUSTER.to_owned();
        for (place, length, piece) in edits {
            let start = text.floor_char_boundary(place.index(text.len()));
            text.replace_range(start..text.floor_char_boundary(start + length), piece);
        }
        assert_sound(text.as_bytes());
    }
}
