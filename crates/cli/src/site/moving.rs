//! A site as one end of a move, and the check that keeps engines off one that is not active.

use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf, absolute};
use std::sync::Arc;

use anyhow::{Result, anyhow, bail};
use kedge_api::Object;
use kedge_store::kubernetes::profile;
use kedge_store::moving::{Movable, Papers};
use kedge_store::sqlite::SqliteStore;

use super::{Place, Site};

const WORLD_FILES: [&str; 2] = ["sandbox.jsonl", "sandbox-faults.json"];

impl Site {
    /// What the store says of itself now, if it exists.
    pub async fn papers(&self) -> Result<Option<Papers>> {
        Ok(match &self.place {
            Place::Embedded(Some(store)) => Some(store.papers().await?),
            // Another process may have made it since it was located.
            Place::Embedded(None) => match SqliteStore::open_read_only(&self.folder)? {
                Some((store, _)) => Some(store.papers().await?),
                None => None,
            },
            Place::Kubernetes { store, exists: true } => profile::papers(store).await?,
            Place::Kubernetes { exists: false, .. } => None,
        })
    }

    /// Why no engine may act on the store; `None` if one may.
    pub async fn objection(&self) -> Result<Option<String>> {
        Ok(self.papers().await?.and_then(|it| it.standing.objection(&self.to_string())))
    }

    /// Fails if the store has moved away, or is being moved into.
    pub async fn ensure_active(&self) -> Result<()> {
        match self.objection().await? {
            Some(objection) => bail!(objection),
            None => Ok(()),
        }
    }

    /// The store whatever its standing, created if need be.
    pub async fn movable(&mut self) -> Result<Arc<dyn Movable>> {
        self.found().await?;
        Ok(match self.kubernetes() {
            Some(store) => Arc::new(store.clone()),
            None => Arc::new(SqliteStore::open(&self.folder, &self.profile)?),
        })
    }

    /// The store, which must exist, for reading all that it holds.
    pub fn readable(&self) -> Result<Arc<dyn Movable>> {
        Ok(match &self.place {
            Place::Kubernetes { store, exists: true } => Arc::new(store.clone()),
            Place::Embedded(Some(store)) => Arc::new(store.clone()),
            _ => bail!("{self} has never been used, so it holds nothing"),
        })
    }

    /// Where the store is, for someone in any working folder.
    pub fn whereabouts(&self) -> String {
        let folder = absolute(&self.folder).unwrap_or_else(|_| self.folder.clone());
        Self { folder, ..self.clone() }.to_string()
    }

    /// The absolute path of a file in the embedded store's folder.
    pub fn beside(&self, name: &str) -> PathBuf {
        let path = self.folder.join(name);
        absolute(&path).unwrap_or(path)
    }

    /// Refuses objects that the store's controller would never see.
    pub fn check_watched(&self, objects: &[Object]) -> Result<()> {
        self.policy.iter().try_for_each(|policy| policy.check_watched(objects))
    }

    /// Takes a copy of a sandbox's saved world, to where it belongs under the source's name.
    pub fn take_world(&self, source: &Self) -> Result<()> {
        if source.profile.sandbox.is_none() {
            return Ok(());
        }
        let renamed = Self { profile: source.profile.clone(), ..self.clone() };
        renamed.create_world_folder()?;
        let (from, to) = (source.world_folder(), renamed.world_folder());
        WORLD_FILES.into_iter().try_for_each(|name| {
            mirror(&from.join(name), &to.join(name))
                .map_err(|error| anyhow!("cannot copy {name} to {}: {error}", to.display()))
        })
    }
}

/// The two may be one file, as when two clusters' worlds share a folder.
fn mirror(from: &Path, to: &Path) -> io::Result<()> {
    if !from.try_exists()? {
        return match fs::remove_file(to) {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(()),
            removed => removed,
        };
    }
    let draft = to.with_extension("moving");
    let copied = fs::copy(from, &draft).and_then(|_| File::options().write(true).open(&draft));
    copied.and_then(|it| it.sync_all()).and_then(|()| fs::rename(&draft, to)).inspect_err(|_| {
        fs::remove_file(&draft).ok();
    })
}
