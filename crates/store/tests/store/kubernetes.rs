//! How the Kubernetes store reads and writes, beyond the contract.

use kedge_api::{GroupKind, Object, annotations, kinds};
use kedge_store::kubernetes::{KubeStore, OpenError, bare_namespace, profile};
use kedge_store::{Change, Error, Mode, Profile, SandboxScope, Store};
use serde_json::json;

use crate::cluster::{Tenant, connect};
use crate::support::{
    self, apply, described, held_role, next, reset, role, roles, secret, with_status,
};

fn moved(mut object: Object, namespace: &str) -> Object {
    object.metadata.namespace = namespace.into();
    object
}

#[track_caller]
fn refusal<T: std::fmt::Debug>(result: Result<T, Error>) -> String {
    match result {
        Err(Error::Refused { reason, .. }) => reason,
        other => panic!("not refused: {other:?}"),
    }
}

#[tokio::test]
async fn an_update_takes_no_field_from_the_user_and_loses_no_metadata() {
    let tenant = Tenant::new().await;
    let mut manifest = json!(described(role("a"), "first"));
    manifest["metadata"]["generateName"] = "unmodelled-".into();
    tenant.kubectl("apply --server-side -f -", &manifest.to_string());

    let mut object = tenant.store.get(&role("a").key()).await.unwrap().unwrap();
    object.metadata.finalizers.push(support::FINALIZER.into());
    object.metadata.annotations.insert(annotations::RECORD.into(), "{}".into());
    let object = tenant.store.update(&object).await.unwrap().unwrap();
    tenant.store.update_status(&with_status(object, "1")).await.unwrap();

    let metadata = &tenant.whole_role("a")["metadata"];
    assert_eq!(metadata["generateName"], "unmodelled-");
    let entries = metadata["managedFields"].as_array().unwrap().iter();
    let owners = entries.filter(|entry| !entry["fieldsV1"]["f:spec"].is_null());
    assert_eq!(Vec::from_iter(owners.map(|entry| &entry["manager"])), ["kubectl"]);
    manifest["spec"]["description"] = "second".into();
    tenant.kubectl("apply --server-side -f -", &manifest.to_string());
}

#[tokio::test]
async fn a_status_loses_the_fields_that_the_next_one_lacks() {
    let tenant = Tenant::new().await;
    let mut object = with_status(apply(&tenant.store, role("a")).await, "1");
    object.body["status"]["createDate"] = "2026-01-01T00:00:00Z".into();
    let object = tenant.store.update_status(&object).await.unwrap();
    assert!(object.status()["createDate"].is_string());
    let object = tenant.store.update_status(&with_status(object, "2")).await.unwrap();
    assert_eq!(object.status(), &json!({"roleID": "2"}));
}

#[tokio::test]
async fn what_only_the_server_refuses_keeps_all_out_even_from_a_new_namespace() {
    let tenant = Tenant::new().await;
    let new = format!("{}-new", tenant.namespace);
    let mut mistyped = role("bad");
    mistyped.body["spec"]["policies"] = "one".into();
    let mut incomplete = role("bad");
    incomplete.body.insert("spec".into(), json!({"path": "/"}));
    for (bad, words) in [(mistyped, "policies"), (incomplete, "\"bad\" is invalid")] {
        for namespace in [&tenant.namespace, &new] {
            let manifests = [role("a"), moved(role("b"), &new), moved(bad.clone(), namespace)];
            let reason = refusal(tenant.store.apply(&manifests, Mode::Write).await);
            assert!(reason.contains(words), "{reason}");
        }
    }
    assert_eq!(roles(&tenant.store).await, []);
    assert_eq!(tenant.store.get(&bare_namespace(&new).key()).await, Ok(None));
}

#[tokio::test]
async fn a_write_creates_missing_namespaces_and_a_dry_run_does_not() {
    let tenant = Tenant::new().await;
    let [implied, declared] =
        ["implied", "declared"].map(|it| format!("{}-{it}", tenant.namespace));
    let manifests =
        [moved(role("a"), &implied), moved(role("a"), &declared), bare_namespace(&declared)];
    for mode in [Mode::DryRun, Mode::Write] {
        let results = tenant.store.apply(&manifests, mode).await.unwrap();
        assert!(results.iter().map(Object::key).eq(manifests.iter().map(Object::key)));
        for object in manifests.iter().chain([&bare_namespace(&implied)]) {
            let stored = tenant.store.get(&object.key()).await.unwrap();
            assert_eq!(stored.is_some(), mode == Mode::Write, "{}", object.key());
        }
    }
}

#[tokio::test]
async fn applying_an_object_leaves_it_deleted() {
    let tenant = Tenant::new().await;
    let key = apply(&tenant.store, held_role("a")).await.key();
    tenant.store.delete(&[key]).await.unwrap();
    assert!(apply(&tenant.store, held_role("a")).await.is_deleting());
}

#[tokio::test]
async fn a_name_cannot_lead_to_another_object() {
    let tenant = Tenant::new().await;
    let stored = apply(&tenant.store, role("a")).await;
    for name in ["", ".", "a/status", "a?watch=1", "b/../a"] {
        assert_eq!(tenant.store.get(&role(name).key()).await, Ok(None));
        assert_eq!(tenant.store.delete(&[role(name).key()]).await, Ok(()));
        assert!(refusal(tenant.store.create(&role(name)).await).contains("name is not valid"));
    }
    assert_eq!(roles(&tenant.store).await, [stored]);
}

