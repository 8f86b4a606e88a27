use kedge_sandbox::{Effect, Fault};
use serde_json::{Value, json};

use crate::client::{Answer, CLUSTER, Client, ROLE, assert_has};

const ENTRIES: &str = "/clusters/tern/access-entries";
const ENTRY: &str = "/clusters/tern/access-entries/arn:aws:iam::123456789012:role%2Fany";
const PROFILES: &str = "/clusters/tern/fargate-profiles";
const PROVIDERS: &str = "/clusters/tern/identity-provider-configs";
const ASSOCIATIONS: &str = "/clusters/tern/pod-identity-associations";
const CAPABILITIES: &str = "/clusters/tern/capabilities";

const IN_USE: &str = "ResourceInUseException";

/// A client whose cluster has access entries.
fn client() -> Client {
    let aws = Client::new();
    aws.create_cluster(json!({"accessConfig": {"authenticationMode": "API"}})).ok();
    aws.settle();
    aws
}

fn create_profile(aws: &Client, name: &str) -> Answer {
    let selectors = json!([{"namespace": "jobs"}]);
    let body =
        json!({"fargateProfileName": name, "podExecutionRoleArn": ROLE, "selectors": selectors});
    aws.post(PROFILES, body)
}

fn create_capability(aws: &Client, name: &str, r#type: &str, role: &str) -> Answer {
    let body = json!({"capabilityName": name, "type": r#type, "roleArn": role, "deletePropagationPolicy": "RETAIN"});
    aws.post(CAPABILITIES, body)
}

fn associate_provider(aws: &Client, name: &str) -> Answer {
    let oidc = json!({"identityProviderConfigName": name, "issuerUrl": "https://example.com", "clientId": "a"});
    aws.post(&format!("{PROVIDERS}/associate"), json!({"oidc": oidc}))
}

fn association(account: &str) -> Value {
    json!({"namespace": "kube-system", "serviceAccount": account, "roleArn": ROLE})
}

#[test]
fn access_entries_need_their_mode_and_then_include_the_creator_and_the_nodes() {
    let aws = Client::with_cluster();
    aws.create_nodegroup(json!({})).ok();
    aws.get(ENTRIES).refused("InvalidRequestException", "authentication mode");
    aws.configure(json!({"accessConfig": {"authenticationMode": "API_AND_CONFIG_MAP"}})).ok();
    aws.settle();
    assert_eq!(aws.describe(ENTRIES), json!([ROLE, "arn:aws:iam::123456789012:user/sandbox"]));
    assert_has(
        &aws.describe(ENTRY),
        &json!({"type": "EC2_LINUX", "kubernetesGroups": ["system:nodes"]}),
    );
    aws.post(ENTRIES, json!({"principalArn": ROLE})).refused(IN_USE, "already in use");
}

#[test]
fn an_update_of_an_access_entry_resets_what_it_leaves_out() {
    let aws = client();
    aws.post(ENTRIES, json!({"principalArn": ROLE, "username": "ops"})).ok();
    aws.post(ENTRY, json!({"username": "system:ops"})).invalid("must not begin with system:");
    aws.post(ENTRY, json!({"kubernetesGroups": ["viewers"]})).ok();
    let username = "arn:aws:sts::123456789012:assumed-role/any/{{SessionName}}";
    assert_has(
        &aws.describe(ENTRY),
        &json!({"username": username, "kubernetesGroups": ["viewers"]}),
    );
}

#[test]
fn an_access_entry_needs_a_principal_that_eks_has_seen() {
    let aws = client();
    let entry = json!({"principalArn": "arn:aws:iam::123456789012:role/ops"});
    aws.create_role("ops", json!({"AWS": "*"})).ok();
    aws.post(ENTRIES, entry.clone()).invalid("invalid principal");
    aws.wait(10);
    aws.post(ENTRIES, entry).ok();
}

#[test]
fn an_entry_for_nodes_takes_no_groups_and_no_policies() {
    let aws = client();
    let entry =
        |groups| json!({"principalArn": ROLE, "type": "EC2_LINUX", "kubernetesGroups": groups});
    aws.post(ENTRIES, entry(json!(["viewers"]))).invalid("takes no username or kubernetesGroups");
    aws.post(ENTRIES, entry(json!([]))).ok();
    let policy = "arn:aws:eks::aws:cluster-access-policy/AmazonEKSViewPolicy";
    let body = json!({"policyArn": policy, "accessScope": {"type": "cluster"}});
    aws.post(&format!("{ENTRY}/access-policies"), body).invalid("takes no access policy");
}

#[test]
fn a_cluster_works_on_one_fargate_profile_at_a_time() {
    let aws = client();
    create_profile(&aws, "a").ok();
    create_profile(&aws, "b").refused(IN_USE, "profile a in status CREATING");
    aws.settle();
    create_profile(&aws, "b").ok();
    aws.settle();
    aws.delete(&format!("{PROFILES}/a")).ok();
    aws.delete(&format!("{PROFILES}/b")).refused(IN_USE, "profile a in status DELETING");
}

#[test]
fn fargate_profiles_and_capabilities_hold_a_cluster_back_and_the_rest_goes_with_it() {
    let aws = client();
    create_capability(&aws, "kro", "KRO", ROLE).ok();
    create_profile(&aws, "a").ok();
    aws.post(ASSOCIATIONS, association("web")).ok();
    aws.post(ENTRIES, json!({"principalArn": "arn:aws:iam::444455556666:role/far"})).ok();
    associate_provider(&aws, "staff").ok();
    aws.settle();
    for (part, words) in
        [(format!("{PROFILES}/a"), "Fargate"), (format!("{CAPABILITIES}/kro"), "capabilities")]
    {
        aws.delete(CLUSTER).refused(IN_USE, words);
        aws.delete(&part).ok();
        aws.settle();
    }
    aws.delete(CLUSTER).ok();
    aws.settle();
    assert_eq!(aws.sandbox.resources(), []);
}

#[test]
fn an_identity_provider_is_an_update_of_its_cluster_and_the_only_one() {
    let aws = client();
    aws.sandbox.inject(Fault::new(Effect::UpdateFails { code: "Unknown".into() }).times(1));
    assert_eq!(aws.finish(associate_provider(&aws, "staff"), "")["status"], "Failed");
    assert_eq!(aws.describe(PROVIDERS), json!([]));

    let started = associate_provider(&aws, "staff");
    aws.upgrade("1.35").refused(IN_USE, "update in progress");
    assert_eq!(aws.finish(started, "")["status"], "Successful");
    associate_provider(&aws, "guests").refused(IN_USE, "already has");
}

#[test]
fn a_service_account_has_one_association_of_its_own_or_of_an_add_on() {
    let aws = client();
    let identity = json!([{"serviceAccount": "aws-node", "roleArn": ROLE}]);
    let cni = json!({"addonName": "vpc-cni", "podIdentityAssociations": identity});
    let first = || {
        let id = aws.describe(ASSOCIATIONS)[0]["associationId"].clone();
        format!("{ASSOCIATIONS}/{}", id.as_str().unwrap())
    };
    aws.post(ASSOCIATIONS, association("aws-node")).ok();
    aws.post("/clusters/tern/addons", cni.clone()).refused(IN_USE, "already exists");
    aws.delete(&first()).ok();
    aws.post("/clusters/tern/addons", cni).ok();
    aws.post(ASSOCIATIONS, association("aws-node")).refused(IN_USE, "already exists");
    aws.delete(&first()).refused("InvalidRequestException", "managed by");
}

#[test]
fn a_capability_needs_a_role_that_tags_sessions_and_a_type_that_is_free() {
    let aws = client();
    aws.create_role("plain", json!({"Service": "capabilities.eks.amazonaws.com"})).ok();
    aws.settle();
    create_capability(&aws, "a", "ACK", "arn:aws:iam::123456789012:role/plain")
        .invalid("sts:TagSession");
    create_capability(&aws, "a", "ARGOCD", ROLE).invalid("idcInstanceArn is required");
    create_capability(&aws, "a", "ACK", ROLE).ok();
    create_capability(&aws, "b", "ACK", ROLE).refused("ResourceLimitExceededException", "ACK");
}
