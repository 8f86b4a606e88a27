//! Where the store is, and which cloud and clock go with it.

mod flags;
mod moving;
mod policy;
mod vsphere;

use std::fs::DirBuilder;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Result, anyhow};
pub use flags::SiteArgs;
use jiff::Timestamp;
use kedge_api::Object;
use kedge_aws::Aws;
use kedge_engine::{Clock, Cloud, Options};
use kedge_plan::driver::Admission;
use kedge_sandbox::Assumed;
use kedge_store::kubernetes::lease::Lease;
use kedge_store::kubernetes::{KubeStore, profile};
use kedge_store::sqlite::{EngineLock, OpenError, SqliteStore};
use kedge_store::{Profile, Store};
use kedge_workload::Workload;
pub use policy::{Policy, resource_tag};
pub use vsphere::VSPHERE;

use crate::rehearsal::Rehearsal;
use crate::terminal;

/// A store, which may not exist yet.
#[derive(Clone)]
pub struct Site {
    /// That of the embedded store. For a Kubernetes store, it only holds sandboxes' worlds.
    folder: PathBuf,
    profile: Profile,
    /// Whether the instance name was made up, and so yields to any that the store turns out to have.
    is_unnamed: bool,
    system_namespace: String,
    place: Place,
    /// That of the deployed controller, if it could be read.
    policy: Option<Policy>,
}

#[derive(Clone)]
enum Place {
    /// With the store, open for reading, if it exists.
    Embedded(Option<SqliteStore>),
    /// It exists once it has a profile.
    Kubernetes { store: KubeStore, exists: bool },
}

impl Place {
    fn exists(&self) -> bool {
        matches!(self, Self::Embedded(Some(_)) | Self::Kubernetes { exists: true, .. })
    }
}

impl Site {
    /// Whether the store has been used before.
    pub fn exists(&self) -> bool {
        self.place.exists()
    }

    /// The store, if it is on a Kubernetes API server.
    pub fn kubernetes(&self) -> Option<&KubeStore> {
        match &self.place {
            Place::Kubernetes { store, .. } => Some(store),
            Place::Embedded(_) => None,
        }
    }

    /// The same, to limit or widen what it covers.
    pub fn kubernetes_mut(&mut self) -> Option<&mut KubeStore> {
        match &mut self.place {
            Place::Kubernetes { store, .. } => Some(store),
            Place::Embedded(_) => None,
        }
    }

    /// The store for reading and dry runs; an empty one if it does not exist yet.
    pub fn reader(&self) -> Arc<dyn Store> {
        let empty = || SqliteStore::in_memory(self.instance(), Arc::new(Timestamp::now));
        match &self.place {
            Place::Embedded(store) => Arc::new(store.clone().unwrap_or_else(empty)),
            Place::Kubernetes { store, .. } => Arc::new(store.clone()),
        }
    }

    /// The store for writing, created if need be.
    pub async fn writer(&mut self, clock: &Clock) -> Result<Arc<dyn Store>> {
        self.establish().await?;
        self.ensure_active().await?;
        if self.kubernetes().is_none() {
            return self.embedded_writer(clock);
        }
        if self.profile.sandbox.is_some() {
            self.create_world_folder()?;
        }
        Ok(self.reader())
    }

    fn create_world_folder(&self) -> Result<()> {
        let folder = self.world_folder();
        let mut builder = DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
        let made = builder.recursive(true).create(&folder);
        made.map_err(|error| anyhow!("cannot create {}: {error}", folder.display()))
    }

    /// Gives a Kubernetes store its profile, unless it has one.
    pub async fn establish(&mut self) -> Result<()> {
        if self.found().await? {
            self.announce();
        }
        Ok(())
    }

    /// The same, in silence. Says whether the store has just taken this site's profile.
    async fn found(&mut self) -> Result<bool> {
        let Place::Kubernetes { store, exists: false } = &self.place else { return Ok(false) };
        let (connection, wanted) = (store.connection(), &self.profile);
        // Another process may have made the store since it was located.
        let mut stored = profile::ensure(connection, store.system_namespace(), wanted).await?;
        if let (None, Some(scope)) = (&stored.sandbox, &wanted.sandbox) {
            stored = profile::make_sandbox(store, scope).await?;
        }
        let instance = (!self.is_unnamed).then_some(&wanted.instance);
        profile::check(connection, &stored, instance, Some(wanted.sandbox.is_some()))?;
        let is_new = stored == *wanted;
        let store = store.clone().with_instance(stored.instance.clone());
        (self.profile, self.place) = (stored, Place::Kubernetes { store, exists: true });
        Ok(is_new)
    }

