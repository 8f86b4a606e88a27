//! The check `shared-bootstrap-config`.

use std::collections::BTreeMap;

use kedge_api::{ObjectKey, Severity, capi};

use super::support::{Fleet, MACHINE, POOL, between, listing, mentions, references};
use crate::{Check, Snapshot, Symptom};

pub const CHECK: Check = Check {
    code: "shared-bootstrap-config",
    meaning: "Several pools use one bootstrap config, which Cluster API cannot own. It makes each \
              pool the controlling owner of its config, and an object can have only one. The other \
              pools fail on every pass. Kedge shares a config freely, so its clusters are not reported.",
    fix: "Copy the config once for each pool but its owner, and name the copy in that pool's \
          bootstrap.configRef. A pool whose user data changes replaces its nodes.",
    run,
};

const CAUSE: &str =
    "several pools share one bootstrap config, and Cluster API lets only one own it";

fn run(snapshot: &Snapshot) -> Vec<Symptom> {
    let fleet = Fleet::of(snapshot);
    let mut users = BTreeMap::<ObjectKey, Vec<ObjectKey>>::new();
    for user in snapshot.of(POOL).chain(snapshot.of(MACHINE)).filter(|it| !it.is_deleting()) {
        let config = references(user).into_iter().find(|it| it.pointer.ends_with("/configRef"));
        if let Some(config) = config.filter(|_| !fleet.is_kedges(&user.key())) {
            users.entry(config.to).or_default().push(user.key());
        }
    }
    let logged = mentions(snapshot, "is already owned by another MachinePool", |line| {
        between(line, "Object ", " is already owned")?.split_once('/')
    });
    if snapshot.of(POOL).next().is_none() {
        let only_logged = logged.iter().map(|(&(namespace, name), mention)| Symptom {
            severity: Severity::Error,
            // The line does not give the kind.
            object: ObjectKey::new(capi::BOOTSTRAP_GROUP, "BootstrapConfig", namespace, name),
            cause: CAUSE.into(),
            message: "a pool cannot take it, as another pool owns it".into(),
            evidence: vec![mention.evidence()],
            fix: "give each pool a copy of its own, in spec.template.spec.bootstrap.configRef"
                .into(),
            follows_from: vec![],
        });
        if users.values().all(|it| it.len() < 2) {
            return only_logged.collect();
        }
    }
    let shared = users.into_iter().filter(|(_, users)| users.len() > 1);
    shared
        .map(|(config, users)| {
            let owners = snapshot.objects.get(&config).map(|it| &it.metadata.owner_references);
            let owner = owners.into_iter().flatten().find(|it| it.controller == Some(true));
            let keeper = owner.map_or(&users[0].name, |it| &it.name);
            let names: Vec<_> = users.iter().map(|it| it.name.as_str()).collect();
            let others: Vec<_> = names.iter().copied().filter(|it| it != keeper).collect();
            let mut evidence = vec![format!("named by bootstrap.configRef of {}", listing(&names))];
            evidence.extend(owner.map(|it| format!("controlled by {} {}", it.kind, it.name)));
            evidence.extend(logged.get(&(&config.namespace, &config.name)).map(|it| it.evidence()));
            Symptom {
                severity: Severity::Error,
                cause: CAUSE.into(),
                message: format!(
                    "{} {}s use it, and only one can own it",
                    users.len(),
                    users[0].kind
                ),
                evidence,
                fix: format!(
                    "leave it to {keeper}; for each of {}, copy its spec into a new {} named after \
                     the pool, set bootstrap.configRef.name to that name, and remove \
                     bootstrap.dataSecretName",
                    others.join(", "),
                    config.kind,
                ),
                follows_from: vec![],
                object: config,
            }
        })
        .collect()
}

#[cfg(test)]
mod tests {
    use super::super::testing::{assert_finds, load};
    use super::*;

    #[test]
    fn a_config_is_shared_only_within_a_namespace_and_only_upstream_minds() {
        let found = assert_finds(&CHECK, &["error EKSConfig live/common"]);
        assert!(found[0].fix.starts_with("leave it to second; for each of first,"));
    }

    #[test]
    fn the_log_alone_shows_it() {
        let found = run(&load(&["cases/2-shared-bootstrap.log"]));
        assert_eq!(found[0].object.name, "shop.eu-west-1.example");
    }
}
