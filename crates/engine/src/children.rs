//! The driver of objects that Kedge makes in its own store.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use async_trait::async_trait;
use base64::Engine as _;
use base64::engine::general_purpose::STANDARD;
use kedge_api::{GroupKind, Object, ObjectKey};
use kedge_plan::driver::{Driver, Observer, Order, Receipt, Sighting};
use kedge_plan::resources::child::{Child, ChildAction};
use kedge_plan::{Access, Fault, FaultKind, ResourceId, Scope};
use kedge_store::{Error, Store};

/// Where the random bytes of keys and tokens come from.
#[derive(Clone)]
pub struct Entropy(Arc<dyn Fn() -> [u8; 32] + Send + Sync>);

impl Entropy {
    /// Draws from a function, so that a simulation can repeat itself.
    pub fn new(draw: impl Fn() -> [u8; 32] + Send + Sync + 'static) -> Self {
        Self(Arc::new(draw))
    }

    pub(crate) fn draw(&self) -> [u8; 32] {
        self.0()
    }

    /// A token in hexadecimal, encoded as a Secret's `data` holds it.
    fn token(&self) -> String {
        STANDARD.encode(self.0().map(|byte| format!("{byte:02x}")).concat())
    }
}

/// A cryptographic generator, seeded by the operating system.
impl Default for Entropy {
    fn default() -> Self {
        Self::new(rand::random)
    }
}

impl fmt::Debug for Entropy {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Entropy")
    }
}

#[derive(Clone)]
pub(crate) struct Children {
    pub store: Arc<dyn Store>,
    pub entropy: Entropy,
}

impl Children {
    /// A child may be the first in its namespace, which Kubernetes needs an object for.
    async fn create(&self, object: &Object) -> Result<(), Error> {
        let namespace = GroupKind::NAMESPACE.key("", &object.metadata.namespace);
        let missing = format!("namespaces {:?} not found", namespace.name);
        match self.store.create(object).await {
            Err(Error::Refused { reason, .. }) if reason == missing => {
                self.store.create(&Object::named(&namespace, "v1")).await?;
                self.store.create(object).await.map(drop)
            }
            outcome => outcome.map(drop),
        }
    }
}

pub(crate) fn fault(error: Error) -> Fault {
    let kind = match error {
        Error::Conflict(_) => FaultKind::Busy,
        Error::Refused { .. } => FaultKind::Invalid,
        Error::Unavailable(_) => FaultKind::Unanswered,
    };
    Fault::new(kind, "store", error.to_string())
}

#[async_trait]
impl Observer<Child> for Children {
    async fn observe(&self, _: &Access, id: &ResourceId) -> Sighting<Child> {
        Ok(self.store.get(&Child::key(id)).await.map_err(fault)?.map(Child))
    }
}

#[async_trait]
impl Driver<Child> for Children {
    async fn execute(&self, order: Order<'_>, action: &ChildAction) -> Result<Receipt, Fault> {
        let key = Child::key(order.id);
        let done = match action {
            ChildAction::Create(api_version, edit) => {
                let mut object = Object::named(&Child::key(order.id), api_version);
                edit.apply(&mut object, || self.entropy.token());
                self.create(&object).await
            }
            ChildAction::Edit(edit) => {
                let found = self.store.get(&key).await.map_err(fault)?;
                let mut object = found.ok_or(Error::Conflict(key)).map_err(fault)?;
                edit.apply(&mut object, || self.entropy.token());
                self.store.update(&object).await.map(drop)
            }
            ChildAction::Delete => self.store.delete(&[key]).await,
        };
        done.map(|()| Receipt::Done).map_err(fault)
    }

    async fn list(
        &self,
        _: &Access,
        _: &Scope,
        _: Option<&ResourceId>,
    ) -> Result<Vec<ResourceId>, Fault> {
        let objects = self.store.list().await.map_err(fault)?;
        Ok(objects.iter().map(|object| Child::id(&object.key())).collect())
    }
}

