//! The manifests of a cluster. Every kind has a draft here, and a way to spoil it.
//!
//! A draft may vary only what Kedge can bring to any value from any other, since the end state
//! must not depend on which drafts were seen.

use kedge_api::capi::annotations::REPLICAS_MANAGED_BY;
use kedge_api::capi::{self, BOOTSTRAP_GROUP, GROUP, INFRASTRUCTURE_GROUP, VERSION};
use serde_json::{Value, json};

use super::shape::{CLUSTER, Credentials, Image, Network, POOLS, Part, Shape};
use crate::capi::{Eks, Pool, Shop, object};
use crate::manifests::{Manifest, NAMESPACE, access_policy, aws_policy, role_arn};
use crate::story::dice::Dice;

/// The minor version that a cluster begins with.
pub(super) const FIRST: usize = 32;

/// The role of a control plane that another team makes.
pub(super) const PROVIDED_ROLE: &str = "tern-control-plane";

const EXISTING_VPC: &str = "vpc-00000000000000001";
const CONTROLLER: &str = "AWSClusterControllerIdentity";
const STATIC: &str = "AWSClusterStaticIdentity";
const ROLE: &str = "AWSClusterRoleIdentity";

impl Shape {
    /// One object, for a cluster at this minor version.
    pub(super) fn draft(&self, part: Part, minor: usize, dice: &mut Dice) -> Manifest {
        match part {
            Part::Cluster => self.cluster(),
            Part::ManagedCluster => Eks::new(CLUSTER).infrastructure,
            Part::ControlPlane => self.control_plane(minor, dice),
            Part::MachinePool(index) => self.machine_pool(index, minor, dice),
            Part::ManagedPool(index) => self.managed_pool(index, minor, dice),
            Part::NodeadmConfig => config("NodeadmConfig").with("preNodeadmCommands", echo(dice)),
            Part::EksConfig => config("EKSConfig").with("preBootstrapCommands", echo(dice)),
            Part::FargateProfile => {
                let spec = json!({"clusterName": CLUSTER, "selectors": [{"namespace": "jobs"}]});
                let profile = object(INFRASTRUCTURE_GROUP, "AWSFargateProfile", "jobs", spec);
                profile.with("profileName", "jobs").with("additionalTags", dice.map())
            }
            Part::ControllerIdentity => identity(CONTROLLER, "default", dice),
            Part::StaticIdentity => identity(STATIC, "user", dice).with("secretRef", "keys"),
            Part::RoleIdentity => {
                let has_keys = self.credentials == Credentials::RoleFromKeys;
                let (kind, name) =
                    if has_keys { (STATIC, "user") } else { (CONTROLLER, "default") };
                identity(ROLE, "live", dice)
                    .with("roleARN", role_arn("live-provisioner"))
                    .with("durationSeconds", dice.maybe(&[900, 3600]))
                    .with("sourceIdentityRef", json!({"kind": kind, "name": name}))
            }
            Part::Keys => {
                // AKIAFIRST or AKIASECOND, and swordfish.
                let id = dice.pick(&["QUtJQUZJUlNU", "QUtJQVNFQ09ORA=="]);
                keys(&json!({"AccessKeyID": id, "SecretAccessKey": "c3dvcmRmaXNo"}))
            }
        }
    }

    fn cluster(&self) -> Manifest {
        let Eks { cluster, infrastructure, control_plane } = Eks::new(CLUSTER);
        let infrastructure =
            if self.has_managed_cluster { &infrastructure } else { &control_plane };
        let cluster = cluster.with("infrastructureRef", self.reference(infrastructure));
        self.loaded(&cluster.with("controlPlaneRef", self.reference(&control_plane)))
    }

