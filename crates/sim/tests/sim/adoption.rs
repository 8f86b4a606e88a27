//! Adopting what upstream's controllers made, from the objects that they leave.

use std::collections::BTreeSet;

use kedge_api::capi::{BOOTSTRAP_GROUP, GROUP, INFRASTRUCTURE_GROUP, labels};
use kedge_plan::{Route, Verb};
use kedge_sim::capi::{Eks, Pool, SECURITY_GROUP, Shop, object, referring_to};
use kedge_sim::workers::Workers;
use serde_json::Value;

use crate::deployments::{all, bring_about, ids, live, with_profile};
use crate::routes::shown;
use crate::support::*;

/// `#cloud-config` that runs `/etc/eks/bootstrap.sh tern`.
const USER_DATA: &str = "I2Nsb3VkLWNvbmZpZwpydW5jbWQ6CiAgLSAvZXRjL2Vrcy9ib290c3RyYXAuc2ggdGVybgo=";
const SET: &str = "web-x7k2p";
const HASH: &str = "2871930455-x7k2p";

fn adopting<'a>(manifests: impl IntoIterator<Item = &'a Manifest>) -> Vec<Manifest> {
    manifests.into_iter().map(|it| it.annotated("kedge/adopt", "true")).collect()
}

#[track_caller]
fn assert_only_adopts(route: &Route) {
    let adopts = !route.steps.is_empty() && route.steps.iter().all(|it| it.verb == Verb::Adopt);
    assert!(adopts && route.waits.is_empty(), "{}\n{:#?}", shown(route), route.waits);
}

#[track_caller]
fn assert_only_tags(changes: &[String]) {
    let is_tagging = |it: &String| it.split(' ').next().is_some_and(|it| it.contains("Tag"));
    assert!(changes.iter().all(is_tagging), "{changes:#?}");
}

fn declare(stage: &Stage, mut thing: Value) {
    thing["region"] = REGION.into();
    stage.sandbox.declare(serde_json::from_value(thing).unwrap()).unwrap();
}

async fn eks_call(stage: &mut Stage, request: &str, body: Value) {
    stage.pass(minutes(1)).await;
    assert!(stage.outsider().eks(request, &body), "{request}");
    stage.pass(minutes(15)).await;
}

/// The roles `plane` and `nodes`, and the cluster `tern` with no security group but EKS's.
async fn bare_cluster(tags: &[(&str, &str)]) -> Stage {
    let mut stage = Stage::new(0);
    let nodes = ["AmazonEKSWorkerNodePolicy", "AmazonEC2ContainerRegistryReadOnly"];
    let outsider = stage.outsider();
    assert!(outsider.create_role("plane", &trusting(&["eks"]), &["AmazonEKSClusterPolicy"]));
    assert!(outsider.create_role("nodes", &trusting(&["ec2"]), &nodes));
    for (key, value) in tags {
        assert!(["plane", "nodes"].iter().all(|role| outsider.tag_role(role, key, value)));
    }
    let cluster = json!({
        "name": "tern",
        "version": "1.31",
        "roleArn": role_arn("plane"),
        "resourcesVpcConfig": {"subnetIds": SUBNETS},
        "tags": Value::from_iter(tags.iter().copied()),
    });
    eks_call(&mut stage, "POST /clusters", cluster).await;
    stage
}

fn member(manifest: Manifest, set: &str, hash: &str) -> Manifest {
    let marks = [
        (labels::CLUSTER_NAME, "tern"),
        (labels::DEPLOYMENT_NAME, "web"),
        (labels::SET_NAME, set),
        (labels::TEMPLATE_HASH, hash),
    ];
    marks.iter().fold(manifest, |it, (key, value)| it.labelled(key, value))
}

fn machine_set(workers: &Workers, name: &str, hash: &str, replicas: usize) -> Manifest {
    let set = object(GROUP, "MachineSet", name, workers.deployment.object().spec().clone());
    let selector = json!({labels::DEPLOYMENT_NAME: "web", labels::TEMPLATE_HASH: hash});
    let set =
        set.with("selector.matchLabels", &selector).with("template.metadata.labels", selector);
    member(set.with("replicas", replicas), name, hash)
        .annotated("machinedeployment.clusters.x-k8s.io/revision", &(replicas + 1).to_string())
}

