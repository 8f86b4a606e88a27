//! The steps from a local store to one in the cluster that it has made.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow, bail, ensure};
use kedge_api::anywhere::{ClusterSpec, SYSTEM_NAMESPACE};
use kedge_api::{Object, Spec, kinds};
use kedge_install::{Earlier, HOSTED_BY, Plan, Settings};
use kedge_plan::resources::kubeadm::Cluster;
use kedge_plan::resources::kubeconfig::{Kubeconfig, VALUE};
use kedge_store::{Mode, Standing};
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::household;
use crate::Exit;
use crate::commands::{carry, replace};
use crate::credentials::{self, OwnLogin};
use crate::render::Tone;
use crate::signals::Stop;
use crate::site::{Site, SiteArgs};
use crate::terminal;

/// Beside the local store, from before the move until the pods run.
const UNFINISHED: &str = "handover.json";

/// Enough to pull the image.
const PATIENCE: Duration = Duration::from_mins(5);
const POLL: Duration = Duration::from_millis(500);

/// The move of a store into one of its clusters.
#[derive(Serialize, Deserialize)]
pub struct Handover {
    /// The name of the EKS Anywhere Cluster.
    pub cluster: String,
    /// The controller's image.
    pub image: String,
}

impl Handover {
    /// The one that was begun from this store, and has not ended.
    pub fn unfinished(site: &Site) -> Option<Self> {
        serde_json::from_slice(&std::fs::read(site.beside(UNFINISHED)).ok()?).ok()
    }

    fn kubeconfig(&self, source: &Site) -> PathBuf {
        source.beside(&format!("{}.kubeconfig", self.cluster))
    }

    /// The flags of the store in the cluster.
    pub fn destination(&self, args: &SiteArgs, source: &Site) -> SiteArgs {
        let mut there = args.elsewhere(None, Some(self.kubeconfig(source)), None, false);
        there.instance = Some(source.profile().instance.clone());
        there
    }

    /// Takes the steps that are left.
    pub async fn run(&self, args: &SiteArgs, source: Site) -> Result<Exit> {
        let has_moved = self.prepare(&source).await?;
        let (stop, name) = (Stop::listen()?, &self.cluster);
        let (there, file) = (self.destination(args, &source), self.kubeconfig(&source));
        let steps = async {
            let settings = self.install(&there, has_moved).await?;
            write_private(&source.beside(UNFINISHED), &json!(self).to_string())?;
            let to = format!("the cluster {name} (pass --kubeconfig {})", file.display());
            carry(&mut source.clone(), &mut there.locate_to_move(&[]).await?, &to, false).await?;
            terminal::say(format!("Moved the store into {name}. Starting Kedge there."));
            let client = there.connect().await?.client();
            let namespace = &there.system_namespace;
            Plan::new(client.clone(), namespace, &settings).await?.run(|_| ()).await?;
            let began = Instant::now();
            while !kedge_install::is_running(client.clone(), namespace).await? {
                if began.elapsed() > PATIENCE {
                    return Ok(false);
                }
                tokio::time::sleep(POLL).await;
            }
            anyhow::Ok(true)
        };
        let again = |error| {
            anyhow!("cannot hand over to {name}: {error}; nothing is lost, so run this again")
        };
        let is_running = until(stop, steps).await.transpose().map_err(again)?;
        let flag = format!("--kubeconfig {}", file.display());
        let why = match is_running {
            Some(true) => {
                std::fs::remove_file(source.beside(UNFINISHED))?;
                let text =
                    format!("{name} runs Kedge and holds its own store. From now on, pass {flag}");
                terminal::remark(Tone::Good, "Self-managed: ", text);
                return Ok(Exit::Done);
            }
            Some(false) => format!(
                "the store is in {name}, but no pod of {} is ready there; see `kubectl {flag} -n {} \
                 describe pods`",
                self.image, there.system_namespace
            ),
            None => "interrupted".into(),
        };
        let text = format!("{why}. Nothing is lost: run the same command again to resume.");
        terminal::remark(Tone::Busy, "Not settled: ", text);
        Ok(Exit::Unsettled)
    }

    /// Checks the source, and gives it all that the cluster will need. Says whether it has moved.
    async fn prepare(&self, source: &Site) -> Result<bool> {
        ensure!(
            source.kubernetes().is_none() && source.rehearsal().is_none(),
            "only a local store that is no sandbox moves into a cluster of its own"
        );
        if let Some(objection) = source.objection().await? {
            let is_begun = Self::unfinished(source).is_some_and(|it| it.cluster == self.cluster);
            ensure!(is_begun, objection);
            return Ok(true);
        }
        let (name, stored) = (&self.cluster, source.reader().list().await?);
        let is_it = |it: &Object| it.key().is(ClusterSpec::KIND) && it.metadata.name == *name;
        ensure!(stored.iter().any(is_it), "there is no EKS Anywhere Cluster {name} in {source}");
        household::check(name, stored.iter(), source)?;
        ensure!(!source.has_engine().await, "an engine holds {source}; stop that controller first");

        let key = Cluster::kubeconfig_key(&Cluster::id(SYSTEM_NAMESPACE, name));
        let secret = stored.into_iter().find(|it| it.key() == key);
        let kubeconfig = secret.and_then(|it| Kubeconfig(it).file(VALUE));
        let kubeconfig =
            kubeconfig.with_context(|| format!("{name} is not up: there is no {key}"))?;
        write_private(&self.kubeconfig(source), &kubeconfig)?;

        // The pods do not have this process's environment.
        if let Some(secret) = credentials::vsphere(source, &[], OwnLogin::Always).await? {
            source.clone().movable().await?.apply(&[secret], Mode::Write).await?;
        }
        Ok(false)
    }

    /// Installs all but the pods, which would hold the Lease against the move. Gives the settings
    /// with which they are to run.
    async fn install(&self, there: &SiteArgs, has_moved: bool) -> Result<Settings> {
        let (client, namespace) = (there.connect().await?.client(), &there.system_namespace);
        let earlier = Earlier::find(client.clone(), namespace).await?;
        earlier.check_not_by_helm()?;
        let mut earlier = earlier.settings()?;
        earlier.replicas = earlier.replicas.filter(|count| *count > 0);
        let flags = [(HOSTED_BY.into(), vec![self.cluster.clone()])].into();
        let image = Some(self.image.clone());
        let settings = Settings { image, flags, ..Settings::default() }.over(earlier);
        if has_moved {
            return Ok(settings);
        }
        // A restored copy of the local store must not stop the controller that has succeeded it.
        let mut target = there.locate_cluster().await?;
        if target.papers().await?.is_some_and(|it| it.standing == Standing::Active)
            && target.reader().list().await.is_ok_and(|all| all.iter().any(kinds::is_managed))
        {
            bail!("{target} is in use already; use that store, and no longer this one");
        }
        terminal::say(format!("Installing Kedge in {}.", self.cluster));
        let idle = Settings { replicas: Some(0), ..settings.clone() };
        let plan = Plan::new(client, namespace, &idle).await?;
        target.establish().await?;
        plan.run(|_| ()).await?;
        Ok(settings)
    }
}

/// The outcome of some work, unless the user interrupts it.
async fn until<T>(mut stop: Stop, work: impl Future<Output = T>) -> Option<T> {
    tokio::select! {
        outcome = work => Some(outcome),
        () = stop.requested() => None,
    }
}

/// Writes a file whole or not at all, for its owner alone.
fn write_private(path: &Path, content: &str) -> Result<()> {
    replace(path, content).map_err(|error| anyhow!("cannot write {}: {error}", path.display()))
}
