//! What becomes of the other objects while the store does not list a kind.

use std::collections::BTreeMap;

use kedge_api::ack::export::FieldExportSpec;
use kedge_api::kinds::needs_cluster_api;
use kedge_api::{GroupKind, ObjectKey, Spec};
use kedge_plan::{Claim, Code, Declaration, Want};

/// The kinds whose objects are unknown, each with the reason.
#[derive(Default)]
pub(crate) struct Unlisted(pub BTreeMap<GroupKind, String>);

impl Unlisted {
    pub fn has(&self, key: &ObjectKey) -> bool {
        self.0.keys().any(|kind| key.is(*kind))
    }

    /// Holds an object still if an unseen one could matter to it: as one that it has `read`, as
    /// a relative that pauses or protects it, or as a user of what it would delete.
    pub fn guard(&self, declaration: Declaration, read: &[&ObjectKey]) -> Declaration {
        let group = declaration.object.group.as_str();
        let matters = |kind: GroupKind| {
            kind.group == group
                || (needs_cluster_api(kind.group) && needs_cluster_api(group))
                || read.iter().any(|key| key.is(kind))
                || (declaration.deleting && kind != FieldExportSpec::KIND)
        };
        let Some((kind, reason)) = self.0.iter().find(|(kind, _)| matters(**kind)) else {
            return declaration;
        };
        let cause =
            Code::StoreUnreadable.because(format!("cannot list the kind {}: {reason}", kind.kind));
        Declaration {
            claims: vec![Claim::nameless(Claim::MAIN, Want::Broken(cause.clone()))],
            access: Err(cause.clone()),
            unsure: Some(cause),
            deleting: false,
            goes_with: None,
            ..declaration
        }
    }
}

#[cfg(test)]
mod tests {
    use jiff::Timestamp;
    use kedge_api::Object;
    use kedge_api::capi::{self, ControlPlaneSpec};
    use kedge_plan::{Model, Scope, Settings};
    use kedge_store::Change;
    use serde_json::json;

    use super::*;
    use crate::catalog::Catalog;

    fn object(kind: GroupKind, name: &str, is_deleting: bool) -> Object {
        let deleted = is_deleting.then_some(Timestamp::UNIX_EPOCH);
        let metadata = json!({"name": name, "namespace": "a", "deletionTimestamp": deleted});
        let version = format!("{}/v1", kind.group);
        let object = json!({"apiVersion": version, "kind": kind.kind, "metadata": metadata});
        serde_json::from_value(object).unwrap()
    }

    #[test]
    fn a_kind_that_is_not_listed_holds_still_its_relatives_and_every_deletion() {
        let role = kedge_api::ack::iam::RoleSpec::KIND;
        let objects = [
            object(ControlPlaneSpec::KIND, "unseen", false),
            object(capi::ClusterSpec::KIND, "relative", true),
            object(role, "leaving", true),
            object(role, "staying", false),
        ];
        let packed = objects.each_ref().map(kedge_api::Packed::from);
        let mut catalog = Catalog::new(Ok(Scope::default()), Default::default());
        let (mut model, now) = (Model::new(Settings::new("main")), Timestamp::UNIX_EPOCH);
        let mut held_after = |change| {
            catalog.follow(change);
            catalog.declare(&mut model, now);
            model.replan(now);
            objects.each_ref().map(|object| {
                let waits = model.report(&object.key()).expect("it is not gone").summary.waits;
                waits.iter().any(|it| it.code == "store-unreadable")
            })
        };
        assert_eq!(held_after(Change::Reset(packed.to_vec())), [false; 4]);
        let unlisted = [(ControlPlaneSpec::KIND, "forbidden".into())].into();
        let partial = Change::Partial(packed[1..].to_vec(), unlisted);
        assert_eq!(held_after(partial), [true, true, true, false]);
        assert_eq!(held_after(Change::Reset(packed.to_vec())), [false; 4]);
    }
}
