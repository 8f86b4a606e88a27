//! How v1beta1 differs from v1beta2, kind by kind.

use super::Conversion;
use super::difference::Difference::{self, Added, Atomic, Moved, Removed, RemovedNumbers, Within};
use super::difference::Form::{Duration, Group, Named, Same};
use crate::capi::{
    AVAILABLE_REPLICAS, CLUSTER_NAME, DESIRED_REPLICAS, EksConfigSpec, PHASE, READY_REPLICAS,
    TEMPLATE_VERSION,
};
use crate::kinds::{Column, Spec};

pub(crate) const CLUSTER: Conversion = Conversion {
    columns: &[
        Column::text("ClusterClass", ".spec.topology.class"),
        PHASE,
        Column::AGE,
        Column::text("Version", ".spec.topology.version"),
    ],
    differences: &[
        Within("spec.controlPlaneRef", REFERENCE),
        Within("spec.infrastructureRef", REFERENCE),
        Within("spec.topology", TOPOLOGY),
        Within("status", CONDITIONS),
        Within("status", FAILURE),
        Within(
            "status",
            &[
                Moved("controlPlane", "v1beta2.controlPlane", Same),
                Moved("workers", "v1beta2.workers", Same),
                Moved("initialization.controlPlaneInitialized", "controlPlaneReady", Same),
                Moved("initialization.infrastructureProvisioned", "infrastructureReady", Same),
                Moved("failureDomains", "failureDomains", Named),
            ],
        ),
    ],
};

pub(crate) const MACHINE_POOL: Conversion = Conversion {
    columns: &[
        CLUSTER_NAME,
        DESIRED_REPLICAS.wide(),
        Column::text("Replicas", ".status.replicas"),
        PHASE,
        Column::AGE,
        TEMPLATE_VERSION,
    ],
    differences: &[
        Within("spec", TEMPLATE),
        Within("status", CONDITIONS),
        Within("status", FAILURE),
        Within("status", REPLICAS),
        Within("status", &[UNAVAILABLE]),
        Within("status", INITIALIZATION),
    ],
};

pub(crate) const MACHINE_DEPLOYMENT: Conversion = Conversion {
    columns: &[
        CLUSTER_NAME,
        DESIRED_REPLICAS.wide(),
        Column::integer("Replicas", ".status.replicas"),
        READY_REPLICAS,
        Column::integer("Updated", ".status.updatedReplicas"),
        Column::integer("Unavailable", ".status.unavailableReplicas"),
        PHASE,
        Column::AGE,
        TEMPLATE_VERSION,
    ],
    differences: &[
        Within("spec", TEMPLATE),
        Within("spec", STRATEGY),
        Within(
            "spec",
            &[
                Moved("remediation", "strategy.remediation", Same),
                Moved("rollout.after", "rolloutAfter", Same),
                NAMING,
                RemovedNumbers("progressDeadlineSeconds revisionHistoryLimit"),
            ],
        ),
        Within("status", CONDITIONS),
        Within("status", REPLICAS),
        Within(
            "status",
            &[UNAVAILABLE, Moved("deprecated.v1beta1.updatedReplicas", "updatedReplicas", Same)],
        ),
    ],
};

pub(crate) const MACHINE_SET: Conversion = Conversion {
    columns: &[
        CLUSTER_NAME,
        DESIRED_REPLICAS.wide(),
        Column::integer("Replicas", ".status.replicas"),
        READY_REPLICAS,
        AVAILABLE_REPLICAS,
        Column::AGE,
        TEMPLATE_VERSION,
    ],
    differences: &[
        Within("spec", TEMPLATE),
        Within("spec", &[Moved("deletion.order", "deletePolicy", Same), NAMING]),
        Within("status", CONDITIONS),
        Within("status", FAILURE),
        Within("status", REPLICAS),
        Within(
            "status",
            &[Moved("deprecated.v1beta1.fullyLabeledReplicas", "fullyLabeledReplicas", Same)],
        ),
    ],
};

pub(crate) const MACHINE: Conversion = Conversion {
    columns: &[
        CLUSTER_NAME,
        Column::text("NodeName", ".status.nodeRef.name"),
        Column::text("ProviderID", ".spec.providerID"),
        PHASE,
        Column::AGE,
        Column::text("Version", ".spec.version"),
    ],
    differences: &[
        Within("spec", REFERENCES),
        Within("spec", TIMEOUTS),
        Within("spec", &[Added("minReadySeconds")]),
        Within("status", CONDITIONS),
        Within("status", FAILURE),
        Within("status", INITIALIZATION),
    ],
};

pub(crate) const MACHINE_HEALTH_CHECK: Conversion = Conversion {
    columns: &[
        CLUSTER_NAME,
        Column::integer("ExpectedMachines", ".status.expectedMachines"),
        Column::text("MaxUnhealthy", ".spec.maxUnhealthy"),
        Column::integer("CurrentHealthy", ".status.currentHealthy"),
        Column::AGE,
    ],
    differences: &[Within("spec", CHECKS), Within("status", CONDITIONS)],
};

pub(crate) const EKS_CONFIG: Conversion =
    Conversion { columns: EksConfigSpec::COLUMNS, differences: &[Within("spec", CLOUD_INIT)] };

