//! A cluster's one OpenID Connect provider, which comes and goes by an update of the cluster.

use std::collections::BTreeMap;

use jiff::SignedDuration;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::lifecycle::{Life, Status};
use super::update::{self, Change, Work};
use super::{cluster, ensure, in_use, invalid, merge, not_found, one_of, page, tags};
use crate::context::Context;
use crate::state::{Listing, Row, World};
use crate::wire::{Answer, Input, Result};

pub const UPDATE: SignedDuration = SignedDuration::from_mins(8);

const MOST_CLAIMS: usize = 10;

#[derive(Clone, Serialize, Deserialize)]
pub struct IdentityProvider {
    pub life: Life,
    cluster: String,
    settings: Settings,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Settings {
    identity_provider_config_name: String,
    issuer_url: String,
    client_id: String,
    username_claim: Option<String>,
    username_prefix: Option<String>,
    groups_claim: Option<String>,
    groups_prefix: Option<String>,
    #[serde(default)]
    required_claims: BTreeMap<String, String>,
}

impl Settings {
    fn parse(input: &Input) -> Result<Self> {
        input.required("oidc.identityProviderConfigName")?;
        input.required("oidc.clientId")?;
        let settings: Self = input.get("oidc")?.ok_or_else(|| invalid("oidc is required."))?;
        ensure(
            settings.issuer_url.starts_with("https://") && !settings.issuer_url.contains('?'),
            "issuerUrl must begin with https:// and have no query parameters.",
        )?;
        let mut prefixes = settings.username_prefix.iter().chain(&settings.groups_prefix);
        ensure(!prefixes.any(|it| it.contains("system:")), "A prefix cannot contain system:")?;
        ensure(
            settings.required_claims.len() <= MOST_CLAIMS,
            format!("At most {MOST_CLAIMS} claims can be required."),
        )?;
        Ok(settings)
    }
}

impl Row for IdentityProvider {
    fn listing(&self) -> Option<Listing> {
        Some(self.life.listing(json!(self.settings)))
    }
}

/// The provider that a call names, and its key.
fn find(cx: &Context, input: &Input) -> Result<(String, IdentityProvider)> {
    one_of("type", input.required("identityProviderConfig.type")?, &["oidc"])?;
    let name = input.required("identityProviderConfig.name")?;
    let key = format!("{}/{name}", cluster::find(cx, input)?.0);
    let provider = cx.world.identity_providers.get(&key).cloned();
    let missing = || not_found(format!("No identity provider config found for name: {name}."));
    Ok((key, provider.ok_or_else(missing)?))
}

/// Stores a provider that is coming or going, and starts the update that decides it.
fn start(
    cx: &mut Context,
    input: &Input,
    (cluster, key): (String, String),
    provider: IdentityProvider,
    kind: &'static str,
) -> Answer {
    let name = &provider.settings.identity_provider_config_name;
    let params = json!({"IdentityProviderConfig": [{"type": "oidc", "name": name}]});
    cx.world.identity_providers.insert(key.clone(), provider);
    let change = Change::IdentityProvider { cluster, key };
    update::start(cx, input, change, Work { kind, delay: UPDATE, params })
}

/// Ends a provider's coming or going. An update that fails leaves things as they were before it.
pub fn conclude(world: &mut World, key: &str, succeeded: bool) {
    let Some(provider) = world.identity_providers.get_mut(key) else { return };
    if (provider.life.status == Status::Creating) == succeeded {
        provider.life.status = Status::Active;
    } else {
        world.identity_providers.remove(key);
    }
}

pub fn associate(cx: &mut Context, input: &Input) -> Answer {
    let (parent, cluster) = cluster::find_idle(cx, input)?;
    let settings = Settings::parse(input)?;
    if cx.world.identity_providers.under(&format!("{parent}/")).next().is_some() {
        return Err(in_use("The cluster already has an OIDC identity provider config."));
    }
    let (name, id) = (&settings.identity_provider_config_name, cx.fresh_uuid());
    let key = format!("{parent}/{name}");
    let arn = cx.arn(&format!("identityproviderconfig/{}/oidc/{name}/{id}", cluster.name));
    let tags = tags::initial(input)?;
    let life = Life { status: Status::Creating, ..Life::active(arn, tags.clone(), cx.now()) };
    let provider = IdentityProvider { life, cluster: cluster.name, settings };
    let mut output = start(cx, input, (parent, key), provider, "AssociateIdentityProviderConfig")?;
    output["tags"] = json!(tags);
    Ok(output)
}

pub fn describe(cx: &mut Context, input: &Input) -> Answer {
    let (_, IdentityProvider { life, cluster, settings }) = find(cx, input)?;
    let mut view = json!({
        "identityProviderConfigArn": life.arn,
        "clusterName": cluster,
        "status": life.status,
        "tags": life.tags,
    });
    merge(&mut view, json!(settings));
    Ok(json!({"identityProviderConfig": {"oidc": view}}))
}

pub fn list(cx: &mut Context, input: &Input) -> Answer {
    let providers = cx.world.identity_providers.under(&format!("{}/", cluster::find(cx, input)?.0));
    let names = providers.map(|it| &it.settings.identity_provider_config_name);
    page(
        input,
        "identityProviderConfigs",
        names.map(|it| (it, json!({"type": "oidc", "name": it}))),
    )
}

pub fn disassociate(cx: &mut Context, input: &Input) -> Answer {
    let (key, mut provider) = find(cx, input)?;
    let (parent, _) = cluster::find_idle(cx, input)?;
    provider.life.status = Status::Deleting;
    start(cx, input, (parent, key), provider, "DisassociateIdentityProviderConfig")
}
