//! The flags that choose a store, and how they find it.

use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use clap::Args;
use kedge_api::Object;
use kedge_store::kubernetes::{Connection, KubeStore, Source, profile};
use kedge_store::sqlite::{OpenError, SqliteStore};
use kedge_store::{Instance, Profile};

use super::{Place, Policy, Site};
use crate::{args, rehearsal, terminal};

/// The flags that choose a store.
#[derive(Args)]
#[command(next_help_heading = "Store")]
pub struct SiteArgs {
    /// The folder of the embedded store [default: in your data folder]
    #[arg(long, global = true, env = "KEDGE_STATE", value_name = "DIR")]
    state: Option<PathBuf>,
    /// Use the Kubernetes cluster of this kubeconfig as the store
    #[arg(long, global = true, value_name = "FILE")]
    kubeconfig: Option<PathBuf>,
    /// Use the Kubernetes cluster of this kubeconfig context as the store
    #[arg(long, global = true, value_name = "NAME")]
    context: Option<String>,
    /// Use the Kubernetes cluster that this pod is in as the store
    #[arg(long, global = true, conflicts_with_all = ["kubeconfig", "context"])]
    pub in_cluster: bool,
    /// The namespace of Kedge's own objects and of the maps of roles
    #[arg(long, global = true, env = "KEDGE_SYSTEM_NAMESPACE", value_name = "NAME")]
    #[arg(default_value = "kedge-system", value_parser = args::namespace)]
    pub system_namespace: String,
    /// The store's name in ownership tags, fixed at first use [default: a unique one]
    #[arg(long, global = true, env = "KEDGE_INSTANCE", value_name = "NAME")]
    pub instance: Option<Instance>,
    /// Rehearse on a built-in cloud with a fast clock; needs no account
    #[arg(long, global = true)]
    pub sandbox: bool,
}

impl SiteArgs {
    /// Finds the store, and writes nothing. A new sandbox takes its account from the manifests.
    pub async fn locate(&self, manifests: &[Object]) -> Result<Site> {
        let site = self.find(manifests).await?;
        site.objection().await?.into_iter().for_each(terminal::note);
        Ok(site)
    }

    async fn find(&self, manifests: &[Object]) -> Result<Site> {
        if !self.names_a_cluster() {
            return self.locate_in(self.folder()?, manifests);
        }
        let mut site = self.locate_on(self.connect().await?, manifests).await?;
        if let Some(store) = site.kubernetes_mut() {
            store.check_installed().await?;
            *store = store.clone().as_served().await?;
            kedge_install::check_system_namespace(store.client(), &self.system_namespace).await?;
        }
        // Only an engine must have it, and that reads it again.
        if let Ok(policy) = Policy::deployed(&site).await {
            policy.check_watched(manifests)?;
            policy.confine(&mut site)?;
            site.policy = Some(policy);
        }
        Ok(site)
    }

    /// As [`locate`](Self::locate), for a command that writes: an older format is upgraded first,
    /// and a store that is not active is refused.
    pub async fn locate_to_write(&self, manifests: &[Object]) -> Result<Site> {
        let site = self.locate_to_move(manifests).await?;
        site.ensure_active().await?;
        Ok(site)
    }

    /// As [`locate_to_write`](Self::locate_to_write), whatever the store's standing.
    pub async fn locate_to_move(&self, manifests: &[Object]) -> Result<Site> {
        match self.find(manifests).await {
            Err(error) if matches!(error.downcast_ref(), Some(OpenError::Older { .. })) => {
                SqliteStore::upgrade(&self.folder()?)?;
                self.find(manifests).await
            }
            located => located,
        }
    }

    /// The flags of another store. A sandbox in a cluster keeps its world under this `--state`.
    pub fn elsewhere(
        &self,
        state: Option<PathBuf>,
        kubeconfig: Option<PathBuf>,
        context: Option<String>,
        sandbox: bool,
    ) -> Self {
        let (state, system_namespace) =
            (state.or(self.state.clone()), self.system_namespace.clone());
        let (in_cluster, instance) = (false, None);
        Self { state, kubeconfig, context, in_cluster, system_namespace, instance, sandbox }
    }

    /// Finds the store on the cluster of [`connect`](Self::connect), with or without CRDs.
    pub async fn locate_cluster(&self) -> Result<Site> {
        self.locate_on(self.connect().await?, &[]).await
    }