    fn embedded_writer(&mut self, clock: &Clock) -> Result<Arc<dyn Store>> {
        let opened = SqliteStore::open(&self.folder, &self.profile);
        // Another process may have made the store since it was located.
        if self.is_unnamed
            && matches!(opened, Err(OpenError::OtherInstance { .. }))
            && let Some((store, profile)) = SqliteStore::open_read_only(&self.folder)?
        {
            profile.check_sandbox(&self.folder, self.profile.sandbox.is_some())?;
            (self.profile, self.is_unnamed) = (profile, false);
            self.place = Place::Embedded(Some(store));
            return self.embedded_writer(clock);
        }
        let (store, clock) = (opened?, clock.clone());
        if !self.exists() {
            self.announce();
        }
        Ok(Arc::new(store.with_clock(Arc::new(move || clock.now()))))
    }

    fn announce(&self) {
        terminal::say(format!("Created {self} as the instance {}.", self.instance()));
    }

    /// Where a sandbox's world is saved.
    fn world_folder(&self) -> PathBuf {
        match self.place {
            Place::Embedded(_) => self.folder.clone(),
            Place::Kubernetes { .. } => self.folder.join("worlds").join(self.instance()),
        }
    }

    /// What is, or will be, fixed when the store is first used.
    pub fn profile(&self) -> &Profile {
        &self.profile
    }

    /// The right to run an embedded store's engine; `None` while another process has it.
    pub fn lock_engine(&self) -> Result<Option<EngineLock>> {
        Ok(EngineLock::try_acquire(&self.folder)?)
    }

    /// Whether some process runs the engine.
    pub async fn has_engine(&self) -> bool {
        match self.lease() {
            // Someone who may not read the Lease is told nothing about it.
            Some(lease) => lease.seems_held().await.unwrap_or(true),
            None => EngineLock::is_held(&self.folder),
        }
    }

    /// A new candidate for the Lease of a Kubernetes store.
    pub fn lease(&self) -> Option<Lease> {
        let name = ["POD_NAME", "HOSTNAME"].into_iter().find_map(|name| std::env::var(name).ok());
        let (store, name) = (self.kubernetes()?, name.as_deref().unwrap_or("kedge"));
        Some(Lease::new(store.client(), store.system_namespace(), name))
    }

    /// The name in ownership tags.
    pub fn instance(&self) -> &str {
        self.profile.instance.as_str()
    }

    /// The options that plans are made with.
    pub fn options(&self) -> Options {
        let mut options = Options::new(self.instance());
        options.defaults.system_namespace.clone_from(&self.system_namespace);
        options.defaults.namespaces_are_objects = self.kubernetes().is_some();
        self.policy.iter().for_each(|policy| policy.shape_plans(&mut options));
        options.defaults.vsphere = match self.rehearsal() {
            Some(_) => Some(crate::rehearsal::vsphere_login()),
            None => vsphere::login(),
        };
        options
    }

    /// The built-in cloud, if this is a sandbox's store.
    pub fn rehearsal(&self) -> Option<Rehearsal> {
        self.profile.sandbox.clone().map(|scope| Rehearsal::new(&self.world_folder(), scope))
    }

    /// The time of the store's world. A sandbox's only races while an engine runs.
    pub fn now(&self) -> Result<Timestamp> {
        self.rehearsal().map_or_else(|| Ok(Timestamp::now()), |rehearsal| rehearsal.now())
    }

    /// The clock that an engine would run on.
    pub fn clock(&self) -> Result<Clock> {
        self.rehearsal().map_or_else(|| Ok(Clock::wall()), |it| it.clock())
    }

    /// The cloud, for reading, and what was taken to exist in it. A sandbox's is a copy, to which
    /// all that `objects` only name is added.
    pub async fn cloud_to_read(
        &self,
        objects: &[Object],
        clock: &Clock,
    ) -> Result<(Cloud, Vec<Assumed>)> {
        let Some(rehearsal) = self.rehearsal() else {
            return Ok((real_cloud().await, Vec::new()));
        };
        let world = rehearsal.copy(clock)?;
        world.assume_undeclared(objects.to_vec(), &self.options()).await?;
        Ok((world.cloud.clone(), world.assumed()))
    }
}

impl std::fmt::Display for Site {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let noun = if self.profile.sandbox.is_some() { "sandbox store" } else { "store" };
        match self.kubernetes() {
            Some(store) => write!(f, "the Kubernetes {noun} at {}", store.connection()),
            None => write!(f, "the {noun} in {}", self.folder.display()),
        }
    }
}

/// All that the network leads to.
pub async fn real_cloud() -> Cloud {
    let cloud = cloud(Aws::from_env().await, Workload::new);
    Cloud { drivers: VSPHERE.clone().join(cloud.drivers), ..cloud }
}

/// The engine's view of an AWS client, and of the clusters that it leads to.
pub fn cloud(aws: Aws, workload: impl FnOnce(Arc<dyn Admission>) -> Workload) -> Cloud {
    let aws = Arc::new(aws);
    let admission = Arc::new(kedge_engine::Keyring::around(aws.clone()));
    Cloud { drivers: workload(admission.clone()).join(aws.drivers()), identity: aws, admission }
}
