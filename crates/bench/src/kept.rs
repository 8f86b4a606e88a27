//! A fleet that was built until it was ready, and saved. Each run starts from a copy.

use std::fs;
use std::net::{Ipv4Addr, TcpListener};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde_json::json;

use crate::cloud::WORLD;
use crate::fleet::Fleet;
use crate::rig::Rig;
use crate::{Options, say};

/// EKS's operations then end before Kedge first asks about them.
const HASTE: u16 = 1000;

/// How many clusters are being built at once.
const AT_ONCE: usize = 250;

/// Written last, so that a build that was cut short is never used.
const HOST: &str = "host";

pub struct Kept {
    pub fleet: Fleet,
    /// The loopback address of its sandbox and its webhook, which its objects hold.
    pub host: String,
    folder: PathBuf,
}

impl Kept {
    pub fn find_or_build(keep: &Path, fleet: Fleet, options: &Options) -> Result<Self> {
        let folder = keep.join(fleet.clusters.to_string());
        if let Ok(host) = fs::read_to_string(folder.join(HOST)) {
            return Ok(Self { fleet, host, folder });
        }
        let kept = Self { fleet, host: free_host(keep)?, folder };
        if kept.etcd().exists() {
            fs::remove_dir_all(kept.etcd())?;
        }
        fs::create_dir_all(&kept.folder)?;
        kept.build(options)?;
        fs::write(kept.folder.join(HOST), &kept.host)?;
        Ok(kept)
    }

    pub fn etcd(&self) -> PathBuf {
        self.folder.join("etcd")
    }

    pub fn world(&self) -> PathBuf {
        self.folder.join(WORLD)
    }

    /// The first cluster's objects, as `kubectl get -o yaml` lists them.
    pub fn sample(&self) -> PathBuf {
        self.folder.join("sample.yaml")
    }

    fn build(&self, options: &Options) -> Result<()> {
        let (fleet, size) = (self.fleet, self.fleet.clusters);
        say(format!("{size} clusters: building the fleet"));
        let mut rig = Rig::empty(fleet, &self.host, options)?;
        rig.cloud.hasten(HASTE)?;
        rig.cloud.api.post("/_sandbox/assume", &fleet.surroundings())?;
        for member in (0..fleet.accounts).map(|number| fleet.member(number)) {
            let namespace = json!({"metadata": {"name": member.namespace()}});
            rig.api.post("/api/v1/namespaces", &namespace)?;
        }
        rig.start_controller();
        rig.await_webhook()?;
        for next in 0..size + AT_ONCE {
            if next < size {
                rig.api.create(&fleet.member(next))?;
            }
            let Some(oldest) = next.checked_sub(AT_ONCE) else { continue };
            rig.api.await_cluster(&fleet.member(oldest))?;
            if (oldest + 1) % 50 == 0 {
                say(format!("{size} clusters: {} are ready", oldest + 1));
            }
        }

        let first = fleet.member(0);
        let (namespace, manifests) = (first.namespace(), first.manifests());
        let mut get = vec!["get", "-o", "yaml", "-n", &namespace];
        get.extend(manifests.iter().map(|it| it.name.as_str()));
        fs::write(self.sample(), rig.plane.kubectl(&get))?;
        rig.save(self)
    }
}

/// A loopback address that is this process's own, and that no fleet in `keep` has.
fn free_host(keep: &Path) -> Result<String> {
    let folders = fs::read_dir(keep).into_iter().flatten().flatten();
    let taken = Vec::from_iter(folders.flat_map(|it| fs::read_to_string(it.path().join(HOST))));
    let [_, _, high, low] = std::process::id().to_be_bytes();
    let mut hosts = (100..=u8::MAX).map(|last| Ipv4Addr::new(127, high, low, last).to_string());
    let is_free = |it: &String| !taken.contains(it) && TcpListener::bind((&**it, 4566)).is_ok();
    hosts.find(is_free).context("no loopback address is free")
}
