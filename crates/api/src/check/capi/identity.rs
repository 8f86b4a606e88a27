//! The rules of the identities.

use super::rule::Rule::{self, Fields, Filled, OneOf, Range, Text};
use super::{CapiSpec, selector};
use crate::FindingCode::ConflictingFields;
use crate::Object;
use crate::capi::{
    AllowedNamespaces, ControllerIdentitySpec, RoleIdentitySpec, StaticIdentitySpec,
};
use crate::check::field::Field;
use crate::check::{aws, documents, iam, metadata};

pub(super) const IDENTITY_REF: &[(&str, Rule)] = &[
    ("kind name", Filled),
    ("kind", OneOf("AWSClusterControllerIdentity AWSClusterRoleIdentity AWSClusterStaticIdentity")),
    ("name", Text(metadata::name)),
];

const ALLOWED_NAMESPACES: (&str, Rule) = ("allowedNamespaces.list[]", Text(metadata::namespace));

impl CapiSpec for ControllerIdentitySpec {
    const RULES: &[(&str, Rule)] = &[ALLOWED_NAMESPACES];

    fn check(&self, root: &Field, object: &Object) {
        selector(root, &self.allowed_namespaces);
        let name = &object.metadata.name;
        if !name.is_empty() && name != Self::NAME {
            let fix = format!("write {}: the controller has one set of credentials", Self::NAME);
            root.at("metadata").at("name").invalid(name, "the name that it must have", fix);
        }
    }
}

impl CapiSpec for RoleIdentitySpec {
    const RULES: &[(&str, Rule)] = &[
        ALLOWED_NAMESPACES,
        ("durationSeconds", Range(900, 43200)),
        ("inlinePolicy", Text(documents::policy)),
        ("policyARNs[]", Text(aws::policy_arn)),
        ("roleARN", Filled),
        ("roleARN", Text(aws::role_arn)),
        ("sessionName", Text(iam::name::<64>)),
        ("sourceIdentityRef", Fields(IDENTITY_REF)),
    ];

    fn check(&self, root: &Field, object: &Object) {
        selector(root, &self.allowed_namespaces);
        let field = root.at("spec").at("sourceIdentityRef");
        match &self.source_identity_ref {
            None => field.missing("write {kind: AWSClusterControllerIdentity, name: default}"),
            Some(source) if source.key() == object.key() => {
                let fix = "name the identity that assumes this role";
                field.error(ConflictingFields, "names this identity itself", fix);
            }
            Some(_) => {}
        }
    }
}

impl CapiSpec for StaticIdentitySpec {
    const RULES: &[(&str, Rule)] =
        &[ALLOWED_NAMESPACES, ("secretRef", Filled), ("secretRef", Text(metadata::name))];

    fn check(&self, root: &Field, _: &Object) {
        selector(root, &self.allowed_namespaces);
    }
}

fn selector(root: &Field, allowed: &Option<AllowedNamespaces>) {
    if let Some(selector) = allowed.as_ref().and_then(|it| it.selector.as_ref()) {
        selector::check(&root.at("spec").at("allowedNamespaces").at("selector"), selector);
    }
}
