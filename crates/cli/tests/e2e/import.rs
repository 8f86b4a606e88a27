//! A way in and out: a cluster that boto3 made is imported, adopted, upgraded and released.

use serde_json::{Value, json};

use crate::support::manifests::{CLUSTER_POLICY, SUBNETS, allow, role_arn, trust};
use crate::support::{Boto, Cluster, Server, User, each, eventually};

const NAME: &str = "Shop_EU";

fn make_role(boto: &mut Boto, name: &str, service: &str, policies: &[&str]) {
    let (trust, tags) = (trust(service).to_string(), json!([{"Key": "team", "Value": "shop"}]));
    let role = json!({"RoleName": name, "AssumeRolePolicyDocument": trust, "Tags": tags});
    boto.call("iam.create_role", role);
    for policy in policies {
        boto.call("iam.attach_role_policy", json!({"RoleName": name, "PolicyArn": policy}));
    }
}

/// Repeats a create until IAM and the cluster are ready for it.
fn make(boto: &mut Boto, kind: &str, request: &Value) {
    eventually(kind, || boto.attempt(&format!("eks.create_{kind}"), request.clone()).ok());
}

fn make_clusters(boto: &mut Boto) {
    let reads = json!({"PolicyName": "reads", "PolicyDocument": allow("s3:GetObject").to_string()});
    let reads = boto.call("iam.create_policy", reads)["Policy"]["Arn"].take();
    let [worker, registry, cni] =
        ["EKSWorkerNodePolicy", "EC2ContainerRegistryReadOnly", "EKS_CNI_Policy"]
            .map(|name| format!("arn:aws:iam::aws:policy/Amazon{name}"));
    make_role(boto, "plane", "eks", &[CLUSTER_POLICY]);
    make_role(boto, "Shop_Nodes", "ec2", &[&worker, &registry, &cni, reads.as_str().unwrap()]);
    make_role(boto, "admins", "ec2", &[]);
    let logs = allow("logs:PutLogEvents").to_string();
    let inline = json!({"RoleName": "Shop_Nodes", "PolicyName": "logs", "PolicyDocument": logs});
    boto.call("iam.put_role_policy", inline);
    let data = json!({"InstanceType": "m5.large"});
    let template = json!({"LaunchTemplateName": "batch", "LaunchTemplateData": data});
    boto.call("ec2.create_launch_template", template);

    for name in [NAME, "other"] {
        let cluster = json!({
            "name": name, "version": "1.31", "roleArn": role_arn("plane"), "tags": {"team": "shop"},
            "resourcesVpcConfig": {"subnetIds": SUBNETS},
            "accessConfig": {"authenticationMode": "API"},
            "logging": {"clusterLogging": [{"enabled": true, "types": ["api", "audit"]}]},
        });
        make(boto, "cluster", &cluster);
    }
    let mut group = json!({
        "clusterName": NAME, "nodegroupName": "web", "nodeRole": role_arn("Shop_Nodes"),
        "subnets": SUBNETS, "labels": {"tier": "web"},
        "scalingConfig": {"minSize": 1, "maxSize": 3, "desiredSize": 1},
    });
    make(boto, "nodegroup", &group);
    (group["nodegroupName"], group["launchTemplate"]) = (json!("batch"), json!({"name": "batch"}));
    make(boto, "nodegroup", &group);
    make(boto, "addon", &json!({"clusterName": NAME, "addonName": "vpc-cni"}));
    let mut entry = json!({"clusterName": NAME, "principalArn": role_arn("admins")});
    make(boto, "access_entry", &entry);
    entry["policyArn"] = json!("arn:aws:eks::aws:cluster-access-policy/AmazonEKSViewPolicy");
    entry["accessScope"] = json!({"type": "cluster"});
    boto.call("eks.associate_access_policy", entry);
    for (kind, name) in [("nodegroup", "web"), ("nodegroup", "batch"), ("addon", "vpc-cni")] {
        let (call, key) = (format!("eks.describe_{kind}"), format!("{kind}Name"));
        let request = json!({"clusterName": NAME, key: name});
        eventually(name, || {
            (boto.call(&call, request.clone())[kind]["status"] == "ACTIVE").then_some(())
        });
    }
}

