//! Takes secrets out of free text, such as a log, in one pass.

use std::ops::Range;

use super::{REDACTED, SECRET_NAMES, SECRET_VARIABLES, ends_as};

/// How these begin: a JWT, an EKS token, and a kubeconfig and a PEM block in base64.
const SECRET_STARTS: &[&str] = &["eyJ", "k8s-aws-v1.", "YXBpVmVyc2lvbj", "LS0tLS1CRUdJTi"];

/// A certificate in base64, which is public.
const CERTIFICATE: &str = "LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS";

pub(crate) fn text(text: &str) -> String {
    let mut clean = String::with_capacity(text.len());
    let (mut copied, mut at) = (0, 0);
    while let Some(skipped) = text[at..].find(is_in_word) {
        let start = at + skipped;
        at = end_of(text, start, |it| !is_in_word(it));
        if let Some(secret) = secret_at(text, start..at).filter(|it| !it.is_empty()) {
            clean.extend([&text[copied..secret.start], REDACTED]);
            (copied, at) = (secret.end, secret.end);
        }
    }
    clean + &text[copied..]
}

fn is_in_word(character: char) -> bool {
    character.is_ascii_alphanumeric() || matches!(character, '-' | '_' | '.')
}

fn end_of(text: &str, start: usize, is_end: impl Fn(char) -> bool) -> usize {
    text[start..].find(is_end).map_or(text.len(), |length| start + length)
}

fn end_of_token(text: &str, start: usize) -> usize {
    end_of(text, start, |it| it.is_whitespace() || "\"'\\&,".contains(it))
}

/// A password may hold any punctuation, so that ends it only before the name of another secret.
fn end_of_value(text: &str, start: usize) -> usize {
    let is_end = |&(at, it): &(usize, char)| {
        let next = start + at + it.len_utf8();
        let is_before_name = || {
            let end = end_of(text, next, |it| !is_in_word(it));
            let is_assigned = text[end..].trim_start_matches('\'').starts_with([':', '=']);
            is_assigned && is_secret_name(&text[next..end])
        };
        it.is_whitespace()
            || it == '"'
            || (it == '\\' && text[next..].starts_with('n'))
            || (!is_in_word(it) && is_before_name())
    };
    let end = text[start..].char_indices().find(is_end).map_or(text.len(), |it| start + it.0);
    start + text[start..end].trim_end_matches([',', '\\', '\'']).len()
}

fn is_secret_name(word: &str) -> bool {
    let is_variable = !word.bytes().any(|it| it.is_ascii_lowercase());
    ends_as(word, SECRET_NAMES) || (is_variable && ends_as(word, SECRET_VARIABLES))
}

/// The secret that a word is, or that it announces.
fn secret_at(text: &str, Range { start, end }: Range<usize>) -> Option<Range<usize>> {
    let (word, rest) = (&text[start..end], &text[end..]);
    if is_credential(word) {
        return Some(start..end_of_token(text, start));
    }
    if word.starts_with("KEY-----") && text[..start].ends_with("PRIVATE ") {
        let is_opening =
            |before: &str| before.rsplit("-----").next().is_some_and(|it| it.starts_with("BEGIN"));
        let from = start + "KEY-----".len();
        let length = || text[from..].find("-----END").unwrap_or(text.len() - from);
        return is_opening(&text[..start]).then(|| from..from + length());
    }
    if rest.starts_with("://") {
        let host_end = end_of(text, end + 3, |it| it.is_whitespace() || "/\"".contains(it));
        return Some(end + 3..end + 3 + text[end + 3..host_end].rfind('@')?);
    }
    let is_scheme = word.eq_ignore_ascii_case("bearer") || word == "Basic";
    let is_secret = is_scheme || is_secret_name(word);
    if !is_secret && word != "content" {
        return None;
    }
    let after_name = rest.trim_start_matches('\\').trim_start_matches(['"', '\'']);
    let value = match after_name.trim_start_matches(' ').strip_prefix([':', '=']) {
        Some(value) => value,
        None if is_scheme || word.starts_with("--") => rest.strip_prefix(' ')?,
        None => return None,
    };
    let from = text.len() - value.trim_start_matches(' ').len();
    if let Some(quoted) = quoted(text, from) {
        return Some(quoted);
    }
    // A URL escapes its values.
    let is_in_query = text[..start].ends_with(['?', '&']) && !ends_as(word, &["password"]);
    let range = from..if is_in_query { end_of_token(text, from) } else { end_of_value(text, from) };
    // "cannot get token: connection refused" is prose.
    let is_prose = value.starts_with(' ') || is_scheme;
    let is_prose = is_prose
        && !ends_as(word, &["password", "passwd"])
        && text[range.clone()]
            .trim_end_matches([':', '.'])
            .bytes()
            .all(|it| it.is_ascii_alphabetic());
    (is_secret && !is_prose).then_some(range)
}

fn is_credential(word: &str) -> bool {
    let is_part = |part: &str, length| {
        part.len() == length
            && part.bytes().all(|it| it.is_ascii_lowercase() || it.is_ascii_digit())
    };
    let parts = word.trim_end_matches('.').split_once('.');
    let is_bootstrap_token =
        parts.is_some_and(|(id, secret)| is_part(id, 6) && is_part(secret, 16));
    let has_start = || SECRET_STARTS.iter().any(|start| word.starts_with(start));
    is_bootstrap_token || word.len() > 16 && has_start() && !word.starts_with(CERTIFICATE)
}

/// What is between the quote at `from` and its match. JSON inside JSON escapes both alike.
fn quoted(text: &str, from: usize) -> Option<Range<usize>> {
    let escapes = end_of(text, from, |it| it != '\\') - from;
    let quote = *text.as_bytes().get(from + escapes).filter(|it| b"\"'".contains(it))?;
    let (start, mut run) = (from + escapes + 1, 0);
    for (at, byte) in text.bytes().enumerate().skip(start) {
        match byte {
            b'\n' => return Some(start..at),
            _ if byte == quote && run % (2 * escapes + 2) == escapes => {
                return Some(start..at - escapes);
            }
            b'\\' => run += 1,
            _ => run = 0,
        }
    }
    Some(start..text.len())
}

#[cfg(test)]
mod tests {
    use super::text;

    #[test]
    fn secrets_go_in_every_shape() {
        for line in [
            "Authorization: Bearer hunter2 kept",
            "GET https://me:hunter2@proxy/kept",
            "-e GOVC_PASSWORD=a,hunter2 -e A_PASSWORD=p&hunter2 -e DB_PASS=a'hunter2 kept",
            r#"password=a,token="hunter2" password: a\nkept"#,
            "kubeadm join --token hunter2 kept",
            "joined with abcdef.hunter2890123456. kept",
            "got k8s-aws-v1.hunter2hunter2 kept",
            "got eyJhbGciOi.hunter2.c2ln kept",
            "https://sts/?X-Amz-Security-Token=hunter2&kept",
            r#"{"password": "a \" hunter2 é", "kept": 1}"#,
            r#"err="{\"content\":\"a \\\" hunter2\",\"kept\":1}""#,
            "-----BEGIN RSA PRIVATE KEY-----\nhunter2\n-----END RSA PRIVATE KEY-----\nkept",
        ] {
            let clean = text(line);
            assert!(!clean.contains("hunter2") && clean.contains("kept"), "{clean}");
            assert_eq!(text(&clean), clean);
        }
    }

    #[test]
    fn prose_stays() {
        let line = "cannot get token: connection refused; invalid bearer token at https://a/b@c é";
        assert_eq!(text(line), line);
    }
}
