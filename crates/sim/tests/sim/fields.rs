//! Every field of every ACK kind, from the manifest to the cloud and back.
//!
//! The cases are in `fields/KIND.yaml`. Each is created, edited and adopted. Together they must
//! set and edit each field of the kind's schema, and show each field of its status.

use std::collections::{BTreeMap, BTreeSet};

use kedge_api::ack::annotations::{ADOPT, ADOPTION_FIELDS, ADOPTION_POLICY};
use kedge_api::kinds::{self, Kind};
use kedge_api::summary::Summary;
use serde::Deserialize;
use serde_json::Value;

use crate::support::*;

/// A second namespace, so that an edit can move a reference.
const ELSEWHERE: &str = "elsewhere";

/// Whom the roles around a case trust.
const SERVICES: &[&str] = &["eks", "ec2", "pods.eks", "eks-fargate-pods", "capabilities.eks"];

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Cases {
    /// The sandbox's name for the kind.
    table: String,
    /// The status fields that the sandbox gives no value in these cases.
    unreported: Vec<String>,
    cases: Vec<Case>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Case {
    /// The resource's name in the sandbox.
    resource: String,
    spec: Value,
    /// Part of what the sandbox then has.
    arrives: Value,
    /// Part of the create call, for what the cloud takes and does not keep.
    #[serde(default)]
    sent: BTreeMap<String, Value>,
    /// The annotation `adoption-fields`. `FROM_STATUS` stands for the status field of that name.
    adopt: Value,
    /// How the spec that adoption fills differs from `spec`, as a merge patch.
    #[serde(default)]
    filled: BTreeMap<String, Value>,
    edits: Vec<Edit>,
}

/// A merge patch of the spec, and what comes of it. It is kept only if it `arrives`; any other
/// must leave the cloud alone.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Edit {
    set: Value,
    arrives: Option<Value>,
    /// The field that the wait `immutable-field` names.
    immutable: Option<String>,
    /// The field that the wait `invalid-spec` names.
    invalid: Option<String>,
    /// The field that a warning names.
    warns: Option<String>,
}

/// The paths of the fields that the cases have reached.
#[derive(Default)]
struct Coverage {
    set: BTreeSet<String>,
    edited: BTreeSet<String>,
    reported: BTreeSet<String>,
}

/// A test for each kind, so that they run side by side.
macro_rules! kinds {
    ($($test:ident: $kind:literal),*) => {
        $(#[tokio::test(start_paused = true)] async fn $test() { honours_every_field($kind).await })*

        #[test]
        fn every_managed_kind_has_cases() {
            let managed = BTreeSet::from_iter(single_resources().map(|kind| kind.group_kind.kind));
            assert_eq!(managed, [$($kind),*].into());
        }
    };
}

kinds!(
    every_field_of_an_access_entry_is_honoured: "AccessEntry",
    every_field_of_a_capability_is_honoured: "Capability",
    every_field_of_a_fargate_profile_is_honoured: "FargateProfile",
    every_field_of_an_identity_provider_is_honoured: "IdentityProviderConfig",
    every_field_of_a_pod_identity_association_is_honoured: "PodIdentityAssociation",
    every_field_of_an_add_on_is_honoured: "Addon",
    every_field_of_a_cluster_is_honoured: "Cluster",
    every_field_of_a_node_group_is_honoured: "Nodegroup",
    every_field_of_a_group_is_honoured: "Group",
    every_field_of_an_instance_profile_is_honoured: "InstanceProfile",
    every_field_of_an_oidc_provider_is_honoured: "OpenIDConnectProvider",
    every_field_of_a_service_linked_role_is_honoured: "ServiceLinkedRole",
    every_field_of_a_user_is_honoured: "User",
    every_field_of_a_policy_is_honoured: "Policy",
    every_field_of_a_role_is_honoured: "Role"
);

/// Whether a kind stands for one resource in the cloud. `cluster_fields` has all others.
pub fn covers(kind: &Kind) -> bool {
    !kinds::needs_cluster_api(kind.group_kind.group) && kind.group_kind.kind != "FieldExport"
}

fn single_resources() -> impl Iterator<Item = &'static Kind> {
    kinds::managed().filter(|kind| covers(kind))
}

async fn honours_every_field(name: &str) {
    let kind = single_resources().find(|kind| kind.group_kind.kind == name).unwrap();
    let file = format!("{}/tests/sim/fields/{name}.yaml", env!("CARGO_MANIFEST_DIR"));
    let text = std::fs::read_to_string(&file).unwrap_or_else(|it| panic!("{file}: {it}"));
    let Cases { table, unreported, cases } = serde_saphyr::from_str(&text).unwrap();
    let mut coverage = Coverage::default();
    for case in &cases {
        let subject = Manifest::of(&kind.api_version(), name, "subject", json!({}));
        let run = Run { kind, table: &table, case, subject };
        run.adopt().await;
        run.edit(&mut coverage).await;
    }

    let spec = fields(&kind.schema()["properties"]["spec"], "");
    assert_eq!(Vec::from_iter(spec.difference(&coverage.set)), NONE, "{name}: never set");
    assert_eq!(Vec::from_iter(spec.difference(&coverage.edited)), NONE, "{name}: never edited");
    let mut status = fields(&kind.schema()["properties"]["status"], "");
    status.retain(|path| !path.starts_with(Summary::FIELD) && !coverage.reported.contains(path));
    assert_eq!(Vec::from_iter(status), unreported, "{name}: never reported");
}

