//! Roles and policies against moto, as boto3 sees them.

use serde_json::{Value, json};

use crate::support::manifests::{CLUSTER_POLICY, Manifest, allow, policy, reference, role, trust};
use crate::support::{Boto, Moto, User, each, eventually};

const READ_ARN: &str = "arn:aws:iam::123456789012:policy/read";

struct Account {
    user: User,
    boto: Boto,
    _moto: Moto,
}

impl Account {
    fn new() -> Self {
        let moto = Moto::start();
        Self { user: User::of(&moto.url), boto: Boto::of(&moto.url), _moto: moto }
    }

    /// A call about the role `tern`.
    #[track_caller]
    fn on_role(&mut self, operation: &str, mut parameters: Value) -> Value {
        parameters["RoleName"] = "tern".into();
        self.boto.call(&format!("iam.{operation}"), parameters)
    }

    /// A call about the policy `read`.
    #[track_caller]
    fn on_policy(&mut self, operation: &str, mut parameters: Value) -> Value {
        parameters["PolicyArn"] = READ_ARN.into();
        self.boto.call(&format!("iam.{operation}"), parameters)
    }

    /// All that IAM has on the role `tern`.
    fn role(&mut self) -> Value {
        let mut role = self.on_role("get_role", json!({}))["Role"].take();
        let attached = self.on_role("list_attached_role_policies", json!({}));
        let mut attached = each(&attached["AttachedPolicies"], "/PolicyArn");
        attached.sort_unstable();
        role["Attached"] = json!(attached);
        for name in each(&self.on_role("list_role_policies", json!({}))["PolicyNames"], "") {
            let mut inline = self.on_role("get_role_policy", json!({"PolicyName": name}));
            role["Inline"][name] = inline["PolicyDocument"].take();
        }
        let tags = self.on_role("list_role_tags", json!({}))["Tags"].take();
        role["Tags"] = Value::from_iter(each(&tags, "/Key").into_iter().zip(each(&tags, "/Value")));
        role
    }

    /// The document of the policy `read` that is in force.
    fn document(&mut self) -> Value {
        let version = self.on_policy("get_policy", json!({}))["Policy"]["DefaultVersionId"].take();
        let mut version = self.on_policy("get_policy_version", json!({"VersionId": version}));
        version["PolicyVersion"]["Document"].take()
    }

    /// Applies the objects, and checks that a plan then has nothing to do.
    #[track_caller]
    fn apply(&self, objects: &[Value]) {
        self.user.apply(objects);
        self.user.run("plan -f app.json --detailed-exitcode").ok().prints("No changes.");
    }

    #[track_caller]
    fn delete_and_find_nothing(&mut self) {
        self.user.run("delete --yes -f app.json").ok();
        assert_eq!(self.boto.call("iam.list_roles", json!({}))["Roles"], json!([]));
        let policies = self.boto.call("iam.list_policies", json!({"Scope": "Local"}));
        assert_eq!(policies["Policies"], json!([]));
    }
}

fn tag(key: &str, value: &str) -> Value {
    json!([{"key": key, "value": value}])
}

fn full_role() -> Value {
    role("tern")
        .with("description", "first")
        .with("path", "/birds/")
        .with("maxSessionDuration", 7200)
        .with("policyRefs", [reference("read")])
        .with("inlinePolicies", json!({"list": allow("s3:ListBucket").to_string()}))
        .with("tags", tag("team", "birds"))
}

