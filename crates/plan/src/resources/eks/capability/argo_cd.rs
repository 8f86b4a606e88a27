//! The settings of the Argo CD capability.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use super::Capability;
use crate::resources::eks::Names;
use crate::{Change, Field, Planner};

/// Who has each of Argo CD's roles.
pub type Mappings = BTreeMap<String, BTreeSet<Member>>;

/// A user or a group in IAM Identity Center.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Member {
    /// Its ID there.
    pub id: String,
    /// `SSO_USER` or `SSO_GROUP`.
    pub r#type: String,
}

/// Argo CD's settings. A capability of another type has none of them.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ArgoCd {
    /// The namespace that holds its applications.
    pub namespace: Option<String>,
    /// The instance of IAM Identity Center where its users sign in.
    pub instance: Option<String>,
    /// That instance's region.
    pub instance_region: Option<String>,
    /// The VPC endpoints of its server, which is public without any.
    pub endpoints: Names,
    /// Who has which role.
    pub mappings: Mappings,
}

/// Argo CD's settings, as they should be.
#[derive(Clone, Debug, PartialEq)]
pub struct WantedArgoCd {
    /// The namespace that holds its applications.
    pub namespace: Field<Option<String>>,
    /// The instance of IAM Identity Center where its users sign in.
    pub instance: Field<Option<String>>,
    /// That instance's region.
    pub instance_region: Field<Option<String>>,
    /// The VPC endpoints of its server. Dropping the field does not make the server public.
    pub endpoints: Field<Option<Names>>,
    /// The whole list of members for each of these roles. Other roles are left alone.
    pub mappings: Field<Mappings>,
}

/// A change to Argo CD's settings.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ArgoCdEdit {
    /// The new VPC endpoints.
    pub endpoints: Option<Names>,
    /// The members that each of these roles is to have.
    pub grant: Mappings,
    /// The members that each of these roles is to lose.
    pub revoke: Mappings,
}

impl ArgoCd {
    pub(super) fn initial(
        wanted: &WantedArgoCd,
        cx: &mut Planner<Capability>,
        changes: &mut Vec<Change>,
    ) -> Self {
        Self {
            namespace: cx.initial(&wanted.namespace, changes),
            instance: cx.initial(&wanted.instance, changes),
            instance_region: cx.initial(&wanted.instance_region, changes),
            endpoints: cx.initial(&wanted.endpoints, changes).unwrap_or_default(),
            mappings: cx.initial_keys(&wanted.mappings, changes),
        }
    }

    /// What differs and can be changed. Reports the rest.
    pub(super) fn edit(
        &self,
        wanted: &WantedArgoCd,
        cx: &mut Planner<Capability>,
        changes: &mut Vec<Change>,
    ) -> ArgoCdEdit {
        cx.immutable(&wanted.namespace, self.namespace.as_ref());
        cx.immutable(&wanted.instance, self.instance.as_ref());
        cx.immutable(&wanted.instance_region, self.instance_region.as_ref());
        let endpoints = cx.changed(&wanted.endpoints, Some(&self.endpoints), changes);

        let edit = cx.changed_keys(&wanted.mappings, &self.mappings);
        changes.extend(edit.setting.into_iter().chain(edit.removing));
        // The API does not say that a grant drops the members that it leaves out.
        let mut revoke = self.mappings.clone();
        revoke.retain(|role, members| match edit.set.get(role) {
            Some(kept) => {
                members.retain(|member| !kept.contains(member));
                !members.is_empty()
            }
            None => edit.remove.contains(role),
        });
        ArgoCdEdit { endpoints, grant: edit.set, revoke }
    }

    pub(super) fn apply(&mut self, ArgoCdEdit { endpoints, grant, revoke }: ArgoCdEdit) {
        self.endpoints = endpoints.unwrap_or_else(|| self.endpoints.clone());
        self.mappings.retain(|role, _| !revoke.contains_key(role));
        self.mappings.extend(grant);
    }
}
