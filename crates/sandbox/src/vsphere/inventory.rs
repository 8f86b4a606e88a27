//! The tree of folders, datacenters, pools, datastores and networks.

use serde::{Deserialize, Serialize};

use super::{id_of, key};
use crate::state::{Row, World};

pub const ROOT: &str = "group-d1";
pub const FOLDER: &str = "Folder";

/// Anything in the tree but a virtual machine.
#[derive(Clone, Serialize, Deserialize)]
pub struct Entity {
    pub kind: String,
    pub name: String,
    /// The ID of what holds it; empty for the root.
    pub parent: String,
}

impl Row for Entity {}

impl Entity {
    /// Whether it is of a type, or of one that derives from it.
    pub fn is_a(&self, kind: &str) -> bool {
        kind == self.kind
            || kind == "ManagedEntity"
            || (kind == "ComputeResource" && self.kind == "ClusterComputeResource")
    }
}

/// The ID of the entity or the VM of this name in another.
pub fn child(world: &World, server: &str, parent: &str, name: &str) -> Option<String> {
    let all = key(server, "");
    let entities = world.entities.entries(&all).map(|(key, it)| (key, &it.parent, &it.name));
    let machines = world.machines.entries(&all).map(|(key, it)| (key, &it.parent, &it.name));
    let found = entities.chain(machines).find(|it| it.1 == parent && it.2 == name);
    found.map(|(key, ..)| id_of(key).to_owned())
}

/// The ID of what is at a path.
pub fn find(world: &World, server: &str, path: &str) -> Option<String> {
    let mut names = path.split('/').filter(|it| !it.is_empty());
    names.try_fold(ROOT.to_owned(), |parent, name| child(world, server, &parent, name))
}

/// The path of the entity with this ID.
pub fn path(world: &World, server: &str, id: &str) -> String {
    let entity = world.entities.get(&key(server, id)).filter(|_| id != ROOT);
    entity.map(|it| format!("{}/{}", path(world, server, &it.parent), it.name)).unwrap_or_default()
}

/// Adds an entity, and gives its ID.
pub fn add(world: &mut World, server: &str, parent: &str, kind: &str, name: &str) -> String {
    let prefix = match kind {
        FOLDER => "group-v",
        "ClusterComputeResource" => "domain-c",
        "ResourcePool" => "resgroup-",
        other => &format!("{}-", other.to_lowercase()),
    };
    let id = format!("{prefix}{}", world.next_serial() + 1);
    let entity = Entity { kind: kind.into(), name: name.into(), parent: parent.into() };
    world.entities.insert(key(server, &id), entity);
    id
}

/// Makes a vCenter with an empty tree, unless there is one.
pub fn found(world: &mut World, server: &str) {
    if world.vcenters.get(server).is_none() {
        world.vcenters.insert(server.to_owned(), super::Server::default());
        let root =
            Entity { kind: FOLDER.into(), name: "Datacenters".into(), parent: String::new() };
        world.entities.insert(key(server, ROOT), root);
    }
}

/// Makes what is missing of a path whose last part is of this kind, and gives that part's ID.
/// A datacenter gets its four folders, and `Resources` is the pool of a cluster.
pub fn make(world: &mut World, server: &str, path: &str, kind: &str) -> String {
    let names = Vec::from_iter(path.split('/').filter(|it| !it.is_empty()));
    let pool = names.iter().position(|it| *it == "Resources").filter(|_| kind == "ResourcePool");
    let is_section = |it: &&str| SECTIONS.contains(it);
    let datacenter = names.iter().skip(1).position(is_section);
    let mut id = ROOT.to_owned();
    for (index, name) in names.iter().enumerate() {
        let kind = match pool {
            _ if datacenter == Some(index) => "Datacenter",
            Some(pool) if index + 1 == pool => "ClusterComputeResource",
            Some(pool) if index >= pool => kind,
            _ if index + 1 == names.len() => kind,
            _ => FOLDER,
        };
        id = child(world, server, &id, name).unwrap_or_else(|| {
            let id = add(world, server, &id, kind, name);
            for section in SECTIONS.iter().filter(|_| kind == "Datacenter") {
                add(world, server, &id, FOLDER, section);
            }
            id
        });
    }
    id
}

const SECTIONS: [&str; 4] = ["vm", "host", "datastore", "network"];
