//! Kedge never deletes the cluster that holds its store: it would end halfway.

use kedge_api::anywhere::{self, SYSTEM_NAMESPACE};
use kedge_api::capi::{self, labels};
use kedge_api::{Object, Spec};
use kedge_plan::{Claim, Code, Terms, Want};

use crate::{Context, Lowered};

/// Whether an object is being deleted, and the cluster that holds the store cannot live without it.
pub(crate) fn would_end_kedge(object: &Object, context: &Context) -> bool {
    let Some(host) = context.defaults.hosted_by.as_deref().filter(|_| object.is_deleting()) else {
        return false;
    };
    let key = object.key();
    let vital = [
        capi::ClusterSpec::KIND,
        capi::KubeadmControlPlaneSpec::KIND,
        capi::EtcdClusterSpec::KIND,
        capi::VsphereClusterSpec::KIND,
    ];
    let label = object.metadata.labels.get(labels::CLUSTER_NAME);
    if key.is(anywhere::ClusterSpec::KIND) {
        // One of the same name in another namespace has made nothing.
        let root = context.objects.manifest(&capi::ClusterSpec::KIND.key(SYSTEM_NAMESPACE, host));
        return root.and_then(crate::anywhere::source).is_some_and(|it| it == key);
    }
    key.namespace == SYSTEM_NAMESPACE
        && vital.into_iter().any(|kind| key.is(kind))
        && label.unwrap_or(&key.name) == host
}

/// What such an object is lowered to. Without credentials, nothing of it is deleted.
pub(crate) fn held_back(context: &Context) -> Lowered {
    let (host, namespace) = (&context.defaults.hosted_by, &context.defaults.system_namespace);
    let host = host.as_deref().unwrap_or_default();
    let cause = Code::SelfHosted
        .because(format!("the cluster {host} holds Kedge's store, and cannot delete itself"))
        .fix(format!(
            "move the store out first: `kubectl -n {namespace} scale deployment kedge --replicas 0`, \
             then `kedge move --kubeconfig FILE --to-state DIR`; then delete it with --state DIR"
        ));
    let terms = Terms { protected: Some(true), ..Terms::default() };
    let hold = Claim::nameless("self-hosted", Want::Broken(cause.clone()));
    let claims = vec![hold.on(Terms { is_last_task: true, ..Terms::default() })];
    Lowered { access: Err(cause.clone()), terms, claims, unsure: Some(cause), goes_with: None }
}
