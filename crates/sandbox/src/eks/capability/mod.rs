//! Capabilities: one of each type in a cluster.

mod argo_cd;

use jiff::SignedDuration;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::lifecycle::{Life, Status, Target};
use super::update::{self, Change, Work};
use super::{access_entry, cluster, ensure, epoch, in_use, merge, name, not_found, one_of, page};
use super::{role, room_for_another};
use crate::context::Context;
use crate::state::{Listing, Row, World};
use crate::wire::{Answer, Input, Result};
use argo_cd::ArgoCd;

const CREATION: SignedDuration = SignedDuration::from_mins(3);
const UPDATE: SignedDuration = SignedDuration::from_mins(1);
const DELETION: SignedDuration = SignedDuration::from_mins(3);

const VERSION: &str = "1.0.0-eks-1";

#[derive(Clone, Serialize, Deserialize)]
pub struct Capability {
    pub life: Life,
    name: String,
    cluster: String,
    settings: Settings,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Settings {
    r#type: String,
    role_arn: String,
    argo_cd: Option<ArgoCd>,
}

impl Settings {
    fn render(&self) -> Value {
        json!({
            "type": self.r#type,
            "roleArn": self.role_arn,
            "deletePropagationPolicy": "RETAIN",
            "configuration": self.argo_cd.as_ref().map(ArgoCd::render),
        })
    }

    fn check(&self, input: &Input) -> Result<()> {
        if let Some(policy) = input.text("deletePropagationPolicy") {
            one_of("deletePropagationPolicy", policy, &["RETAIN"])?;
        }
        ensure(
            self.argo_cd.is_some() || !ArgoCd::is_asked_for(input),
            format!("A capability of type {} takes no Argo CD configuration.", self.r#type),
        )
    }
}

impl Row for Capability {
    fn listing(&self) -> Option<Listing> {
        Some(self.life.listing(self.settings.render()))
    }
}

impl Capability {
    fn summary(&self) -> Value {
        json!({
            "capabilityName": self.name,
            "arn": self.life.arn,
            "type": self.settings.r#type,
            "status": self.life.status,
            "version": VERSION,
            "createdAt": epoch(self.life.created),
            "modifiedAt": epoch(self.life.modified),
        })
    }
}

/// The capability that a call names, and its key.
pub fn find(cx: &Context, input: &Input) -> Result<(String, Capability)> {
    let name = input.required("capabilityName")?;
    let key = format!("{}/{name}", cluster::find(cx, input)?.0);
    let capability = cx.world.capabilities.get(&key).cloned();
    Ok((key, capability.ok_or_else(|| not_found(format!("No capability found: {name}.")))?))
}

pub fn create(cx: &mut Context, input: &Input) -> Answer {
    let name = name(input, "capabilityName", 100)?;
    let (parent, cluster) = cluster::find_active(cx, input)?;
    access_entry::ensure_mode(&cluster)?;
    let key = format!("{parent}/{name}");
    if cx.world.capabilities.get(&key).is_some() {
        return Err(in_use(format!("A capability named {name} already exists.")));
    }
    let r#type = one_of("type", input.required("type")?, &["ACK", "ARGOCD", "KRO"])?;
    input.required("deletePropagationPolicy")?;
    let settings = Settings {
        argo_cd: (r#type == "ARGOCD").then(|| ArgoCd::parse(cx, input)).transpose()?,
        role_arn: input.required("roleArn")?.to_owned(),
        r#type: r#type.clone(),
    };
    settings.check(input)?;
    role::check(cx, &settings.role_arn, &role::CAPABILITY)?;
    let siblings = cx.world.capabilities.under(&format!("{parent}/"));
    let of_type = siblings.filter(|it| it.settings.r#type == r#type).count();
    room_for_another(&format!("capability of type {type}"), of_type, 1)?;

    let (kind, id) = (r#type.to_lowercase(), cx.fresh_uuid());
    let arn = cx.arn(&format!("capability/{}/{kind}/{name}/{id}", cluster.name));
    access_entry::admit(cx, &cluster.name, &settings.role_arn, "STANDARD", &arn);
    let life = Life::begin(cx, input, Target::Capability(key.clone()), arn, CREATION)?;
    let capability = Capability { life, name: name.to_owned(), cluster: cluster.name, settings };
    cx.world.capabilities.insert(key, capability);
    describe(cx, input)
}

pub fn describe(cx: &mut Context, input: &Input) -> Answer {
    let (key, capability) = find(cx, input)?;
    let mut view = capability.summary();
    view["clusterName"] = json!(capability.cluster);
    merge(&mut view, capability.settings.render());
    merge(&mut view, capability.life.render(Target::Capability(key).degradation(cx)));
    Ok(json!({"capability": view}))
}

pub fn list(cx: &mut Context, input: &Input) -> Answer {
    let all = cx.world.capabilities.under(&format!("{}/", cluster::find(cx, input)?.0));
    page(input, "capabilities", all.map(|it| (&it.name, it.summary())))
}

pub fn update(cx: &mut Context, input: &Input) -> Answer {
    let (key, Capability { life, cluster, mut settings, .. }) = find(cx, input)?;
    update::ensure_idle(cx, &Target::Capability(key.clone()))?;
    settings.check(input)?;
    settings.argo_cd.as_mut().map(|it| it.update(input)).transpose()?;
    if let Some(role) = input.text("roleArn") {
        role::check(cx, role, &role::CAPABILITY)?;
        access_entry::admit(cx, &cluster, role, "STANDARD", &life.arn);
        role.clone_into(&mut settings.role_arn);
    }
    let params = json!({"RoleArn": input.value("roleArn")});
    let work = Work { kind: "CapabilityUpdate", delay: UPDATE, params };
    update::start(cx, input, Change::Capability(key, settings), work)
}

/// Ends an update, which brings these settings if it succeeded.
pub fn conclude(world: &mut World, key: &str, settings: Option<Settings>) {
    let Some(capability) = world.capabilities.get_mut(key) else { return };
    capability.settings = settings.unwrap_or_else(|| capability.settings.clone());
    let (arn, role) = (capability.life.arn.clone(), capability.settings.role_arn.clone());
    access_entry::dismiss(world, &arn, Some(&role));
}

pub fn delete(cx: &mut Context, input: &Input) -> Answer {
    let (key, capability) = find(cx, input)?;
    if let status @ (Status::Creating | Status::Updating) = capability.life.status {
        return Err(in_use(format!("{} cannot be deleted while it is {status}.", capability.name)));
    }
    Target::Capability(key).delete(cx, DELETION);
    describe(cx, input)
}

pub fn remove(world: &mut World, key: &str) {
    if let Some(capability) = world.capabilities.remove(key) {
        access_entry::dismiss(world, &capability.life.arn, None);
    }
}
