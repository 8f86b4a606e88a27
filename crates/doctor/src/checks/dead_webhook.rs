//! The check `dead-webhook`.

use std::collections::BTreeMap;

use kedge_api::{GroupKind, Object, ObjectKey, Severity};
use serde_json::Value;

use super::controller_down;
use super::support::{
    CRD, DEPLOYMENT, LOG, MINUTE, age, between, error_if, is_dialect, items, kubectl, mentions,
    quote, text,
};
use crate::{Check, Snapshot, Symptom};

pub const CHECK: Check = Check {
    code: "dead-webhook",
    meaning: "The API server calls a webhook that nothing serves. An admission webhook then fails \
              every write that it covers. A conversion webhook fails reads too, and stalls garbage \
              collection in the whole cluster.",
    fix: "Start the controller behind it. If that was removed for good, remove the webhook too.",
    run,
};

const ADMISSION: &str = "admissionregistration.k8s.io";
const CONFIGURATIONS: [GroupKind; 2] = [
    GroupKind { group: ADMISSION, kind: "MutatingWebhookConfiguration" },
    GroupKind { group: ADMISSION, kind: "ValidatingWebhookConfiguration" },
];
const SERVICE: GroupKind = GroupKind { group: "", kind: "Service" };
const SLICE: GroupKind = GroupKind { group: "discovery.k8s.io", kind: "EndpointSlice" };

/// A controller that was just installed is still starting.
const GRACE: i64 = 5 * MINUTE;

fn run(snapshot: &Snapshot) -> Vec<Symptom> {
    let ready = ready_endpoints(snapshot);
    let dead = |client: &Value| {
        let service =
            SERVICE.key(text(client, "/service/namespace"), text(client, "/service/name"));
        let is_alias =
            snapshot.objects.get(&service).is_some_and(|it| it.spec()["type"] == "ExternalName");
        let why = match ready.get(&service) {
            _ if service.name.is_empty() || is_alias => return None,
            Some(0) => "has no ready endpoint",
            Some(_) => return None,
            None if snapshot.lacks(&service) => "does not exist",
            None if snapshot.lacks(&SLICE.key("", "")) => "has no endpoints",
            None => return None,
        };
        Some((service, why))
    };
    let is_settled = |it: &&Object| age(snapshot, it.created()).is_none_or(|it| it >= GRACE);
    let mut found = Vec::new();
    for crd in snapshot.of(CRD).filter(is_settled) {
        let conversion = &crd.spec()["conversion"];
        let converts =
            conversion["strategy"] == "Webhook" && items(crd.spec(), "/versions").len() > 1;
        if let Some(dead) = dead(&conversion["webhook"]["clientConfig"]).filter(|_| converts) {
            let fix = "reinstall the controller that converts it".into();
            found.push(symptom(snapshot, crd.key(), Severity::Error, "conversion", dead, fix));
        }
    }
    let configurations = || CONFIGURATIONS.into_iter().flat_map(|it| snapshot.of(it));
    for configuration in configurations().filter(is_settled) {
        let hooks = configuration.body.get("webhooks").map_or(&[][..], |it| items(it, ""));
        let hooks = hooks.iter().filter(|it| covers_clusters(it)).filter_map(|hook| {
            Some((error_if(hook["failurePolicy"] != "Ignore"), dead(&hook["clientConfig"])?))
        });
        if let Some((severity, dead)) = hooks.min() {
            let fix = format!("`{}`", kubectl("delete", &configuration.key()));
            found.push(symptom(snapshot, configuration.key(), severity, "admission", dead, fix));
        }
    }
    if configurations().next().is_none() {
        found.extend(in_logs(snapshot));
    }
    found
}

/// What this check finds that fails requests.
pub(super) fn failing(snapshot: &Snapshot) -> Vec<ObjectKey> {
    let errors = run(snapshot).into_iter().filter(|it| it.severity == Severity::Error);
    errors.map(|it| it.object).collect()
}

