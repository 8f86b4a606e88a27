//! Auto Mode: compute, load balancing and block storage, which are switched together.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::context::Context;
use crate::eks::{ensure, one_of, role};
use crate::wire::{Input, Result};

const SWITCHES: [&str; 3] = [
    "computeConfig.enabled",
    "kubernetesNetworkConfig.elasticLoadBalancing.enabled",
    "storageConfig.blockStorage.enabled",
];

const TOGETHER: &str = "For EKS Auto Mode, computeConfig, kubernetesNetworkConfig and \
                        blockStorage must all be given, and be all enabled or all disabled.";

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct AutoMode {
    pub enabled: bool,
    node_pools: BTreeSet<String>,
    node_role_arn: Option<String>,
}

impl AutoMode {
    pub fn is_asked_for(input: &Input) -> bool {
        input.has("computeConfig") || SWITCHES.iter().any(|switch| input.has(switch))
    }

    /// A create may leave out a switch that is off; an update may not.
    pub fn ensure_all_switches(input: &Input) -> Result<()> {
        ensure(SWITCHES.iter().all(|switch| input.has(switch)), TOGETHER)
    }

    pub fn set(&mut self, cx: &Context, input: &Input) -> Result<()> {
        if !Self::is_asked_for(input) {
            return Ok(());
        }
        self.enabled = input.flag(SWITCHES[0]);
        ensure(SWITCHES.iter().all(|switch| input.flag(switch) == self.enabled), TOGETHER)?;
        if !self.enabled {
            *self = Self::default();
            return Ok(());
        }
        input.read_into("computeConfig.nodePools", &mut self.node_pools)?;
        for pool in &self.node_pools {
            one_of("The node pool", pool, &["general-purpose", "system"])?;
        }
        if let Some(arn) = input.text("computeConfig.nodeRoleArn") {
            let unchanged = self.node_role_arn.as_ref().is_none_or(|old| old == arn);
            ensure(unchanged, "nodeRoleArn cannot be changed while Auto Mode is enabled.")?;
            role::check(cx, arn, &role::AUTO_MODE_NODE)?;
            self.node_role_arn = Some(arn.to_owned());
        }
        let has_role = self.node_pools.is_empty() || self.node_role_arn.is_some();
        ensure(has_role, "nodeRoleArn is required with nodePools.")
    }

    pub fn render(&self) -> Value {
        let Self { enabled, node_pools, node_role_arn } = self;
        json!({
            "computeConfig": {"enabled": enabled, "nodePools": node_pools, "nodeRoleArn": node_role_arn},
            "kubernetesNetworkConfig": {"elasticLoadBalancing": {"enabled": enabled}},
            "storageConfig": {"blockStorage": {"enabled": enabled}},
        })
    }
}
