//! Schemas for the parts of objects that Kedge holds and never looks into.
//!
//! They have no Rust types. Each function that takes a [`Schema`] is for a field of the type
//! `Value`, as `#[schemars(transform = outline::topology)]`.

use schemars::Schema;
use serde_json::{Map, Value, json};

/// Any object, with all its fields kept.
pub(crate) fn any_object(schema: &mut Schema) {
    fill(schema, json!({"type": "object", "x-kubernetes-preserve-unknown-fields": true}));
}

/// Kubernetes' `EnvVarSource`.
pub(super) fn env_source(schema: &mut Schema) {
    let key = |names| object([(names, text()), ("optional", flag())]);
    let resource = object([("containerName resource", text()), ("divisor", number_or_text())]);
    let source = object([
        ("configMapKeyRef secretKeyRef", key("key name")),
        ("fieldRef", texts("apiVersion fieldPath")),
        ("fileKeyRef", key("key path volumeName")),
        ("resourceFieldRef", resource),
    ]);
    fill(schema, source);
}

/// Kubernetes' `ResourceList`.
pub(super) fn quantities(schema: &mut Schema) {
    fill(schema, map(number_or_text()));
}

/// How Ignition gets its user data.
pub(super) fn ignition(schema: &mut Schema) {
    let ignition = texts("storageType version").with([
        ("proxy", texts("httpProxy httpsProxy").with([("noProxy", list(text()))])),
        ("tls", object([("certificateAuthorities", list(text()))])),
    ]);
    fill(schema, ignition);
}

/// Adds what the files of a kubeadm config have, and those of other configs do not.
pub(super) fn kubeadm_files(schema: &mut Schema) {
    if let Some(file) = schema.get_mut("items") {
        file["properties"]["contentFormat"] = text();
    }
}

/// Adds what the disks of a kubeadm config have, and lets them lack a label and a layout.
pub(super) fn kubeadm_disks(schema: &mut Schema) {
    let Some(disks) = schema.get_mut("properties") else { return };
    let filesystem = &mut disks["filesystems"]["items"];
    filesystem["properties"]["replaceFS"] = text();
    filesystem["required"] = json!(["device", "filesystem"]);
    let partition = &mut disks["partitions"]["items"];
    partition["properties"]["diskLayout"] =
        list(texts("partitionType").with([("percentage", number())]));
    partition["required"] = json!(["device"]);
}

/// A kubeadm config's settings of Ignition.
pub(super) fn container_linux(schema: &mut Schema) {
    let config = texts("additionalConfig").with([("strict", flag())]);
    fill(schema, object([("containerLinuxConfig", config)]));
}

/// The tokens that `kubeadm init` makes.
pub(super) fn bootstrap_tokens(schema: &mut Schema) {
    let token = texts("description expires token")
        .with([("groups usages", list(text())), ("ttlSeconds", seconds())]);
    fill(schema, list(token));
}

/// How `kubeadm join` finds a cluster with a kubeconfig.
pub(super) fn file_discovery(schema: &mut Schema) {
    let cluster = texts("certificateAuthorityData proxyURL server tlsServerName")
        .with([("insecureSkipTLSVerify", flag())]);
    let exec = texts("apiVersion command").with([
        ("args", list(text())),
        ("env", list(texts("name value"))),
        ("provideClusterInfo", flag()),
    ]);
    let provider = texts("name").with([("config", map(text()))]);
    let user = object([("authProvider", provider), ("exec", exec)]);
    let config = object([("cluster", cluster), ("user", user)]);
    fill(schema, texts("kubeConfigPath").with([("kubeConfig", config)]));
}

/// The devices that are passed through to a virtual machine.
pub(super) fn pci_devices(schema: &mut Schema) {
    fill(schema, list(texts("customLabel vGPUProfile").with([("deviceId vendorId", number())])));
}

/// The reservations, limits and shares of a virtual machine.
pub(super) fn vm_resources(schema: &mut Schema) {
    let each = |amount| object([("cpu memory", amount)]);
    fill(schema, object([("limits requests", each(number_or_text())), ("shares", each(number()))]));
}

/// A Cluster's `spec.topology`.
pub(super) fn topology(schema: &mut Schema) {
    let any = json!({"x-kubernetes-preserve-unknown-fields": true});
    let variables = list(object([("name", text()), ("value", any)]));
    let timeouts =
        "nodeDeletionTimeoutSeconds nodeDrainTimeoutSeconds nodeVolumeDetachTimeoutSeconds";
    let machines = object([
        ("deletion", object([(timeouts, seconds())])),
        ("metadata", object([("annotations labels", map(text()))])),
        ("replicas", number()),
        ("taints", list(texts("effect key propagation value"))),
        ("variables", object([("overrides", variables.clone())])),
    ]);
    let control_plane = machines.clone().with([
        ("healthCheck", health_check()),
        ("readinessGates", list(texts("conditionType polarity"))),
        ("rollout", texts("after")),
    ]);
    let worker = [("class name", text()), ("minReadySeconds", number())];
    let pool = machines.with(worker.clone()).with([("failureDomains", list(text()))]);

    let mut deployment = control_plane.clone().with(worker).with([("failureDomain", text())]);
    let surge = object([("maxSurge maxUnavailable", number_or_text())]);
    let fields = &mut deployment["properties"];
    fields["deletion"]["properties"]["order"] = text();
    fields["rollout"]["properties"]["strategy"] = texts("type").with([("rollingUpdate", surge)]);
    fields["healthCheck"]["properties"]["remediation"]["properties"]["maxInFlight"] =
        number_or_text();

    let workers = object([("machineDeployments", list(deployment)), ("machinePools", list(pool))]);
    let topology = object([
        ("classRef", texts("name namespace")),
        ("controlPlane", control_plane),
        ("variables", variables),
        ("version", text()),
        ("workers", workers),
    ]);
    fill(schema, topology);
}