/// The objects that a preview is of, and the store for the Secrets that its list hides.
#[derive(Clone)]
pub(crate) struct Snapshot(pub Arc<BTreeMap<ObjectKey, Object>>, pub Arc<dyn Store>);

impl Snapshot {
    pub async fn get(&self, key: &ObjectKey) -> Sighting<Object> {
        match self.0.get(key) {
            None if self.1.hides(key) => self.1.get(key).await.map_err(fault),
            found => Ok(found.cloned()),
        }
    }
}

#[async_trait]
impl Observer<Child> for Snapshot {
    async fn observe(&self, _: &Access, id: &ResourceId) -> Sighting<Child> {
        Ok(self.get(&Child::key(id)).await?.map(Child))
    }
}

#[cfg(test)]
mod tests {
    use jiff::{SignedDuration, Timestamp};
    use kedge_plan::driver::Drivers;
    use kedge_plan::resources::child::WantedChild;
    use kedge_plan::{Claim, Declaration, Field, Model, Settings, Terms, Want};
    use kedge_store::sqlite::SqliteStore;

    use super::*;

    fn secret() -> ObjectKey {
        GroupKind::SECRET.key("elsewhere", "join")
    }

    fn parent(tokens: &[&str], deleting: bool) -> Declaration {
        let wanted = WantedChild {
            api_version: "v1".into(),
            tokens: Field::new("", tokens.iter().map(|key| key.to_string()).collect()),
            ..WantedChild::default()
        };
        Declaration {
            object: GroupKind { group: "example.com", kind: "Parent" }.key("here", "parent"),
            claims: vec![Claim::new("secret", Child::id(&secret()), Want::spec::<Child>(wanted))],
            unsure: None,
            uid: "1".into(),
            revision: tokens.concat(),
            access: Ok(Access::default()),
            terms: Terms::default(),
            record: None,
            waits: Vec::new(),
            deleting,
            goes_with: None,
        }
    }

    /// Runs a new model for a minute, as after a restart. Returns all that a plan would show.
    async fn converge(children: &Children, declaration: Declaration) -> String {
        let drivers = Drivers::default().resource::<Child>(children.clone());
        let (mut model, mut shown) = (Model::new(Settings::new("main")), String::new());
        model.declare(&declaration, Timestamp::UNIX_EPOCH);
        for second in 0..60 {
            let now = Timestamp::UNIX_EPOCH + SignedDuration::from_secs(second);
            model.replan(now);
            for (claim, _) in model.ready(&declaration.object) {
                let batch = model.dispatch(&claim, now).unwrap();
                shown += &format!("{batch:?}");
                let answers = crate::calls::execute(&drivers, &batch).await;
                model.finish(batch, answers, now);
            }
            for reading in model.take_readings(now) {
                let sighting = drivers.observe(&reading.access, &reading.id).await;
                shown += &format!("{sighting:?}");
                model.observed(&reading.id, sighting, now, now);
            }
        }
        shown
    }

    #[tokio::test]
    async fn a_token_is_made_once_is_never_shown_and_goes_with_its_parent() {
        let store = Arc::new(SqliteStore::in_memory("main", Arc::new(Timestamp::now)));
        let drawing =
            |byte| Children { store: store.clone(), entropy: Entropy::new(move || [byte; 32]) };
        let [first, second] = [1, 2].map(|byte| drawing(byte).entropy.token());

        let mut shown = converge(&drawing(1), parent(&["a"], false)).await;
        shown += &converge(&drawing(2), parent(&["a", "b"], false)).await;
        let data = store.get(&secret()).await.unwrap().unwrap().body["data"].clone();
        assert_eq!(data, serde_json::json!({"a": first, "b": second}));
        assert!(shown.contains("data.b") && !shown.contains(&first) && !shown.contains(&second));

        converge(&drawing(3), parent(&["a", "b"], true)).await;
        assert_eq!(store.list().await.unwrap(), []);
    }
}
