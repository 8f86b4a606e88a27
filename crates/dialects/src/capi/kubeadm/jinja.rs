//! Keeping cloud-init's template engine to what is meant for it.
//!
//! All of the user data is one template. A shell's `${#list}`, a Go template or a password with
//! braces would break it, and the machine would boot with nothing.

/// What cloud-init knows of a machine, by the first word of its name.
const VARIABLES: [&str; 8] =
    ["ds", "v1", "local_hostname", "instance_id", "distro", "distro_version", "machine", "region"];

/// YAML whose texts are all in double quotes, as a template. An expression that begins with one of
/// cloud-init's variables is evaluated, and all else reaches the machine as it is.
pub(super) fn template(yaml: &str) -> String {
    let (mut done, mut rest) = (String::new(), yaml);
    while let Some(start) = rest.find('{') {
        done += &rest[..start];
        rest = &rest[start..];
        let (text, length) = match expression(rest) {
            Some(found) => found,
            None if rest[1..].starts_with(['{', '%', '#']) => (r"\u007b".into(), 1),
            None => ("{".into(), 1),
        };
        done += &text;
        rest = &rest[length..];
    }
    done + rest
}

/// The expression that a text begins with, and its length there.
fn expression(text: &str) -> Option<(String, usize)> {
    let (written, _) = text.strip_prefix("{{")?.split_once("}}")?;
    let is_in_word = |it: char| it.is_ascii_alphanumeric() || it == '_';
    let variable = written.trim_start().split(|it| !is_in_word(it)).next()?;
    // The engine reads it before YAML does, and kubeadm's config is quoted twice.
    let inner = written.replace(r#"\\\""#, "'").replace(r#"\""#, "'");
    let is_whole = !inner.contains(['"', '\\', '{', '\n']);
    (is_whole && VARIABLES.contains(&variable))
        .then(|| (format!("{{{{{inner}}}}}"), written.len() + 4))
}
