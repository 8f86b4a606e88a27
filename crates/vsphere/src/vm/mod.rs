//! The driver of VMs.

mod clone;
mod fit;
mod read;
mod task;

use async_trait::async_trait;
use base64::prelude::{BASE64_STANDARD, Engine};
use kedge_plan::driver::{Driver, Observer, Order, Receipt, Sighting};
use kedge_plan::lookups::Operation;
use kedge_plan::resources::vsphere::{
    Fleet, Guest, PRIMED, STAGE, Settings, Trace, USER_DATA, VirtualMachine, VmAction,
};
use kedge_plan::{Access, Fault, ResourceId, Scope};

pub(crate) use self::read::disks_gib;
use crate::Vsphere;
use crate::session::Client;
use crate::xml::{Element, Reference, leaf, node};

#[async_trait]
impl Observer<VirtualMachine> for Vsphere {
    async fn observe(&self, access: &Access, id: &ResourceId) -> Sighting<VirtualMachine> {
        let client = self.0.client(access).await?;
        client.machines(std::slice::from_ref(id)).await?.remove(0)
    }

    async fn observe_all(
        &self,
        access: &Access,
        ids: &[ResourceId],
    ) -> Option<Vec<Sighting<VirtualMachine>>> {
        let all = async { self.0.client(access).await?.machines(ids).await };
        Some(all.await.unwrap_or_else(|fault| vec![Err(fault); ids.len()]))
    }
}

#[async_trait]
impl Observer<Fleet> for Vsphere {
    async fn observe(&self, access: &Access, id: &ResourceId) -> Sighting<Fleet> {
        let prefix = VirtualMachine::uuid_prefix_in(&id.name);
        let mut fleet = self.0.client(access).await?.made(&id.scope, &prefix).await?;
        fleet.made.retain(|it| it.name.rsplit_once('/').is_some_and(|(of, _)| of == id.name));
        Ok(Some(fleet))
    }
}

#[async_trait]
impl Observer<Trace> for Vsphere {
    async fn observe(&self, access: &Access, id: &ResourceId) -> Sighting<Trace> {
        let vm = Reference::new("VirtualMachine", &id.name);
        let found = self.0.client(access).await?.object(&vm, &["runtime.powerState"]).await?;
        Ok(found.map(|_| Trace))
    }
}

#[async_trait]
impl Driver<VirtualMachine> for Vsphere {
    async fn execute(&self, order: Order<'_>, action: &VmAction) -> Result<Receipt, Fault> {
        let client = self.0.client(order.access).await?;
        let vm = |id: &str| Reference::new("VirtualMachine", id);
        match action {
            VmAction::Clone(new) => client.clone_vm(VirtualMachine::name(order.id), new).await,
            VmAction::Upgrade(it, version) => {
                let version = leaf("version", format!("vmx-{version:02}"));
                client.start("UpgradeVM_Task", &vm(it), &[version]).await
            }
            VmAction::Fit(it, fitting) => client.fit(&vm(it), &fitting.0, &fitting.1).await,
            VmAction::Prime(it, guest) => client.prime(&vm(it), guest).await,
            VmAction::Set(it, settings) => client.reconfigure(&vm(it), options(settings)).await,
            VmAction::Adopt(it, uuid, settings) => {
                let changes = [vec![leaf("instanceUuid", uuid)], options(settings)].concat();
                client.reconfigure(&vm(it), changes).await
            }
            VmAction::PowerOn(it) => client.start("PowerOnVM_Task", &vm(it), &[]).await,
            VmAction::ShutDown(it) => {
                client.call("ShutdownGuest", &vm(it), &[]).await?;
                Ok(Receipt::Done)
            }
            VmAction::PowerOff(it) => client.start("PowerOffVM_Task", &vm(it), &[]).await,
            VmAction::Destroy(it) => client.start("Destroy_Task", &vm(it), &[]).await,
        }
    }

    async fn list(
        &self,
        access: &Access,
        scope: &Scope,
        _: Option<&ResourceId>,
    ) -> Result<Vec<ResourceId>, Fault> {
        Ok(self.0.client(access).await?.made(scope, VirtualMachine::UUID_PREFIX).await?.made)
    }

    async fn follow(&self, access: &Access, _: &ResourceId, task: &str) -> Sighting<Operation> {
        self.0.client(access).await?.follow(task).await
    }
}

impl Client {
    /// `changes` are the elements of a `VirtualMachineConfigSpec`.
    async fn reconfigure(&self, vm: &Reference, changes: Vec<Element>) -> Result<Receipt, Fault> {
        self.start("ReconfigVM_Task", vm, &[node("spec", changes)]).await
    }

    /// The tags come first, so that the stage shows that they are there.
    async fn prime(&self, vm: &Reference, guest: &Guest) -> Result<Receipt, Fault> {
        for tag in &guest.tags {
            self.attach(tag, vm).await?;
        }
        let mut settings = Settings::from([(STAGE.into(), PRIMED.into())]);
        let metadata = ("guestinfo.metadata", guest.metadata.as_bytes());
        for (key, value) in [metadata, (USER_DATA, guest.user_data.reveal())] {
            settings.insert(key.into(), BASE64_STANDARD.encode(value));
            settings.insert(format!("{key}.encoding"), "base64".into());
        }
        self.reconfigure(vm, options(&settings)).await
    }
}

fn options(settings: &Settings) -> Vec<Element> {
    let option = |(key, value)| {
        node("extraConfig", [leaf("key", key), leaf("value", value).typed("xsd:string")])
    };
    settings.iter().map(option).map(|it| it.typed("OptionValue")).collect()
}
