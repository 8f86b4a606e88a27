//! An OpenID Connect provider in IAM.

use std::collections::BTreeSet;

use jiff::Timestamp;

use crate::resources::Retag;
use crate::resources::eks::Cluster;
use crate::{
    Arn, Code, Declared, Field, Observable, Pending, Planner, Resource, ResourceId, Scope, Step,
    Tags, View, owner,
};

/// How many audiences IAM allows a provider.
const MOST_AUDIENCES: usize = 100;

/// A provider, as IAM has it.
#[derive(Clone, Debug, PartialEq)]
pub struct OidcProvider {
    /// Its ARN.
    pub arn: Arn,
    /// Its client IDs.
    pub audiences: BTreeSet<String>,
    /// The hashes of its certificates, in lower case.
    pub thumbprints: BTreeSet<String>,
    /// Its tags.
    pub tags: Tags,
    /// When it was made. It has no unique ID, so this tells it from another of the same URL.
    pub created: Option<Timestamp>,
}

/// A provider, as it should be. Its URL is in its ID.
#[derive(Clone, Debug, PartialEq)]
pub struct WantedProvider {
    /// All of its client IDs: one that someone adds lets in tokens that the manifest does not.
    pub audiences: Field<Option<BTreeSet<String>>>,
    /// The hashes of its certificates, in lower case. Without any, IAM's own choice stands.
    pub thumbprints: Field<Option<BTreeSet<String>>>,
    /// Its tags.
    pub tags: Field<Tags>,
}

/// What the driver can do to a provider.
#[derive(Clone, Debug, PartialEq)]
pub enum ProviderAction {
    /// Makes it.
    Create {
        /// Its client IDs.
        audiences: Option<BTreeSet<String>>,
        /// The hashes of its certificates.
        thumbprints: Option<BTreeSet<String>>,
        /// Its tags.
        tags: Tags,
    },
    /// Adds client IDs, and removes others once those are in.
    Audiences {
        /// Those to add.
        add: Vec<String>,
        /// Those to remove.
        remove: Vec<String>,
    },
    /// Replaces the hashes of its certificates.
    Thumbprints(BTreeSet<String>),
    /// Changes tags.
    Retag(Retag),
    /// Deletes it.
    Delete,
}

/// The roles whose trust policies name a provider. Its ID is a part of the provider's.
#[derive(Clone, Debug, PartialEq)]
pub struct RolesOfProvider(pub Vec<ResourceId>);

impl Observable for RolesOfProvider {
    const KIND: &'static str = "iam-roles-of-provider";
}

impl OidcProvider {
    /// The provider for this issuer, with or without its `https://`, in an account.
    pub fn id(scope: &Scope, url: &str) -> ResourceId {
        ResourceId::new::<Self>(scope.global(), url.strip_prefix("https://").unwrap_or(url))
    }

    /// The provider with this ARN, if it is that of one.
    pub fn named_by(arn: &Arn) -> Option<ResourceId> {
        Some(Self::id(&arn.scope(), arn.resource().strip_prefix("oidc-provider/")?))
    }

    /// The provider's ARN.
    pub fn arn_of(id: &ResourceId) -> Arn {
        Arn::new(&id.scope, "iam", &format!("oidc-provider/{}", id.name))
    }

    /// The provider's issuer.
    pub fn url(id: &ResourceId) -> String {
        format!("https://{}", id.name)
    }

    fn update_audiences(&self, wanted: &Field<Option<BTreeSet<String>>>, cx: &mut Planner<Self>) {
        let observed = Some(&self.audiences).filter(|it| wanted.value.is_some() || !it.is_empty());
        let mut changes = Vec::new();
        let Some(to) = cx.changed_or_dropped(wanted, observed, &mut changes) else { return };
        let to = to.unwrap_or_default();
        let mut add = Vec::from_iter(to.difference(&self.audiences).cloned());
        let remove = Vec::from_iter(self.audiences.difference(&to).cloned());
        if self.audiences.len() + add.len() > MOST_AUDIENCES && !remove.is_empty() {
            add.clear();
        }
        let what = format!("change the client IDs of {}", cx.id);
        cx.step(Step::new(what, ProviderAction::Audiences { add, remove }, changes));
    }
}

