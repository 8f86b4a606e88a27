//! The embedded store gives what was written to it, or an error that names the file and the cure.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use futures::{FutureExt, StreamExt};
use kedge_api::{GroupKind, Object};
use kedge_store::moving::{Movable, Papers};
use kedge_store::sqlite::{OpenError, SqliteStore};
use kedge_store::{Mode, Store};
use tempfile::{TempDir, tempdir};

use crate::support::{apply, described, next, on_disk, profile, role, secret, sql};

const ROLE: GroupKind = GroupKind { group: "iam.services.k8s.aws", kind: "Role" };
const PAGE: usize = 4096;

/// The files of a store, by name, without the index that SQLite makes anew.
type Files = BTreeMap<String, Vec<u8>>;

fn files(folder: &Path) -> Files {
    let names = fs::read_dir(folder).unwrap().map(|it| it.unwrap().file_name());
    let names = names.map(|it| it.into_string().unwrap()).filter(|it| !it.ends_with("-shm"));
    names.map(|name| (name.clone(), fs::read(folder.join(name)).unwrap())).collect()
}

fn folder_of(files: &Files) -> TempDir {
    let folder = tempdir().unwrap();
    files.iter().for_each(|(name, bytes)| fs::write(folder.path().join(name), bytes).unwrap());
    folder
}

/// All that can be learnt from a store: its papers, and each object with its manifest.
type Contents = (Papers, Vec<(Object, Option<Object>)>);

async fn contents(folder: &Path) -> anyhow::Result<Contents> {
    let (store, _) = SqliteStore::open_read_only(folder)?.expect("it was taken for a new store");
    let mut objects = Vec::new();
    for object in store.list().await? {
        assert_eq!(store.get(&object.key()).await?.as_ref(), Some(&object));
        let manifest = store.last_applied(&object.key()).await?;
        objects.push((object, manifest));
    }
    Ok((store.papers().await?, objects))
}

/// One store's files at three times.
struct History {
    earlier: Files,
    /// As `kill -9` leaves them, with all that came after `earlier` in the log.
    killed: Files,
    closed: Files,
}

async fn history() -> History {
    let folder = tempdir().unwrap();
    let long = described(role("long"), &"overflows its page ".repeat(250));
    let first = [role("a"), role("b"), role("gone"), secret("key"), long];
    on_disk(folder.path()).apply(&first, Mode::Write).await.unwrap();
    let (earlier, store) = (files(folder.path()), on_disk(folder.path()));
    apply(&store, described(role("a"), "edited")).await;
    store.create(&role("made")).await.unwrap();
    store.delete(&[role("gone").key()]).await.unwrap();
    let killed = files(folder.path());
    drop(store);
    History { earlier, killed, closed: files(folder.path()) }
}

/// Damages one file in each of these ways. Some must be refused, and the others make no difference.
async fn sweep(sound: &Files, name: &str, damages: impl Iterator<Item = (String, Vec<u8>)>) {
    let (expected, mut refused) = (contents(folder_of(sound).path()).await.unwrap(), 0);
    for (damage, bytes) in damages {
        let mut damaged = sound.clone();
        damaged.insert(name.into(), bytes);
        let folder = folder_of(&damaged);
        let mut found = contents(folder.path()).await;
        // Commands that write take this way, if the damage has lowered the format's number.
        if found
            .as_ref()
            .is_err_and(|it| matches!(it.downcast_ref(), Some(OpenError::Older { .. })))
        {
            found = Err(SqliteStore::upgrade(folder.path()).unwrap_err().into());
        }
        match found.map_err(|error| error.to_string()) {
            Ok(found) => assert!(found == expected, "{name}, {damage}: other contents"),
            Err(message) => {
                let path = folder.path().join("kedge.db").display().to_string();
                let is_clear = message.contains(&path) && message.contains("restore it");
                assert!(is_clear, "{name}, {damage}: {message}");
                assert!(SqliteStore::open(folder.path(), &profile("test")).is_err(), "{damage}");
                assert!(files(folder.path())[name] == damaged[name], "{name}, {damage}: changed");
                refused += 1;
            }
        }
    }
    assert!(refused > 0);
}

