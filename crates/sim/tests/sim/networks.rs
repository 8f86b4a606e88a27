//! The network of a Cluster API control plane: its shape, and whose it is.

use std::collections::BTreeSet;

use kedge_sim::capi::Eks;
use serde_json::Value;

use crate::routes::shown;
use crate::support::*;

const PROVIDER: &str = "sigs.k8s.io/cluster-api-provider-aws";

/// The cluster `tern`, with a network of its own.
pub fn tern(network: Value) -> Eks {
    Eks::new("tern").with("network", network)
}

/// The ID of each thing in EC2 with this `Name`.
pub fn ids(stage: &Stage, name: &str) -> Vec<String> {
    let mut named = stage.sandbox.resources();
    named.retain(|it| it.arn.contains(":ec2:") && it.tags.get("Name").is_some_and(|it| it == name));
    named.iter().map(|it| it.arn.rsplit('/').next().unwrap().into()).collect()
}

pub fn assert_nothing_left(stage: &Stage) {
    assert_eq!(Vec::from_iter(stage.sandbox.resources().into_iter().map(|it| it.arn)), NONE);
}

fn subnet(stage: &Stage, role: &str, zone: &str) -> Value {
    in_cloud(stage, "subnets", &format!("tern-subnet-{role}-{REGION}{zone}"))
}

fn listed(name: &str, n: u8, zone: &str, is_public: bool) -> Value {
    let (cidr, zone) = (format!("10.1.{n}.0/24"), format!("{REGION}{zone}"));
    json!({"id": name, "cidrBlock": cidr, "availabilityZone": zone, "isPublic": is_public})
}

fn operations(mutations: &[String]) -> BTreeSet<&str> {
    mutations.iter().filter_map(|it| it.split(' ').next()).collect()
}

/// An empty store, and a cluster whose network has only upstream's tags.
async fn as_upstreams(eks: &Eks) -> Stage {
    let mut stage = running(eks.all()).await;
    stage.stop();
    for resource in stage.sandbox.resources().iter().filter(|it| it.arn.contains(":ec2:")) {
        let id = resource.arn.rsplit('/').next().unwrap();
        for key in resource.tags.keys().filter(|key| key.starts_with("kedge/")) {
            assert!(
                stage.outsider().ec2("DeleteTags", &[("ResourceId.1", id), ("Tag.1.Key", key)])
            );
        }
    }
    stage.replace_store("main");
    stage
}

/// Checks that a new store finds it all and changes nothing, and then deletes it all.
async fn lose_the_store_and_delete(mut stage: Stage, eks: &Eks) {
    stage.replace_store("main");
    assert_eq!(converge(&mut stage, eks.all()).await, NONE);
    let mut refused = remove(&mut stage, eks.all()).await;
    refused.retain(|it| it.ends_with("DependencyViolation"));
    assert_eq!(refused, NONE);
    assert_nothing_left(&stage);
}

