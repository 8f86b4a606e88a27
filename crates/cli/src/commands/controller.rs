//! `kedge controller`.

use std::net::SocketAddr;
use std::time::Duration;

use anyhow::{Result, anyhow, bail};
use clap::Args;
use kedge_engine::Options;
use kedge_webhook::Webhook;

use crate::Exit;
use crate::candidate::{Candidate, Election, Seat, ensure_no_rival};
use crate::host::Host;
use crate::logging::LogFormat;
use crate::monitor::Monitor;
use crate::signals::Stop;
use crate::site::{Policy, Site, SiteArgs};

/// A predecessor that was just killed, or a `status` that is asking, holds the lock for a moment.
const LOCK_ATTEMPTS: usize = 10;

/// A Service sends calls to a pod for a moment after the pod was asked to stop.
const DRAINING: Duration = Duration::from_secs(5);

/// A store with more objects than this, about twenty clusters, is not read all at once on a start.
const LARGE: usize = 250;

#[derive(Args)]
pub struct Controller {
    #[command(flatten)]
    policy: Policy,
    /// Serve /healthz, /readyz and /metrics here
    #[arg(long, value_name = "HOST:PORT")]
    metrics_addr: Option<SocketAddr>,
    /// Serve the conversion webhook of Cluster API's kinds here, over TLS
    #[arg(long, value_name = "HOST:PORT")]
    webhook_addr: Option<SocketAddr>,
    /// How the log on standard error is written; KEDGE_LOG filters it
    #[arg(long, value_name = "FORMAT", default_value = "text")]
    pub log_format: LogFormat,
}

impl Controller {
    pub async fn run(self, args: &SiteArgs) -> Result<Exit> {
        let mut stop = Stop::listen()?;
        let mut site = args.locate_to_write(&[]).await?;
        // A pod may start before the CRDs that came with it are served.
        if let Some(store) = site.kubernetes_mut().filter(|_| self.webhook_addr.is_some()) {
            *store = store.clone().expecting_cluster_api().await?;
        }
        self.policy.confine(&mut site)?;
        ensure_no_rival(&site).await?;
        let webhook = self.serve_webhook(&site).await?;
        let clock = site.clock()?;
        let store = site.writer(&clock).await?;
        let options = Options { rest_above: Some(LARGE), ..self.policy.options(&site)? };
        let monitor = Monitor::new(&options.metrics, webhook.clone());
        if let Some(address) = self.metrics_addr {
            monitor.listen(address).await?;
        }
        // The engine would wait for ever for a store that cannot be read.
        match site.kubernetes() {
            Some(store) => store.check_readable().await?,
            None => drop(store.list().await?),
        }

        let mut candidate = Candidate::new(&site);
        loop {
            let seat = tokio::select! {
                () = stop.requested() => break,
                seat = await_seat(&mut candidate, &site, &monitor) => seat?,
            };
            let mut host = Host::start(seat, &site, &store, &clock, &options).await?;
            let (instance, observe_only) = (site.instance(), options.settings.observe_only);
            tracing::info!(instance, observe_only, "running the engine on {site}");
            let ended = tokio::select! {
                () = stop.requested() => None,
                ended = host.ended() => Some(ended),
                damage = store.damaged() => Some(Err(damage.into())),
            };
            host.stop().await;
            let Some(ended) = ended else { break };
            ended?;
            tracing::warn!("lost the Lease, and stopped the engine");
        }
        if webhook.is_some() && args.in_cluster {
            tokio::time::sleep(DRAINING).await;
        }
        tracing::info!("stopped");
        Ok(Exit::Done)
    }

    /// Every replica answers, whether or not it leads.
    async fn serve_webhook(&self, site: &Site) -> Result<Option<Webhook>> {
        let store = site.kubernetes();
        match (store.map(|it| it.has_cluster_api()), self.webhook_addr) {
            (Some(false), _) => tracing::info!("leaving Cluster API's kinds alone"),
            (Some(true), None) => {
                tracing::info!("without --webhook-addr, this process converts no v1beta1 objects");
            }
            (None, Some(_)) => {
                bail!("only a Kubernetes store has a webhook; leave out --webhook-addr")
            }
            _ => {}
        }
        let Some((store, address)) = store.zip(self.webhook_addr) else { return Ok(None) };
        let webhook = Webhook::start(address, store.client(), store.system_namespace()).await;
        Ok(Some(webhook.map_err(|error| anyhow!("cannot listen on {address}: {error}"))?))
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
