//! Edits that come too late: a computer is made from its Machine, and boots from its config, once.
//!
//! No cloud shows these fields, so they are compared with a note. Only the objects that people
//! write get one. A group replaces its own machines.

use kedge_api::capi::{BOOTSTRAP_GROUP, MachineSpec, annotations};
use kedge_api::{Object, Spec};
use kedge_plan::{Claim, Code, Inquiry, Pending, Recipe, Tags, Want};

use super::family::Family;
use super::names;

const SLOT: &str = "spent";

/// The fields of a Machine that count only until it has a computer.
const OF_MACHINE: [&str; 6] =
    ["bootstrap", "clusterName", "failureDomain", "infrastructureRef", "providerID", "version"];

#[derive(Debug, PartialEq)]
struct Spent {
    /// A digest of each field that is set.
    fields: Tags,
    /// A config may be edited for the machines that are to come.
    is_config: bool,
}

/// Whether an object is a Machine that has had a computer.
pub(super) fn has_launched(user: &Object) -> bool {
    user.key().is(MachineSpec::KIND)
        && user.spec()["providerID"].as_str().is_some_and(|it| !it.is_empty())
}

/// `None` for an object that no computer was made from, and for the parts of a group.
pub(super) fn claim(family: &Family) -> Option<Claim> {
    let object = family.object;
    let is_config = object.key().group == BOOTSTRAP_GROUP
        && !object.kind.ends_with("Template")
        && object.annotation(annotations::CLONED_FROM_NAME).is_none();
    let is_spent = if is_config {
        let users = family.referrers();
        !users.is_empty() && users.into_iter().all(has_launched)
    } else {
        let owners = &object.metadata.owner_references;
        has_launched(object)
            && family.set.or(family.group).is_none()
            && owners.iter().all(|it| it.controller != Some(true))
    };
    is_spent.then(|| {
        let fields = object.spec().as_object().into_iter().flatten();
        let fields = fields.filter(|(name, _)| is_config || OF_MACHINE.contains(&name.as_str()));
        let fields = fields.map(|(name, value)| {
            let mut value = value.clone();
            value.sort_all_objects();
            (name.clone(), names::hashed(&value.to_string())[..8].to_owned())
        });
        Claim::nameless(SLOT, Want::derived(Spent { fields: fields.collect(), is_config }))
    })
}

impl Recipe for Spent {
    fn want(&self, cx: &mut Inquiry) -> Pending<Want> {
        let then: Tags = cx.recall(SLOT).unwrap_or_else(|| self.fields.clone());
        let added = self.fields.keys().filter(|name| !then.contains_key(*name));
        for name in then.keys().chain(added).filter(|it| then.get(*it) != self.fields.get(*it)) {
            let path = format!("spec.{name}");
            if self.is_config {
                cx.warn(format!("the edit of {path} has no effect on machines that have booted"));
            } else {
                let message = format!("{path} cannot be changed once the Machine has a computer");
                let fix = "put the old value back, or replace the Machine";
                cx.wait(Code::ImmutableField.because(message).fix(fix).at(&path));
            }
        }
        cx.note(SLOT, then);
        Ok(Want::known(()))
    }
}
