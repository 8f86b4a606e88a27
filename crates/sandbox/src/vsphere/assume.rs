//! Taking to exist what manifests name in a vCenter. No call can create those things, and a
//! client that lists the inventory never says what it is looking for.

use std::collections::BTreeSet;

use jiff::Timestamp;
use serde_json::Value;

use super::inventory::{self, FOLDER};
use super::machine::{Disk, KIB_PER_GIB, Machine};
use super::{host, key, tags};
use crate::existing::note;
use crate::state::World;
use crate::{DeclareError, Sandbox};

/// The minors that the sandbox has releases of.
const MINORS: std::ops::RangeInclusive<u32> = 28..=36;

/// One datacenter of one vCenter.
struct Site<'a> {
    world: &'a mut World,
    server: &'a str,
    /// The datacenter's path.
    root: String,
}

impl Sandbox {
    /// Takes the vCenters that these manifests name to exist, with their datacenters, networks,
    /// datastores, pools, folders, storage policies, tags and templates. Each is a kind and a spec.
    pub fn assume_vsphere<'a>(
        &self,
        manifests: impl IntoIterator<Item = (&'a str, &'a Value)>,
    ) -> Result<(), DeclareError> {
        let (mut specs, mut releases) = (Vec::new(), BTreeSet::new());
        for (kind, spec) in manifests {
            match kind {
                "VSphereMachineTemplate" => specs.push(&spec["template"]["spec"]),
                "Bundles" => releases.extend(
                    list(&spec["versionsBundles"])
                        .filter_map(|it| it["eksD"]["name"].as_str())
                        .map(str::to_owned),
                ),
                _ if kind.starts_with("VSphere") => specs.push(spec),
                _ => {}
            }
        }
        releases.extend(MINORS.map(|minor| format!("kubernetes-1-{minor}-eks-1")));
        let all = |name: &str| BTreeSet::from_iter(specs.iter().filter_map(|it| text(&it[name])));
        let (servers, datacenters) = (all("server"), all("datacenter"));
        if servers.is_empty() {
            return Ok(());
        }
        let mut cloud = self.current();
        // What names no place of its own may be meant for any.
        let places = |spec: &'a Value| {
            let own = |name: &str, all: &BTreeSet<&'a str>| {
                text(&spec[name]).map_or(all.clone(), |it| [it].into())
            };
            let mut datacenters = own("datacenter", &datacenters);
            if datacenters.is_empty() && spec["template"].is_string() {
                let path =
                    text(&spec["template"]).and_then(|it| it.strip_prefix('/')?.split_once("/vm/"));
                datacenters.insert(path.map_or("Datacenter", |it| it.0));
            }
            Vec::from_iter(own("server", &servers).into_iter().flat_map(|server| {
                datacenters.clone().into_iter().map(move |datacenter| (host(server), datacenter))
            }))
        };
        for server in servers.iter().map(|it| host(it)) {
            inventory::found(&mut cloud.world, server);
            note(&mut cloud.world, "vCenter", server);
        }
        for is_second_pass in [false, true] {
            for spec in &specs {
                for (server, datacenter) in places(spec) {
                    let root =
                        format!("/{}", datacenter.trim_matches('/').replace('*', "Datacenter"));
                    let mut site = Site { world: &mut cloud.world, server, root };
                    if is_second_pass { site.fill_in(spec) } else { site.take(spec, &releases) }
                }
            }
        }
        Ok(cloud.commit(Timestamp::MIN)?)
    }
}

fn text(value: &Value) -> Option<&str> {
    value.as_str().filter(|it| !it.is_empty())
}

fn list(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().into_iter().flatten()
}