/// Flips a bit in one byte of every `stride`, passing over the zeros that fill most of a page.
fn flips(bytes: &[u8], stride: usize) -> impl Iterator<Item = (String, Vec<u8>)> {
    let is_used = |at: &usize| bytes[at.saturating_sub(2)..=*at].iter().any(|byte| *byte != 0);
    (0..bytes.len()).filter(is_used).step_by(stride).map(|at| {
        let mut flipped = bytes.to_vec();
        flipped[at] ^= 1 << (at % 7);
        (format!("a bit of byte {at}"), flipped)
    })
}

fn cuts(bytes: &[u8]) -> impl Iterator<Item = (String, Vec<u8>)> {
    let lengths = (0..bytes.len()).step_by(PAGE / 2).chain([1, bytes.len() - 1]);
    lengths.map(|length| (format!("cut to {length} bytes"), bytes[..length].to_vec()))
}

/// Replaces each page with the same page of another file.
fn swaps<'b>(bytes: &'b [u8], other: &'b [u8]) -> impl Iterator<Item = (String, Vec<u8>)> {
    other.chunks(PAGE).enumerate().map(|(number, page)| {
        let mut swapped = bytes.to_vec();
        swapped[number * PAGE..][..page.len()].copy_from_slice(page);
        (format!("page {number}"), swapped)
    })
}

/// `KEDGE_DAMAGE=all` leaves out no byte.
fn stride(usual: usize) -> usize {
    if std::env::var("KEDGE_DAMAGE").is_ok_and(|it| it == "all") { 1 } else { usual }
}

#[tokio::test]
async fn damage_anywhere_in_the_file_is_refused_or_changes_nothing() {
    let History { earlier, closed, .. } = history().await;
    let bytes = &closed["kedge.db"];
    let (zeros, ones) = (vec![0; bytes.len()], vec![0xff; bytes.len()]);
    let pages = [&zeros, &ones, &earlier["kedge.db"]].map(|other| swaps(bytes, other));
    let damages = flips(bytes, stride(41)).chain(cuts(bytes)).chain(pages.into_iter().flatten());
    sweep(&closed, "kedge.db", damages).await;
}

#[tokio::test]
async fn damage_anywhere_in_the_log_is_refused_or_changes_nothing() {
    let History { killed, .. } = history().await;
    let bytes = &killed["kedge.db-wal"];
    sweep(&killed, "kedge.db-wal", flips(bytes, stride(307)).chain(cuts(bytes))).await;
}

#[tokio::test]
async fn a_lost_log_is_refused_until_the_user_accepts_the_older_state() {
    let History { earlier, mut killed, .. } = history().await;
    killed.remove("kedge.db-wal");
    let folder = folder_of(&killed);
    let error = SqliteStore::open(folder.path(), &profile("test")).err().unwrap();
    assert!(matches!(error, OpenError::Behind { lost: 3, .. }), "{error}");
    fs::remove_file(folder.path().join("kedge.db-seen")).unwrap();
    let older = contents(folder_of(&earlier).path()).await.unwrap();
    assert_eq!(contents(folder.path()).await.unwrap(), older);
}

#[tokio::test]
async fn an_emptied_or_missing_file_is_no_new_store_and_its_log_is_kept() {
    let History { mut killed, .. } = history().await;
    killed.insert("kedge.db".into(), Vec::new());
    for (lacks, words) in [("", "is empty"), ("kedge.db-seen", "is empty"), ("kedge.db", "missing")]
    {
        let mut left = killed.clone();
        left.remove(lacks);
        let folder = folder_of(&left);
        let error = SqliteStore::open(folder.path(), &profile("test")).err().unwrap();
        assert!(error.to_string().contains(words), "{error}");
        assert_eq!(SqliteStore::open_read_only(folder.path()).err(), Some(error));
        assert!(SqliteStore::exists(folder.path()) && files(folder.path()) == left);
    }
}

