//! An EKS control plane.

mod bootstrap;
mod configure;
mod outputs;
mod settings;
mod shared;
mod survey;
mod upgrade;

use std::collections::BTreeMap;

pub use self::outputs::{Connector, Outputs};
pub use self::settings::{Period, Settings, WantedSettings};
pub use self::upgrade::ClusterVersions;
pub(super) use self::upgrade::follower;
use super::life::from_life;
use super::roles::{self, Duty};
use super::{Capability, FargateProfile, Life, Names, Nodegroup};
use crate::lookups::Listing;
use crate::resources::{Retag, ec2};
use crate::{
    Arn, Cause, Change, Code, Fault, Field, Link, Minor, Observable, Pending, Phase, Planner,
    Resource, ResourceId, Scope, Step, Tags, View,
};

/// Whether each of these control plane logs is sent.
pub type Logs = BTreeMap<String, bool>;

/// A cluster, as EKS has it.
#[derive(Clone, Debug, PartialEq)]
pub struct Cluster {
    /// Its status, health and tags.
    pub life: Life,
    /// Its version; unknown for one that runs outside EKS, or that EKS has yet to choose.
    pub version: Option<Minor>,
    /// The role that the control plane runs as.
    pub role: Option<Arn>,
    /// The control plane logs that are sent.
    pub logs: Names,
    /// Its other settings.
    pub settings: Settings,
    /// What EKS chose for it.
    pub outputs: Outputs,
}

/// A cluster, as it should be.
#[derive(Clone, Debug, PartialEq)]
pub struct WantedCluster {
    /// Its version.
    pub version: Field<Option<Minor>>,
    /// Whether to upgrade even if upgrade insights object.
    pub force: bool,
    /// Whether it answers for its parts in an upgrade: no hop starts while one of them cannot
    /// follow to the end, or an add-on has not finished the last. It also clears up after its
    /// nodes before it goes.
    pub moves_as_one: bool,
    /// Whether others have a say in its endpoint and its security groups: what the spec never set
    /// stays, and what it drops is undone.
    pub shares_access: bool,
    /// The role that the control plane runs as.
    pub role: Field<Pending<Link>>,
    /// Its logs.
    pub logs: Field<Logs>,
    /// Its other settings.
    pub settings: WantedSettings,
    /// Its tags.
    pub tags: Field<Tags>,
    /// Why some settings have no value yet. No cluster is made without them.
    pub unresolved: Vec<Cause>,
    /// What holds up the next hop that EKS knows nothing of, such as self-managed nodes.
    pub hindrances: Vec<Cause>,
}

/// What the driver can do to a cluster.
#[derive(Clone, Debug, PartialEq)]
pub enum ClusterAction {
    /// Makes it.
    Create(Box<NewCluster>),
    /// Changes the settings that are given, which are all of one kind of update.
    Configure(Box<Settings>),
    /// Turns logs on and off.
    Log(Logs),
    /// Encrypts its data with this key.
    Encrypt(String),
    /// Moves it to the next version.
    Upgrade {
        /// The version.
        to: Minor,
        /// Whether to go on even if upgrade insights object.
        force: bool,
    },
    /// Changes tags.
    Retag(Arn, Retag),
    /// Deletes the network interface with this ID, which its nodes have left behind.
    DeleteInterface(String),
    /// Deletes it, and with it the parts that do not have to go first.
    Delete,
}

/// What a cluster is made with.
#[derive(Clone, Debug, PartialEq)]
pub struct NewCluster {
    /// Its version.
    pub version: Option<Minor>,
    /// The role that the control plane runs as.
    pub role: Arn,
    /// Its logs.
    pub logs: Logs,
    /// Its other settings.
    pub settings: Settings,
    /// Its tags.
    pub tags: Tags,
}

impl Cluster {
    /// The cluster of this name in an account and region.
    pub fn id(scope: &Scope, name: &str) -> ResourceId {
        ResourceId::new::<Self>(scope.clone(), name)
    }

    fn switch_logs(&mut self, logs: Logs) {
        self.logs.retain(|log| !logs.contains_key(log));
        self.logs.extend(logs.into_iter().filter_map(|(log, is_on)| is_on.then_some(log)));
    }
}

impl Observable for Cluster {
    const KIND: &'static str = "eks-cluster";
}

impl Resource for Cluster {
    const NOUN: &'static str = "EKS cluster";
    type Wanted = WantedCluster;
    type Action = ClusterAction;

    from_life!(ClusterAction);

    fn uses(&self) -> Vec<ResourceId> {
        let Settings { node_role, subnets, security_groups, .. } = &self.settings;
        let network = subnets.iter().chain(security_groups).flatten().map(ec2::used);
        self.role.iter().chain(node_role).map(roles::used).chain(network).collect()
    }

    fn needs(wanted: &WantedCluster) -> Vec<ResourceId> {
        let node_role = wanted.settings.node_role.value.as_ref().map(roles::used);
        let WantedSettings { subnets, security_groups, .. } = &wanted.settings;
        let network = subnets.value.iter().chain(&security_groups.value).flatten().map(ec2::used);
        roles::named(&wanted.role.value).into_iter().chain(node_role).chain(network).collect()
    }

