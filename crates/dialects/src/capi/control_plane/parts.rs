//! What the spec lists for the cluster to have: add-ons, access entries and an identity provider.
//!
//! Each has a slot of its own, by its name, so that one which the spec drops is deleted, and one
//! which it never had is left alone.

use kedge_api::capi::{self, OidcIdentityProviderConfig};
use kedge_plan::resources::eks::access_entry::{Reach, WantedAccessEntry};
use kedge_plan::resources::eks::addon::{Configuration, WantedAddon};
use kedge_plan::resources::eks::identity_provider::WantedIdentityProvider;
use kedge_plan::resources::eks::{AccessEntry, Addon, IdentityProvider, Names};
use kedge_plan::resources::iam::Role;
use kedge_plan::{Claim, Field, Inquiry, Pending, Recipe, Resource, ResourceId, Tags, Terms, Want};

use super::settings::word;
use crate::capi::tenancy::own_cluster;
use crate::capi::{Eks, Lowering, names};
use crate::spec::{arn, text};

pub(super) const ADDONS: &str = "addon/";
const ACCESS_ENTRIES: &str = "access/";
pub(super) const IDENTITY_PROVIDERS: &str = "identity-provider/";

/// Wants nothing of a cluster until that is up and ours, not even to adopt a part of it.
#[derive(Debug, PartialEq)]
struct Within {
    cluster: ResourceId,
    want: Want,
    needs: Vec<ResourceId>,
}

impl Recipe for Within {
    fn want(&self, cx: &mut Inquiry) -> Pending<Want> {
        own_cluster(&self.cluster, cx.object(), cx).map(|_| self.want.clone())
    }

    fn needs(&self) -> Vec<ResourceId> {
        self.needs.clone()
    }
}

/// As [`Within`]. Upstream gives a provider only its own tags, and one that it made keeps to those.
#[derive(Debug, PartialEq)]
struct Provider {
    id: ResourceId,
    cluster: ResourceId,
    wanted: WantedIdentityProvider,
    own_tags: Tags,
    /// The tag that only those have which Kedge made.
    mark: String,
}

impl Recipe for Provider {
    fn want(&self, cx: &mut Inquiry) -> Pending<Want> {
        own_cluster(&self.cluster, cx.object(), cx)?;
        let mut wanted = self.wanted.clone();
        let found = cx.observe::<IdentityProvider>(&self.id).known()?;
        if found.is_some_and(|it| !it.life.tags.contains_key(&self.mark)) {
            wanted.tags.value.retain(|key, _| self.own_tags.contains_key(key));
        }
        Ok(Want::spec::<IdentityProvider>(wanted))
    }
}

pub(super) fn claims(cx: &Lowering, eks: &Eks) -> Vec<Claim> {
    let (spec, tags) = (&eks.spec, eks.tags(None));
    let birth_tags = super::owned_by(&eks.cluster_name);
    let terms = Terms { goes_with_parent: true, birth_tags, ..cx.terms.clone() };
    let addons = (spec.addons.iter().flatten())
        .map(|it| part::<Addon>(eks, ADDONS, &it.name, Ok(addon(it, &tags))));
    let entries = (spec.access_entries.iter().flatten()).map(|it| {
        part::<AccessEntry>(eks, ACCESS_ENTRIES, &it.principal_arn, access_entry(it, &tags))
    });
    let provider = spec.oidc_identity_provider_config.iter().map(|it| {
        let name = &it.identity_provider_config_name;
        let recipe = Provider {
            id: eks.id.part::<IdentityProvider>(name),
            cluster: eks.id.clone(),
            wanted: identity_provider(it, eks),
            own_tags: it.tags.clone().unwrap_or_default().into(),
            mark: names::kubernetes_tag(&eks.cluster_name),
        };
        Claim::new(format!("{IDENTITY_PROVIDERS}{name}"), recipe.id.clone(), Want::derived(recipe))
    });
    addons.chain(entries).chain(provider).map(|claim| claim.on(terms.clone())).collect()
}

fn part<R: Resource>(eks: &Eks, slots: &str, name: &str, wanted: Pending<R::Wanted>) -> Claim {
    let recipe = Within {
        cluster: eks.id.clone(),
        needs: wanted.as_ref().map(R::needs).unwrap_or_default(),
        want: wanted.map_or_else(Want::Broken, Want::spec::<R>),
    };
    Claim::new(format!("{slots}{name}"), eks.id.part::<R>(name), Want::derived(recipe))
}

fn addon(addon: &capi::Addon, tags: &Field<Tags>) -> WantedAddon {
    let role = text(&addon.service_account_role_arn).map(|it| arn(&it).map(|it| Role::link(&it)));
    let on_conflict = word("", &addon.conflict_resolution).value;
    WantedAddon {
        version: Field::new("spec.addons[].version", Some(addon.version.clone())),
        configuration: Field::new(
            "spec.addons[].configuration",
            text(&addon.configuration).map(Configuration),
        ),
        role: Field::new("spec.addons[].serviceAccountRoleARN", role),
        identities: Field::default(),
        resolve_conflicts: on_conflict.or_else(|| Some("OVERWRITE".into())),
        preserve: addon.preserve_on_delete == Some(true),
        is_part_of_cluster: true,
        tags: tags.clone(),
    }
}

fn access_entry(entry: &capi::AccessEntry, tags: &Field<Tags>) -> Pending<WantedAccessEntry> {
    let names = |list: &Option<Vec<String>>| list.clone().map(Names::from_iter);
    let policies = entry.access_policies.iter().flatten().map(|policy| {
        let scope = &policy.access_scope;
        let r#type = text(&scope.r#type).unwrap_or_else(|| "cluster".into());
        let namespaces = names(&scope.namespaces).unwrap_or_default();
        (policy.policy_arn.clone(), Reach { r#type, namespaces })
    });
    let mut r#type = word("spec.accessEntries[].type", &entry.r#type);
    r#type.value.get_or_insert_with(|| AccessEntry::STANDARD.into());
    Ok(WantedAccessEntry {
        principal: Field::new("spec.accessEntries[].principalARN", arn(&entry.principal_arn)?),
        username: Field::new("spec.accessEntries[].username", text(&entry.username)),
        groups: Field::new(
            "spec.accessEntries[].kubernetesGroups",
            names(&entry.kubernetes_groups),
        ),
        policies: Field::new("spec.accessEntries[].accessPolicies", policies.collect()),
        tags: tags.clone(),
        r#type,
    })
}

fn identity_provider(it: &OidcIdentityProviderConfig, eks: &Eks) -> WantedIdentityProvider {
    macro_rules! field {
        ($name:literal, $value:expr) => {
            Field::new(concat!("spec.oidcIdentityProviderConfig.", $name), $value)
        };
    }
    let claims = it.required_claims.clone().unwrap_or_default();
    WantedIdentityProvider {
        issuer: field!("issuerUrl", Some(it.issuer_url.clone())),
        client_id: field!("clientId", Some(it.client_id.clone())),
        username_claim: field!("usernameClaim", text(&it.username_claim)),
        username_prefix: field!("usernamePrefix", text(&it.username_prefix)),
        groups_claim: field!("groupsClaim", text(&it.groups_claim)),
        groups_prefix: field!("groupsPrefix", text(&it.groups_prefix)),
        required_claims: field!("requiredClaims", Some(claims.into())),
        replaces: true,
        tags: field!("tags", eks.tags(it.tags.as_ref()).value),
    }
}
