//! All that can be checked in vCenter before a change.

use async_trait::async_trait;
use kedge_plan::driver::{Observer, Sighting};
use kedge_plan::resources::vsphere::{Inventory, Part, Problem, Template};
use kedge_plan::{Access, Fault, ResourceId};

use crate::Vsphere;
use crate::session::Client;
use crate::tree::Entry;
use crate::vm::disks_gib;
use crate::xml::leaf;

/// What is needed on the folder, whose VMs inherit it.
const ON_VMS: &[&str] = &[
    "VirtualMachine.Config.AddNewDisk",
    "VirtualMachine.Config.AddRemoveDevice",
    "VirtualMachine.Config.AdvancedConfig",
    "VirtualMachine.Config.CPUCount",
    "VirtualMachine.Config.DiskExtend",
    "VirtualMachine.Config.EditDevice",
    "VirtualMachine.Config.Memory",
    "VirtualMachine.Config.Settings",
    "VirtualMachine.Interact.PowerOff",
    "VirtualMachine.Interact.PowerOn",
    "VirtualMachine.Inventory.CreateFromExisting",
    "VirtualMachine.Inventory.Delete",
];

#[async_trait]
impl Observer<Inventory> for Vsphere {
    async fn observe(&self, access: &Access, id: &ResourceId) -> Sighting<Inventory> {
        let Some(wanted) = Inventory::placement(id) else { return Ok(None) };
        let client = self.0.client(access).await?;
        let place = client.place(&wanted, &client.census().await?).await?;

        let mut on_folder = ON_VMS.to_vec();
        on_folder.extend((!place.missing_folders.is_empty()).then_some("Folder.Create"));
        on_folder.extend(wanted.tags.first().map(|_| "InventoryService.Tagging.ObjectAttachable"));
        let mut needs = vec![
            (Part::Folder, place.folder.as_ref(), on_folder),
            (Part::Datastore, place.datastore.as_ref(), vec!["Datastore.AllocateSpace"]),
            (Part::ResourcePool, place.pool.as_ref(), vec!["Resource.AssignVMToPool"]),
        ];
        let on_network = |it| (Part::Network, Some(it), vec!["Network.Assign"]);
        needs.extend(place.networks.iter().map(on_network));

        let mut template = None;
        if let Some(entry) = &place.template
            && let Some(found) = client.template(entry).await?
        {
            let privilege = match found.get("config.template").is_true() {
                true => "VirtualMachine.Provisioning.DeployTemplate",
                false => "VirtualMachine.Provisioning.Clone",
            };
            needs.push((Part::Template, Some(entry), vec![privilege]));
            template = Some(Template {
                path: entry.path.clone(),
                tags: client.tags_of(&entry.reference).await?,
                has_snapshot: found.get("snapshot").at("currentSnapshot").exists(),
                disk_gib: disks_gib(&found).first().copied().unwrap_or_default(),
            });
        }

        let mut problems = place.problems.clone();
        for (part, entry, privileges) in needs {
            let Some(entry) = entry else { continue };
            let lacking = client.lacking(entry, &privileges).await?.join(", ");
            if !lacking.is_empty() {
                let message = format!("{} lacks {lacking} on {}", client.keys.id, entry.path);
                problems.push(Problem { part, message });
            }
        }
        for id in &wanted.tags {
            if client.tag_name(id).await?.is_none() {
                let message = format!("vCenter has no tag {id}");
                problems.push(Problem { part: Part::Tags, message });
            }
        }
        problems.sort_by_key(|problem| problem.part);
        let networks = place.networks.iter().map(|it| it.path.clone()).collect();
        Ok(Some(Inventory { problems, template, networks, has_policy: place.policy.is_some() }))
    }
}

impl Client {
    /// Those of these privileges that the user does not have.
    async fn lacking<'a>(&self, on: &Entry, privileges: &[&'a str]) -> Result<Vec<&'a str>, Fault> {
        let session = self.session().await?;
        let mut arguments = vec![on.reference.named("entity"), leaf("sessionId", &session.key)];
        arguments.extend(privileges.iter().map(|privilege| leaf("privId", privilege)));
        let answer = self.call("HasPrivilegeOnEntity", &session.authorization, &arguments).await?;
        let answers = privileges.iter().zip(answer.all("returnval"));
        Ok(answers.filter(|(_, has)| !has.is_true()).map(|(privilege, _)| *privilege).collect())
    }
}
