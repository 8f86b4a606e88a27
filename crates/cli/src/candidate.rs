//! Becoming a store's only engine: by a file lock, or by a Lease and the absence of rivals.

use std::time::Duration;

use anyhow::{Result, anyhow, bail};
use kedge_engine::Fence;
use kedge_install::rivals::{self, Rival};
use kedge_store::kubernetes::lease::{Lease, Tenure};
use kedge_store::kubernetes::{KubeStore, profile};
use kedge_store::sqlite::EngineLock;
use tokio::time::Instant;

use crate::site::Site;

/// How often the Lease is asked for.
const POLL: Duration = Duration::from_secs(1);

/// A standby has the operator's credentials and flags, so a command lets it go first.
const DEFERENCE: Duration = Duration::from_secs(5);

const LOOK_FOR_RIVALS: Duration = Duration::from_mins(1);
const RIVALS_DEADLINE: Duration = Duration::from_secs(30);

const CHANGED: &str =
    "the store has become a sandbox or another instance since this began; start again";

/// A process that would like to run the engine.
pub struct Candidate {
    site: Site,
    lease: Option<Lease>,
    next_try: Instant,
}

/// What came of one try.
pub enum Election {
    /// This process may run the engine.
    Won(Seat),
    /// Another does.
    Lost,
    /// It cannot be told, for this reason.
    Undecided(String),
}

impl Candidate {
    /// A controller.
    pub fn new(site: &Site) -> Self {
        Self { site: site.clone(), lease: site.lease(), next_try: Instant::now() }
    }

    /// A command, which runs the engine only for want of a controller.
    pub fn stand_in(site: &Site) -> Self {
        Self { lease: site.lease().map(|lease| lease.deferring(DEFERENCE)), ..Self::new(site) }
    }

    /// When another try is worth making.
    pub fn next_try(&self) -> Instant {
        self.next_try
    }

    /// Tries once. Finding another project's controller, another profile, or a store that is not
    /// active, is an error.
    pub async fn stand(&mut self) -> Result<Election> {
        let seat = match self.stand_whatever_the_standing().await? {
            Election::Won(seat) => seat,
            other => return Ok(other),
        };
        // A move holds the seat, so what is read now stays true while this process has it.
        let outcome = match self.site.papers().await {
            Ok(None) => return Ok(Election::Won(seat)),
            Ok(Some(papers)) => match papers.standing.objection(&self.site.to_string()) {
                Some(objection) => Err(anyhow!(objection)),
                None if papers.profile != *self.site.profile() => Err(anyhow!(CHANGED)),
                None => return Ok(Election::Won(seat)),
            },
            Err(error) => Ok(Election::Undecided(error.to_string())),
        };
        seat.leave().await;
        outcome
    }

    /// As [`stand`](Self::stand), for a move, which runs no engine.
    pub async fn stand_whatever_the_standing(&mut self) -> Result<Election> {
        let Some((lease, store)) = self.lease.as_mut().zip(self.site.kubernetes()) else {
            self.next_try = Instant::now() + POLL / 20;
            let lock = self.site.lock_engine()?;
            return Ok(
                lock.map_or(Election::Lost, |lock| Election::Won(Seat::Lock { _held: lock }))
            );
        };
        self.next_try = Instant::now() + POLL;
        let seat = match lease.try_acquire().await {
            Ok(Some(tenure)) => Seat::Lease(Box::new(tenure)),
            Ok(None) => return Ok(Election::Lost),
            Err(error) => return Ok(Election::Undecided(error.to_string())),
        };
        let stored = profile::read(store.connection(), store.system_namespace()).await;
        let outcome = match (stored, find_rivals(store).await) {
            (Ok(Some(stored)), _) if stored != *self.site.profile() => Err(anyhow!(CHANGED)),
            (Ok(_), Ok(rivals)) => match refuse(&rivals) {
                Ok(()) => return Ok(Election::Won(seat)),
                Err(found) => Err(found),
            },
            (Ok(_), Err(reason)) => Ok(Election::Undecided(reason)),
            (Err(error), _) => Ok(Election::Undecided(error.to_string())),
        };
        seat.leave().await;
        outcome
    }
}

/// The right to run the engine.
pub enum Seat {
    /// It lasts until it is dropped.
    Lock { _held: EngineLock },
    /// It lasts while it can be renewed.
    Lease(Box<Tenure>),
}

impl Seat {
    /// Closes when the seat is lost.
    pub fn fence(&self) -> Fence {
        match self {
            Self::Lock { .. } => Fence::default(),
            Self::Lease(tenure) => Fence::new(tenure.fence()),
        }
    }

    /// Returns when the seat is lost.
    pub async fn lost(&mut self) {
        match self {
            Self::Lock { .. } => std::future::pending().await,
            Self::Lease(tenure) => tenure.lost().await,
        }
    }

    /// Makes way for the next process at once.
    pub async fn leave(self) {
        if let Self::Lease(tenure) = self
            && let Err(error) = tenure.release().await
        {
            tracing::warn!("{error}; it will run out by itself");
        }
    }
}

/// Fails if another project's controller manages the store's kinds, or if that cannot be told.
pub async fn ensure_no_rival(site: &Site) -> Result<()> {
    let Some(store) = site.kubernetes() else { return Ok(()) };
    refuse(&find_rivals(store).await.map_err(anyhow::Error::msg)?)
}

/// Goes on looking, and fails when one appears.
pub async fn watch_for_rivals(store: KubeStore) -> Result<()> {
    loop {
        tokio::time::sleep(LOOK_FOR_RIVALS).await;
        match find_rivals(&store).await {
            Ok(rivals) => refuse(&rivals)?,
            Err(reason) => tracing::warn!("{reason}"),
        }
    }
}

async fn find_rivals(store: &KubeStore) -> Result<Vec<Rival>, String> {
    let search = rivals::find(store.client(), store.has_cluster_api());
    let found = tokio::time::timeout(RIVALS_DEADLINE, search).await;
    found
        .map_err(|_| "the search for other controllers got no answer")?
        .map_err(|it| it.to_string())
}

fn refuse(rivals: &[Rival]) -> Result<()> {
    if rivals.is_empty() {
        return Ok(());
    }
    let found = Vec::from_iter(rivals.iter().map(ToString::to_string)).join(", and ");
    let way_around = rivals::way_around(rivals);
    bail!("{found}; two writers would undo each other's work, so stop that first{way_around}")
}
