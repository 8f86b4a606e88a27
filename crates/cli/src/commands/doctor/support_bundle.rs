//! `kedge anywhere generate support-bundle`.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, bail};
use clap::Args;
use jiff::Timestamp;
use kedge_api::Spec;
use kedge_api::anywhere::ClusterSpec;
use kedge_doctor::Snapshot;
use kedge_store::Standing;

use super::{anywhere, embedded, files, live, save, text};
use crate::site::SiteArgs;
use crate::terminal::{self, Stream};
use crate::{Exit, args};

#[derive(Args)]
pub struct SupportBundle {
    /// The cluster's config, by which its kubeconfig file is found
    #[arg(short, long, value_name = "FILE")]
    filename: Option<PathBuf>,
    /// The kubeconfig of the cluster to read, as --kubeconfig
    #[arg(short, long, value_name = "FILE")]
    w_config: Option<PathBuf>,
    /// How far back to read the controllers' logs
    #[arg(long, value_name = "DURATION", default_value = "1h", value_parser = args::duration)]
    since: Duration,
    /// The same, as a time such as 2026-06-28T15:04:05Z
    #[arg(long, value_name = "TIME", conflicts_with = "since")]
    since_time: Option<Timestamp>,
    #[arg(long, hide = true)]
    bundle_config: Option<PathBuf>,
}

impl SupportBundle {
    pub async fn run(self, site: &SiteArgs) -> Result<Exit> {
        if self.bundle_config.is_some() {
            bail!("--bundle-config is not supported: a bundle holds what `kedge doctor` reads");
        }
        let snapshot = self.read(site).await?;
        let report = kedge_doctor::diagnose(&snapshot);
        let (headline, read) = (text::headline(&report, &[]), text::extent(&snapshot));
        let layout = text::Layout { width: Stream::Out.width(), all: false };
        Stream::Out.print(&layout.report(&report, &[], &headline, &read))?;
        let name = Timestamp::now().strftime("support-bundle-%Y-%m-%dT%H_%M_%S.tar.gz").to_string();
        save(snapshot, Path::new(&name))?;
        Ok(Exit::Done)
    }

    async fn read(&self, site: &SiteArgs) -> Result<Snapshot> {
        let logs = match self.since_time {
            Some(time) => Duration::try_from(Timestamp::now().duration_since(time))
                .ok()
                .context("--since-time is in the future")?,
            None => self.since,
        };
        let reach = live::Reach { workload_clusters: true, logs };
        let written = self.written_kubeconfig()?;
        if site.names_a_cluster() {
            if self.w_config.is_some() {
                terminal::note("--w-config has no effect here: workload clusters are read anyway");
            }
            return live::read(&site.connect().await?, reach).await;
        }
        if self.w_config.is_none() {
            let store = site.locate(&[]).await?;
            if store.papers().await?.is_some_and(|it| !matches!(it.standing, Standing::MovedTo(_)))
            {
                return embedded(&store).await;
            }
        }
        let cluster = site.elsewhere(None, self.w_config.clone().or(written), None, false);
        live::read(&cluster.connect().await?, reach).await
    }

    /// The file that was written for the config's management cluster, or else for its own.
    fn written_kubeconfig(&self) -> Result<Option<PathBuf>> {
        let Some(path) = &self.filename else { return Ok(None) };
        let config = files::read(std::slice::from_ref(path), "default")?;
        let cluster = config.of(ClusterSpec::KIND).next();
        let cluster = cluster.with_context(|| format!("{} holds no Cluster", path.display()))?;
        let manager = cluster.spec()["managementCluster"]["name"].as_str();
        let names = manager.into_iter().chain([cluster.metadata.name.as_str()]);
        Ok(names.map(anywhere::files::kubeconfig).find(|path| path.exists()))
    }
}
