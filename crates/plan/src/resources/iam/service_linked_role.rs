//! A role that an AWS service defines for its own use.
//!
//! The service names it, so it is found by its path and suffix, or else by a name that the user
//! gives. Its create takes no tags, and its deletion is a task that the service may refuse.

use jiff::Timestamp;

use super::{Document, Permissions, Role};
use crate::lookups::Listing;
use crate::resources::{Retag, eks};
use crate::{
    Arn, Cause, Code, Fault, FaultKind, Field, Observable, Pending, Planner, Resource, ResourceId,
    Scope, Step, Tags, View, owner,
};

const NAMES: &str = "AWSServiceRoleFor";

/// A service-linked role, as IAM has it. Its policies are the service's, and are not read.
#[derive(Clone, Debug, PartialEq)]
pub struct ServiceLinkedRole(pub Role);

/// A service-linked role, as it should be.
#[derive(Clone, Debug, PartialEq)]
pub struct WantedLinkedRole {
    /// The service's principal.
    pub service: Field<String>,
    /// The end of its name.
    pub suffix: Field<Option<String>>,
    /// Its description; never empty.
    pub description: Field<Option<String>>,
    /// The name that the user takes it to have.
    pub expected_name: Field<Option<String>>,
}

/// What the driver can do to a service-linked role. All but the first come with its name.
#[derive(Clone, Debug, PartialEq)]
pub enum LinkedRoleAction {
    /// Has the service make it.
    Create {
        /// The service's principal.
        service: String,
        /// The end of its name.
        suffix: Option<String>,
        /// Its description.
        description: Option<String>,
    },
    /// Changes its description; to an empty one to remove it.
    Describe(String, String),
    /// Changes tags.
    Retag(String, Retag),
    /// Asks the service to delete it.
    Delete(String),
}

impl ServiceLinkedRole {
    /// What the path of every service-linked role begins with.
    pub const PATHS: &str = "/aws-service-role/";

    /// The role of a service with this suffix, or with none.
    pub fn id(scope: &Scope, service: &str, suffix: Option<&str>) -> ResourceId {
        let name = suffix.map_or(service.into(), |suffix| format!("{service}/{suffix}"));
        ResourceId::new::<Self>(scope.global(), &name)
    }

    /// The role of this name, if a service could have chosen it.
    pub fn named(scope: &Scope, name: &str) -> Option<ResourceId> {
        name.starts_with(NAMES).then(|| ResourceId::new::<Self>(scope.global(), name))
    }

    /// The ID that the service and suffix give a role, if it is service-linked.
    pub fn id_of(scope: &Scope, path: &str, name: &str) -> Option<ResourceId> {
        let service = path.strip_prefix(Self::PATHS)?.trim_end_matches('/');
        Some(Self::id(scope, service, Self::suffix_in(name, service)))
    }

    /// The path to look under; `None` if the ID is the role's name.
    pub fn path_of(id: &ResourceId) -> Option<String> {
        let service = id.name.split('/').next().filter(|it| !it.starts_with(NAMES))?;
        Some(format!("{}{service}/", Self::PATHS))
    }

    /// The custom suffix in the name of one of a service's roles.
    ///
    /// It follows an underscore, but so does a part of some services' own names. That part repeats
    /// the first of several labels: `ecs.application-autoscaling` has `…AutoScaling_ECSService`.
    pub fn suffix_in<'a>(name: &'a str, service: &str) -> Option<&'a str> {
        let (_, rest) = name.split_once('_')?;
        let (part, beyond) = rest.split_once('_').map_or((rest, None), |(a, b)| (a, Some(b)));
        let labels = service.split(".amazonaws.").next().unwrap_or(service);
        let repeats = |label: &str| part.to_lowercase().contains(&label.replace('-', ""));
        if labels.split_once('.').is_some_and(|(first, _)| repeats(first)) {
            beyond
        } else {
            Some(rest)
        }
    }

    /// Its name in IAM.
    pub fn name(&self) -> &str {
        self.0.arn.name()
    }

    /// The principal of its service.
    pub fn service(&self) -> &str {
        self.0.path.trim_start_matches(Self::PATHS).trim_end_matches('/')
    }

    /// Its custom suffix.
    pub fn suffix(&self) -> Option<&str> {
        Self::suffix_in(self.name(), self.service())
    }

    /// EKS needs its roles to take a cluster down, and would refuse to give them up meanwhile.
    fn after_clusters(&self, view: &View) -> Pending<()> {
        if !self.service().starts_with("eks") {
            return Ok(());
        }
        let clusters = view.listed(&Listing::of::<eks::Cluster>(&view.access().scope))?;
        let mut declared = clusters.iter().filter_map(|id| view.declared(id));
        declared.find(|it| it.is_deleting() && it.is_held()).map_or(Ok(()), |cluster| {
            let message = format!("{} must go first", cluster.object());
            Err(view.behind(cluster, Code::DependentsFirst, &message))
        })
    }
}

impl Observable for ServiceLinkedRole {
    const KIND: &'static str = "iam-service-linked-role";
}

impl Resource for ServiceLinkedRole {
    const NOUN: &'static str = "service-linked role";
    type Wanted = WantedLinkedRole;
    type Action = LinkedRoleAction;

    fn owner(&self) -> Option<&str> {
        self.0.tags.get(owner::TAG).map(String::as_str)
    }

    fn incarnation(&self) -> String {
        self.0.role_id.clone()
    }

