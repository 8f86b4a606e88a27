use kedge_sandbox::{Config, Existing, Quotas, Sandbox};
use serde_json::json;

use crate::client::{CLUSTER, Client, ROLE, SUBNETS, assert_has, trusting};

#[test]
fn a_cluster_has_no_endpoint_until_it_is_active() {
    let aws = Client::new();
    aws.create_cluster(json!({})).ok();
    aws.wait(539);
    assert_has(&aws.describe(CLUSTER), &json!({"status": "CREATING", "endpoint": null}));
    aws.create_nodegroup(json!({})).refused("InvalidRequestException", "not in ACTIVE");
    aws.wait(1);
    let cluster = aws.describe(CLUSTER);
    assert!(cluster["endpoint"].is_string() && cluster["certificateAuthority"]["data"].is_string());
    let defaults = json!({
        "status": "ACTIVE",
        "version": "1.34",
        "accessConfig": {"authenticationMode": "CONFIG_MAP"},
        "resourcesVpcConfig": {"endpointPublicAccess": true, "publicAccessCidrs": ["0.0.0.0/0"]},
        "kubernetesNetworkConfig": {"ipFamily": "ipv4", "serviceIpv4Cidr": "10.100.0.0/16"},
    });
    assert_has(&cluster, &defaults);
}

#[test]
fn every_setting_comes_back() {
    let aws = Client::new();
    let key = "arn:aws:kms:us-west-2:123456789012:key/1";
    let outpost = "arn:aws:outposts:us-west-2:123456789012:outpost/op-1";
    aws.sandbox.declare(Existing::Key { arn: key.to_owned() }).unwrap();
    aws.sandbox.declare(Existing::Outpost { arn: outpost.to_owned() }).unwrap();
    let settings = json!({
        "accessConfig": {"authenticationMode": "API", "bootstrapClusterCreatorAdminPermissions": false},
        "computeConfig": {"enabled": true, "nodePools": ["system"], "nodeRoleArn": ROLE},
        "controlPlaneScalingConfig": {"tier": "tier-xl"},
        "deletionProtection": true,
        "encryptionConfig": [{"provider": {"keyArn": key}, "resources": ["secrets"]}],
        "kubeApiServerConfig": {"eventTtl": "30m", "serviceNodePortRange": {"minPort": 20000}},
        "kubeSchedulerConfig": {"nodeResourcesFit": {"scoringStrategy": {"type": "MostAllocated"}}},
        "kubernetesNetworkConfig": {"elasticLoadBalancing": {"enabled": true}, "ipFamily": "ipv6"},
        "outpostConfig": {"outpostArns": [outpost], "controlPlaneInstanceType": "m5.large"},
        "remoteNetworkConfig": {"remoteNodeNetworks": [{"cidrs": ["10.8.0.0/16"]}]},
        "resourcesVpcConfig": {"subnetIds": SUBNETS, "securityGroupIds": ["sg-0000000000000000d"]},
        "storageConfig": {"blockStorage": {"enabled": true}},
        "tags": {"team": "birds"},
        "upgradePolicy": {"supportType": "STANDARD"},
        "zonalShiftConfig": {"enabled": true},
    });
    aws.create_cluster(settings.clone()).ok();
    assert_has(&aws.describe(CLUSTER), &settings);
}

#[test]
fn eks_sees_each_change_to_a_role_ten_seconds_late() {
    let aws = Client::new();
    let create = || aws.create_cluster(json!({"roleArn": "arn:aws:iam::123456789012:role/cp"}));
    create().invalid("does not exist");
    aws.create_role("cp", json!({"Service": "ec2.amazonaws.com"})).ok();
    create().invalid("Error in role params");
    aws.wait(10);
    let trust = trusting(json!({"Service": "eks.amazonaws.com"}));
    aws.iam("UpdateAssumeRolePolicy", &[("RoleName", "cp"), ("PolicyDocument", &trust)]).ok();
    create().invalid("trusted entity is not correct");
    aws.wait(10);
    aws.attach("cp", "AmazonEKSClusterPolicy").ok();
    aws.wait(9);
    create().invalid("doesn't have the Amazon EKS Managed Policies");
    aws.wait(1);
    create().ok();
}

#[test]
fn bad_settings_are_refused_by_name() {
    let aws = Client::new();
    let key = json!([{"provider": {"keyArn": "arn:aws:kms:us-west-2:123456789012:key/1"}}]);
    for (settings, words) in [
        (json!({"name": "-tern"}), "must match"),
        (json!({"version": "1.27"}), "1.27"),
        (json!({"resourcesVpcConfig": {"subnetIds": [SUBNETS[0]]}}), "two different AZs"),
        (json!({"resourcesVpcConfig": {"subnetIds": ["subnet-1"]}}), "subnet-1"),
        (json!({"resourcesVpcConfig": 7}), "resourcesVpcConfig"),
        (json!({"kubernetesNetworkConfig": {"serviceIpv4Cidr": "8.0.0.0/16"}}), "private"),
        (json!({"computeConfig": {"enabled": true}}), "Auto Mode"),
        (json!({"encryptionConfig": key}), "key/1"),
        (json!({"tags": {"aws:x": ""}}), "reserved"),
        (json!({"clientRequestToken": "short"}), "33"),
    ] {
        aws.create_cluster(settings).invalid(words);
    }
    assert_eq!(aws.sandbox.resources(), []);
}

