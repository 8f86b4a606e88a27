//! A customer-managed IAM policy.

use jiff::Timestamp;

use super::Document;
use crate::resources::Retag;
use crate::{
    Arn, Change, Field, Link, Observable, Pending, Planner, Resource, ResourceId, Scope, Step,
    Tags, View, owner,
};

/// A policy, as IAM has it.
#[derive(Clone, Debug, PartialEq)]
pub struct Policy {
    /// Its ARN.
    pub arn: Arn,
    /// IAM's unique ID.
    pub policy_id: String,
    /// The version in force.
    pub document: Document,
    /// The name of that version, such as `v2`.
    pub default_version: String,
    /// Its description; never empty.
    pub description: Option<String>,
    /// Its tags.
    pub tags: Tags,
    /// How many identities have it attached.
    pub attachments: i64,
    /// How many have it as their boundary.
    pub boundary_uses: i64,
    /// Whether it can be attached.
    pub is_attachable: bool,
    /// When it was made.
    pub created: Option<Timestamp>,
    /// When its newest version was made.
    pub updated: Option<Timestamp>,
}

/// A policy, as it should be. Its name and path are in its ID.
#[derive(Clone, Debug, PartialEq)]
pub struct WantedPolicy {
    /// What it allows.
    pub document: Field<Document>,
    /// Its description; never empty.
    pub description: Field<Option<String>>,
    /// Its tags.
    pub tags: Field<Tags>,
}

/// What the driver can do to a policy.
#[derive(Clone, Debug, PartialEq)]
pub enum PolicyAction {
    /// Makes it.
    Create {
        /// What it allows.
        document: Document,
        /// Its description.
        description: Option<String>,
        /// Its tags.
        tags: Tags,
    },
    /// Puts a new version in force, deleting the oldest if there is no room.
    Revise(Document),
    /// Changes tags.
    Retag(Retag),
    /// Deletes it, with all its versions.
    Delete,
}

/// The roles, users and groups that have a policy attached, or as their boundary. Its ID is a
/// part of the policy's.
#[derive(Clone, Debug, PartialEq)]
pub struct HoldersOfPolicy(pub Vec<ResourceId>);

impl Observable for HoldersOfPolicy {
    const KIND: &'static str = "iam-holders-of-policy";
}

impl Policy {
    /// The policy of this name under this path. IAM finds a policy only by its ARN, so the path
    /// is a part of the ID.
    pub fn id(scope: &Scope, path: &str, name: &str) -> ResourceId {
        ResourceId::new::<Self>(scope.global(), &format!("{}{name}", path.trim_start_matches('/')))
    }

    /// The policy with this ARN.
    pub fn link(arn: &Arn) -> Link {
        let name = arn.resource().strip_prefix("policy/").unwrap_or(arn.resource());
        Link { id: Self::id(&arn.scope(), "", name), arn: Some(arn.clone()) }
    }

    /// The policy's ARN.
    pub fn arn_of(id: &ResourceId) -> Arn {
        Arn::new(&id.scope, "iam", &format!("policy/{}", id.name))
    }

    /// The policy's path and name.
    pub fn path_and_name(id: &ResourceId) -> (String, &str) {
        let (path, name) = id.name.split_at(id.name.rfind('/').map_or(0, |slash| slash + 1));
        (format!("/{path}"), name)
    }

    /// The policy that a link leads to, unless it is one of AWS's own.
    pub(super) fn customers(link: &Link) -> Option<ResourceId> {
        (link.id.scope.account != "aws").then(|| link.id.clone())
    }
}

impl Observable for Policy {
    const KIND: &'static str = "iam-policy";
}

impl Resource for Policy {
    const NOUN: &'static str = "IAM policy";
    type Wanted = WantedPolicy;
    type Action = PolicyAction;

    fn owner(&self) -> Option<&str> {
        self.tags.get(owner::TAG).map(String::as_str)
    }

    fn incarnation(&self) -> String {
        self.policy_id.clone()
    }

    fn is_requalified(&self, named: &ResourceId) -> bool {
        Self::path_and_name(&Self::link(&self.arn).id).0 != Self::path_and_name(named).0
    }

    fn arn(&self) -> Option<&Arn> {
        Some(&self.arn)
    }

    fn create(wanted: &WantedPolicy, cx: &mut Planner<Self>) -> Pending<Step<PolicyAction>> {
        let mut changes = vec![Change::new(wanted.document.path, (), &wanted.document.value)];
        let action = PolicyAction::Create {
            document: wanted.document.value.clone(),
            description: cx.initial(&wanted.description, &mut changes),
            tags: cx.initial_tags(&wanted.tags, &mut changes),
        };
        Ok(Step::new(format!("create {}", cx.id), action, changes))
    }

    fn adopt(&self, owner: &str) -> PolicyAction {
        PolicyAction::Retag(Retag::owner(owner))
    }

    fn unmark(&self, cx: &mut Planner<Self>) -> Pending<()> {
        cx.untag(&self.tags, PolicyAction::Retag);
        Ok(())
    }

    fn update(&self, wanted: &WantedPolicy, cx: &mut Planner<Self>) -> Pending<()> {
        cx.immutable(&wanted.description, self.description.as_ref());
        let mut changes = Vec::new();
        if let Some(to) = cx.changed(&wanted.document.some(), Some(&self.document), &mut changes) {
            cx.step(Step::new(format!("revise {}", cx.id), PolicyAction::Revise(to), changes));
        }
        cx.retag(&wanted.tags, &self.tags, PolicyAction::Retag);
        Ok(())
    }

    fn possible_users(&self, id: &ResourceId, view: &View) -> Pending<Vec<ResourceId>> {
        let holders =
            view.observe::<HoldersOfPolicy>(&id.part::<HoldersOfPolicy>("")).if_permitted()?;
        Ok(holders.map(|it| it.0.clone()).unwrap_or_default())
    }

    fn delete(
        &self,
        _: Option<&WantedPolicy>,
        cx: &mut Planner<Self>,
    ) -> Pending<Step<PolicyAction>> {
        Ok(Step::new(format!("delete {}", cx.id), PolicyAction::Delete, Vec::new()))
    }

    fn predict(id: &ResourceId, before: Option<Self>, action: &PolicyAction) -> Option<Self> {
        match action.clone() {
            PolicyAction::Create { document, description, tags } => Some(Self {
                arn: Self::arn_of(id),
                policy_id: String::new(),
                default_version: String::new(),
                attachments: 0,
                boundary_uses: 0,
                is_attachable: true,
                created: None,
                updated: None,
                document,
                description,
                tags,
            }),
            PolicyAction::Revise(document) => Some(Self { document, ..before? }),
            PolicyAction::Retag(retag) => {
                let mut policy = before?;
                retag.apply(&mut policy.tags);
                Some(policy)
            }
            PolicyAction::Delete => None,
        }
    }
}
