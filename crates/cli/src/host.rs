//! The engine, in this process.

use std::collections::BTreeMap;
use std::pin::pin;
use std::sync::Arc;

use anyhow::{Result, anyhow};
use futures::StreamExt;
use futures::future::select;
use kedge_api::{annotations, kinds};
use kedge_engine::{Clock, Engine, Options};
use kedge_store::{Change, Store};
use tokio::runtime::Handle;
use tokio::sync::oneshot;
use tokio::task::JoinSet;

use crate::candidate::{Seat, watch_for_rivals};
use crate::rehearsal::World;
use crate::site::{self, Site};

/// A running engine, and the seat that makes it the store's only one.
pub struct Host {
    /// Dropping it stops the engine.
    running: oneshot::Sender<()>,
    tasks: JoinSet<Result<()>>,
    seat: Seat,
}

impl Host {
    /// Starts the engine. It shares its clock with the store, whose times planners read.
    pub async fn start(
        seat: Seat,
        site: &Site,
        store: &Arc<dyn Store>,
        clock: &Clock,
        options: &Options,
    ) -> Result<Self> {
        let mut tasks = JoinSet::new();
        let cloud = match site.rehearsal() {
            None => site::real_cloud().await,
            Some(rehearsal) => {
                // The last holder of the seat may have taken the world past our time.
                clock.catch_up(rehearsal.now()?);
                let world = rehearsal.open(clock)?;
                world.assume_undeclared(store.list().await?, options).await?;
                let cloud = world.cloud.clone();
                tasks.spawn(keep_assuming(world, store.clone(), options.clone()));
                cloud
            }
        };
        if let Some(store) = site.kubernetes() {
            tasks.spawn(watch_for_rivals(store.clone()));
        }
        let options = Options { fence: seat.fence(), ..options.clone() };
        let engine = Engine::new(store.clone(), cloud, clock.clone(), options);
        let running = spawn_apart(&mut tasks, engine.run());
        Ok(Self { running, tasks, seat })
    }

    /// Returns when the seat is lost. Fails on a rival, a bug or a broken disk.
    pub async fn ended(&mut self) -> Result<()> {
        tokio::select! {
            () = self.seat.lost() => Ok(()),
            Some(ended) = self.tasks.join_next() => {
                ended.map_err(|error| anyhow!("the engine stopped, which is a bug: {error}"))?
            }
        }
    }

    /// Stops the engine, and only then leaves the seat.
    pub async fn stop(mut self) {
        drop(self.running);
        self.tasks.shutdown().await;
        self.seat.leave().await;
    }
}

/// Runs the engine on a thread of its own, until the result is dropped. A large fleet's start keeps
/// it busy for seconds, and a worker of the runtime that is busy can hold up all I/O, the Lease's too.
fn spawn_apart(
    tasks: &mut JoinSet<Result<()>>,
    engine: impl Future<Output = ()> + Send + 'static,
) -> oneshot::Sender<()> {
    let ((running, dropped), runtime) = (oneshot::channel(), Handle::current());
    tasks.spawn_blocking(move || {
        runtime.block_on(select(dropped, pin!(engine)));
        Ok(())
    });
    running
}

/// Does for manifests that other processes apply what [`Host::start`] did for the first.
async fn keep_assuming(world: World, store: Arc<dyn Store>, options: Options) -> Result<()> {
    let mut objects = BTreeMap::new();
    let mut batches = store.watch().ready_chunks(usize::from(u16::MAX));
    while let Some(changes) = batches.next().await {
        let mut edited = false;
        for change in changes {
            edited |= match change {
                // What a deployment makes names only what its templates do, and a roll makes much.
                Change::Put(object) if object.annotation(annotations::GROUP).is_some() => false,
                Change::Put(object) => {
                    // The edits of other kinds do not show in a generation.
                    let (is_managed, generation) =
                        (kinds::is_managed(&object), object.metadata.generation);
                    let before = objects.insert(object.key(), *object);
                    !is_managed
                        || before.is_none_or(|before| before.metadata.generation != generation)
                }
                Change::Removed(key) => objects.remove(&key).is_some(),
                Change::Reset(all) | Change::Partial(all, _) => {
                    let all = all.iter().map(kedge_api::Packed::unpack);
                    let applied = all.filter(|it| it.annotation(annotations::GROUP).is_none());
                    objects = applied.map(|object| (object.key(), object)).collect();
                    true
                }
            };
        }
        if edited {
            world.assume_undeclared(objects.values().cloned().collect(), &options).await?;
        }
    }
    Err(anyhow!("the store can no longer be watched"))
}
