//! As much of a shell as it takes to find a failing command and the arguments of `bootstrap.sh`.

use super::Joining;

const SCRIPT: &str = "/etc/eks/bootstrap.sh ";
const ENDPOINT: &str = "--apiserver-endpoint";

/// Whether a line is `false`, or `exit` with a status other than 0, and is not indented (so not
/// under a condition).
pub fn fails(line: &str) -> bool {
    let command = line.trim_end();
    let status = command.strip_prefix("exit ").and_then(|it| it.parse::<u8>().ok());
    matches!(command, "false" | "/bin/false") || status.is_some_and(|status| status != 0)
}

/// The last call of `bootstrap.sh`, or of a stand-in that is given its arguments: the number of
/// its line, and what it says. What only a real shell could expand counts as not said.
pub fn bootstrap(script: &str) -> Option<(usize, Joining)> {
    let lines: Vec<_> = script.lines().collect();
    let last = |words: &str| {
        lines.iter().rposition(|it| it.contains(words) && !it.trim_start().starts_with('#'))
    };
    let number = last(SCRIPT).or_else(|| last(ENDPOINT))?;
    let rest = lines[number..].join("\n");
    let arguments = match rest.split_once(SCRIPT) {
        Some((_, arguments)) => words(arguments),
        None => {
            let mut all = words(&rest);
            all.split_off(all.iter().position(|it| it.starts_with("--"))?.saturating_sub(1))
        }
    };
    let value = |word: Option<String>| {
        let word = word.map(|it| variable(&lines[..number], &it).unwrap_or(it));
        word.filter(|it| !it.is_empty() && !it.starts_with('$'))
    };
    let (mut told, mut arguments) = (Joining::default(), arguments.into_iter());
    while let Some(word) = arguments.next() {
        match word.as_str() {
            ENDPOINT => told.endpoint = value(arguments.next()),
            "--b64-cluster-ca" => told.authority = value(arguments.next()),
            "--kubelet-extra-args" => {
                told.flags = words(&value(arguments.next()).unwrap_or_default());
            }
            flag if flag.starts_with("--") => drop(arguments.next()),
            _ => told.name = told.name.or(value(Some(word))),
        }
    }
    Some((number, told))
}

/// The value of a word such as `$NAME`, if one of `lines` assigns it.
fn variable(lines: &[&str], word: &str) -> Option<String> {
    let assignment = format!("{}=", word.strip_prefix('$')?.trim_matches(['{', '}']));
    let mut lines = lines.iter().rev().map(|it| it.trim_start().trim_start_matches("export "));
    words(lines.find_map(|it| it.strip_prefix(&assignment))?).into_iter().next()
}

/// Splits the first command of a text as a shell does, at the blanks outside quotes.
pub fn words(text: &str) -> Vec<String> {
    let (mut words, mut word, mut quote) = (Vec::new(), None::<String>, None);
    let mut letters = text.chars();
    while let Some(letter) = letters.next() {
        match (quote, letter) {
            (None, ' ' | '\t') => words.extend(word.take()),
            (None, ';' | '|' | '&' | '>' | '\n') => break,
            (None | Some('"'), '\\') => {
                if let Some(escaped) = letters.next().filter(|it| *it != '\n') {
                    word.get_or_insert_default().push(escaped);
                }
            }
            (None, '"' | '\'') => {
                word.get_or_insert_default();
                quote = Some(letter);
            }
            (Some(open), _) if open == letter => quote = None,
            _ => word.get_or_insert_default().push(letter),
        }
    }
    words.extend(word);
    words
}
