//! The names and values of the annotations that Kedge acts on.
//!
//! A slip in one of these turns a safeguard off, so a near miss is an error.

use std::collections::BTreeMap;

use super::aws;
use super::field::Field;
use crate::FindingCode::{InvalidAnnotation, UnknownAnnotation};
use crate::ack::annotations as ack;
use crate::kinds::Kind;
use crate::text::{alternatives, closest, quoted};
use crate::{annotations as kedge, anywhere, capi};

/// What an annotation may be set to.
#[derive(Clone, Copy)]
enum Values {
    Any,
    OneOf(&'static [&'static str]),
    Shaped { fits: fn(&str) -> bool, like: &'static str },
}

const FLAG: Values = Values::OneOf(&["true", "false"]);
const DELETION: Values = Values::OneOf(&["delete", "retain"]);
const REGION: Values = Values::Shaped { fits: aws::is_region, like: "a region, like eu-west-1" };
const COUNT: Values = Values::Shaped { fits: |it| it.parse::<u32>().is_ok(), like: "a number" };
const ADDRESS: Values = Values::Shaped {
    fits: |it| ["/", "file:///", "https://", "http://"].iter().any(|start| it.starts_with(start)),
    like: "a URL or an absolute path",
};
const WORD: Values = Values::Shaped {
    fits: |it| it.contains(['/', ':']) && !it.starts_with('.'),
    like: "a reference such as registry.example.com/name:tag",
};

const KNOWN: &[(&str, Values)] = &[
    (kedge::ADOPT, FLAG),
    (kedge::PAUSED, FLAG),
    (kedge::DELETION_PROTECTION, FLAG),
    (kedge::DELETION_POLICY, DELETION),
    (kedge::INSECURE, FLAG),
    (kedge::RECHECK, Values::Any),
    (kedge::RELEASING, Values::Any),
    (kedge::RELEASED, Values::Any),
    (kedge::OWNER, Values::Any),
    (kedge::RECORD, Values::Any),
    (kedge::GROUP, Values::Any),
    (kedge::BLUEPRINT, Values::Any),
    (kedge::DISMISSED, Values::Any),
    (kedge::FOUNDER, FLAG),
    (kedge::ETCD_ENDPOINTS, Values::Any),
    (kedge::INHERITED, Values::Any),
    (kedge::CREATED, Values::Any),
    (kedge::NODE_LABELS, Values::Any),
    (kedge::INPUTS, Values::Any),
    (kedge::FIELDS, Values::Any),
    (kedge::FIXED, Values::Any),
    (ack::DELETION_POLICY, DELETION),
    (ack::ADOPTION_POLICY, Values::OneOf(&[ack::ADOPT, ack::ADOPT_OR_CREATE])),
    (ack::ADOPTION_FIELDS, Values::Any),
    (ack::ADOPTED, FLAG),
    (ack::READ_ONLY, FLAG),
    (ack::REGION, REGION),
    (ack::DEFAULT_REGION, REGION),
    (ack::IGNORE_FIELD_DRIFT, Values::Any),
    (ack::OWNER_ACCOUNT_ID, Values::Shaped { fits: aws::is_account, like: "the 12 digits" }),
    (ack::TEAM_ID, Values::Any),
    (
        ack::DESIRED_SIZE_MANAGED_BY,
        Values::OneOf(&[ack::EXTERNAL_AUTOSCALER, "ack-eks-controller"]),
    ),
    (ack::FORCE_UPDATE_VERSION, FLAG),
    (ack::FORCE_UPGRADE, FLAG),
    (anywhere::BUNDLES_URL, ADDRESS),
    (anywhere::RELEASES_URL, ADDRESS),
    (anywhere::CILIUM_CHART, WORD),
    (anywhere::CLOUD_CONTROLLER, Values::OneOf(&["true", "false", "none"])),
    (anywhere::CONTROLLER_IMAGE, WORD),
    (anywhere::annotations::PAUSED, FLAG),
    (anywhere::annotations::SKIP_IP_CHECK, FLAG),
    (capi::annotations::PAUSED, Values::Any),
    (capi::annotations::REPLICAS_MANAGED_BY, Values::Any),
    (capi::annotations::DELETE_MACHINE, Values::Any),
    (capi::annotations::SKIP_REMEDIATION, Values::Any),
    (capi::annotations::REMEDIATE_MACHINE, Values::Any),
    (capi::annotations::EXCLUDE_DRAINING, Values::Any),
    (capi::annotations::EXCLUDE_VOLUME_DETACH, Values::Any),
    (capi::annotations::AUTOSCALER_MIN_SIZE, COUNT),
    (capi::annotations::AUTOSCALER_MAX_SIZE, COUNT),
];

