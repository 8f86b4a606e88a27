//! The Machines of a MachineDeployment, a lone MachineSet, a control plane or an external etcd.
//!
//! One planner makes every choice for the whole group, from one consistent read of the store, so
//! that the bounds of a roll hold through any crash. A deployment's MachineSets only mirror it.

mod blueprint;
mod bounds;
mod edit;
mod member;
mod objects;
mod staffing;

use std::collections::BTreeMap;

use jiff::Timestamp;
use kedge_api::capi::{
    EtcdClusterSpec, KubeadmControlPlaneSpec, LabelSelector, MachineDeploymentSpec, MachineNaming,
    MachineSetSpec, MachineSpec, MachineTemplate, SetDeletion, labels,
};
use kedge_api::{GroupKind, Metadata, Object, ObjectKey, Spec, annotations};

pub use self::blueprint::Blueprint;
pub use self::bounds::Roll;
pub use self::edit::Edit;
pub(super) use self::member::{is_leaving, is_pinned};
pub use self::staffing::{Quorum, Remedy};
use super::{Stage, Survivor, Vitals};
use crate::resources::workload::place;
use crate::{Claim, Code, Observable, Pending, Planner, Resource, ResourceId, Scope, Step, View};

/// The note that the group has looked for its [survivors](Survivor). It holds the object's UID,
/// since a backup may bring the record back without the Machines.
const SEARCHED: &str = "searched";

/// The note that the search found some, so that the group is older than its record.
const INHERITED: &str = "inherited";

/// The kinds that have a group, each with the label that bears its name on its members.
const KINDS: [(GroupKind, &str); 4] = [
    (MachineSetSpec::KIND, labels::SET_NAME),
    (MachineDeploymentSpec::KIND, labels::DEPLOYMENT_NAME),
    (KubeadmControlPlaneSpec::KIND, labels::CONTROL_PLANE_NAME),
    (EtcdClusterSpec::KIND, labels::ETCD_CLUSTER),
];

/// The manifests of a group's members, in the order of their names.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Group {
    /// Its MachineSets, if it is a deployment.
    pub sets: Vec<Object>,
    /// Its Machines.
    pub machines: Vec<Object>,
}

/// A group, as it should be.
#[derive(Clone, Debug, PartialEq)]
pub struct WantedGroup {
    /// Its members as the store's watch has shown them, and so as their own claims are.
    pub watched: Group,
    /// The cluster that they join.
    pub cluster: ResourceId,
    /// How many machines there should be.
    pub replicas: usize,
    /// What new machines are made from; `None` if none can be made for now.
    pub blueprint: Option<Blueprint>,
    /// How outdated machines are replaced; `None` if only once they are deleted.
    pub roll: Option<Roll>,
    /// The surge of a roll that is paused, or has to wait. Such machines stay meanwhile.
    pub held_surge: usize,
    /// Machines that are older than this are outdated, once the time has come.
    pub rollout_after: Option<Timestamp>,
    /// How many unhealthy machines may be on their way out at once.
    pub max_in_flight: usize,
    /// Gives every machine the values that change in place.
    pub template: MachineTemplate,
    /// Gives every machine its labels.
    pub selector: LabelSelector,
    /// How machines are named.
    pub naming: Option<MachineNaming>,
    /// Which go first.
    pub deletion: Option<SetDeletion>,
    /// Its computers, while it [has yet to search](Group::has_searched) for them.
    pub survivors: Vec<Survivor>,
    /// The members that another tool made, each with the digest of what it was made from.
    pub foreign: BTreeMap<ObjectKey, String>,
    /// Any new value ends a back-off.
    pub recheck: String,
    /// For a control plane or an external etcd, whose [`Council`](super::Council) has the say.
    pub quorum: Option<Quorum>,
}

/// One write to the store. A step is a list of them, which ends at the first that fails.
#[derive(Clone, Debug, PartialEq)]
pub enum Write {
    /// Makes an object that the one of this key controls, unless that is going or gone. So nothing
    /// is left behind by a deletion, or pruned by a tool that goes by labels.
    Create(Box<Object>, ObjectKey),
    /// Changes one, if it exists.
    Edit(ObjectKey, Edit),
    /// The same, and has the object of the second key control it, unless that is going or gone.
    Move(ObjectKey, Edit, ObjectKey),
    /// Asks for its deletion.
    Delete(ObjectKey),
}

impl Group {
    /// Why a machine is [dismissed](super::DISMISSED) for its health.
    pub const UNHEALTHY: &str = "unhealthy";

    /// The group of an object that has one.
    pub fn id(object: &ObjectKey) -> ResourceId {
        ResourceId::new::<Self>(Scope::default(), &object.to_string())
    }

