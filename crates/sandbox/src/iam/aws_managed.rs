//! The AWS-managed policies that people commonly attach. Their documents are not simulated.

use jiff::Timestamp;

use super::Policy;
use crate::arn::Arn;

/// The day on which managed policies were introduced.
pub const CREATED: Timestamp = Timestamp::constant(1_423_180_800, 0);

/// Each with its path, which is part of its ARN.
const NAMES: &str = "
    AdministratorAccess PowerUserAccess ReadOnlyAccess SecurityAudit job-function/ViewOnlyAccess
    IAMFullAccess IAMReadOnlyAccess
    AmazonEKSBlockStoragePolicy AmazonEKSClusterPolicy AmazonEKSComputePolicy
    AmazonEKSDashboardConsoleReadOnly AmazonEKSFargatePodExecutionRolePolicy
    AmazonEKSLoadBalancingPolicy AmazonEKSLocalOutpostClusterPolicy AmazonEKSNetworkingPolicy
    AmazonEKSServicePolicy AmazonEKSVPCResourceController AmazonEKSWorkerNodeMinimalPolicy
    AmazonEKSWorkerNodePolicy AmazonEKS_CNI_Policy
    aws-service-role/AmazonEKSConnectorServiceRolePolicy
    aws-service-role/AmazonEKSForFargateServiceRolePolicy
    aws-service-role/AmazonEKSLocalOutpostServiceRolePolicy
    aws-service-role/AmazonEKSServiceRolePolicy
    aws-service-role/AWSServiceRoleForAmazonEKSNodegroup
    AmazonEC2ContainerRegistryFullAccess AmazonEC2ContainerRegistryPowerUser
    AmazonEC2ContainerRegistryPullOnly AmazonEC2ContainerRegistryReadOnly
    AmazonElasticContainerRegistryPublicReadOnly
    service-role/AmazonEBSCSIDriverPolicy service-role/AmazonEFSCSIDriverPolicy
    AmazonElasticFileSystemFullAccess AmazonElasticFileSystemReadOnlyAccess AmazonFSxFullAccess
    AmazonSSMFullAccess AmazonSSMManagedInstanceCore AmazonSSMPatchAssociation
    AmazonSSMReadOnlyAccess service-role/AmazonEC2RoleforSSM
    AmazonS3FullAccess AmazonS3ReadOnlyAccess
    CloudWatchAgentAdminPolicy CloudWatchAgentServerPolicy CloudWatchFullAccess
    CloudWatchFullAccessV2 CloudWatchLogsFullAccess CloudWatchLogsReadOnlyAccess
    CloudWatchReadOnlyAccess AWSXRayDaemonWriteAccess AWSXrayWriteOnlyAccess
    AmazonPrometheusQueryAccess AmazonPrometheusRemoteWriteAccess
    AmazonEC2FullAccess AmazonEC2ReadOnlyAccess AmazonVPCFullAccess AmazonVPCReadOnlyAccess
    AutoScalingFullAccess AutoScalingReadOnlyAccess
    ElasticLoadBalancingFullAccess ElasticLoadBalancingReadOnly
    AmazonRoute53FullAccess AmazonRoute53ReadOnlyAccess
    AmazonDynamoDBFullAccess AmazonDynamoDBReadOnlyAccess AmazonRDSFullAccess
    AmazonRDSReadOnlyAccess AmazonSNSFullAccess AmazonSNSReadOnlyAccess AmazonSQSFullAccess
    AmazonSQSReadOnlyAccess SecretsManagerReadWrite AWSCertificateManagerReadOnly
    AWSCloudFormationFullAccess AWSCloudFormationReadOnlyAccess AWSKeyManagementServicePowerUser
    service-role/AWSLambdaBasicExecutionRole service-role/AWSLambdaVPCAccessExecutionRole
";

pub fn exists(arn: Arn) -> bool {
    let wanted = arn.resource.strip_prefix("policy/");
    NAMES.split_whitespace().any(|name| Some(name) == wanted)
}

pub fn all(partition: &str) -> Vec<Policy> {
    let policy = |name| {
        let text = format!("arn:{partition}:iam::aws:policy/{name}");
        Some(Policy::assumed(&text, Arn::parse(&text)?, CREATED))
    };
    NAMES.split_whitespace().filter_map(policy).collect()
}
