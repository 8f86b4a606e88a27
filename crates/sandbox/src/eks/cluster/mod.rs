//! Clusters.

mod auto_mode;
mod components;
mod footprint;
mod network;
mod settings;
mod updates;

use base64::prelude::{BASE64_STANDARD, Engine};
use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

pub use footprint::occupy;
pub use settings::Settings;
pub use updates::{associate_encryption, update_config, update_version};

use super::lifecycle::{Life, Status, Target};
use super::minor::Minor;
use super::{
    access_entry, in_use, invalid_request, merge, name, not_found, page, room_for_another, update,
};
use crate::context::Context;
use crate::state::{Listing, Row, World};
use crate::user_data::Joining;
use crate::wire::{Answer, Input, Result};
use crate::{Place, entropy};

pub const CREATION: SignedDuration = SignedDuration::from_mins(9);
const DELETION: SignedDuration = SignedDuration::from_mins(4);
const ROLLBACK_WINDOW: SignedDuration = SignedDuration::from_hours(7 * 24);

#[derive(Clone, Serialize, Deserialize)]
pub struct Cluster {
    pub name: String,
    pub life: Life,
    pub settings: Settings,
    /// The digits that its endpoint and its issuer are named by.
    pub id: String,
    /// When it reached its version, if that was by an upgrade.
    upgraded: Option<Timestamp>,
}

impl Row for Cluster {
    fn listing(&self) -> Option<Listing> {
        let mut settings = self.settings.render();
        settings["bootstrapSelfManagedAddons"] = json!(self.settings.bootstrap_addons);
        Some(self.life.listing(settings))
    }
}

impl Cluster {
    pub fn adopt(&mut self, settings: Settings, at: Timestamp) {
        if settings.version != self.settings.version {
            self.upgraded = (settings.version > self.settings.version).then_some(at);
        }
        self.settings = settings;
    }

    /// Whether it, and so its node groups, may go back to `version`.
    pub fn can_roll_back_to(&self, version: Minor, now: Timestamp) -> bool {
        version.next() == self.settings.version
            && self.upgraded.is_some_and(|at| now.duration_since(at) < ROLLBACK_WINDOW)
    }

    /// Whether its Kubernetes API answers.
    pub fn has_api_server(&self) -> bool {
        matches!(self.life.status, Status::Active | Status::Updating)
    }

    pub fn reads_aws_auth(&self) -> bool {
        self.settings.authentication != settings::AuthenticationMode::Api
    }

    pub fn is_active(&self, cx: &Context) -> bool {
        self.status(cx) == Status::Active
    }

    /// What user data must say of it.
    pub fn joining(&self, cx: &Context) -> Joining {
        let plane = self.control_plane(cx);
        Joining {
            name: Some(self.name.clone()),
            endpoint: plane["endpoint"].as_str().map(str::to_owned),
            authority: plane["certificateAuthority"]["data"].as_str().map(str::to_owned),
            flags: Vec::new(),
        }
    }

    fn status(&self, cx: &Context) -> Status {
        match self.life.status {
            Status::Active if cx.faults.patching(cx.call, &self.name) => Status::Updating,
            status => status,
        }
    }

    fn render(&self, cx: &Context) -> Value {
        let mut view = self.settings.render();
        merge(&mut view, self.life.render(None));
        merge(
            &mut view,
            json!({
                "name": self.name,
                "arn": self.life.arn,
                "id": self.settings.outpost.as_ref().map(|_| entropy::uuid(&self.id)),
                "status": self.status(cx),
                "platformVersion": "eks.1",
                "certificateAuthority": {},
            }),
        );
        if !matches!(self.life.status, Status::Creating | Status::Failed) {
            merge(&mut view, self.control_plane(cx));
        }
        json!({"cluster": view})
    }

    /// What is known only once the control plane is up.
    pub fn control_plane(&self, cx: &Context) -> Value {
        let (id, region) = (&self.id, &cx.call.region);
        let suffix = if cx.partition() == "aws-cn" { "amazonaws.com.cn" } else { "amazonaws.com" };
        let body = BASE64_STANDARD.encode(id);
        let pem = format!("-----BEGIN CERTIFICATE-----\n{body}\n-----END CERTIFICATE-----\n");
        let endpoint = match &cx.config.served_at {
            Some(url) => format!("{url}{}{id}", crate::kubernetes::PREFIX),
            None => format!("https://{id}.gr7.{region}.eks.{suffix}"),
        };
        let real = cx.config.api_servers.get(&self.name).cloned();
        let (endpoint, pem) = real.unwrap_or((endpoint, pem));
        json!({
            "endpoint": endpoint,
            "certificateAuthority": {"data": BASE64_STANDARD.encode(pem)},
            "identity": {"oidc": {"issuer": format!("https://oidc.eks.{region}.{suffix}/id/{id}")}},
            "resourcesVpcConfig": {"clusterSecurityGroupId": self.security_group()},
        })
    }
}

