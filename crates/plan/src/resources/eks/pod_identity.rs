//! An EKS Pod Identity association.
//!
//! EKS chooses its ID, so it goes by its service account, of which there is one association at most.

use super::life::from_life;
use super::roles::{self, Duty};
use super::{Cluster, Life};
use crate::resources::Retag;
use crate::resources::iam::Document;
use crate::{
    Arn, Cause, Change, Code, Fault, Field, Link, Observable, Pending, Planner, Resource,
    ResourceId, Step, Tags, View,
};

/// An association, as EKS has it.
#[derive(Clone, Debug, PartialEq)]
pub struct PodIdentity {
    /// Its ARN and tags. It is `ACTIVE` from the start.
    pub life: Life,
    /// The ID that EKS gave it.
    pub association_id: String,
    /// The service account's namespace.
    pub namespace: String,
    /// The service account's name.
    pub service_account: String,
    /// What its pods get.
    pub session: Session,
    /// What the target role's trust policy can demand.
    pub external_id: Option<String>,
    /// The add-on that manages it.
    pub addon: Option<Arn>,
}

/// The credentials that a pod gets.
#[derive(Clone, Debug, PartialEq)]
pub struct Session {
    /// The role that EKS assumes.
    pub role: Arn,
    /// The role that is assumed with that one.
    pub target: Option<Arn>,
    /// Whether the tags that name the cluster and the pod are left out.
    pub untagged: bool,
    /// A policy that narrows the permissions.
    pub policy: Option<Document>,
}

/// An association, as it should be.
#[derive(Clone, Debug, PartialEq)]
pub struct WantedPodIdentity {
    /// The role that EKS assumes.
    pub role: Field<Pending<Link>>,
    /// The role that is assumed with that one.
    pub target: Field<Option<Pending<Link>>>,
    /// Whether sessions go without tags.
    pub untagged: Field<Option<bool>>,
    /// A policy that narrows the permissions.
    pub policy: Field<Option<Document>>,
    /// Its tags.
    pub tags: Field<Tags>,
    /// The ID that the user takes it to have.
    pub expected_id: Field<Option<String>>,
}

/// What the driver can do to an association.
#[derive(Clone, Debug, PartialEq)]
pub enum PodIdentityAction {
    /// Makes it, with these tags.
    Create(Box<Session>, Tags),
    /// Changes what pods get.
    Update {
        /// The association's ID.
        id: String,
        /// What they get now, which shows what is to be taken away.
        from: Box<Session>,
        /// What they are to get.
        to: Box<Session>,
    },
    /// Changes tags.
    Retag(Arn, Retag),
    /// Deletes the association with this ID.
    Delete(String),
}

impl PodIdentity {
    /// The name in the ID of a service account's association.
    pub fn name(namespace: &str, service_account: &str) -> String {
        format!("{namespace}/{service_account}")
    }

    /// The namespace and the service account in an ID. There are none in an ID whose name is
    /// EKS's own for the association, by which it can only be read.
    pub fn account_of(id: &ResourceId) -> Option<(&str, &str)> {
        id.name.split_once('/')
    }
}

impl WantedPodIdentity {
    fn target(
        &self,
        in_use: Option<&Arn>,
        cx: &Planner<PodIdentity>,
    ) -> Pending<Field<Option<Arn>>> {
        let arn = self.target.value.clone().map(|link| cx.role(&self.target.with(link), in_use));
        Ok(self.target.with(arn.transpose()?))
    }
}

impl Observable for PodIdentity {
    const KIND: &'static str = "eks-pod-identity";
}

impl Resource for PodIdentity {
    const NOUN: &'static str = "pod identity association";
    const PART_OF: Option<&'static str> = Some(Cluster::KIND);
    type Wanted = WantedPodIdentity;
    type Action = PodIdentityAction;

    from_life!(PodIdentityAction);

    fn managed_elsewhere(&self, id: &ResourceId) -> Option<Cause> {
        // The ARN ends in `addon/CLUSTER/NAME/ID`.
        let addon = self.addon.as_ref()?;
        let addon = addon.resource().split('/').nth(2).unwrap_or(addon.as_str());
        let cause = Code::NotOurs.because(format!("{id} belongs to the add-on {addon}"));
        Some(cause.fix("give the role through that add-on, or take the service account out of it"))
    }

    fn is_requalified(&self, named: &ResourceId) -> bool {
        Self::account_of(named).is_some_and(|(namespace, _)| namespace != self.namespace)
    }

