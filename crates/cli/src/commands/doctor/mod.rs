//! `kedge doctor`.

mod files;
mod json;
mod live;
mod support_bundle;
mod text;

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Result, anyhow, bail};
use clap::{Args, ValueEnum};
use kedge_api::Severity;
use kedge_api::kinds::{self, Purpose};
use kedge_doctor::read::Reader;
use kedge_doctor::{Snapshot, bundle};
pub use support_bundle::SupportBundle;

use super::anywhere;
use crate::site::{Site, SiteArgs};
use crate::terminal::{self, Stream};
use crate::{Exit, args};

#[derive(Args)]
pub struct Doctor {
    /// Read manifests, dumps, logs or bundles: a file, a folder, or - for standard input; may be
    /// repeated
    #[arg(short = 'f', long = "filename", value_name = "PATH")]
    files: Vec<PathBuf>,
    /// The namespace of objects in files that name none
    #[arg(short, long, default_value = "default", requires = "files")]
    namespace: String,
    /// Output format
    #[arg(short, long, value_name = "FORMAT", default_value = "text")]
    output: Format,
    /// Show every object of a finding, with its fix, and not only the first few
    #[arg(long)]
    all: bool,
    /// Also say for each cluster whether Kedge supports every kind and field that it uses
    #[arg(long)]
    migration: bool,
    /// Save what was read, without secrets, as JSON or as .tar.gz
    #[arg(long, value_name = "FILE")]
    bundle: Option<PathBuf>,
    /// Do not connect to workload clusters for their Nodes
    #[arg(long, conflicts_with = "files")]
    skip_workload_clusters: bool,
    /// How far back to read the controllers' logs
    #[arg(long, value_name = "DURATION", default_value = "1h", value_parser = args::duration)]
    #[arg(conflicts_with = "files")]
    since: Duration,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Text,
    Json,
    Html,
}

impl Doctor {
    pub async fn run(self, site: &SiteArgs) -> Result<Exit> {
        let snapshot = self.read(site).await?;
        let report = kedge_doctor::diagnose(&snapshot);
        let verdicts = self.migration.then(|| kedge_doctor::migration(&snapshot));
        let migration = verdicts.as_deref().unwrap_or_default();
        let (headline, read) = (text::headline(&report, migration), text::extent(&snapshot));
        match self.output {
            Format::Text => {
                let layout = text::Layout { width: Stream::Out.width(), all: self.all };
                Stream::Out.print(&layout.report(&report, migration, &headline, &read))?;
            }
            Format::Json => {
                Stream::Out.write(&json::report(snapshot.now, &report, verdicts.as_deref()))?;
            }
            Format::Html => {
                let page = kedge_doctor::html(&snapshot, &report, migration, &headline, &read);
                Stream::Out.write(&page)?;
            }
        }
        match &self.bundle {
            Some(path) => save(snapshot, path)?,
            // The process is about to end, and freeing a fleet would add a tenth to its time.
            None => std::mem::forget(snapshot),
        }
        let is_refused = migration.iter().any(|verdict| !verdict.refusals.is_empty());
        Ok(if is_refused || report.count(Severity::Error) > 0 {
            Exit::Unsettled
        } else {
            Exit::Done
        })
    }

    async fn read(&self, site: &SiteArgs) -> Result<Snapshot> {
        if !self.files.is_empty() {
            if site.names_a_cluster() {
                bail!(
                    "doctor reads either files or a cluster; leave out -f, or the cluster's flag"
                );
            }
            return files::read(&self.files, &self.namespace);
        }
        if site.names_a_folder() && !site.names_a_cluster() {
            return embedded(&site.locate(&[]).await?).await;
        }
        let reach =
            live::Reach { workload_clusters: !self.skip_workload_clusters, logs: self.since };
        live::read(&site.connect().await?, reach).await
    }
}

async fn embedded(site: &Site) -> Result<Snapshot> {
    if !site.exists() {
        bail!("{site} does not exist; name a cluster with --kubeconfig, or files with -f");
    }
    let mut reader = Reader::new("default");
    for object in site.reader().list().await? {
        reader.object(serde_json::to_value(object)?);
    }
    for kind in kinds::all().iter().filter(|it| it.purpose != Purpose::Referenced) {
        // In this store a namespace needs no object.
        if kind.group_kind != kedge_api::GroupKind::NAMESPACE {
            reader.listed(kind.group_kind.group, kind.group_kind.kind);
        }
    }
    reader.unseen("Nodes and logs", "the embedded store has none; `kedge status` shows each wait");
    Ok(reader.finish(Some(site.now()?)))
}

fn save(snapshot: Snapshot, path: &Path) -> Result<()> {
    let name = path.display().to_string();
    // Taking the place of a device or a link is never what was meant.
    if path.symlink_metadata().is_ok_and(|it| !it.is_file()) {
        bail!("cannot write {name}: it is not a plain file");
    }
    let written = bundle::write(snapshot, &name).and_then(|it| anywhere::files::replace(path, it));
    written.map_err(|error| anyhow!("cannot write {name}: {error}"))?;
    terminal::say(format!("Saved {name}, without secrets; `kedge doctor -f {name}` reads it."));
    Ok(())
}