struct Run<'a> {
    kind: &'a Kind,
    table: &'a str,
    case: &'a Case,
    subject: Manifest,
}

impl Run<'_> {
    fn manifest(&self, spec: &Value) -> Manifest {
        let mut object = self.subject.object().clone();
        object.body.insert("spec".into(), spec.clone());
        object.into()
    }

    fn assert_arrived(&self, stage: &Stage, expected: &Value, after: &str) {
        let found = in_cloud(stage, self.table, &self.case.resource);
        assert!(has(&found, expected), "after {after}, expected {expected} in {found}");
    }

    async fn create(&self) -> Stage {
        let (mut stage, manifest) = (surroundings(self.kind).await, self.manifest(&self.case.spec));
        let mark = stage.mark();
        converge(&mut stage, [&manifest]).await;
        self.assert_arrived(&stage, &self.case.arrives, "creation");
        let first = stage.calls_since(mark).into_iter().find(|call| call.mutating).unwrap();
        assert!(has(&first.parameters, &json!(self.case.sent)), "the create was {first:?}");
        assert_eq!(summary(&stage, &manifest).await.warnings, NONE);
        let mark = stage.mark();
        stage.pass(minutes(30)).await;
        assert_eq!(stage.noise_since(mark), NONE);
        stage
    }

    async fn adopt(&self) {
        let mut stage = self.create().await;
        let (made, mut names) = (stored(&stage, &self.subject).await, self.case.adopt.clone());
        for (key, name) in
            names.as_object_mut().unwrap().iter_mut().filter(|it| it.1 == "FROM_STATUS")
        {
            *name = made.status()[key].clone();
        }
        stage.replace_store("main");
        let adopter = (self.subject.moved(NAMESPACE, "adopter").annotated(ADOPTION_POLICY, ADOPT))
            .annotated(ADOPTION_FIELDS, &names.to_string());
        let changes = converge(&mut stage, [&adopter]).await;
        // A group takes no tags.
        let tags = usize::from(self.kind.group_kind.kind != "Group");
        assert_eq!(changes.len(), tags, "{changes:?}");
        assert!(changes.iter().all(|change| change.starts_with("Tag")), "{changes:?}");

        let expected = patched(&self.case.spec, &json!(self.case.filled));
        let found = stored(&stage, &adopter).await.spec().clone();
        assert!(has(&found, &expected), "adoption should fill {expected}, and filled {found}");
        assert!(has(&found, &json!(self.case.filled)), "adoption filled too much: {found}");
    }

    async fn edit(&self, coverage: &mut Coverage) {
        let (mut stage, mut spec) = (self.create().await, self.case.spec.clone());
        coverage.set.extend(values(&spec, "").into_iter().map(|(path, _)| path));
        for edit in &self.case.edits {
            let next = patched(&spec, &edit.set);
            let (before, after) = (values(&spec, ""), values(&next, ""));
            coverage.edited.extend(after.difference(&before).map(|(path, _)| path.clone()));
            let (manifest, what) = (self.manifest(&next), edit.set.to_string());
            if let Some(expected) = &edit.arrives {
                let changes = converge(&mut stage, [&manifest]).await;
                let went_through = changes.iter().all(|change| !change.contains(": "));
                assert!(!changes.is_empty() && went_through, "{what} gave {changes:?}");
                self.assert_arrived(&stage, expected, &what);
                spec = next;
            } else {
                assert_eq!(attempt(&mut stage, [&manifest]).await, NONE, "{what}");
            }

            let Summary { waits, warnings, .. } = summary(&stage, &manifest).await;
            let waits = Vec::from_iter(waits.iter().map(|it| (&*it.code, it.field.as_ref())));
            let expected = [("immutable-field", &edit.immutable), ("invalid-spec", &edit.invalid)];
            let expected = expected.map(|(code, field)| (code, field.as_ref()));
            let expected = Vec::from_iter(expected.into_iter().filter(|it| it.1.is_some()));
            assert_eq!(waits, expected, "{what}");
            let warned = Vec::from_iter(warnings.iter().filter_map(|it| it.split(' ').next()));
            assert_eq!(warned, edit.warns.as_slice(), "{what}");
            let status = values(stored(&stage, &manifest).await.status(), "");
            coverage.reported.extend(status.into_iter().map(|(path, _)| path));
        }
        assert_eq!(converge(&mut stage, [&self.manifest(&spec)]).await, NONE);
    }
}

