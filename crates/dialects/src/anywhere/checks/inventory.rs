//! Whether vCenter has what a group's new machines would be made from.

use kedge_api::capi::VsphereMachineTemplateSpec;
use kedge_plan::resources::addons::Release;
use kedge_plan::resources::vsphere::{Inventory, Part, Placement, Template};
use kedge_plan::{Cause, Code, Pending};
use serde::Deserialize;
use serde_json::Value;

use super::Checks;
use crate::anywhere::addons::release;
use crate::anywhere::config::{Group, Role};
use crate::anywhere::expansion::{Fixed, template_of, vm_template};
use crate::spec::text;

impl Checks<'_, '_> {
    /// Only the fields that differ from the installed template's count.
    pub(super) fn inventory(&self, group: &Group) -> Vec<Cause> {
        let Ok(wanted) = vm_template(self.config, group).form else { return Vec::new() };
        let release = release::of(self.view, &self.config.key, group.minor).ok();
        let keeper = self.installed.parts.get(&group.key).map(|it| &it.spec);
        let before = keeper.and_then(template_of).and_then(|it| self.installed.field(&it, ""));
        let differs = |field: &str| {
            before.is_none_or(|it| {
                it["template"]["spec"][field] != wanted.spec["template"]["spec"][field]
            })
        };
        let version =
            keeper.and_then(|it| it.get("version").or(it.pointer("/template/spec/version")));
        let is_upgraded =
            release.is_some_and(|it| version.and_then(Value::as_str) != Some(&it.kubernetes.tag));
        if before == Some(&wanted.spec) && !is_upgraded {
            return Vec::new();
        }
        let inventory = match Inventory::of(&self.placement(group), self.view) {
            Ok(inventory) => inventory,
            Err(cause) => return vec![cause],
        };

        let is_new_template = differs("template") || is_upgraded;
        let mut faults = Vec::new();
        for problem in &inventory.problems {
            let (own, field) = fields(problem.part);
            if differs(field) || (problem.part == Part::Template && is_new_template) {
                let place = self.source_of(group, problem.part, own);
                let fix = format!("correct {place}, or see to it in vCenter");
                faults.push(Code::ResourceMissing.because(&problem.message).fix(fix));
            }
        }
        if let Some(template) = &inventory.template {
            faults.extend(tags(group, template, release).filter(|_| is_new_template));
            if ["template", "cloneMode", "diskGiB"].into_iter().any(differs) {
                faults.extend(disk(group, template, &wanted.spec));
            }
        }
        let path = format!("{}.machineGroupRef", group.path);
        faults.into_iter().map(|cause| cause.at(&path)).collect()
    }

    /// Whether a name's old value leads nowhere any more, or to the same thing as the new one.
    pub(super) fn is_renamed(&self, fixed: &Fixed, before: &str) -> Pending<bool> {
        let datacenter = self.config.datacenter.datacenter.clone();
        let bare = Placement { datacenter, ..Placement::default() };
        match fixed.names.filter(|_| !before.is_empty()) {
            Some(Part::Network) => {
                let [old, new] = [before, fixed.value.as_str()].map(|name| {
                    let placement = Placement { networks: vec![name.into()], ..bare.clone() };
                    Inventory::of(&placement, self.view).map(|it| &it.networks)
                });
                let old = old?;
                Ok(old.is_empty() || old == new?)
            }
            Some(Part::StoragePolicy) => {
                let placement = Placement { storage_policy: Some(before.into()), ..bare };
                Ok(!Inventory::of(&placement, self.view)?.has_policy)
            }
            _ => Ok(false),
        }
    }

    /// Where the user has named a part of a group's placement.
    fn source_of(&self, group: &Group, part: Part, field: &str) -> String {
        let datacenter = self.config.datacenter_key();
        let domain = match &group.role {
            Role::Workers(own) => own.failure_domains.first(),
            _ => None,
        };
        match (part, domain) {
            (Part::Network | Part::Datastore | Part::Folder | Part::ResourcePool, Some(name)) => {
                format!("{field} of the failure domain {name} in {datacenter}")
            }
            (Part::Datacenter | Part::Network, _) => format!("spec.{field} of {datacenter}"),
            _ => format!("spec.{field} of {}", group.source),
        }
    }

    fn placement(&self, group: &Group) -> Placement {
        let machine = group.machine.clone();
        Placement {
            datacenter: self.config.datacenter.datacenter.clone(),
            template: machine.template,
            networks: machine.networks,
            datastore: Some(machine.datastore),
            folder: text(&Some(machine.folder)),
            resource_pool: Some(machine.resource_pool),
            storage_policy: text(&machine.storage_policy_name),
            tags: machine.tags,
        }
    }
}

/// The user's field for a part, and that of a VSphereMachine.
fn fields(part: Part) -> (&'static str, &'static str) {
    match part {
        Part::Datacenter => ("datacenter", "datacenter"),
        Part::Network => ("network", "network"),
        Part::Datastore => ("datastore", "datastore"),
        Part::Folder => ("folder", "folder"),
        Part::ResourcePool => ("resourcePool", "resourcePool"),
        Part::StoragePolicy => ("storagePolicyName", "storagePolicyName"),
        Part::Template => ("template", "template"),
        Part::Tags => ("tags", "tagIDs"),
    }
}

/// Only its tags tell what is installed in a template.
fn tags(
    group: &Group,
    template: &Template,
    release: Option<&Release>,
) -> impl Iterator<Item = Cause> {
    let distro = release.map(|it| format!("eksdRelease:{}", it.name));
    let needed = [format!("os:{}", group.machine.os_family)].into_iter().chain(distro);
    needed.filter(|tag| !template.tags.contains(tag)).map(|tag| {
        let or_release = match tag.starts_with("eksdRelease:") {
            true => ", or spec.eksaVersion of the Cluster to the release that it was built for",
            false => "",
        };
        Code::TemplateUnfit
            .because(format!("the template {} lacks the tag {tag}", template.path))
            .fix(format!(
                "set spec.template of {} to one that is built for this{or_release}; if only the \
                 tag is missing, add it",
                group.source
            ))
    })
}

fn disk(group: &Group, template: &Template, wanted: &Value) -> Option<Cause> {
    let wanted = VsphereMachineTemplateSpec::deserialize(wanted).ok()?.template.spec;
    let (is_linked, size) =
        (wanted.clone_mode.as_deref() == Some("linkedClone"), template.disk_gib);
    let (fault, cure) = match wanted.disk_gib {
        _ if is_linked && !template.has_snapshot => {
            ("has no snapshot, which a linked clone needs".into(), "cloneMode: fullClone".into())
        }
        Some(disk) if is_linked && disk != size => (
            format!("has a disk of {size} GiB, which a linked clone cannot make {disk}"),
            format!("cloneMode: fullClone or diskGiB: {size}"),
        ),
        Some(disk) if disk < size => (
            format!("has a disk of {size} GiB, which cannot shrink to {disk}"),
            format!("diskGiB: {size}"),
        ),
        _ => return None,
    };
    let (fault, cure): (String, String) = (fault, cure);
    let cause = Code::TemplateUnfit.because(format!("the template {} {fault}", template.path));
    Some(cause.fix(format!("write {cure} in {}", group.source)))
}
