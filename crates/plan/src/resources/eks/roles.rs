//! The IAM roles that EKS is given: waiting for them, and explaining a refusal of one.

use super::{AccessEntry, Addon, Capability, Cluster, FargateProfile, Nodegroup, PodIdentity};
use crate::lookups::Listing;
use crate::resources::iam::Role;
use crate::{
    Arn, Cause, Code, Fault, FaultKind, Field, Link, Observed, Pending, Planner, Resource,
    ResourceId, View,
};

/// What EKS asks of a role for one use.
pub(super) struct Duty {
    /// The service that it must trust.
    service: Option<&'static str>,
    /// AWS-managed policies: one from each list, whose first is the usual one.
    policies: &'static [&'static [&'static str]],
}

impl Duty {
    pub const CONTROL_PLANE: Self =
        Self { service: Some("eks.amazonaws.com"), policies: &[&["AmazonEKSClusterPolicy"]] };

    pub const OUTPOST: Self =
        Self { policies: &[&["AmazonEKSLocalOutpostClusterPolicy"]], ..Self::NODE };

    pub const NODE: Self = Self {
        service: Some("ec2.amazonaws.com"),
        policies: &[
            &["AmazonEKSWorkerNodePolicy", "AmazonEKSWorkerNodeMinimalPolicy"],
            &[
                "AmazonEC2ContainerRegistryReadOnly",
                "AmazonEC2ContainerRegistryPullOnly",
                "AmazonEC2ContainerRegistryPowerUser",
                "AmazonEC2ContainerRegistryFullAccess",
            ],
        ],
    };

    pub const AUTO_MODE_NODE: Self = Self { policies: &[], ..Self::NODE };

    pub const POD: Self = Self { service: Some("pods.eks.amazonaws.com"), policies: &[] };

    pub const FARGATE: Self = Self { service: Some("eks-fargate-pods.amazonaws.com"), ..Self::POD };

    pub const CAPABILITY: Self =
        Self { service: Some("capabilities.eks.amazonaws.com"), ..Self::POD };

    /// That of an access entry, which only has to exist.
    pub const PRINCIPAL: Self = Self { service: None, policies: &[] };

    /// The service that a role would have to trust, and does not.
    fn distrusted_by(&self, role: &Role) -> Option<&'static str> {
        self.service.filter(|service| !role.trust.trusts_service(service))
    }

    /// What keeps a role from this duty, and the remedy.
    fn shortfall(&self, arn: &Arn, role: &Role) -> Option<(String, String)> {
        if !role.arn.as_str().eq_ignore_ascii_case(arn.as_str()) {
            return Some((format!("has the ARN {}", role.arn), "correct the path".into()));
        }
        if let Some(service) = self.distrusted_by(role) {
            let remedy = format!("allow {service} in the trust policy");
            return Some((format!("does not trust {service}"), remedy));
        }
        let attached = || role.permissions.attached.iter().map(Arn::name);
        let has =
            |any: &[&str]| attached().any(|it| it == "AdministratorAccess" || any.contains(&it));
        let policy = self.policies.iter().find(|any| !has(any))?.first()?;
        Some((format!("lacks the policy {policy}"), format!("add {policy} to the policies")))
    }
}

/// How EKS words its refusal of a role that is missing, new or incomplete, in lower case.
const COMPLAINTS: &[&str] = &[
    "does not exist",
    "error in role params",
    "could not be assumed",
    "managed policies",
    "policy must include",
    "trust policy",
];

/// How it words that of an access entry's role or user.
pub(super) const UNKNOWN_PRINCIPAL: &str = "invalid principal";

/// Some services need this of a trust policy as well, and EKS then says so.
const TAG_SESSION: &str = "sts:TagSession";

/// If a refusal is about one of these roles: what it lacks, or else that IAM is slow.
pub(super) fn diagnose<'r>(
    roles: impl IntoIterator<Item = (&'r Arn, &'r Duty)>,
    fault: &Fault,
    view: &View,
) -> Option<Cause> {
    let words = fault.message.to_lowercase();
    let is_about_roles = words.contains(UNKNOWN_PRINCIPAL)
        || (words.contains("role") && COMPLAINTS.iter().any(|it| words.contains(it)));
    if fault.kind != FaultKind::Invalid || !is_about_roles {
        return None;
    }
    let mut propagating = None;
    for (arn, duty) in roles {
        let id = Role::link(arn).id;
        let role = match view.observe::<Role>(&id) {
            Observed::Present(role) => role,
            Observed::Absent if view.declared(&id).is_none() => return Some(absent(&id)),
            Observed::Unknown(cause) if cause.code() == Code::Observing => return Some(cause),
            _ => {
                let message = format!("EKS does not accept {id}: {}", fault.message);
                return Some(Code::RoleNotReady.because(message));
            }
        };
        let untagged = || {
            let remedy = format!("allow {TAG_SESSION} in the trust policy");
            (words.contains(&TAG_SESSION.to_lowercase()) && !role.trust.allows(TAG_SESSION))
                .then(|| (format!("does not allow {TAG_SESSION}"), remedy))
        };
        if let Some((shortfall, remedy)) = duty.shortfall(arn, role).or_else(untagged) {
            let place = view.declared(&id).map_or(id.to_string(), |it| it.object().to_string());
            let cause = Code::RoleNotReady.because(format!("{id} {shortfall}"));
            return Some(cause.fix(format!("{remedy} of {place}")));
        }
        let message = format!("waiting for EKS to see {id}");
        propagating.get_or_insert(Code::IamPropagating.because(message));
    }
    propagating
}