#[test]
fn an_update_holds_the_lock_before_it_shows() {
    let aws = Client::with_cluster();
    let started = aws.upgrade("1.33");
    assert_eq!(aws.describe(CLUSTER)["status"], "ACTIVE");
    aws.configure(json!({"deletionProtection": true})).refused("ResourceInUseException", "update");
    aws.wait(5);
    assert_has(&aws.describe(CLUSTER), &json!({"status": "UPDATING", "version": "1.32"}));
    let tags = "/tags/arn%3Aaws%3Aeks%3Aus-west-2%3A123456789012%3Acluster%2Ftern";
    aws.post(tags, json!({"tags": {"a": "1", "b": "2"}})).ok();
    aws.delete(&format!("{tags}?tagKeys=a")).ok();
    assert_eq!(aws.finish(started, "")["status"], "Successful");
    assert_has(&aws.describe(CLUSTER), &json!({"status": "ACTIVE", "version": "1.33"}));
    assert_eq!(aws.describe(tags), json!({"b": "2"}));
}

#[test]
fn each_kind_of_change_is_its_own_update_and_is_refused_a_second_time() {
    let aws = Client::with_cluster();
    let auto_mode = json!({
        "computeConfig": {"enabled": true},
        "kubernetesNetworkConfig": {"elasticLoadBalancing": {"enabled": true}},
        "storageConfig": {"blockStorage": {"enabled": true}},
    });
    let vpc = |config| json!({"resourcesVpcConfig": config});
    let remote = json!({"remotePodNetworks": [{"cidrs": ["10.9.0.0/16"]}]});
    for (kind, change) in [
        ("Logging", json!({"logging": {"clusterLogging": [{"types": ["api"], "enabled": true}]}})),
        ("EndpointAccess", vpc(json!({"endpointPrivateAccess": true}))),
        ("VpcConfig", vpc(json!({"securityGroupIds": ["sg-0000000000000000d"]}))),
        ("ControlPlaneEgress", vpc(json!({"controlPlaneEgressMode": "CUSTOMER_ROUTED"}))),
        ("AccessConfig", json!({"accessConfig": {"authenticationMode": "API_AND_CONFIG_MAP"}})),
        ("UpgradePolicy", json!({"upgradePolicy": {"supportType": "STANDARD"}})),
        ("ZonalShiftConfig", json!({"zonalShiftConfig": {"enabled": true}})),
        ("DeletionProtection", json!({"deletionProtection": true})),
        ("RemoteNetworkConfig", json!({"remoteNetworkConfig": remote})),
        ("ControlPlaneScalingConfig", json!({"controlPlaneScalingConfig": {"tier": "tier-xl"}})),
        ("ControlPlaneComponentConfig", json!({"kubeApiServerConfig": {"eventTtl": "10m"}})),
        ("AutoMode", auto_mode),
    ] {
        assert_eq!(aws.finish(aws.configure(change.clone()), "")["type"], format!("{kind}Update"));
        aws.configure(change).invalid("No changes needed");
    }
}

#[test]
fn updates_that_aws_forbids_are_refused() {
    let aws = Client::with_cluster();
    for (change, words) in [
        (json!({}), "not provided"),
        (json!({"deletionProtection": true, "zonalShiftConfig": {"enabled": true}}), "Only one"),
        (json!({"accessConfig": {"authenticationMode": "API"}}), "authentication mode update"),
        (json!({"computeConfig": {"enabled": false}}), "Auto Mode"),
        (json!({"resourcesVpcConfig": {"endpointPublicAccess": false}}), "both be false"),
    ] {
        aws.configure(change).invalid(words);
    }
    aws.upgrade("1.34").invalid("from 1.32 to 1.34");
    aws.upgrade("1.31").invalid("from 1.32 to 1.31");
}

#[test]
fn an_upgrade_can_be_rolled_back_for_seven_days() {
    let aws = Client::with_cluster();
    aws.finish(aws.upgrade("1.33"), "");
    assert_eq!(aws.finish(aws.upgrade("1.32"), "")["type"], "VersionRollback");
    aws.finish(aws.upgrade("1.33"), "");
    aws.wait(7 * 24 * 3600);
    aws.upgrade("1.32").invalid("Unsupported");
}

#[test]
fn a_token_repeats_the_first_answer_and_binds_its_parameters() {
    let aws = Client::new();
    let token = "t".repeat(36);
    let first = aws.create_cluster(json!({"clientRequestToken": token})).ok();
    aws.settle();
    assert_eq!(aws.create_cluster(json!({"clientRequestToken": token})), first);
    aws.create_cluster(json!({"clientRequestToken": token, "name": "gull"})).invalid("token");
    aws.create_cluster(json!({})).refused("ResourceInUseException", "already exists");
}

#[test]
fn a_protected_cluster_cannot_be_deleted() {
    let aws = Client::with_cluster();
    aws.finish(aws.configure(json!({"deletionProtection": true})), "");
    aws.delete(CLUSTER).refused("InvalidRequestException", "protection");
}

#[test]
fn clusters_are_paged_and_counted_against_the_quota() {
    let quotas = Quotas { clusters: 2, ..Quotas::default() };
    let aws = Client::over(|config| Sandbox::new(Config { quotas, ..config })).and_cluster();
    aws.create_cluster(json!({"name": "gull"})).ok();
    aws.create_cluster(json!({"name": "skua"})).refused("ResourceLimitExceededException", "2");
    let first = aws.get("/clusters?maxResults=1").json();
    assert_eq!(first["clusters"], json!(["gull"]));
    let next = format!("/clusters?nextToken={}", first["nextToken"].as_str().unwrap());
    assert_eq!(aws.get(&next).json(), json!({"clusters": ["tern"]}));
}
