//! The annotations that ACK defines, and the other well-known names that go with them.

/// `delete` or `retain`. On a namespace, the name is prefixed with the service: see
/// [`namespace_deletion_policy`].
pub const DELETION_POLICY: &str = "services.k8s.aws/deletion-policy";

/// [`ADOPT`] or [`ADOPT_OR_CREATE`].
pub const ADOPTION_POLICY: &str = "services.k8s.aws/adoption-policy";

/// An [`ADOPTION_POLICY`]: the resource must exist, and the spec is filled from it.
pub const ADOPT: &str = "adopt";

/// An [`ADOPTION_POLICY`]: take the resource over if it exists, and create it otherwise.
pub const ADOPT_OR_CREATE: &str = "adopt-or-create";

/// A JSON object that identifies the resource to adopt.
pub const ADOPTION_FIELDS: &str = "services.k8s.aws/adoption-fields";

/// `"true"` once adopted: a resource that goes missing is then not created again.
pub const ADOPTED: &str = "services.k8s.aws/adopted";

/// `"true"`: observe the resource and never change it.
pub const READ_ONLY: &str = "services.k8s.aws/read-only";

/// The object's region. It wins over [`DEFAULT_REGION`] and cannot change later.
pub const REGION: &str = "services.k8s.aws/region";

/// Paths of fields that someone else manages.
pub const IGNORE_FIELD_DRIFT: &str = "services.k8s.aws/ignore-field-drift";

/// On a namespace: the region of objects that name none.
pub const DEFAULT_REGION: &str = "services.k8s.aws/default-region";

/// On a namespace: a key of the ConfigMap [`ACCOUNT_MAP`], which gives the role to assume.
pub const OWNER_ACCOUNT_ID: &str = "services.k8s.aws/owner-account-id";

/// On a namespace: a key of the ConfigMap [`TEAM_MAP`], which gives the role to assume.
pub const TEAM_ID: &str = "services.k8s.aws/team-id";

/// The name of the ConfigMap from account IDs to role ARNs.
pub const ACCOUNT_MAP: &str = "ack-role-account-map";

/// The name of the ConfigMap from team IDs to role ARNs.
pub const TEAM_MAP: &str = "ack-role-team-map";

/// On a Nodegroup: [`EXTERNAL_AUTOSCALER`] leaves `desiredSize` alone after creation.
pub const DESIRED_SIZE_MANAGED_BY: &str = "eks.services.k8s.aws/desired-size-managed-by";

/// A value of [`DESIRED_SIZE_MANAGED_BY`].
pub const EXTERNAL_AUTOSCALER: &str = "external-autoscaler";

/// `"true"` on a Nodegroup: update nodes even if their pods cannot be drained.
pub const FORCE_UPDATE_VERSION: &str = "eks.services.k8s.aws/force-update-version";

/// `"true"` on a Cluster: upgrade even if upgrade insights object.
pub const FORCE_UPGRADE: &str = "eks.services.k8s.aws/force-upgrade";

/// The annotation on a namespace that sets the deletion policy for a group's objects, such as
/// `iam.services.k8s.aws/deletion-policy`.
pub fn namespace_deletion_policy(group: &str) -> String {
    format!("{group}/deletion-policy")
}
