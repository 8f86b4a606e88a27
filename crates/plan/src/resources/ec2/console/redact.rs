//! Making a console's output fit to be shown.

const REMOVED: &str = "[removed]";

/// Parts of the names that secrets go by, in lower case.
const SECRET_NAMES: [&str; 8] =
    ["token", "passw", "passphrase", "secret", "key", "credential", "authorization", "bearer"];

/// From this length on, a run of letters and digits is taken for encoded data. The ID of an access
/// key is this long, and that of an instance is shorter.
const ENCODED: usize = 20;

/// A shorter piece of a secret would match ordinary text.
const SHORTEST_PIECE: usize = 4;

/// The lines of the output, without control characters, these secrets, or what looks like one.
pub(super) fn lines(output: &str, secrets: &[String]) -> Vec<String> {
    let pieces = pieces(secrets);
    let mut in_pem = false;
    let mut lines = Vec::new();
    for line in output.split(['\n', '\r']).map(printable) {
        let is_pem = in_pem || line.contains("-----BEGIN");
        in_pem = is_pem && !line.contains("-----END");
        if !is_pem && !line.is_empty() && !is_trace(&line) {
            let line = pieces.iter().fold(line, |line, piece| line.replace(piece, REMOVED));
            lines.push(without_secrets(&line));
        }
    }
    lines
}

/// Whether it is a command as `set -x` prints it, which may hold a secret in any form.
fn is_trace(line: &str) -> bool {
    let said = line.split_once("]: ").map_or(line, |(_, said)| said);
    said.starts_with('+')
}

/// The lines of each secret, and the values in them, the longest first. A command may print any.
fn pieces(secrets: &[String]) -> Vec<String> {
    let lines = secrets.iter().flat_map(|it| it.lines()).map(printable);
    let mut pieces = Vec::new();
    for line in lines {
        let value =
            line.split_once(['=', ':']).map(|(_, it)| it.trim_matches([' ', '"', '\'', ',']));
        pieces.extend(value.map(String::from));
        pieces.push(line);
    }
    pieces.retain(|piece| piece.len() >= SHORTEST_PIECE);
    pieces.sort_by_key(|piece| std::cmp::Reverse(piece.len()));
    pieces
}

/// A line in printable ASCII, with single spaces and without a terminal's escape sequences.
fn printable(line: &str) -> String {
    let mut parts = line.split("\x1b[");
    let first = parts.next().unwrap_or_default();
    let rests = parts.map(|it| it.split_once(char::is_alphabetic).map_or("", |(_, rest)| rest));
    let text = [first].into_iter().chain(rests).flat_map(str::chars);
    let text = String::from_iter(text.filter(|it| it.is_ascii_graphic() || it.is_whitespace()));
    Vec::from_iter(text.split_whitespace()).join(" ")
}

/// A value may have spaces in it, so all that follows the name of a secret goes.
fn without_secrets(line: &str) -> String {
    let mut words = Vec::new();
    for word in line.split(' ') {
        if let Some(name) = secret_name(word) {
            words.push(format!("{} {REMOVED}", without_encoded(name)));
            break;
        }
        words.push(without_encoded(&without_login(word)));
    }
    words.join(" ")
}

/// The word up to its value, if it is like `password=`, `"token":`, `--api-key` or `Bearer`.
fn secret_name(word: &str) -> Option<&str> {
    let lower = word.to_ascii_lowercase();
    let at = SECRET_NAMES.iter().filter_map(|name| lower.find(name)).min()?;
    let is_alone = word.starts_with('-') || ["bearer", "password", "token"].contains(&&*lower);
    match word[at..].find(['=', ':']) {
        Some(end) => Some(&word[..=at + end]),
        None => is_alone.then_some(word),
    }
}

/// A URL without its user and password.
fn without_login(word: &str) -> String {
    let parts = word.split_once("://").and_then(|(it, rest)| Some((it, rest.rsplit_once('@')?.1)));
    parts.map_or(word.into(), |(scheme, host)| format!("{scheme}://{REMOVED}@{host}"))
}

fn without_encoded(word: &str) -> String {
    let is_part = |it: char| it.is_ascii_alphanumeric() || "+/_-=".contains(it);
    let is_encoded = |run: &str| {
        let longest = run.split(|it: char| !it.is_ascii_alphanumeric()).map(str::len).max();
        let has = |test: fn(&char) -> bool| run.chars().any(|it| test(&it));
        let is_mixed = has(char::is_ascii_uppercase) && has(char::is_ascii_lowercase);
        let is_name = run.chars().all(char::is_alphabetic) && is_mixed;
        (longest >= Some(ENCODED) && !is_name)
            || (run.len() >= 2 * ENCODED && is_mixed && has(char::is_ascii_digit))
    };
    let shown = |piece: &str| {
        let run = piece.trim_end_matches(|it| !is_part(it));
        if is_encoded(run) { format!("{REMOVED}{}", &piece[run.len()..]) } else { piece.into() }
    };
    word.split_inclusive(|it| !is_part(it)).map(shown).collect()
}
