//! What a vCenter has for machines to be made from.

use serde::{Deserialize, Serialize};

use crate::{Code, Observable, Pending, ResourceId, View};

/// A vCenter that Kedge can sign in to.
#[derive(Clone, Debug, PartialEq)]
pub struct Vcenter {
    /// Such as `8.0.3`.
    pub version: String,
}

impl Observable for Vcenter {
    const KIND: &'static str = "vsphere-server";
}

impl Vcenter {
    /// The one that the view's credentials are for.
    pub fn of<'a>(view: &View<'a>) -> Pending<&'a Self> {
        look_up(&view.access().scope.account, "the version", view)
    }
}

/// Where a VM goes and what it is made from. Each is a name, a path below the datacenter, or an
/// absolute path, in which `*` stands for any text.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Placement {
    /// The datacenter; the only one if empty.
    pub datacenter: String,
    /// The template, which may also be given by its instance UUID.
    pub template: String,
    /// The network of each card.
    pub networks: Vec<String>,
    /// The datastore; if unset, one that suits the storage policy, or the only one.
    pub datastore: Option<String>,
    /// The folder, which is made if it is missing; the datacenter's own if unset.
    pub folder: Option<String>,
    /// The resource pool; that of the only host or cluster if unset.
    pub resource_pool: Option<String>,
    /// The name of the storage policy.
    pub storage_policy: Option<String>,
    /// The IDs of the tags to attach.
    pub tags: Vec<String>,
}

/// All that can be checked of a [`Placement`] before a change.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Inventory {
    /// Everything that is wrong with it.
    pub problems: Vec<Problem>,
    /// The template, if it was found.
    pub template: Option<Template>,
    /// The absolute paths of the networks that were found.
    pub networks: Vec<String>,
    /// Whether the storage policy was found.
    pub has_policy: bool,
}

/// Something that is missing or ambiguous, or that Kedge lacks a privilege on.
#[derive(Clone, Debug, PartialEq)]
pub struct Problem {
    /// What it concerns.
    pub part: Part,
    /// What is the matter.
    pub message: String,
}

/// A field of a [`Placement`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Part {
    /// The datacenter.
    Datacenter,
    /// One of the networks.
    Network,
    /// The datastore.
    Datastore,
    /// The folder.
    Folder,
    /// The resource pool.
    ResourcePool,
    /// The storage policy.
    StoragePolicy,
    /// The template.
    Template,
    /// One of the tags to attach.
    Tags,
}

/// What machines are cloned from.
#[derive(Clone, Debug, PartialEq)]
pub struct Template {
    /// Its absolute path.
    pub path: String,
    /// The names of its tags, such as `os:ubuntu`.
    pub tags: Vec<String>,
    /// Whether it has the snapshot that a linked clone needs.
    pub has_snapshot: bool,
    /// The size of its first disk, rounded up.
    pub disk_gib: i32,
}

impl Observable for Inventory {
    const KIND: &'static str = "vsphere-inventory";
}

impl Inventory {
    /// What the view's vCenter has for a placement. It waits if Kedge cannot sign in there.
    pub fn of<'a>(placement: &Placement, view: &View<'a>) -> Pending<&'a Self> {
        look_up(&serde_json::to_string(placement).unwrap_or_default(), "the inventory", view)
    }

    /// The placement that a lookup asks about.
    pub fn placement(id: &ResourceId) -> Option<Placement> {
        serde_json::from_str(&id.name).ok()
    }
}

/// A lookup that always has an answer. Its waits call it `what`, since its name is not for people.
pub(super) fn look_up<'a, T: Observable>(
    name: &str,
    what: &str,
    view: &View<'a>,
) -> Pending<&'a T> {
    let scope = &view.access().scope;
    let id = ResourceId::new::<T>(scope.clone(), name);
    let what = format!("{what} of vCenter {}", scope.account);
    let found = view.observe(&id).known().map_err(|cause| cause.naming(&id.to_string(), &what))?;
    found.ok_or_else(|| Code::Observing.because(format!("reading {what}")))
}
