//! The rules of IAM's kinds.

use std::collections::BTreeSet;

use super::ack::{AckSpec, Needs, reference, required, value_or_reference};
use super::field::{Field, is_set};
use super::{aws, documents};
use crate::ack::iam::{PolicySpec, RoleSpec, Tag};
use crate::text::{is_made_of, quoted};
use crate::{FindingCode, Object};

impl AckSpec for RoleSpec {
    const ADOPTION_KEYS: &[&str] = &["name"];

    fn is_identified(&self) -> bool {
        !self.name.is_empty()
    }

    fn check(&self, spec: &Field, needs: Needs, _: &Object) {
        required(&spec.at("name"), needs.identity, &self.name, name::<64>);
        let trust = spec.at("assumeRolePolicyDocument");
        required(&trust, needs.creation, &self.assume_role_policy_document, documents::policy);
        spec.at("description").text(&self.description, description);
        spec.at("path").text(&self.path, path);
        spec.at("maxSessionDuration").in_range(self.max_session_duration, 3600..=43200);

        for (policy_name, document) in self.inline_policies.iter().flatten() {
            let field = spec.at("inlinePolicies").at(policy_name);
            name::<128>(&field, policy_name);
            documents::policy(&field, document);
        }
        spec.at("policies").each(&self.policies, |field, arn| aws::policy_arn(field, arn));
        spec.at("policyRefs").each(&self.policy_refs, reference);

        spec.at("permissionsBoundary").text(&self.permissions_boundary, aws::policy_arn);
        value_or_reference(
            spec,
            false,
            ("permissionsBoundary", &self.permissions_boundary),
            ("permissionsBoundaryRef", &self.permissions_boundary_ref),
        );
        // A role's tag keys ignore case; a policy's do not.
        tags(&spec.at("tags"), &self.tags, str::to_lowercase);
    }
}

impl AckSpec for PolicySpec {
    const ADOPTION_KEYS: &[&str] = &["arn"];

    fn is_identified(&self) -> bool {
        !self.name.is_empty()
    }

    fn check(&self, spec: &Field, needs: Needs, _: &Object) {
        required(&spec.at("name"), needs.identity, &self.name, name::<128>);
        let document = spec.at("policyDocument");
        required(&document, needs.creation, &self.policy_document, documents::policy);
        spec.at("description").text(&self.description, description);
        spec.at("path").text(&self.path, path);
        tags(&spec.at("tags"), &self.tags, str::to_owned);
    }
}

fn name<const LONGEST: usize>(field: &Field, name: &str) {
    if !is_made_of(name, 1..=LONGEST, "+=,.@_-") {
        let fix = format!("use up to {LONGEST} letters, digits and +=,.@_-");
        field.invalid(name, "a name that IAM allows", fix);
    }
}

fn description(field: &Field, text: &str) {
    field.at_most(text, 1000);
}

fn path(field: &Field, path: &str) {
    let is_ascii = path.len() <= 512 && path.bytes().all(|byte| byte.is_ascii_graphic());
    if !(is_ascii && path.starts_with('/') && path.ends_with('/')) {
        let fix = "begin and end it with /, like /team/, in up to 512 characters without spaces";
        field.invalid(path, "an IAM path", fix);
    }
}

fn tags(list: &Field, tags: &Option<Vec<Tag>>, identity: fn(&str) -> String) {
    aws::tag_count(list, tags.iter().flatten().filter_map(|tag| tag.key.as_deref()));
    let mut seen = BTreeSet::new();
    list.each(tags, |field, tag| {
        if !is_set(&tag.key) {
            field.at("key").missing("write each tag as {key: NAME, value: TEXT}");
        }
        field.at("key").text(&tag.key, |field, key| {
            aws::tag_key(field, key);
            tag_characters(field, key);
            if !seen.insert(identity(key)) {
                let predicate = format!("repeats the tag {}", quoted(key));
                field.error(FindingCode::DuplicateKey, predicate, "remove one of the two");
            }
        });
        field.at("value").text(&tag.value, |field, value| {
            aws::tag_value(field, value);
            tag_characters(field, value);
        });
    });
}

fn tag_characters(field: &Field, text: &str) {
    let is_space = |c: char| c.is_whitespace() && !c.is_control();
    if !text.chars().all(|c| c.is_alphanumeric() || is_space(c) || "_.:/=+-@".contains(c)) {
        field.invalid(text, "allowed in an IAM tag", "use letters, digits, spaces and _.:/=+-@");
    }
}
