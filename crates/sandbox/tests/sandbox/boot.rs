use std::io::Write;

use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::Compression;
use flate2::write::GzEncoder;
use kedge_sandbox::{Effect, Fault};
use serde_json::{Value, json};

use crate::client::{CLUSTER, Client, SUBNETS, assert_has};
use crate::instances::{AL2, AL2023, launch, profile, run};
use crate::nodes::{joining, optimised_image};
use crate::sdk::{self, ok};

const NODE_ROLE: &str = "arn:aws:iam::123456789012:role/nodes";
const ASKING: &str = "#!/bin/bash\n/etc/eks/bootstrap.sh tern\n";

/// A client with the cluster `tern` and the instance profile `nodes`.
fn with_cluster(settings: Value) -> Client {
    let aws = Client::new();
    aws.create_cluster(settings).ok();
    let profile = NODE_ROLE.replace(":role", ":instance-profile");
    aws.sandbox.assume_instance_profile_exists(&profile).unwrap();
    aws.settle();
    aws
}

fn map_in_aws_auth(aws: &Client) {
    let name = "system:node:{{EC2PrivateDNSName}}";
    let roles = json!([{"rolearn": NODE_ROLE, "username": name, "groups": ["system:nodes"]}]);
    let map = json!({
        "apiVersion": "v1",
        "kind": "ConfigMap",
        "metadata": {"name": "aws-auth"},
        "data": {"mapRoles": roles.to_string()},
    });
    aws.sandbox.administer("tern", "POST /api/v1/namespaces/kube-system/configmaps", &map).unwrap();
}

/// A call of `bootstrap.sh` with the endpoint and the certificate authority.
fn bootstrap(aws: &Client) -> String {
    let tern = aws.describe(CLUSTER);
    let (endpoint, authority) = (&tern["endpoint"], &tern["certificateAuthority"]["data"]);
    format!(
        "/etc/eks/bootstrap.sh tern --apiserver-endpoint {endpoint} --b64-cluster-ca {authority}"
    )
}

async fn boot(aws: &Client, image: &str, user_data: impl AsRef<[u8]>) -> String {
    let run = run(aws, image).iam_instance_profile(profile("nodes"));
    launch(run.user_data(BASE64_STANDARD.encode(user_data))).await
}

fn has_joined(aws: &Client, id: &str) -> bool {
    aws.sandbox.instances().iter().any(|it| it.id == id && it.joined)
}

async fn assert_stuck(aws: &Client, id: &str, words: &str) {
    let answer = ok!(sdk::ec2(aws).get_console_output().instance_id(id).latest(true));
    let console =
        String::from_utf8(BASE64_STANDARD.decode(answer.output.unwrap()).unwrap()).unwrap();
    assert!(!has_joined(aws, id) && console.contains(words), "no {words:?} in {console}");
}

#[tokio::test]
async fn a_node_joins_once_its_role_is_mapped_and_goes_with_its_instance() {
    let aws = with_cluster(json!({}));
    let flags =
        "--kubelet-extra-args '--node-labels=tier=web --register-with-taints=a=b:NoSchedule'";
    let commands = json!({"runcmd": [format!("{} {flags}", bootstrap(&aws)), "exit 1"]});
    let mut packed = GzEncoder::new(Vec::new(), Compression::fast());
    write!(packed, "#cloud-config\n{commands}").unwrap();
    let id = boot(&aws, AL2, packed.finish().unwrap()).await;
    aws.wait(120);
    assert_stuck(&aws, &id, "Unauthorized").await;

    map_in_aws_auth(&aws);
    aws.wait(20);
    let nodes = || aws.sandbox.administer("tern", "GET /api/v1/nodes", &Value::Null).unwrap();
    let node = json!({
        "metadata": {"labels": {"tier": "web"}},
        "spec": {"providerID": format!("aws:///us-west-2a/{id}")},
        "status": {"nodeInfo": {"kubeletVersion": "v1.32.9-eks-113cf36"}},
    });
    assert_has(&nodes()["items"][0], &node);
    assert_has(&nodes()["items"][0]["spec"]["taints"][0], &json!({"key": "a", "value": "b"}));
    aws.sandbox.terminate_instance(&id);
    aws.wait(120);
    assert_eq!(nodes()["items"], json!([]));
}