    /// The object whose group it is.
    pub fn key(id: &ResourceId) -> ObjectKey {
        let mut words = id.name.split([' ', '/']).map(str::to_owned);
        let [kind, namespace, name] = [(); 3].map(|()| words.next().unwrap_or_default());
        Self::kind(&kind).0.key(&namespace, &name)
    }

    /// The label whose value is the object's name on each of its members.
    pub fn label(object: &ObjectKey) -> &'static str {
        Self::kind(&object.kind).1
    }

    fn kind(name: &str) -> (GroupKind, &'static str) {
        KINDS.into_iter().find(|(it, _)| it.kind == name).unwrap_or(KINDS[0])
    }

    /// The group of these members, less all that Kedge's bookkeeping changes.
    pub fn of<'a>(members: impl IntoIterator<Item = &'a Object>) -> Self {
        let mut group = Self::default();
        for Object { api_version, kind, metadata, body } in members {
            let mut metadata = Metadata {
                resource_version: None,
                generation: None,
                finalizers: Vec::new(),
                owner_references: Vec::new(),
                ..metadata.clone()
            };
            metadata.annotations.remove(annotations::RECORD);
            let body = body.get_key_value("spec").map(|(key, spec)| (key.clone(), spec.clone()));
            let (api_version, kind) = (api_version.clone(), kind.clone());
            group.insert(Object { api_version, kind, metadata, body: body.into_iter().collect() });
        }
        group
    }

    /// The place of a MachineSet among those of its deployment: the newest has the highest.
    pub fn revision(set: &Object) -> u64 {
        set.annotation(kedge_api::capi::annotations::REVISION)
            .and_then(|it| it.parse().ok())
            .unwrap_or(0)
    }

    /// Whether an object's group knows of all the computers that it has made.
    pub fn has_searched(object: &ObjectKey, view: &View) -> bool {
        let claim = view.claim_in(object, Claim::MAIN);
        claim.is_some_and(|it| it.recall::<String>(SEARCHED).as_deref() == Some(&it.entry.uid))
    }

    /// Whether a computer has vanished. After a restore, another may have taken its place.
    pub fn has_lost_one(&self, view: &View) -> bool {
        let mut staying = self.machines.iter().filter(|it| !is_leaving(it));
        staying.any(|it| Vitals::of(&it.key(), view).is_ok_and(|it| it.stage == Stage::Lost))
    }

    /// Whether a search found any.
    pub(super) fn has_inherited(view: &View) -> bool {
        view.claim_in(view.object(), Claim::MAIN)
            .is_some_and(|it| it.recall(INHERITED) == Some(true))
    }

    fn insert(&mut self, object: Object) {
        if object.key().is(MachineSpec::KIND) {
            self.machines.push(object);
        } else if object.key().is(MachineSetSpec::KIND) {
            self.sets.push(object);
        }
    }

    fn retain(&mut self, mut keep: impl FnMut(&mut Object) -> bool) {
        self.sets.retain_mut(&mut keep);
        self.machines.retain_mut(&mut keep);
    }
}

impl Observable for Group {
    const KIND: &'static str = "store-machines";
}

impl Resource for Group {
    const NOUN: &'static str = "machines of";
    const IS_CONSISTENT: bool = true;
    /// `None` while the object is being deleted, and takes its members along.
    type Wanted = Option<WantedGroup>;
    type Action = Vec<Write>;

    place!();

    fn create(_: &Self::Wanted, cx: &mut Planner<Self>) -> Pending<Step<Vec<Write>>> {
        Err(Code::Internal.because(format!("the store has no answer about the {}", cx.id)))
    }

    fn update(&self, wanted: &Self::Wanted, cx: &mut Planner<Self>) -> Pending<()> {
        let unseen = Self::default();
        // A Machine is judged by its own claims, which follow the watch.
        if *self != *wanted.as_ref().map_or(&unseen, |it| &it.watched) && !cx.view.is_prediction() {
            return Err(match wanted {
                Some(_) => Code::Observing.because("reading its machines"),
                None => Code::DependentsFirst.because("its machines must go first"),
            });
        }
        wanted.as_ref().map_or(Ok(()), |wanted| staffing::plan(self, wanted, cx))
    }

    fn predict(_: &ResourceId, before: Option<Self>, writes: &Vec<Write>) -> Option<Self> {
        let mut group = before?;
        for write in writes {
            match write {
                Write::Create(object, _) => group.insert(*object.clone()),
                Write::Delete(key) => group.retain(|it| it.key() != *key),
                Write::Edit(key, edit) | Write::Move(key, edit, _) => {
                    let members = group.sets.iter_mut().chain(&mut group.machines);
                    members.filter(|it| it.key() == *key).for_each(|it| edit.apply(it));
                }
            }
        }
        Some(group)
    }

    fn at_rest(mut self) -> Option<Self> {
        self.retain(|it| !it.is_deleting());
        Some(self)
    }
}
