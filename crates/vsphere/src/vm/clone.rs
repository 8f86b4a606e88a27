//! Cloning a template.

use kedge_plan::driver::Receipt;
use kedge_plan::resources::vsphere::{CLONE, Cloning, LINKED, NewVm};
use kedge_plan::{Fault, FaultKind};

use super::options;
use super::read::{DEVICES, INSTANCE_UUID, disks, disks_gib};
use crate::placement::misplaced;
use crate::properties::Object;
use crate::session::Client;
use crate::soap::{fault, garbled};
use crate::tree::Entry;
use crate::xml::{Element, Reference, leaf, node};

const METHOD: &str = "CloneVM_Task";

impl Client {
    /// What a clone needs to know of its template.
    pub async fn template(&self, entry: &Entry) -> Result<Option<Object>, Fault> {
        self.object(&entry.reference, &["config.template", DEVICES, "snapshot"]).await
    }

    pub(super) async fn clone_vm(&self, name: &str, new: &NewVm) -> Result<Receipt, Fault> {
        let census = self.census().await?;
        if census.iter().any(|vm| vm.text(INSTANCE_UUID) == new.instance_uuid) {
            return Ok(Receipt::Done);
        }
        if census.iter().any(|vm| vm.text("name") == name) {
            return Err(fault(FaultKind::Busy, METHOD, format!("a VM named {name} has appeared")));
        }
        let place = self.place(&new.placement, &census).await?;
        place.check()?;
        let (Some(source), Some(datastore), Some(pool), Some(folder)) =
            (&place.template, &place.datastore, &place.pool, &place.folder)
        else {
            return Err(garbled(METHOD));
        };
        let template = self.template(source).await?.ok_or_else(|| garbled(METHOD))?;
        let snapshot = snapshot(&template, &new.cloning, &source.path)?;
        let (mode, moving) = match snapshot {
            Some(_) => (LINKED, "createNewChildDiskBacking"),
            None => ("full", "moveAllDiskBackingsAndDisallowSharing"),
        };
        if snapshot.is_none() {
            check_disks(&disks_gib(&template), &new.disks_gib, &source.path)?;
        }
        let folder = self.make_folders(folder, &place.missing_folders).await?;

        let storage = [datastore.reference.named("datastore"), leaf("diskMoveType", moving)];
        let mut location = node("location", storage.clone()).and([pool.reference.named("pool")]);
        if let Some(policy) = &place.policy {
            // The policy of the VM itself covers none of its disks.
            let locators = disks(&template).map(|disk| {
                let locator = node("disk", [leaf("diskId", &disk.at("key").text)]);
                locator.and(storage.clone()).and([policy.profile()])
            });
            location = location.and(locators).and([policy.profile()]);
        }
        let mut settings = new.settings.clone();
        settings.insert(CLONE.into(), mode.into());
        // vSphere's storage driver finds disks by their UUIDs. And cloud-init would prefer the
        // vApp properties that an imported template has to `guestinfo`.
        let flags = node("flags", [leaf("diskUuidEnabled", true)]);
        let config = node("config", [leaf("instanceUuid", &new.instance_uuid), flags])
            .and(options(&settings))
            .and([leaf("vAppConfigRemoved", true)]);
        let spec =
            node("spec", [location, leaf("template", false), config, leaf("powerOn", false)])
                .and(snapshot.map(|it| it.named("snapshot")));
        let arguments = [folder.named("folder"), leaf("name", name), spec];
        self.start(METHOD, &source.reference, &arguments).await
    }

    async fn make_folders(&self, nearest: &Entry, names: &[String]) -> Result<Reference, Fault> {
        let mut folder = nearest.reference.clone();
        for name in names {
            folder = match self.call_for("CreateFolder", &folder, &[leaf("name", name)]).await {
                // The clone of another machine has just made it.
                Err(failure) if failure.class == "DuplicateName" => {
                    return Err(Fault { kind: FaultKind::Busy, ..failure.fault });
                }
                made => made?,
            };
        }
        Ok(folder)
    }
}

/// The snapshot to link to, if any.
fn snapshot(template: &Object, cloning: &Cloning, path: &str) -> Result<Option<Reference>, Fault> {
    fn search(trees: &Element, name: &str) -> Option<Reference> {
        trees.children.iter().filter(|it| it.name.ends_with("SnapshotList")).find_map(|tree| {
            let own = tree.at("snapshot").reference().filter(|_| tree.at("name").text == name);
            own.or_else(|| search(tree, name))
        })
    }
    let all = template.get("snapshot");
    match cloning {
        Cloning::Full => Ok(None),
        Cloning::Either | Cloning::Linked => Ok(all.at("currentSnapshot").reference()),
        Cloning::Snapshot(name) => search(all, name)
            .map(Some)
            .ok_or_else(|| misplaced(format!("the template {path} has no snapshot {name}"))),
    }
}

fn check_disks(has: &[i32], wanted: &[i32], path: &str) -> Result<(), Fault> {
    for (index, wanted) in wanted.iter().enumerate().filter(|(_, gib)| **gib > 0) {
        let number = index + 1;
        return Err(misplaced(match has.get(index) {
            Some(has) if has <= wanted => continue,
            Some(has) => format!("disk {number} of {path} has {has} GiB, more than {wanted} GiB"),
            None => format!("the template {path} has no disk {number} to resize"),
        }));
    }
    Ok(())
}