    fn born_untagged(&self) -> Option<Timestamp> {
        self.0.created
    }

    fn aliases(&self) -> Vec<ResourceId> {
        let (scope, name) = (self.0.arn.scope(), self.name());
        Self::named(&scope, name)
            .into_iter()
            .chain(Self::id_of(&scope, &self.0.path, name))
            .collect()
    }

    fn is_requalified(&self, named: &ResourceId) -> bool {
        let suffix = named.name.split_once('/').map(|(_, suffix)| suffix);
        Self::path_of(named).is_some() && suffix != self.suffix()
    }

    fn arn(&self) -> Option<&Arn> {
        Some(&self.0.arn)
    }

    fn create(
        wanted: &WantedLinkedRole,
        cx: &mut Planner<Self>,
    ) -> Pending<Step<LinkedRoleAction>> {
        let mut changes = Vec::new();
        let action = LinkedRoleAction::Create {
            service: wanted.service.value.clone(),
            suffix: cx.initial(&wanted.suffix, &mut changes),
            description: cx.initial_droppable(&wanted.description, &mut changes),
        };
        Ok(Step::new(format!("create {}", cx.id), action, changes))
    }

    fn adopt(&self, owner: &str) -> LinkedRoleAction {
        LinkedRoleAction::Retag(self.name().into(), Retag::owner(owner))
    }

    fn unmark(&self, cx: &mut Planner<Self>) -> Pending<()> {
        cx.untag(&self.0.tags, |retag| LinkedRoleAction::Retag(self.name().into(), retag));
        Ok(())
    }

    fn update(&self, wanted: &WantedLinkedRole, cx: &mut Planner<Self>) -> Pending<()> {
        cx.immutable(&wanted.service.some(), Some(&self.service().into()));
        cx.immutable(&wanted.suffix, self.suffix().map(Into::into).as_ref());
        let (Field { path, value }, name) = (&wanted.expected_name, self.name());
        if let Some(other) = value.as_ref().filter(|it| !it.eq_ignore_ascii_case(name)) {
            cx.warn(format!("{path} names {other}, but the service's role is {name}"));
        }
        let (description, mut changes) = (self.0.description.as_ref(), Vec::new());
        if let Some(to) = cx.changed_or_dropped(&wanted.description, description, &mut changes) {
            let action = LinkedRoleAction::Describe(self.name().into(), to.unwrap_or_default());
            cx.step(Step::new(format!("update {}", cx.id), action, changes));
        }
        Ok(())
    }

    fn delete(
        &self,
        _: Option<&WantedLinkedRole>,
        cx: &mut Planner<Self>,
    ) -> Pending<Step<LinkedRoleAction>> {
        self.after_clusters(cx.view)?;
        let action = LinkedRoleAction::Delete(self.name().into());
        Ok(Step::new(format!("delete {}", cx.id), action, Vec::new()))
    }

    fn diagnose(action: &LinkedRoleAction, fault: &Fault, _: &View) -> Option<Cause> {
        match action {
            LinkedRoleAction::Delete(name) if fault.kind == FaultKind::Failed => {
                Some(Code::InUse.because(format!("its service keeps {name}: {}", fault.message)))
            }
            LinkedRoleAction::Create { .. } if fault.message.contains("has been taken") => {
                let fix = "if this lasts, adopt that role by its roleName in adoption-fields";
                Some(fault.cause("create the role").fix(fix))
            }
            _ => None,
        }
    }

    fn predict(id: &ResourceId, before: Option<Self>, action: &LinkedRoleAction) -> Option<Self> {
        if let LinkedRoleAction::Create { service, suffix, description } = action.clone() {
            let path = format!("{}{service}/", Self::PATHS);
            let suffix = suffix.map(|it| format!("_{it}")).unwrap_or_default();
            return Some(Self(Role {
                // The middle of the name is the service's to choose.
                arn: Arn::new(&id.scope, "iam", &format!("role{path}{NAMES}{suffix}")),
                role_id: String::new(),
                trust: Document::default(),
                max_session: Role::DEFAULT_MAX_SESSION,
                boundary: None,
                permissions: Permissions::default(),
                tags: Tags::new(),
                created: None,
                last_used: None,
                path,
                description,
            }));
        }
        let Self(mut role) = before?;
        match action.clone() {
            LinkedRoleAction::Create { .. } | LinkedRoleAction::Delete(_) => return None,
            LinkedRoleAction::Describe(_, text) => {
                role.description = Some(text).filter(|text| !text.is_empty());
            }
            LinkedRoleAction::Retag(_, retag) => retag.apply(&mut role.tags),
        }
        Some(Self(role))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_underscore_in_a_services_own_name_begins_no_suffix() {
        for (service, name, suffix) in [
            ("autoscaling", "AutoScaling", None),
            ("autoscaling", "AutoScaling_autoscaling_blue", Some("autoscaling_blue")),
            ("channels.lexv2", "LexV2Channels_K3X", Some("K3X")),
            ("ecs.application-autoscaling", "ApplicationAutoScaling_ECSService", None),
            ("event-processor.health", "Health_EventProcessor", None),
            ("event-processor.health", "Health_EventProcessor_blue", Some("blue")),
        ] {
            let (service, name) = (format!("{service}.amazonaws.com"), format!("{NAMES}{name}"));
            assert_eq!(ServiceLinkedRole::suffix_in(&name, &service), suffix, "{name}");
        }
    }
}
