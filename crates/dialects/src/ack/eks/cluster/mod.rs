//! `Cluster`.

mod describe;
mod settings;

use kedge_api::ack::annotations::FORCE_UPGRADE;
use kedge_api::ack::eks::{
    CertificateAuthority, ClusterSpec, ClusterStatus, ConnectorConfig, Identity, LogSetup, Oidc,
};
use kedge_plan::resources::eks::Cluster;
use kedge_plan::resources::eks::cluster::{Logs, WantedCluster};
use kedge_plan::{Field, Pending, ResourceId};

use super::{health, tags, version};
use crate::ack::AckKind;
use crate::ack::lowering::{Either, Lowering};

impl AckKind for ClusterSpec {
    type Resource = Cluster;
    const STAND_INS: &[(&str, &str)] = &[("roleARN", "roleRef")];

    fn id(&self, cx: &Lowering) -> Pending<ResourceId> {
        Ok(Cluster::id(cx.scope, &cx.name(&self.name, "name")?))
    }

    fn wanted(&self, cx: &Lowering) -> Pending<WantedCluster> {
        let mut unresolved = Vec::new();
        let setups = self.logging.iter().flat_map(|it| it.cluster_logging.iter().flatten());
        Ok(WantedCluster {
            version: version(&self.version),
            force: cx.is_on(FORCE_UPGRADE),
            moves_as_one: false,
            shares_access: false,
            role: cx.required_role(Either {
                value: ("spec.roleARN", &self.role_arn),
                reference: ("spec.roleRef", &self.role_ref),
            }),
            logs: Field::new("spec.logging.clusterLogging", logs(setups)),
            settings: settings::wanted(self, cx, &mut unresolved)?,
            tags: tags(&self.tags),
            unresolved,
            hindrances: Vec::new(),
        })
    }

    fn status(Cluster { life, outputs, .. }: &Cluster) -> ClusterStatus {
        let outputs = outputs.clone();
        ClusterStatus {
            certificate_authority: (outputs.certificate_authority)
                .map(|data| CertificateAuthority { data: Some(data) }),
            cluster_security_group_id: outputs.security_group,
            connector_config: outputs.connector.map(|it| ConnectorConfig {
                activation_code: None,
                activation_expiry: it.activation_expiry,
                activation_id: it.activation_id,
                provider: it.provider,
                role_arn: it.role,
            }),
            created_at: life.created,
            endpoint: outputs.endpoint,
            health: health(life),
            id: outputs.id,
            identity: (outputs.oidc_issuer)
                .map(|issuer| Identity { oidc: Some(Oidc { issuer: Some(issuer) }) }),
            platform_version: outputs.platform_version,
            status: Some(life.status.0.clone()),
        }
    }

    fn describe(id: &ResourceId, cluster: &Cluster) -> Self {
        describe::spec(id, cluster)
    }
}

/// A log that one entry turns on and another off is on: an export lists the rest as off, and an
/// edit may forget to take a log out of there.
fn logs<'a>(setups: impl Iterator<Item = &'a LogSetup>) -> Logs {
    let mut logs = Logs::new();
    for LogSetup { enabled, types } in setups {
        for log in types.iter().flatten() {
            *logs.entry(log.clone()).or_default() |= *enabled == Some(true);
        }
    }
    logs
}
