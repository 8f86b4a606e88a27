//! Every reason to wait: its stable code, who must act, and what `kedge explain` says.

use kedge_api::summary::{Actor, Pace};

macro_rules! codes {
    ($($name:ident = $code:literal, $actor:ident, $pace:ident, $fix:expr, $meaning:literal;)*) => {
        /// A reason to wait. The codes are public, and never change their meaning.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        pub enum Code {
            $(#[doc = $meaning] $name,)*
        }

        impl Code {
            /// Every code.
            pub const ALL: &[Self] = &[$(Self::$name),*];

            /// The code as users see it.
            pub fn as_str(self) -> &'static str {
                match self { $(Self::$name => $code,)* }
            }

            /// Who must usually act.
            pub fn actor(self) -> Actor {
                match self { $(Self::$name => Actor::$actor,)* }
            }

            /// How often the wait is checked.
            pub fn pace(self) -> Pace {
                match self { $(Self::$name => Pace::$pace,)* }
            }

            /// What usually helps.
            pub fn fix(self) -> &'static str {
                match self { $(Self::$name => $fix,)* }
            }

            /// What the code means.
            pub fn meaning(self) -> &'static str {
                match self { $(Self::$name => $meaning,)* }
            }
        }
    };
}

impl Code {
    /// The code with this name.
    pub fn parse(code: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|known| known.as_str() == code)
    }
}

const NOTHING: &str = "nothing to do: this goes on by itself";