pub(crate) const EKS_CONFIG_TEMPLATE: Conversion =
    Conversion { columns: &[], differences: &[Within("spec.template.spec", CLOUD_INIT)] };

const CLOUD_INIT: &[Difference] = &[
    Added("boostrapCommandOverride postBootstrapCommands preBootstrapCommands"),
    Added("diskSetup files mounts ntp users"),
];

const REFERENCES: &[Difference] =
    &[Within("bootstrap.configRef", REFERENCE), Within("infrastructureRef", REFERENCE)];

const TEMPLATE: &[Difference] = &[
    Within("template.spec", REFERENCES),
    Within("template.spec", TIMEOUTS),
    Moved("template.spec.minReadySeconds", "minReadySeconds", Same),
];

const NAMING: Difference = Moved("machineNaming", "machineNamingStrategy", Same);

const REPLICAS: &[Difference] = &[
    Moved("availableReplicas", "v1beta2.availableReplicas", Same),
    Moved("readyReplicas", "v1beta2.readyReplicas", Same),
    Moved("upToDateReplicas", "v1beta2.upToDateReplicas", Same),
    Moved("deprecated.v1beta1.availableReplicas", "availableReplicas", Same),
    Moved("deprecated.v1beta1.readyReplicas", "readyReplicas", Same),
];

const UNAVAILABLE: Difference =
    Moved("deprecated.v1beta1.unavailableReplicas", "unavailableReplicas", Same);

const INITIALIZATION: &[Difference] = &[
    Moved("initialization.bootstrapDataSecretCreated", "bootstrapReady", Same),
    Moved("initialization.infrastructureProvisioned", "infrastructureReady", Same),
];

const OBJECT_REFERENCE: Difference = Removed("fieldPath namespace resourceVersion uid");

const REFERENCE: &[Difference] =
    &[Moved("apiGroup", "apiVersion", Group), OBJECT_REFERENCE, Atomic];

const CONDITIONS: &[Difference] = &[
    Moved("conditions", "v1beta2.conditions", Same),
    Moved("deprecated.v1beta1.conditions", "conditions", Same),
];

const FAILURE: &[Difference] = &[
    Moved("deprecated.v1beta1.failureMessage", "failureMessage", Same),
    Moved("deprecated.v1beta1.failureReason", "failureReason", Same),
];

const TIMEOUTS: &[Difference] = &[
    Moved("deletion.nodeDeletionTimeoutSeconds", "nodeDeletionTimeout", Duration),
    Moved("deletion.nodeDrainTimeoutSeconds", "nodeDrainTimeout", Duration),
    Moved("deletion.nodeVolumeDetachTimeoutSeconds", "nodeVolumeDetachTimeout", Duration),
];

const TOPOLOGY: &[Difference] = &[
    Moved("classRef.name", "class", Same),
    Moved("classRef.namespace", "classNamespace", Same),
    Removed("rolloutAfter"),
    Within("variables", VARIABLE),
    Within("controlPlane", TIMEOUTS),
    Within("controlPlane", HEALTH_CHECK),
    Within("controlPlane.variables.overrides", VARIABLE),
    Within("workers.machineDeployments", STRATEGY),
    Within(
        "workers.machineDeployments",
        &[Moved("healthCheck.remediation.maxInFlight", "strategy.remediation.maxInFlight", Same)],
    ),
    Within("workers.machineDeployments", TIMEOUTS),
    Within("workers.machineDeployments", HEALTH_CHECK),
    Within("workers.machineDeployments", &[Within("variables.overrides", VARIABLE)]),
    Within("workers.machinePools", TIMEOUTS),
    Within("workers.machinePools", &[Within("variables.overrides", VARIABLE)]),
];

const VARIABLE: &[Difference] = &[Removed("definitionFrom")];

const STRATEGY: &[Difference] = &[
    Moved("rollout.strategy", "strategy", Same),
    Moved("deletion.order", "strategy.rollingUpdate.deletePolicy", Same),
];

const HEALTH_CHECK: &[Difference] = &[
    Within("healthCheck", CHECKS),
    Within("healthCheck", &[Moved("enabled", "enable", Same)]),
    Moved("healthCheck", "machineHealthCheck", Same),
];

const CHECKS: &[Difference] = &[
    Within("checks.unhealthyMachineConditions", CONDITION_TIMEOUT),
    Within("checks.unhealthyNodeConditions", CONDITION_TIMEOUT),
    Within("remediation.templateRef", &[OBJECT_REFERENCE, Atomic]),
    Moved("checks.nodeStartupTimeoutSeconds", "nodeStartupTimeout", Duration),
    Moved("checks.unhealthyMachineConditions", "unhealthyMachineConditions", Same),
    Moved("checks.unhealthyNodeConditions", "unhealthyConditions", Same),
    Moved("remediation.templateRef", "remediationTemplate", Same),
    Moved("remediation.triggerIf.unhealthyInRange", "unhealthyRange", Same),
    Moved("remediation.triggerIf.unhealthyLessThanOrEqualTo", "maxUnhealthy", Same),
];

const CONDITION_TIMEOUT: &[Difference] = &[Moved("timeoutSeconds", "timeout", Duration)];
