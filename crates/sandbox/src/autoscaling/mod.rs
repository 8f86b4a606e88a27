//! Auto Scaling: the groups of clients, and those of EKS, whose sizes are their node groups'.

mod fleet;
mod hook;
mod tags;

use std::collections::{BTreeMap, BTreeSet};
use std::net::Ipv4Addr;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

pub use fleet::{notice_loss, tend};

use crate::context::Context;
use crate::ec2::Subnet;
use crate::iam::date;
use crate::state::{Listing, Row, Tags};
use crate::wire::{Action, Answer, Input, Paging, Result};
use crate::{Place, arn, eks, entropy};

const GROUP: &str = "AutoScalingGroupName";

pub const ACTIONS: &[Action] = &[
    Action("DescribeAutoScalingGroups", "", describe),
    Action("CreateAutoScalingGroup", GROUP, fleet::create),
    Action("UpdateAutoScalingGroup", GROUP, fleet::update),
    Action("DeleteAutoScalingGroup", GROUP, fleet::delete),
    Action("SuspendProcesses", GROUP, fleet::suspend),
    Action("ResumeProcesses", GROUP, fleet::resume),
    Action("TerminateInstanceInAutoScalingGroup", "InstanceId", fleet::terminate),
    Action("CompleteLifecycleAction", GROUP, fleet::complete_action),
    Action("RecordLifecycleActionHeartbeat", GROUP, fleet::record_heartbeat),
    Action("DescribeScalingActivities", GROUP, fleet::describe_activities),
    Action("StartInstanceRefresh", GROUP, fleet::start_refresh),
    Action("CancelInstanceRefresh", GROUP, fleet::cancel_refresh),
    Action("DescribeInstanceRefreshes", GROUP, fleet::describe_refreshes),
    Action("SetDesiredCapacity", GROUP, set_desired_capacity),
    Action("CreateOrUpdateTags", "", tags::put),
    Action("DeleteTags", "", tags::delete),
    Action("PutLifecycleHook", GROUP, hook::put),
    Action("DescribeLifecycleHooks", GROUP, hook::describe),
    Action("DeleteLifecycleHook", GROUP, hook::delete),
];

#[derive(Clone, Serialize, Deserialize)]
pub struct Group {
    name: String,
    arn: String,
    #[serde(flatten)]
    owner: Owner,
    created: Timestamp,
    tags: Tags,
    /// The keys of the tags that instances do not get.
    unpropagated: BTreeSet<String>,
    hooks: BTreeMap<String, hook::Hook>,
    /// Those of a node group, oldest first.
    pub instances: Vec<Instance>,
    /// How many instances it has ever launched.
    pub launched: u32,
    /// How many rolls of its node group the instances have been through.
    pub rolls: u32,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(untagged)]
enum Owner {
    Eks { cluster: String, nodegroup: String },
    Client { fleet: Box<fleet::Fleet> },
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Instance {
    pub id: String,
    pub kind: String,
    pub subnet: String,
    pub zone: String,
    pub address: Ipv4Addr,
}

/// The tags that EKS gives a group.
fn initial_tags(cluster: &str, nodegroup: &str) -> Tags {
    Tags::from([
        ("eks:cluster-name".to_owned(), cluster.to_owned()),
        ("eks:nodegroup-name".to_owned(), nodegroup.to_owned()),
        ("k8s.io/cluster-autoscaler/enabled".to_owned(), "true".to_owned()),
        (format!("k8s.io/cluster-autoscaler/{cluster}"), "owned".to_owned()),
        (format!("kubernetes.io/cluster/{cluster}"), "owned".to_owned()),
    ])
}

impl Row for Group {
    fn listing(&self) -> Option<Listing> {
        let mut settings = json!({"hooks": self.hooks, "unpropagated": self.unpropagated});
        match &self.owner {
            Owner::Client { fleet } => {
                settings["fleet"] = fleet.settings();
                Some(Listing::new(&self.arn, &self.tags, settings))
            }
            Owner::Eks { cluster, nodegroup } => {
                let changed =
                    !self.hooks.is_empty() || self.tags != initial_tags(cluster, nodegroup);
                changed.then(|| Listing {
                    made: false,
                    ..Listing::new(&self.arn, &self.tags, settings)
                })
            }
        }
    }

    fn alias(&self) -> Option<String> {
        self.nodegroup()
    }
}

impl Group {
    /// The group of a node group.
    pub fn new(place: &Place, name: &str, cluster: &str, nodegroup: &str, at: Timestamp) -> Self {
        let owner = Owner::Eks { cluster: cluster.to_owned(), nodegroup: nodegroup.to_owned() };
        Self { tags: initial_tags(cluster, nodegroup), ..Self::owned_by(owner, place, name, at) }
    }