    fn create(wanted: &WantedCluster, cx: &mut Planner<Self>) -> Pending<Step<ClusterAction>> {
        wanted.unresolved.first().cloned().map_or(Ok(()), Err)?;
        let role = cx.role(&wanted.role, None)?;
        configure::await_node_role(&wanted.settings.node_role, cx)?;
        wanted.settings.note_bootstrap(cx);
        wanted.note_access(cx);
        let mut changes = vec![Change::new(wanted.role.path, (), &role)];
        let mut version = cx.initial(&wanted.version, &mut changes);
        if version.is_none() && cx.view.is_prediction() {
            version = ClusterVersions::of(cx)?.and_then(|offered| offered.default);
        }
        let new = NewCluster {
            version,
            settings: Settings::initial(&wanted.settings, cx, &mut changes),
            logs: cx.initial_keys(&wanted.logs, &mut changes),
            tags: cx.initial_tags(&wanted.tags, &mut changes),
            role,
        };
        Ok(Step::new(format!("create {}", cx.id), ClusterAction::Create(Box::new(new)), changes))
    }

    fn update(&self, wanted: &WantedCluster, cx: &mut Planner<Self>) -> Pending<()> {
        cx.tend(&self.life, &wanted.tags, ClusterAction::Retag);
        wanted.unresolved.iter().for_each(|cause| cx.wait(cause.clone()));
        cx.immutable_role(&wanted.role, self.role.as_ref());
        self.settings.check_bootstrap(&wanted.settings, cx);
        self.configure_logs(&wanted.logs, cx);
        self.configure(wanted.beside(&self.settings, cx), cx);
        self.upgrade(wanted, cx)
    }

    fn trouble(&self, id: &ResourceId, _: &View) -> Option<Cause> {
        self.life.trouble(id)
    }

    fn is_protected(&self) -> bool {
        // The switch does not hold for a cluster that never came up.
        self.settings.deletion_protection == Some(true)
            && !matches!(self.life.phase(), Phase::Stillborn(_))
    }

    fn unprotect(&self, wanted: Option<&WantedCluster>, cx: &mut Planner<Self>) -> Pending<()> {
        // Not every dialect has a field for it.
        let switch = wanted.map(|wanted| &wanted.settings.deletion_protection);
        let switch = switch.filter(|switch| !switch.path.is_empty());
        let Some(switch) = switch.filter(|switch| switch.value == Some(false)) else {
            let cause = Code::DeletionProtected.because(format!("EKS protects {}", cx.id));
            return Err(match switch {
                Some(switch) => cause.fix(format!("to delete it, set {} to false", switch.path)),
                None => cause.fix("to delete it, turn off its deletion protection in EKS"),
            });
        };
        self.life.activity(cx.id).map_or(Ok(()), Err)?;
        let off = Settings { deletion_protection: Some(false), ..Settings::default() };
        let what = format!("turn off the deletion protection of {}", cx.id);
        let changes = vec![Change::new(switch.path, true, false)];
        let step = Step::new(what, ClusterAction::Configure(Box::new(off)), changes);
        cx.update_in_turn(&self.life, step);
        Ok(())
    }

    fn possible_users(&self, id: &ResourceId, view: &View) -> Pending<Vec<ResourceId>> {
        let groups = view.listed(&Listing::within::<Nodegroup>(id));
        let profiles = view.listed(&Listing::within::<FargateProfile>(id));
        let capabilities = view.listed(&Listing::within::<Capability>(id));
        Ok([groups?, profiles?, capabilities?].concat())
    }

    fn delete(
        &self,
        wanted: Option<&WantedCluster>,
        cx: &mut Planner<Self>,
    ) -> Pending<Step<ClusterAction>> {
        // EKS deletes no cluster that it is still creating or updating.
        self.life.activity(cx.id).map_or(Ok(()), Err)?;
        // EKS leaves its own security group behind for good if an interface still holds it.
        let sweeps = wanted.is_some_and(|it| it.moves_as_one) && !cx.view.is_prediction();
        if let Some(group) = self.outputs.security_group.as_ref().filter(|_| sweeps)
            && let Some(step) =
                ec2::interfaces::sweep(group, cx.id, cx.view, ClusterAction::DeleteInterface)?
        {
            return Ok(step);
        }
        Ok(cx.delete_in_turn(&self.life, ClusterAction::Delete))
    }

    fn diagnose(action: &ClusterAction, fault: &Fault, view: &View) -> Option<Cause> {
        let (role, settings) = match action {
            ClusterAction::Create(new) => (Some(&new.role), &new.settings),
            ClusterAction::Configure(settings) => (None, &**settings),
            _ => return None,
        };
        let duty = if settings.outposts.is_some() { &Duty::OUTPOST } else { &Duty::CONTROL_PLANE };
        let node_role = settings.node_role.iter().map(|role| (role, &Duty::AUTO_MODE_NODE));
        roles::diagnose(role.map(|role| (role, duty)).into_iter().chain(node_role), fault, view)
    }

    fn predict(id: &ResourceId, before: Option<Self>, action: &ClusterAction) -> Option<Self> {
        if let ClusterAction::Create(new) = action {
            let NewCluster { version, role, logs, settings, tags } = (**new).clone();
            let life = Life::predicted(id, "cluster", tags);
            let (role, outputs) = (Some(role), Outputs::predicted(id, &settings));
            let mut cluster = Self { life, version, role, logs: Names::new(), settings, outputs };
            cluster.switch_logs(logs);
            return Some(cluster);
        }
        let mut cluster = before?;
        match action.clone() {
            ClusterAction::Create(_) | ClusterAction::Delete => return None,
            ClusterAction::DeleteInterface(_) => {}
            ClusterAction::Configure(settings) => cluster.settings.overlay(*settings),
            ClusterAction::Log(logs) => cluster.switch_logs(logs),
            ClusterAction::Encrypt(key) => cluster.settings.key = Some(key),
            ClusterAction::Upgrade { to, .. } => cluster.version = Some(to),
            ClusterAction::Retag(_, retag) => retag.apply(&mut cluster.life.tags),
        }
        Some(cluster)
    }
}
