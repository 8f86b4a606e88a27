//! Gives each VM that is powered on a machine, which vcsim does not.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::Arc;
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use super::site::{Site, Tethered};
use super::{GATEWAY, ProviderIds, release, source};
use crate::Vm;

/// The thread that watches the VMs. Dropping it ends their machines.
pub(super) struct Hypervisor {
    stop: Sender<()>,
    thread: Option<JoinHandle<()>>,
}

impl Hypervisor {
    pub fn start(site: Arc<Site>, disk: PathBuf, provider_ids: ProviderIds) -> Self {
        let (stop, stopped) = mpsc::channel();
        let thread = thread::spawn(move || {
            let mut machines = BTreeMap::new();
            // No address is given out twice, so a stale one never reaches another machine.
            let mut addresses = (20..255).map(|last| format!("10.77.0.{last}"));
            while stopped.recv_timeout(Duration::from_secs(1)) == Err(RecvTimeoutError::Timeout) {
                let mut vms = site.vcenter.vms();
                vms.retain(|vm| vm.is_on);
                machines.retain(|id, _| vms.iter().any(|vm| vm.id == *id));
                for vm in vms {
                    machines.entry(vm.id.clone()).or_insert_with(|| {
                        let address = addresses.next().unwrap();
                        let machine = boot(&site, &disk, provider_ids, &vm, &address);
                        // If the VM has gone meanwhile, the next look ends its machine.
                        site.vcenter.report_address(&vm, &address).ok();
                        machine
                    });
                }
            }
        });
        Self { stop, thread: Some(thread) }
    }
}

impl Drop for Hypervisor {
    fn drop(&mut self) {
        self.stop.send(()).ok();
        let ended = self.thread.take().map(JoinHandle::join);
        assert!(thread::panicking() || matches!(ended, Some(Ok(()))), "the hypervisor failed");
    }
}

/// Starts `machine.sh` with what a VM's hardware would tell its guest.
fn boot(site: &Site, disk: &Path, provider_ids: ProviderIds, vm: &Vm, address: &str) -> Tethered {
    let logs = site.folder.join("logs").join(&vm.name);
    fs::create_dir_all(&logs).unwrap();
    let guestinfo = vm.extra_config.iter().filter_map(|(key, value)| {
        let key = key.strip_prefix("guestinfo.")?.replace('.', "_").to_uppercase();
        Some(format!("VMX_GUESTINFO_{key}='{value}'\n"))
    });
    fs::write(logs.join("guestinfo"), String::from_iter(guestinfo)).unwrap();

    let mut command = Command::new("nsenter");
    command.args(["net", "pid"].map(|kind| format!("--{kind}={}", site.namespace(kind))));
    command.arg(source("machine.sh")).current_dir(&site.folder).stdout(Stdio::null());
    command.env_clear().env("DISK", disk).envs([
        ("PATH", "/usr/sbin:/usr/bin:/sbin:/bin"),
        ("SITE_NETWORK", &site.namespace("net")),
        ("GATEWAY", GATEWAY),
        ("NAME", &vm.name),
        ("ID", &vm.id),
        ("BIOS_UUID", &vm.bios_uuid),
        ("MAC", vm.macs.first().expect("a VM has no network card")),
        ("ADDRESS", address),
        ("VERSION", release::version_in(&site.vcenter.template_of(vm))),
        ("WITHHOLDS_PROVIDER_ID", if provider_ids == ProviderIds::Withheld { "yes" } else { "" }),
    ]);
    Tethered::start(&mut command, &logs.join("boot.log"))
}
