//! `iam.services.k8s.aws`.

mod group;
mod instance_profile;
mod oidc_provider;
mod policy;
mod role;
mod service_linked_role;
mod user;

use std::collections::BTreeMap;

use kedge_api::ack::Reference;
use kedge_api::ack::iam::{PolicySpec, Tag};
use kedge_plan::resources::iam::{
    Document, Permissions, Policy, WantedBoundary, WantedPermissions,
};
use kedge_plan::{Code, Field, Link, Pending, Tags};

use super::lowering::{Either, Lowering, arn, unless_empty, users_tags, wanted_tags};

impl Lowering<'_> {
    /// `spec.permissionsBoundary` or `spec.permissionsBoundaryRef`.
    fn boundary(&self, arn: &Option<String>, reference: &Option<Reference>) -> WantedBoundary {
        // One path for both, since the record knows by it that the field was ours.
        const PATH: &str = "spec.permissionsBoundary";
        let fields = Either { value: (PATH, arn), reference: (PATH, reference) };
        self.either(fields, Policy::link, |it| self.referred_policy(it))
    }

    fn referred_policy(&self, reference: &Reference) -> Pending<Link> {
        Ok(Policy::link(&Policy::arn_of(&self.referred::<PolicySpec>(reference)?)))
    }

    /// `spec.policies`, `spec.policyRefs` and `spec.inlinePolicies`.
    fn permissions(
        &self,
        arns: &Option<Vec<String>>,
        references: &Option<Vec<Reference>>,
        inline: &Option<BTreeMap<String, String>>,
    ) -> Pending<WantedPermissions> {
        let by_arn =
            |text: &String| Field::new("spec.policies", arn(text).map(|it| Policy::link(&it)));
        let by_reference = |it| Field::new("spec.policyRefs", self.referred_policy(it));
        let attached = arns.iter().flatten().map(by_arn);
        let attached = attached.chain(references.iter().flatten().map(by_reference));
        let inline = inline
            .iter()
            .flatten()
            .map(|(name, text)| Ok((name.clone(), document("spec.inlinePolicies", text)?.value)));
        Ok(WantedPermissions {
            attached: Field::new("spec.policies", attached.collect()),
            inline: Field::new("spec.inlinePolicies", inline.collect::<Pending<_>>()?),
        })
    }
}

/// `spec.policies` and `spec.inlinePolicies`, as an identity has them.
fn described_permissions(
    Permissions { attached, inline }: &Permissions,
) -> (Option<Vec<String>>, Option<BTreeMap<String, String>>) {
    let inline = inline.iter().map(|(name, document)| (name.clone(), document.text()));
    (
        unless_empty(attached.iter().map(ToString::to_string).collect()),
        unless_empty(inline.collect()),
    )
}

pub(super) fn document(path: &'static str, text: &str) -> Pending<Field<Document>> {
    let document = Document::parse(text)
        .map_err(|error| Code::InvalidSpec.because(format!("it is not JSON: {error}")).at(path))?;
    Ok(Field::new(path, document))
}

fn tags(list: &Option<Vec<Tag>>) -> Field<Tags> {
    let pair = |tag: &Tag| Some((tag.key.clone()?, tag.value.clone().unwrap_or_default()));
    wanted_tags(list.iter().flatten().filter_map(pair).collect())
}

fn described_tags(tags: &Tags) -> Option<Vec<Tag>> {
    let tag = |(key, value)| Tag { key: Some(key), value: Some(value) };
    unless_empty(users_tags(tags).into_iter().map(tag).collect())
}
