//! `kedge controller`.

use std::net::SocketAddr;
use std::num::NonZeroUsize;
use std::time::Duration;

use anyhow::{Result, bail};
use clap::{Args, ValueEnum};
use kedge_engine::Options;

use crate::candidate::{Candidate, Election, Seat, ensure_no_rival};
use crate::host::Host;
use crate::logging::LogFormat;
use crate::monitor::Monitor;
use crate::signals::Stop;
use crate::site::{Site, SiteArgs};
use crate::{Exit, args};

/// A predecessor that was just killed, or a `status` that is asking, holds the lock for a moment.
const LOCK_ATTEMPTS: usize = 10;

#[derive(Args)]
pub struct Controller {
    /// How often everything is read again, to find drift
    #[arg(long, value_name = "DURATION", default_value = "10m", value_parser = args::duration)]
    resync: Duration,
    /// Report what would change, and change no cloud
    #[arg(long)]
    observe_only: bool,
    /// How many clusters may be upgrading at once
    #[arg(long, value_name = "N", default_value = "3")]
    max_concurrent_upgrades: NonZeroUsize,
    /// What becomes of a resource whose object and namespace have no deletion policy
    #[arg(long, value_name = "POLICY", default_value = "delete")]
    deletion_policy: DeletionPolicy,
    /// A tag for every new resource; repeats
    #[arg(long, value_name = "KEY=VALUE", value_parser = tag)]
    resource_tag: Vec<(String, String)>,
    /// Let references and exports reach into other namespaces
    #[arg(long)]
    allow_cross_namespace: bool,
    /// Manage only this namespace of a Kubernetes store; repeats
    #[arg(long, value_name = "NAME", value_parser = args::namespace)]
    watch_namespace: Vec<String>,
    /// Serve /healthz, /readyz and /metrics here
    #[arg(long, value_name = "HOST:PORT")]
    metrics_addr: Option<SocketAddr>,
    /// How the log on standard error is written; KEDGE_LOG filters it
    #[arg(long, value_name = "FORMAT", default_value = "text")]
    pub log_format: LogFormat,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum DeletionPolicy {
    Delete,
    Retain,
}

pub(super) fn tag(text: &str) -> Result<(String, String), &'static str> {
    let (key, value) =
        text.split_once('=').filter(|it| !it.0.is_empty()).ok_or("expected KEY=VALUE")?;
    if key == kedge_plan::owner::TAG || key.starts_with("aws:") {
        return Err("that key is reserved");
    }
    Ok((key.into(), value.into()))
}

impl Controller {
    pub async fn run(self, site: &SiteArgs) -> Result<Exit> {
        let mut stop = Stop::listen()?;
        let mut site = site.locate_to_write(&[]).await?;
        site.watch_namespaces(&self.watch_namespace)?;
        ensure_no_rival(&site).await?;
        let clock = site.clock()?;
        let store = site.writer(&clock).await?;
        let options = self.options(&site)?;
        let monitor = Monitor::new(&options.metrics);
        if let Some(address) = self.metrics_addr {
            monitor.listen(address).await?;
        }
        // The engine would wait for ever for a store that cannot be read.
        store.list().await?;

        let mut candidate = Candidate::new(&site);
        loop {
            let seat = tokio::select! {
                () = stop.requested() => break,
                seat = await_seat(&mut candidate, &site, &monitor) => seat?,
            };
            let mut host = Host::start(seat, &site, &store, &clock, &options).await?;
            let (instance, observe_only) = (site.instance(), self.observe_only);
            tracing::info!(instance, observe_only, "running the engine on {site}");
            let ended = tokio::select! {
                () = stop.requested() => None,
                ended = host.ended() => Some(ended),
            };
            host.stop().await;
            let Some(ended) = ended else { break };
            ended?;
            tracing::warn!("lost the Lease, and stopped the engine");
        }
        tracing::info!("stopped");
        Ok(Exit::Done)
    }

    fn options(&self, site: &Site) -> Result<Options> {
        let mut options = site.options();
        let Options { settings, defaults, .. } = &mut options;
        settings.resync = self.resync.try_into()?;
        settings.observe_only = self.observe_only;
        settings.max_concurrent_upgrades = self.max_concurrent_upgrades;
        defaults.retain = self.deletion_policy == DeletionPolicy::Retain;
        defaults.cross_namespace = self.allow_cross_namespace;
        defaults.tags = self.resource_tag.iter().cloned().collect();
        Ok(options)
    }
}

/// Stands by for a Lease as long as it takes. An embedded store has no replicas.
async fn await_seat(candidate: &mut Candidate, site: &Site, monitor: &Monitor) -> Result<Seat> {
    let (mut attempts, mut said) = (0, None);
    while site.kubernetes().is_some() || attempts < LOCK_ATTEMPTS {
        tokio::time::sleep_until(candidate.next_try()).await;
        let election = candidate.stand().await?;
        monitor.set_ready(!matches!(election, Election::Undecided(_)));
        let trouble = match election {
            Election::Won(seat) => return Ok(seat),
            Election::Lost => None,
            Election::Undecided(reason) => Some(reason),
        };
        match &trouble {
            _ if said.as_ref() == Some(&trouble) => {}
            Some(reason) => tracing::warn!("{reason}"),
            None if site.kubernetes().is_some() => tracing::info!("standing by for the Lease"),
            None => {}
        }
        (attempts, said) = (attempts + 1, Some(trouble));
    }
    bail!("another engine holds {site}; stop that controller, apply or delete first")
}
