//! A cluster's settings. A create sets them over AWS's defaults, and an update over the last ones.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::network::{Remote, Services, Vpc, VpcRequest};
use super::{auto_mode::AutoMode, components};
use crate::context::Context;
use crate::eks::minor::Minor;
use crate::eks::{ensure, invalid, merge, one_of, role};
use crate::wire::{Input, Result};

const LOG_TYPES: [&str; 5] = ["api", "audit", "authenticator", "controllerManager", "scheduler"];
const TIERS: [&str; 5] = ["standard", "tier-xl", "tier-2xl", "tier-4xl", "tier-8xl"];

/// In the only order in which a cluster can move through them.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
pub enum AuthenticationMode {
    ConfigMap,
    ApiAndConfigMap,
    Api,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Settings {
    pub version: Minor,
    pub role_arn: String,
    pub vpc: Vpc,
    pub services: Services,
    pub logs: BTreeSet<String>,
    pub authentication: AuthenticationMode,
    pub creator_is_admin: bool,
    pub bootstrap_addons: bool,
    pub support_type: String,
    pub zonal_shift: bool,
    pub deletion_protection: bool,
    pub tier: String,
    pub auto_mode: AutoMode,
    pub remote: Option<Remote>,
    pub encryption_key: Option<String>,
    /// As it was given.
    pub outpost: Option<Value>,
    /// The configuration of the API server, scheduler and controller manager, by wire name.
    pub components: Value,
}

#[derive(Deserialize)]
struct LogSetup {
    #[serde(default)]
    types: Vec<String>,
    enabled: bool,
}

#[derive(Deserialize)]
struct Encryption {
    resources: Option<Vec<String>>,
    provider: Provider,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Provider {
    key_arn: String,
}

impl Settings {
    /// The settings that `CreateCluster` asks for.
    pub fn parse(cx: &mut Context, input: &Input) -> Result<Self> {
        let role_arn = input.required("roleArn")?.to_owned();
        let outpost = outpost(cx, input)?;
        let needs = if outpost.is_some() { role::OUTPOST_CLUSTER } else { role::CLUSTER };
        let vpc: VpcRequest = input.get("resourcesVpcConfig")?.unwrap_or_default();
        let services: Services = input.get("kubernetesNetworkConfig")?.unwrap_or_default();
        let creator_is_admin = input.get("accessConfig.bootstrapClusterCreatorAdminPermissions")?;
        let mut settings = Self {
            version: input.text("version").map_or(Ok(Minor::DEFAULT), Minor::parse)?,
            role_arn,
            vpc: Vpc::around(cx, &vpc)?,
            services: services.complete()?,
            logs: BTreeSet::new(),
            authentication: AuthenticationMode::ConfigMap,
            creator_is_admin: creator_is_admin.unwrap_or(true),
            bootstrap_addons: input.get("bootstrapSelfManagedAddons")?.unwrap_or(true),
            support_type: "EXTENDED".to_owned(),
            zonal_shift: false,
            deletion_protection: false,
            tier: TIERS[0].to_owned(),
            auto_mode: AutoMode::default(),
            remote: None,
            encryption_key: encryption_key(cx, input)?,
            outpost,
            components: components::defaults(),
        };
        settings.set(cx, input)?;
        role::check(cx, &settings.role_arn, &needs)?;
        Ok(settings)
    }

    /// Takes whatever `input` has of the settings that can change.
    pub fn set(&mut self, cx: &mut Context, input: &Input) -> Result<()> {
        if let Some(request) = input.get("resourcesVpcConfig")? {
            self.vpc.set(cx, request, self.outpost.is_some())?;
        }
        for LogSetup { types, enabled } in input.list("logging.clusterLogging")? {
            for name in types {
                let name = one_of("The log type", &name, &LOG_TYPES)?;
                if enabled {
                    self.logs.insert(name);
                } else {
                    self.logs.remove(&name);
                }
            }
        }
        if let Some(support) = input.text("upgradePolicy.supportType") {
            self.support_type = one_of("supportType", support, &["STANDARD", "EXTENDED"])?;
        }
        if let Some(tier) = input.text("controlPlaneScalingConfig.tier") {
            self.tier = one_of("tier", tier, &TIERS)?;
        }
        if let Some(request) = input.get("remoteNetworkConfig")? {
            self.remote = self.remote.take().unwrap_or_default().with(request)?;
        }
        input.read_into("accessConfig.authenticationMode", &mut self.authentication)?;
        input.read_into("zonalShiftConfig.enabled", &mut self.zonal_shift)?;
        input.read_into("deletionProtection", &mut self.deletion_protection)?;
        self.auto_mode.set(cx, input)?;
        components::set(&mut self.components, input)?;
        self.check_authentication()
    }

