//! The embedded store's folder: who may open it, and what is left in it.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use kedge_api::annotations;
use kedge_store::sqlite::{EngineLock, OpenError, SqliteStore};
use kedge_store::{Error, Mode, Profile, SandboxScope, Store};
use tempfile::tempdir;

use crate::support::{apply, held_role, on_disk, profile, role, sql};

fn contents(folder: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths.map(|path| (path.clone(), fs::read(path).unwrap())).collect()
}

/// The error of both ways to open, neither of which may touch the folder.
fn refusal(folder: &Path) -> OpenError {
    let before = contents(folder);
    let error = SqliteStore::open(folder, &profile("test")).err().unwrap();
    assert_eq!(SqliteStore::open_read_only(folder).err().as_ref(), Some(&error));
    assert!(contents(folder) == before);
    error
}

#[tokio::test]
async fn a_store_of_format_1_opens() {
    let folder = tempdir().unwrap();
    sql(folder.path(), include_str!("../fixtures/format-1.sql"));
    let store = on_disk(folder.path());
    let object = apply(&store, held_role("tern")).await;
    assert_eq!(object.metadata.resource_version.as_deref(), Some("6"));
    assert_eq!(object.annotation(annotations::RECORD), Some("{}"));
    assert_eq!(object.status()["roleID"], "AROAEXAMPLE");
    assert!(object.spec()["description"].is_null(), "the last manifest had set it");
}

#[tokio::test]
async fn what_an_older_format_held_is_guarded_once_it_is_upgraded() {
    let to_format_2 = "ALTER TABLE store ADD standing TEXT; PRAGMA user_version = 2";
    for damage in [
        "UPDATE objects SET object = replace(object, 'old', 'odd')",
        "UPDATE objects SET manifest = NULL, manifest_digest = 0",
        "UPDATE store SET instance = 'text'",
        "DELETE FROM objects",
    ] {
        let folder = tempdir().unwrap();
        sql(folder.path(), include_str!("../fixtures/format-1.sql"));
        sql(folder.path(), to_format_2);
        assert_eq!(on_disk(folder.path()).list().await.unwrap().len(), 1);
        sql(folder.path(), damage);
        assert!(matches!(refusal(folder.path()), OpenError::Damaged { .. }), "{damage}");
    }
}

#[test]
fn a_newer_format_is_refused() {
    let folder = tempdir().unwrap();
    on_disk(folder.path());
    sql(folder.path(), "PRAGMA user_version = 99");
    assert!(matches!(refusal(folder.path()), OpenError::Newer { found: 99, .. }));
}

#[tokio::test]
async fn a_store_that_a_newer_release_migrates_is_no_longer_written() {
    let folder = tempdir().unwrap();
    let store = on_disk(folder.path());
    sql(folder.path(), "PRAGMA user_version = 99");
    assert!(store.create(&role("a")).await.unwrap_err().to_string().contains("upgrade Kedge"));
}

#[test]
fn a_file_that_is_not_ours_is_refused() {
    let (text, database) = (tempdir().unwrap(), tempdir().unwrap());
    fs::write(text.path().join("kedge.db"), "a shopping list\n".repeat(20)).unwrap();
    sql(database.path(), "CREATE TABLE bookmarks (url)");
    for folder in [text, database] {
        assert!(matches!(refusal(folder.path()), OpenError::Foreign { .. }));
    }
}

#[tokio::test]
async fn a_damaged_file_is_refused() {
    let damages: [fn(&mut Vec<u8>); 2] = [|it| it[8192..].fill(0xff), |it| it.truncate(8192)];
    for damage in damages {
        let folder = tempdir().unwrap();
        apply(&on_disk(folder.path()), role("a")).await;
        let path = folder.path().join("kedge.db");
        let mut bytes = fs::read(&path).unwrap();
        damage(&mut bytes);
        fs::write(&path, bytes).unwrap();
        assert!(matches!(refusal(folder.path()), OpenError::Damaged { .. }));
    }
}

