//! An EKS Fargate profile.

use std::collections::BTreeSet;

use serde::Serialize;

use super::life::from_life;
use super::roles::{self, Duty};
use super::{Cluster, Life, Names};
use crate::lookups::Listing;
use crate::resources::Retag;
use crate::{
    Arn, Cause, Change, Code, Fault, Field, Link, Lock, Observable, Pending, Planner, Resource,
    ResourceId, Step, Tags, View,
};

/// A Fargate profile, as EKS has it.
#[derive(Clone, Debug, PartialEq)]
pub struct FargateProfile {
    /// Its status, health and tags.
    pub life: Life,
    /// What cannot change about it.
    pub pods: Pods,
}

/// Which pods run on Fargate, where, and as whom.
#[derive(Clone, Debug, PartialEq)]
pub struct Pods {
    /// The role with which Fargate joins the cluster and pulls images.
    pub role: Arn,
    /// The subnets; in a request, none for the cluster's.
    pub subnets: Option<Names>,
    /// A pod must match one of these.
    pub selectors: BTreeSet<Selector>,
}

/// Picks pods.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Selector {
    /// Their namespace.
    pub namespace: String,
    /// Labels that they must have.
    #[serde(skip_serializing_if = "Tags::is_empty")]
    pub labels: Tags,
}

/// A Fargate profile, as it should be.
#[derive(Clone, Debug, PartialEq)]
pub struct WantedFargateProfile {
    /// The role with which Fargate joins the cluster and pulls images.
    pub role: Field<Pending<Link>>,
    /// The subnets that pods run in.
    pub subnets: Field<Option<Names>>,
    /// A pod must match one of these.
    pub selectors: Field<BTreeSet<Selector>>,
    /// Its tags.
    pub tags: Field<Tags>,
    /// Why some fields have no value yet. No profile is made without them.
    pub unresolved: Vec<Cause>,
}

/// What the driver can do to a Fargate profile.
#[derive(Clone, Debug, PartialEq)]
pub enum FargateProfileAction {
    /// Makes it, with these tags.
    Create(Pods, Tags),
    /// Changes tags.
    Retag(Arn, Retag),
    /// Deletes it, and its pods.
    Delete,
}

/// A cluster creates or deletes one profile at a time. The lock covers the call, and from then on
/// the profile's own status tells.
fn one_at_a_time(
    step: Step<FargateProfileAction>,
    cx: &Planner<FargateProfile>,
) -> Pending<Step<FargateProfileAction>> {
    let mut siblings = cx.siblings()?.into_iter();
    if let Some(activity) = siblings.find_map(|(id, profile)| profile.life.activity(id)) {
        let message = format!("waiting to {}, while {}", step.what, activity.message());
        return Err(Code::Queued.because(message));
    }
    Ok(step.locking(Lock::Exclusive(Listing::within::<FargateProfile>(cx.cluster_id()))))
}

impl Observable for FargateProfile {
    const KIND: &'static str = "eks-fargate-profile";
}

impl Resource for FargateProfile {
    const NOUN: &'static str = "Fargate profile";
    const PART_OF: Option<&'static str> = Some(Cluster::KIND);
    type Wanted = WantedFargateProfile;
    type Action = FargateProfileAction;

    from_life!(FargateProfileAction);

    fn uses(&self) -> Vec<ResourceId> {
        vec![roles::used(&self.pods.role)]
    }

    fn needs(wanted: &WantedFargateProfile) -> Vec<ResourceId> {
        Vec::from_iter(roles::named(&wanted.role.value))
    }

    fn create(
        wanted: &WantedFargateProfile,
        cx: &mut Planner<Self>,
    ) -> Pending<Step<FargateProfileAction>> {
        wanted.unresolved.first().cloned().map_or(Ok(()), Err)?;
        let role = cx.role(&wanted.role, None)?;
        cx.active_cluster()?;
        cx.await_entry_of(&role)?;
        let mut changes = vec![Change::new(wanted.role.path, (), &role)];
        let pods = Pods {
            role,
            subnets: cx.initial(&wanted.subnets, &mut changes),
            selectors: cx.initial(&wanted.selectors.some(), &mut changes).unwrap_or_default(),
        };
        let tags = cx.initial_tags(&wanted.tags, &mut changes);
        let action = FargateProfileAction::Create(pods, tags);
        one_at_a_time(cx.in_turn(Step::new(format!("create {}", cx.id), action, changes)), cx)
    }

    fn update(&self, wanted: &WantedFargateProfile, cx: &mut Planner<Self>) -> Pending<()> {
        cx.tend(&self.life, &wanted.tags, FargateProfileAction::Retag);
        wanted.unresolved.iter().for_each(|cause| cx.wait(cause.clone()));
        cx.immutable_role(&wanted.role, Some(&self.pods.role));
        cx.immutable(&wanted.subnets, self.pods.subnets.as_ref());
        cx.immutable(&wanted.selectors.some(), Some(&self.pods.selectors));
        Ok(())
    }

    fn trouble(&self, id: &ResourceId, _: &View) -> Option<Cause> {
        self.life.trouble(id)
    }

    fn delete(
        &self,
        _: Option<&WantedFargateProfile>,
        cx: &mut Planner<Self>,
    ) -> Pending<Step<FargateProfileAction>> {
        self.life.activity(cx.id).map_or(Ok(()), Err)?;
        one_at_a_time(cx.delete_in_turn(&self.life, FargateProfileAction::Delete), cx)
    }

    fn diagnose(action: &FargateProfileAction, fault: &Fault, view: &View) -> Option<Cause> {
        let FargateProfileAction::Create(pods, _) = action else { return None };
        roles::diagnose([(&pods.role, &Duty::FARGATE)], fault, view)
    }

    fn predict(
        id: &ResourceId,
        before: Option<Self>,
        action: &FargateProfileAction,
    ) -> Option<Self> {
        match action.clone() {
            FargateProfileAction::Create(pods, tags) => {
                Some(Self { life: Life::predicted(id, "fargateprofile", tags), pods })
            }
            FargateProfileAction::Retag(_, retag) => before.map(|mut profile| {
                retag.apply(&mut profile.life.tags);
                profile
            }),
            FargateProfileAction::Delete => None,
        }
    }
}
