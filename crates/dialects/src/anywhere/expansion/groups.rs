//! The objects of one group of machines: its templates, what keeps it, and its health check.

use std::collections::BTreeMap;

use kedge_api::anywhere::{self, HealthCheckSettings, Taint, WorkerGroup};
use kedge_api::capi::{HealthCheckSpec, KubeadmConfigTemplateSpec, annotations, labels};
use kedge_api::{ObjectKey, Spec};
use kedge_plan::resources::addons::{Image, Release};
use kedge_plan::resources::vsphere;
use kedge_plan::{Pending, Tags};
use serde_json::{Value, json};

use super::api_server::api_server;
use super::host::Host;
use super::{CIPHER_SUITES, Fixed, Part, endpoint, reference, vm_template};
use crate::anywhere::addons;
use crate::anywhere::config::{Config, Group, Role, part_key};
use crate::spec::text;

/// Certificates last a year. This leaves a month to notice a roll that cannot go on.
const RENEWAL_DAYS: i32 = 30;

/// The form of a control plane or of etcd.
const MEMBERS: &[&str] =
    &["/version", "/kubeadmConfigSpec", "/machineTemplate/spec/infrastructureRef"];

/// The form of a deployment.
const WORKERS: &[&str] =
    &["/template/spec/version", "/template/spec/bootstrap", "/template/spec/infrastructureRef"];

/// The parts of a group, which is written after the `earlier` ones.
pub(super) fn parts(
    config: &Config,
    group: &Group,
    release: Pending<&Release>,
    earlier: &[ObjectKey],
) -> Vec<Part> {
    let mut templates = vec![vm_template(config, group)];
    let (host, vm) = (Host::of(config, group), reference(&templates[0].key));
    let (mut keeper, check) = match &group.role {
        Role::Etcd => (etcd(config, group, release, host, &vm), None),
        Role::ControlPlane => {
            let settings = &config.spec.control_plane_configuration.machine_health_check;
            let name = format!("{}-kcp-unhealthy", config.name());
            let check =
                health_check(config, &name, (labels::CONTROL_PLANE, ""), settings, "100%".into());
            (control_plane(config, group, release, host, &vm), Some(check))
        }
        Role::Workers(own) => {
            let (name, inputs) = (&group.key.name, host.inputs.clone());
            let spec = json!({"joinConfiguration": host.start});
            let kind = KubeadmConfigTemplateSpec::KIND;
            templates.push(Part::template(kind, &group.key, name, inputs, host.into_spec(spec)));
            let bootstrap = json!({"configRef": reference(&templates[1].key)});
            let form = release.map(|release| {
                let machine = json!({
                    "version": release.kubernetes.tag,
                    "bootstrap": bootstrap,
                    "infrastructureRef": vm,
                });
                (machine.clone(), json!({"template": {"spec": machine}}))
            });
            let (label, settings) = ((labels::DEPLOYMENT_NAME, &**name), &own.machine_health_check);
            let check = health_check(
                config,
                &format!("{name}-worker-unhealthy"),
                label,
                settings,
                most_unhealthy(own),
            );
            (deployment(config, group, own).formed(WORKERS, form), Some(check))
        }
    };
    let policy = text(&group.machine.storage_policy_name).unwrap_or_default();
    keeper.fixed = vec![
        Fixed::new(&group.source, "spec.osFamily", group.machine.os_family.clone()).until_up(),
        Fixed::new(&group.source, "spec.storagePolicyName", policy)
            .until_up()
            .naming(vsphere::Part::StoragePolicy),
    ];
    keeper.after = earlier.iter().chain(templates.iter().map(|it| &it.key)).cloned().collect();
    let check = check.map(|check| Part { after: vec![group.key.clone()], ..check });
    templates.into_iter().chain([keeper]).chain(check).collect()
}

fn image(Image { repository, tag }: &Image) -> Value {
    json!({"imageRepository": repository, "imageTag": tag})
}

fn local_etcd(etcd: &Image) -> Value {
    let mut local = image(etcd);
    local["extraArgs"] = json!([{"name": "cipher-suites", "value": CIPHER_SUITES}]);
    json!({"local": local})
}

fn members(release: &Release, kubeadm: &Value, vm: &Value) -> Value {
    json!({
        "version": release.kubernetes.tag,
        "kubeadmConfigSpec": kubeadm,
        "machineTemplate": {"spec": {"infrastructureRef": vm}},
    })
}

