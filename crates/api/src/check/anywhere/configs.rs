//! The rules of the configs that a Cluster names.

use super::{AnywhereSpec, authority, certificates, host, https_url};
use crate::FindingCode::{ConflictingFields, InvalidValue, MissingField, RefusedField};
use crate::Object;
use crate::anywhere::{DatacenterConfigSpec, MachineConfigSpec, OidcConfigSpec, usual_thumbprint};
use crate::check::capi::refused::refuse;
use crate::check::capi::rule::Rule::{self, Filled, OneOf, Range, Text, UniqueBy};
use crate::check::capi::rule::{self, LARGEST};
use crate::check::field::{Field, is_set};
use crate::text::{is_made_of, is_thumbprint};

const FAMILIES: &str = "write osFamily: ubuntu or osFamily: redhat, with a template of that family";

impl AnywhereSpec for DatacenterConfigSpec {
    const RULES: &[(&str, Rule)] = &[
        ("server", Text(authority)),
        ("thumbprint", Text(thumbprint)),
        ("failureDomains", UniqueBy("name")),
    ];

    const REQUIRED: &[&str] = &[
        "server datacenter network",
        "failureDomains[].name failureDomains[].computeCluster failureDomains[].resourcePool",
        "failureDomains[].datastore failureDomains[].folder failureDomains[].network",
    ];

    fn check(&self, root: &Field, _: &Object) {
        if self.insecure == Some(true) && is_set(&self.thumbprint) {
            let field = root.at("spec").between("thumbprint", "insecure");
            field.warn(
                ConflictingFields,
                "has no effect while insecure is true",
                "make that false",
            );
        }
    }
}

impl AnywhereSpec for MachineConfigSpec {
    const RULES: &[(&str, Rule)] = &[
        ("cloneMode", OneOf("fullClone linkedClone")),
        ("numCPUs memoryMiB diskGiB", Range(0, LARGEST)),
        ("networks[] tags[] hostOSConfiguration.ntpConfiguration.servers[]", Filled),
        ("users", UniqueBy("name")),
        ("users[].name hostOSConfiguration.certBundles[].name", Text(plain_name)),
        ("hostOSConfiguration.certBundles", UniqueBy("name")),
        ("hostOSConfiguration.certBundles[].data", Text(certificates)),
        ("hostOSConfiguration.ntpConfiguration.servers[]", Text(host)),
    ];

    const REQUIRED: &[&str] = &[
        "datastore resourcePool template hostOSConfiguration.ntpConfiguration.servers",
        "hostOSConfiguration.certBundles[].name hostOSConfiguration.certBundles[].data",
    ];

    fn check(&self, root: &Field, _: &Object) {
        let (spec, family) = (root.at("spec"), root.at("spec").at("osFamily"));
        match self.os_family.as_str() {
            "" => {
                let predicate =
                    "is not set, which means Bottlerocket, and Kedge does not boot that";
                family.error(MissingField, predicate, FAMILIES);
            }
            "bottlerocket" => {
                family.error(RefusedField, "is Bottlerocket, which Kedge does not boot", FAMILIES);
            }
            other => rule::word(&family, other, "ubuntu redhat"),
        }
        let settings = self.host_os_configuration.as_ref();
        if settings.is_some_and(|it| it.bottlerocket_configuration.is_some()) {
            let field = spec.at("hostOSConfiguration").at("bottlerocketConfiguration");
            refuse(&field, "remove it; the Cluster's kubeletConfiguration sets up the kubelet");
        }
    }
}

impl AnywhereSpec for OidcConfigSpec {
    const RULES: &[(&str, Rule)] =
        &[("issuerUrl", Text(https_url)), ("requiredClaims", UniqueBy("claim"))];

    const REQUIRED: &[&str] = &["clientId issuerUrl requiredClaims[].claim"];
}

/// It is only a warning, since the server that it is compared with has the last word.
fn thumbprint(field: &Field, text: &str) {
    if !is_thumbprint(&usual_thumbprint(text)) {
        let fix = "write the output of: govc about.cert -k -thumbprint";
        field.warn(
            InvalidValue,
            "is no SHA-1 or SHA-256 in hex, so no certificate will match",
            fix,
        );
    }
}

fn plain_name(field: &Field, text: &str) {
    if !is_made_of(text, 1..=64, "-_.") || text.starts_with(['-', '.']) {
        field.invalid(text, "a plain name", "use letters, digits, -, _ and .");
    }
}
