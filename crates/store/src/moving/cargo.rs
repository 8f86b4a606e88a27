//! What a move carries, and whether a target has room for it.

use std::collections::BTreeMap;

use kedge_api::kinds::{self, Purpose};
use kedge_api::summary::Summary;
use kedge_api::{GroupKind, Object, ObjectKey};

use super::{End, Movable, MoveError};
use crate::kubernetes::profile;
use crate::{Error, Mode};

/// The code of the wait of a cluster that is asked to delete itself.
const SELF_HOSTED: &str = "self-hosted";

/// All that a store would hand over.
#[derive(Debug, Default, PartialEq)]
pub struct Cargo {
    pub(super) objects: BTreeMap<ObjectKey, Object>,
    pub(super) manifests: BTreeMap<ObjectKey, Object>,
}

impl Cargo {
    /// Reads it. A deletion that is under way cannot be carried over, and is refused.
    pub async fn of(store: &dyn Movable) -> Result<Self, MoveError> {
        Self::packed(store.belongings().await?, store).await
    }

    /// The same for a backup, which has what is being deleted as if that had not been asked for.
    pub(super) async fn undeleted(store: &dyn Movable) -> Result<Self, MoveError> {
        let mut objects = store.belongings().await?;
        objects.iter_mut().for_each(|it| it.metadata.deletion_timestamp = None);
        Self::packed(objects, store).await
    }

    async fn packed(objects: Vec<Object>, store: &dyn Movable) -> Result<Self, MoveError> {
        let mut cargo = Self::default();
        for mut object in objects.into_iter().filter(|it| !is_profile(it)) {
            let key = object.key();
            // The deletion of the cluster that holds the store never begins, and waits for this.
            if Summary::of(&object)
                .is_some_and(|it| it.waits.iter().any(|it| it.code == SELF_HOSTED))
            {
                object.metadata.deletion_timestamp = None;
            }
            if object.is_deleting() {
                let why = format!("{key} is being deleted; let that finish, and then move");
                return Err(MoveError::Refused(why));
            }
            if let Some(mut manifest) = store.last_applied(&key).await? {
                manifest.metadata.deletion_timestamp = None;
                manifest.metadata.finalizers.clear();
                manifest.metadata.owner_references.clear();
                cargo.manifests.insert(key.clone(), manifest);
            }
            cargo.objects.insert(key, object);
        }
        Ok(cargo)
    }

    /// The objects, in key order.
    pub fn objects(&self) -> impl Iterator<Item = &Object> {
        self.objects.values()
    }

    /// Refuses a target that lacks what only others can put there, or that is active and has
    /// anything to lose.
    pub(super) async fn check_fits(&self, end: End<'_>, is_active: bool) -> Result<(), MoveError> {
        let End { store, place } = end;
        for key in self.objects.keys().filter(|key| store.is_shared() && is_referenced(key)) {
            if store.get(key).await?.is_none() {
                return Err(MoveError::Refused(format!(
                    "{place} lacks {key}, which another controller manages; create it there first"
                )));
            }
        }
        if !is_active {
            return Ok(());
        }
        let taken = |key: &ObjectKey| {
            let why = format!("{place} already holds {key}; move to an empty store");
            Err(MoveError::Refused(why))
        };
        if let Some(key) = self.strays(store).await?.first() {
            return taken(key);
        }
        for (key, object) in self.carried(store) {
            let differs = |live: Object| live.body.get("data") != object.body.get("data");
            if store.get(key).await?.is_some_and(|it| kinds::is_managed(&it) || differs(it)) {
                return taken(key);
            }
        }
        let manifests = self.carried(store).filter_map(|(key, _)| self.manifests.get(key));
        match store.apply(&Vec::from_iter(manifests.cloned()), Mode::DryRun).await {
            Err(refused @ Error::Refused { .. }) => Err(MoveError::Refused(refused.to_string())),
            tried => Ok(tried.map(drop)?),
        }
    }

    /// The objects that are copied whole. In a cluster, a copy of another controller's object
    /// would make that controller create a resource.
    pub(super) fn carried(
        &self,
        target: &dyn Movable,
    ) -> impl Iterator<Item = (&ObjectKey, &Object)> + use<'_> {
        let is_shared = target.is_shared();
        let stays = move |key: &ObjectKey| is_shared && is_referenced(key);
        self.objects.iter().filter(move |(key, _)| !key.is(GroupKind::NAMESPACE) && !stays(key))
    }

    /// What an engine would act on or heed in a target, and is not part of this.
    pub(super) async fn strays(&self, target: &dyn Movable) -> Result<Vec<ObjectKey>, Error> {
        let is_heeded = |it: &&Object| {
            let is_map = it.key().is(GroupKind::CONFIG_MAP) && it.body.contains_key("data");
            !target.is_shared() || kinds::is_managed(it) || is_map
        };
        let listed = target.list().await?;
        let keys = listed.iter().filter(is_heeded).map(Object::key);
        Ok(keys.filter(|key| !self.objects.contains_key(key)).collect())
    }
}

pub(super) fn is_referenced(key: &ObjectKey) -> bool {
    kinds::of(key).is_some_and(|kind| kind.purpose == Purpose::Referenced)
}

fn is_profile(object: &Object) -> bool {
    object.key().is(GroupKind::CONFIG_MAP)
        && object.metadata.name == profile::NAME
        && object.body.get("data").is_some_and(|data| data.get("instance").is_some())
}