#[test]
fn a_cluster_that_boto3_made_is_imported_adopted_upgraded_and_released() {
    let server = Server::start();
    make_clusters(&mut Boto::of(&server.url));
    let (user, before, made) = (server.user(), server.world(), server.mutations().len());
    let files = user.files();
    user.run("import eks nothing").fails_with("has no cluster nothing in us-west-2");
    let imported = user.run("import eks Shop_EU -n shop").ok();
    let imported = imported.says("plane is only named by its ARN").says("EKS manages it");
    assert_eq!((user.files(), server.mutations().len()), (files, made));
    insta::assert_snapshot!(imported.stdout);
    user.write("shop.yaml", &imported.stdout);

    let objects = imported.stdout.matches("---\n").count();
    let plan = user.run("plan --adopt -f shop.yaml -o json").ok().json();
    assert_eq!(each(&plan["steps"], "/action"), vec!["adopt"; objects], "{plan:#}");
    assert_eq!(plan["waits"], json!([]));
    user.run("apply --adopt --yes -f shop.yaml").ok();
    let changes = server.mutations().split_off(made);
    assert!(changes.iter().all(|it| it.starts_with("Tag")), "{changes:?}");

    user.run("release shop-eu -n shop").exits(1).says("needs --yes");
    let controller = user.controller("");
    user.run("release shop-eu -n shop --yes").ok().says("Released");
    drop(controller);
    assert_eq!(server.world(), before);
    assert_eq!(user.run("status -o json").ok().json()["objects"], json!([]));

    user.edit("shop.yaml", "version: \"1.31\"", "version: \"1.32\"");
    user.run("apply --adopt --yes -f shop.yaml").ok();
    let outcome = user.run("release shop-eu -n shop --yes -o json").ok().json();
    let cluster = json!({"kind": "Cluster", "namespace": "shop", "name": "shop-eu"});
    assert!(outcome["released"].as_array().unwrap().contains(&cluster), "{outcome}");
    let again = user.run("import eks Shop_EU -n shop").ok().stdout;
    assert_eq!(again, imported.stdout.replace("1.31", "1.32"));
    assert!(!server.world().to_string().contains("kedge/"));
}

#[test]
fn a_release_does_not_finish_the_deletion_of_something_else() {
    let server = Server::start();
    let user = server.user();
    let spec = json!({"name": "spare", "assumeRolePolicyDocument": trust("ec2").to_string()});
    let role = json!({
        "apiVersion": "iam.services.k8s.aws/v1alpha1", "kind": "Role",
        "metadata": {"name": "spare"}, "spec": spec,
    });
    user.write("spare.json", &role.to_string());
    user.run("apply --yes -f examples -f spare.json").ok();
    server.inject(&json!({"effect": "accessDenied", "operation": "DeleteRole"}));
    user.run("delete --yes --timeout 1ms -f spare.json").exits(3);
    user.run("release demo --yes").fails_with("has yet to delete or replace IAM role spare");
}

#[test]
fn a_cluster_on_vsphere_is_not_released() {
    let user = User::offline();
    user.write("harbor.yaml", include_str!("../../../../examples/anywhere.yaml"));
    user.run("apply --sandbox --timeout 1ms -f harbor.yaml").exits(3);
    user.run("release harbor").fails_with("cannot be released");
}

#[test]
fn on_kubernetes_released_objects_stay_until_an_adoption_takes_them_back() {
    let cluster = Cluster::installed();
    let _controller = cluster.controller("");
    let run = |line: &str| cluster.user.run(&format!("{line} --yes --kubeconfig kube"));
    let objects = || cluster.get("clusters.eks,nodegroups.eks,addons.eks,roles.iam").to_string();
    run("apply -f examples").ok();
    let world = cluster.server.world();

    run("release demo").ok();
    assert!(!cluster.server.world().to_string().contains("kedge/"));
    let left = objects();
    assert!(left.contains("kedge/released") && left.contains("demo-nodes"), "{left}");
    assert!(!left.contains("kedge/record") && !left.contains("\"kedge\":"), "{left}");
    assert!(!left.contains("\"finalizers\":"), "{left}");

    run("apply -f examples").fails_with("to take it back, add --adopt");
    run("apply --adopt -f examples").ok();
    assert_eq!(cluster.server.world(), world);
    assert!(!objects().contains("kedge/released"));

    // Only the pause holds the deletion back, and no object may go before all are marked.
    cluster.kubectl("annotate clusters.eks demo kedge/paused=true");
    cluster.kubectl("delete clusters.eks,nodegroups.eks,addons.eks --all --wait=false");
    let made = cluster.server.mutations().len();
    run("release demo").ok().says("those that are being deleted go");
    let changes = cluster.server.mutations().split_off(made);
    assert!(changes.iter().all(|it| it.starts_with("Untag")), "{changes:?}");
    assert!(!objects().contains("kedge/paused") && !objects().contains("demo-general"));
    run("release demo").ok().says("3 objects");
}