fn absent(role: &ResourceId) -> Cause {
    Code::RoleNotReady.because(format!("{role} does not exist"))
}

/// The role that a link names, for [`Resource::needs`].
pub(super) fn named(link: &Pending<Link>) -> Option<ResourceId> {
    link.as_ref().ok().map(|link| link.id.clone())
}

/// The role with this ARN, for [`Resource::uses`].
pub(super) fn used(arn: &Arn) -> ResourceId {
    Role::link(arn).id
}

impl<R: Resource> Planner<'_, R> {
    /// The ARN of a role that EKS is to be given: complete if it is declared, and else not known
    /// to be absent. The one that is `in_use` already is not waited for.
    pub(super) fn role(&self, link: &Field<Pending<Link>>, in_use: Option<&Arn>) -> Pending<Arn> {
        if let (Ok(link), Some(in_use)) = (&link.value, in_use)
            && link.arn.as_ref().map_or(link.id == used(in_use), |arn| arn == in_use)
        {
            return Ok(in_use.clone());
        }
        let arn = self.view.resolve::<Role>(link)?;
        let id = used(&arn);
        match self.view.observe::<Role>(&id) {
            Observed::Absent => Err(absent(&id).at(link.path)),
            Observed::Unknown(cause) if cause.code() == Code::Observing => Err(cause),
            _ => Ok(arn),
        }
    }

    /// Reports a wait if a role that the cloud cannot change is another one.
    pub(super) fn immutable_role(&mut self, link: &Field<Pending<Link>>, observed: Option<&Arn>) {
        let named = link.value.clone().map_err(|cause| cause.at(link.path));
        if let Some(Link { id, arn }) = self.or_wait(named)
            && observed.map(used).as_ref() != Some(&id)
        {
            self.immutable(&link.with(arn.or_else(|| Some(Role::arn_of(&id)))), observed);
        }
    }
}

/// Gives the listing of one kind of part in a cluster.
type Lister = fn(&ResourceId) -> ResourceId;

/// What may use a role, in the region of the object that is being planned. Parts are only listed
/// if the role's trust policy lets them use it.
pub(crate) fn possible_users(role: &Role, view: &View) -> Pending<Vec<ResourceId>> {
    let clusters = view.listed(&Listing::of::<Cluster>(&view.access().scope))?;
    let suits = |duty: Duty| duty.distrusted_by(role).is_none();
    let kinds: [(bool, Lister); 5] = [
        (suits(Duty::NODE), Listing::within::<Nodegroup>),
        (suits(Duty::POD) || role.trust.trusts_federation(), Listing::within::<Addon>),
        (suits(Duty::POD) || role.trust.trusts_principals(), Listing::within::<PodIdentity>),
        (suits(Duty::FARGATE), Listing::within::<FargateProfile>),
        (suits(Duty::CAPABILITY), Listing::within::<Capability>),
    ];
    let kinds = kinds.into_iter().filter(|(may_use, _)| *may_use);
    let listings = kinds.flat_map(|(_, listing)| clusters.iter().map(listing));
    // All are asked for before any is waited for, so that they are read side by side.
    let parts: Vec<_> = listings.map(|listing| view.listed(&listing)).collect();
    let entries = entries_of(&role.arn, view);
    let parts = parts.into_iter().collect::<Pending<Vec<_>>>()?;
    Ok([clusters, &parts.concat(), &entries?].concat())
}

/// The access entries of a role or a user, in the region of the object that is being planned.
pub(crate) fn entries_of(principal: &Arn, view: &View) -> Pending<Vec<ResourceId>> {
    let clusters = view.listed(&Listing::of::<Cluster>(&view.access().scope))?;
    let listings = clusters.iter().map(Listing::within::<AccessEntry>);
    let entries: Vec<_> = listings.map(|listing| view.listed(&listing)).collect();
    let mut entries = entries.into_iter().collect::<Pending<Vec<_>>>()?.concat();
    entries.retain(|entry| entry.name.eq_ignore_ascii_case(principal.as_str()));
    Ok(entries)
}