fn etcd(
    config: &Config,
    group: &Group,
    release: Pending<&Release>,
    host: Host,
    vm: &Value,
) -> Part {
    let loose = json!({
        "replicas": config.spec.external_etcd_configuration.as_ref().and_then(|it| it.count),
        "rollout": {"before": {"certificatesExpiryDays": RENEWAL_DAYS}},
    });
    let form = release.map(|release| {
        let inputs =
            json!({"host": host.inputs, "vm": vm, "kubernetes": release.kubernetes, "etcd": release.etcd});
        let kubeadm = json!({
            "clusterConfiguration": {
                "imageRepository": release.kubernetes.repository,
                "etcd": local_etcd(&release.etcd),
            },
            "initConfiguration": host.start,
        });
        (inputs, members(release, &host.into_spec(kubeadm), vm))
    });
    Part::new(group.key.clone(), loose).formed(MEMBERS, form)
}

fn control_plane(
    config: &Config,
    group: &Group,
    release: Pending<&Release>,
    host: Host,
    vm: &Value,
) -> Part {
    let plane = &config.spec.control_plane_configuration;
    // With no workers, pods have nowhere else to run.
    let usual = config.spec.worker_groups().next().map(|_| Taint {
        key: "node-role.kubernetes.io/control-plane".into(),
        effect: "NoSchedule".into(),
        ..Taint::default()
    });
    let taints = plane.taints.clone().unwrap_or_else(|| Vec::from_iter(usual));
    let pace = plane.upgrade_rollout_strategy.as_ref().and_then(|it| it.rolling_update.as_ref());
    let loose = json!({
        "replicas": plane.count,
        "machineTemplate": node(plane.labels.as_ref(), Tags::new(), &taints),
        "rollout": {
            "before": {"certificatesExpiryDays": RENEWAL_DAYS},
            "strategy": pace.map(|it| json!({"type": "RollingUpdate", "rollingUpdate": it})),
        },
    });
    let form = release.and_then(|release| control_plane_form(config, group, release, host, vm));
    Part::new(group.key.clone(), loose).formed(MEMBERS, form)
}

fn control_plane_form(
    config: &Config,
    group: &Group,
    release: &Release,
    mut host: Host,
    vm: &Value,
) -> Pending<(Value, Value)> {
    let (spec, plane) = (&config.spec, &config.spec.control_plane_configuration);
    let stacked = spec.external_etcd_configuration.is_none().then_some(&release.etcd);
    let (kube_vip, mask) = (addons::kube_vip(spec, release), spec.cluster_network.node_mask());
    let inputs = json!({
        "host": host.inputs,
        "vm": vm,
        "kubernetes": release.kubernetes,
        "coredns": release.coredns,
        "etcd": stacked,
        "kubeVip": kube_vip.as_ref().map(|_| &release.kube_vip),
        "endpoint": endpoint(config),
        "nodeMask": mask,
        "flags": plane.api_server_extra_args.as_ref().filter(|it| !it.is_empty()),
        "auditPolicy": text(&plane.audit_policy_content),
        "certSans": plane.cert_sans,
        "oidc": config.oidc,
        "podIam": spec.pod_iam_config,
        "encryption": spec.etcd_encryption,
    });

    let (mut init, mut join) = (host.start.clone(), host.start.clone());
    if let Some(kube_vip) = kube_vip {
        host.file(kube_vip.path, &kube_vip.content, "0600");
        host.commands.extend(kube_vip.command);
        // It holds the address and forwards nothing, so the API server must be on the same port.
        let local = json!({"bindPort": plane.endpoint.host_and_port().1});
        join["controlPlane"] = json!({"localAPIEndpoint": local});
        init["localAPIEndpoint"] = local;
    }
    let flag = |name, value: &str| json!({"name": name, "value": value});
    let kubeadm = json!({
        "clusterConfiguration": {
            "imageRepository": release.kubernetes.repository,
            "dns": image(&release.coredns),
            "etcd": stacked.map(local_etcd),
            "apiServer": api_server(config, group.minor, &mut host)?,
            "controllerManager": {"extraArgs": [
                flag("cloud-provider", "external"),
                flag("node-cidr-mask-size", &mask.to_string()),
                flag("profiling", "false"),
                flag("tls-cipher-suites", CIPHER_SUITES),
            ]},
            "scheduler": {"extraArgs": [
                flag("profiling", "false"),
                flag("tls-cipher-suites", CIPHER_SUITES),
            ]},
        },
        "initConfiguration": init,
        "joinConfiguration": join,
    });
    Ok((inputs, members(release, &host.into_spec(kubeadm), vm)))
}