    /// The cluster that the flags name, or else the current kubeconfig's, as for kubectl.
    pub async fn connect(&self) -> Result<Connection> {
        let (file, context) = (self.kubeconfig.clone(), self.context.clone());
        let source =
            if self.in_cluster { Source::InCluster } else { Source::Kubeconfig { file, context } };
        Ok(Connection::open(&source).await?)
    }

    /// Whether the flags choose a Kubernetes store.
    pub fn names_a_cluster(&self) -> bool {
        self.in_cluster || self.kubeconfig.is_some() || self.context.is_some()
    }

    /// Whether the flags choose an embedded store, rather than leave it to the default.
    pub fn names_a_folder(&self) -> bool {
        self.state.is_some() || self.sandbox
    }

    async fn locate_on(&self, connection: Connection, manifests: &[Object]) -> Result<Site> {
        let mut stored = profile::read(&connection, &self.system_namespace).await?;
        let mut exists = stored.is_some();
        // `install` names a store before anybody has said which cloud it is for.
        if let Some(stored) = stored.as_mut().filter(|it| self.sandbox && it.sandbox.is_none()) {
            let instance = stored.instance.clone();
            let store = KubeStore::new(connection.clone(), &self.system_namespace, instance);
            if profile::is_unused(&store).await {
                (stored.sandbox, exists) = (Some(rehearsal::scope_for(manifests)?), false);
            }
        }
        if let Some(stored) = &stored {
            let is_sandbox = self.sandbox.then_some(true);
            profile::check(&connection, stored, self.instance.as_ref(), is_sandbox)?;
        }
        let profile = stored.map_or_else(|| self.new_profile(manifests), Ok)?;
        // A pod may have no data folder, and only a sandbox needs one.
        let folder = match (&self.state, &profile.sandbox) {
            (Some(folder), _) => folder.clone(),
            (None, Some(_)) if self.in_cluster => bail!(
                "this store is a sandbox, whose world is on the machine that made it; run \
                 `kedge controller --kubeconfig FILE` there"
            ),
            (None, Some(_)) => data_folder()?,
            (None, None) => PathBuf::new(),
        };
        let store = KubeStore::new(connection, &self.system_namespace, profile.instance.clone());
        if self.sandbox && !exists {
            profile::check_unhandled(&store).await?;
        }
        Ok(self.site(folder, profile, Place::Kubernetes { store, exists }))
    }

    fn locate_in(&self, folder: PathBuf, manifests: &[Object]) -> Result<Site> {
        let Some((store, profile)) = SqliteStore::open_read_only(&folder)? else {
            return Ok(self.site(folder, self.new_profile(manifests)?, Place::Embedded(None)));
        };
        if let Some(instance) = &self.instance {
            profile.check_instance(&folder, instance)?;
        }
        if self.sandbox {
            profile.check_sandbox(&folder, true)?;
        }
        Ok(self.site(folder, profile, Place::Embedded(Some(store))))
    }

    fn new_profile(&self, manifests: &[Object]) -> Result<Profile> {
        let instance = self.instance.clone().unwrap_or_else(Instance::generate);
        let sandbox = self.sandbox.then(|| rehearsal::scope_for(manifests)).transpose()?;
        Ok(Profile { instance, sandbox })
    }

    fn site(&self, folder: PathBuf, profile: Profile, place: Place) -> Site {
        let is_unnamed = self.instance.is_none() && !place.exists();
        let system_namespace = self.system_namespace.clone();
        Site { folder, profile, is_unnamed, system_namespace, place, policy: None }
    }

    fn folder(&self) -> Result<PathBuf> {
        if let Some(folder) = &self.state {
            return Ok(folder.clone());
        }
        let data = data_folder()?;
        let [real, sandbox] = ["state", "sandbox"].map(|name| data.join(name));
        if self.sandbox {
            return Ok(sandbox);
        }
        if SqliteStore::exists(&real) || !SqliteStore::exists(&sandbox) {
            return Ok(real);
        }
        terminal::note(format!(
            "using the sandbox, as there is no other store; for real AWS, pass --state {}",
            real.display()
        ));
        Ok(sandbox)
    }
}

fn data_folder() -> Result<PathBuf> {
    Ok(dirs::data_local_dir().context("there is no data folder; pass --state DIR")?.join("kedge"))
}