#[tokio::test(start_paused = true)]
async fn the_default_network_is_upstreams_as_planned_and_costs_few_reads() {
    let (mut stage, eks) = (Stage::new(0), tern(Value::Null));
    let route = stage.plan(eks.all()).await;
    let made = converge(&mut stage, eks.all()).await;
    for (planned, operation, count) in [
        ("create VPC", "CreateVpc ", 1),
        ("create subnet", "CreateSubnet ", 6),
        ("create internet gateway", "CreateInternetGateway ", 1),
        ("create Elastic IP", "AllocateAddress ", 3),
        ("create NAT", "CreateNatGateway ", 3),
        ("create route table", "CreateRouteTable ", 6),
        ("route 0.0.0.0/0", "CreateRoute ", 6),
        ("associate subnet", "AssociateRouteTable ", 6),
        ("create security group", "CreateSecurityGroup ", 1),
    ] {
        let planned = route.steps.iter().filter(|it| it.what.starts_with(planned)).count();
        let made = made.iter().filter(|it| it.starts_with(operation)).count();
        assert_eq!((planned, made), (count, count), "{operation}\n{}", shown(&route));
    }
    let last = |operation| made.iter().rposition(|it| it.starts_with(operation)).unwrap();
    assert!(last("AssociateRouteTable") < last("CreateCluster"));
    assert!(route.steps.iter().any(|it| it.what == "create EKS cluster tern"));

    let ranges = |role| ["a", "b", "c"].map(|zone| subnet(&stage, role, zone)["cidrBlock"].take());
    assert_eq!(ranges("public"), ["10.0.0.0/20", "10.0.16.0/20", "10.0.32.0/20"]);
    assert_eq!(ranges("private"), ["10.0.64.0/18", "10.0.128.0/18", "10.0.192.0/18"]);
    let tags = subnet(&stage, "private", "a")["tags"].take();
    assert_eq!(tags["kubernetes.io/role/internal-elb"], "1");
    assert_eq!(tags["kubernetes.io/cluster/tern"], "owned");
    assert_eq!(tags[format!("{PROVIDER}/cluster/tern")], "owned");
    assert_eq!(condition(&stage, &eks.control_plane, "NatGatewaysReady").await, "True");
    let status = stored(&stage, &eks.control_plane).await.status()["networkStatus"].clone();
    assert_eq!(status["securityGroups"]["node-eks-additional"]["name"], "tern-node-eks-additional");

    let mark = stage.mark();
    stage.pass(minutes(20)).await;
    let reads = stage.calls_since(mark).into_iter().filter(|it| it.service == "ec2").count();
    assert_eq!((stage.noise_since(mark), reads), (vec![], 2 * 10));

    let orphans = kedge_engine::orphans(Vec::new(), &stage.cloud(), &stage.options).await.unwrap();
    assert!(orphans.iter().any(|(id, _)| id.to_string() == "network tern/tern"), "{orphans:?}");
    lose_the_store_and_delete(stage, &eks).await;
}

#[tokio::test(start_paused = true)]
async fn ipv6_and_a_range_for_pods_get_their_subnets_and_zones_never_change() {
    let vpc = json!({"ipv6": {}, "availabilityZoneUsageLimit": 2, "subnetSchema": "PreferPublic"});
    let eks = tern(json!({"vpc": vpc}));
    let mut stage = running(eks.all()).await;
    assert_eq!(subnet(&stage, "public", "b")["cidrBlock"], "10.0.128.0/18");
    let routes = in_cloud(&stage, "route_tables", &format!("tern-rt-private-{REGION}a"));
    assert!(routes["routes"]["::/0"].to_string().contains("tern-eigw"), "{routes:#}");

    let eks = eks.with("secondaryCidrBlock", "100.64.0.0/16");
    converge(&mut stage, eks.all()).await;
    let for_pods = subnet(&stage, "secondary", "b");
    assert_eq!(for_pods["cidrBlock"], "100.64.128.0/17");
    assert_eq!(for_pods["tags"][format!("{PROVIDER}/association")], "secondary");

    let eks = eks.with("network.vpc.availabilityZoneUsageLimit", 3);
    let eks = eks.with("network.vpc.availabilityZoneSelection", "Random");
    assert_eq!(converge(&mut stage, eks.all()).await, NONE);
    let warnings = summary(&stage, &eks.control_plane).await.warnings;
    assert!(warnings.iter().any(|it| it.contains("keeps the 2 zones")), "{warnings:?}");

    let swapped = eks.with("network.vpc.subnetSchema", "PreferPrivate");
    assert_eq!(attempt(&mut stage, swapped.all()).await, NONE);
    wait(&stage, &eks.control_plane, "immutable-field").await;
    lose_the_store_and_delete(stage, &eks).await;
}

