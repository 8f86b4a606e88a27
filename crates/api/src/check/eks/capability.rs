//! The rules of a capability.

use super::{cluster, name, names_cluster, present, spelt, tags};
use crate::FindingCode::ConflictingFields;
use crate::Object;
use crate::ack::eks::{ArgoCdConfig, CapabilitySpec};
use crate::check::ack::{AckSpec, Needs, required, value_or_reference};
use crate::check::field::{Field, has_items};
use crate::check::{aws, metadata};

impl AckSpec for CapabilitySpec {
    const ADOPTION_KEYS: &[&str] = &["clusterName", "name"];

    fn is_identified(&self) -> bool {
        !self.name.is_empty() && names_cluster(&self.cluster_name, &self.cluster_ref)
    }

    fn check(&self, spec: &Field, needs: Needs, _: &Object) {
        required(&spec.at("name"), needs.identity, &self.name, name::<100>);
        cluster(spec, needs, &self.cluster_name, &self.cluster_ref);
        required(&spec.at("type"), needs.creation, &self.r#type, spelt(&["ACK", "ARGOCD", "KRO"]));
        let policy = &self.delete_propagation_policy;
        required(&spec.at("deletePropagationPolicy"), needs.creation, policy, spelt(&["RETAIN"]));
        spec.at("roleARN").text(&self.role_arn, aws::role_arn);
        let role = ("roleARN", &self.role_arn);
        value_or_reference(spec, needs.creation, role, ("roleRef", &self.role_ref));
        tags(&spec.at("tags"), &self.tags);

        if let Some(settings) = self.configuration.as_ref().and_then(|it| it.argo_cd.as_ref()) {
            if matches!(self.r#type.as_str(), "ACK" | "KRO") {
                let predicate = format!("has argoCD, but type is {}", self.r#type);
                let fix = "remove it, or write type: ARGOCD";
                spec.between("configuration", "type").error(ConflictingFields, predicate, fix);
            }
            argo_cd(&spec.at("configuration").at("argoCD"), settings);
        }
    }
}

fn argo_cd(field: &Field, settings: &ArgoCdConfig) {
    field.at("namespace").text(&settings.namespace, metadata::namespace);
    if let Some(center) = &settings.aws_idc {
        let field = field.at("awsIDC").at("idcInstanceARN");
        present(&field, true, &center.idc_instance_arn, |_, _| {});
    }
    field.at("rbacRoleMappings").each(&settings.rbac_role_mappings, |field, mapping| {
        present(&field.at("role"), true, &mapping.role, spelt(&["ADMIN", "EDITOR", "VIEWER"]));
        if !has_items(&mapping.identities) {
            field.at("identities").missing("list its users and groups, or remove the mapping");
        }
        field.at("identities").each(&mapping.identities, |field, identity| {
            present(&field.at("id"), true, &identity.id, |_, _| {});
            present(&field.at("type"), true, &identity.r#type, spelt(&["SSO_USER", "SSO_GROUP"]));
        });
    });
}
