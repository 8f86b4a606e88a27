//! What every [`Store`] must do. Each case gets a store that holds at most a Namespace.

use kedge_api::{Object, annotations};
use kedge_store::{Change, Error, Mode, Store};
use serde_json::json;

use crate::support::{self, apply, described, held_role, next, reset, role, roles, with_status};

/// Defines the cases, and a test of each for every implementation.
macro_rules! contract {
    ($(async fn $case:ident($store:ident) $body:block)*) => {
        $(async fn $case($store: &dyn Store) $body)*

        mod sqlite_on_disk {
            $(#[tokio::test]
            async fn $case() {
                let folder = tempfile::tempdir().unwrap();
                super::$case(&super::support::on_disk(folder.path())).await;
            })*
        }

        mod sqlite_in_memory {
            $(#[tokio::test(start_paused = true)]
            async fn $case() {
                super::$case(&super::support::in_memory_at(0)).await;
            })*
        }

        mod kubernetes {
            $(#[tokio::test]
            async fn $case() {
                let tenant = crate::cluster::Tenant::new().await;
                super::$case(&tenant.store).await;
            })*
        }
    };
}

fn version(object: &Object) -> u64 {
    object.metadata.resource_version.as_ref().unwrap().parse().unwrap()
}

contract! {
    async fn a_created_object_gets_its_bookkeeping_and_no_status(store) {
        let created = store.create(&with_status(role("a"), "forged")).await.unwrap();
        assert!(created.metadata.uid.is_some() && created.metadata.creation_timestamp.is_some());
        assert_eq!(created.metadata.generation, Some(1));
        assert!(created.status().is_null());
        assert_eq!(store.get(&created.key()).await, Ok(Some(created)));
        assert_eq!(store.get(&role("b").key()).await, Ok(None));
    }

    async fn creating_twice_is_a_conflict(store) {
        store.create(&role("a")).await.unwrap();
        assert_eq!(store.create(&role("a")).await, Err(Error::Conflict(role("a").key())));
    }

    async fn objects_are_listed_in_key_order(store) {
        store.apply(&["b", "c", "a"].map(role), Mode::Write).await.unwrap();
        let keys: Vec<_> = roles(store).await.iter().map(Object::key).collect();
        assert_eq!(keys, ["a", "b", "c"].map(|name| role(name).key()));
    }

    async fn a_selection_goes_by_kind_namespace_and_label_and_shows_the_latest_write(store) {
        let of_team = |mut object: Object, team: &str| {
            object.metadata.labels.insert("team".into(), team.into());
            object
        };
        let members = [role("c"), role("a"), support::secret("a")].map(|it| of_team(it, "tern"));
        for object in members.into_iter().chain([role("b"), of_team(role("d"), "terns")]) {
            store.create(&object).await.unwrap();
        }
        let key = role("a").key();
        let kind = kedge_api::kinds::of(&key).unwrap().group_kind;
        let selected = store.select(kind, &key.namespace, ("team", "tern")).await.unwrap();
        let keys = Vec::from_iter(selected.iter().map(Object::key));
        assert_eq!(keys, ["a", "c"].map(|name| role(name).key()));
        assert_eq!(store.select(kind, "elsewhere", ("team", "tern")).await, Ok(vec![]));

        let moved = store.update(&of_team(selected[0].clone(), "skua")).await.unwrap().unwrap();
        assert_eq!(store.select(kind, &key.namespace, ("team", "skua")).await, Ok(vec![moved]));
    }

    async fn the_generation_follows_the_spec_alone(store) {
        let mut object = apply(store, role("a")).await;
        object.metadata.labels.insert("team".into(), "tern".into());
        let labelled = store.update(&object).await.unwrap().unwrap();
        let reported = store.update_status(&with_status(labelled.clone(), "1")).await.unwrap();
        let edited = store.update(&described(reported.clone(), "new")).await.unwrap().unwrap();
        let history = [&object, &labelled, &reported, &edited];
        assert_eq!(history.map(|it| it.metadata.generation.unwrap()), [1, 1, 1, 2]);
        assert!(history.map(version).is_sorted_by(|earlier, later| earlier < later));
    }

    async fn spec_and_status_are_written_apart(store) {
        let both = |object, text| with_status(described(object, text), text);
        let object = apply(store, role("a")).await;
        let object = store.update_status(&both(object, "first")).await.unwrap();
        assert!(object.spec()["description"].is_null());
        let object = store.update(&both(object, "second")).await.unwrap().unwrap();
        assert_eq!(object.spec()["description"], "second");
        assert_eq!(object.status()["roleID"], "first");
    }

    async fn a_write_from_a_stale_or_removed_object_is_a_conflict(store) {
        let stale = apply(store, role("a")).await;
        let conflict = Some(Error::Conflict(stale.key()));
        let current = apply(store, described(role("a"), "new")).await;
        assert_eq!(store.update(&stale).await.err(), conflict);
        assert_eq!(store.update_status(&stale).await.err(), conflict);
        store.delete(&[current.key()]).await.unwrap();
        assert_eq!(store.update(&current).await.err(), conflict);
        assert_eq!(store.update_status(&current).await.err(), conflict);
    }

    async fn an_update_without_a_version_is_refused(store) {
        apply(store, role("a")).await;
        assert!(matches!(store.update(&role("a")).await, Err(Error::Refused { .. })));
    }

    async fn a_write_that_changes_nothing_keeps_the_version(store) {
        let object = apply(store, held_role("a")).await;
        let object = store.update_status(&with_status(object, "1")).await.unwrap();
        assert_eq!(apply(store, held_role("a")).await, object);
        assert_eq!(store.update(&object).await, Ok(Some(object.clone())));
        assert_eq!(store.update_status(&object).await, Ok(object));
    }

    async fn apply_removes_what_the_manifest_dropped_and_keeps_what_others_set(store) {
        let mut first = described(role("a"), "dropped");
        first.body["spec"]["inlinePolicies"] = json!({"dropped": "{}"});
        first.body["spec"]["policies"] = json!(["one", "two"]);
        first.metadata.labels.insert("dropped".into(), "yes".into());
        first.metadata.annotations.insert(annotations::PAUSED.into(), "true".into());
        let mut object = apply(store, first).await;
        object.body["spec"]["path"] = "/filled/".into();
        object.body["spec"]["inlinePolicies"]["filled"] = "{}".into();
        object.metadata.annotations.insert(annotations::RECORD.into(), "{}".into());
        object.metadata.finalizers.push(support::FINALIZER.into());
        let object = store.update(&object).await.unwrap().unwrap();
        store.update_status(&with_status(object, "1")).await.unwrap();

        let mut second = role("a");
        second.body["spec"]["policies"] = json!(["two"]);
        let object = apply(store, second).await;
        let spec = json!({
            "name": "a", "assumeRolePolicyDocument": "{}", "policies": ["two"],
            "path": "/filled/", "inlinePolicies": {"filled": "{}"},
        });
        assert_eq!(object.spec(), &spec);
        assert_eq!(object.status()["roleID"], "1");
        assert!(object.metadata.labels.is_empty());
        assert_eq!(Vec::from_iter(object.metadata.annotations.keys()), [annotations::RECORD]);
        assert_eq!(object.metadata.finalizers, [support::FINALIZER]);
    }

    async fn a_dry_run_gives_the_result_and_stores_nothing(store) {
        let stored = apply(store, role("a")).await;
        let manifests = [described(role("a"), "new"), role("b")];
        let results = store.apply(&manifests, Mode::DryRun).await.unwrap();
        assert_eq!(results[0].spec()["description"], "new");
        assert_eq!(results[0].metadata.uid, stored.metadata.uid);
        assert_eq!(results[1].spec(), role("b").spec());
        assert_eq!(roles(store).await, [stored]);
    }

    async fn a_manifest_cannot_set_the_record(store) {
        let mut forged = role("a");
        forged.metadata.annotations.insert(annotations::RECORD.into(), "{}".into());
        assert_eq!(apply(store, forged).await.annotation(annotations::RECORD), None);
    }

    async fn a_secret_can_be_made_edited_and_deleted(store) {
        let mut secret = store.create(&support::secret("a")).await.unwrap();
        secret.body.insert("data".into(), json!({"other": "Yg=="}));
        let edited = store.update(&secret).await.unwrap().unwrap();
        assert_eq!(edited.body["data"], secret.body["data"]);
        assert_eq!(store.get(&secret.key()).await, Ok(Some(edited)));
        store.delete(&[secret.key()]).await.unwrap();
        assert_eq!(store.get(&secret.key()).await, Ok(None));
    }

    async fn one_refused_manifest_keeps_all_out(store) {
        let result = store.apply(&[role("a"), role("")], Mode::Write).await;
        assert!(matches!(result, Err(Error::Refused { .. })));
        assert_eq!(roles(store).await, []);
    }

    async fn a_finalizer_holds_a_deleted_object(store) {
        let key = apply(store, held_role("a")).await.key();
        store.delete(&[key.clone(), role("missing").key()]).await.unwrap();
        let mut marked = store.get(&key).await.unwrap().unwrap();
        assert!(marked.is_deleting());
        assert_eq!(marked.metadata.generation, Some(2));
        store.delete(&[marked.key()]).await.unwrap();
        assert_eq!(store.get(&key).await, Ok(Some(marked.clone())));

        marked.metadata.finalizers.push("example.com/late".into());
        assert!(matches!(store.update(&marked).await, Err(Error::Refused { .. })));
        marked.metadata.finalizers.clear();
        assert_eq!(store.update(&marked).await, Ok(None));
        assert_eq!(store.get(&key).await, Ok(None));
    }

    async fn an_object_made_again_is_another_object(store) {
        let first = apply(store, role("a")).await;
        store.delete(&[first.key()]).await.unwrap();
        let second = apply(store, role("a")).await;
        assert_ne!(second.metadata.uid, first.metadata.uid);
        assert!(version(&second) > version(&first));
    }

    async fn a_watch_starts_with_everything_and_then_follows(store) {
        let first = apply(store, role("a")).await;
        let mut watch = store.watch();
        let listed = store.list().await.unwrap();
        assert!(listed.contains(&first));
        assert_eq!(next(&mut watch).await, reset(&listed));
        let (change, second) = tokio::join!(next(&mut watch), apply(store, role("b")));
        assert_eq!(change, Change::Put(second.into()));

        apply(store, role("b")).await;
        store.delete(&[first.key()]).await.unwrap();
        let again = apply(store, role("a")).await;
        assert_eq!(next(&mut watch).await, Change::Removed(first.key()));
        assert_eq!(next(&mut watch).await, Change::Put(again.into()));
    }
}