#[tokio::test(start_paused = true)]
async fn listed_subnets_tags_and_rules_follow_the_spec_and_leave_what_others_add() {
    let mut subnets = vec![
        listed("edge", 0, "a", true),
        listed("one", 1, "a", false),
        listed("two", 2, "b", false),
    ];
    subnets[1]["tags"] = json!({"tier": "data"});
    let rule = |port: u16| {
        json!([{"description": "office", "protocol": "tcp", "fromPort": port, "toPort": port,
            "cidrBlocks": ["192.0.2.0/24"]}])
    };
    let vpc = json!({"cidrBlock": "10.1.0.0/16", "emptyRoutesDefaultVPCSecurityGroup": true,
        "privateDnsHostnameTypeOnLaunch": "resource-name"});
    let eks = tern(json!({"vpc": vpc, "subnets": subnets}))
        .with("network.additionalControlPlaneIngressRules", rule(8443))
        .with("additionalTags", json!({"team": "platform"}))
        .with("restrictPrivateSubnets", true);
    let mut stage = Stage::new(0);
    let made = converge(&mut stage, eks.all()).await;
    assert!(operations(&made).contains("RevokeSecurityGroupEgress"));
    assert_eq!(ids(&stage, "tern-nat").len(), 1);
    let request = calls(&stage, Mark::default(), "CreateCluster").remove(0).parameters;
    assert_eq!(request["resourcesVpcConfig"]["subnetIds"].as_array().unwrap().len(), 2);

    let one = ids(&stage, "one").remove(0);
    let tag = [("ResourceId.1", one.as_str()), ("Tag.1.Key", "theirs"), ("Tag.1.Value", "x")];
    assert!(stage.outsider().ec2("CreateTags", &tag));
    subnets[1]["tags"] = json!({});
    let eks = eks
        .with("network.subnets", &subnets)
        .with("network.additionalControlPlaneIngressRules", rule(9443))
        .with("additionalTags", json!({"cost": "42"}));
    converge(&mut stage, eks.all()).await;
    let tags = in_cloud(&stage, "subnets", "one")["tags"].take();
    let has = ["cost", "theirs", "team", "tier"].map(|key| tags.get(key).is_some());
    assert_eq!(has, [true, true, false, false]);
    let group = in_cloud(&stage, "security_groups", "tern-node-eks-additional").to_string();
    assert!(group.contains("9443") && !group.contains("8443"), "{group}");

    // The public subnet has the way out of the other two.
    subnets[0] = listed("other", 3, "b", true);
    let eks = eks.with("network.subnets", &subnets);
    let changes = converge(&mut stage, eks.all()).await;
    assert!(operations(&changes).contains("ReplaceRoute"), "{changes:?}");
    assert_eq!(ids(&stage, "edge").len(), 1);
    lose_the_store_and_delete(stage, &eks).await;
}

#[tokio::test(start_paused = true)]
async fn a_way_out_stays_when_the_list_is_reordered_or_someone_has_chosen_another() {
    let mut subnets = vec![
        listed("edge", 0, "b", true),
        listed("spare", 1, "b", true),
        listed("inner", 2, "c", false),
    ];
    let eks = tern(json!({"vpc": {"cidrBlock": "10.1.0.0/16"}, "subnets": subnets}))
        .with("secondaryCidrBlock", "100.64.0.0/16");
    let mut stage = running(eks.all()).await;
    subnets.swap(0, 1);
    assert_eq!(converge(&mut stage, eks.with("network.subnets", &subnets).all()).await, NONE);

    let table = ids(&stage, &format!("tern-rt-private-{REGION}c")).remove(0);
    let route = [
        ("RouteTableId", table.as_str()),
        ("DestinationCidrBlock", "0.0.0.0/0"),
        ("TransitGatewayId", "tgw-0123456789abcdef0"),
    ];
    assert!(stage.outsider().ec2("ReplaceRoute", &route));
    subnets.push(listed("later", 3, "a", false));
    let changes = converge(&mut stage, eks.with("network.subnets", &subnets).all()).await;
    assert!(!operations(&changes).contains("ReplaceRoute"), "{changes:?}");
    let warnings = summary(&stage, &eks.control_plane).await.warnings;
    assert!(warnings.iter().any(|it| it.contains("is someone else's, and stays")), "{warnings:?}");
    assert_eq!(subnet(&stage, "secondary", "a")["cidrBlock"], "100.64.128.0/18");
}