/// Those of the [`failing`] that fail the requests for an object.
pub(super) fn causes(
    snapshot: &Snapshot,
    failing: &[ObjectKey],
    key: &ObjectKey,
) -> Vec<(&'static str, ObjectKey)> {
    let plural = format!("{}s", key.kind.to_lowercase());
    let has = |rule, list, name: &str| items(rule, list).iter().any(|it| it == name || it == "*");
    let covers = |found: &ObjectKey| {
        let hooks = snapshot.objects.get(found).and_then(|it| it.body.get("webhooks"));
        let mut rules =
            hooks.into_iter().flat_map(|it| items(it, "")).flat_map(|it| items(it, "/rules"));
        found.name == format!("{plural}.{}", key.group)
            || rules.any(|it| has(it, "/apiGroups", &key.group) && has(it, "/resources", &plural))
    };
    failing.iter().filter(|it| covers(it)).map(|it| (CHECK.code, it.clone())).collect()
}

/// How many ready endpoints each Service has, of those that have slices.
fn ready_endpoints(snapshot: &Snapshot) -> BTreeMap<ObjectKey, usize> {
    let mut ready = BTreeMap::new();
    for slice in snapshot.of(SLICE) {
        let Some(name) = slice.metadata.labels.get("kubernetes.io/service-name") else { continue };
        let endpoints = slice.body.get("endpoints").map_or(&[][..], |it| items(it, ""));
        // An endpoint that does not say counts as ready.
        let count = endpoints.iter().filter(|it| it["conditions"]["ready"] != false).count();
        *ready.entry(SERVICE.key(&slice.metadata.namespace, name)).or_default() += count;
    }
    ready
}

/// Whether a webhook is asked about the objects of clusters, or about their Secrets.
fn covers_clusters(hook: &Value) -> bool {
    items(hook, "/rules").iter().any(|rule| {
        let has_secrets = items(rule, "/resources").iter().any(|it| it == "secrets" || it == "*");
        let mut groups = items(rule, "/apiGroups").iter().map(|it| text(it, ""));
        groups.any(|it| is_dialect(it) || (has_secrets && matches!(it, "" | "*")))
    })
}

fn symptom(
    snapshot: &Snapshot,
    object: ObjectKey,
    severity: Severity,
    sort: &str,
    (service, why): (ObjectKey, &str),
    otherwise: String,
) -> Symptom {
    let effect = if severity == Severity::Error { "fail" } else { "are slow, and go unchecked" };
    let beside = snapshot.of(DEPLOYMENT).filter(|it| it.metadata.namespace == service.namespace);
    Symptom {
        severity,
        object,
        cause: format!("nothing serves a webhook for {sort}"),
        message: format!("requests that need its webhook {effect}, as {service} {why}"),
        evidence: vec![format!("{service} {why}")],
        fix: format!(
            "see why its pods are not ready: `kubectl -n {} describe pods`; if they were removed, \
             {otherwise}",
            quote(&service.namespace)
        ),
        follows_from: beside.map(|it| (controller_down::CHECK.code, it.key())).collect(),
    }
}

/// A log may be from before a repair, and a few calls fail at every restart.
fn in_logs(snapshot: &Snapshot) -> Vec<Symptom> {
    let failed = mentions(snapshot, "failed calling webhook", |line| {
        let rest = &line[line.find("failed calling webhook")?..];
        between(rest, "webhook ", ":")
    });
    let repeated = failed.into_iter().filter(|(_, mention)| mention.count >= 10);
    let describe = repeated.map(|(name, mention)| Symptom {
        severity: Severity::Warning,
        object: LOG.key("", mention.source),
        cause: "calls to a webhook keep failing".into(),
        message: format!("the API server could not call the webhook {name}"),
        evidence: vec![mention.evidence()],
        fix: "see whether its Service has endpoints: kubectl get endpointslices -A".into(),
        follows_from: vec![],
    });
    describe.collect()
}

#[cfg(test)]
mod tests {
    use super::super::testing::assert_finds;
    use super::*;
    use crate::Log;

    #[test]
    fn a_webhook_matters_if_it_covers_clusters_and_has_no_ready_endpoint() {
        assert_finds(
            &CHECK,
            &[
                "error CustomResourceDefinition machines.cluster.x-k8s.io",
                "warning MutatingWebhookConfiguration lenient",
                "error ValidatingWebhookConfiguration dead",
            ],
        );
    }

    #[test]
    fn a_log_shows_it_once_calls_keep_failing() {
        let found = |count| {
            let line =
                "err=\"Internal error: failed calling webhook \\\"a.example\\\": refused\"\n";
            let logs = vec![Log { source: "capi".into(), text: line.repeat(count) }];
            run(&Snapshot { logs, ..Snapshot::default() })
        };
        assert!(found(10)[0].message.ends_with("a.example") && found(9).is_empty());
    }
}
