//! `AWSFargateProfile`: a Fargate profile and its role.

use std::collections::BTreeSet;

use kedge_api::ObjectKey;
use kedge_api::capi::{FargateProfileSpec, FargateProfileStatus};
use kedge_plan::resources::eks::fargate_profile::{Selector, WantedFargateProfile};
use kedge_plan::resources::eks::{FargateProfile, Names};
use kedge_plan::{
    Claim, Code, Field, Inquiry, Pending, Phase, Recipe, Resource, ResourceId, Tags, Terms, View,
    Want,
};

use super::launch::named_subnets;
use super::network::{self, Layout};
use super::role::{self, Duty, RoleChoice, RoleFields};
use super::tenancy::obstacle;
use super::{CapiKind, Lowering, Reporting, names};
use crate::spec::text;

const SUBNETS: &str = "spec.subnetIDs";

const PODS: Duty = Duty {
    service: "eks-fargate-pods.amazonaws.com",
    policies: &["AmazonEKSFargatePodExecutionRolePolicy"],
    actions: &[],
};

#[derive(Debug, PartialEq)]
struct Profile {
    id: ResourceId,
    control_plane: ObjectKey,
    /// What the control plane's spec names of its network.
    network: Vec<ResourceId>,
    role: RoleChoice<FargateProfile>,
    subnets: Vec<String>,
    selectors: BTreeSet<Selector>,
    tags: Field<Tags>,
}

impl Profile {
    /// Those that it names, or else the private ones that there are when it is made.
    fn subnets(&self, view: &View) -> Pending<Option<Names>> {
        if !self.subnets.is_empty() {
            return named_subnets(&self.subnets, &self.control_plane, view).map(Some);
        }
        let found = view.observe::<FargateProfile>(&self.id).known()?;
        if found.is_some_and(|it| it.phase() == Phase::Live) {
            return Ok(None);
        }
        let subnets = Layout::of(view, &self.control_plane)?.subnets.iter();
        let private = Names::from_iter(subnets.filter(|it| !it.is_public).map(|it| it.id.clone()));
        if private.is_empty() {
            return Err(Code::InvalidSpec
                .because("Fargate needs a private subnet, and the cluster has none")
                .fix(format!("give the control plane one, or name others in {SUBNETS}"))
                .at(SUBNETS));
        }
        Ok(Some(private))
    }
}

impl Recipe for Profile {
    fn want(&self, cx: &mut Inquiry) -> Pending<Want> {
        let subnets = self.subnets(cx);
        let obstacle = obstacle::<FargateProfile>(&self.id, &self.control_plane, cx)?;
        Ok(Want::spec::<FargateProfile>(WantedFargateProfile {
            role: self.role.link(cx),
            unresolved: subnets.clone().err().into_iter().chain(obstacle).collect(),
            subnets: Field::new(SUBNETS, subnets.unwrap_or_default()),
            selectors: Field::new("spec.selectors", self.selectors.clone()),
            tags: self.tags.clone(),
        }))
    }

    fn needs(&self) -> Vec<ResourceId> {
        self.role.named().into_iter().chain(self.network.clone()).collect()
    }
}

impl CapiKind for FargateProfileSpec {
    const IN_CLOUD: bool = true;

    fn claims(&self, cx: &Lowering) -> Pending<Vec<Claim>> {
        let eks = cx.eks()?;
        let name = text(&self.profile_name).unwrap_or_else(|| names::of(cx.object, names::LONG));
        let id = eks.id.part::<FargateProfile>(&name);
        let fields = RoleFields {
            name: &self.role_name,
            path: &self.role_path,
            boundary: &self.role_permissions_boundary,
            additional_policies: &[],
        };
        let usual = names::joined(&format!("{}-{name}", eks.cluster_name), "fargate", names::SHORT);
        let selectors = self.selectors.iter().flatten().cloned().map(|it| Selector {
            namespace: it.namespace.unwrap_or_default(),
            labels: it.labels.unwrap_or_default().into(),
        });
        let profile = Profile {
            control_plane: eks.object.key(),
            network: network::needs(&eks),
            role: RoleChoice::new(cx, &id, &fields, &usual),
            subnets: self.subnet_ids.clone().unwrap_or_default(),
            selectors: selectors.collect(),
            tags: eks.tags(self.additional_tags.as_ref()),
            id: id.clone(),
        };
        let role = profile.role.claim(cx, &fields, &PODS, profile.tags.clone())?;
        let owned = (names::kubernetes_tag(&eks.cluster_name), "owned".into());
        let terms = Terms { birth_tags: [owned].into(), ..cx.terms.clone() };
        let id = Field::new("spec.profileName", Ok(id));
        Ok(vec![Claim::named(Claim::MAIN, id, Want::derived(profile)).on(terms), role])
    }

    fn status(cx: &Reporting, earlier: FargateProfileStatus) -> FargateProfileStatus {
        let phase = cx.report.observed::<FargateProfile>(Claim::MAIN).map(Resource::phase);
        let is = |wanted| phase == Some(wanted);
        FargateProfileStatus {
            conditions: Some(vec![
                cx.legacy_ready(),
                cx.legacy_for("EKSFargateProfileReady", Claim::MAIN),
                cx.legacy_for("IAMFargateRolesReady", role::SLOT),
                cx.legacy("EKSFargateCreating", is(Phase::Creating), None),
                cx.legacy("EKSFargateDeleting", is(Phase::Deleting), None),
            ]),
            ready: if cx.report.has_seen(Claim::MAIN) { is(Phase::Live) } else { earlier.ready },
            failure_message: match &phase {
                Some(Phase::Stillborn(reason)) => Some(reason.clone()),
                _ => None,
            },
            failure_reason: None,
        }
    }
}
