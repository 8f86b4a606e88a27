//! An EKS capability: software that EKS runs for a cluster, outside it.

mod argo_cd;

pub use self::argo_cd::{ArgoCd, ArgoCdEdit, Mappings, Member, WantedArgoCd};
use super::life::from_life;
use super::roles::{self, Duty};
use super::{Cluster, Life};
use crate::resources::Retag;
use crate::{
    Arn, Cause, Change, Fault, Field, Link, Observable, Pending, Planner, Resource, ResourceId,
    Step, Tags, View,
};

/// A capability, as EKS has it.
#[derive(Clone, Debug, PartialEq)]
pub struct Capability {
    /// Its status, health and tags.
    pub life: Life,
    /// The version of its software, which EKS chooses.
    pub version: Option<String>,
    /// What it was given.
    pub setup: Setup,
}

/// What a capability is given.
#[derive(Clone, Debug, PartialEq)]
pub struct Setup {
    /// `ACK`, `ARGOCD` or `KRO`.
    pub r#type: String,
    /// The role that it runs as.
    pub role: Arn,
    /// What becomes of its Kubernetes objects when it is deleted.
    pub propagation: String,
    /// The settings of the type `ARGOCD`.
    pub argo_cd: ArgoCd,
}

/// A capability, as it should be.
#[derive(Clone, Debug, PartialEq)]
pub struct WantedCapability {
    /// Its type.
    pub r#type: Field<String>,
    /// The role that it runs as.
    pub role: Field<Pending<Link>>,
    /// What becomes of its Kubernetes objects when it is deleted.
    pub propagation: Field<String>,
    /// The settings of the type `ARGOCD`.
    pub argo_cd: WantedArgoCd,
    /// Its tags.
    pub tags: Field<Tags>,
}

/// What the driver can do to a capability.
#[derive(Clone, Debug, PartialEq)]
pub enum CapabilityAction {
    /// Makes it, with these tags.
    Create(Box<Setup>, Tags),
    /// Changes what is given.
    Update {
        /// The new role.
        role: Option<Arn>,
        /// The new policy for deletion.
        propagation: Option<String>,
        /// The change to Argo CD's settings.
        argo_cd: ArgoCdEdit,
    },
    /// Changes tags.
    Retag(Arn, Retag),
    /// Deletes it.
    Delete,
}

impl Observable for Capability {
    const KIND: &'static str = "eks-capability";
}

impl Resource for Capability {
    const NOUN: &'static str = "capability";
    const PART_OF: Option<&'static str> = Some(Cluster::KIND);
    type Wanted = WantedCapability;
    type Action = CapabilityAction;

    from_life!(CapabilityAction);

    fn uses(&self) -> Vec<ResourceId> {
        vec![roles::used(&self.setup.role)]
    }

    fn needs(wanted: &WantedCapability) -> Vec<ResourceId> {
        Vec::from_iter(roles::named(&wanted.role.value))
    }

    fn create(
        wanted: &WantedCapability,
        cx: &mut Planner<Self>,
    ) -> Pending<Step<CapabilityAction>> {
        let (role, r#type) = (cx.role(&wanted.role, None)?, wanted.r#type.value.clone());
        // EKS lets a capability into its cluster through an access entry.
        cx.await_access_entries(cx.active_cluster()?)?;
        cx.await_entry_of(&role)?;
        cx.await_vacancy(&format!("capability of type {type}"), |other| {
            (other.setup.r#type == r#type).then_some(&other.life)
        })?;
        let mut changes = vec![
            Change::new(wanted.r#type.path, (), &r#type),
            Change::new(wanted.role.path, (), &role),
            Change::new(wanted.propagation.path, (), &wanted.propagation.value),
        ];
        let argo_cd = ArgoCd::initial(&wanted.argo_cd, cx, &mut changes);
        let setup = Setup { r#type, role, propagation: wanted.propagation.value.clone(), argo_cd };
        let tags = cx.initial_tags(&wanted.tags, &mut changes);
        let action = CapabilityAction::Create(Box::new(setup), tags);
        Ok(cx.in_turn(Step::new(format!("create {}", cx.id), action, changes)))
    }

    fn update(&self, wanted: &WantedCapability, cx: &mut Planner<Self>) -> Pending<()> {
        let has = &self.setup;
        cx.tend(&self.life, &wanted.tags, CapabilityAction::Retag);
        cx.immutable(&wanted.r#type.some(), Some(&has.r#type));
        let role = cx.role(&wanted.role, Some(&has.role)).and_then(|role| {
            if role == has.role { Ok(role) } else { cx.await_entry_of(&role).map(|()| role) }
        });
        let role = wanted.role.with(cx.or_wait(role));
        let mut changes = Vec::new();
        let action = CapabilityAction::Update {
            role: cx.changed(&role, Some(&has.role), &mut changes),
            propagation: cx.changed(
                &wanted.propagation.some(),
                Some(&has.propagation),
                &mut changes,
            ),
            argo_cd: match has.r#type == wanted.r#type.value {
                true => has.argo_cd.edit(&wanted.argo_cd, cx, &mut changes),
                false => ArgoCdEdit::default(),
            },
        };
        if !changes.is_empty() {
            cx.update_in_turn(&self.life, Step::new(format!("update {}", cx.id), action, changes));
        }
        Ok(())
    }

    fn trouble(&self, id: &ResourceId, _: &View) -> Option<Cause> {
        self.life.trouble(id)
    }

    fn delete(
        &self,
        _: Option<&WantedCapability>,
        cx: &mut Planner<Self>,
    ) -> Pending<Step<CapabilityAction>> {
        self.life.activity(cx.id).map_or(Ok(()), Err)?;
        Ok(cx.delete_in_turn(&self.life, CapabilityAction::Delete))
    }

    fn diagnose(action: &CapabilityAction, fault: &Fault, view: &View) -> Option<Cause> {
        let role = match action {
            CapabilityAction::Create(setup, _) => &setup.role,
            CapabilityAction::Update { role, .. } => role.as_ref()?,
            _ => return None,
        };
        roles::diagnose([(role, &Duty::CAPABILITY)], fault, view)
    }

    fn predict(id: &ResourceId, before: Option<Self>, action: &CapabilityAction) -> Option<Self> {
        if let CapabilityAction::Create(setup, tags) = action {
            let life = Life::predicted(id, "capability", tags.clone());
            return Some(Self { life, version: None, setup: (**setup).clone() });
        }
        let mut capability = before?;
        match action.clone() {
            CapabilityAction::Create(..) | CapabilityAction::Delete => return None,
            CapabilityAction::Update { role, propagation, argo_cd } => {
                let setup = &mut capability.setup;
                setup.role = role.unwrap_or_else(|| setup.role.clone());
                setup.propagation = propagation.unwrap_or_else(|| setup.propagation.clone());
                setup.argo_cd.apply(argo_cd);
                capability.life.recover();
            }
            CapabilityAction::Retag(_, retag) => retag.apply(&mut capability.life.tags),
        }
        Some(capability)
    }
}