#[tokio::test]
async fn a_creation_that_was_cut_short_is_finished() {
    let folder = folder_of(&["kedge.db", "kedge.db-seen"].map(|it| (it.into(), vec![])).into());
    assert!(SqliteStore::open_read_only(folder.path()).unwrap().is_none());
    apply(&on_disk(folder.path()), role("a")).await;
}

#[tokio::test]
async fn a_witness_that_is_damaged_or_of_another_store_keeps_nobody_out() {
    let (History { mut earlier, .. }, other) = (history().await, history().await);
    let mut raised = earlier["kedge.db-seen"].clone();
    raised[10] = b'9';
    for note in [raised, other.closed["kedge.db-seen"].clone(), vec![0; 99]] {
        earlier.insert("kedge.db-seen".into(), note);
        apply(&on_disk(folder_of(&earlier).path()), role("a")).await;
    }
}

/// It fails whatever is asked of it, and says why.
async fn assert_condemned(store: &SqliteStore, detail: &str) {
    let damage = store.damaged().now_or_never().expect("it has not noticed");
    let message = damage.to_string();
    assert!(message.contains("kedge.db is damaged") && message.contains(detail), "{message}");
    assert_eq!(store.create(&role("new")).await, Err(damage));
}

/// As an index does that has lost an entry, or leads to an older page.
#[tokio::test]
async fn no_read_passes_over_a_row_that_goes_or_changes_under_an_open_store() {
    let closed = history().await.closed;
    let flip = "UPDATE objects SET object = replace(object, 'edited', 'editee')";
    for (damage, detail) in
        [("DELETE FROM objects WHERE name = 'a'", "missing"), (flip, "Role default/a")]
    {
        for read in 0..4 {
            let folder = folder_of(&closed);
            let store = on_disk(folder.path());
            sql(folder.path(), damage);
            let error = match read {
                0 => store.get(&role("a").key()).await.err(),
                1 => store.select(ROLE, "default", ("any", "")).await.err(),
                2 => store.apply(&[role("a")], Mode::Write).await.err(),
                _ => store.list().await.err(),
            };
            assert!(error.is_some());
            assert_condemned(&store, detail).await;
        }
    }
}

#[tokio::test]
async fn a_watch_passes_over_no_change() {
    for damage in ["DELETE FROM removals", "DELETE FROM objects WHERE name = 'c'"] {
        let folder = tempdir().unwrap();
        let store = on_disk(folder.path());
        apply(&store, role("a")).await;
        let mut watch = store.watch();
        next(&mut watch).await;
        store.delete(&[role("a").key()]).await.unwrap();
        store.apply(&["b", "c"].map(role), Mode::Write).await.unwrap();
        sql(folder.path(), damage);
        tokio::select! {
            change = watch.next() => panic!("{change:?}"),
            _ = store.damaged() => assert_condemned(&store, "missing").await,
        }
    }
}

#[tokio::test]
async fn a_list_reads_the_file_and_not_what_is_remembered_of_it() {
    let History { earlier, closed, .. } = history().await;
    let folder = folder_of(&closed);
    let store = on_disk(folder.path());
    store.list().await.unwrap();
    let bytes = &closed["kedge.db"];
    let mut mixed = earlier["kedge.db"].clone();
    mixed.resize(bytes.len(), 0);
    mixed[..2 * PAGE].copy_from_slice(&bytes[..2 * PAGE]);
    fs::write(folder.path().join("kedge.db"), mixed).unwrap();
    assert!(store.list().await.is_err());
    assert_condemned(&store, "").await;
}

#[cfg(unix)]
#[tokio::test]
async fn nothing_is_written_to_a_deleted_file_and_a_deleted_log_is_rescued() {
    for name in ["kedge.db", "kedge.db-wal"] {
        let folder = tempdir().unwrap();
        let store = on_disk(folder.path());
        let stored = apply(&store, role("a")).await;
        fs::remove_file(folder.path().join(name)).unwrap();
        assert!(store.create(&role("b")).await.is_err());
        assert_condemned(&store, &format!("{name} was deleted")).await;
        drop(store);
        if name.ends_with("-wal") {
            assert_eq!(on_disk(folder.path()).list().await, Ok(vec![stored]));
        }
    }
}
