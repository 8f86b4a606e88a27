//! Users, groups, instance profiles, OIDC providers and service-linked roles, as boto3 sees them.

use serde_json::{Value, json};

use crate::support::manifests::{Manifest, allow, policy, reference, role};
use crate::support::{Boto, Moto, Server, User, each};

const READ_ARN: &str = "arn:aws:iam::123456789012:policy/read";
const PROVIDER_ARN: &str = "arn:aws:iam::123456789012:oidc-provider/issuer.example.com/id/7F";

fn object(kind: &str, spec: Value) -> Value {
    let api_version = "iam.services.k8s.aws/v1alpha1";
    json!({"apiVersion": api_version, "kind": kind, "metadata": {"name": "ada"}, "spec": spec})
}

/// One of each kind, in the first or the second of two editions.
fn objects(edition: &str) -> Vec<Value> {
    let tags = json!([{"key": edition, "value": "yes"}]);
    let identity = |kind| {
        object(kind, json!({"name": "ada", "path": "/birds/", "policyRefs": [reference("read")]}))
            .with("inlinePolicies", json!({edition: allow("s3:ListBucket").to_string()}))
    };
    let provider = json!({
        "url": "https://issuer.example.com/id/7F",
        "clientIDs": ["sts.amazonaws.com"],
        "thumbprints": [edition.repeat(40)],
        "tags": tags,
    });
    let linked = json!({"awsServiceName": "autoscaling.amazonaws.com", "customSuffix": "ada"});
    vec![
        identity("User").with("tags", &tags),
        identity("Group"),
        object("InstanceProfile", json!({"name": "ada", "role": edition, "tags": tags})),
        object("OpenIDConnectProvider", provider),
        object("ServiceLinkedRole", linked).with("description", edition),
        policy("read", "s3:GetObject"),
        role("a"),
        role("b"),
    ]
}

#[track_caller]
fn assert_edition(boto: &mut Boto, edition: &str) {
    let mut call = |operation: &str, name: &str, value: &str| {
        boto.call(&format!("iam.{operation}"), json!({name: value}))
    };
    for (kind, name) in [("user", "UserName"), ("group", "GroupName")] {
        let attached = call(&format!("list_attached_{kind}_policies"), name, "ada");
        assert_eq!(each(&attached["AttachedPolicies"], "/PolicyArn"), [READ_ARN]);
        assert_eq!(
            call(&format!("list_{kind}_policies"), name, "ada")["PolicyNames"],
            json!([edition])
        );
    }
    assert_eq!(call("get_group", "GroupName", "ada")["Group"]["Path"], "/birds/");
    let user = call("get_user", "UserName", "ada")["User"].take();
    let mut profile = call("get_instance_profile", "InstanceProfileName", "ada");
    let profile = profile["InstanceProfile"].take();
    assert_eq!(each(&profile["Roles"], "/RoleName"), [edition]);
    let provider = call("get_open_id_connect_provider", "OpenIDConnectProviderArn", PROVIDER_ARN);
    assert_eq!(provider["ClientIDList"], json!(["sts.amazonaws.com"]));
    assert_eq!(provider["ThumbprintList"], json!([edition.repeat(40)]));
    for tagged in [user, profile, provider] {
        let mut keys = each(&tagged["Tags"], "/Key");
        keys.retain(|key| !key.starts_with("services.k8s.aws/"));
        keys.sort_unstable();
        assert_eq!(keys, [edition, "kedge/owner"], "{tagged}");
    }
    let linked = call("get_role", "RoleName", "AWSServiceRoleForAutoScaling_ada")["Role"].take();
    assert_eq!(linked["Description"], edition);
    assert_eq!(each(&linked["Tags"], "/Key"), ["kedge/owner"]);
}

fn create_update_and_delete(user: &User, mut boto: Boto) {
    for edition in ["a", "b"] {
        user.apply(&objects(edition));
        user.run("plan -f app.json --detailed-exitcode").ok().prints("No changes.");
        assert_edition(&mut boto, edition);
    }
    user.run("delete --yes -f app.json").ok();
    for (operation, list) in [
        ("users", "Users"),
        ("groups", "Groups"),
        ("roles", "Roles"),
        ("instance_profiles", "InstanceProfiles"),
        ("open_id_connect_providers", "OpenIDConnectProviderList"),
    ] {
        assert_eq!(boto.call(&format!("iam.list_{operation}"), json!({}))[list], json!([]));
    }
}

#[test]
fn each_kind_is_created_updated_and_deleted_in_moto() {
    let moto = Moto::start();
    create_update_and_delete(&User::of(&moto.url), Boto::of(&moto.url));
}

#[test]
fn each_kind_is_created_updated_and_deleted_in_the_sandbox() {
    let server = Server::start();
    create_update_and_delete(&server.user(), Boto::of(&server.url));
}

#[test]
fn a_users_credentials_are_named_and_left_alone() {
    let moto = Moto::start();
    let (user, mut boto) = (User::of(&moto.url), Boto::of(&moto.url));
    user.apply(&[object("User", json!({"name": "ada"}))]);
    let ada = json!({"UserName": "ada"});
    let key = boto.call("iam.create_access_key", ada.clone())["AccessKey"].take();
    boto.call("iam.upload_ssh_public_key", json!({"UserName": "ada", "SSHPublicKeyBody": "key"}));
    let device = json!({
        "UserName": "ada",
        "SerialNumber": "123456789",
        "AuthenticationCode1": "111111",
        "AuthenticationCode2": "222222",
    });
    boto.call("iam.enable_mfa_device", device);

    let mut delete = user.start("delete --yes -f app.json");
    delete.await_text("(in-use)");
    let id = key["AccessKeyId"].as_str().unwrap();
    delete.signal("INT").exits(3).prints(id).prints("123456789").prints("SSH key");
    let keys = boto.call("iam.list_access_keys", ada);
    assert_eq!(each(&keys["AccessKeyMetadata"], "/AccessKeyId"), [id]);
}
