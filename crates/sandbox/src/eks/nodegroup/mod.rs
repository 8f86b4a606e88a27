//! Managed node groups.

mod boot;
mod config;
mod fleet;
mod image;

use std::collections::BTreeSet;

use jiff::SignedDuration;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

pub use fleet::{Node, adopt, nodes, reconcile, resize};

use super::lifecycle::{Life, Status, Target};
use super::update::{self, Change, Work};
use super::{Cluster, cluster, ensure, epoch, in_use, merge, name, not_found, one_of, page};
use super::{access_entry, role, room_for_another};
use crate::context::Context;
use crate::iam::InstanceProfile;
use crate::state::{Listing, Row, World};
use crate::wire::{Answer, Input, Result};
use crate::{Effect, Place};
use config::Config;
use image::Image;

pub const CREATION: SignedDuration = SignedDuration::from_mins(2);
const RECONFIGURATION: SignedDuration = SignedDuration::from_secs(45);
const ROLL: SignedDuration = SignedDuration::from_mins(5);
const DELETION: SignedDuration = SignedDuration::from_mins(3);

#[derive(Clone, Serialize, Deserialize)]
pub struct Nodegroup {
    pub name: String,
    pub life: Life,
    pub settings: Settings,
    cluster: String,
    id: String,
    /// The key of the instance profile that EKS made for it.
    profile: String,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Settings {
    pub image: Image,
    config: Config,
    fixed: Fixed,
    /// How many times the nodes have been replaced.
    #[serde(default)]
    rolls: u32,
    /// Whether the update that brought these settings left the desired size alone.
    #[serde(default)]
    keeps_size: bool,
}

/// What no update can change.
#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Fixed {
    node_role: String,
    subnets: BTreeSet<String>,
    capacity_type: String,
    instance_types: Option<Vec<String>>,
    disk_size: Option<u32>,
    remote_access: Option<RemoteAccess>,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct RemoteAccess {
    ec2_ssh_key: Option<String>,
    source_security_groups: Option<BTreeSet<String>>,
}

impl Fixed {
    fn parse(cx: &mut Context, input: &Input, cluster: &Cluster) -> Result<Self> {
        let capacity = input.text("capacityType").unwrap_or("ON_DEMAND");
        let mut fixed = Self {
            node_role: input.required("nodeRole")?.to_owned(),
            subnets: input.get("subnets")?.unwrap_or_default(),
            capacity_type: one_of(
                "capacityType",
                capacity,
                &["ON_DEMAND", "SPOT", "CAPACITY_BLOCK"],
            )?,
            instance_types: input.get::<Vec<_>>("instanceTypes")?.filter(|it| !it.is_empty()),
            disk_size: input.get("diskSize")?,
            remote_access: input.get("remoteAccess")?,
        };
        let vpc = &cluster.settings.vpc;
        ensure(!vpc.zones(cx, &fixed.subnets)?.is_empty(), "subnets is required.")?;
        for kind in fixed.instance_types.iter().flatten() {
            ensure(kind.contains('.'), format!("The instance type {kind} does not exist."))?;
        }
        if let Some(access) = &fixed.remote_access {
            input.required("remoteAccess.ec2SshKey")?;
            let mut groups = access.source_security_groups.iter();
            groups.try_for_each(|groups| vpc.check_security_groups(cx, groups))?;
        }
        if input.has("launchTemplate") {
            ensure(
                fixed.disk_size.is_none() && fixed.remote_access.is_none(),
                "With a launch template, diskSize and remoteAccess must be set in the template.",
            )?;
        } else {
            let windows = input.text("amiType").is_some_and(|it| it.starts_with("WINDOWS"));
            fixed.disk_size.get_or_insert(if windows { 50 } else { 20 });
            fixed.instance_types.get_or_insert_with(|| vec!["t3.medium".to_owned()]);
        }
        Ok(fixed)
    }
}

impl Settings {
    fn ensure_one_source_of_types(&self) -> Result<()> {
        ensure(
            self.fixed.instance_types.is_none() || self.image.launch.instance_type.is_none(),
            "Cannot specify instance types in both the launch template and the API request.",
        )
    }

    fn render(&self) -> Value {
        let mut view = json!(self.fixed);
        merge(&mut view, self.config.render());
        merge(&mut view, self.image.render());
        view
    }
}

impl Row for Nodegroup {
    fn listing(&self) -> Option<Listing> {
        let mut settings = self.settings.render();
        // What a client's template holds says more than its number, which depends on the route.
        if let Some(contents) = &self.settings.image.contents {
            settings["launchTemplate"]["version"] = contents.clone();
        }
        Some(self.life.listing(settings))
    }
}

impl Nodegroup {
    pub fn role(&self) -> &str {
        &self.settings.fixed.node_role
    }

    /// Whether pods have somewhere to run.
    pub fn has_nodes(&self) -> bool {
        matches!(self.life.status, Status::Active | Status::Updating)
            && self.settings.config.desired_size > 0
    }

