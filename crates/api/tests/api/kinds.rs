//! The registry, and the schemas that it derives.

use std::collections::BTreeSet;

use kedge_api::ack::eks::{AddonSpec, ClusterSpec, NodegroupSpec};
use kedge_api::ack::iam::RoleSpec;
use kedge_api::kinds::{self, IMMUTABLE};
use kedge_api::{FindingCode, GroupKind, Object, Spec, capi};
use serde_json::{Value, json};

use crate::support::{CLUSTER, clean};

#[test]
fn a_kind_is_found_as_kubectl_finds_it() {
    for (name, kind) in [
        ("role", RoleSpec::KIND),
        ("Roles", RoleSpec::KIND),
        ("Cluster.eks.services.k8s.aws", ClusterSpec::KIND),
        ("clusters.eks", ClusterSpec::KIND),
        ("clusters.v1alpha1.eks.services.k8s.aws", ClusterSpec::KIND),
        ("ns", GroupKind::NAMESPACE),
    ] {
        assert_eq!(kinds::find(name).unwrap().group_kind, kind);
    }
}

#[test]
fn a_name_in_two_groups_means_the_kind_that_has_objects() {
    let ambiguous = "\"cluster\" could mean clusters.eks.services.k8s.aws or \
                     clusters.cluster.x-k8s.io or clusters.anywhere.eks.amazonaws.com; add the group";
    assert_eq!(kinds::find("cluster").unwrap_err().to_string(), ambiguous);
    assert_eq!(kinds::find_held("cluster", |_| true).unwrap_err().to_string(), ambiguous);
    for held in [ClusterSpec::KIND, capi::ClusterSpec::KIND] {
        let found = kinds::find_held("cluster", |kind| kind.group_kind == held);
        assert_eq!(found.unwrap().group_kind, held);
    }
    assert_eq!(kinds::find_held("cluster", |_| false).unwrap().plural, "clusters");
}

#[test]
fn an_unknown_kind_gets_a_suggestion_or_the_list() {
    let error = |name| kinds::find(name).unwrap_err().to_string();
    assert_eq!(error("nodegrup"), "unknown kind \"nodegrup\"; did you mean nodegroups?");
    assert!(error("pods").contains("the kinds are policies, roles"));
    assert!(error("roles.eks").contains("did you mean roles?"));
}

#[test]
fn a_kind_that_stands_for_a_resource_has_upstreams_finalizer() {
    let finalizer = |kind: GroupKind| kinds::of(&kind.key("a", "b")).unwrap().finalizer();
    assert_eq!(finalizer(RoleSpec::KIND).unwrap(), "finalizers.iam.services.k8s.aws/Role");
    assert_eq!(finalizer(capi::ClusterSpec::KIND).unwrap(), "cluster.cluster.x-k8s.io");
    assert_eq!(finalizer(capi::EksConfigSpec::KIND), None);
    assert_eq!(finalizer(GroupKind::SECRET), None);
}

#[test]
fn typed_specs_write_back_what_they_read() {
    fn assert_round_trip<S: Spec>(object: &Object) {
        assert_eq!(&json!(S::of(object).unwrap()), object.spec());
    }
    let objects = clean(CLUSTER);
    assert_round_trip::<ClusterSpec>(&objects[0]);
    assert_round_trip::<RoleSpec>(&objects[2]);
    assert_round_trip::<NodegroupSpec>(&objects[3]);
    assert_round_trip::<AddonSpec>(&objects[4]);
}

/// Every field below a schema, by path.
fn fields<'s>(path: &str, schema: &'s Value) -> Vec<(String, &'s Value)> {
    let schema = schema.get("items").unwrap_or(schema);
    let mut all = Vec::new();
    for (name, field) in schema["properties"].as_object().into_iter().flatten() {
        let path = format!("{path}.{name}");
        all.extend(fields(&path, field));
        all.push((path, field));
    }
    all
}

#[test]
fn every_field_has_one_type_and_a_description() {
    // Kedge holds these, and never looks into them.
    let outlined = ".topology. .valueFrom. .ignition. status.bastion. ServerElb. ServerELB. \
                    .bootstrapTokens. .discovery.file. .contentFormat .replaceFS .diskLayout \
                    .pciDevices. spec.resources. spec.packages. .bottlerocketConfiguration.";
    for kind in kinds::managed() {
        for part in ["spec", "status"] {
            let mut all = fields(part, &kind.schema()["properties"][part]);
            all.retain(|(path, _)| !outlined.split(' ').any(|it| path.contains(it)));
            for (path, field) in all {
                let is_amount = field["x-kubernetes-int-or-string"] == true;
                let is_any = path.ends_with(".helmValues");
                assert!(field["type"].is_string() != (is_amount || is_any), "{path}: {field}");
                assert!(field["description"].is_string(), "{path}: {field}");
                assert!(field.get("default").is_none(), "{path}: {field}");
            }
        }
    }
}

#[test]
fn the_schema_marks_required_and_immutable_fields() {
    let spec = &kinds::find("cluster.eks").unwrap().schema()["properties"]["spec"];
    assert_eq!(spec["required"], json!(["name", "resourcesVPCConfig"]));
    let mut immutable = fields("spec", spec);
    immutable.retain(|(_, field)| field[IMMUTABLE] == true);
    assert_eq!(immutable.iter().map(|(path, _)| path).collect::<Vec<_>>(), ["spec.name"]);
}

#[test]
fn a_status_holds_its_own_fields_those_of_its_dialect_and_the_summary() {
    let status = &kinds::find("role").unwrap().schema()["properties"]["status"]["properties"];
    assert_eq!(status["roleID"]["type"], "string");
    assert_eq!(status["conditions"]["type"], "array");
    assert_eq!(status["kedge"]["properties"]["state"]["enum"][0], "Ready");
}

#[test]
fn every_column_shows_a_field_that_exists() {
    for version in kinds::managed().flat_map(kinds::Kind::versions) {
        let paths: BTreeSet<_> = fields("", version.schema).into_iter().map(|(it, _)| it).collect();
        for column in version.columns.iter().filter(|it| !it.json_path.starts_with(".metadata.")) {
            let path = column.json_path.split('[').next().unwrap();
            assert!(paths.contains(path), "{path}");
        }
    }
}

#[test]
fn every_finding_code_is_explained_and_in_the_manual() {
    let manual = include_str!("../../../../docs/manifests.md");
    for code in FindingCode::ALL {
        assert_eq!(FindingCode::parse(code.as_str()), Some(*code));
        assert!(code.explain().ends_with('.'), "{code}");
        assert!(manual.contains(&format!("| `{code}` |")), "{code}");
    }
}
