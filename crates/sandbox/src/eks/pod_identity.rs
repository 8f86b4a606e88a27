//! Pod identity associations. Those of an add-on follow from its settings, and are not stored.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::lifecycle::Life;
use super::{Addon, cluster, ensure, in_use, invalid_request, merge, not_found, page};
use super::{role, room_for_another, tags};
use crate::context::Context;
use crate::entropy;
use crate::state::{Listing, Row, Tags};
use crate::wire::{Answer, Input, Result};

const MOST: usize = 5000;

#[derive(Clone, Serialize, Deserialize)]
pub struct Association {
    pub life: Life,
    id: String,
    cluster: String,
    namespace: String,
    service_account: String,
    /// The ARN of its add-on.
    owner: Option<String>,
    settings: Settings,
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Settings {
    role_arn: String,
    target_role_arn: Option<String>,
    disable_session_tags: bool,
    policy: Option<String>,
}

impl Settings {
    /// What a call leaves out stays, and what it gives as empty text is removed.
    fn set(&mut self, cx: &Context, input: &Input) -> Result<()> {
        if let Some(role) = input.text("roleArn") {
            role::check(cx, role, &role::POD)?;
            role.clone_into(&mut self.role_arn);
        }
        input.read_into("disableSessionTags", &mut self.disable_session_tags)?;
        for (name, slot) in
            [("targetRoleArn", &mut self.target_role_arn), ("policy", &mut self.policy)]
        {
            if let Some(text) = input.text(name) {
                *slot = (!text.is_empty()).then(|| text.to_owned());
            }
        }
        self.target_role_arn.as_deref().map(role::parse).transpose()?;
        let Some(policy) = &self.policy else { return Ok(()) };
        let is_policy =
            serde_json::from_str(policy).is_ok_and(|it: Value| !it["Statement"].is_null());
        ensure(is_policy, "policy is not a valid IAM policy.")?;
        ensure(self.disable_session_tags, "With a policy, disableSessionTags must be true.")
    }
}

impl Row for Association {
    fn listing(&self) -> Option<Listing> {
        Some(Listing::new(&self.life.arn, &self.life.tags, json!(self.settings)))
    }
}

impl Association {
    fn key(&self, cx: &Context) -> String {
        cx.key(&format!("{}/{}/{}", self.cluster, self.namespace, self.service_account))
    }

    fn summary(&self) -> Value {
        json!({
            "associationArn": self.life.arn,
            "associationId": self.id,
            "clusterName": self.cluster,
            "namespace": self.namespace,
            "serviceAccount": self.service_account,
            "ownerArn": self.owner,
        })
    }

    fn render(&self, cx: &Context) -> Value {
        let mut view = self.summary();
        merge(&mut view, json!(self.settings));
        merge(&mut view, self.life.render_dates_and_tags());
        if self.settings.target_role_arn.is_some() {
            let (region, account) = (&cx.call.region, &cx.call.account);
            let Self { cluster, namespace, service_account, .. } = self;
            view["externalId"] =
                format!("{region}/{account}/{cluster}/{namespace}/{service_account}").into();
        }
        json!({"association": view})
    }
}

fn arn(cx: &Context, cluster: &str, id: &str) -> String {
    cx.arn(&format!("podidentityassociation/{cluster}/{id}"))
}

pub fn owned_by<'a>(cx: &'a Context, owner: &'a Addon) -> impl Iterator<Item = Association> {
    owner.settings.pod_identity_associations.iter().map(move |(service_account, role_arn)| {
        let id =
            format!("a-{}", entropy::hex(&format!("{}/{service_account}", owner.life.arn), 17));
        let life = Life::active(arn(cx, &owner.cluster, &id), Tags::new(), owner.life.created);
        Association {
            life: Life { modified: owner.life.modified, ..life },
            cluster: owner.cluster.clone(),
            namespace: owner.namespace.clone(),
            service_account: service_account.clone(),
            owner: Some(owner.life.arn.clone()),
            settings: Settings { role_arn: role_arn.clone(), ..Settings::default() },
            id,
        }
    })
}