impl Site<'_> {
    fn take(&mut self, spec: &Value, releases: &BTreeSet<String>) {
        if !self.assume(&self.root.clone(), "Datacenter", "datacenter") {
            return;
        }
        let devices = list(&spec["network"]["devices"]).map(|it| &it["networkName"]);
        for name in
            devices.chain(list(&spec["networks"])).chain([&spec["network"]]).filter_map(text)
        {
            self.assume(&self.path("network", name), "Network", "network");
        }
        if let Some(name) = text(&spec["datastore"]) {
            self.assume(&self.path("datastore", name), "Datastore", "datastore");
        }
        if let Some(name) = text(&spec["folder"]) {
            self.assume(&self.path("vm", name), FOLDER, "folder");
        }
        if let Some(name) = text(&spec["resourcePool"]).filter(|it| !it.contains('*')) {
            self.assume_pool(name);
        }
        let tags =
            Vec::from_iter(list(&spec["tagIDs"]).chain(list(&spec["tags"])).filter_map(text));
        let policy = text(&spec["storagePolicyName"]);
        tags.iter().for_each(|it| note(self.world, "tag", it));
        policy.iter().for_each(|it| note(self.world, "storage policy", it));
        if let Some(server) = self.world.vcenters.get_mut(self.server) {
            let is_wanted = |it: &&str| !server.missing.contains(*it);
            server.storage_policies.extend(policy.filter(is_wanted).map(str::to_owned));
            server.tags.extend(tags.into_iter().filter(is_wanted).map(|it| (it.into(), it.into())));
        }
        if let Some(name) = text(&spec["template"]) {
            self.assume_template(&self.path("vm", name), spec, releases);
        }
    }

    /// Gives a machine that leaves them open a pool and a datastore, unless there are some by now.
    fn fill_in(&mut self, spec: &Value) {
        if !spec["template"].is_string()
            || inventory::find(self.world, self.server, &self.root).is_none()
        {
            return;
        }
        let mut paths = self.paths_of("ResourcePool");
        let pool = text(&spec["resourcePool"]).unwrap_or("*/Resources");
        if pool.rsplit_once('*').is_some_and(|(_, end)| !paths.iter().any(|it| it.ends_with(end))) {
            self.assume_pool(pool);
        }
        paths = self.paths_of("Datastore");
        if paths.is_empty() && text(&spec["datastore"]).is_none() {
            self.assume(&self.path("datastore", "Datastore"), "Datastore", "datastore");
        }
    }

    fn paths_of(&self, kind: &str) -> Vec<String> {
        let all =
            self.world.entities.entries(&key(self.server, "")).filter(|(_, it)| it.kind == kind);
        let paths = all.map(|(key, _)| inventory::path(self.world, self.server, super::id_of(key)));
        paths.filter(|it| it.starts_with(&self.root)).collect()
    }

    /// A name that may be relative to a section of the datacenter, as a path.
    fn path(&self, section: &str, name: &str) -> String {
        let name = name.trim_start_matches("./").trim_end_matches('/').replace('*', "Cluster");
        match name.strip_prefix(&format!("{section}/")) {
            _ if name.starts_with('/') => name,
            Some(rest) => format!("{}/{section}/{rest}", self.root),
            None => format!("{}/{section}/{name}", self.root),
        }
    }

    fn is_missing(&self, path: &str) -> bool {
        let missing = self.world.vcenters.get(self.server).into_iter().flat_map(|it| &it.missing);
        missing.into_iter().any(|it| {
            path.strip_prefix(it).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
        })
    }

    /// Whether it is there now.
    fn assume(&mut self, path: &str, kind: &str, words: &str) -> bool {
        let is_wanted = !self.is_missing(path);
        if is_wanted {
            inventory::make(self.world, self.server, path, kind);
            note(self.world, words, path);
        }
        is_wanted
    }

    fn assume_pool(&mut self, name: &str) {
        let name = match name.split('/').position(|it| it == "Resources") {
            _ if name.starts_with('/') => name.to_owned(),
            Some(0) => format!("*/{name}"),
            Some(_) => name.to_owned(),
            None => format!("*/Resources/{}", name.trim_start_matches("*/")),
        };
        self.assume(&self.path("host", &name), "ResourcePool", "resource pool");
    }

    /// An assumed template fits every release, and any machine that is to be cloned from it.
    fn assume_template(&mut self, path: &str, spec: &Value, releases: &BTreeSet<String>) {
        if self.is_missing(path) {
            return;
        }
        let (key, new) = Machine::given(self.world, self.server, path);
        let mut template =
            self.world.machines.get(&key).cloned().unwrap_or(Machine { is_template: true, ..new });
        if template.image.version.is_some() || !template.is_template {
            return;
        }
        let is_linked = spec["cloneMode"] == "linkedClone";
        template.has_snapshot |= is_linked;
        let size = spec["diskGiB"].as_u64().filter(|it| *it > 0).map(|it| it * KIB_PER_GIB);
        for (disk, size) in template.disks.iter_mut().zip(size) {
            disk.kib = if is_linked { size } else { disk.kib.min(size) };
        }
        let resized = list(&spec["additionalDisksGiB"]).count() as u64;
        for unit in template.disks.len() as u64..=resized {
            template.disks.push(Disk { key: 2000 + unit, unit, kib: KIB_PER_GIB });
        }
        let family = text(&spec["osFamily"]).map(|it| format!("os:{it}"));
        let names = releases.iter().map(|it| format!("eksdRelease:{it}")).chain(family);
        tag(self.world, self.server, &mut template, names);
        self.world.machines.insert(key, template);
        note(self.world, "template", path);
    }
}

/// Attaches tags to a machine, and makes those that are new.
pub fn tag(world: &mut World, server: &str, vm: &mut Machine, names: impl Iterator<Item = String>) {
    let Some(server) = world.vcenters.get_mut(server) else { return };
    for name in names {
        vm.tags.insert(tags::id(&name));
        server.tags.insert(tags::id(&name), name);
    }
}
