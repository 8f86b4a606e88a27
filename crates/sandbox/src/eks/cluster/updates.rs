//! The updates of a cluster.

use jiff::SignedDuration;
use serde_json::{Value, json};

use super::auto_mode::AutoMode;
use super::network::{Services, VpcRequest};
use super::settings::{Settings, encryption_key};
use super::{components, find_idle};
use crate::Effect;
use crate::context::Context;
use crate::eks::minor::Minor;
use crate::eks::update::{self, Change, Work};
use crate::eks::{ensure, invalid, invalid_request};
use crate::wire::{Answer, ApiError, Input, Result};

const UPGRADE: SignedDuration = SignedDuration::from_mins(8);
const ENCRYPTION: SignedDuration = SignedDuration::from_mins(10);

/// The one kind of update that a call asks for, reporting the values in `new`.
fn config_work(input: &Input, new: &Settings) -> Result<Work> {
    let request: VpcRequest = input.get("resourcesVpcConfig")?.unwrap_or_default();
    let (vpc, view) = (&new.vpc, new.render());
    let endpoint = json!({
        "EndpointPublicAccess": vpc.endpoint_public_access,
        "EndpointPrivateAccess": vpc.endpoint_private_access,
        "PublicAccessCidrs": vpc.public_access_cidrs,
    });
    let placement = json!({"Subnets": vpc.subnet_ids, "SecurityGroups": vpc.security_group_ids});
    let tuning = json!({
        "KubeApiServerConfig": view["kubeApiServerConfig"],
        "KubeSchedulerConfig": view["kubeSchedulerConfig"],
        "KubeControllerManagerConfig": view["kubeControllerManagerConfig"],
    });
    let has = |name| input.has(name);
    // Whether it is asked for, its type, its seconds and its parameters.
    #[rustfmt::skip]
    let kinds: [(bool, &str, i64, Value); 12] = [
        (request.sets_endpoint(), "EndpointAccessUpdate", 240, endpoint),
        (request.sets_placement(), "VpcConfigUpdate", 300, placement),
        (request.sets_egress(), "ControlPlaneEgressUpdate", 300, json!({"ControlPlaneEgressMode": vpc.control_plane_egress_mode})),
        (has("logging"), "LoggingUpdate", 60, json!({"ClusterLogging": new.logging()})),
        (has("accessConfig"), "AccessConfigUpdate", 60, json!({"AuthenticationMode": new.authentication})),
        (has("upgradePolicy"), "UpgradePolicyUpdate", 15, json!({"UpgradePolicy": view["upgradePolicy"]})),
        (has("zonalShiftConfig"), "ZonalShiftConfigUpdate", 30, json!({"ZonalShiftConfig": view["zonalShiftConfig"]})),
        (has("deletionProtection"), "DeletionProtectionUpdate", 15, json!({"DeletionProtection": new.deletion_protection})),
        (has("remoteNetworkConfig"), "RemoteNetworkConfigUpdate", 300, json!({"RemoteNetworkConfig": new.remote})),
        (has("controlPlaneScalingConfig"), "ControlPlaneScalingConfigUpdate", 300, json!({"UpdatedTier": new.tier})),
        (AutoMode::is_asked_for(input), "AutoModeUpdate", 180, json!({"ComputeConfig": view["computeConfig"]})),
        (components::NAMES.into_iter().any(has), "ControlPlaneComponentConfigUpdate", 300, tuning),
    ];
    let mut asked = kinds.into_iter().filter(|(asked, ..)| *asked);
    match (asked.next(), asked.next()) {
        (None, _) => Err(invalid("The type of update was not provided.")),
        (Some(_), Some(_)) => Err(invalid("Only one type of update can be allowed.")),
        (Some((_, kind, seconds, params)), None) => {
            Ok(Work { kind, delay: SignedDuration::from_secs(seconds), params })
        }
    }
}

pub fn update_config(cx: &mut Context, input: &Input) -> Answer {
    let (key, cluster) = find_idle(cx, input)?;
    let services: Services = input.get("kubernetesNetworkConfig")?.unwrap_or_default();
    let old = cluster.settings;
    ensure(services.is_within(&old.services), "ipFamily and serviceIpv4Cidr cannot be changed.")?;
    if AutoMode::is_asked_for(input) {
        AutoMode::ensure_all_switches(input)?;
    }
    let mut new = old.clone();
    new.set(cx, input)?;
    let work = config_work(input, &new)?;
    ensure(new != old, "No changes needed: the cluster is already at the desired configuration.")?;
    let (from, to) = (old.authentication, new.authentication);
    ensure(
        to == from || to as u8 == from as u8 + 1,
        format!("Unsupported authentication mode update from {} to {}", json!(from), json!(to)),
    )?;
    update::start(cx, input, Change::Cluster(key, Box::new(new)), work)
}

pub fn update_version(cx: &mut Context, input: &Input) -> Answer {
    let (key, cluster) = find_idle(cx, input)?;
    let (from, to) = (cluster.settings.version, Minor::parse(input.required("version")?)?);
    ensure(to != from, format!("The cluster is already at version {to}."))?;
    let rollback = cluster.can_roll_back_to(to, cx.now());
    ensure(
        rollback || to == from.next(),
        format!("Unsupported Kubernetes minor version update from {from} to {to}"),
    )?;
    for group in cx.world.nodegroups.under(&format!("{key}/")) {
        let at = group.settings.image.version;
        let (fits, needed) = if rollback { (at <= to, to) } else { (at == from, from) };
        if !fits {
            let name = &group.name;
            return Err(invalid_request(format!("Nodegroup {name} must be at {needed} first.")));
        }
    }
    let insight = |effect: &Effect| (*effect == Effect::UpgradeInsight).then_some(());
    if !rollback && !input.flag("force") && cx.faults.strike(cx.call, insight).is_some() {
        let message = "The cluster has upgrade insights in ERROR. Resolve them, or set force.";
        return Err(ApiError::new(400, "InvalidStateException", message));
    }
    let work = Work {
        kind: if rollback { "VersionRollback" } else { "VersionUpdate" },
        delay: UPGRADE,
        params: json!({"Version": to.to_string(), "PlatformVersion": "eks.1"}),
    };
    let new = Settings { version: to, ..cluster.settings };
    update::start(cx, input, Change::Cluster(key, Box::new(new)), work)
}

pub fn associate_encryption(cx: &mut Context, input: &Input) -> Answer {
    let (key, cluster) = find_idle(cx, input)?;
    ensure(cluster.settings.encryption_key.is_none(), "Encryption is already enabled.")?;
    let new = Settings { encryption_key: encryption_key(cx, input)?, ..cluster.settings };
    ensure(new.encryption_key.is_some(), "encryptionConfig is required.")?;
    let params = json!({"EncryptionConfig": new.encryption()});
    let work = Work { kind: "AssociateEncryptionConfig", delay: ENCRYPTION, params };
    update::start(cx, input, Change::Cluster(key, Box::new(new)), work)
}