#[test]
fn a_role_and_its_policy_are_created_updated_and_deleted() {
    let mut account = Account::new();
    account.apply(&[full_role(), policy("read", "s3:GetObject")]);
    let created = account.role();
    assert_eq!(created["Arn"], "arn:aws:iam::123456789012:role/birds/tern");
    assert_eq!(created["AssumeRolePolicyDocument"], trust("eks"));
    assert_eq!(created["Description"], "first");
    assert_eq!(created["MaxSessionDuration"], 7200);
    assert_eq!(created["Attached"], json!([READ_ARN, CLUSTER_POLICY]));
    assert_eq!(created["Inline"], json!({"list": allow("s3:ListBucket")}));
    assert_eq!(created["Tags"]["team"], "birds");
    assert_eq!(account.document(), allow("s3:GetObject"));
    let status = account.user.get("role tern")["status"].take();
    assert_eq!(status["ackResourceMetadata"]["arn"], created["Arn"]);

    account.on_role("tag_role", json!({"Tags": [{"Key": "cost", "Value": "theirs"}]}));
    let edited = full_role()
        .with("assumeRolePolicyDocument", trust("ec2").to_string())
        .with("description", "second")
        .with("maxSessionDuration", ())
        .with("permissionsBoundary", READ_ARN)
        .with("policies", ())
        .with("inlinePolicies", json!({"put": allow("s3:PutObject").to_string()}))
        .with("tags", tag("flock", "terns"));
    account.apply(&[edited, policy("read", "s3:GetObject")]);
    let updated = account.role();
    assert_eq!(updated["RoleId"], created["RoleId"]);
    assert_eq!(updated["AssumeRolePolicyDocument"], trust("ec2"));
    assert_eq!(updated["Description"], "second");
    assert_eq!(updated["MaxSessionDuration"], 3600);
    assert_eq!(updated["PermissionsBoundary"]["PermissionsBoundaryArn"], READ_ARN);
    assert_eq!(updated["Attached"], json!([READ_ARN]));
    assert_eq!(updated["Inline"], json!({"put": allow("s3:PutObject")}));
    assert_eq!(updated["Tags"]["flock"], "terns");
    assert_eq!(updated["Tags"]["team"], Value::Null, "a tag that we set and dropped goes");
    assert_eq!(updated["Tags"]["cost"], "theirs", "someone else's tag stays");

    account.delete_and_find_nothing();
}

#[test]
fn drift_is_repaired_by_apply_and_by_a_controller() {
    let mut account = Account::new();
    let objects = [full_role(), policy("read", "s3:GetObject")];
    account.apply(&objects);
    let wanted = (account.role(), account.document());
    let meddle = |account: &mut Account| {
        let (stranger, all) = (trust("lambda").to_string(), allow("s3:*").to_string());
        account.on_role("update_assume_role_policy", json!({"PolicyDocument": stranger}));
        account.on_role("detach_role_policy", json!({"PolicyArn": CLUSTER_POLICY}));
        account.on_role("put_role_policy", json!({"PolicyName": "extra", "PolicyDocument": all}));
        account.on_role("tag_role", json!({"Tags": [{"Key": "team", "Value": "fish"}]}));
        let version = json!({"PolicyDocument": all, "SetAsDefault": true});
        account.on_policy("create_policy_version", version);
    };

    meddle(&mut account);
    account.user.run("plan -f app.json --detailed-exitcode").exits(3).prints("2 to update");
    account.apply(&objects);
    assert_eq!((account.role(), account.document()), wanted);

    meddle(&mut account);
    let _controller = account.user.controller("--resync 1s");
    eventually("the repair", || {
        account.user.run("plan -f app.json --detailed-exitcode").code.filter(|code| *code == 0)
    });
    assert_eq!((account.role(), account.document()), wanted);
}

#[test]
fn a_policy_is_revised_past_the_limit_of_five_versions() {
    let mut account = Account::new();
    for revision in 1..=7 {
        let action = format!("s3:Get{revision}");
        account.apply(&[policy("read", &action)]);
        assert_eq!(account.document(), allow(&action));
    }
    let versions = account.on_policy("list_policy_versions", json!({}));
    let mut versions = each(&versions["Versions"], "/VersionId");
    versions.sort_unstable();
    assert_eq!(versions, ["v3", "v4", "v5", "v6", "v7"]);
    account.delete_and_find_nothing();
}

#[test]
fn a_role_made_by_hand_is_left_alone_until_it_is_adopted_and_can_be_retained() {
    let mut account = Account::new();
    account.on_role("create_role", json!({"AssumeRolePolicyDocument": trust("ec2").to_string()}));
    let theirs = account.role();
    account.user.declare(&[role("tern")]);
    let mut apply = account.user.start("apply --yes -f app.json");
    apply.await_text("(not-ours)");
    apply.signal("INT").exits(3).prints("--adopt");
    account.user.run("delete --yes -f app.json").ok();
    assert_eq!(account.role(), theirs);

    account.user.declare(&[role("tern").annotated("kedge/deletion-policy", "retain")]);
    account.user.run("apply --yes --adopt -f app.json").ok().prints("1 to adopt");
    let adopted = account.role();
    assert_eq!(adopted["RoleId"], theirs["RoleId"]);
    assert_eq!(adopted["AssumeRolePolicyDocument"], trust("eks"));
    assert!(adopted["Tags"]["kedge/owner"].as_str().unwrap().ends_with("/Role/default/tern"));

    account.user.run("delete --yes -f app.json").ok();
    assert_eq!(account.role(), adopted);
    account.user.apply(&[role("tern")]).prints("No changes.");
    account.delete_and_find_nothing();
}
