//! OpenID Connect providers. The issuer is never contacted.

use std::collections::BTreeSet;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::{already_exists, date, invalid_input, no_such_entity, tags, within_quota};
use crate::arn::Arn;
use crate::context::Context;
use crate::entropy;
use crate::state::{Listing, Row, Tags};
use crate::wire::{Answer, ApiError, Input, Result};

const PROVIDERS_PER_ACCOUNT: usize = 100;

#[derive(Clone, Serialize, Deserialize)]
pub struct OidcProvider {
    /// Without its `https://`.
    url: String,
    arn: String,
    created: Timestamp,
    client_ids: BTreeSet<String>,
    thumbprints: Vec<String>,
    pub tags: Tags,
}

impl Row for OidcProvider {
    fn listing(&self) -> Option<Listing> {
        let settings =
            json!({"arn": self.arn, "clientIDs": self.client_ids, "thumbprints": self.thumbprints});
        Some(Listing::new(&self.arn, &self.tags, settings))
    }
}

impl OidcProvider {
    fn add_client_id(&mut self, input: &Input, id: String) -> Result<()> {
        if !(1..=255).contains(&id.len()) {
            return Err(input.invalid("A client ID must have 1 to 255 characters."));
        }
        self.client_ids.insert(id);
        within_quota("ClientIdsPerOpenIdConnectProvider", self.client_ids.len(), 100)
    }
}

/// Unlike a name, a URL is told apart by its case.
fn key_of(cx: &Context, url: &str) -> String {
    cx.iam_key("") + url
}

fn key(cx: &Context, input: &Input) -> Result<String> {
    let text = input.required("OpenIDConnectProviderArn")?;
    let arn = Arn::parse(text).filter(|arn| arn.service == "iam");
    let url = arn.and_then(|arn| arn.resource.strip_prefix("oidc-provider/"));
    let url = url.ok_or_else(|| invalid_input(format!("ARN {text} is not valid.")))?;
    if text != cx.arn(&format!("oidc-provider/{url}")) {
        return Err(ApiError::new(403, "AccessDenied", "The provider is in another account."));
    }
    Ok(key_of(cx, url))
}

fn missing() -> ApiError {
    no_such_entity("OpenIDConnect Provider not found for this ARN.")
}

pub fn find<'a>(cx: &'a Context, input: &Input) -> Result<&'a OidcProvider> {
    cx.world.oidc_providers.get(&key(cx, input)?).ok_or_else(missing)
}

pub fn edit<'a>(cx: &'a mut Context, input: &Input) -> Result<&'a mut OidcProvider> {
    let key = key(cx, input)?;
    cx.world.oidc_providers.get_mut(&key).ok_or_else(missing)
}

fn thumbprints(input: &Input) -> Result<Vec<String>> {
    let list: Vec<String> = input.list("ThumbprintList")?;
    if list.iter().any(|thumbprint| thumbprint.len() != 40) {
        return Err(input.invalid("A thumbprint must have 40 characters."));
    } else if list.len() > 5 {
        return Err(invalid_input("Thumbprint list must contain at most 5 entries."));
    }
    Ok(list.iter().map(|thumbprint| thumbprint.to_ascii_lowercase()).collect())
}

pub fn create(cx: &mut Context, input: &Input) -> Answer {
    let url = input.required("Url")?;
    let rest = url.strip_prefix("https://").filter(|rest| !rest.is_empty() && url.len() <= 255);
    let url = rest.filter(|rest| !rest.contains(['?', '#', ' '])).ok_or_else(|| {
        invalid_input("The URL must begin with https://, have no query, and fit in 255 characters.")
    })?;
    let mut provider = OidcProvider {
        url: url.to_owned(),
        arn: cx.arn(&format!("oidc-provider/{url}")),
        created: cx.now(),
        client_ids: BTreeSet::new(),
        thumbprints: thumbprints(input)?,
        tags: Tags::new(),
    };
    if provider.thumbprints.is_empty() {
        // IAM takes it from the issuer's certificate.
        provider.thumbprints.push(entropy::hex(url, 40));
    }
    for id in input.list("ClientIDList")? {
        provider.add_client_id(input, id)?;
    }
    tags::add(&mut provider.tags, input)?;
    let key = key_of(cx, url);
    if cx.world.oidc_providers.get(&key).is_some() {
        return Err(already_exists(format!("Provider with url https://{url} already exists.")));
    }
    let providers = cx.world.oidc_providers.under(&cx.iam_key("")).count();
    within_quota("OpenIdConnectProvidersPerAccount", providers + 1, PROVIDERS_PER_ACCOUNT)?;
    let output =
        json!({"OpenIDConnectProviderArn": provider.arn, "Tags": tags::render(&provider.tags)});
    cx.world.oidc_providers.insert(key, provider);
    Ok(output)
}

pub fn get(cx: &mut Context, input: &Input) -> Answer {
    let provider = find(cx, input)?;
    Ok(json!({
        "Url": provider.url,
        "ClientIDList": Vec::from_iter(provider.client_ids.iter().rev()),
        "ThumbprintList": provider.thumbprints,
        "CreateDate": date(provider.created),
        "Tags": tags::render(&provider.tags),
    }))
}

pub fn list(cx: &mut Context, _: &Input) -> Answer {
    let providers = cx.world.oidc_providers.under(&cx.iam_key(""));
    let arns = Vec::from_iter(providers.map(|provider| json!({"Arn": provider.arn})));
    Ok(json!({"OpenIDConnectProviderList": arns}))
}

pub fn add_client_id(cx: &mut Context, input: &Input) -> Answer {
    edit(cx, input)?.add_client_id(input, input.required("ClientID")?.to_owned())?;
    Ok(json!({}))
}

pub fn remove_client_id(cx: &mut Context, input: &Input) -> Answer {
    edit(cx, input)?.client_ids.remove(input.required("ClientID")?);
    Ok(json!({}))
}

pub fn update_thumbprints(cx: &mut Context, input: &Input) -> Answer {
    let thumbprints = thumbprints(input)?;
    if thumbprints.is_empty() {
        return Err(invalid_input("Thumbprint list must contain at least one entry."));
    }
    edit(cx, input)?.thumbprints = thumbprints;
    Ok(json!({}))
}

pub fn delete(cx: &mut Context, input: &Input) -> Answer {
    let key = key(cx, input)?;
    cx.world.oidc_providers.remove(&key).map(|_| json!({})).ok_or_else(missing)
}
