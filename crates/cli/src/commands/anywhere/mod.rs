//! `kedge anywhere`: the verbs of `eksctl anywhere`, on top of `plan`, `apply` and `delete`.

mod change;
mod config;
pub(super) mod files;
mod generate;
mod removal;
mod sharing;
mod upstream;

use anyhow::Result;
use clap::{Args, Subcommand};
use kedge_api::anywhere::ClusterSpec;
use kedge_api::{Object, Spec};
use kedge_store::Standing;

use crate::Exit;
use crate::site::{Site, SiteArgs};
use crate::terminal::{self, Stream};

/// The name under which `eksctl` looks for the program behind `eksctl anywhere`.
pub const PLUGIN: &str = "eksctl-anywhere";

#[derive(Args)]
pub struct Anywhere {
    #[command(subcommand)]
    verb: Verb,
    /// Log the engine's work: from 1 its steps, and from 6 everything
    #[arg(short, long, global = true, value_name = "N", default_value_t = 0)]
    verbosity: u8,
}

#[derive(Subcommand)]
enum Verb {
    /// Create a cluster
    #[command(subcommand)]
    Create(Create),
    /// Upgrade, scale or otherwise change a cluster
    #[command(subcommand)]
    Upgrade(Upgrade),
    /// Delete a cluster
    #[command(subcommand)]
    Delete(Delete),
    /// Print a config to start from, or save a support bundle
    #[command(subcommand)]
    Generate(generate::Generate),
    /// Print Kedge's version
    Version,
}

#[derive(Subcommand)]
enum Create {
    /// Create the cluster of a config, or go on creating it
    Cluster(change::Create),
}

#[derive(Subcommand)]
enum Upgrade {
    /// Make a cluster match its config
    Cluster(change::Upgrade),
    /// Show what an upgrade would do
    #[command(subcommand)]
    Plan(UpgradePlan),
}

#[derive(Subcommand)]
enum UpgradePlan {
    /// Show what `upgrade cluster` would do, and write nothing
    Cluster(change::Plan),
}

#[derive(Subcommand)]
enum Delete {
    /// Delete a cluster, its machines, and the configs that no other cluster uses
    Cluster(removal::Delete),
}

impl Anywhere {
    /// What is logged unless `KEDGE_LOG` says otherwise.
    pub fn log_filter(&self) -> &'static str {
        match self.verbosity {
            0 => "off",
            1..6 => "kedge=info",
            6.. => "kedge=debug",
        }
    }

    /// Changes things without a question, as scripts that were written for `eksctl` expect.
    pub fn ask_nothing(&mut self) {
        match &mut self.verb {
            Verb::Create(Create::Cluster(command)) => command.run.change.yes = true,
            Verb::Upgrade(Upgrade::Cluster(command)) => command.run.change.yes = true,
            Verb::Delete(Delete::Cluster(command)) => command.change.yes = true,
            Verb::Upgrade(Upgrade::Plan(_)) | Verb::Generate(_) | Verb::Version => {}
        }
    }

    pub async fn run(self, site: &SiteArgs) -> Result<Exit> {
        match self.verb {
            Verb::Create(Create::Cluster(command)) => command.run(site).await,
            Verb::Upgrade(Upgrade::Cluster(command)) => command.run(site).await,
            Verb::Upgrade(Upgrade::Plan(UpgradePlan::Cluster(command))) => command.run(site).await,
            Verb::Delete(Delete::Cluster(command)) => command.run(site).await,
            Verb::Generate(command) => command.run(site).await,
            Verb::Version => {
                Stream::Out.write(concat!("kedge ", env!("CARGO_PKG_VERSION"), "\n"))?;
                Ok(Exit::Done)
            }
        }
    }
}

/// The store to use, given the `site` that the flags name. One that has moved into a management
/// cluster is followed there, with the kubeconfig that was written for that cluster. Given a
/// `manager`, only that one is followed.
async fn follow_move(args: &SiteArgs, site: Site, manager: Option<&str>) -> Result<Site> {
    let papers = site.papers().await?;
    let has_moved = papers.is_some_and(|it| matches!(it.standing, Standing::MovedTo(_)));
    if has_moved && !args.names_a_cluster() && site.rehearsal().is_none() {
        let objects = site.reader().list().await?;
        let hosts = clusters(&objects).filter(|(it, spec)| spec.is_self_managed(&it.metadata.name));
        let names = hosts.map(|(it, _)| it.metadata.name.as_str());
        let names = names.filter(|name| manager.is_none_or(|manager| manager == *name));
        let paths: Vec<_> = names.map(files::kubeconfig).filter(|path| path.exists()).collect();
        if let [path] = &paths[..] {
            terminal::note(format!("{site} has moved; using --kubeconfig {}", path.display()));
            return args
                .elsewhere(None, Some(path.clone()), None, false)
                .locate_to_write(&[])
                .await;
        }
    }
    site.ensure_active().await?;
    Ok(site)
}

/// The EKS Anywhere Clusters among some objects.
fn clusters(objects: &[Object]) -> impl Iterator<Item = (&Object, ClusterSpec)> {
    let clusters = objects.iter().filter(|it| it.key().is(ClusterSpec::KIND));
    clusters.map(|it| (it, ClusterSpec::of(it).unwrap_or_default()))
}

/// The name of the cluster that manages this one, which may be its own.
fn manager<'a>(name: &'a str, spec: &'a ClusterSpec) -> &'a str {
    let named = spec.management_cluster.as_ref().and_then(|it| it.name.as_deref());
    named.filter(|it| !it.is_empty()).unwrap_or(name)
}