/// Refuses to give an add-on a service account that has an association of its own.
pub fn ensure_free(cx: &Context, addon: &Addon) -> Result<()> {
    owned_by(cx, addon).try_for_each(|it| match cx.world.pod_identities.get(&it.key(cx)) {
        Some(other) => Err(in_use(format!("Association already exists: {}", other.id))),
        None => Ok(()),
    })
}

/// The associations of the cluster that a call names, by ID.
fn all(cx: &Context, input: &Input) -> Result<BTreeMap<String, Association>> {
    let prefix = format!("{}/", cluster::find(cx, input)?.0);
    let owned = cx.world.addons.under(&prefix).flat_map(|addon| owned_by(cx, addon));
    let all = owned.chain(cx.world.pod_identities.under(&prefix).cloned());
    Ok(all.map(|it| (it.id.clone(), it)).collect())
}

fn find(cx: &Context, input: &Input) -> Result<Association> {
    let id = input.required("associationId")?;
    all(cx, input)?
        .remove(id)
        .ok_or_else(|| not_found(format!("No association found for ID: {id}.")))
}

/// The association that a call names, if it is not an add-on's to change.
fn find_own(cx: &Context, input: &Input) -> Result<Association> {
    let found = find(cx, input)?;
    match &found.owner {
        Some(addon) => Err(invalid_request(format!("The association is managed by {addon}."))),
        None => Ok(found),
    }
}

pub fn create(cx: &mut Context, input: &Input) -> Answer {
    let (_, cluster) = cluster::find_up(cx, input)?;
    let (namespace, account) = (input.required("namespace")?, input.required("serviceAccount")?);
    for name in [namespace, account] {
        let is_valid = name.chars().all(|it| matches!(it, 'a'..='z' | '0'..='9' | '-' | '.'));
        ensure(is_valid, format!("{name} is not a valid Kubernetes name."))?;
    }
    let all = all(cx, input)?;
    if let Some(other) =
        all.values().find(|it| it.namespace == namespace && it.service_account == account)
    {
        return Err(in_use(format!("Association already exists: {}", other.id)));
    }
    room_for_another("pod identity associations", all.len(), MOST)?;
    input.required("roleArn")?;
    let mut settings = Settings::default();
    settings.set(cx, input)?;
    let id = format!("a-{}", cx.fresh_hex(17));
    let association = Association {
        life: Life::active(arn(cx, &cluster.name, &id), tags::initial(input)?, cx.now()),
        cluster: cluster.name,
        namespace: namespace.to_owned(),
        service_account: account.to_owned(),
        owner: None,
        settings,
        id,
    };
    Ok(store(cx, association))
}

fn store(cx: &mut Context, association: Association) -> Value {
    let output = association.render(cx);
    cx.world.pod_identities.insert(association.key(cx), association);
    output
}

pub fn list(cx: &mut Context, input: &Input) -> Answer {
    let passes = |filter, value: &str| input.text(filter).is_none_or(|wanted| wanted == value);
    let wanted = all(cx, input)?.into_iter().filter(|(_, it)| {
        passes("namespace", &it.namespace) && passes("serviceAccount", &it.service_account)
    });
    page(input, "associations", wanted.map(|(id, it)| (id, it.summary())))
}

pub fn describe(cx: &mut Context, input: &Input) -> Answer {
    Ok(find(cx, input)?.render(cx))
}

pub fn update(cx: &mut Context, input: &Input) -> Answer {
    let mut association = find_own(cx, input)?;
    let members = ["roleArn", "targetRoleArn", "disableSessionTags", "policy"];
    ensure(members.into_iter().any(|it| input.has(it)), "An update must change something.")?;
    association.settings.set(cx, input)?;
    association.life.modified = cx.now();
    Ok(store(cx, association))
}

pub fn delete(cx: &mut Context, input: &Input) -> Answer {
    let association = find_own(cx, input)?;
    cx.world.pod_identities.remove(&association.key(cx));
    Ok(association.render(cx))
}