/// The cluster that the same object declares, which is then the provider's issuer.
fn issuing_cluster<'a>(view: &View<'a>) -> Option<(&'a ResourceId, Declared<'a>)> {
    let mut claims = view.claims_of(view.object());
    claims.find_map(|it| Some((it.entry.id.as_ref().filter(|id| id.is::<Cluster>())?, it)))
}

impl Observable for OidcProvider {
    const KIND: &'static str = "iam-oidc-provider";
}

impl Resource for OidcProvider {
    const NOUN: &'static str = "OIDC provider";
    type Wanted = WantedProvider;
    type Action = ProviderAction;

    fn owner(&self) -> Option<&str> {
        self.tags.get(owner::TAG).map(String::as_str)
    }

    fn incarnation(&self) -> String {
        self.created.map(|time| time.to_string()).unwrap_or_default()
    }

    fn arn(&self) -> Option<&Arn> {
        Some(&self.arn)
    }

    fn create(wanted: &WantedProvider, cx: &mut Planner<Self>) -> Pending<Step<ProviderAction>> {
        let mut changes = Vec::new();
        let action = ProviderAction::Create {
            audiences: cx.initial_droppable(&wanted.audiences, &mut changes),
            thumbprints: cx.initial(&wanted.thumbprints, &mut changes),
            tags: cx.initial_tags(&wanted.tags, &mut changes),
        };
        Ok(Step::new(format!("create {}", cx.id), action, changes))
    }

    fn adopt(&self, owner: &str) -> ProviderAction {
        ProviderAction::Retag(Retag::owner(owner))
    }

    fn unmark(&self, cx: &mut Planner<Self>) -> Pending<()> {
        cx.untag(&self.tags, ProviderAction::Retag);
        Ok(())
    }

    fn update(&self, wanted: &WantedProvider, cx: &mut Planner<Self>) -> Pending<()> {
        self.update_audiences(&wanted.audiences, cx);
        let mut changes = Vec::new();
        if let Some(to) = cx.changed(&wanted.thumbprints, Some(&self.thumbprints), &mut changes) {
            let what = format!("change the thumbprints of {}", cx.id);
            cx.step(Step::new(what, ProviderAction::Thumbprints(to), changes));
        }
        cx.retag(&wanted.tags, &self.tags, ProviderAction::Retag);
        Ok(())
    }

    /// IAM would delete it all the same, and those roles would stop working. They have already, if
    /// it outlasts the cluster that issued the tokens.
    fn possible_users(&self, id: &ResourceId, view: &View) -> Pending<Vec<ResourceId>> {
        if let Some((cluster, declared)) = issuing_cluster(view) {
            let found = view.observe::<Cluster>(cluster).known()?;
            let issuer = found.and_then(|it| it.outputs.oidc_issuer.as_ref());
            if issuer.is_none_or(|url| Self::id(&id.scope, url) != *id) {
                return Ok(Vec::new());
            } else if declared.is_deleting() && (declared.is_held() || !declared.is_decided()) {
                let message = format!("{cluster} must go first");
                return Err(view.behind(declared, Code::DependentsFirst, &message));
            }
        }
        let roles =
            view.observe::<RolesOfProvider>(&id.part::<RolesOfProvider>("")).if_permitted()?;
        Ok(roles.map(|it| it.0.clone()).unwrap_or_default())
    }

    fn delete(
        &self,
        _: Option<&WantedProvider>,
        cx: &mut Planner<Self>,
    ) -> Pending<Step<ProviderAction>> {
        Ok(Step::new(format!("delete {}", cx.id), ProviderAction::Delete, Vec::new()))
    }

    fn predict(id: &ResourceId, before: Option<Self>, action: &ProviderAction) -> Option<Self> {
        if let ProviderAction::Create { audiences, thumbprints, tags } = action.clone() {
            return Some(Self {
                arn: Self::arn_of(id),
                audiences: audiences.unwrap_or_default(),
                thumbprints: thumbprints.unwrap_or_default(),
                created: None,
                tags,
            });
        }
        let mut provider = before?;
        match action.clone() {
            ProviderAction::Create { .. } | ProviderAction::Delete => return None,
            ProviderAction::Audiences { add, remove } => {
                provider.audiences.extend(add);
                provider.audiences.retain(|audience| !remove.contains(audience));
            }
            ProviderAction::Thumbprints(thumbprints) => provider.thumbprints = thumbprints,
            ProviderAction::Retag(retag) => retag.apply(&mut provider.tags),
        }
        Some(provider)
    }
}