fn health_check() -> Value {
    let conditions = list(texts("status type").with([("timeoutSeconds", seconds())]));
    let checks = object([
        ("nodeStartupTimeoutSeconds", seconds()),
        ("unhealthyMachineConditions unhealthyNodeConditions", conditions),
    ]);
    let trigger =
        texts("unhealthyInRange").with([("unhealthyLessThanOrEqualTo", number_or_text())]);
    let remediation =
        object([("templateRef", texts("apiVersion kind name")), ("triggerIf", trigger)]);
    object([("checks", checks), ("enabled", flag()), ("remediation", remediation)])
}

/// An EC2 instance in a status.
pub(super) fn instance(schema: &mut Schema) {
    let volume = texts("deviceName encryptionKey type")
        .with([("encrypted", flag()), ("iops size throughput", number())]);
    let metadata = texts("httpEndpoint httpProtocolIpv6 httpTokens instanceMetadataTags")
        .with([("httpPutResponseHopLimit", number())]);
    let records = "enableResourceNameDnsAAAARecord enableResourceNameDnsARecord";
    let instance = texts(
        "assignPrimaryIPv6 availabilityZone capacityReservationId capacityReservationPreference \
         hostAffinity hostID iamProfile id imageId instanceState ipv6Address marketType \
         networkInterfaceType placementGroupName privateIp publicIp sshKeyName subnetId tenancy \
         type userData",
    )
    .with([
        ("addresses", list(texts("address type"))),
        ("cpuOptions", texts("confidentialCompute nestedVirtualization")),
        ("dynamicHostAllocation", object([("tags", map(text()))])),
        ("ebsOptimized enaSupport publicIPOnLaunch", flag()),
        ("instanceMetadataOptions", metadata),
        ("networkInterfaces securityGroupIds volumeIDs", list(text())),
        ("nonRootVolumes", list(volume.clone())),
        ("placementGroupPartition", number()),
        ("privateDnsName", texts("hostnameType").with([(records, flag())])),
        ("rootVolume", volume),
        ("spotMarketOptions", texts("maxPrice")),
        ("tags", map(text())),
    ]);
    fill(schema, instance);
}

/// A load balancer in a status.
pub(super) fn load_balancer(schema: &mut Schema) {
    let limits = "intervalSeconds thresholdCount timeoutSeconds unhealthyThresholdCount";
    let targets = texts("ipType name protocol vpcId").with([
        ("port", number()),
        ("targetGroupHealthCheck", texts("path port protocol").with([(limits, number())])),
    ]);
    let listener = texts("protocol").with([("port", number())]);
    let classic = [("instancePort", number()), ("instanceProtocol", text())];
    let classic_limits = "healthyThreshold interval timeout unhealthyThreshold";
    let balancer = texts("arn dnsName loadBalancerIPAddressType loadBalancerType name scheme")
        .with([
            ("attributes", object([("crossZoneLoadBalancing", flag()), ("idleTimeout", number())])),
            ("availabilityZones securityGroupIds subnetIds", list(text())),
            ("elbAttributes tags", map(text())),
            ("elbListeners", list(listener.clone().with([("targetGroup", targets)]))),
            ("healthChecks", texts("target").with([(classic_limits, number())])),
            ("listeners", list(listener.with(classic))),
        ]);
    fill(schema, balancer);
}

/// Keeps the description that the field has.
pub(crate) fn fill(schema: &mut Schema, outline: Value) {
    if let Value::Object(outline) = outline {
        schema.ensure_object().extend(outline);
    }
}

/// Each entry gives one schema to several fields, with spaces between their names.
type Fields<const N: usize> = [(&'static str, Value); N];

trait With {
    fn with<const N: usize>(self, fields: Fields<N>) -> Self;
}

impl With for Value {
    fn with<const N: usize>(mut self, fields: Fields<N>) -> Self {
        for (names, schema) in fields {
            for name in names.split(' ') {
                self["properties"][name] = schema.clone();
            }
        }
        self
    }
}

pub(crate) fn object<const N: usize>(fields: Fields<N>) -> Value {
    json!({"type": "object", "properties": Map::new()}).with(fields)
}

pub(crate) fn texts(names: &'static str) -> Value {
    object([(names, text())])
}

pub(crate) fn list(items: Value) -> Value {
    json!({"type": "array", "items": items})
}

pub(crate) fn map(values: Value) -> Value {
    json!({"type": "object", "additionalProperties": values})
}

pub(crate) fn text() -> Value {
    json!({"type": "string"})
}

pub(crate) fn flag() -> Value {
    json!({"type": "boolean"})
}

pub(crate) fn number() -> Value {
    json!({"type": "integer"})
}

fn seconds() -> Value {
    json!({"type": "integer", "format": "int32"})
}

fn number_or_text() -> Value {
    json!({"x-kubernetes-int-or-string": true})
}
