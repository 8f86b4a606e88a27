//! What the engine writes to an object, and only when it differs.

use std::time::Duration;

use jiff::Timestamp;
use kedge_api::summary::Summary;
use kedge_api::{Object, ObjectKey, annotations};
use kedge_plan::Report;
use kedge_store::{Error, Store};

use crate::catalog::finalizer;

const DEADLINE: Duration = Duration::from_secs(30);

const LAST_APPLIED: &str = "kubectl.kubernetes.io/last-applied-configuration";

/// One write to one object.
pub(crate) enum Write {
    /// The finalizer, the record, a repair, and what a dialect's contract has us fill in.
    Bookkeeping(Object),
    Status(Object),
    /// The deletion of an object that goes with the one of this key. The embedded store has no
    /// garbage collector, and that of Kubernetes would wait until the other is gone.
    Cascade(Object, ObjectKey),
}

/// What became of a [`Write`].
pub(crate) enum Outcome {
    /// The object is now so, or gone.
    Written(Option<Object>),
    /// Someone else was first, and left the object so.
    Overtaken(Option<Object>),
    Failed(Error),
}

impl Write {
    /// The object with its bookkeeping as the report has it.
    pub fn bookkeeping(object: &Object, report: &Report) -> Object {
        let mut next = object.clone();
        let metadata = &mut next.metadata;
        match finalizer(object) {
            // Its parts may still need it for their credentials. `release` ends it after them.
            _ if report.releasing && object.is_deleting() => {}
            Some(ours) if report.released => metadata.finalizers.retain(|it| *it != ours),
            _ if report.releasing => {}
            Some(ours) if !object.is_deleting() && !metadata.finalizers.contains(&ours) => {
                metadata.finalizers.push(ours);
            }
            _ => {}
        }
        if let Some(record) = &report.record {
            match record.encode() {
                Some(text) => metadata.annotations.insert(annotations::RECORD.into(), text),
                None => metadata.annotations.remove(annotations::RECORD),
            };
        }
        if let Some(repaired) = object.annotation(LAST_APPLIED).and_then(without_version) {
            metadata.annotations.insert(LAST_APPLIED.into(), repaired);
        }
        if !report.releasing {
            kedge_dialects::amend(&mut next, report);
        } else if report.released {
            // A part that only follows its cluster has no mark of its own yet.
            let cluster = metadata.annotations.remove(annotations::RELEASING).unwrap_or_default();
            metadata.annotations.remove(annotations::RECORD);
            metadata.annotations.insert(annotations::RELEASED.into(), cluster);
        }
        next
    }

    /// The write that brings the status up to date, if it needs one.
    pub fn status(object: &Object, report: &Report, now: Timestamp) -> Option<Self> {
        // While something is being read again, the last word stands.
        if !report.decided && Summary::of(object).is_some() {
            return None;
        }
        let mut status = kedge_dialects::status(object, report, now);
        // Whoever takes over is to find the status as it was, and `release` the object's place.
        if let Some(earlier) = Summary::of(object).filter(|_| report.releasing) {
            let Summary { part_of, uses, .. } = earlier;
            let summary = Summary { part_of, uses, ..report.summary.clone() };
            status = object.status().clone();
            status[Summary::FIELD] = serde_json::json!(summary);
        }
        (status != *object.status()).then(|| {
            let mut next = object.clone();
            next.body.insert("status".into(), status);
            Self::Status(next)
        })
    }

    /// Sends the write, which was made from `before`.
    pub async fn send(&self, store: &dyn Store, before: &Object) -> Outcome {
        let write = async {
            let written = match self {
                Self::Bookkeeping(object) => store.update(object).await,
                Self::Status(object) => store.update_status(object).await.map(Some),
                Self::Cascade(object, owner) => {
                    // The watch may not have shown yet that the owner was applied again.
                    if store.get(owner).await?.is_some_and(|it| !it.is_deleting()) {
                        return Err(Error::Unavailable(format!("{owner} is no longer going")));
                    }
                    store.delete(&[object.key()]).await?;
                    store.get(&object.key()).await
                }
            };
            match written {
                Err(Error::Conflict(key)) => store.get(&key).await.map(Outcome::Overtaken),
                written => written.map(Outcome::Written),
            }
        };
        let late = |_| Err(Error::Unavailable("the store did not answer in time".into()));
        match tokio::time::timeout(DEADLINE, write).await.unwrap_or_else(late) {
            // An admission webhook, or an older CRD, may drop what we write.
            Ok(Outcome::Written(Some(after)) | Outcome::Overtaken(Some(after)))
                if after == *before =>
            {
                let reason = "the write had no effect".into();
                Outcome::Failed(Error::Refused { key: before.key(), reason })
            }
            outcome => outcome.unwrap_or_else(Outcome::Failed),
        }
    }
}

/// Once an export was applied, kubectl tries to remove its resourceVersion with the next manifest,
/// and the server refuses every such patch.
fn without_version(last_applied: &str) -> Option<String> {
    let mut manifest: serde_json::Value = serde_json::from_str(last_applied).ok()?;
    manifest.get_mut("metadata")?.as_object_mut()?.remove("resourceVersion")?;
    Some(format!("{manifest}\n"))
}
