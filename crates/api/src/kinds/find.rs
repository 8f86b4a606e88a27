//! Finds a kind by what a person types.

use super::{Kind, all};
use crate::text::{closest, quoted};

/// A name does not pick out one kind.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum FindError {
    /// No kind goes by that name.
    #[error("unknown kind {}; {}", quoted(.name), hint(*.suggestion))]
    Unknown {
        /// What was typed.
        name: String,
        /// The plural of a kind with a similar name.
        suggestion: Option<&'static str>,
    },
    /// Several groups have a kind of that name.
    #[error("{} could mean {}; add the group", quoted(.name), .candidates.join(" or "))]
    Ambiguous {
        /// What was typed.
        name: String,
        /// The full names of the kinds that it matches.
        candidates: Vec<String>,
    },
}

fn hint(suggestion: Option<&str>) -> String {
    match suggestion {
        Some(plural) => format!("did you mean {plural}?"),
        None => {
            let plurals: Vec<_> = all().iter().map(|kind| kind.plural).collect();
            format!("the kinds are {}", plurals.join(", "))
        }
    }
}

/// Finds a kind as kubectl does: by its name, plural or short name in any case, optionally followed
/// by a version and by the group or its first labels (`role`, `clusters.eks`).
pub fn find(name: &str) -> Result<&'static Kind, FindError> {
    find_among(all(), name)
}

fn find_among<'k>(kinds: &'k [Kind], name: &str) -> Result<&'k Kind, FindError> {
    let lower = name.to_ascii_lowercase();
    let (word, group) = lower.split_once('.').unwrap_or((&lower, ""));
    let matches: Vec<_> =
        kinds.iter().filter(|kind| goes_by(kind, word) && is_in(kind, group)).collect();
    match matches[..] {
        [kind] => Ok(kind),
        [] => Err(FindError::Unknown {
            name: name.into(),
            suggestion: closest(word, kinds.iter().map(|kind| kind.plural)),
        }),
        _ => Err(FindError::Ambiguous {
            name: name.into(),
            candidates: matches.iter().map(|kind| kind.full_name()).collect(),
        }),
    }
}

fn goes_by(kind: &Kind, word: &str) -> bool {
    kind.group_kind.kind.eq_ignore_ascii_case(word)
        || kind.plural == word
        || kind.short_names.contains(&word)
}

fn is_in(kind: &Kind, group: &str) -> bool {
    let mut typed = group.split_terminator('.').peekable();
    typed.next_if_eq(&kind.version);
    let mut labels = kind.group_kind.group.split('.');
    typed.all(|label| labels.next() == Some(label))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::GroupKind;

    #[test]
    fn a_name_in_two_groups_needs_its_group() {
        let kinds = ["eks.services.k8s.aws", "cluster.x-k8s.io"]
            .map(|group| Kind::referenced(GroupKind { group, kind: "Cluster" }, "clusters"));
        assert_eq!(
            find_among(&kinds, "cluster").unwrap_err().to_string(),
            "\"cluster\" could mean clusters.eks.services.k8s.aws or clusters.cluster.x-k8s.io; \
             add the group"
        );
        assert_eq!(find_among(&kinds, "cluster.eks").unwrap().group_kind, kinds[0].group_kind);
    }
}