/// Launches an instance as upstream does, and gives its Machine, AWSMachine and EKSConfig.
async fn machine(stage: &mut Stage, eks: &Eks, workers: &Workers, name: &str) -> [Manifest; 3] {
    let status = stored(stage, &eks.control_plane).await.status().clone();
    let own_group = status["networkStatus"]["securityGroups"]["cluster"]["id"].as_str().unwrap();
    let launch = [
        ("ImageId", Shop::IMAGE),
        ("InstanceType", "t3.large"),
        ("SubnetId", SUBNETS[0]),
        ("SecurityGroupId.1", own_group),
        ("SecurityGroupId.2", SECURITY_GROUP),
        ("IamInstanceProfile.Name", Workers::PROFILE),
        ("UserData", USER_DATA),
        ("MinCount", "1"),
        ("MaxCount", "1"),
        ("TagSpecification.1.ResourceType", "instance"),
        ("TagSpecification.1.Tag.1.Key", "Name"),
        ("TagSpecification.1.Tag.1.Value", name),
        ("TagSpecification.1.Tag.2.Key", "sigs.k8s.io/cluster-api-provider-aws/cluster/tern"),
        ("TagSpecification.1.Tag.2.Value", "owned"),
    ];
    assert!(stage.outsider().ec2("RunInstances", &launch));
    stage.pass(minutes(5)).await;
    let mut instances = live(stage).into_iter();
    let instance = instances.find(|it| it.tags["Name"] == name).unwrap();
    let pointers = json!({
        "cluster.x-k8s.io/cluster-name": "tern",
        "cluster.x-k8s.io/cluster-namespace": NAMESPACE,
        "cluster.x-k8s.io/machine": name,
        "cluster.x-k8s.io/owner-kind": "MachineSet",
        "cluster.x-k8s.io/owner-name": SET,
        "cluster.x-k8s.io/labels-from-machine": "",
    });
    let patch = format!("PATCH /api/v1/nodes/{}", instance.node.expect("it has joined"));
    let node =
        stage.sandbox.administer("tern", &patch, &json!({"metadata": {"annotations": pointers}}));
    let provider_id = node.unwrap()["spec"]["providerID"].take();

    let template = |it: &Manifest| it.object().spec()["template"]["spec"].clone();
    let host = object(INFRASTRUCTURE_GROUP, "AWSMachine", name, template(&workers.template))
        .with("providerID", &provider_id)
        .with("instanceID", instance.id)
        .with("cloudInit.secureSecretsBackend", "secrets-manager");
    let config = object(BOOTSTRAP_GROUP, "EKSConfig", name, json!({}));
    let machine = object(GROUP, "Machine", name, template(&workers.deployment))
        .with("providerID", provider_id)
        .with("infrastructureRef", referring_to(&host))
        .with("bootstrap", json!({"configRef": referring_to(&config), "dataSecretName": name}))
        .with("deletion.nodeDeletionTimeoutSeconds", 10);
    [machine, host, config].map(|it| member(it, SET, HASH))
}

#[tokio::test(start_paused = true)]
async fn a_deployment_keeps_upstreams_machines_until_its_template_changes() {
    let (mut stage, eks) = (with_profile(), Eks::new("tern"));
    declare(&stage, json!({"kind": "image", "id": Shop::IMAGE, "name": "amazon-eks-node-1.32-v1"}));
    bring_about(&mut stage, eks.all()).await;
    let roles = format!(
        "- groups:\n  - system:bootstrappers\n  - system:nodes\n  rolearn: {}\n  \
         username: system:node:{{{{EC2PrivateDNSName}}}}\n",
        role_arn(Workers::PROFILE)
    );
    let aws_auth =
        json!({"kind": "ConfigMap", "metadata": {"name": "aws-auth"}, "data": {"mapRoles": roles}});
    let create = "POST /api/v1/namespaces/kube-system/configmaps";
    stage.sandbox.administer("tern", create, &aws_auth).unwrap();

    let workers = Workers::new("web", "tern").booting("EKSConfigTemplate", &json!({}));
    let workers = workers.launching("ami.id", Shop::IMAGE).with("replicas", 2);
    let workers = workers.with("selector.matchLabels", json!({labels::DEPLOYMENT_NAME: "web"}));
    let workers = workers.with("template.metadata.labels", json!({labels::DEPLOYMENT_NAME: "web"}));
    let earlier = workers.with("template.spec.version", "v1.31.0");
    let mut members =
        vec![machine_set(&workers, SET, HASH, 2), machine_set(&earlier, "web-old", "1-old", 0)];
    for name in ["web-x7k2p-aaaaa", "web-x7k2p-bbbbb"] {
        members.extend(machine(&mut stage, &eks, &workers, name).await);
    }
    let theirs = live(&stage);

    let edited = workers.launching("rootVolume.size", 80);
    let route = stage.plan(&adopting(members.iter().chain(edited.all()))).await;
    assert_eq!(route.steps.iter().filter(|it| it.verb == Verb::Replace).count(), 2);
    let adopted = adopting(members.iter().chain(workers.all()));
    assert_only_adopts(&stage.plan(&adopted).await);

    assert_eq!(attempt(&mut stage, members.iter().chain(workers.all())).await, NONE);
    wait(&stage, &workers.deployment, "not-ours").await;
    let mut changes = converge(&mut stage, &adopted).await;
    // Each Node gets the empty lists of the annotations and taints that come from its Machine.
    changes.retain(|it| it != "PatchNode tern");
    assert_only_tags(&changes);
    assert_eq!(ids(&live(&stage)), ids(&theirs));
    assert_eq!(stored(&stage, &workers.deployment).await.status()["upToDateReplicas"], 2);

    let workers = workers.with("replicas", 3);
    bring_about(&mut stage, workers.all()).await;
    let machines = all(&stage, "Machine").await;
    let hashes = machines.iter().map(|it| it.metadata.labels[labels::TEMPLATE_HASH].as_str());
    assert_eq!(Vec::from_iter(hashes), [HASH; 3]);

    converge(&mut stage, workers.launching("instanceType", "m5.xlarge").all()).await;
    let types = Vec::from_iter(live(&stage).into_iter().map(|it| it.instance_type));
    assert_eq!(types, ["m5.xlarge"; 3]);
    assert_eq!(all(&stage, "MachineSet").await.len(), 1);
}