/// A world with two of everything that a case may name: `one` in the case's own namespace, and
/// `two` elsewhere.
async fn surroundings(kind: &Kind) -> Stage {
    let mut stage = Stage::new(0);
    stage.options.defaults.cross_namespace = true;
    stage.restart();
    let mut manifests = Vec::new();
    for (name, namespace, zone) in [("one", NAMESPACE, "a"), ("two", ELSEWHERE, "b")] {
        let (subnet, group) = (format!("subnet-{name}"), format!("sg-{name}"));
        let key = format!("arn:aws:kms:{REGION}:{ACCOUNT}:key/{name}");
        let outpost = format!("arn:aws:outposts:{REGION}:{ACCOUNT}:outpost/op-{name}");
        for existing in [
            json!({"kind": "subnet", "region": REGION, "id": subnet, "zone": format!("{REGION}{zone}")}),
            json!({"kind": "securityGroup", "region": REGION, "id": group}),
            json!({"kind": "launchTemplate", "region": REGION, "id": format!("lt-{name}"), "name": name, "versions": 2}),
            json!({"kind": "key", "arn": key}),
            json!({"kind": "outpost", "arn": outpost}),
        ] {
            stage.sandbox.declare(serde_json::from_value(existing).unwrap()).unwrap();
        }
        let foreign = |service, kind, status| {
            let api_version = format!("{service}.services.k8s.aws/v1alpha1");
            Manifest::of(&api_version, kind, name, json!({"status": status}))
        };
        let all = [
            role(name)
                .with("assumeRolePolicyDocument", trusting_with_tags(SERVICES))
                .with("policies", [aws_policy("AdministratorAccess")]),
            policy(name),
            cluster(name, name).with("accessConfig.authenticationMode", "API"),
            foreign("ec2", "Subnet", json!({"subnetID": subnet})),
            foreign("ec2", "SecurityGroup", json!({"id": group})),
            foreign("kms", "Key", json!({"ackResourceMetadata": {"arn": key}})),
        ];
        manifests.extend(all.map(|it| it.moved(namespace, name)));
    }
    let spare = Manifest::of(
        "ec2.services.k8s.aws/v1alpha1",
        "Subnet",
        "spare",
        json!({"status": {"subnetID": "subnet-0000000000000000c"}}),
    );
    let is_part = kind.schema()["properties"]["spec"]["properties"].get("clusterRef").is_some();
    manifests.retain(|it| is_part || it.object().kind != "Cluster");
    converge(&mut stage, manifests.iter().chain([&spare])).await;
    stage
}

/// The path of each field of a schema that has no fields of its own. Lists are passed through.
pub fn fields(schema: &Value, path: &str) -> BTreeSet<String> {
    match (schema["properties"].as_object(), schema.get("items")) {
        (Some(all), _) => all.iter().flat_map(|(name, it)| fields(it, &join(path, name))).collect(),
        (_, Some(item)) => fields(item, path),
        _ => [path.to_owned()].into(),
    }
}

/// Each value at any depth, with its path as [`fields`] spells it.
fn values(value: &Value, path: &str) -> BTreeSet<(String, String)> {
    let mut all: BTreeSet<_> = match value {
        Value::Object(all) => {
            all.iter().flat_map(|(name, it)| values(it, &join(path, name))).collect()
        }
        Value::Array(items) => items.iter().flat_map(|item| values(item, path)).collect(),
        _ => BTreeSet::new(),
    };
    all.insert((path.to_owned(), value.to_string()));
    all
}

fn join(path: &str, name: &str) -> String {
    if path.is_empty() { name.into() } else { format!("{path}.{name}") }
}

/// A JSON merge patch: maps merge, null removes, and all else replaces.
fn patched(base: &Value, patch: &Value) -> Value {
    let Some(patch) = patch.as_object() else { return patch.clone() };
    let mut fields = base.as_object().cloned().unwrap_or_default();
    fields.extend(patch.iter().map(|(name, it)| (name.clone(), patched(&base[name], it))));
    fields.retain(|_, value| !value.is_null());
    fields.into()
}

/// Whether `found` has all that `expected` has. Null is absence, and JSON text counts as its value.
pub fn has(found: &Value, expected: &Value) -> bool {
    let document = |it: &Value| serde_json::from_str(it.as_str()?).ok().filter(Value::is_object);
    match (
        &document(found).unwrap_or(found.clone()),
        document(expected).unwrap_or(expected.clone()),
    ) {
        (found, Value::Object(all)) => all.iter().all(|(name, it)| has(&found[name], it)),
        (Value::Array(found), Value::Array(all)) => {
            found.len() == all.len() && found.iter().zip(&all).all(|(found, it)| has(found, it))
        }
        (found, expected) => *found == expected,
    }
}
