//! What holds for any input at all.

use kedge_api::check;
use proptest::prelude::*;
use proptest::sample::{Index, select};

use crate::support::{CLUSTER, load};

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

/// Loading does not panic, its findings are safe to print, and what it lets through is sound.
fn assert_sound(bytes: &[u8]) {
    let loaded = load(bytes);
    for finding in &loaded.findings {
        let text = format!("{}{}{:?}", finding.message, finding.fix, finding.location.file);
        assert!(!text.contains(char::is_control), "{text:?}");
        assert!(finding.location.line >= 1);
    }
    for object in &loaded.objects {
        assert!(!check(object).iter().any(|problem| problem.is_error()), "{object:?}");
    }
    let written = serde_json::to_vec(&loaded.objects).unwrap();
    assert_eq!(load(written).objects, loaded.objects);
}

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