#[tokio::test]
async fn secrets_and_config_maps_are_listed_only_when_asked_for_by_kind() {
    let tenant = Tenant::new().await;
    tenant.kubectl("create configmap ack-role-account-map", "");
    let secret = apply(&tenant.store, secret("a")).await;
    let listed = tenant.store.list().await.unwrap();
    assert_eq!(Vec::from_iter(listed.iter().map(|it| &it.kind)), ["Namespace"]);
    let secrets = kinds::of(&secret.key()).unwrap();
    assert_eq!(tenant.store.list_kind(secrets, Some(&tenant.namespace)).await, Ok(vec![secret]));
}

#[tokio::test]
async fn a_list_goes_on_past_its_first_page() {
    let tenant = Tenant::new().await;
    let items: Vec<_> = (0..501).map(|number| secret(&format!("s{number}"))).collect();
    for item in &items {
        tenant.store.create(item).await.unwrap();
    }
    let secrets = kinds::of(&items[0].key()).unwrap();
    let listed = tenant.store.list_kind(secrets, Some(&tenant.namespace)).await.unwrap();
    assert_eq!(listed.len(), items.len());
}

#[tokio::test]
async fn of_several_first_users_one_names_the_store() {
    let tenant = Tenant::new().await;
    let (connection, system) = (tenant.store.connection(), format!("{}-new", tenant.namespace));
    assert_eq!(profile::read(connection, &system).await, Ok(None));
    let scope = SandboxScope { account: "111122223333".into(), region: "eu-west-1".into() };
    let wanted = ["a", "b", "c"]
        .map(|name| Profile { sandbox: Some(scope.clone()), ..support::profile(name) });
    let uses = wanted.iter().map(|profile| profile::ensure(connection, &system, profile));
    let stored = futures::future::try_join_all(uses).await.unwrap();
    assert!(wanted.contains(&stored[0]) && stored.iter().all(|it| *it == stored[0]), "{stored:?}");
}

#[tokio::test]
async fn a_newer_or_foreign_config_map_is_refused_and_left_as_it_is() {
    let tenant = Tenant::new().await;
    let (namespace, wanted) = (tenant.namespace.clone(), support::profile("a"));
    let damaged = |field| OpenError::Damaged { namespace: namespace.clone(), field };
    let newer = OpenError::Newer { namespace: namespace.clone(), found: 3, supported: 2 };
    for (data, error) in [
        (json!({"format": "3"}), newer),
        (json!({"colour": "blue"}), damaged("format")),
        (json!({"format": "1", "instance": "A"}), damaged("instance")),
        (
            json!({"format": "1", "instance": "a", "sandbox-region": "r"}),
            damaged("sandbox-account"),
        ),
    ] {
        let mut map = profile::config_map(&namespace, &wanted);
        map.body.insert("data".into(), data);
        let map = apply(&tenant.store, map).await;
        let ensured = profile::ensure(tenant.store.connection(), &namespace, &wanted).await;
        assert_eq!(ensured, Err(error));
        let key = GroupKind::CONFIG_MAP.key(&namespace, "kedge");
        assert_eq!(tenant.store.get(&key).await, Ok(Some(map)));
    }
}

#[tokio::test]
async fn rights_in_one_namespace_are_enough_to_follow_it() {
    let tenant = Tenant::new().await;
    let acks = kinds::managed().filter(|it| !kinds::needs_cluster_api(it.group_kind.group));
    let (name, managed) = (&tenant.namespace, acks.map(kinds::Kind::full_name));
    let (managed, account) = (Vec::from_iter(managed).join(","), format!("{name}:reader"));
    let maps = "--resource-name=ack-role-account-map --resource-name=ack-role-team-map";
    let verbs = "--verb=list,watch";
    for line in [
        "create serviceaccount reader".into(),
        format!("create role managed {verbs} --resource={managed}"),
        format!("create role maps {verbs} --resource=configmaps {maps}"),
        format!("create clusterrole {name} {verbs} --resource=namespaces --resource-name={name}"),
        format!("create rolebinding managed --role=managed --serviceaccount={account}"),
        format!("create rolebinding maps --role=maps --serviceaccount={account}"),
        format!("create clusterrolebinding {name} --clusterrole={name} --serviceaccount={account}"),
    ] {
        tenant.kubectl(&line, "");
    }
    let connection = connect(tenant.plane.service_account_kubeconfig(name, "reader")).await;
    let everywhere =
        KubeStore::new(connection, name, "test".parse().unwrap()).without_cluster_api();
    let here = everywhere.clone().watch_namespaces(std::slice::from_ref(name));

    let mut watch = here.watch();
    assert_eq!(next(&mut watch).await, reset(&tenant.store.list().await.unwrap()));
    let role = apply(&tenant.store, role("a")).await;
    assert_eq!(next(&mut watch).await, Change::Put(role.into()));
    assert_eq!(here.list().await, tenant.store.list().await);
    assert!(everywhere.list().await.unwrap_err().to_string().contains("is forbidden"));
}
