//! The names that `machineNaming.template` gives to machines.

use crate::text::quoted;

/// The template of a set or deployment that has none.
pub const DEFAULT: &str = "{{ .machineSet.name }}-{{ .random }}";

/// A machine's name becomes a label's value and a host name.
const LONGEST: usize = 63;

/// The name of a machine, or what is wrong with the template, worded to follow the field's name.
///
/// A name that would be too long is cut short, and then ends in `random`.
pub fn render(template: &str, cluster: &str, set: &str, random: &str) -> Result<String, String> {
    let (mut name, mut rest, mut is_random) = (String::new(), template, false);
    while let Some((text, action)) = rest.split_once("{{") {
        let (action, after) = action.split_once("}}").ok_or("has a {{ without a }}")?;
        name += text;
        name += match action.trim() {
            ".cluster.name" => cluster,
            ".machineSet.name" | ".kubeadmControlPlane.name" => set,
            ".random" => random,
            other => return Err(format!("uses {}, which Kedge does not evaluate", quoted(other))),
        };
        is_random |= action.trim() == ".random";
        rest = after;
    }
    name += rest;
    if !is_random {
        return Err("lacks {{ .random }}, so all machines would have one name".into());
    }
    if name.chars().count() > LONGEST {
        let kept = LONGEST.saturating_sub(random.len());
        name = name.chars().take(kept).chain(random.chars()).collect();
    }
    Ok(name)
}
