//! Finding in vCenter all that a [`Placement`] names.

use kedge_plan::resources::vsphere::{Part, Placement, Problem};
use kedge_plan::{Fault, FaultKind};

use crate::policy::Policy;
use crate::properties::Object;
use crate::session::Client;
use crate::soap::fault;
use crate::tree::{Entry, NETWORKS, Tree};

/// As much of a placement as was found.
#[derive(Default)]
pub(crate) struct Place {
    pub problems: Vec<Problem>,
    pub template: Option<Entry>,
    pub networks: Vec<Entry>,
    pub datastore: Option<Entry>,
    pub pool: Option<Entry>,
    /// The folder, or the nearest one above it that exists.
    pub folder: Option<Entry>,
    /// The names of the folders that must be made from there.
    pub missing_folders: Vec<String>,
    pub policy: Option<Policy>,
}

/// The fault of a step that needs what is not there.
pub(crate) fn misplaced(message: impl Into<String>) -> Fault {
    fault(FaultKind::Invalid, "placement", message)
}

impl Client {
    /// Looks for each part, whatever is wrong with the others. `vms` is a [census](Self::census).
    pub async fn place(&self, wanted: &Placement, vms: &[Object]) -> Result<Place, Fault> {
        let tree = self.tree(vms).await?;
        let mut place = Place::default();
        let Some(datacenter) = place.find_datacenter(wanted, &tree) else { return Ok(place) };
        place.find_networks(wanted, &datacenter, &tree);
        place.find_folder(wanted.folder.as_deref(), &datacenter, &tree);

        let pattern = wanted.resource_pool.as_deref().unwrap_or("*/Resources");
        let pools = tree.find(&["ResourcePool"], &format!("{datacenter}/host"), pattern);
        place.pool = place.one(Part::ResourcePool, "resource pool", pattern, pools);

        let by_uuid = vms.iter().filter(|vm| vm.text("config.instanceUuid") == wanted.template);
        let mut templates = Vec::from_iter(by_uuid.filter_map(|vm| tree.get(&vm.reference)));
        if templates.is_empty() {
            templates =
                tree.find(&["VirtualMachine"], &format!("{datacenter}/vm"), &wanted.template);
        }
        place.template = place.one(Part::Template, "template", &wanted.template, templates);

        let pattern = wanted.datastore.as_deref().unwrap_or("*");
        let mut datastores = tree.find(&["Datastore"], &format!("{datacenter}/datastore"), pattern);
        if let Some(name) = wanted.storage_policy.as_ref().filter(|_| !datastores.is_empty()) {
            let references = Vec::from_iter(datastores.iter().map(|it| it.reference.clone()));
            place.policy = self.policy(name, &references).await?;
            let Some(policy) = &place.policy else {
                place.lacks(Part::StoragePolicy, format!("vCenter has no storage policy {name}"));
                return Ok(place);
            };
            datastores.retain(|it| policy.datastores.contains(&it.reference));
            let compute = place.pool.as_ref().and_then(|pool| tree.compute_of(pool));
            if let Some(compute) = compute.filter(|_| wanted.datastore.is_none())
                && let Some(found) = self.object(&compute.reference, &["datastore"]).await?
            {
                let mounted = &found.get("datastore").children;
                datastores.retain(|it| mounted.iter().any(|id| id.text == it.reference.id));
            }
            datastores.truncate(1);
            if datastores.is_empty() {
                let message = match &wanted.datastore {
                    Some(it) => format!("datastore {it} does not suit the storage policy {name}"),
                    None => format!("no datastore of the pool suits the storage policy {name}"),
                };
                place.lacks(Part::StoragePolicy, message);
                return Ok(place);
            }
        }
        place.datastore = place.one(Part::Datastore, "datastore", pattern, datastores);
        Ok(place)
    }

    /// The network of each card.
    pub async fn networks(&self, wanted: &Placement) -> Result<Vec<Entry>, Fault> {
        let (tree, mut place) = (self.tree(&[]).await?, Place::default());
        if let Some(datacenter) = place.find_datacenter(wanted, &tree) {
            place.find_networks(wanted, &datacenter, &tree);
        }
        place.check()?;
        Ok(place.networks)
    }
}

impl Place {
    /// Fails with all that is wrong.
    pub fn check(&self) -> Result<(), Fault> {
        let messages = Vec::from_iter(self.problems.iter().map(|it| it.message.as_str()));
        if messages.is_empty() { Ok(()) } else { Err(misplaced(messages.join("; "))) }
    }

    pub fn lacks(&mut self, part: Part, message: String) {
        self.problems.push(Problem { part, message });
    }

    fn one(&mut self, part: Part, noun: &str, pattern: &str, found: Vec<&Entry>) -> Option<Entry> {
        let message = match found.as_slice() {
            [only] => return Some((*only).clone()),
            [] => format!("vCenter has no {noun} {pattern}"),
            [first, second, ..] => {
                format!("the {noun} {pattern} may be {} or {}", first.path, second.path)
            }
        };
        self.lacks(part, message);
        None
    }

    /// Its path.
    fn find_datacenter(&mut self, wanted: &Placement, tree: &Tree) -> Option<String> {
        let pattern = if wanted.datacenter.is_empty() { "*" } else { &wanted.datacenter };
        let found = tree.find(&["Datacenter"], "", pattern);
        Some(self.one(Part::Datacenter, "datacenter", pattern, found)?.path)
    }

    fn find_networks(&mut self, wanted: &Placement, datacenter: &str, tree: &Tree) {
        for pattern in &wanted.networks {
            let found = tree.find(NETWORKS, &format!("{datacenter}/network"), pattern);
            let network = self.one(Part::Network, "network", pattern, found);
            self.networks.extend(network);
        }
    }

    fn find_folder(&mut self, pattern: Option<&str>, datacenter: &str, tree: &Tree) {
        let base = format!("{datacenter}/vm");
        let pattern = pattern.unwrap_or(&base).trim_end_matches('/');
        let below = |path: &str| {
            let rest = path.strip_prefix(&base).filter(|it| it.is_empty() || it.starts_with('/'));
            rest.map(str::to_owned)
        };
        // A folder that is missing gets made, so a namesake further down is somebody else's.
        let mut found = tree.find_whole(&["Folder"], &base, pattern);
        found.retain(|it| below(&it.path).is_some());
        if !found.is_empty() || pattern.contains('*') {
            self.folder = self.one(Part::Folder, "folder", pattern, found);
            return;
        }
        let rest = match pattern.starts_with('/') {
            true => below(pattern),
            false => below(&format!("/{pattern}")).or(Some(pattern.into())),
        };
        let Some(rest) = rest else {
            return self.lacks(Part::Folder, format!("the folder {pattern} is not within {base}"));
        };
        let names = Vec::from_iter(rest.split('/').filter(|it| !it.is_empty() && *it != "."));
        for depth in (0..=names.len()).rev() {
            let path = format!("{base}/{}", names[..depth].join("/"));
            if let Some(nearest) = tree.find(&["Folder"], &base, &path).pop() {
                self.folder = Some(nearest.clone());
                self.missing_folders = names[depth..].iter().map(|it| (*it).into()).collect();
                return;
            }
        }
        self.lacks(Part::Folder, format!("vCenter shows no folder {base}"));
    }
}