    fn owned_by(owner: Owner, place: &Place, name: &str, at: Timestamp) -> Self {
        let (Place { account, region }, id) = (place, entropy::uuid(name));
        let resource = format!("autoScalingGroup:{id}:autoScalingGroupName/{name}");
        Self {
            name: name.to_owned(),
            arn: format!(
                "arn:{}:autoscaling:{region}:{account}:{resource}",
                arn::partition_of(region)
            ),
            owner,
            created: at,
            tags: Tags::new(),
            unpropagated: BTreeSet::new(),
            hooks: BTreeMap::new(),
            instances: Vec::new(),
            launched: 0,
            rolls: 0,
        }
    }

    /// The names of its cluster and its node group, if it is EKS's.
    fn nodegroup(&self) -> Option<String> {
        match &self.owner {
            Owner::Eks { cluster, nodegroup } => Some(format!("{cluster}/{nodegroup}")),
            Owner::Client { .. } => None,
        }
    }

    fn render(&self, cx: &Context) -> Option<Value> {
        let (mut view, subnets) = match &self.owner {
            Owner::Client { fleet } => (fleet.render(), &fleet.subnets),
            Owner::Eks { .. } => {
                let nodegroup = cx.world.nodegroups.get(&cx.key(&self.nodegroup()?))?;
                (self.render_nodes(nodegroup.sizes()), nodegroup.subnets())
            }
        };
        let zones = subnets.iter().filter_map(|id| Some(&cx.get::<Subnet>(id)?.zone));
        view["AutoScalingGroupARN"] = json!(self.arn);
        view[GROUP] = json!(self.name);
        view["AvailabilityZones"] = json!(zones.collect::<BTreeSet<_>>());
        view["CreatedTime"] = json!(date(self.created));
        view["Tags"] = tags::render(self);
        view["VPCZoneIdentifier"] = json!(Vec::from_iter(subnets.iter().cloned()).join(","));
        Some(view)
    }

    fn render_nodes(&self, [min, desired, max]: [u32; 3]) -> Value {
        let instances = self.instances.iter().map(|instance| {
            json!({
                "AvailabilityZone": instance.zone,
                "HealthStatus": "Healthy",
                "InstanceId": instance.id,
                "InstanceType": instance.kind,
                "LifecycleState": "InService",
                "ProtectedFromScaleIn": false,
            })
        });
        json!({
            "DefaultCooldown": 300,
            "DesiredCapacity": desired,
            "HealthCheckType": "EC2",
            "Instances": instances.collect::<Value>(),
            "MaxSize": max,
            "MinSize": min,
        })
    }
}

/// The group that a parameter names.
fn find<'a>(cx: &'a mut Context, input: &Input, parameter: &str) -> Result<&'a mut Group> {
    let name = input.required(parameter)?;
    let key = cx.key(name);
    let absent = || input.invalid(format!("AutoScalingGroup name not found - {name}"));
    cx.world.auto_scaling_groups.get_mut(&key).ok_or_else(absent)
}

/// A name that is not there is no error.
fn describe(cx: &mut Context, input: &Input) -> Answer {
    let names: Vec<String> = input.list("AutoScalingGroupNames")?;
    let paging = paging(50);
    if names.len() > input.number(paging.size, paging.sizes.clone())?.unwrap_or(paging.usual) {
        return Err(input.invalid("The number of group names must not exceed MaxRecords."));
    }
    let filters = tags::filters(input)?;
    let groups = cx.world.auto_scaling_groups.under(&cx.key("")).filter(|group| {
        (names.is_empty() || names.contains(&group.name))
            && filters.iter().all(|filter| filter.admits(&group.tags))
    });
    let (groups, next) = paging.cut(input, groups.map(|group| (&group.name, group)))?;
    let groups = Vec::from_iter(groups.into_iter().filter_map(|group| group.render(cx)));
    Ok(json!({"AutoScalingGroups": groups, "NextToken": next}))
}

fn paging(usual: usize) -> Paging {
    let (size, token, bad_token) = ("MaxRecords", "NextToken", "InvalidNextToken");
    Paging { size, sizes: 1..=100, usual, token, bad_token }
}

fn set_desired_capacity(cx: &mut Context, input: &Input) -> Answer {
    let Some(nodegroup) = find(cx, input, GROUP)?.nodegroup() else {
        return fleet::set_desired_capacity(cx, input);
    };
    let key = cx.key(&nodegroup);
    let [min, _, max] = cx.world.nodegroups.get(&key).map(|it| it.sizes()).unwrap_or_default();
    let size =
        input.required("DesiredCapacity")?.parse().ok().filter(|it| (min..=max).contains(it));
    let outside =
        format!("The desired capacity must be from the min size {min} to the max size {max}.");
    eks::resize(cx.world, &key, size.ok_or_else(|| input.invalid(outside))?, cx.call.time);
    Ok(json!({}))
}