    fn control_plane(&self, minor: usize, dice: &mut Dice) -> Manifest {
        let plane = Eks::new(CLUSTER).control_plane.with("network.vpc.id", EXISTING_VPC);
        let plane = match self.network {
            Network::Given => plane,
            Network::Shared => plane.with("network.securityGroupOverrides", ()),
            Network::Own => {
                plane.with("network", json!({"vpc": {"availabilityZoneUsageLimit": 2}}))
            }
        };
        let addons = Vec::from_iter(self.addons.iter().filter_map(|it| addon(it, minor, dice)));
        let username = dice.pick(&["ops", "oncall"]);
        let policy = dice.swap(&["AmazonEKSViewPolicy", "AmazonEKSEditPolicy"]);
        let entry = json!({
            "principalARN": role_arn("admins"),
            "username": username,
            "accessPolicies": [access_policy(policy)],
        });
        let provider = json!({
            "identityProviderConfigName": "staff",
            "issuerUrl": "https://login.example.com",
            "clientId": "kubernetes",
        });
        let groups = dice.pick(&[["viewers"], ["editors"]]);
        let mapping = json!({"rolearn": role_arn("staff"), "username": "staff", "groups": groups});
        let mut variables = vec![json!({"name": "ENABLE_POD_ENI", "value": "true"})];
        variables.extend(
            dice.maybe(&["1", "5"]).map(|it| json!({"name": "WARM_IP_TARGET", "value": it})),
        );
        let optional = [
            ("roleName", self.is_role_provided, json!(PROVIDED_ROLE)),
            (
                "identityRef",
                self.credentials != Credentials::Implied,
                json!({"kind": ROLE, "name": "live"}),
            ),
            (
                "accessConfig",
                self.has_access_entry,
                json!({"authenticationMode": "api_and_config_map"}),
            ),
            ("accessEntries", self.has_access_entry, json!(dice.maybe(&[[entry]]))),
            ("associateOIDCProvider", self.has_oidc_provider, json!(dice.maybe(&[true]))),
            (
                "oidcIdentityProviderConfig",
                self.has_identity_provider,
                json!(dice.maybe(&[provider])),
            ),
            (
                "iamAuthenticatorConfig",
                self.maps_roles,
                json!(dice.maybe(&[json!({"mapRoles": [mapping]})])),
            ),
            ("vpcCni.env", self.sets_cni, json!(variables)),
        ];
        let optional = optional.into_iter().filter(|(_, is_in, _)| *is_in);
        (optional.fold(plane, |plane, (path, _, value)| plane.with(path, value)))
            .with("version", format!("v1.{minor}.0"))
            .with("addons", addons)
            .with("logging.audit", dice.pick(&[true, false]))
            .with("additionalTags", dice.maybe(&["red", "blue"]).map(|it| json!({"team": it})))
    }

    fn machine_pool(&self, index: usize, minor: usize, dice: &mut Dice) -> Manifest {
        let (shape, pool) = (self.pools[index], Pool::new(POOLS[index], CLUSTER));
        let bootstrap = match shape.image {
            Image::Plain => json!({"dataSecretName": ""}),
            Image::LookedUp => json!({"configRef": self.reference(&config("NodeadmConfig"))}),
            Image::Custom => json!({"configRef": self.reference(&config("EKSConfig"))}),
        };
        let machines = (pool.machine_pool.with("replicas", dice.pick(&[1, 2, 3])))
            .with("template.spec.version", shape.is_pinned.then(|| format!("v1.{minor}.0")))
            .with("template.spec.bootstrap", bootstrap)
            .with("template.spec.infrastructureRef", self.reference(&pool.managed_pool));
        let machines = self.loaded(&machines);
        if shape.is_autoscaled {
            machines.annotated(REPLICAS_MANAGED_BY, "autoscaler")
        } else {
            machines
        }
    }

    fn managed_pool(&self, index: usize, minor: usize, dice: &mut Dice) -> Manifest {
        let mut labels = dice.map();
        labels.insert("pool".into(), POOLS[index].into());
        let taint = json!({"key": "spot", "value": "yes", "effect": "no-schedule"});
        let hook = json!({
            "name": "drain",
            "heartbeatTimeout": dice.pick(&["5m", "10m"]),
            "lifecycleTransition": "autoscaling:EC2_INSTANCE_TERMINATING",
        });
        let has_hook = dice.always();
        let pool = (Pool::new(POOLS[index], CLUSTER).managed_pool.with("subnetIDs", ()))
            .with("scaling", json!({"minSize": 1, "maxSize": 5}))
            .with("labels", labels)
            .with("taints", dice.maybe(&[[taint]]))
            .with("lifecycleHooks", dice.maybe(&[[hook]]).filter(|_| has_hook))
            .with(
                "roleAdditionalPolicies",
                dice.maybe(&[[aws_policy("AmazonSSMManagedInstanceCore")]]),
            )
            .with("additionalTags", dice.maybe(&["red", "green"]).map(|it| json!({"tier": it})));
        let templated = (pool.with("amiType", ()))
            .with("awsLaunchTemplate.instanceType", dice.pick(&["m6i.large", "m6i.xlarge"]));
        match self.pools[index].image {
            Image::Plain => pool,
            Image::LookedUp => templated,
            Image::Custom => templated
                .with("awsLaunchTemplate.ami.id", [Shop::IMAGE, Shop::NEXT_IMAGE][minor - FIRST]),
        }
    }

