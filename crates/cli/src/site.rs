//! Where the store is, and which cloud and clock go with it.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result};
use clap::Args;
use jiff::Timestamp;
use kedge_api::Object;
use kedge_aws::Aws;
use kedge_engine::{Clock, Cloud, Options};
use kedge_sandbox::Assumed;
use kedge_store::sqlite::{EngineLock, OpenError, Profile, SqliteStore};
use kedge_store::{Instance, Store};

use crate::rehearsal::{self, Rehearsal};
use crate::terminal;

/// The flags that choose a store.
#[derive(Args)]
#[command(next_help_heading = "Store")]
pub struct SiteArgs {
    /// The folder of the embedded store [default: in your data folder]
    #[arg(long, global = true, env = "KEDGE_STATE", value_name = "DIR")]
    state: Option<PathBuf>,
    /// The store's name in ownership tags, fixed at first use [default: a unique one]
    #[arg(long, global = true, env = "KEDGE_INSTANCE", value_name = "NAME")]
    instance: Option<Instance>,
    /// Rehearse on a built-in cloud with a fast clock; needs no account
    #[arg(long, global = true)]
    sandbox: bool,
}

/// A store, which may not exist yet.
#[derive(Clone)]
pub struct Site {
    folder: PathBuf,
    profile: Profile,
    /// Whether the instance name was made up, and so yields to any that the store turns out to have.
    is_unnamed: bool,
    existing: Option<SqliteStore>,
}

impl SiteArgs {
    /// Finds the store, and writes nothing. A new sandbox takes its account from the manifests.
    pub fn locate(&self, manifests: &[Object]) -> Result<Site> {
        self.locate_in(self.folder()?, manifests)
    }

    /// As [`locate`](Self::locate), for a command that writes: an older format is upgraded first.
    pub fn locate_to_write(&self, manifests: &[Object]) -> Result<Site> {
        let folder = self.folder()?;
        match self.locate_in(folder.clone(), manifests) {
            Err(error) if matches!(error.downcast_ref(), Some(OpenError::Older { .. })) => {
                SqliteStore::upgrade(&folder)?;
                self.locate_in(folder, manifests)
            }
            located => located,
        }
    }

    fn locate_in(&self, folder: PathBuf, manifests: &[Object]) -> Result<Site> {
        let is_unnamed = self.instance.is_none();
        let Some((store, profile)) = SqliteStore::open_read_only(&folder)? else {
            let instance = self.instance.clone().unwrap_or_else(Instance::generate);
            let sandbox = self.sandbox.then(|| rehearsal::scope_for(manifests)).transpose()?;
            let profile = Profile { instance, sandbox };
            return Ok(Site { folder, profile, is_unnamed, existing: None });
        };
        if let Some(instance) = &self.instance {
            profile.check_instance(&folder, instance)?;
        }
        if self.sandbox {
            profile.check_sandbox(&folder, true)?;
        }
        Ok(Site { folder, profile, is_unnamed: false, existing: Some(store) })
    }

    fn folder(&self) -> Result<PathBuf> {
        if let Some(folder) = &self.state {
            return Ok(folder.clone());
        }
        let data = dirs::data_local_dir().context("there is no data folder; pass --state DIR")?;
        let [real, sandbox] = ["state", "sandbox"].map(|name| data.join("kedge").join(name));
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

impl Site {
    /// Whether the store has been used before.
    pub fn exists(&self) -> bool {
        self.existing.is_some()
    }

    /// The store for reading and dry runs; an empty one if it does not exist yet.
    pub fn reader(&self) -> Arc<dyn Store> {
        let empty = || SqliteStore::in_memory(self.instance(), Arc::new(Timestamp::now));
        Arc::new(self.existing.clone().unwrap_or_else(empty))
    }

    /// The store for writing, created if need be.
    pub fn writer(&mut self, clock: &Clock) -> Result<Arc<dyn Store>> {
        let opened = SqliteStore::open(&self.folder, &self.profile);
        // Another process may have made the store since it was located.
        if self.is_unnamed
            && matches!(opened, Err(OpenError::OtherInstance { .. }))
            && let Some((store, profile)) = SqliteStore::open_read_only(&self.folder)?
        {
            profile.check_sandbox(&self.folder, self.profile.sandbox.is_some())?;
            (self.profile, self.existing, self.is_unnamed) = (profile, Some(store), false);
            return self.writer(clock);
        }
        let (store, clock) = (opened?, clock.clone());
        if !self.exists() {
            terminal::say(format!("Created {self} as the instance {}.", self.instance()));
        }
        Ok(Arc::new(store.with_clock(Arc::new(move || clock.now()))))
    }

    /// The right to run the engine; `None` while another process has it.
    pub fn lock_engine(&self) -> Result<Option<EngineLock>> {
        Ok(EngineLock::try_acquire(&self.folder)?)
    }

    /// Whether some process runs the engine.
    pub fn has_engine(&self) -> bool {
        EngineLock::is_held(&self.folder)
    }

    /// The name in ownership tags.
    pub fn instance(&self) -> &str {
        self.profile.instance.as_str()
    }

    /// The engine's defaults.
    pub fn options(&self) -> Options {
        Options::new(self.instance())
    }

    /// The built-in cloud, if this is a sandbox's store.
    pub fn rehearsal(&self) -> Option<Rehearsal> {
        self.profile.sandbox.clone().map(|scope| Rehearsal::new(&self.folder, scope))
    }

    /// The time of the store's world. A sandbox's only races while an engine runs.
    pub fn now(&self) -> Result<Timestamp> {
        self.rehearsal().map_or_else(|| Ok(Timestamp::now()), |rehearsal| rehearsal.now())
    }

    /// The clock that an engine would run on.
    pub fn clock(&self) -> Result<Clock> {
        self.rehearsal().map_or_else(|| Ok(Clock::wall()), |it| it.clock(Timestamp::MIN))
    }

    /// The cloud, for reading, and what was taken to exist in it. A sandbox's is a copy, to which
    /// all that `objects` only name is added.
    pub async fn cloud_to_read(
        &self,
        objects: &[Object],
        clock: &Clock,
    ) -> Result<(Cloud, Vec<Assumed>)> {
        let Some(rehearsal) = self.rehearsal() else {
            return Ok((cloud(Aws::from_env().await), Vec::new()));
        };
        let world = rehearsal.copy(clock)?;
        world.assume_undeclared(objects.to_vec(), &self.options()).await?;
        Ok((world.cloud.clone(), world.assumed()))
    }
}

impl std::fmt::Display for Site {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let noun = if self.profile.sandbox.is_some() { "sandbox store" } else { "store" };
        write!(f, "the {noun} in {}", self.folder.display())
    }
}

/// The engine's view of an AWS client.
pub fn cloud(aws: Aws) -> Cloud {
    Cloud { drivers: aws.drivers(), identity: Arc::new(aws) }
}
