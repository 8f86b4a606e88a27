//! Taking over a cluster that Cluster API's AWS provider made, and giving it back.

use std::collections::BTreeSet;

use serde_json::json;

use crate::support::manifests::role_arn;
use crate::support::{SHOP, Server, built_by_upstream, each};

const OVERRIDE: &str = r#""boostrapCommandOverride""#;
const EDITED: &str =
    r#""preBootstrapCommands": ["sysctl -w vm.swappiness=1"], "boostrapCommandOverride""#;

/// An account that has what the manifests only name.
fn account() -> Server {
    let (server, vpc) = (Server::start(), "vpc-00000000000000001");
    let subnet = |zone| {
        let (id, zone) = (format!("subnet-0000000000000000{zone}"), format!("eu-west-1{zone}"));
        json!({"kind": "subnet", "id": id, "zone": zone, "vpc": vpc})
    };
    let others = [
        json!({"kind": "vpc", "id": vpc}),
        json!({"kind": "securityGroup", "id": "sg-0000000000000000d", "vpc": vpc}),
        json!({"kind": "image", "id": "ami-0000000000000000e", "name": "shop-nodes"}),
    ];
    for mut thing in others.into_iter().chain(["a", "b", "c"].map(subnet)) {
        thing["region"] = "eu-west-1".into();
        server.add(&thing);
    }
    for role in ["live-provisioner", "admins", "ebs-driver"] {
        server.add_role(&role_arn(role));
    }
    server
}

/// The operations that were to change something, in AWS or inside the cluster, other than tags.
fn changes_after(server: &Server, seen: usize) -> Vec<String> {
    let calls = server.calls_after(seen).into_iter().filter(|it| it.mutating);
    calls.map(|it| it.operation).filter(|it| !it.to_lowercase().contains("tag")).collect()
}

#[test]
fn a_cluster_of_upstreams_is_adopted_with_tags_alone_and_released_as_it_was() {
    let server = account();
    let export = built_by_upstream(&server.url, SHOP);
    let (user, before, seen) = (server.user(), server.world(), server.calls().len());
    user.write("shop.json", &export);
    let plan = user.run("plan --adopt -f shop.json -o json").ok().json();
    let actions = BTreeSet::from_iter(each(&plan["steps"], "/action"));
    assert_eq!((actions, &plan["waits"]), (["adopt"].into(), &json!([])), "{plan:#}");

    let edited = export.replace(OVERRIDE, EDITED);
    user.write("other.json", &edited.replace(r#""maxSize": 4"#, r#""maxSize": 5"#));
    let plan = user.run("plan --adopt -f other.json").ok();
    let plan = plan.prints("spec.scaling.maxSize");
    plan.prints("preBootstrapCommands")
        .prints("replacing its 2 nodes")
        .prints("5 to adopt, 4 to update");

    user.run("apply --adopt --yes -f shop.json").ok();
    user.run("plan --adopt -f shop.json").ok().prints("No changes.");
    assert_ne!(server.world(), before);
    user.run("release shop.eu-west-1.example -n live --yes").ok();
    assert_eq!(changes_after(&server, seen), [""; 0]);
    assert_eq!(server.world(), before);

    let next = server.user();
    next.write("shop.json", &export);
    next.run("apply --adopt --yes -f shop.json").ok();
    next.write("shop.json", &edited);
    next.run("apply --yes -f shop.json").ok();
    let mut changes = changes_after(&server, seen);
    changes.sort();
    assert_eq!(
        changes,
        [["CreateLaunchTemplateVersion"; 4], ["UpdateNodegroupVersion"; 4]].concat()
    );
}

#[test]
fn a_launch_template_with_contents_is_kept_unless_they_differ() {
    let contents = r#"
  kubeletExtraArgs: {max-pods: "58", node-labels: "a=b,c=d"}
  files: [{path: /etc/motd, content: "one \"line\"\nand another\n"}]
  postBootstrapCommands: ["if true; then\n  echo \"it's up\"\nfi"]
  boostrapCommandOverride"#;
    let hardware = "  awsLaunchTemplate:
    rootVolume: {size: 81}
    instanceMetadataOptions: {httpTokens: required}
";
    let manifests = SHOP.replace("\n  boostrapCommandOverride", contents);
    let (server, manifests) = (account(), manifests.replace("  awsLaunchTemplate:\n", hardware));
    let (export, user) = (built_by_upstream(&server.url, &manifests), server.user());
    let actions = |export: &str| {
        user.write("shop.json", export);
        let plan = user.run("plan --adopt -f shop.json -o json").ok().json();
        BTreeSet::from_iter(each(&plan["steps"], "/action").into_iter().map(String::from))
    };
    assert_eq!(actions(&export), ["adopt".into()].into());
    for (from, to) in [(r#""size": 81"#, r#""size": 82"#), ("required", "optional"), ("a=b", "a=c")]
    {
        assert!(actions(&export.replace(from, to)).len() > 1, "{to}");
    }
}