pub(super) fn check(all: &BTreeMap<String, String>, kind: &Kind, annotations: &Field) {
    for (name, value) in all {
        let field = annotations.at(name);
        let group = kind.group_kind.group;
        if (capi::is_group(group) || group == anywhere::GROUP) && name.contains("services.k8s.aws/")
        {
            let fix = "remove it; the annotations that begin with kedge/ work on every kind";
            field.error(UnknownAnnotation, "has an effect only on ACK's kinds", fix);
        } else if name == capi::annotations::PAUSED && value == "false" {
            field.warn(InvalidAnnotation, "pauses whatever its value is", "to go on, remove it");
        } else if !kind.is_managed() && name == ack::DELETION_POLICY {
            let fix = format!("on a namespace, write {}", kedge::DELETION_POLICY);
            field.warn(UnknownAnnotation, "has an effect only on an object", fix);
        } else if let Some((_, values)) = KNOWN.iter().find(|(known, _)| known == name) {
            check_value(&field, value, *values);
        } else if !kind.is_managed() && is_service_deletion_policy(name) {
            check_value(&field, value, DELETION);
        } else if is_service_deletion_policy(name) {
            let fix = format!("on an object, write {}", ack::DELETION_POLICY);
            field.error(UnknownAnnotation, "has an effect only on a namespace", fix);
        } else if let Some(meant) = near_miss(name, kind) {
            field.error(
                UnknownAnnotation,
                "would have no effect",
                format!("did you mean {meant}?"),
            );
        } else if name.starts_with("kedge/") {
            let ours =
                [kedge::ADOPT, kedge::PAUSED, kedge::DELETION_PROTECTION, kedge::DELETION_POLICY];
            let fix = format!("remove it, or use {}", alternatives(&ours));
            field.error(UnknownAnnotation, "is not one of Kedge's annotations", fix);
        }
    }
}

fn check_value(field: &Field, value: &str, values: Values) {
    let expected = match values {
        Values::OneOf(words) if !words.contains(&value) => {
            alternatives(&words.iter().map(|word| quoted(word)).collect::<Vec<_>>())
        }
        Values::Shaped { fits, like } if !fits(value) => like.into(),
        _ => return,
    };
    let predicate = format!("cannot be {}", quoted(value));
    field.error(InvalidAnnotation, predicate, format!("write {expected}"));
}

fn is_service_deletion_policy(name: &str) -> bool {
    name.strip_suffix(ack::DELETION_POLICY).is_some_and(|service| service.ends_with('.'))
}

/// The known annotation whose domain and last part are both close to those of `name`.
fn near_miss(name: &str, kind: &Kind) -> Option<String> {
    let (domain, word) = name.split_once('/')?;
    let is_near =
        |known: &str| closest(domain, [known]).is_some() || domain.split('.').next() == Some(known);
    let candidates: Vec<_> = KNOWN
        .iter()
        .filter_map(|(known, _)| known.split_once('/'))
        .filter(|(domain, known)| closest(word, [*known]).is_some() && is_near(domain))
        .collect();
    let word = closest(word, candidates.iter().map(|(_, word)| *word))?;
    let keeps_its_service =
        !kind.is_managed() && is_service_deletion_policy(&format!("{domain}/{word}"));
    let (known, _) = candidates.iter().find(|(_, known)| *known == word)?;
    Some(format!("{}/{word}", if keeps_its_service { domain } else { known }))
}