/// The loose fields of a deployment.
fn deployment(config: &Config, group: &Group, own: &WorkerGroup) -> Part {
    let selector =
        [(labels::CLUSTER_NAME, config.name()), (labels::DEPLOYMENT_NAME, &group.key.name)];
    let selector = Tags::from(selector.map(|(key, value)| (key.into(), value.into())));
    let taints = own.taints.as_deref().unwrap_or_default();
    let mut template = node(own.labels.as_ref(), selector.clone(), taints);
    template["spec"]["clusterName"] = config.name().into();
    let pace = own.upgrade_rollout_strategy.as_ref().and_then(|it| it.rolling_update.as_ref());
    let loose = json!({
        "clusterName": config.name(),
        "replicas": own.count(),
        "selector": {"matchLabels": selector},
        "template": template,
        "rollout": pace.map(|it| json!({"strategy": {"type": "RollingUpdate", "rollingUpdate": it}})),
    });
    let mut part = Part::new(group.key.clone(), loose);
    part.bounds = own.autoscaling_configuration.as_ref().map(|it| (it.min_count, it.max_count));
    if let Some((least, most)) = part.bounds {
        part.annotations.insert(annotations::AUTOSCALER_MIN_SIZE.into(), least.to_string());
        part.annotations.insert(annotations::AUTOSCALER_MAX_SIZE.into(), most.to_string());
    }
    part
}

/// The fields of a Machine's template that Kedge keeps on its Node, with no roll.
fn node(own: Option<&BTreeMap<String, String>>, selector: Tags, taints: &[Taint]) -> Value {
    let mut labels = own.cloned().unwrap_or_default();
    let keys = Vec::from_iter(labels.keys().map(String::as_str)).join(",");
    labels.extend(selector);
    let annotations =
        (!keys.is_empty()).then(|| json!({kedge_api::annotations::NODE_LABELS: keys}));
    let taints = taints.iter().map(|it| {
        json!({"key": it.key, "value": text(&it.value), "effect": it.effect, "propagation": "Always"})
    });
    json!({
        "metadata": (!labels.is_empty()).then(|| json!({"labels": labels, "annotations": annotations})),
        "spec": {"taints": Value::from_iter(taints)},
    })
}

/// Upstream's 40% rounds down to none in a group of one or two, which would then never heal.
fn most_unhealthy(group: &WorkerGroup) -> Value {
    let bounds = group.autoscaling_configuration.as_ref().map(|it| (it.min_count, it.max_count));
    match bounds.unwrap_or((group.count(), group.count())) {
        (3.., _) => "40%".into(),
        (_, most) => (i64::from(most) * 2 / 5).max(1).into(),
    }
}

fn health_check(
    config: &Config,
    name: &str,
    (label, value): (&str, &str),
    own: &Option<HealthCheckSettings>,
    most: Value,
) -> Part {
    let levels = || own.iter().chain(&config.spec.machine_health_check);
    let seconds = |field: fn(&HealthCheckSettings) -> &Option<String>, default| {
        levels().find_map(|it| anywhere::seconds(field(it).as_deref()?)).unwrap_or(default)
    };
    let timeout = seconds(|it| &it.unhealthy_machine_timeout, 300);
    let unready = ["Unknown", "False"]
        .map(|status| json!({"type": "Ready", "status": status, "timeoutSeconds": timeout}));
    let most = levels().find_map(|it| it.max_unhealthy.as_ref()).map_or(most, |it| json!(it));
    let spec = json!({
        "clusterName": config.name(),
        "selector": {"matchLabels": {label: value}},
        "checks": {
            "nodeStartupTimeoutSeconds": seconds(|it| &it.node_startup_timeout, 600),
            "unhealthyNodeConditions": unready,
        },
        "remediation": {"triggerIf": {"unhealthyLessThanOrEqualTo": most}},
    });
    Part::new(part_key::<HealthCheckSpec>(name), spec)
}