#[tokio::test(start_paused = true)]
async fn a_network_that_upstream_made_for_a_namesake_is_not_adopted() {
    let eks = tern(json!({"vpc": {"availabilityZoneUsageLimit": 2}}));
    let stage = as_upstreams(&eks).await;
    let other = eks.with("eksClusterName", "other");
    let route = stage.plan(&other.all().map(|it| it.annotated("kedge/adopt", "true"))).await;
    assert!(route.steps.iter().any(|it| it.what.starts_with("create VPC")), "{}", shown(&route));
}

#[tokio::test(start_paused = true)]
async fn what_upstream_made_is_read_until_it_is_adopted_with_tags_alone() {
    let eks = tern(json!({"vpc": {"availabilityZoneUsageLimit": 2}}));
    let mut stage = as_upstreams(&eks).await;
    assert_eq!(attempt(&mut stage, eks.all()).await, NONE);
    wait(&stage, &eks.control_plane, "not-ours").await;

    let mut exported = eks.with("network.vpc.id", &ids(&stage, "tern-vpc")[0]);
    stage.replace_store("main");
    assert_eq!(attempt(&mut stage, exported.all()).await, NONE);
    exported.cluster = exported.cluster.annotated("kedge/adopt", "true");
    let route = stage.plan(exported.all()).await;
    assert!(route.steps.iter().all(|it| it.verb == kedge_plan::Verb::Adopt), "{}", shown(&route));
    let changes = converge(&mut stage, exported.all()).await;
    assert_eq!(operations(&changes), ["CreateTags"].into());

    let (nat, mark) = (ids(&stage, "tern-nat").remove(0), stage.mark());
    assert!(stage.outsider().ec2("DeleteNatGateway", &[("NatGatewayId", &nat)]));
    stage.pass(minutes(25)).await;
    let changes = stage.mutations_since(mark);
    assert_eq!(operations(&changes), ["CreateNatGateway", "ReplaceRoute"].into());
    exported.cluster = eks.cluster.clone();
    lose_the_store_and_delete(stage, &exported).await;
}

#[tokio::test(start_paused = true)]
async fn namesakes_have_their_own_networks_and_their_own_groups_in_one_vpc() {
    let own = tern(json!({"vpc": {"availabilityZoneUsageLimit": 2}}));
    let shared = Eks::new("tern").with("network.securityGroupOverrides", ());
    for eks in [own, shared] {
        let eks = eks.with("eksClusterName", ());
        let [first, second] = ["east", "west"].map(|it| eks.all().map(|m| m.moved(it, "tern")));
        let mut stage = running(first.iter().chain(&second)).await;
        assert_eq!(ids(&stage, "tern-node-eks-additional").len(), 2);
        remove(&mut stage, &first).await;
        assert_eq!(converge(&mut stage, &second).await, NONE);
        remove(&mut stage, &second).await;
        assert_nothing_left(&stage);
    }
}

#[tokio::test(start_paused = true)]
async fn an_existing_vpc_is_only_read_and_a_subnet_that_it_lacks_is_named() {
    let eks = Eks::new("tern").with("network.nodePortIngressRuleCidrBlocks", ["10.0.0.0/8"]);
    let wrong = eks.with("network.subnets", json!([{"id": SUBNETS[0]}, {"id": "subnet-0123abcd"}]));
    let mut stage = Stage::new(0);
    attempt(&mut stage, wrong.all()).await;
    let missing = wait(&stage, &eks.control_plane, "resource-missing").await;
    assert!(missing.message.ends_with("has no subnet subnet-0123abcd"), "{missing:?}");

    converge(&mut stage, eks.with("network.subnets", ()).all()).await;
    let warnings = summary(&stage, &eks.control_plane).await.warnings;
    assert!(warnings.iter().any(|it| it.contains("nodePortIngressRuleCidrBlocks has no effect")));
    attempt(&mut stage, eks.with("network.vpc", ()).with("network.subnets", ()).all()).await;
    wait(&stage, &eks.control_plane, "immutable-field").await;

    remove(&mut stage, eks.all()).await;
    let calls = stage.calls_since(Mark::default());
    assert_eq!(calls.iter().find(|it| it.service == "ec2" && it.mutating), None);
}