#[tokio::test]
async fn an_unreadable_row_fails_the_list_and_is_named_but_not_quoted() {
    let folder = tempdir().unwrap();
    let store = on_disk(folder.path());
    store.apply(&["a", "b"].map(role), Mode::Write).await.unwrap();
    sql(folder.path(), r#"UPDATE objects SET object = '"hunter2"' WHERE name = 'b'"#);
    let message = store.list().await.unwrap_err().to_string();
    assert!(message.contains("Role default/b") && !message.contains("hunter2"), "{message}");
}

#[tokio::test]
async fn reading_leaves_the_folder_as_it_was() {
    let parent = tempdir().unwrap();
    let folder = parent.path().join("state");
    assert!(SqliteStore::open_read_only(&folder).unwrap().is_none());
    assert!(!folder.exists());

    let stored = apply(&on_disk(&folder), role("a")).await;
    let before = contents(&folder);
    let (reader, found) = SqliteStore::open_read_only(&folder).unwrap().unwrap();
    assert_eq!((reader.list().await, found), (Ok(vec![stored]), profile("test")));
    reader.apply(&[role("b")], Mode::DryRun).await.unwrap();
    assert!(matches!(reader.create(&role("b")).await, Err(Error::Unavailable(_))));
    drop(reader);
    assert!(contents(&folder) == before);
}

#[test]
fn the_instance_name_is_fixed_at_first_use() {
    let folder = tempdir().unwrap();
    on_disk(folder.path());
    let error = SqliteStore::open(folder.path(), &profile("other")).err().unwrap();
    assert!(error.to_string().contains("is the instance test, and cannot become other"));
}

#[test]
fn sandbox_and_real_state_never_mix() {
    let scope = SandboxScope { account: "111122223333".into(), region: "eu-west-1".into() };
    let sandbox = Profile { sandbox: Some(scope), ..profile("test") };
    let reopen = |first: &Profile, second: &Profile| {
        let folder = tempdir().unwrap();
        SqliteStore::open(folder.path(), first).unwrap();
        assert_eq!(SqliteStore::open_read_only(folder.path()).unwrap().unwrap().1, *first);
        SqliteStore::open(folder.path(), second).err()
    };
    assert!(matches!(reopen(&sandbox, &profile("test")), Some(OpenError::Sandbox { .. })));
    assert!(matches!(reopen(&profile("test"), &sandbox), Some(OpenError::NotSandbox { .. })));
}

#[test]
fn several_first_uses_at_once_all_succeed() {
    let folder = tempdir().unwrap();
    std::thread::scope(|threads| {
        for _ in 0..8 {
            threads.spawn(|| assert_eq!(on_disk(folder.path()).instance(), "test"));
        }
    });
}

#[test]
fn one_engine_holds_the_lock_at_a_time() {
    let folder = tempdir().unwrap();
    let acquire = || EngineLock::try_acquire(folder.path()).unwrap();
    let held = acquire().unwrap();
    assert!(acquire().is_none() && EngineLock::is_held(folder.path()));
    drop(held);
    assert!(!EngineLock::is_held(folder.path()));
    assert!(acquire().is_some());
}

#[cfg(unix)]
#[tokio::test]
async fn only_the_owner_can_read_the_state() {
    use std::os::unix::fs::PermissionsExt;

    let parent = tempdir().unwrap();
    let folder = parent.path().join("state");
    let (store, _lock) = (on_disk(&folder), EngineLock::try_acquire(&folder).unwrap());
    apply(&store, role("a")).await;
    let mode = |path: &Path| fs::metadata(path).unwrap().permissions().mode() & 0o777;
    assert_eq!(mode(&folder), 0o700);
    assert_eq!(contents(&folder).keys().map(|path| mode(path)).collect::<Vec<_>>(), [0o600; 5]);
}
