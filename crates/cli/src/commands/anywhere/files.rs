//! The files that `eksctl anywhere` leaves in a folder with the cluster's name.

use std::fs::{self, OpenOptions};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, bail};
use kedge_api::Spec;
use kedge_api::anywhere::{self, BundlesSpec, SYSTEM_NAMESPACE};
use kedge_store::Store;
use serde_json::{Value, json};

use super::config::Config;
use crate::commands::kubeconfig;
use crate::render::yaml;
use crate::terminal;

/// The first line of a file that a rehearsal wrote. A rehearsal replaces no other.
const REHEARSED: &str = "# From a rehearsal: this cluster is in Kedge's sandbox.\n";

/// Where a cluster's kubeconfig is written.
pub fn kubeconfig(cluster: &str) -> PathBuf {
    path(cluster, "kubeconfig")
}

fn path(cluster: &str, extension: &str) -> PathBuf {
    Path::new(cluster).join(format!("{cluster}-eks-a-cluster.{extension}"))
}

/// Fails at once, rather than when the cluster is up, if the folder's name is taken.
pub fn check_writable(cluster: &str) -> Result<()> {
    if fs::metadata(cluster).is_ok_and(|it| !it.is_dir()) {
        bail!(
            "./{cluster} is in the way of the cluster's folder; rename it, or run this elsewhere"
        );
    }
    Ok(())
}

/// Writes the config as it was applied, and the kubeconfig if there is one yet. `inputs` are the
/// user's own files, which stay as they are.
pub async fn write(
    config: &Config,
    inputs: &[PathBuf],
    store: &dyn Store,
    is_rehearsal: bool,
) -> Result<()> {
    let name = config.name();
    if let Some(text) = kubeconfig::of_kubeadm(store, SYSTEM_NAMESPACE, name).await? {
        let path = kubeconfig(name);
        if !is_rehearsal {
            keep_anothers(&path, &text).map_err(|error| failed(&path, &error))?;
        }
        if put(&path, &text, is_rehearsal)? {
            terminal::say(format!("The cluster's kubeconfig is {}.", path.display()));
        }
    }

    let path = path(name, "yaml");
    let real = fs::canonicalize(&path).ok();
    let mut inputs = inputs.iter().filter_map(|input| fs::canonicalize(input).ok());
    if real.is_some_and(|real| inputs.any(|input| real.starts_with(input))) {
        return Ok(());
    }
    let mut manifests = config.manifests();
    manifests.retain(|it| it.key().group == anywhere::GROUP && !it.key().is(BundlesSpec::KIND));
    manifests.iter_mut().for_each(|it| it.metadata.finalizers.clear());
    let documents: Vec<_> = manifests.iter().map(|it| json!(it)).collect();
    put(&path, &yaml::documents(&documents)?, is_rehearsal).map(drop)
}

/// Sets aside the kubeconfig of another cluster of the same name: it may be the only key to that.
fn keep_anothers(path: &Path, new: &str) -> io::Result<()> {
    let authority = |text: &str| {
        let mut file: Value = serde_saphyr::from_str(text).ok()?;
        file.pointer_mut("/clusters/0/cluster/certificate-authority-data").map(Value::take)
    };
    let old = fs::read_to_string(path).ok().filter(|old| !old.starts_with(REHEARSED));
    if old.is_none_or(|old| authority(&old) == authority(new)) {
        return Ok(());
    }
    let mut number = 1;
    let aside = loop {
        let aside = path.with_extension(format!("kubeconfig.{number}"));
        if !aside.exists() {
            break aside;
        }
        number += 1;
    };
    terminal::note(format!("the kubeconfig of an earlier cluster is now {}", aside.display()));
    fs::rename(path, aside)
}

/// Says whether the file was written.
fn put(path: &Path, text: &str, is_rehearsal: bool) -> Result<bool> {
    if is_rehearsal && fs::read(path).is_ok_and(|old| !old.starts_with(REHEARSED.as_bytes())) {
        terminal::note(format!("{} is not from a rehearsal, and stays as it is", path.display()));
        return Ok(false);
    }
    let heading = if is_rehearsal { REHEARSED } else { "" };
    replace(path, format!("{heading}{text}")).map_err(|error| failed(path, &error))?;
    Ok(true)
}

/// At no time is the file cut short, or open to others.
pub fn replace(path: &Path, content: impl AsRef<[u8]>) -> io::Result<()> {
    if let Some(folder) = path.parent() {
        fs::create_dir_all(folder)?;
    }
    let draft = path.with_extension(format!("{:08x}", rand::random::<u32>()));
    let mut options = OpenOptions::new();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    let mut file = options.write(true).create_new(true).open(&draft)?;
    let written = file.write_all(content.as_ref()).and_then(|()| file.sync_all());
    written.and_then(|()| fs::rename(&draft, path)).inspect_err(|_| {
        fs::remove_file(&draft).ok();
    })
}

fn failed(path: &Path, error: &io::Error) -> anyhow::Error {
    anyhow!("cannot write {}: {error}; put that right, and run this again", path.display())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn file(authority: &str, user: &str) -> String {
        format!(
            "clusters: [{{cluster: {{certificate-authority-data: {authority}}}}}]\nuser: {user}"
        )
    }

    #[test]
    fn only_the_kubeconfig_of_another_cluster_is_set_aside() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("a.kubeconfig");
        for text in [file("A", "old"), file("A", "renewed"), file("B", "b"), file("C", "c")] {
            keep_anothers(&path, &text).unwrap();
            replace(&path, &text).unwrap();
        }
        let read = |name| fs::read_to_string(folder.path().join(name)).unwrap();
        assert_eq!(
            ["a.kubeconfig.1", "a.kubeconfig.2", "a.kubeconfig"].map(read),
            [file("A", "renewed"), file("B", "b"), file("C", "c")]
        );
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 3);
    }
}
