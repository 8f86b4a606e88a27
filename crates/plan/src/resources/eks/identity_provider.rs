//! The OpenID Connect provider through which people sign in to an EKS cluster.
//!
//! Adding or removing one is an update of the cluster, and takes the cluster's turn.

use super::life::from_life;
use super::{Cluster, Life};
use crate::resources::Retag;
use crate::{
    Arn, Change, Field, Lock, Observable, Pending, Planner, Resource, ResourceId, Step, Tags, Verb,
};

/// An identity provider, as EKS has it.
#[derive(Clone, Debug, PartialEq)]
pub struct IdentityProvider {
    /// Its status and tags.
    pub life: Life,
    /// What cannot change about it.
    pub oidc: Oidc,
}

/// Declares each setting once, so that none can be sent and not compared.
macro_rules! oidc {
    ($(#[$doc:meta] $name:ident: $type:ty,)*) => {
        /// A provider, and how its tokens are read.
        #[derive(Clone, Debug, PartialEq)]
        pub struct Oidc { $(#[$doc] pub $name: Option<$type>,)* }

        /// An identity provider, as it should be.
        #[derive(Clone, Debug, PartialEq)]
        pub struct WantedIdentityProvider {
            $(#[$doc] pub $name: Field<Option<$type>>,)*
            /// Whether one with other settings is taken off the cluster, to make way for this.
            pub replaces: bool,
            /// Its tags.
            pub tags: Field<Tags>,
        }

        impl WantedIdentityProvider {
            fn initial(&self, cx: &Planner<IdentityProvider>, changes: &mut Vec<Change>) -> Oidc {
                Oidc { $($name: cx.initial(&self.$name, changes),)* }
            }

            fn check(&self, observed: &Oidc, cx: &mut Planner<IdentityProvider>) {
                $(cx.immutable(&self.$name, observed.$name.as_ref());)*
            }

            /// All that differs, a setting that is left out included.
            fn differences(&self, observed: &Oidc) -> Vec<Change> {
                let mut changes = Vec::new();
                $(if self.$name.value != observed.$name {
                    changes.push(Change::new(self.$name.path, &observed.$name, &self.$name.value));
                })*
                changes
            }
        }
    };
}

oidc! {
    /// The provider's URL.
    issuer: String,
    /// The audience that a token must have.
    client_id: String,
    /// The claim that names the user.
    username_claim: String,
    /// Is put before each user's name.
    username_prefix: String,
    /// The claim that lists the user's groups.
    groups_claim: String,
    /// Is put before each group's name.
    groups_prefix: String,
    /// Claims that a token must have, with their values.
    required_claims: Tags,
}

/// What the driver can do to an identity provider.
#[derive(Clone, Debug, PartialEq)]
pub enum IdentityProviderAction {
    /// Adds it to the cluster, with these tags.
    Associate(Box<Oidc>, Tags),
    /// Changes tags.
    Retag(Arn, Retag),
    /// Takes it off the cluster.
    Disassociate,
}

impl Planner<'_, IdentityProvider> {
    fn cluster_update(
        &self,
        verb: &str,
        action: IdentityProviderAction,
        changes: Vec<Change>,
    ) -> Step<IdentityProviderAction> {
        let step = Step::new(format!("{verb} {}", self.id), action, changes);
        step.locking(Lock::Exclusive(self.cluster_id().clone()))
    }
}

impl Observable for IdentityProvider {
    const KIND: &'static str = "eks-identity-provider";
}

impl Resource for IdentityProvider {
    const NOUN: &'static str = "identity provider";
    const PART_OF: Option<&'static str> = Some(Cluster::KIND);
    type Wanted = WantedIdentityProvider;
    type Action = IdentityProviderAction;

    from_life!(IdentityProviderAction);

    fn create(
        wanted: &WantedIdentityProvider,
        cx: &mut Planner<Self>,
    ) -> Pending<Step<IdentityProviderAction>> {
        cx.cluster()?;
        cx.await_vacancy("identity provider", |other| Some(&other.life))?;
        cx.active_cluster()?;
        cx.give_way_to_new_parts()?;
        let mut changes = Vec::new();
        let oidc = Box::new(wanted.initial(cx, &mut changes));
        let tags = cx.initial_tags(&wanted.tags, &mut changes);
        Ok(cx.cluster_update("create", IdentityProviderAction::Associate(oidc, tags), changes))
    }

    fn update(&self, wanted: &WantedIdentityProvider, cx: &mut Planner<Self>) -> Pending<()> {
        cx.tend(&self.life, &wanted.tags, IdentityProviderAction::Retag);
        let mut observed = self.oidc.clone();
        // Cluster API's provider sends an empty text for a setting that is left out.
        let Oidc { username_claim, username_prefix, groups_claim, groups_prefix, .. } =
            &mut observed;
        for setting in [username_claim, username_prefix, groups_claim, groups_prefix] {
            setting.take_if(|it| it.is_empty());
        }
        // EKS may or may not report this default.
        let claim = observed.username_claim.take().unwrap_or_else(|| "sub".into());
        observed.username_claim =
            Some(claim).filter(|it| it != "sub" || wanted.username_claim.value.is_some());
        if !wanted.replaces {
            wanted.check(&observed, cx);
            return Ok(());
        }
        let changes = wanted.differences(&observed);
        if !changes.is_empty() {
            let what = format!("take {} off the cluster, to add it anew", cx.id);
            let step = Step { verb: Verb::Replace, what, changes, ..self.delete(None, cx)? };
            cx.step(step);
        }
        Ok(())
    }

    fn delete(
        &self,
        _: Option<&WantedIdentityProvider>,
        cx: &mut Planner<Self>,
    ) -> Pending<Step<IdentityProviderAction>> {
        self.life.activity(cx.id).map_or(Ok(()), Err)?;
        let cluster = cx.view.observe::<Cluster>(cx.cluster_id()).known()?;
        cluster.and_then(|it| it.life.activity(cx.cluster_id())).map_or(Ok(()), Err)?;
        Ok(cx.cluster_update("delete", IdentityProviderAction::Disassociate, Vec::new()))
    }

    fn predict(
        id: &ResourceId,
        before: Option<Self>,
        action: &IdentityProviderAction,
    ) -> Option<Self> {
        match action.clone() {
            IdentityProviderAction::Associate(oidc, tags) => Some(Self {
                life: Life::predicted(id, "identityproviderconfig", tags),
                oidc: *oidc,
            }),
            IdentityProviderAction::Retag(_, retag) => before.map(|mut provider| {
                retag.apply(&mut provider.life.tags);
                provider
            }),
            IdentityProviderAction::Disassociate => None,
        }
    }
}