codes! {
    // Work under way.
    Observing = "observing", Kedge, Patient, NOTHING,
        "Kedge is reading the resource. It decides nothing until it knows what is there.";
    Changing = "changing", Kedge, Patient, NOTHING,
        "Kedge has recorded a change and is asking the cloud to make it.";
    Creating = "creating", Cloud, Brisk, NOTHING,
        "The cloud is creating the resource. An EKS cluster takes about ten minutes.";
    Updating = "updating", Cloud, Brisk, NOTHING,
        "The cloud is updating the resource, at Kedge's request or someone else's.";
    Deleting = "deleting", Cloud, Brisk, NOTHING,
        "The cloud is deleting the resource.";
    Settling = "settling", Cloud, Brisk, NOTHING,
        "A change was asked for and does not show yet. Reads can lag behind writes, so Kedge \
         lets twenty seconds pass before it believes that the change was not made.";
    IamPropagating = "iam-propagating", Cloud, Patient, NOTHING,
        "The role is complete, but it takes IAM some seconds to tell the other services.";
    AwaitingNodes = "awaiting-nodes", Cloud, Brisk, NOTHING,
        "The add-on is installed, and its pods need nodes that are still coming up.";
    Busy = "busy", Cloud, Patient, NOTHING,
        "The cloud is doing something else to the resource, such as its own patching.";
    Throttled = "throttled", Cloud, Patient, NOTHING,
        "The cloud asked for fewer calls. Kedge slows down for that account and region only.";
    CloudUnavailable = "cloud-unavailable", Cloud, Patient,
        "if it lasts, check the network, the proxy and the endpoint",
        "The cloud did not answer, or answered with a server error. Kedge keeps trying.";

    // Order.
    DependencyNotReady = "dependency-not-ready", Kedge, Patient, NOTHING,
        "The object needs another one, which is not ready. The other's wait is the root cause.";
    DependentsFirst = "dependents-first", Kedge, Patient, NOTHING,
        "The resource is deleted only after everything that uses it has gone.";
    Queued = "queued", Kedge, Patient, NOTHING,
        "Another change comes first. A cluster takes one update at a time, and only \
         --max-concurrent-upgrades clusters are upgraded at once.";
    ClusterUpgrading = "cluster-upgrading", Kedge, Patient, NOTHING,
        "This part follows its control plane, which has not reached the version yet.";
    NodeGroupBehind = "node-group-behind", Kedge, Patient, NOTHING,
        "EKS moves a control plane one minor version at a time, and only once every node group \
         has caught up. A node group that is pinned, or not declared, must be upgraded by you.";
    DependencyCycle = "dependency-cycle", User, Patient, "remove one of the references",
        "Objects wait for each other in a circle, so none can go first.";

    // The manifest.
    InvalidSpec = "invalid-spec", User, Patient, "correct the manifest",
        "The manifest cannot work as written. Nothing is changed until it is corrected, but the \
         object can still be deleted.";
    ImmutableField = "immutable-field", User, Patient,
        "put the old value back, or declare a second resource and delete this one",
        "The cloud cannot change this field. Kedge never replaces a working resource to get \
         around that. Other fields are still kept in line.";
    VersionDowngrade = "version-downgrade", User, Patient, "set the version that is running",
        "The manifest asks for an older version than is running. Kedge never downgrades.";
    UpgradeBlocked = "upgrade-blocked", User, Patient,
        "let the part follow, or ask for an earlier version",
        "A node group or an add-on cannot follow the control plane to the version that is asked \
         for. No hop can be taken back, so none starts until all of them can.";
    TemplateUnfit = "template-unfit", User, Patient, "name another template, or correct this one",
        "New machines would be cloned from a template whose tags, snapshot or disk do not suit \
         them. That change waits. What is installed goes on healing and scaling.";
    EndpointInUse = "endpoint-in-use", User, Patient, "choose an address that nothing uses",
        "Something already answers at the address that a new cluster is to have. Two holders of \
         one address would take each other's requests, so nothing is created.";
    ReferenceMissing = "reference-missing", User, Patient,
        "apply the object that is referred to, or correct its name",
        "A reference names an object that the store does not hold, or that lacks the value.";
    ResourceMissing = "resource-missing", User, Patient, "create it, or correct its name",
        "A resource must exist that Kedge is not to create: it is only named, or read-only, or \
         was adopted. Kedge keeps looking, and goes on when it appears.";
    RoleNotReady = "role-not-ready", User, Patient,
        "create the role, with the trust policy and the policies that EKS needs",
        "The IAM role does not exist, does not trust the service, or lacks a policy.";
    AuthenticationMode = "authentication-mode", User, Patient,
        "set the cluster's authentication mode to API_AND_CONFIG_MAP",
        "Access entries and capabilities need a cluster whose authentication mode is API or \
         API_AND_CONFIG_MAP. Kedge does not change the mode unasked, since it cannot go back.";
    Refused = "refused", User, Patient, "correct the manifest, or what the message names",
        "The cloud refused the change. Kedge tries again at once when the manifest or anything \
         that it depends on changes, and at least every five minutes.";
    DifferenceRemains = "difference-remains", User, Patient,
        "write the value as the cloud reports it, or stop whatever else changes it",
        "The cloud accepted the same change three times, and still reports another value. Kedge \
         keeps checking, but repeats the change only once an hour.";

    // Ownership and permission.
    NotOurs = "not-ours", User, Patient,
        "to manage it, apply with --adopt or annotate the object kedge/adopt: \"true\"",
        "A resource of this name exists, and nothing shows that it belongs to this object. Kedge \
         neither changes nor deletes it until you adopt it.";
    OtherInstance = "other-instance", User, Patient,
        "manage it from that store, or choose another name",
        "The resource is tagged as belonging to another Kedge instance, and not even --adopt \
         takes it. If that store is gone, apply the same manifests to a new store with that \
         --instance name; or remove the kedge/owner tag and adopt the resource.";
    ClaimedTwice = "claimed-twice", User, Patient, "delete one of the objects, or rename one resource",
        "Two objects describe the same resource. Only one of them manages it.";
    AccountChanged = "account-changed", User, Patient,
        "use credentials for the account that holds the resource",
        "The object's credentials lead to another account than the one that its resource is in. \
         Kedge does not guess: it changes nothing in either.";
    NoCredentials = "no-credentials", User, Patient,
        "provide AWS credentials and a region, for instance through AWS_PROFILE and AWS_REGION",
        "Kedge cannot tell which account or region the object is for, or cannot sign in to it. \
         It never falls back to another account.";
    AccessDenied = "access-denied", User, Patient, "allow the call to Kedge's role",
        "Kedge's credentials may not make a call that it needs. Other changes go on.";
    QuotaExceeded = "quota-exceeded", User, Patient, "raise the quota, or free some of it",
        "The change would exceed a quota of the account.";

    // Health.
    CreateFailed = "create-failed", User, Patient, "remove the cause that the message names",
        "The cloud gave up creating the resource. As it never worked, Kedge deletes it and creates \
         it again: at once when the manifest changes, and otherwise after up to five minutes.";
    UpdateFailed = "update-failed", User, Patient, "remove the cause that the message names",
        "The cloud accepted an update, which then failed. Kedge tries it again, and never forces it \
         unless the manifest says so.";
    DisruptionBudget = "disruption-budget", User, Patient,
        "let the budget allow an eviction: relax it, or give its workload more healthy replicas",
        "A PodDisruptionBudget keeps pods on a node that is to go. Kedge never forces an eviction \
         unless the manifest says so. It reads the budgets of a machine every twenty seconds, and \
         asks again within five minutes where EKS gave up on a node group.";
    Unhealthy = "unhealthy", User, Patient, "remove the cause that the message names",
        "The cloud reports health issues. Updates that may cure them still go ahead.";

    // Machines.
    AwaitingMachines = "awaiting-machines", Kedge, Patient, NOTHING,
        "Machines are coming up or going away. A roll goes on as each one becomes available.";
    Joining = "joining", Cloud, Brisk, NOTHING,
        "The machine is booting, and its Node has yet to join the cluster and become ready. Or its \
         etcd member or a part of its control plane has been down for less than five minutes.";
    Draining = "draining", Cloud, Brisk, NOTHING,
        "Pods are leaving the Node, or its volumes are detaching, before its machine is deleted.";
    NeverJoined = "never-joined", User, Patient,
        "remove the cause that the message names, or correct the image or the bootstrap config",
        "No Node came of the machine by its deadline: twenty minutes, unless a MachineHealthCheck \
         sets another. A deployment, a set or a pool replaces it.";
    MachineLost = "machine-lost", User, Patient, "delete the Machine, and make another",
        "The machine's instance or its Node has gone. An instance is launched only once, so a \
         deployment or a set replaces the whole Machine.";
    NodeUnhealthy = "node-unhealthy", User, Patient,
        "look at the Node, or apply a MachineHealthCheck to have such machines replaced",
        "The Node has not been ready for ten minutes, or fails a MachineHealthCheck.";
    NodeInDoubt = "node-in-doubt", User, Patient,
        "set spec.providerID of the right Node, or delete the one that is left over",
        "A Node may be this machine, and does not bear its provider ID. That can be set only \
         once, so Kedge neither guesses nor replaces the machine.";
    TooManyUnhealthy = "too-many-unhealthy", User, Patient,
        "look for a common cause; to replace them anyway, raise the MachineHealthCheck's limit",
        "More machines are unhealthy than a MachineHealthCheck allows, so none is replaced.";
    BackingOff = "backing-off", User, Patient,
        "remove the cause; then correct the template, or set kedge/recheck to try again at once",
        "Replacements have failed too. Kedge tries one machine at a time, after a pause that \
         doubles from five minutes to an hour, so that a bad image costs little.";
    AddressChanged = "address-changed", User, Patient,
        "give the machine its old address back, and reserve the addresses in DHCP",
        "A machine of a control plane or of etcd has another IP address than its certificates and \
         its peers know. It is replaced if the others have a quorum without it.";
    QuorumAtStake = "quorum-at-stake", Cloud, Patient, NOTHING,
        "A machine of a control plane or of etcd is to go, and the others cannot do without it \
         yet. It stays until a replacement has joined, or an unhealthy member has gone.";
    QuorumLost = "quorum-lost", User, Patient,
        "bring the machines back, or open port 2379 to Kedge; if they are lost, restore etcd from a snapshot",
        "Fewer than a majority of etcd's members answer Kedge and know a leader, or no machine is \
         left. No machine is made or removed, and the cluster is never founded again.";
    EtcdStranger = "etcd-stranger", User, Patient, "remove the member from etcd",
        "etcd has a healthy member that belongs to no Machine. Kedge leaves it alone, and lets no \
         machine join meanwhile.";
    NewerFound = "newer-found", User, Patient, "apply the manifests that the cluster was last given",
        "Machines run a newer Kubernetes than the spec asks for, as they do when an old backup of \
         the store is restored. Their group creates, deletes and downgrades nothing.";
    DeletionHook = "deletion-hook", Cloud, Patient,
        "if it lasts, look at the hook's owner, or remove its annotation from the Machine",
        "Another controller has put a pre-drain or pre-terminate hook on the Machine.";

    // Inside a cluster.
    ClusterUnreachable = "cluster-unreachable", User, Patient,
        "run Kedge where it can reach the endpoint, or open the endpoint to this network",
        "The cluster's own Kubernetes API does not answer. A private endpoint can be reached only \
         from its VPC and the networks joined to it. Only what is inside the cluster waits: \
         changes in AWS, and deletion, go on.";
    ClusterRefuses = "cluster-refuses", User, Patient,
        "give Kedge's role an access entry with AmazonEKSClusterAdminPolicy, or map it in aws-auth",
        "The cluster's own Kubernetes API does not let Kedge in, or allows it too little. That is \
         usual in a cluster that was made with other credentials. Only what is inside the cluster \
         waits: changes in AWS, and deletion, go on.";
    KeysLost = "keys-lost", User, Patient, "restore the Secret from a backup of the store",
        "A Secret with keys of a kubeadm cluster is missing or damaged. The cluster's machines trust \
         those keys and no others, so Kedge makes new ones only for a cluster without machines. \
         Until they are back it makes no machine; the cluster runs on, and can be deleted.";
    Unreadable = "unreadable", User, Patient, "repair it by hand",
        "Something that Kedge shares with others, such as the aws-auth ConfigMap, cannot be \
         parsed. Kedge never overwrites it, since that would lose what the others put there.";
    AddonNotReady = "addon-not-ready", Cloud, Brisk,
        "if it lasts, look at its pods with `kubectl -n kube-system describe pods`",
        "An add-on, such as Cilium, is installed and its pods are not all ready yet.";
    HelmMissing = "helm-missing", User, Patient, "install Helm 3.13 or later on Kedge's PATH",
        "Kedge runs `helm template` to render Cilium, when it installs it and when its version or \
         its settings change.";
    ChartFailed = "chart-failed", User, Patient,
        "correct helmValues, or name a chart that can be had with the annotation kedge/cilium-chart",
        "Helm could not fetch or render a chart. What is installed stays as it is.";
    BundleUnavailable = "bundle-unavailable", User, Patient,
        "apply a Bundles manifest and name it in spec.bundlesRef, or set kedge/bundles-url",
        "A Bundles manifest says which versions and images go with a version of Kubernetes. It \
         cannot be had, or lacks that version. What is installed stays as it is.";
    SelfHosted = "self-hosted", User, Patient,
        "move the store out of the cluster with `kedge move`, and delete the cluster from there",
        "The store is in the very cluster that is to be deleted. Kedge would end halfway, and \
         leave machines that nothing knows of.";

    // Held on purpose.
    Paused = "paused", User, Patient, "remove the annotation kedge/paused",
        "The object, its cluster or its namespace is annotated kedge/paused. Kedge observes and \
         reports, and changes nothing.";
    ObserveOnly = "observe-only", User, Patient, "run the controller without --observe-only",
        "There is a change to make, and the controller runs with --observe-only.";
    NotReleasable = "not-releasable", User, Patient, "remove the annotation kedge/releasing",
        "The object is being released, but nothing else could take over its resource, such as a \
         VM on vSphere or the keys of a kubeadm cluster.";
    DeletionProtected = "deletion-protected", User, Patient,
        "to delete it, set kedge/deletion-protection: \"false\" on the object",
        "The object, its cluster or its namespace is protected from deletion.";
    LastAccess = "last-access", User, Patient,
        "keep it with kedge/deletion-policy: retain, or delete it with other credentials",
        "The access entry is that of Kedge's own credentials. Kedge neither deletes it nor takes \
         away its last permission, unless the cluster is being deleted too.";
    InUse = "in-use", User, Patient,
        "delete what uses it first, or keep it with kedge/deletion-policy: retain",
        "Something that is not being deleted still uses the resource.";

    StoreRefused = "store-refused", User, Patient,
        "let Kedge update the object: look at its RBAC rules and at admission policies",
        "Kedge writes down what it is about to do on the object, and the store refuses that write. \
         Until it goes through, nothing is changed in the cloud.";
    StoreUnreadable = "store-unreadable", User, Patient,
        "run `kedge install` of this release, which puts the CRDs and the RBAC rules right",
        "The store does not list one of the kinds. Its objects may protect, pause or use others, so \
         those that could depend on them are left alone, and so is all that is being deleted.";
    Internal = "internal-error", User, Patient, "report this as a bug, with the message",
        "Kedge failed while planning this object, or cannot read the record that a newer release \
         left on it. Other objects are not affected.";
}