    fn uses(&self) -> Vec<ResourceId> {
        let roles = [&self.session.role].into_iter().chain(&self.session.target);
        // An add-on answers for its own.
        roles.filter(|_| self.addon.is_none()).map(roles::used).collect()
    }

    fn needs(wanted: &WantedPodIdentity) -> Vec<ResourceId> {
        let links = [&wanted.role.value].into_iter().chain(&wanted.target.value);
        links.filter_map(roles::named).collect()
    }

    fn create(
        wanted: &WantedPodIdentity,
        cx: &mut Planner<Self>,
    ) -> Pending<Step<PodIdentityAction>> {
        let (role, target) = (cx.role(&wanted.role, None)?, wanted.target(None, cx)?);
        cx.cluster()?;
        let mut changes = vec![Change::new(wanted.role.path, (), &role)];
        let session = Session {
            role,
            target: cx.initial_droppable(&target, &mut changes),
            untagged: cx.initial_droppable(&wanted.untagged, &mut changes).unwrap_or(false),
            policy: cx.initial_droppable(&wanted.policy, &mut changes),
        };
        let tags = cx.initial_tags(&wanted.tags, &mut changes);
        let action = PodIdentityAction::Create(Box::new(session), tags);
        Ok(Step::new(format!("create {}", cx.id), action, changes))
    }

    fn update(&self, wanted: &WantedPodIdentity, cx: &mut Planner<Self>) -> Pending<()> {
        let (id, has) = (self.association_id.clone(), &self.session);
        cx.tend(&self.life, &wanted.tags, PodIdentityAction::Retag);
        if let Some(other) = wanted.expected_id.value.as_ref().filter(|it| **it != id) {
            let path = wanted.expected_id.path;
            cx.warn(format!("{path} names {other}, but the service account has {id}"));
        }

        let role = wanted.role.with(Some(cx.role(&wanted.role, Some(&has.role))?));
        let target = wanted.target(has.target.as_ref(), cx)?;
        let mut changes = Vec::new();
        let role = cx.changed(&role, Some(&has.role), &mut changes);
        let target = cx.changed_or_dropped(&target, has.target.as_ref(), &mut changes);
        let untagged = cx.changed_or_reset(&wanted.untagged, &has.untagged, false, &mut changes);
        let policy = cx.changed_or_dropped(&wanted.policy, has.policy.as_ref(), &mut changes);
        if !changes.is_empty() {
            let to = Box::new(Session {
                role: role.unwrap_or_else(|| has.role.clone()),
                target: target.unwrap_or_else(|| has.target.clone()),
                untagged: untagged.unwrap_or(has.untagged),
                policy: policy.unwrap_or_else(|| has.policy.clone()),
            });
            let action = PodIdentityAction::Update { id, from: Box::new(has.clone()), to };
            cx.step(Step::new(format!("update {}", cx.id), action, changes));
        }
        Ok(())
    }

    fn delete(
        &self,
        _: Option<&WantedPodIdentity>,
        cx: &mut Planner<Self>,
    ) -> Pending<Step<PodIdentityAction>> {
        let action = PodIdentityAction::Delete(self.association_id.clone());
        Ok(Step::new(format!("delete {}", cx.id), action, Vec::new()))
    }

    fn diagnose(action: &PodIdentityAction, fault: &Fault, view: &View) -> Option<Cause> {
        let (PodIdentityAction::Create(to, _) | PodIdentityAction::Update { to, .. }) = action
        else {
            return None;
        };
        roles::diagnose([(&to.role, &Duty::POD)], fault, view)
    }

    fn predict(id: &ResourceId, before: Option<Self>, action: &PodIdentityAction) -> Option<Self> {
        if let PodIdentityAction::Create(session, tags) = action {
            let (namespace, service_account) = Self::account_of(id)?;
            return Some(Self {
                life: Life::predicted(id, "podidentityassociation", tags.clone()),
                association_id: "a new ID".into(),
                namespace: namespace.into(),
                service_account: service_account.into(),
                session: (**session).clone(),
                external_id: None,
                addon: None,
            });
        }
        let mut association = before?;
        match action.clone() {
            PodIdentityAction::Create(..) | PodIdentityAction::Delete(_) => return None,
            PodIdentityAction::Update { to, .. } => association.session = *to,
            PodIdentityAction::Retag(_, retag) => retag.apply(&mut association.life.tags),
        }
        Some(association)
    }
}
