//! The engine, in this process.

use std::collections::BTreeMap;
use std::convert::Infallible;
use std::sync::Arc;

use anyhow::{Result, anyhow};
use futures::StreamExt;
use kedge_aws::Aws;
use kedge_engine::{Clock, Engine, Options};
use kedge_store::sqlite::EngineLock;
use kedge_store::{Change, Store};
use tokio::task::JoinSet;

use crate::rehearsal::World;
use crate::site::{self, Site};

/// A running engine, and the lock that makes it the store's only one.
pub struct Host {
    /// The engine's clock.
    pub clock: Clock,
    tasks: JoinSet<Result<Infallible>>,
    _lock: EngineLock,
}

impl Host {
    /// Starts the engine, unless another process runs one. Its clock is no earlier than `clock`.
    pub async fn try_start(
        site: &Site,
        store: &Arc<dyn Store>,
        clock: &Clock,
        options: &Options,
    ) -> Result<Option<Self>> {
        let Some(lock) = site.lock_engine()? else { return Ok(None) };
        let mut tasks = JoinSet::new();
        let (cloud, clock) = match site.rehearsal() {
            None => (site::cloud(Aws::from_env().await), clock.clone()),
            Some(rehearsal) => {
                // The last holder of the lock may have taken the world past our time.
                let clock = rehearsal.clock(clock.now())?;
                let world = rehearsal.open(&clock)?;
                world.assume_undeclared(store.list().await?, options).await?;
                let cloud = world.cloud.clone();
                tasks.spawn(keep_assuming(world, store.clone(), options.clone()));
                (cloud, clock)
            }
        };
        let engine = Engine::new(store.clone(), cloud, clock.clone(), options.clone());
        tasks.spawn(async {
            engine.run().await;
            Err(anyhow!("the engine stopped"))
        });
        Ok(Some(Self { clock, tasks, _lock: lock }))
    }

    /// Waits for the engine to fail, which only a bug or a broken disk makes it do.
    pub async fn failure(&mut self) -> anyhow::Error {
        match self.tasks.join_next().await {
            Some(Ok(Err(error))) => error,
            Some(Err(error)) => anyhow!("the engine stopped, which is a bug: {error}"),
            None => anyhow!("the engine stopped"),
        }
    }

    /// Stops the engine, and only then lets go of the lock.
    pub async fn stop(mut self) {
        self.tasks.shutdown().await;
    }
}

/// Does for manifests that other processes apply what [`Host::try_start`] did for the first.
async fn keep_assuming(
    world: World,
    store: Arc<dyn Store>,
    options: Options,
) -> Result<Infallible> {
    let mut generations = BTreeMap::new();
    let mut batches = store.watch().ready_chunks(usize::from(u16::MAX));
    while let Some(changes) = batches.next().await {
        let mut edited = false;
        for change in changes {
            edited |= match change {
                Change::Put(object) => {
                    let generation = object.metadata.generation;
                    generations.insert(object.key(), generation) != Some(generation)
                }
                Change::Removed(key) => generations.remove(&key).is_some(),
                Change::Reset(_) => true,
            };
        }
        if edited {
            world.assume_undeclared(store.list().await?, &options).await?;
        }
    }
    Err(anyhow!("the store can no longer be watched"))
}