    fn render(&self, cx: &Context, key: String) -> Value {
        let launched = self.life.status != Status::Creating;
        let group = json!({"name": self.fleet_name()});
        let mut view = json!({
            "nodegroupName": self.name,
            "nodegroupArn": self.life.arn,
            "clusterName": self.cluster,
            "modifiedAt": epoch(self.life.modified),
            "resources": launched.then(|| json!({"autoScalingGroups": [group]})),
        });
        merge(&mut view, self.settings.render());
        merge(&mut view, self.life.render(Target::Nodegroup(key).degradation(cx)));
        json!({"nodegroup": view})
    }
}

/// The node group that a call names, and its key.
pub fn find(cx: &Context, input: &Input) -> Result<(String, Nodegroup)> {
    let name = input.required("nodegroupName")?;
    let key = format!("{}/{name}", cluster::find(cx, input)?.0);
    let group = cx.world.nodegroups.get(&key).cloned();
    Ok((key, group.ok_or_else(|| not_found(format!("No node group found for name: {name}.")))?))
}

pub fn create(cx: &mut Context, input: &Input) -> Answer {
    let name = name(input, "nodegroupName", 63)?;
    let (parent, cluster) = cluster::find_active(cx, input)?;
    let key = format!("{parent}/{name}");
    if cx.world.nodegroups.get(&key).is_some() {
        return Err(in_use(format!("NodeGroup already exists with name {name}")));
    }
    let mut settings = Settings {
        image: Image::parse(cx, input, &cluster)?,
        config: Config::parse(input)?,
        fixed: Fixed::parse(cx, input, &cluster)?,
        rolls: 0,
        keeps_size: false,
    };
    settings.ensure_one_source_of_types()?;
    let doom = boot::failure(cx, &cluster, &mut settings);
    let role_arn = settings.fixed.node_role.clone();
    role::check(cx, &role_arn, &role::NODE)?;
    let siblings = cx.world.nodegroups.under(&format!("{parent}/")).count();
    room_for_another("node groups", siblings, cx.config.quotas.node_groups)?;

    let id = cx.fresh_uuid();
    let arn = cx.arn(&format!("nodegroup/{}/{name}/{id}", cluster.name));
    let windows = input.text("amiType").is_some_and(|it| it.starts_with("WINDOWS"));
    let entry_type = if windows { "EC2_WINDOWS" } else { "EC2_LINUX" };
    access_entry::admit(cx, &cluster.name, &role_arn, entry_type, &arn);
    let profile = InstanceProfile::for_nodes(format!("eks-{id}"), role_arn, cx.now());
    let group = Nodegroup {
        name: name.to_owned(),
        life: Life::begin_with(cx, input, Target::Nodegroup(key.clone()), arn, CREATION, doom)?,
        settings,
        cluster: cluster.name,
        id,
        profile: cx.iam_key(&profile.name),
    };
    cx.world.instance_profiles.insert(group.profile.clone(), profile);
    cx.world.nodegroups.insert(key, group);
    describe(cx, input)
}

pub fn describe(cx: &mut Context, input: &Input) -> Answer {
    let (key, group) = find(cx, input)?;
    Ok(group.render(cx, key))
}

pub fn list(cx: &mut Context, input: &Input) -> Answer {
    let groups = cx.world.nodegroups.under(&format!("{}/", cluster::find(cx, input)?.0));
    page(input, "nodegroups", groups.map(|group| (&group.name, json!(group.name))))
}

pub fn update_config(cx: &mut Context, input: &Input) -> Answer {
    let (key, Nodegroup { mut settings, .. }) = find(cx, input)?;
    update::ensure_idle(cx, &Target::Nodegroup(key.clone()))?;
    let params = settings.config.update(input)?;
    settings.keeps_size = !input.has("scalingConfig.desiredSize");
    let work = Work { kind: "ConfigUpdate", delay: RECONFIGURATION, params };
    update::start(cx, input, Change::Nodegroup(key, Box::new(settings)), work)
}

pub fn update_version(cx: &mut Context, input: &Input) -> Answer {
    let (key, Nodegroup { mut settings, .. }) = find(cx, input)?;
    update::ensure_idle(cx, &Target::Nodegroup(key.clone()))?;
    let (_, cluster) = cluster::find(cx, input)?;
    let before = settings.image.version;
    let params = settings.image.update(cx, input, &cluster)?;
    if settings.image.is_custom()
        && cx.faults.strike(cx.call, |it| (*it == Effect::KeepsVersion).then_some(())).is_some()
    {
        settings.image.version = before;
    }
    settings.ensure_one_source_of_types()?;
    settings.rolls += 1;
    settings.keeps_size = true;
    let doom = boot::failure(cx, &cluster, &mut settings);
    let work = Work { kind: "VersionUpdate", delay: ROLL, params };
    update::start_with(cx, input, Change::Nodegroup(key, Box::new(settings)), work, doom)
}

pub fn delete(cx: &mut Context, input: &Input) -> Answer {
    let (key, group) = find(cx, input)?;
    if group.life.status != Status::Deleting {
        fleet::leak_interface(cx, &group);
    }
    Target::Nodegroup(key).delete(cx, DELETION);
    describe(cx, input)
}

pub fn remove(world: &mut World, key: &str) {
    if let Some(group) = world.nodegroups.remove(key) {
        world.instance_profiles.remove(&group.profile);
        fleet::disband(world, &Place::of_key(key), &group);
    }
}
