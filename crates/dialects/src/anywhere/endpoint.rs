//! Which of several Clusters gets an endpoint. Until one is up, nothing answers there to say so.

use kedge_api::anywhere::{ClusterSpec, ControlPlaneEndpoint, GROUP};
use kedge_api::capi::KubeadmControlPlaneSpec;
use kedge_api::{GroupKind, Object, ObjectKey, Spec};
use serde::Deserialize;

use super::config::part_key;
use super::source;
use crate::Objects;

/// No object is of this kind. Clusters refer to one by their host, and so find each other.
const ADDRESS: GroupKind = GroupKind { group: GROUP, kind: "Address" };

/// The address that a Cluster asks for.
pub(crate) fn address(object: &Object) -> Option<ObjectKey> {
    let cluster = Some(object).filter(|it| it.key().is(ClusterSpec::KIND))?;
    let endpoint = cluster.spec().pointer("/controlPlaneConfiguration/endpoint")?;
    let endpoint = ControlPlaneEndpoint::deserialize(endpoint).ok()?;
    Some(ADDRESS.key("", &endpoint.host_and_port().0.to_ascii_lowercase()))
}

/// Another Cluster that comes first for this one's address: it has a control plane, or is older.
pub(super) fn rival(cluster: &Object, objects: &dyn Objects) -> Option<ObjectKey> {
    let has_begun = |it: &Object| {
        let plane = objects.manifest(&part_key::<KubeadmControlPlaneSpec>(&it.metadata.name));
        plane.and_then(source) == Some(it.key())
    };
    let rank = |it: &Object| (!has_begun(it), it.created().is_none(), it.created(), it.key());
    let all = objects.referrers(&address(cluster)?, Some(ClusterSpec::KIND));
    // Two of one name are told that instead.
    let others = all.into_iter().filter(|it| it.metadata.name != cluster.metadata.name);
    others.min_by_key(|it| rank(it)).filter(|it| rank(it) < rank(cluster)).map(Object::key)
}
