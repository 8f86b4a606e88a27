//! The check `controller-down`.

use kedge_api::{Object, ObjectKey, Severity, anywhere, capi};

use super::support::{
    CLUSTER, DEPLOYMENT, MINUTE, age, condition, in_groups, is_ack, is_dialect, items, kubectl,
    said, span, text, time,
};
use crate::{Check, Snapshot, Symptom};

pub const CHECK: Check = Check {
    code: "controller-down",
    meaning: "A controller is not running, or has never looked at an object. Nothing of its kinds \
              is created, changed or renewed, and their status shows only how things last stood.",
    fix: "See why its pods are not ready. If they are, see that it watches the object's namespace.",
    run,
};

/// A controller that restarts is back by then, and has seen every object.
const GRACE: i64 = 5 * MINUTE;

/// A part of the name of each image, and how the kinds of Cluster API begin that it reconciles.
const PROVIDERS: [(&str, &[&str]); 6] = [
    ("/cluster-api-controller", &["Cluster", "Machine"]),
    ("/kubeadm-bootstrap-controller", &["KubeadmConfig"]),
    ("/kubeadm-control-plane-controller", &["KubeadmControlPlane"]),
    ("/cluster-api-aws-controller", &["AWS", "EKS", "Nodeadm"]),
    ("/cluster-api-vsphere-controller", &["VSphere"]),
    ("/cluster-api-provider-vsphere/", &["VSphere"]),
];
const ANYWHERE: &str = "/eks-anywhere-cluster-controller";
const ACK: &str = "aws-controllers-k8s/";

fn run(snapshot: &Snapshot) -> Vec<Symptom> {
    let down = snapshot.of(DEPLOYMENT).filter_map(|it| of_deployment(snapshot, it));
    down.chain(in_groups(snapshot, is_dialect).filter_map(|it| of_object(snapshot, it))).collect()
}

/// What this check would find if the controller of an object were down.
pub(super) fn causes(snapshot: &Snapshot, key: &ObjectKey) -> Vec<(&'static str, ObjectKey)> {
    let reconciles = |image: &str| {
        if is_ack(&key.group) {
            let service = key.group.split('.').next().unwrap_or_default();
            return image.contains(&format!("{ACK}{service}-controller"));
        }
        let mut kinds = PROVIDERS.iter().filter(|it| image.contains(it.0)).flat_map(|it| it.1);
        (key.group == anywhere::GROUP && image.contains(ANYWHERE))
            || (capi::is_group(&key.group) && kinds.any(|it| key.kind.starts_with(it)))
    };
    let own = snapshot.of(DEPLOYMENT).filter(|it| images(it).any(reconciles));
    own.map(|it| (CHECK.code, it.key())).collect()
}

fn images(deployment: &Object) -> impl Iterator<Item = &str> {
    items(deployment.spec(), "/template/spec/containers").iter().map(|it| text(it, "/image"))
}

fn of_deployment(snapshot: &Snapshot, deployment: &Object) -> Option<Symptom> {
    let mut known = PROVIDERS.iter().map(|it| it.0).chain([ANYWHERE, ACK]);
    known.find(|part| images(deployment).any(|it| it.contains(part)))?;
    let unavailable = condition(deployment, "Available", "False")?;
    let lasted = age(snapshot, time(unavailable, "/lastTransitionTime"))?;
    let key = deployment.key();
    (lasted >= GRACE).then(|| Symptom {
        severity: Severity::Error,
        cause: "a controller is not running".into(),
        message: format!("it has been unavailable for {}", span(lasted)),
        evidence: vec![said(unavailable)],
        fix: format!(
            "see why its pods are not ready: `{}` and `{} --previous`",
            kubectl("describe", &key),
            kubectl("logs", &key)
        ),
        follows_from: vec![],
        object: key,
    })
}

fn of_object(snapshot: &Snapshot, object: &Object) -> Option<Symptom> {
    let key = object.key();
    // Templates and configs never get a status, and a manifest has no UID.
    let is_owed = (is_ack(&key.group) || key.is(CLUSTER)) && object.metadata.uid.is_some();
    let is_paused =
        object.spec()["paused"] == true || object.annotation(capi::annotations::PAUSED).is_some();
    let created =
        object.created().filter(|_| is_owed && !is_paused && object.status().is_null())?;
    let waited = age(snapshot, Some(created)).filter(|it| *it >= GRACE)?;
    Some(Symptom {
        severity: Severity::Error,
        cause: "no controller has looked at an object".into(),
        message: format!("it has no status after {}", span(waited)),
        evidence: vec![format!("created at {created}")],
        fix: "see that its controller runs, and watches this namespace: kubectl get deployments -A"
            .into(),
        follows_from: causes(snapshot, &key),
        object: key,
    })
}

#[cfg(test)]
mod tests {
    use super::super::testing::assert_finds;
    use super::*;

    #[test]
    fn an_object_without_a_status_follows_from_its_own_controller() {
        let expected =
            ["error Deployment ack/eks", "error Cluster live/new", "error Role live/new"];
        let found = assert_finds(&CHECK, &expected);
        let root = (CHECK.code, found[0].object.clone());
        assert!(found[1].follows_from.contains(&root) && !found[2].follows_from.contains(&root));
    }
}
