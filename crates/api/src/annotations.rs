//! Kedge's own annotations, which mean the same in every dialect.

/// `"true"` on an object or its namespace: take over a resource that exists and has no owner.
pub const ADOPT: &str = "kedge/adopt";

/// `"true"` on an object, its cluster or its namespace: observe and report, but change nothing.
pub const PAUSED: &str = "kedge/paused";

/// `"true"` on an object, its cluster or its namespace: never delete the resource.
pub const DELETION_PROTECTION: &str = "kedge/deletion-protection";

/// `delete` or `retain`: what becomes of the resource when its object is deleted.
pub const DELETION_POLICY: &str = "kedge/deletion-policy";

/// `"true"` on a VSphereCluster without a thumbprint: believe whatever certificate vCenter shows.
pub const INSECURE: &str = "kedge/insecure";

/// Any new value makes the engine read the object's resources again, and retry at once.
pub const RECHECK: &str = "kedge/recheck";

/// Written by `kedge release`: the Cluster with which the object is being let go.
pub const RELEASING: &str = "kedge/releasing";

/// Takes the place of [`RELEASING`] once that is done. Kedge then leaves the object alone.
pub const RELEASED: &str = "kedge/released";

/// On an object that Kedge made: which object of which store it was made for.
pub const OWNER: &str = "kedge/owner";

/// Written by the engine before it acts. Never taken from a file.
pub const RECORD: &str = "kedge/record";

/// On an object that Kedge made for a group of machines: which group.
pub const GROUP: &str = "kedge/group";

/// On an object that Kedge made for a group of machines: which state of the templates it has.
pub const BLUEPRINT: &str = "kedge/blueprint";

/// On a Machine that Kedge has chosen to remove.
pub const DISMISSED: &str = "kedge/dismissed";

/// `"true"` on the Machine that starts a control plane or an etcd, and on what is made for it.
pub const FOUNDER: &str = "kedge/founder";

/// On a Machine, and on what is made for it: the URLs of the external etcd that it was given,
/// joined by commas.
pub const ETCD_ENDPOINTS: &str = "kedge/etcd-endpoints";

/// On an object that Kedge made from a template: what it took from there.
pub const INHERITED: &str = "kedge/inherited";

/// On a Machine that was moved from another store: when it was first created.
pub const CREATED: &str = "kedge/created";

/// On a Machine: the keys of further labels of its own that its Node gets, with commas between.
pub const NODE_LABELS: &str = "kedge/node-labels";

/// On a part of an EKS Anywhere cluster: digests of what it was made from, and of what came of it.
pub const INPUTS: &str = "kedge/inputs";

/// On a part of an EKS Anywhere cluster: the values that it was made with, and that cannot change.
pub const FIXED: &str = "kedge/fixed";

/// On an object that Kedge made: an outline of the fields that it set.
pub const FIELDS: &str = "kedge/fields";
