//! Schemas for the parts that Kedge refuses or passes on, which have no Rust types.

use schemars::Schema;
use serde_json::json;

pub(super) use crate::capi::outline::any_object;
use crate::capi::outline::{fill, flag, list, map, number, object, text, texts};

/// A value of any type.
pub(super) fn anything(schema: &mut Schema) {
    fill(schema, json!({"x-kubernetes-preserve-unknown-fields": true}));
}

/// An object with no fields.
pub(super) fn empty(schema: &mut Schema) {
    fill(schema, json!({"type": "object"}));
}

/// A Cluster's `spec.packages`.
pub(super) fn packages(schema: &mut Schema) {
    let controller = object([
        ("digest repository tag", text()),
        ("disableWebhooks", flag()),
        ("env", list(text())),
        ("resources", object([("limits requests", texts("cpu memory"))])),
    ]);
    let cronjob = object([("digest repository tag", text()), ("disable", flag())]);
    fill(schema, object([("controller", controller), ("cronjob", cronjob), ("disable", flag())]));
}

/// Bottlerocket's settings.
pub(super) fn bottlerocket(schema: &mut Schema) {
    let words = "clusterDomain containerLogMaxSize cpuManagerPolicy cpuManagerReconcilePeriod \
                 memoryManagerPolicy providerID shutdownGracePeriod \
                 shutdownGracePeriodCriticalPods topologyManagerPolicy topologyManagerScope";
    let numbers = "containerLogMaxFiles eventBurst eventRecordQPS evictionMaxPodGracePeriod \
                   imageGCHighThresholdPercent imageGCLowThresholdPercent kubeAPIBurst kubeAPIQPS \
                   maxPods podPidsLimit registryBurst registryPullQPS";
    let maps = "cpuManagerPolicyOptions evictionHard evictionSoft evictionSoftGracePeriod \
                kubeReserved systemReserved";
    let kubernetes = object([
        (words, text()),
        (numbers, number()),
        (maps, map(text())),
        ("allowedUnsafeSysctls clusterDNSIPs", list(text())),
        ("cpuCFSQuota", flag()),
    ]);
    let settings = object([
        ("boot", object([("bootKernelParameters", map(list(text())))])),
        ("kernel", object([("sysctlSettings", map(text()))])),
        ("kubernetes", kubernetes),
    ]);
    fill(schema, settings);
}
