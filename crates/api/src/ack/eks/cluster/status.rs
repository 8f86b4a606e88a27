//! What EKS reports about a cluster.

use jiff::Timestamp;

use crate::ack::eks::Health;
use crate::fields::manifest;

manifest! {
    /// What EKS reports about a cluster.
    pub struct ClusterStatus {
        /// What clients trust the API server by.
        pub certificate_authority: Option<CertificateAuthority>,
        /// The ID of the security group that EKS made for the cluster.
        #[serde(rename = "clusterSecurityGroupID")]
        pub cluster_security_group_id: Option<String>,
        /// The registration of a cluster that runs outside EKS.
        pub connector_config: Option<ConnectorConfig>,
        /// When the cluster was created.
        #[schemars(with = "Option<String>")]
        pub created_at: Option<Timestamp>,
        /// The API server's URL.
        pub endpoint: Option<String>,
        /// What EKS finds wrong with the cluster.
        pub health: Option<Health>,
        /// The ID of a cluster on an Outpost.
        pub id: Option<String>,
        /// How the cluster vouches for its service accounts.
        pub identity: Option<Identity>,
        /// EKS's own revision within the Kubernetes version, such as `eks.4`.
        pub platform_version: Option<String>,
        /// Its state in EKS, such as `ACTIVE`.
        pub status: Option<String>,
    }

    /// A cluster's certificate authority.
    pub struct CertificateAuthority {
        /// The PEM certificate, in base64.
        pub data: Option<String>,
    }

    /// The registration of a cluster that runs outside EKS.
    pub struct ConnectorConfig {
        /// The code that the connector registers with.
        pub activation_code: Option<String>,
        /// When that code stops working.
        #[schemars(with = "Option<String>")]
        pub activation_expiry: Option<Timestamp>,
        /// The ID that goes with the code.
        #[serde(rename = "activationID")]
        pub activation_id: Option<String>,
        /// Who runs the cluster.
        pub provider: Option<String>,
        /// The ARN of the role that the connector runs as.
        #[serde(rename = "roleARN")]
        pub role_arn: Option<String>,
    }

    /// How a cluster vouches for its service accounts.
    pub struct Identity {
        /// Its OpenID Connect provider.
        pub oidc: Option<Oidc>,
    }

    /// An OpenID Connect provider.
    pub struct Oidc {
        /// The issuer's URL.
        pub issuer: Option<String>,
    }
}
