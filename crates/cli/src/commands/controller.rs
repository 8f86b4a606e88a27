//! `kedge controller`.

use std::num::NonZeroUsize;
use std::time::Duration;

use anyhow::{Result, bail};
use clap::Args;

use crate::host::Host;
use crate::logging::LogFormat;
use crate::signals::Stop;
use crate::site::SiteArgs;
use crate::{Exit, args};

/// A predecessor that was just killed, or a `status` that is asking, holds the lock for a moment.
const LOCK_ATTEMPTS: usize = 10;
const LOCK_PAUSE: Duration = Duration::from_millis(50);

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
    /// How the log on standard error is written; KEDGE_LOG filters it
    #[arg(long, value_name = "FORMAT", default_value = "text")]
    pub log_format: LogFormat,
}

impl Controller {
    pub async fn run(self, site: &SiteArgs) -> Result<Exit> {
        let mut stop = Stop::listen()?;
        let mut site = site.locate_to_write(&[]).await?;
        let clock = site.clock()?;
        let store = site.writer(&clock).await?;
        // The engine would wait for ever for a store that cannot be read.
        let objects = store.list().await?.len();
        let mut options = site.options();
        options.settings.resync = self.resync.try_into()?;
        options.settings.observe_only = self.observe_only;
        options.settings.max_concurrent_upgrades = self.max_concurrent_upgrades;

        for _ in 0..LOCK_ATTEMPTS {
            let Some(mut host) = Host::try_start(&site, &store, &clock, &options).await? else {
                tokio::time::sleep(LOCK_PAUSE).await;
                continue;
            };
            let (instance, observe_only) = (site.instance(), self.observe_only);
            tracing::info!(instance, objects, observe_only, "running the engine on {site}");
            tokio::select! {
                () = stop.requested() => host.stop().await,
                error = host.failure() => return Err(error),
            }
            tracing::info!("stopped");
            return Ok(Exit::Done);
        }
        bail!("another engine holds {site}; stop that controller, apply or delete first")
    }
}
