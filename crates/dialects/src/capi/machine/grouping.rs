//! What the group of a deployment, or of a set that stands alone, should be like.

use std::collections::{BTreeMap, BTreeSet};

use kedge_api::capi::{IntOrPercent, MachineDeploymentSpec, annotations};
use kedge_api::{Object, ObjectKey};
use kedge_plan::resources::machine::{
    BLUEPRINT, Blueprint, Charter, DISMISSED, Group, Roll, Survivor, Vitals, WantedGroup,
};
use kedge_plan::{Cause, Code, Inquiry, Minor, Pending, Recipe, ResourceId, Want, owner};

use super::{blueprint, foreign};
use crate::capi::facts::Outlook;
use crate::capi::{Lowering, survivors};

pub(super) const ON_DELETE: &str = "OnDelete";

/// Works out a [`WantedGroup`].
#[derive(Debug, PartialEq)]
pub(super) struct Grouping {
    /// A set that stands alone is as a deployment that replaces nothing by itself.
    spec: MachineDeploymentSpec,
    members: Group,
    cluster: ResourceId,
    control_plane: ObjectKey,
    /// The version that the control plane is to have, if kubeadm makes it.
    kubeadm_version: Option<String>,
    goal: Pending<Blueprint>,
    /// Those of its MachineSets whose templates are still as they were, the newest first.
    earlier: Vec<Blueprint>,
    foreign: Pending<BTreeMap<ObjectKey, String>>,
    /// The least and the most that an autoscaler is to keep.
    sizes: [Option<usize>; 2],
    recheck: String,
}

impl Recipe for Grouping {
    fn want(&self, cx: &mut Inquiry) -> Pending<Want> {
        let survivors = self.search(cx)?;
        let replicas = self.replicas(&survivors);
        let version = self.spec.template.spec.as_ref().and_then(|it| it.version.as_deref());
        version
            .map_or(Ok(()), |it| self.members.none_newer(&survivors, it))
            .map_err(|it| it.at("spec.template.spec.version"))?;
        let (blueprint, may_roll) = match self.found_again(&survivors) {
            Some(goal) => (Some(goal), false),
            None => self.choose(cx)?,
        };
        let roll = roll(&self.spec, replicas);
        let rollout_after = self.spec.rollout.as_ref().and_then(|it| it.after);
        if let Some(goal) = blueprint.filter(|_| may_roll && roll.is_none()) {
            let is_outdated = |it: &&Object| {
                Vitals::outdated_at(it, &goal.digest, rollout_after)
                    .is_some_and(|time| time <= cx.now())
            };
            let names = Vec::from_iter(
                self.members
                    .machines
                    .iter()
                    .filter(is_outdated)
                    .map(|it| it.metadata.name.as_str()),
            );
            if !names.is_empty() {
                cx.warn(format!(
                    "outdated, and replaced only when you delete them: {}",
                    names.join(", ")
                ));
            }
        }
        let in_flight = self.spec.remediation.as_ref().and_then(|it| it.max_in_flight.as_ref());
        Ok(Want::spec::<Group>(Some(WantedGroup {
            watched: self.members.clone(),
            cluster: self.cluster.clone(),
            blueprint: blueprint.cloned(),
            roll: roll.filter(|_| may_roll),
            held_surge: roll.filter(|_| !may_roll).map_or(0, |it| it.surge),
            max_in_flight: in_flight.map_or(usize::MAX, |it| it.of(replicas, true)),
            template: self.spec.template.clone(),
            selector: self.spec.selector.clone(),
            naming: self.spec.machine_naming.clone(),
            deletion: self.spec.deletion.clone(),
            recheck: self.recheck.clone(),
            foreign: self.foreign.clone()?,
            replicas,
            rollout_after,
            survivors,
            quorum: None,
        })))
    }
}

impl Grouping {
    pub fn of(spec: MachineDeploymentSpec, members: Group, cx: &Lowering) -> Pending<Self> {
        let mut sets = Vec::from_iter(members.sets.iter().filter(|it| !it.is_deleting()));
        sets.sort_by_key(|it| std::cmp::Reverse(Group::revision(it)));
        let intact = |set: &Object| {
            blueprint::of(set, &cx.family)
                .ok()
                .filter(|it| set.annotation(BLUEPRINT) == Some(&it.digest))
        };
        let size = |name| cx.object.annotation(name)?.parse().ok();
        let (cluster, plane) = (cx.workload_cluster()?, cx.family.control_plane()?);
        let version = plane.spec()["version"].as_str().filter(|_| cx.family.is_kubeadm());
        Ok(Self {
            cluster,
            control_plane: plane.key(),
            kubeadm_version: version.map(Into::into),
            goal: blueprint::of(cx.object, &cx.family),
            earlier: sets.into_iter().filter_map(intact).collect(),
            foreign: foreign::digests(&members, &cx.family),
            sizes: [annotations::AUTOSCALER_MIN_SIZE, annotations::AUTOSCALER_MAX_SIZE].map(size),
            recheck: cx.recheck().unwrap_or_default(),
            spec,
            members,
        })
    }