/// The cluster that a call names, and its key.
pub fn find(cx: &Context, input: &Input) -> Result<(String, Cluster)> {
    let name = input.text("clusterName").map_or_else(|| input.required("name"), Ok)?;
    let key = cx.key(name);
    let cluster = cx.world.clusters.get(&key).cloned();
    Ok((key, cluster.ok_or_else(|| not_found(format!("No cluster found for name: {name}.")))?))
}

/// The cluster that a call names, if it can take a new part.
pub fn find_active(cx: &Context, input: &Input) -> Result<(String, Cluster)> {
    let (key, cluster) = find(cx, input)?;
    if cluster.status(cx) != Status::Active {
        return Err(invalid_request(format!("Cluster '{}' is not in ACTIVE status", cluster.name)));
    }
    Ok((key, cluster))
}

/// The cluster that a call names, if its control plane is running.
pub fn find_up(cx: &Context, input: &Input) -> Result<(String, Cluster)> {
    let (key, cluster) = find(cx, input)?;
    if cluster.status(cx) == Status::Updating { Ok((key, cluster)) } else { find_active(cx, input) }
}

/// The cluster that a call names, if it can take an update.
pub fn find_idle(cx: &Context, input: &Input) -> Result<(String, Cluster)> {
    let (key, cluster) = find(cx, input)?;
    update::ensure_idle(cx, &Target::Cluster(key.clone()))?;
    if cluster.status(cx) == Status::Updating {
        return Err(in_use(format!("{} currently has an update in progress.", cluster.name)));
    }
    Ok((key, cluster))
}

pub fn create(cx: &mut Context, input: &Input) -> Answer {
    let name = name(input, "name", 100)?;
    let key = cx.key(name);
    if cx.world.clusters.get(&key).is_some() {
        return Err(in_use(format!("Cluster already exists with name: {name}")));
    }
    let settings = Settings::parse(cx, input)?;
    let clusters = cx.world.clusters.under(&cx.key("")).count();
    room_for_another("clusters", clusters, cx.config.quotas.clusters)?;
    let arn = cx.arn(&format!("cluster/{name}"));
    let cluster = Cluster {
        name: name.to_owned(),
        life: Life::begin(cx, input, Target::Cluster(key.clone()), arn, CREATION)?,
        settings,
        id: cx.fresh_hex(32).to_uppercase(),
        upgraded: None,
    };
    if cluster.settings.creator_is_admin {
        access_entry::admit_creator(cx, &cluster);
    }
    let output = cluster.render(cx);
    cx.world.clusters.insert(key.clone(), cluster);
    occupy(cx.world, &key);
    Ok(output)
}

pub fn describe(cx: &mut Context, input: &Input) -> Answer {
    Ok(find(cx, input)?.1.render(cx))
}

pub fn list(cx: &mut Context, input: &Input) -> Answer {
    let clusters = cx.world.clusters.under(&cx.key(""));
    page(input, "clusters", clusters.map(|cluster| (&cluster.name, json!(cluster.name))))
}

pub fn delete(cx: &mut Context, input: &Input) -> Answer {
    let (key, cluster) = find(cx, input)?;
    // The service model says that the switch applies only to a cluster that has become active.
    if cluster.settings.deletion_protection && cluster.life.status != Status::Failed {
        return Err(invalid_request("The cluster has deletion protection enabled."));
    }
    let parts = format!("{key}/");
    let blockers = [
        (cx.world.nodegroups.under(&parts).next().is_some(), "nodegroups"),
        (cx.world.fargate_profiles.under(&parts).next().is_some(), "Fargate profiles"),
        (cx.world.capabilities.under(&parts).next().is_some(), "capabilities"),
    ];
    if let Some((_, what)) = blockers.into_iter().find(|(exist, _)| *exist) {
        return Err(in_use(format!("Cluster has {what} attached")));
    }
    let target = Target::Cluster(key);
    if matches!(cluster.status(cx), Status::Creating | Status::Updating)
        || update::running(cx.world, &target).is_some()
    {
        return Err(in_use("Cannot delete a cluster that is being created or updated."));
    }
    target.delete(cx, DELETION);
    describe(cx, input)
}

/// The parts that do not hold a cluster back go with it.
pub fn remove(world: &mut World, key: &str) {
    if let Some(cluster) = world.clusters.remove(key) {
        footprint::vacate(world, &Place::of_key(key), &cluster);
    }
    let parts = format!("{key}/");
    world.insides.remove(key);
    world.access_entries.remove_under(&parts);
    world.addons.remove_under(&parts);
    world.identity_providers.remove_under(&parts);
    world.pod_identities.remove_under(&parts);
    world.updates.remove_under(&parts);
}