    pub fn has_access_entries(&self) -> bool {
        self.authentication != AuthenticationMode::ConfigMap
    }

    /// Some features grant their access through access entries.
    fn check_authentication(&self) -> Result<()> {
        let features = [
            (self.auto_mode.enabled, "EKS Auto Mode"),
            (self.remote.is_some(), "remoteNetworkConfig"),
            (!self.creator_is_admin, "Turning off bootstrapClusterCreatorAdminPermissions"),
        ];
        features.iter().filter(|(used, _)| *used).try_for_each(|(_, feature)| {
            let message = format!("{feature} needs authentication mode API_AND_CONFIG_MAP or API.");
            ensure(self.has_access_entries(), message)
        })
    }

    pub fn logging(&self) -> Value {
        let setups = [true, false].into_iter().filter_map(|enabled| {
            let types = LOG_TYPES.into_iter().filter(|it| self.logs.contains(*it) == enabled);
            let types: Vec<_> = types.collect();
            (!types.is_empty()).then(|| json!({"types": types, "enabled": enabled}))
        });
        json!({"clusterLogging": setups.collect::<Value>()})
    }

    pub fn encryption(&self) -> Value {
        let config = |key| json!([{"resources": ["secrets"], "provider": {"keyArn": key}}]);
        self.encryption_key.as_ref().map_or(Value::Null, config)
    }

    pub fn render(&self) -> Value {
        let mut view = json!({
            "version": self.version.to_string(),
            "roleArn": self.role_arn,
            "resourcesVpcConfig": self.vpc,
            "kubernetesNetworkConfig": self.services,
            "logging": self.logging(),
            "accessConfig": {
                "authenticationMode": self.authentication,
                "bootstrapClusterCreatorAdminPermissions": self.creator_is_admin,
            },
            "upgradePolicy": {"supportType": self.support_type},
            "zonalShiftConfig": {"enabled": self.zonal_shift},
            "deletionProtection": self.deletion_protection,
            "controlPlaneScalingConfig": {"tier": self.tier},
            "remoteNetworkConfig": self.remote,
            "encryptionConfig": self.encryption(),
            "outpostConfig": self.outpost,
        });
        merge(&mut view, self.auto_mode.render());
        merge(&mut view, self.components.clone());
        view
    }
}

pub fn encryption_key(cx: &mut Context, input: &Input) -> Result<Option<String>> {
    let mut configs: Vec<Encryption> = input.list("encryptionConfig")?;
    let Some(Encryption { resources, provider: Provider { key_arn } }) = configs.pop() else {
        return Ok(None);
    };
    ensure(configs.is_empty(), "Only one encryptionConfig is allowed.")?;
    ensure(resources.is_none_or(|it| it == ["secrets"]), "Only secrets can be encrypted.")?;
    ensure(cx.exists("key", &key_arn), format!("The KMS key {key_arn} was not found."))?;
    Ok(Some(key_arn))
}

fn outpost(cx: &mut Context, input: &Input) -> Result<Option<Value>> {
    if !input.has("outpostConfig") {
        return Ok(None);
    }
    input.required("outpostConfig.controlPlaneInstanceType")?;
    let [arn] = &input.list::<String>("outpostConfig.outpostArns")?[..] else {
        return Err(invalid("Exactly one outpost ARN is required."));
    };
    ensure(cx.exists("outpost", arn), format!("The outpost {arn} was not found."))?;
    input.get("outpostConfig")
}
