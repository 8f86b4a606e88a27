//! The access policies of an entry, each of which takes a call of its own.

use std::collections::BTreeMap;

use serde::Serialize;

use super::{AccessEntry, AccessEntryAction, WantedAccessEntry};
use crate::resources::eks::Names;
use crate::{Change, Pending, Planner, Step};

/// In the record while an entry has yet to get the policies that it was created for.
const OWED: &str = "first policies";

/// Where each access policy holds, by its ARN.
pub type Policies = BTreeMap<String, Reach>;

/// Where an access policy holds.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Reach {
    /// `cluster` or `namespace`.
    pub r#type: String,
    /// The namespaces, for the second.
    #[serde(skip_serializing_if = "Names::is_empty")]
    pub namespaces: Names,
}

/// EKS makes an entry bare, so policies that others manage afterwards are still ours to give once.
pub(super) fn owe(cx: &mut Planner<AccessEntry>) {
    if !cx.terms.ignored.is_empty() {
        cx.memory.set.insert(OWED.into());
    }
}

impl AccessEntry {
    /// Proposes a step for each policy that differs, with grants before removals.
    pub(super) fn associate(
        &self,
        wanted: &WantedAccessEntry,
        cx: &mut Planner<Self>,
    ) -> Pending<()> {
        let Self { policies, subject, .. } = self;
        let mut edit = cx.changed_keys(&wanted.policies, policies);
        if cx.memory.set.contains(OWED) {
            let mut missing = wanted.policies.value.clone();
            missing.retain(|policy, _| !policies.contains_key(policy));
            if missing.is_empty() {
                cx.memory.set.remove(OWED);
            }
            edit.set.extend(missing);
        }
        for (policy, reach) in edit.set {
            let path = format!("{}.{policy}", wanted.policies.path);
            let change = Change::new(path, policies.get(&policy), &reach);
            let what = format!("give {} the policy {}", cx.id, short(&policy));
            cx.step(Step::new(what, AccessEntryAction::Associate(policy, reach), vec![change]));
        }

        let has_groups = !subject.groups.is_empty()
            && wanted.groups.value.as_ref().is_some_and(|groups| !groups.is_empty());
        if !edit.remove.is_empty() && edit.remove.len() == policies.len() && !has_groups {
            self.unless_ours(wanted, cx).map_err(|it| it.at(wanted.policies.path))?;
        }
        for (policy, change) in edit.remove.into_iter().zip(edit.removing) {
            let what = format!("take the policy {} from {}", short(&policy), cx.id);
            cx.step(Step::new(what, AccessEntryAction::Disassociate(policy), vec![change]));
        }
        Ok(())
    }
}

fn short(policy: &str) -> &str {
    policy.rsplit('/').next().unwrap_or(policy)
}