    fn reference(&self, to: &Manifest) -> Value {
        let (key, version) = (to.key(), &to.object().api_version);
        match self.is_v1beta1 {
            true => json!({"apiVersion": version, "kind": key.kind, "name": key.name}),
            false => crate::capi::referring_to(to),
        }
    }

    /// A Cluster or a MachinePool, as the loader stores one that is written in the shape's version.
    fn loaded(&self, manifest: &Manifest) -> Manifest {
        let mut written = json!(manifest.object());
        if self.is_v1beta1 {
            written["apiVersion"] = format!("{GROUP}/v1beta1").into();
        }
        let stored = capi::convert(written, &format!("{GROUP}/{VERSION}")).expect("a served kind");
        serde_json::from_value::<kedge_api::Object>(stored).expect("an object").into()
    }
}

/// Makes a draft one that cannot work.
pub(super) fn spoil(part: Part, good: &Manifest, dice: &mut Dice) -> Manifest {
    let mut one_of = |edits: &[(&str, Value)]| {
        let (path, value) = dice.pick(edits);
        good.with(path, value)
    };
    match part {
        Part::Cluster => good.with("controlPlaneRef.name", "no"),
        Part::ManagedCluster => good.with("controlPlaneEndpoint", "nowhere"),
        Part::ControlPlane => one_of(&[
            ("version", json!("latest")),
            ("version", json!("v1.99.0")),
            ("identityRef", json!({"kind": ROLE, "name": "no"})),
        ]),
        Part::MachinePool(_) => one_of(&[
            ("replicas", json!(99)),
            ("template.spec.infrastructureRef.name", json!("no")),
        ]),
        Part::ManagedPool(_) => one_of(&[
            ("capacityType", json!("cheap")),
            ("roleAdditionalPolicies", json!([aws_policy("NoSuchPolicy")])),
        ]),
        Part::NodeadmConfig => good.with("preNodeadmCommands", ["exit 1"]),
        Part::EksConfig => good.with("preBootstrapCommands", ["exit 1"]),
        Part::FargateProfile => good.with("selectors", ()),
        Part::ControllerIdentity | Part::RoleIdentity | Part::StaticIdentity => {
            good.with("allowedNamespaces", ())
        }
        Part::Keys => keys(&json!({})),
    }
}

fn addon(name: &str, minor: usize, dice: &mut Dice) -> Option<Value> {
    let versions = match name {
        "kube-proxy" => ["v1.32.6-eksbuild.6", "v1.33.3-eksbuild.4", "v1.34.0-eksbuild.2"],
        "coredns" => ["v1.11.3-eksbuild.1", "v1.12.3-eksbuild.1", "v1.12.3-eksbuild.1"],
        _ => ["v1.19.2-eksbuild.1", "v1.20.1-eksbuild.1", "v1.20.4-eksbuild.1"],
    };
    let configuration =
        dice.maybe(&["podLabels: {tier: red}", r#"{"podLabels": {"tier": "green"}}"#])?;
    Some(json!({"name": name, "version": versions[minor - FIRST], "configuration": configuration}))
}

fn config(kind: &str) -> Manifest {
    object(BOOTSTRAP_GROUP, kind, "nodes", json!({}))
}

fn echo(dice: &mut Dice) -> Option<[&'static str; 1]> {
    dice.maybe(&[["echo story-1"], ["echo story-2"], ["echo story-3"]])
}

fn identity(kind: &str, name: &str, dice: &mut Dice) -> Manifest {
    let allowed = dice.pick(&[json!({}), json!({"list": [NAMESPACE]})]);
    object(INFRASTRUCTURE_GROUP, kind, name, json!({"allowedNamespaces": allowed})).moved("", name)
}

fn keys(data: &Value) -> Manifest {
    Manifest::of("v1", "Secret", "", json!({"data": data})).moved("kedge-system", "keys")
}