#[tokio::test]
async fn a_node_that_must_ask_for_the_endpoint_gives_up_on_a_cluster_that_stays_updating() {
    let aws = with_cluster(json!({}));
    map_in_aws_auth(&aws);
    aws.sandbox.inject(Fault::new(Effect::Patching { seconds: 25 * 60 }));
    let early = boot(&aws, AL2, ASKING).await;
    let told = boot(&aws, AL2, format!("#!/bin/bash\n{}", bootstrap(&aws))).await;
    aws.wait(10 * 60);
    let late = boot(&aws, AL2, ASKING).await;
    aws.wait(10 * 60);
    assert!(has_joined(&aws, &told) && !has_joined(&aws, &late));
    aws.settle();
    assert!(has_joined(&aws, &late));
    assert_stuck(&aws, &early, "Waiter ClusterActive failed: Max attempts exceeded").await;
}

#[tokio::test]
async fn a_node_that_cannot_join_says_why_on_its_console() {
    let aws = with_cluster(json!({"accessConfig": {"authenticationMode": "API"}}));
    let entry = json!({"principalArn": NODE_ROLE, "type": "EC2_LINUX"});
    aws.post("/clusters/tern/access-entries", entry).ok();
    let (script, config) = (format!("#!/bin/bash\n{}", bootstrap(&aws)), joining(&aws, "true"));
    let role_label = "--kubelet-extra-args --node-labels=node-role.kubernetes.io/web=";
    let cases = [
        (AL2, script.replace("gr7", "gr8"), "no such host"),
        (AL2, script.replace("LS0t", "AAAA"), "unknown authority"),
        (AL2, script.replace(" tern", " skua"), "Unauthorized"),
        (AL2, script.replace("\n", "\nlogin --token hush\nfalse\n"), "+ login --token hush"),
        (AL2, format!("{script} {role_label}"), "failed to validate kubelet flags"),
        (AL2, config.clone(), "Unhandled unknown content-type"),
        (AL2023, script.clone(), "bootstrap.sh has been removed"),
        (AL2023, config.replace("cidr", "range"), "lacks spec.cluster.cidr"),
        (AL2023, joining(&aws, "exit 3"), "Failed to run module scripts-user"),
    ];
    for (image, user_data, words) in cases {
        let id = boot(&aws, image, user_data).await;
        aws.wait(120);
        assert_stuck(&aws, &id, words).await;
    }
    let nameless = launch(run(&aws, AL2).user_data(BASE64_STANDARD.encode(&script))).await;
    let image = optimised_image(&aws, AL2).unwrap();
    let sound = boot(&aws, AL2023, config).await;
    aws.wait(120);
    aws.sandbox.inject(Fault::new(Effect::BrokenImage { image }));
    let broken = boot(&aws, AL2, script).await;
    aws.wait(120);
    assert_stuck(&aws, &nameless, "Unauthorized").await;
    assert_stuck(&aws, &broken, "Kernel panic").await;
    assert!(has_joined(&aws, &sound));
}

#[tokio::test]
async fn a_private_endpoint_is_reached_only_through_the_clusters_security_groups() {
    let private = json!({"subnetIds": SUBNETS, "endpointPrivateAccess": true});
    let aws = with_cluster(json!({"resourcesVpcConfig": private}));
    map_in_aws_auth(&aws);
    let id = boot(&aws, AL2, ASKING).await;
    aws.wait(120);
    assert_stuck(&aws, &id, "i/o timeout").await;
    let group = aws.describe(CLUSTER)["resourcesVpcConfig"]["clusterSecurityGroupId"].clone();
    ok!(sdk::ec2(&aws)
        .modify_instance_attribute()
        .instance_id(&id)
        .groups(group.as_str().unwrap()));
    aws.wait(20);
    assert!(has_joined(&aws, &id));
}
