//! `create cluster`, `upgrade cluster` and `upgrade plan cluster`.

use anyhow::{Result, bail};
use clap::Args;
use kedge_api::Object;
use kedge_api::anywhere::{CONTROLLER_IMAGE, annotations};

use super::config::{Config, ConfigArgs};
use super::upstream::RunFlags;
use super::{files, follow_move, manager, sharing};
use crate::Exit;
use crate::args::{ChangeArgs, LONGEST_WAIT, OutputArgs};
use crate::board::Standing;
use crate::commands::{apply, plan};
use crate::credentials::{self, OwnLogin};
use crate::hosting::HostingArgs;
use crate::site::{Site, SiteArgs};

#[derive(Args)]
pub struct Create {
    #[command(flatten)]
    pub run: Run,
    /// Go ahead even if something answers at the control plane's endpoint
    #[arg(long)]
    skip_ip_check: bool,
}

#[derive(Args)]
pub struct Upgrade {
    #[command(flatten)]
    pub run: Run,
}

#[derive(Args)]
pub struct Plan {
    #[command(flatten)]
    config: ConfigArgs,
    #[command(flatten)]
    output: OutputArgs,
}

/// What creating and upgrading have in common.
#[derive(Args)]
pub struct Run {
    #[command(flatten)]
    config: ConfigArgs,
    #[command(flatten)]
    hosting: HostingArgs,
    /// Wait for as long as it takes
    #[arg(long, conflicts_with = "timeout")]
    no_timeouts: bool,
    #[command(flatten)]
    upstream: RunFlags,
    #[command(flatten)]
    pub change: ChangeArgs,
}

/// A config, and the store that it is for.
struct Target {
    config: Config,
    site: Site,
    objects: Vec<Object>,
    /// The Cluster, if the store has it.
    stored: Option<Object>,
}

impl Create {
    pub async fn run(self, args: &SiteArgs) -> Result<Exit> {
        let Self { run, skip_ip_check } = self;
        let Some(mut target) = run.target(args).await? else { return Ok(Exit::Failed) };
        if skip_ip_check {
            target.config.annotate(annotations::SKIP_IP_CHECK, "true");
        }
        // Until it has been ready once, this resumes, perhaps with a mistake put right.
        if let Some(stored) = &target.stored
            && (stored.status()["reconciledGeneration"].is_i64()
                || Standing::of(stored, target.site.now()?).is_ready())
            && target.config.differs_from(&target.objects)
        {
            bail!(
                "{} exists with another config; use `upgrade cluster` to change it, or choose \
                 another name",
                stored.key()
            );
        }
        run.apply(target, args).await
    }
}

impl Upgrade {
    pub async fn run(self, args: &SiteArgs) -> Result<Exit> {
        let Some(target) = self.run.target(args).await? else { return Ok(Exit::Failed) };
        target.must_exist()?;
        self.run.apply(target, args).await
    }
}

impl Plan {
    pub async fn run(self, args: &SiteArgs) -> Result<Exit> {
        let Some(config) = self.config.load(self.output)? else { return Ok(Exit::Failed) };
        let target = Target::of(config, args, args.locate(&[]).await?).await?;
        target.must_exist()?;
        plan::show(&target.site, &target.config.manifests(), self.output).await?;
        Ok(Exit::Done)
    }
}

impl Run {
    /// `None` if the files have errors, which were printed.
    async fn target(&self, args: &SiteArgs) -> Result<Option<Target>> {
        self.upstream.remark()?;
        let Some(config) = self.config.load(self.change.output)? else { return Ok(None) };
        let moved = self.hosting.resume(args, &config.manifests()).await?;
        let args = moved.as_ref().unwrap_or(args);
        let site = args.locate_to_move(&config.manifests()).await?;
        Ok(Some(Target::of(config, args, site).await?))
    }

    async fn apply(self, target: Target, args: &SiteArgs) -> Result<Exit> {
        let Target { mut config, mut site, .. } = target;
        if let Some(image) = &self.hosting.controller_image {
            config.annotate(CONTROLLER_IMAGE, image);
        }
        let least =
            if self.no_timeouts { Some(LONGEST_WAIT) } else { self.upstream.longest_wait() };
        let timeout = self.change.timeout.max(least.unwrap_or_default());
        let (change, input) = (ChangeArgs { timeout, ..self.change }, &self.config.manifests);
        config.check()?;
        files::check_writable(config.name())?;
        let manifests = config.manifests();
        let intent = self.hosting.intent(&site, &manifests).await?;
        let (exit, store) =
            apply::settle(&mut site, &manifests, change, input.reads_stdin()).await?;
        // A cluster that has not settled may answer all the same, and say why.
        files::write(&config, &input.files, &*store, site.rehearsal().is_some()).await?;
        if exit == Exit::Done { intent.carry_out(args).await } else { Ok(exit) }
    }
}

impl Target {
    async fn of(mut config: Config, args: &SiteArgs, site: Site) -> Result<Self> {
        let site = follow_move(args, site, Some(manager(config.name(), &config.spec()))).await?;
        let objects = site.reader().list().await?;
        let stored = config.stored(&objects)?.cloned();
        stored.iter().for_each(|stored| config.inherit(stored));
        if config.spec().signs_in_to_mirror()
            && let Some(secret) = credentials::registry(&site).await?
        {
            config.add(secret);
        }
        sharing::spare_others(&config, &objects, &site).await?;
        // A controller does not have this process's environment.
        let own = if site.kubernetes().is_some() { OwnLogin::IfMissing } else { OwnLogin::Never };
        let manifests = config.manifests();
        if let Some(secret) = credentials::vsphere(&site, &manifests, own).await? {
            config.add(secret);
        }
        Ok(Self { config, site, objects, stored })
    }

    /// An upgrade must not turn into a second cluster because it looked in the wrong store.
    fn must_exist(&self) -> Result<()> {
        if self.stored.is_some() {
            return Ok(());
        }
        let kubeconfig = files::kubeconfig(manager(self.config.name(), &self.config.spec()));
        bail!(
            "there is no {} in {}; use `create cluster`, or name the store that has it with \
             --state DIR or --kubeconfig {}",
            self.config.cluster.key(),
            self.site,
            kubeconfig.display()
        )
    }
}