    /// The computers that the group has made, if the store may not know of them all.
    fn search(&self, cx: &Inquiry) -> Pending<Vec<Survivor>> {
        let (plane, version) = (&self.control_plane, self.kubeadm_version.as_ref());
        let has_lost_one = version.is_some() && self.members.has_lost_one(cx);
        if Group::has_searched(cx.object(), cx) && !has_lost_one {
            return Ok(Vec::new());
        }
        // A store that is older than its cluster may have a group that has since been deleted. Only
        // the machines of the control plane can tell.
        if let Some(version) = version {
            let maker = owner::of(owner::instance(cx.owner()), plane);
            let machines = Charter::of(plane, cx).map(|it| it.machines.clone()).unwrap_or_default();
            let known = Group { machines, sets: Vec::new() };
            known.none_newer(&survivors(&self.cluster, &maker, cx)?, version)?;
        }
        survivors(&self.cluster, cx.owner(), cx)
    }

    /// The goal, if a computer that has no Machine was made from it. That belongs in the goal's set,
    /// even while the goal has to wait.
    fn found_again(&self, survivors: &[Survivor]) -> Option<&Blueprint> {
        let is_known = |name: &str| self.members.machines.iter().any(|it| it.metadata.name == name);
        let mut lost = survivors.iter().filter(|it| !is_known(&it.name));
        self.goal.as_ref().ok().filter(|goal| lost.any(|it| it.blueprint == goal.digest))
    }

    /// Where the spec says nothing, the machines that there are stay.
    fn replicas(&self, survivors: &[Survivor]) -> usize {
        let [least, most] = self.sizes;
        let staying = self
            .members
            .machines
            .iter()
            .filter(|it| !it.is_deleting() && it.annotation(DISMISSED).is_none());
        let names = staying.map(|it| &it.metadata.name).chain(survivors.iter().map(|it| &it.name));
        let found = BTreeSet::from_iter(names).len().max(least.unwrap_or(1));
        self.spec.replicas.map_or(found.min(most.unwrap_or(found)), |it| it.try_into().unwrap_or(0))
    }

    /// What new machines are made from, and whether others are rolled to that. While the goal has
    /// to wait, the group goes on scaling and healing as it was.
    fn choose(&self, cx: &mut Inquiry) -> Pending<(Option<&Blueprint>, bool)> {
        let claim = cx.claim_in(&self.control_plane, Outlook::SLOT);
        let outlook = match claim.map(|it| (it.knows::<Outlook>(), it.known())) {
            Some((Err(reading), None)) if reading.code() == Code::Observing => return Err(reading),
            seen => seen.and_then(|(_, last)| last),
        };
        let goal = self.goal.as_ref().map_err(Cause::clone);
        match goal
            .and_then(|goal| fits(goal, outlook).and(self.is_let_through(goal)).map(|()| goal))
        {
            Ok(goal) => Ok((Some(goal), self.spec.paused != Some(true))),
            Err(cause) => {
                cx.wait(cause);
                Ok((self.earlier.iter().find(|it| fits(it, outlook).is_ok()), false))
            }
        }
    }

    fn is_let_through(&self, goal: &Blueprint) -> Pending<()> {
        let is_other = |it: &Object| it.annotation(BLUEPRINT) != Some(&goal.digest);
        if self.spec.paused == Some(true) && self.members.machines.iter().any(is_other) {
            let cause = Code::Paused.because("the roll is paused");
            return Err(cause.at("spec.paused").fix("set spec.paused to false"));
        }
        Ok(())
    }
}

/// The bounds of a deployment's rolls; `None` if it does not roll.
pub(super) fn roll(spec: &MachineDeploymentSpec, replicas: usize) -> Option<Roll> {
    let strategy = spec.rollout.as_ref().and_then(|it| it.strategy.clone()).unwrap_or_default();
    let bounds = strategy.rolling_update.unwrap_or_default();
    let surge = bounds.max_surge.unwrap_or(IntOrPercent::Int(1)).of(replicas, true);
    let unavailable = bounds.max_unavailable.map_or(0, |it| it.of(replicas, false));
    // Percentages can round to nothing on both sides, and then nothing could ever move.
    let roll = Roll { surge, unavailable: unavailable.max(usize::from(surge == 0)) };
    (strategy.r#type.as_deref() != Some(ON_DELETE)).then_some(roll)
}

/// No kubelet may be newer than its control plane.
fn fits(blueprint: &Blueprint, outlook: Option<&Outlook>) -> Pending<()> {
    let wanted = blueprint.spec.version.as_deref().and_then(Minor::parse);
    let Some(Outlook { version: Some(runs), hops, .. }) = outlook else { return Ok(()) };
    let cause = match wanted.filter(|wanted| wanted > runs) {
        None => return Ok(()),
        Some(wanted) if hops.contains(&wanted) => Code::ClusterUpgrading
            .because(format!("waiting for the control plane to reach {wanted}")),
        Some(wanted) => Code::InvalidSpec
            .because(format!("machines cannot run {wanted} under a control plane at {runs}"))
            .fix("raise the control plane's version too"),
    };
    Err(cause.at("spec.template.spec.version"))
}
