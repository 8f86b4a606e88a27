//! Moving a whole store into another, so that a crash loses nothing and leaves no two writers.
//!
//! 1. The target is marked as being filled, and takes the source's profile.
//! 2. The objects are copied.
//! 3. The source is marked as moved. This one write is the commit point.
//! 4. The target is marked as active.
//! 5. The source's objects lose their finalizers.
//!
//! Before step 3, another run copies again. After it, another run only finishes. The caller keeps
//! all engines off both stores while a run lasts.

mod cargo;
mod copy;

use async_trait::async_trait;
pub use cargo::Cargo;
use kedge_api::{Object, ObjectKey};

use self::copy::Writer;
use crate::{Error, Instance, Peer, Profile, Standing, Store};

/// A store that can be either end of a move.
#[async_trait]
pub trait Movable: Store {
    /// What it says of itself now.
    async fn papers(&self) -> Result<Papers, Error>;

    /// Sets its profile and its standing, in one write.
    async fn mark(&self, profile: &Profile, standing: &Standing) -> Result<(), Error>;

    /// Whether it also holds objects that are none of Kedge's business, as a cluster does.
    fn is_shared(&self) -> bool;

    /// The managed objects, and all that they read or that Kedge made or applied beside them.
    async fn belongings(&self) -> Result<Vec<Object>, Error>;

    /// The fields of an object that its last manifest set, if it had one.
    async fn last_applied(&self, key: &ObjectKey) -> Result<Option<Object>, Error>;
}

/// What a store says of itself.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Papers {
    /// Tells it from every other store.
    pub id: String,
    /// Its instance name and its cloud.
    pub profile: Profile,
    /// Whether an engine may act on it.
    pub standing: Standing,
}

/// Why a move did not finish.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum MoveError {
    /// It cannot be done as things stand. This says why, and what to do.
    #[error("{0}")]
    Refused(String),
    /// The caller no longer keeps the engines off.
    #[error("lost the hold on a store; run the same `kedge move` again")]
    Stopped,
    /// A store failed.
    #[error("{0}; mend that, and run the same `kedge move` again")]
    Store(#[from] Error),
}

/// One end of a move.
#[derive(Clone, Copy)]
pub struct End<'m> {
    /// The store.
    pub store: &'m dyn Movable,
    /// Where people find it.
    pub place: &'m str,
}

/// A move from one store to another.
pub struct Move<'m> {
    /// The store that is left.
    pub source: End<'m>,
    /// The store that takes its place.
    pub target: End<'m>,
    /// Asked before each write, which is only made on a yes.
    pub may_write: &'m (dyn Fn() -> bool + Sync),
}

impl Move<'_> {
    /// Refuses what can be told from the stores' papers. Says whether the commit point is past.
    pub async fn is_committed(&self) -> Result<bool, MoveError> {
        let (source, target) = self.papers().await?;
        let (from, to) = (self.source.place, self.target.place);
        let objection = if source.id == target.id {
            Some(format!("{to} is the source itself, or a copy of its files"))
        } else if matches!(&source.standing, Standing::MovedTo(peer) if peer.id == target.id) {
            return Ok(true);
        } else if source.standing != Standing::Active {
            source.standing.objection(from)
        } else if source.profile.sandbox.is_some() != target.profile.sandbox.is_some() {
            Some(format!("cannot move {from} to {to}: only one of them is a sandbox"))
        } else if target.standing != Standing::Active
            && target.profile.instance != source.profile.instance
        {
            let instance = target.profile.instance;
            Some(format!(
                "{to} is part of a move of the instance {instance}; choose another target"
            ))
        } else {
            None
        };
        objection.map_or(Ok(false), |why| Err(MoveError::Refused(why)))
    }

    /// Does all that comes before the commit point, and gives what was copied; `None` if that
    /// point is past.
    pub async fn fill(&self) -> Result<Option<Cargo>, MoveError> {
        if self.is_committed().await? {
            return Ok(None);
        }
        let (source, target) = self.papers().await?;
        let cargo = Cargo::of(self.source.store).await?;
        cargo.check_fits(self.target, target.standing == Standing::Active).await?;
        let peer = Peer { id: source.id, place: self.source.place.into() };
        let writer = self.writer(self.target);
        writer.mark(&source.profile, &Standing::FillingFrom(peer)).await?;
        writer.mirror(&cargo).await?;
        Ok(Some(cargo))
    }

    /// Hands the right to act over to the target, given what [`fill`](Self::fill) gave.
    pub async fn finish(&self, copied: Option<&Cargo>) -> Result<(), MoveError> {
        if let Some(copied) = copied {
            self.commit(copied).await?;
        }
        let (source, target) = self.papers().await?;
        if !self.is_committed().await? {
            return Err(MoveError::Stopped);
        }
        if matches!(&target.standing, Standing::FillingFrom(peer) if peer.id == source.id) {
            self.writer(self.target).mark(&target.profile, &Standing::Active).await?;
        }
        self.writer(self.source).let_go().await
    }

    /// Copies the source into a new store, and writes nothing to the source, whose engine may be
    /// running. A copy that is cut short stays marked as being filled, so nothing acts on it.
    pub async fn back_up(&self) -> Result<Cargo, MoveError> {
        let source = self.source.store.papers().await?;
        let cargo = Cargo::undeleted(self.source.store).await?;
        let peer = Peer { id: source.id, place: self.source.place.into() };
        let writer = self.writer(self.target);
        writer.mark(&source.profile, &Standing::FillingFrom(peer)).await?;
        writer.mirror(&cargo).await?;
        writer.mark(&source.profile, &Standing::Active).await?;
        Ok(cargo)
    }

    /// Gives up a move before its commit point, and leaves the target empty under a new name.
    pub async fn abandon(&self) -> Result<(), MoveError> {
        let (from, to) = (self.source.place, self.target.place);
        if self.is_committed().await? {
            let why = format!("{from} has already moved; finish the move, and then move back");
            return Err(MoveError::Refused(why));
        }
        let target = self.target.store.papers().await?;
        if !matches!(target.standing, Standing::FillingFrom(_)) {
            return Err(MoveError::Refused(format!("there is no unfinished move to {to}")));
        }
        let writer = self.writer(self.target);
        writer.let_go().await?;
        writer.mirror(&Cargo::default()).await?;
        let profile = Profile { instance: Instance::generate(), ..target.profile };
        writer.mark(&profile, &Standing::Active).await
    }

    async fn commit(&self, copied: &Cargo) -> Result<(), MoveError> {
        // No engine runs, but anybody may still write objects.
        if Cargo::of(self.source.store).await? != *copied {
            let from = self.source.place;
            let why =
                format!("{from} changed while it was copied; run the same `kedge move` again");
            return Err(MoveError::Refused(why));
        }
        let (source, target) = self.papers().await?;
        let peer = Peer { id: target.id, place: self.target.place.into() };
        self.writer(self.source).mark(&source.profile, &Standing::MovedTo(peer)).await
    }

    async fn papers(&self) -> Result<(Papers, Papers), Error> {
        Ok((self.source.store.papers().await?, self.target.store.papers().await?))
    }

    fn writer<'w>(&'w self, end: End<'w>) -> Writer<'w> {
        Writer { store: end.store, may_write: self.may_write }
    }
}