#[tokio::test(start_paused = true)]
async fn an_older_cluster_gets_no_security_group_and_its_pool_rolls_only_for_an_upgrade() {
    let mut stage = bare_cluster(&[("kubernetes.io/cluster/tern", "owned")]).await;
    declare(&stage, json!({"kind": "image", "id": Shop::IMAGE, "name": "our-nodes"}));
    declare(
        &stage,
        json!({"kind": "launchTemplate", "id": "lt-1", "name": "tern-general", "versions": 5,
               "imageId": Shop::IMAGE}),
    );
    let group = json!({
        "nodegroupName": "general",
        "nodeRole": role_arn("nodes"),
        "subnets": SUBNETS,
        "scalingConfig": {"minSize": 1, "desiredSize": 2, "maxSize": 2},
        "launchTemplate": {"id": "lt-1", "version": "5"},
    });
    eks_call(&mut stage, "POST /clusters/tern/node-groups", group).await;
    eks_call(&mut stage, "POST /clusters/tern/updates", json!({"version": "1.32"})).await;

    let eks = Eks::new("tern").with("network.securityGroupOverrides", ());
    let pool = Pool::new("general", "tern").with("amiType", ()).pinned("v1.32.0");
    let pool = pool.with("awsLaunchTemplate.ami.id", Shop::IMAGE);
    let adopted = adopting(eks.all().into_iter().chain(pool.all()));
    assert_only_adopts(&stage.plan(&adopted).await);
    assert_only_tags(&converge(&mut stage, &adopted).await);

    let changes = converge(&mut stage, eks.with("version", "v1.33.0").all()).await;
    assert_eq!(changes, ["UpdateNodegroupVersion general", "UpdateClusterVersion tern"]);
}

#[tokio::test(start_paused = true)]
async fn acks_objects_are_adopted_with_its_tags_and_the_defaults_that_it_wrote_back() {
    let tags = [
        ("services.k8s.aws/controller-version", "eks-1.20.0"),
        ("services.k8s.aws/namespace", NAMESPACE),
    ];
    let (mut stage, as_map) = (bare_cluster(&tags).await, Value::from_iter(tags));
    let group = json!({
        "nodegroupName": "general",
        "nodeRole": role_arn("nodes"),
        "subnets": SUBNETS,
        "scalingConfig": {"minSize": 1, "desiredSize": 2, "maxSize": 9},
        "tags": as_map,
    });
    eks_call(&mut stage, "POST /clusters/tern/node-groups", group).await;
    let cni = json!({"addonName": "vpc-cni", "tags": as_map});
    eks_call(&mut stage, "POST /clusters/tern/addons", cni).await;

    let as_list = tags.map(|(key, value)| json!({"key": key, "value": value}));
    let roles = [cluster_role("plane"), node_role("nodes")];
    let roles = roles.map(|it| it.with("path", "/").with("maxSessionDuration", 3600));
    let logs = ["api", "audit", "authenticator", "controllerManager", "scheduler"];
    let plane = cluster("tern", "plane")
        .with("accessConfig.authenticationMode", "CONFIG_MAP")
        .with("kubernetesNetworkConfig.ipFamily", "ipv4")
        .with("kubernetesNetworkConfig.elasticLoadBalancing.enabled", false)
        .with("logging.clusterLogging", json!([{"enabled": false, "types": logs}]))
        .with("resourcesVPCConfig.endpointPublicAccess", true)
        .with("resourcesVPCConfig.endpointPrivateAccess", false)
        .with("resourcesVPCConfig.publicAccessCIDRs", ["0.0.0.0/0"])
        .with("upgradePolicy.supportType", "EXTENDED");
    let found = in_cloud(&stage, "nodegroups", "tern/general");
    let nodes =
        ["amiType", "capacityType", "diskSize", "instanceTypes", "releaseVersion", "version"]
            .iter()
            .fold(node_group("general", "tern", "nodes"), |it, field| it.with(field, &found[field]))
            .with("updateConfig.maxUnavailable", 1);
    let parts = [plane, nodes, addon("vpc-cni", "tern")].map(|it| it.with("tags", &as_map));
    let adopted = adopting(roles.map(|it| it.with("tags", &as_list)).iter().chain(&parts));

    let route = stage.plan(&adopted).await;
    assert_only_adopts(&route);
    assert_eq!(route.warnings, []);
    assert_eq!(BTreeSet::from_iter(route.steps.iter().map(|it| &it.object)).len(), 5);
    assert_only_tags(&converge(&mut stage, &adopted).await);
    assert_eq!(in_cloud(&stage, "nodegroups", "tern/general")["tags"][tags[0].0], tags[0].1);
}
